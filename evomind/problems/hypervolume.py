"""The hypervolume of fronts, and a reference point for it. All objectives are minimized here."""

import math
from collections.abc import Iterable

import moocore
import numpy as np

from evomind.core.arrays import Floats
from evomind.problems.staircase import growing_area

#: With more objectives, the exact volume would take far longer than the run.
MOST_EXACT = 4

_LEAST_DIRECTIONS, _MOST_DIRECTIONS, _WORK = 1 << 12, 1 << 16, 1 << 24
_MARGIN = 0.1


def hypervolume(points: Floats, reference: Floats) -> float:
    """The volume between some points and the reference point."""
    if not len(points := points[(points < reference).all(axis=1)]):
        return 0.0
    if len(reference) <= MOST_EXACT:
        return float(moocore.hypervolume(points, reference))
    # The estimate follows fixed directions, so it needs objectives of one scale.
    extent = reference - points.min(axis=0)
    scaled = (points - reference) / extent
    directions = min(max(_WORK // len(points), _LEAST_DIRECTIONS), _MOST_DIRECTIONS)
    estimate = moocore.hv_approx(scaled, np.zeros(len(reference)), nsamples=directions)
    return float(estimate * extent.prod())


def growth(history: Floats, reference: Floats) -> tuple[Floats, Floats]:
    """Evaluations, and the hypervolume after each, from rows of an evaluation and a point."""
    counts, points = history[:, 0], np.ascontiguousarray(history[:, 1:])
    if len(reference) == 2:
        return counts, growing_area(points, *reference)
    counts, starts = np.unique(counts, return_index=True)
    front, volumes = points[:0], []
    for new in np.split(points, starts)[1:]:
        front = np.concatenate((front, new[(new < reference).all(axis=1)]))
        volumes.append(hypervolume(front := front[nondominated(front)], reference))
    return counts, np.array(volumes)


def nondominated(points: Floats) -> np.ndarray:
    """Which rows no other row dominates. Of equal rows, only the first counts."""
    return np.asarray(moocore.is_nondominated(points) if len(points) else [], bool)


def reference_for(fronts: Iterable[Floats], objectives: int) -> Floats:
    """A round point beyond the worst of all these fronts, by a tenth of their extent or so."""
    low, high = np.full(objectives, math.inf), np.full(objectives, -math.inf)
    for front in filter(len, fronts):
        low, high = np.minimum(low, front.min(axis=0)), np.maximum(high, front.max(axis=0))
    if np.isinf(low).any():  # nothing was feasible, so any point gives 0
        return np.zeros(objectives)
    return np.array(list(map(_beyond, low.tolist(), high.tolist())))


def _beyond(low: float, high: float) -> float:
    margin = _MARGIN * max(high - low, 1e-9 * abs(high)) if high > low else _MARGIN * abs(high) or 1
    digits = -math.floor(math.log10(margin / 2))
    return round(high + margin, digits) + 0.0
