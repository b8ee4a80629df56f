"""The (1+1) evolutionary algorithm (Droste, Jansen and Wegener, 2002)."""

from collections.abc import Iterator
from typing import Any

from evomind.algorithms.heuristic import Heuristic
from evomind.core.compiled import compiled
from evomind.engine.driver import Driver
from evomind.engine.population import Population
from evomind.operators.neighbors import Mutant
from evomind.operators.replacement import UnlessWorse
from evomind.spaces.space import Space


class OnePlusOne(Heuristic):
    """One parent breeds one child by mutation, and gives way unless the child is worse."""

    name = "one-plus-one"
    mutate: Mutant = Mutant()
    replace: UnlessWorse = UnlessWorse()

    @compiled
    def evolve(self, search: Driver) -> Iterator[Population]:
        parent = search.evaluate(search.initial(1))
        while True:
            yield parent
            self.replace(parent, search.evaluate(self.mutate(parent.offspring())))

    @classmethod
    def defaults(cls, space: Space) -> dict[str, Any]:
        return {"mutation": 1 / space.length}
