import itertools
import re
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from deap import tools
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

import evomind
from evomind.algorithms.evolution import Evolution
from evomind.core.errors import InputError
from evomind.core.randomness import Purpose
from evomind.engine.driver import Driver
from evomind.problems.baseball import runs
from evomind.problems.baseball.algorithm import PublishedGA
from evomind.problems.baseball.runs import trace_baseball
from evomind.problems.baseball.settings import BaseballGA, pressure_of
from evomind.problems.optimize import Optimizer
from tests.naive import baseball as naive

PUBLISHED_TRACE = Path(__file__).parents[3] / "shared" / "data" / "baseball-trace-73461.txt"
CHOICES = {name: key.choices for name, key in BaseballGA.describe().items() if key.choices}
ONE_RULE_CHANGED = [{name: choice} for name, choices in CHOICES.items() for choice in choices[1:]]


@st.composite
def gas(draw):
    population = draw(st.integers(3, 14))
    return BaseballGA(
        digits=draw(st.integers(1, 10)),
        population=population,
        pressure=pressure_of(population, draw(st.integers(1, population - 2))),
        mutation=draw(st.sampled_from([0, 0.1, 1])),
        max_generations=draw(st.integers(1, 25)),
        max_attempts=draw(st.integers(1, 30)),
        **{name: draw(st.sampled_from(choices)) for name, choices in CHOICES.items()},
    )


def runs_of(ga, count, seed=0):
    chosen = (
        evomind.make_solver("baseball-ga").with_settings(**ga.solver_keys).on_problem(ga.problem)
    )
    return list(Optimizer(chosen, ga.problem).runs(seed, Purpose.BENCHMARK, np.arange(count), 0))


def digits(text):
    return [int(digit) for digit in text]


def scored(ga, goal, genes):
    driver = Driver(ga.problem.space)
    driver.begin(1, None)
    driver.fitness = ga.problem.fitness(driver)
    driver.fitness.optimum = np.array(digits(goal), np.uint8)
    return driver.evaluate(driver.adopt([digits(gene) for gene in genes]))


def bred(ga, old, steps=1):
    breed = PublishedGA.pick(ga.solver_keys).bound(old.search).breed
    return np.array([new.genes for _ in range(steps) if breed(new := old.take(range(len(old))))])


def test_a_repeated_digit_counts_each_time_only_in_the_sources_scoring():
    assert scored(BaseballGA(), "73461", ["73466", "77777"]).fitness.tolist() == [-90, -60]
    true = BaseballGA(scoring="strike-ball")
    assert scored(true, "73461", ["73466", "77777"]).fitness.tolist() == [-80, -20]


@pytest.mark.skipif(not PUBLISHED_TRACE.exists(), reason="the source's trace is not at hand")
def test_scores_and_elites_match_the_published_trace():
    lines = [re.findall(r"(\d{5})\((\d+)\)", line) for line in PUBLISHED_TRACE.open()][1:-1]
    ga = BaseballGA()
    generations = [scored(ga, "73461", [gene for gene, _ in line]) for line in lines]
    assert [list(-g.fitness) for g in generations] == [[int(s) for _, s in ln] for ln in lines]
    for old, published in zip(generations, generations[1:], strict=False):  # noqa: RUF007
        assert (bred(ga, old)[0, :4] == published.genes[:4]).all()


@given(gas(), st.integers(0, 2**32))
def test_a_compiled_run_and_a_traced_run_give_the_same_count(ga, seed):
    trace, (record,) = trace_baseball(ga, seed=seed), runs_of(ga, 1, seed)
    assert (trace.generations, trace.solved) == (record.generations, record.solved)


@given(gas(), st.integers(0, 2**32))
def test_every_generation_follows_the_rules(ga, seed):
    run = trace_baseball(ga, seed=seed)
    generations = run.trace
    assert all(len(set(gene)) == ga.digits for gene, _ in generations[0])
    for number, members in enumerate(generations, 1):
        for gene, score in members:
            assert (score,) == naive.score(gene, run.goal, ga.scoring)
        assert (run.goal in dict(members)) == (run.solved and number == run.generations)
    for old, new in zip(generations, generations[1:], strict=False):  # noqa: RUF007
        ranked = sorted(old[:: -1 if ga.ties == "newest" else 1], key=lambda gene: -gene.score)
        elites = new[: ga.elites]
        if ga.ties == "random":
            assert [gene.score for gene in elites] == [gene.score for gene in ranked[: ga.elites]]
            assert Counter(elites) <= Counter(old)
        else:
            assert elites == ranked[: ga.elites]
        if ga.duplicates == "drop":
            assert all(new.count(child) == 1 for child in new[ga.elites :])


@pytest.mark.slow
@pytest.mark.parametrize("change", [{}, *ONE_RULE_CHANGED], ids=str)
def test_one_step_breeds_like_the_naive_twin(change):
    """Compares, slot by slot and digit by digit, what many steps from one generation hold."""
    ga, draws = BaseballGA(population=5, mutation=0.3, digits=3, **change), 1500
    goal, genes = "731", ["713", "137", "533", "730", "208"]
    ours = bred(ga, scored(ga, goal, genes), draws)
    rng = naive.random.Random(0)
    toolbox = naive.make_toolbox(ga, digits(goal), rng)
    population = [naive.creator.BaseballGene(digits(gene)) for gene in genes]
    for gene in population:
        gene.fitness.values = toolbox.evaluate(gene)
    theirs = np.array([naive.step(ga, toolbox, population, rng) for _ in range(draws)])
    sides = [ours.reshape(draws, -1), theirs.reshape(draws, -1)]
    for column in range(15):
        table = np.array([np.bincount(side[:, column], minlength=10) for side in sides])
        assert stats.chi2_contingency(table[:, table.any(axis=0)]).pvalue > 1e-6


@pytest.mark.slow
def test_whole_runs_last_as_long_as_the_naive_twins():
    ga = BaseballGA(digits=3)
    theirs = [naive.run(ga, seed)[0] for seed in range(600)]
    assert (
        stats.mannwhitneyu([run.generations for run in runs_of(ga, 20_000)], theirs).pvalue > 1e-4
    )


def test_runs_without_mutation_end_unsolved():
    stuck = trace_baseball(BaseballGA(digits=10, mutation=0, max_attempts=20))
    assert stuck.ending == "stuck"
    endless = trace_baseball(
        BaseballGA(digits=10, mutation=0, duplicates="keep", max_generations=9)
    )
    assert (endless.ending, endless.generations, endless.evaluations) == ("limit", 9, 10 + 8 * 6)


def test_deap_tools_work_on_a_traced_run():
    run = trace_baseball(goal="01234")
    best = tools.Statistics(lambda individual: individual.fitness.values[0])
    best.register("max", max)
    fame = tools.HallOfFame(1)
    for population in run.populations:
        fame.update(population)
    assert fame[0] == [0, 1, 2, 3, 4]
    assert best.compile(run.populations[-1]) == {"max": 100}
    assert run.populations[-1][:2] == list(run.populations[-1])[:2]


def test_a_trace_past_its_limit_is_refused(monkeypatch):
    monkeypatch.setattr(runs, "MAX_TRACED_GENES", 50)
    with pytest.raises(InputError, match="max_generations to 5 or less"):
        trace_baseball(BaseballGA(digits=10, mutation=0, duplicates="keep"))


@pytest.mark.parametrize(
    "problem", ["baseball:digits=12,values=20", "baseball:digits=20,values=99"]
)
def test_the_algorithm_keeps_its_rules_with_more_digits_and_values(problem):
    problem = evomind.make_problem(problem)
    chosen = evomind.make_solver("baseball-ga").on_problem(problem)
    search = chosen.driver(problem.space)
    search.begin(1, None)
    search.fitness = problem.fitness(search)
    next(problem.instances(search.fitness, 0, Purpose.BENCHMARK, np.arange(1)))
    generations = itertools.islice(Evolution(chosen, search).generations(), 300)
    first, *later = (population.widened() for population in generations)
    assert all(len(set(gene)) == problem.space.length for gene in first)
    assert all(len(set(map(tuple, generation))) == 10 for generation in later)
    bests = [generation.fitness.min() for generation in (first, *later)]
    assert bests == sorted(bests, reverse=True)  # the elites live on
    assert bests[-1] < bests[0]
    assert search.evaluations == 10 + 299 * 6
