"""Games and problems alike: the arenas in which solvers are compared and tuned."""

from collections.abc import Sequence
from typing import Any

from evomind.core.errors import InputError
from evomind.games.notation import default_symbols
from evomind.games.protocol import Solver
from evomind.games.rules import Game, as_game
from evomind.lab.kinds.game.task import GameTask
from evomind.lab.kinds.problem.task import FrontTask, ProblemTask
from evomind.lab.running.plans import DEFAULT_TRACE
from evomind.lab.task import Task
from evomind.problems.problem import Problem
from evomind.solvers import is_problem, make_problems

Arena = Game | Problem


def read_arenas(given: Any) -> list[Arena]:
    """One game or problem or a list of them, each as an object or as text. A suite is several."""
    return [
        arena
        for each in (given if isinstance(given, list | tuple) else [given])
        for arena in (make_problems(each) if is_problem(each) else [as_game(each)])
    ]


def name_of(*arenas: Arena) -> str:
    """The usual name of a comparison or a study."""
    return " + ".join(each.name if isinstance(each, Game) else each.label for each in arenas)


def make_task(arena: Arena, solver: Solver, **of_games: Any) -> Task:
    """A solver's runs. `of_games` are further fields of a `GameTask`."""
    if isinstance(arena, Game):
        return GameTask(arena, solver, **of_games)
    return (ProblemTask if arena.objectives == 1 else FrontTask)(arena, solver)


def refuse_game_options(**options: object) -> None:
    """Refuse those of a game's options that were given, which is all that are not None."""
    if given := [name for name, value in options.items() if value is not None]:
        raise InputError(f"{given[0]} applies to games, not to a problem; leave it out")


def arena_options(
    arenas: Sequence[Any], seed: int, max_turns: int | None, trace: int
) -> dict[str, object]:
    """The command-line options for some games, or for some problems."""
    shared = {"max_turns": max_turns, "trace": None if trace == DEFAULT_TRACE else trace}
    if not isinstance(game := arenas[0], Game):
        return {"problem": [problem.text for problem in arenas], "seed": seed, **shared}
    renamed = not game.digests and game.symbols != default_symbols(game.colors)
    return {
        "game": [each.name for each in arenas],
        "seed": seed,
        "symbols": ",".join(game.symbols) if renamed else None,
        **(game.files or {}),
        **shared,
    }
