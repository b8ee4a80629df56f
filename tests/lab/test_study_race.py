import numpy as np
import pytest

from evomind import load
from evomind.lab.studies.race import Rounds
from tests.lab.toys import bowl_study, contents, play


def test_rounds_grow_to_the_runs_and_judge_nobody_on_a_few():
    assert Rounds.of(400, race=True) == Rounds((20, 40, 80), (200, 400))
    assert Rounds.of(50, race=True) == Rounds((8, 10), (25, 50))
    assert Rounds.of(8, race=True) == Rounds((8,), ())
    assert Rounds.of(400, race=False) == Rounds((400,), ())


@pytest.mark.parametrize("span", ["x=0:1", "x=0.3:0.3001"])
def test_forty_trials_of_400_runs_play_at_most_5000_whether_or_not_they_differ(span):
    steps = []
    plan = bowl_study(trials=40, runs=400, holdout=20, params=[span], sampler="random")
    study = play(plan, progress=lambda done, total: steps.append(done)).studies[0]
    assert study.runs_played == sum(trial.series.runs for trial in study.trials) <= 5000
    assert all(trial.pruned == (trial.runs < 400) for trial in study.trials)
    assert not study.winner.pruned
    assert study.best["x"] == pytest.approx(0.3, abs=0.1)
    assert (steps == sorted(steps), steps[-1]) == (True, plan.work)
    hopeless = [trial for trial in study.trials[4:] if trial.params["x"] > 0.8]
    assert all(trial.runs == 20 for trial in hopeless)


def test_without_a_race_every_trial_plays_every_run():
    study = play(bowl_study(race=False)).studies[0]
    assert (study.runs_played, study.raced) == (12 * 20, False)
    assert not any(trial.pruned for trial in study.trials)


@pytest.mark.slow
def test_a_race_interrupted_anywhere_ends_as_a_whole_one(tmp_path):
    options = {"trials": 9, "runs": 60, "holdout": 40, "params": ["n=1:12"]}
    calls = []
    whole = play(bowl_study(**options), progress=lambda *_: calls.append(None))
    assert len(whole.studies[0].path) == 2

    for stop in np.linspace(3, len(calls), 12):
        countdown = iter(range(int(stop), -1, -1))

        def interrupt(done, total, countdown=countdown):
            if not next(countdown):
                raise KeyboardInterrupt

        try:
            play(bowl_study(**options), out=tmp_path, progress=interrupt)
        except KeyboardInterrupt:
            seen = [trial.params for trial in load(tmp_path).studies[0].trials]
            assert seen == [trial.params for trial in whole.studies[0].trials][: len(seen)]
    resumed = play(bowl_study(**options), out=tmp_path)
    assert (resumed.studies, contents(resumed)) == (whole.studies, contents(whole))


def test_a_race_on_two_objectives_keeps_cheap_trials_for_the_front():
    plan = bowl_study(trials=24, runs=100, objectives=("cost", "evaluations"), params=["n=1:12"])
    study = play(plan).studies[0]
    assert any(trial.pruned for trial in study.trials)
    assert all(trial.runs == 100 for trial in study.front)
    assert study.front[-1].values[1] == min(trial.values[1] for trial in study.trials)
    assert study.winner.values[1] <= study.trials[0].values[1]
