"""Measurements that several groups share."""

from typing import Any

import numpy as np

from evomind.games.enumeration import all_codes
from evomind.games.rules import Game
from evomind.lab.benchmark import benchmark
from evomind.lab.results.result import Result
from evomind.reproduction.figures import Context, ExactFigure
from evomind.reproduction.sampled import Sample

SOURCE = "kubabuda/mastermind.net"


def play_in_colex(
    context: Context, board: str, solver: str, count: int | None, passes: int = 1
) -> Result:
    """Play the first `count` secrets (None: all) in the source's order, 1111, 2111, ..."""
    secrets = all_codes(Game.parse(board))[:count, ::-1].tolist() * passes
    return _play(context, board, solver, secrets=secrets)


def sample_games(context: Context, board: str, solver: str, runs: int) -> Sample:
    """A solver's guesses on random secrets. A game that it gave up counts as far as it went."""
    return Sample.of(_play(context, board, solver, runs=runs).series.column("guesses"))


def sample_runs(problem: str, solver: str, runs: int, context: Context) -> Sample:
    """An algorithm's evaluations on a problem. A run that misses the target counts in full."""
    return Sample.of(context.once(_play_runs, problem, solver, runs).series.column("evaluations"))


def sample_passes(
    context: Context, board: str, solver: str, count: int | None, passes: int
) -> Sample:
    """Several passes of a randomized solver over the secrets of the source's one pass."""
    guesses = play_in_colex(context, board, solver, count, passes).series.column("guesses")
    return Sample.of_passes(np.reshape(guesses, (passes, -1)))


def exact_rows(
    board: str,
    solver: str,
    mean: float,
    worst: str,
    *,
    count: int | None = None,
    checked: tuple[float, str] | tuple[None, None] = (None, None),
    note: str = "",
) -> list[ExactFigure]:
    """A deterministic solver's mean, and its worst case with the first secret that takes it."""
    name = f"{solver} on {board}{f', first {count} secrets' if count else ''}"

    def played(context: Context) -> Result:
        return context.once(play_in_colex, board, solver, count)

    return [
        ExactFigure(
            f"{name}: mean",
            SOURCE,
            published=mean,
            decimals=5,
            measure=lambda context: played(context).mean_guesses,
            checked=checked[0],
            note=note,
        ),
        ExactFigure(
            f"{name}: worst",
            SOURCE,
            published=worst,
            measure=lambda context: "{0.max_guesses} ({0.worst_secret})".format(played(context)),
            checked=checked[1],
            note=note,
        ),
    ]


def _play_runs(context: Context, problem: str, solver: str, runs: int) -> Result:
    return _play(context, problem, solver, runs=runs)


def _play(context: Context, board: str, solver: str, **secrets: Any) -> Result:
    return benchmark(
        board, solver, seed=context.seed, adjust=False, trace=0, jobs=context.jobs, **secrets
    )[0]
