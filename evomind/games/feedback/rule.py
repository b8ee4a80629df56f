"""What every rule does: score guesses against codes, many at a time."""

from abc import ABC, abstractmethod
from typing import ClassVar

import numpy as np
from numpy.typing import NDArray

from evomind.core.arrays import Bytes, Flags, Floats, Genes, Words
from evomind.core.errors import InputError, quote
from evomind.core.jit import kernel
from evomind.core.randomness import GOLDEN_GAMMA
from evomind.core.wording import counted
from evomind.games.notation import Answer, Code

#: By guess and code, a number that the codes with one answer to that guess share.
Classes = NDArray[np.uint16]
#: The class of the guess itself, whatever its answer. The others count up from 1.
WIN = 0

_MOST_CLASSES = 2**16 - 1
_NUMBERS_PER_CALL = 2**16  # their block stays in the cache


class Rule(ABC):
    """An answer is some numbers. Two answers lie as far apart as those do, summed."""

    #: Whether an answer shows that the guess was the secret.
    tells_wins: ClassVar[bool] = True

    @property
    def is_compiled(self) -> bool:
        """Whether `fill` runs as machine code."""
        return True

    @property
    @abstractmethod
    def width(self) -> int:
        """How many numbers an answer has."""

    @abstractmethod
    def fill(self, guesses: Genes, columns: Bytes, out: Floats) -> None:
        """Write the answers by guess, number and code. The codes are given as columns."""

    @abstractmethod
    def format(self, answer: Answer) -> str:
        """An answer as people read it."""

    def from_numbers(self, numbers: list[float]) -> Answer:
        """The answer that `fill` writes as these numbers."""
        return tuple(int(number) if number.is_integer() else number for number in numbers)

    def check(self, answer: object) -> Answer:
        """A user's answer as this rule would give it, if it has the right numbers."""
        numbers = np.ravel(answer if isinstance(answer, tuple | list | np.ndarray) else [answer])
        if len(numbers) != self.width or numbers.dtype.kind not in "biuf":
            wanted = counted(self.width, "number")
            raise InputError(f"a feedback is {wanted} in this game, not {quote(answer)}")
        return self.from_numbers(numbers.astype(float).tolist())

    def score(self, secret: Code, guess: Code) -> Answer:
        """The true answer to a guess."""
        numbers = self.answers(guess, np.array([secret], np.uint8))
        return self.from_numbers(numbers[:, 0].tolist())

    def answers(self, guess: Code, codes: Genes) -> Floats:
        """The answer of each code to a guess, as a column."""
        out = np.empty((1, self.width, len(codes)))
        self.fill(np.array([guess], np.uint8), np.ascontiguousarray(codes.T), out)
        return np.asarray(out[0])

    def distinct_answers(self, guess: Code, codes: Genes) -> list[Answer]:
        """The answers that some codes give to a guess, in order."""
        numbers = np.unique(self.answers(guess, codes), axis=1)
        return list(map(self.from_numbers, numbers.T.tolist()))

    def agree(self, guess: Code, answer: Answer, codes: Genes) -> Flags:
        """Which codes would give this answer."""
        told = np.array(answer, float).reshape(-1, 1)
        return np.asarray((self.answers(guess, codes) == told).all(axis=0))

    def classes(self, guesses: Genes, codes: Genes) -> Classes:
        """How each guess splits some distinct codes."""
        classes = np.empty((len(guesses), len(codes)), np.uint16)
        columns = np.ascontiguousarray(codes.T)
        step = _NUMBERS_PER_CALL // (self.width * len(codes) + 1) + 1
        out = np.empty((min(step, len(guesses)), self.width, len(codes)))
        for start in range(0, len(guesses), step):
            some = guesses[start : start + step]
            self.fill(some, columns, out[: len(some)])
            _number_classes(some, columns, out.view(np.uint64), classes[start : start + step])
        return classes


@kernel
def _number_classes(guesses: Genes, columns: Bytes, answers: Words, classes: Classes) -> None:
    """Number each guess's answers as they come, by a hash table of their 64-bit digests."""
    count, bits = columns.shape[1], 2
    while 1 << bits < 4 * min(count, _MOST_CLASSES):
        bits += 1
    slots, taken = np.zeros(1 << bits, np.uint16), np.empty(count + 1, np.int64)
    digests, known = np.empty(count, np.uint64), np.empty(count + 1, np.uint64)
    differs = np.empty(count, np.uint8)
    for guess in range(len(guesses)):
        digests[:], differs[:] = 0, 0
        for row in range(answers.shape[1]):
            for code in range(count):
                digest = digests[code] ^ answers[guess, row, code]
                digests[code] = (digest ^ digest >> np.uint64(32)) * GOLDEN_GAMMA
        for peg in range(len(columns)):
            color = guesses[guess, peg]
            for code in range(count):
                differs[code] |= columns[peg, code] ^ color
        found = 0
        for code in range(count):
            slot = np.int64(digests[code] >> np.uint64(64 - bits))
            while slots[slot] and known[slots[slot]] != digests[code]:
                slot = (slot + 1) & (len(slots) - 1)
            if differs[code] and not slots[slot] and found < _MOST_CLASSES:
                found += 1
                slots[slot], known[found], taken[found] = found, digests[code], slot
            classes[guess, code] = (slots[slot] or found) if differs[code] else WIN
        for number in range(1, found + 1):
            slots[taken[number]] = 0
