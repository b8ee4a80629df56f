"""What a study of an algorithm on problems can optimize."""

import copy
import logging
from collections.abc import Sequence

import numpy as np

from evomind.core.errors import InputError
from evomind.core.exits import refusing_exit
from evomind.core.parsing import parse_choice
from evomind.core.randomness import Purpose
from evomind.core.seeding import own_generators
from evomind.games.protocol import Solver
from evomind.lab.kinds.problem.task import problem_task
from evomind.lab.running.parcels import generators_of
from evomind.lab.studies.solver_subject import SolverTuning
from evomind.lab.studies.space import Params
from evomind.lab.studies.subject import Subject
from evomind.problems.problem import Problem

Objective = tuple[tuple[str, ...], str]  #: the columns to optimize, and the one beside them

# `guesses`, the default of `tune`, stands for a problem's own first measure.
_WITH_TARGET: dict[str, Objective] = {
    "guesses": (("evaluations",), "best"),
    "evaluations": (("evaluations",), "best"),
    "generations": (("generations",), "evaluations"),
    "best": (("best",), "evaluations"),
}
_WITHOUT_TARGET: dict[str, Objective] = {
    "guesses": (("best",), "evaluations"),
    "best": (("best",), "evaluations"),
    "both": (("best", "evaluations"), "evaluations"),
}

_log = logging.getLogger(__name__)


def read_objective(typed: str, problems: Sequence[Problem]) -> Objective:
    """What an objective's name stands for on these problems."""
    several = {problem.objectives > 1 for problem in problems}
    if len(several) > 1:
        raise InputError(
            "some of these problems have several objectives and some one; tune them apart"
        )
    with_target, without = (
        _for_fronts(t) if True in several else t for t in (_WITH_TARGET, _WITHOUT_TARGET)
    )
    name = parse_choice("objective", typed, {**with_target, **without})
    aimed = {problem.target is not None for problem in problems}
    if len(aimed) > 1:
        raise InputError("some of these problems have a target and some none; tune them apart")
    known = with_target if True in aimed else without
    if name not in known:
        raise InputError(
            f"the objective {name} needs a problem {'without' if True in aimed else 'with'} a "
            f"target; choose from {', '.join(list(known)[1:])}"
        )
    if "best" in known[name][0] and len({problem.maximize for problem in problems}) > 1:
        raise InputError("some of these problems are maximized and some minimized; tune them apart")
    return known[name]


def _for_fronts(objectives: dict[str, Objective]) -> dict[str, Objective]:
    def renamed(name: str) -> str:
        return "hypervolume" if name == "best" else name

    return {
        renamed(name): (tuple(map(renamed, columns)), renamed(beside))
        for name, (columns, beside) in objectives.items()
    }


def with_reference(problem: Problem, solver: Solver, seed: int) -> Problem:
    """Trials need a reference point before they begin, so a first run of the start chooses it."""
    if problem.objectives == 1 or problem.reference:
        return problem
    from evomind.lab.kinds.problem.fronts import spelled_point
    from evomind.problems.hypervolume import reference_for

    task = problem_task(problem, solver)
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


def problem_subject(
    problems: Sequence[Problem],
    solver: Solver,
    params: Params,
    objectives: Sequence[str],
    cost: str,
) -> Subject:
    """An algorithm on these problems, as the tuner sees it."""
    for problem in problems:
        solver.check_problem(problem)
    return SolverTuning(solver, problems, problem_task, len(objectives) > 1).subject(params, cost)
