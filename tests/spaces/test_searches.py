"""Whole runs in every space, with our code and with users'."""

import array
import json
import random

import numpy as np
import pytest
from deap import algorithms, base, tools

import evomind
from evomind import InputError, Integers, Mixed, Permutation, Problem, Reals, Space
from evomind.algorithms.differential import DifferentialEvolution
from evomind.algorithms.evolution import interpreted
from evomind.engine.driver import Driver
from tests.engine.test_contract import run

MIXED = Mixed(
    layers=Integers(1, 9),
    kind=["tanh", "relu", "σ"],
    rate=Reals(1e-4, 1, log=True),
    batch=[8, 32],
    shift=Reals(-1, 1, length=2),
)


def loss(model):
    gaps = abs(model["layers"] - 3) + abs(np.log10(model["rate"]) + 2) + abs(model["shift"][1])
    return gaps + (model["kind"] != "relu") + (model["batch"] != 32)


def distance(code):
    total = 0.0
    for place in range(len(code)):
        total += abs(code[place] - place)
    return total


def compiled(function):
    return evomind.compiled(type(function)(function.__code__, function.__globals__))


PROBLEMS = {
    "integers": Problem(distance, space=Integers(-50, 50, 4)),
    "reals": Problem(distance, space=Reals(-5, 5, 4)),
    "permutation": Problem(distance, space=Permutation(7)),
    "mixed": Problem(loss, space=MIXED),
}
SYMBOLS = Problem(distance, 7, 9, distinct=True)
FITTING = [
    (name, kind)
    for name, solver in evomind.list_solvers().items()
    for kind, problem in (PROBLEMS | {"symbols": SYMBOLS}).items()
    if issubclass(solver, evomind.Algorithm) and solver._held.suits(problem.space)
]


class Climber(evomind.Algorithm):
    def evolve(self, search):
        population = search.evaluate(search.initial(8))
        while True:
            yield population
            population = population.best(4).join(search.evaluate(search.random(4)))


class CompiledClimber(evomind.Algorithm):
    evolve = compiled(Climber.evolve)


@pytest.mark.parametrize(("name", "kind"), FITTING)
def test_every_algorithm_starts_from_given_codes_and_keeps_to_its_space(name, kind):
    given, seen = PROBLEMS.get(kind, SYMBOLS), []
    space, function = given.space, given.function
    start = space.listed(Driver(space).random(1).genes)

    def watched(code):
        seen.append(code.copy())
        return function(code)

    solver = evomind.make_solver(name).with_settings(start_from=start)
    with interpreted():
        record = run(solver, Problem(watched, space=space, noisy=False), budget=400, trace=True)
    assert seen[0] == start[0]
    assert len(space.checked(seen)) > 20
    assert record.evaluations == 400
    assert record.best == function(record.genes) == min(map(function, seen)) < function(seen[0])


@pytest.mark.parametrize("kind", PROBLEMS)
@pytest.mark.slow
def test_plain_and_compiled_code_make_the_same_run(kind):
    plain = PROBLEMS[kind]
    fast = Problem(compiled(plain.function), space=plain.space)
    with interpreted():
        expected = run("ga", plain, budget=6000)
    record = run("ga", fast, budget=6000)
    assert record.compiled
    assert (record.genes, record.best) == (expected.genes, pytest.approx(expected.best))
    assert record.best < 0.01
    assert run(CompiledClimber(), fast).genes == run(Climber(), plain).genes


@evomind.compiled
def halve(code):
    code[0] /= 2


@evomind.compiled
def escape(code):
    code[0] += 100


def test_operators_of_users_on_reals():
    solver, problem = evomind.GeneticSolver(crossover=0), PROBLEMS["reals"]
    solver.toolbox.register("mutate", halve)
    assert abs(run(solver, problem, budget=3000).genes[0]) < 0.05
    solver.toolbox.register("mutate", escape)
    with pytest.raises(InputError, match="as gene 0, which is a number from -5 to 5"):
        run(solver, problem)
    solver.toolbox.register("mutate", tools.mutGaussian, mu=0, sigma=9, indpb=0.5)
    assert run(solver, Problem(sum, space=problem.space), budget=9000).genes == (-5,) * 4


@pytest.mark.parametrize(
    ("solver", "problem", "message"),
    [
        ("ga:mate=sbx", "queens", r"mate=sbx does not fit .* Permutation\(20\); use mate=order"),
        ("ga:mate=uniform", "queens", "use mate=order"),
        ("ga:mutate=swap", "sphere", "mutate=swap does not fit .* use mutate=multiscale"),
        ("ga:mate=pmx", "onemax", "use mate=uniform"),
        ("ga:mate=deap.tools:cxTwoPoint", "queens", "cxTwoPoint repeats .* use mate=order"),
        ("ga:mate=deap.tools:cxOrdered", "sphere", "cxOrdered needs .* use mate=sbx"),
        ("umda", "sphere", "umda does not fit .* use de"),
        ("de", "queens", "de does not fit .* use ga"),
        ("cma-es", "sphere:length=1001", "at most 1,000 genes"),
    ],
)
def test_what_does_not_fit_is_refused_by_name(solver, problem, message):
    with pytest.raises(InputError, match=message):
        run(solver, problem)


@pytest.mark.parametrize("scale", [1e-30, 1, 1e30])
@pytest.mark.parametrize("name", ["de", "cma-es"])
def test_an_optimum_on_a_bound_is_found_whatever_the_unit(name, scale):
    def height(code):
        return -scale * (code[0] - 1 + (np.log10(code[1]) + 3) ** 2)

    space = Reals([1, 1e-6, 2], [9, 1e3, 2], log=True)
    assert run(name, Problem(height, space=space, maximize=True, target=-1e-7 * scale), 9000).solved


def test_cma_es_is_as_quick_as_published_and_says_that_it_is_not_compiled():
    record = run("cma-es", "sphere", budget=2200)
    assert (record.solved, record.compiled) == (True, False)
    assert run("cma-es", "sphere:length=1").solved


@pytest.mark.parametrize("chance", [0, 0.5, 1])
def test_de_crosses_each_code_with_a_sum_of_three_others(chance):
    search = Driver(Reals(-1e9, 1e9, 300))
    population, trials = search.adopt(np.outer([1, 10, 100, 1000], [1] * 300)), search.blank(4)
    algorithm, seen = DifferentialEvolution(weight=2, crossover=chance).bound(search), set()
    for _ in range(60):
        algorithm.draw_trials(population, trials)
        moved = trials.genes[1][trials.genes[1] != 10]
        assert len(moved) == pytest.approx(max(300 * chance, 1), rel=0.3 * (0 < chance < 1))
        seen |= set(moved)
    assert seen == {1 + 1800, 1 - 1800, 100 + 1998, 100 - 1998, 1000 + 198, 1000 - 198}


class Cost(base.Fitness):
    weights = (-1.0,)


class Packed(array.array):
    def __deepcopy__(self, _):
        twin = packed(self.typecode, self)
        twin.fitness.wvalues, twin.strategy = self.fitness.wvalues, self.strategy[:]
        return twin


def packed(code, genes):
    individual = Packed(code, genes)
    individual.fitness, individual.strategy = Cost(), [1.0] * len(individual)
    return individual


def test_a_deap_evolution_strategy_needs_no_bounds():
    toolbox, hall = base.Toolbox(), tools.HallOfFame(1)
    toolbox.register("individual", lambda: packed("d", [random.uniform(-1, 2) for _ in range(4)]))
    toolbox.register("mate", tools.cxESBlend, alpha=0.1)
    toolbox.register("mutate", tools.mutESLogNormal, c=1.0, indpb=0.5)
    toolbox.register("select", tools.selBest)
    keys = {"mu": 10, "lambda_": 50, "cxpb": 0.3, "mutpb": 0.7, "halloffame": hall}
    solver = evomind.DeapAlgorithm(toolbox, algorithms.eaMuPlusLambda, **keys)
    record = run(solver, Problem(distance, space=Reals(-1, 2, 4)), budget=2010)
    assert record.best == pytest.approx(1, abs=0.05)
    assert hall[0][3] == record.genes[3] == 2


def test_a_deap_program_on_permutations():
    toolbox = base.Toolbox()
    toolbox.register("individual", lambda: packed("i", random.sample(range(8), 8)))
    toolbox.register("mate", tools.cxPartialyMatched)
    toolbox.register("mutate", tools.mutShuffleIndexes, indpb=0.2)
    toolbox.register("select", tools.selTournament, tournsize=3)
    solver = evomind.DeapAlgorithm(toolbox, cxpb=0.5, mutpb=0.5)
    record = run(solver, "queens:length=8", budget=20_000)
    assert record.solved
    assert run(solver.with_settings(start_from=record.genes), "queens:length=8").evaluations == 1


@pytest.mark.parametrize("kind", PROBLEMS)
def test_genes_are_kept_and_exported(kind, tmp_path):
    problem = PROBLEMS[kind]
    (result,) = evomind.benchmark(problem, "ga:budget=300", runs=2, out=tmp_path)
    assert problem.function(result.best_genes) == result.best
    again = evomind.benchmark(problem, "ga:budget=300", runs=2, out=tmp_path)[0]
    assert repr(again.best_genes) == repr(result.best_genes)
    index = next(path for path in evomind.export(tmp_path, format="ioh") if path.suffix == ".json")
    for exported in json.loads(index.read_bytes())["scenarios"][0]["runs"]:
        assert problem.function(exported["best"]["x"]) == exported["best"]["y"]


def test_a_command_can_name_a_function_with_its_space():
    problem = PROBLEMS["mixed"]
    assert evomind.make_problem(problem.text).identity == problem.identity
    short = evomind.make_problem(f"{__name__}:distance(space=reals(-5, 5, length=4))")
    assert short.space == PROBLEMS["reals"].space


@pytest.mark.parametrize(
    "text", ["0 1 2.5\n", "\ufeff# mine\r\n\r\n0,1,2.5\r\n,,\r\n", "[0, 1, 2.5]", "0;1;25e-1"]
)
def test_starting_codes_come_from_a_file_too(text, tmp_path):
    (path := tmp_path / "codes.txt").write_bytes(text.encode())
    solver, problem = f"de:start_from={path}", Problem(distance, space=Reals(0, 3, 3))
    assert run(solver, problem, budget=1).genes == (0, 1, 2.5)
    before = evomind.make_solver(solver).identity(problem)
    path.write_text("0 1 2")
    assert evomind.make_solver(solver).identity(problem) != before


def test_starting_codes_are_never_dropped_in_silence(tmp_path):
    class Deaf(evomind.Algorithm):
        def evolve(self, search):
            yield search.evaluate(search.random(5))

    (path := tmp_path / "codes.txt").write_text("1 1\n0,5;1,5")
    problem, plain = Problem(sum, space=Space(2, 2)), evomind.make_solver("one-plus-one")
    for make, message in [
        (lambda: plain.with_settings(start_from=[[0, 1], [1, 1]]), "2 codes, but .* with 1"),
        (lambda: plain.with_settings(start_from=[[0, 2]]), "code 1: the code .* holds 2"),
        (lambda: plain.with_settings(start_from=[]), "holds none"),
        (lambda: plain.with_settings(start_from=path), "line 2: '0,5;1,5' is no code"),
        (lambda: Deaf(start_from=[1, 1]), "search.initial"),
        (lambda: Climber(start_from=[[1, 1]] * 9), "9 codes, but evolve.* takes 8"),
    ]:
        with pytest.raises(InputError, match=message):
            run(make(), problem)


def test_a_fitness_that_falls_through_decades_is_drawn_on_a_log_scale():
    for problem, scale in {"sphere:length=2": "log", "queens:length=6": "linear"}.items():
        results = evomind.benchmark(problem, "ga", runs=2)
        assert evomind.plot_fixed_budget(results).get_yscale() == scale
        assert evomind.plot_convergence(results).get_yscale() == scale
        targets = evomind.plot_fixed_target(results)
        assert (targets.get_xscale(), targets.xaxis_inverted()) == (scale, True)
