"""The 0/1 knapsack, with weakly correlated items (Pisinger, 2005)."""

import functools
from typing import Any

import numpy as np

from evomind.core.arrays import Floats, Genes, Integers
from evomind.core.members import kernel_method
from evomind.core.randomness import MAX_SEED, Purpose, draw_codes
from evomind.core.settings import number
from evomind.problems.constraints import infeasible
from evomind.problems.hidden import FixedInstance
from evomind.spaces.space import Space


class Knapsack(FixedInstance):
    """The worth of the chosen items. A code is infeasible above half of the weight of all."""

    name = "knapsack"
    length: int = number(100, 2, 2000, "items, which weigh 1 to 100")
    instance: int = number(1, 0, 1_000_000, "decides the weights and the worths")

    @property
    def space(self) -> Space:
        return Space(self.length, 2)

    @property
    def best(self) -> float:
        return _most_worth(self.length, self.instance)

    def workspace(self, space: Space) -> dict[str, Any]:
        weights, worths, capacity = items(self.length, self.instance)
        return {"weights": weights, "worths": worths, "capacity": capacity}

    @kernel_method
    def value(self: Any, genes: Genes, optimum: Genes, values: Floats) -> None:
        weights, worths = self.weights, self.worths
        for row in range(len(genes)):
            excess, worth = -self.capacity, 0
            for item in range(len(weights)):
                excess += weights[item] * genes[row, item]
                worth += worths[item] * genes[row, item]
            values[row] = worth if excess <= 0 else -infeasible(excess)


def items(length: int, instance: int) -> tuple[Integers, Integers, int]:
    """The weights, the worths, which are within 10 of those, and the capacity."""
    weights, gaps = (
        draw_codes(length, values, True, instance, Purpose.BENCHMARK, np.array([MAX_SEED - values]))
        .astype(np.int64)
        .ravel()
        for values in (100, 21)
    )
    return weights + 1, np.maximum(weights + gaps - 9, 1), int(weights.sum() + length) // 2


@functools.lru_cache(maxsize=64)
def _most_worth(length: int, instance: int) -> int:
    """By dynamic programming over the capacity."""
    weights, worths, capacity = items(length, instance)
    most = np.zeros(capacity + 1, np.int32)
    for weight, worth in zip(weights.tolist(), worths.tolist(), strict=True):
        most[weight:] = np.maximum(most[weight:], most[:-weight] + worth)
    return int(most[-1])
