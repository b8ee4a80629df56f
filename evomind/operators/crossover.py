"""Crossover: rows 0 and 1 of the parents are a pair that trades genes, rows 2 and 3 the next."""

from typing import Any, ClassVar

import numpy as np

from evomind.core.arrays import Genes, Words
from evomind.core.jit import kernel_part
from evomind.core.lanes import as_bytes, read_four, write_four
from evomind.core.members import kernel_method
from evomind.core.randomness import random_below, random_word
from evomind.core.settings import number
from evomind.engine.coins import COINS, pop_head, toss_coins
from evomind.engine.population import Population
from evomind.engine.rates import Rate
from evomind.operators.base import Variation
from evomind.operators.mutation import write_value
from evomind.spaces.space import Space

_ONE_POINT, _TWO_POINT, _ONE_OR_TWO_POINT = range(3)
_COINS_PER_DRAW = 32
#: For each toss of four coins, four packed bytes that are 255 for heads and 0 for tails.
_BYTE_MASKS = (np.arange(16)[:, None] >> np.arange(4) & 1).astype(np.uint8).view(
    np.uint32
).ravel() * 255


class Crossover(Variation):
    """Turns parents into their children."""

    slot = "mate"
    crossover: Rate = number(0.0, 0, 1, "chance per pair of mating")


class Uniform(Crossover):
    """Trade each gene by a fair coin."""

    name, fits = "uniform", ("symbols", "bounded")

    @kernel_method
    def vary(self, codes: Population) -> None:
        genes, search = codes.genes, codes.search
        chance, state, repeats = self.crossover.at(search), search.state, not search.space.distinct
        pairs, length = len(genes) // 2, genes.shape[1]
        is_packed = repeats and 4 <= length <= 8 and genes.itemsize == 1
        for first in range(0, pairs, COINS):
            heads = toss_coins(chance, pairs - first, state)
            while heads:
                offset, heads = pop_head(heads)
                row = 2 * (first + offset)
                if is_packed:
                    _trade_packed(genes, row, _toss_fair_coins(state))
                    continue
                for start in range(0, length, _COINS_PER_DRAW):
                    stop = min(start + _COINS_PER_DRAW, length)
                    _trade(genes, row, start, stop, _toss_fair_coins(state), repeats)


class _AtCuts(Crossover):
    fits = ("symbols", "bounded")
    kind: ClassVar[int]

    def workspace(self, space: Space) -> dict[str, Any]:
        return {"kind": self.kind}

    @kernel_method
    def vary(self, codes: Population) -> None:
        genes, search = codes.genes, codes.search
        chance, state, repeats = self.crossover.at(search), search.state, not search.space.distinct
        pairs, length = len(genes) // 2, genes.shape[1]
        is_packed = repeats and 4 <= length <= 8 and genes.itemsize == 1
        for first in range(0, pairs, COINS):
            heads = toss_coins(chance, pairs - first, state)
            while heads:
                offset, heads = pop_head(heads)
                row = 2 * (first + offset)
                start, stop = _draw_stretch(self.kind, length, state)
                if is_packed:
                    _trade_packed(genes, row, (1 << stop) - (1 << start))
                else:
                    _trade(genes, row, start, stop, -1, repeats)


class OnePoint(_AtCuts):
    """Trade the genes after a cut."""

    name, kind = "one-point", _ONE_POINT


class TwoPoint(_AtCuts):
    """Trade the genes between two cuts."""

    name, kind = "two-point", _TWO_POINT


class OneOrTwoPoint(_AtCuts):
    """One-point or two-point crossover, with equal chance."""

    name, kind = "one-or-two-point", _ONE_OR_TWO_POINT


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


@kernel_part
def _draw_stretch(kind: int, length: int, state: Words) -> tuple[int, int]:
    cut = 1 + random_below(state, length - 1)
    if kind == _ONE_POINT or length < 3 or (kind == _ONE_OR_TWO_POINT and random_below(state, 2)):
        return cut, length
    other_cut = 1 + random_below(state, length - 2)
    other_cut += int(other_cut >= cut)
    return min(cut, other_cut), max(cut, other_cut)
