"""The non-dominated sorting genetic algorithm II (Deb, Pratap, Agarwal and Meyarivan, 2002)."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from evomind.algorithms.heuristic import Heuristic, individuals
from evomind.core.arrays import Integers, Words
from evomind.core.compiled import compiled
from evomind.core.jit import kernel
from evomind.core.randomness import random_below
from evomind.engine.dominance import crowded_order
from evomind.engine.driver import Driver
from evomind.engine.population import Population
from evomind.operators.crossover import Crossover, Uniform
from evomind.operators.mutation import Independent, Mutation
from evomind.operators.usual import usual_variation
from evomind.spaces.space import Space


class NsgaII(Heuristic):
    """For several objectives: the best fronts of parents and children live on, spread widely."""

    name, multi_objective = "nsga-ii", True
    population: int = individuals(100, "individuals", least=2, span="10:1000:log")
    mate: Crossover = Uniform()
    mutate: Mutation = Independent()

    @compiled
    def evolve(self, search: Driver) -> Iterator[Population]:
        size = self.population
        pool = search.evaluate(search.initial(size))
        while True:
            rows = crowded_order(pool.fitness, pool.objectives)[:size]
            if search.adapts and len(pool) > size:  # a child that lives on is a success
                search.successes = np.count_nonzero(rows >= size) / size
            population = pool.take(rows)
            yield population
            parents = population.take(_winners(size, search.state))
            pool = population.join(search.evaluate(self.mutate(self.mate(parents))))

    @classmethod
    def defaults(cls, space: Space) -> dict[str, Any]:
        published = {"mate": "sbx", "mutate": "polynomial", "mate.eta": 20, "mutate.eta": 20}
        rates = {"crossover": 0.9, "mutation": 1 / space.length}
        return published | rates if "bounded" in space.traits else usual_variation(space)

    @property
    def size(self) -> int:
        return 2 * self.population


@kernel
def _winners(size: int, state: Words) -> Integers:
    """Binary tournaments among rows that stand best first. Each row enters two of them."""
    entrants, winners = np.empty(2 * size, np.int64), np.empty(size, np.int64)
    for start in (0, size):
        for row in range(size):
            place = start + random_below(state, row + 1)
            entrants[start + row], entrants[place] = entrants[place], row
    for pair in range(size):
        winners[pair] = min(entrants[2 * pair], entrants[2 * pair + 1])
    return winners
