"""What a study of an algorithm on problems can optimize."""

from collections.abc import Sequence

from evomind.core.errors import InputError
from evomind.core.parsing import parse_choice
from evomind.games.protocol import Solver
from evomind.lab.kinds.problem.task import ProblemTask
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


def read_objective(typed: str, problems: Sequence[Problem]) -> Objective:
    """What an objective's name stands for on these problems."""
    name = parse_choice("objective", typed, {**_WITH_TARGET, **_WITHOUT_TARGET})
    aimed = {problem.target is not None for problem in problems}
    if len(aimed) > 1:
        raise InputError("some of these problems have a target and some none; tune them apart")
    known = _WITH_TARGET if True in aimed else _WITHOUT_TARGET
    if name not in known:
        raise InputError(
            f"the objective {name} needs a problem {'without' if True in aimed else 'with'} a "
            f"target; choose from {', '.join(list(known)[1:])}"
        )
    if "best" in known[name][0] and len({problem.maximize for problem in problems}) > 1:
        raise InputError("some of these problems are maximized and some minimized; tune them apart")
    return known[name]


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
    return SolverTuning(solver, problems, ProblemTask, len(objectives) > 1).subject(params, cost)
