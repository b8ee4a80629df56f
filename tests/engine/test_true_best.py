"""The reported best is true, for functions as users write them."""

import functools
import itertools
import math
import random

import numpy as np
import pytest
from deap import base, tools

import evomind
from evomind import DeapAlgorithm, GeneticSolver, InputError, Problem
from evomind.problems import optimize
from tests.engine.test_contract import OURS, run
from tests.engine.test_deap_engine import make_toolbox

WEIGHTS, PRICES = (5, 4, 6, 3, 7, 2, 8, 1), (10, 40, 30, 50, 35, 25, 45, 5)


def worth(code):
    return -math.inf if np.dot(WEIGHTS, code) > 15 else float(np.dot(PRICES, code))


def test_every_array_that_reaches_a_user_is_int64():
    seen = set()

    def noting(result):
        return evomind.whole_population(lambda *p: seen.add(p[0].genes.dtype) or result(*p))

    class Looking(evomind.Algorithm):
        def evolve(self, search):
            population = search.evaluate(search.initial(3))
            seen.update((search.random(1).dtype, population.genes.dtype))
            yield population

    squares = noting(lambda population: ((population.genes - 20) ** 2).sum(axis=1))
    solver = GeneticSolver()
    solver.toolbox.register("select", noting(lambda population, count: population.best(count)))
    solver.toolbox.register("mate", noting(lambda parents: parents))
    solver.toolbox.register("replace", noting(lambda population, children: children))
    solver.toolbox.register("evaluate", squares)
    for each in (solver, Looking()):
        record = run(each, Problem(squares, 6, 41))
        assert record.best == sum((gene - 20) ** 2 for gene in record.genes)
    assert seen == {np.dtype(np.int64)}


def test_deaps_penalty_punishes_on_a_maximized_problem():
    penalty = tools.DeltaPenalty(lambda code: sum(code) <= 5, 0, lambda code: sum(code) - 5)
    record = run("ga", Problem(penalty(lambda code: (sum(code),)), 20, maximize=True), 3000)
    assert (record.best, sum(record.genes)) == (5, 5)


def additive(function):
    @functools.wraps(function)
    def wrapper(individual):
        return (function(individual)[0] + 50 * abs(sum(individual) - 8),)

    return wrapper


@pytest.mark.parametrize("maximize", [False, True])
@pytest.mark.parametrize(
    "decorator",
    [
        tools.DeltaPenalty(lambda code: sum(code) == 8, 1000),
        tools.DeltaPenalty(lambda code: sum(code) == 8, -1000, lambda code: abs(sum(code) - 8)),
        tools.ClosestValidPenalty(lambda code: sum(code) == 8, lambda code: [1] * 8 + [0] * 12, 1),
        additive,
    ],
)
def test_a_penalty_on_the_slot_counts_for_the_best(decorator, maximize):
    solver = GeneticSolver()
    solver.toolbox.decorate("evaluate", decorator)
    record = run(solver, Problem(sum, 20, maximize=maximize, target=12 if maximize else 4))
    assert (record.solved, record.best, sum(record.genes)) == (False, 8, 8)


def test_a_hall_of_fame_holds_the_solution():
    hall = tools.HallOfFame(1)
    solver = DeapAlgorithm(make_toolbox(), cxpb=0.5, mutpb=0.3, halloffame=hall)
    assert run(solver, Problem(sum, 14, maximize=True, target=14), 50_000).solved
    assert (sum(hall[0]), hall[0].fitness.values) == (14, (14,))


def repairing(code):
    for item in range(8):
        if np.dot(WEIGHTS, code) > 15:
            code[item] = 0
    return worth(code)


@evomind.whole_population
def repairing_all(population):
    return [repairing(code) for code in population.genes]


@pytest.mark.parametrize("function", [repairing, repairing_all])
@pytest.mark.parametrize("solver", ["ga", "deap", "tests.engine.mine:Climber"])
def test_the_repaired_code_is_reported(solver, function):
    record = run(solver, Problem(function, 8, maximize=True), 30)
    assert (record.best, record.noisy) == (worth(record.genes), False)


def test_a_change_that_leaves_no_legal_code_is_dropped():
    def round_trip(order):
        order.append(order[0])
        return sum(abs(here - there) for here, there in itertools.pairwise(order))

    record = run("ga", Problem(round_trip, 7, 7, distinct=True), 1500)
    assert (record.best, sorted(record.genes)) == (12, list(range(7)))


def noisy_ones(code):
    return sum(code) + random.gauss(0, 5)


@evomind.compiled
def noisy_compiled(code):
    return code.sum() + 5 * np.random.randn()


@evomind.whole_population
def coarsely_noisy(population):
    return population.genes.sum(axis=1) + 12 * population.rng.choice([-1, 1], len(population))


@pytest.mark.parametrize("function", [noisy_ones, noisy_compiled, coarsely_noisy])
def test_noise_solves_nothing_by_luck_and_the_best_is_a_fresh_mean(function):
    far = Problem(function, 40, maximize=True, target=40)
    records = [run("random-search", far, 3000, number, trace=True) for number in range(8)]
    assert {(each.solved, each.noisy, each.evaluations) for each in records} == {
        (False, True, 3000)
    }
    assert abs(np.mean([each.best - sum(each.genes) for each in records])) < 2.5
    for each in records:
        assert each.improvements[-1][1] == max(each.curves["best"]) == each.best
    assert run("random-search", far, 3000).improvements == records[0].improvements
    near = run("umda", Problem(function, 40, maximize=True, target=28), 50_000)
    assert near.solved
    assert near.best >= 28


def bowl(code):
    return sum(gene**2 for gene in code) + random.gauss(0, 0.1)


@pytest.mark.slow
def test_many_tries_do_not_solve_a_target_just_out_of_reach():
    square = evomind.Reals(-1, 1, length=2)
    beyond = [run("ga", Problem(bowl, space=square, target=-0.02), 4000, n) for n in range(6)]
    assert [each.solved for each in beyond] == [False] * 6
    ones = Problem(lambda code: sum(code) + random.gauss(0, 1), 12, maximize=True, target=12)
    at_the_optimum = run("umda", ones, 20_000)
    assert (at_the_optimum.solved, sum(at_the_optimum.genes)) == (True, 12)
    assert at_the_optimum.best < 12.2


@pytest.mark.slow
def test_a_noisy_curve_shows_what_a_shorter_run_would_have_found():
    noisy = Problem(lambda code: sum(code) + random.gauss(0, 4), 40, maximize=True)
    records = [run("ga", noisy, 4000, number, trace=True) for number in range(12)]
    first, last = (np.mean([each.curves["best"][at] for each in records]) for at in (0, -1))
    shorter = np.mean([sum(run("ga", noisy, 150, number).genes) for number in range(12)])
    assert abs(first - shorter) < 2.5
    assert last > first + 5


def test_a_noisy_constraint_or_a_rare_failure_loses_no_run():
    square = evomind.Reals(-1, 1, length=2)
    fenced = Problem(
        lambda code: code[0] ** 2,
        space=square,
        constraints=lambda code: 0.5 - code[0] + random.gauss(0, 0.01),
    )
    for record in (run("ga", fenced, 2000, number) for number in range(6)):
        assert record.genes[0] >= 0.5
        assert record.best == pytest.approx(record.genes[0] ** 2)
    flaky = Problem(lambda code: math.inf if random.random() < 0.05 else sum(code), 10)
    assert [run("ga", flaky, 2000, number).best for number in range(6)] == [0] * 6


@pytest.mark.parametrize(
    "solver", [*OURS, "ga:select=roulette", "ga:select=ranking,replace=crowding"]
)
def test_infinity_on_the_bad_side_means_infeasible(solver):
    record = run(solver, Problem(worth, 8, maximize=True), trace=True)
    assert record.best == worth(record.genes) > 0
    nothing = run(solver, Problem(lambda code: math.inf, 8, target=0), 400)
    assert (nothing.solved, nothing.best, nothing.genes) == (False, math.inf, ())


@pytest.mark.parametrize(
    ("function", "cause"),
    [
        (lambda code: next(iter(())), "problem lambda.* raised StopIteration"),
        (lambda code: math.inf, "only -inf is allowed"),
        (lambda code: 2**60 + 1, "too large for a float"),
        (lambda code: 10**400, "too large for a float"),
        (evomind.whole_population(lambda p: np.full(len(p), 2**60 + 1)), "too large for a float"),
        (lambda code: "1", "a number"),
    ],
)
@pytest.mark.parametrize("solver", ["ga", "deap"])
def test_a_value_that_cannot_be_used_is_refused(solver, function, cause):
    with pytest.raises(InputError, match=cause):
        run(solver, Problem(function, 8, maximize=True))


def test_an_unsigned_result_is_a_number():
    ones = Problem(lambda code: np.array(code, np.uint8).sum(), 12, maximize=True, target=12)
    assert run("ga", ones, 20_000).genes == (1,) * 12


class Swallowing(evomind.Algorithm):
    def evolve(self, search):
        population = search.evaluate(np.array([[0]]))
        for value in itertools.cycle(range(1, 100)):
            yield population
            try:
                population = search.evaluate(np.array([[value]]))
            except:  # noqa: E722
                continue


def test_a_bare_except_changes_no_figure_and_hides_no_error():
    record = run(Swallowing(), Problem(lambda code: abs(code[0] - 40), 1, 100, target=0))
    assert (record.solved, record.evaluations) == (True, 41)
    with pytest.raises(InputError, match="ZeroDivisionError"):
        run(Swallowing(), Problem(lambda code: 1 / (code[0] - 40), 1, 100))


def test_a_forgotten_maximize_is_mentioned(caplog, monkeypatch):
    monkeypatch.setattr(optimize, "_warned", set())
    run("ga", Problem(sum, 20, maximize=True, target=20))
    assert not caplog.text
    run("ga", Problem(sum, 20, target=20))
    assert "set maximize=True" in caplog.text


@pytest.mark.parametrize("wheel", [tools.selRoulette, tools.selStochasticUniversalSampling])
@pytest.mark.parametrize(("offset", "maximize"), [(1, True), (-50, True), (0, False)])
@pytest.mark.parametrize("has_individuals", [True, False])
def test_deaps_wheels_run_forwards(wheel, offset, maximize, has_individuals):
    toolbox = make_toolbox() if has_individuals else base.Toolbox()
    toolbox.register("select", wheel)
    toolbox.register("mate", tools.cxTwoPoint)
    toolbox.register("mutate", tools.mutFlipBit, indpb=0.03)
    solver = DeapAlgorithm(toolbox, cxpb=0.6, mutpb=0.2, population=60)
    problem = Problem(lambda code: offset + sum(code), 14, maximize=maximize)
    means = run(solver, problem, 1200, trace=True).curves["mean"]
    assert (means[-2] - means[0]) * (1 if maximize else -1) > 1


def test_an_error_of_a_fitness_names_the_users_line():
    def root(code):
        return math.sqrt(-1 - sum(code))

    line = root.__code__.co_firstlineno + 1
    with pytest.raises(InputError, match=rf"raised ValueError.* at test_true_best.py:{line}"):
        run("ga", Problem(root, 4))
