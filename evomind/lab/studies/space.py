"""Search spaces: the range or the choices of each tuned setting, as people write them."""

import functools
import math
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from fractions import Fraction
from typing import Any

from pydantic import TypeAdapter, ValidationError

from evomind.core.errors import InputError, quote, unknown
from evomind.core.parsing import parse_choice
from evomind.core.settings import Key, format_settings

MAX_CHOICES = 1000
MAX_STEPS = 1_000_000
_SIGNIFICANT_DIGITS = 3
_FORMS = "KEY=LOW:HIGH, KEY=LOW:HIGH:log, KEY=LOW:HIGH:STEP or KEY=A,B,C"
_IMPORT_PATH = re.compile(r"(?<![\w.])[A-Za-z_][\w.]*:[A-Za-z_]")
_IF = re.compile(r"(?i)(?<=\s)if(?:\s|$)(?![^()]{0,1000}\))")  # outside an operator's arguments

Value = bool | int | float | str
Setting = Mapping[str, Value]
#: Another key, and then the values of it under which a key is searched.
Condition = tuple[Any, ...]
#: `["KEY=LOW:HIGH", ...]`, or by key: such text, `(low, high[, "log" or step])` or a list.
Params = Iterable[str] | Mapping[str, Any]
Repair = Callable[[Setting], Setting]


@dataclass(frozen=True)
class Range:
    """Numbers from `low` to `high`: whole ones if the bounds are ints."""

    low: float
    high: float
    log: bool = False
    step: float | None = None  #: with one, only `low` plus its multiples, of which `high` is one
    condition: Condition | None = None

    def __str__(self) -> str:
        scale = f":{self.step}" if self.step else ":log" * self.log
        return f"{self.low}:{self.high}{scale}{_clause(self.condition)}"

    @property
    def size(self) -> int | None:
        """How many values there are, or None if they are continuous."""
        if self.step is None and not isinstance(self.low, int):
            return None
        return round((self.high - self.low) / (self.step or 1)) + 1

    def at(self, place: int) -> Value:
        """The value at this place among the `size` values."""
        if isinstance(self.low, int):
            return self.low + place * int(self.step or 1)
        return float(_exactly(self.low) + place * _exactly(self.step or 0))

    def nearest(self, value: Any) -> Value:
        """The value itself if it is in range, else the nearest one that is."""
        if not isinstance(value, int | float):
            return self.low
        value = min(max(value, self.low), self.high)
        if self.step:
            return self.at(round((value - self.low) / self.step))
        return round(value) if isinstance(self.low, int) else float(value)

    def tidy(self, value: Any) -> Value:
        """A sampled value with few enough digits to type, but enough for a narrow range."""
        if self.size:
            return self.nearest(value)
        scale = min(abs(value) or math.inf, self.high - self.low)
        return self.nearest(round(value, _SIGNIFICANT_DIGITS - 1 - math.floor(math.log10(scale))))

    def including(self, value: Any) -> "Range":
        """This range, widened to hold `value`."""
        if value is None or self.step:
            return self
        low = min(self.low, value)
        return replace(self, low=low, high=max(self.high, value), log=self.log and low > 0)


@dataclass(frozen=True)
class Choices:
    """A few values in no order. One alone fixes the setting."""

    values: tuple[Value, ...]
    condition: Condition | None = None

    def __str__(self) -> str:
        choices = ",".join(format_settings({"": value})[1:] for value in self.values)
        return choices + _clause(self.condition)

    @property
    def size(self) -> int:
        """How many values there are."""
        return len(self.values)

    def at(self, place: int) -> Value:
        """The choice at this place."""
        return self.values[place]

    def nearest(self, value: Any) -> Value:
        """The value itself if it is a choice, else the first choice."""
        return self.values[self.values.index(value) if value in self.values else 0]

    def tidy(self, value: Any) -> Value:
        """A sampled value, which needs no rounding."""
        return self.nearest(value)

    def including(self, value: Any) -> "Choices":
        """These choices and `value`."""
        return self if value is None or value in self.values else Choices((value, *self.values))


Dimension = Range | Choices
SearchSpace = Mapping[str, Dimension]


def parse_space(params: Params, keys: Mapping[str, Key]) -> dict[str, Dimension]:
    """The dimensions that `params` describe, checked against the types and limits of `keys`."""
    space: dict[str, Dimension] = {}
    for typed_name, description in param_pairs(params):
        if (name := _key_name(typed_name, keys)) in space:
            raise InputError(f"the parameter {name} is given twice; keep one")
        description, clause = split_condition(description)
        condition = None if clause is None else _condition(name, clause, keys)
        space[name] = replace(_dimension(keys[name], description), condition=condition)
    return space


def split_condition(description: Any) -> tuple[Any, str | None]:
    """A description without its `if OTHER=VALUE`, and what follows that `if`."""
    if not isinstance(description, str):
        return description, None
    values, *clause = _IF.split(description, maxsplit=1)
    return values, next(iter(clause), None)


def param_pairs(params: Params) -> Iterator[tuple[str, Any]]:
    """Each parameter's name with its description, which is not read yet."""
    if isinstance(params, Mapping):
        for name, description in params.items():
            if isinstance(description, Mapping):  # as TOML reads `mutate.indpb = ...`
                yield from ((f"{name}.{inner}", value) for inner, value in description.items())
            else:
                yield str(name).strip(), description
        return
    for text in [params] if isinstance(params, str) else params:
        name, equals, description = str(text).partition("=")
        if not equals:
            raise InputError(f"cannot read the parameter {quote(text)}; write {_FORMS}")
        yield name.strip(), description


def landmarks(dimension: Dimension) -> tuple[Value, ...]:
    """The choices, or the two ends of a range."""
    return dimension.values if isinstance(dimension, Choices) else (dimension.low, dimension.high)


def dump_space(space: SearchSpace) -> dict[str, Any]:
    """A space as JSON values."""
    return {
        name: {field: value for field, value in asdict(dimension).items() if value is not None}
        for name, dimension in space.items()
    }


def load_space(dumped: Mapping[str, Any]) -> dict[str, Dimension]:
    """The space that `dump_space` described."""
    space: dict[str, Dimension] = {}
    for name, stored in dumped.items():
        fields: Any = {key: tuple(v) if isinstance(v, list) else v for key, v in stored.items()}
        space[name] = Choices(**fields) if "values" in fields else Range(**fields)
    return space


def _key_name(typed: str, keys: Mapping[str, Key]) -> str:
    name = typed if typed in keys else typed.lower().replace("-", "_")
    if name not in keys:
        raise unknown("parameter", typed, keys)
    return name


def _condition(name: str, clause: str, keys: Mapping[str, Key]) -> Condition:
    other, _, typed = (part.strip() for part in clause.partition("="))
    if other and (typed := typed.removeprefix("=")) and not re.search(r"(?i) (if|and|or) ", typed):
        key = keys[_key_name(other, keys)]
        if isinstance(values := _dimension(key, typed), Choices):
            return key.name, *values.values
    raise InputError(
        f"cannot read the condition {quote(clause.strip())} of {name}; "
        "write if OTHER=VALUE, or if OTHER=A,B for either"
    )


def _clause(condition: Condition | None) -> str:
    return f" if {condition[0]}={Choices(condition[1:])}" if condition else ""


def _dimension(key: Key, description: Any) -> Dimension:
    numeric = key.kind in (int, float)
    if isinstance(description, str):
        if numeric and ":" in description and not _names_a_function(key, description):
            return _range(key, description.split(":"))
        description = _split_choices(key, description)
    if numeric and isinstance(description, tuple):
        return _range(key, description)
    choices = description if isinstance(description, list | tuple) else [description]
    if not 1 <= len(choices) <= MAX_CHOICES:
        raise InputError(
            f"{key.name} needs from 1 to {MAX_CHOICES:,} choices, not {len(choices):,}"
        )
    return Choices(tuple(dict.fromkeys(_choice(key, choice) for choice in choices)))


def _names_a_function(key: Key, text: str) -> bool:
    return key.text_allowed and _IMPORT_PATH.search(text) is not None


def _split_choices(key: Key, text: str) -> list[str]:
    """The text between those commas that stand outside all brackets."""
    choices, depth = [""], 0
    for letter in text:
        depth += (letter in "([{") - (letter in ")]}")
        if letter == "," and depth == 0:
            choices.append("")
        else:
            choices[-1] += letter
    if depth:
        raise InputError(f"the brackets in the choices of {key.name} do not match: {quote(text)}")
    return [choice.strip() for choice in choices if choice.strip()]


def _range(key: Key, parts: Sequence[Any]) -> Dimension:
    if len(parts) not in (2, 3):
        raise InputError(
            f"cannot read the range {quote(':'.join(map(str, parts)))} of {key.name}; "
            "write LOW:HIGH, LOW:HIGH:log or LOW:HIGH:STEP"
        )
    low, high = _value(key, parts[0]), _value(key, parts[1])
    log = len(parts) == 3 and str(parts[2]).strip().lower() == "log"
    if low > high:
        raise InputError(f"the range of {key.name} runs from {low} down to {high}; swap its ends")
    if log and low <= 0:
        raise InputError(f"the log range of {key.name} must start above 0, not at {low}")
    if len(parts) == 3 and not log:
        return _stepped(key, low, high, parts[2])
    return Choices((low,)) if low == high else Range(low, high, log)


def _stepped(key: Key, low: float, high: float, typed: Any) -> Range:
    width, step = _exactly(high) - _exactly(low), 0
    with suppress(ValidationError):
        step = _reader(key.kind).validate_python(typed)
    if not 0 < _exactly(step) <= width:
        raise InputError(
            f"the step of {key.name} must be {'a whole' if key.kind is int else 'a'} number above "
            f"0 and at most {float(width):g}, not {quote(typed)}; write LOW:HIGH:STEP or "
            "LOW:HIGH:log"
        )
    if (steps := width // _exactly(step)) > MAX_STEPS:
        raise InputError(f"the range of {key.name} has over {MAX_STEPS:,} steps; take larger ones")
    stepped = Range(low, high, step=step)
    return replace(stepped, high=stepped.at(steps))  # type: ignore[arg-type]


def _exactly(number: float) -> Fraction:
    """The number as it was typed, so that three steps of 0.1 make 0.3."""
    return Fraction(repr(number))


def _choice(key: Key, value: Any) -> Any:
    """A rate may also be text, such as `0.2..0.01`, which its solver checks."""
    if key.text_allowed and isinstance(value, str):
        try:
            float(value)
        except ValueError:
            return value
    return _value(key, value)


def _value(key: Key, value: Any) -> Any:
    if key.choices:
        return parse_choice(key.name, value, key.choices)
    numeric = key.kind in (int, float)
    with suppress(ValidationError):
        parsed = _reader(key.kind).validate_python(value)
        if not numeric or (not isinstance(value, bool) and _within_limits(key, parsed)):
            return parsed
    wanted = {int: "whole numbers", float: "numbers", bool: "flags"}.get(key.kind, "text")
    span = f" ({key.range})" if key.range else ""
    raise InputError(f"{key.name} takes {wanted}{span}, not {quote(value)}")


def _within_limits(key: Key, value: float) -> bool:
    return (key.low is None or key.low <= value) and (key.high is None or value <= key.high)


@functools.cache
def _reader(kind: type) -> TypeAdapter[Any]:
    return TypeAdapter(kind, config={"allow_inf_nan": False})
