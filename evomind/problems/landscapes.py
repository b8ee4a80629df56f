"""Landscapes of bits on which climbing is not enough. A run's optimum stands for all ones."""

from typing import Any, Self

import numpy as np
from pydantic import model_validator

from evomind.core.arrays import Floats, Genes
from evomind.core.errors import InputError
from evomind.core.members import kernel_method
from evomind.core.settings import number
from evomind.problems.hidden import HiddenOptimum
from evomind.spaces.space import MAX_LENGTH, Space


class Bits(HiddenOptimum):
    """A problem on codes of bits."""

    length: int = number(100, 1, MAX_LENGTH, "bits in a code")

    @property
    def space(self) -> Space:
        return Space(self.length, 2)


class Jump(Bits):
    """OneMax, with a valley around the optimum (Droste, Jansen and Wegener, 2002)."""

    name = "jump"
    gap: int = number(2, 1, MAX_LENGTH, "bits that must flip at once to cross the valley")

    @property
    def best(self) -> float:
        return self.length + self.gap

    @kernel_method
    def value(self, genes: Genes, optimum: Genes, values: Floats) -> None:
        for row in range(len(genes)):
            wrong = np.uint16(0)  # narrow, so that a vector holds many
            for place in range(len(optimum)):
                wrong = np.uint16(wrong + (genes[row, place] != optimum[place]))
            values[row] = wrong if 0 < wrong < self.gap else self.gap + self.length - wrong

    @model_validator(mode="after")
    def _gap_fits(self) -> Self:
        if self.gap > self.length:
            raise InputError(f"gap={self.gap} is more than length={self.length}")
        return self


class IsingRing(Bits):
    """Counts the neighbors on a ring that agree with each other (Fischer and Wegener, 2005)."""

    name = "ising"

    @property
    def best(self) -> float:
        return self.length

    @kernel_method
    def value(self, genes: Genes, optimum: Genes, values: Floats) -> None:
        last = len(optimum) - 1
        for row in range(len(genes)):
            code = genes[row]
            walls = np.uint16(code[0] ^ optimum[0] ^ code[last] ^ optimum[last])
            for place in range(last):
                wall = code[place] ^ optimum[place] ^ code[place + 1] ^ optimum[place + 1]
                walls = np.uint16(walls + wall)
            values[row] = self.length - walls


class Hiff(Bits):
    """Hierarchical if-and-only-if (Watson, Hornby and Pollack, 1998).

    The code, its halves, their halves and so on each score their size if their bits are all alike.
    """

    name = "hiff"
    length: int = number(64, 1, MAX_LENGTH, "bits in a code: a power of 2")

    @property
    def best(self) -> float:
        return self.length * self.length.bit_length()

    def workspace(self, space: Space) -> dict[str, Any]:
        return {"sums": np.empty(2 * self.length, np.int16)}

    @kernel_method
    def value(self: Any, genes: Genes, optimum: Genes, values: Floats) -> None:
        for row in range(len(genes)):
            # The ones in each block, with each level of blocks after that of their halves.
            sums, total, size = self.sums, len(optimum), 2
            for place in range(len(optimum)):
                sums[place] = genes[row, place] ^ optimum[place]
            while len(sums) > 2:
                halves, sums, alike = sums, sums[len(sums) // 2 :], 0
                for block in range(len(sums) // 2):
                    sums[block] = ones = np.int16(halves[2 * block] + halves[2 * block + 1])
                    alike += (ones == 0) | (ones == size)
                total, size = total + alike * size, 2 * size
            values[row] = total

    @model_validator(mode="after")
    def _halves_evenly(self) -> Self:
        if self.length.bit_count() > 1:
            raise InputError(f"length must be a power of 2, such as 64 or 256, not {self.length}")
        return self
