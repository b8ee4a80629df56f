"""Functions of real numbers. Each is minimized, and its optimum of 0 is shifted for each run."""

import math
from typing import ClassVar

from evomind.core.arrays import Floats, Genes
from evomind.core.members import kernel_method
from evomind.core.settings import number
from evomind.problems.hidden import HiddenOptimum
from evomind.spaces.box import Reals
from evomind.spaces.space import MAX_WIDE_LENGTH, Space


class Sphere(HiddenOptimum):
    """The squared distance from the optimum."""

    name, maximize = "sphere", False
    reach: ClassVar[float] = 5.12
    length: int = number(10, 1, MAX_WIDE_LENGTH, "genes in a code")

    @property
    def space(self) -> Space:
        return Reals(-self.reach, self.reach, self.length)

    @property
    def optima(self) -> Space:
        return Reals(-0.8 * self.reach, 0.8 * self.reach, self.length)

    @property
    def best(self) -> float:
        return 0.0

    @kernel_method
    def value(self, genes: Genes, optimum: Genes, values: Floats) -> None:
        for row in range(len(genes)):
            total = 0.0
            for place in range(len(optimum)):
                gap = genes[row, place] - optimum[place]
                total += gap * gap
            values[row] = total


class Rosenbrock(Sphere):
    """A narrow, curved valley (Rosenbrock, 1960)."""

    name, reach = "rosenbrock", 5.0
    length: int = number(10, 2, MAX_WIDE_LENGTH, "genes in a code")

    @kernel_method
    def value(self, genes: Genes, optimum: Genes, values: Floats) -> None:
        for row in range(len(genes)):
            total, here = 0.0, genes[row, 0] - optimum[0] + 1
            for place in range(1, len(optimum)):
                ahead = genes[row, place] - optimum[place] + 1
                total += 100 * (ahead - here * here) ** 2 + (here - 1) ** 2
                here = ahead
            values[row] = total


class Rastrigin(Sphere):
    """The sphere with a local optimum at every whole step from the best one (Rastrigin, 1974)."""

    name = "rastrigin"

    @kernel_method
    def value(self, genes: Genes, optimum: Genes, values: Floats) -> None:
        for row in range(len(genes)):
            total = 0.0
            for place in range(len(optimum)):
                gap = genes[row, place] - optimum[place]
                total += gap * gap + 10 * (1 - math.cos(math.tau * gap))
            values[row] = total
