import math
import re

import numpy as np
import pytest
from matplotlib.figure import Figure

import evomind
from evomind.lab.kind import Measure
from evomind.lab.studies.effects import Analysis
from evomind.lab.studies.space import Choices, Range
from evomind.reporting.plots.effects import draw_slices
from evomind.reporting.plots.gallery import pictures_of
from evomind.reporting.study_findings import study_findings
from tests.lab.toys import bowl_study, play

SPACE = {"a": Range(0.0, 1.0), "b": Range(0.0, 1.0), "c": Choices(("one", "two", "three"))}


def analysis(truth, seed, count=40, points=None):
    """Trials of 20 to 400 runs, whose means are `truth` plus the noise of runs with an SD of 1."""
    rng, trials = np.random.default_rng(seed), []
    for number in range(len(points) if points else count):
        drawn = {"a": rng.random(), "b": rng.random(), "c": SPACE["c"].at(rng.integers(3))}
        params, runs = points[number] if points else drawn, int(rng.choice([20, 80, 400]))
        mean = 20 + truth(**params) + rng.normal() / math.sqrt(runs)
        trials.append(evomind.Trial(number, params, "", (mean,), runs, 0, None, (), sd=1.0))
    return Analysis(SPACE, Measure("cost"), trials)


def real(analysis):
    return {name for name, effect in analysis.effects.items() if effect.detectable}


@pytest.mark.slow
@pytest.mark.parametrize("truth", [lambda **_: 0, lambda a, **_: 5 * a**8], ids=["flat", "cliff"])
def test_idle_parameters_raise_an_alarm_no_more_often_than_the_level(truth):
    alarms = sum(bool(real(analysis(truth, seed)) - {"a"}) for seed in range(200))
    assert alarms <= 18  # which a true rate of 5% exceeds once in 170 times


@pytest.mark.slow
def test_a_response_is_found_with_its_size_and_a_band_that_covers_it():
    covered = []
    for seed in range(60):
        found = analysis(lambda a, **_: 4 * (a - 0.5) ** 2, seed)
        assert found.effects["a"].evidence == ("trials",)
        assert found.effects["a"].size == pytest.approx(0.95, abs=0.35)
        values, band = found.response("a")
        truth = 20 + 4 * (np.array(values) - 0.5) ** 2
        covered += list((band.low <= truth) & (truth <= band.high))
    assert 0.92 < np.mean(covered) < 0.995


@pytest.mark.slow
@pytest.mark.parametrize(
    ("truth", "name", "direction"),
    [
        (lambda a, **_: 4 * a, "a", r"worse above 0\.\d+"),
        (lambda a, **_: -4 * a, "a", r"worse below 0\.\d+"),
        (lambda a, **_: 9 * (a - 0.5) ** 2, "a", r"worse below 0\.\d+ and above 0\.\d+"),
        (lambda a, **_: 20 * max(0, a - 0.6), "a", r"worse above 0\.[5-7]\d*"),
        (lambda c, **_: 2 * (c == "two"), "c", "worse with two"),
    ],
    ids=["rising", "falling", "valley", "flat and then steep", "choice"],
)
def test_an_effect_says_which_way_it_goes(truth, name, direction):
    said = [analysis(truth, seed).effects[name].direction for seed in range(20)]
    assert sum(bool(re.fullmatch(direction, words)) for words in said) >= 17


def test_no_fit_is_offered_that_the_trials_do_not_show():
    found = analysis(lambda a, **_: 4 * a, 0)
    assert [found.response(name) is None for name in SPACE] == [False, True, True]
    assert np.diff(found.response("a").band.mean, 2) == pytest.approx(0, abs=1e-9)
    assert (found.interaction.detectable, found.interaction.curves) == (False, {})


@pytest.mark.slow
def test_an_interaction_is_told_from_two_effects_that_only_add():
    def interactions(truth):
        return [analysis(truth, seed).interaction for seed in range(20)]

    product = interactions(lambda a, b, c: 3 * a * b)
    assert all({each.along, each.by} == {"a", "b"} and each.detectable for each in product)
    assert sum(each.detectable for each in interactions(lambda a, b, c: a + b)) <= 3


def test_a_few_choices_are_tested_against_the_noise_of_their_runs():
    points = [{"a": 0.5, "b": 0.5, "c": choice} for choice in SPACE["c"].values]
    assert real(analysis(lambda c, **_: 2 * (c == "two"), 0, points=points)) == {"c"}
    assert (
        sum(bool(real(analysis(lambda **_: 0, seed, points=points))) for seed in range(200)) <= 18
    )


def test_a_parameter_that_only_leaves_runs_unsolved_has_an_effect():
    plan = bowl_study(trials=24, bowl={"fails_below": 0.5}, sampler="random", race=False)
    assert "unsolved" in play(plan).studies[0].effects["x"].evidence


def test_the_path_changes_one_parameter_at_a_time_on_draws_of_its_own():
    study = play(bowl_study(trials=20, holdout=800, params=["n=5:12"])).studies[0]
    x, n = study.path
    assert (x.changes | n.changes, list(x.changes), x.runs) == (study.best, ["x"], 200)
    assert x.difference == pytest.approx(20 * (study.best["x"] - 0.3) ** 2 - 7.2, abs=0.35)
    assert n.difference == pytest.approx(10 / study.best["n"] - 2)
    assert n.start == pytest.approx(x.start + x.difference)
    assert x.start != study.holdout.comparison.series[0].column("cost")[:200].mean()
    assert "path" in study.effects["n"].evidence
    pictures = {picture.name: picture for picture in pictures_of(study)}
    assert list(pictures) == ["tuning-history", "path", "importances", "slices"]
    assert [len(pictures[name].draw().axes) for name in ("path", "importances")] == [1, 1]
    assert f"better at {study.best['n']} than at the start" in study.effects["n"].direction


def test_where_nothing_matters_every_output_says_so_and_a_fixed_parameter_has_no_panel():
    study = play(bowl_study(params=["x=0.9001:0.9002", "n=5"])).studies[0]
    assert not any(effect.detectable for effect in study.effects.values())
    assert "No parameter has a detectable effect on the cost." in study_findings(study)
    ax = evomind.plot_importances(study, Figure().add_subplot())
    assert ax.get_title("left") == "bowl: no detectable effect"
    assert [ax.get_title("left") for ax in draw_slices(study).axes] == ["no detectable effect"]
    for plot in (evomind.plot_path, evomind.plot_interaction):
        with pytest.raises(evomind.InputError, match="this study"):
            plot(study)
