"""Built-in problems: kernels whose best code is drawn anew for each run."""

from abc import abstractmethod
from collections.abc import Iterator
from typing import Any, ClassVar

import numpy as np

from evomind.core.arrays import Floats, Genes, Integers
from evomind.core.members import kernel_method
from evomind.core.randomness import Purpose, draw_codes
from evomind.core.settings import Named
from evomind.core.structs import struct
from evomind.engine.driver import Driver, Fitness
from evomind.engine.parts import Part
from evomind.engine.population import Population
from evomind.problems.problem import Problem
from evomind.spaces.space import Space

_GENES_PER_DRAW = 1 << 20


class HiddenOptimum(Part, Named):
    """The keys of a built-in problem, and its function, which is maximized."""

    interface: ClassVar[bool] = True

    @property
    @abstractmethod
    def space(self) -> Space:
        """The codes that algorithms may try."""

    @property
    @abstractmethod
    def best(self) -> float:
        """The value of the optimum."""

    @kernel_method
    def value(self, genes: Genes, optimum: Genes, values: Floats) -> None:
        """Fill in the value of each row of `genes`."""

    @property
    def optima(self) -> Space:
        """The codes that the optimum is drawn from."""
        return self.space

    def spelled(self) -> dict[str, Any]:
        return self.model_dump()


@struct
class HiddenFitness(Fitness):
    """A built-in function, on one run's optimum."""

    family: HiddenOptimum  #: bound
    optimum: Genes

    @kernel_method
    def measure(self, population: Population) -> None:
        fitness = population.fitness
        self.family.value(population.genes, self.optimum, fitness)
        for row in range(len(fitness)):
            fitness[row] = -fitness[row]


class BuiltInProblem(Problem):
    """A `HiddenOptimum` as a problem. Every algorithm meets the same optimum in the same run."""

    built_in = True

    def __init__(self, family: HiddenOptimum) -> None:
        super().__init__(type(family), **vars(family.space), maximize=True, target=family.best)
        self.family, self.name = family, family.label
        self.path = self.name

    @property
    def identity(self) -> dict[str, Any]:
        return {"function": self.family.name, **self._arguments(), **self.family.spelled()}

    def optima(self, seed: int, purpose: Purpose, runs: Integers) -> Genes:
        """The best code of each run."""
        space = self.family.optima
        return draw_codes(space.length, space.values, not space.distinct, seed, purpose, runs)

    def fitness(self, search: Driver) -> HiddenFitness:
        optimum = np.zeros(self.space.length, self.space.dtype)
        return HiddenFitness(family=self.family.bound(search), optimum=optimum)

    def instances(
        self, fitness: Any, seed: int, purpose: Purpose, runs: Integers
    ) -> Iterator[None]:
        step = _GENES_PER_DRAW // self.space.length + 1
        for first in range(0, len(runs), step):
            for fitness.optimum in self.optima(seed, purpose, runs[first : first + step]):
                yield
