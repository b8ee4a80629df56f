"""A user's function as a search's fitness: plain or compiled, on one code or on all at once."""

import contextlib
import functools
import inspect
import math
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from numba.core import types
from numba.core.dispatcher import Dispatcher
from numba.extending import overload

from evomind.core.arrays import Genes, Integers
from evomind.core.blame import Blame
from evomind.core.compiled import (
    bound_arguments,
    codes_in,
    is_compiled,
    users_function,
    users_method,
)
from evomind.core.errors import InputError, quote
from evomind.core.import_paths import Function, flatten, unwrap
from evomind.core.members import lean, python_method
from evomind.core.structs import Pinned, struct
from evomind.engine.driver import Driver, Fitness
from evomind.engine.population import (
    EXACT,
    Individual,
    MaximizingIndividual,
    Population,
    checked_fitness,
    checked_value,
    unevaluated,
)
from evomind.spaces.mixed import Mixed
from evomind.spaces.records import PlainForm, RecordForm
from evomind.spaces.space import Space

_PLAIN_NUMBERS = frozenset({int, float, np.float64})
_POPULATION_MEMBERS = {"genes", "with_genes", "fitness", "ranked", "best", "offspring"}


def is_whole(function: Function) -> bool:
    """Whether a function takes a population. A compiled one shows that by what it reads."""
    inner = unwrap(function)
    if getattr(inner, "whole_population", False):
        return True
    codes = codes_in(getattr(inner, "py_func", inner).__code__) if is_compiled(inner) else ()
    return any(_POPULATION_MEMBERS.intersection(code.co_names) for code in codes)


def takes_history(function: Function) -> bool:
    """Whether a fitness asks for the turns of the game."""
    try:
        return "history" in inspect.signature(function).parameters
    except ValueError:  # some built-in functions have no signature
        return False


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
        for code in codes:
            value = function(individual := dict(code) if type(code) is dict else untouched(code))
            if type(value) is tuple and len(value) == 1:
                value = value[0]
            if type(individual) is not untouched and individual != code:
                self._keep_change(population, len(values), individual)
            if type(value) in _PLAIN_NUMBERS and low < value < high:
                values.append(value)
                continue
            values.append(value := checked_value(value, sign))
            is_hit = sign * value <= self.target
            if is_hit and self.confirms(population.genes[len(values) - 1], sign * value):
                break
        population.fitness[: len(values)] = values if sign > 0 else [-value for value in values]

    def _copies(self, codes: list[Any]) -> Iterator[Any]:
        return map(dict if type(codes[0]) is dict else self._individual, codes)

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


@struct
class CompiledFitness(Fitness):
    """A compiled function, with the same rules. `compiled_fitness` gives a subclass for it."""

    before: Pinned
    after: Pinned
    sign: float
    repairs: bool
    code: Genes
    form: Any  #: its `of(code)` is what the function gets
    worst: float  #: of the finite values so far, since a wrapped one is often far off
    worst_code: Genes
    guesses: Genes
    feedbacks: Integers

    def _measure_each(self: Any, population: Population) -> None:
        search, genes, code, history = (
            population.search,
            population.genes,
            self.code,
            self.history(population.search),
        )
        for row in range(len(genes)):
            for place in range(len(code)):
                code[place] = genes[row, place]
            given = self.form.of(code)
            value = users_function(*(self.before + (given,) + history + self.after))  # noqa: RUF005
            self._settle(population, row, code, value)
            search.pulse(len(code))

    def _measure_all(self: Any, population: Population) -> None:
        given, history = population.widened(), self.history(population.search)
        values = users_function(*(self.before + (given,) + history + self.after))  # noqa: RUF005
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

    def _no_history(self, search: Driver) -> tuple[()]:
        return ()

    def _turns(self, search: Driver) -> Any:
        self._read_history(search)
        guesses, feedbacks = self.guesses, self.feedbacks
        return (
            [(guesses[at], (feedbacks[at, 0], feedbacks[at, 1])) for at in range(len(guesses))],
        )

    @python_method
    def _read_history(self, search: Driver) -> None:
        turns = search.history
        if search.game is not None and not search.game.counts_pegs:
            raise InputError(
                "a compiled evaluate that takes history needs feedback in blacks and whites; "
                "leave it plain for this game"
            )
        self.guesses = np.array([guess for guess, _ in turns], np.int64).reshape(-1, len(self.code))
        self.feedbacks = np.array([told for _, told in turns], np.int64).reshape(-1, 2)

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
        for dtype in (object, self.code.dtype):
            array, unknown = code.astype(dtype), np.full(1, math.nan)
            whole = Population(None, array[None], unknown, unknown, np.zeros(1, np.int64))
            yield "array", whole if self.whole else array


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
    whole, history = is_whole(function), takes_history(function) and not repairs
    template = CompiledFitness._measure_all if whole else CompiledFitness._measure_each
    method = users_method(template, function, name)
    with Blame(lambda: name):
        fields = bound_arguments(function, 1 + history)
        form = RecordForm(space) if isinstance(space, Mixed) and not whole else PlainForm()
    fitness: CompiledFitness = _subclass(base, method, history)(
        **fields,
        sign=sign,
        form=form,
        repairs=repairs and method.snapshot.writes,
        code=np.empty(space.length, space.wide),
        worst=-math.inf,
        worst_code=np.empty(space.length, space.wide),
        guesses=np.empty((0, space.length), np.int64),
        feedbacks=np.empty((0, 2), np.int64),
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
def _subclass(base: type, method: Any, history: bool) -> Callable[..., CompiledFitness]:
    turns = CompiledFitness._turns if history else CompiledFitness._no_history
    members = {"measure": method, "history": turns, "digest": f"{method.digest} {history}"}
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
