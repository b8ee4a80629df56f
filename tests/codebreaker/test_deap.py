"""DEAP is the engine: its operators, users' functions and its bookkeeping all work."""

import contextlib
import functools
import itertools
import pickle
import random

import numpy as np
import pytest
from deap import algorithms, base, tools
from hypothesis import given
from hypothesis import strategies as st

import evomind
from evomind import GeneticSolver, InputError, whole_population
from tests.naive import game as naive

HISTORY = [("1122", (1, 0)), ("1344", (0, 1)), ("3526", (1, 2))]


def solver_with(slot, function, **arguments):
    solver = GeneticSolver(population=20, elitism=0.1, budget=200, probes=0)
    solver.toolbox.register(slot, function, **arguments)
    return solver


def nudge(individual):
    individual[np.random.randint(4)] = random.randrange(6)
    return (individual,)


def squared_distance(individual, history):
    return (naive.distance(tuple(individual), history) ** 2 + 0.5,)


def plus_selection(population, children):
    return tools.selBest(children + population, len(population))


@whole_population
def rotate(children):
    rolled = np.roll(children.genes, children.rng.integers(4), axis=1).astype(int)
    rolled[:, 0] = children.rng.integers(6, size=len(children))
    return children.with_genes(rolled)


@whole_population
def best_half(population, count):
    return population.take(np.resize(population.fitness.argsort(kind="stable")[:10], count))


@whole_population
def flat(population):
    return np.ones(len(population))


@whole_population
def keep_children(population, children):
    return children.take(np.resize(np.arange(len(children)), len(population)))


WORKING = [
    ("select", tools.selTournament, {"tournsize": 3}),
    ("select", tools.selBest, {}),
    ("select", tools.selRandom, {}),
    ("select", best_half, {}),
    ("mate", tools.cxOnePoint, {}),
    ("mate", tools.cxTwoPoint, {}),
    ("mate", tools.cxUniform, {"indpb": 0.5}),
    ("mutate", tools.mutUniformInt, {"low": 0, "up": 5, "indpb": 0.2}),
    ("mutate", tools.mutShuffleIndexes, {"indpb": 0.2}),
    ("mutate", nudge, {}),
    ("mutate", rotate, {}),
    ("evaluate", squared_distance, {}),
    ("evaluate", flat, {}),
    ("replace", plus_selection, {}),
    ("replace", keep_children, {}),
]


@pytest.mark.parametrize(("slot", "function", "arguments"), WORKING)
def test_operators_work_reproducibly_and_leave_global_randomness_alone(slot, function, arguments):
    solver = solver_with(slot, function, **arguments)
    states = random.getstate(), np.random.get_state()[1].tolist()
    record = evomind.solve("4x6", solver, secret="6514", trace=True)
    assert (random.getstate(), np.random.get_state()[1].tolist()) == states
    assert record.solved
    assert function.__name__ in solver.label
    random.random()
    assert evomind.solve("4x6", solver, secret="6514", trace=True) == record
    plain = GeneticSolver(**solver.changed())
    assert evomind.solve("4x6", plain, secret="6514", trace=True).trace != record.trace


def test_a_twin_of_the_fitness_plays_the_same_game():
    solver = solver_with("evaluate", lambda code, history: naive.distance(tuple(code), history))
    assert evomind.solve("4x6", solver) == evomind.solve("4x6", GeneticSolver(**solver.changed()))


@pytest.mark.slow
def test_any_number_of_workers_gives_the_same_games():
    solver = solver_with("mate", tools.cxUniform, indpb=0.5)
    solver.toolbox.register("mutate", lambda code: tools.mutUniformInt(code, 0, 5, 0.2))
    alone, shared = (evomind.benchmark("4x6", solver, runs=150, jobs=jobs)[0] for jobs in (1, 2))
    assert alone.solved == 150
    assert (alone.distribution, alone.mean_evaluations) == (
        shared.distribution,
        shared.mean_evaluations,
    )


def test_a_label_rebuilds_the_solver_and_settings_keep_the_operators():
    solver = solver_with("mutate", tools.mutUniformInt, low=0, up=5, indpb=0.2)
    assert "mutate=deap.tools:mutUniformInt(indpb=0.2 low=0 up=5)" in solver.label
    assert evomind.solve("4x6", solver.label) == evomind.solve("4x6", solver)
    assert "mutUniformInt" in solver.with_settings(swap=0.1).label
    assert "mutUniformInt" not in solver.with_settings(mutate="single").label
    assert solver != GeneticSolver(**solver.changed()) == GeneticSolver(**solver.changed())


def test_a_deap_decorator_wraps_a_built_in_operator():
    sizes, solver = [], GeneticSolver(population=20, elitism=0.1, budget=100)

    def counting(operator):
        @functools.wraps(operator)
        def counted(children):
            sizes.append(len(children))
            return operator(children)

        return counted

    solver.toolbox.decorate("mutate", counting)
    assert evomind.solve("4x6", solver, secret="6514").solved
    assert set(sizes) == {18}


def lengthen(individual):
    return ([*individual, 0],)


@pytest.mark.parametrize(
    ("slot", "function", "arguments", "cause"),
    [
        ("select", tools.selRoulette, {}, "selRoulette favors the worst.*select=roulette"),
        ("mutate", tools.mutGaussian, {}, "mutGaussian.*mutate=independent"),
        ("mate", tools.cxOrdered, {}, "cxOrdered.*mate=uniform"),
        ("mate", tools.cxBlend, {"alpha": 0.5}, "cxBlend.*fractions; use mate=uniform"),
        ("mate", tools.cxUniform, {}, "cxUniform cannot be called.*indpb"),
        ("mutate", lambda individual: 1 / 0, {}, "raised ZeroDivisionError"),
        ("mutate", tools.mutUniformInt, {"low": 1, "up": 6, "indpb": 1}, "mutUniformInt.*holds 6"),
        ("mutate", lengthen, {}, "lengthen.*has 5 genes"),
        ("select", lambda individuals, k: individuals[:2], {}, "must return 18 of"),
        ("evaluate", lambda individual: float("nan"), {}, "finite number, not nan"),
        ("evaluate", lambda individual: (1, 2), {}, "one fitness value"),
        ("mate", whole_population(lambda p: p.with_genes(p.genes + 6)), {}, "whole numbers"),
        ("mate", whole_population(lambda p: p.genes), {}, "must return a Population"),
        ("replace", lambda old, new: old[:3], {}, "each of 20"),
    ],
)
def test_an_operator_that_breaks_a_rule_is_named(slot, function, arguments, cause):
    with pytest.raises(InputError, match=cause):
        evomind.solve("4x6", solver_with(slot, function, **arguments), secret="6514")


def test_a_stock_crossover_may_not_repeat_a_color_where_that_is_illegal():
    with pytest.raises(InputError, match=r"cxTwoPoint.*repeats"):
        evomind.solve("bulls-and-cows", solver_with("mate", tools.cxTwoPoint), secret="9876")


@given(st.text() | st.text("indpb=0.5 ;()[]'"))
def test_any_operator_arguments_are_read_or_refused(arguments):
    with contextlib.suppress(InputError):
        assert "cxUniform" in GeneticSolver(mate=f"deap.tools:cxUniform({arguments})").label


def test_statistics_logbook_and_hall_of_fame():
    statistics = tools.Statistics(lambda individual: individual.fitness.values)
    statistics.register("mean", np.mean)
    logbook, hall, means = tools.Logbook(), tools.HallOfFame(3), []
    generations = GeneticSolver(population=60).generations("4x6", HISTORY)
    for generation, population in enumerate(itertools.islice(generations, 25)):
        logbook.record(generation=generation, **statistics.compile(population))
        hall.update(population)
        means.append(population.fitness.mean())
    assert logbook.select("mean") == pytest.approx(means)
    assert means[-1] < means[0]
    assert len({tuple(individual) for individual in hall}) == 3
    assert hall[0].fitness.values == evomind.Distance("4x6", HISTORY)(hall[0]) == (0,)


def test_ea_simple_runs_on_the_jitted_fitness():
    random.seed(0)
    toolbox = base.Toolbox()
    toolbox.register("evaluate", evomind.Distance("4x6", HISTORY))
    toolbox.register("select", tools.selTournament, tournsize=2)
    toolbox.register("mate", tools.cxTwoPoint)
    toolbox.register("mutate", tools.mutUniformInt, low=0, up=5, indpb=0.25)
    population = [evomind.Individual(random.choices(range(6), k=4)) for _ in range(100)]
    hall = tools.HallOfFame(1)
    algorithms.eaSimple(population, toolbox, 0.8, 0.5, 20, halloffame=hall, verbose=False)
    assert [evomind.score("4x6", hall[0], guess) for guess, _ in HISTORY] == [f for _, f in HISTORY]


class Shuffler:
    def __init__(self, rate):
        self.rate, self.calls = rate, 0

    def __call__(self, code):
        self.calls += 1
        return tools.mutShuffleIndexes(code, self.rate)


def closing_over(rates):
    return lambda code: tools.mutShuffleIndexes(code, rates[0])


def with_global(rate):
    return eval("lambda code: tools.mutShuffleIndexes(code, RATE)", {"tools": tools, "RATE": rate})


@pytest.mark.parametrize(
    "make",
    [
        Shuffler,
        lambda rate: Shuffler(rate).__call__,
        lambda rate: closing_over([rate]),
        lambda rate: closing_over(np.array([rate])),
        lambda rate: lambda code, *, indpb=rate: tools.mutShuffleIndexes(code, indpb),
        with_global,
    ],
)
def test_operators_that_play_differently_have_different_identities(make):
    one, same, other = (solver_with("mutate", make(rate)) for rate in (0.1, 0.1, 0.9))
    assert one.resolve("4x6") == same.resolve("4x6") != other.resolve("4x6")
    label = one.label
    evomind.solve("4x6", one, secret="6514")
    assert label == one.label == same.label != other.label


@pytest.mark.parametrize(
    ("slot", "function", "arguments"),
    [
        ("replace", plus_selection, {}),
        ("mutate", tools.mutUniformInt, {"low": 0, "up": [5, 5, 5, 5], "indpb": 0.2}),
    ],
)
def test_an_operator_plays_alike_when_registered_named_or_pickled(slot, function, arguments):
    solver = solver_with(slot, function, **arguments)
    record = evomind.solve("4x6", solver, trace=True)
    for copy in (evomind.make_solver(solver.label), pickle.loads(pickle.dumps(solver))):
        assert copy == solver
        assert evomind.solve("4x6", copy, trace=True) == record


def test_a_selection_that_returns_its_argument_leaves_the_population_whole():
    solver = GeneticSolver(preset="frugal")
    solver.toolbox.register("select", whole_population(lambda population, count: population))
    *_, last = itertools.islice(solver.generations("4x6", HISTORY), 5)
    assert last.fitness.tolist() == solver.toolbox.evaluate(last).tolist()


def test_stale_fitness_from_a_replacement_is_no_proof_of_consistency():
    def scramble(population, children):
        return [nudge(child)[0] for child in children]

    game, solver = evomind.Game(), solver_with("replace", scramble)
    player = solver.start(game, np.random.default_rng(0))
    player.observe(game.parse_code("1122"), (1, 0))
    player.guess()
    assert {evomind.score(game, code, "1122") for code in player.candidates} == {(1, 0)}


def test_a_misnamed_slot_is_refused():
    with pytest.raises(InputError, match="register it as 'mate'"):
        evomind.solve("4x6", solver_with("crossover", tools.cxTwoPoint))


@pytest.mark.parametrize(
    ("setting", "cause"),
    [
        ("mutate=deap.tools:mutUniformInt(low=0, up=5)", "missing.*'indpb'"),
        ("mate=deap.tools:cxUniform(indpb=0.5, rate=1)", "unexpected.*'rate'"),
        ("select=deap.tools:selTournament", "missing.*'tournsize'"),
        ("mutate=deap.tools:cxOnePoint", "missing.*'ind2'"),
    ],
)
def test_an_operator_with_wrong_arguments_is_refused_before_anything_is_kept(
    setting, cause, tmp_path
):
    with pytest.raises(InputError, match=f"cannot be called: .*{cause}"):
        evomind.benchmark("4x6", ["swaszek", f"ga:{setting}"], runs=1, out=tmp_path / "run")
    assert not (tmp_path / "run").exists()


def test_a_decorator_may_supply_an_operators_arguments():
    @functools.wraps(tools.cxUniform)
    def evenly(one, other):
        return tools.cxUniform(one, other, indpb=0.5)

    solver = evomind.GeneticSolver(population=20, budget=200)
    solver.toolbox.register("mate", evenly)
    assert evomind.solve("3x4", solver, secret="123").solved
