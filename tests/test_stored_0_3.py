"""What 0.3.0 stored opens, whole, in every later release. Never regenerate `stored/`; add to it."""

import shutil
from pathlib import Path

import pytest

import evomind


@pytest.fixture(autouse=True)
def _in_a_copy(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(Path(__file__).parent / "stored" / "0.3.0", tmp_path / "old"))
    Path("mine.py").unlink()


def test_lies_a_large_board_a_users_rule_and_words():
    games = evomind.load("experiment").results[:5]
    assert [one.game for one in games[:4]] == [
        "3x4-1lie",
        "30x2-blacks",
        "mine:colors",
        "wordle-hard",
    ]
    assert [one.total_guesses for one in games] == [13, 67, 7, 6, 6]
    adjusted = [one.adjusted_guesses for one in games]
    assert adjusted == pytest.approx([3.60938, None, 2.79903, 1.875, 1.875], abs=1e-5)
    assert games[0].series.columns()["feedback"][2] == "0,1 0,0 3,0"


def test_reals_a_permutation_noisy_mixed_genes_and_a_suites_function():
    sphere, queens, model, ring = evomind.load("experiment").results[5:9]
    assert sphere.best_genes == pytest.approx((1.84470, 0.41182), abs=1e-5)
    assert queens.best_genes == (3, 0, 4, 1, 5, 2)
    assert (model.best_genes["kind"], model.noisy, model.feasible) == ("b", True, 3)
    assert ring.mean_best == pytest.approx(40 / 3)


def test_fronts_with_a_given_and_a_chosen_reference():
    fronts = evomind.load("experiment").results[9:]
    volumes = [one.mean_hypervolume for one in fronts]
    assert volumes == pytest.approx([0.08216, 0.21067, 16.96856, 16.67047], abs=1e-5)
    assert (fronts[2].reference, len(fronts[2].front)) == ((4.4, 4.5), 68)


def test_a_study_with_a_limit_and_a_condition():
    (study,) = evomind.load("experiment").studies
    assert (study.best, len(study.trials), study.runs_played) == ({"mutate": "independent"}, 5, 44)
    assert study.space["swap"].condition == ("mutate", "single")


def test_fallout_as_a_game():
    (fallout,) = evomind.load("fallout").fallout_benchmarks
    assert [one.mean_guesses for one in fallout] == pytest.approx([3.2, 3.0])


def test_the_experiment_is_whole_and_exports():
    assert evomind.load("experiment").finished
    assert "fronts.csv" in [path.name for path in evomind.export("experiment", format="csv")]


@pytest.mark.slow
def test_a_search_on_words_resumes_and_its_strategy_is_read():
    game = evomind.Game.parse("wordle", answers="words.txt")
    found = evomind.find_optimal(game, opener="crate", max_turns=4, out="optimal")
    assert (
        found.total_guesses
        == evomind.verify_strategy("strategy.txt", game=game).total_guesses
        == 15
    )
