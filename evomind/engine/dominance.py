"""Ordering codes with several objectives: by fronts, and within a front by crowding distance."""

import math

import numpy as np

from evomind.core.arrays import Floats, Integers
from evomind.core.jit import kernel, kernel_part
from evomind.engine.population import INFEASIBLE
from evomind.engine.ranks import rank_rows


@kernel
def crowded_order(fitness: Floats, objectives: Floats) -> Integers:
    """The rows from the best to the worst. Infeasible ones come last, by their violation."""
    size, width = objectives.shape
    rows = rank_rows(fitness)
    if width == 0:
        return rows
    feasible = 0
    while feasible < size and fitness[rows[feasible]] < INFEASIBLE:
        feasible += 1
    # Stable sorts from the last objective to the first end in lexicographic order.
    order, orders = rows[:feasible], np.empty((width, feasible), np.int64)
    for objective in range(width - 1, -1, -1):
        _sort_by(objectives, objective, order)
        for place in range(feasible):
            orders[objective, place] = order[place]
    standing = np.zeros((size, 2))  # the front, and the crowding distance negated
    fronts = _number_fronts(objectives, order, standing)
    for objective in range(width):
        _add_gaps(objectives, objective, orders[objective], fronts, standing)
    for objective in range(1, -1, -1):
        _sort_by(standing, objective, order)
    return rows


@kernel
def _sort_by(table: Floats, column: int, rows: Integers) -> None:
    keys, before = np.empty(len(rows)), rows.copy()
    for place in range(len(rows)):
        keys[place] = table[rows[place], column]
    for place, origin in enumerate(rank_rows(keys)):
        rows[place] = before[origin]


@kernel
def _number_fronts(objectives: Floats, order: Integers, standing: Floats) -> int:
    """Efficient non-dominated sorting, with a binary search (Zhang and others, 2015)."""
    latest, earlier, fronts = np.full(len(order), -1), np.empty(len(objectives), np.int64), 0
    for row in order:
        low, high = 0, fronts
        while low < high:
            middle = (low + high) // 2
            rival = latest[middle]
            while rival >= 0 and not _dominates(objectives, rival, row):
                # In a plane, a front's latest member is the lowest in the second objective.
                rival = earlier[rival] if objectives.shape[1] > 2 else -1
            low, high = (middle + 1, high) if rival >= 0 else (low, middle)
        standing[row, 0], earlier[row], latest[low] = low, latest[low], row
        fronts = max(fronts, low + 1)
    return fronts


@kernel_part
def _dominates(objectives: Floats, row: int, other: int) -> bool:
    is_better = is_worse = False
    for objective in range(objectives.shape[1]):
        is_better |= objectives[row, objective] < objectives[other, objective]
        is_worse |= objectives[row, objective] > objectives[other, objective]
    return is_better and not is_worse


@kernel
def _add_gaps(
    objectives: Floats, objective: int, order: Integers, fronts: int, standing: Floats
) -> None:
    """Credit each row with the gap between its neighbors, as a share of its front's extent."""
    first, last = np.full(fronts, -1), np.full(fronts, -1)
    for row in order:
        front = int(standing[row, 0])
        last[front] = row
        if first[front] < 0:
            first[front] = row
    previous, values = first.copy(), objectives[:, objective]
    for row in order:
        front = int(standing[row, 0])
        extent = values[last[front]] - values[first[front]]
        if extent > 0:
            gap = (values[row] - values[previous[front]]) / extent
            standing[previous[front], 1] -= gap
            standing[row, 1] -= gap
        if row == first[front] or row == last[front]:
            standing[row, 1] = -math.inf
        previous[front] = row
