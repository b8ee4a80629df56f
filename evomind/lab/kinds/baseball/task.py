"""The solver `baseball-ga` on the problem `baseball`, named and counted as its source does."""

import functools
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, cast

import numpy as np

from evomind.core.arrays import Integers
from evomind.core.randomness import Purpose, Role, stream_states
from evomind.engine.population import Population
from evomind.games.drawing import draw_secrets
from evomind.lab.columns import Columns, join_columns
from evomind.lab.kinds.problem.task import ProblemTask
from evomind.lab.task import Chunk, Task
from evomind.problems.baseball.settings import BaseballGA
from evomind.problems.baseball.traced import Follower, as_text
from evomind.problems.optimize import Optimizer
from evomind.solvers import make_solver

# A curve holds every generation up to here, then one in every 2% more, and the last.
_DENSE_GENERATIONS, _THINNING = 500, 1.02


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

    @functools.cached_property
    def general(self) -> ProblemTask:
        """The same runs, as a benchmark on the problem makes them."""
        solver = make_solver("baseball-ga").with_settings(**self.ga.solver_keys)
        return ProblemTask(self.ga.problem, solver)

    def run(self, seed: int, purpose: Purpose, indices: Integers, trace: int) -> Chunk:
        # A sweep keeps no improvements, and spelling them out would take a fifth of its time.
        problem = self.general.problem
        chosen = cast(Any, self.general.solver).on_problem(problem)
        records = Optimizer(chosen, problem).runs(seed, purpose, indices, trace=0)
        outcomes = [(record.solved, record.generations, record.compiled) for record in records]
        solved, generations, compiled = map(np.array, zip(*outcomes, strict=True))
        goals = draw_secrets(self.ga.game, seed, purpose, indices)
        endings = np.where(generations == self.ga.max_generations, "limit", "stuck")
        results = {
            "goal": as_text(goals).astype(object),
            "solved": solved,
            "ending": np.where(solved, "solved", endings).astype(object),
            "generations": generations,
            "evaluations": self.ga.evaluations(generations),
            "compiled": compiled,
        }
        traced = indices[indices < trace]
        states = stream_states(seed, purpose, Role.SOLVER, traced)[:, None]
        runs = map(Follower(self.ga).follow, goals, states) if len(traced) else ()
        return Chunk(results, join_columns(list(map(self._curve, traced, runs))))

    def _curve(self, run: int, populations: Iterable[Population]) -> Columns:
        """A benchmark's curves end at the very gene that hits, and would lack the last mean."""
        kept, latest = {}, 0
        for generation, population in enumerate(populations, 1):
            if generation <= _DENSE_GENERATIONS or generation >= latest * _THINNING:
                kept[latest := generation] = population
        kept[generation] = population
        generations, members = np.array(list(kept)), kept.values()
        return {
            "run": np.full(len(kept), run),
            "generation": generations,
            "evaluations": self.ga.evaluations(generations),
            "best": np.array([-int(each.fitness.min()) for each in members]),
            "mean": np.array([0 - each.fitness.mean() for each in members]),
            "diversity": np.array([each.search.space.diversity(each.genes) for each in members]),
        }
