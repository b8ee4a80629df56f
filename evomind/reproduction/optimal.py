"""The optimal strategies of arfst23/Mastermind, and further totals, each searched for afresh."""

import itertools
import math
from collections import Counter, defaultdict
from dataclasses import dataclass
from statistics import fmean

from evomind.baselines.board import Pool
from evomind.baselines.optimal.solve import Criterion
from evomind.baselines.strategy import Step, Strategy
from evomind.games.referee import score
from evomind.games.rules import Game
from evomind.lab.optimal import OptimalResult, find_optimal
from evomind.reproduction.figures import Agreement, Context, ExactFigure, Figure, Finding

_SOURCE = "arfst23/Mastermind"


def _search(context: Context, board: str, criterion: Criterion, pool: Pool) -> OptimalResult:
    return find_optimal(board, criterion=criterion, pool=pool, jobs=context.jobs)


@dataclass(frozen=True, kw_only=True)
class _MinmaxFigure(Figure):
    """A published minmax average is that of one strategy, so a lower one does not contradict it.

    A fault in the search could give a lower one too. So the strategy is played here, by other code,
    and must also have the published `total` and `worst` case, which the minmax average comes after.
    """

    board: str
    criterion: Criterion
    published: float
    total: int
    worst: int

    def check(self, context: Context) -> Finding:
        result = context.once(_search, self.board, self.criterion, "all")
        measured = round(result.minmax_average, 5)
        note = "proven optimal" if result.minmax_proven else "the best found"
        if measured >= self.published:
            agreement: Agreement = "exact" if measured == self.published else "differs"
            return Finding(self.published, measured, agreement, note)
        played = _play_every_secret(Game.parse(self.board), result.strategy)
        if played != (self.total, self.worst, measured):
            note = "in play, its total, worst case and minmax average are {}, {} and {}"
            return Finding(self.published, measured, "differs", note.format(*played))
        note = f"our strategy is better on this criterion, as verified by play, and {note}"
        return Finding(self.published, measured, "explained", note)


def _play_every_secret(game: Game, strategy: Strategy) -> tuple[float, float, float]:
    """A strategy's total, worst case and minmax average. They are infinite if it loses a secret."""
    by_pattern: dict[tuple[int, ...], list[float]] = defaultdict(list)
    for secret in itertools.product(range(game.colors), repeat=game.pegs):
        step: Step | None = strategy.root
        guesses = 1
        while step and step.guess != secret:
            step, guesses = step.replies.get(score(game, secret, step.guess)), guesses + 1
        by_pattern[tuple(sorted(Counter(secret).values()))].append(guesses if step else math.inf)
    classes = by_pattern.values()
    return sum(map(sum, classes)), max(map(max, classes)), round(max(map(fmean, classes)), 5)


def _total(
    board: str,
    total: int,
    worst: int | None = None,
    *,
    criterion: Criterion = "average",
    pool: Pool = "all",
    source: str = "independent check",
) -> ExactFigure:
    def measure(context: Context) -> int | str:
        result = context.once(_search, board, criterion, pool)
        return f"{result.total_guesses}, {result.max_guesses}" if worst else result.total_guesses

    name = f"{board}, {criterion}{'' if pool == 'all' else ', possible codes only'}: total"
    if worst is None:
        return ExactFigure(name, source, published=total, measure=measure)
    return ExactFigure(f"{name}, worst", source, published=f"{total}, {worst}", measure=measure)


def _published(
    board: str, criterion: Criterion, total: int, worst: int, minmax: float
) -> list[Figure]:
    name = f"{board}, {criterion}: minmax average"
    return [
        _total(board, total, worst, criterion=criterion, source=_SOURCE),
        _MinmaxFigure(
            name,
            _SOURCE,
            board=board,
            criterion=criterion,
            published=minmax,
            total=total,
            worst=worst,
        ),
    ]


FIGURES = [
    *_published("4x6", "minimum", 5626, 5, 4.34306),
    *_published("4x6", "average", 5625, 6, 4.34167),
    *_published("4x7", "minimum", 11228, 6, 4.67738),
    *_published("4x7", "average", 11228, 6, 4.67738),
    *_published("4x8", "minimum", 20473, 6, 5.07143),
    *_published("4x8", "average", 20471, 7, 5.07540),
    _total("3x6", 854),
    _total("4x4", 905),
    _total("4x5", 2463),
    _total("5x3", 816),
    _total("4x6-norepeat", 1446),
    _total("4x7-norepeat", 3639),
    _total("4x8-norepeat", 7817),
    _total("bulls-and-cows", 26274, 7),
    _total("4x6", 5660, pool="consistent"),
]
