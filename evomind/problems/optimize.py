"""Runs of an algorithm on a problem."""

import functools
import logging
import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from evomind.algorithms.evolution import Configuration, Evolution
from evomind.core.arrays import Floats, Genes, Integers
from evomind.core.jit import work_clock
from evomind.core.lanes import copy_row
from evomind.core.members import kernel_method, python_method
from evomind.core.progress import report_share
from evomind.core.randomness import Purpose, Role, solver_rng, stream_states
from evomind.core.structs import struct
from evomind.engine.driver import Goal, Point
from evomind.engine.population import INFEASIBLE, Population
from evomind.problems.noise import Rechecks
from evomind.problems.problem import Problem

DEFAULT_BUDGET = 1_000_000

_PROBES = 4

_log = logging.getLogger(__name__)
_warned: set[str] = set()


@dataclass(slots=True)
class RunRecord:
    """What one run found. Values are in the problem's own direction."""

    solved: bool  #: whether it reached the target; without a target, False
    evaluations: int  #: up to and including the one that reached the target
    generations: int  #: the first population is generation 1
    best: float  #: infinite if no code was feasible; under noise, a mean of fresh evaluations
    genes: Any  #: the first code that had the best value, if any was feasible
    seconds: float = field(compare=False)
    #: `(evaluations, value)` for each code that beat all before it.
    improvements: Sequence[tuple[int, float]] = field(repr=False)
    #: If traced: `generation`, `evaluations`, `best` (so far), `mean`, `diversity` and added ones.
    curves: Mapping[str, Sequence[float]] = field(repr=False)
    rechecks: int = 0  #: the evaluations that tested for noise, or averaged it out
    noisy: bool = False
    compiled: bool = field(default=False, compare=False)


@struct
class _Target(Goal):
    """Keeps the best code and each improvement, and stops at the evaluation that is good enough."""

    best: Genes  #: a row for the best code, and one for a hit that waits to be confirmed
    finds: Floats  #: the first `found` rows hold the evaluations and the value of an improvement
    found: int
    lowest: float
    target: float
    is_wary: bool  #: whether a hit may be luck
    is_reached: bool

    @kernel_method
    def take_in(self, population: Population) -> int:
        search, fitness = population.search, population.fitness
        for row in range(len(fitness)):
            value = fitness[row]
            if value < self.lowest or value <= self.target:
                if value <= self.target:
                    copy_row(self.best, 1, population.genes, row)
                    self.is_reached = not self.is_wary or self._confirms(value)
                if value < self.lowest or self.is_reached:
                    if self.found == len(self.finds):
                        self._make_room()
                    self.finds[self.found, 0] = search.evaluations + row + 1
                    self.finds[self.found, 1] = self.lowest = search.gains = value
                    self.found += 1
                    copy_row(self.best, 0, population.genes, row)
                if self.is_reached:
                    search.finished = True
                    return row + 1
        return len(fitness)

    @python_method
    def _confirms(self, value: float) -> bool:
        return bool(self.rechecks.confirms(self.best[1], value))

    @python_method
    def _make_room(self) -> None:
        self.finds = np.concatenate((self.finds, self.finds))


class Optimizer:
    """An algorithm, ready to make runs on a problem."""

    def __init__(self, chosen: Configuration, problem: Problem) -> None:
        self._problem, self._sign = problem, -1.0 if problem.maximize else 1.0
        driver = chosen.driver(problem.space, cutoff=chosen.budget, maximizes=problem.maximize)
        driver.fitness = self._fitness = problem.fitness(driver)
        self._driver, self._evolution = driver, Evolution(chosen, driver)
        driver.goal = self._goal = _Target(
            best=np.zeros((2, problem.space.length), problem.space.dtype),
            finds=np.empty((64, 2)),
            target=-math.inf if problem.target is None else self._sign * problem.target,
            is_wary=not problem.built_in,
        )
        driver.listeners.append(lambda: report_share(driver.progress))
        self._is_verified = problem.built_in

    def runs(self, seed: int, purpose: Purpose, runs: Integers, trace: int) -> Iterator[RunRecord]:
        """Make these runs, and trace those that are numbered below `trace`."""
        states = stream_states(seed, purpose, Role.SOLVER, runs).tolist()
        instances = self._problem.instances(self._fitness, seed, purpose, runs)
        for run, state, _ in zip(runs.tolist(), states, instances, strict=True):
            begin = state, functools.partial(solver_rng, seed, purpose, run), run < trace
            if not self._is_verified:
                self._verify_first_codes(*begin)
            yield self._run(*begin)

    def _run(self, state: int, rng: Any, trace: bool) -> RunRecord:
        started, driver, goal, sign = work_clock(), self._driver, self._goal, self._sign
        driver.begin(state, rng, trace)
        goal.found, goal.is_reached = 0, False
        goal.lowest, driver.gains = INFEASIBLE, math.inf
        if goal.is_wary:
            goal.rechecks = Rechecks(driver, goal.target)
            if driver.fitness is self._fitness and self._fitness.is_plain:
                self._fitness.target, self._fitness.confirms = goal.target, goal.rechecks.foresee
        with self._evolution.seeded():
            self._evolution.run()
            finds = goal.finds[: goal.found].tolist()
            if goal.is_wary and finds:
                with self._evolution.blame:
                    finds = self._recheck(finds)
        best = finds[-1][1] if finds else math.inf
        return RunRecord(
            solved=goal.is_reached,
            evaluations=driver.evaluations,
            generations=driver.generation,
            best=sign * best,
            genes=self._problem.space.reported(goal.best[0]) if best < math.inf else (),
            seconds=work_clock() - started,
            improvements=[(int(count), sign * value) for count, value in finds if value < math.inf],
            curves=_curves(driver.points, best, sign) if trace else {},
            rechecks=goal.rechecks.evaluations if goal.is_wary else 0,
            noisy=goal.is_wary and goal.rechecks.is_noisy,
            compiled=self._evolution.is_compiled,
        )

    def _recheck(self, finds: list[list[float]]) -> list[list[float]]:
        """The improvements up to the best code's true value, without any luckier draws."""
        goal, (count, value) = self._goal, finds[-1]
        rechecks, code = goal.rechecks, goal.best[0]
        worth = rechecks.worth(code, value)
        code[:] = rechecks.repaired
        if goal.is_reached and count == 1:
            self._suspect_the_direction()
        if rechecks.is_noisy:
            return [*(find for find in finds[:-1] if find[1] > worth), [count, worth]]
        if self._driver.fitness is self._fitness and not getattr(self._fitness, "draws", False):
            self._fitness.verify(code, value)
        return finds

    def _verify_first_codes(self, state: int, rng: Any, _: bool) -> None:
        """Refuse at once a compiled function that Python works out differently."""
        self._is_verified, driver = True, self._driver
        if not self._fitness.is_plain:
            driver.begin(state, rng)
            with self._evolution.seeded(), self._evolution.blame:
                for code in driver.random(_PROBES).genes:
                    rechecks = Rechecks(driver, -math.inf)
                    value = float(rechecks.fresh(code, 1)[0])
                    if value < math.inf and not getattr(self._fitness, "draws", False):
                        self._fitness.verify(code, value)

    def _suspect_the_direction(self) -> None:
        problem, rechecks = self._problem, Rechecks(self._driver, -math.inf)
        if problem.label in _warned:
            return
        self._fitness.target, codes = -math.inf, self._driver.random(_PROBES).genes
        if all(rechecks.fresh(code, 1)[0] <= self._goal.target for code in codes):
            _warned.add(problem.label)
            _log.warning(
                "On %s the first code already meets the target, as random codes do. If %s values "
                "are better, set maximize=%s.",
                problem.label,
                "lower" if problem.maximize else "higher",
                not problem.maximize,
            )


def optimize(
    algorithm: Any, problem: Problem, seed: int, purpose: Purpose, run: int, trace: bool = False
) -> RunRecord:
    """Run an `Algorithm` once. It has passed its `check_problem`."""
    optimizer = Optimizer(algorithm.on_problem(problem), problem)
    return next(optimizer.runs(seed, purpose, np.array([run]), (run + 1) * trace))


def _curves(points: list[Point], best: float, sign: float) -> dict[str, Sequence[float]]:
    names = dict.fromkeys(name for point in points for name in point.recorded)
    return {
        "generation": [point.generation + 1 for point in points],
        "evaluations": [point.evaluations for point in points],
        "best": [sign * max(point.gains, best) for point in points],
        "mean": [sign * point.mean for point in points],
        "diversity": [point.diversity for point in points],
        **{name: tuple(point.recorded.get(name, math.nan) for point in points) for name in names},
    }
