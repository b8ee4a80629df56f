"""The exact search for the codes that fit some turns, on boards far too large to list.

Colors that no guess holds are interchangeable, so the kernels see them as one blank color.
"""

import itertools
import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from evomind.advice.arrangements import (
    LARGEST_COUNT,
    ArrangementWalk,
    next_arrangement,
    start_arrangements,
    take_stock,
)
from evomind.advice.stocks import (
    FINISHED,
    FOUND,
    LEVEL,
    PAUSED,
    TOTAL,
    StockWalk,
    next_stock,
    start_stocks,
)
from evomind.core.arrays import Integers
from evomind.core.jit import lean_kernel
from evomind.games.protocol import History
from evomind.games.rules import Code, Game

#: Work is counted in steps of about a nanosecond each, so that no result depends on the clock.
SECOND = 10**9
_SLICE = SECOND // 5  # Ctrl-C waits for the running kernel
_RELAXED_BUDGET = SECOND // 50
_SETUP_WORK = 300_000
_COUNTING_MEMO_BITS, _LISTING_MEMO_BITS = 20, 16


@dataclass(frozen=True, slots=True)
class Census:
    """What a search found. Only a `count` of zero proves that no code fits."""

    count: int | None  #: None unless the search got to its end
    codes: tuple[Code, ...]
    work: int


def take_census(
    game: Game, history: History, budget: int, *, listed: int = 1, counting: bool = False
) -> Census:
    """Find up to `listed` codes that fit every turn; with `counting`, go on to count them all."""
    stages = _Stages(game, history, _COUNTING_MEMO_BITS if counting else _LISTING_MEMO_BITS)
    codes: list[Code] = []
    status = FINISHED if stages.blacks_conflict() else PAUSED
    while status != FINISHED and stages.work < budget and not stages.overflows:
        listing = len(codes) < listed
        if not (listing or counting):
            break
        status = stages.advance(listing, min(_SLICE, budget - stages.work))
        if status == FOUND:
            codes += itertools.islice(stages.found_codes(), listed - len(codes))
    return Census(stages.count if status == FINISHED else None, tuple(codes), stages.work)


class _Stages:
    """Both stages, over the colors renumbered from the most guessed to the blank."""

    def __init__(self, game: Game, history: History, memo_bits: int) -> None:
        guesses = np.array([guess for guess, _ in history], np.uint8).reshape(-1, game.pegs)
        blacks, whites = np.array([counts for _, counts in history], np.int64).reshape(-1, 2).T
        uses = np.bincount(guesses.ravel(), minlength=game.colors)
        order = np.argsort(-uses, kind="stable")
        guesses = np.argsort(order).astype(np.uint8)[guesses]
        self._repeats = game.repeats
        self._guessed: list[int] = order[: np.count_nonzero(uses)].tolist()
        self._unguessed: list[int] = order[len(self._guessed) :].tolist()
        capacity = np.array([1] * len(self._guessed) + [len(self._unguessed)], np.int64)
        capacity *= game.pegs if game.repeats else 1
        slots = 1 << min(game.size.bit_length(), memo_bits)
        # Without whites no turn says anything about the stock, which leaves every color elastic.
        told = len(guesses) if game.whites else 0
        self._stocks = start_stocks(guesses[:told], (blacks + whites)[:told], capacity, slots)
        self._arrangements = start_arrangements(guesses, blacks, capacity, slots)
        self._elastic_from = np.where(self._stocks.limit < capacity, self._stocks.limit, -1)
        self._counts_by_blanks = np.zeros(game.pegs + 1, np.int64)
        self.work = _SETUP_WORK + 10 * self._stocks.shared.size

    @property
    def count(self) -> int:
        fillings = pow if self._repeats else math.perm
        counts = enumerate(self._counts_by_blanks.tolist())
        return sum(int(count * fillings(len(self._unguessed), blanks)) for blanks, count in counts)

    @property
    def overflows(self) -> bool:
        largest = max(self._counts_by_blanks.max(), self._arrangements.counters[TOTAL])
        return bool(largest > LARGEST_COUNT)

    def blacks_conflict(self) -> bool:
        """A short search with any stock allowed, which saves failing on each stock in turn."""
        walk, work = self._arrangements, np.array([_RELAXED_BUDGET], np.int64)
        empty = np.zeros_like(walk.stock)
        take_stock(walk, empty, empty, work)
        status = next_arrangement(walk, True, work)
        walk.counters[LEVEL] = -1
        self.work += _RELAXED_BUDGET - int(work[0])
        return status == FINISHED

    def advance(self, listing: bool, budget: int) -> int:
        work = np.array([budget], np.int64)
        status = _advance(
            self._stocks,
            self._arrangements,
            self._elastic_from,
            self._counts_by_blanks,
            listing,
            work,
        )
        self.work += budget - int(work[0])
        return status

    def found_codes(self) -> Iterator[Code]:
        """The arrangement just found, with its blanks filled in every way."""
        pattern, blank = self._arrangements.code.tolist(), len(self._guessed)
        fillings: Iterator[Code]
        if self._repeats:
            fillings = itertools.product(self._unguessed, repeat=pattern.count(blank))
        else:
            fillings = itertools.permutations(self._unguessed, pattern.count(blank))
        for filling in map(iter, fillings):
            yield tuple(next(filling) if c == blank else self._guessed[c] for c in pattern)


@lean_kernel
def _advance(
    stocks: StockWalk,
    arrangements: ArrangementWalk,
    elastic_from: Integers,
    counts_by_blanks: Integers,
    listing: bool,
    work: Integers,
) -> int:
    while counts_by_blanks[stocks.stock[-1]] <= LARGEST_COUNT:
        if arrangements.counters[LEVEL] < 0:
            status = next_stock(stocks, work)
            if status != FOUND:
                return status
            take_stock(arrangements, stocks.stock, elastic_from, work)
        status = next_arrangement(arrangements, listing, work)
        if status != FINISHED:
            return status
        counts_by_blanks[stocks.stock[-1]] += arrangements.counters[TOTAL]
    return PAUSED
