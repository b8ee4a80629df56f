"""Reading a store's comparisons and studies, of whatever kind, finished or not."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from evomind.core.errors import InputError
from evomind.lab.kind import kind_named
from evomind.lab.running.plans import ADJUSTMENTS_NOTE, LINEUP_NOTE, SITTINGS_NOTE
from evomind.lab.storage.series import Comparison, Series
from evomind.lab.storage.store import Store
from evomind.lab.studies.results import Study, read_study


@dataclass(frozen=True)
class RunContents:
    """Everything that one command produced, as far as it had got when this was read."""

    folder: Path | None
    command: str  #: repeats the run, unless it is `unrepeatable`
    source: str | None = field(repr=False)  #: the text of the experiment file, if there was one
    versions: Mapping[str, str] = field(repr=False)
    settings: tuple[Mapping[str, Any], ...] = field(repr=False)  #: of each part, fully resolved
    comparisons: tuple[Comparison, ...] = field(repr=False)  #: of every kind, as raw series
    studies: tuple[Study, ...] = field(repr=False)
    #: Why no command can repeat the run, as when a solver exists only in a Python session.
    unrepeatable: str | None = field(default=None, repr=False)

    @property
    def finished(self) -> bool:
        """Whether every planned run is there."""
        parts: tuple[Comparison | Study, ...] = (*self.comparisons, *self.studies)
        return all(part.finished for part in parts)


def read_contents(store: Store, request: Mapping[str, Any] | None = None) -> RunContents:
    """The records in a store: all of them, or as many as `request` asked for."""
    notes = store.notes("run/")
    folder = store.path.parent if store.path else None
    if (request := request or notes.get("request")) is None:
        raise InputError(f"{folder} holds no benchmark, sweep or study")
    comparisons, studies = [], []
    try:
        parts = notes["identity"]["parts"]
        for place, (part, size) in enumerate(zip(parts, request["sizes"], strict=True)):
            if part["type"] == "study":
                studies.append(read_study(store, f"{place}/", part, size))
            else:
                comparisons.append(_read_comparison(store, f"{place}/", part, size))
        return RunContents(
            folder=folder,
            command=request["command"],
            source=request["source"],
            versions=notes["versions"],
            settings=tuple(parts),
            comparisons=tuple(comparisons),
            studies=tuple(studies),
            unrepeatable=request.get("unrepeatable") or _lacks_secrets(request["command"]),
        )
    except KeyError as error:
        raise store.damaged(f"it lacks {error}") from None


def _lacks_secrets(command: str) -> str | None:
    """Every release has written this placeholder for secrets that came from no file."""
    if "--secrets FILE " not in f"{command} ":
        return None
    return "its secrets were a list in Python; in place of FILE, give this folder's games.csv"


def _read_comparison(store: Store, prefix: str, part: Mapping[str, Any], runs: int) -> Comparison:
    tasks = part["contenders"]
    adjustments = store.notes(f"{prefix}{ADJUSTMENTS_NOTE}").get("")
    if adjustments is None:  # kept by 0.1.0, so luck is worked out from what was played
        adjustments = [kind_named(part["kind"])(task["settings"]).luck.estimate for task in tasks]
    lineup = store.notes(f"{prefix}{LINEUP_NOTE}").get("") or enumerate([None] * len(tasks))
    sittings, series = store.notes(f"{prefix}{SITTINGS_NOTE}").get("", {}), []
    for place, alias in lineup:
        task = {**tasks[place], "adjustment": adjustments[place], "alias": alias}
        one = Series.read(store, f"{prefix}{place}", part["kind"], task, runs)
        series.append(replace(one, sittings=sittings.get(str(place), ())))
    return Comparison(part["kind"], part["name"], part["seed"], runs, tuple(series))
