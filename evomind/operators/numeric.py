"""Crossover and mutation of genes that are numbers between bounds. Codes stay within those.

They work on each gene's own scale. A whole number is rounded, and a choice is traded or redrawn.
"""

import math
from typing import Any

from evomind.core.arrays import Floats, Words
from evomind.core.jit import kernel_part
from evomind.core.members import kernel_method, lean
from evomind.core.randomness import random_below, random_share, random_word
from evomind.core.settings import number
from evomind.engine.population import Population
from evomind.engine.rates import MutationRate, Rate
from evomind.operators.crossover import Crossover
from evomind.operators.mutation import Mutation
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


class _Stepping(Mutation):
    fits = ("bounded",)
    mutation: MutationRate = number(0.0, 0, 1, "chance per gene of a new value", span="0:0.5")

    @kernel_method
    def vary(self: Any, codes: Population) -> None:
        genes, search, rate = codes.genes, codes.search, self.mutation
        state, table, strength = search.state, search.space.table, self.strength(search)
        total = chance = log_stay = 0.0
        for row in range(len(genes)):
            if row == 0 or rate.per_child:
                chance = rate.at(search)
                log_stay = math.log1p(-chance) if chance < 1 else -math.inf
            ahead = math.log(1 - random_share(state)) / log_stay if chance else math.inf
            while ahead < len(table):
                place = int(ahead)
                gene, width = genes[row, place], table[place, WIDTH]
                if width:
                    share = (scaled(table, place, gene) - table[place, START]) / width
                    step = self.step(min(max(share, 0.0), 1.0), strength, state)
                    genes[row, place] = moved(table, place, gene, step, state)
                ahead = place + 1 + math.log(1 - random_share(state)) / log_stay
            total += chance
        if rate.per_child:
            search.note(rate.curve, total / len(genes))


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


@kernel_part
def moved(table: Floats, place: int, gene: float, step: float, state: Words) -> float:
    """A gene after a step, which is a share of its range. A whole one changes if it can."""
    low, high = table[place, LOW], table[place, HIGH]
    if table[place, FORM] == CHOICE:
        return float((gene + 1 + random_below(state, int(high))) % (high + 1))
    other = gene_at(table, place, scaled(table, place, gene) + step * table[place, WIDTH])
    if table[place, FORM] == WHOLE and other == gene and low < high:
        return gene + 1.0 if gene == low or (step > 0 and gene < high) else gene - 1.0
    return other


@kernel_part
def _tail(reach: float, power: float) -> float:
    """Twice the chance of a spread that would cross a bound. Most are too small to work out."""
    return 0.0 if reach > 6 and power > 20 else math.pow(reach, -power)


@kernel_part
def _spread(draw: float, power: float) -> float:
    return math.pow(draw if draw <= 1 else 1 / (2 - draw), 1 / power)
