"""What a study of a solver on games can optimize."""

from collections.abc import Sequence
from functools import partial

from evomind.codebreaker.algorithm import Algorithm
from evomind.core.errors import InputError
from evomind.games.protocol import Solver
from evomind.games.rules import Game
from evomind.lab.kinds.game.kind import EVALUATIONS, FIRST_HIT, GUESSES
from evomind.lab.kinds.game.task import GameTask
from evomind.lab.studies.solver_subject import SolverTuning
from evomind.lab.studies.space import Params
from evomind.lab.studies.subject import Subject

#: The columns that each objective minimizes, and the one in which a gain may be paid for.
OBJECTIVES = {
    "guesses": ((GUESSES.name,), EVALUATIONS.name),
    "evaluations": ((EVALUATIONS.name,), GUESSES.name),
    "first-hit": ((FIRST_HIT.name,), GUESSES.name),
    "both": ((GUESSES.name, EVALUATIONS.name), EVALUATIONS.name),
}


def game_subject(
    games: Sequence[Game],
    solver: Solver,
    params: Params,
    objectives: Sequence[str],
    cost: str,
    max_turns: int | None,
    adjust: bool,
) -> Subject:
    """A solver on these boards, as the tuner sees it."""
    for game in games:
        solver.check(game)
    if FIRST_HIT.name in objectives and not isinstance(solver, Algorithm):
        raise InputError(
            f"{solver.label} does not count the evaluations until a turn's first consistent code; "
            "choose an algorithm such as ga, or another objective"
        )
    make_task = partial(GameTask, max_turns=max_turns, adjust=adjust)
    return SolverTuning(solver, games, make_task, len(objectives) > 1).subject(params, cost)
