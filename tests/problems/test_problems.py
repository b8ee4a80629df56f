import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import evomind
from evomind.core.randomness import Purpose
from evomind.engine.driver import Driver
from evomind.solvers import is_problem
from tests.engine import mine


def trap(agreements):
    blocks = [sum(agreements[start : start + 3]) for start in range(0, len(agreements), 3)]
    return sum(3 if ones == 3 else 2 - ones for ones in blocks)


TWINS = {
    "onemax:length=7,values=3": lambda code, same, best: sum(same),
    "leading-ones:length=7": lambda code, same, best: [*same, False].index(False),
    "trap:length=9,block=3": lambda code, same, best: trap(same),
    "baseball:digits=6,values=12": lambda code, same, best: sum(
        20 if hit else 10 * (digit in best) for digit, hit in zip(code, same, strict=True)
    ),
}


@given(st.sampled_from(list(TWINS)), st.integers(0, 999))
def test_values_match_their_twins_and_peak_at_the_optimum(text, run):
    problem = evomind.make_problem(text)
    (optimum,), driver = (
        problem.optima(0, Purpose.BENCHMARK, np.array([run])),
        Driver(problem.space),
    )
    driver.begin(run, None)
    driver.start_from(optimum[None])
    population, driver.fitness = driver.initial(21), problem.fitness(driver)
    driver.fitness.optimum = optimum
    genes, values = population.genes, (-driver.evaluate(population).fitness).tolist()
    assert values == [TWINS[text](code, list(code == optimum), optimum) for code in genes]
    assert values[0] == max(values) == problem.target


def test_each_run_has_its_own_optimum():
    problem = evomind.make_problem("onemax")
    assert len(set(map(bytes, problem.optima(0, Purpose.BENCHMARK, np.arange(20))))) == 20


@pytest.mark.parametrize("problem", ["Leading_Ones: Length=9", mine.ones, "tests.engine.mine:ones"])
def test_a_problems_text_rebuilds_it(problem):
    problem = evomind.make_problem(problem)
    copy = evomind.make_problem(problem.text)
    assert (copy.label, copy.identity, problem.unrepeatable) == (
        problem.label,
        problem.identity,
        None,
    )


def test_a_bare_baseball_is_the_game():
    texts = ["baseball", "4x6", "baseball:digits=5", "OneMax", "leadingones", mine.ones]
    assert list(map(is_problem, texts)) == [False, False, True, True, True, True]
