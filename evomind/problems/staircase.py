"""A front of two objectives, kept in order as points come. It falls from left to right."""

import numpy as np

from evomind.core.arrays import Floats
from evomind.core.jit import kernel, kernel_part
from evomind.core.lanes import copy_rows


@kernel_part
def span_of(stairs: Floats, size: int, x: float, y: float) -> tuple[int, int]:
    """The first and the stop of the steps that a point replaces; -1 if a step is as good."""
    first, left = 0, size
    while left > 1:  # a binary search without branches
        half = left >> 1
        first, left = first + half * (stairs[first + half - 1, 0] <= x), left - half
    first += int(size > 0 and stairs[first, 0] <= x)
    if first and stairs[first - 1, 1] <= y:
        return -1, -1
    stop = first
    while stop < size and stairs[stop, 1] >= y:
        stop += 1
    return first - int(first > 0 and stairs[first - 1, 0] == x), stop


@kernel_part
def put(stairs: Floats, size: int, first: int, stop: int, x: float, y: float) -> int:
    """Put a point in place of its span, and return the new size."""
    if stop != first + 1:
        copy_rows(stairs[first + 1 :], stairs[stop:size])
    stairs[first, 0], stairs[first, 1] = x, y
    return size + first + 1 - stop


@kernel
def growing_area(points: Floats, right: float, top: float) -> Floats:
    """The hypervolume of the first point, of the first two, and so on."""
    stairs, areas, size, area = np.empty((len(points), 2)), np.empty(len(points)), 0, 0.0
    for row in range(len(points)):
        x, y = points[row, 0], points[row, 1]
        first, stop = span_of(stairs, size, x, y) if x < right and y < top else (-1, -1)
        if first >= 0:
            edge, height = x, stairs[first - 1, 1] if first else top
            for step in range(first, stop):
                area += (stairs[step, 0] - edge) * (height - y)
                edge, height = stairs[step, 0], stairs[step, 1]
            area += ((stairs[stop, 0] if stop < size else right) - edge) * (height - y)
            size = put(stairs, size, first, stop, x, y)
        areas[row] = area
    return areas
