import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import evomind
from evomind import InputError, Problem, benchmark
from evomind.engine.population import INFEASIBLE
from evomind.problems.constraints import infeasible


def worth(code):
    total = 0
    for place, gene in enumerate(code):
        total += (place + 1) * gene
    return total


def heavy(code):
    """No random code of 40 bits is feasible, so only the violation leads there."""
    return sum(code) - 3


def last_taken(code):
    return 0.5 * code[-1], -1


def twin(function):
    return evomind.compiled(type(function)(function.__code__, globals(), function.__name__))


def knapsack(function=worth, constraints=heavy, **keys):
    return Problem(function, 40, maximize=True, constraints=constraints, **keys)


@given(st.floats(1e-300, 1e300))
def test_less_violation_beats_more_at_any_scale(violation):
    assert INFEASIBLE <= infeasible(violation) < infeasible(violation * 1.000001) < math.inf


@pytest.mark.parametrize("name", ["ga", "one-plus-one", "annealing", "mu-plus-lambda", "nsga-ii"])
def test_every_algorithm_is_led_to_feasible_codes(name):
    def careful(code):
        assert sum(code) <= 3
        return worth(code)

    (result,) = benchmark(knapsack(careful), f"{name}:budget=6000", runs=2)
    assert (result.feasible, sum(result.best_genes)) == (2, 3)
    assert 90 < result.best == worth(result.best_genes)


@pytest.mark.slow
def test_plain_and_compiled_parts_mix():
    whole = evomind.whole_population(lambda population: population.genes.sum(axis=1) - 3)
    forms = [
        (worth, [heavy, last_taken]),
        (worth, lambda code: np.array([heavy(code), *last_taken(code)])),
        (worth, [whole, last_taken]),
        (twin(worth), [twin(heavy), twin(last_taken)]),
        (twin(worth), [heavy, twin(last_taken)]),
        (worth, [twin(heavy), twin(last_taken)]),
    ]
    results = [benchmark(knapsack(*f, target=114), "one-plus-one", runs=1)[0] for f in forms]
    assert len({(result.mean_evaluations, result.best_genes) for result in results}) == 1
    assert results[0].best_genes[-4:] == (1, 1, 1, 0)
    assert [result.compiled for result in results] == [False] * 3 + [True] + [False] * 2


def test_an_infeasible_code_is_no_best_and_no_success():
    (result,) = benchmark(knapsack(constraints=lambda c: 1e-300, target=1), "ga:budget=300", runs=2)
    assert (result.solved, result.feasible, result.best_genes, result.best) == (0, 0, (), -math.inf)


def test_a_repair_cannot_slip_past_the_constraints():
    def greedy(code):
        code[0] = 1
        return worth(code)

    problem = Problem(greedy, 6, maximize=True, constraints=lambda code: sum(code) - 2)
    assert benchmark(problem, "ga:budget=900", runs=2)[0].best_genes == (1, 0, 0, 0, 0, 1)


def is_light(code):
    return sum(code) <= 3


@pytest.mark.parametrize(
    "constraint", [is_light, twin(is_light), lambda code: math.nan, lambda code: None]
)
def test_a_constraint_must_give_numbers(constraint):
    with pytest.raises(InputError, match=r"constraint.*at most 0 for a feasible code"):
        benchmark(knapsack(constraints=constraint), "ga:budget=300", runs=1)


def test_constraints_belong_to_a_problems_identity_and_text():
    assert knapsack().identity != knapsack(constraints=last_taken).identity
    problem = knapsack(constraints=[heavy, last_taken])
    assert evomind.make_problem(problem.text).identity == problem.identity


@pytest.mark.parametrize("name", ["ga", "one-plus-one"])
def test_patience_ends_a_run_that_many_evaluations_after_its_last_gain(name, caplog):
    (result,) = benchmark(Problem(worth, 30), f"{name}:patience=333", runs=1)
    last, _ = eval(result.series.column("improvements")[0])[-1]
    assert result.mean_evaluations == last + 333
    assert not caplog.text


def test_less_violation_is_a_gain_for_patience():
    problem = Problem(sum, 200, constraints=heavy)
    assert benchmark(problem, "one-plus-one:patience=400", runs=1)[0].mean_evaluations > 800
