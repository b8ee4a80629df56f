"""Finding the best rows of a population, and putting its rows in order."""

import math

import numpy as np

from evomind.core.arrays import Floats, Genes, Integers
from evomind.core.jit import finite_kernel, kernel, kernel_part, lean_kernel
from evomind.core.lanes import copy_row
from evomind.engine.coins import COINS, pop_head

_CLIMBS = 5


@kernel_part
def find_best(fitness: Floats, best: Integers) -> None:
    """Fill `best` with the rows of lowest fitness, last row first. Ties favor later rows."""
    if len(best) == 0:
        return
    cutoff, ties = find_cutoff(fitness, len(best))
    row, found = len(fitness) - 1, 0
    while found < len(best):
        tied = int(fitness[row] == cutoff) & int(ties > 0)
        best[found] = row  # overwritten unless it counts: the CPU could not predict a branch
        found, ties, row = found + (int(fitness[row] < cutoff) | tied), ties - tied, row - 1


@lean_kernel
def keep_best(genes: Genes, fitness: Floats, count: int) -> None:
    """Move the `count` rows that `find_best` names to the top, in their order."""
    cutoff, _ = find_cutoff(fitness, count)
    # Ties favor later rows, so the earlier ones are passed over.
    surplus, kept = _count_up_to(fitness, cutoff) - count, 0
    for first in range(0, len(fitness), COINS):
        rows = mark_up_to(fitness[first : first + COINS], cutoff)
        while rows:
            offset, rows = pop_head(rows)
            row = first + offset
            passed = int(fitness[row] == cutoff) & int(surplus > 0)
            surplus -= passed
            if not passed:
                fitness[kept] = fitness[row]
                copy_row(genes, kept, genes, row)
                kept += 1


@kernel_part
def mark_up_to(values: Floats, bound: float) -> np.uint64:
    """A bit for each of up to 64 values that is at most `bound`. It spares a branch for each."""
    marks = np.uint64(0)
    for offset in range(len(values)):
        marks |= np.uint64(values[offset] <= bound) << np.uint64(offset)
    return marks


@finite_kernel
def find_cutoff(fitness: Floats, wanted: int) -> tuple[float, int]:
    """The worst fitness among the `wanted` best, and how many of them have it.

    The cutoff is often the lowest value or the next, so `low` climbs from value to value. After
    a few climbs, every other pass halves the range up to `high`, which bounds their number.
    """
    low = high = pivot = _least_above(fitness, -math.inf)
    better = passes = 0
    while True:
        count = _count_up_to(fitness, pivot)
        if count < wanted:
            low, better = _least_above(fitness, pivot), count
        elif pivot == low:
            return low, wanted - better
        else:
            high = pivot
        passes += 1
        if passes == _CLIMBS:
            for row in range(len(fitness)):
                high = fitness[row] if high < fitness[row] < math.inf else high
        pivot = max(low, low / 2 + high / 2) if passes >= _CLIMBS and passes % 2 else low


@finite_kernel
def _least_above(fitness: Floats, bound: float) -> float:
    """A loop of its own, since one that finds several extremes would not vectorize."""
    least = math.inf
    for row in range(len(fitness)):
        value = fitness[row] if fitness[row] > bound else math.inf
        least = value if value < least else least
    return least


@kernel_part
def _count_up_to(fitness: Floats, bound: float) -> int:
    count = 0
    for row in range(len(fitness)):
        count += int(fitness[row] <= bound)
    return count


@kernel
def rank_rows(fitness: Floats) -> Integers:
    """The rows from the best to the worst. Equal ones keep their order.

    A merge sort of our own, since Numba's takes seconds to compile.
    """
    size, width = len(fitness), 1
    order, merged = np.empty(size, np.int64), np.empty(size, np.int64)
    for row in range(size):
        order[row] = row
    while width < size:
        for start in range(0, size, 2 * width):
            middle, stop = min(start + width, size), min(start + 2 * width, size)
            left, right = start, middle
            for place in range(start, stop):
                if right == stop or (
                    left < middle and fitness[order[left]] <= fitness[order[right]]
                ):
                    merged[place], left = order[left], left + 1
                else:
                    merged[place], right = order[right], right + 1
        order, merged, width = merged, order, 2 * width
    return order
