"""What a study of a solver can optimize, by the names that `objective` takes."""

from collections.abc import Sequence

from evomind.codebreaker.algorithm import Algorithm
from evomind.core.errors import InputError
from evomind.core.parsing import parse_choice
from evomind.games.protocol import Solver
from evomind.lab.arenas import Arena
from evomind.problems.problem import Problem

#: The columns to optimize, and the one in which a gain may be paid for.
Objective = tuple[tuple[str, ...], str]

_ON_GAMES: dict[str, Objective] = {
    "guesses": (("guesses",), "evaluations"),
    "evaluations": (("evaluations",), "guesses"),
    "first-hit": (("first_hit",), "guesses"),
    "both": (("guesses", "evaluations"), "evaluations"),
}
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


def read_objective(typed: str, arenas: Sequence[Arena], solver: Solver) -> Objective:
    """What an objective's name stands for on these games, or on these problems."""
    typed = str(typed).replace("_", "-")
    if problems := [each for each in arenas if isinstance(each, Problem)]:
        return _on_problems(typed, problems)
    name = parse_choice("objective", typed, _ON_GAMES)
    if name == "first-hit" and not isinstance(solver, Algorithm):
        raise InputError(
            f"{solver.label} does not count the evaluations until a turn's first consistent code; "
            "choose an algorithm such as ga, or another objective"
        )
    return _ON_GAMES[name]


def _on_problems(typed: str, problems: Sequence[Problem]) -> Objective:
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
