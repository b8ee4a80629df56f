"""Concatenated deceptive traps (Deb and Goldberg, 1993)."""

from typing import Self

from pydantic import model_validator

from evomind.core.arrays import Floats, Genes
from evomind.core.errors import InputError
from evomind.core.members import kernel_method
from evomind.core.settings import number
from evomind.problems.hidden import HiddenOptimum
from evomind.spaces.space import MAX_LENGTH, Space


class Trap(HiddenOptimum):
    """A block of k bits, of which u agree with the optimum, scores k - 1 - u, or k if all do."""

    name = "trap"
    length: int = number(40, 1, MAX_LENGTH, "bits in a code")
    block: int = number(4, 1, MAX_LENGTH, "bits in a block")

    @property
    def space(self) -> Space:
        return Space(self.length, 2)

    @property
    def best(self) -> float:
        return self.length

    @kernel_method
    def value(self, genes: Genes, optimum: Genes, values: Floats) -> None:
        block = self.block
        for row in range(len(genes)):
            total = matches = seen = 0
            for place in range(len(optimum)):
                matches, seen = matches + int(genes[row, place] == optimum[place]), seen + 1
                if seen == block:
                    total += block if matches == block else block - 1 - matches
                    matches = seen = 0
            values[row] = total

    @model_validator(mode="after")
    def _whole_blocks(self) -> Self:
        if self.length % self.block:
            raise InputError(f"length={self.length} is not a multiple of block={self.block}")
        return self
