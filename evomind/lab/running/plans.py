"""A run is a list of plans, comparisons and studies, carried out into one store."""

import re
import time
from abc import ABC, abstractmethod
from collections import Counter, defaultdict, deque
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from evomind.core.errors import InputError, quote, whole_number
from evomind.core.randomness import Purpose, check_seed
from evomind.lab.running.runner import Order, Runner
from evomind.lab.storage.store import Store
from evomind.lab.task import Task

DEFAULT_TRACE = 200
MAX_RUNS = 100_000_000
MAX_TRACE = 100_000
MAX_TASKS = 10_000
#: A comparison's note of the estimate that removes each contender's luck.
ADJUSTMENTS_NOTE = "adjustments"
#: A comparison's note of its contenders as last asked for: each one's place, and its short name.
LINEUP_NOTE = "lineup"
#: A comparison's note of when each contender played: a time and a first run for each sitting.
SITTINGS_NOTE = "sittings"


class Plan(ABC):
    """One part of a run."""

    @property
    @abstractmethod
    def identity(self) -> Mapping[str, Any]:
        """What must stay the same for a folder to resume, as JSON values."""

    @property
    @abstractmethod
    def size(self) -> int:
        """What a later sitting may raise: the runs of a comparison, the trials of a study."""

    @property
    @abstractmethod
    def work(self) -> int:
        """How many runs are played in all."""

    @property
    def unrepeatable(self) -> str | None:
        """Why the command line cannot ask for this part, if it cannot."""
        return None

    def lined_up(self, kept: Mapping[str, Any]) -> "Plan":
        """This plan with its series where `kept` has them: a part of the same type and kind."""
        return self

    def kept_orders(self, store: Store, prefix: str) -> Iterable[Order]:
        """Orders to replay before the folder changes. Others are replayed when they are filled."""
        return ()

    def announce(self, store: Store, prefix: str) -> None:  # noqa: B027  (most have nothing to say)
        """Note what readers need that is no part of the identity."""

    @abstractmethod
    def capped(self, cap: int) -> "Plan":
        """This plan with no count of runs or trials above `cap`."""

    @abstractmethod
    def carry_out(self, runner: Runner, prefix: str) -> None:
        """Play what is missing. The names of this part's series and notes start with `prefix`."""


@dataclass(frozen=True)
class ComparisonPlan(Plan):
    """Play tasks of one kind on the same `runs` problems, tracing the first `trace`."""

    name: str
    tasks: Sequence[Task]
    runs: int
    seed: int = 0
    trace: int = 0
    #: Where the store keeps each task. Those that a later sitting adds come last there.
    places: Sequence[int] = ()

    def __post_init__(self) -> None:
        if not 1 <= len(self.tasks) <= MAX_TASKS:
            raise InputError(
                f"a comparison takes from 1 to {MAX_TASKS:,} contenders, not {len(self.tasks):,}"
            )
        vars(self).update(  # the dataclass is frozen
            runs=whole_number("runs", self.runs, 1, MAX_RUNS),
            seed=check_seed(self.seed),
            trace=whole_number("trace", self.trace, 0, MAX_TRACE),
            places=self.places or range(len(self.tasks)),
        )
        shown = Counter(task.alias or task.label for task in self.tasks)
        if twice := [task.alias for task in self.tasks if task.alias and shown[task.alias] > 1]:
            raise InputError(f"two solvers are called {quote(twice[0])}; give each its own name")

    @property
    def identity(self) -> Mapping[str, Any]:
        # Removing luck changes no run, so a later sitting may switch it on or off.
        contenders = [task.describe() for task in self._as_stored()]
        for described in contenders:
            described.pop("adjustment", None)
        return {
            "type": "comparison",
            "kind": self.tasks[0].kind,
            "name": self.name,
            "seed": self.seed,
            "trace": self.trace,
            "contenders": contenders,
        }

    @property
    def size(self) -> int:
        return self.runs

    @property
    def work(self) -> int:
        return self.runs * len(self.tasks)

    @property
    def unrepeatable(self) -> str | None:
        return next(filter(None, (task.unrepeatable for task in self.tasks)), None)

    def lined_up(self, kept: Mapping[str, Any]) -> Plan:
        """Every kept contender must still be there, in any order. Others may have been added."""
        waiting = defaultdict[str, deque[int]](deque)
        for row, task in enumerate(self.tasks):
            waiting[_undigested(task.label)].append(row)
        rows = []
        for described in kept["contenders"]:
            if not (alike := waiting[_undigested(described["label"])]):
                return self
            # Users' functions may share a name, and then only their digests tell them apart.
            same = (row for row in alike if self.tasks[row].label == described["label"])
            row = next(same, alike[0])
            alike.remove(row)
            rows.append(row)
        rows += sorted(row for added in waiting.values() for row in added)
        return replace(self, places=sorted(range(len(rows)), key=rows.__getitem__))

    def capped(self, cap: int) -> Plan:
        return replace(self, runs=min(self.runs, cap))

    def announce(self, store: Store, prefix: str) -> None:
        store.note(f"{prefix}{ADJUSTMENTS_NOTE}", [task.adjustment for task in self._as_stored()])
        aliases = [task.alias for task in self.tasks]
        store.note(f"{prefix}{LINEUP_NOTE}", list(zip(self.places, aliases, strict=True)))
        now, sittings = time.time(), store.notes(f"{prefix}{SITTINGS_NOTE}").get("", {})
        for place in map(str, self.places):
            if (kept := store.count(f"{prefix}{place}")) < self.runs:
                sittings.setdefault(place, []).append([now, kept])
        store.note(f"{prefix}{SITTINGS_NOTE}", sittings)

    def carry_out(self, runner: Runner, prefix: str) -> None:
        runner.fill(self.kept_orders(runner.store, prefix), in_turn=True)

    def kept_orders(self, store: Store, prefix: str) -> list[Order]:
        return [
            Order(f"{prefix}{place}", task, self.seed, Purpose.BENCHMARK, self.runs, self.trace)
            for place, task in enumerate(self._as_stored())
        ]

    def _as_stored(self) -> list[Task]:
        by_place = dict(zip(self.places, self.tasks, strict=True))
        return [by_place[place] for place in range(len(by_place))]


def check_flag(name: str, value: object) -> bool:
    """Refuse anything but a bool, since the text "false" would count as true."""
    if not isinstance(value, bool):
        raise InputError(f"{name} must be true or false, not {quote(value)}")
    return value


def _undigested(label: str) -> str:
    return re.sub(r"#[0-9a-f]{8}", "", label)
