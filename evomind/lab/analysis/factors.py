"""What each factor of a grid does, and each pair of them: a repeated-measures analysis of variance.

Every cell meets the same secrets, so a run is the subject, and each term is tested against its own
scatter from run to run. The degrees of freedom are corrected as by Greenhouse and Geisser (1959),
because cells differ widely in their variance.
"""

import functools
import itertools
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import scipy

from evomind.core.arrays import Floats
from evomind.lab import statistics
from evomind.lab.analysis.measures import deciding_measures, tested_measures
from evomind.lab.analysis.settings import Grid
from evomind.lab.kind import Measure

MAX_CELLS = 1000

_ROUNDING = 1e-13


@dataclass(frozen=True)
class FactorEffect:
    """What one factor of a grid, or the interaction of two, does to one measure."""

    measure: str  #: such as `guesses`, with any luck removed, or `expected_evaluations`
    term: str  #: a factor such as `population`, or two joined by a colon for their interaction
    share: float  #: of the variation among the cells' means
    p_holm: float  #: corrected for all terms and measures of the grid
    p_value: float
    runs: int  #: those in which the measure counts for every cell
    lowest: float  #: the lowest mean of a level, or in an interaction of a pair of levels
    highest: float
    lowest_at: tuple[Any, ...]  #: the level of each of the term's factors at `lowest`
    highest_at: tuple[Any, ...]
    statistic: float  #: F
    df: tuple[float, float]  #: its degrees of freedom, multiplied by `epsilon`
    epsilon: float = field(repr=False)
    form: Measure = field(repr=False)  #: the measure as it was tested
    decides: bool = field(repr=False)  #: whether verdicts follow that measure

    @property
    def significant(self) -> bool:
        """Whether chance is an unlikely cause, after Holm's correction."""
        return self.p_holm < statistics.ALPHA


def factor_effects(*grids: Grid) -> tuple[FactorEffect, ...]:
    """Every term's effect on every measure that varies."""
    families: dict[bool, list[FactorEffect]] = {False: [], True: []}
    for grid in (grid for grid in grids if len(grid.cells) <= MAX_CELLS):
        for measure in tested_measures(grid.cells):
            # Timings are corrected apart, so that the other figures follow from the seed alone.
            families[measure.is_timing] += _effects(grid, measure)
    return tuple(
        replace(effect, p_holm=p)
        for family in families.values()
        for effect, p in zip(family, statistics.holm([e.p_value for e in family]), strict=True)
    )


def measure_name(measure: Measure) -> str:
    """What an effect calls its measure, with luck removed or not."""
    return measure.key.removeprefix("adjusted_")


def margins(grid: Grid, measure: Measure, factors: Sequence[str]) -> tuple[Floats, Floats, Floats]:
    """The mean at each combination of some factors' levels, and the two ends of its interval."""
    axes, unit = [list(grid.levels).index(factor) for factor in factors], _unit(grid, measure)
    moments = _Moments()
    for rows in _complete_rows(grid, measure):
        moments.add(_averaged(rows / unit, grid.shape, axes))
    shape, count = [grid.shape[axis] for axis in axes], moments.count
    if count < 2:
        return (np.full(shape, math.nan),) * 3
    errors = np.sqrt(np.maximum(np.diag(moments.scatter), 0) / (count - 1) / count)
    mean, margin = (unit * x.reshape(shape) for x in (moments.mean, errors))
    margin *= statistics.t_quantile(count)
    lows, highs = zip(*(statistics.limits(cell, measure) for cell in grid.cells), strict=True)
    return mean, np.maximum(mean - margin, min(lows)), np.minimum(mean + margin, max(highs))


class _Moments:
    """The running mean and scatter matrix of rows."""

    def __init__(self) -> None:
        self.count = 0
        self.mean: Any = 0.0
        self.scatter: Any = 0.0

    def add(self, rows: Floats) -> None:
        mean, total = rows.mean(axis=0), self.count + len(rows)
        centered, shift = rows - mean, mean - self.mean
        between = np.outer(shift, shift) * self.count * len(rows) / total
        self.scatter = self.scatter + centered.T @ centered + between
        self.mean, self.count = self.mean + shift * len(rows) / total, total


def _effects(grid: Grid, measure: Measure) -> Iterator[FactorEffect]:
    moments, unit = _Moments(), _unit(grid, measure)
    for rows in _complete_rows(grid, measure):
        moments.add(rows / unit)
    if moments.count < 2 or np.ptp(moments.mean) <= _ROUNDING * np.abs(moments.mean).max():
        return
    total, factors = np.square(moments.mean - moments.mean.mean()).sum(), list(grid.levels)
    exact = all(cell.exact for cell in grid.cells) and not measure.is_timing
    decides = measure in deciding_measures(grid.cells)
    for order in (1, 2):
        for axes in itertools.combinations(range(len(factors)), order):
            contrasts = _contrasts(grid.shape, axes)
            size = float(np.square(contrasts @ (moments.mean - moments.mean.mean())).sum())
            size *= size > 1e-20 * total
            scatter = contrasts @ moments.scatter @ contrasts.T
            statistic, epsilon, p_value = _test(size, scatter, moments.count)
            means = unit * _averaged(moments.mean[None], grid.shape, axes)[0]
            places = list(itertools.product(*(grid.levels[factors[axis]] for axis in axes)))
            yield FactorEffect(
                measure=measure_name(measure),
                term=grid.term([factors[axis] for axis in axes]),
                share=size / total,
                p_holm=math.nan,
                p_value=float(not size) if exact else p_value,
                runs=moments.count,
                lowest=float(means.min()),
                highest=float(means.max()),
                lowest_at=places[means.argmin()],
                highest_at=places[means.argmax()],
                statistic=statistic,
                df=(epsilon * len(scatter), epsilon * len(scatter) * (moments.count - 1)),
                epsilon=epsilon,
                form=measure,
                decides=decides,
            )


def _test(size: float, scatter: Floats, runs: int) -> tuple[float, float, float]:
    """F, epsilon and the p-value of a term, from its contrasts' squared means and scatter."""
    noise, freedom = float(np.trace(scatter)), len(scatter)
    if not size:
        return 0.0, 1.0, 1.0
    if noise <= 1e-10 * size:  # no scatter to test against: the sign test stands in
        return math.inf, 1.0, statistics.sign_test(runs, 0)
    statistic = runs * (runs - 1) * size / noise
    epsilon = noise**2 / (freedom * float(np.square(scatter).sum()))
    freedoms = epsilon * freedom, epsilon * freedom * (runs - 1)
    return statistic, epsilon, float(scipy.special.fdtrc(*freedoms, statistic))


def _contrasts(shape: Sequence[int], axes: Sequence[int]) -> Floats:
    """Orthonormal rows over the cells that span one term."""
    parts = [
        scipy.linalg.helmert(levels) if axis in axes else np.full((1, levels), levels**-0.5)
        for axis, levels in enumerate(shape)
    ]
    return np.asarray(functools.reduce(np.kron, parts))


def _averaged(rows: Floats, shape: Sequence[int], axes: Sequence[int]) -> Floats:
    """Each row's means over the factors that are not among `axes`."""
    cube = np.moveaxis(rows.reshape(-1, *shape), [a + 1 for a in axes], range(1, len(axes) + 1))
    return np.asarray(cube.reshape(len(rows), math.prod(shape[a] for a in axes), -1).mean(axis=2))


def _unit(grid: Grid, measure: Measure) -> float:
    """A size to count in, so that no square leaves the range of a float."""
    sizes = (abs(statistics.summarize(cell, measure).mean) for cell in grid.cells)
    return max(filter(math.isfinite, sizes), default=0) or 1


def _complete_rows(grid: Grid, measure: Measure) -> Iterator[Floats]:
    """Blocks with a column per cell, of the runs in which the measure is finite in every cell."""
    runs = min(cell.runs for cell in grid.cells)
    streams = (statistics.values_of(cell.head(runs), measure) for cell in grid.cells)
    for rows in map(np.column_stack, zip(*streams, strict=True)):
        if (complete := np.isfinite(rows).all(axis=1)).any():
            yield rows[complete]
