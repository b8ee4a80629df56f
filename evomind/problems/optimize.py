"""Runs of an algorithm on a problem."""

import functools
import logging
import math
import time
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, cast

import numpy as np

from evomind.algorithms.evolution import Configuration, Evolution
from evomind.core.arrays import Floats, Genes, Integers
from evomind.core.jit import kernel_part, work_clock
from evomind.core.lanes import copy_row
from evomind.core.members import kernel_method, python_method
from evomind.core.progress import report_share
from evomind.core.randomness import Purpose, Role, solver_rng, stream_states
from evomind.core.structs import struct
from evomind.engine.curves import Point
from evomind.engine.driver import Goal
from evomind.engine.population import INFEASIBLE, Population
from evomind.problems.costly import SLOW_SECONDS, CostlyFitness, Outcome, assist
from evomind.problems.noise import Find, Rechecks
from evomind.problems.problem import Problem

DEFAULT_BUDGET = 1_000_000
#: With several objectives, as in the papers. Such a run spends it all, and keeps its whole front.
FRONT_BUDGET = 25_000

_PROBES = 4
_STAGES = 68  # enough for the largest budget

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
    #: Those of the evaluations and rechecks that a slow function was spared.
    cache_hits: int = field(default=0, compare=False)
    compiled: bool = field(default=False, compare=False)


def usual_budget(problem: Problem) -> int:
    """The evaluations of a run, unless its algorithm has a budget of its own."""
    return DEFAULT_BUDGET if problem.objectives == 1 else FRONT_BUDGET


@kernel_part
def _stage(evaluations: float) -> int:
    """A run has two stages for each doubling of its evaluations."""
    return int(2 * math.log2(evaluations))


@struct
class _Target(Goal):
    """Keeps the best code and each improvement, and stops at the evaluation that is good enough."""

    best: Genes  #: a row for the best code, and one for a hit that waits to be confirmed
    leaders: Genes  #: if it `is_wary`: for each stage that improved, the best code at its end
    finds: Floats  #: the first `found` rows hold the evaluations and the value of an improvement
    found: int
    lowest: float  #: infeasible codes included, since less violation is progress too
    target: float
    patience: int
    last_chance: int  #: the evaluation that ends the run, unless it or an earlier one improves
    is_wary: bool  #: whether a hit may be luck
    is_reached: bool

    @kernel_method
    def take_in(self, population: Population) -> int:
        search, fitness = population.search, population.fitness
        for row in range(len(fitness)):
            value, count = fitness[row], search.evaluations + row + 1
            if value < self.lowest or value <= self.target:
                if value <= self.target:
                    copy_row(self.best, 1, population.genes, row)
                    self.is_reached = not self.is_wary or self._confirms(value)
                if value < self.lowest or self.is_reached:
                    self.lowest, self.last_chance = value, count + self.patience
                    if value < INFEASIBLE:
                        if self.found == len(self.finds):
                            self._make_room()
                        self.finds[self.found, 0] = count
                        self.finds[self.found, 1] = search.gains = value
                        self.found += 1
                        copy_row(self.best, 0, population.genes, row)
                        if self.is_wary:
                            copy_row(self.leaders, _stage(count), population.genes, row)
                if self.is_reached:
                    self.last_chance = count
            if count == self.last_chance:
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
        self._problem, self._sign = problem, problem.signs[0]
        self._patience = chosen.values.get("patience") or 0
        several = problem.objectives > 1
        self._driver = driver = chosen.driver(
            problem.space,
            cutoff=chosen.budget,
            maximizes=problem.maximize is True and not several,
            objectives=problem.objectives * several,
            reviews=several,
        )
        driver.signs, self._costly = problem.signs, cast(CostlyFitness | None, None)
        driver.fitness = self._fitness = problem.fitness(driver)
        if self._fitness.is_plain and not problem.built_in:
            driver.fitness = self._costly = CostlyFitness(self._fitness, problem.noisy, driver)
        self._own, self._evolution = driver.fitness, Evolution(chosen, driver)
        driver.goal = self._goal = self._new_goal()
        driver.listeners.append(lambda: report_share(driver.progress))
        self._is_verified = problem.built_in

    def runs(self, seed: int, purpose: Purpose, runs: Integers, trace: int) -> Iterator[Any]:
        """Make these runs, and trace those that are numbered below `trace`."""
        states = stream_states(seed, purpose, Role.SOLVER, runs).tolist()
        instances = self._problem.instances(self._fitness, seed, purpose, runs)
        for run, state, _ in zip(runs.tolist(), states, instances, strict=True):
            begin = state, functools.partial(solver_rng, seed, purpose, run), run < trace
            if not self._is_verified:
                self._try_first_codes(*begin)
            yield self._run(*begin)

    @property
    def is_all_ours(self) -> bool:
        """Whether no code of a user's takes part."""
        return self._problem.built_in and not self._evolution.users

    def assist(self, *job: Any) -> list[Outcome | None]:
        """In a worker, make some of the calls of a run that is under way elsewhere."""
        return assist(self._driver, self._fitness, *job)

    def _new_goal(self) -> Any:
        problem = self._problem
        return _Target(
            best=np.zeros((2, problem.space.length), problem.space.dtype),
            leaders=np.empty((_STAGES, problem.space.length), problem.space.dtype),
            finds=np.empty((64, 2)),
            target=-math.inf if problem.target is None else self._sign * problem.target,
            patience=self._patience or 1 << 62,
            is_wary=not problem.built_in,
        )

    def _run(self, state: int, rng: Any, trace: bool) -> Any:
        started, driver, goal, sign = work_clock(), self._driver, self._goal, self._sign
        goal.rechecks = rechecks = self._begin(state, rng, trace, goal.target)
        goal.found, goal.is_reached, goal.last_chance = 0, False, goal.patience
        goal.lowest = driver.gains = math.inf
        with self._evolution.seeded():
            self._evolution.run()
            finds = [(int(count), value) for count, value in goal.finds[: goal.found].tolist()]
            if rechecks and finds:
                with self._evolution.blame:
                    finds = self._recheck(rechecks, finds)
        best = finds[-1][1] if finds else math.inf
        is_cut = driver.evaluations in (driver.cutoff, goal.last_chance)
        points = (
            _with_finds(driver.points, finds) if rechecks and rechecks.is_noisy else driver.points
        )
        return RunRecord(
            solved=goal.is_reached,
            evaluations=driver.evaluations,
            generations=driver.generation,
            best=sign * best,
            genes=self._problem.space.reported(goal.best[0]) if best < math.inf else (),
            seconds=work_clock() - started,
            improvements=[(count, sign * value) for count, value in finds],
            curves=curves_of(points, best, sign, is_cut=is_cut) if trace else {},
            **self._remarks(rechecks),
        )

    def _begin(self, state: int, rng: Any, trace: bool, target: float) -> Rechecks | None:
        self._driver.begin(state, rng, trace)
        if self._problem.built_in:
            return None
        rechecks = Rechecks(self._driver, target, self._problem.noisy)
        if costly := self._costly:
            costly.begin(state, rechecks.repeats)
            rechecks.doubt = costly.doubt
            if self._driver.fitness is self._own and costly.is_plain:
                costly.stop_at(target, rechecks.foresee)
        return rechecks

    def _remarks(self, rechecks: Rechecks | None) -> dict[str, Any]:
        """What any record says of how its run was made."""
        return {
            "rechecks": rechecks.evaluations if rechecks else 0,
            "noisy": bool(rechecks and rechecks.is_noisy),
            "cache_hits": self._costly.hits if self._costly else 0,
            "compiled": self._evolution.is_compiled,
        }

    def _recheck(self, rechecks: Rechecks, finds: list[Find]) -> list[Find]:
        """The improvements, which under noise are fresh means and not the lucky draws."""
        code, (count, value) = self._goal.best[0], finds[-1]
        if not self._goal.is_reached:
            rechecks.meets_noise(code, value)
        if rechecks.is_noisy:
            ends = {_stage(at): at for at, _ in finds}
            leaders = [(at, self._goal.leaders[stage]) for stage, at in ends.items()]
            finds, code[:] = rechecks.progress(leaders)
        else:
            if rechecks.repaired is not None:
                code[:] = rechecks.repaired
            self._verify(code, value)
        if self._goal.is_reached and count == 1:
            self._suspect_the_direction()
        return finds

    @property
    def _is_repeatable(self) -> bool:
        """Whether a compiled function draws nothing at random, and stands under no decorator."""
        return self._driver.fitness is self._own and not getattr(self._fitness, "draws", False)

    def _verify(self, code: Genes, value: Any) -> None:
        if self._is_repeatable:
            self._fitness.verify(code, value)

    def _try_first_codes(self, state: int, rng: Any, _: bool) -> None:
        """Refuse at once a compiled function that Python works out differently, and time it."""
        self._is_verified, driver, slow = True, self._driver, 0
        if self._fitness.is_plain:
            return
        driver.begin(state, rng)
        with self._evolution.seeded(), self._evolution.blame:
            for code in driver.random(_PROBES).genes:
                started = time.thread_time()
                value = Rechecks(driver, -math.inf).fresh(code, 1)[0]
                slow += time.thread_time() - started > SLOW_SECONDS
                if np.isfinite(value).all():
                    self._verify(code, value)
        # The first probes may have waited for the compiler.
        if slow >= _PROBES - 1 and self._is_repeatable:
            self._costly = CostlyFitness(self._fitness, self._problem.noisy, driver)
            driver.fitness = self._own = self._costly

    def _suspect_the_direction(self) -> None:
        problem, rechecks = self._problem, Rechecks(self._driver, -math.inf)
        if problem.label in _warned:
            return
        if self._costly:
            self._costly.stop_at(-math.inf, rechecks.foresee)
        codes = self._driver.random(_PROBES).genes
        if all(rechecks.fresh(code, 1)[0] <= self._goal.target for code in codes):
            _warned.add(problem.label)
            _log.warning(
                "On %s the first code already meets the target, as random codes do. If %s values "
                "are better, set maximize=%s.",
                problem.label,
                "lower" if problem.maximize else "higher",
                not problem.maximize,
            )


def _with_finds(points: list[Point], finds: list[Find]) -> list[Point]:
    """The points, each with the value that the run had reached by then."""
    values = [math.inf, *(value for _, value in finds)]
    places = np.searchsorted([at for at, _ in finds], [p.evaluations for p in points], "right")
    return [point._replace(gains=values[i]) for point, i in zip(points, places, strict=True)]


def curves_of(
    points: list[Point], best: float, sign: float, *, is_cut: bool = True
) -> dict[str, Sequence[float]]:
    """The curves of a run whose best value, minimized, was `best`.

    If it `is_cut` in mid-generation, its last point saw only some children, and no population.
    """
    if is_cut and len(points) > 1:
        *whole, last = points
        standing = whole[-1]
        # A lone individual is sure to give way to a better child.
        is_lone = whole[0].evaluations == 1 and standing.mean == standing.best
        mean = min(standing.mean, last.best) if is_lone else standing.mean
        points = [*whole, last._replace(mean=mean, diversity=standing.diversity)]
    names = dict.fromkeys(name for point in points for name in point.recorded)
    return {
        "generation": [point.generation + 1 for point in points],
        "evaluations": [point.evaluations for point in points],
        "best": [sign * max(point.gains, best) for point in points],
        "mean": [sign * point.mean for point in points],
        "diversity": [point.diversity for point in points],
        **{name: tuple(point.recorded.get(name, math.nan) for point in points) for name in names},
    }
