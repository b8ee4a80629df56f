"""The generational genetic algorithm (Holland, 1975; Goldberg, 1989)."""

from collections.abc import Iterator
from typing import Any

from evomind.algorithms.heuristic import Heuristic, Limits, individuals
from evomind.core.compiled import compiled
from evomind.core.errors import InputError
from evomind.engine.driver import Driver
from evomind.engine.population import Population
from evomind.engine.rates import Fixed
from evomind.operators.base import Replacement, Selection
from evomind.operators.crossover import Crossover, Uniform
from evomind.operators.mutation import Independent, Mutation
from evomind.operators.replacement import Elitism
from evomind.operators.selection import Tournament
from evomind.operators.usual import usual_restarts, usual_variation
from evomind.spaces.space import Space


class Generational(Heuristic):
    """Each generation selects parents, mates and mutates them, and is replaced by the children."""

    population: int = individuals(150, "individuals", least=2, span="10:1000:log")
    select: Selection = Tournament()
    mate: Crossover = Uniform()
    mutate: Mutation = Independent()
    replace: Replacement = Elitism()

    @compiled
    def evolve(self, search: Driver) -> Iterator[Population]:
        population = search.evaluate(search.initial(self.population))
        while True:
            yield population
            self.breed(population, search)

    def breed(self, population: Population, search: Driver) -> None:
        """Turn a population into its next generation."""
        parents = self.select(population, self.replace.children(population))
        self.replace(population, search.evaluate(self.mutate(self.mate(parents))))

    @classmethod
    def defaults(cls, space: Space) -> dict[str, Any]:
        keys = usual_variation(space) | usual_restarts(space) | {"elitism": 0.02}
        return keys if "symbols" in space.traits else keys | {"tournament": 4, "elitism": 0.2}

    def check_space(self, space: Space) -> None:
        super().check_space(space)
        replace = getattr(self.replace, "built_in", self.replace)
        if (elites := getattr(replace, "elites", None) or 0) >= self.population:
            raise InputError(
                f"{elites:,} elites leave no room for children in a population of "
                f"{self.population:,}"
            )

    def notices(self, limits: Limits) -> Iterator[str]:
        rates = [getattr(self.mutate, key, None) for key in ("mutation", "swap", "inversion")]
        if rates == [0, 0, 0] and limits.stagnation == 0:
            yield (
                "nothing mutates and nothing restarts, so the search cannot progress once its "
                "codes are alike; raise mutation, or set stagnation"
            )
        if isinstance(self.replace, Elitism) and self.replace.elites is None:
            share = self.replace.elitism
            if type(share) is Fixed and share and not round(share * self.population):
                yield (
                    f"elitism={share} of {self.population} individuals rounds to nobody; "
                    "set elites=1 to keep the best, or elites=0 to keep none"
                )
