"""DEAP's own loops on real individuals, and DEAP's habits in the five slots."""

import functools
import itertools
import random

import numpy as np
import pytest
from deap import algorithms, base, creator, tools
from scipy import stats

import evomind
from evomind import DeapAlgorithm, GeneticSolver, InputError, Problem
from evomind.lab.running import pickling
from tests.codebreaker.helpers import count_distances
from tests.engine.test_contract import run

creator.create("Most", base.Fitness, weights=(1.0,))
creator.create("Bits", list, fitness=creator.Most)

HISTORY = [("1122", (1, 0)), ("1344", (0, 1))]
ONES = Problem(sum, 14, maximize=True, target=14)


def make_toolbox(length=14, values=2):
    toolbox = base.Toolbox()
    toolbox.register("gene", random.randrange, values)
    toolbox.register("individual", tools.initRepeat, creator.Bits, toolbox.gene, length)
    toolbox.register("population", tools.initRepeat, list, toolbox.individual)
    toolbox.register("select", tools.selTournament, tournsize=3)
    toolbox.register("mate", tools.cxTwoPoint)
    toolbox.register("mutate", tools.mutUniformInt, low=0, up=values - 1, indpb=0.2)
    return toolbox


plus = DeapAlgorithm(
    make_toolbox(), algorithms.eaMuPlusLambda, mu=10, lambda_=30, cxpb=0.5, mutpb=0.4
)


def own_loop(population, toolbox, ngen, cooling):
    for generation in range(ngen):
        for individual in population:
            individual.fitness.values = toolbox.evaluate(individual)
        parents = toolbox.select(population, len(population))
        population = algorithms.varAnd(parents, toolbox, 0.5, cooling**generation)
    return population


@pytest.mark.parametrize(
    ("loop", "arguments"),
    [
        (algorithms.eaSimple, {"cxpb": 0.5, "mutpb": 0.3, "population": 30}),
        (algorithms.eaMuPlusLambda, {"mu": 10, "lambda_": 30, "cxpb": 0.5, "mutpb": 0.4}),
        (algorithms.eaMuCommaLambda, {"mu": 10, "lambda_": 30, "cxpb": 0.5, "mutpb": 0.4}),
        (own_loop, {"cooling": 0.99, "population": 30, "ngen": 40}),
    ],
)
def test_loops_solve_problems_and_games_repeatably_and_quietly(loop, arguments, capsys):
    solver = DeapAlgorithm(make_toolbox(), loop, **arguments)
    record = run(solver, ONES, 20_000, trace=True)
    assert (record.solved, record.genes) == (True, (1,) * 14)
    assert record.curves["generation"] == list(range(1, record.generations + 1))
    assert record.curves["mean"][-2] > record.curves["mean"][0] > 4
    assert run(solver, ONES, 20_000, trace=True) == record
    breaker = DeapAlgorithm(make_toolbox(3, 4), loop, budget=200, **arguments)
    assert evomind.solve("3x4", breaker, secret="443").solved
    assert capsys.readouterr().out == ""


@pytest.mark.parametrize("problem", [ONES, "onemax:length=14"])
def test_history_hall_of_fame_statistics_clone_and_map_all_work(problem):
    toolbox, history, hall, calls = make_toolbox(), tools.History(), tools.HallOfFame(1), []
    toolbox.decorate("mate", history.decorator)
    clone, statistics = toolbox.clone, tools.Statistics(len)
    toolbox.register("clone", lambda individual: calls.append("clone") or clone(individual))
    toolbox.register("map", lambda *arguments: calls.append("map") or list(map(*arguments)))
    statistics.register("seen", lambda _: calls.append("stats"))
    options = {"halloffame": hall, "stats": statistics, "population": 10}
    run(DeapAlgorithm(toolbox, cxpb=1, mutpb=0.1, **options), problem, 60)
    assert set(calls) == {"clone", "map", "stats"}
    assert isinstance(hall[0], creator.Bits)
    assert hall[0].fitness.values[0] > 7
    assert any(len(parents) == 2 for parents in history.genealogy_tree.values())


def test_arguments_can_be_tuned_and_an_import_path_repeats_them():
    assert {"cxpb", "mu", "mutate.indpb", "select.tournsize"} <= plus.tunable_keys().keys()
    assert "no import path" in plus.unrepeatable
    named = evomind.make_solver("tests.engine.test_deap_engine:plus(cxpb=0.1)")
    tuned = named.with_settings(**{"mutate.indpb": 0.05, "mu": 5})
    assert tuned.label == "eaMuPlusLambda:mu=5,lambda_=30,cxpb=0.1,mutpb=0.4,mutate.indpb=0.05"
    assert (run(tuned.text, ONES), tuned.unrepeatable) == (run(tuned, ONES), None)
    assert tuned.identity(ONES)["toolbox"] != named.identity(ONES)["toolbox"]


def test_mistakes_are_named():
    with pytest.raises(InputError, match="did you mean 'cxpb'"):
        DeapAlgorithm(make_toolbox(), cxbp=0.5, mutpb=0.1)
    with pytest.raises(InputError, match=r"eaSimple cannot be called.*mutpb"):
        DeapAlgorithm(make_toolbox(), cxpb=0.5)
    with pytest.raises(InputError, match="has 14 genes, not 20"):
        run(plus, "onemax:length=20")
    toolbox = make_toolbox()
    toolbox.register("evaluate", sum)
    [notice] = DeapAlgorithm(toolbox, cxpb=0.5, mutpb=0.1).notices(ONES)
    assert "own evaluate is not used" in notice


@pytest.mark.slow
def test_deap_and_our_kernels_give_the_same_distribution():
    def evaluations(solver):
        problem = "onemax:length=6,values=3"
        return [run(solver, problem, 10**5, number).evaluations for number in range(250)]

    keys = "population=12,crossover=0.6,mutation=0.1"
    theirs, ours = evaluations(f"deap:{keys}"), evaluations(f"ga:{keys},elites=0")
    assert stats.ks_2samp(theirs, ours).pvalue > 0.001
    assert stats.ks_2samp(theirs, evaluations(f"ga:{keys},elites=0,tournament=1")).pvalue < 0.001


def penalizing(function):
    @functools.wraps(function)
    def wrapper(individual):
        return function(individual) if individual[0] < 3 else (99,)

    return wrapper


@pytest.mark.parametrize(
    "decorator", [tools.DeltaPenalty(lambda code: code[0] < 3, 99), penalizing]
)
def test_a_penalty_on_the_built_in_fitness_meets_each_individual(decorator):
    solver = GeneticSolver(population=40)
    solver.toolbox.decorate("evaluate", decorator)
    first, distance = next(solver.generations("4x6", HISTORY)), evomind.Distance("4x6", HISTORY)
    assert first.fitness.tolist() == [distance(code)[0] if code[0] < 3 else 99 for code in first]
    assert first.search.evaluations == 40


@pytest.mark.parametrize(
    ("name", "maker"),
    [("individual", lambda: [5, 4, 3, 2]), ("population", lambda n: [[5, 4, 3, 2]] * n)],
)
def test_a_registered_population_or_individual_seeds_the_search(name, maker):
    solver = GeneticSolver(population=8)
    solver.toolbox.register(name, maker)
    copy = solver.with_settings(swap=0)
    assert list(next(copy.generations("4x6", HISTORY))) == [[5, 4, 3, 2]] * 8
    assert f"first={name}#" in copy.label
    assert "registered in Python" in copy.unrepeatable
    with pytest.raises(InputError, match=f"registered {name} broke a rule.*holds 5"):
        evomind.solve("4x4", solver, secret="4444")


def test_every_fitness_under_a_users_replacement_is_counted(monkeypatch):
    solver = GeneticSolver(population=30, budget=300)

    @evomind.whole_population
    def with_a_local_step(population, children):
        mirrored = children.with_genes(children.genes[:, ::-1])
        mirrored.fitness = solver.toolbox.evaluate(mirrored)
        return mirrored.join(children, population).best(len(population))

    solver.toolbox.register("replace", with_a_local_step)
    measured = count_distances(monkeypatch)
    assert evomind.solve("4x6", solver, secret="6514").evaluations == sum(measured)


def test_what_a_slot_cannot_honor_is_refused_or_mentioned():
    def clipping(function):
        @functools.wraps(function)
        def clipped(children):
            for child in (children := function(children)):
                child[0] = 0
            return children

        return clipped

    solver = GeneticSolver()
    solver.toolbox.decorate("mutate", clipping)
    with pytest.raises(InputError, match="only copies"):
        list(itertools.islice(solver.generations("4x6", HISTORY), 2))
    solver = GeneticSolver(mate="deap.tools:cxOnePoint")
    solver.toolbox.register("map", np.vectorize)
    assert "map is not used" in next(solver.notices(evomind.Game()))
    solver.toolbox.decorate("mate", tools.History().decorator)
    with pytest.raises(InputError, match=r"History .*use DeapAlgorithm"):
        evomind.solve("4x6", solver)


@pytest.mark.parametrize("name", ["cxOrdered", "cxPartialyMatched"])
def test_permutation_crossovers_work_where_every_code_is_a_permutation(name):
    solver = f"ga:population=30,budget=300,mate=deap.tools:{name}"
    assert evomind.solve("5x5-norepeat", solver, secret="21453").solved
    with pytest.raises(InputError, match="every value once"):
        evomind.solve("5x6-norepeat", solver)


@pytest.mark.parametrize("gene", [(random.randint, 0, 1), (np.random.randint, 2)])
def test_a_toolbox_on_the_global_generators_runs_alike_in_a_worker(gene):
    toolbox = make_toolbox()
    toolbox.register("individual", tools.initRepeat, creator.Bits, functools.partial(*gene), 14)
    toolbox.register("population", tools.initRepeat, list, toolbox.individual)
    here = DeapAlgorithm(toolbox, cxpb=0.5, mutpb=0.4, population=10)
    there = pickling.loads(pickling.dumps(here))
    ours, theirs = (evomind.benchmark(ONES, solver, runs=3)[0] for solver in (here, there))
    assert ours.mean_evaluations == theirs.mean_evaluations


def test_a_study_starts_from_the_given_loop_and_outlives_what_deap_would_refuse():
    study = evomind.tune(ONES, plus, params=["cxpb=0.4:1"], trials=6, runs=2, holdout=2)
    assert study.trials[0].params == {"mu": 10, "lambda_": 30, "cxpb": 0.5, "mutpb": 0.4}
    too_high = [one.params["cxpb"] + one.params["mutpb"] > 1 for one in study.trials]
    assert [one.refusal is not None for one in study.trials] == too_high
    assert any(too_high)


def test_a_name_is_no_key():
    with pytest.raises(InputError, match="short name"):
        plus.with_settings(name="other")
