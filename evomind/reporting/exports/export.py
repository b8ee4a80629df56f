"""A kept run as tidy CSV files, or as IOHprofiler files."""

import os
import re
import zlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain
from pathlib import Path
from typing import Any

from evomind.core.errors import InputError
from evomind.core.parsing import parse_choice
from evomind.core.textfile import PathLike
from evomind.lab import statistics
from evomind.lab.csv_files import Entry, entries_of, write_csv, write_series
from evomind.lab.loading import KeptRun
from evomind.lab.storage.series import Series
from evomind.reporting.exports.iohprofiler import remove_earlier_exports, write_iohprofiler
from evomind.reporting.exports.trials import trial_rows
from evomind.reporting.output_folder import nothing_finished, open_run, output_folder

FORMATS = ("csv", "ioh")

_Block = Mapping[str, Any]


def export(
    run: KeptRun | PathLike, *, format: str = "csv", out: PathLike | None = None
) -> list[Path]:
    """Write a kept run as files for other programs.

    Args:
        run: A kept run, or its folder.
        format: `csv` gives tidy tables, with a row per run, generation or trial. `ioh` gives
            IOHprofiler files, for problems and the number-baseball GA.
        out: The folder to write into. By default it is `csv` or `ioh` inside the run's own.

    Returns:
        The files that were written.

    Example:
        >>> import evomind
        >>> _ = evomind.benchmark("3x3", "swaszek", runs=5, out="exported")
        >>> [file.name for file in evomind.export("exported")]
        ['games.csv', 'convergence.csv', 'summary.csv']
    """
    chosen = parse_choice(
        "format", str(format).strip(" .").lower().removesuffix("profiler"), FORMATS
    )
    run = open_run(run)
    entries = entries_of(run)
    if not entries and not any(study.trials for study in run.studies):
        raise nothing_finished(run)
    if chosen == "csv":
        return _write_tables(run, entries, output_folder(run, out, chosen))
    fixed = [(entry, function) for entry in entries if (function := entry.series.declared.function)]
    if not fixed:
        raise InputError(
            "IOHprofiler files need one fixed fitness function, which problems and the "
            "number-baseball GA have, and games do not; export this run as csv"
        )
    folder = output_folder(run, out, chosen)
    origin = os.fsencode(run.folder.resolve() if run.folder else run.command)
    source = f"{zlib.crc32(origin):08x}"
    files = [
        path
        for number, (entry, function) in enumerate(fixed, 1)
        for path in write_iohprofiler(
            entry, function, folder / _folder_name(number, entry.series), source
        )
    ]
    remove_earlier_exports(folder, files, None if out is None else source)
    return files


def _folder_name(number: int, series: Series) -> str:
    return "-".join([str(number), *re.findall(r"[a-z0-9.]+", series.label[:80].lower())]).rstrip(
        "."
    )


def _write_tables(run: KeptRun, entries: Sequence[Entry], folder: Path) -> list[Path]:
    tables = {"summary.csv": _summary(entries), "trials.csv": trial_rows(run.studies)}
    if fronts := [entry for entry in entries if entry.series.kind == "front"]:
        from evomind.reporting.exports.fronts import front_rows  # moocore is slow to import

        tables["fronts.csv"] = front_rows(fronts)
    files = list(write_series(entries, folder, curves=True))
    for name, blocks in tables.items():
        if (first := next(blocks, None)) is not None:
            files.append(write_csv(folder / name, list(first), chain([first], blocks)))
    return files


def _summary(entries: Iterable[Entry]) -> Iterator[_Block]:
    for part, series, *_ in entries:
        solved = statistics.success(series).solved
        luckless = [statistics.without_luck(measure, series) for measure in series.measures]
        for measure in (*series.measures, *filter(None, luckless)):
            summary = statistics.summarize(series, measure)
            if not summary.count and not measure.solved_only:  # this contender has no such number
                continue
            yield {
                "part": part,
                "label": series.label,
                "runs": series.runs,
                "solved": solved,
                "measure": measure.name,
                "count": summary.count,
                "mean": summary.mean,
                "sd": summary.sd,
                "ci95_low": summary.ci95[0],
                "ci95_high": summary.ci95[1],
                "max": summary.maximum,
            }
