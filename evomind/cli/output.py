"""Printing: JSON for scripts, tables and progress for people. Users' text is never markup."""

import json
import math
import os
import shlex
import shutil
import sys
import textwrap
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, redirect_stdout
from contextvars import ContextVar
from dataclasses import fields, is_dataclass
from pathlib import Path
from typing import Any, TextIO

from evomind.core.progress import Display, Lines
from evomind.core.tabular import Table
from evomind.core.wrapping import wrap

_LINE_WIDTH = 80
_UNBOUNDED_WIDTH = 10_000

_reserved_stdout: ContextVar[TextIO] = ContextVar("reserved_stdout")


@contextmanager
def stdout_for_json_only() -> Iterator[None]:
    """Send every other print, such as one in a user's operator, to stderr."""
    token = _reserved_stdout.set(sys.stdout)
    try:
        with redirect_stdout(sys.stderr):
            yield
    finally:
        _reserved_stdout.reset(token)


def print_json(payload: Mapping[str, object]) -> None:
    """Print one object of strict JSON, in which an undefined number is null."""
    print(json.dumps(_as_json(payload), allow_nan=False), file=_reserved_stdout.get(sys.stdout))


def record_json(record: Any) -> dict[str, Any]:
    """A dataclass's fields for `print_json`, without the bulky ones that its repr leaves out."""
    return {field.name: getattr(record, field.name) for field in fields(record) if field.repr}


def print_sentences(sentences: Iterable[str]) -> None:
    """Print each on new lines, wrapped between words."""
    width = min(_terminal_width() or _LINE_WIDTH, _LINE_WIDTH)
    for text in sentences:
        print(textwrap.fill(text, width, break_long_words=False, break_on_hyphens=False))


def print_paragraph(text: str) -> None:
    """Print sentences after a blank line."""
    print()
    print_sentences([text])


def print_lines(text: str) -> None:
    """Print a heading or a remark. A narrow terminal gets it broken where no number is cut."""
    width = _terminal_width() or _UNBOUNDED_WIDTH
    for line in text.split("\n"):
        indent = line[: len(line) - len(line.lstrip())]
        fits = len(line) <= width
        print(line if fits else textwrap.indent(wrap(line, width - len(indent)), indent))


def print_kept(out: Path | None) -> None:
    """Say where the results are, if they were kept."""
    if out is not None:
        print(f"\nKept. For every table and picture: evomind report {shlex.quote(str(out))}")


def print_tables(tables: Iterable[Table]) -> None:
    """Print tables so that they fit a terminal. A pipe gets one line per row."""
    width = _terminal_width()
    bold = bool(width) and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    print(*(table.as_text(width, bold=bold) for table in tables), sep="\n\n")


def print_table(
    headers: Sequence[str], rows: Iterable[Sequence[object]], *, left: Collection[int] = (0,)
) -> None:
    """Print a bare table whose columns are right-aligned, except those numbered in `left`."""
    print_tables([Table("", list(headers), [list(map(str, row)) for row in rows], left)])


def _terminal_width() -> int | None:
    return shutil.get_terminal_size().columns if sys.stdout.isatty() else None


@contextmanager
def progress_bar(description: str) -> Iterator[Callable[[int, int], None]]:
    """Yield a `progress(done, total)` for stderr: a bar on a terminal, or else a rare line."""
    from evomind.core.jit import work_clock

    if not sys.stderr.isatty():
        yield Lines(description, sys.stderr, work_clock)
        return
    from rich import progress
    from rich.console import Console

    class Bar(Display):
        def show(self, done: int, total: int, remarks: Sequence[str]) -> None:
            bar.update(task, completed=done, total=total, remarks=", ".join(remarks))

    with progress.Progress(
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        progress.TextColumn("{task.fields[remarks]}"),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
    ) as bar:
        task = bar.add_task(description, total=None, remarks="")
        yield Bar(work_clock)


def _as_json(value: object) -> object:
    if is_dataclass(value):
        value = record_json(value)
    if isinstance(value, Mapping):
        return {key: _as_json(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_as_json(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value
