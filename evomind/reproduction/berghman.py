"""The mean guesses of Berghman, Goossens and Leus (2009)."""

from evomind.reproduction.measurements import sample_games
from evomind.reproduction.sampled import Checked, MeanFigure, Rival

_GAMES_BEHIND_8X12 = 100  # the one sample size that we know, and so assumed on every board


def _figure(
    board: str,
    published: float,
    runs: int,
    *,
    checked: Checked | None = None,
    confirmed: Checked | None = None,
    note: str = "",
    slow: bool = False,
) -> MeanFigure:
    return MeanFigure(
        f"berghman on {board}: mean",
        "Berghman et al. 2009",
        published=[published],
        runs=_GAMES_BEHIND_8X12,
        measure=lambda context: sample_games(context, board, "berghman", runs),
        rival=Rival(
            "playing the first consistent code",
            lambda context: sample_games(context, board, "berghman:candidates=1", runs),
        ),
        checked=checked,
        confirmed=confirmed,
        note=note,
        slow=slow,
    )


FIGURES = [
    _figure(
        "4x6",
        4.39,
        3000,  # with fewer, the first consistent code is too close to be ruled out
        checked=Checked(4.412, 0.004),
        note="a lucky sample: the same rule averages 4.414 even with every consistent code",
    ),
    _figure(
        "5x8",
        5.618,
        1000,
        checked=Checked(5.59, 0.01),
        note="the roulette weights, 1/(1 + distance), are our choice",
    ),
    _figure(
        "6x9",
        6.475,
        2000,
        confirmed=Checked(6.494, 0.016),  # by experiments/berghman_check.py
        note="the published mean's sample size is unknown, so we must match the checked one too",
        slow=True,
    ),
    _figure(
        "8x12",
        8.366,
        300,
        note="with our roulette weights it plays about 0.4 worse here",
        slow=True,
    ),
]
