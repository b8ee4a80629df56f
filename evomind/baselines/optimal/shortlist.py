"""The guesses that a search of limited width tries: those whose classes look cheapest.

A guess is ranked by the sizes of its classes alone, and guesses of equal rank are kept or dropped
together. So the list depends neither on the names of colors and pegs, nor on the limit, the turns
or the thread. The search is then an exact one among fewer strategies, and its memo stays valid.

Without whites, each peg's colors can be renamed on their own, which `symmetry` does not see, and
hundreds of guesses share a rank. There only the first of a rank is kept. That choice depends on the
names, so `narrowed_check` keeps renamed sets apart.
"""

import numpy as np

from evomind.baselines.optimal.tables import Ranks, Scratch, Tables, wide
from evomind.core.arrays import Integers
from evomind.core.jit import inline_kernel, lean_kernel
from evomind.core.randomness import mix

_TIE_BITS = 32
_WORST_RANK = 2**63 - 1


@lean_kernel
def shortlist(
    tables: Tables, scratch: Scratch, members: Ranks, spare_colors: int, guesses: Integers
) -> int:
    """Fill `guesses` with those of the best `tables.width` ranks, and return their number.

    `scratch.sizes` must hold the classes of `members`. No guess with a spare color is listed.
    """
    estimates, leaders = scratch.estimates, scratch.leaders[: tables.width]
    _estimate_totals(tables, scratch)
    for place in range(len(leaders)):
        leaders[place] = _WORST_RANK
    count = 0
    for index in range(len(tables.codes) if tables.any_code else len(members)):
        guess = index if tables.any_code else wide(members[index])
        if estimates[guess] > leaders[-1] >> _TIE_BITS or tables.color_bits[guess] & spare_colors:
            continue
        if scratch.allowed[guess] and (
            _admit(leaders, _rank(tables, scratch, guess)) or tables.whites
        ):
            guesses[count] = guess
            count += 1
    kept = 0
    for guess in guesses[:count]:
        if _rank(tables, scratch, guess) <= leaders[-1]:
            guesses[kept] = guess
            kept += 1
    return kept


@lean_kernel
def _estimate_totals(tables: Tables, scratch: Scratch) -> None:
    """For every guess, what its classes are likely to cost. The win costs nothing."""
    estimates, sizes, costs = scratch.estimates, scratch.sizes, tables.class_costs
    for guess in range(len(estimates)):
        estimates[guess] = 0
    for number in range(len(sizes) - 1):
        row = sizes[number]
        for guess in range(len(estimates)):
            estimates[guess] += costs[row[guess]]


@inline_kernel
def _rank(tables: Tables, scratch: Scratch, guess: int) -> int:
    """The estimate, and to break its ties a hash of which feedback has which size."""
    if not tables.plain:  # no guess has twins
        return wide(scratch.estimates[guess]) << _TIE_BITS | guess
    sign = np.uint64(0)
    for number in range(len(scratch.sizes)):
        sign = sign * np.uint64(65_599) + np.uint64(scratch.sizes[number, guess])
    return wide(scratch.estimates[guess]) << _TIE_BITS | wide(mix(sign) >> np.uint64(_TIE_BITS))


@inline_kernel
def _admit(leaders: Integers, rank: int) -> bool:
    """Keep `leaders` the least distinct ranks, in order; tell whether `rank` has joined them."""
    place = len(leaders)
    while place and leaders[place - 1] > rank:
        place -= 1
    if place == len(leaders) or (place and leaders[place - 1] == rank):
        return False
    for later in range(len(leaders) - 1, place, -1):
        leaders[later] = leaders[later - 1]
    leaders[place] = rank
    return True


@inline_kernel
def narrowed_check(tables: Tables, members: Ranks, check: int) -> int:
    """A set's `check` in the memo, changed so that no other width, and no proof, recalls it."""
    salt = mix(np.uint64(tables.width))
    if not tables.whites:
        for code in members:
            salt += mix(~np.uint64(code))
    return check ^ wide(salt)
