"""Finding the best rows of a population, and putting its rows in order."""

import math

import numpy as np

from evomind.core.arrays import Floats, Genes, Integers
from evomind.core.jit import kernel, kernel_part, lean_kernel, popcount
from evomind.core.lanes import copy_row
from evomind.engine.coins import COINS, pop_head

_CLIMBS = 5
_MAGNITUDE = 2**63 - 1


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
    cutoff = find_cutoff(fitness, count)[0]
    better, kept = np.nextafter(cutoff, -math.inf), 0
    # Ties favor later rows, so the earlier ones are passed over.
    surplus = _count_up_to(fitness, cutoff) - count
    for first in range(0, len(fitness), COINS):
        rows = mark_up_to(fitness[first : first + COINS], better)
        tied = mark_up_to(fitness[first : first + COINS], cutoff) ^ rows
        passed = min(surplus, popcount(tied))
        for _ in range(passed):
            tied = pop_head(tied)[1]
        rows, surplus = rows | tied, surplus - passed
        while rows:
            offset, rows = pop_head(rows)
            fitness[kept] = fitness[first + offset]
            copy_row(genes, kept, genes, first + offset)
            kept += 1


@kernel_part
def mark_up_to(values: Floats, bound: float) -> np.uint64:
    """A bit for each of up to 64 values that is at most `bound`. It spares a branch for each."""
    marks = np.uint64(0)
    for offset in range(len(values)):
        marks |= np.uint64(values[offset] <= bound) << np.uint64(offset)
    return marks


@lean_kernel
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


@lean_kernel
def _least_above(fitness: Floats, bound: float) -> float:
    """The values are compared as whole numbers, since a minimum of floats would not vectorize."""
    least = none = np.float64(math.inf).view(np.int64)
    for row in range(len(fitness)):
        key = _mirrored(np.float64(fitness[row]).view(np.int64))
        least = min(least, key if fitness[row] > bound else none)
    return float(np.int64(_mirrored(least)).view(np.float64))


@kernel_part
def _mirrored(bits: np.int64) -> np.int64:
    """Turns a float's bits into a number that sorts as the float does, and back."""
    return bits ^ (bits >> 63 & _MAGNITUDE)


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
