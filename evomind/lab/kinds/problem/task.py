"""The task of one algorithm running on one problem."""

import functools
import json
from collections.abc import Hashable, Mapping
from dataclasses import dataclass, replace
from typing import Any, cast

import numpy as np

from evomind.core.arrays import Integers
from evomind.core.randomness import Purpose
from evomind.games.protocol import Solver
from evomind.lab.columns import Columns, join_columns
from evomind.lab.task import Chunk, Task
from evomind.problems.optimize import Optimizer, RunRecord
from evomind.problems.problem import Problem
from evomind.spaces.spelling import write_genes

_NUMBERS = (
    "solved",
    "evaluations",
    "generations",
    "best",
    "seconds",
    "rechecks",
    "noisy",
    "compiled",
)


@dataclass(frozen=True)
class ProblemTask(Task):
    """Gives the measures of `ProblemKind`, and `solved`, `genes` and `improvements`."""

    kind = "problem"

    problem: Problem
    solver: Solver

    def __post_init__(self) -> None:
        self.solver.check_problem(self.problem)

    @property
    def label(self) -> str:
        return self.solver.label

    @property
    def text(self) -> str:
        return self.solver.text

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
        rows, curves, solver = [], [], cast(Any, self.solver)
        records = Optimizer(solver.on_problem(self.problem), self.problem).runs(
            seed, purpose, indices, trace
        )
        for run, record in zip(indices.tolist(), records, strict=True):
            rows.append(_row(record))
            if record.curves:
                curves.append(_curves(run, record))
        results = {name: np.array([row[name] for row in rows]) for name in _NUMBERS}
        for name in ("genes", "improvements"):
            results[name] = np.array([row[name] for row in rows], object)
        return Chunk(results, join_columns(curves))


def _row(record: RunRecord) -> dict[str, Any]:
    """Improvements are kept for every run, since a user's algorithm cannot be played again."""
    improvements = record.improvements
    return {
        **{name: getattr(record, name) for name in _NUMBERS},
        "genes": write_genes(record.genes),
        "improvements": json.dumps(improvements, separators=(",", ":")),
    }


def _curves(run: int, record: RunRecord) -> Columns:
    curves = {name: np.asarray(values) for name, values in record.curves.items()}
    return {"run": np.full(len(curves["generation"]), run), **curves}
