import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import evomind
from evomind.baselines.board import Board
from evomind.games.enumeration import all_codes
from evomind.games.rules import Feedback, Game
from tests.naive import game as naive
from tests.strategies import codes, games


def play(game, solver, secret):
    return [turn.guess for turn in evomind.solve(game, solver, secret=secret).turns]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("board", "opener", "total", "worst", "example"),
    [
        ("4x6", "1122", 6521, 8, "5622"),
        ("4x6", "3456", 6070, 8, "4234"),
        ("5x8", "11122", 223941, 12, "76588"),
        ("5x8", "45678", 195133, 9, "52451"),
    ],
)
def test_checked_totals(board, opener, total, worst, example):
    game = Game.parse(board)
    secrets = all_codes(game)[:, ::-1]
    solver = evomind.make_solver(f"swaszek:opener={opener},order=colex")
    guesses = solver.tree(game).play(secrets).guesses
    assert (guesses.sum(), guesses.max()) == (total, worst)
    assert game.format_code(secrets[guesses.argmax()]) == example


@given(st.data(), games(3, 4), st.sampled_from(["lex", "colex"]), st.booleans())
def test_follows_the_rule_after_any_guesses(data, game, order, wraps):
    key = (lambda code: code) if order == "lex" else (lambda code: code[::-1])
    secret = data.draw(codes(game))
    guesses = data.draw(st.lists(codes(game), min_size=1, max_size=2))
    history = [(guess, Feedback(*naive.score(secret, guess))) for guess in guesses]
    player = evomind.make_solver(f"swaszek{'-next' * wraps}:order={order}").start(game, None)
    for turn in history:
        player.observe(*turn)
    possible = sorted(naive.consistent_codes(game, history), key=key)
    later = [code for code in possible if wraps and key(code) > key(guesses[-1])]
    assert player.guess() == (later or possible)[0]


@pytest.mark.parametrize(
    ("board", "opener"),
    [("4x6", "1122"), ("5x3", "11122"), ("1x4", "1"), ("3x1", "111"), ("3x5-norepeat", "123")],
)
def test_default_opener(board, opener):
    assert play(board, "swaszek", opener) == [opener]


def test_random_choice_is_uniform_over_the_possible_codes():
    game, rng = Game(2, 4), np.random.default_rng(0)
    player = evomind.make_solver("swaszek-random").start(game, rng)
    player.observe((0, 0), Feedback(1, 0))
    drawn = [player.guess() for _ in range(1200)]
    possible = naive.consistent_codes(game, [((0, 0), (1, 0))])
    assert set(drawn) == set(possible)
    assert all(150 < drawn.count(code) < 250 for code in possible)


@given(games(4, 5), st.sampled_from(["lex", "colex"]))
def test_ranks_invert_the_listing(game, order):
    board = Board(game, order)
    assert board.ranks(board.codes).tolist() == list(range(game.size))
