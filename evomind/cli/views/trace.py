"""One game's searches, generation by generation."""

import itertools
import math
from typing import Any

from evomind.cli.output import print_lines, print_table
from evomind.core.wording import counted
from evomind.games.referee import GameRecord
from evomind.lab.kinds.game.traces import CONSISTENT_CODES, SECRET_FOUND, trace_columns

_COUNTS = ("generation", "evaluations")


def trace_json(record: GameRecord) -> list[dict[str, Any]]:
    """An object for each traced generation, with the columns of an exported convergence file."""
    columns = trace_columns(record) if record.trace else {}
    rows = zip(*(values.tolist() for values in columns.values()), strict=True)
    points = [dict(zip(columns, row, strict=True)) for row in rows]
    for point in points if SECRET_FOUND in columns else ():
        count = point[CONSISTENT_CODES]
        point[CONSISTENT_CODES] = None if math.isnan(count) else int(count)
        point[SECRET_FOUND] = bool(point[SECRET_FOUND])
    return points


def print_trace(record: GameRecord) -> None:
    """Print a table for each turn that searched."""
    if not record.trace:
        print_lines("\nThere are no generations to show: no turn of this game evolved a guess.")
    for turn, group in itertools.groupby(trace_json(record), lambda point: point["turn"]):
        points = list(group)
        print_lines(f"\n{_summary(record, turn, points[-1])}\n")
        rows = [_cells(point, list(record.curves)) for point in points]
        print_table(list(rows[0]), [list(row.values()) for row in rows], left=())


def _summary(record: GameRecord, turn: int, last: dict[str, Any]) -> str:
    ending = f"played {record.turns[turn - 1].guess}" if turn <= record.guesses else "gave up"
    found = counted(last["candidates"], "consistent code")
    if total := last.get(CONSISTENT_CODES):
        found = f"{last['candidates']:,} of {counted(total, 'consistent code')}"
    elif CONSISTENT_CODES in last:
        found += " (all of them are too many to count)"
    if SECRET_FOUND in last:
        found += ", the secret among them," if last[SECRET_FOUND] else ", but not the secret,"
    return f"Turn {turn} held {found} and {ending}."


def _cells(point: dict[str, Any], recorded: list[str]) -> dict[str, str]:
    cells = {name: f"{point[name]:,}" for name in _COUNTS}
    cells |= {"best": f"{point['best']:g}", "mean": f"{point['mean']:.2f}"}
    cells |= {"diversity": f"{point['diversity']:.2f}", "codes": f"{point['candidates']:,}"}
    if total := point.get(CONSISTENT_CODES):
        cells["share"] = f"{point['candidates'] / total:.1%}"
    if SECRET_FOUND in point:
        cells["secret"] = "found" if point[SECRET_FOUND] else ""
    own = {name: "" if math.isnan(point[name]) else f"{point[name]:.4g}" for name in recorded}
    return cells | {f"{name} " if name in cells else name: text for name, text in own.items()}
