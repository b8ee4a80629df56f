"""Tuning a solver's settings, on games or on problems."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from evomind.core.errors import InputError, quote
from evomind.core.parsing import parse_choice
from evomind.core.progress import Progress
from evomind.core.textfile import PathLike
from evomind.games.protocol import Solver
from evomind.games.rules import Game, as_game
from evomind.lab.conduct import conduct
from evomind.lab.kinds.game import tuning as games
from evomind.lab.kinds.game.benchmark import game_options
from evomind.lab.kinds.problem import tuning as problems
from evomind.lab.kinds.problem.benchmark import problem_options, refuse_game_options
from evomind.lab.running.plans import DEFAULT_TRACE
from evomind.lab.studies.plan import DEFAULT_HOLDOUT, StudyPlan, check_limit
from evomind.lab.studies.results import Study
from evomind.lab.studies.solver_subject import within_limit
from evomind.lab.studies.space import Params
from evomind.problems.problem import Problem
from evomind.solvers import is_problem, make_problems, make_solver, with_alias

DEFAULT_TRIALS = 40
DEFAULT_TRIAL_RUNS = 500
MAX_BOARDS = 50

Arena = Game | Problem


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
    given: Sequence[Any] = game if isinstance(game, list | tuple) else [game]
    arenas = [
        one
        for each in given
        for one in (make_problems(each) if is_problem(each) else [as_game(each)])
    ]
    solver = make_solver(solver)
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
    words = ["evomind", "tune", *_arena_options(arenas, seed, max_turns, trace)]
    words += ["--solver", with_alias(solver), "--objective", objective, *plan.options()]
    words += [] if adjust else ["--no-adjust"]
    run = conduct([plan], command=words, jobs=jobs, scheduler=scheduler, out=out, progress=progress)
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
    if not isinstance(adjust, bool):
        raise InputError(f"adjust must be true or false, not {quote(adjust)}")
    _check_arenas(arenas)
    solver = make_solver(solver)
    params = params if isinstance(params, Mapping | str) else list(params)  # it is read twice
    boards = [each for each in arenas if isinstance(each, Game)]
    spelled = str(objective).replace("_", "-")
    if boards:
        objectives, cost = games.OBJECTIVES[parse_choice("objective", spelled, games.OBJECTIVES)]
        subject = games.game_subject(boards, solver, params, objectives, cost, max_turns, adjust)
    else:
        refuse_game_options(max_turns=max_turns)
        others = [each for each in arenas if not isinstance(each, Game)]
        objectives, cost = problems.read_objective(spelled, others)
        if limit := check_limit(max_evaluations):
            solver = within_limit(solver, others, limit)
        others = [problems.with_reference(each, solver, study.get("seed", 0)) for each in others]
        subject = problems.problem_subject(others, solver, params, objectives, cost)
    for arena in arenas:
        solver.warn(arena)
    if not usual_space:
        subject = replace(subject, space=())
    name = name or name_of(arenas)
    name = f"{solver.alias} on {name}" if solver.alias else name
    return StudyPlan(
        name,
        subject,
        objectives=objectives,
        params=params,
        max_evaluations=max_evaluations,
        **study,
    )


def name_of(arenas: Sequence[Arena]) -> str:
    """The usual name of a study on these games or problems."""
    return " + ".join(each.name if isinstance(each, Game) else each.label for each in arenas)


def _check_arenas(arenas: Sequence[Arena]) -> None:
    if not 1 <= len(arenas) <= MAX_BOARDS:
        raise InputError(
            f"a study takes from 1 to {MAX_BOARDS} games or problems, not {len(arenas):,}"
        )
    if len({isinstance(each, Game) for each in arenas}) > 1:
        raise InputError("a study takes games or problems, not both, since their measures differ")
    names = [name_of([each]) for each in arenas]
    if twice := [name for name in names if names.count(name) > 1]:
        raise InputError(f"{twice[0]} is given twice; name each game or problem once")


def _arena_options(
    arenas: Sequence[Arena], seed: int, max_turns: int | None, trace: int
) -> Iterator[str]:
    first, *others = arenas
    if isinstance(first, Game):
        yield from game_options(first, seed, max_turns, trace)
    else:
        yield from problem_options(first, seed, trace)
    for each in others:
        yield from ("--game", each.name) if isinstance(each, Game) else ("--problem", each.text)
