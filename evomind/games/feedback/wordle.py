"""Wordle's marks, and what its hard mode asks of the next guess."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from evomind.core.arrays import Bytes, Flags, Floats, Genes
from evomind.core.jit import kernel
from evomind.games.feedback.rule import Rule
from evomind.games.notation import Answer, Code

GRAY, YELLOW, GREEN = range(3)


@dataclass(frozen=True)
class Wordle(Rule):
    """A mark for each letter: greens first, then yellows from the left while copies remain."""

    letters: int

    @property
    def width(self) -> int:
        return self.letters

    def fill(self, guesses: Genes, columns: Bytes, out: Floats) -> None:
        mark_letters(guesses, columns, out)

    def format(self, answer: Answer) -> str:
        return "".join(".yg"[int(mark)] for mark in answer)


def uses_hints(words: Genes, guess: Code, marks: Answer) -> Flags:
    """Which words keep each green in place, and hold each letter as often as it was shown."""
    greens = [place for place, mark in enumerate(marks) if mark == GREEN]
    kept = (words[:, greens] == np.array(guess)[greens]).all(axis=1)
    shown = Counter(letter for letter, mark in zip(guess, marks, strict=True) if mark != GRAY)
    for letter, copies in shown.items():
        kept &= (words == letter).sum(axis=1) >= copies
    return np.asarray(kept)


@kernel
def mark_letters(guesses: Genes, columns: Bytes, out: Floats) -> None:
    """The kernel of `Wordle.fill`. Its loops over words vectorize."""
    letters, count = columns.shape
    spare = np.empty(count, np.int8)
    for guess in range(len(guesses)):
        for place in range(letters):
            letter = guesses[guess, place]
            # The word's copies of the letter, less those that greens and earlier yellows take.
            spare[:] = 0
            for other in range(letters):
                if guesses[guess, other] != letter:
                    for word in range(count):
                        spare[word] += columns[other, word] == letter
                elif other < place:
                    for word in range(count):
                        spare[word] -= columns[other, word] != letter
            for word in range(count):
                is_green = columns[place, word] == letter
                out[guess, place, word] = GREEN if is_green else YELLOW * (spare[word] > 0)
