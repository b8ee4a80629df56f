"""Telling results apart with few words: short labels, columns of settings, and a grid's groups."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from evomind.core.settings import format_settings
from evomind.lab.analysis.settings import FAMILY, by_family, spelled_settings, varying_settings
from evomind.lab.storage.series import Series

_SHORT_LABEL, _LONG_LABEL = 24, 48
_MOST_SETTING_COLUMNS = 5


class Group(NamedTuple):
    """Some results that belong together."""

    title: str  #: the settings that they share, or nothing if they were only counted off
    places: Sequence[int]


def short_labels(series: Sequence[Series]) -> list[str]:
    """Each result's short name if it has one, or else no more of its label than sets it apart."""
    labels, families = [one.label for one in series], by_family(series)
    if all(_is_named(one) or len(one.label) <= _SHORT_LABEL for one in series):
        return labels
    for family, places in families.items():
        members = [series[place] for place in places]
        prefix = f"{family}:" if family and len(families) > 1 else ""
        for place, one, text in zip(places, members, _telling(members), strict=True):
            if _is_named(one):
                continue
            if text:
                labels[place] = prefix + text
            elif len(one.label) > _LONG_LABEL and family not in ("", one.label):
                labels[place] = f"{family}:..."
    return labels


def name_columns(series: Sequence[Series]) -> dict[str, list[str]]:
    """The columns that say which result a row is: one for each varying setting, if they are few."""
    factors, noun = _factors(series), series[0].declared.contender
    families = factors.pop(FAMILY, None)
    if not 0 < len(factors) <= _MOST_SETTING_COLUMNS:
        return {noun: short_labels(series)}
    names = [one.label for one in series]
    for family, places in by_family(series).items():
        for place in places if len(places) > 1 else ():
            names[place] = names[place].partition(":")[0] if _is_named(series[place]) else family
    return ({noun: names} if families or any(map(_is_named, series)) else {}) | factors


def shared_settings(series: Sequence[Series]) -> Iterator[str]:
    """For each algorithm that several results are of, a label of what they have in common."""
    for places in by_family(series).values():
        first, *others = (spelled_settings(series[place].full_label) for place in places)
        shared = {k: v for k, v in first.items() if all(each.get(k) == v for each in others)}
        if others and shared:
            yield _label(shared)


def groups_of(series: Sequence[Series], most: int) -> list[Group]:
    """Groups of at most `most` results. A grid is split by the factor that gives the fewest.

    Results that lack that factor, such as a baseline, join every group that has room for them.
    """
    if len(series) <= most:
        return [Group("", range(len(series)))]
    return list(_split(_factors(series), range(len(series)), most, {}))


def _split(
    factors: Mapping[str, Sequence[str]], places: Sequence[int], most: int, fixed: Mapping[str, str]
) -> Iterator[Group]:
    splits = {key: _by_value(values, places) for key, values in factors.items()}
    # As in a grid, at least two of a factor's values must hold several results each.
    splits = {
        key: groups
        for key, groups in splits.items()
        if sum(len(members) > 1 for value, members in groups.items() if value) > 1
    }
    if len(places) <= most or not splits:
        count = math.ceil(len(places) / most)
        for group in range(count):
            first, last = (len(places) * edge // count for edge in (group, group + 1))
            yield Group(_label(fixed), places[first:last])
        return
    key = min(splits, key=lambda key: sum(math.ceil(len(g) / most) for g in splits[key].values()))
    groups, outsiders = splits[key], []
    if max(map(len, groups.values())) + len(groups.get("", ())) <= most:
        outsiders = groups.pop("", [])
    for value, members in groups.items():
        more = {key: value} if value else {}
        yield from _split(factors, [*members, *outsiders], most, {**fixed, **more})


def _factors(series: Sequence[Series]) -> dict[str, list[str]]:
    """Each setting that varies within an algorithm, with every result's value, or else ""."""
    families = by_family(series)
    factors = defaultdict[str, list[str]](lambda: [""] * len(series))
    for family, places in families.items():
        own = {FAMILY: [family] * len(places)} if len(families) > 1 else {}
        for key, values in (own | varying_settings([series[place] for place in places])).items():
            for place, value in zip(places, values, strict=True):
                factors[key][place] = "" if value is None else setting_text(value)
    return dict(factors)


def _telling(members: Sequence[Series]) -> list[str]:
    """For results of one algorithm, the varying settings that each spells, or just enough."""
    factors = _factors(members)
    rows = [{key: values[row] for key, values in factors.items()} for row in range(len(members))]
    texts = []
    for one, row in zip(members, rows, strict=True):
        own = spelled_settings(one.full_label)
        shown = row if len(row) == 1 else [key for key in row if key.partition(".")[0] in own]
        texts.append(_label({key: row[key] for key in shown if row[key]}))
    if max(map(len, texts)) <= _LONG_LABEL:
        return texts

    def distinct(keys: Iterable[str]) -> int:
        return len(set(zip(*(factors[key] for key in keys), strict=True)))

    needed: list[str] = []
    while distinct(needed) < distinct(factors):
        needed.append(max(factors, key=lambda key: distinct([*needed, key])))
    rest = ",..." * (len(needed) < len(factors))
    return [_label({key: row[key] or "none" for key in needed}) + rest for row in rows]


def _by_value(values: Sequence[str], places: Iterable[int]) -> dict[str, list[int]]:
    groups = defaultdict[str, list[int]](list)
    for place in places:
        groups[values[place]].append(place)
    return dict(groups)


def _is_named(series: Series) -> bool:
    return series.label != series.full_label


def setting_text(value: object) -> str:
    """A setting's value, with no more than six digits of a fraction such as 11/101."""
    is_long = isinstance(value, float) and len(repr(value)) > 15
    return format_settings({"": f"{value:.6g}" if is_long else value}).removeprefix("=")


def _label(settings: Mapping[str, str]) -> str:
    pairs = format_settings({key: value for key, value in settings.items() if key != FAMILY})
    return ":".join(filter(None, [settings.get(FAMILY), pairs]))
