"""The base of every validated, immutable group of settings."""

import functools
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from types import NoneType, UnionType
from typing import Annotated, Any, ClassVar, Literal, Self, Union, get_args, get_origin

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter, ValidationError
from pydantic.fields import FieldInfo

from evomind.core.errors import InputError, quote, unknown

# A comma, unless it stands between parentheses, as in an operator's arguments.
_BETWEEN_SETTINGS = re.compile(r",(?![^()]{0,1000}\))")

_POWER = re.compile(r"[0-9]{1,9}(\.[0-9]{1,9})?[eE][0-9]{1,2}")  # a count such as 1e6


@dataclass(frozen=True)
class Key:
    """One setting as a user sees it. A default of None means that it follows from the board."""

    name: str
    kind: type
    default: object
    low: float | None = None
    high: float | None = None
    choices: tuple[str, ...] = ()
    description: str = ""
    span: str | None = None  #: the range that a study searches unless it is told otherwise
    text_allowed: bool = False  #: a number that may also be a schedule, such as `0.2..0.01`
    excluded: tuple[float, ...] = ()  #: those of `low` and `high` that are not allowed themselves

    @property
    def range(self) -> str:
        """The allowed values in words, or an empty string for free text."""
        if self.kind is bool:
            return "true, false"
        if self.low is None and self.high is None:
            return ", ".join(self.choices)
        if self.low is not None and self.high is not None and not self.excluded:
            return f"{self.low:,} to {self.high:,}"
        ends = ((self.low, "above", "at least"), (self.high, "below", "at most"))
        return " and ".join(
            f"{strictly if end in self.excluded else loosely} {end:,}"
            for end, strictly, loosely in ends
            if end is not None
        )

    def read(self, value: object) -> Any:
        """A value, perhaps typed as text, as one of this key's kind."""
        try:
            return TypeAdapter(self.kind, config={"allow_inf_nan": False}).validate_python(value)
        except ValidationError:
            raise _refusal(self, value) from None


def number(
    default: object, low: float, high: float, description: str, *, span: str | None = None
) -> Any:
    """Declare a numeric key. With a `span`, such as `10:1000:log`, studies search it unasked."""
    extra: dict[str, Any] = {"span": span}
    return Field(default, ge=low, le=high, description=description, json_schema_extra=extra)


class Settings(BaseModel):
    """Frozen settings that accept text as people type it, and raise `InputError` when it is bad.

    Declare a number with `Field(default, ge=..., le=..., description=...)`, a choice as a
    `Literal`, and a rule that spans fields as a model validator that raises `InputError`.
    """

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)

    def __init__(self, /, **values: Any) -> None:
        keys = self.describe()
        for name, value in values.items():
            if name not in keys:
                raise unknown("key", name, keys)
            if isinstance(value, bool) and keys[name].kind in (int, float):
                raise _refusal(keys[name], value)
            if isinstance(value, str) and keys[name].choices:
                values[name] = value.strip().lower()
            elif isinstance(value, str) and keys[name].kind is int and _POWER.fullmatch(value):
                values[name] = float(value)
        try:
            super().__init__(**values)
        except ValidationError as error:
            problem = error.errors()[0]
            if isinstance(cause := problem.get("ctx", {}).get("error"), InputError):
                raise cause from None
            name = str(problem["loc"][0])
            if problem["type"] == "missing":
                raise InputError(f"{name} is required: {keys[name].description}") from None
            raise _refusal(keys[name], problem["input"]) from None

    @classmethod
    def describe(cls) -> Mapping[str, Key]:
        """Every setting with its type, default and range."""
        return _describe(cls)

    @classmethod
    def key_order(cls) -> Iterable[str]:
        """The names of the settings, as labels and listings put them."""
        return cls.model_fields

    @classmethod
    def pick(cls, values: Mapping[str, Any]) -> Self:
        """These settings out of a wider set of values, in which None stands for the default."""
        return cls(**{key: values[key] for key in cls.model_fields if values.get(key) is not None})

    def changed(self) -> dict[str, Any]:
        """The settings that differ from their defaults, in the order of `describe`."""
        return self._changed_fields()

    def _changed_fields(self) -> dict[str, Any]:
        defaults = _validated_defaults(type(self))
        return {
            name: value
            for name in _describe(type(self))
            if (value := getattr(self, name)) != defaults[name]
        }

    def with_settings(self, **changes: Any) -> Self:
        """A validated copy with some settings changed."""
        return self._rebuilt({**self.changed(), **changes})

    def _rebuilt(self, values: Mapping[str, Any]) -> Self:
        return type(self)(**values)


class Named(Settings):
    """Settings that go by a name, as in `ga:population=400`."""

    name: ClassVar[str]

    @property
    def label(self) -> str:
        """The name, and every setting that differs from its default."""
        name = getattr(self, "name", type(self).__name__)
        return f"{name}:{format_settings(self.spelled())}".removesuffix(":")

    def spelled(self) -> dict[str, Any]:
        """The settings that the label shows."""
        return self.changed()


def declared_defaults(parts: Iterable[type[Settings]]) -> dict[str, Any]:
    """The default of every key of some parts."""
    return {key.name: key.default for part in parts for key in part.describe().values()}


def format_settings(settings: Mapping[str, object]) -> str:
    """`KEY=VALUE,...`, as `parse_settings` reads it."""
    return ",".join(
        f"{name}={str(value).lower() if isinstance(value, bool) else value}"
        for name, value in settings.items()
    )


def parse_settings(text: str) -> dict[str, str]:
    """Split `KEY=VALUE,...` into its pairs, forgiving spaces and the case of keys."""
    settings: dict[str, str] = {}
    for pair in filter(str.strip, _BETWEEN_SETTINGS.split(text)):
        name, _, value = (part.strip() for part in pair.partition("="))
        if not name or not value:
            fix = "write numbers as 0.05 or 1000" if name.isdigit() else "write KEY=VALUE"
            raise InputError(f"cannot read the setting {quote(pair.strip())}; {fix}")
        name = name.lower().replace("-", "_")
        if name in settings:
            raise InputError(f"the key {quote(name)} is given twice; keep one")
        settings[name] = value
    return settings


@functools.cache
def _describe(settings: type[Settings]) -> Mapping[str, Key]:
    return {name: _key(name, settings.model_fields[name]) for name in settings.key_order()}


@functools.cache
def _validated_defaults(settings: type[Settings]) -> Mapping[str, Any]:
    """A rate's default is text, such as `2..0.2`, that its value spells in another way."""
    defaults = {name: field.default for name, field in settings.model_fields.items()}
    for key in _describe(settings).values():
        if key.text_allowed and isinstance(key.default, str):
            annotation: Any = settings.model_fields[key.name].annotation
            defaults[key.name] = TypeAdapter(annotation).validate_python(key.default)
    return defaults


def _key(name: str, field: FieldInfo) -> Key:
    kind, limits = _unwrap(field.annotation)
    bounds = {
        side: getattr(limit, side)
        for limit in [*limits, *field.metadata]
        for side in ("ge", "gt", "le", "lt")
        if getattr(limit, side, None) is not None
    }
    choices = get_args(kind) if get_origin(kind) is Literal else ()
    is_rate = getattr(kind, "number_or_text", False)
    extra: Any = field.json_schema_extra
    return Key(
        name=name,
        kind=str if choices else float if is_rate else kind,
        default=None if field.is_required() else field.default,
        low=bounds.get("ge", bounds.get("gt")),
        high=bounds.get("le", bounds.get("lt")),
        choices=choices,
        description=field.description or "",
        span=extra.get("span") if isinstance(extra, dict) else None,
        text_allowed=is_rate,
        excluded=tuple(bounds[side] for side in ("gt", "lt") if side in bounds),
    )


def _unwrap(annotation: Any) -> tuple[Any, list[Any]]:
    """The type inside `X | None` and `Annotated[X, ...]`, and the annotations around it."""
    if get_origin(annotation) in (Union, UnionType):
        return _unwrap(next(part for part in get_args(annotation) if part is not NoneType))
    if get_origin(annotation) is Annotated:
        inner, *limits = get_args(annotation)
        return _unwrap(inner)[0], limits
    return annotation, []


def _refusal(key: Key, value: object) -> InputError:
    if key.choices:
        return unknown(key.name, value, key.choices)
    wanted = {int: "a whole number", float: "a number", bool: "true or false"}.get(key.kind, "text")
    if key.kind in (int, float) and key.range:
        wanted += f" from {key.range}" if " to " in key.range else f" that is {key.range}"
    if key.text_allowed and not re.fullmatch(r"-?[0-9]*\.?[0-9]+", str(value)):
        wanted += ", or START..END with two such numbers"
    return InputError(f"{key.name} must be {wanted}, not {quote(value)}")
