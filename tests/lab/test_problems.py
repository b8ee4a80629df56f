"""Problems in the laboratory."""

import json
import shlex
import sys

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure

import evomind
from evomind import InputError, Problem, benchmark, load
from evomind.reporting.findings import findings_of
from evomind.reporting.plots.gallery import pictures_of

MODULE = """
import evomind
from tests.lab.test_problems import Counter, as_number

class Mine(Counter):
    pass

numbers = evomind.Problem(as_number, length=4, maximize=True, target=10)
"""


def as_number(code):
    return int("".join(map(str, code)), 2)


class Counter(evomind.Algorithm):
    """Tries the binary numbers from `first` on, four to a generation."""

    name = "counter"
    first: int = 0

    def evolve(self, search):
        for start in range(self.first, 10**6, 4):
            numbers = np.arange(start, start + 4)[:, None] % 16
            population = search.evaluate(numbers >> np.arange(4)[::-1] & 1)
            if search.generation:
                search.record(start=start)
            yield population


def numbers(**options):
    return Problem(as_number, length=4, **{"maximize": True, **options})


def findings(folder):
    return " ".join(findings_of(load(folder).records[0]))


def test_every_figure_of_a_known_case(tmp_path):
    solvers = [Counter(), Counter(first=6), Counter(budget=7)]
    slow, quick, short = benchmark(numbers(target=10), solvers, runs=8, out=tmp_path)
    assert (slow.solved, slow.mean_evaluations, slow.mean_generations) == (8, 11, 3)
    assert (slow.mean_best, slow.best_genes, slow.measure) == (10, (1, 0, 1, 0), "evaluations")
    assert (quick.difference.mean, quick.difference.significant) == (-6, True)
    assert (short.solved, short.mean_best, short.expected_evaluations) == (0, 6, np.inf)
    assert np.isnan(short.mean_evaluations)
    assert "counter:first=6 needs fewer evaluations than counter, by 6" in findings(tmp_path)
    assert "counter:budget=7 reaches a lower best fitness than counter, by 4" in findings(tmp_path)


@pytest.mark.parametrize(("maximize", "best", "word"), [(True, 8, "highest"), (False, 0, "lowest")])
def test_without_a_target_the_best_fitness_is_compared(tmp_path, maximize, best, word):
    solvers = [Counter(budget=5), Counter(budget=5, first=4)]
    results = benchmark(numbers(maximize=maximize), solvers, runs=8, out=tmp_path)
    assert [(each.solved, each.mean_evaluations) for each in results] == [(0, 5)] * 2
    assert (results[1].measure, results[1].difference.mean) == ("best", 4)
    assert f"best fitness of {best}" in findings(tmp_path)
    assert f"the {word} of all" in findings(tmp_path)
    assert "solved" not in findings(tmp_path) + str(load(tmp_path).records[0].all_tables())
    curve = evomind.plot_convergence(results[0], Figure().add_subplot()).lines[0].get_ydata()
    assert curve.tolist() == ([3, 4] if maximize else [0, 0])


def test_a_run_resumes_extends_and_refuses_another_problem(tmp_path):
    def run(problem, runs, out):
        (result,) = benchmark(problem, "one-plus-one", runs=runs, trace=3, out=out)
        return result.series.column("improvements").tolist(), result.mean_evaluations

    run("onemax:length=12", 2, tmp_path)
    assert run("onemax:length=12", 5, tmp_path) == run("onemax:length=12", 5, None)
    with pytest.raises(InputError, match="different run"):
        run("onemax:length=13", 5, tmp_path)


def test_exports_hold_every_improvement_and_recorded_curve(tmp_path):
    benchmark(numbers(target=10), [Counter(first=8), Counter(first=2)], runs=2, out=tmp_path)
    files = {file.stem: pd.read_csv(file) for file in evomind.export(tmp_path)}
    assert files["problems"]["evaluations"].tolist() == [3, 3, 9, 9]
    assert files["problems-convergence"]["start"].fillna(-1).tolist()[:4] == [-1, -1, -1, 6]
    assert "curve-start" in [each.name for each in pictures_of(load(tmp_path).records[0])]
    index, data, *_ = evomind.export(tmp_path, format="ioh")
    assert data.read_text() == "evaluations raw_y\n1 8.0\n2 9.0\n3 10.0\n" * 2
    described = json.loads(index.read_text())
    best = {"evals": 3, "y": 10, "x": [1, 0, 1, 0]}
    assert (described["maximization"], described["scenarios"][0]["runs"][0]["best"]) == (True, best)


def test_the_kept_command_repeats_a_users_algorithm_and_problem(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.delitem(sys.modules, "own_lab", raising=False)
    (tmp_path / "own_lab.py").write_text(MODULE)
    own = __import__("own_lab")
    benchmark(own.numbers, own.Mine(first=3), runs=2, out="kept")
    assert load("kept").unrepeatable is None
    words = shlex.split(load("kept").command)[1:]
    (result,) = cli(*words, "--jobs", 1, "--out", "kept", "--json").json["results"]
    keys = ("runs", "solved", "mean_evaluations", "ci95", "mean_generations", "mean_best")
    assert [result[key] for key in keys] == [2, 2, 8, [8, 8], 2, 10]


@pytest.mark.parametrize(
    ("subject", "options", "reason"),
    [
        (Problem(lambda code: 0, length=4), {"solvers": Counter(budget=4), "runs": 1}, "lambda"),
        ("2x3", {"solvers": "swaszek", "secrets": ["12"]}, "secrets were a list"),
    ],
)
def test_the_report_says_why_no_command_repeats_a_run(tmp_path, subject, options, reason):
    benchmark(subject, **options, trace=0, out=tmp_path)
    assert reason in load(tmp_path).unrepeatable
    assert "cannot repeat this run" in evomind.report(tmp_path)[0].read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--game", "4x6"], "not both"),
        (["--all"], "give a number of runs"),
        (["--max-turns", 5], "max_turns applies to games"),
        (["--secrets", "codes.txt"], "secrets applies to games"),
        (["--symbols", "AB"], "--symbols applies to games"),
        (["--solver", "knuth"], "only breaks codes"),
        (["--problem", "onemax"], "given twice"),
    ],
)
def test_what_a_problem_cannot_use_is_refused(cli, words, message):
    outcome = cli("bench", "--problem", "onemax", *words)
    assert (outcome.status, message in outcome.err) == (2, True)


def test_sections_take_over_only_what_suits_them(tmp_path):
    (file := tmp_path / "mixed.toml").write_text(
        'games = "3x3"\nmax_turns = 9\nruns = "all"\n'
        '[[benchmark]]\nproblems = ["onemax:length=8", "trap"]\ngrid = {population = [10, 20]}\n'
        '[[benchmark]]\nproblems = "trap"\ngames = "2x2"\nruns = 4\n'
    )
    plan = [(part.kind, part.total_runs) for part in evomind.plan_experiment(file)]
    assert plan == [("problem", 200), ("problem", 200), ("game", 4), ("problem", 4)]
    file.write_text('problems = "trap"\nmax_turns = 9')
    with pytest.raises(InputError, match="max_turns applies to games"):
        evomind.plan_experiment(file)


def test_a_grid_varies_an_operators_own_argument(tmp_path):
    (file := tmp_path / "grid.toml").write_text(
        'problems = "onemax"\nsolvers = "ga:mate=deap.tools:cxUniform(indpb=0.5)"\n'
        "grid = {mate.indpb = [0.1, 0.2]}"
    )
    (part,) = evomind.plan_experiment(file)
    assert [label[-10:] for label in part.contenders] == ["indpb=0.1)", "indpb=0.2)"]


def test_a_curve_that_is_recorded_in_a_game_is_kept():
    class Recording(evomind.Algorithm):
        def evolve(self, search):
            while True:
                search.record(spent=search.evaluations)
                yield search.evaluate(search.random(10))

    traces = benchmark("3x4", Recording(budget=50), runs=3)[0].series.traces()
    assert (traces["evaluations"] - traces["spent"]).tolist() == [10] * len(traces["run"])


@pytest.mark.parametrize("solver", ["ga", "umda", "mu-plus-lambda", "ga:budget=700"])
def test_the_generation_in_which_a_run_stops_does_not_bend_its_curves(solver):
    (result,) = evomind.benchmark("onemax:length=60", solver, runs=1)
    curves = result.series.traces()
    assert (curves["best"][-1], curves["evaluations"][-1]) == (
        result.best,
        result.series.column("evaluations")[0],
    )
    assert (curves["mean"][-1], curves["diversity"][-1]) == (
        curves["mean"][-2],
        curves["diversity"][-2],
    )


@pytest.mark.parametrize("solver", ["one-plus-one", "one-plus-one:budget=40"])
def test_the_mean_of_one_individual_is_its_best_to_the_end(solver):
    curves = evomind.benchmark("onemax:length=20", solver, runs=10)[0].series.traces()
    assert curves["mean"].tolist() == curves["best"].tolist()


def bowl(code):
    return (code["x"] - 0.25) ** 2 + (code["kind"] == "a")


def test_a_table_gives_the_solution_to_a_users_problem_alone():
    space = evomind.Mixed(x=evomind.Reals(0, 1), kind=["a", "b"])
    results = evomind.benchmark(evomind.Problem(bowl, space=space), "ga:budget=300", runs=2)
    assert f"x={results[0].best_genes['x']:.6g}, kind=b" in " ".join(results.tables[0].notes)
    assert "best code" not in str(evomind.benchmark("onemax:length=5", "ga", runs=2))


def test_a_pair_of_numbers_is_not_taken_for_two_choices():
    with pytest.raises(evomind.InputError, match=r"x=Reals\(0.0, 1.0\) for a range"):
        evomind.Mixed(x=(0.0, 1.0))


def test_a_users_problem_is_compared_under_any_label():
    one, other = (
        evomind.benchmark(evomind.Problem(sum, 8, name=name), solver, runs=3)
        for name, solver in [("ones", "ga:budget=200"), ("sum", "umda:budget=200")]
    )
    assert evomind.compare(one, other).results[1].difference.pairs == 3


def test_a_grid_says_that_it_replaces_a_given_value(caplog):
    evomind.benchmark("onemax:length=5", "ga:population=20", grid={"population": [10]}, runs=1)
    assert "values of population replace" in caplog.text


def test_the_feasible_runs_keep_their_mean_and_no_picture_is_empty(tmp_path):
    rare = evomind.Problem(sum, 30, maximize=True, constraints=lambda code: sum(code[:10]))
    solvers = ["random-search:budget=500", "random-search:budget=600"]
    results = evomind.benchmark(rare, solvers, runs=10, out=tmp_path / "run")
    bests = results[0].series.columns()["best"]
    assert results[0].mean_feasible_best == pytest.approx(bests[bests > 0].mean())
    assert "if feasible" in results.tables[0].headers
    assert [file.stem for file in evomind.plot(tmp_path / "run")] == ["means-feasible"]
