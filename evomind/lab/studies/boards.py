"""One setting's tasks and runs on every board or problem of a study. Most studies have one."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

from evomind.lab.storage.series import Series
from evomind.lab.storage.store import Store
from evomind.lab.task import Task

Boards = tuple[Series, ...]  #: one setting's runs on each board
Note = Mapping[str, Any]


def describe_boards(tasks: Sequence[Task], first: str = "task") -> dict[str, Any]:
    """The tasks as a store gives them back: one under `first`, and any further under `others`."""
    described, *others = json.loads(json.dumps([task.describe() for task in tasks]))
    return {first: described, **({"others": others} if others else {})}


def settings_text(note: Note) -> str:
    """Equal for the notes of tasks that play alike, whatever their labels."""
    return json.dumps([task["settings"] for task in _described(note)], sort_keys=True)


def read_boards(store: Store, name: str, kind: str, note: Note, runs: int) -> Boards:
    """Up to `runs` runs of the tasks that `describe_boards` put into `note`."""
    tasks = enumerate(_described(note))
    return tuple(Series.read(store, series_name(name, i), kind, task, runs) for i, task in tasks)


def series_name(name: str, board: int) -> str:
    """Where a store keeps a setting's runs on one board."""
    return f"{name}@{board}" if board else name


def _described(note: Note) -> list[Note]:
    return [note["task"] if "task" in note else note["start"], *note.get("others", ())]
