import csv
import shlex

import numpy as np
import pandas as pd
import pytest

import evomind
from evomind import Game, InputError, benchmark, load
from evomind.core.randomness import Purpose
from evomind.lab.kinds.game.task import GameTask
from tests.lab.toys import Counting

SMALL_GA = "ga:population=20,candidates=5,budget=200"


def test_every_figure_of_a_known_case():
    (result,) = benchmark("1x5", Counting(), secrets=["2", "4", "5", "1", "4"], max_turns=4)
    assert (result.runs, result.solved, result.first_unsolved) == (5, 4, "5")
    assert (result.total_guesses, result.mean_guesses) == (11, 2.75)
    assert (result.max_guesses, result.worst_secret) == (4, "4")
    assert result.distribution == {1: 1, 2: 1, 4: 2}
    assert (result.mean_evaluations, result.expected_evaluations) == (30, 37.5)
    assert result.to_dict()["solver"] == "counting"


def test_all_secrets_are_exact_only_for_a_deterministic_solver():
    fixed, random = benchmark("2x3", ["swaszek", "swaszek-random"], runs="all")
    assert fixed.series.column("secret").tolist() == [a + b for a in "123" for b in "123"]
    assert fixed.ci95 == (fixed.mean_guesses, fixed.mean_guesses)
    assert random.ci95[0] < random.mean_guesses < random.ci95[1]


def test_solvers_meet_the_same_secrets_and_may_come_twice():
    first, second, other = benchmark("3x4", [SMALL_GA, SMALL_GA, "swaszek"], runs=6, seed=3)
    assert first.series.column("moves").tolist() == second.series.column("moves").tolist()
    assert first.series.column("secret").tolist() == other.series.column("secret").tolist()
    assert (first.difference, second.difference.mean) == (None, 0)
    assert other.difference.mean == pytest.approx(other.mean_guesses - first.mean_guesses)
    alone = evomind.solve("3x4", SMALL_GA, seed=3)
    assert first.series.column("moves")[0].split() == [turn.guess for turn in alone.turns]


@pytest.mark.parametrize("symbols", [None, "red,green,blue,pink"])
@pytest.mark.parametrize("max_turns", [None, 3])
def test_the_tree_gives_what_the_referee_gives(symbols, max_turns):
    task = GameTask(
        Game(3, 4, symbols=symbols), evomind.make_solver("knuth"), max_turns=max_turns, adjust=True
    )
    arguments = (5, Purpose.BENCHMARK, np.arange(3, 40), 0)
    one_by_one, at_once = task.run(*arguments).results, task.on_threads(1).run(*arguments).results
    assert list(one_by_one) == list(at_once)
    for name in set(at_once) - {"seconds"}:
        np.testing.assert_array_equal(at_once[name], one_by_one[name])


def test_a_kept_run_has_tidy_tables(tmp_path):
    benchmark("3x4", [SMALL_GA, "swaszek"], runs=2, trace=3, out=tmp_path)
    results = benchmark("3x4", [SMALL_GA, "swaszek"], runs=5, trace=3, out=tmp_path)
    assert load(tmp_path).benchmarks == (results,)
    assert [file.name for file in tmp_path.glob("*.csv")] == ["games.csv"]
    exported = evomind.export(tmp_path)
    assert exported[0].read_text() == (tmp_path / "games.csv").read_text()
    games, curves = map(pd.read_csv, exported[:2])
    assert ", ".join(games).startswith(
        "solver, game, secret, solved, guesses, evaluations, seconds"
    )
    assert games.solver.tolist() == [results[0].solver] * 5 + ["swaszek"] * 5
    assert games.guesses.tolist() == [len(moves.split()) for moves in games.moves]
    assert games.guesses.sum() == sum(result.total_guesses for result in results)
    assert games.solved.all()
    assert ", ".join(curves).startswith(
        "solver, run, turn, generation, evaluations, best, mean, diversity, candidates"
    )
    assert set(curves.run) == {0, 1, 2}


def test_text_stays_text_in_a_spreadsheet(tmp_path):
    class Formula(Counting):
        name = "=1+1"

    benchmark(Game(1, 2, symbols="+@"), Formula(), runs="all", out=tmp_path)
    rows = list(csv.reader((tmp_path / "games.csv").read_text().splitlines()))
    assert [(row[0], row[2], row[7]) for row in rows[1:]] == [
        ("'=1+1", "'+", "'+"),
        ("'=1+1", "'@", "'+ @"),
    ]
    assert load(tmp_path).results[0].solver == "=1+1"


def test_an_unfinished_benchmark_has_records(tmp_path):
    def interrupt(done, total):
        if done:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        benchmark("1x5", [Counting()] * 2, runs=50, out=tmp_path, progress=interrupt)
    begun, waiting = load(tmp_path).results
    assert (begun.runs, waiting.runs, waiting.worst_secret) == (1, 0, None)
    assert waiting.difference.pairs == 0


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"runs": 0}, "runs must be a whole number"),
        ({"runs": 10**12}, "runs must be a whole number"),
        ({"runs": 3, "secrets": ["1234"]}, "not both"),
        ({"secrets": 1234}, "list of codes or a file"),
        ({"runs": "all", "game": "12x12"}, "give a number of runs"),
        ({"solvers": []}, "contenders"),
        ({"jobs": 0}, "jobs must be"),
        ({"trace": -1}, "trace must be"),
        ({"seed": -1}, "seed must be"),
        ({"scheduler": " "}, "address is empty"),
        ({"scheduler": "bogus://127.0.0.1"}, "write tcp://HOST:PORT"),
    ],
)
def test_bad_input_is_refused_before_a_folder_is_made(tmp_path, options, message):
    with pytest.raises(InputError, match=message):
        benchmark(**{"game": "4x6", "out": tmp_path / "out", **options})
    assert not (tmp_path / "out").exists()


def test_tuning_starts_from_the_solver_and_keeps_its_budget():
    study = evomind.tune("3x4", SMALL_GA, trials=3, runs=2, holdout=2, params={"swap": "0:0.1"})
    assert list(study.space) == ["population", "elitism", "mutation", "swap", "inversion"]
    assert study.trials[0].params["population"] == 20
    assert all(trial.params["swap"] <= 0.1 for trial in study.trials)
    assert {trial.series.settings["solver"]["budget"] for trial in study.trials} == {200}
    reused = evomind.make_solver(study.winner.label).resolve(Game(3, 4))
    assert reused == study.winner.series.settings["solver"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"solver": "swaszek"}, "nothing to tune"),
        ({"params": ["mate=uniform,unifrom"]}, "did you mean 'uniform'"),
        ({"sampler": "tpa"}, "did you mean 'tpe'"),
        ({"objective": "speed"}, "unknown objective"),
        ({"objective": "both", "sampler": "cma-es"}, "one objective"),
        ({"trials": 10**6}, "trials must be"),
    ],
)
def test_bad_studies_are_refused(options, message):
    with pytest.raises(InputError, match=message):
        evomind.tune("4x6", **options)


@pytest.mark.parametrize(
    "call",
    [
        lambda game, out: benchmark(game, [SMALL_GA, "knuth"], runs=3, seed=4, trace=1, out=out),
        lambda game, out: benchmark(game, "swaszek", runs="all", max_turns=3, out=out),
        lambda game, out: evomind.tune(
            game, SMALL_GA, trials=2, runs=2, holdout=2, params={"swap": (0, 0.5)}, out=out
        ),
    ],
)
def test_the_kept_command_repeats_the_run(tmp_path, cli, call):
    call(Game(2, 3, symbols="red,green,blue"), tmp_path)
    before = load(tmp_path)
    assert cli(*shlex.split(before.command)[1:], "--jobs", 1, "--out", tmp_path).status == 0
    assert load(tmp_path) == before
