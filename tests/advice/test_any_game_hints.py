"""Hints and play in Wordle, with lies, and under a user's rule."""

import numpy as np
import pytest

import evomind
from evomind import Game, InputError
from evomind.advice.census import SECOND
from evomind.advice.counting import _with_lies, find_fitting
from evomind.cli.views.hint import describe_hint
from evomind.games.referee import Referee
from tests.games.examples import HARD, JOTTO, OTHERS, TRICKY, WORDLE
from tests.naive.game import wordle_marks

LEFT = tuple(word for word in TRICKY if wordle_marks(word, "SALET") == (0, 0, 0, 0, 2))


@pytest.mark.parametrize(
    "turn",
    [
        *(f"salet={marks}" for marks in ["....g", "BBBBG", "xxxxg", "----g", "00002", "….g"]),
        *("salet=⬛⬛⬛⬛🟩", "salet ⬜️⬜️⬜️⬜️🟧"),
        "SALET - - - - g",
        "1. salet -> gray grey gray gray green",
        "salet " + ":black_large_square:" * 4 + ":large_green_square:",
        ("salet", (0, 0, 0, 0, 2)),
    ],
)
def test_wordle_feedback_as_people_type_and_paste_it(turn):
    assert evomind.hint(WORDLE, [turn]).codes == LEFT


@pytest.mark.parametrize(
    ("turn", "message"),
    [
        ("salet=..y.", "4 marks for 5 letters"),
        ("salet=102", "leading zeros"),
        ("salet=..r.g", "'r' in '..r.g' is no mark"),
        ("⬛⬛🟨⬛🟩", "has no guess"),
        ("salet", "such as salet=..y.g"),
    ],
)
def test_bad_wordle_feedback_names_the_cause(turn, message):
    with pytest.raises(InputError, match=message):
        evomind.hint(WORDLE, [turn])


def test_a_history_file_of_wordle(tmp_path):
    (file := tmp_path / "game.csv").write_text("Word,Pattern\nsalet,----g\n")
    assert evomind.hint(WORDLE, history=file).codes == LEFT


def test_the_likely_slip_is_named():
    advice = evomind.hint(WORDLE, ["catch=..y.y", "night=.gggy"])
    assert advice.status == "contradiction"
    assert "turn 2, NIGHT: not .gggy but .gggg" in describe_hint(WORDLE, advice)


def test_an_allowed_word_that_is_no_answer_is_pointed_out():
    marks = wordle_marks(OTHERS[0], "NIGHT"), wordle_marks(OTHERS[0], OTHERS[1])
    advice = evomind.hint(WORDLE, zip(["night", OTHERS[1]], marks, strict=True))
    assert OTHERS[0] in advice.other_words


def test_hard_mode_binds_the_hint_and_the_turns():
    assert evomind.hint(HARD, ["night=.gggg"]).guess.endswith("IGHT")
    assert not evomind.hint(WORDLE, ["night=.gggg"]).guess.endswith("IGHT")
    with pytest.raises(InputError, match="turn 2: in hard mode"):
        evomind.hint(HARD, ["night=.gggg", "catch=..y.y"])


def test_a_win_ends_the_game_under_any_rule():
    assert evomind.hint(WORDLE, ["salet=ggggg"]).status == "solved"
    assert evomind.hint(JOTTO, [f"{OTHERS[3]}=win"]).status == "solved"
    assert evomind.hint(JOTTO, [f"{OTHERS[3]}=2"]).status == "open"


@pytest.mark.slow
def test_hints_survive_a_mistyped_feedback():
    turns = ["1122=1,0", "1344=2,1", "3526=1,2", "1462=1,1"]
    assert evomind.hint("4x6", turns).status == "contradiction"
    assert "3632" in evomind.hint("4x6-1lie", turns).codes
    assert evomind.hint("4x6-1lie", ["1234=3,1"]).remaining == 1295


@pytest.mark.parametrize("name", ["4x6-1lie", "4x5-3lies", "4x7-norepeat-blacks-2lies"])
def test_counting_with_lies_agrees_with_listing(name):
    game, rng = Game.parse(name), np.random.default_rng(1)
    referee = Referee(game, (0, 1, 2, 3), rng)
    for _ in range(7):
        referee.answer(tuple(rng.permutation(game.colors)[:4].tolist()))
        listed = find_fitting(game, referee.history, SECOND, listed=2000)
        searched = _with_lies(game, referee.history, 100 * SECOND, 2000)
        assert (searched.count, searched.codes) == (listed.count, listed.codes)


def test_a_review_meets_the_lies_of_its_seed():
    games = ((seed, evomind.solve("3x4-1lie", "entropy", seed=seed)) for seed in range(20))
    lying, record = next(game for game in games if game[1].turns[0].lie)
    guesses = [turn.guess for turn in record.turns]
    review = evomind.review_game("3x4-1lie", record.secret, guesses, seed=lying)
    assert [turn.feedback for turn in review] == [turn.feedback for turn in record.turns]
