"""Choosing the few points of many that a picture has room for."""

import numpy as np

from evomind.core.arrays import Integers

_MOST_ON_A_CURVE = 250


def evenly_spaced(count: int, most: int) -> Integers:
    """Up to `most` evenly spaced places, the first and the last among them."""
    return np.linspace(0, count - 1, min(count, most)).round().astype(np.int64)


def log_spaced(points: Integers) -> Integers:
    """Points that are evenly spread on a log scale, the first and the last among them."""
    if len(points) <= _MOST_ON_A_CURVE:
        return points
    marks = np.geomspace(points[0] + 1, points[-1] + 1, _MOST_ON_A_CURVE).round() - 1
    return np.unique(points[np.searchsorted(points, marks)])
