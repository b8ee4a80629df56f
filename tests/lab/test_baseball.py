import itertools
import math
import shlex

import numpy as np
import pytest

from evomind.core.errors import InputError
from evomind.lab.benchmark import benchmark
from evomind.lab.kinds.baseball.sweep import plan_sweep, sweep_pressure
from evomind.lab.kinds.baseball.tuning import baseball_subject, tune_baseball
from evomind.lab.loading import load
from evomind.problems.baseball.runs import trace_baseball
from evomind.problems.baseball.settings import BaseballGA


def test_a_sweeps_first_run_is_the_traced_run_with_the_same_seed():
    series = sweep_pressure(0.6, runs=2, seed=5, trace=1).results[0].series
    run, curve = trace_baseball(seed=5), series.traces()
    first = {name: values[0] for name, values in series.columns().items() if name != "compiled"}
    assert first == {name: getattr(run, name) for name in first}
    assert curve["generation"].tolist() == list(range(1, run.generations + 1))
    assert curve["best"].tolist() == [max(score for _, score in genes) for genes in run.trace]
    assert curve["mean"].tolist() == [np.mean([score for _, score in genes]) for genes in run.trace]
    pairs = itertools.combinations([gene for gene, _ in run.trace[-1]], 2)
    differing = [a != b for one, other in pairs for a, b in zip(one, other, strict=True)]
    assert curve["diversity"][-1] == pytest.approx(np.mean(differing))


def test_long_curves_thin_out_but_keep_their_end():
    rules = "digits=10,mutation=0,duplicates=keep,max_generations=210"
    curve = sweep_pressure(0.6, rules=rules, runs=1).results[0].series.traces()
    assert curve["generation"].tolist()[199:] == [200, 201, 205, 209, 210]


def test_a_sweep_is_the_general_benchmark_with_its_last_generation_counted_whole():
    (swept,) = sweep_pressure(0.5, runs=50, seed=2)
    (general,) = benchmark("baseball:digits=5", "baseball-ga:pressure=0.5", runs=50, seed=2)
    assert swept.mean_generations == general.mean_generations
    assert set(swept.series.column("evaluations") - general.series.column("evaluations")) <= {
        *range(10)
    }


def test_unsolved_runs_are_counted_by_their_cause():
    rules = {"digits": 10, "mutation": 0, "max_generations": 40, "max_attempts": 2}
    stuck, endless = sweep_pressure(0.6, rules=rules, variants=["duplicates=keep"], runs=4).results
    assert (stuck.solved, stuck.stuck, endless.solved, endless.at_limit) == (0, 4, 0, 4)
    assert math.isnan(stuck.mean_generations)
    assert stuck.expected_evaluations == math.inf


def test_published_means_stand_beside_the_published_rules_only():
    sweep = sweep_pressure([0.6, 0.7], variants=[{"ties": "newest"}], runs=1, trace=0)
    assert [len(result.published) for result in sweep.results] == [3, 0, 0, 0]
    assert sweep.results[2].label == "pressure=0.6,ties=newest"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"pressures": []}, "from 1 to"),
        ({"pressures": [0.5, None]}, "pressure must be a number"),
        ({"rules": {"pressure": 0.5}}, "among the pressures"),
        ({"rules": 5}, "rules are a mapping"),
        ({"variants": ["tie=newest"]}, "did you mean 'ties'"),
        ({"runs": 0}, "runs must be"),
    ],
)
def test_a_bad_sweep_is_refused(arguments, message):
    with pytest.raises(InputError, match=message):
        plan_sweep(**arguments)


def test_the_tuner_sees_elites_in_place_of_the_pressure():
    subject = baseball_subject("ties=newest")
    assert subject.build({}).ga == BaseballGA(ties="newest")
    tuned = subject.build({"population": 7, "elites": 5}).ga
    assert (tuned.elites, tuned.children, tuned.ties) == (5, 2, "newest")
    with pytest.raises(InputError, match="no room for children"):
        subject.build({"population": 4})


@pytest.mark.slow
def test_no_trial_is_wasted_on_too_many_elites(tmp_path):
    options = {"runs": 1, "holdout": 2, "trace": 0, "params": ["population=3:5"], "out": tmp_path}
    first = tune_baseball("digits=1", trials=5, **options).trials
    trials = tune_baseball("digits=1", trials=8, **options).trials
    assert trials[:5] == first
    for trial in trials:
        ga = BaseballGA(**trial.series.settings)
        assert (ga.population, ga.elites) == (trial.params["population"], trial.params["elites"])


def test_elites_stay_in_the_range_that_was_asked_for():
    params = ["population=3,10", "elites=4:6"]
    trials = tune_baseball("digits=1", trials=8, runs=1, holdout=2, trace=0, params=params).trials
    assert all(4 <= trial.params["elites"] <= 6 for trial in trials)
    assert {trial.params["population"] for trial in trials if trial.refusal} == {3}


@pytest.mark.slow
def test_tuning_finds_a_real_gain_on_the_published_settings():
    study = tune_baseball(trials=16, runs=200, holdout=1000, trace=0)
    assert set(study.best) == {"population", "elites", "mutation"}
    assert study.holdout.verdict == "better"


@pytest.mark.slow
def test_the_kept_command_repeats_the_run(cli, tmp_path):
    rules = {"digits": 3, "mutation": "1/3"}
    sweep_pressure(["50%"], rules=rules, variants=["ties=random"], runs=3, out=tmp_path / "sweep")
    tune_baseball(rules, trials=2, runs=3, holdout=3, params=["elites=2:3"], out=tmp_path / "study")
    for folder in tmp_path.iterdir():  # a folder accepts no other run than its own
        outcome = cli(*shlex.split(load(folder).command)[1:], "--jobs", 1, "--out", folder)
        assert outcome.status == 0, outcome.err
