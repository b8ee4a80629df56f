"""The (mu + lambda) evolutionary algorithm (Beyer and Schwefel, 2002)."""

from collections.abc import Iterator
from typing import Any

from evomind.algorithms.heuristic import Heuristic, individuals
from evomind.core.compiled import compiled
from evomind.engine.driver import Driver
from evomind.engine.population import Population
from evomind.operators.base import Selection
from evomind.operators.crossover import Crossover, Uniform
from evomind.operators.mutation import Independent, Mutation
from evomind.operators.replacement import Plus
from evomind.operators.selection import Tournament
from evomind.operators.usual import usual_restarts, usual_variation
from evomind.spaces.space import Space


class MuPlusLambda(Heuristic):
    """Random parents breed offspring, and the best of parents and offspring together live on."""

    name = "mu-plus-lambda"
    population: int = individuals(20, "parents: mu")
    offspring: int = individuals(100, "children per generation: lambda", span="1:1000:log")
    select: Selection = Tournament()
    mate: Crossover = Uniform()
    mutate: Mutation = Independent()
    survive: Plus = Plus()

    @compiled
    def evolve(self, search: Driver) -> Iterator[Population]:
        population = search.evaluate(search.initial(self.population))
        while True:
            yield population
            parents = self.select(population, self.offspring)
            self.survive(population, search.evaluate(self.mutate(self.mate(parents))))

    @classmethod
    def defaults(cls, space: Space) -> dict[str, Any]:
        return usual_variation(space) | usual_restarts(space) | {"tournament": 1}

    @property
    def size(self) -> int:
        return self.population + self.offspring
