"""CMA-ES (Hansen and Ostermeier, 2001) from the `cmaes` library, with restarts as in IPOP."""

import importlib
import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from evomind.algorithms.heuristic import Heuristic
from evomind.core.arrays import Floats
from evomind.core.errors import InputError
from evomind.core.settings import number
from evomind.engine.driver import Driver
from evomind.engine.population import Population
from evomind.spaces.box import FORM, LOGARITHMIC, START, WIDTH
from evomind.spaces.space import Space

MAX_LENGTH = 1000
#: The library holds a matrix of length by length for each individual.
_MOST_CELLS = 50_000_000
_MOST_DOUBLINGS = 9


class CmaEs(Heuristic):
    """Adapts a normal distribution to its best samples, and restarts with twice as many."""

    name, fits = "cma-es", ("real",)
    population: int | None = number(
        None, 4, 10_000, "samples per generation; by default 4 + 3 ln(length)", span="4:200:log"
    )
    sigma: float = number(0.2, 1e-9, 1, "the first step, as a share of the range", span="0.01:0.5")

    def evolve(self: Any, search: Driver) -> Iterator[Population]:
        from cmaes import CMA

        space, size = search.space.subject, self.population
        largest = min(size << _MOST_DOUBLINGS, _largest_population(space))
        while True:
            first = search.evaluate(search.initial(max(search.seeded, 1)))
            yield first
            # The library needs two genes or more, so a single one gets an idle twin.
            mean = np.resize(_shares(space, first.best(1).genes[0]), max(space.length, 2))
            seed = int(search.rng.integers(2**32))
            normal = CMA(mean, self.sigma, seed=seed, population_size=size)
            while not normal.generation or not normal.should_stop():
                samples, population = [normal.ask() for _ in range(size)], search.blank(size)
                population.genes[:] = _genes(space, np.array(samples)[:, : space.length])
                yield search.evaluate(population)
                # Ranks, so that its rules for stopping do not depend on the fitness's unit.
                ranks = np.unique(population.fitness, return_inverse=True)[1]
                normal.tell(list(zip(samples, ranks.tolist(), strict=True)))
            size = min(2 * size, largest)

    @classmethod
    def defaults(cls, space: Space) -> dict[str, Any]:
        return {"population": 4 + int(3 * math.log(max(space.length, 2)))}

    def check_space(self, space: Space) -> None:
        super().check_space(space)
        importlib.import_module("cmaes")  # it takes a second, which no run should be charged
        if space.length > MAX_LENGTH:
            raise InputError(
                f"cma-es takes at most {MAX_LENGTH:,} genes, not {space.length:,}; use de"
            )
        if self.size > (most := _largest_population(space)):
            raise InputError(f"on {space.length} genes, cma-es takes a population of up to {most}")


def _largest_population(space: Space) -> int:
    return _MOST_CELLS // space.length**2


def _shares(space: Any, code: Floats) -> Floats:
    """How far along its range each gene is."""
    table = space.table
    positions = np.log(code, out=code.copy(), where=table[:, FORM] == LOGARITHMIC)
    return np.asarray((positions - table[:, START]) / np.where(table[:, WIDTH], table[:, WIDTH], 1))


def _genes(space: Any, shares: Floats) -> Floats:
    """Each bound is a mirror, so that the distribution need not know of it."""
    table = space.table
    positions = table[:, START] + table[:, WIDTH] * np.abs(shares - 2 * np.rint(shares / 2))
    np.exp(positions, out=positions, where=table[:, FORM] == LOGARITHMIC)
    return np.asarray(np.clip(positions, space.low, space.high))
