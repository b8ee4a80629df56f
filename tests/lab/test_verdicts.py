"""A verdict must be true: where runs fail, at any budget, on any scale, and in every output."""

import html
import json
import math
import random
import re
from dataclasses import dataclass, field

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import evomind
from evomind.core.formatting import number, precision
from evomind.core.tabular import Table, is_bold
from evomind.lab import statistics
from evomind.lab.kind import Measure
from evomind.lab.kinds.problem.kind import ProblemKind
from evomind.lab.running.plans import ComparisonPlan
from evomind.lab.task import Chunk, Task
from evomind.reporting.findings import findings_of
from evomind.reporting.latex import as_latex
from evomind.reporting.plots.gallery import pictures_of
from tests.lab.toys import play

RUNS = 100


@dataclass(frozen=True)
class Written(Task):
    """Runs on a minimized problem, whose figures are written down. One below the budget solved."""

    kind = "problem"
    name: str
    evaluations: np.ndarray
    best: np.ndarray = field(default_factory=lambda: np.zeros(RUNS))
    budget: int = 8000
    target: float | None = 0
    problem: str = "toy"

    @property
    def label(self):
        return self.name

    @property
    def identity(self):
        subject = {"problem": self.problem, "length": 5, "maximize": False, "target": self.target}
        return subject | {"definition": {"function": "toy"}, "solver": {"budget": self.budget}}

    def run(self, seed, purpose, indices, trace):
        spent, best = self.evaluations[indices], self.best[indices]
        steps = [json.dumps([[1, value]] if value < math.inf else []) for value in best.tolist()]
        columns = {
            "solved": (spent < self.budget) & (self.target is not None),
            **{"evaluations": spent, "generations": spent // 10, "best": best},
            "seconds": spent / 1e6,
            "genes": np.full(len(indices), "0 1", object),
            "improvements": np.array(steps, object),
        }
        return Chunk(columns)


def compared(*tasks, **options):
    return play(ComparisonPlan("toy", tasks, len(tasks[0].evaluations)), **options).records[0]


def spending(solved, mean, seed, budget=8000):
    rng = np.random.default_rng(seed)
    costs = rng.integers(mean // 2, 3 * mean // 2, RUNS)
    return np.where(rng.permutation(RUNS) < solved, costs, budget)


def aimless(name, best, budget=300, **options):
    return Written(name, np.full(len(best), budget), best, budget, None, **options)


@pytest.fixture
def steady_and_hasty():
    return Written("steady", spending(91, 3200, 0)), Written("hasty", spending(39, 1200, 1))


def test_a_solver_that_is_quick_only_when_lucky_is_called_worse(steady_and_hasty):
    steady, hasty = results = compared(*steady_and_hasty)
    assert hasty.difference.mean < 0 < hasty.expected_difference.mean
    gap = hasty.expected_evaluations - steady.expected_evaluations
    assert hasty.expected_difference.mean == pytest.approx(gap)
    assert (hasty.success_difference.mean, hasty.verdict) == (pytest.approx(-0.52), "worse")
    headline, *others = findings_of(results)
    assert headline.startswith("steady solved the most, 91 of 100 runs, at an expected")
    assert f"{steady.expected_evaluations:,.0f} evaluations per solved run" in headline
    assert "hasty solves fewer runs than steady: 39.0% against 91.0%." in others
    assert not any("hasty needs fewer" in each for each in others)
    means = results.tables[0]
    bold = [(h, row[0]) for row in means.rows for h, c in zip(means.headers, row) if is_bold(c)]  # noqa: B905
    assert bold == [("solved", "steady"), ("expected evaluations", "steady")]


def test_every_output_shows_the_same_cells(steady_and_hasty, tmp_path, cli):
    results = compared(*steady_and_hasty, out=tmp_path / "kept")
    page, markdown, latex = (file.read_text() for file in evomind.report(tmp_path / "kept"))
    hasty = results[1]
    for cell in (f"{hasty.mean_evaluations:,.0f}*", f"{hasty.expected_evaluations:,.0f}"):
        texts = [str(results), results._repr_html_(), html.unescape(page)]
        texts += [markdown.replace("\\", ""), latex.replace("{*}", "*")]
        assert all(cell in text for text in texts)
    assert "**91**" in markdown
    assert r"\textbf{91}" in latex
    labels = re.findall(r"\\label\{(.*?)\}", latex)
    assert len(set(labels)) == len(labels) == latex.count(r"\caption")
    assert results.tables[0].to_frame()["solved"].tolist() == [91, 39]


def test_restarts_that_are_cheaper_but_fail_more_get_a_mixed_verdict():
    short = Written("ga:budget=100", spending(50, 60, 2, budget=100), budget=100)
    results = compared(Written("ga:budget=8000", spending(100, 3000, 3)), short)
    assert results[1].verdict == "mixed"
    headline = findings_of(results)[0]
    assert "has the lowest expected cost, but solved only 50 of 100 runs" in headline
    assert "unequal budgets, of 100 and 8,000 evaluations" in headline
    assert "unequal budgets" in str(results)


def test_a_grid_follows_success_and_expected_cost():
    cells = [(10, 30, 500), (20, 60, 1500), (40, 95, 3000)]
    results = compared(*(Written(f"ga:population={n}", spending(s, m, n)) for n, s, m in cells))
    effects = {effect.measure: effect for effect in results.factors}
    assert "evaluations" not in effects
    assert (effects["solved"].highest_at, effects["solved"].significant) == ((40,), True)
    cost = effects["expected_evaluations"]
    assert (cost.lowest_at, cost.significant) == ((40,), True)
    assert cost.lowest == pytest.approx(results[2].expected_evaluations)
    assert cost.df == pytest.approx((2 * cost.epsilon, 198 * cost.epsilon))
    assert [row[0] for row in results.tables[0].rows] == ["10", "20", "40"]
    assert {"F", "df"} <= set(results.tables[-1].headers)


@pytest.mark.slow
def test_the_test_of_expected_costs_keeps_its_level():
    rng, alarms, held = np.random.default_rng(0), 0, 0
    for _ in range(25):
        draws = np.minimum(rng.exponential(8000, (16, 60)).astype(int) + 1, 8000)
        series = compared_series(*(Written(str(n), each) for n, each in enumerate(draws)))
        cost = statistics.expected(series[0].measures[0])
        for one, other in zip(series[::2], series[1::2], strict=True):
            alarms += statistics.paired_difference(one, other, cost).significant
            low, high = statistics.summarize(one, cost).ci95
            held += low < 8000 < high
    assert alarms <= 18  # of 200
    assert held >= 182


def compared_series(*tasks):
    return play(ComparisonPlan("toy", tasks, len(tasks[0].evaluations))).comparisons[0].series


def test_a_budget_read_back_is_no_finding():
    rng = np.random.default_rng(0)
    tasks = [aimless(f"ga:budget={b}", rng.normal(size=20), b) for b in (300, 600, 900)]
    for results in (compared(*tasks), compared(*tasks[:2])):
        findings = findings_of(results)
        assert "best fitness" in findings[0]
        assert "unequal budgets" in findings[0]
        assert not re.search("evaluations|generations|seconds", " ".join(findings[1:]))
        assert {effect.measure for effect in results.factors} == {"best"}


@pytest.mark.parametrize("scale", [1e-200, 1e-12, 1e200])
def test_tests_and_ranks_ignore_the_scale(scale):
    def run(unit):
        rng = np.random.default_rng(0)
        plans = [
            ComparisonPlan(name, tasks, 12)
            for name in "abc"
            for tasks in [
                [
                    aimless(f"ga:population={n}", unit * rng.normal(n, 1, 12), problem=name)
                    for n in (1, 2, 4)
                ]
            ]
        ]
        return play(*plans)

    plain, scaled = run(1), run(scale)
    assert scaled.rankings == plain.rankings
    assert list(scaled.rankings[0].mean_ranks.values()) == [1, 2, 3]
    assert scaled[1].difference.p_value == pytest.approx(plain[1].difference.p_value)
    assert scaled[1].best_ci95[0] / scale == pytest.approx(plain[1].best_ci95[0])
    assert scaled.factors[0].statistic == pytest.approx(plain.factors[0].statistic)


def test_no_interval_reaches_past_what_is_possible():
    wild = Written("wild", np.array([10, 20, 7900]), np.zeros(3))
    nearly = Written("nearly", np.array([8000, 50, 70]), np.array([9.0, 0, 0]))
    first, second = compared(wild, nearly)
    assert first.ci95 == (1, 8000)
    assert (second.best_ci95[0], first.generations_ci95[0]) == (0, 1)
    assert -1 <= second.success_difference.ci95[0] < second.success_difference.ci95[1] <= 1
    cost = statistics.summarize(second.series, statistics.expected(second.series.measures[0]))
    assert 1 <= cost.ci95[0] < cost.mean < cost.ci95[1]


def test_runs_that_solve_nothing_are_compared_by_their_best_fitness():
    rng, spent = np.random.default_rng(0), np.full(RUNS, 8000)
    results = compared(*(Written(str(n), spent, rng.normal(n, 1, RUNS)) for n in (50, 40)))
    assert (results[1].verdict, results[1].expected_evaluations) == ("better", math.inf)
    assert f"{results[1].mean_best:.2f}" in str(results)
    assert findings_of(results)[0].startswith("No run was solved. 40 reached a best fitness of 3")


@pytest.mark.filterwarnings("error::RuntimeWarning")
def test_runs_that_find_nothing_feasible_count_against_a_solver(tmp_path):
    rng = np.random.default_rng(0)
    sure, risky = rng.normal(10, 1, 40), np.where(np.arange(40) % 2, math.inf, 5)
    bests = {"sure": sure, "risky": risky, "never": np.full(40, math.inf)}
    results = compared(*(aimless(name, best) for name, best in bests.items()), out=tmp_path)
    assert [each.feasible for each in results] == [40, 20, 0]
    assert [each.verdict for each in results] == [None, "worse", "worse"]
    assert (results[1].mean_best, results[1].best, results[2].best) == (math.inf, 5, math.inf)
    assert findings_of(results)[0].startswith("sure found a feasible code in 100% of its runs")
    assert "nan" not in f"{results} {findings_of(results)}"
    assert all(picture.render("svg") for picture in pictures_of(results))
    indexes = [json.loads(file.read_text()) for file in evomind.export(tmp_path, format="ioh")[::2]]
    assert [len(index["scenarios"][0]["runs"]) for index in indexes] == [40] * 3


def test_a_declared_measure_needs_no_other_code(monkeypatch):
    class Fronts(Written):
        def run(self, *arguments):
            columns = super().run(*arguments).results
            return Chunk({**columns, "hypervolume": columns["best"] * 2})

    volume = Measure("hypervolume", maximize=True, solved_only=False)
    monkeypatch.setattr(
        ProblemKind, "measures", (volume, Measure("evaluations", solved_only=False))
    )
    small, large = results = compared(
        *(Fronts(str(n), np.full(9, 50), n + np.arange(9) % n, target=None) for n in (2, 9))
    )
    assert (large.mean_hypervolume, large.measure, large.verdict) == (26, "hypervolume", "better")
    assert small.hypervolume_ci95[0] < small.to_dict()["mean_hypervolume"]
    assert "hypervolume" in results.tables[0].headers
    with pytest.raises(AttributeError, match="no figure 'mean_guesses'"):
        large.mean_guesses  # noqa: B018


@given(st.floats(-1e200, 1e200), st.floats(1e-11, 10), st.integers(-200, 0))
def test_a_column_has_the_digits_that_tell_its_numbers_apart(size, gap, power):
    low = (size if abs(size) > 1e-90 else 1) * 10.0**power
    high = low + abs(low) * gap
    spec = precision([low, high])
    shown = [float(number(each, spec).replace(",", "")) for each in (low, high)]
    assert shown[1] - shown[0] == pytest.approx(high - low, rel=0.11, abs=0)


def test_latex_spells_greek_letters_and_relations():
    latex = as_latex([Table("(μ+λ) ≤ 5", ["Δ"], [["\N{MICRO SIGN} ± 1"]])])
    assert latex.isascii()
    assert r"($\mu$+$\lambda$) $\leq$ 5" in latex


def test_a_list_of_problems_and_a_grid_over_their_keys(cli):
    grid = {"length": [8, 16], "mutation": np.array([0.1, 0.2])}
    run = evomind.benchmark(["onemax", "leading-ones"], "one-plus-one", grid=grid, runs=3)
    assert [each.series.settings["length"] for each in run] == [8, 8, 16, 16] * 2
    assert len(run.benchmarks) == len(run.rankings[0].ranks) == 4
    ax = evomind.plot_scaling(run.benchmarks[:2])
    (line,) = (each for each in ax.lines if each.get_label() == "mutation=0.1")
    assert line.get_xydata().tolist() == [
        [8, run[0].mean_evaluations],
        [16, run[2].mean_evaluations],
    ]
    shown = cli("bench", "--problem", "onemax", "--grid", "length=8,16", "--runs", 2, "--json").json
    assert [each["problem"][:16] for each in shown["results"]] == [
        "onemax:length=8,",
        "onemax:length=16",
    ]
    with pytest.raises(evomind.InputError, match="games, or problems"):
        evomind.benchmark(["4x6", "onemax"])
    with pytest.raises(evomind.InputError, match="did you mean 'length'"):
        evomind.benchmark("onemax", grid={"lenght": [3]})


def test_timings_are_tested_only_among_runs_that_were_played_together(tmp_path):
    tasks = [Written(f"ga:population={n}", spending(100, 100 * n, n)) for n in (1, 2, 3, 4)]

    def timed(results):
        places = [each.place for each in results.contrasts if each.measure.is_timing]
        return places, "seconds" in {effect.measure for effect in results.factors}

    assert timed(compared(*tasks[:3], out=tmp_path)) == ([1, 2], True)
    assert timed(compared(*tasks, out=tmp_path)) == ([1, 2], False)
    apart = evomind.compare(compared(tasks[0]), compared(tasks[1]))
    assert timed(apart.records[0]) == ([], False)


def test_a_users_problem_grows_in_a_grid_and_says_how_it_ran():
    problem = evomind.Problem(lambda code: sum(code) + random.gauss(0, 1), 4, name="wobbly")
    run = evomind.benchmark(problem, "random-search:budget=50", grid={"length": [4, 8]}, runs=2)
    assert [(each.problem, len(each.best_genes)) for each in run] == [
        ("wobbly:length=4", 4),
        ("wobbly:length=8", 8),
    ]
    assert (run[0].noisy, run[0].mean_rechecks > 1, run[0].compiled) == (True, True, False)
    assert "The problem is noisy" in str(run)
    for subject in ("onemax:length=8", "3x3"):
        assert evomind.benchmark(subject, "random-search", runs=2)[0].compiled is True
