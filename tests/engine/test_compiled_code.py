"""Users' code under `@evomind.compiled`: it joins the compiled run, and is never silently wrong."""

import functools
import math
import subprocess
import sys
from dataclasses import replace

import numba
import numpy as np
import pytest
from deap import tools

import evomind
from evomind import GeneticSolver, InputError, Problem, compiled
from evomind.algorithms import evolution
from tests.engine.test_contract import run

pytestmark = pytest.mark.skipif(numba.config.DISABLE_JIT, reason="nothing is compiled")

WEIGHTS = np.arange(1, 9)
OFFSET = 0


@compiled
def ones(code):
    return code.sum()


class Plain(evomind.Algorithm):
    step: evomind.Rate = "0.3..0.05"
    style: str = "greedy"

    def evolve(self, search):
        population = search.evaluate(search.initial(20))
        while True:
            search.record(spread=np.ptp(population.fitness), age=search.generation)
            yield population
            changed = search.rng.random(population.genes.shape) < self.step.at(search)
            children = np.where(changed, search.random(20), self.parents(population))
            population = search.evaluate(children).join(population.take(np.array([-1]))).best(20)

    def parents(self, population):
        return population.best(1).genes if self.style == "greedy" else population.ranked().genes


class Climber(Plain):
    evolve = compiled(type(Plain.evolve)(Plain.evolve.__code__, globals()))


def outcome(record):
    return repr((replace(record, seconds=0, compiled=False), record.improvements, record.curves))


@pytest.mark.slow
@pytest.mark.parametrize("keys", [{}, {"style": "ranked", "step": 0.1, "stagnation": 2}])
def test_an_algorithm_gives_the_same_runs_and_games_with_the_decorator(keys):
    plain, fast = (run(kind(**keys), "trap:length=24", trace=True) for kind in (Plain, Climber))
    assert outcome(plain) == outcome(fast)
    assert (plain.compiled, fast.compiled) == (False, True)
    assert "spread" in fast.curves
    games = [
        evomind.solve("4x6", kind(budget=500, **keys), trace=True) for kind in (Plain, Climber)
    ]
    assert games[0] == games[1]


@numba.njit
def weighed(code, weights):
    return (code * weights).sum()


@compiled
def weighed_twice(code, factor=2):
    return (factor * weighed(code, WEIGHTS) + OFFSET,)


@compiled
def all_ones(population):
    return population.genes.sum(axis=1)


@pytest.mark.parametrize(
    ("function", "twin"),
    [
        (ones, sum),
        (all_ones, sum),
        (functools.partial(weighed, weights=-WEIGHTS), lambda code: -np.dot(code, WEIGHTS)),
        (functools.partial(weighed_twice, factor=3), lambda code: 3 * np.dot(code, WEIGHTS)),
    ],
)
def test_a_fitness_gives_the_same_runs_with_the_decorator(function, twin):
    fast, plain = (
        run("ga", Problem(f, 8, 200, maximize=True), trace=True) for f in (function, twin)
    )
    assert outcome(fast) == outcome(plain)
    assert (plain.compiled, fast.compiled) == (False, True)


def test_an_edited_global_is_read_again(monkeypatch):
    problem = Problem(weighed_twice, 8, maximize=True)
    assert run("one-plus-one", problem).best == 72
    monkeypatch.setattr(sys.modules[__name__], "OFFSET", 100)
    assert run("one-plus-one", problem).best == 172


def test_a_repair_is_kept_and_infinity_is_infeasible():
    @compiled
    def repairing(code):
        code[0] = 0
        return -math.inf if code[1] else float(code.sum())

    record = run("ga", Problem(repairing, 6, maximize=True))
    assert (record.best, record.genes) == (4, (0, 0, 1, 1, 1, 1))


@numba.njit
def past_the_end(code):
    return code[len(code)]


def tour_length(order):
    return sum([abs(a - b) for a, b in zip(order, order[1:] + order[:1])])  # noqa: B905


@pytest.mark.parametrize(
    ("function", "cause"),
    [
        (lambda code: past_the_end(code), "raised IndexError"),
        (lambda code: float((code + 1).prod()), "in Python.*integers wrap"),
        (tour_length, r"in Python.*\+ joins lists"),
        (lambda code: 2**60 + code.sum(), "too large for a float"),
        (lambda code: math.nan, "finite number, not nan"),
        (lambda code: code, "one fitness value"),
        (lambda code: tools.selBest(code, 1), r"cannot be compiled: .*line \d+ \(.*selBest"),
    ],
)
def test_a_fitness_that_would_be_wrong_is_refused_in_one_line(function, cause):
    with pytest.raises(InputError, match=cause) as refusal:
        run("one-plus-one", Problem(compiled(function), 20, 10, maximize=True), 3000)
    assert "\n" not in str(refusal.value)
    assert len(str(refusal.value)) < 500


@compiled
def flip(code, chance):
    for place in range(len(code)):
        if np.random.random() < chance:
            code[place] = np.random.randint(6)
    return (code,)


@compiled
def trade_heads(one, other):
    one[0], other[0] = other[0], one[0]


@compiled
@evomind.whole_population
def shift_some(children):
    moved = children.rng.random(children.genes.shape) < 0.1
    return children.with_genes((children.genes + moved) % children.space.values)


@compiled
def duels(population, count):
    one, other = [population.rng.integers(0, len(population), count) for _ in range(2)]
    return population.take(
        np.where(population.fitness[one] < population.fitness[other], one, other)
    )


@compiled
def plus(population, children):
    return children.join(population).best(len(population))


@compiled
def blacks_only(code, history):
    return sum([abs((code == guess).sum() - black) for guess, (black, _) in history])


@pytest.mark.slow
@pytest.mark.parametrize(
    ("slot", "function"),
    [
        ("mutate", functools.partial(flip, chance=0.2)),
        ("mate", trade_heads),
        ("mutate", shift_some),
        ("select", duels),
        ("replace", plus),
        ("evaluate", blacks_only),
    ],
)
def test_an_operator_joins_a_compiled_game(slot, function, monkeypatch):
    def play(function=function):
        solver = GeneticSolver(population=30, budget=600)
        solver.toolbox.register(slot, function)
        return evomind.solve("4x6", solver, secret="6514", trace=True)

    if function in (shift_some, duels, plus):  # these draw alike in Python
        plain = play(evomind.whole_population(lambda *arguments: function(*arguments)))
        assert play() == plain
    monkeypatch.setattr(evolution.Evolution, "_interpret", None)
    assert play().solved
    assert play() == play() != evomind.solve("4x6", "ga:population=30,budget=600", secret="6514")


def test_illegal_codes_from_compiled_code_are_named():
    solver = GeneticSolver()
    solver.toolbox.register("mutate", flip, chance=1.0)
    with pytest.raises(InputError, match=r"mutate operator .*flip.*whole numbers from 0 to 1"):
        run(solver, "onemax")

    class Careless(evomind.Algorithm):
        @compiled
        def evolve(self, search):
            yield search.evaluate(search.random(3)[:, 1:])

    with pytest.raises(InputError, match=r"Careless.*has 99 genes, not 100"):
        run(Careless(), "onemax")


def test_a_long_interpreted_run_names_its_slow_part_once(monkeypatch, caplog):
    monkeypatch.setattr(evolution, "_LONG_SECONDS", 0)
    monkeypatch.setattr(evolution, "_mentioned", set())
    run("ga", Problem(ones, 30))
    assert not caplog.text
    for _ in range(2):
        run("ga:mate=deap.tools:cxOnePoint", Problem(ones, 30))
    assert caplog.text.count("the mate operator deap.tools:cxOnePoint is plain Python") == 1


SCRIPT = """
import numba.core.event, evomind
@evomind.compiled
def score(code):
    return code.sum() + {}
with numba.core.event.install_recorder("numba:compile") as compiling:
    problem = evomind.Problem(score, 10, maximize=True)
    (result,) = evomind.benchmark(problem, "one-plus-one:budget=500", runs=4, jobs={}, trace=0)
print(result.best, bool(compiling.buffer))
"""


@pytest.mark.slow
def test_compiled_code_runs_in_workers_and_is_cached_until_it_changes(tmp_path):
    def printed(offset, jobs):
        (tmp_path / "script.py").write_text(SCRIPT.format(offset, jobs))
        return subprocess.check_output(
            [sys.executable, "script.py"], cwd=tmp_path, text=True
        ).split()

    offset = tmp_path.stat().st_mtime_ns % 10**9  # never compiled before
    assert printed(offset, 1) == [f"{offset + 10}.0", "True"]
    assert printed(offset, 1) == [f"{offset + 10}.0", "False"]
    assert printed(offset + 1, 2)[0] == f"{offset + 11}.0"
