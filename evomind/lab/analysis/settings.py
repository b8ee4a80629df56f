"""What tells contenders apart: the settings that vary among them, and the grid that they form."""

import itertools
import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from evomind.core.errors import InputError
from evomind.core.import_paths import literal, split_arguments
from evomind.core.settings import parse_settings
from evomind.lab.storage.series import Series

#: The setting that holds a contender's name without its keys, such as `ga`.
FAMILY = "algorithm"

_LABEL = re.compile(r"(?:(?P<family>[^:=]*)(?::|$))?(?P<keys>.*)", re.DOTALL)
_CALL = re.compile(r"(?P<path>[^()]+)\((?P<arguments>.*)\)")


@dataclass(frozen=True)
class Grid:
    """Contenders that hold every combination of some factors' levels, each once."""

    levels: Mapping[str, tuple[Any, ...]]  #: by factor; numbers are in rising order
    cells: tuple[Series, ...]  #: in the order of the levels, with the last factor changing fastest
    owner: str = ""  #: the algorithm, where another's grid has a factor of the same name

    def term(self, factors: Sequence[str]) -> str:
        """The name of a factor, or of the interaction of several."""
        return ":".join(f"{self.owner}.{factor}".lstrip(".") for factor in factors)

    @property
    def shape(self) -> tuple[int, ...]:
        """How many levels each factor has."""
        return tuple(map(len, self.levels.values()))


def varying_settings(series: Sequence[Series]) -> dict[str, list[Any]]:
    """For each key that was set and differs, every contender's value, or None if it lacks the key.

    Keys that merely follow from another, as from a preset, are left out.
    """
    spelled = [spelled_settings(one.full_label) for one in series]
    columns: dict[str, list[Any]] = {}
    for key in dict.fromkeys(key for keys in spelled for key in keys):
        values = [_value(one, keys, key) for one, keys in zip(series, spelled, strict=True)]
        columns |= _by_argument(key, values)
    return {key: values for key, values in columns.items() if len(set(values)) > 1}


def find_grids(series: Sequence[Series]) -> tuple[Grid, ...]:
    """The one grid that the contenders form, or else each algorithm's own.

    Baselines that stand outside are left out.
    """
    places = by_family(series)
    families = {name: [series[place] for place in own] for name, own in places.items()}
    alone = {own[0] for own in places.values() if len(own) == 1}
    if whole := _as_grid([one for place, one in enumerate(series) if place not in alone]):
        return (whole,)
    grids = {
        name: grid
        for name, alike in families.items()
        if (grid := _as_grid(alike) or _as_grid(alike[1:] if len(alike) > 4 else []))
    }
    uses = Counter(factor for grid in grids.values() for factor in grid.levels)
    return tuple(
        replace(grid, owner=name) if any(uses[factor] > 1 for factor in grid.levels) else grid
        for name, grid in grids.items()
    )


def by_family(series: Sequence[Series]) -> dict[str, list[int]]:
    """The places of each algorithm's contenders."""
    families = defaultdict[str, list[int]](list)
    for place, one in enumerate(series):
        families[spelled_settings(one.full_label).get(FAMILY, "")].append(place)
    return dict(families)


def _as_grid(series: Sequence[Series]) -> Grid | None:
    settings = varying_settings(series)
    # Keys that change only together, or with the algorithm, are one factor: the solver.
    tied = {FAMILY} & settings.keys() | set(_uncrossed(settings))
    factors = {key: values for key, values in settings.items() if key not in tied}
    if not factors:
        return None
    if tied:
        rows = zip(*(settings[key] for key in settings if key in tied), strict=True)
        factors = {
            "solver": [_level([k for k in settings if k in tied], r) for r in rows]
        } | factors
    # The factor that changes most slowly was listed first.
    factors = dict(sorted(factors.items(), key=lambda item: -_first_change(item[1])))
    levels = {key: _in_order(values) for key, values in factors.items()}
    by_cell = dict(zip(zip(*factors.values(), strict=True), series, strict=True))
    if not len(by_cell) == len(series) == math.prod(map(len, levels.values())):
        return None
    return Grid(levels, tuple(by_cell[cell] for cell in itertools.product(*levels.values())))


def _first_change(values: Sequence[Any]) -> int:
    return next(place for place, value in enumerate(values) if value != values[0])


def _uncrossed(settings: Mapping[str, list[Any]]) -> Iterator[str]:
    for one, other in itertools.combinations(settings, 2):
        pairs = set(zip(settings[one], settings[other], strict=True))
        if len(pairs) < len(set(settings[one])) * len(set(settings[other])):
            yield from (one, other)


def _level(keys: Sequence[str], values: Sequence[Any]) -> str:
    pairs = ((key, value) for key, value in zip(keys, values, strict=True) if value is not None)
    return " ".join(value if key == FAMILY else f"{key}={value}" for key, value in pairs)


def _in_order(values: Sequence[Any]) -> tuple[Any, ...]:
    distinct = tuple(dict.fromkeys(values))
    return tuple(sorted(distinct)) if all(isinstance(v, int | float) for v in values) else distinct


def spelled_settings(label: str) -> dict[str, str]:
    """The keys that a label spells out, and its name as the setting `FAMILY`."""
    parts = _LABEL.fullmatch(label)
    assert parts is not None
    try:
        keys = parse_settings(parts["keys"])
    except InputError:  # a user's solver may label itself in any way
        return {FAMILY: label}
    return ({FAMILY: parts["family"]} if parts["family"] else {}) | keys


def _value(series: Series, spelled: Mapping[str, str], key: str) -> Any:
    resolved = series.settings.get("solver", series.settings).get(key)
    if key in spelled and (resolved is None or isinstance(resolved, str | list | dict)):
        typed = literal(spelled[key])  # the label's text has no digest
        return typed if resolved is None and isinstance(typed, int | float) else spelled[key]
    return str(resolved) if isinstance(resolved, list | dict) else resolved


def _by_argument(key: str, values: list[Any]) -> dict[str, list[Any]]:
    """One operator with different arguments is a setting for each, such as `mutate.indpb`."""
    calls = [_CALL.fullmatch(value) if isinstance(value, str) else None for value in values]
    given = [call for call, value in zip(calls, values, strict=True) if value is not None]
    if not all(given) or len({call["path"] for call in given if call}) != 1:
        return {key: values}
    try:
        arguments = [split_arguments(call["arguments"], key) if call else {} for call in calls]
    except InputError:  # positional arguments have no names
        return {key: values}
    names = dict.fromkeys(name for each in arguments for name in each)
    return {f"{key}.{name}": [_plain(each.get(name)) for each in arguments] for name in names}


def _plain(text: str | None) -> Any:
    value = text and literal(text)
    return value if isinstance(value, int | float | str) else text
