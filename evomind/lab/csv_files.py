"""A run's series as CSV files that are whole or absent, and that hold no spreadsheet's formula."""

import csv
import itertools
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from evomind.core.randomness import Purpose
from evomind.core.saving import replacing
from evomind.lab.loading import KeptRun
from evomind.lab.storage.series import Series

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "\n")
#: Too long for a cell, or the same in every row.
_LEFT_OUT = ("improvements", "front", "front_genes", "last_front", "front_history", "compiled")


class Entry(NamedTuple):
    """A series with where it came from: a comparison, or the retest of a study."""

    part: str
    series: Series
    seed: int
    purpose: Purpose


def entries_of(run: KeptRun) -> list[Entry]:
    """The series that have runs. Comparisons that share a name are numbered from the second."""
    entries, seen = [], Counter[str]()
    for each in run.comparisons:
        seen[name := each.name] += 1
        part = name if seen[name] == 1 else f"{name} #{seen[name]}"
        entries += [Entry(part, one, each.seed, Purpose.BENCHMARK) for one in each.series]
    for study in run.studies:
        for retest in study.retests:
            board = f": {retest.series[0].declared.subject}" if len(study.retests) > 1 else ""
            for role, one in zip(("start", "tuned"), retest.series, strict=True):
                entries.append(
                    Entry(f"{study.name}{board} ({role})", one, study.seed, Purpose.RETEST)
                )
    return [entry for entry in entries if entry.series.runs]


def write_series(entries: Sequence[Entry], folder: Path, *, curves: bool) -> Iterator[Path]:
    """Write a file of runs for each kind, and with `curves` one of traced generations too."""
    by_kind = defaultdict[str, list[Entry]](list)
    for entry in entries:
        by_kind[entry.series.kind].append(entry)
    for own in by_kind.values():
        files = own[0].series.declared.files
        for name, traced in [(files.runs, False), (files.curves, True)][: 1 + curves]:
            # An algorithm may record curves that the others lack, so every block has its say.
            names = dict.fromkeys(files.leading[traced] if files.leading else ())
            names |= dict.fromkeys(key for block in _labeled(own, traced) for key in block)
            if header := [key for key in names if key not in _LEFT_OUT]:
                yield write_csv(folder / name, header, _labeled(own, traced))


def _labeled(entries: Iterable[Entry], traced: bool) -> Iterator[dict[str, Any]]:
    """Blocks of runs or of curves, each with the columns that say whose they are."""
    for part, series, *_ in entries:
        kind, done = series.declared, 0
        whose = {"part": part, kind.contender.lower(): series.label}
        whose |= {key: series.settings[key] for key in kind.files.keys}
        for block in series.trace_blocks() if traced else series.blocks():
            numbers = (
                {} if traced else {"run": np.arange(done, done := done + len(block["solved"]))}
            )
            yield {**whose, **numbers, **block}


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
        column = None if column != column else column  # NaN
        return itertools.repeat(_defuse(column) if isinstance(column, str) else column, rows)
    if column.dtype.kind == "f":
        column = np.where(np.isnan(column), np.array(None), column)
        return list(column.tolist())
    values: list[Any] = column.tolist()
    return map(_defuse, values) if column.dtype.kind in "OUT" else values


def _defuse(text: str) -> str:
    """Put an apostrophe before text that a spreadsheet would compute."""
    return f"'{text}" if text.lstrip(" ").startswith(_FORMULA_STARTS) else text
