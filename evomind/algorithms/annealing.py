"""Simulated annealing (Kirkpatrick, Gelatt and Vecchi, 1983)."""

from collections.abc import Iterator
from typing import Any

from evomind.algorithms.heuristic import Heuristic, individuals
from evomind.core.compiled import compiled
from evomind.core.settings import number
from evomind.engine.driver import Driver
from evomind.engine.population import Population
from evomind.engine.rates import Rate
from evomind.operators.neighbors import Neighbor
from evomind.operators.replacement import Crowding
from evomind.spaces.space import Space


class Metropolis(Crowding):
    """Crowding that cools down."""

    temperature: Rate = number(
        "2..0.2", 0.001, 1_000_000, "how readily a worse neighbor is accepted", span="0.05:5:log"
    )


class Annealing(Heuristic):
    """Walkers that accept a worse neighbor by the Metropolis rule."""

    name = "annealing"
    walkers: int = individuals(32, "independent walkers")
    step: Neighbor = Neighbor()
    accept: Metropolis = Metropolis()

    @compiled
    def evolve(self, search: Driver) -> Iterator[Population]:
        population = search.evaluate(search.initial(self.walkers))
        while True:
            yield population
            self.accept(population, search.evaluate(self.step(population.offspring())))

    @classmethod
    def defaults(cls, space: Space) -> dict[str, Any]:
        """The usual temperature suits a fitness that counts. Where none is known, cold is safer."""
        return {} if "symbols" in space.traits else {"temperature": "0.02..0.001"}

    @property
    def size(self) -> int:
        return self.walkers

    @property
    def first_size(self) -> int:
        return self.size
