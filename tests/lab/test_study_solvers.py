"""Studies of real solvers: their keys, boards, problems and objectives, and those of 0.1.0."""

import shlex
import shutil
from pathlib import Path

import pytest
from deap import tools
from pydantic import Field

import evomind
from evomind import Game, GeneticSolver, InputError
from evomind.lab.tuning import plan_tuning
from tests.lab.optuna_copy import optuna_copy

STORED = Path(__file__).parent.parent / "stored"
SMALL_GA = "ga:budget=300"
TINY = {"trials": 4, "runs": 4, "holdout": 6, "trace": 0}
UNIFORM = "deap.tools:mutUniformInt(low=0, up=3, indpb=0.2)"
RATES = {"mutation", "swap", "inversion"}


def searched(solver, *params):
    return set(plan_tuning([Game(3, 4)], solver, params=params, trials=1, runs=1).space)


def test_keys_that_do_nothing_are_not_searched(caplog):
    solver = GeneticSolver(replace="elitism")
    assert searched(solver) == {"population", "elitism", *RATES}
    assert searched("ga:replace=crowding") == {"population", *RATES}
    assert "elitism" in searched("ga:replace=crowding", "replace=crowding,elitism")
    assert not searched("ga:mutation=0.2..0.01") & {"mutation"}
    assert not caplog.text
    assert "temperature" not in searched("ga", "temperature=0.1:2")
    assert "temperature has no effect with replace=elitism" in caplog.text
    solver.toolbox.register("mutate", tools.mutShuffleIndexes, indpb=0.1)
    assert searched(solver) == {"population", "elitism"}
    solver.toolbox.register("replace", lambda parents, children: children)
    assert searched(solver) == {"population"}


def test_a_users_own_keys_are_searched_between_their_limits_if_nothing_else_is():
    class Climber(evomind.Algorithm):
        name = "climber"
        step: float = Field(0.1, gt=0, le=1)
        tries: int = Field(3, ge=1, le=9)
        heat: float = Field(1, gt=0)

        def evolve(self, search):
            raise NotImplementedError

    space = plan_tuning([Game(3, 4)], Climber(), trials=1, runs=1).space
    assert {name: str(span) for name, span in space.items()} == {
        "step": "0.001:1.0:log",
        "tries": "1:9",
    }
    assert searched(Climber(), "heat=1:2") == {"heat"}


def test_a_trial_holds_only_the_keys_that_its_operator_reads(tmp_path):
    params = [f"mutate=independent,{UNIFORM}", "mutate.indpb=0.1:0.5"]
    study = evomind.tune("3x4", SMALL_GA, params=params, out=tmp_path, **TINY | {"trials": 8})
    shared = {"population", "elitism", "mutate"}
    assert {frozenset(trial.params) for trial in study.trials} == {
        frozenset(shared | RATES),
        frozenset(shared | {"mutate.indpb"}),
    }
    for trial in (trial for trial in study.trials if "mutate.indpb" in trial.params):
        assert f"indpb={trial.params['mutate.indpb']}" in evomind.make_solver(trial.text).label
    with optuna_copy(tmp_path) as copy:
        assert copy.best_params == study.best


def test_a_key_is_searched_only_under_its_condition(cli, tmp_path):
    params = ["mate=uniform,one-point,two-point", "swap=0:1 IF Mate = one-point, two-point"]
    study = evomind.tune("3x4", SMALL_GA, params=params, out=tmp_path, **TINY | {"trials": 16})
    held = {(trial.params["mate"], "swap" in trial.params) for trial in study.trials}
    assert held == {("uniform", False), ("one-point", True), ("two-point", True)}
    assert str(study.space["swap"]) == "0.0:1.0 if mate=one-point,two-point"
    again = cli(*shlex.split(evomind.load(tmp_path).command)[1:], "--jobs", 1, "--json")
    assert again.json["best"] == study.best


def test_luck_is_removed_from_trials_and_retest_unless_that_is_declined_or_unsound():
    study = evomind.tune("3x4", SMALL_GA, **TINY)
    start, tuned = (each.column("adjusted_guesses") for each in study.holdout.comparison.series)
    assert study.holdout.difference == pytest.approx(tuned.mean() - start.mean())
    plain_start = study.holdout.comparison.series[0].column("guesses").mean()
    assert (study.holdout.adjusted, study.holdout.plain["guesses"].start) == (True, plain_start)
    for trial in study.trials:
        assert trial.values[0] == pytest.approx(trial.series.column("adjusted_guesses").mean())
    for options in ({"adjust": False}, {"max_turns": 2}):
        plain = evomind.tune("3x4", SMALL_GA, **TINY, **options)
        assert (plain.holdout.adjusted, plain.trials[0].adjusted) == (False, False)


def test_several_boards_get_one_setting_and_a_verdict_each(cli, tmp_path):
    study = evomind.tune(["3x4", "3x5"], SMALL_GA, out=tmp_path / "kept", **TINY)
    boards = study.holdout.boards
    assert (list(boards), study.runs_played) == (["3x4", "3x5"], 4 * 4 * 2)
    assert study.holdout.tuned == pytest.approx(sum(each.tuned for each in boards.values()) / 2)
    assert [each.series[1].settings["game"] for each in study.retests] == list(boards)
    again = cli(*shlex.split(evomind.load(tmp_path / "kept").command)[1:], "--jobs", 1, "--json")
    assert again.json["best"] == study.best
    assert again.json["holdout"]["boards"]["3x5"]["verdict"] == boards["3x5"].verdict


def test_the_evaluations_until_a_first_consistent_code_can_be_tuned():
    study = evomind.tune("4x6", SMALL_GA, objective="first-hit", **TINY)
    assert list(study.holdout.differences) == ["first_hit", "guesses"]
    for trial in study.trials:
        assert 1 <= trial.values[0] < trial.series.column("evaluations").mean()


def test_a_problem_without_a_target_is_maximized(tmp_path):
    ones = evomind.Problem(sum, length=30, values=2, maximize=True)
    options = {"trials": 6, "runs": 10, "holdout": 20, "trace": 0, "out": tmp_path}
    study = evomind.tune(ones, "one-plus-one:budget=150,mutation=0.5", **options)
    assert (study.objectives, study.holdout.verdict) == (("best",), "better")
    assert (study.holdout.difference > 0, study.holdout.start_unsolved) == (True, 0)
    assert study.winner.values == max(one.values for one in study.trials if not one.pruned)
    with optuna_copy(tmp_path) as copy:
        assert copy.best_params == study.best


def test_a_section_tunes_each_game_and_problem_or_all_together(tmp_path):
    (file := tmp_path / "study.toml").write_text(
        '[[tune]]\ngames = ["3x4", "3x5"]\ntogether = true\nrace = false\n'
        '[[tune]]\ngames = "3x4"\nproblems = "onemax:length=9"\n'
        'solver = "ga:mutate=deap.tools:mutShuffleIndexes(indpb=0.1)"\n'
        'space = { mutate.indpb = "0.1:0.5:0.1" }'
    )
    names = [part.name for part in evomind.plan_experiment(file)]
    assert names == ["3x4 + 3x5", "3x4", "onemax:length=9,values=2"]


@pytest.mark.parametrize(
    ("game", "options", "message"),
    [
        (["3x4", "3x4"], {}, "3x4 is given twice"),
        (["3x4", "onemax"], {}, "games or problems, not both"),
        ([], {}, "from 1 to 50"),
        ("3x4", {"race": "no"}, "race must be true or false"),
        ("3x4", {"solver": "knuth", "objective": "first-hit"}, "does not count"),
        ("3x4", {"params": ["mutate.indpb=0:1"]}, "unknown parameter"),
        ("3x4", {"params": ["mutation=0.1,fast"]}, "mutation"),
        ("3x4", {"params": ["swap=0:1 if"]}, "cannot read the condition"),
        ("3x4", {"params": ["swap=0:1 if mate"]}, "cannot read the condition"),
        ("3x4", {"params": ["swap=0:1 if population=10:20"]}, "cannot read the condition"),
        ("3x4", {"params": ["swap=0:1 if mat=uniform"]}, "did you mean 'mate'"),
        ("3x4", {"params": ["swap=0:1 if population=20"]}, "needs choices for population"),
        ("3x4", {"params": ["swap=0:1 if replace=crowding"]}, "which no trial would have"),
        ("3x4", {"params": ["swap=0,1 if elitism=0", "elitism=0,0.1 if swap=0"]}, "circle"),
        ("onemax", {"solver": "ga:budget=500", "max_evaluations": 4999}, "at least 5,000"),
        ("onemax", {"max_evaluations": 0}, "max_evaluations"),
        ("onemax", {"objective": "both"}, "without a target"),
        ("onemax", {"max_turns": 3}, "max.turns"),
    ],
)
def test_bad_studies_are_refused(game, options, message):
    with pytest.raises(InputError, match=message):
        evomind.tune(game, **options)


def test_a_study_of_the_first_release_keeps_its_results(tmp_path):
    out = shutil.copytree(STORED / "0.1.0-ga-study", tmp_path / "kept")
    (kept,) = evomind.load(out).studies
    totals = [28, 27, 28, 27, 27, 28]
    assert [round(6 * trial.values[0], 9) for trial in kept.trials] == totals
    assert (kept.winner.number, kept.holdout.adjusted, kept.holdout.difference) == (1, False, 0)
    with pytest.raises(InputError, match="holds a different run"):
        evomind.tune("4x6", SMALL_GA, trials=14, runs=6, holdout=12, trace=0, out=out)


def test_a_study_is_a_table_of_its_trials(tmp_path):
    study = evomind.tune("3x4", "ga:budget=200", trials=7, runs=10, holdout=4, out=tmp_path)
    frame = study.to_frame()
    assert frame["population"].tolist() == [trial.params["population"] for trial in study.trials]
    assert frame["guesses"].tolist() == [trial.values[0] for trial in study.trials]
    assert str(study).splitlines()[4].split()[0] == str(study.winner.number)
    assert len(evomind.load(tmp_path).to_frame()) == 7
