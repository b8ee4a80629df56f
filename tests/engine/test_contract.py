"""What every algorithm keeps to, ours and a user's alike."""

import numpy as np
import pytest

import evomind
from evomind import InputError, Problem
from evomind.algorithms.evolution import interpreted
from evomind.core.randomness import Purpose
from evomind.problems.optimize import Optimizer
from tests.codebreaker.helpers import count_distances
from tests.engine.mine import Climber

OURS = [
    name
    for name, kind in evomind.list_solvers().items()
    if issubclass(kind, evomind.Algorithm) and kind._held.suits(evomind.Space(4, 6))
]
ALGORITHMS = [*OURS, "tests.engine.mine:Climber"]


def optimize(solver, problem, seed, number, trace=False):
    optimizer = Optimizer(solver.on_problem(problem), problem)
    return next(optimizer.runs(seed, Purpose.BENCHMARK, np.array([number]), (number + 1) * trace))


def run(solver, problem, budget=700, number=0, trace=False):
    solver, problem = evomind.make_solver(solver), evomind.make_problem(problem)
    solver = solver.with_settings(budget=budget)
    solver.check_problem(problem)
    return optimize(solver, problem, 0, number, trace)


@pytest.mark.parametrize("name", ALGORITHMS)
@pytest.mark.parametrize(
    "space", [(1, 2, False), (70, 256, False), (5, 5, True), (9, 200, True)], ids=str
)
def test_codes_are_legal_and_the_budget_is_spent_exactly(name, space):
    (length, values, distinct), seen = space, []

    def weighted(code):
        seen.append(list(code))
        return sum(place * gene for place, gene in enumerate(code, 1))

    record = run(name, Problem(weighted, length, values, distinct=distinct), trace=True)
    assert record.evaluations == len(seen) - record.rechecks == 700
    assert {len(code) for code in seen} == {length}
    assert max(map(max, seen)) < values
    assert not distinct or all(len(set(code)) == length for code in seen)
    assert not record.solved
    assert record.best == min(map(weighted, seen[:])) == weighted(record.genes)
    curves = record.curves
    assert (curves["generation"][0], curves["generation"][-1]) == (1, record.generations)
    assert (curves["evaluations"][-1], curves["best"][-1]) == (700, record.best)
    assert (np.diff(curves["best"]) <= 0).all()


@pytest.mark.parametrize("name", ALGORITHMS)
def test_a_run_stops_at_the_very_evaluation_that_reaches_the_target(name):
    seen = []

    @evomind.whole_population
    def ones(population):
        seen.extend(population.genes.sum(axis=1).tolist())
        return population.genes.sum(axis=1)

    record = run(name, Problem(ones, 9, maximize=True, target=9), budget=50_000)
    assert (record.solved, record.best, record.genes) == (True, 9, (1,) * 9)
    assert record.evaluations == seen.index(9) + 1
    records = [
        (n, value) for n, value in enumerate(seen, 1) if value > max(seen[: n - 1], default=-1)
    ]
    assert record.improvements == records


@pytest.mark.parametrize("name", ALGORITHMS)
def test_a_run_repeats_and_tracing_changes_nothing(name):
    plain, traced, other = (
        run(name, "trap:length=12", number=number, trace=trace)
        for number, trace in ((0, False), (0, True), (1, False))
    )
    assert (plain.improvements, plain.genes) == (traced.improvements, traced.genes)
    assert plain.improvements != other.improvements


@pytest.mark.parametrize("name", ALGORITHMS)
@pytest.mark.parametrize("board", ["3x5", "3x5-norepeat", "4x3-blacks"])
def test_every_fitness_of_a_game_is_counted_and_traced(name, board, monkeypatch):

    solver = evomind.make_solver(name).with_settings(budget=400)
    record = evomind.solve(board, solver, seed=3, trace=True)
    last_points = {point.turn: point.evaluations for point in record.trace}
    assert record.solved
    assert list(last_points.values()) == [each.evaluations for each in record.turns[1:]]
    measured = count_distances(monkeypatch)
    with interpreted():
        assert (
            evomind.solve(board, solver.with_settings(), seed=3).evaluations == record.evaluations
        )
    assert sum(measured) == record.evaluations


@pytest.mark.parametrize("name", sorted(set(OURS) - {"random-search", "baseball-ga"}))
def test_evolution_beats_random_search(name):
    ours, blind = (run(each, "onemax:length=60", 3000).best for each in (name, "random-search"))
    assert ours > blind + 3


def test_the_one_plus_one_ea_takes_as_long_as_its_markov_chain_says():
    counts = [
        run("one-plus-one", "onemax:length=5,values=8", 10**4, n).evaluations for n in range(300)
    ]
    assert abs(np.mean(counts) - 149.46) < 3.5 * np.std(counts) / 300**0.5


def test_migration_is_what_joins_the_islands():
    def spread(migrants):
        solver = f"islands:migrants={migrants},epoch=2,mutation=0,elites=1,population=8"
        return run(solver, "trap:length=60,block=6", 4000, trace=True).curves["diversity"][-2]

    assert spread(0) > 0.3
    assert spread(2) == 0


def test_a_users_class_has_a_text_that_rebuilds_it_and_a_label_of_its_own():
    solver = Climber(step=0.2, budget=500, opener="1123", carry=False)
    assert solver.label == "climber:step=0.2,budget=500,carry=false,opener=1123"
    assert (evomind.make_solver(solver.text), solver.unrepeatable) == (solver, None)
    typed = "tests.engine.mine:Climber(step = 0.2, budget=500, opener=1123, carry=false)"
    assert evomind.make_solver(typed) == solver

    class Local(Climber):
        pass

    assert "no import path" in Local().unrepeatable


def algorithm(evolve):
    return type("Faulty", (evomind.Algorithm,), {"evolve": evolve, "__module__": __name__})(
        limit=2000, budget=300
    )


def illegal(self, search):
    yield search.evaluate(search.random(3) + 6)


def unevaluated(self, search):
    yield search.random(3)


def idle(self, search):
    population = search.evaluate(np.zeros((1, 4), int))
    while True:
        yield population


def silent(self, search):
    while True:
        search.evaluate(search.random(100))
    yield


def leaving(self, search):
    raise SystemExit(0)


@pytest.mark.parametrize(
    ("evolve", "cause"),
    [
        (illegal, "whole numbers from 0 to 5"),
        (unevaluated, "must yield a Population"),
        (idle, "evaluated no code in 10,000 generations"),
        (silent, "yielded nothing"),
        (leaving, r"called sys.exit\(0\)"),
        (lambda self, search: search.evaluate(search.random(3)), "not return"),
        (lambda self, search: iter(()), "evaluated no code"),
        (lambda self, search: search.record(best=1), "records best itself"),
    ],
)
def test_an_algorithm_that_breaks_a_rule_is_named(evolve, cause):
    with pytest.raises(InputError, match=f"Faulty.*{cause}"):
        evomind.solve("4x6", algorithm(evolve), secret="6543")


def test_a_claimed_fitness_of_zero_makes_no_candidate():
    def boasting(self, search):
        while True:
            population = search.evaluate(search.random(50))
            population.fitness[:] = 0
            yield population

    player = algorithm(boasting).start(evomind.Game(), np.random.default_rng(0))
    player.observe((0, 0, 1, 1), (1, 0))
    player.guess()
    assert {evomind.score("4x6", code, "1122") for code in player.candidates} == {(1, 0)}


def test_a_key_of_the_turns_cannot_be_declared_again():
    with pytest.raises(InputError, match="declares interval"):

        class Clashing(Climber):
            interval: int = 5


@pytest.mark.parametrize(
    ("solver", "problem", "cause"),
    [
        ("ga:population=100000", "onemax:length=10000", "too large for memory"),
        ("knuth", "onemax", "only breaks codes"),
        ("ga:elites=150", "onemax", "no room for children"),
        ("mu-comma-lambda:population=200", "onemax", "cannot fill"),
        ("ga", "onemax:length=10001", "1 to 10,000"),
        ("ga", "trap:length=10", "not a multiple"),
        ("ga", "baseball:digits=11", "need at least 11 values"),
        ("ga", "onemaks", "did you mean 'onemax'"),
        ("ga", "builtins:sum", "length=20"),
        ("ga", Problem(lambda code: None, 4), "function of the problem lambda.*finite number"),
        ("ga", Problem(lambda code: 1 / 0, 4), "raised ZeroDivisionError"),
        ("tests.engine.mine:Climber(step=0)", "onemax", "above 0 and at most 1"),
        ("tests.engine.mine:fading", "onemax", "is no solver"),
    ],
)
def test_bad_pairs_are_refused(solver, problem, cause):
    def attempt():
        evomind.make_solver(solver).check_problem(evomind.make_problem(problem))
        run(solver, problem)

    with pytest.raises(InputError, match=cause):
        attempt()


def test_populations_join_and_rank():
    first = next(evomind.GeneticSolver(population=6).generations("4x6", [("1122", (1, 0))]))
    joined = first.join(first.best(2))
    assert joined.ranked().fitness.tolist() == sorted([*first.fitness, *sorted(first.fitness)[:2]])
    assert (joined.generation, joined.history) == (1, (((0, 0, 1, 1), (1, 0)),))
    with pytest.raises(InputError, match="evaluate them first"):
        first.join(first.offspring()).ranked()
