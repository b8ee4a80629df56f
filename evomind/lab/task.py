"""The one thing that the laboratory can run: a task, whose numbered runs give columns."""

import functools
from abc import ABC, abstractmethod
from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field
from typing import Any, ClassVar

from evomind.core.arrays import Integers
from evomind.core.randomness import Purpose
from evomind.core.software import stamp
from evomind.games.protocol import Solver
from evomind.lab.columns import Columns
from evomind.lab.kind import Kind, kind_named


@dataclass(frozen=True)
class Chunk:
    """What some consecutive runs gave.

    `results` has a row per run, and always a boolean column `solved`. `traces` has any number of
    rows per traced run, in the order of the runs, with the run's index in a column `run`.
    """

    results: Columns
    traces: Columns = field(default_factory=dict)


class Task(ABC):
    """One contender on one problem: a solver on a board, a GA at one pressure, and so on.

    Run i must depend on `(seed, purpose, i)` alone, and tasks that are compared must meet the same
    problem in run i. A task travels to a worker by cloudpickle and stays there between chunks,
    so it may remember things that do not change its results.
    """

    #: The family of tasks whose columns are alike, by its name in `KINDS`.
    kind: ClassVar[str]

    @property
    @abstractmethod
    def label(self) -> str:
        """The name in tables and legends."""

    @property
    @abstractmethod
    def identity(self) -> Mapping[str, Any]:
        """All that decides the results, as JSON values. A folder refuses any other."""

    @abstractmethod
    def run(self, seed: int, purpose: Purpose, indices: Integers, trace: int) -> Chunk:
        """Play the consecutive runs `indices`, with traces for those numbered below `trace`."""

    @functools.cached_property
    def declared(self) -> Kind:
        """What this task's kind declares for it. A stored series gives the same."""
        return kind_named(self.kind)(self.identity)

    @property
    def adjustment(self) -> str | None:
        """The name of the estimate by which the runs' adjusted columns remove luck, if they do."""
        return None

    @property
    def text(self) -> str:
        """What names this contender on the command line."""
        return self.label

    @property
    def alias(self) -> str | None:
        """The short name that outputs show in place of the label, if it was given one."""
        return None

    @property
    def unrepeatable(self) -> str | None:
        """Why the command line cannot name this task, if it cannot."""
        return None

    def shortened(self, evaluations: int) -> "Task | None":
        """A form of this task whose runs stop after about so many evaluations, if there is one."""
        return None

    @property
    def census(self) -> int | None:
        """How many runs cover every case, if they owe nothing to chance: their mean is exact."""
        return None

    @property
    def kernels(self) -> Hashable:
        """Equal for tasks that use the same kernels. One run of each compiles before workers do."""
        return type(self)

    def on_threads(self, jobs: int) -> "Task | None":
        """A form of this task that gives the same results faster in one process, if there is one.

        It gets large chunks and `jobs` threads, and no worker processes.
        """
        return None

    def assist(self, *job: Any) -> Any:
        """In a worker, do a job that a run has given to its `offered_helpers`."""
        raise NotImplementedError

    def describe(self) -> dict[str, Any]:
        """The task as a store keeps it."""
        described = {"label": self.label, "census": self.census, "settings": dict(self.identity)}
        described["stamp"] = dict(stamp())
        return described | ({"adjustment": self.adjustment} if self.adjustment else {})


class SolverTask(Task):
    """A task whose contender is a solver."""

    solver: Solver

    @property
    def label(self) -> str:
        return self.solver.label

    @property
    def text(self) -> str:
        return self.solver.text

    @property
    def alias(self) -> str | None:
        return self.solver.alias

    @property
    def unrepeatable(self) -> str | None:
        return self.solver.unrepeatable
