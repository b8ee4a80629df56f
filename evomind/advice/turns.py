"""The turns of a person's game, from text or from Python values, split into guess and feedback."""

import numbers
import re
import unicodedata
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from evomind.advice.feedback import is_feedback
from evomind.advice.marks import example, read_answer
from evomind.core.errors import InputError, quote, whole_number
from evomind.core.parsing import naming
from evomind.games.referee import Turn
from evomind.games.rules import Answer, Code, Feedback, Game

MAX_TURNS = 1_000
MAX_TURN_TEXT = 1_000

#: `"1122=1,0"`, `("1122", "1b")`, `("1122", (1, 0))`, `("1122", 1, 0)` or a recorded turn.
TurnLike = str | Turn | Sequence[Any]

_ARROW = re.compile(r"[-=]*>|[=\u2192\u21d2]")
_LABELED_COUNT = re.compile(r"[^\W\d]{3}=[0-9]")  # the "=" of "black=1" ends no guess
_FIELD = re.compile(r"""[^\s,;:|/"'()\[\]]+""")
_NUMBERING = re.compile(
    r"(?:(?:turn|guess|try|round|move)\s*#?|#)\s*[0-9]+(?:\s*[.):]?\s+|[,;|]\s*)"
    r"|[0-9]+[.):]\s+(?![0-9][.):])"
    r"|[-*\u2022]\s+",
    re.IGNORECASE,
)
# Before a guess spelled "1 1 2 2", a bare number is more likely a peg too many.
_BARE_NUMBERING = re.compile(r"^[0-9]{1,3}[\s,;|]+(?=[^\s0-9,;|]|[0-9]{2})")


class WrittenTurn(NamedTuple):
    """A turn whose feedback may still be text, since its meaning can depend on the other turns."""

    guess: Code
    feedback: Answer
    place: str = ""  #: for messages, such as "turn 2" or "game.csv, line 3"


def parse_turns(
    game: Game, turns: str | Iterable[TurnLike], earlier: Iterable[WrittenTurn] = ()
) -> list[WrittenTurn]:
    """The `earlier` turns and then the given ones. An error names the turn, counted from 1."""
    written = list(earlier)
    if isinstance(turns, str):
        turns = [line for line in turns.splitlines() if line.strip()]
    for turn in turns:
        check_turn_count(len(written) + 1)
        with naming(place := f"turn {len(written) + 1}"):
            written.append(parse_turn(game, turn)._replace(place=place))
    return written


def check_turn_count(count: int) -> None:
    """Refuse a game of more than `MAX_TURNS` turns."""
    if count > MAX_TURNS:
        raise InputError(f"more turns are given than the limit of {MAX_TURNS:,}")


def parse_turn(game: Game, turn: TurnLike) -> WrittenTurn:
    """A legal guess, and a feedback that can be read."""
    match turn:
        case str():
            return make_turn(game, *split_turn(game, turn))
        case Turn():
            return make_turn(
                game, turn.guess, (turn.black, turn.white) if game.counts_pegs else turn.feedback
            )
        case (guess, feedback):
            return make_turn(game, guess, feedback)
        case (guess, black, white):
            return make_turn(game, guess, (black, white))
    raise InputError(f"a turn is a guess and its feedback, such as '1122=1,0', not {quote(turn)}")


def make_turn(game: Game, guess: str | Iterable[int], feedback: object) -> WrittenTurn:
    """A turn from its two halves. The feedback is text, two counts, or without whites one count."""
    code = game.parse_code(guess)
    if not game.counts_pegs:
        return WrittenTurn(code, read_answer(game, feedback))
    match feedback:
        case str() if is_feedback(game, feedback):
            return WrittenTurn(code, feedback)
        case str():
            raise InputError(f"cannot read the feedback {quote(feedback)}; {_how_to_write(game)}")
        case (black, white):
            names = (f"the {word}s" for word in game.words)
            counts = map(whole_number, names, (black, white), (0, 0), [game.pegs] * 2)
            return WrittenTurn(code, Feedback(*counts))
        case numbers.Integral() if not game.whites:
            return make_turn(game, code, (feedback, 0))
    raise InputError(f"a feedback is text or two counts, not {quote(feedback)}")


def _how_to_write(game: Game) -> str:
    black, white = game.words
    if not game.whites:
        return f"write the number of {black}s, such as 2"
    typed = "1A2B" if black == "bull" else f"1{black[0]}2{white[0]}".upper()
    return f"write {black}s and then {white}s, such as 1,2 or {typed}, or none"


def split_turn(game: Game, text: str) -> tuple[Code, str]:
    """The guess that starts a line, after any turn number, and the text of its feedback."""
    if len(text) > MAX_TURN_TEXT:
        raise InputError(f"{quote(text)} is over the limit of {MAX_TURN_TEXT:,} characters")
    line = unicodedata.normalize("NFKC", text).strip()
    numbering = _NUMBERING.match(line)
    # "1122: 1 0" looks numbered too, and a number may also stand unmarked before the guess.
    rests = [line[numbering.end() :], line] if numbering else [line]
    rests.append(_BARE_NUMBERING.sub("", line))
    for rest in rests:
        for guess, tail in _cuts(game, rest):
            feedback = tail.replace('"', "").rstrip(",;| \t").strip()
            if feedback and (code := code_or_none(game, guess)) is not None:
                return code, feedback
    raise _explain(game, line)


def _cuts(game: Game, line: str) -> Iterable[tuple[str, str]]:
    """Where a guess may end: at an arrow, after one field, or after a field for each peg."""
    if (arrow := _ARROW.search(line)) and code_or_none(game, line[: arrow.start()]) is not None:
        yield line[: arrow.start()], line[arrow.end() :]
        return
    if arrow and not _LABELED_COUNT.search(line):
        return
    ends = [field.end() for field in _FIELD.finditer(line)]
    for end in ends[:1] + ends[game.pegs - 1 : game.pegs]:
        rest = re.sub(r"""^["')\]]?[\s,;:|/]*""", "", line[end:])
        if game.counts_pegs or not is_feedback(game, rest):  # a dash may be a mark
            rest = re.sub(r"^-\s+(?=\S)", "", rest)
        # As in "1 2 3 1 0".
        short_of_a_field = game.counts_pegs and game.whites and rest == "0" and end != ends[0]
        if not (short_of_a_field or _ARROW.match(rest)):
            yield line[:end], rest


def code_or_none(game: Game, text: str) -> Code | None:
    """The code that `text` spells, if it spells one."""
    try:
        return game.parse_code(text)
    except InputError:
        return None


def _explain(game: Game, line: str) -> InputError:
    """Why a line is no turn: its guess is bad, or its feedback is missing."""
    if not game.counts_pegs and is_feedback(game, line):
        return InputError(f"{quote(line)} has no guess; write GUESS={line}")
    head = _ARROW.split(line, maxsplit=1)[0].strip()
    fields = _FIELD.findall(head)
    if head == line and fields and code_or_none(game, head) is None:
        head = fields[0] if len(fields) <= game.pegs else " ".join(fields[: game.pegs])
    try:
        game.parse_code(head)
    except InputError as error:
        return error
    turn = f"{head}={example(game)}"
    return InputError(f"{quote(line)} has no feedback; write GUESS=FEEDBACK, such as {turn}")
