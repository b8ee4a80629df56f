"""Means and paired differences of series, computed in one pass over blocks and on any scale.

A figure that is undefined, such as the mean of no runs or the interval of one, is NaN. Where a
function takes a measure, a column's name stands for that column over the solved runs.
"""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import scipy  # its parts load on first use

from evomind.core.arrays import Floats
from evomind.lab.kind import Measure
from evomind.lab.storage.series import Series

#: One minus the confidence of every interval, and the level of every test.
ALPHA = 0.05

Interval = tuple[float, float]

#: Whether a run was solved. Means of solved runs alone would hide a failure.
SOLVED = Measure("solved", maximize=True, solved_only=False, spelled="share solved", form="share")

_UNDEFINED = (math.nan, math.nan)


@dataclass(frozen=True)
class Summary:
    """One measure of one series."""

    count: int
    total: float
    mean: float
    sd: float
    ci95: Interval  #: within what is possible; of zero width for an exact series
    maximum: float


@dataclass(frozen=True)
class Difference:
    """A series minus a baseline, run for run, over the runs that count for both."""

    pairs: int
    baseline_mean: float  #: over those runs
    mean: float
    ci95: Interval
    effect_size: float  #: Cohen's d_z: the mean difference in standard deviations of a difference
    p_value: float  #: two-sided, of the paired t-test or, for a share, of McNemar's
    p_holm: float  #: corrected for the other series compared with the same baseline

    @property
    def significant(self) -> bool:
        """Whether chance is an unlikely cause, after Holm's correction."""
        return self.p_holm < ALPHA


@dataclass(frozen=True)
class Success:
    """How many runs were solved."""

    runs: int
    solved: int
    exact: bool

    @property
    def rate(self) -> float:
        """Their share."""
        return self.solved / self.runs if self.runs else math.nan

    @property
    def ci95(self) -> Interval:
        """Wilson's interval of the share."""
        if self.exact or not self.runs:
            return self.rate, self.rate
        if self.solved == self.runs:  # the usual case is spared the second that `stats` loads in
            return self.runs / (self.runs + float(scipy.special.ndtri(ALPHA / 2)) ** 2), 1.0
        ends = scipy.stats.binomtest(self.solved, self.runs).proportion_ci(1 - ALPHA, "wilson")
        return float(ends.low), float(ends.high)


class Moments:
    """A running mean and spread, merged block by block (Chan, Golub and LeVeque, 1979).

    It keeps the root of the sum of squares, which neither 1e-200 nor 1e200 takes out of range.
    """

    def __init__(self, *blocks: Floats) -> None:
        self.count, self.total, self._root = 0, 0.0, 0.0
        self.lowest, self.highest = math.inf, -math.inf
        for values in blocks:
            self.add(values)

    def add(self, values: Floats) -> None:
        if not (count := len(values)):
            return
        total = float(values.sum())
        self.lowest = min(self.lowest, float(values.min()))
        self.highest = max(self.highest, float(values.max()))
        if math.isfinite(total) and self.lowest < self.highest:
            shift, reach = (
                total / count - self.mean if self.count else 0,
                self.highest - self.lowest,
            )
            within = reach * math.sqrt(np.square((values - total / count) / reach).sum())
            between = shift * math.sqrt(count * self.count / (count + self.count))
            self._root = math.hypot(self._root, within, between)
        self.count, self.total = self.count + count, self.total + total

    @property
    def mean(self) -> float:
        if not self.count:
            return math.nan
        return min(max(self.total / self.count, self.lowest), self.highest)  # despite rounding

    @property
    def sd(self) -> float:
        known = self.count > 1 and math.isfinite(self.total)
        return self._root / math.sqrt(self.count - 1) if known else math.nan

    @property
    def margin(self) -> float:
        """Half of Student's interval."""
        return t_quantile(self.count) * self.sd / math.sqrt(self.count or 1)


def t_quantile(runs: int) -> float:
    """How many standard errors the interval of a mean reaches to either side."""
    return float(scipy.special.stdtrit(runs - 1, 1 - ALPHA / 2))


def mean_interval(mean: float, margin: float, *, is_ratio: bool = False) -> Interval:
    """A ratio's error is a factor, so its interval is taken on a log scale."""
    if is_ratio and 0 < mean < math.inf:
        return mean / math.exp(margin / mean), mean * math.exp(margin / mean)
    return mean - margin, mean + margin


def t_test(mean: float, sd: float, runs: int) -> tuple[float, float]:
    """The t statistic and the two-sided p-value. Without any spread, the sign test stands in."""
    if sd == 0:
        return float(np.sign(mean)) * math.sqrt(runs), sign_test(runs if mean else 0, 0)
    score = mean / sd * math.sqrt(runs)
    return score, float(2 * scipy.special.stdtr(runs - 1, -abs(score)))


def ratio_influence(costs: Floats, solved: Any, ratio: float, rate: float) -> Floats:
    """Each run's pull on `ratio`, the mean cost over the `rate` of success (the delta method)."""
    return np.asarray((costs - ratio * solved) / rate)


def expected(measure: Measure) -> Measure:
    """The cost of trying until success: that of all runs, failed ones too, per solved run."""
    words = f"expected {measure.words}"
    return replace(measure, solved_only=False, adjusted=None, spelled=words, form="expected")


def feasible(measure: Measure) -> Measure:
    """The share of the runs in which a measure is finite."""
    return Measure(measure.name, True, False, spelled="share feasible", form="feasible")


def without_luck(measure: Measure, *series: Series) -> Measure | None:
    """The measure's adjusted form, if that applies to every one of the series."""
    if measure.adjusted is None or any(map(why_plain, series)):
        return None
    return replace(measure, name=measure.adjusted, adjusted=None, spelled=measure.words)


def why_plain(series: Series) -> str | None:
    """Why luck is not removed from a series whose kind has luck, or None if it is or has none."""
    kind = series.declared
    if not any(measure.adjusted for measure in kind.measures):
        return None
    if series.adjustment is None:
        return kind.luck.why_not or "removing luck was switched off"
    if not series.runs:
        return f"no {kind.run} has been played"
    if series.runs < kind.luck.fewest_runs:
        return "only the first of all the secrets were played"
    if success(series).solved < series.runs:
        return f"some {kind.run}s were unsolved or cut off"
    return None


def values_of(series: Series, measure: Measure) -> Iterator[Floats]:
    """Each run's value, in blocks, with NaN where a run does not count.

    An expected cost is a ratio of two means. A run's value is then the ratio plus the run's pull on
    it (the delta method), so that it is averaged, paired and analyzed like any other measure.
    """
    if measure.form == "expected":
        cost, rate = expected_running_time(series, measure.name), success(series).rate
    for block in series.blocks(measure.name, "solved"):
        values, solved = block[measure.name].astype(np.float64), block["solved"]
        if measure.form == "feasible":
            yield np.isfinite(values).astype(np.float64)
        elif measure.form == "expected":
            yield cost + (
                ratio_influence(values, solved, cost, rate) if rate else np.zeros(len(values))
            )
        else:
            yield np.where(solved, values, np.nan) if measure.solved_only else values


def summarize(series: Series, measure: Measure | str) -> Summary:
    """A measure over the runs in which it counts."""
    measure = _as_measure(measure)
    moments = _moments_of(series, measure)
    count, mean, margin = moments.count, moments.mean, moments.margin
    if measure.is_share:
        ci95 = Success(count, round(moments.total), series.exact).ci95
    elif series.exact and not measure.is_timing:
        ci95 = mean, mean
    else:
        ci95 = mean_interval(mean, margin, is_ratio=measure.form == "expected")
    highest = moments.highest if count else math.nan
    return Summary(
        count, moments.total, mean, moments.sd, _cut(ci95, limits(series, measure)), highest
    )


def limits(series: Series, measure: Measure) -> Interval:
    """Between what the true mean of a measure must lie."""
    if measure.is_share:
        return 0, 1
    own = (each for each in series.measures if measure.name in (each.name, each.adjusted))
    declared = next(own, measure)
    low, high = declared.limits
    if measure.form == "expected":
        return low, math.inf
    moments = _moments_of(series, measure)
    if declared.adjusted == measure.name:  # luck may take a single run anywhere
        return min(low, moments.mean), max(high, moments.mean)
    # A target that some run has passed is no limit.
    return (
        low if moments.lowest >= low else -math.inf,
        high if moments.highest <= high else math.inf,
    )


def success(series: Series) -> Success:
    """The share of runs that were solved."""
    return Success(series.runs, round(_moments_of(series, SOLVED).total), series.exact)


def expected_running_time(series: Series, column: str) -> float:
    """The mean of the `expected` form of a column."""
    if not (solved := success(series).solved):
        return math.inf if series.runs else math.nan
    return _moments_of(series, Measure(column, solved_only=False)).total / solved


def distribution(series: Series, column: str) -> dict[int, int]:
    """How many solved runs have each value of a column of whole numbers, in rising order."""
    counts = Counter[int]()
    for block in series.blocks(column, "solved"):
        values, times = np.unique(block[column][block["solved"]], return_counts=True)
        counts.update(dict(zip(values.tolist(), times.tolist(), strict=True)))
    return dict(sorted(counts.items()))


def paired_difference(series: Series, baseline: Series, measure: Measure | str) -> Difference:
    """`series` minus `baseline` in one measure.

    It is infinite if one side never solves an expected cost, or is really more often infeasible.
    Otherwise, it covers the runs in which both values are finite.
    """
    measure, runs = _as_measure(measure), min(series.runs, baseline.runs)
    series, baseline = series.head(runs), baseline.head(runs)
    gaps, base, signs, endless = Moments(), Moments(), Counter[float](), Counter[float]()
    for ours, theirs in zip(values_of(series, measure), values_of(baseline, measure), strict=True):
        with np.errstate(invalid="ignore"):
            differences = ours - theirs
        finite = np.isfinite(differences)
        gaps.add(differences[finite])
        base.add(theirs[finite])
        for sign in (1, -1):
            signs[sign] += int((differences == sign).sum())
            endless[sign] += int((differences == sign * math.inf).sum())
    exact = series.exact and baseline.exact and not measure.is_timing
    if endless[1] != endless[-1]:
        is_cost = measure.form == "expected"
        split = discordant_runs(series, baseline) if is_cost else (endless[1], endless[-1])
        if (p := 0.0 if exact else sign_test(*split)) < ALPHA or not gaps.count:
            mean, before = (
                (endless[1] - endless[-1]) * math.inf,
                _moments_of(baseline, measure).mean,
            )
            return Difference(runs, before, mean, _UNDEFINED, math.nan, p, p)
    mean, sd, count = gaps.mean, gaps.sd, gaps.count
    effect = mean / sd if sd else mean and math.copysign(math.inf, mean)
    ci95 = mean_interval(mean, gaps.margin)
    if exact and count:
        p, ci95 = float(mean == 0), (mean, mean)
    elif measure.is_share and count:
        p, ci95 = sign_test(signs[1], signs[-1]), _share_interval(signs[1], signs[-1], count)
    else:
        _, p = t_test(mean, sd, count)
    (low, high), (least, most) = limits(series, measure), limits(baseline, measure)
    return Difference(count, base.mean, mean, _cut(ci95, (low - most, high - least)), effect, p, p)


def discordant_runs(series: Series, baseline: Series) -> tuple[int, int]:
    """How many runs only `series` solved, and how many only `baseline`."""
    runs = min(series.runs, baseline.runs)
    gained = lost = 0
    blocks = (side.head(runs).blocks("solved") for side in (series, baseline))
    for ours, theirs in zip(*blocks, strict=True):
        gained += int((ours["solved"] & ~theirs["solved"]).sum())
        lost += int((theirs["solved"] & ~ours["solved"]).sum())
    return gained, lost


def sign_test(wins: int, losses: int) -> float:
    """The two-sided p-value of so uneven a split. On discordant runs it is McNemar's exact test."""
    return 1.0 if wins == losses else float(scipy.stats.binomtest(wins, wins + losses).pvalue)


def holm(p_values: Sequence[float]) -> list[float]:
    """Holm's (1979) step-down correction. A NaN stays, and does not count as a test."""
    tested = sorted((p, place) for place, p in enumerate(p_values) if not math.isnan(p))
    corrected, highest = list(p_values), 0.0
    for rank, (p, place) in enumerate(tested):
        highest = max(highest, min(1.0, (len(tested) - rank) * p))
        corrected[place] = highest
    return corrected


def corrected(differences: Sequence[Difference]) -> list[Difference]:
    """One family of differences, with Holm's correction."""
    p_values = holm([difference.p_value for difference in differences])
    return [replace(each, p_holm=p) for each, p in zip(differences, p_values, strict=True)]


def _moments_of(series: Series, measure: Measure) -> Moments:
    """Remembered on the series, since tables, findings and pictures all ask for the same."""
    known: dict[object, Moments] = series.memo
    if (key := (measure.name, measure.solved_only, measure.form)) not in known:
        moments = Moments()
        for values in values_of(series, measure):
            moments.add(values[~np.isnan(values)])
        known[key] = moments
    return known[key]


def _share_interval(gained: int, lost: int, runs: int) -> Interval:
    """Bonett and Price's interval of a paired difference in shares, which never has zero width."""
    up, down = (gained + 1) / (runs + 2), (lost + 1) / (runs + 2)
    error = math.sqrt((up + down - (up - down) ** 2) / (runs + 2))
    margin, mean = float(scipy.special.ndtri(1 - ALPHA / 2)) * error, (gained - lost) / runs
    return min(up - down - margin, mean), max(up - down + margin, mean)


def _cut(ci95: Interval, possible: Interval) -> Interval:
    if math.isnan(ci95[0]):
        return _UNDEFINED
    return float(max(ci95[0], possible[0])), float(min(ci95[1], possible[1]))


def _as_measure(measure: Measure | str) -> Measure:
    return Measure(measure) if isinstance(measure, str) else measure
