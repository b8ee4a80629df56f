"""Swaszek's strategies, as measured by kubabuda/mastermind.net and in Swaszek's paper."""

import numpy as np

from evomind.baselines.swaszek import SwaszekNext
from evomind.games.enumeration import all_codes
from evomind.games.rules import Game
from evomind.reproduction.figures import Context, ExactFigure
from evomind.reproduction.measurements import (
    SOURCE,
    exact_rows,
    play_in_colex,
    sample_games,
    sample_passes,
)
from evomind.reproduction.sampled import MeanFigure, Rival, Sample

_PASSES_ON_4X6 = 4
_GAMES_ON_5X8 = 12_000


def _mean_over_openers(_: Context) -> float:
    game = Game(4, 6)
    codes = all_codes(game)
    solvers = (SwaszekNext(opener=game.format_code(code)) for code in codes)
    return float(np.mean([solver.tree(game).play(codes).guesses.mean() for solver in solvers]))


def _random_on_4x6(
    opener: str, source: str, mean: float, decimals: int | None = None
) -> MeanFigure:
    solver = f"swaszek-random:opener={opener}"
    return MeanFigure(
        f"{solver} on 4x6: mean{'' if source == SOURCE else ' in the paper'}",
        source,
        published=[mean],
        runs=6**4,
        decimals=decimals,
        measure=lambda context: context.once(sample_passes, "4x6", solver, None, _PASSES_ON_4X6),
        rival=_not_at_random("4x6", opener),
    )


def _random_on_5x8(opener: str, mean: float) -> MeanFigure:
    solver = f"swaszek-random:opener={opener}"
    return MeanFigure(
        f"{solver} on 5x8: mean",
        SOURCE,
        published=[mean],
        runs=8**5,
        measure=lambda context: sample_games(context, "5x8", solver, _GAMES_ON_5X8),
        rival=_not_at_random("5x8", opener),
    )


def _not_at_random(board: str, opener: str) -> Rival[Sample]:
    def measure(context: Context) -> Sample:
        played = context.once(play_in_colex, board, f"swaszek:opener={opener},order=colex", None)
        return Sample(played.mean_guesses, 0.0, played.runs)  # every secret, and no chance

    return Rival("playing the first possible code", measure)


FIGURES = [
    *exact_rows("4x6", "swaszek:opener=1122,order=colex", 5.03164, "8 (5622)"),
    *exact_rows(
        "4x6",
        "swaszek:opener=3456,order=colex",
        4.68287,
        "7 (4341)",
        checked=(4.68364, "8 (4234)"),
        note="stopping games at 7 guesses gives the published figure",
    ),
    *exact_rows("5x8", "swaszek:opener=11122,order=colex", 6.83414, "12 (76588)"),
    *exact_rows("5x8", "swaszek:opener=45678,order=colex", 5.95499, "9 (52451)"),
    ExactFigure(
        "swaszek-next on 4x6: mean over all openers",
        SOURCE,
        published=4.758,
        decimals=3,
        measure=_mean_over_openers,
    ),
    _random_on_4x6("1122", SOURCE, 4.65664),
    _random_on_4x6("1122", "Swaszek", 4.638, decimals=3),
    _random_on_4x6("3456", SOURCE, 4.66127),
    _random_on_5x8("11122", 5.92038),
    _random_on_5x8("45678", 5.88348),
]
