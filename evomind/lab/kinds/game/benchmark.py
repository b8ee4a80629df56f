"""The plan of playing several solvers on the same secrets."""

import os
from collections.abc import Iterable
from typing import Literal

from evomind.core.errors import InputError, quote
from evomind.core.textfile import PathLike
from evomind.games.notation import default_symbols
from evomind.games.protocol import Solver
from evomind.games.rules import Game
from evomind.lab.conduct import as_options
from evomind.lab.kinds.game.secrets import Secrets
from evomind.lab.kinds.game.task import GameTask
from evomind.lab.running.plans import DEFAULT_TRACE, MAX_RUNS, ComparisonPlan

DEFAULT_RUNS = 1000

Runs = int | Literal["all"] | None
SecretList = PathLike | Iterable[str | Iterable[int]] | None


def plan_benchmark(
    game: Game,
    solvers: Iterable[Solver],
    *,
    runs: Runs,
    secrets: SecretList,
    seed: int,
    max_turns: int | None,
    trace: int,
    adjust: bool = True,
) -> ComparisonPlan:
    """A benchmark with all its input checked, and nothing played."""
    if not isinstance(adjust, bool):
        raise InputError(f"adjust must be true or false, not {quote(adjust)}")
    chosen, count = _choose_secrets(game, runs, secrets)
    tasks = [GameTask(game, solver, chosen, max_turns, adjust) for solver in solvers]
    for task in tasks:
        task.solver.warn(game)
    return ComparisonPlan(game.name, tasks, count, seed, trace, [t.solver.alias for t in tasks])


def game_options(game: Game, seed: int, max_turns: int | None, trace: int) -> list[str]:
    """The command-line options that stand for these values."""
    renamed = not game.digests and game.symbols != default_symbols(game.colors)
    return as_options(
        {
            "game": game.name,
            "seed": seed,
            "symbols": ",".join(game.symbols) if renamed else None,
            **(game.files or {}),
            "max_turns": max_turns,
            "trace": None if trace == DEFAULT_TRACE else trace,
        }
    )


def _choose_secrets(game: Game, runs: Runs, secrets: SecretList) -> tuple[Secrets, int]:
    if secrets is None and runs == "all":
        if game.size > MAX_RUNS:
            raise InputError(
                f"{game.name} has {game.size:,} codes, and a benchmark plays up to {MAX_RUNS:,}; "
                "give a number of runs"
            )
        return Secrets("all"), game.size
    if secrets is None:
        return Secrets(), DEFAULT_RUNS if runs is None else runs  # type: ignore[return-value]
    if runs is not None:
        raise InputError("give either runs or secrets, not both")
    if isinstance(secrets, str | os.PathLike):
        chosen = Secrets.read(game, secrets)
    elif isinstance(secrets, Iterable):
        chosen = Secrets.of(game, secrets)
    else:
        raise InputError(f"secrets must be a list of codes or a file, not {quote(secrets)}")
    return chosen, chosen.count
