"""The space of all orders of some items."""

from collections.abc import Sequence
from typing import Any, ClassVar

import numpy as np

from evomind.core.arrays import Genes, Words
from evomind.core.errors import whole_number
from evomind.core.members import allocating_method, kernel_method
from evomind.core.randomness import random_below
from evomind.spaces.space import MAX_WIDE_LENGTH, Space


class Permutation(Space):
    """Codes that hold each whole number from 0 to `length - 1` once.

    Args:
        length: The items to put in order, from 2 to 100,000.

    Example:
        >>> evomind.Permutation(280).length
        280
    """

    dtype: ClassVar[Any] = np.dtype(np.int32)

    def __init__(self, length: int) -> None:
        length = whole_number("length", length, 2, MAX_WIDE_LENGTH)
        vars(self).update(length=length, values=length, distinct=True)

    @property
    def traits(self) -> set[str]:
        return {"permutation"}

    @kernel_method
    def randomize(self, genes: Genes, state: Words) -> None:
        for row in range(len(genes)):
            for item in range(self.length):
                place = random_below(state, item + 1)
                genes[row, item] = genes[row, place]
                genes[row, place] = item

    @allocating_method
    def diversity(self, genes: Genes) -> float:
        count, length = genes.shape
        copies, agreeing = np.zeros(length, np.int32), 0
        for place in range(length):
            for row in range(count):
                agreeing += int(copies[genes[row, place]])
                copies[genes[row, place]] += 1
            for row in range(count):
                copies[genes[row, place]] = 0
        pairs = length * count * (count - 1) / 2
        return float(1 - agreeing / pairs) if pairs else 0.0

    def _as_matrix(self, codes: Sequence[Any]) -> Genes | None:
        try:
            return np.array(codes)
        except ValueError:
            return None

    def __repr__(self) -> str:
        return f"Permutation({self.length})"
