"""The island model on a ring (Whitley, Rana and Heckendorn, 1999)."""

from collections.abc import Iterator
from typing import Any, Self

from pydantic import model_validator

from evomind.algorithms.generational import Generational
from evomind.algorithms.heuristic import MAX_GENERATIONS, individuals
from evomind.core.compiled import compiled
from evomind.core.errors import InputError
from evomind.core.members import allocating_method
from evomind.core.settings import number
from evomind.engine.driver import Driver
from evomind.engine.population import Population
from evomind.engine.population_type import copy_member
from evomind.spaces.space import Space


class Islands(Generational):
    """GAs that evolve apart, and now and then send copies of their best to the next island."""

    name = "islands"
    population: int = individuals(30, "individuals on each island", least=2, span="10:300:log")
    islands: int = number(5, 1, 1000, "populations on the ring", span="2:16:log")
    epoch: int = number(10, 1, MAX_GENERATIONS, "generations between migrations", span="1:50:log")
    migrants: int = number(2, 0, 1000, "codes that take the places of the next island's worst")

    @compiled
    def evolve(self, search: Driver) -> Iterator[Population]:
        size, age = self.population, 0
        population = search.evaluate(search.initial(self.islands * size))
        while True:
            yield population
            for first in range(0, len(population), size):
                self.breed(population.rows(first, first + size), search)
            age += 1
            if age % self.epoch == 0 and self.migrants:
                self.migrate(population)

    @allocating_method
    def migrate(self, population: Population) -> None:
        """Each island's best take the places of the next island's worst."""
        size, count = self.population, len(population)
        arriving = population.rows(count - size, count).best(self.migrants)
        for first in range(0, count, size):
            island = population.rows(first, first + size)
            leaving = island.best(self.migrants)
            mixed = island.best(size - self.migrants).join(arriving)
            for row in range(size):
                copy_member(island, row, mixed, row)
            arriving = leaving

    @classmethod
    def defaults(cls, space: Space) -> dict[str, Any]:
        return super().defaults(space) | {"elitism": 0.05}

    @property
    def size(self) -> int:
        return self.population * self.islands

    @property
    def first_size(self) -> int:
        return self.size

    @model_validator(mode="after")
    def _room_for_migrants(self) -> Self:
        if self.migrants >= self.population:
            raise InputError(
                f"migrants={self.migrants} would take over a whole island of "
                f"population={self.population}; send fewer"
            )
        return self
