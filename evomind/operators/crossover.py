"""Crossover: rows 0 and 1 of the parents are a pair that trades genes, rows 2 and 3 the next."""

from typing import Any

import numpy as np

from evomind.core.arrays import Genes, Words
from evomind.core.jit import kernel_part
from evomind.core.lanes import as_bytes, read_four, write_four
from evomind.core.members import kernel_method, lean
from evomind.core.randomness import random_below, random_word
from evomind.core.settings import number
from evomind.engine.coins import COINS, pop_head, toss_coins
from evomind.engine.population import Population
from evomind.engine.rates import Rate
from evomind.operators.base import Variation
from evomind.operators.mutation import write_value

_COINS_PER_DRAW = 32
#: For each toss of four coins, four packed bytes that are 255 for heads and 0 for tails.
_BYTE_MASKS = (np.arange(16)[:, None] >> np.arange(4) & 1).astype(np.uint8).view(
    np.uint32
).ravel() * 255


class Crossover(Variation):
    """Turns parents into their children."""

    slot = "mate"
    crossover: Rate = number(0.0, 0, 1, "chance per pair of mating")


class _Trading(Crossover):
    """Its `trade(genes, row, repeats, state)` has a pair trade some genes, place for place."""

    fits = ("symbols", "bounded")

    @kernel_method
    def vary(self: Any, codes: Population) -> None:
        genes, search, pairs = codes.genes, codes.search, len(codes) // 2
        chance, state, repeats = self.crossover.at(search), search.state, not search.space.distinct
        for first in range(0, pairs, COINS):
            heads = toss_coins(chance, pairs - first, state)
            while heads:
                offset, heads = pop_head(heads)
                self.trade(genes, 2 * (first + offset), repeats, state)


class Uniform(_Trading):
    """Trade each gene by a fair coin."""

    name = "uniform"

    @lean
    def trade(self, genes: Genes, row: int, repeats: bool, state: Words) -> None:
        """One draw serves many genes."""
        if _is_packed(genes, repeats):
            _trade_packed(genes, row, _toss_fair_coins(state))
            return
        for start in range(0, genes.shape[1], _COINS_PER_DRAW):
            _trade(genes, row, start, start + _COINS_PER_DRAW, _toss_fair_coins(state), repeats)


class OnePoint(_Trading):
    """Trade the genes after a cut."""

    name = "one-point"

    @lean
    def trade(self, genes: Genes, row: int, repeats: bool, state: Words) -> None:
        """The stretch ends at a second cut, or else with the code."""
        length = stop = genes.shape[1]
        start = 1 + random_below(state, length - 1)
        if length > 2 and self._cuts_twice(state):
            other = 1 + random_below(state, length - 2)
            start, stop = (start, other + 1) if other >= start else (other, start)
        if _is_packed(genes, repeats):
            _trade_packed(genes, row, (1 << stop) - (1 << start))
        else:
            _trade(genes, row, start, stop, -1, repeats)

    @lean
    def _cuts_twice(self, state: Words) -> bool:
        return False


class TwoPoint(OnePoint):
    """Trade the genes between two cuts."""

    name = "two-point"

    @lean
    def _cuts_twice(self, state: Words) -> bool:
        return True


class OneOrTwoPoint(OnePoint):
    """One-point or two-point crossover, with equal chance."""

    name = "one-or-two-point"

    @lean
    def _cuts_twice(self, state: Words) -> bool:
        return not random_below(state, 2)


@kernel_part
def _is_packed(genes: Genes, repeats: bool) -> bool:
    return repeats and 4 <= genes.shape[1] <= 8 and genes.itemsize == 1


@kernel_part
def _toss_fair_coins(state: Words) -> int:
    return int(np.int64(random_word(state) >> np.uint64(64 - _COINS_PER_DRAW)))


@kernel_part
def _trade(genes: Genes, row: int, start: int, stop: int, coins: int, repeats: bool) -> None:
    """Between `start` and `stop`, two rows trade the genes whose bit is set in `coins`."""
    one, other = genes[row, start:stop], genes[row + 1, start:stop]
    for place in range(len(one)):
        mine, theirs, traded = one[place], other[place], coins >> (place & 31) & 1
        if repeats and genes.itemsize == 1:  # no branch: a coin defeats the CPU's predictor
            difference = (np.uint8(mine) ^ np.uint8(theirs)) * traded
            one[place], other[place] = np.uint8(mine) ^ difference, np.uint8(theirs) ^ difference
        elif traded:
            write_value(genes, row, start + place, theirs, repeats)
            write_value(genes, row + 1, start + place, mine, repeats)


@kernel_part
def _trade_packed(genes: Genes, row: int, coins: int) -> None:
    """`_trade` for whole codes of 4 to 8 genes: their first four and their last four at once."""
    genes, last = as_bytes(genes), genes.shape[1] - 4
    my_head, their_head = read_four(genes, row, 0), read_four(genes, row + 1, 0)
    my_tail, their_tail = read_four(genes, row, last), read_four(genes, row + 1, last)
    head = (my_head ^ their_head) & _BYTE_MASKS[coins & 15]
    tail = (my_tail ^ their_tail) & _BYTE_MASKS[coins >> last & 15]
    write_four(genes, row, 0, my_head ^ head)
    write_four(genes, row, last, my_tail ^ tail)
    write_four(genes, row + 1, 0, their_head ^ head)
    write_four(genes, row + 1, last, their_tail ^ tail)
