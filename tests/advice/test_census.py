import math
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from evomind.advice import census
from evomind.advice.census import SECOND, take_census
from evomind.advice.suspects import find_suspects
from evomind.games.rules import Feedback, Game
from tests.naive import game as naive
from tests.strategies import codes, games

LARGEST = Game(16, 26)


@st.composite
def positions(draw):
    """A small game, and turns of which some may be scored against another secret."""
    game = draw(games(max_pegs=4, max_colors=5))
    secret, other = draw(codes(game)), draw(codes(game))
    guesses = draw(st.lists(codes(game), max_size=5))
    scorers = [draw(st.sampled_from([secret, secret, other])) for _ in guesses]
    history = [(g, Feedback(*naive.score(s, g))) for g, s in zip(guesses, scorers, strict=True)]
    return game, history


def honest_history(game, turns, seed=0):
    rng = random.Random(seed)
    draw = rng.choices if game.repeats else rng.sample
    secret, *guesses = (tuple(draw(range(game.colors), k=game.pegs)) for _ in range(turns + 1))
    return secret, [(guess, Feedback(*naive.score(secret, guess))) for guess in guesses]


def fitting_blacks(game, history):
    return [
        code
        for code in naive.all_codes(game)
        if all(naive.score(code, guess)[0] == black for guess, (black, _) in history)
    ]


def spelled(*turns):
    return [(LARGEST.parse_code(guess), Feedback(*feedback)) for guess, *feedback in turns]


@given(positions(), st.sampled_from([1, 3, 1000]))
def test_counts_and_lists_what_enumeration_does(position, listed):
    game, history = position
    expected = naive.consistent_codes(game, history)
    found = take_census(game, history, SECOND, listed=listed, counting=True)
    assert found.count == len(expected)
    assert len(set(found.codes)) == min(listed, len(expected))
    assert set(found.codes) <= set(expected)


@given(positions())
def test_suspects_are_the_turns_that_one_correction_mends(position):
    game, history = position
    if naive.consistent_codes(game, history):
        return
    expected = {}
    for index, (guess, _) in enumerate(history):
        if fitting := naive.consistent_codes(game, history[:index] + history[index + 1 :]):
            expected[index + 1] = sorted({naive.score(code, guess) for code in fitting})
    suspects, complete = find_suspects(game, history)
    assert complete
    assert {suspect.turn: list(suspect.corrections) for suspect in suspects} == expected


@given(positions())
def test_counts_and_suspects_where_only_blacks_are_told(position):
    game = Game(position[0].pegs, position[0].colors, repeats=position[0].repeats, whites=False)
    history = [(guess, Feedback(black, 0)) for guess, (black, _) in position[1]]
    expected = fitting_blacks(game, history)
    found = take_census(game, history, SECOND, listed=1000, counting=True)
    assert (found.count, sorted(found.codes)) == (len(expected), expected)
    if not expected:
        mended = {}
        for index, (guess, _) in enumerate(history):
            if others := fitting_blacks(game, history[:index] + history[index + 1 :]):
                mended[index + 1] = sorted({(naive.score(code, guess)[0], 0) for code in others})
        suspects, complete = find_suspects(game, history)
        assert complete
        assert {suspect.turn: list(suspect.corrections) for suspect in suspects} == mended


@pytest.mark.parametrize("board", ["5x7-norepeat-blacks", "6x6-norepeat-blacks", "7x3-blacks"])
def test_counts_by_blacks_on_boards_with_more_pegs(board):
    game = Game.parse(board)
    history = [(guess, Feedback(black, 0)) for guess, (black, _) in honest_history(game, 4)[1]]
    for turns in range(1, 5):
        found = take_census(game, history[:turns], SECOND, counting=True)
        assert found.count == len(fitting_blacks(game, history[:turns]))


def test_counts_by_blacks_follow_the_formula_on_a_large_board():
    history = [(tuple(range(12)), Feedback(3, 0))]
    counted = take_census(Game.parse("12x12-blacks"), history, SECOND, counting=True)
    assert counted.count == math.comb(12, 3) * 11**9
    counted = take_census(Game.parse("12x12-norepeat-blacks"), history, SECOND, counting=True)
    assert counted.count == math.comb(12, 3) * round(math.factorial(9) / math.e)  # derangements


def test_pausing_changes_nothing(monkeypatch):
    game = Game(5, 6)
    _, history = honest_history(game, 2)
    whole = take_census(game, history, SECOND, listed=7, counting=True)
    monkeypatch.setattr(census, "_SLICE", 1)
    assert take_census(game, history, SECOND, listed=7, counting=True) == whole


@pytest.mark.parametrize("game", [LARGEST, Game(16, 26, repeats=False)])
def test_counts_past_64_bits(game):
    assert take_census(game, [], SECOND, counting=True).count == game.size


def test_counts_by_formula_on_the_largest_board():
    history = spelled(("A" * 16, 3, 0))
    assert take_census(LARGEST, history, SECOND, counting=True).count == math.comb(16, 3) * 25**13


@pytest.mark.slow
@pytest.mark.parametrize("board", ["6x7", "5x9-norepeat", "9x3", "16x2"])
def test_counts_on_boards_with_more_pegs(board):
    game = Game.parse(board)
    _, history = honest_history(game, 4)
    fitting = naive.all_codes(game)
    for turns, turn in enumerate(history, 1):
        fitting = [code for code in fitting if naive.distance(code, [turn]) == 0]
        assert take_census(game, history[:turns], SECOND, counting=True).count == len(fitting)


@pytest.mark.slow
def test_the_classes_of_a_guess_add_up_to_the_board():
    game, guess = Game(8, 12), (0, 0, 1, 1, 2, 2, 3, 4)
    feedbacks = [Feedback(b, w) for b in range(9) for w in range(9 - b)]
    counts = [take_census(game, [(guess, f)], SECOND, counting=True).count for f in feedbacks]
    assert sum(counts) == game.size


@pytest.mark.slow
@pytest.mark.parametrize(
    "turns",
    [
        [("ABCDEFGHIJKLMNOP", 2, 3), ("ABCDEFGHIJKLMNOP", 3, 2)],
        [("ABCDEFGHIJKLMNOP", 9, 0), ("BCDEFGHIJKLMNOPQ", 9, 0)],
        [("ABCDEFGHIJKLMNOP", 2, 5), ("ABCDEFGHIJKLMNOU", 3, 3)],
        [("ABCDEFGHIJKLMNOP", 6, 2), ("BCDEFGHIJKLMNOPQ", 6, 2), ("CDEFGHIJKLMNOPQR", 6, 2)],
    ],
)
def test_proves_short_contradictions_on_the_largest_board(turns):
    assert take_census(LARGEST, spelled(*turns), 10 * SECOND).count == 0


@pytest.mark.slow
@pytest.mark.parametrize("board", ["16x26", "16x26-norepeat", "16x6"])
def test_finds_the_typo_in_a_long_game(board):
    game = Game.parse(board)
    secret, history = honest_history(game, 36)
    assert take_census(game, history, SECOND, counting=True).codes == (secret,)
    guess, truth = history[4]
    history[4] = guess, Feedback(truth.black + 1, truth.white)
    assert take_census(game, history, SECOND).count == 0
    suspects, complete = find_suspects(game, history)
    assert complete
    assert truth in {suspect.turn: suspect.corrections for suspect in suspects}[5]


def test_a_spent_budget_proves_nothing():
    history = [((0, 1, 2, 3), Feedback(1, 1))] * 2
    assert take_census(Game(), history, 1).count is None
    assert find_suspects(Game(), [*history, ((0, 1, 2, 3), Feedback(1, 2))], budget=10) == (
        (),
        False,
    )
