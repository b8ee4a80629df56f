"""Test problems with several objectives, all minimized.

ZDT is by Zitzler, Deb and Thiele (2000), and DTLZ by Deb, Thiele, Laumanns and Zitzler (2002).
Where the published optimum is the center of the space, it is shifted for each run.
"""

import math
from typing import Any, ClassVar

import numpy as np
from pydantic import model_validator

from evomind.core.arrays import Floats, Genes, Integers
from evomind.core.errors import InputError
from evomind.core.members import kernel_method, lean
from evomind.core.randomness import Purpose
from evomind.core.settings import number
from evomind.problems.hidden import HiddenOptimum
from evomind.problems.problem import MAX_OBJECTIVES
from evomind.spaces.box import Reals
from evomind.spaces.space import MAX_WIDE_LENGTH, Space


class _Tradeoff(HiddenOptimum):
    """Its `value` fills in a row of objectives for each code. A target is a hypervolume."""

    maximize: ClassVar[bool] = False

    @property
    def space(self: Any) -> Space:
        return Reals(0, 1, self.length)

    @property
    def best(self) -> None:
        return None

    @property
    def reference(self) -> tuple[float, ...]:
        return (1.0,) * getattr(self, "objectives", 2)


class Zdt1(_Tradeoff):
    """Two objectives with a convex front."""

    name = "zdt1"
    length: int = number(30, 2, MAX_WIDE_LENGTH, "genes in a code")

    def draw(self, seed: int, purpose: Purpose, runs: Integers) -> Genes:
        is_shifted = isinstance(self, Zdt4)
        return (
            super().draw(seed, purpose, runs) if is_shifted else np.zeros((len(runs), self.length))
        )

    @kernel_method
    def value(self, genes: Genes, optimum: Genes, values: Floats) -> None:
        for row in range(len(genes)):
            total = 0.0
            for place in range(1, len(optimum)):
                total += self._term(genes[row, place], optimum[place])
            first, g = self._first(genes[row, 0]), self._distance(total, len(optimum) - 1)
            values[row, 0], values[row, 1] = first, g * self._shape(first, first / g)

    @lean
    def _first(self, gene: float) -> float:
        return gene

    @lean
    def _term(self, gene: float, optimum: float) -> float:
        return gene

    @lean
    def _distance(self, total: float, terms: int) -> float:
        return 1 + 9 * total / terms

    @lean
    def _shape(self, first: float, ratio: float) -> float:
        return 1 - math.sqrt(ratio)


class Zdt2(Zdt1):
    """Two objectives with a concave front."""

    name = "zdt2"

    @lean
    def _shape(self, first: float, ratio: float) -> float:
        return 1 - ratio * ratio


class Zdt3(Zdt1):
    """Two objectives with a front in five pieces."""

    name = "zdt3"

    @lean
    def _shape(self, first: float, ratio: float) -> float:
        return 1 - math.sqrt(ratio) - ratio * math.sin(10 * math.pi * first)


class Zdt4(Zdt1):
    """Two objectives with a convex front, behind many local ones."""

    name = "zdt4"
    length: int = number(10, 2, MAX_WIDE_LENGTH, "genes in a code")

    @property
    def space(self) -> Space:
        return Reals([0, *[-5] * (self.length - 1)], [1, *[5] * (self.length - 1)])

    @property
    def optima(self) -> Space:
        return Reals(-4, 4, self.length)

    @lean
    def _term(self, gene: float, optimum: float) -> float:
        gap = gene - optimum
        return gap * gap + 10 * (1 - math.cos(4 * math.pi * gap))

    @lean
    def _distance(self, total: float, terms: int) -> float:
        return 1 + total


class Zdt6(Zdt2):
    """Two objectives with a concave front, which codes cover unevenly."""

    name = "zdt6"
    length: int = number(10, 2, MAX_WIDE_LENGTH, "genes in a code")

    @lean
    def _first(self, gene: float) -> float:
        return 1 - math.exp(-4 * gene) * math.sin(6 * math.pi * gene) ** 6

    @lean
    def _distance(self, total: float, terms: int) -> float:
        return 1 + 9 * math.sqrt(math.sqrt(total / terms))


class Dtlz2(_Tradeoff):
    """Any number of objectives, whose front is a part of the unit sphere."""

    name = "dtlz2"
    length: int = number(12, 2, MAX_WIDE_LENGTH, "genes in a code")
    objectives: int = number(3, 2, MAX_OBJECTIVES, "objectives")

    @model_validator(mode="after")
    def _has_enough_genes(self) -> "Dtlz2":
        if self.length < self.objectives:
            raise InputError(f"{self.objectives} objectives need at least that length")
        return self

    @property
    def optima(self) -> Space:
        return Reals(0.1, 0.9, self.length)

    @kernel_method
    def value(self, genes: Genes, optimum: Genes, values: Floats) -> None:
        angles = self.objectives - 1
        for row in range(len(genes)):
            radius = 1.0
            for place in range(angles, len(optimum)):
                radius += (genes[row, place] - optimum[place]) ** 2
            for place in range(angles):
                angle = genes[row, place] * math.pi / 2
                values[row, angles - place] = radius * math.sin(angle)
                radius *= math.cos(angle)
            values[row, 0] = radius
