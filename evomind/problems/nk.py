"""NK landscapes (Kauffman and Weinberger, 1989). Each run has a landscape of its own."""

from typing import Literal, Self

import numpy as np
from pydantic import Field, model_validator

from evomind.core.arrays import Floats, Genes, Integers
from evomind.core.errors import InputError
from evomind.core.jit import kernel
from evomind.core.members import kernel_method
from evomind.core.randomness import Purpose, Role, stream_states
from evomind.core.settings import number
from evomind.problems.landscapes import Bits

#: Contributions are whole numbers below this, so that their sum is exact in any order.
_SCALE = 2**30


class NkLandscape(Bits):
    """Each bit contributes a random amount that depends on it and on k others.

    With adjacent neighbors the optimum is worked out, and the sum is given as a share of it.
    With random ones it is unknown, and the value is the mean contribution, from 0 to 1.
    """

    name = "nk"
    k: int = number(4, 0, 8, "other bits that each contribution depends on")
    neighbors: Literal["adjacent", "random"] = Field(
        "adjacent", description="the next k bits on a ring, or any k"
    )

    @property
    def best(self) -> float | None:
        return 1.0 if self.neighbors == "adjacent" else None

    def draw(self, seed: int, purpose: Purpose, runs: Integers) -> Genes:
        """The sum that scores 1; then each bit's places; then each bit's contributions."""
        states = stream_states(seed, purpose, Role.SECRET, runs).tolist()
        return np.array([self._landscape(np.random.default_rng(state)) for state in states])

    def _landscape(self, rng: np.random.Generator) -> Integers:
        length, k = self.length, self.k
        tables = rng.integers(_SCALE, size=(length, 2 << k))
        if self.neighbors == "adjacent":
            steps, whole = np.tile(np.arange(k + 1), (length, 1)), best_on_ring(tables)
        else:
            others = (1 + rng.choice(length - 1, k, replace=False) for _ in range(length))
            steps, whole = np.array([[0, *each] for each in others]), length * _SCALE
        places = (np.arange(length)[:, None] + steps) % length
        return np.concatenate([[whole], places.ravel(), tables.ravel()])

    @kernel_method
    def value(self, genes: Genes, optimum: Genes, values: Floats) -> None:
        length, width = self.length, self.k + 1
        places, tables = optimum[1:], optimum[1 + length * width :]
        for row in range(len(genes)):
            code, total, pattern = genes[row], 0, 0
            for bit in range(length):
                # Adjacent neighbors share all but the last of their places with the bit before.
                for place in range(0 if self.neighbors or not bit else width - 1, width):
                    pattern = pattern << 1 | code[np.uint64(places[np.uint64(bit * width + place)])]
                total += tables[np.uint64(bit << width | pattern & (1 << width) - 1)]
            values[row] = total / optimum[0]

    @model_validator(mode="after")
    def _has_neighbors(self) -> Self:
        if self.k >= self.length:
            raise InputError(f"k={self.k} needs a length above it, not {self.length}")
        return self


@kernel
def best_on_ring(tables: Integers) -> int:
    """The greatest sum, by dynamic programming from each setting of the first k bits to itself."""
    length, settings, best = len(tables), tables.shape[1] // 2, 0
    sums, following = np.empty(settings, np.int64), np.empty(settings, np.int64)
    for first in range(settings):
        sums[:] = -length * _SCALE
        sums[first] = 0
        for table in tables:
            for low in range(settings):
                high = low + settings
                following[low] = max(sums[low >> 1] + table[low], sums[high >> 1] + table[high])
            sums, following = following, sums
        best = max(best, sums[first])
    return best
