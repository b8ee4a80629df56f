"""A user's function that gives several numbers: its objectives, or the values of constraints."""

import math
import numbers
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
from numba.core import types
from numba.extending import overload

from evomind.core.arrays import Floats, Genes
from evomind.core.compiled import is_compiled
from evomind.core.errors import InputError, quote
from evomind.core.import_paths import Function
from evomind.core.members import python_method
from evomind.core.structs import struct
from evomind.engine.compiled_fitness import CompiledFitness, compiled_fitness
from evomind.engine.driver import Fitness
from evomind.engine.plain_fitness import PlainFitness
from evomind.engine.population import Population, checked_value
from evomind.spaces.space import Space

_NO_FLAGS = (
    "it must give numbers that are at most 0 for a feasible code, such as weight - capacity, "
    "and not {}"
)


def objectives_fitness(
    function: Function, name: str, space: Space, signs: Sequence[float]
) -> Fitness:
    """Fills in the objectives, all minimized. The fitness is 0, or infinite if one of them is."""
    if not is_compiled(function):
        return _PlainObjectives(function, name, signs)
    fitness: Any = compiled_fitness(function, name, space, base=_CompiledObjectives)
    fitness.signs = np.array(signs, float)
    return fitness  # type: ignore[no-any-return]


def violation_fitness(function: Function, name: str, space: Space) -> Fitness:
    """The fitness is the sum of those of a code's constraints that are above 0."""
    if not is_compiled(function):
        return _PlainViolation(function, name, 1.0)
    return compiled_fitness(function, name, space, base=_CompiledViolation)


def _listed(result: Any) -> list[Any]:
    if isinstance(result, np.ndarray):
        return result.ravel().tolist()
    is_one = isinstance(result, str | Mapping | set) or not isinstance(result, Iterable)
    return [result] if is_one else list(result)


def _objectives_in(result: Any, signs: Sequence[float]) -> list[float]:
    if len(values := _listed(result)) != len(signs):
        raise InputError(f"it must give {len(signs)} objectives, not {quote(result)}")
    return [sign * checked_value(value, sign) for value, sign in zip(values, signs, strict=True)]


def _violation_in(result: Any) -> float:
    """True and False are refused, since either might stand for a feasible code."""
    total = 0.0
    for value in _listed(result):
        if isinstance(value, bool) or not isinstance(value, numbers.Real) or value != value:
            raise InputError(_NO_FLAGS.format(quote(value)))
        total += max(float(value), 0.0)
    return total


class _PlainVector(PlainFitness):
    repairs = True

    def _measure_all(self, population: Population) -> None:
        given = population.widened().offspring()
        results = self.function(given)
        if not hasattr(results, "__len__") or len(results) != len(population):
            raise InputError(f"it must give a row for each of {len(population)} individuals")
        for row, result in enumerate(results):
            self._settle(population, row, result)
        if self.repairs:
            self._keep_changes(population, given)

    def _measure_each(self, population: Population) -> None:
        codes = population.search.space.subject.listed(population.genes)
        is_mapped = self.repairs and population.search.map
        function = self._mapped(population, codes) if is_mapped else self.function
        for row, individual in enumerate(self._copies(codes)):
            self._settle(population, row, function(individual))
            if self.repairs and individual != codes[row]:
                self._keep_change(population, row, individual)

    def _settle(self, population: Population, row: int, result: Any) -> None:
        raise NotImplementedError


@struct
class _PlainObjectives(_PlainVector):
    def __init__(self, function: Function, name: str, signs: Sequence[float]) -> None:
        super().__init__(function, name, 1.0)
        self._signs = signs

    def _settle(self, population: Population, row: int, result: Any) -> None:
        values = _objectives_in(result, self._signs)
        is_feasible = max(values) < math.inf
        population.fitness[row] = 0.0 if is_feasible else math.inf
        population.objectives[row] = values if is_feasible else math.inf


@struct
class _PlainViolation(_PlainVector):
    repairs = False

    def _settle(self, population: Population, row: int, result: Any) -> None:
        population.fitness[row] = _violation_in(result)


@struct
class _CompiledObjectives(CompiledFitness):
    signs: Floats

    def _settle(self, population: Population, row: int, code: Genes, result: Any) -> None:
        values, objectives, fitness = _numbers_in(result), population.objectives, 0.0
        if len(values) != len(self.signs):
            self._refuse_count(len(values))
        for objective in range(len(values)):
            objectives[row, objective] = value = self.signs[objective] * values[objective]
            if not value > -math.inf:
                self._check_objective(objective, value)
            fitness = math.inf if value == math.inf else fitness
        population.fitness[row] = fitness
        for objective in range(len(values) if fitness else 0):
            objectives[row, objective] = fitness
        self._keep_repair(population, row, code)

    @python_method
    def _refuse_count(self, count: int) -> None:
        raise InputError(f"it must give {len(self.signs)} objectives, not {count}")

    @python_method
    def _check_objective(self, objective: int, value: float) -> None:
        checked_value(self.signs[objective] * value, float(self.signs[objective]))

    def verify(self, code: Genes, value: Any) -> None:
        self._compare(code, value)

    def _minimized(self, result: Any) -> Any:
        return self.signs * np.ravel(result).astype(float)

    def _as_given(self, value: Any) -> Any:
        return tuple((self.signs * value).tolist())


@struct
class _CompiledViolation(CompiledFitness):
    def _settle(self, population: Population, row: int, code: Genes, result: Any) -> None:
        total = 0.0
        for value in _numbers_in(result):
            if value != value:
                self._refuse_nan()
            total += max(value, 0.0)
        population.fitness[row] = total

    @python_method
    def _refuse_nan(self) -> None:
        _violation_in(math.nan)

    def _minimized(self, result: Any) -> Any:
        return _violation_in(result)


def _numbers_in(result: Any) -> Any:
    """For kernels: a number, a tuple, a list or an array as a sequence of numbers of one type."""
    raise NotImplementedError


@overload(_numbers_in, jit_options={"forceinline": True})
def _choose_numbers_in(result):  # type: ignore[no-untyped-def]
    if isinstance(result, types.BaseTuple) and len(result) > 1:
        return lambda result: _numbers_in(result[0]) + _numbers_in(result[1:])
    if isinstance(result, types.BaseTuple) and len(result):
        return lambda result: _numbers_in(result[0])
    is_row = isinstance(result, types.List) or getattr(result, "ndim", 0) == 1
    if not isinstance(kind := result.dtype if is_row else result, types.Integer | types.Float):
        raise InputError(
            _NO_FLAGS.format("True or False")
            if kind == types.boolean
            else f"it must give numbers, and not {result}"
        )
    return (lambda result: result) if is_row else lambda result: (float(result),)
