"""What a setting is worth, from runs that may fail and that may lie on several boards.

A cost is an expected one: that of all runs, per solved run. Each estimate carries every run's
influence on it (the delta method), so two settings that met the same draws compare in pairs.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from evomind.core.arrays import Floats
from evomind.lab import statistics
from evomind.lab.kind import Kind, Measure
from evomind.lab.statistics import ALPHA, Interval, Moments, mean_interval
from evomind.lab.storage.series import Series
from evomind.lab.studies.boards import Boards

Verdict = Literal["better", "worse", "no detectable difference"]

_DIGITS = 12


@dataclass(frozen=True)
class Contrast:
    """One setting against another in one measure, on the same draws."""

    runs: int  #: on each board
    start: float  #: the mean; of a cost, per solved run
    tuned: float
    difference: float  #: `tuned - start`
    ci95: Interval
    p_value: float  #: of the test that decides
    verdict: Verdict
    adjusted: bool  #: whether luck is removed from these figures
    decided_by_unsolved: bool  #: whether the verdict follows the unsolved runs, not the figures
    start_unsolved: int
    tuned_unsolved: int
    measure: Measure = field(repr=False)  #: with words that say what the figures are
    #: By how many standard errors the figures, and the unsolved runs, are worse.
    _deficits: tuple[float, float] = field(repr=False, compare=False)


class Estimate(NamedTuple):
    """A setting's value in one measure."""

    value: float
    influence: Floats  #: of each run; their standard error is that of the value
    failed: NDArray[np.bool_]  #: a row for each board
    is_ratio: bool  #: a ratio's intervals and tests are taken on a log scale

    @property
    def sd(self) -> float:
        """Of one run."""
        return Moments(self.influence).sd if math.isfinite(self.value) else math.nan

    @property
    def ci95(self) -> Interval:
        """The interval of the value."""
        margin = Moments(self.influence).margin if math.isfinite(self.value) else math.nan
        return mean_interval(self.value, margin, is_ratio=self.is_ratio)


def study_measure(kind: Kind, name: str) -> Measure:
    """A measure as studies use it: a run that misses its goal has failed, and saves nothing.

    That is unless there is no goal, or the measure itself says how near a run came to it.
    """
    measure = kind.measure(name)
    nearness = not measure.solved_only and measure.is_quality
    return replace(measure, solved_only=kind.solvable and not nearness)


class Estimator:
    """Estimates one measure, so that every board has the same weight whatever its scale.

    Guesses are averaged over the boards. Any other cost is the geometric mean of its ratios to the
    start's. A fitness is the mean of its distances from the start's, in standard deviations.
    """

    def __init__(
        self, measure: Measure, start: Boards, sample: Sequence[Boards], most_runs: int
    ) -> None:
        """`sample` holds the runs of some settings, which give the standard deviations."""
        self.measure, self._most_runs = measure, most_runs
        self.start = [_on_board(series, measure) for series in start]
        self._efforts = [_mean_effort(series, measure) for series in start]
        self._spreads = [
            Moments(values[np.isfinite(values)].astype(np.float64)).sd
            for board in zip(*sample or [start], strict=True)
            for values in [np.concatenate([series.column(measure.name) for series in board])]
        ]
        alike = measure.adjusted and all(math.isfinite(each.value) for each in self.start)
        self._pooling = "" if alike or len(self.start) == 1 else "standardized "
        if self._pooling and (measure.solved_only or measure.effort):
            self._pooling = "relative "

    def shown(self, run: str, *, failures: bool) -> Measure:
        """The measure, with words that say what its estimates are."""
        per = f" per solved {run}" * (failures and self.measure.effort)
        return replace(self.measure, spelled=f"{self._pooling}{self.measure.words}{per}")

    def without_luck(self, *settings: Boards) -> Measure | None:
        """The measure's adjusted form, if that applies to all these runs."""
        return statistics.without_luck(self.measure, *(one for each in settings for one in each))

    def estimate(self, boards: Boards, form: Measure | None = None) -> Estimate:
        """Of the measure, or of its adjusted `form`."""
        own = [_on_board(series, form or self.measure) for series in boards]
        failed = np.vstack([each.failed for each in own])
        if self._pooling == "relative ":
            terms = [self._log_ratio(i, boards[i], each) for i, each in enumerate(own)]
        elif self._pooling:
            terms = [self._standardized(i, each) for i, each in enumerate(own)]
        else:
            terms = [(each.value, each.influence) for each in own]
        value = sum(sorted(value for value, _ in terms)) / len(own)  # in any order of the boards
        influence = np.mean([influence for _, influence in terms], axis=0)
        if self._pooling == "relative ":
            return Estimate(math.exp(value), math.exp(value) * influence, failed, True)
        return Estimate(value, influence, failed, any(each.is_ratio for each in own))

    def loss(self, value: float) -> float:
        """A value as a number to minimize, in no unit. It is rounded, so that ties stay ties."""
        if math.isnan(value):
            return math.inf
        value = -value if self.measure.maximize else value
        if self._pooling == "standardized ":
            return round(value, _DIGITS)
        unit = 1 if self.measure.effort or self._pooling else self._spreads[0]
        return float(f"{value / unit if unit > 0 else value:.{_DIGITS}e}")

    def contrast(self, tuned: Boards, start: Boards, *, adjust: bool = True) -> Contrast:
        """Worse if really worse in the figures or in unsolved runs; else better if in either."""
        form = self.without_luck(tuned, start) if adjust else None
        new, old = self.estimate(tuned, form), self.estimate(start, form)
        score, p_value, ci95 = _paired(new, old)
        lost, gained = int((new.failed & ~old.failed).sum()), int((old.failed & ~new.failed).sum())
        deficits = (
            -score if self.measure.maximize else score,
            (lost - gained) / math.sqrt(lost + gained or 1),
        )
        p_unsolved, verdict = statistics.sign_test(gained, lost), "no detectable difference"
        # A mean that leaves out the failed runs says nothing once their numbers really differ.
        figures_count = self.measure.effort and p_value < ALPHA
        overruled = not figures_count or deficits[1] > 0 > deficits[0]
        if by_unsolved := p_unsolved < ALPHA and overruled:
            p_value = p_unsolved
        if p_value < ALPHA:
            verdict = "worse" if deficits[by_unsolved] > 0 else "better"
        return Contrast(
            runs=tuned[0].runs,
            start=old.value,
            tuned=new.value,
            difference=new.value - old.value,
            ci95=ci95,
            p_value=p_value,
            verdict=verdict,  # type: ignore[arg-type]
            adjusted=form is not None,
            decided_by_unsolved=by_unsolved,
            start_unsolved=int(old.failed.sum()),
            tuned_unsolved=int(new.failed.sum()),
            measure=self.shown(
                tuned[0].declared.run, failures=bool((new.failed | old.failed).any())
            ),
            _deficits=deficits,
        )

    def _log_ratio(self, board: int, series: Series, own: Estimate) -> tuple[float, Floats]:
        """Where only one side never solves a board, it counts as having solved half a run."""
        start = self.start[board].value
        if not (math.isfinite(own.value) or math.isfinite(start)):
            return 0.0, own.influence
        effort = max(self._efforts[board], _mean_effort(series, self.measure))
        never = 2 * max(self._most_runs, series.runs) * effort
        # A cost of nothing, as when the first generation holds the solution, has no logarithm.
        new, old = (max(v if math.isfinite(v) else never, 0.5) for v in (own.value, start))
        return math.log(new / old), own.influence / new

    def _standardized(self, board: int, own: Estimate) -> tuple[float, Floats]:
        spread, origin = self._spreads[board], self.start[board].value
        gap = own.value - origin  # NaN if a side found nothing feasible, which counts as unsolved
        if math.isnan(gap) or not spread > 0:
            return float(np.sign(np.nan_to_num(gap))), 0 * own.influence
        return gap / spread, own.influence / spread


def corrected(contrasts: Sequence[Contrast]) -> list[Contrast]:
    """With the verdicts after Holm's correction, since each is another chance of a false one."""
    p_values = statistics.holm([each.p_value for each in contrasts])
    return [
        each if p_value < ALPHA else replace(each, verdict="no detectable difference")
        for each, p_value in zip(contrasts, p_values, strict=True)
    ]


def _on_board(series: Series, measure: Measure) -> Estimate:
    """An infinite fitness is that of a run which found nothing feasible, and so has failed."""
    columns = series.columns(measure.name, "solved")
    values = columns[measure.name].astype(np.float64)
    failed = np.isinf(values) | (~columns["solved"] & measure.solved_only)
    counted = np.isfinite(values) & ~failed
    if not counted.any():
        value = math.inf if measure.effort else math.nan
        return Estimate(value, np.zeros(len(values)), failed[None], False)
    paid = np.where(np.isfinite(values) if measure.effort else counted, values, 0)
    value = math.fsum(paid) / int(counted.sum())
    if counted.all() and not np.ptp(values):
        value = float(values[0])  # rounding must not pass for noise, nor for a difference
    influence = statistics.ratio_influence(paid, counted, value, counted.mean())
    return Estimate(value, influence, failed[None], measure.effort and bool(failed.any()))


def _mean_effort(series: Series, measure: Measure) -> float:
    if not (measure.solved_only or measure.effort):
        return math.nan
    return float(np.nan_to_num(series.column(measure.name)).mean())


def _paired(new: Estimate, old: Estimate) -> tuple[float, float, Interval]:
    """The t statistic of `new - old`, its p-value, and the interval of the difference."""
    runs, gap = len(new.influence), new.value - old.value
    if not math.isfinite(gap):
        return gap, math.nan, (math.nan, math.nan)
    if (new.is_ratio or old.is_ratio) and min(new.value, old.value) > 0:
        tested = math.log(new.value / old.value)
        errors = Moments(new.influence / new.value - old.influence / old.value)
        ci95 = _ratio_interval(new, old, tested, errors.margin)
    else:
        tested, errors = gap, Moments(new.influence - old.influence)
        ci95 = mean_interval(gap, errors.margin)
    return *statistics.t_test(tested, errors.sd, runs), ci95


def _ratio_interval(new: Estimate, old: Estimate, log_ratio: float, margin: float) -> Interval:
    """An interval of the difference that excludes zero just when that of the log ratio does.

    Its ends are the differences at the ends of the log ratio's interval. Each side takes the share
    of the error that its own influence has in it.
    """
    ours, theirs = new.influence / new.value, old.influence / old.value
    error = ours - theirs
    share = float(np.clip(ours @ error / (error @ error), 0, 1)) if error.any() else 1.0
    low, high = (
        old.value * math.exp((share - 1) * shift) * math.expm1(log_ratio + shift)
        for shift in (-margin, margin)
    )
    return low, high
