import csv
import json
import math
import random

import numpy as np
import pytest
from deap import algorithms, base, creator, tools
from hypothesis import given
from hypothesis import strategies as st
from matplotlib.figure import Figure

import evomind
from evomind import InputError, Problem, Reals, benchmark
from evomind.algorithms.evolution import interpreted
from evomind.core.randomness import Purpose
from evomind.engine.dominance import crowded_order
from evomind.engine.driver import Driver
from evomind.operators.powers import rough_power
from evomind.problems.constraints import infeasible
from evomind.problems.hypervolume import hypervolume, reference_for
from evomind.problems.staircase import growing_area
from tests.naive import pareto

SHORT = "nsga-ii:population=12,budget=300"


def ends(code):
    """The ones at the start and the zeros at the end."""
    text = "".join(map(str, code))
    return len(text) - len(text.lstrip("1")), len(text) - len(text.rstrip("0"))


def two_wells(code):
    return code[0] ** 2 + code[1] ** 2, (code[0] - 2) ** 2 + code[1] ** 2


def wells(function=two_wells, **keys):
    return Problem(function, space=Reals(-4, 4, length=2), objectives=2, **keys)


def logged(function, log):
    return lambda code: log.append(function(code)) or log[-1]


@given(st.integers(2, 4), st.integers(1, 40), st.integers(0, 2**32), st.booleans())
def test_the_order_follows_fronts_then_crowding_then_violation(width, size, seed, ties):
    rng = np.random.default_rng(seed)
    points = rng.integers(0, 4, (size, width)) * 1.0 if ties else rng.random((size, width))
    fitness = np.array([infeasible(rng.random()) * (rng.random() < 0.2) for _ in points])
    order = crowded_order(fitness, points)
    assert sorted(order) == list(range(size))
    assert fitness[order].tolist() == sorted(fitness)
    feasible = [tuple(points[row]) for row in order if not fitness[row]]
    numbers = pareto.front_numbers(feasible)
    assert numbers == sorted(numbers)
    for number in () if ties else set(numbers):
        members = [p for p, its in zip(feasible, numbers, strict=True) if its == number]
        distances = list(map(pareto.crowding(members).get, members))
        assert distances == pytest.approx(sorted(distances, reverse=True))


@pytest.mark.parametrize(("width", "tolerance"), [(2, 1e-12), (3, 1e-12), (5, 0.02)])
def test_hypervolume_at_any_scale(width, tolerance):
    scale = 10.0 ** np.arange(-3, 2 * width - 3, 2)
    points = np.random.default_rng(width).random((5, width)) * scale
    exact = pareto.hypervolume(points, 0.95 * scale)
    assert hypervolume(points, 0.95 * scale) == pytest.approx(exact, rel=tolerance)


@given(st.lists(st.tuples(st.integers(0, 6), st.integers(0, 6)), max_size=30))
def test_the_area_grows_point_by_point(points):
    areas = growing_area(np.array(points, float).reshape(-1, 2), 5.0, 5.5)
    assert areas.tolist() == [
        pareto.hypervolume(points[: n + 1], (5, 5.5)) for n in range(len(points))
    ]


@given(st.floats(1e-300, 1e300), st.floats(-30, 30))
def test_the_rough_power_is_near_the_true_one(base, exponent):
    expected = math.exp(np.clip(exponent * math.log2(base), -1000, 1000) * math.log(2))
    assert rough_power(base, exponent) == pytest.approx(expected, rel=1e-7, abs=0)


@pytest.mark.parametrize("width", [2, 3])
def test_a_front_outgrows_its_room(width, monkeypatch):
    monkeypatch.setattr("evomind.problems.fronts._ROOM_IN_GENES", 1)
    log, space = [], Reals(0, 1, length=2)
    function = logged(lambda code: (code[0], 0.01 * code[1] - code[0], -code[1])[:width], log)
    problem = Problem(function, space=space, objectives=width, reference=[2] * width, noisy=False)
    (result,) = benchmark(problem, "random-search:budget=400", runs=1)
    assert list(result.front) == pareto.front(log)
    assert len(result.front) > 100
    for count, volume in json.loads(result.series.column("improvements")[0]):
        assert volume == pytest.approx(hypervolume(np.array(log[:count]), np.full(width, 2.0)))


@given(
    st.lists(st.tuples(*[st.floats(-1e30, 1e30, width=64, allow_subnormal=False)] * 2), min_size=1)
)
def test_a_chosen_reference_lies_beyond_every_point(points):
    assert (reference_for([np.array(points)], 2) > points).all()


@pytest.mark.parametrize("solver", [SHORT, "random-search:budget=300"])
def test_the_front_is_the_best_of_all_that_was_evaluated(solver):
    log = []
    (result,) = benchmark(wells(logged(two_wells, log), reference=(5, 6)), solver, runs=1)
    assert list(result.front) == pareto.front(log[:300])
    assert list(map(two_wells, result.front_genes)) == list(result.front)
    assert result.measure == "hypervolume"
    assert result.mean_hypervolume == pytest.approx(pareto.hypervolume(result.front, (5, 6)))
    assert result.mean_last_hypervolume <= result.mean_hypervolume
    for count, volume in json.loads(result.series.column("improvements")[0])[::5]:
        assert volume == pytest.approx(pareto.hypervolume(log[:count], (5, 6)))


def test_the_last_population_includes_the_last_children():
    gains = 0
    for seed in range(8):
        log = []
        problem = wells(logged(two_wells, log), reference=(99, 99))
        (result,) = benchmark(problem, "nsga-ii:population=20,budget=30", runs=1, seed=seed)
        gains += pareto.front(log[:30]) != pareto.front(log[:20])
        assert result.mean_last_hypervolume == result.mean_hypervolume
    assert gains


def test_each_objective_has_its_own_direction():
    turned = wells(
        lambda code: (two_wells(code)[0], -two_wells(code)[1]),
        maximize=(False, True),
        reference=(5, -6),
    )
    (plain,), (mixed,) = (benchmark(p, SHORT, runs=2) for p in (wells(reference=(5, 6)), turned))
    assert mixed.mean_hypervolume == plain.mean_hypervolume
    assert mixed.front == tuple((a, -b) for a, b in plain.front)


@evomind.compiled
def compiled_wells(code):
    return code[0] ** 2 + code[1] ** 2, (code[0] - 2) ** 2 + code[1] ** 2


@evomind.whole_population
def whole_wells(population):
    return np.column_stack(two_wells(population.genes.T))


def test_every_form_of_function_and_of_run_gives_the_same_front():
    (plain,) = benchmark(wells(), SHORT, runs=2)
    for function in (compiled_wells, whole_wells):
        assert benchmark(wells(function), SHORT, runs=2)[0].front_genes == plain.front_genes
    with interpreted():
        assert benchmark(wells(compiled_wells), SHORT, runs=2)[0].front_genes == plain.front_genes


def test_without_a_reference_all_contenders_share_one(tmp_path):
    solvers = [SHORT, "random-search:budget=100"]
    results = benchmark(wells(), solvers, runs=4, out=tmp_path / "both")
    point = results[0].reference
    assert results[1].reference == point
    assert all((np.array(result.front) < point).all() for result in results)
    assert f"reference point ({point[0]:g}, {point[1]:g})" in " ".join(str(results).split())
    for chosen, fixed in zip(
        results, benchmark(wells(reference=point), solvers, runs=4), strict=True
    ):
        assert chosen.mean_hypervolume == fixed.mean_hypervolume
        assert chosen.mean_last_hypervolume == fixed.mean_last_hypervolume
        assert (chosen.series.traces()["best"] == fixed.series.traces()["best"]).all()
    for name, solver in zip("ab", solvers, strict=True):
        benchmark(wells(), solver, runs=2, out=tmp_path / name)
        benchmark(wells(), solver, runs=4, out=tmp_path / name)
    for again in (evomind.load(tmp_path / "both"), evomind.compare(tmp_path / "a", tmp_path / "b")):
        assert [r.mean_hypervolume for r in again] == [r.mean_hypervolume for r in results]


def test_a_reference_that_no_code_beats_is_pointed_out():
    assert "No feasible code beats" in str(benchmark(wells(reference=(0, 0)), SHORT, runs=2))


def test_a_problem_can_be_spelled_with_its_directions():
    text = f"{__name__}:ends(length=4, objectives=2, maximize=(true, false), reference=(-1, 5))"
    problem = evomind.make_problem(text)
    assert (problem.signs, problem.reference) == ((-1, 1), (-1, 5))
    assert evomind.make_problem(problem.text).identity == problem.identity


def test_a_target_is_a_hypervolume_and_ends_the_run_at_once():
    log = []
    problem = wells(logged(two_wells, log), reference=(5, 6), target=20)
    (result,) = benchmark(problem, SHORT, runs=1)
    spent = int(result.mean_evaluations)
    assert result.solved == 1
    assert pareto.hypervolume(log[: spent - 1], (5, 6)) < 20 <= result.mean_hypervolume
    assert list(result.front) == pareto.front(log[:spent])


def test_patience_counts_from_the_last_point_that_joined_the_front():
    log = []
    problem = Problem(logged(ends, log), 8, objectives=2, maximize=True)
    spent = int(benchmark(problem, "nsga-ii:population=10,patience=77", runs=1)[0].mean_evaluations)
    fronts = [pareto.front(-np.array(log[:n])) for n in (spent - 78, spent - 77, spent)]
    assert fronts[0] != fronts[1] == fronts[2]


def test_a_front_holds_no_infeasible_code():
    (result,) = benchmark(wells(constraints=lambda code: 1 - code[1]), SHORT, runs=3)
    assert min(y for _, y in result.front_genes) >= 1
    (none,) = benchmark(wells(constraints=lambda code: 1), SHORT, runs=2)
    assert (none.front, none.front_genes, none.feasible, none.mean_hypervolume) == ((), (), 0, 0)
    assert "nothing feasible" in str(evomind.plot_pareto(none, Figure().gca()).get_legend().texts)


def test_a_noisy_front_is_not_made_of_lucky_draws():
    problem = wells(lambda code: np.add(two_wells(code), np.random.normal(0, 1, 2)))
    (result,) = benchmark(problem, SHORT, runs=1)
    assert result.noisy
    assert np.abs(np.subtract(result.front, list(map(two_wells, result.front_genes)))).max() < 0.8


@pytest.mark.slow
def test_named_genes_stay_named():
    space = evomind.Mixed(size=evomind.Integers(1, 5), kind=["a", "b"])
    problem = Problem(
        lambda g: (g["size"], (g["kind"] == "a") - g["size"]), space=space, objectives=2
    )
    (result,) = benchmark(problem, SHORT, runs=1)
    assert result.front_genes == tuple({"size": n, "kind": "b"} for n in range(1, 6))


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"objectives": 2, "reference": (1, 1, 1)}, "reference must be 2 finite numbers"),
        ({"objectives": 2, "reference": (1, math.nan)}, "reference must be 2 finite numbers"),
        ({"reference": (1, 1)}, "several objectives"),
        ({"maximize": (True, False)}, "maximize has 2 values, but objectives is 1"),
        ({"objectives": 2, "target": 3}, "give a reference"),
        ({"objectives": 11}, "objectives"),
        ({"objectives": 3}, "must give 3 objectives"),
        ({}, "its number of objectives"),
    ],
)
def test_bad_input_is_named(keys, message):
    with pytest.raises(InputError, match=message):
        benchmark(Problem(ends, 4, **keys), SHORT, runs=1)


@pytest.mark.parametrize("solver", ["ga", "annealing", "one-plus-one"])
def test_an_algorithm_for_one_objective_is_refused(solver):
    with pytest.raises(InputError, match=f"{solver} optimizes one objective.*use nsga-ii"):
        benchmark(Problem(ends, 4, objectives=2), solver)


class WeightedSum(evomind.Algorithm):
    name, multi_objective = "weighted", True

    def evolve(self, search):
        while True:
            population = search.evaluate(search.random(10))
            yield population.take([population.objectives.sum(axis=1).argmin()])


def test_a_users_algorithm_reads_the_objectives():
    (result,) = benchmark(wells(reference=(50, 50)), WeightedSum(budget=200), runs=2)
    assert 0 < result.mean_last_hypervolume < result.mean_hypervolume


def nsga_loop(population, toolbox, ngen):
    for each, values in zip(population, toolbox.map(toolbox.evaluate, population), strict=True):
        each.fitness.values = values
    population = toolbox.select(population, len(population))
    for _ in range(ngen):
        parents = tools.selTournamentDCD(population, len(population))
        children = algorithms.varAnd(parents, toolbox, 0.9, 1.0)
        for each in children:
            each.fitness.values = toolbox.evaluate(each)
        population = toolbox.select(population + children, len(population))


@pytest.mark.parametrize("own_individuals", [False, True])
def test_deaps_nsga_ii_programs_run(own_individuals):
    toolbox = base.Toolbox()
    toolbox.register("select", tools.selNSGA2)
    toolbox.register("mate", tools.cxSimulatedBinaryBounded, eta=20, low=-4, up=4)
    toolbox.register("mutate", tools.mutPolynomialBounded, eta=20, low=-4, up=4, indpb=0.5)
    if own_individuals:
        creator.create("TwoWays", base.Fitness, weights=(-1.0, 1.0))
        creator.create("Pair", list, fitness=creator.TwoWays)
        toolbox.register("individual", lambda: creator.Pair(random.uniform(-4, 4) for _ in "xy"))
    plus = {"mu": 20, "lambda_": 20, "cxpb": 0.6, "mutpb": 0.4}
    solvers = [
        evomind.DeapAlgorithm(toolbox, nsga_loop, population=20, budget=600),
        evomind.DeapAlgorithm(toolbox, algorithms.eaMuPlusLambda, budget=600, **plus),
    ]
    problem = wells(
        lambda code: (two_wells(code)[0], -two_wells(code)[1]),
        maximize=(False, True),
        reference=(4, -4),
    )
    for result in benchmark(problem, solvers, runs=2):
        assert 12 < result.mean_last_hypervolume < result.mean_hypervolume < 40 / 3


def zdt(name, x, shift):
    f, rest = x[0], x[1:]
    g = 1 + 9 * rest.mean()
    if name == "zdt4":
        gaps = rest - shift[1:]
        g = 1 + 10 * len(rest) + (gaps**2 - 10 * np.cos(4 * np.pi * gaps)).sum()
    if name == "zdt6":
        f, g = 1 - np.exp(-4 * f) * np.sin(6 * np.pi * f) ** 6, 1 + 9 * rest.mean() ** 0.25
    if name == "dtlz2":
        a, b, r = *(x[:2] * np.pi / 2), 1 + ((x - shift)[2:] ** 2).sum()
        return r * np.cos(a) * np.cos(b), r * np.cos(a) * np.sin(b), r * np.sin(a)
    h = 1 - (f / g) ** (2 if name in ("zdt2", "zdt6") else 0.5)
    return f, g * (h - f / g * np.sin(10 * np.pi * f) * (name == "zdt3"))


@pytest.mark.parametrize("name", ["zdt1", "zdt2", "zdt3", "zdt4", "zdt6", "dtlz2"])
def test_the_test_problems_follow_their_formulas(name):
    problem = evomind.make_problem(f"{name}:length=7")
    driver = Driver(problem.space, objectives=problem.objectives)
    fitness, codes = problem.fitness(driver), driver.random(20)
    fitness.measure(codes)
    expected = [zdt(name, code, fitness.optimum) for code in codes.genes]
    assert codes.objectives == pytest.approx(np.array(expected))
    optima = np.unique(problem.optima(0, Purpose.BENCHMARK, np.arange(3)), axis=0)
    assert len(optima) == (3 if name in ("zdt4", "dtlz2") else 1)


def test_nsga_ii_nears_the_true_front():
    ours, chance = benchmark("zdt1", ["nsga-ii", "random-search"], runs=5)
    assert 0.657 < ours.mean_last_hypervolume < ours.mean_hypervolume < 2 / 3
    assert (ours.mean_evaluations, chance.verdict) == (25_000, "worse")


def test_a_study_tunes_the_hypervolume_from_one_reference(caplog):
    study = evomind.tune(wells(), SHORT, trials=3, runs=3, holdout=4, params={"population": "4:20"})
    start, tuned = study.retests[0].series
    assert start.measures[0].name == "hypervolume"
    assert start.declared.reference == tuned.declared.reference
    assert "a first run has chosen" in caplog.text


def test_fronts_are_drawn_and_exported(tmp_path):
    problem = Problem(ends, 6, objectives=2, maximize=True)
    results = benchmark(problem, [SHORT, "random-search:budget=20"], runs=3, out=tmp_path)
    ax = evomind.plot_pareto(results, Figure().gca())
    median = next(line for line in ax.lines if line.get_label().startswith("nsga-ii"))
    assert {(n, 6 - n) for n in range(1, 6)} <= set(map(tuple, median.get_xydata()))
    assert len(ax.collections) == 2
    assert "hypervolume" in evomind.plot_convergence(results, Figure().gca()).get_ylabel()
    files = {path.name: path for path in evomind.export(tmp_path)}
    rows = list(csv.DictReader(files["fronts.csv"].read_text().splitlines()))
    assert len(rows) > 20
    for row in rows:
        assert ends(row["genes"].split()) == (float(row["objective_1"]), float(row["objective_2"]))
    with pytest.raises(InputError, match="two of 1 to 2"):
        evomind.plot_pareto(results, objectives=(1, 3))
