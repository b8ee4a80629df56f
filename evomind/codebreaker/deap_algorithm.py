"""A DEAP user's own toolbox and loop as a solver."""

import copy
import functools
import inspect
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any, Self

from deap import algorithms
from deap.base import Toolbox

from evomind.algorithms.deap.individuals import has_own_size, make_individuals, makers
from evomind.algorithms.deap.loops import DeapRun, first_individuals, overwrite, supplied_arguments
from evomind.codebreaker.algorithm import Algorithm
from evomind.core.errors import InputError, quote, unknown
from evomind.core.fingerprint import fingerprint
from evomind.core.import_paths import Function, argument_keys
from evomind.core.settings import Key, number
from evomind.engine.population import Population
from evomind.engine.search import Search
from evomind.operators.users import count_arguments
from evomind.spaces.space import MAX_POPULATION

_USUAL_POPULATION = 100
_MU_LOOPS = (algorithms.eaMuPlusLambda, algorithms.eaMuCommaLambda)
#: What a study searches by default. Beside `mu`, the population sizes only the first generation.
_SPANS = {"cxpb": "0:1", "mutpb": "0:1"}
_SPANS_WITH_MU = {
    "cxpb": "0:0.5",
    "mutpb": "0:0.5",
    "mu": "2:200:log",
    "lambda_": "10:1000:log",
    "population": "",
}


class DeapAlgorithm(Algorithm):
    """Runs your DEAP toolbox under one of DEAP's loops, or your own, on real individuals.

    evomind supplies `evaluate`, and ends the loop when the search is over. The first individuals
    come from your `population` or `individual`, or else are random. On several objectives, their
    fitness has a weight for each.

    Args:
        toolbox: A `deap.base.Toolbox` with the operators that the loop calls.
        loop: `eaSimple`, `eaMuPlusLambda`, `eaMuCommaLambda`, or a function that is called in
            the same way: `loop(population, toolbox, **arguments)`.
        name: The name in tables and plots. By default it is the loop's.
        **values: The loop's arguments, such as `cxpb`, and the keys of every algorithm, such as
            `budget`. `population` is the size of the first population: by default `mu`, or 100.
            With `ngen`, the search starts afresh after that many generations.

    Example:
        >>> from deap import algorithms, base, tools
        >>> toolbox = base.Toolbox()
        >>> toolbox.register("select", tools.selBest)
        >>> toolbox.register("mate", tools.cxTwoPoint)
        >>> toolbox.register("mutate", tools.mutFlipBit, indpb=0.1)
        >>> plus = evomind.DeapAlgorithm(
        ...     toolbox, algorithms.eaMuPlusLambda, mu=20, lambda_=60, cxpb=0.5, mutpb=0.4
        ... )
        >>> evomind.benchmark("onemax:length=10", plus, runs=2)[0].solved
        2
    """

    multi_objective = True
    population: int | None = number(None, 1, MAX_POPULATION, "individuals in the first population")

    def __init__(
        self,
        toolbox: Toolbox,
        loop: Function = algorithms.eaSimple,
        *,
        name: str | None = None,
        **values: Any,
    ) -> None:
        if not isinstance(toolbox, Toolbox) or not callable(loop):
            raise InputError(
                f"DeapAlgorithm takes a Toolbox and a loop, not {quote(toolbox)} and {quote(loop)}"
            )
        keys = {key: values.pop(key) for key in list(values) if key in self.describe()}
        super().__init__(**keys)
        name = name or getattr(loop, "__name__", "deap")
        _check_arguments(name, loop, values, keys=self.describe())
        self.__dict__.update(  # the settings are frozen
            name=name, _toolbox=toolbox, _loop=loop, _arguments=values, _inner={}, _path=None
        )

    def evolve(self, search: Search) -> Iterator[Population]:
        if makers(self._toolbox):
            first = make_individuals(self._toolbox, self.size)
            if self.start_from and (seeded := search.driver.seeded) and not search.game:
                if seeded > len(first):
                    raise InputError(f"start_from has more codes than its {len(first)} individuals")
                for individual, code in zip(first, search.initial(seeded).tolist(), strict=False):
                    overwrite(individual, code)
        else:
            first = first_individuals(search, self.size)
        return DeapRun(self._toolbox, search).generations(self._loop, first, self._arguments)

    @property
    def size(self) -> int:
        return int(self.population or self._arguments.get("mu", _USUAL_POPULATION))

    def _room(self, chosen: Any) -> int:
        return MAX_POPULATION if has_own_size(self._toolbox) else self.size

    def idle_keys(self, arena: Any) -> Mapping[str, str]:
        reason = "while the registered population has a size of its own"
        own = {"population": reason} if has_own_size(self._toolbox) else {}
        return {**super().idle_keys(arena), **own}

    def notices(self, arena: Any) -> Iterator[str]:
        yield from super().notices(arena)
        if hasattr(self._toolbox, "evaluate"):
            yield "the toolbox's own evaluate is not used; to optimize it, make it a Problem"

    def spelled(self) -> dict[str, Any]:
        return {**self._plain_arguments(), **self._inner, **self.changed()}

    @property
    def text(self) -> str:
        keys = ", ".join(f"{key}={value!r}" for key, value in self.spelled().items())
        return f"{self._path}({keys})" if self._path else self.label

    @property
    def unrepeatable(self) -> str | None:
        return None if self._path else f"{self.name} is a DeapAlgorithm that no import path names"

    def found_at(self, path: str) -> Self:
        return self.model_copy(update={"_path": path})

    def inner_keys(self) -> dict[str, Key]:
        keys = [
            *argument_keys("", functools.partial(self._loop, **self._plain_arguments()), skip=2)
        ]
        for slot in ("select", "mate", "mutate"):
            if operator := getattr(self._toolbox, slot, None):
                keys += argument_keys(slot, operator, skip=count_arguments(slot, operator))
        return {key.name: key for key in keys if key.name != "verbose"}

    def tunable_keys(self) -> Mapping[str, Key]:
        spans = _SPANS_WITH_MU if "mu" in self._arguments else _SPANS
        keys = super().tunable_keys().items()
        return {name: replace(key, span=spans.get(name, key.span)) for name, key in keys}

    def with_inner(self, key: str, parameters: Mapping[str, Any]) -> Self:
        toolbox = copy.copy(self._toolbox)
        setattr(toolbox, key, functools.partial(getattr(toolbox, key), **parameters))
        inner = self._inner | {f"{key}.{name}": value for name, value in parameters.items()}
        return self.model_copy(update={"_toolbox": toolbox, "_inner": inner})

    def _rebuilt(self, values: Mapping[str, Any]) -> Self:
        if "name" in values:
            raise InputError("name is no key; put a short name in front, as in NAME=mine:solver")
        fresh = type(self)(self._toolbox, self._loop, name=self.name, **self._arguments | values)
        return fresh.model_copy(update={"_path": self._path, "_inner": self._inner})

    def _shown(self, values: Mapping[str, Any]) -> dict[str, Any]:
        code = {"toolbox": f"{self.name} {fingerprint((self._toolbox, self._loop))}"}
        return super()._shown(values) | {"population": self.size} | self._plain_arguments() | code

    def _plain_arguments(self) -> dict[str, Any]:
        plain = (int, float, str)
        return {key: value for key, value in self._arguments.items() if isinstance(value, plain)}

    def __eq__(self, other: object) -> bool:
        return super().__eq__(other) and vars(other)["_toolbox"] is self._toolbox

    __hash__ = Algorithm.__hash__


def _check_arguments(
    name: str, loop: Function, arguments: Mapping[str, Any], keys: Mapping[str, Key]
) -> None:
    signature = inspect.signature(loop)
    try:
        signature.bind(None, None, **{**supplied_arguments(loop), **arguments})
    except TypeError as error:
        known = [*list(signature.parameters)[2:], *keys]
        if stranger := next((key for key in arguments if key not in known), None):
            raise unknown("key", stranger, known) from None
        raise InputError(f"{name} cannot be called: {error}") from None
    # DEAP asserts these once it runs. Here they cost a study one trial, and not all of them.
    if loop in _MU_LOOPS and arguments["cxpb"] + arguments["mutpb"] > 1:
        raise InputError(f"under {loop.__name__}, cxpb and mutpb must add up to 1 at most")
    if loop is algorithms.eaMuCommaLambda and arguments["lambda_"] < arguments["mu"]:
        raise InputError("under eaMuCommaLambda, lambda_ must be at least mu")
