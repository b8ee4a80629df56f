from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest

import evomind
from evomind.baselines.strategy import Step
from evomind.core.errors import InputError
from evomind.problems.baseball.settings import BaseballGA
from evomind.reproduction import berghman, optimal, pressure, sampled, scoring
from evomind.reproduction.figures import Context, ExactFigure
from evomind.reproduction.groups import GROUPS, figures_of, reproduce
from evomind.reproduction.sampled import Checked, Count, CountFigure, MeanFigure, Rival, Sample


def verdict(kind, measured, **fields):
    return kind("name", "source", measure=lambda _: measured, **fields).check(Context()).verdict


def test_an_exact_figure_is_compared_at_its_printed_decimals():
    assert verdict(ExactFigure, 5801 / 1296, published=4.47608, decimals=5) == "exact"
    assert verdict(ExactFigure, 5802 / 1296, published=4.47608, decimals=5) == "differs"


def test_an_explained_figure_must_match_the_checked_value():
    assert verdict(ExactFigure, 6070, published=6069, checked=6070) == "explained"
    assert verdict(ExactFigure, 6069, published=6069, checked=6070) == "differs"
    off = {"published": [5.24], "runs": 1000, "checked": Checked(5.34, 0.002)}
    assert verdict(MeanFigure, Sample(5.345, 0.6, 10**5), **off) == "explained"
    assert verdict(MeanFigure, Sample(5.24, 0.6, 10**5), **off) == "differs"


def test_a_mean_allows_for_both_sides_errors_and_pools_repeats():
    # 4.420 standard errors of sqrt(1/10,000 + 1/10,000) are 0.0625.
    assert verdict(MeanFigure, Sample(0.062, 1, 10_000), published=[0], runs=10_000) != "differs"
    assert verdict(MeanFigure, Sample(0.063, 1, 10_000), published=[0], runs=10_000) == "differs"
    pooled = {"published": [-1, 0, 1], "runs": 10_000}
    assert verdict(MeanFigure, Sample(0.051, 1, 10_000), **pooled) == "within-noise"
    assert verdict(MeanFigure, Sample(0.052, 1, 10_000), **pooled) == "differs"


def test_a_coarsely_printed_mean_allows_for_its_rounding():
    ours = Sample(2.554, 0.001, 10_000)
    assert verdict(MeanFigure, ours, published=[2.55], runs=100, decimals=2) == "within-noise"
    assert verdict(MeanFigure, ours, published=[2.55], runs=100) == "differs"


def test_a_count_is_scaled_to_the_published_runs():
    figure = CountFigure("", "", published=29, runs=100_000, measure=lambda _: Count(9, 20_000))
    assert figure.check(Context())[:3] == (29, 45, "within-noise")
    assert verdict(CountFigure, Count(40, 20_000), published=29, runs=100_000) == "differs"


def test_passes_count_only_the_spread_within_a_secret():
    assert Sample.of_passes([[1, 9], [3, 11]]) == (6, pytest.approx(2**0.5), 4)


def test_false_alarms_come_at_the_level_of_the_test(monkeypatch):
    monkeypatch.setattr(sampled, "TEST_LEVEL", 0.05)
    draws = np.random.default_rng(0).exponential(45, (1000, 4, 500))
    alarms = sum(
        verdict(MeanFigure, Sample.of(ours), published=np.mean(theirs, axis=1), runs=500)
        == "differs"
        for ours, *theirs in draws
    )
    assert 25 <= alarms <= 80


def test_the_false_alarm_rate_covers_every_sampled_figure_of_every_group():
    every = [(group, figure) for group in GROUPS for figure in figures_of(group)]
    assert sum(not isinstance(figure, ExactFigure) for _, figure in every) <= sampled.MAX_TESTS
    assert len({(group, figure.name) for group, figure in every}) == len(every)


def test_shared_work_is_done_once_in_a_run():
    calls, context = [], Context()

    def work(_, value):
        calls.append(value)
        return value

    assert [context.once(work, value) for value in (1, 2, 1)] == [1, 2, 1]
    assert calls == [1, 2]


def test_slow_figures_are_named_and_left_out_unless_asked_for(cli, monkeypatch):
    quick, slow = scoring.FIGURES[0], replace(scoring.FIGURES[1], slow=True)
    monkeypatch.setattr(scoring, "FIGURES", [quick, slow])
    assert f"--slow):\n  scoring: {slow.name}" in cli("reproduce", "Scoring").out
    everything = cli("reproduce", "scoring", "--slow", "--json").json
    assert (len(everything["rows"]), everything["left_out"]) == (2, [])


def test_an_unknown_group_is_refused_before_any_work():
    with pytest.raises(InputError, match="did you mean 'knuth'"):
        reproduce(["pressure", "knut"])


@pytest.mark.slow
def test_the_published_counts_hold_until_a_rule_is_changed(cli, monkeypatch):
    monkeypatch.setattr(pressure, "RUNS", 5_000)
    command = ("reproduce", "scoring", "pressure", "--jobs", 1, "--json")
    faithful = cli(*command)
    assert faithful.status == 0
    assert [row["verdict"] for row in faithful.json["rows"]] == ["exact"] * 7 + ["within-noise"] * 2

    keys = BaseballGA.solver_keys.fget
    monkeypatch.setattr(
        BaseballGA, "solver_keys", property(lambda ga: keys(ga) | {"mutate_to": "any"})
    )
    unfaithful = cli(*command)
    assert unfaithful.status == 1
    assert [row["verdict"] for row in unfaithful.json["rows"][7:]] == ["differs"] * 2


def test_every_sampled_figure_has_a_rival():
    every = [figure for group in GROUPS for figure in figures_of(group)]
    assert all(figure.rival for figure in every if isinstance(figure, MeanFigure | CountFigure))


@pytest.mark.parametrize(
    ("ours", "wrong", "expected"),
    [
        (0.0, 0.5, "within-noise"),
        (0.0, 0.4, "inconclusive"),  # 0.444 is allowed
        (0.44, 0.45, "inconclusive"),  # on either side of the line, by chance
        (0.5, 0.4, "differs"),
    ],
)
def test_a_mean_is_inconclusive_unless_its_rival_is_rejected(ours, wrong, expected):
    rival = Rival("a wrong rule", lambda _: Sample(wrong, 1, 10_000))
    fields = {"published": [0], "runs": 100, "rival": rival}
    assert verdict(MeanFigure, Sample(ours, 1, 10_000), **fields) == expected


@pytest.mark.parametrize(("wrong", "expected"), [(50, "inconclusive"), (500, "within-noise")])
def test_a_count_is_inconclusive_unless_its_rival_is_rejected(wrong, expected):
    rival = Rival("a wrong rule", lambda _: Count(wrong, 10**5))
    assert verdict(CountFigure, Count(27, 10**5), published=29, runs=10**5, rival=rival) == expected


def test_an_exact_mean_has_no_error_of_its_own():
    assert verdict(MeanFigure, Sample(0.044, 1, 10_000), published=[0], runs=None) == "within-noise"
    assert verdict(MeanFigure, Sample(0.045, 1, 10_000), published=[0], runs=None) == "differs"


def test_the_first_consistent_code_does_not_pass_for_berghman_on_6x9():
    [figure] = [figure for figure in berghman.FIGURES if "6x9" in figure.name]
    first_consistent = replace(figure, measure=lambda _: Sample(6.75, 0.95, 2000))
    assert first_consistent.check(Context()).verdict == "differs"


def test_a_value_below_the_published_one_is_explained_only_by_play():
    strategy = evomind.build_strategy("4x6", "optimal")
    played = evomind.verify_strategy(strategy)
    figure = replace(optimal.FIGURES[3], published=4.5, worst=played.max_guesses)

    def judge(figure=figure, strategy=strategy, claim=played.minmax_average):
        found = SimpleNamespace(strategy=strategy, minmax_average=claim, minmax_proven=True)
        return figure.check(SimpleNamespace(once=lambda *_: found)).verdict

    assert judge() == "explained"
    assert judge(claim=4.3) == "differs"
    assert judge(figure=replace(figure, total=5624)) == "differs"
    assert judge(strategy=replace(strategy, root=Step(strategy.root.guess, {}))) == "differs"
