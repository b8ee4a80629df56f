"""The task of applying one selection operator, and nothing else, to a population."""

import functools
from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from evomind.codebreaker.algorithm import Algorithm
from evomind.core.arrays import Floats, Integers
from evomind.core.errors import InputError
from evomind.core.randomness import Purpose, Role, solver_rng, stream_states
from evomind.core.seeding import seeded_globals
from evomind.core.structs import struct
from evomind.engine.driver import Driver, Fitness
from evomind.engine.population import Population, unevaluated
from evomind.games.protocol import Solver
from evomind.lab.columns import join_curves
from evomind.lab.kinds.selection.selectors import NUMBERED, Select, Selector, selector_of
from evomind.lab.task import Chunk, SolverTask
from evomind.problems.optimize import DEFAULT_BUDGET

#: A takeover is undecided after this many selections in a row that changed nothing,
STALLED_SELECTIONS = 100
#: or after this many for each individual. Pure drift takes two on average.
SELECTIONS_PER_INDIVIDUAL = 50

_PLACE_VALUES = NUMBERED.space.values ** np.arange(NUMBERED.space.length)


@dataclass(frozen=True)
class SelectionTask(SolverTask):
    """A run is one selection from normal fitness, and then one takeover.

    It is `solved` unless the best died out.
    """

    kind = "selection"

    solver: Solver

    def __post_init__(self) -> None:
        selector_of(self.solver)

    @property
    def identity(self) -> Mapping[str, Any]:
        selector = selector_of(self.solver)
        return {
            "select": selector.name,
            "population": selector.scheme.size,
            "scheme": selector.scheme.name,
            "pressure": selector.scheme.pressure,
            "solver": self.solver.identity(NUMBERED),
        }

    @functools.cached_property
    def kernels(self) -> Hashable:
        return self.kind, selector_of(self.solver).name

    def run(self, seed: int, purpose: Purpose, indices: Integers, trace: int) -> Chunk:
        assert isinstance(self.solver, Algorithm)
        selector, rows, curves = selector_of(self.solver), [], {}
        size, budget = selector.scheme.size, self.solver.budget or DEFAULT_BUDGET
        driver = Driver(NUMBERED.space, budget, by_distance=True)
        select = selector.start(driver)
        draws = stream_states(seed, purpose, Role.SECRET, indices).tolist()
        for run, draw in zip(indices.tolist(), draws, strict=True):
            shared, rng = np.random.default_rng(draw), solver_rng(seed, purpose, run)
            driver.begin(rng.bit_generator.random_raw(), rng)
            with seeded_globals(
                rng, needed=not self.solver.is_compiled or bool(self.solver.users_functions())
            ):
                once = _Selections(selector, select, shared.standard_normal(size), driver)
                second_state = rng.bit_generator.random_raw()
                # In random order, so that an operator gains nothing from where the best stands.
                distances = shared.permutation(size).astype(np.float64)
                gain, loss = once.gain_and_loss()
                driver.begin(second_state, rng)
                copies = _Selections(selector, select, distances, driver).take_over()
            lost, generations = copies[-1] == 0, len(copies) - 1.0
            rows.append((not lost, gain, loss, generations if copies[-1] == size else np.nan, lost))
            if run < trace:
                curves[run] = {"generation": range(len(copies)), "copies": copies}
        names = ("solved", "intensity", "diversity_loss", "takeover_generations", "best_lost")
        results = dict(zip(names, map(np.array, zip(*rows, strict=True)), strict=True))
        return Chunk(results, join_curves(curves))


@struct
class _Selections(Fitness):
    """A population of numbered individuals, whose fitness is minimized."""

    def __init__(self, selector: Selector, select: Select, fitness: Floats, search: Driver) -> None:
        super().__init__()
        self._selector, self._fitness = selector, fitness
        self._members = np.arange(len(fitness))
        self._codes = (self._members[:, None] // _PLACE_VALUES).astype(np.uint8)
        self._search, self._select, search.fitness = search, select, self

    def gain_and_loss(self) -> tuple[float, float]:
        """What one selection gains in mean fitness, and the share of individuals that it drops."""
        self._step()
        children = np.bincount(self._members, minlength=len(self._fitness))
        return float((1 - children) @ self._fitness) / len(children), float(np.mean(children == 0))

    def take_over(self) -> list[int]:
        """The copies of the best at the start, and after each selection until it is decided."""
        size, best = len(self._fitness), self._fitness.argmin()
        copies, stalled = [1], 0
        while 0 < copies[-1] < size and len(copies) <= SELECTIONS_PER_INDIVIDUAL * size:
            before = self._members
            self._step()
            copies.append(int(np.count_nonzero(self._members == best)))
            stands = copies[-1] == copies[-2] and (np.sort(before) == np.sort(self._members)).all()
            stalled = stalled + 1 if stands and self._selector.may_stall else 0
            if stalled == STALLED_SELECTIONS:
                break
        return copies

    def _step(self) -> None:
        """The search counts as in a real run, for operators that change with its progress."""
        search, size = self._search, len(self._fitness)
        population = unevaluated(search, self._codes.take(self._members, 0))
        population.fitness = self._fitness[self._members]
        search.generation, search.evaluations = search.generation + 1, search.evaluations + size
        self._members = self._numbers(self._select(population, size))

    def measure(self, population: Population) -> None:
        population.fitness[:] = self._fitness[self._numbers(population)]

    def _numbers(self, population: Population) -> Integers:
        numbers: Integers = population.genes @ _PLACE_VALUES
        if numbers.max() >= len(self._fitness):
            raise InputError(
                f"the select operator {self._selector.name} changed a code; it must return "
                "individuals that it was given"
            )
        return numbers
