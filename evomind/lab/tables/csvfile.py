"""Writing CSV files that are whole or absent, and whose text no spreadsheet takes for a formula."""

import csv
import itertools
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from evomind.core.saving import replacing

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "\n")


def write_csv(path: Path, header: Sequence[str], blocks: Iterable[Mapping[str, Any]]) -> Path:
    """Stream blocks of columns to `path`.

    A column is an array, or one value for every row. Where a block lacks it, or holds NaN for a
    run without such a number, the cell is empty.
    """
    with (
        replacing(path) as partial,
        partial.open("w", encoding="utf-8", errors="backslashreplace", newline="") as file,
    ):
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(map(_defuse, header))
        for block in blocks:
            columns = [block.get(name) for name in header]
            rows = max(len(each) if isinstance(each, np.ndarray) else 1 for each in columns)
            writer.writerows(zip(*(_cells(column, rows) for column in columns), strict=True))
    return path


def _cells(column: Any, rows: int) -> Iterable[object]:
    if not isinstance(column, np.ndarray):
        return itertools.repeat(_defuse(column) if isinstance(column, str) else column, rows)
    if column.dtype.kind == "f":
        column = np.where(np.isnan(column), np.array(None), column)
        return list(column.tolist())
    values: list[Any] = column.tolist()
    return map(_defuse, values) if column.dtype.kind in "OUT" else values


def _defuse(text: str) -> str:
    """Put an apostrophe before text that a spreadsheet would compute."""
    return f"'{text}" if text.lstrip(" ").startswith(_FORMULA_STARTS) else text
