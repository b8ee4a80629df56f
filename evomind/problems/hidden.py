"""Built-in problems: kernels whose best code is drawn anew for each run."""

from abc import abstractmethod
from collections.abc import Iterable, Iterator
from typing import Any, ClassVar

import numpy as np
from pydantic import Field

from evomind.core.arrays import Floats, Genes, Integers
from evomind.core.members import kernel_method
from evomind.core.randomness import Purpose, Role, stream_states
from evomind.core.settings import Named
from evomind.core.structs import struct
from evomind.engine.driver import Driver, Fitness
from evomind.engine.parts import Part
from evomind.engine.population import Population
from evomind.problems.problem import Problem
from evomind.spaces.space import Space

_GENES_PER_DRAW = 1 << 20
#: On reals, the default target is this far from the optimum.
_PRECISION = 1e-8


class HiddenOptimum(Part, Named):
    """The keys of a built-in problem, and its function."""

    interface: ClassVar[bool] = True
    maximize: ClassVar[bool] = True

    target: float | None = Field(
        None, description="the value that solves a run; by default the optimum, to 1e-8 on reals"
    )

    @classmethod
    def key_order(cls) -> Iterable[str]:
        return sorted(cls.model_fields, key="target".__eq__)

    @property
    @abstractmethod
    def space(self) -> Space:
        """The codes that algorithms may try."""

    @property
    @abstractmethod
    def best(self) -> float | None:
        """The value of the optimum, if it is known."""

    @property
    def reference(self) -> tuple[float, ...] | None:
        """With several objectives, the point that their hypervolume is measured from."""
        return None

    @kernel_method
    def value(self, genes: Genes, optimum: Genes, values: Floats) -> None:
        """Fill in the value of each row of `genes`."""

    @property
    def optima(self) -> Space:
        """The codes that the optimum is drawn from."""
        return self.space

    def draw(self, seed: int, purpose: Purpose, runs: Integers) -> Genes:
        """A row for each run, which `value` gets as its `optimum`."""
        space, states = self.optima.bound(), stream_states(seed, purpose, Role.SECRET, runs)
        codes = np.empty((len(runs), space.length), self.optima.dtype)
        for row in range(len(runs)):
            space.randomize(codes[row : row + 1], states[row : row + 1])
        return codes

    @property
    def aim(self) -> float | None:
        """The target, as given or else as is usual."""
        if self.target is not None or self.best is None:
            return self.target
        margin = _PRECISION if "real" in self.space.traits else 0
        return self.best - margin if self.maximize else self.best + margin

    def members(self) -> list["HiddenOptimum"]:
        """The problems that these keys stand for, which are several for a whole suite."""
        return [self]

    def spelled(self) -> dict[str, Any]:
        keys = {key: getattr(self, key) for key in self.describe()}
        if self.target is not None and self.target.is_integer() and abs(self.target) < 1e15:
            keys["target"] = int(self.target)
        return {key: value for key, value in keys.items() if value is not None}

    def identity(self) -> dict[str, Any]:
        """All that decides its values."""
        return self.spelled()


class FixedInstance(HiddenOptimum):
    """A built-in problem that is the same in every run."""

    def draw(self, seed: int, purpose: Purpose, runs: Integers) -> Genes:
        return np.empty((len(runs), 0))


@struct
class HiddenFitness(Fitness):
    """A built-in function, on one run's optimum."""

    family: HiddenOptimum  #: bound
    optimum: Genes
    sign: float

    @kernel_method
    def measure(self, population: Population) -> None:
        fitness = population.fitness
        self.family.value(population.genes, self.optimum, fitness)
        for row in range(len(fitness)):
            fitness[row] *= self.sign


@struct
class HiddenObjectives(HiddenFitness):
    """The same with several objectives, which are all minimized."""

    @kernel_method
    def measure(self, population: Population) -> None:
        self.family.value(population.genes, self.optimum, population.objectives)
        for row in range(len(population)):
            population.fitness[row] = 0.0


class BuiltInProblem(Problem):
    """A `HiddenOptimum` as a problem. Every algorithm meets the same optimum in the same run."""

    built_in = True

    def __init__(self, family: HiddenOptimum) -> None:
        super().__init__(
            type(family),
            space=family.space,
            maximize=family.maximize,
            target=family.aim,
            objectives=len(family.reference) if family.reference else 1,
            reference=family.reference,
        )
        self.family, self.name = family, family.label
        self.path = self.name

    @property
    def identity(self) -> dict[str, Any]:
        return {"function": self.family.name, **self._arguments(), **self.family.identity()}

    def optima(self, seed: int, purpose: Purpose, runs: Integers) -> Genes:
        """The best code of each run."""
        return self.family.draw(seed, purpose, runs)

    def fitness(self, search: Driver) -> HiddenFitness:
        optimum = self.optima(0, Purpose.BENCHMARK, np.zeros(1, np.int64))[0]
        family = self.family.model_copy(update={"target": None}).bound(search)
        kind = HiddenObjectives if self.reference else HiddenFitness
        return kind(family=family, optimum=optimum, sign=self.signs[0])

    def instances(
        self, fitness: Any, seed: int, purpose: Purpose, runs: Integers
    ) -> Iterator[None]:
        step = _GENES_PER_DRAW // max(len(fitness.optimum), 1) + 1
        for first in range(0, len(runs), step):
            for fitness.optimum in self.optima(seed, purpose, runs[first : first + step]):
                yield
