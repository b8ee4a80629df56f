"""Factors, ranks, names, frames, and runs that grow or are compared."""

import itertools
import re
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import evomind
from evomind import InputError
from evomind.lab.analysis import ranks
from evomind.lab.analysis.factors import factor_effects
from evomind.lab.analysis.settings import find_grids, varying_settings
from evomind.lab.kind import Kind, Measure
from evomind.lab.kinds.game.task import GameTask
from evomind.lab.storage.series import Series
from evomind.reporting.findings import findings_of
from evomind.reporting.plots.gallery import pictures_of

GRID = """
games = ["3x4"]
runs = 12
trace = 0
solvers = {{ base = "swaszek", mine = "ga:elites=1,carry=false,candidates=500" }}
grid = {{ budget = {}, swap = [0.1, 0.2, 0.3] }}
"""


class Made(Kind):
    measures = (Measure("cost"),)


@dataclass(frozen=True, eq=False)
class MadeSeries:
    """Stands in for a stored series, in two blocks."""

    full_label: str
    values: np.ndarray
    memo: dict = field(default_factory=dict)
    exact, settings, declared, measures = False, {}, Made({}), Made.measures

    @property
    def runs(self):
        return len(self.values)

    def head(self, runs):
        return self

    def blocks(self, *names):
        for part in np.array_split(self.values, 2):
            yield {"cost": part, "solved": np.ones(len(part), bool)}


def effects_of(cube):
    cells = itertools.product(*map(range, cube.shape[1:]))
    series = [
        MadeSeries("x:" + ",".join(map("{}={}".format, "abc", cell)), cube[(slice(None), *cell)])
        for cell in cells
    ]
    return {effect.term: effect for effect in factor_effects(*find_grids(series[::-1]))}


def test_the_analysis_of_variance_is_that_of_statsmodels():
    from statsmodels.stats.anova import AnovaRM

    rng = np.random.default_rng(1)
    cube = rng.normal(size=(15, 3, 4, 2)) * [1, 3] + rng.normal(size=(3, 4, 1)) * 0.5
    cube += 10 * rng.normal(size=(15, 1, 1, 1))  # some secrets are hard for every cell
    rows = pd.DataFrame([(*at, y) for at, y in np.ndenumerate(cube)], columns=[*"sabcy"])
    table, ours = AnovaRM(rows, "y", "s", within=[*"abc"]).fit().anova_table, effects_of(cube)
    assert set(ours) == {"a", "b", "c", "a:b", "a:c", "b:c"}
    for term, effect in ours.items():
        f, above, below, _ = table.loc[term]
        assert effect.statistic == pytest.approx(f)
        assert effect.p_value == pytest.approx(stats.f.sf(f, *effect.epsilon * np.r_[above, below]))
    covariance = np.cov(cube.mean(axis=(1, 3)).T)
    centered = covariance - covariance.mean(0) - covariance.mean(1)[:, None] + covariance.mean()
    assert ours["b"].epsilon == pytest.approx(np.trace(centered) ** 2 / (3 * (centered**2).sum()))
    assert ours["c"].p_value == pytest.approx(stats.ttest_rel(*cube.mean(axis=(1, 2)).T).pvalue)
    assert ours["a"].share == pytest.approx(cube.mean((0, 2, 3)).var() / cube.mean(0).var())


def test_false_effects_stay_within_the_level_when_variances_differ():
    rng = np.random.default_rng(2)
    scales = np.geomspace(1, 30, 12).reshape(3, 4)
    trials = (effects_of(rng.normal(size=(20, 3, 4)) * scales) for _ in range(300))
    alarms = sum(any(effect.significant for effect in each.values()) for each in trials)
    assert stats.binomtest(alarms, 300, 0.05, alternative="greater").pvalue > 0.01


def test_ranks_are_tested_as_scipy_and_demsar_do():
    table = stats.rankdata(np.random.default_rng(3).integers(4, size=(9, 5)), axis=1)
    assert ranks.friedman(table) == pytest.approx(stats.friedmanchisquare(*table.T).pvalue)
    assert ranks.critical_difference(4, 14) == pytest.approx(1.25, abs=0.005)  # the paper's example


def described(*solvers):
    tasks = [GameTask(evomind.Game(), evomind.make_solver(text)) for text in solvers]
    return [
        Series("game", t.label, t.identity, 0, 0, False, None, "", None, t.label) for t in tasks
    ]


def test_settings_that_vary_are_those_that_were_set():
    operator = "mate=deap.tools:cxUniform(indpb={})"
    assert varying_settings(described("ga", "ga:preset=strong,swap=0.5", "knuth")) == {
        "algorithm": ["ga", "ga", "knuth"],
        "preset": ["default", "strong", None],
        "swap": [0.2, 0.5, None],
    }
    pair = described(f"ga:{operator.format(0.1)}", f"ga:{operator.format(0.2)}")
    assert varying_settings(pair) == {"mate.indpb": [0.1, 0.2]}


@pytest.mark.parametrize(
    ("solvers", "levels"),
    [
        (["knuth", "ga:swap=0.3", "ga", "ga:swap=0.1"], {"swap": (0.1, 0.2, 0.3)}),
        (
            [f"{name}budget={b}" for name in ("ga:swap=0,", "umda:") for b in (5, 6)],
            {"solver": ("ga swap=0.0", "umda"), "budget": (5, 6)},
        ),
        (["ga", "ga:swap=0", "ga:carry=false"], None),
        (["ga", "umda", "knuth"], None),
    ],
)
def test_a_grid_is_found_from_the_labels(solvers, levels):
    assert [grid.levels for grid in find_grids(described(*solvers))] == [levels] * bool(levels)


def test_each_algorithms_own_keys_are_a_grid(tmp_path):
    solvers = [f"umda:truncation={share}" for share in (0.3, 0.35)]
    solvers += [f"one-plus-one:mutation={rate}" for rate in (0.002, 0.04)]
    run = evomind.benchmark("onemax:length=30", solvers, runs=10, trace=0, out=tmp_path)
    terms = {each.term: each.significant for each in run.factors if each.measure == "evaluations"}
    assert terms == {"truncation": False, "mutation": True}
    assert findings_of(run)[1].startswith("mutation changes the")
    names = [picture.name for picture in pictures_of(run)]
    assert {"grid-1-factors-evaluations", "grid-2-factors-evaluations"} <= set(names)


def test_a_factor_of_two_grids_is_named_after_its_algorithm():
    solvers = ["ga:population=20", "ga:population=30", "umda:population=40", "umda:population=50"]
    terms = [grid.term(list(grid.levels)) for grid in find_grids(described(*solvers))]
    assert terms == ["ga.population", "umda.population"]


def test_a_run_of_several_kinds_prints_a_table_for_each(tmp_path):
    (file := tmp_path / "kinds.toml").write_text(
        'games = ["2x3"]\nproblems = ["onemax:length=8"]\nsolvers = ["umda:budget=500"]\nruns = 2\n'
    )
    run = evomind.run_experiment(file)
    assert str(run) == "\n\n".join(map(str, run.benchmarks))
    assert run.results == (run.benchmarks[0][0], run.benchmarks[1][0])
    assert run.results.to_frame()["runs"].tolist() == [2, 2]


def test_a_grid_leads_with_the_main_measure_and_grows_without_playing_again(cli, tmp_path):
    file, out = tmp_path / "grid.toml", tmp_path / "run"
    file.write_text(GRID.format([600, 1800]))
    first = cli("run", file, "--out", out, "--jobs", 1, "--json").json
    assert [row["name"] for row in first["results"][:2]] == ["base", "mine:budget=600,swap=0.1"]
    factors = {(row["measure"], row["term"]): row for row in first["factors"]}
    assert factors["evaluations", "budget"]["share"] > 0.9
    assert factors["evaluations", "budget"]["p_holm"] < 0.001 < factors["guesses", "swap"]["p_holm"]
    assert ("evaluations", "budget:swap") in factors
    before = evomind.load(out)
    findings = findings_of(before.records[0])
    assert " guesses " in findings[0]
    assert not any("budget changes the evaluations" in sentence for sentence in findings)

    file.write_text(GRID.format([300, 600, 1800]))
    grown = evomind.run_experiment(file, out=out)
    kept = [each.series.sittings for each in (grown[0], *grown[4:])]
    assert kept == [before[0].series.sittings] * 7 != [grown[1].series.sittings] * 7
    frame = evomind.load(out).to_frame()
    assert frame["budget"].tolist()[1:] == [300] * 3 + [600] * 3 + [1800] * 3
    assert frame["mean_evaluations"].tolist()[4:] == [
        r.mean_evaluations for r in before.results[1:]
    ]
    assert (
        before.results[1].series.column("moves").tolist()
        == grown.results[4].series.column("moves").tolist()
    )
    assert re.search(r"\nmine +0.1 +300 +[0-9]\.[0-9]{3} ", cli("run", file, "--out", out).out)


@pytest.mark.parametrize("solvers", [["knuth"], ["swaszek", "entropy"], ["knuth", "swaszek", "ga"]])
def test_a_kept_solver_cannot_be_dropped_or_changed(solvers, tmp_path):
    evomind.benchmark("3x3", ["swaszek", "knuth"], runs=2, out=tmp_path)
    with pytest.raises(InputError, match="different run"):
        evomind.benchmark(
            "3x3", solvers, runs=2, max_turns=9 if "ga" in solvers else None, out=tmp_path
        )
    assert [result.solver for result in evomind.load(tmp_path).results] == ["swaszek", "knuth"]


def test_short_names_show_everywhere_and_stay_text(tmp_path):
    name = "<b>$1 & $2</b>"
    results = evomind.benchmark("3x3", {name: "swaszek"}, runs=2, out=tmp_path)
    assert (results[0].name, results[0].solver) == (name, "swaszek")
    assert name in str(results)
    assert "&lt;b&gt;" in results._repr_html_()
    assert "<b>" not in results._repr_html_()
    assert name in (tmp_path / "games.csv").read_text()
    assert f"{name}=swaszek" in evomind.load(tmp_path).command
    assert evomind.benchmark("3x3", "new = swaszek", runs=2, out=tmp_path)[0].name == "new"


@pytest.mark.parametrize(
    ("solvers", "cause"),
    [
        (["a=knuth", "a=swaszek"], "two solvers are called 'a'"),
        ("=knuth", "a solver's name"),
        ("ga population=20", "NAME:KEY=VALUE"),
    ],
)
def test_bad_names(solvers, cause):
    with pytest.raises(InputError, match=cause):
        evomind.benchmark("3x3", solvers, runs=1)


def test_two_runs_compare_as_one_would(cli, tmp_path):
    together = evomind.benchmark("3x4", ["swaszek", "swaszek-random"], runs=30)
    evomind.benchmark("3x4", "swaszek", runs=30, out=tmp_path / "a")
    evomind.benchmark("3x4", ["swaszek-random", "swaszek"], runs=40, out=tmp_path / "b")
    results = evomind.compare(tmp_path / "a", tmp_path / "b").results
    assert [result.name for result in results] == ["a: swaszek", "swaszek-random", "b: swaszek"]
    assert results[1].difference.ci95 == together[1].difference.ci95
    assert cli("compare", tmp_path / "a", tmp_path / "b", "--json").json["results"][2]["runs"] == 30
    with pytest.raises(InputError, match="seed is 0 in one and 1 in the other"):
        evomind.compare(tmp_path / "a", evomind.benchmark("3x4", "swaszek", runs=3, seed=1))


def test_one_solvers_unsolved_games_do_not_change_the_order_of_the_others(tmp_path):
    solvers = ["knuth", "entropy", "most-parts", "expected-size", "swaszek"]
    hopeless = "random-search:population=1,budget=1,limit=1"
    (file := tmp_path / "boards.toml").write_text(
        f'games = ["4x5", "4x6"]\nsolvers = {[*solvers, hopeless]}\nruns = 8\n'
    )
    run = evomind.run_experiment(file)
    (ranking,) = run.rankings
    for board, places in ranking.ranks.items():
        means = {one.solver: one.adjusted_guesses for one in run.results if one.game == board}
        assert means.pop(list(means)[-1]) is None
        assert sorted(solvers, key=places.get) == sorted(solvers, key=means.get)


def test_measured_selection_is_no_board_to_rank_on(tmp_path):
    (file := tmp_path / "both.toml").write_text(
        'problems = ["onemax:length=8"]\nsolvers = ["ga", "ga:tournament=4"]\nruns = 2\n'
        "[[selection]]\n"
    )
    assert evomind.run_experiment(file).rankings == ()


def test_several_boards_give_ranks(cli):
    games = [word for board in ("3x4", "3x5", "4x3") for word in ("--game", board)]
    arguments = [
        "bench",
        *games,
        "--solver",
        "swaszek",
        "--solver",
        "most-parts",
        "--all",
        "--jobs",
        1,
    ]
    [ranking] = cli(*arguments, "--json").json["rankings"]
    assert ranking["mean_ranks"] == {"most-parts": 1, "swaszek": 2}
    assert "may be chance" in cli(*arguments).out.replace("\n", " ")
