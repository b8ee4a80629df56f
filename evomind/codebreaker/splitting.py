"""What a guess costs: it splits the candidates into classes by feedback, and pays for each."""

import functools
import math
from collections.abc import Callable, Mapping

import numpy as np

from evomind.core.arrays import Bytes, Floats, Words
from evomind.core.jit import kernel
from evomind.games.scoring import MAX_OUTCOMES, outcomes_into

# A good guess yields about 2.6 nats, on small and large boards alike.
_GUESSES_PER_NAT = 0.38


def _expected_guesses(size: Floats) -> Floats:
    """The guesses that all secrets of a class still need: exact for 1 and 2, logarithmic above."""
    spread = size * np.log(size) - (size - 1) * math.log(4)
    return np.asarray(2 * size - 1 + _GUESSES_PER_NAT * spread)


_CLASS_COSTS: Mapping[str, Callable[[Floats], Floats]] = {
    "expected-guesses": _expected_guesses,
    "entropy": lambda size: size * np.log(size),
    "expected-size": lambda size: size**2,
    "most-parts": lambda size: size - 1,
}
#: Costs that differ by less are equal but for rounding.
TOLERANCE = 1e-9


@functools.lru_cache(maxsize=32)
def class_costs(choice: str, largest: int) -> Floats:
    """The cost of a class of each size from 0 to `largest`. A win costs nothing."""
    return np.concatenate(([0.0], _CLASS_COSTS[choice](np.arange(1.0, largest + 1))))


@kernel
def weigh_guesses(guesses: Words, codes: Words, win: int, by_size: Floats, costs: Floats) -> None:
    """Fill in the cost of each encoded guess over the encoded candidates."""
    outcomes: Bytes = np.empty(codes.shape[1], np.uint8)
    scratch = np.empty(codes.shape[1], np.uint8)
    sizes = np.empty(MAX_OUTCOMES, np.uint32)
    for guess in range(len(costs)):
        outcomes_into(guesses, guess, codes, outcomes, scratch)
        for result in range(win + 1):
            sizes[result] = 0
        for code in range(len(outcomes)):
            sizes[outcomes[code]] += 1
        cost = 0.0
        for result in range(win):
            cost += by_size[sizes[result]]
        costs[guess] = cost
