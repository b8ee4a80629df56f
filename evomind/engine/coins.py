"""Biased coins, 64 at a time: far cheaper than one draw and one branch for every row."""

import numpy as np

from evomind.core.arrays import Words
from evomind.core.jit import inline_kernel, kernel_part, popcount
from evomind.core.randomness import GOLDEN_GAMMA, mix

COINS = 64

_ALL = ~np.uint64(0)


@inline_kernel
def toss_coins(chance: float, count: int, state: Words) -> np.uint64:
    """A word whose first `count` bits are each set with the given chance.

    Each coin is a random binary fraction, compared with `chance` digit by digit until they differ.
    """
    heads, undecided = np.uint64(0), _ALL >> np.uint64(COINS - min(count, COINS))
    digits, counter = _binary_digits(chance), state[0]
    while undecided and digits:
        counter += GOLDEN_GAMMA
        differing = undecided & mix(counter)
        undecided ^= differing
        heads |= differing & np.uint64(np.int64(digits) >> 63)  # all of them, if the digit is 1
        digits <<= np.uint64(1)
    state[0] = counter
    return heads


@kernel_part
def _binary_digits(chance: float) -> np.uint64:
    """The first 64 digits after the point, rounded up. Certainty is 0.111..."""
    return np.uint64(np.ceil(chance * 2.0**64)) if chance < 1 else _ALL


@inline_kernel
def pop_head(heads: np.uint64) -> tuple[int, np.uint64]:
    """The place of the lowest set bit, and the word without it."""
    below = heads - np.uint64(1)
    return popcount(below & ~heads), heads & below
