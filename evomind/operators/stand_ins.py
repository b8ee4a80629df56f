"""What a new toolbox holds in its slots: stand-ins for the built-in operators, to be decorated."""

import inspect
from collections.abc import Callable
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any

import numpy as np

from evomind.core.errors import InputError, whole_number
from evomind.core.import_paths import Function, unwrap
from evomind.engine.population import Population, checked_fitness
from evomind.spaces.space import MAX_POPULATION

#: While a user's `evaluate` runs: gives the built-in fitness of some codes.
asking_fitness = ContextVar[Callable[[Any], Any]]("asking_fitness")


@dataclass(frozen=True)
class StandIn:
    """A slot of a new toolbox. It runs the built-in operator, which can depend on the board."""

    slot: str
    whole_population: bool = True

    def __post_init__(self) -> None:
        vars(self)["__name__"] = self.slot  # for `functools.wraps`, which also copies the mark

    def __call__(self, population: Any, *arguments: Any) -> Any:
        is_whole = isinstance(population, Population)
        if self.slot == "evaluate" and (ask := asking_fitness.get(None)):
            return ask(population.genes) if is_whole else (float(ask([population])[0]),)
        if not is_whole:
            raise InputError(f"the built-in {self.slot} takes a Population, not DEAP individuals")
        search, narrow = population.search, population.search.adopt(population.genes)
        if self.slot == "evaluate":
            return true_fitness(narrow)
        if (operator := search.built_ins.get(self.slot)) is None:
            raise InputError(f"the built-in {self.slot} can only be called from within its slot")
        if self.slot in ("mate", "mutate"):
            population.genes[:] = operator(narrow).genes
            return population
        narrow.fitness = checked_fitness(population.fitness, len(narrow))
        if self.slot == "select":
            count = whole_number("the number of parents", arguments[0], 1, MAX_POPULATION)
            return population.take(operator(narrow, count).origins)
        operator(narrow, _as_children(arguments[0], len(narrow)))
        return narrow.widened()


def true_fitness(population: Population) -> Any:
    """The fitness of some legal codes, counted, and without any steering."""
    search = population.search
    steers, search.steers = search.steers, False
    try:
        return search.evaluate(population).fitness
    finally:
        search.steers = steers


def _as_children(children: Population, places: int) -> Population:
    if len(children) > places:
        raise InputError(f"the built-in replace takes at most {places} children")
    narrow: Population = children.search.adopt(children.genes)
    narrow.fitness = checked_fitness(children.fitness, len(narrow))
    narrow.origins[:] = np.arange(places).take(children.origins)
    return narrow


def decorates_built_in(slot: str, operator: Function) -> bool:
    """Whether a user's operator is a wrapper around the slot's stand-in."""
    return bool(unwrap(inspect.unwrap(unwrap(operator))) == StandIn(slot))
