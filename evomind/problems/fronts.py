"""Runs on a problem with several objectives. A run's front is the best of all that it evaluated."""

import bisect
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from evomind.core.arrays import Floats, Genes, Integers
from evomind.core.jit import work_clock
from evomind.core.lanes import copy_row
from evomind.core.members import kernel_method, lean, python_method
from evomind.core.structs import struct
from evomind.engine.driver import Goal
from evomind.engine.population import INFEASIBLE, Population
from evomind.problems.hypervolume import hypervolume, nondominated
from evomind.problems.noise import Rechecks
from evomind.problems.optimize import Optimizer, curves_of
from evomind.problems.staircase import put, span_of

#: With three objectives or more, the front is noted whenever the evaluations have grown by this
#: factor, and by this number. With two, each point is noted with its own evaluation.
_SPACING, _LEAST_STEP = 1.1, 10
_ROOM_IN_GENES = 1 << 17
_MOST_VERIFIED = 4


@dataclass(slots=True, eq=False)
class FrontRecord:
    """What one run found. All objectives are minimized here."""

    solved: bool  #: whether the hypervolume reached the target
    evaluations: int
    generations: int
    front: Floats  #: a row of objectives for each code, in the order of the first objective
    genes: Genes  #: for each row, the first code that had it
    last: Floats  #: the front of the last population
    #: A row for each point that was ever noted on the front: the evaluations, and the objectives.
    history: Floats
    seconds: float
    curves: Mapping[str, Sequence[float]]
    rechecks: int
    cache_hits: int
    noisy: bool
    compiled: bool


@struct
class _Archive(Goal):
    """Logs every feasible code, and now and then sifts out the dominated ones.

    That takes n log n steps, where comparing each code with the front would take n squared. In a
    plane the comparison is a binary search, so only the codes that join the front are logged.
    """

    genes: Genes
    points: Floats
    met: Integers  #: the evaluation that gave each row
    held: int
    stairs: Floats  #: in a plane, the first `steps` rows are the front
    steps: int
    last: Floats  #: the first `lasting` rows are the feasible ones of the latest generation
    lasting: int  #: or -1 before the first
    least: float  #: the lowest fitness, which falls for as long as no code is feasible
    gained: int  #: the last evaluation that is known to have improved anything
    due: int  #: the evaluation after which to sift
    is_eager: bool  #: whether every batch is sifted

    def begin(self, patience: int, target: Any, reference: Any) -> None:
        self.held, self.lasting, self.least, self.gained, self.due = 0, -1, math.inf, 0, 1
        self._patience, self._target, self._reference = patience or math.inf, target, reference
        self._is_plane, self.steps = self.points.shape[1] == 2, 0
        self._noted, self._next_note = 0, 1 << 62 if self._is_plane else 1
        self.history: list[Floats] = []
        self.is_reached = False

    @kernel_method
    def take_in(self, population: Population) -> int:
        search, fitness = population.search, population.fitness
        for row in range(len(fitness)):
            count = search.evaluations + row + 1
            if fitness[row] < self.least:
                self.least, self.gained = fitness[row], count
            if fitness[row] < INFEASIBLE and self._may_join(population.objectives[row], count):
                copy_row(self.genes, self.held, population.genes, row)
                for objective in range(self.points.shape[1]):
                    self.points[self.held, objective] = population.objectives[row, objective]
                self.met[self.held] = count
                self.held += 1
            is_last = self.is_eager and row == len(fitness) - 1
            if count >= self.due or self.held == len(self.met) or is_last:
                end, search.gains = self._sift(count), self.gained
                if end:
                    search.finished = True
                    return int(end - search.evaluations)
        return len(fitness)

    @lean
    def _may_join(self, point: Floats, count: int) -> bool:
        if len(point) > 2:
            return True
        first, stop = span_of(self.stairs, self.steps, point[0], point[1])
        if first >= 0:
            self.steps = put(self.stairs, self.steps, first, stop, point[0], point[1])
            self.gained = count
        return first >= 0

    @kernel_method
    def review(self, population: Population) -> None:
        if len(population) > len(self.last):
            self._widen(len(population))
        self.lasting = 0
        for row in range(len(population)):
            if population.fitness[row] < INFEASIBLE:
                for objective in range(self.last.shape[1]):
                    self.last[self.lasting, objective] = population.objectives[row, objective]
                self.lasting += 1

    @python_method
    def _widen(self, count: int) -> None:
        self.last = np.empty((count, self.last.shape[1]))

    @python_method
    def _sift(self, count: int) -> int:
        """Returns the evaluation at which the run ends, or 0 if it goes on."""
        if self._target is not None and self._reaches(self.held):
            self.held = bisect.bisect_left(range(self.held), True, 1, key=self._reaches)
            self.is_reached = True
            return int(self.met[self.held - 1])
        if not self._is_plane or self.held == len(self.met) or self._target is not None:
            self.keep_front(count, is_last=False)
        self.due = int(min(self._next_note, self.gained + self._patience))
        return count if count - self.gained >= self._patience else 0

    def _reaches(self, rows: int) -> bool:
        return bool(rows and hypervolume(self.points[:rows], self._reference) >= self._target)

    def keep_front(self, count: int, *, is_last: bool) -> None:
        if self._is_plane:
            self._note(count)
        rows = np.flatnonzero(nondominated(self.points[: self.held]))
        self.held = held = len(rows)
        for name in ("genes", "points", "met", "stairs"):
            old = new = getattr(self, name)
            if 2 * held > len(old):
                setattr(self, name, new := np.empty((3 * held, *old.shape[1:]), old.dtype))
            new[:held] = old[:held] if name == "stairs" else old.take(rows, axis=0)
        if held:  # nothing dominates the latest gain, or that would be a later one
            self.gained = int(self.met[held - 1])
        if not self._is_plane and (is_last or count >= self._next_note):
            self._note(count)
            self._next_note = max(int(count * _SPACING), count + _LEAST_STEP)

    def _note(self, count: int) -> None:
        new = slice(int(np.searchsorted(self.met[: self.held], self._noted, "right")), self.held)
        counts = self.met[new] if self._is_plane else np.full_like(self.met[new], count)
        self.history.append(np.column_stack((counts, self.points[new])))
        self._noted = count


class FrontOptimizer(Optimizer):
    """An algorithm, ready to make runs on a problem with several objectives."""

    def _new_goal(self) -> Any:
        space, width = self._problem.space, self._problem.objectives
        rows = max(_ROOM_IN_GENES // space.length, 64)
        return _Archive(
            genes=np.empty((rows, space.length), space.dtype),
            points=np.empty((rows, width)),
            met=np.empty(rows, np.int64),
            stairs=np.empty((rows, 2)),
            last=np.empty((0, width)),
            is_eager=self._problem.target is not None or self._driver.stagnant_generations > 0,
        )

    def _run(self, state: int, rng: Any, trace: bool) -> Any:
        started, driver, goal, problem = work_clock(), self._driver, self._goal, self._problem
        reference: Any = problem.reference and np.multiply(problem.signs, problem.reference)
        rechecks = self._begin(state, rng, trace, -math.inf)
        goal.begin(self._patience, problem.target, reference)
        with self._evolution.seeded():
            self._evolution.run()
            goal.keep_front(driver.evaluations, is_last=True)
            genes, front = goal.genes[: goal.held], goal.points[: goal.held]
            last = goal.last[: goal.lasting] if goal.lasting >= 0 else front
            if rechecks and goal.held:
                with self._evolution.blame:
                    genes, front, last = self._recheck_front(rechecks, genes, front, last)
        order, curves = (
            np.argsort(front[:, 0], kind="stable"),
            curves_of(driver.points, 0, 1) if trace else {},
        )
        return FrontRecord(
            solved=goal.is_reached and hypervolume(front, reference) >= (problem.target or 0),
            evaluations=driver.evaluations,
            generations=driver.generation,
            front=front[order],
            genes=genes[order],
            last=last[nondominated(last)],
            history=np.concatenate(goal.history),
            seconds=work_clock() - started,
            curves={name: curves[name] for name in curves if name not in ("best", "mean")},
            **self._remarks(rechecks),
        )

    def _recheck_front(
        self, rechecks: Rechecks, genes: Genes, front: Floats, last: Floats
    ) -> tuple[Genes, Floats, Floats]:
        """Under noise, a front is made of lucky draws, and each code is measured afresh."""
        if not rechecks.meets_noise(genes[0], front[0]):
            for row in range(0, len(front), len(front) // _MOST_VERIFIED + 1):
                self._verify(genes[row], front[row])
            return genes, front, last
        true = np.array([rechecks.mean(code) for code in genes])
        rows = np.flatnonzero(np.isfinite(true).all(axis=1))
        rows = rows[nondominated(true[rows])]
        lasts = [(last == point).all(axis=1).any() for point in front]
        return genes[rows], true[rows], true[np.isfinite(true).all(axis=1) & lasts]
