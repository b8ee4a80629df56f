"""Codes and feedback as both formats spell them."""

import re
import string

from evomind.core.errors import InputError, quote
from evomind.games.notation import PACKED_COLORS, PACKED_PEGS, Code, Feedback

#: Colors count from 0. Letters, for boards of more than ten colors, are our extension.
DIGITS = (string.digits + string.ascii_uppercase)[:PACKED_COLORS]
_COLORS = {symbol: color for color, digit in enumerate(DIGITS) for symbol in (digit, digit.lower())}
_FEEDBACK = re.compile("(X*)(O*)-*", re.IGNORECASE)


def spell_code(code: Code) -> str:
    """`0012`."""
    return "".join(DIGITS[color] for color in code)


def spell_feedback(feedback: Feedback, pegs: int) -> str:
    """`XOO-`: an X for each black, then an O for each white."""
    return ("X" * feedback.black + "O" * feedback.white).ljust(pegs, "-")


class Speller:
    """Reads the words of one file, and collects its codes. The first word sets the pegs."""

    def __init__(self) -> None:
        self.pegs = 0
        self.codes: set[Code] = set()
        self.whites = False  #: whether any feedback has a white

    def code(self, word: str) -> Code:
        """The code that `word` spells."""
        if not word or not all(symbol in _COLORS for symbol in word):
            raise InputError(f"{quote(word)} is not a code; colors are digits from 0")
        self._check_length(word)
        code = tuple(_COLORS[symbol] for symbol in word)
        self.codes.add(code)
        return code

    def feedback(self, word: str) -> Feedback:
        """The feedback that `word` spells."""
        if not word or not (match := _FEEDBACK.fullmatch(word)):
            raise InputError(f"{quote(word)} is not a feedback such as XOO-")
        self._check_length(word)
        self.whites |= bool(match[2])
        return Feedback(len(match[1]), len(match[2]))

    def _check_length(self, word: str) -> None:
        if len(word) > PACKED_PEGS:
            raise InputError(f"{quote(word)} has more than the limit of {PACKED_PEGS} pegs")
        self.pegs = self.pegs or len(word)
        if len(word) != self.pegs:
            raise InputError(
                f"{quote(word)} should have {self.pegs} pegs; "
                "the file is truncated, or has lost leading zeros"
            )
