import pytest

from evomind.core.errors import InputError
from evomind.lab.kinds.game.terminals import fallout_benchmark
from evomind.lab.loading import load
from evomind.reproduction.groups import reproduce


@pytest.fixture
def rhymes(tmp_path):
    (file := tmp_path / "rhymes.txt").write_text("bills fills hills mills pills sills tills cat")
    return file


def test_every_strategy_meets_the_same_puzzles(rhymes):
    # With one try, these two both play the first of the commonest words.
    options = {"length": 5, "runs": 60, "tries": 1, "dictionary": rhymes}
    first, second = fallout_benchmark(["simulation", "Optimal"], **options).results
    assert 0 < first.failures < first.runs == 60
    assert first.series.column("solved").tolist() == second.series.column("solved").tolist()
    assert first.mean_guesses == 1


def test_a_folder_extends_to_the_same_results_and_refuses_another_dictionary(tmp_path, rhymes):
    options = {"length": 5, "dictionary": rhymes}
    fallout_benchmark("random", runs=15, out=tmp_path / "run", **options)
    extended = fallout_benchmark("random", runs=40, out=tmp_path / "run", **options)
    assert extended == fallout_benchmark("random", runs=40, **options)
    rhymes.write_text("bills fills hills mills pills sills wills")
    with pytest.raises(InputError):
        fallout_benchmark("random", runs=40, out=tmp_path / "run", **options)


@pytest.mark.parametrize(
    "options", [{"strategies": "best"}, {"entries": 0}, {"tries": 21}, {"length": 4}, {"runs": 0}]
)
def test_bad_options_are_refused(options):
    with pytest.raises(InputError, match=str(*options.values())):
        fallout_benchmark(**options)


@pytest.mark.slow
def test_optimal_loses_a_third_fewer_games_than_simulation():
    simulation, optimal = fallout_benchmark(
        ["simulation", "optimal"], length=5, runs=50_000
    ).results
    assert optimal.failures <= simulation.failures * 2 / 3
    assert optimal.mean_guesses < simulation.mean_guesses


@pytest.mark.slow
def test_the_published_table_is_reproduced():
    rows = reproduce(["fallout"]).rows
    assert len(rows) == 18
    assert [row for row in rows if row.verdict == "differs"] == []


def test_any_solver_plays_the_same_terminals(rhymes):
    options = {"length": 5, "runs": 30, "tries": 1, "entries": 1, "dictionary": rhymes}
    strategy, solver = fallout_benchmark(["optimal", "entropy"], **options).results
    assert (solver.strategy, solver.solved) == ("entropy", strategy.solved) == ("entropy", 30)


def test_a_solver_on_terminals_keeps_its_name_and_its_notices(rhymes, tmp_path, caplog):
    options = {"length": 5, "runs": 2, "entries": 3, "dictionary": rhymes, "out": tmp_path / "run"}
    (result,) = fallout_benchmark("mine=ga:budget=50,consensus=true", **options)
    assert result.name == "mine"
    assert "--strategy mine=ga:" in load(tmp_path / "run").command
    assert "consensus has no effect" in caplog.text
