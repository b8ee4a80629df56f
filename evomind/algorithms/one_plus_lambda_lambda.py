"""The self-adjusting (1+(λ,λ)) GA (Doerr, Doerr and Ebel, 2015).

As in the PBO benchmark, a mutant always changes, and a child that equals a parent is not evaluated.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np

from evomind.algorithms.heuristic import Heuristic
from evomind.core.compiled import compiled
from evomind.core.lanes import copy_row
from evomind.core.members import kernel_method
from evomind.core.randomness import random_below, random_share
from evomind.core.settings import number
from evomind.engine.driver import Driver
from evomind.engine.population import Population
from evomind.engine.population_type import copy_member
from evomind.operators.mutation import write_value
from evomind.operators.neighbors import change_exactly, positive_binomial
from evomind.spaces.space import MAX_LENGTH, Space


class OnePlusLambdaLambda(Heuristic):
    """The best of λ far mutants is crossed λ times with its parent, to keep only what helped."""

    name, fits = "one-plus-lambda-lambda", ("symbols",)
    offspring: float = number(1.0, 1, MAX_LENGTH, "λ at the start, up to the length")
    factor: float = number(
        1.5, 1, 100, "a success divides λ by it, and four failures multiply λ by it", span="1:3"
    )

    @compiled
    def evolve(self, search: Driver) -> Iterator[Population]:
        parent = search.evaluate(search.initial(1))
        winner, size = search.blank(1), self.offspring
        while True:
            yield parent
            size = min(max(size, 1.0), search.space.length)
            brood = search.blank(int(size + 0.5))
            self.mutate(parent, brood, size / search.space.length)
            winner.fitness[0] = np.inf
            self.keep_best(search.evaluate(brood), winner)
            count = self.cross(parent, winner, brood, 1 / size)
            if count:
                self.keep_best(search.evaluate(brood.rows(0, count)), winner)
            size *= 1 / self.factor if winner.fitness[0] < parent.fitness[0] else self.factor**0.25
            self.keep_best(winner, parent)

    def workspace(self, space: Space) -> dict[str, Any]:
        return {"places": np.arange(space.length)}

    @kernel_method
    def mutate(self: Any, parent: Population, brood: Population, chance: float) -> None:
        """Fill the brood with mutants that are all equally far from the parent."""
        strength = positive_binomial(len(self.places), chance, parent.search.state)
        for row in range(len(brood)):
            copy_member(brood, row, parent, 0)
            change_exactly(brood, row, strength, self.places)
            parent.search.pulse(strength)

    @kernel_method
    def cross(self, parent: Population, mutant: Population, brood: Population, bias: float) -> int:
        """Give copies of the parent each gene of the mutant with a chance. Count the new ones."""
        search, own, other, count = parent.search, parent.genes[0], mutant.genes[0], 0
        for _ in range(len(brood)):
            copy_row(brood.genes, count, parent.genes, 0)
            taken = left = 0
            for place in range(len(own)):
                if own[place] == other[place]:
                    continue
                if random_share(search.state) < bias:
                    write_value(brood.genes, count, place, other[place], not search.space.distinct)
                    taken += 1
                else:
                    left += 1
            count += int(taken > 0 and left > 0)
            search.pulse(len(own))
        return count

    @kernel_method
    def keep_best(self, rivals: Population, holder: Population) -> None:
        """A random one of the best rivals takes the holder's place, unless it is worse."""
        best, ties = 0, 1
        for row in range(1, len(rivals)):
            if rivals.fitness[row] <= rivals.fitness[best]:
                ties = ties + 1 if rivals.fitness[row] == rivals.fitness[best] else 1
                best = row if random_below(rivals.search.state, ties) == 0 else best
        if rivals.fitness[best] <= holder.fitness[0]:
            copy_member(holder, 0, rivals, best)
