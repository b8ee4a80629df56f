"""Rates that stay fixed, or change during a run."""

import functools
import math
import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any, ClassVar, Self

import numpy as np
from pydantic_core import core_schema

from evomind.core.arrays import Floats
from evomind.core.errors import Blame, InputError, quote, unknown
from evomind.core.import_paths import (
    Function,
    argument_keys,
    describe_function,
    flatten,
    import_function,
    is_import_path,
    split_arguments,
)
from evomind.core.parsing import naming
from evomind.core.settings import Key, Settings, format_settings, number
from evomind.engine.live_rates import ASKED, FIXED, HEAVY_TAILED, LINE, SELF_ADJUSTING, LiveRate

_NAMED = re.compile(r"(?P<name>[A-Za-z][A-Za-z _-]*?)\s*(?:\((?P<arguments>.*)\))?")


class Rate:
    """The type of a key that may change during a run. Read its value with `at(search)`.

    A rate is given as a number, as `START..END` for a straight line over the budget, or as a
    function of the search (in Python, or by its import path). One that changes adds its own curve.

    Example:
        >>> class Cooling(evomind.Algorithm):
        ...     temperature: evomind.Rate = Field("2..0.2", gt=0)
    """

    number_or_text: ClassVar[bool] = True

    def at(self, search: Any) -> float:
        """The value for the generation that the search is about to make."""
        driver = search.driver
        if id(self) not in driver.rates:
            driver.rates[id(self)] = self.bound(driver.space.length)
        return float(driver.rates[id(self)].at(driver))

    def bound(self, length: int) -> LiveRate:
        """The rate as one search's kernels take it, on codes of some length."""
        raise NotImplementedError

    @classmethod
    def __get_pydantic_core_schema__(cls, *_: object) -> core_schema.CoreSchema:
        return core_schema.with_info_plain_validator_function(
            lambda value, info: _read_rate(value, str(info.field_name), cls is MutationRate),
            serialization=core_schema.plain_serializer_function_ser_schema(plain_value),
        )


class MutationRate(Rate):
    """A chance per gene, which may also be `self-adjusting` or `heavy-tailed`."""


class Fixed(float, MutationRate):
    """A rate that is a plain number."""

    def at(self, search: Any) -> float:
        return self.real

    def bound(self, length: int) -> LiveRate:
        return LiveRate(self, FIXED, self.real)


class Schedule(str, MutationRate):
    """A rate that changes. It is the text that spells it, so labels and stores need nothing new."""

    key: str
    ends: tuple[float, ...] = ()

    @classmethod
    def make(cls, text: str, key: str, **attributes: Any) -> Self:
        """The schedule of `key` that `text` spells."""
        schedule = cls(text)
        vars(schedule).update(key=key, **attributes)
        return schedule

    def parameters(self, key: Key) -> Iterator[Key]:
        """The schedule's own parameters, as keys that a study can search."""
        raise NotImplementedError

    def with_parameters(self, changes: Mapping[str, Any]) -> object:
        """The same kind of schedule with other parameters, in a form that its key takes."""
        raise NotImplementedError

    # These let `Field(ge=..., le=...)` hold both ends of a line to the key's limits.
    def __ge__(self, limit: Any) -> bool:
        return all(end >= limit for end in self.ends)

    def __gt__(self, limit: Any) -> bool:
        return all(end > limit for end in self.ends)

    def __le__(self, limit: Any) -> bool:
        return all(end <= limit for end in self.ends)

    def __lt__(self, limit: Any) -> bool:
        return all(end < limit for end in self.ends)


class Line(Schedule):
    """A straight line from one value to another over the budget."""

    def bound(self, length: int) -> LiveRate:
        return LiveRate(self, LINE, self.ends[0], self.ends[1])

    def parameters(self, key: Key) -> Iterator[Key]:
        for name, value in zip(("start", "end"), self.ends, strict=True):
            yield replace(key, name=f"{key.name}.{name}", default=value, text_allowed=False)

    def with_parameters(self, changes: Mapping[str, Any]) -> object:
        return f"{changes.get('start', self.ends[0])}..{changes.get('end', self.ends[1])}"


class UsersSchedule(Schedule):
    """A function of the search. Its limits can only be checked as it runs."""

    function: Function
    limits: dict[str, float]

    def bound(self, length: int) -> LiveRate:
        return LiveRate(self, ASKED)

    def ask(self, search: object) -> float:
        """What the function says, checked."""
        with Blame(lambda: f"the {self.key} schedule {self}"):
            value = float(self.function(search))
            if not math.isfinite(value) or not all(
                getattr(value, test)(limit) for test, limit in self.limits.items()
            ):
                raise InputError(f"it gave {value}, which is outside the range of {self.key}")
        return value

    def parameters(self, key: Key) -> Iterator[Key]:
        return argument_keys(key.name, self.function, skip=1)

    def with_parameters(self, changes: Mapping[str, Any]) -> object:
        return functools.partial(self.function, **changes)

    def _note(self, test: str, limit: float) -> bool:
        self.limits[test] = limit
        return True

    __ge__ = functools.partialmethod(_note, "__ge__")
    __gt__ = functools.partialmethod(_note, "__gt__")
    __le__ = functools.partialmethod(_note, "__le__")
    __lt__ = functools.partialmethod(_note, "__lt__")


class _NamedSchedule(Schedule):
    Parameters: ClassVar[type[Settings]]
    settings: Any

    def parameters(self, key: Key) -> Iterator[Key]:
        for name, inner in self.Parameters.describe().items():
            yield replace(inner, name=f"{key.name}.{name}", default=getattr(self.settings, name))

    def with_parameters(self, changes: Mapping[str, Any]) -> object:
        return f"{self.partition('(')[0]}({format_settings(self.settings.changed() | changes)})"


class SelfAdjusting(_NamedSchedule):
    """Rises after a child that is no worse than its parent, and else falls (arXiv 1902.02588).

    It starts at 1/length, and settles where one child in e succeeds. A generation of several
    children takes the mean of their steps.
    """

    class Parameters(Settings):
        factor: float = number(1.1, 1, 10, "divides the rate after a failure", span="1.01:2:log")

    def bound(self, length: int) -> LiveRate:
        return LiveRate(self, SELF_ADJUSTING, min(1 / length, 0.5), factor=self.settings.factor)


class HeavyTailed(_NamedSchedule):
    """k/length for each child, with k from 1 to length/2 by a power law (Doerr et al., 2017)."""

    class Parameters(Settings):
        exponent: float = number(1.5, 0, 10, "k is drawn by k ** -exponent", span="1.1:4")

    def bound(self, length: int) -> LiveRate:
        return LiveRate(self, HEAVY_TAILED, power_law=self.power_law(length))

    def power_law(self, length: int) -> Floats:
        """The weights of k = 1, 2, ..., added up."""
        return _power_law(max(length // 2, 1), self.settings.exponent)


_MUTATION_SCHEDULES: dict[str, type[_NamedSchedule]] = {
    "self-adjusting": SelfAdjusting,
    "heavy-tailed": HeavyTailed,
}


def plain_value(value: Any) -> Any:
    """A rate as the float or the text that it is. Any other value stays."""
    if not isinstance(value, Rate):
        return value
    return float(value) if isinstance(value, float) else str(value)


@functools.lru_cache(maxsize=16)
def _power_law(largest: int, exponent: float) -> Floats:
    return np.cumsum([k**-exponent for k in range(1, largest + 1)])


def _read_rate(value: Any, key: str, is_mutation: bool) -> Rate:
    if isinstance(value, UsersSchedule):
        value = value.function
    if isinstance(value, str) and is_import_path(value):
        value = import_function(f"{key} schedule", value)
    if callable(value):
        function, arguments, keywords = flatten(value)
        bound = functools.partial(function, *arguments, **keywords)
        return UsersSchedule.make(describe_function(bound), key, function=bound, limits={})
    if isinstance(value, str) and ".." in value:
        try:
            start, end = map(_finite, value.split(".."))
        except ValueError:
            raise InputError(
                f"cannot read {key}={quote(value)}; write START..END, as in 0.2..0.01"
            ) from None
        return Line.make(f"{start}..{end}", key, ends=(start, end))
    named = _NAMED.fullmatch(value.strip()) if isinstance(value, str) else None
    if named and is_mutation and named["name"].lower() not in ("nan", "inf", "true", "false"):
        return _named_schedule(named["name"], named["arguments"] or "", key)
    return Fixed(_finite(value))


def _named_schedule(typed: str, arguments: str, key: str) -> Schedule:
    name = re.sub(r"[ _]", "-", typed.lower())
    if name not in _MUTATION_SCHEDULES:
        raise unknown(key, typed, ["a number from 0 to 1", "START..END", *_MUTATION_SCHEDULES])
    schedule = _MUTATION_SCHEDULES[name]
    with naming(name):
        settings = schedule.Parameters(**split_arguments(arguments.lower(), name))
    text = f"{name}({format_settings(settings.changed())})".removesuffix("()")
    return schedule.make(text, key, settings=settings)


def _finite(value: Any) -> float:
    try:
        if math.isfinite(value := float(value)):
            return float(value)
    except (TypeError, OverflowError):
        pass
    raise ValueError  # pydantic's sign of a bad value, which `Settings` puts into words
