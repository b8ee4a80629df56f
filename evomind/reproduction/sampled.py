"""Figures with sampling error. Agreement counts only if the same test rejects a wrong algorithm."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Generic, NamedTuple, Self, TypeVar

import numpy as np
from numpy.typing import ArrayLike
from scipy import stats

from evomind.reproduction.figures import Agreement, Context, Figure, Finding

#: The chance that a correct program gets any `differs` in a whole run of all groups.
FALSE_ALARM_RATE = 0.001
#: That chance is split evenly (Bonferroni) among this many tests, at least as many as there are.
#: A fixed number keeps a row's verdict the same whichever groups are run with it.
MAX_TESTS = 100
TEST_LEVEL = FALSE_ALARM_RATE / MAX_TESTS

Measured = TypeVar("Measured")


@dataclass(frozen=True)
class Rival(Generic[Measured]):
    """A plausible wrong algorithm, which is played too. `name` completes "the test rejects ..."."""

    name: str
    measure: Callable[[Context], Measured]


class Sample(NamedTuple):
    """Our side of a mean. `sd` is that of one run."""

    mean: float
    sd: float
    runs: int

    @property
    def error(self) -> float:
        """The standard error of the mean."""
        return self.sd / math.sqrt(self.runs)

    @classmethod
    def of(cls, values: ArrayLike) -> Self:
        """From independent runs on random secrets."""
        runs = np.asarray(values, np.float64)
        return cls(float(runs.mean()), float(runs.std(ddof=1)), runs.size)

    @classmethod
    def of_passes(cls, values: ArrayLike) -> Self:
        """From two or more passes (rows) over the same secrets (columns) as the source played.

        Both sides then meet the same secrets, so only the spread within a secret is noise.
        """
        passes = np.asarray(values, np.float64)
        return cls(float(passes.mean()), math.sqrt(passes.var(axis=0, ddof=1).mean()), passes.size)


class Checked(NamedTuple):
    """An independently computed mean and its standard error."""

    mean: float
    error: float


@dataclass(frozen=True, kw_only=True)
class MeanFigure(Figure):
    """One or more published means of `runs` runs each, pooled and compared by a t-test.

    Sources give no spread, so one run is taken to vary on their side as it does on ours. `runs` is
    None for a mean that is known exactly. Give `decimals` where a mean was printed so coarsely that
    rounding matters. `confirmed` is an independent mean that agrees with the published one and is
    more precise: we must match both.
    """

    published: Sequence[float]
    runs: int | None
    measure: Callable[[Context], Sample]
    rival: Rival[Sample] | None = None
    decimals: int | None = None
    checked: Checked | None = None
    confirmed: Checked | None = None

    def check(self, context: Context) -> Finding:
        ours = self.measure(context)
        off, allowed = self._tightest(ours)
        agreement, on_rival = _agreement(self._fits(ours), self.checked is not None), ""
        if self.rival and agreement != "differs":
            wrong = self.rival.measure(context)
            noise = _margin(math.hypot(ours.error, wrong.error), ours)
            # It must also fail with our spread and runs, as it would if it had taken our place.
            passes = self._fits(wrong) or self._fits(ours._replace(mean=wrong.mean))
            is_rejected = not passes and abs(ours.mean - wrong.mean) > noise
            agreement = agreement if is_rejected else "inconclusive"
            on_rival = _on_rival(self.rival.name, f"{wrong.mean:.3f}", is_rejected)
        independent = self.checked or self.confirmed
        note = self._remarks(
            f"pools {', '.join(map(str, self.published))}" if len(self.published) > 1 else "",
            f"checked: {independent.mean} +/- {independent.error}" if independent else "",
            f"{ours.runs:,} runs, off by {off:+.3f} of {allowed:.3f} allowed",
            on_rival,
        )
        return Finding(round(fmean(self.published), 5), round(ours.mean, 5), agreement, note)

    def _fits(self, sample: Sample) -> bool:
        off, allowed = self._tightest(sample)
        return abs(off) <= allowed

    def _tightest(self, sample: Sample) -> tuple[float, float]:
        """How far off a sample is and may be, for the mean that leaves it the least room."""
        their_error = sample.sd / math.sqrt(self.runs * len(self.published)) if self.runs else 0.0
        theirs = self.checked or Checked(fmean(self.published), their_error)
        rounding = 0.0 if self.decimals is None else 0.5 * 10.0**-self.decimals
        comparisons = [
            (sample.mean - mean, rounding + _margin(math.hypot(error, sample.error), sample))
            for mean, error in filter(None, (theirs, self.confirmed))
        ]
        return min(comparisons, key=lambda pair: pair[1] - abs(pair[0]))


class Count(NamedTuple):
    """How many of our runs had some outcome."""

    events: int
    runs: int


@dataclass(frozen=True, kw_only=True)
class CountFigure(Figure):
    """A published number of events in `runs` runs, compared by Fisher's exact test.

    Our count is shown scaled to `runs`. A `checked` count is of `runs` runs too.
    """

    published: int
    runs: int
    measure: Callable[[Context], Count]
    rival: Rival[Count] | None = None
    checked: int | None = None

    def check(self, context: Context) -> Finding:
        ours = self.measure(context)
        theirs = Count(self.published if self.checked is None else self.checked, self.runs)
        p_value = _fisher(ours, theirs)
        agreement, on_rival = _agreement(p_value >= TEST_LEVEL, self.checked is not None), ""
        if self.rival and agreement != "differs":
            wrong = self.rival.measure(context)
            is_rejected = max(_fisher(wrong, theirs), _fisher(wrong, ours)) < TEST_LEVEL
            agreement = agreement if is_rejected else "inconclusive"
            on_rival = _on_rival(self.rival.name, f"{self._scaled(wrong):,}", is_rejected)
        note = self._remarks(
            "" if self.checked is None else f"checked: {self.checked}",
            f"{ours.events:,} in {ours.runs:,} runs, p = {p_value:.2g}",
            on_rival,
        )
        return Finding(self.published, self._scaled(ours), agreement, note)

    def _scaled(self, count: Count) -> int:
        return round(count.events * self.runs / count.runs)


def _margin(error: float, sample: Sample) -> float:
    return error * float(stats.t.isf(TEST_LEVEL / 2, sample.runs - 1))


def _fisher(*counts: Count) -> float:
    return float(stats.fisher_exact([[events, runs - events] for events, runs in counts]).pvalue)


def _agreement(fits: bool, with_checked_value: bool) -> Agreement:
    if not fits:
        return "differs"
    return "explained" if with_checked_value else "within-noise"


def _on_rival(name: str, value: str, is_rejected: bool) -> str:
    return f"{'rejects' if is_rejected else 'cannot rule out'} {name} ({value})"
