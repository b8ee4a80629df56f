"""Averaging stored traces over runs, block by block, so that memory stays flat."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from evomind.core.arrays import Floats, Integers
from evomind.games.referee import GameRecord
from evomind.lab.columns import Columns
from evomind.lab.kind import Fitness
from evomind.lab.kinds.game.kind import DISTANCE
from evomind.lab.kinds.game.traces import CONSISTENT_CODES, SECRET_FOUND, trace_columns
from evomind.lab.statistics import t_quantile
from evomind.lab.storage.series import Series
from evomind.reporting.thinning import log_spaced

#: Stands for the turn in traces that have none: a run on a problem is one search.
WHOLE_RUN = 0
#: The candidates as a share of all consistent codes. It is NaN if any game's were not counted.
SHARE_FOUND = "share found"
#: The curves of each kind of plot.
CONVERGENCE, DIVERSITY, COVERAGE = ("best", "mean"), ("diversity",), (SHARE_FOUND, SECRET_FOUND)

_BOOKKEEPING = ("run", "turn", "generation", "evaluations", "candidates", CONSISTENT_CODES)
_STILL = 0.005  # of a curve's whole way


class Traces(NamedTuple):
    """The traced searches of one contender."""

    label: str
    fitness: Fitness
    blocks: Callable[[], Iterable[Columns]]

    @classmethod
    def of(cls, series: Series) -> "Traces":
        """Those that a series keeps."""
        return cls(series.label, series.declared.fitness or Fitness("fitness"), series.trace_blocks)

    @classmethod
    def of_game(cls, game: GameRecord) -> "Traces":
        """Those of one game."""
        block = {"run": np.zeros(len(game.trace), int), **trace_columns(game)}
        return cls("", DISTANCE, lambda: [block])

    def columns(self) -> list[str]:
        """The names of all columns. There are none if nothing was traced."""
        return list(dict.fromkeys(name for block in self.blocks() for name in block))

    def recorded(self) -> list[str]:
        """The names of the curves that the algorithm added to the usual ones."""
        ours = (*_BOOKKEEPING, *CONVERGENCE, *DIVERSITY, *COVERAGE)
        return [name for name in self.columns() if name not in ours]


@dataclass(frozen=True)
class Curve:
    """The searches of one turn. One that has ended keeps its last value at every later point."""

    x: Integers
    searches: int
    means: Mapping[str, Floats]  #: of `best` (so far), `mean`, `diversity` or any other curve
    bands: Mapping[str, tuple[Floats, Floats]]  #: the 95% interval of each


class Averager:
    """The mean of curves that share their points, with an interval."""

    def __init__(self) -> None:
        self.count, self._lowest, self._highest = 0, np.inf, -np.inf
        self._unit = 1.0  # so that no square leaves the range of a float
        self._origin = self._totals = self._squares = np.zeros(1)

    def add(self, curves: Floats) -> None:
        """Take in a row for each curve. Where one is infeasible, the mean has a gap."""
        curves = np.where(np.isfinite(curves), curves, np.nan)
        if not self.count:  # sums about one of the curves lose no digits
            self._origin = curves[0]
            self._unit = float(np.abs(curves[np.isfinite(curves)]).max(initial=0)) or 1.0
        self.count += len(curves)
        gaps = (curves - self._origin) / self._unit
        self._totals = self._totals + gaps.sum(axis=0)
        self._squares = self._squares + np.square(gaps).sum(axis=0)
        self._lowest = np.fmin(self._lowest, np.fmin.reduce(curves, axis=None))
        self._highest = np.fmax(self._highest, np.fmax.reduce(curves, axis=None))

    @property
    def mean(self) -> Floats:
        """At each point."""
        return self._origin + self._unit * self._totals / self.count

    @property
    def band(self) -> tuple[Floats, Floats]:
        """Student's interval, cut off at the extremes of all curves, so it holds nothing absurd."""
        margin: Floats = np.zeros(1)
        if (count := self.count) > 1:
            variance = np.maximum(self._squares - self._totals**2 / count, 0) / (count - 1)
            margin = self._unit * t_quantile(count) * np.sqrt(variance / count)
        return np.maximum(self.mean - margin, self._lowest), np.minimum(
            self.mean + margin, self._highest
        )


def average_curves(traces: Traces, x: str, measures: Sequence[str]) -> dict[int, Curve]:
    """A curve for each turn in which the `measures` were traced, against the trace column `x`."""
    grids: dict[int, Integers] = defaultdict(lambda: np.empty(0, np.int64))
    for turn, rows in _by_turn(traces, measures):
        grids[turn] = np.union1d(grids[turn], rows[x])
    grids = {turn: log_spaced(grids[turn]) for turn in sorted(grids)}
    sums = {turn: {measure: Averager() for measure in measures} for turn in grids}
    for turn, rows in _by_turn(traces, measures):
        latest = _latest_rows(rows["run"], rows[x], grids[turn])
        for measure, averager in sums[turn].items():
            values = _values(rows, measure, traces.fitness)[latest].astype(np.float64)
            if measure in COVERAGE:  # nothing counts as found before a search's first point
                values *= rows[x][latest] <= grids[turn]
            averager.add(values)
    return {
        turn: Curve(
            grids[turn],
            by_measure[measures[0]].count,
            {measure: each.mean for measure, each in by_measure.items()},
            {measure: each.band for measure, each in by_measure.items()},
        )
        for turn, by_measure in sums.items()
    }


def moving_range(curves: Iterable[tuple[Integers, Floats]]) -> tuple[float, float]:
    """From where the first curve leaves its start to where the last has settled, with a margin.

    A flat stretch at either end would squeeze the rest. Each curve is its x and its y.
    """
    begins, ends = [], []
    for x, y in curves:
        if (way := abs(y[-1] - y[0])) == 0:
            continue
        if not np.isfinite(way) or 0 < 1e3 * abs(y[-1]) < abs(y[0]):  # that takes a log scale
            return 0, np.inf
        begins.append(x[np.argmax(np.abs(y - y[0]) > _STILL * way) - 1])
        ends.append(x[np.argmax(np.abs(y - y[-1]) <= _STILL * way)])
    return min(begins, default=0) / 2, 2 * max(ends, default=np.inf)


def _by_turn(traces: Traces, measures: Sequence[str]) -> Iterator[tuple[int, Columns]]:
    """The rows that hold every measure: an algorithm need not record in each generation."""
    needed = [SECRET_FOUND if measure == SHARE_FOUND else measure for measure in measures]
    for block in traces.blocks():
        if not set(needed) <= set(block):
            continue
        known = np.logical_and.reduce([~np.isnan(block[name]) for name in needed])
        turns = block.get("turn", np.full(len(known), WHOLE_RUN))
        for turn in np.unique(turns[known]).tolist():
            rows = known & (turns == turn)
            yield turn, {name: values[rows] for name, values in block.items()}


def _values(rows: Columns, measure: str, fitness: Fitness) -> Floats:
    if measure == SHARE_FOUND:
        return np.asarray(rows["candidates"] / rows[CONSISTENT_CODES])
    return _best_so_far(rows, maximize=fitness.maximize) if measure == "best" else rows[measure]


def _best_so_far(rows: Columns, *, maximize: bool) -> Floats:
    """A restart loses the population's best, but not what the search has found."""
    searches = np.split(rows["best"], np.flatnonzero(np.diff(rows["run"])) + 1)
    return np.concatenate(list(map((np.maximum if maximize else np.minimum).accumulate, searches)))


def _latest_rows(runs: Integers, x: Integers, grid: Integers) -> Integers:
    """For each run and each point of the grid, the run's last row up to there, or its first."""
    _, firsts, search = np.unique(runs, return_index=True, return_inverse=True)
    stride = int(grid[-1]) + 1
    wanted = np.arange(len(firsts))[:, None] * stride + grid
    latest = np.searchsorted(search * stride + x, wanted, side="right") - 1
    return np.asarray(np.maximum(latest, firsts[:, None]))
