"""The solver `baseball-ga` on the problem `baseball`, named and counted as its source does."""

import functools
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from evomind.core.arrays import Integers
from evomind.core.randomness import Purpose
from evomind.games.drawing import draw_secrets
from evomind.lab.columns import join_curves
from evomind.lab.kinds.problem.task import make_runs
from evomind.lab.task import Chunk, Task
from evomind.problems.baseball.runs import BaseballOptimizer, as_text, endings
from evomind.problems.baseball.settings import BaseballGA


@dataclass(frozen=True)
class BaseballTask(Task):
    """The source scores the whole generation that holds the goal, so its evaluations all count."""

    kind = "baseball"

    ga: BaseballGA

    @property
    def label(self) -> str:
        return self.ga.label

    @property
    def identity(self) -> Mapping[str, Any]:
        return self.ga.model_dump(mode="json")

    def run(self, seed: int, purpose: Purpose, indices: Integers, trace: int) -> Chunk:
        # Numbers only: an object for each run would set off the garbage collector.
        bests, counts, curves, new = [], [], {}, functools.partial(BaseballOptimizer, self.ga)
        for run, (best, count, traced) in make_runs(self, new, seed, purpose, indices, trace):
            bests.append(best)
            counts.append(count)
            if traced:
                curves[run] = traced
        ending = endings(self.ga, np.array(bests), generations := np.array(counts))
        results = {
            "goal": as_text(draw_secrets(self.ga.game, seed, purpose, indices)).astype(object),
            "solved": ending == "solved",
            "ending": ending.astype(object),
            "generations": generations,
            "evaluations": self.ga.evaluations(generations),
            "compiled": np.ones(len(indices), bool),
        }
        return Chunk(results, join_curves(curves))
