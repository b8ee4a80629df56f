import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import evomind
from evomind.games.enumeration import all_codes
from evomind.games.rules import Game
from evomind.games.scoring import encode, feedbacks_by_outcome, outcomes_against, score_codes
from tests.naive import game as naive
from tests.strategies import codes, games

SMALL_BOARDS = ["1x1", "1x6", "5x1", "3x4", "6x2", "3x5-norepeat", "4x4-norepeat", "3x4-blacks"]


@pytest.mark.parametrize(
    ("secret", "guess", "feedback"),
    [
        ("ABCD", "ABCD", (4, 0)),
        ("ABCD", "CDBA", (0, 4)),
        ("ABCD", "ABDC", (2, 2)),
        ("AABC", "ADFE", (1, 0)),
        ("AABC", "ADFA", (1, 1)),
        ("AABC", "DFAA", (0, 2)),
        ("AABC", "DEFA", (0, 1)),
    ],
)
def test_published_examples(secret, guess, feedback):
    assert evomind.score(Game(symbols="ABCDEF"), secret, guess) == feedback


def assert_kernels_match_twin(game, secrets, guess):
    expected = [naive.score(secret, guess) for secret in secrets]
    if not game.whites:
        expected = [(black, 0) for black, _ in expected]
    assert [score_codes(secret, guess, game.whites) for secret in secrets] == expected
    bitsets = encode(np.array(secrets, np.uint8), game.colors, game.whites)
    feedbacks = feedbacks_by_outcome(game.pegs)
    outcomes = outcomes_against(guess, bitsets, game.colors, game.whites)
    assert [feedbacks[i] for i in outcomes] == expected


@pytest.mark.parametrize("board", SMALL_BOARDS)
def test_every_pair_on_small_boards(board):
    game = Game.parse(board)
    secrets = naive.all_codes(game)
    for guess in secrets:
        assert_kernels_match_twin(game, secrets, guess)


@given(st.data(), games())
def test_random_pairs_on_any_board(data, game):
    secrets = data.draw(st.lists(codes(game), min_size=1, max_size=8))
    for guess in secrets:
        assert_kernels_match_twin(game, secrets, guess)


def test_the_fullest_thermometers():
    secrets = [(25,) * n + (0,) * (16 - n) for n in range(17)]
    for guess in secrets:
        assert_kernels_match_twin(Game(16, 26), secrets, guess)
        assert_kernels_match_twin(Game(16, 26, whites=False), secrets, guess)


@pytest.mark.parametrize("board", SMALL_BOARDS)
def test_enumeration_is_in_lex_order(board):
    game = Game.parse(board)
    assert list(map(tuple, all_codes(game).tolist())) == naive.all_codes(game)
