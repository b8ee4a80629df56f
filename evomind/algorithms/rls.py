"""Randomized local search."""

from collections.abc import Iterator

from evomind.algorithms.heuristic import Heuristic
from evomind.core.compiled import compiled
from evomind.engine.driver import Driver
from evomind.engine.population import Population
from evomind.operators.neighbors import Neighbor
from evomind.operators.replacement import UnlessWorse


class RandomizedLocalSearch(Heuristic):
    """One code changes one gene at a time, and keeps the change unless it is worse."""

    name = "rls"
    step: Neighbor = Neighbor()
    replace: UnlessWorse = UnlessWorse()

    @compiled
    def evolve(self, search: Driver) -> Iterator[Population]:
        parent = search.evaluate(search.initial(1))
        while True:
            yield parent
            self.replace(parent, search.evaluate(self.step(parent.offspring())))
