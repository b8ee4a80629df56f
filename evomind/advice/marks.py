"""Wordle's marks and the numbers of a user's rule, as people type and paste them."""

import re
import unicodedata

from evomind.core.errors import InputError, quote
from evomind.games.feedback.wordle import GRAY, GREEN, YELLOW, Wordle
from evomind.games.rules import Answer, Code, Game

#: The feedback on the secret itself, under a rule whose answers do not show that.
WON = "win"
WIN_WORDS = {WON, "won", "correct", "solved", "home run", "홈런", "정답"}

_MARKS = {
    **dict.fromkeys(["gray", "grey", "black", *".bx-_0\u00b7\u2013⬛⬜"], GRAY),
    **dict.fromkeys(["yellow", *"y1🟨🟦"], YELLOW),  # blue and orange in high contrast
    **dict.fromkeys(["green", *"g2🟩🟧"], GREEN),
}
# Chat programs copy a square as its name.
_SQUARE_NAME = re.compile(r":?(?:large_)?(black|white|yellow|green)_(?:large_)?square:")
_MARK = re.compile(r"gr[ae]y|black|yellow|green|[^\s,;/|\"'`()\[\]\ufe0e\ufe0f]")
_NUMBER = re.compile(r"[-+]?(?:[0-9]{1,18}\.?[0-9]{0,18}|\.[0-9]{1,18})(?:e[-+]?[0-9]{1,2})?")


def is_win(game: Game, guess: Code, answer: Answer) -> bool:
    """Whether a turn says that its guess is the secret."""
    return bool(answer == (game.rule.score(guess, guess) if game.rule.tells_wins else WON))


def read_answer(game: Game, written: Answer) -> Answer:
    """The answer that text spells, or that a Python value is."""
    is_wordle = isinstance(game.rule, Wordle)
    if not isinstance(written, str):
        answer = game.check_feedback(written)
        if is_wordle and not {*answer} <= {GRAY, YELLOW, GREEN}:
            raise InputError(f"a mark is 0, 1 or 2 for gray, yellow or green, unlike {answer}")
        return answer
    text = unicodedata.normalize("NFKC", written).casefold().strip()
    if text.rstrip(".!") in WIN_WORDS:
        return (GREEN,) * game.pegs if is_wordle else WON
    if is_wordle:
        return _read_marks(game, text)
    parts = re.findall(r"[^\s,;/|\"'()\[\]]+", text)
    if len(parts) != game.rule.width or not all(map(_NUMBER.fullmatch, parts)):
        raise InputError(f"cannot read the feedback {quote(written)}; {how_to_write(game)}")
    return game.rule.from_numbers(list(map(float, parts)))


def how_to_write(game: Game) -> str:
    """Advice on typing a feedback."""
    if isinstance(game.rule, Wordle):
        return f"write {example(game)}, with g for green, y for yellow and a dot for gray"
    return f"write the rule's answer, such as {example(game)}, or {WON}"


def example(game: Game) -> str:
    """A feedback as it is typed."""
    if game.counts_pegs:
        return "1,0" if game.whites else "1"
    if isinstance(game.rule, Wordle):
        return "..y.g".rjust(game.pegs, ".")[-game.pegs :]
    return ",".join("1" * game.rule.width)


def _read_marks(game: Game, text: str) -> Answer:
    if text in ("none", "nothing"):
        return (GRAY,) * game.pegs
    text = _SQUARE_NAME.sub(r" \1 ", text).replace("white", "gray")
    marks = _MARK.findall(text.replace("\u2014", "--"))  # as a phone corrects two dashes
    if stranger := next((mark for mark in marks if mark not in _MARKS), None):
        raise InputError(f"{quote(stranger)} in {quote(text)} is no mark; {how_to_write(game)}")
    if len(marks) != game.pegs:
        cause = "; a spreadsheet may have dropped its leading zeros" * text.isdecimal()
        raise InputError(f"{quote(text)} has {len(marks)} marks for {game.pegs} letters{cause}")
    return tuple(_MARKS[mark] for mark in marks)
