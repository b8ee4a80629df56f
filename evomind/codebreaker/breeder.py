"""Our algorithms as solvers, with a DEAP toolbox where they have slots."""

import functools
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any, Self

from deap.base import Toolbox

from evomind.algorithms.deap.individuals import first_codes, makers
from evomind.algorithms.evolution import Configuration
from evomind.algorithms.heuristic import Heuristic
from evomind.algorithms.keys import open_slots
from evomind.codebreaker.algorithm import Algorithm
from evomind.core.errors import InputError
from evomind.core.fingerprint import fingerprint
from evomind.core.import_paths import (
    Function,
    argument_keys,
    describe_function,
    import_function,
    unwrap,
)
from evomind.core.settings import Key
from evomind.operators.stand_ins import StandIn
from evomind.operators.users import check_operator, count_arguments
from evomind.spaces.space import Space

_MISNOMERS = {
    "selection": "select",
    "crossover": "mate",
    "mutation": "mutate",
    "fitness": "evaluate",
    "replacement": "replace",
}


class Breeder(Algorithm):
    """The solver of an algorithm whose slots take users' functions too."""

    @functools.cached_property
    def toolbox(self) -> Toolbox:
        """A DEAP toolbox. Whatever you register in one of its slots is used from then on."""
        toolbox, imported = Toolbox(), self._imported
        for slot in self._slots():
            toolbox.register(slot, imported.get(slot, StandIn(slot)))
        return toolbox

    def notices(self, arena: Any) -> Iterator[str]:
        yield from super().notices(arena)
        for name, usual in vars(Toolbox()).items():
            if unwrap(getattr(vars(self).get("toolbox"), name, usual)) is not unwrap(usual):
                yield f"the registered {name} is not used; DeapAlgorithm runs a whole toolbox"

    @property
    def unrepeatable(self) -> str | None:
        maker = self._maker()
        return f"its {maker[0]} is registered in Python" if maker else super().unrepeatable

    def users_functions(self) -> dict[str, Function]:
        first = {"first": maker[1]} if (maker := self._maker()) else {}
        return super().users_functions() | self._operators() | first

    def spelled(self) -> dict[str, Any]:
        described = {slot: describe_function(each) for slot, each in self._registered().items()}
        spelled = self.changed() | described
        first = {"first": f"{maker[0]}#{fingerprint(maker[1])}"} if (maker := self._maker()) else {}
        return {key: spelled[key] for key in self.describe() if key in spelled} | first

    def _rebuilt(self, values: Mapping[str, Any]) -> Self:
        copy = super()._rebuilt(values)
        for name, function in (self._registered() | makers(vars(self).get("toolbox"))).items():
            setattr(copy.toolbox, name, function)
        return copy

    def with_settings(self, **changes: Any) -> Self:
        solver = self
        if replaced := changes.keys() & self._registered().keys():
            solver = self._rebuilt(self.changed())
            for slot in replaced:
                solver.toolbox.register(slot, self._imported.get(slot, StandIn(slot)))
        return super(Breeder, solver).with_settings(**changes)

    def inner_keys(self) -> dict[str, Key]:
        return super().inner_keys() | {
            key.name: key
            for slot, operator in self._operators().items()
            for key in argument_keys(slot, operator, skip=count_arguments(slot, operator))
        }

    def with_inner(self, key: str, parameters: Mapping[str, Any]) -> Self:
        if key not in self._slots():
            return super().with_inner(key, parameters)
        operator = functools.partial(self._operators()[key], **parameters)
        if key not in self._registered():
            return self.with_settings(**{key: describe_function(operator)})
        copy = self.with_settings()
        setattr(copy.toolbox, key, operator)
        return copy

    @classmethod
    def _slots(cls) -> list[str]:
        return open_slots(cls._held)

    def _configure(self, space: Space, usual: Mapping[str, Any]) -> Configuration:
        first = functools.partial(first_codes, self.toolbox, space) if self._maker() else None
        steering = self._operators().get("evaluate")
        return replace(super()._configure(space, usual), steering=steering, first=first)

    def _check(self, chosen: Configuration, space: Space) -> None:
        super()._check(chosen, space)
        if chosen.steering:
            check_operator("evaluate", chosen.steering, space)
        for misnomer, slot in _MISNOMERS.items():
            if hasattr(vars(self).get("toolbox"), misnomer):
                raise InputError(f"the toolbox has no slot {misnomer!r}; register it as {slot!r}")

    def _stamp(self) -> object:
        if "toolbox" not in vars(self):
            return super()._stamp() if self._imported else None
        return super()._stamp(), list(vars(self.toolbox).values())

    def _maker(self) -> tuple[str, Function] | None:
        """The registered function that makes the first population, and its name."""
        return next(iter(makers(vars(self).get("toolbox")).items()), None)

    def _operators(self) -> dict[str, Function]:
        return self._imported | self._registered()

    @functools.cached_property
    def _imported(self) -> dict[str, Function]:
        texts = {slot: getattr(self, slot) or "" for slot in self._slots()}
        return {slot: import_function("operator", t) for slot, t in texts.items() if ":" in t}

    def _registered(self) -> dict[str, Function]:
        if "toolbox" not in vars(self):
            return {}
        registered, imported = {}, self._imported
        for slot in self._slots():
            if (operator := getattr(self.toolbox, slot, None)) is None:
                raise InputError(f"the toolbox has no {slot} operator; register one")
            if slot in imported:
                untouched = describe_function(operator) == describe_function(imported[slot])
            else:
                untouched = unwrap(operator) == StandIn(slot)
            if not untouched:
                registered[slot] = operator
        return registered


@functools.cache
def as_solver(heuristic: type[Heuristic]) -> type[Algorithm]:
    """The class that spells one of our algorithms, and the keys of a turn."""

    def reduce(self: Algorithm) -> tuple[Any, ...]:
        return _blank, (heuristic,), self.__getstate__()  # no import path leads to this class

    namespace: dict[str, Any] = {
        "__module__": __name__,
        "__doc__": heuristic.__doc__,
        "__reduce__": reduce,
    }
    namespace |= {"name": heuristic.name, "evolve": heuristic.evolve, "_held": heuristic}
    return type(heuristic.__name__, (Breeder if open_slots(heuristic) else Algorithm,), namespace)


def _blank(heuristic: type[Heuristic]) -> Algorithm:
    return object.__new__(as_solver(heuristic))
