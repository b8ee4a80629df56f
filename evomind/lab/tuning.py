"""Tuning a solver's settings, on games or on problems."""

import copy
import logging
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from evomind.core.errors import InputError
from evomind.core.exits import refusing_exit
from evomind.core.progress import Progress
from evomind.core.randomness import Purpose
from evomind.core.seeding import own_generators
from evomind.core.textfile import PathLike
from evomind.games.protocol import Solver
from evomind.games.rules import Game
from evomind.lab.arenas import (
    Arena,
    arena_options,
    make_task,
    name_of,
    read_arenas,
    refuse_game_options,
)
from evomind.lab.execution import as_options, execute
from evomind.lab.kinds.problem.task import FrontTask
from evomind.lab.objectives import read_objective
from evomind.lab.running.parcels import generators_of
from evomind.lab.running.plans import DEFAULT_TRACE, check_flag
from evomind.lab.studies.plan import DEFAULT_HOLDOUT, StudyPlan, check_limit
from evomind.lab.studies.results import Study
from evomind.lab.studies.solver_subject import SolverTuning, within_limit
from evomind.lab.studies.space import Params
from evomind.problems.problem import Problem
from evomind.solvers import make_solver, with_alias

DEFAULT_TRIALS = 40
DEFAULT_TRIAL_RUNS = 500
MAX_BOARDS = 50

_log = logging.getLogger(__name__)


def tune(
    game: Arena | str | Sequence[Arena | str],
    solver: Solver | str = "ga",
    *,
    trials: int = DEFAULT_TRIALS,
    runs: int = DEFAULT_TRIAL_RUNS,
    holdout: int = DEFAULT_HOLDOUT,
    params: Params = (),
    sampler: str = "tpe",
    objective: str = "guesses",
    race: bool = True,
    max_evaluations: int | None = None,
    adjust: bool = True,
    seed: int = 0,
    max_turns: int | None = None,
    trace: int = DEFAULT_TRACE,
    jobs: int | None = 1,
    scheduler: str | None = None,
    out: PathLike | None = None,
    progress: Progress | None = None,
) -> Study:
    """Search a solver's settings, then play the winner against it on fresh games.

    Args:
        game: A `Game` or a `Problem`, or the text of one. A list finds one setting for all.
        solver: The start, as an object or as text such as `"ga:budget=2000"`.
        trials: How many settings to try.
        runs: The most games that a trial plays on each board. All trials meet the same secrets.
        holdout: The fresh games on which the winner meets the start.
        params: Changes or adds to the keys that are searched by default, as in
            `{"population": "20:400:log", "swap": (0, 1, 0.1), "mate": ["uniform", "two-point"]}`.
            Text may end in `if OTHER=VALUE`, to search a key only under that choice.
        sampler: `tpe`, `random`, `cma-es` or `nsga-ii`.
        objective: `guesses`, `evaluations`, `first-hit` (the evaluations until a turn's first
            consistent code), or `both` of the first two, which searches the effort too. On a
            problem, `guesses` stands for its own first measure; `best` (with several objectives,
            `hypervolume`) and `generations` exist too.
        race: Whether to drop the trials that have lost. Otherwise each plays all its `runs`.
        max_evaluations: A limit for the whole study, retest included. The study lowers `trials`,
            `runs` and `holdout` to fit.
        adjust: Whether to remove the luck of the feedback from the trials and the retest.
        seed: The same seed gives the same study.
        max_turns: A game that takes more guesses is unsolved.
        trace: How many of the retest's first games keep their convergence curves.
        jobs: How many cores to work on, or None for all.
        scheduler: The address of a Dask cluster to work on.
        out: A folder to keep the study in. The same call then resumes or extends it.
        progress: Called with the games done and the games planned, as the work goes on.

    Returns:
        The study, with its trials, its retest and the effects of its parameters.

    Example:
        >>> import evomind
        >>> study = evomind.tune("3x4", "ga:budget=300", trials=4, runs=10, holdout=20)
        >>> len(study.trials), study.holdout.runs
        (4, 20)
    """
    arenas, solver = read_arenas(game), make_solver(solver)
    plan = plan_tuning(
        arenas,
        solver,
        objective=objective,
        max_turns=max_turns,
        adjust=adjust,
        trials=trials,
        runs=runs,
        holdout=holdout,
        params=params,
        sampler=sampler,
        race=race,
        max_evaluations=max_evaluations,
        seed=seed,
        trace=trace,
    )
    options = arena_options(arenas, seed, max_turns, trace)
    options |= {"solver": with_alias(solver), "objective": objective, **plan.options()}
    words = ["evomind", "tune", *as_options({**options, "no_adjust": not adjust})]
    run = execute([plan], command=words, jobs=jobs, scheduler=scheduler, out=out, progress=progress)
    return run.studies[0]


def plan_tuning(
    arenas: Sequence[Arena],
    solver: Solver | str,
    *,
    objective: str = "guesses",
    max_turns: int | None = None,
    adjust: bool = True,
    name: str | None = None,
    params: Params = (),
    usual_space: bool = True,
    max_evaluations: int | None = None,
    **study: Any,
) -> StudyPlan:
    """A study with all its input checked, and nothing played. `study` goes to `StudyPlan`."""
    _check_arenas(arenas)
    solver, task_on = (
        make_solver(solver),
        partial(make_task, max_turns=max_turns, adjust=check_flag("adjust", adjust)),
    )
    params = params if isinstance(params, Mapping | str) else list(params)  # it is read twice
    objectives, cost = read_objective(objective, arenas, solver)
    if problems := [each for each in arenas if isinstance(each, Problem)]:
        refuse_game_options(max_turns=max_turns)
        if limit := check_limit(max_evaluations):
            solver = within_limit(solver, problems, limit)
    for arena in arenas:
        task_on(arena, solver)  # which refuses a solver that cannot play it
    measured = [_with_reference(each, solver, study.get("seed", 0)) for each in arenas]
    subject = SolverTuning(solver, measured, task_on, len(objectives) > 1).subject(params, cost)
    for arena in arenas:
        solver.warn(arena)
    if not usual_space:
        subject = replace(subject, space=())
    name = name or name_of(*arenas)
    name = f"{solver.alias} on {name}" if solver.alias else name
    return StudyPlan(
        name,
        subject,
        objectives=objectives,
        params=params,
        max_evaluations=max_evaluations,
        **study,
    )


def _check_arenas(arenas: Sequence[Arena]) -> None:
    if not 1 <= len(arenas) <= MAX_BOARDS:
        raise InputError(
            f"a study takes from 1 to {MAX_BOARDS} games or problems, not {len(arenas):,}"
        )
    if len({isinstance(each, Game) for each in arenas}) > 1:
        raise InputError("a study takes games or problems, not both, since their measures differ")
    names = list(map(name_of, arenas))
    if twice := [name for name in names if names.count(name) > 1]:
        raise InputError(f"{twice[0]} is given twice; name each game or problem once")


def _with_reference(problem: Arena, solver: Solver, seed: int) -> Arena:
    """Trials need a reference point before they begin, so a first run of the start chooses it."""
    if isinstance(problem, Game) or problem.objectives == 1 or problem.reference:
        return problem
    from evomind.lab.kinds.problem.fronts import spelled_point
    from evomind.problems.hypervolume import reference_for

    task = FrontTask(problem, solver)
    with refusing_exit(), own_generators(generators_of(task)):
        (record,) = task.optimizer().runs(seed, Purpose.BENCHMARK, np.zeros(1, int), trace=0)
    if not len(record.front):
        raise InputError(f"{problem.label} needs a reference: a first run found no feasible code")
    point = reference_for([record.history[:, 1:]], problem.objectives) * problem.signs + 0.0
    problem = copy.copy(problem)
    problem.reference = tuple(point.tolist())
    _log.warning(
        "%s has no reference point, so a first run has chosen %s for all trials.",
        problem.label,
        spelled_point(problem.reference),
    )
    return problem
