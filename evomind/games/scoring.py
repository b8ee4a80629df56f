"""Mastermind's rule in its fast form, for a game that is `packed`: two population counts.

A code has a one-hot bitset (peg p has color c) and a thermometer bitset (color c occurs more
than k times). Between two codes, the bits that the first have in common are the blacks, and
those that the second have in common are the blacks plus the whites, here called `matches`.
Where a game tells no whites, the second bitset is a copy of the first, so that every kernel finds
as many matches as blacks.
"""

import numpy as np

from evomind.core.arrays import Bytes, Genes, Words
from evomind.core.jit import inline_kernel, lean_kernel, popcount
from evomind.games.feedback.mastermind import score_codes as score_codes
from evomind.games.notation import PACKED_PEGS, Code, Feedback

#: How many values `outcome` can take on the largest packed board; they fit in a byte.
MAX_OUTCOMES = (PACKED_PEGS + 1) * (PACKED_PEGS + 2) // 2


@inline_kernel
def outcome(black: int, matches: int) -> int:
    """A feedback's number among all feedbacks. A win has the highest on its board."""
    return (matches * (matches + 1) >> 1) + black


def outcome_of(feedback: Feedback) -> int:
    """The `outcome` of a feedback."""
    return outcome(feedback.black, feedback.black + feedback.white)


def feedbacks_by_outcome(pegs: int) -> list[Feedback]:
    """Every pair of counts that fits on the pegs, at the index of its `outcome`."""
    return [
        Feedback(black, matches - black)
        for matches in range(pegs + 1)
        for black in range(matches + 1)
    ]


def encode(genes: Genes, colors: int, whites: bool = True) -> Words:
    """The bitsets of codes: a column per code, the one-hot words above the thermometer words."""
    count, pegs = genes.shape
    bitsets = np.empty((2 * words_per_bitset(pegs, colors), count), np.uint64)
    encode_into(genes, colors, bitsets, whites)
    return bitsets


def words_per_bitset(pegs: int, colors: int) -> int:
    """A word holds whole pegs (or whole thermometer levels), so none straddles two words."""
    return -(-pegs // (64 // colors))


@lean_kernel
def encode_into(genes: Genes, colors: int, bitsets: Words, whites: bool = True) -> None:
    """Fill the first columns of `bitsets`, shaped as `encode` makes them."""
    count, pegs = genes.shape
    words, per_word = len(bitsets) // 2, 64 // colors
    width = np.uint64(colors)
    top = np.uint64((per_word - 1) * colors)
    every_level = np.uint64(0)
    for level in range(per_word):
        every_level |= np.uint64(1) << np.uint64(level * colors)
    for row in range(2 * words):
        for code in range(count):
            bitsets[row, code] = 0
    for peg in range(pegs):
        word, shift = peg // per_word, np.uint64(peg % per_word * colors)
        for code in range(count):
            bitsets[word, code] |= np.uint64(1) << (shift + np.uint64(genes[code, peg]))
        if not whites:
            for code in range(count):
                bitsets[words + word, code] = bitsets[word, code]
            continue
        # One more of a color moves its thermometer up a level, carrying from the word below. The
        # color's bit is read back from the one-hot word, as the strided genes would not vectorize.
        for row in range(words + word, words, -1):
            for code in range(count):
                raised = bitsets[row, code] << width | bitsets[row - 1, code] >> top
                bitsets[row, code] |= raised & every_level * (bitsets[word, code] >> shift)
        for code in range(count):
            color = bitsets[word, code] >> shift
            bitsets[words, code] |= (bitsets[words, code] << width | color) & every_level * color


@lean_kernel
def score_into(guesses: Words, guess: int, codes: Words, black: Bytes, matches: Bytes) -> None:
    """Score column `guess` of `guesses` against the first `len(black)` columns of `codes`."""
    words = len(codes) // 2
    places, counts = guesses[0, guess], guesses[words, guess]
    for code in range(len(black)):
        black[code] = popcount(codes[0, code] & places)
        matches[code] = popcount(codes[words, code] & counts)
    for word in range(1, words):
        places, counts = guesses[word, guess], guesses[words + word, guess]
        for code in range(len(black)):
            black[code] += popcount(codes[word, code] & places)
        if counts:  # few guesses repeat a color often enough to reach the higher words
            for code in range(len(black)):
                matches[code] += popcount(codes[words + word, code] & counts)


def outcomes_against(guess: Code, codes: Words, colors: int, whites: bool = True) -> Bytes:
    """The `outcome` of `guess` against each of the encoded codes."""
    outcomes, scratch = np.empty((2, codes.shape[1]), np.uint8)
    outcomes_into(encode(np.array([guess], np.uint8), colors, whites), 0, codes, outcomes, scratch)
    return outcomes


@lean_kernel
def outcomes_into(
    guesses: Words, guess: int, codes: Words, outcomes: Bytes, scratch: Bytes
) -> None:
    """Like `score_into`, but giving each code's `outcome`."""
    score_into(guesses, guess, codes, outcomes, scratch)
    for code in range(len(outcomes)):
        outcomes[code] = outcome(int(outcomes[code]), int(scratch[code]))
