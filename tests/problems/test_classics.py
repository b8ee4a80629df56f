"""The real-valued problems, queens and the knapsack, against naive twins."""

import itertools

import numpy as np
import pytest
from deap import benchmarks

import evomind
from evomind.core.randomness import Purpose
from evomind.engine.driver import Driver
from evomind.engine.population import INFEASIBLE
from evomind.problems.knapsack import items


def evaluated(problem, codes=None):
    search = Driver(problem.space)
    search.fitness = problem.fitness(search)
    return search.evaluate(search.random(20) if codes is None else search.adopt(codes))


@pytest.mark.parametrize(("name", "center"), [("sphere", 0), ("rosenbrock", 1), ("rastrigin", 0)])
def test_real_functions_are_deaps_shifted_for_each_run(name, center):
    problem = evomind.make_problem(f"{name}:length=5")
    optima, population = problem.optima(0, Purpose.BENCHMARK, np.arange(50)), evaluated(problem)
    twin = getattr(benchmarks, name)
    expected = [twin(code - optima[0] + center)[0] for code in population.genes]
    assert population.fitness == pytest.approx(expected)
    assert evaluated(problem, optima[:1]).fitness[0] == 0
    assert len(np.unique(problem.space.checked(optima))) == optima.size
    assert (problem.maximize, problem.target) == (False, 1e-8)


def test_queens_counts_the_pairs_that_attack_each_other():
    population = evaluated(evomind.make_problem("queens:length=9"))
    pairs = list(itertools.combinations(range(9), 2))
    assert population.fitness.tolist() == [
        sum(abs(code[a] - code[b]) == b - a for a, b in pairs) for code in population.genes
    ]


@pytest.mark.parametrize("instance", range(3))
def test_the_knapsacks_target_is_its_best_feasible_code(instance):
    problem = evomind.make_problem(f"knapsack:length=10,instance={instance}")
    weights, worths, capacity = items(10, instance)
    codes = np.array(list(itertools.product([0, 1], repeat=10)))
    fitness, loads = evaluated(problem, codes).fitness, codes @ weights
    fits = loads <= capacity
    assert capacity == weights.sum() // 2
    assert np.array_equal(-fitness[fits], codes[fits] @ worths)
    assert problem.target == -fitness.min()
    by_load = fitness[~fits][np.argsort(loads[~fits])]
    assert INFEASIBLE <= by_load[0] < by_load[-1]
    assert (np.diff(by_load) >= 0).all()


def test_any_problem_takes_a_target_and_then_has_no_exact_mean():
    usual, early = (
        evomind.benchmark(f"onemax:length=30{key}", "one-plus-one", runs=3)[0]
        for key in ("", ",target=25")
    )
    assert early.problem == "onemax:length=30,values=2,target=25"
    assert early.mean_evaluations < usual.mean_evaluations
    assert usual.exact_evaluations
    assert early.exact_evaluations is None
