"""A user's plain function as a search's fitness, on one code or on all at once."""

import contextlib
import functools
import math
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from evomind.core.arrays import Genes
from evomind.core.compiled import (
    codes_in,
    is_compiled,
)
from evomind.core.errors import Blame, InputError
from evomind.core.import_paths import Function, unwrap
from evomind.core.structs import struct
from evomind.engine.driver import Fitness
from evomind.engine.population import (
    EXACT,
    Individual,
    MaximizingIndividual,
    Population,
    checked_fitness,
    checked_value,
    unevaluated,
)

_FLOATS = frozenset({float, np.float64})
_POPULATION_MEMBERS = {"genes", "with_genes", "fitness", "ranked", "best", "offspring"}


def is_whole(function: Function) -> bool:
    """Whether a function takes a population. A compiled one shows that by what it reads."""
    inner = unwrap(function)
    if getattr(inner, "whole_population", False):
        return True
    codes = codes_in(getattr(inner, "py_func", inner).__code__) if is_compiled(inner) else ()
    return any(_POPULATION_MEMBERS.intersection(code.co_names) for code in codes)


@functools.cache
def _untouched(kind: type[Individual]) -> type[Individual]:
    """Individuals that turn into their base at the first change, which spares comparing them."""

    def touching(name: str) -> Function:
        def method(self: Individual, *arguments: Any, **keywords: Any) -> Any:
            self.__class__ = kind
            return getattr(self, name)(*arguments, **keywords)

        return method

    names = "__setitem__ __delitem__ __iadd__ __imul__ append clear extend insert pop remove"
    members = {name: touching(name) for name in [*names.split(), "reverse", "sort"]}
    return type(kind.__name__, (kind,), members | {"__reduce_ex__": touching("__reduce_ex__")})


@struct
class PlainFitness(Fitness):
    """A plain Python function. A change that it makes to a code stays, if the code is legal."""

    is_plain = True

    def __init__(self, function: Function, name: str, sign: float) -> None:
        super().__init__()
        self.function, self.users, self.sign = function, name, sign
        #: No code is evaluated after one that is this good, and that `confirms` accepts.
        self.target = -math.inf
        self.confirms: Callable[[Genes, float], bool] = lambda code, value: True
        self._blame, self.whole = Blame(lambda: name), is_whole(function)
        self._individual = MaximizingIndividual if sign < 0 else Individual
        self._untouched = _untouched(self._individual)

    def measure(self, population: Population) -> None:
        with self._blame:
            if self.whole:
                self._measure_all(population)
            else:
                self._measure_each(population)

    def _measure_all(self, population: Population) -> None:
        given = unevaluated(
            population.search, population.genes.astype(population.search.wide.dtype)
        )
        values = checked_fitness(self.function(given), len(population), self.sign)
        population.fitness[:] = self.sign * values
        self._keep_changes(population, given)

    def _keep_changes(self, population: Population, given: Population) -> None:
        if np.shape(given.genes) == population.genes.shape:
            for row in np.flatnonzero((given.genes != population.genes).any(axis=1)).tolist():
                self._keep_change(population, row, list(given.genes[row]))

    def _measure_each(self, population: Population) -> None:
        sign, goal, values = self.sign, self.sign * self.target, list[float]()
        genes, function, untouched = population.genes, self.function, self._untouched
        if population.search.map:
            function = self._mapped(population, population.space.listed(genes))
        is_narrow = genes.itemsize == 1  # bytes become lists faster than NumPy makes them
        codes = (
            genes.view(f"V{genes.shape[1]}").ravel().tolist()
            if is_narrow
            else population.space.listed(genes)
        )
        # Most values are neither a hit nor in need of a second look, and one test finds those.
        low, high = (max(goal, -EXACT), EXACT) if sign > 0 else (-EXACT, min(goal, EXACT))
        least, most = math.floor(low), math.ceil(high)  # an int is slow to compare with a float
        for individual in self._copies(codes, untouched):
            value = function(individual)
            if type(individual) is not untouched and individual != codes[len(values)]:
                self._keep_change(population, len(values), individual)
            if (kind := type(value)) is tuple and len(value) == 1:
                kind = type(value := value[0])
            if least < value < most if kind is int else kind in _FLOATS and low < value < high:
                values.append(value)
                continue
            values.append(value := checked_value(value, sign))
            is_hit = sign * value <= self.target
            if is_hit and self.confirms(population.genes[len(values) - 1], sign * value):
                break
        population.fitness[: len(values)] = sign * np.array(values, float) + 0.0

    def _copies(self, codes: list[Any], kind: type[Individual] | None = None) -> Iterator[Any]:
        return map(dict if type(codes[0]) is dict else kind or self._individual, codes)

    def _mapped(self, population: Population, codes: list[Any]) -> Function:
        """Something that hands out, one by one, the values from a toolbox's own `map`."""
        individuals = list(self._copies(codes))
        values = list(population.search.map(self.function, individuals))
        if len(values) != len(codes):
            raise InputError("it raised StopIteration, or the registered map lost some values")
        for row, individual in enumerate(individuals):
            if individual != codes[row]:
                self._keep_change(population, row, individual)
        remaining = iter(values)
        return lambda _: next(remaining)

    def _keep_change(self, population: Population, row: int, code: Any) -> None:
        with contextlib.suppress(InputError):  # it used the code as scratch
            population.genes[row] = population.space.checked([code])[0]
