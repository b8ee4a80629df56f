"""Compiled runs against the same algorithms in the interpreter."""

from dataclasses import replace

import numpy as np
import pytest
from numba.core.runtime import _nrt_python, rtsys

import evomind
from evomind.algorithms.evolution import Evolution, interpreted
from evomind.codebreaker.presets import PRESETS
from evomind.games.scoring import score_codes
from evomind.operators.catalog import BUILT_IN
from evomind.solvers import make_problem
from tests.engine.test_contract import optimize

OPERATORS = [
    f"ga:{slot}={name}"
    for slot, named in BUILT_IN.items()
    for name, operator in named.items()
    if operator.suits(evomind.Space(4, 6))
]
ALGORITHMS = [
    *OPERATORS,
    "ga:population=7,elites=3,stagnation=2,tournament=3",
    "ga:elitism=0.5..0,crossover=0..1,mutation=0.3..0.01,swap=1..0,inversion=0..0.5",
    "ga:select=ranking,ranking=1..2,replace=crowding,temperature=2..0.1,mutation=self-adjusting",
    "ga:select=truncation,truncation=0.9..0.1,mutation=heavy-tailed,swap=0.5..0.1",
    "ga:mutate=single,mutation=self-adjusting,swap=0.3",
    "mu-plus-lambda",
    "mu-comma-lambda:population=3,offspring=9,mutation=self-adjusting",
    "ga:mutate=single,mutation=heavy-tailed",
    "islands:population=6,islands=3,epoch=2",
    "umda:truncation=0.6..0.2",
    "baseball-ga",
    "annealing",
    "random-search:population=40",
    "one-plus-one",
    "one-plus-one:mutation=0.4..0.1",
    "one-plus-one:mutation=self-adjusting",
    "one-plus-one:mutation=heavy-tailed",
    "one-plus-one:resample=true",
    "rls",
    "one-plus-lambda-lambda",
    "p3",
]
TURNS = [
    *(f"ga:preset={name}" for name in PRESETS),
    "ga:evaluate=match-distance,repair=true,carry=false,interval=1,patience=500",
    "ga:warm_start=true,population=30",
    "berghman:generations=5",
    "ga:limit=1,budget=1,population=2",
]
PROBLEMS = ["onemax:length=21,values=3", "leading-ones:length=12", "trap:length=12,block=4"]


def both_ways(play, monkeypatch):
    with interpreted():
        expected = play()
    with monkeypatch.context() as patch:
        patch.setattr(Evolution, "_interpret", lambda _: pytest.fail("this was interpreted"))
        return play(), expected


def played(game, solver):
    """All that a traced game leaves behind."""
    game = evomind.Game.parse(game)
    secret, player = (3, 1, 0, 2, 4)[: game.pegs], solver.start(game, np.random.default_rng(5))
    player.trace, turns = [], []
    while (guess := player.guess()) not in (None, secret):
        turns.append((guess, player.evaluations, player.candidates.tolist()))
        player.observe(guess, score_codes(secret, guess, game.whites))
    curves = [list(point.items()) for point in player.recorded]
    return (
        turns,
        player.evaluations,
        player.choice_scorings,
        player.first_hits,
        player.trace,
        curves,
    )


def ran(solver, problem):
    record = optimize(solver, problem, 3, 1, trace=True)
    return repr((replace(record, seconds=0), record.improvements, record.curves))  # NaN and all


@pytest.mark.parametrize("game", ["5x6", "4x7-norepeat", "3x5-blacks"])
@pytest.mark.parametrize("text", ALGORITHMS + TURNS)
def test_both_ways_play_the_same_game(text, game, monkeypatch):
    solver = evomind.make_solver(text)
    solver = solver if text in TURNS else solver.with_settings(budget=600)
    compiled, expected = both_ways(lambda: played(game, solver), monkeypatch)
    assert compiled == expected
    assert expected[1] > 0


@pytest.mark.parametrize("problem", PROBLEMS)
@pytest.mark.parametrize("text", ALGORITHMS)
def test_both_ways_make_the_same_run(text, problem, monkeypatch):
    solver, problem = evomind.make_solver(text).with_settings(budget=700), make_problem(problem)
    compiled, expected = both_ways(lambda: ran(solver, problem), monkeypatch)
    assert compiled == expected


def test_a_run_that_returns_to_python_many_times_is_the_same(monkeypatch):
    """It outgrows the buffer of the improvements, and reaches many pulses."""
    solver = evomind.make_solver("one-plus-one:budget=2500,stagnation=900")
    for length in (900, 10_000):
        problem = make_problem(f"onemax:length={length}")
        compiled, expected = both_ways(lambda p=problem: ran(solver, p), monkeypatch)
        assert compiled == expected


def test_a_turn_that_returns_to_python_many_times_is_the_same(monkeypatch):
    solver = evomind.GeneticSolver(population=500, budget=250_000, candidates=5000)
    compiled, expected = both_ways(lambda: played("5x5", solver), monkeypatch)
    assert compiled == expected


@pytest.mark.parametrize(
    ("text", "is_compiled"),
    [
        ("islands", True),
        ("ga:mate=deap.tools:cxTwoPoint", False),
        ("ga:mutation=tests.engine.mine:fading", False),
        ("deap", False),
    ],
)
def test_a_run_says_whether_it_was_compiled(text, is_compiled):
    solver = evomind.make_solver(text).with_settings(budget=200)
    record = optimize(solver, make_problem("onemax"), 0, 0)
    assert record.compiled == solver.is_compiled == is_compiled


def test_compiled_runs_free_all_that_they_allocate():
    solvers = [evomind.make_solver(text) for text in ("ga", "islands", "mu-plus-lambda", "umda")]

    def living():
        for solver in solvers:
            evomind.solve("4x6", solver)
        counts = rtsys.get_allocation_stats()
        return counts.alloc - counts.free

    _nrt_python.memsys_enable_stats()
    living()
    assert living() == living()
