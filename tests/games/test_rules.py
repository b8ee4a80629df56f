import contextlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from evomind import Feedback, Game, InputError
from tests.strategies import codes, games

NAMED = Game(4, 6, symbols="red, green, blue, yellow, black, white")


@pytest.mark.parametrize(
    ("typed", "name", "size", "first_symbol"),
    [
        ("1x1", "1x1", 1, "1"),
        (" 4 X 9 ", "4x9", 9**4, "1"),
        ("Classic", "4x6", 1296, "1"),
        ("deluxe", "5x8", 8**5, "1"),
        ("4x10 no repeats", "4x10-norepeat", 5040, "0"),
        ("Bulls and Cows", "bulls-and-cows", 5040, "0"),
        ("baseball", "baseball", 30240, "0"),
        ("16x26", "16x26", 26**16, "A"),
    ],
)
def test_game_names(typed, name, size, first_symbol):
    game = Game.parse(typed)
    assert (game.name, game.size, game.symbols[0]) == (name, size, first_symbol)
    assert Game.parse(game.name) == game


@pytest.mark.parametrize(
    ("name", "symbols", "cause"),
    [
        ("129x6", None, "pegs must be .* 1 to 128, not 129"),
        ("4x65", None, "colors must be .* 1 to 64, not 65"),
        ("0x6", None, "not 0"),
        ("7x6-norepeat", None, "at least 7 colors"),
        ("clasic", None, "did you mean 'classic'"),
        ("4x6", "ABC", "name 3 colors"),
        ("4x3", "ABa", "given twice"),
        ("4x2", "a=b,c", "one word"),
        ("2x4", "light-blue,dark-red", "name 2 colors"),
        ("2x2", "$x_,b", "one word"),
    ],
)
def test_bad_games(name, symbols, cause):
    with pytest.raises(InputError, match=cause):
        Game.parse(name, symbols)


@pytest.mark.parametrize("pegs", [True, 4.0, "4", float("nan"), None, 10**5000], ids=type)
def test_pegs_are_a_whole_number(pegs):
    with pytest.raises(InputError, match="pegs must be a whole number"):
        Game(pegs)


@pytest.mark.parametrize(
    "typed", ["1123", " 1 1 2 3\n", "1,1,2,3", "[1, 1, 2, 3]", "１１２３", "11-23"]
)
def test_codes_as_people_type_them(typed):
    assert Game().parse_code(typed) == (0, 0, 1, 2)


@pytest.mark.parametrize("typed", ["red RED green blue", "r,r,g,blu", "RedRedGreenBlue"])
def test_color_names(typed):
    assert NAMED.format_code(NAMED.parse_code(typed)) == "red red green blue"


@pytest.mark.parametrize(
    ("game", "code", "cause"),
    [
        (Game(), "123", "has 3 pegs"),
        (Game(), "1237", "holds '7'"),
        (Game(), [0, 1, 2, 6], "holds 6"),
        (Game(), [0, 1, 2, -1], "holds -1"),
        (Game(), [0, 1, 2, 0.5], "holds 0.5"),
        (Game(), 1234, "not 1234"),
        (Game(), "1" * 10**6, "far longer"),
        (Game.parse("bulls-and-cows"), "4456", "repeats 4"),
        (NAMED, "red red green b", "holds 'b'"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_bad_codes(game, code, cause):
    with pytest.raises(InputError, match=cause):
        game.parse_code(code)


@pytest.mark.parametrize("feedback", [(5, 0), (2, 3), (-1, 0), (1,), 3, ("1", "2")])
def test_feedback_must_fit_the_board(feedback):
    with pytest.raises(InputError):
        Game().check_feedback(feedback)


def test_each_game_has_its_own_words():
    names = ["4x6", "bulls-and-cows", "baseball"]
    assert [Game.parse(name).format_feedback(Feedback(1, 2)) for name in names] == [
        "1 black, 2 white",
        "1 bull, 2 cows",
        "1 strike, 2 balls",
    ]


@given(st.data(), games())
def test_a_written_code_reads_back(data, game):
    code = data.draw(codes(game))
    assert game.parse_code(game.format_code(code).lower()) == code


@given(st.text(), st.text(min_size=6, max_size=6) | st.text(), st.text("1234 ,rgb") | st.text())
def test_any_text_is_read_or_refused(name, symbols, code):
    with contextlib.suppress(InputError):
        assert Game.parse(name).size >= 1
    with contextlib.suppress(InputError):
        game = Game(symbols=symbols)
        assert game.parse_code(game.format_code((0, 1, 4, 5))) == (0, 1, 4, 5)
    for game in (Game(), NAMED):
        with contextlib.suppress(InputError):
            assert len(game.parse_code(code)) == 4


@pytest.mark.parametrize(
    ("word", "cause"),
    [
        ("cat", "the word 'cat' has 3 letters, but wordle has 5"),
        ("a", "has 1 letter,"),
        ("a" * 10**5, "far longer than 5 letters"),
        ("cr4ne", "not one of this game's letters: A B .* Z$"),
    ],
    ids=["short", "single", "huge", "digit"],
)
def test_errors_about_words_speak_of_letters(word, cause):
    with pytest.raises(InputError, match=cause):
        Game.parse("wordle").parse_code(word)
