"""The suites of ioh, the share of their targets, and the published runs."""

import csv
import json
import math
import sys
from pathlib import Path

import numpy as np
import pytest

import evomind
from evomind.lab.kinds.problem.kind import read_improvements
from evomind.lab.published.runs import published_runs
from evomind.solvers import make_problems

ORIGINAL = Path(__file__).parents[3] / "shared" / "data" / "pbo100_runs.csv"


@pytest.fixture
def ioh():
    return pytest.importorskip("ioh")


def best_codes(result):
    return [list(map(float, genes.split())) for genes in result.series.column("genes")]


def test_without_the_package_the_error_says_what_to_install(cli, monkeypatch):
    monkeypatch.setitem(sys.modules, "ioh", None)
    outcome = cli("bench", "--problem", "ioh:suite=pbo,function=1")
    assert (outcome.status, "pip install ioh" in outcome.err) == (2, True)
    assert cli("problems").status == 0


def test_every_pbo_function_gives_iohs_values_on_one_scale(ioh):
    run = evomind.benchmark("ioh:suite=pbo,length=25", "rls:budget=60", runs=3, trace=0)
    assert len(run) == 25
    for function, result in enumerate(run, 1):
        for instance, code in enumerate(best_codes(result), 1):
            ones = ioh.get_problem(1, instance, 25, ioh.ProblemClass.PBO)
            near = ones([1 - ones.optimum.x[0], *ones.optimum.x[1:]])
            scale = ones.optimum.y - near
            raw = result.series.column("best")[instance - 1]
            theirs = ioh.get_problem(function, instance, 25, ioh.ProblemClass.PBO)
            assert theirs(list(map(int, code))) == pytest.approx(
                ones.optimum.y + scale * (raw - 25)
            )


def test_bbob_values_are_distances_from_the_optimum(ioh):
    run = evomind.benchmark("ioh:suite=bbob,length=3,instance=7", "random-search:budget=9", runs=1)
    assert len(run) == 24
    for function, result in enumerate(run, 1):
        theirs = ioh.get_problem(function, 7, 3, ioh.ProblemClass.BBOB)
        assert result.best == theirs(list(result.best_genes)) - theirs.optimum.y
        assert result.series.settings["target"] == 1e-8


def test_contenders_meet_the_same_instances_and_exports_name_them(ioh, tmp_path):
    text = "ioh:suite=pbo,function=2,length=16"
    evomind.benchmark(text, "p3", runs=2, out=tmp_path)
    evomind.export(tmp_path, format="ioh")
    results = evomind.benchmark(text, ["rls", "p3"], runs=4, out=tmp_path)
    optima = [list(ioh.get_problem(2, n, 16, ioh.ProblemClass.PBO).optimum.x) for n in (1, 2, 3, 4)]
    assert [best_codes(result) for result in results] == [optima, optima]
    evomind.export(tmp_path, format="ioh")
    indexes = [json.loads(path.read_bytes()) for path in tmp_path.glob("ioh/*/*.json")]
    names = [(each["suite"], each["function_id"], each["function_name"]) for each in indexes]
    assert names == [("PBO", 2, "LeadingOnes")] * 2
    manager = pytest.importorskip("iohinspector").DataManager()
    manager.add_folder(str(tmp_path / "ioh"))
    assert manager.overview["instance"].to_list() == [1, 2, 3, 4] * 2


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("ioh:suite=pbo", "is a whole suite"),
        ("ioh:suite=bbob,function=25", "function is at most 24"),
        ("ioh:function=23,length=10", "function 23: .* perfect square"),
        ("ioh:function=24,length=7", "a multiple of 5"),
    ],
)
def test_what_is_no_function_is_refused(ioh, text, message):
    with pytest.raises(evomind.InputError, match=message):
        evomind.make_problem(text)


def test_a_suites_problems_are_rebuilt_from_their_texts(ioh):
    for problem in make_problems("IOH:Suite=BBOB,target=0.5"):
        assert evomind.make_problem(problem.text).identity == problem.identity


def test_shares_count_the_targets_within_each_budget(ioh, tmp_path):
    problems = ["ioh:function=1,length=20", "ioh:function=2,length=20"]
    run = evomind.benchmark(problems, ["rls:budget=150", "umda:budget=90"], runs=5, out=tmp_path)
    (found,) = run.target_shares
    assert found.budgets[-1] == 150
    for label, shares in found.shares.items():
        cells = [c for r in run if r.solver == label for c in r.series.column("improvements")]
        steps = list(map(read_improvements, cells))
        for budget, share in zip(found.budgets, shares, strict=True):
            bests = [max(value for spent, value in each if spent <= budget) for each in steps]
            assert share == pytest.approx(np.greater_equal.outer(bests, range(11, 21)).mean())
    assert "Share of the targets" in str(evomind.load(tmp_path))
    line = evomind.plot_target_shares(run).lines[0]
    assert tuple(line.get_ydata()) == found.shares["rls:budget=150"]


def test_published_runs_stand_beside_ours(ioh, cli):
    problems = [f"--problem=ioh:function={function}" for function in (1, 19, 24)]
    command = "bench", *problems, "--solver=rls:budget=450", "--runs=8", "--jobs=1", "--published"
    output = cli(*command, "--json").json
    rows = {(row["function"], row["algorithm"]): row for row in output["published"]}
    assert len(rows) == 26
    ours = rows["F1 OneMax", "rls:budget=450"]
    assert 0 < ours["reached"] == output["results"][0]["solved"] < 8
    assert ours["expected_evaluations"] == output["results"][0]["expected_evaluations"]
    assert rows["F1 OneMax", "gHC"]["rank"] == 1
    ring = rows["F19 IsingRing", "(1+(λ,λ)) GA"]
    assert (ring["target"], ring["reached"], round(ring["expected_evaluations"])) == (
        100,
        10,
        682270,
    )
    assert rows["F19 IsingRing", "rls:budget=450"]["expected_evaluations"] is None
    assert all(words in cli(*command).out for words in ("Doerr", "only 11", "mean rank"))


def test_a_run_that_goes_past_the_published_value_counts_only_until_there(ioh):
    results = evomind.benchmark("ioh:function=22", "p3:budget=20000", runs=3)
    [ours] = [row for row in evomind.compare_published(results).rows if not row.published]
    assert (ours.target, ours.reached) == (48, 3)
    assert ours.expected_evaluations < results[0].series.column("evaluations").mean() < math.inf


@pytest.mark.parametrize(
    "subject",
    ["--game=4x6", "--problem=onemax", "--problem=ioh:length=25", "--problem=ioh:target=20"],
)
def test_published_is_refused_before_any_run_where_nothing_compares(ioh, cli, subject, tmp_path):
    outcome = cli("bench", subject, "--published", "--out", tmp_path / "kept")
    assert (outcome.status, "published runs" in outcome.err) == (2, True)
    assert not (tmp_path / "kept").exists()


def test_the_published_expected_evaluations():
    means = [round(np.mean(published_runs(function)["RLS"].hits)) for function in (1, 2, 19)]
    assert means == [391, 4953, 43529]


@pytest.mark.skipif(not ORIGINAL.exists(), reason="needs the original runs")
def test_every_original_run_is_there():
    with ORIGINAL.open(encoding="utf-8") as file:
        for row in csv.DictReader(file):
            runs = published_runs(int(row["function"]))[row["algorithm"]]
            hit, spent = row["hit_evaluations"], row["max_evaluations"]
            assert int(hit or spent) in (runs.hits if hit else runs.misses)
