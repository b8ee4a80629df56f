"""Ranks across boards or problems, by Friedman's and Nemenyi's tests (Demšar, 2006)."""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import scipy

from evomind.core.arrays import Floats
from evomind.lab import statistics
from evomind.lab.analysis.measures import badness, deciding_measures
from evomind.lab.storage.series import Comparison, Series


@dataclass(frozen=True)
class Ranking:
    """How the same contenders rank on several boards or problems. Rank 1 is the best."""

    mean_ranks: Mapping[str, float]  #: by contender, best first
    ranks: Mapping[str, Mapping[str, float]]  #: by board or problem, then by contender
    p_value: float  #: of Friedman's test that all rank alike
    critical_difference: float  #: mean ranks that differ by more are really different

    @property
    def significant(self) -> bool:
        """Whether chance is an unlikely cause of the order."""
        return self.p_value < statistics.ALPHA


def rankings(comparisons: Iterable[Comparison]) -> tuple[Ranking, ...]:
    """A ranking for each set of contenders that met on two or more boards or problems."""
    groups = defaultdict[frozenset[str], dict[str, list[Comparison]]](lambda: defaultdict(list))
    for comparison in comparisons:
        series, labels = comparison.series, frozenset(one.label for one in comparison.series)
        has_merit = series[0].measures and series[0].declared.has_merit
        if has_merit and len(labels) == len(series) > 1 and all(one.runs for one in series):
            groups[labels][series[0].declared.subject].append(comparison)
    return tuple(_ranking(subjects) for subjects in groups.values() if len(subjects) > 1)


def friedman(ranks: Floats) -> float:
    """The p-value for a table of ranks with a row per board, corrected for ties."""
    if (ranks == ranks[:, :1]).all():
        return 1.0
    if ranks.shape[1] > 2:
        return float(scipy.stats.friedmanchisquare(*ranks.T).pvalue)
    return statistics.sign_test(*(int(wins) for wins in (ranks == 1).sum(axis=0)))


def critical_difference(count: int, boards: int) -> float:
    """Nemenyi's least real difference between the mean ranks of `count` contenders."""
    quantile = scipy.stats.studentized_range.ppf(1 - statistics.ALPHA, count, math.inf)
    return float(quantile * math.sqrt(count * (count + 1) / (12 * boards)))


def _ranking(subjects: Mapping[str, Sequence[Comparison]]) -> Ranking:
    labels = [one.label for one in next(iter(subjects.values()))[0].series]
    # Further seeds on one board are no further boards, so they share one row.
    rows = [
        scipy.stats.rankdata(np.mean([_ranks_in(one, labels) for one in replications], 0)).tolist()
        for replications in subjects.values()
    ]
    means = dict(zip(labels, np.mean(rows, axis=0).tolist(), strict=True))
    return Ranking(
        mean_ranks=dict(sorted(means.items(), key=lambda pair: pair[1])),
        ranks={s: dict(zip(labels, r, strict=True)) for s, r in zip(subjects, rows, strict=True)},
        p_value=friedman(np.array(rows)),
        critical_difference=critical_difference(len(labels), len(rows)),
    )


def _ranks_in(comparison: Comparison, labels: Sequence[str]) -> list[float]:
    by_label = {one.label: one for one in comparison.series}
    standings = [_standing(by_label[label], comparison.series) for label in labels]
    order = sorted(set(standings))
    return list(scipy.stats.rankdata([order.index(standing) for standing in standings]))


def _standing(series: Series, rivals: Sequence[Series]) -> tuple[float, ...]:
    """Lower is better. Solving more runs comes first, so that giving up cannot win."""
    rate = statistics.success(series).rate
    # The means decide only among these, so another's unsolved game leaves no luck in them.
    peers = [one for one in rivals if statistics.success(one).rate == rate]
    return -rate, *(badness(series, measure) for measure in deciding_measures(peers))
