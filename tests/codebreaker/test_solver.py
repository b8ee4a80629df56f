import itertools
import tracemalloc

import numpy as np
import pytest

import evomind
from evomind import Feedback, Game, GeneticSolver
from evomind.algorithms.evolution import interpreted
from evomind.operators.catalog import BUILT_IN
from tests.codebreaker.helpers import count_distances
from tests.naive import game as naive

SMALL = {"population": 20, "budget": 200, "probes": 0}
OPERATORS = [
    {slot: name}
    for slot, named in (BUILT_IN | {"evaluate": ["distance", "match-distance"]}).items()
    for name in named
    if slot == "evaluate" or named[name].suits(evomind.Space(4, 6))
]
DEVICES = [
    {"repair": True},
    {"warm_start": True},
    {"choice": "random"},
    {"elitism": 1},
]


@pytest.mark.parametrize("setting", OPERATORS + DEVICES, ids=str)
@pytest.mark.parametrize("board", ["3x4", "3x5-norepeat"])
def test_without_probes_every_guess_is_consistent(board, setting):
    game = Game.parse(board)
    record = evomind.solve(game, GeneticSolver(**SMALL | setting), secret="432")
    turns = [(game.parse_code(each.guess), (each.black, each.white)) for each in record.turns]
    assert record.solved
    assert not any(naive.distance(guess, turns[:i]) for i, (guess, _) in enumerate(turns))


@pytest.mark.parametrize(
    "solver", ["ga:budget=900", "ga:preset=frugal,budget=500", "berghman:generations=3"]
)
def test_every_fitness_computation_is_counted(monkeypatch, solver):

    measured = count_distances(monkeypatch)
    with interpreted():
        assert evomind.solve("3x6", solver, secret="654").evaluations == sum(measured) > 0


def search(history, **settings):
    game = Game()
    player = GeneticSolver(**SMALL | {"elitism": 0, "interval": 1} | settings).start(
        game, np.random.default_rng(0)
    )
    player.trace = []
    for guess, feedback in history:
        player.observe(game.parse_code(guess), Feedback(*feedback))
    return player.guess(), player


def test_a_turn_ends_at_its_candidates_its_budget_or_its_patience():
    history = [("1122", (1, 0))]
    assert len(search(history, candidates=5, budget=10**6)[1].candidates) == 5
    assert search(history, candidates=1000, budget=200)[1].evaluations == 200
    trace = search(history, candidates=1000, budget=10**6, patience=60)[1].trace
    assert [row.candidates == trace[-1].candidates for row in trace[-5:]] == [False] + [True] * 4


def test_a_turn_without_a_consistent_code_goes_on_to_the_limit():
    guess, player = search([("1111", (0, 0)), ("1112", (3, 0))], limit=6000, repair=True)
    assert player.evaluations == 6000
    assert evomind.Distance("4x6", [("1111", (0, 0)), ("1112", (3, 0))])(guess) == (2,)
    generations = [row.generation for row in player.trace]
    assert generations[:201] == list(range(201))
    assert generations[-1] == 299
    assert len(generations) < 240


def test_stagnation_restarts_a_population_that_cannot_change():
    frozen = {"mutation": 0, "swap": 0, "inversion": 0, "crossover": 0, "limit": 2000}
    history = [("1111", (0, 0)), ("1112", (3, 0))]
    assert search(history, **frozen, stagnation=0)[1].trace[-1].diversity == 0
    assert max(row.diversity for row in search(history, **frozen, stagnation=5)[1].trace[50:]) > 0.7


def test_a_trace_describes_the_population_and_changes_nothing():
    history, solver = [("1122", (1, 0))], GeneticSolver(**SMALL)
    first = next(solver.with_settings(elitism=0).generations("4x6", history))
    record = evomind.solve("4x6", solver.with_settings(opener="1122"), secret="1345", trace=True)
    pairs = itertools.combinations(first.genes, 2)
    diversity = np.mean([one != other for one, other in pairs])
    expected = (2, 0, 20, first.fitness.min(), first.fitness.mean(), diversity)
    assert record.trace[0][:6] == pytest.approx(expected)
    untraced = evomind.solve("4x6", solver.with_settings(opener="1122"), secret="1345")
    assert (untraced.turns, untraced.trace) == (record.turns, ())


def test_settings_override_the_preset():
    resolved = GeneticSolver(preset="strong", population=77).resolve(Game(5, 8))
    for_problems = {"alpha", "eta", "mate.eta", "mutate.eta", "sigma", "start_from"}
    assert set(resolved) == set(GeneticSolver.describe()) - for_problems
    assert (resolved["population"], resolved["replace"], resolved["opener"]) == (
        77,
        "crowding",
        "11223",
    )


@pytest.mark.slow
@pytest.mark.parametrize("board", ["8x12", "16x2", "2x26", "12x12-norepeat", "16x26"])
def test_large_boards_are_solved_in_little_memory(board):
    evomind.solve("5x8")  # compiles
    tracemalloc.start()
    record = evomind.solve(board)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert record.solved
    assert peak < 50e6


@pytest.mark.slow
def test_the_strong_preset_finds_every_consistent_code():
    game = Game(5, 6)
    history = [((0, 0, 1, 2, 3), Feedback(1, 2)), ((4, 1, 0, 5, 5), Feedback(0, 2))]
    player = GeneticSolver(preset="strong", patience=20_000).start(game, np.random.default_rng(0))
    for played in history:
        player.observe(*played)
    player.guess()
    found = set(map(tuple, player.candidates.tolist()))
    assert found == set(naive.consistent_codes(game, history))


def test_patience_never_ends_a_turn_before_its_finds_are_collected():
    _, player = search([("1122", (1, 0))], interval=5, patience=1, candidates=1000, budget=10**6)
    first = len(player.candidates)
    player.observe((0, 2, 3, 3), Feedback(0, 1))
    player.guess()
    assert first > 0
    assert (player.trace[-1].generation + 1) % 5 == 0


def test_berghman_collects_for_a_whole_lifetime_after_a_restart():
    solver = evomind.make_solver("berghman:generations=3,candidates=1000")
    trace = evomind.solve("5x6", solver, trace=True).trace
    lengths = {row.turn: row.generation + 1 for row in trace}.values()
    assert max(lengths) > 3
    assert [length % 3 for length in lengths] == [0] * len(lengths)


@pytest.mark.parametrize(
    "turn", [((9, 0, 0, 0), (1, 0)), ((0,) * 8, (1, 0)), ("1122", (4, 1)), ("1122", 1, 0), "1122"]
)
def test_a_bad_turn_never_reaches_a_kernel(turn):
    with pytest.raises(evomind.InputError):
        evomind.Distance("4x6", [turn])
