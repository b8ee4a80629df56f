"""Benchmarks with the luck of the feedback removed."""

import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import evomind
from evomind import Game, benchmark, load
from evomind.lab.kinds.game.kind import GameKind
from evomind.reporting.findings import findings_of

STORED = Path(__file__).parent.parent / "stored" / "0.1.0"


def adjusted(result):
    return result.series.column("adjusted_guesses").tolist()


def test_the_adjusted_interval_is_narrower_and_holds_the_exact_mean():
    (exact,) = benchmark("3x4", "knuth", runs="all")
    (sample,) = benchmark("3x4", "knuth", runs=200)
    assert (exact.adjusted_guesses, exact.series.exact) == (exact.mean_guesses, True)
    assert np.ptp(sample.adjusted_ci95) < np.ptp(sample.ci95) / 2
    assert abs(sample.adjusted_guesses - exact.mean_guesses) < np.ptp(sample.adjusted_ci95)


@pytest.mark.parametrize("symbols", [None, "red,green,blue,pink"])
def test_luck_that_is_worked_out_from_kept_moves_cancels_over_all_secrets(symbols):
    (result,) = benchmark(Game(3, 4, symbols=symbols), "swaszek", runs="all")
    values = result.series.declared.luck.adjust(result.series.columns())["adjusted_guesses"]
    assert values.mean() == pytest.approx(result.mean_guesses, abs=1e-9)
    assert 0 < values.std() < result.sd_guesses


def test_a_folder_may_be_played_with_and_without_adjusting(tmp_path):
    solvers = ["swaszek", "swaszek-random"]
    plain = benchmark("3x4", solvers, runs=9, adjust=False, out=tmp_path)
    assert [each.adjusted_guesses for each in (*plain, *load(tmp_path).results)] == [None] * 4
    assert load(tmp_path).command.endswith("--no-adjust")
    extended, fresh = (benchmark("3x4", solvers, runs=20, out=out) for out in (tmp_path, None))
    assert list(map(adjusted, extended)) == list(map(adjusted, fresh))
    assert extended[1].adjusted_difference == fresh[1].adjusted_difference
    assert load(tmp_path).results[0].adjustment == fresh[0].adjustment is not None


def test_a_released_benchmark_gains_adjusted_figures(tmp_path):
    old = shutil.copytree(STORED / "bench", tmp_path / "old")
    ga, swaszek = (kept := load(old)).results
    assert adjusted(swaszek) == adjusted(
        benchmark(ga.game, "swaszek", runs=4, seed=kept.benchmarks[0].seed)[0]
    )
    assert (ga.adjusted_guesses is not None, ga.mean_first_hit) == (True, None)
    games = pd.read_csv(evomind.export(old)[0])
    assert games["adjusted_guesses"].tolist()[:4] == pytest.approx(adjusted(ga))


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        (["--secrets", "codes.txt"], "the secrets were chosen"),
        (["--runs", 20, "--max-turns", 3], "unsolved or cut off"),
        (["--runs", 20, "--no-adjust"], "switched off"),
    ],
)
def test_plain_figures_say_why(cli, tmp_path, monkeypatch, options, reason):
    monkeypatch.chdir(tmp_path)
    Path("codes.txt").write_text("123\n444\n")
    words = ["bench", "--game", "3x4", "--solver", "swaszek", "--solver", "knuth", *options]
    assert reason in " ".join(cli(*words, "--out", "kept").out.split())
    assert reason in " ".join(findings_of(load("kept").records[0]))
    result = cli(*words, "--json").json["results"][1]
    keys = ("adjusted_guesses", "adjusted_ci95", "adjusted_difference")
    assert [result[key] for key in keys] == [None] * 3


def test_the_first_codes_of_all_are_no_fair_sample(tmp_path):
    (file := tmp_path / "all.toml").write_text('games = "3x4"\nsolvers = "swaszek"\nruns = "all"')
    (result,) = evomind.run_experiment(file, cap=10).results
    assert result.why_plain == "only the first of all the secrets were played"


def test_a_board_that_is_too_large_stays_plain():

    kind = GameKind({"game": "16x20", "symbols": None, "secrets": "random"})
    assert (kind.luck.estimate, "too large" in kind.luck.why_not) == (None, True)


def test_verdicts_follow_the_adjusted_difference(cli, tmp_path):
    words = ["bench", "--solver", "knuth", "--solver", "most-parts", "--runs", 60]
    text = cli(*words, "--out", tmp_path).out
    result = load(tmp_path).results[1]
    assert (result.difference.significant, result.adjusted_difference.significant) == (False, True)
    assert (result.verdict, text.startswith("most-parts needed")) == ("better", True)
    assert "most-parts needs fewer guesses" in " ".join(findings_of(load(tmp_path).records[0]))


def test_a_repeated_game_plays_every_board(cli, tmp_path):
    words = ["bench", "--solver", "swaszek", "--runs", 5, "--game", "3x4", "--game"]
    results = cli(*words, "2x3", "--json", "--out", tmp_path).json["results"]
    assert [result["game"] for result in results] == ["3x4", "2x3"]
    assert cli(*load(tmp_path).command.split()[1:], "--out", tmp_path).status == 0
    assert "3x4 is given twice" in cli(*words, "3X4").err
