"""Which measures may be compared, in which form, and how each contender differs from the first."""

import math
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from evomind.lab import statistics
from evomind.lab.analysis.settings import spelled_settings
from evomind.lab.kind import Measure
from evomind.lab.statistics import SOLVED, Difference, summarize
from evomind.lab.storage.series import Series


class Contrast(NamedTuple):
    """One contender against the first, in one measure."""

    place: int  #: of the contender
    measure: Measure
    difference: Difference
    decides: bool  #: whether the verdict follows it

    @property
    def verdict(self) -> str:
        """`better`, `worse`, `equal` or `undetected`."""
        gap = self.difference
        if gap.significant:
            return "better" if self.measure.improves(gap.mean) else "worse"
        return "equal" if gap.ci95 == (0, 0) else "undetected"


def any_failed(series: Sequence[Series]) -> bool:
    """Whether a run missed its goal."""
    return any(
        one.declared.solvable and statistics.success(one).solved < one.runs for one in series
    )


def fair_form(measure: Measure, *series: Series) -> Measure:
    """The form in which a measure compares: so that giving up saves no cost, and without luck."""
    if (measure.effort or measure.is_timing) and any_failed(series):
        return statistics.expected(measure)
    return statistics.without_luck(measure, *series) or measure


def deciding_measures(series: Sequence[Series]) -> list[Measure]:
    """The measures that a verdict follows, in their fair forms, the weightiest first."""
    if not (declared := series[0].measures):
        return []
    measures = [fair_form(declared[0], *series)]
    if any_failed(series):  # runs that miss the target still differ in how near they came
        measures = [SOLVED, *measures, *(each for each in declared[1:] if each.is_quality)]
    last = measures[-1]
    if last.form == "plain" and any(math.isinf(summarize(one, last).mean) for one in series):
        measures.insert(-1, statistics.feasible(last))
    return measures


def tested_measures(series: Sequence[Series]) -> list[Measure]:
    """The deciding measures, and then every other one that a test can say something about."""
    measures = deciding_measures(series)
    for measure in series[0].measures[1:]:
        read_back = (measure.effort or measure.is_timing) and _spend_budgets(series, measure)
        if not (read_back or measure in measures or (measure.is_timing and _timed_apart(series))):
            measures.append(fair_form(measure, *series))
    return measures


def unequal_budgets(series: Sequence[Series]) -> list[int]:
    """The contenders' budgets, if the user set them and they differ."""
    keys = (one.settings.get("solver") for one in series)
    budgets = {each.get("budget") for each in keys if isinstance(each, dict)} - {None}
    is_set = any("budget" in spelled_settings(one.full_label) for one in series)
    return sorted(budgets) if is_set and len(budgets) > 1 else []  # type: ignore[arg-type]


def contrasts(series: Sequence[Series]) -> list[Contrast]:
    """Each contender's differences from the first.

    The deciding ones are a family for Holm's correction, the timings another, and the rest a third.
    So every figure but the timings follows from the seed alone.
    """
    families = defaultdict[tuple[bool, bool], list[Contrast]](list)
    for place, one in enumerate(series[1:], 1):
        pair = series[0], one
        deciding = deciding_measures(pair)
        for measure in tested_measures(pair):
            gap = statistics.paired_difference(one, series[0], measure)
            if (decides := measure in deciding) or gap.pairs > 1:
                families[decides, measure.is_timing].append(Contrast(place, measure, gap, decides))
    return [
        contrast._replace(difference=gap)
        for family in families.values()
        for contrast, gap in zip(
            family, statistics.corrected([each.difference for each in family]), strict=True
        )
    ]


def best_first(series: Sequence[Series], measure: Measure) -> list[int]:
    """The places of the contenders in the order of their means."""
    return sorted(range(len(series)), key=lambda place: badness(series[place], measure))


def badness(series: Series, measure: Measure) -> float:
    """A mean, turned so that lower is better, and rid of its rounding errors at any scale."""
    mean = float(f"{summarize(series, measure).mean:.13g}")
    return math.inf if math.isnan(mean) else -mean if measure.maximize else mean


def clear_leader(series: Sequence[Series], measure: Measure) -> int | None:
    """The place of the contender that is really better than each of the others, if one is."""
    best, *others = best_first(series, measure)
    leads = all(is_ahead(series[best], series[other], measure, series) for other in others)
    return best if others and leads else None


def is_ahead(one: Series, other: Series, measure: Measure, rivals: Sequence[Series]) -> bool:
    """Whether a lead is real. Bonferroni's correction keeps this from overruling any verdict."""
    gap = statistics.paired_difference(one, other, measure)
    tests = (len(rivals) - 1) * len(deciding_measures(rivals))
    return gap.p_value * tests < statistics.ALPHA and measure.improves(gap.mean)


def _spend_budgets(series: Sequence[Series], measure: Measure) -> bool:
    """Whether a cost only repeats what the contenders were allowed, as it does without a goal."""
    kind = series[0].declared
    if kind.solvable:
        return False
    spent = [summarize(one, kind.measure("evaluations")) for one in series]
    is_fixed = all(each.mean == each.maximum for each in spent)
    return is_fixed and (measure.effort or len({each.mean for each in spent}) > 1)


def _timed_apart(series: Sequence[Series]) -> bool:
    """Timings compare only among runs that were played together, under the same load."""
    runs = min(one.runs for one in series)
    first, *others = ([each for each in one.sittings if each[1] < runs] for one in series)
    return not first or first[0][1] > 0 or any(other != first for other in others)
