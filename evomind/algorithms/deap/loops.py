"""Running one of DEAP's loops, or a user's loop of that form, as a generator of generations."""

import copy
import functools
import inspect
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np
from deap.base import Fitness, Toolbox
from greenlet import getcurrent, greenlet

from evomind.core.errors import InputError
from evomind.core.import_paths import Function, flatten, unwrap
from evomind.engine.population import (
    INFEASIBLE,
    Individual,
    Maximized,
    MaximizingIndividual,
    Population,
    unevaluated,
)
from evomind.engine.search import Finished, Search
from evomind.operators.selection import weigh_for_wheel
from evomind.operators.stock import names_in_deap
from evomind.spaces.space import MAX_POPULATION

_WHEELS = {"selRoulette", "selStochasticUniversalSampling"}


class DeapRun:
    """One call of a loop, on real individuals. It is paused after every generation.

    A loop shows that a generation is complete by compiling its `stats`. One that keeps no
    statistics is paused whenever it selects.
    """

    def __init__(self, toolbox: Toolbox, search: Search) -> None:
        self._users, self._search = toolbox, search
        self._users_stats: Any = None
        self._late = 0  # codes that were handed in after the search had ended
        self._keeps_stats = self._mapped_the_fitness = False
        self._toolbox = copy.copy(toolbox)
        self._toolbox.evaluate, self._toolbox.map = self._evaluate_one, self._map
        if hasattr(toolbox, "select"):
            self._toolbox.select = self._select
            self._is_wheel = bool(names_in_deap(toolbox.select) & _WHEELS)
        self._maps = unwrap(toolbox.map) is not map
        search.driver.map = self._map_a_users_fitness if self._maps else None

    def generations(
        self, loop: Function, individuals: list[Any], arguments: Mapping[str, Any]
    ) -> Iterator[Population]:
        """The populations of `loop(individuals, toolbox, **arguments)`."""
        self._users_stats = arguments.get("stats")
        keywords = {**supplied_arguments(loop), **arguments}
        if "stats" in keywords:
            keywords["stats"] = self
        paused = greenlet(functools.partial(loop, individuals, self._toolbox, **keywords))
        try:
            while True:
                paused.parent = getcurrent()
                outcome = paused.switch()
                if (driver := self._search.driver).finished:
                    if driver.objectives and not paused.dead:
                        driver.tick(self._population(outcome))
                    return
                if paused.dead:
                    break
                yield self._population(outcome)
        finally:
            paused.throw()  # unwinds the loop, and does nothing once it has ended
        last = outcome[0] if isinstance(outcome, tuple) else outcome or individuals
        if not self._keeps_stats and _all_evaluated(last):
            yield self._population(last)

    @property
    def fields(self) -> list[str]:
        """As `deap.tools.Statistics` has it."""
        return list(getattr(self._users_stats, "fields", ()))

    def compile(self, individuals: Sequence[Any]) -> dict[str, Any]:
        """As `deap.tools.Statistics` has it."""
        self._keeps_stats = True
        is_whole = self._users_stats is not None and not self._search.driver.finished
        record = self._users_stats.compile(individuals) if is_whole else {}
        getcurrent().parent.switch(individuals)
        return dict(record)

    def _select(self, individuals: Sequence[Any], *arguments: Any, **keywords: Any) -> Any:
        if self._search.driver.objectives:  # what NSGA-II selects is its next population
            chosen = self._users.select(individuals, *arguments, **keywords)
            if not self._keeps_stats and _all_evaluated(chosen):
                getcurrent().parent.switch(chosen)
            return chosen
        if not self._keeps_stats and _all_evaluated(individuals):
            getcurrent().parent.switch(individuals)
        if self._is_wheel and "fit_attr" not in keywords | flatten(self._users.select)[2]:
            keywords["fit_attr"] = self._weigh(individuals)
        return self._users.select(individuals, *arguments, **keywords)

    def _weigh(self, individuals: Sequence[Any]) -> str:
        """DEAP's wheels take a fitness for a weight, which suits only positive, maximized ones."""
        driver, weights = self._search.driver, np.empty(len(individuals))
        fitness = np.array([-individual.fitness.wvalues[0] for individual in individuals])
        weigh_for_wheel(fitness, driver.by_distance, driver.maximizes, weights)
        for individual, weight in zip(individuals, weights.tolist(), strict=True):
            individual.wheel_weight = Maximized((weight,))
        return "wheel_weight"

    def _map(self, function: Function, *iterables: Iterable[Any]) -> Iterable[Any]:
        if function != self._evaluate_one:
            return self._users.map(function, *iterables)  # type: ignore[no-any-return]
        self._mapped_the_fitness = False
        values = self._evaluate(list(*iterables))
        # Our own fitness is one kernel call, which leaves a user's `map` only the results.
        is_done = self._mapped_the_fitness or not self._maps
        return values if is_done else list(self._users.map(tuple, values))

    def _map_a_users_fitness(self, function: Function, codes: Iterable[Any]) -> Iterable[Any]:
        self._mapped_the_fitness = True
        return self._users.map(function, codes)  # type: ignore[no-any-return]

    def _evaluate_one(self, individual: Any) -> tuple[float, ...]:
        return self._evaluate([individual])[0]

    def _evaluate(self, individuals: Sequence[Any]) -> list[tuple[float, ...]]:
        if not individuals:
            return []
        # The loop finishes its generation, so that a hall of fame gets to see the solution.
        if self._search.driver.finished:
            self._late += len(individuals)
            if self._late > MAX_POPULATION:
                raise Finished
        codes = self._codes(individuals)
        population = self._search.measure(codes)
        given = individuals if "bounded" in self._search.space.traits else codes
        for row in np.flatnonzero((population.genes != np.asarray(given)).any(axis=1)).tolist():
            overwrite(individuals[row], population.genes[row].tolist())  # repaired, or clipped
        values = (
            population.objectives if population.objectives.size else population.fitness[:, None]
        )
        return list(map(tuple, (values * _signs(individuals[0], values.shape[1])).tolist()))

    def _population(self, individuals: Sequence[Any]) -> Population:
        population = unevaluated(driver := self._search.driver, self._codes(individuals))
        values = np.array([individual.fitness.values for individual in individuals])
        values = values * _signs(individuals[0], driver.objectives or 1)
        population.fitness = worst = values.max(axis=1)
        if driver.objectives:
            population.objectives, population.fitness = values, worst * (worst >= INFEASIBLE)
        return population

    def _codes(self, individuals: Sequence[Any]) -> Any:
        space = self._search.space
        if isinstance(individuals[0], Arrangement):
            individuals = [individual[: space.length] for individual in individuals]
        return space.checked(space.clipped(individuals))


def overwrite(individual: Any, code: list[Any]) -> None:
    """Gene by gene, since an individual may be a list or any kind of array."""
    for place, gene in enumerate(code):
        individual[place] = gene


class Arrangement(Individual):
    """All values in some order, of which the first ones are the code."""


def first_individuals(search: Search, count: int) -> list[Individual]:
    """Individuals to start from, whose fitness has the problem's own direction."""
    kind = MaximizingIndividual if search.driver.maximizes else Individual
    if search.driver.objectives:
        kind = _weighted(tuple(-sign for sign in search.driver.signs))
    return list(map(kind, search.initial(count).tolist()))


@functools.cache
def _weighted(weights: tuple[float, ...]) -> Any:
    fitness = type("Objectives", (Fitness,), {"weights": weights})
    members = {"fitness": functools.cached_property(lambda _: fitness())}
    return type("Individual", (Individual,), members)


def supplied_arguments(loop: Function) -> dict[str, Any]:
    """The arguments that a loop gets unless its user gives them."""
    usual = {"ngen": sys.maxsize - 1, "verbose": False, "stats": None}
    return {key: usual[key] for key in inspect.signature(loop).parameters if key in usual}


def _all_evaluated(individuals: Sequence[Any]) -> bool:
    return bool(individuals) and all(individual.fitness.valid for individual in individuals)


def _signs(individual: Any, objectives: int) -> list[int]:
    """Ours are all minimized, so an individual that maximizes gets their negatives."""
    weights = getattr(getattr(individual, "fitness", None), "weights", None)
    if weights is None or len(weights) != objectives:
        count = f"{objectives} weights" if objectives > 1 else "one weight"
        raise InputError(f"an individual needs a DEAP fitness with exactly {count}")
    return [1 if weight < 0 else -1 for weight in weights]
