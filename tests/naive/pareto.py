"""Dominance, crowding and hypervolume, straight from their definitions."""

import itertools
import math


def dominates(one, other):
    return tuple(one) != tuple(other) and all(a <= b for a, b in zip(one, other, strict=True))


def front(points):
    points = set(map(tuple, points))
    return sorted(p for p in points if not any(dominates(q, p) for q in points))


def front_numbers(points):
    numbers, left = {}, set(map(tuple, points))
    for number in range(len(left)):
        numbers |= dict.fromkeys(front(left), number)
        left -= numbers.keys()
    return [numbers[tuple(point)] for point in points]


def crowding(points):
    """For the points of one front, no two of which share a value."""
    distances = dict.fromkeys(points, 0.0)
    for axis in range(len(points[0])):
        line = sorted(points, key=lambda point, axis=axis: point[axis])
        distances[line[0]] = distances[line[-1]] = math.inf
        for before, point, after in zip(line, line[1:], line[2:], strict=False):
            distances[point] += (after[axis] - before[axis]) / (line[-1][axis] - line[0][axis])
    return distances


def hypervolume(points, reference):
    """Adds up the cells of the grid through all points that some point dominates."""
    points = [p for p in front(points) if all(a < b for a, b in zip(p, reference, strict=True))]
    ticks = [sorted({end, *(p[axis] for p in points)}) for axis, end in enumerate(reference)]
    return sum(
        math.prod(high - low for low, high in cell)
        for cell in itertools.product(*map(itertools.pairwise, ticks))
        if any(all(a <= low for a, (low, _) in zip(p, cell, strict=True)) for p in points)
    )
