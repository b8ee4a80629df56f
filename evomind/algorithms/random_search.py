"""Pure random search: the baseline that shows what evolution adds."""

from collections.abc import Iterator

from evomind.algorithms.heuristic import Heuristic, individuals
from evomind.core.compiled import compiled
from evomind.engine.driver import Driver
from evomind.engine.population import Population


class RandomSearch(Heuristic):
    """Draws uniformly random codes, and learns nothing from them."""

    name, multi_objective = "random-search", True
    population: int = individuals(150, "codes drawn at a time")

    @compiled
    def evolve(self, search: Driver) -> Iterator[Population]:
        while True:
            yield search.evaluate(search.initial(self.population))
