"""One run of an algorithm on a problem."""

import functools
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from evomind.core.arrays import Floats, Genes
from evomind.core.jit import work_clock
from evomind.core.randomness import Purpose, kernel_state, solver_rng
from evomind.core.seeding import seeded_globals
from evomind.evolution.algorithm import Heuristic
from evomind.evolution.population import Population
from evomind.evolution.problem import BuiltInProblem, Objective, Problem
from evomind.evolution.runs import Program, is_compiling, program_of
from evomind.evolution.search import Finished, Search, Stagnation
from evomind.evolution.steps import compiled_twin
from evomind.evolution.target_loop import SCORING, Hunt, Scoring, advance_to_target
from evomind.evolution.tracing import Point, recorded_curves

DEFAULT_BUDGET = 1_000_000

_IMPROVEMENTS_PER_CALL = 256


@dataclass(frozen=True)
class RunRecord:
    """What one run found. Values are in the problem's own direction."""

    solved: bool  #: whether it reached the target; without a target, False
    evaluations: int  #: up to and including the one that reached the target
    generations: int  #: the first population is generation 1
    best: float
    genes: tuple[int, ...]  #: the first code that had the best value
    seconds: float = field(compare=False)
    #: `(evaluations, value)` for each code that beat all before it.
    improvements: Sequence[tuple[int, float]] = field(repr=False)
    #: If traced: `generation`, `evaluations`, `best` (so far), `mean`, `diversity` and added ones.
    curves: Mapping[str, Sequence[float]] = field(repr=False)


class _Compiled(NamedTuple):
    """An algorithm and a problem as the compiled loop takes them."""

    program: Program
    address: int
    setting: int


class TargetSearch(Search):
    """Stops at the very evaluation that reaches the target, or that spends the budget."""

    objective: Objective  #: what `run` evaluates with

    def __init__(self, problem: Problem, rng: np.random.Generator, **options: Any) -> None:
        super().__init__(problem.space, self._measure, rng, kernel_state(rng), **options)
        self.sign = -1.0 if problem.maximize else 1.0
        self.goal = -math.inf if problem.target is None else self.sign * problem.target
        self.lowest = math.inf
        self.best_genes: tuple[int, ...] = ()
        self.improvements: list[tuple[int, float]] = []

    @property
    def gains(self) -> float:
        return self.sign * self.lowest

    def hunt(self, compiled: _Compiled, optimum: Genes) -> None:
        """Do what `run` does, in the compiled loop."""
        run = compiled.program.new_run(self.state, trace=self.tracer is not None)
        finds = np.empty((len(run.children) + _IMPROVEMENTS_PER_CALL, 2))
        best_genes = np.empty((1, self.space.length), np.uint8)
        hunt = Hunt(compiled.address, compiled.setting, optimum, -self.goal, best_genes, finds)
        tally = run.tallies[0]
        while not tally.finished:
            best, noted = advance_to_target(run, hunt, self.gains)
            self.lowest = -best
            self.improvements += [(int(count), value) for count, value in finds[:noted].tolist()]
            if self.tracer:
                self.tracer.points += compiled.program.read_points(run)
        self.evaluations, self.generation = int(tally.evaluations), int(tally.generation)
        self.best_genes = tuple(best_genes[0].tolist())

    def _measure(self, population: Population) -> Floats:
        genes, room = population.genes, self.budget - self.evaluations
        fitness = self.sign * self.objective(
            population if len(genes) <= room else Population(genes[:room], self)
        )
        if fitness[fitness.argmin()] < self.lowest:
            fitness = self._note_improvements(population, fitness)
        self.evaluations += len(fitness)
        if self.lowest <= self.goal or self.evaluations == self.budget:
            if self.tracer:
                last = Population(genes[: len(fitness)], self, fitness)
                self.tracer.record(last, self.gains, is_last=True)
            raise Finished
        return fitness

    def _note_improvements(self, population: Population, fitness: Floats) -> Floats:
        """Returns the fitness, cut off after the first code that reaches the target."""
        for row in np.flatnonzero(fitness < self.lowest).tolist():
            if fitness[row] < self.lowest:
                self.lowest, best_row = float(fitness[row]), row
                self.improvements.append((self.evaluations + row + 1, self.gains))
                if self.lowest <= self.goal:
                    fitness = fitness[: row + 1]
                    break
        self.best_genes = tuple(population.genes[best_row].tolist())
        return fitness


def settle(algorithm: Heuristic, problem: Problem) -> Heuristic:
    """The algorithm with every key as it applies on a problem."""
    limits = {"budget": DEFAULT_BUDGET, "stagnation": 0}
    return algorithm.settled(limits | algorithm.defaults(problem.space))


def optimize(
    algorithm: Any, problem: Problem, seed: int, purpose: Purpose, run: int, trace: bool = False
) -> RunRecord:
    """Run an algorithm once. It has passed its `check_problem`."""
    started, compiled = work_clock(), None
    if is_compiling() and isinstance(problem, BuiltInProblem) and algorithm.built_in:
        algorithm, compiled = _prepare(algorithm, problem)
    else:
        algorithm = algorithm.on_problem(problem)
    rng, stagnation = solver_rng(seed, purpose, run), Stagnation(algorithm.stagnation)
    search = TargetSearch(problem, rng, budget=algorithm.budget, stagnation=stagnation, trace=trace)
    if compiled and isinstance(problem, BuiltInProblem):
        search.hunt(compiled, problem.optimum(seed, purpose, run))
    else:
        search.objective = problem.objective(seed, purpose, run)
        with seeded_globals(rng, needed=not problem.built_in):
            search.run(algorithm)
    return RunRecord(
        solved=search.lowest <= search.goal,
        evaluations=search.evaluations,
        generations=search.generation + 1,
        best=search.gains,
        genes=search.best_genes,
        seconds=work_clock() - started,
        improvements=search.improvements,
        curves=_curves(search.tracer.points, search.sign) if search.tracer else {},
    )


@functools.lru_cache(maxsize=64)
def _prepare(algorithm: Any, problem: BuiltInProblem) -> tuple[Any, _Compiled | None]:
    """The settled algorithm, and its compiled form. Remembered, as a run can take less time."""
    settled = algorithm.on_problem(problem)
    scoring: Scoring | None = compiled_twin(problem.family, "value", "scoring")
    limits = settled.budget, Stagnation(settled.stagnation)
    if scoring is None or (program := program_of(settled, problem.space, *limits)) is None:
        return settled, None
    return settled, _Compiled(program, SCORING.address(scoring.kernel), scoring.setting)


def _curves(points: list[Point], sign: float) -> dict[str, Sequence[float]]:
    return {
        "generation": [point.generation + 1 for point in points],
        "evaluations": [point.evaluations for point in points],
        "best": [point.gains for point in points],
        "mean": [sign * point.mean for point in points],
        "diversity": [point.diversity for point in points],
        **recorded_curves(points),
    }
