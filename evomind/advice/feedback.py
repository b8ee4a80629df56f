"""One feedback as people write it: `1,2`, `1b2w`, `XOO-`, `1A2B`, `1 bull 2 cows` and more."""

import enum
import re
import unicodedata
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from evomind.advice.marks import WIN_WORDS, read_answer
from evomind.core.errors import InputError
from evomind.games.rules import Feedback, Game

MAX_FEEDBACK_TEXT = 200


class _Peg(enum.Enum):
    BLACK = enum.auto()
    WHITE = enum.auto()
    MISS = enum.auto()


_BLACK, _WHITE, _MISS = _Peg

_WORDS = {
    **dict.fromkeys(["black", "red", "bull", "strike", "스트라이크", "스트", "●", "⚫"], _BLACK),
    **dict.fromkeys(["white", "cow", "ball", "볼", "○", "⚪"], _WHITE),
    **dict.fromkeys(["out", "아웃"], _MISS),
}
# A letter means something only within a notation: B is a black, a bull, a cow or a ball.
NOTATIONS = {
    "bw": {"b": _BLACK, "w": _WHITE},
    "rw": {"r": _BLACK, "w": _WHITE},
    "xo": {"x": _BLACK, "o": _WHITE},
    "bc": {"b": _BLACK, "c": _WHITE},
    "ab": {"a": _BLACK, "b": _WHITE},
    "sb": {"s": _BLACK, "b": _WHITE, "o": _MISS},
}
#: Words that tell which notation a game is written in.
_TELLING_WORDS = {
    **dict.fromkeys(["strike", "ball", "out", "스트라이크", "스트", "볼", "아웃"], "sb"),
    **dict.fromkeys(["black", "white"], "bw"),
}
_NOTHING = {"none", "nothing", "nil", "miss", "zero", "0", "낫싱", "out", "아웃"}
_NUMBER_WORDS = {"no": 0, "zero": 0, "one": 1, "two": 2, "three": 3, "four": 4, "five": 5, "six": 6}

_WRAPPING = " \t\"'`\u2018\u2019\u201c\u201d()[]{}!"
EMPTY_HOLES = re.compile(r"[-._\u00b7\u2013\u2014 ]+")
_PAIR = re.compile(r"([0-9]{1,9})(?:\s*[-,;:/|.]\s*|\s+)([0-9]{1,9})\.?")
_TOKEN = re.compile(
    rf"(?P<number>(?<!^-)[0-9]{{1,9}}(?![0-9])|\b(?:{'|'.join(_NUMBER_WORDS)})\b)"
    rf"|(?P<word>{'|'.join(_WORDS)})(?:s\b)?"
    r"|\b(?:and|pegs?)\b|[-\s,;:/|._=&\u00b7\ufe0f]"
    r"|(?P<other>.)"
)


class Reading(NamedTuple):
    """One thing that a spelling can mean."""

    feedback: Feedback
    outs: int | None = None  #: None unless the spelling counts them


class Spelling(NamedTuple):
    """A feedback's text, and all that it can mean."""

    text: str  #: in lower case, without quotes or brackets
    readings: Mapping[str, tuple[Reading, ...]]  #: by the notations in which it can be read
    labels: frozenset[str] = frozenset()  #: its letters and words


def spell_out(game: Game, text: str) -> Spelling:
    """Read a feedback in every notation. Its `readings` are empty if it is no feedback."""
    if len(text) > MAX_FEEDBACK_TEXT:
        return Spelling(text, {})
    text = unicodedata.normalize("NFKC", text).casefold().strip().strip(_WRAPPING)
    if feedbacks := _without_letters(game, text):
        return Spelling(text, dict.fromkeys(NOTATIONS, tuple(map(Reading, feedbacks))))
    if text == "x" and crosses_out(game):
        readings = {name: (Reading(Feedback(int(name == "xo"), 0)),) for name in NOTATIONS}
        return Spelling(text, readings, frozenset(text))
    terms = _terms(text)
    labels = frozenset(label for label, _ in terms)
    readings = {
        name: (reading,)
        for name, notation in NOTATIONS.items()
        if (reading := _read_in(notation, terms))
    }
    told = {_TELLING_WORDS[label] for label in labels if label in _TELLING_WORDS}
    return Spelling(text, {name: readings[name] for name in told & {*readings}} or readings, labels)


def is_feedback(game: Game, text: str) -> bool:
    """Whether `text` is a feedback in some notation."""
    if game.counts_pegs:
        return bool(spell_out(game, text).readings)
    try:
        return read_answer(game, text) is not None
    except InputError:
        return False


def crosses_out(game: Game) -> bool:
    """Whether this is Bulls and Cows or number baseball, where a lone X says "no match"."""
    return game.words[0] in ("bull", "strike") or (game.colors in (9, 10) and not game.repeats)


def _without_letters(game: Game, text: str) -> list[Feedback]:
    """The meanings of a spelling that is the same in every notation."""
    if text.rstrip(".") in _NOTHING or EMPTY_HOLES.fullmatch(text):
        return [Feedback(0, 0)]
    if text.rstrip(".") in WIN_WORDS:
        return [Feedback(game.pegs, 0)]
    if not game.whites:
        blacks = re.fullmatch(rf"(0|[1-9][0-9]{{0,2}})(?: ?(?:/|of|out of) ?{game.pegs})?\.?", text)
        if blacks:
            return [Feedback(int(blacks[1]), 0)]
    if pair := _PAIR.fullmatch(text):
        return [Feedback(int(pair[1]), int(pair[2]))]
    return _bare_number_readings(game, text) if re.fullmatch("[0-9]{1,2}", text) else []


def _bare_number_readings(game: Game, digits: str) -> list[Feedback]:
    """`12` is a pair, unless the board is wide enough for twelve of one kind."""
    number = int(digits)
    if len(digits) == 1:
        return [Feedback(number, 0), Feedback(0, number)]
    pair = Feedback(*divmod(number, 10))
    return [pair, Feedback(number, 0)] if 10 <= number <= game.pegs else [pair]


def _terms(spelling: str) -> list[tuple[str, int | None]]:
    """Labels with their counts, from `1b 2w` or `b1 w2`, or without counts from `bww`."""
    labels: list[str] = []
    counts: list[int | None] = []
    shape = ""
    for token in _TOKEN.finditer(spelling):
        if number := token["number"]:
            counts.append(int(_NUMBER_WORDS.get(number, number)))
            shape += "n"
        elif label := token["word"] or token["other"]:
            labels.append(label)
            shape += "l"
    if not counts:
        return [(label, None) for label in labels]
    alternates = shape in ("nl" * len(labels), "ln" * len(labels))
    return list(zip(labels, counts, strict=True)) if alternates else []


def _read_in(
    notation: Mapping[str, _Peg], terms: Iterable[tuple[str, int | None]]
) -> Reading | None:
    totals: dict[_Peg, int] = {}
    counted = False
    for label, count in terms:
        peg = _WORDS.get(label) or notation.get(label)
        if peg is None or (count is not None and peg in totals):
            return None
        totals[peg] = totals.get(peg, 0) + 1 if count is None else count
        counted |= count is not None
    if not totals:
        return None
    feedback = Feedback(totals.get(_BLACK, 0), totals.get(_WHITE, 0))
    is_bare_out = not counted and totals == {_MISS: 1}  # it says that nothing matched
    return Reading(feedback, None if is_bare_out else totals.get(_MISS))
