"""The number-baseball GA as a task of the laboratory."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, cast

import numpy as np

from evomind.core.arrays import Genes, Integers, Words
from evomind.core.randomness import Purpose, Role, stream_states
from evomind.engine.population import Population
from evomind.games.drawing import draw_secrets
from evomind.lab.columns import Columns
from evomind.lab.task import Chunk, Task
from evomind.problems.baseball.settings import BaseballGA
from evomind.problems.baseball.traced import as_text, follow_run
from evomind.problems.optimize import Optimizer
from evomind.solvers import make_solver

# A curve holds every generation up to here, then one in every 2% more, and the last.
_DENSE_GENERATIONS = 500
_THINNING = 1.02


@dataclass(frozen=True)
class BaseballTask(Task):
    """Run i evolves toward the i-th random goal."""

    kind = "baseball"

    ga: BaseballGA

    @property
    def label(self) -> str:
        return self.ga.label

    @property
    def identity(self) -> Mapping[str, Any]:
        return self.ga.model_dump(mode="json")

    def run(self, seed: int, purpose: Purpose, indices: Integers, trace: int) -> Chunk:
        goals, problem = self._draw(seed, purpose, indices)[0], self.ga.problem
        chosen = (
            cast(Any, make_solver("baseball-ga"))
            .with_settings(**self.ga.solver_keys)
            .on_problem(problem)
        )
        records = list(Optimizer(chosen, problem).runs(seed, purpose, indices, trace=0))
        generations = np.array([record.generations for record in records])
        solved = np.array([record.solved for record in records])
        endings = np.where(generations == self.ga.max_generations, "limit", "stuck")
        results = {
            "goal": as_text(goals).astype(object),
            "solved": solved,
            "ending": np.where(solved, "solved", endings).astype(object),
            "generations": generations,
            "evaluations": self.ga.evaluations(generations),
        }
        traced = indices[indices < trace]
        runs = zip(traced, self.watch(seed, purpose, traced), strict=True)
        curves = [self._curve(run, populations) for run, populations in runs]
        names = curves[0] if curves else ()
        return Chunk(results, {name: np.concatenate([c[name] for c in curves]) for name in names})

    def watch(
        self, seed: int, purpose: Purpose, indices: Integers
    ) -> Iterator[Iterator[Population]]:
        """The same runs one by one: for each, its generations."""
        goals, states = self._draw(seed, purpose, indices)
        for place, goal in enumerate(goals):
            yield follow_run(self.ga, goal, states[place : place + 1])

    def _draw(self, seed: int, purpose: Purpose, indices: Integers) -> tuple[Genes, Words]:
        goals = draw_secrets(self.ga.game, seed, purpose, indices)
        return goals, stream_states(seed, purpose, Role.SOLVER, indices)

    def _curve(self, run: int, populations: Iterable[Population]) -> Columns:
        kept = _thin(populations)
        generations = np.array(list(kept))
        shapes = [
            (each.fitness.min(), each.fitness.mean(), each.search.space.diversity(each.genes))
            for each in kept.values()
        ]
        best, mean, diversity = np.transpose(shapes)
        return {
            "run": np.full(len(kept), run),
            "generation": generations,
            "evaluations": self.ga.evaluations(generations),
            "best": -best.astype(np.int64),
            "mean": 0 - mean,
            "diversity": diversity,
        }


def _thin(populations: Iterable[Population]) -> dict[int, Population]:
    kept, latest = {}, 0
    for generation, population in enumerate(populations, 1):
        if generation <= _DENSE_GENERATIONS or generation >= latest * _THINNING:
            kept[latest := generation] = population
    return kept | {generation: population}
