import shlex

import pytest

SMALL_GA = "ga:population=20,candidates=5,budget=200"
BENCH = ("bench", "--game", "3x4", "--jobs", 1)
TUNE = ("tune", "--game", "3x4", "--solver", SMALL_GA, "--jobs", 1)
TINY = ("--trials", 3, "--runs", 2, "--holdout", 4)


def test_bench_json_keeps_its_keys_and_the_order_given(cli):
    first, second = cli(*BENCH, "--solver", "swaszek", "--solver", "knuth", "--all", "--json").json[
        "results"
    ]
    keys = "solver runs solved total_guesses mean_guesses ci95 max_guesses worst_secret"
    assert set(f"{keys} mean_evaluations mean_seconds max_seconds".split()) <= set(first)
    assert (first["solver"], second["solver"], first["runs"]) == ("swaszek", "knuth", 64)
    assert first["ci95"] == [first["total_guesses"] / 64] * 2
    assert second["difference"]["mean"] == second["mean_guesses"] - first["mean_guesses"]


def test_bench_fits_80_columns_and_shows_unsolved_games(cli, monkeypatch):
    monkeypatch.setattr("evomind.cli.output._terminal_width", lambda: 80)
    monkeypatch.setenv("NO_COLOR", "1")
    solvers = ("--solver", SMALL_GA, "--solver", "swaszek", "--solver", "swaszek")
    lines = cli(*BENCH, *solvers, "--runs", 12, "--max-turns", 3).out.splitlines()
    assert max(map(len, lines)) <= 80
    assert "* Of the solved games only." in lines
    assert sum(line.startswith("swaszek") and "*" in line for line in lines) == 2


def test_bench_with_nothing_solved_prints_no_figures(cli, tmp_path):
    (tmp_path / "secrets.txt").write_text("444\n")
    command = (*BENCH, "--solver", "swaszek", "--solver", "knuth", "--max-turns", 1)
    command += ("--secrets", tmp_path / "secrets.txt")
    result = cli(*command, "--json").json["results"][0]
    assert (result["solved"], result["mean_guesses"], result["ci95"]) == (0, None, [None, None])
    assert "nan" not in cli(*command).out


@pytest.mark.parametrize(
    "arguments",
    [
        (*BENCH, "--all", "--runs", 3),
        (*BENCH, "--secrets", "no-such-file"),
        (*BENCH, "--solver", "ga:mutation=2"),
        (*TUNE, "--param", "swap=1:0"),
        ("run", "no-such-file.toml"),
    ],
)
def test_bad_input_is_one_line(cli, arguments):
    outcome = cli(*arguments)
    assert (outcome.status, outcome.out, outcome.err.count("\n")) == (2, "", 1)


def test_tune_reports_its_retest_and_a_solver_to_reuse(cli):
    study = cli(*TUNE, *TINY, "--param", "crossover=0:1", "--json").json
    assert (study["trials"], study["holdout"]["runs"]) == (3, 4)
    assert {"population", "elitism", "mutation", "swap", "inversion", "crossover"} == set(
        study["best"]
    )
    holdout = study["holdout"]
    assert holdout["difference"] == pytest.approx(holdout["tuned"] - holdout["start"])
    reuse = shlex.split(cli(*TUNE, *TINY, "--param", "crossover=0:1").out.splitlines()[-1])
    (played,) = cli(*BENCH, *reuse, "--runs", 1, "--json").json["results"]
    assert played["solver"] == study["recommended"]
    assert (study["recommended"] == study["solver"]) == (holdout["verdict"] == "better")


def test_tune_for_both_searches_the_effort_too(cli):
    command = (*TUNE, *TINY, "--objective", "both", "--sampler", "nsga-ii")
    study = cli(*command, "--json").json
    assert {"budget", "candidates"} <= set(study["best"])
    assert {"guesses", "evaluations", "solver"} <= set(study["front"][0])
    assert ": the front, " in cli(*command).out


def test_a_dry_run_plays_and_writes_nothing(cli, tmp_path):
    (tmp_path / "big.toml").write_text('games = ["4x6", "5x8"]\nsolvers = ["ga"]\nruns = 9000000')
    command = ("run", tmp_path / "big.toml", "--dry-run", "--out", tmp_path / "out")
    assert cli(*command, "--json").json["total_runs"] == 18_000_000
    assert "18,000,000 runs in all" in cli(*command).out
    assert not (tmp_path / "out").exists()


def test_tune_for_evaluations_shows_their_price_in_guesses(cli):
    holdout = cli(*TUNE, *TINY, "--objective", "evaluations", "--json").json["holdout"]
    assert list(holdout["differences"]) == ["evaluations", "guesses"]


def test_a_start_that_stays_best_is_not_called_a_winner(cli):
    text = cli(*TUNE, "--trials", 1, "--runs", 1, "--holdout", 2).out
    assert "keep your settings" in text
    assert "To use the winner" not in text


def test_runs_may_be_all_or_one(cli):
    assert "64 games" in cli(*BENCH, "--solver", "swaszek", "--runs", "all").out
    assert "1 game," in cli(*BENCH, "--solver", "swaszek", "--runs", 1).out
    assert "'many' is not" in cli(*BENCH, "--runs", "many").err


def test_an_operators_prints_stay_out_of_the_json(cli):
    solver = f"{SMALL_GA},mutate=tests.lab.toys:chatty"
    outcome = cli(*BENCH, "--solver", solver, "--runs", 2, "--json")
    assert outcome.json["results"][0]["runs"] == 2
    assert "mutating" in outcome.err
    assert "Usage" in cli(*BENCH, "--json", "--help").out


@pytest.mark.parametrize(
    ("settings", "notice"),
    [
        ("preset=strong,elitism=0.2", "elitism has no effect with replace=crowding"),
        ("temperature=2", "temperature has no effect with replace=elitism"),
        ("select=roulette,tournament=5", "tournament has no effect with select=roulette"),
        ("mutate=tests.lab.toys:chatty,swap=0.5", "swap has no effect with mutate=tests.lab"),
    ],
)
def test_bench_points_out_a_key_that_nothing_reads(cli, settings, notice):
    assert notice in cli(*BENCH, "--solver", f"{SMALL_GA},{settings}", "--runs", 1).err


def test_bench_is_quiet_about_keys_that_are_read(cli):
    solver = f"{SMALL_GA},elitism=0.2,tournament=5,swap=0.5"
    assert cli(*BENCH, "--solver", solver, "--runs", 1).err == ""
