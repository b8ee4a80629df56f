"""DEAP's own `eaSimple` with stock operators (Fortin et al., 2012), on evomind's fitness."""

from collections.abc import Iterator
from typing import Any, ClassVar

from deap import algorithms, base, tools

from evomind.algorithms.deap.loops import Arrangement, DeapRun, first_individuals
from evomind.algorithms.heuristic import Heuristic, individuals
from evomind.core.settings import number
from evomind.engine.driver import Driver
from evomind.engine.population import Individual, Population
from evomind.spaces.space import Space


class DeapSimple(Heuristic):
    """DEAP's eaSimple on real individuals: tournaments, uniform crossover and mutation."""

    name, fits = "deap", ("symbols", "permutation")
    trusted: ClassVar[bool] = False
    population: int = individuals(150, "individuals", least=2, span="10:1000:log")
    tournament: int = number(2, 1, 100, "individuals per tournament")
    crossover: float = number(0.6, 0, 1, "chance per pair of mating", span="0:1")
    mutation: float | None = number(
        None, 0, 1, "chance per gene of a new value; by default 0.4/length", span="0:0.5"
    )

    def evolve(self, search: Any) -> Iterator[Population]:
        space, toolbox, chance = search.space, base.Toolbox(), self.mutation or 0.0
        toolbox.register("select", tools.selTournament, tournsize=self.tournament)
        if space.distinct and space.values > 1:  # stock operators keep only permutations distinct
            toolbox.register("mate", tools.cxUniformPartialyMatched, indpb=0.5)
            toolbox.register("mutate", tools.mutShuffleIndexes, indpb=chance)
            orders = (search.rng.permutation(space.values) for _ in range(self.population))
            first: list[Individual] = [Arrangement(order.tolist()) for order in orders]
            if not search.driver.by_distance and (seeded := search.driver.seeded):
                for row, code in enumerate(search.initial(seeded).tolist()):
                    first[row] = Arrangement(dict.fromkeys([*code, *first[row]]))
        else:
            chance *= space.values / max(space.values - 1, 1)  # DEAP may draw the old value again
            toolbox.register("mate", tools.cxUniform, indpb=0.5)
            toolbox.register(
                "mutate", tools.mutUniformInt, low=0, up=space.values - 1, indpb=chance
            )
            first = first_individuals(search, self.population)
        rates = {"cxpb": self.crossover, "mutpb": 1.0}
        return DeapRun(toolbox, search).generations(algorithms.eaSimple, first, rates)

    def bound(self, search: Driver) -> Any:
        return self

    def users_code(self) -> Iterator[tuple[str, bool]]:
        yield "the solver deap", True

    @classmethod
    def defaults(cls, space: Space) -> dict[str, Any]:
        return {"mutation": 0.4 / space.length}
