"""The names of games, such as `4x6`, `8x12-blacks-2lies` and `wordle-hard`."""

import re
from typing import Any

from evomind.core.errors import unknown
from evomind.games.notation import MASTERMIND_WORDS

#: Each one's pegs, colors, repeats, and words for a black and a white.
NAMED_BOARDS = {
    "classic": (4, 6, True, MASTERMIND_WORDS),
    "deluxe": (5, 8, True, MASTERMIND_WORDS),
    "bulls-and-cows": (4, 10, False, ("bull", "cow")),
    "baseball": (5, 10, False, ("strike", "ball")),
}
_BOARD = re.compile(r"([0-9]{1,9})-?[x*\u00d7]-?([0-9]{1,9})(-?no-?repeats?)?")
_BLACKS_ONLY = re.compile(r"-?((only-?)?blacks?(-?pegs?)?(-?only)?|no-?whites?)(?=$|-?no)")
_NO_LEADING_ZERO = re.compile(r"-?no-?lead(ing)?-?(zero|0)s?")
_LIES = re.compile(r"-([0-9]{1,9})-?lies?(?=$|-)")
_WORDLE = re.compile(r"wordle(-?hard(-?mode)?)?")
_FORMS = ("", "-norepeat", "-blacks", "-1lie")
_OTHER_NAMES = ("bulls-and-cows-no-leading-zero", "wordle", "wordle-hard")


def read_name(name: str) -> dict[str, Any]:
    """The arguments that a name stands for: of `Game`, or with `hard` of `Game.of_words`."""
    spelling = re.sub(r"[\s,_-]+", "-", name.strip().lower())
    lies = _LIES.search(spelling)
    spelling, rules = _LIES.sub("", spelling, count=1), {"lies": int(lies[1]) if lies else 0}
    if wordle := _WORDLE.fullmatch(spelling):
        return rules | {"hard": bool(wordle[1])}
    if spelling == "fallout":
        return rules | {"hard": False, "rule": "blacks"}
    spelling, no_zero = _NO_LEADING_ZERO.subn("", spelling, count=1)
    spelling, blacks_only = _BLACKS_ONLY.subn("", spelling, count=1)
    rules |= {"whites": not blacks_only, "leading_zero": not no_zero}
    if board := _BOARD.fullmatch(spelling):
        return rules | {"pegs": int(board[1]), "colors": int(board[2]), "repeats": not board[3]}
    if spelling in NAMED_BOARDS:
        keys = ("pegs", "colors", "repeats", "words")
        return rules | dict(zip(keys, NAMED_BOARDS[spelling], strict=True))
    raise unknown(
        "game", name, [*(f"PEGSxCOLORS{form}" for form in _FORMS), *NAMED_BOARDS, *_OTHER_NAMES]
    )


def board_names(
    pegs: int, colors: int, repeats: bool, words: tuple[str, str], whites: bool, leading_zero: bool
) -> tuple[str, str]:
    """A board's name by its rules alone, and the one that it goes by."""
    board = f"{pegs}x{colors}{'' if repeats else '-norepeat'}"
    titles = {rules: name for name, rules in NAMED_BOARDS.items() if MASTERMIND_WORDS not in rules}
    variant = "-blacks" * (not whites) + "-no-leading-zero" * (not leading_zero)
    return board + variant, titles.get((pegs, colors, repeats, words), board) + variant
