import sqlite3

import optuna
import pytest

from evomind import InputError, load
from evomind.lab.studies import sampling
from tests.lab.optuna_copy import optuna_copy
from tests.lab.toys import bowl_study, contents, play

pytestmark = pytest.mark.filterwarnings("error")


def study(out=None, **options):
    return play(bowl_study(**options), out=out).studies[0]


def test_a_real_gain_is_found_and_retested_on_fresh_draws():
    result = study(trials=20)
    assert result.trials[0].params == {"x": 0.9}
    assert result.best["x"] == pytest.approx(0.3, abs=0.2)
    holdout = result.holdout
    assert (holdout.verdict, holdout.runs) == ("better", 200)
    assert holdout.difference == pytest.approx(holdout.tuned - holdout.start)
    assert holdout.ci95[0] < holdout.difference < holdout.ci95[1] < 0
    retested = holdout.comparison.series[1].column("cost")
    assert not set(retested) & set(result.winner.series.column("cost"))


@pytest.mark.slow
@pytest.mark.parametrize("sampler", ["tpe", "random", "CMA-ES", "nsga2"])
def test_an_extended_study_has_the_trials_of_a_whole_one(tmp_path, sampler):
    options = {"sampler": sampler, "params": ["n=1:12:log"], "runs": 20, "holdout": 5}
    whole = play(bowl_study(trials=22, **options))
    study(tmp_path, trials=13, **options)
    assert contents(play(bowl_study(trials=22, **options), out=tmp_path)) == contents(whole)
    assert load(tmp_path).studies == whole.studies

    with optuna_copy(tmp_path) as copy:
        assert [(each.params, each.values, each.user_attrs["runs"]) for each in copy.trials] == [
            (each.params, list(each.values), each.runs) for each in whole.studies[0].trials
        ]
        assert copy.best_params == whole.studies[0].best


def test_stored_trials_outlast_a_change_of_the_sampler(tmp_path, monkeypatch, caplog):
    before = study(tmp_path, trials=6)
    monkeypatch.setitem(sampling.SAMPLERS, "tpe", lambda _: optuna.samplers.RandomSampler(1))
    after = study(tmp_path, trials=9)
    assert [each.params for each in after.trials[:6]] == [each.params for each in before.trials]
    assert after.finished
    assert "sampler has changed" in caplog.text


def test_only_more_trials_extend_and_a_damaged_copy_is_named(tmp_path):
    study(tmp_path, trials=2)
    with pytest.raises(InputError, match="runs was 20, not 30"):
        study(tmp_path, trials=2, runs=30)
    (tmp_path / "study.db").write_bytes(b"rubbish" * 100)
    with pytest.raises(InputError, match=r"study\.db is damaged"):
        study(tmp_path, trials=2)
    (tmp_path / "study.db").unlink()
    assert study(tmp_path, trials=2).finished


@pytest.mark.parametrize("intact_share", [0, 0.05, 0.15, 0.3, 0.5])
def test_a_damaged_copy_is_not_left_open(tmp_path, monkeypatch, intact_share):
    study(tmp_path, trials=2)
    path = tmp_path / "study.db"
    whole = path.read_bytes()
    path.write_bytes(whole[: int(len(whole) * intact_share)].ljust(len(whole), b"?"))
    connect, opened = sqlite3.connect, []

    def recording_connect(address, **options):
        connection = connect(address, **options)
        if address == path:
            opened.append(connection)
        return connection

    monkeypatch.setattr(sqlite3, "connect", recording_connect)
    with pytest.raises(InputError, match=r"study\.db is damaged"):
        study(tmp_path, trials=2)
    assert opened
    for connection in opened:
        with pytest.raises(sqlite3.ProgrammingError, match="closed database"):
            connection.cursor()


def test_an_unfinished_study_loads(tmp_path):
    def interrupt(done, total):
        if done > 5 * 20:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        play(bowl_study(race=False), out=tmp_path, progress=interrupt)
    unfinished = load(tmp_path).studies[0]
    assert unfinished.trials == study(race=False).trials[:5]
    assert (unfinished.holdout, unfinished.finished) == (None, False)


def test_unsolved_and_impossible_trials_rank_last():
    steps = []
    plan = bowl_study(trials=20, bowl={"fails_below": 0.5}, params=["n=5,13"], sampler="random")
    result = play(plan, progress=lambda *step: steps.append(step)).studies[0]
    assert any(trial.unsolved and trial.values[0] < -50 for trial in result.trials)
    assert any(trial.refusal == "13 is unlucky" for trial in result.trials)
    assert (result.winner.unsolved, result.best["x"] >= 0.5) == (0, True)
    assert steps[-1][0] == steps[-1][1] >= plan.work


def test_the_copy_names_our_winner_when_every_trial_has_unsolved_runs(tmp_path):
    result = study(tmp_path, bowl={"fails_below": 2}, race=False)
    assert {trial.unsolved for trial in result.trials} == {5}
    with optuna_copy(tmp_path) as copy:
        assert copy.best_trial.number == result.winner.number != 0


def test_no_setting_is_played_twice_and_a_small_space_ends_the_search(tmp_path):
    options = {"params": ["x=0:1:0.5", "n=1,5,13"], "runs": 4, "holdout": 4}
    study(tmp_path, trials=7, **options)
    result = study(tmp_path, trials=30, **options)
    tried = [tuple(trial.params.values()) for trial in result.trials]
    assert sorted(tried) == [(x, n) for x in (0, 0.5, 1) for n in (1, 5, 13)]
    assert (result.exhausted, result.finished, result.runs_played) == (True, True, 6 * 4)
    assert result.trials == study(trials=30, **options).trials


def test_only_a_winner_that_the_retest_confirms_is_recommended():
    confirmed = study(trials=8)
    assert confirmed.recommended == confirmed.winner.label != confirmed.start
    lucky = study(trials=8, params=["x=0.9001:0.9002"])
    assert (lucky.holdout.verdict, lucky.path) == ("no detectable difference", ())
    assert lucky.recommended == lucky.start != lucky.winner.label


def test_a_winner_that_solves_more_is_better_whatever_the_means():
    holdout = study(bowl={"fails_below": 0.91}, params=["x=0.95:1"], trials=2).holdout
    assert (holdout.start_unsolved, holdout.tuned_unsolved) == (50, 0)
    assert (holdout.difference > 0, holdout.verdict) == (True, "better")


def test_a_start_that_wins_differs_by_nothing():
    holdout = study(trials=1).holdout
    assert (holdout.difference, holdout.verdict) == (0, "no detectable difference")


def test_two_objectives_give_the_front():
    result = study(trials=24, objectives=("cost", "evaluations"), params=["n=1:12"], race=False)
    points = [trial.values for trial in result.trials]
    unbeaten = [
        p for p in points if not any(q != p and q[0] <= p[0] and q[1] <= p[1] for q in points)
    ]
    assert [trial.values for trial in result.front] == sorted(set(unbeaten))
    assert len(result.front) > 1
    assert result.winner.values == min(point for point in points if point[1] <= 5)
    assert set(result.effects) == {"x", "n"}


def test_an_extension_keeps_all_that_the_dashboard_adds(tmp_path):
    """The dashboard keeps its notes as system attributes of the study, under the trials' ids."""
    first = study(tmp_path, trials=5, runs=40, holdout=4)
    with optuna_copy(tmp_path) as copy:
        ids = [trial._trial_id for trial in copy.trials]
        note = f"dashboard:{ids[first.winner.number]}:note_str:0"
        copy._storage.set_study_system_attr(copy._study_id, note, "my favorite")
        copy.set_user_attr("remark", "try lower rates")
        copy.enqueue_trial({"x": 0.5})
    longer = study(tmp_path, trials=24, runs=40, holdout=4)
    assert longer.trials[first.winner.number].pruned
    with optuna_copy(tmp_path) as copy:
        assert [trial._trial_id for trial in copy.trials[:5]] == ids
        assert copy._storage.get_study_system_attrs(copy._study_id)[note] == "my favorite"
        assert (copy.user_attrs["remark"], len(copy.trials)) == ("try lower rates", 25)
        assert copy.trials[first.winner.number].state.name == "PRUNED"
        assert copy.best_params == longer.best


@pytest.mark.parametrize("race", [True, False])
@pytest.mark.slow
def test_optuna_ranks_the_parameters_as_the_study_does_or_has_nothing_to_rank(tmp_path, race):
    result = study(tmp_path, trials=40, runs=10, params=["m=1:1000"], sampler="random", race=race)
    assert [effect.detectable for effect in result.effects.values()] == [True, False]
    with optuna_copy(tmp_path) as copy:
        complete = [trial for trial in copy.trials if trial.state.name == "COMPLETE"]
        assert len(complete) == (1 if race else 40)
        assert race or list(optuna.importance.get_param_importances(copy)) == ["x", "m"]
        assert list(copy.user_attrs["effects"]) == ["x"]


def test_the_recommendation_leaves_out_the_changes_that_the_gain_does_not_need(tmp_path):
    result = study(tmp_path, trials=20, params=["m=1:1000"])
    assert (list(result.best), list(result.changes)) == (["x", "m"], ["x"])
    assert result.recommended == f"bowl {result.best['x']} 5"
    assert result.shortened.verdict == "better"
    assert result.shortened.difference == pytest.approx(result.holdout.difference, rel=0.1)
    assert load(tmp_path).studies == (result,)
    assert list(study(trials=20, params=["m=1:1000", "n=5:99"]).changes) == ["x", "n"]
    assert study(trials=20, params=["m=7"]).changes["m"] == 7


@pytest.mark.parametrize("limit", [120, 1_000, 20_000])
@pytest.mark.slow
def test_runs_without_a_budget_stay_within_a_limit_too(limit):
    result = study(trials=40, runs=500, holdout=5000, max_evaluations=limit)
    assert 0.7 * limit < result.evaluations <= limit
    assert result.evaluations >= 5 * (result.runs_played + 2 * result.holdout.runs)
