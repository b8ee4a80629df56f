"""The n queens problem."""

from typing import Any

import numpy as np

from evomind.core.arrays import Floats, Genes
from evomind.core.members import kernel_method
from evomind.core.settings import number
from evomind.problems.hidden import FixedInstance
from evomind.spaces.permutation import Permutation
from evomind.spaces.space import MAX_WIDE_LENGTH, Space


class Queens(FixedInstance):
    """Counts the pairs of queens on one diagonal. A code holds the row of each column's queen."""

    name, maximize = "queens", False
    length: int = number(20, 4, MAX_WIDE_LENGTH, "queens, and squares along a side")

    @property
    def space(self) -> Space:
        return Permutation(self.length)

    @property
    def best(self) -> float:
        return 0

    def workspace(self, space: Space) -> dict[str, Any]:
        return {"queens": np.empty(4 * self.length, np.int32)}  # on each diagonal

    @kernel_method
    def value(self: Any, genes: Genes, optimum: Genes, values: Floats) -> None:
        queens, length = self.queens, self.length
        for row in range(len(genes)):
            for diagonal in range(len(queens)):
                queens[diagonal] = 0
            pairs = 0
            for column in range(length):
                rising = np.uint64(genes[row, column] + column)
                falling = np.uint64(3 * length + genes[row, column] - column)
                pairs += int(queens[rising]) + int(queens[falling])
                queens[rising] += 1
                queens[falling] += 1
            values[row] = pairs
