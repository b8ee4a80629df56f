import pytest

from evomind.core.errors import InputError
from evomind.games.rules import Feedback, Game


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        ("8x6-blacks", "8x6-blacks"),
        ("8X6 Blacks Only", "8x6-blacks"),
        ("8x6black", "8x6-blacks"),
        ("8x6_no_whites", "8x6-blacks"),
        ("8x6 black-peg", "8x6-blacks"),
        ("4x10-norepeat-blacks", "4x10-norepeat-blacks"),
        ("4x10-blacks-norepeat", "4x10-norepeat-blacks"),
        ("classic-blacks", "4x6-blacks"),
        ("bulls-and-cows-blacks", "bulls-and-cows-blacks"),
    ],
)
def test_spellings(typed, name):
    game = Game.parse(typed)
    assert (game.name, game.whites) == (name, False)
    assert Game.parse(game.name) == game


@pytest.mark.parametrize(
    "typed", ["blacks", "8x6-blacks-blacks", "8x6-whites", "4blacks2x6", "4,6"]
)
def test_other_spellings_are_refused(typed):
    with pytest.raises(InputError):
        Game.parse(typed)


def test_feedback_has_no_whites():
    game = Game(4, 6, whites=False)
    assert game != Game(4, 6)
    assert game.check_feedback((2, 0)) == (2, 0)
    assert game.format_feedback(Feedback(2, 0)) == "2 black"
    with pytest.raises(InputError, match="4x6-blacks tells no whites"):
        game.check_feedback((2, 1))
