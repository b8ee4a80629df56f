"""Crossover and mutation of genes that are numbers between bounds. Codes stay within those.

They work on each gene's own scale. A whole number is rounded, and a choice is traded or redrawn.
"""

import math
from typing import Any

from evomind.core.arrays import Words
from evomind.core.jit import kernel_part
from evomind.core.members import kernel_method, lean
from evomind.core.randomness import random_below, random_share, random_word
from evomind.core.settings import number
from evomind.engine.population import Population
from evomind.engine.rates import Rate
from evomind.operators.crossover import Crossover
from evomind.operators.per_gene import PerGene
from evomind.spaces.box import CHOICE, FORM, HIGH, LOW, START, WHOLE, WIDTH, gene_at, scaled


class _Mixing(Crossover):
    fits = ("bounded",)

    @kernel_method
    def vary(self: Any, codes: Population) -> None:
        genes, search = codes.genes, codes.search
        chance, state, table = self.crossover.at(search), search.state, search.space.table
        strength = self.strength(search)
        for row in range(0, len(genes) - 1, 2):
            if random_share(state) >= chance:
                continue
            for place in range(len(table)):
                mine, theirs = genes[row, place], genes[row + 1, place]
                if mine == theirs:
                    continue
                coins = int(random_word(state) & 3)
                if table[place, FORM] == CHOICE:
                    if coins & 1:
                        genes[row, place], genes[row + 1, place] = theirs, mine
                elif coins & 1 or self.mixes_every_gene():
                    one, other = scaled(table, place, mine), scaled(table, place, theirs)
                    start = table[place, START]
                    below, above = min(one, other) - start, table[place, WIDTH] + start
                    ends = min(one, other), max(one, other), below, above - max(one, other)
                    one, other = self.children(ends, strength, state)
                    genes[row + (coins >> 1), place] = gene_at(table, place, one)
                    genes[row + 1 - (coins >> 1), place] = gene_at(table, place, other)


class SimulatedBinary(_Mixing):
    """Spread half of the genes around those of the parents (Deb and Agrawal, 1995)."""

    name = "sbx"
    eta: Rate = number(20.0, 0, 10_000, "higher keeps children nearer", span="1:50:log")

    @lean
    def strength(self, search: Any) -> float:
        """The power in the distribution of the spread."""
        return self.eta.at(search) + 1

    @lean
    def mixes_every_gene(self) -> bool:
        """Or else each by a fair coin."""
        return False

    @lean
    def children(self, ends: Any, power: float, state: Words) -> tuple[float, float]:
        """Two positions, from those of the parents and from the room below and above them."""
        low, high, below, above = ends
        middle, half, draw = (low + high) / 2, (high - low) / 2, random_share(state)
        if half == 0:  # two genes may share a logarithm
            return low, high
        down, up = _tail(1 + below / half, power), _tail(1 + above / half, power)
        spread = _spread(draw * (2 - down), power)
        upward = spread if up == down else _spread(draw * (2 - up), power)
        return middle - half * spread, middle + half * upward


class Blend(_Mixing):
    """Draw each gene from the parents' interval, widened (Eshelman and Schaffer, 1993)."""

    name = "blend"
    alpha: Rate = number(0.5, 0, 10, "share of the interval added at each end", span="0:1")

    @lean
    def strength(self, search: Any) -> float:
        """The widening."""
        return self.alpha.at(search)

    @lean
    def mixes_every_gene(self) -> bool:
        """Or else each by a fair coin."""
        return True

    @lean
    def children(self, ends: Any, alpha: float, state: Words) -> tuple[float, float]:
        """Two positions, from those of the parents and from the room below and above them."""
        low, high, below, above = ends
        first = low - min(alpha * (high - low), below)
        width = high + min(alpha * (high - low), above) - first
        return first + width * random_share(state), first + width * random_share(state)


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


@kernel_part
def _tail(reach: float, power: float) -> float:
    """Twice the chance of a spread that would cross a bound. Most are too small to work out."""
    return 0.0 if reach > 6 and power > 20 else math.pow(reach, -power)


@kernel_part
def _spread(draw: float, power: float) -> float:
    return math.pow(draw if draw <= 1 else 1 / (2 - draw), 1 / power)
