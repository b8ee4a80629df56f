"""Reading TSPLIB files (Reinelt, 1991)."""

import math
import re
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from evomind.core.arrays import Floats
from evomind.core.errors import InputError, quote, unknown, whole_number
from evomind.core.parsing import naming
from evomind.core.textfile import read_text
from evomind.spaces.space import MAX_WIDE_LENGTH

MAX_BYTES = 50_000_000
#: The kinds of distance, each with the coordinates that a town has.
DISTANCES = {
    **{"EXPLICIT": 0, "EUC_2D": 2, "EUC_3D": 3, "CEIL_2D": 2, "ATT": 2, "GEO": 2},
    **{"MAN_2D": 2, "MAN_3D": 3, "MAX_2D": 2, "MAX_3D": 3},
}
_LARGEST = 1e10  # a tour's length stays exact
#: For each triangle: whether its numbers fill the upper one row by row, and with the diagonal.
_TRIANGLES = {
    f"{half}{'_DIAG' * diagonal}_{way}": ((half == "UPPER") == (way == "ROW"), diagonal)
    for half in ("UPPER", "LOWER")
    for diagonal in (False, True)
    for way in ("ROW", "COL")
}
_SECTIONS = ("NODE_COORD_SECTION", "EDGE_WEIGHT_SECTION", "DISPLAY_DATA_SECTION")
_KEYS = ("TYPE", "DIMENSION", "EDGE_WEIGHT_TYPE", "EDGE_WEIGHT_FORMAT")
_REMARKS = ("NAME", "COMMENT", "NODE_COORD_TYPE", "DISPLAY_DATA_TYPE")
_KEYWORD = re.compile(r"([A-Za-z_]+)[\s:]*(.*)")


class Towns(NamedTuple):
    """What a file says about its distances."""

    distance: str  #: one of `DISTANCES`
    numbers: Floats  #: a row for each town: its coordinates, or its distances to all


@dataclass
class _Entry:
    """A keyword's line and value, and the lines of numbers below it."""

    line: int
    value: str
    rows: dict[int, list[float]] = field(default_factory=dict)


def read_towns(path: str) -> Towns:
    """The towns of a file of the type TSP or ATSP."""
    text = read_text(path, MAX_BYTES)
    with naming(path):
        entries = _read_entries(text)
        if "TYPE" in entries:
            _choice(entries, "TYPE", ["TSP", "ATSP"])
        entry = _required(entries, "DIMENSION")
        with naming(f"line {entry.line}"):
            typed = int(entry.value) if re.fullmatch("[0-9]{1,18}", entry.value) else entry.value
            count = whole_number("DIMENSION", typed, 2, MAX_WIDE_LENGTH)
        distance = _choice(entries, "EDGE_WEIGHT_TYPE", list(DISTANCES))
        if distance == "EXPLICIT":
            layout = _choice(entries, "EDGE_WEIGHT_FORMAT", ["FULL_MATRIX", *_TRIANGLES])
            return Towns(distance, _matrix(_required(entries, _SECTIONS[1]), count, layout))
        if _SECTIONS[1] in entries:
            line = entries[_SECTIONS[1]].line
            raise InputError(f"line {line}: weights need EDGE_WEIGHT_TYPE: EXPLICIT")
        return Towns(distance, _places(_required(entries, _SECTIONS[0]), count, distance))


def _read_entries(text: str) -> dict[str, _Entry]:
    entries, section = dict[str, _Entry](), None
    for line, typed in enumerate(map(str.strip, text.split("\n")), 1):
        if not typed or typed.startswith("#"):
            continue
        with naming(f"line {line}"):
            keyword = _KEYWORD.fullmatch(typed)
            if "EOF" in entries:
                raise InputError(f"{quote(typed)} stands after EOF")
            if keyword is None:
                if section is None:
                    raise InputError(f"{quote(typed)} stands before any {_SECTIONS[0]}")
                section.rows[line] = list(map(_number, typed.split()))
                continue
            name = keyword[1].upper()
            if name not in (known := (*_SECTIONS, *_KEYS, *_REMARKS, "EOF")):
                raise InputError(f"{quote(keyword[1])} is none of {', '.join(known)}")
            if name in entries and name not in _REMARKS:
                raise InputError(f"{name} already stands in line {entries[name].line}")
            entries[name] = _Entry(line, keyword[2])
            section = entries[name] if name in _SECTIONS else None
            if section and section.value:
                section.rows[line] = list(map(_number, section.value.split()))
    return entries


def _number(word: str) -> float:
    try:
        number = float(word)
    except ValueError:
        number = math.nan
    if not abs(number) <= _LARGEST:
        raise InputError(f"{quote(word)} is no number from {-_LARGEST:g} to {_LARGEST:g}")
    return number


def _required(entries: dict[str, _Entry], name: str) -> _Entry:
    if name not in entries:
        raise InputError(f"no line says {name}")
    return entries[name]


def _choice(entries: dict[str, _Entry], name: str, known: list[str]) -> str:
    entry = _required(entries, name)
    if (word := entry.value.upper().partition(" ")[0]) not in known:  # a remark may follow
        with naming(f"line {entry.line}"):
            raise unknown(name, entry.value, known)
    return word


def _places(section: _Entry, count: int, distance: str) -> Floats:
    places, lines = np.zeros((count, DISTANCES[distance])), dict[float, int]()
    first = int(all(row[0] for row in section.rows.values()))  # some files count from 0
    for line, (town, *place) in section.rows.items():
        if len(place) != places.shape[1]:
            raise InputError(
                f"line {line}: under {distance} a town has its number and {places.shape[1]} "
                f"coordinates, not {len(place)}"
            )
        if town % 1 or not first <= town < count + first:
            raise InputError(f"line {line}: with DIMENSION {count} there is no town {town:g}")
        if lines.setdefault(town, line) != line:
            raise InputError(f"line {line}: town {town:g} already stands in line {lines[town]}")
        places[int(town) - first] = place
    if len(lines) < count:
        missing = next(town for town in range(first, count + first) if town not in lines)
        raise InputError(
            f"line {max(section.rows, default=section.line)}: the towns end after {len(lines)} "
            f"of DIMENSION {count}; town {missing} is missing"
        )
    return places


def _matrix(section: _Entry, count: int, layout: str) -> Floats:
    numbers = [number for row in section.rows.values() for number in row]
    is_upper, diagonal = _TRIANGLES.get(layout, (False, False))
    needed = count * (count - 1) // 2 + count * diagonal if layout in _TRIANGLES else count**2
    if len(numbers) != needed:
        raise InputError(
            f"line {max(section.rows, default=section.line)}: the weights end after "
            f"{len(numbers):,}, but {layout} with DIMENSION {count} has {needed:,}"
        )
    if layout not in _TRIANGLES:
        return np.array(numbers).reshape(count, count)
    matrix, gap = np.zeros((count, count)), 1 - diagonal
    rows, columns = np.triu_indices(count, gap) if is_upper else np.tril_indices(count, -gap)
    matrix[rows, columns] = matrix[columns, rows] = numbers
    return matrix
