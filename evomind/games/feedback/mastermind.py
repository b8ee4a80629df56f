"""Blacks and whites on any board. `games/scoring.py` is their fast form, for small ones."""

import operator
from collections import Counter
from dataclasses import dataclass

import numpy as np

from evomind.core.arrays import Bytes, Floats, Genes
from evomind.core.jit import kernel
from evomind.games.feedback.rule import Rule
from evomind.games.notation import MASTERMIND_WORDS, MAX_COLORS, Answer, Code, Feedback


def score_codes(secret: Code, guess: Code, whites: bool = True) -> Feedback:
    """The feedback between two legal codes of one game. It is the same in either order."""
    black = sum(map(operator.eq, secret, guess))
    if not whites:
        return Feedback(black, 0)
    unmatched = list(secret)
    for color in guess:
        if color in unmatched:
            unmatched.remove(color)
    return Feedback(black, len(secret) - len(unmatched) - black)


@dataclass(frozen=True)
class Mastermind(Rule):
    """Right colors in the right place, and unless `whites` is off, those in a wrong place."""

    whites: bool
    words: tuple[str, str]

    @property
    def width(self) -> int:
        return 2

    def fill(self, guesses: Genes, columns: Bytes, out: Floats) -> None:
        count_pegs(guesses, columns, out, self.whites)

    def score(self, secret: Code, guess: Code) -> Feedback:
        return score_codes(secret, guess, self.whites)

    def from_numbers(self, numbers: list[float]) -> Feedback:
        return Feedback(*map(int, numbers))

    def format(self, answer: Answer) -> str:
        plural = "" if self.words == MASTERMIND_WORDS else "s"
        black, white = (
            f"{count} {word}{'' if count == 1 else plural}"
            for count, word in zip(answer, self.words, strict=True)
        )
        return f"{black}, {white}" if self.whites else black

    def misses(self, guess: Code, colors: int, repeats: bool) -> list[Feedback]:
        """The answers that the other codes of a whole board give to a guess, in order."""
        possible = [
            Feedback(black, white)
            for black in range(len(guess))
            for white in _possible_whites(guess, black, colors, repeats)
        ]
        return possible if self.whites else sorted({Feedback(black, 0) for black, _ in possible})


def _possible_whites(guess: Code, black: int, colors: int, repeats: bool) -> range:
    rest, counts = len(guess) - black, Counter(guess).values()
    if colors == 1:
        return range(0)
    if not repeats:
        return range(max(0, rest + len(guess) - colors), rest + (rest > 1))
    # Most whites: the blacks take the commonest colors. Fewest: they take the rarest.
    commonest = next(top for top in range(rest + 1) if sum(min(top, n) for n in counts) >= rest)
    rarest = max(0, min(counts) - black) if len(counts) == colors else 0
    return range(2 * rarest, min(rest, 2 * (rest - commonest)) + 1, 1 if colors > 2 else 2)


@kernel
def count_pegs(guesses: Genes, columns: Bytes, out: Floats, whites: bool) -> None:
    """The kernel of `Mastermind.fill`. Its loops over codes vectorize."""
    pegs, count = columns.shape
    held = np.zeros((MAX_COLORS if whites else 0, count), np.uint8)
    for peg in range(pegs if whites else 0):
        for code in range(count):
            held[columns[peg, code], code] += 1
    black, matches = np.empty(count, np.uint8), np.empty(count, np.uint8)
    earlier = np.empty(MAX_COLORS, np.uint8)
    for guess in range(len(guesses)):
        black[:], matches[:], earlier[:] = 0, 0, 0
        for peg in range(pegs):
            color = guesses[guess, peg]
            copies = earlier[color]
            earlier[color] += 1
            for code in range(count):
                black[code] += columns[peg, code] == color
            for code in range(count if whites else 0):
                matches[code] += held[color, code] > copies
        for code in range(count):
            out[guess, 0, code] = black[code]
            out[guess, 1, code] = max(matches[code], black[code]) - black[code]
