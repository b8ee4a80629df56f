"""A user's compiled function as a search's fitness, held to what Python makes of it."""

import contextlib
import functools
import math
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from numba.core import types
from numba.core.dispatcher import Dispatcher
from numba.extending import overload

from evomind.core.arrays import Genes
from evomind.core.compiled import (
    bound_arguments,
    users_function,
    users_method,
)
from evomind.core.errors import Blame, InputError, quote
from evomind.core.import_paths import Function, flatten
from evomind.core.members import lean, python_method
from evomind.core.structs import Pinned, struct
from evomind.engine.driver import Driver, Fitness
from evomind.engine.plain_fitness import is_whole
from evomind.engine.population import (
    EXACT,
    Population,
    checked_value,
)
from evomind.engine.population_type import copy_genes
from evomind.spaces.mixed import Mixed
from evomind.spaces.records import PlainForm, RecordForm
from evomind.spaces.space import Space

_BATCH_GENES = 2048


@struct
class CompiledFitness(Fitness):
    """A compiled function, with the same rules. `compiled_fitness` gives a subclass for it."""

    before: Pinned
    after: Pinned
    sign: float
    repairs: bool
    codes: Genes  #: a batch is widened at once, since the CPU is slow to read what it just wrote
    form: Any  #: its `of(code)` is what the function gets
    worst: float  #: of the finite values so far, since a wrapped one is often far off
    worst_code: Genes

    supplied = 1  #: the codes, and their `context`

    def _measure_each(self: Any, population: Population) -> None:
        search, codes, context = population.search, self.codes, self.context(population.search)
        for first in range(0, len(population), len(codes)):
            batch = population.rows(first, first + len(codes))
            copy_genes(codes, batch.genes)
            for row in range(len(batch)):
                given = self.form.of(codes[row])
                value = users_function(*(self.before + (given,) + context + self.after))  # noqa: RUF005
                self._settle(batch, row, codes[row], value)
                search.pulse(codes.shape[1])

    def _measure_all(self: Any, population: Population) -> None:
        given, context = population.widened(), self.context(population.search)
        values = users_function(*(self.before + (given,) + context + self.after))  # noqa: RUF005
        if len(values) != len(population):
            raise ValueError("it must give one fitness value for each individual")
        for row in range(len(population)):
            self._settle(population, row, given.genes[row], values[row])

    @lean
    def _settle(self, population: Population, row: int, code: Genes, result: Any) -> None:
        value, is_whole_number = _number_in(result)
        population.fitness[row] = fitness = self.sign * value
        if not fitness > -math.inf or (is_whole_number and abs(fitness) >= EXACT):
            self._check(value)
        if self.worst < fitness < math.inf:
            self.worst = fitness
            for place in range(len(code)):
                self.worst_code[place] = population.genes[row, place]
        self._keep_repair(population, row, code)

    @lean
    def _keep_repair(self, population: Population, row: int, code: Genes) -> None:
        genes, changes = population.genes, False
        for place in range(len(code) * self.repairs):
            changes |= code[place] != genes[row, place]
        if changes and population.search.space.holds(code):
            for place in range(len(code)):
                genes[row, place] = code[place]

    @python_method
    def _check(self, value: float) -> None:
        with Blame(lambda: self.users):
            checked_value(value, self.sign)

    def context(self, search: Driver) -> tuple[Any, ...]:
        """The arguments that the function gets after the codes."""
        return ()

    def verify(self, code: Genes, value: float) -> None:
        """Refuse a function that Python, whose integers never wrap, works out differently.

        It is asked about this code, and about the worst one since the last time.
        """
        self._compare(code, value)
        if self.worst > value:
            self._compare(self.worst_code, self.worst)
        self.worst = -math.inf

    def _compare(self, code: Genes, value: float) -> None:
        for form, given in self._forms(code):
            try:
                expected = self._minimized(self.plain(given))
            except Exception:  # it was not written for this form
                continue
            if type(expected) is float and expected == value:  # spares a tenth of a short run
                return
            floor = 1e-2 if code.dtype.kind == "f" else 1e-6  # terms may cancel near an optimum
            if np.allclose(expected, value, rtol=1e-7, atol=1e-7 * floor):
                return
            cause = (
                "+ joins lists but adds arrays, so write np.concatenate or np.add"
                if form == "list"
                else "compiled integers wrap at 64 bits, and globals are read only once"
            )
            raise InputError(
                f"{self.users} gives {self._as_given(value)} compiled, but "
                f"{self._as_given(expected)} in Python, for {quote(code.tolist())}; {cause}"
            )

    def _minimized(self, result: Any) -> Any:
        return self.sign * float(np.asarray(result).flat[0])

    def _as_given(self, value: Any) -> Any:
        return self.sign * value

    def _forms(self, code: Genes) -> Iterator[tuple[str, Any]]:
        if isinstance(self.form, RecordForm):
            yield "record", self.form.of(code)
            return
        if self.may_take_lists:
            given = _JoiningList(code.tolist())
            with contextlib.suppress(Exception):
                self.plain(given)
                if given.joins:
                    yield "list", code.tolist()
        for dtype in (object, self.codes.dtype):
            array: Any = code.astype(dtype)
            if self.whole:
                unknown = np.full(1, math.nan)
                array = Population(None, array[None], unknown, unknown, np.zeros(1, np.int64))
            yield "array", array


class _JoiningList(list[Any]):
    """Notes whether a function works on a list, and adds lists to each other there."""

    def __init__(self, genes: Any, joins: list[bool] | None = None) -> None:
        super().__init__(genes)
        self.joins = [] if joins is None else joins

    def __getitem__(self, index: Any) -> Any:
        item = super().__getitem__(index)
        return _JoiningList(item, self.joins) if isinstance(index, slice) else item

    def __add__(self, other: Any) -> Any:
        self.joins.append(True)
        return _JoiningList(super().__add__(other), self.joins)


def compiled_fitness(
    function: Function,
    name: str,
    space: Space,
    sign: float = 1.0,
    repairs: bool = True,
    base: type[CompiledFitness] = CompiledFitness,
) -> CompiledFitness:
    """The fitness for a user's compiled function, as that and its globals stand now."""
    whole = is_whole(function)
    template = CompiledFitness._measure_all if whole else CompiledFitness._measure_each
    method = users_method(template, function, name)
    with Blame(lambda: name):
        fields = bound_arguments(function, base.supplied)
        form = RecordForm(space) if isinstance(space, Mixed) and not whole else PlainForm()
    fitness: CompiledFitness = _subclass(base, method)(
        **fields,
        sign=sign,
        form=form,
        repairs=repairs and method.snapshot.writes,
        codes=np.empty((_BATCH_GENES // space.length + 1, space.length), space.wide),
        worst=-math.inf,
        worst_code=np.empty(space.length, space.wide),
    )
    inner, before, keywords = flatten(function)
    vars(fitness).update(
        users=name,
        whole=whole,
        draws=method.snapshot.draws,
        may_take_lists=not whole and not isinstance(inner, Dispatcher),
        plain=functools.partial(method.snapshot.plain()[0], *before, **keywords),
    )
    return fitness


@functools.cache
def _subclass(base: type, method: Any) -> Callable[..., CompiledFitness]:
    members = {"measure": method, "digest": method.digest}
    return struct(type(f"Users{base.__name__}", (base,), members))


def _number_in(result: Any) -> tuple[Any, bool]:
    """For kernels: a number or the one in a tuple, and whether its type is a whole number's."""
    raise NotImplementedError


@overload(_number_in, jit_options={"forceinline": True})
def _choose_number_in(result):  # type: ignore[no-untyped-def]
    if isinstance(result, types.BaseTuple) and len(result) == 1:
        return lambda result: _number_in(result[0])
    if not isinstance(result, types.Integer | types.Float | types.Boolean):
        raise InputError(f"it must give one fitness value, a number, and not {result}")
    is_whole_number = isinstance(result, types.Integer)
    return lambda result: (result, is_whole_number)
