import math

import numpy as np
import pytest
from scipy import stats

from evomind.lab import statistics
from tests.lab.toys import series_of

NAN = math.nan


def test_streamed_figures_equal_scipy_across_blocks():
    rng = np.random.default_rng(0)
    first = rng.normal(1e6, 3, 40_000)
    second = first + rng.normal(0.004, 1, len(first))
    first[rng.random(len(first)) < 0.01] = second[rng.random(len(first)) < 0.02] = NAN
    baseline, series = series_of(first, second)

    solved, summary = first[~np.isnan(first)], statistics.summarize(baseline, "cost")
    assert (summary.count, summary.maximum) == (len(solved), solved.max())
    assert summary.sd == pytest.approx(solved.std(ddof=1))
    interval = stats.ttest_1samp(solved, 0).confidence_interval()
    assert summary.ci95 == pytest.approx(interval, abs=1e-6)

    gaps = (second - first)[~np.isnan(second - first)]
    test, difference = (
        stats.ttest_1samp(gaps, 0),
        statistics.paired_difference(series, baseline, "cost"),
    )
    assert difference.pairs == len(gaps)
    assert difference.p_value == pytest.approx(test.pvalue)
    assert difference.ci95 == pytest.approx(test.confidence_interval())
    assert difference.effect_size == pytest.approx(gaps.mean() / gaps.std(ddof=1))


@pytest.mark.parametrize("solved", [0, 1, 13, 20])
def test_success_rate_has_wilsons_interval(solved):
    (series,) = series_of([1] * solved + [NAN] * (20 - solved))
    success = statistics.success(series)
    assert success.rate == solved / 20
    assert success.ci95 == pytest.approx(stats.binomtest(solved, 20).proportion_ci(method="wilson"))


def test_expected_running_time_counts_failed_runs():
    some, none = series_of([10, NAN, 30], [NAN] * 3)
    assert statistics.expected_running_time(some, "cost") == (10 + 100 + 30) / 2
    assert statistics.expected_running_time(none, "cost") == math.inf
    assert statistics.distribution(some, "cost") == {10: 1, 30: 1}
    assert statistics.discordant_runs(some, none) == (2, 0)


def test_holm_steps_down_and_skips_undefined_tests():
    corrected = statistics.holm([0.01, 0.04, NAN, 0.03, 0.005])
    assert corrected == pytest.approx([0.03, 0.06, NAN, 0.06, 0.02], nan_ok=True)


def test_holm_is_applied_across_the_compared_series():
    series = series_of([0] * 6, [1, 2, 1, 0, 2, 0], [1, -1, 0, 1, -1, 0])
    near, far = statistics.corrected(
        [statistics.paired_difference(one, series[0], "cost") for one in series[1:]]
    )
    assert near.p_value < 0.05
    assert (near.p_holm, near.significant, far.p_holm) == (2 * near.p_value, False, 1)


@pytest.mark.parametrize(("wins", "losses"), [(0, 6), (9, 2), (40, 41), (3, 3)])
def test_sign_test_is_the_exact_binomial_test(wins, losses):
    expected = stats.binomtest(wins, wins + losses).pvalue
    assert statistics.sign_test(wins, losses) == pytest.approx(expected)


def test_too_little_data_claims_nothing():
    assert math.isnan(statistics.summarize(*series_of([3]), "cost").ci95[0])
    assert math.isnan(statistics.summarize(*series_of([NAN]), "cost").mean)
    for columns in (([1], [2]), ([1, 1], [2, 2]), ([1, 2], [1, 2]), ([1, NAN], [NAN, 2])):
        assert not statistics.paired_difference(*series_of(*columns), "cost").significant
