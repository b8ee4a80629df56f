"""Ordering codes with several objectives: by fronts, and within a front by crowding distance."""

import math

import numpy as np

from evomind.core.arrays import Floats, Integers
from evomind.core.jit import kernel, kernel_part
from evomind.engine.population import INFEASIBLE
from evomind.engine.ranks import rank_rows

_MOST_COUNTED = 400


@kernel
def crowded_order(fitness: Floats, objectives: Floats) -> Integers:
    """The rows from the best to the worst. Infeasible ones come last, by their violation."""
    size, width = objectives.shape
    keys, order, feasible = fitness.copy(), np.empty(size, np.int64), 0
    for row in range(size * (width > 0)):
        order[feasible] = row
        feasible += int(fitness[row] < INFEASIBLE)
    if feasible:
        order = order[:feasible]
        _sort_lexicographically(objectives, order)
        fronts, distances = np.empty(size, np.int64), np.zeros(size)
        count = _number_fronts(objectives, order, fronts)
        for objective in range(width):
            if objective and width > 2:  # in a plane, a front is in order along both objectives
                _sort_by(objectives[:, objective], order)
            _add_gaps(objectives[:, objective], order, fronts, count, distances)
        for member in order:
            keys[member] = fronts[member] * (width + 2) - min(distances[member], width + 1)
    return _ranked(keys)


@kernel
def _ranked(keys: Floats) -> Integers:
    """`rank_rows`. For a few hundred, counting the better keys is quicker, since it vectorizes."""
    if len(keys) > _MOST_COUNTED:
        return rank_rows(keys)
    order, ties = np.empty(len(keys), np.int64), np.zeros(len(keys), np.int64)
    for row in range(len(keys)):
        key, better = keys[row], 0
        for other in range(len(keys)):
            better += int(keys[other] < key)
        order[better + ties[better]] = row
        ties[better] += 1
    return order


@kernel
def _sort_by(values: Floats, rows: Integers) -> None:
    keys, before = np.empty(len(rows)), rows.copy()
    for place in range(len(rows)):
        keys[place] = values[rows[place]]
    for place, origin in enumerate(_ranked(keys)):
        rows[place] = before[origin]


@kernel
def _sort_lexicographically(objectives: Floats, rows: Integers) -> None:
    _sort_by(objectives[:, 0], rows)
    first = 0
    for stop in range(1, len(rows) + 1):
        if stop == len(rows) or objectives[rows[stop], 0] > objectives[rows[first], 0]:
            for objective in range((objectives.shape[1] - 1) * (stop > first + 1), 0, -1):
                _sort_by(objectives[:, objective], rows[first:stop])
            first = stop


@kernel
def _number_fronts(objectives: Floats, order: Integers, numbers: Integers) -> int:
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
        numbers[row], earlier[row], latest[low] = low, latest[low], row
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
    values: Floats, order: Integers, fronts: Integers, count: int, distances: Floats
) -> None:
    """Credit each row with the gap between its neighbors, as a share of its front's extent."""
    first, last = np.empty(count, np.int64), np.empty(count, np.int64)
    for place, row in enumerate(order):
        last[fronts[row]], back = row, order[len(order) - 1 - place]
        first[fronts[back]] = back
    previous = first.copy()
    for row in order:
        front = fronts[row]
        extent = values[last[front]] - values[first[front]]
        gap = (values[row] - values[previous[front]]) / extent if extent else 0.0
        distances[previous[front]] += gap
        distances[row] += gap
        previous[front] = row
    for front in range(count):
        distances[first[front]] = distances[last[front]] = math.inf
