"""Crossover and mutation of genes that are numbers between bounds. Codes stay within those.

They work on each gene's own scale. A whole number is rounded, and a choice is traded or redrawn.
"""

import math
from typing import Any, ClassVar

import numpy as np

from evomind.core.arrays import Words
from evomind.core.members import kernel_method, lean
from evomind.core.randomness import random_below, random_share, random_word
from evomind.core.settings import number
from evomind.engine.coins import COINS, pop_head
from evomind.engine.population import Population
from evomind.engine.rates import Rate
from evomind.operators.crossover import Crossover
from evomind.operators.mutation import PerGene
from evomind.operators.powers import rough_power
from evomind.spaces.box import CHOICE, FORM, HIGH, LOW, START, WHOLE, WIDTH, gene_at, scaled
from evomind.spaces.space import Space

#: The genes that are mixed together, in loops that vectorize.
_BATCH = 256
#: The rows of a batch: the parents' positions, which become the children's; the room below and
#: above them; and a random share.
_LOW, _HIGH, _BELOW, _ABOVE, _DRAW = range(5)


class _Mixing(Crossover):
    fits = ("bounded",)
    mixes_every_gene: ClassVar[bool]  #: or else each by a fair coin

    def workspace(self, space: Space) -> dict[str, Any]:
        cells, batch = np.empty((_BATCH + COINS, 2), np.int64), np.empty((5, _BATCH + COINS))
        return {"cells": cells, "batch": batch, "every": self.mixes_every_gene}

    @kernel_method
    def vary(self: Any, codes: Population) -> None:
        genes, search, cells, batch = codes.genes, codes.search, self.cells, self.batch
        chance, state, table = self.crossover.at(search), search.state, search.space.table
        strength, count = self.strength(search), 0
        for row in range(0, len(genes) - 1, 2):
            for first in range(0, len(table) * (random_share(state) < chance), COINS):
                every = ~np.uint64(0) >> np.uint64(max(first + COINS - len(table), 0))
                coins, sides = random_word(state) & every, random_word(state)
                heads = every if self.every else coins
                while heads:
                    offset, heads = pop_head(heads)
                    place: Any = np.uint64(first + offset)
                    mine, theirs = genes[row, place], genes[row + 1, place]
                    if table[place, FORM] == CHOICE:
                        if coins >> np.uint64(offset) & np.uint64(1):
                            genes[row, place], genes[row + 1, place] = theirs, mine
                        continue
                    one, other = scaled(table, place, mine), scaled(table, place, theirs)
                    low, high, start = min(one, other), max(one, other), table[place, START]
                    batch[_LOW, count], batch[_BELOW, count] = low, low - start
                    batch[_HIGH, count], batch[_ABOVE, count] = (
                        high,
                        start + table[place, WIDTH] - high,
                    )
                    batch[_DRAW, count], cells[count, 1] = random_share(state), place
                    cells[count, 0] = row + int(sides >> np.uint64(offset) & np.uint64(1))
                    count += int(low < high)
                if count >= _BATCH:
                    self._mix(codes, count, strength)
                    count = 0
        self._mix(codes, count, strength)

    @kernel_method
    def _mix(self: Any, codes: Population, count: int, strength: float) -> None:
        genes, table, cells, batch = codes.genes, codes.search.space.table, self.cells, self.batch
        self.children(count, strength, codes.search.state)
        for item in range(count):
            row, place = np.uint64(cells[item, 0]), cells[item, 1]
            genes[row, place] = gene_at(table, place, batch[_LOW, item])
            genes[row ^ np.uint64(1), place] = gene_at(table, place, batch[_HIGH, item])


class SimulatedBinary(_Mixing):
    """Spread half of the genes around those of the parents (Deb and Agrawal, 1995)."""

    name, mixes_every_gene = "sbx", False
    eta: Rate = number(20.0, 0, 10_000, "higher keeps children nearer", span="1:50:log")

    @lean
    def strength(self, search: Any) -> float:
        """The power in the distribution of the spread."""
        return self.eta.at(search) + 1

    @lean
    def children(self: Any, count: int, power: float, state: Words) -> None:
        """Turn the parents' positions in the batch into those of their children."""
        batch = self.batch
        lows, highs, draws = batch[_LOW], batch[_HIGH], batch[_DRAW]
        for side in (_BELOW, _ABOVE):
            rooms = batch[side]
            for item in range(count):
                # Twice the chance of a spread that would cross the bound is cut off.
                tail = rough_power(1 + 2 * rooms[item] / (highs[item] - lows[item]), -power)
                draw = draws[item] * (2 - tail)
                rooms[item] = draw if draw <= 1 else 1 / (2 - draw)
            for item in range(count):
                rooms[item] = rough_power(rooms[item], 1 / power)
        for item in range(count):
            middle, half = (lows[item] + highs[item]) / 2, (highs[item] - lows[item]) / 2
            lows[item] = middle - half * batch[_BELOW, item]
            highs[item] = middle + half * batch[_ABOVE, item]


class Blend(_Mixing):
    """Draw each gene from the parents' interval, widened (Eshelman and Schaffer, 1993)."""

    name, mixes_every_gene = "blend", True
    alpha: Rate = number(0.5, 0, 10, "share of the interval added at each end", span="0:1")

    @lean
    def strength(self, search: Any) -> float:
        """The widening."""
        return self.alpha.at(search)

    @lean
    def children(self: Any, count: int, alpha: float, state: Words) -> None:
        """Turn the parents' positions in the batch into those of their children."""
        batch = self.batch
        for item in range(count):
            low, high = batch[_LOW, item], batch[_HIGH, item]
            first = low - min(alpha * (high - low), batch[_BELOW, item])
            width = high + min(alpha * (high - low), batch[_ABOVE, item]) - first
            batch[_LOW, item] = first + width * batch[_DRAW, item]
            batch[_HIGH, item] = first + width * random_share(state)


class _Stepping(PerGene):
    fits = ("bounded",)

    @lean
    def change(self: Any, codes: Population, row: int, place: int, strength: float) -> None:
        """Move a gene by a `step`. A whole one changes, however small that is."""
        table, state, gene = codes.search.space.table, codes.search.state, codes.genes[row, place]
        low, high, width = table[place, LOW], table[place, HIGH], table[place, WIDTH]
        if table[place, FORM] == CHOICE:
            codes.genes[row, place] = (gene + 1 + random_below(state, int(high))) % (high + 1)
        elif width and low < high:
            position = scaled(table, place, gene)
            share = min(max((position - table[place, START]) / width, 0.0), 1.0)
            step = self.step(share, strength, state)
            other = gene_at(table, place, position + step * width)
            if table[place, FORM] == WHOLE and other == gene:
                other += 1 if gene == low or (step > 0 and gene < high) else -1
            codes.genes[row, place] = other


class Polynomial(_Stepping):
    """Move each gene, with the chance `mutation`, by a polynomial step (Deb and Goyal, 1996)."""

    name = "polynomial"
    eta: Rate = number(20.0, 0, 10_000, "higher keeps children nearer", span="1:50:log")

    @lean
    def strength(self, search: Any) -> float:
        """The power in the distribution of the steps."""
        return self.eta.at(search) + 1

    @lean
    def step(self, share: float, power: float, state: Words) -> float:
        """A step from some share of a gene's range, as a share of it."""
        draw = 2 * random_share(state)
        sign, room, draw = (-1, share, draw) if draw < 1 else (1, 1 - share, 2 - draw)
        return sign * (1 - math.pow(draw + (1 - draw) * math.pow(1 - room, power), 1 / power))


class Gaussian(_Stepping):
    """Move each gene, with the chance `mutation`, by a normal step that stops at the bounds."""

    name = "gaussian"
    sigma: Rate = number(0.1, 0, 10, "a step's size, as a share of the range", span="0.001:0.5:log")

    @lean
    def strength(self, search: Any) -> float:
        """The standard deviation."""
        return self.sigma.at(search)

    @lean
    def step(self, share: float, sigma: float, state: Words) -> float:
        """A step from some share of a gene's range, as a share of it."""
        radius = math.sqrt(-2 * math.log(1 - random_share(state)))
        return sigma * radius * math.cos(math.tau * random_share(state))


class Multiscale(_Stepping):
    """Move each gene, with the chance `mutation`, by a step of any order of magnitude."""

    name = "multiscale"

    @lean
    def step(self, share: float, _: float, state: Words) -> float:
        """Half of the steps are above a hundredth of the range, and the least is 1e-8 of it."""
        draw = 2 * random_share(state) - 1
        return math.copysign(math.pow(1e-8, draw * draw), draw)
