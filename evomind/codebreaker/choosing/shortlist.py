"""Evolving guesses, by a steady-state GA whose individuals all split the candidates differently.

Most good guesses have twins that only exchange colors or pegs which the feedback has not yet told
apart. A population of twins leaves nothing to choose from, so a child that costs exactly as much as
a living individual takes that individual's place.
"""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from evomind.algorithms.heuristic import Heuristic
from evomind.codebreaker.candidates import forget_rows, pack
from evomind.core.arrays import Floats, Genes
from evomind.core.compiled import compiled
from evomind.core.jit import kernel_part
from evomind.core.lanes import LANES, copy_row, copy_rows
from evomind.core.members import kernel_method
from evomind.core.randomness import mix, scale_word
from evomind.core.structs import struct
from evomind.engine.driver import Driver, Goal
from evomind.engine.population import Population
from evomind.operators.base import Replacement
from evomind.operators.mutation import Mutation, mutate_once
from evomind.operators.selection import Tournament
from evomind.spaces.space import Space

_CHANGES = (0.6, 0.4, 0.0)  # the chances of recoloring a peg, of a swap and of an inversion
_MOST_CHANGES = 4  # further ones, while a child is a guess that has been bred before


class Novel(Mutation):
    """Changes each code once, and again if that gives one that the search has bred before."""

    children: int  #: the most that a search breeds

    def workspace(self, space: Space) -> dict[str, Any]:
        """A flag by digest. Now and then a new code is taken for an old one, which does no harm."""
        return {"seen": np.empty(16 << self.children.bit_length(), np.bool_)}

    @kernel_method
    def vary(self: Any, codes: Population) -> None:
        genes, search, seen = codes.genes, codes.search, self.seen
        values, repeats, state = search.space.values, not search.space.distinct, search.state
        if search.age == 1:
            forget_rows(seen)
        mutate_once(genes, values, repeats, _CHANGES, state)
        for row in range(len(genes)):
            for _ in range(_MOST_CHANGES):
                slot = scale_word(mix(pack(genes, row)), len(seen))
                if not seen[slot]:
                    seen[slot] = True
                    break
                mutate_once(genes[row : row + 1], values, repeats, _CHANGES, state)


class _TwinOrWorst(Replacement):
    """Each child takes the place of its twin, or else of the worst, unless it is worse."""

    @kernel_method
    def succeed(self, population: Population, children: Population) -> None:
        costs, worst = population.fitness, _worst(population.fitness)
        for child, cost in enumerate(children.fitness):
            if cost <= costs[worst]:
                place = worst
                for row in range(len(costs)):
                    place = row if costs[row] == cost else place
                copy_row(population.genes, place, children.genes, child)
                costs[place] = cost
                if place == worst:
                    worst = _worst(costs)


@kernel_part
def _worst(costs: Floats) -> int:
    """The first place with the highest cost, so that empty places fill up from the front."""
    worst = 0
    for place in range(len(costs)):
        worst = place if costs[place] > costs[worst] else worst
    return worst


class Shortlisting(Heuristic):
    """It starts from the best of all its seeds, and breeds until the budget is spent."""

    population: int
    mutate: Novel
    select: Tournament = Tournament()
    replace: _TwinOrWorst = _TwinOrWorst()

    @compiled
    def evolve(self, search: Driver) -> Iterator[Population]:
        places, living = search.blank(self.population), 0
        places.fitness.fill(math.inf)
        children = search.initial(search.seeded)
        while True:
            self.replace(places, search.evaluate(children))
            while living < len(places) and places.fitness[living] < math.inf:
                living += 1
            yield places.rows(0, living)
            count = min(LANES, search.budget - search.evaluations)
            children = self.mutate(self.select(places.rows(0, living), count))


@struct
class Shortlist(Goal):
    """Ends the search at its budget or at a perfect guess, and keeps its last population."""

    genes: Genes
    costs: Floats
    count: int  #: the rows of those two that are filled
    perfect: float  #: the cost of a guess that leaves every code on its own
    is_perfect: bool

    def ranked(self) -> Genes:
        """The guesses, from the cheapest."""
        return self.genes.take(self.costs[: self.count].argsort(), axis=0)

    @kernel_method
    def review(self, population: Population) -> None:
        search, self.is_perfect, self.count = population.search, False, len(population)
        for cost in population.fitness:
            self.is_perfect |= cost <= self.perfect
        search.finished = self.is_perfect or search.evaluations >= search.budget
        copy_rows(self.genes, population.genes)
        copy_rows(self.costs, population.fitness)
