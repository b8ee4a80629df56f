"""The task of one algorithm running on one problem."""

import functools
from collections.abc import Callable, Hashable, Iterator, Mapping
from dataclasses import dataclass, replace
from operator import attrgetter
from typing import Any, cast

import numpy as np

from evomind.core.arrays import Integers
from evomind.core.randomness import Purpose
from evomind.games.protocol import Solver
from evomind.lab.columns import join_curves
from evomind.lab.kinds.problem.kind import Findings, write_improvements
from evomind.lab.task import Chunk, SolverTask, Task
from evomind.problems.optimize import Optimizer
from evomind.problems.problem import Problem
from evomind.spaces.spelling import write_genes

_NUMBERS = ("solved", "evaluations", "generations")
_REMARKS = ("seconds", "rechecks", "noisy", "cache_hits", "compiled")
_read_numbers, _read_remarks = attrgetter(*_NUMBERS), attrgetter(*_REMARKS)
_MOST_IDLE = 8

#: By its id, each of the latest tasks with its optimizer, which takes milliseconds to link.
_idle: dict[int, tuple[Task, Optimizer]] = {}


def make_runs(
    task: Task,
    new: Callable[[], Optimizer],
    seed: int,
    purpose: Purpose,
    runs: Integers,
    trace: int,
) -> Iterator[tuple[int, Any]]:
    """Each run's number and record, from the task's last optimizer or else from a `new` one."""
    kept = _idle.pop(id(task), None)
    optimizer = kept[1] if kept else new()
    yield from zip(runs.tolist(), optimizer.runs(seed, purpose, runs, trace), strict=True)
    if optimizer.is_all_ours:  # users' code may have changed by the next chunk
        _idle[id(task)] = task, optimizer
        for key in list(_idle)[:-_MOST_IDLE]:
            _idle.pop(key, None)


@dataclass(frozen=True)
class ProblemTask(SolverTask):
    """Gives the measures of `ProblemKind`, and `solved`, `genes` and `improvements`."""

    kind = "problem"

    problem: Problem
    solver: Solver

    def __post_init__(self) -> None:
        self.solver.check_problem(self.problem)

    @property
    def unrepeatable(self) -> str | None:
        return self.problem.unrepeatable or self.solver.unrepeatable

    @property
    def identity(self) -> Mapping[str, Any]:
        return {
            "problem": self.problem.label,
            "length": self.problem.space.length,
            "maximize": self.problem.maximize,
            "target": self.problem.target,
            "definition": self.problem.identity,
            "solver": self.solver.identity(self.problem),
        }

    def shortened(self, evaluations: int) -> Task:
        return replace(self, solver=self.solver.with_settings(budget=evaluations))

    @functools.cached_property
    def kernels(self) -> Hashable:
        return type(self.solver).__name__, self.problem.identity["function"]

    def run(self, seed: int, purpose: Purpose, indices: Integers, trace: int) -> Chunk:
        rows, curves = [], {}
        for run, record in make_runs(self, self.optimizer, seed, purpose, indices, trace):
            numbers, texts, traced = self._findings(record)
            rows.append(
                (*_read_numbers(record), *numbers.values(), *_read_remarks(record), *texts.values())
            )
            if traced:
                curves[run] = traced
        columns = zip(
            (*_NUMBERS, *numbers, *_REMARKS, *texts), zip(*rows, strict=True), strict=True
        )
        results = {
            name: np.fromiter(cells, object) if name in texts else np.array(cells)
            for name, cells in columns
        }
        return Chunk(results, join_curves(curves))

    def optimizer(self) -> Optimizer:
        """What makes the runs."""
        return Optimizer(cast(Any, self.solver).on_problem(self.problem), self.problem)

    def assist(self, *job: Any) -> Any:
        return self._assistant.assist(*job)

    @functools.cached_property
    def _assistant(self) -> Optimizer:
        return self.optimizer()

    def _findings(self, record: Any) -> Findings:
        """Improvements are kept for every run, since a user's algorithm cannot be played again."""
        texts = {
            "genes": write_genes(record.genes),
            "improvements": write_improvements(record.improvements),
        }
        return {"best": record.best}, texts, record.curves


@dataclass(frozen=True)
class FrontTask(ProblemTask):
    """Gives the measures of `FrontKind`, and each run's front."""

    kind = "front"

    def optimizer(self) -> Optimizer:
        from evomind.problems.fronts import FrontOptimizer  # moocore is slow to import

        return FrontOptimizer(cast(Any, self.solver).on_problem(self.problem), self.problem)

    def _findings(self, record: Any) -> Findings:
        from evomind.lab.kinds.problem.fronts import findings_of

        return findings_of(record, self.problem)
