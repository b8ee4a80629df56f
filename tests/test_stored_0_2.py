"""What 0.2.0 stored opens, whole, in every later release. Never regenerate `stored/`; add to it."""

import shutil
from pathlib import Path

import pytest

import evomind


@pytest.fixture(autouse=True)
def _in_a_copy(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(Path(__file__).parent / "stored" / "0.2.0", tmp_path / "old"))


def test_games_keep_their_names_and_their_adjusted_guesses():
    colors, blacks, _ = evomind.load("experiment").benchmarks
    games = [*colors, *blacks]
    assert [one.name for one in games] == ["small", "walkers"] * 2
    assert [one.total_guesses for one in games] == [12, 10, 14, 15]
    adjusted = [one.adjusted_guesses for one in games]
    assert adjusted == pytest.approx([3.22067, 3.22146, 4.47611, 4.40015], abs=1e-5)


def test_a_problem_a_selection_and_a_sweep_with_a_grid():
    run = evomind.load("experiment")
    ones, (selection,), (sweep,) = run.benchmarks[2], run.selections, run.sweeps
    assert [one.mean_evaluations for one in ones] == pytest.approx([182 / 3, 76, 210])
    assert "mutation" in ones[1].series.traces()
    assert selection[0].intensity == pytest.approx(0.82452, abs=1e-5)
    means = [one.mean_generations for one in sweep.results]
    assert means == pytest.approx([47, 145 / 3, 38 / 3, 40 / 3])


def test_raced_studies_on_two_boards_and_on_a_problem():
    boards, ones = evomind.load("experiment").studies
    assert [trial.number for trial in boards.trials if trial.pruned] == [1, 3, 4]
    assert (boards.runs_played, list(boards.holdout.boards)) == (136, ["3x4", "3x5"])
    assert (ones.best, ones.holdout.verdict, len(ones.path)) == ({"mutation": 0.0465}, "better", 1)


def test_the_experiment_is_whole_and_exports():
    assert evomind.load("experiment").finished
    assert "selection.csv" in [path.name for path in evomind.export("experiment", format="csv")]


@pytest.mark.slow
def test_a_search_with_a_width_resumes_from_its_checkpoint():
    found = evomind.find_optimal("3x4", width=2, out="width")
    assert (found.total_guesses, found.proven) == (206, False)


@pytest.mark.slow
def test_an_optimal_search_resumes_from_its_checkpoint():
    shutil.copytree(Path(__file__).parent / "stored" / "0.2.0-kinds" / "optimal", "optimal")
    assert evomind.find_optimal("3x3", out="optimal").total_guesses == 73
