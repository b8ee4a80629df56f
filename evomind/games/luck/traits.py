"""What is measured of a class of codes, in order to estimate the guesses that it still needs.

Two classes of one size can differ by a third of a guess. So a short search for a good guess is run
on a sample of each class: first among its own codes, then among small changes to the best so far.
"""

import math

import numpy as np
from numpy.typing import NDArray

from evomind.core.arrays import Bytes, Floats, Genes, Integers, Words
from evomind.core.jit import kernel, lean_kernel, popcount
from evomind.core.randomness import random_below
from evomind.games.scoring import MAX_OUTCOMES, encode_into

#: The columns that `measure_classes` fills. A cost is in guesses beyond the usual for the size.
TRAITS = (
    "log size",
    "1 / size",
    "log sample",
    "1 / sample",
    "cost of the best member",
    "mean cost of the members",
    "cost of the best guess",
    "mean cost of the changes",
    "log blacks that a member misses on another",
    "log matches that a member misses on another",
)
_SAMPLE = 256
_MOST_MEMBERS, _MOST_CHANGES, _CHANGES_PER_ROUND = 24, 36, 6
#: A sample larger than this gets fewer guesses, in proportion.
_FULLY_SEARCHED = 56

#: Costs are whole numbers of this part of a guess, so that ties are ties on every machine.
_GUESS = 2**16


def _usual_costs() -> Integers:
    """By size, roughly the guesses that all secrets of a class need together; exact for 1 and 2."""
    sizes = np.arange(1, _SAMPLE + 1)
    costs = 2 * sizes - 1 + 0.38 * (sizes * np.log(sizes / 4) + math.log(4))
    return np.append(0, np.rint(costs * _GUESS).astype(np.int64))


_USUAL = _usual_costs()
_ONE_MORE = np.diff(_USUAL)


@kernel
def measure_classes(
    codes: Genes,
    bitsets: Words,
    scale: int,
    outcomes: Bytes,
    rules: tuple[int, bool, bool],
    classes: Integers,
    traits: Floats,
) -> None:
    """Fill in the `TRAITS` of each outcome in `classes`. The rules are colors, repeats, whites."""
    pegs, (colors, repeats, whites) = codes.shape[1], rules
    starts, members = _sort_by_outcome(outcomes)
    sample, sampled = np.empty((len(bitsets), _SAMPLE), np.uint64), np.empty(_SAMPLE, np.int64)
    changes, best = np.empty((_CHANGES_PER_ROUND, pegs), np.uint8), np.empty(pegs, np.uint8)
    encoded_changes = np.empty((len(bitsets), _CHANGES_PER_ROUND), np.uint64)
    sizes, state = np.empty((pegs + 1, pegs + 1), np.uint16), np.empty(1, np.uint64)
    for row in range(len(classes)):
        start = starts[classes[row]]
        size = starts[classes[row] + 1] - start
        count = min(size, _SAMPLE)
        traits[row, 0], traits[row, 1] = math.log(size * scale), 1 / (size * scale)
        traits[row, 2], traits[row, 3] = math.log(count), 1 / count
        if count <= 2:  # every such class splits alike
            continue
        state[0] = size
        for place in range(count):  # one code from each of `count` equal stretches
            spot = (place * size + random_below(state, size)) // _SAMPLE if size > count else place
            sampled[place] = members[start + spot]
            for word in range(len(bitsets)):
                sample[word, place] = bitsets[word, sampled[place]]

        effort = min(1.0, _FULLY_SEARCHED / count)
        tried = min(count, math.ceil(effort * _MOST_MEMBERS))
        least, total, blacks, matches = _USUAL[count] + 1, 0, 0, 0
        for attempt in range(tried):
            place = attempt * count // tried
            cost, its_blacks, its_matches = _weigh(sample, place, sample, count, sizes)
            total, blacks, matches = total + cost, blacks + its_blacks, matches + its_matches
            if cost < least:
                least = cost
                for peg in range(pegs):
                    best[peg] = codes[sampled[place], peg]
        traits[row, 4], traits[row, 5] = _excess(least, count), _excess(total // tried, count)
        traits[row, 8] = math.log(1 + pegs - blacks / (tried * count))
        traits[row, 9] = math.log(1 + pegs - matches / (tried * count))

        total = tried = 0
        # A guess that cannot win does no better than to leave every code on its own.
        while least > count * _GUESS and tried < effort * _MOST_CHANGES:
            _change(best, codes, sampled[:count], repeats, state, changes)
            encode_into(changes, colors, encoded_changes, whites)
            for change in range(_CHANGES_PER_ROUND):
                cost = _weigh(encoded_changes, change, sample, count, sizes)[0]
                total, tried = total + cost, tried + 1
                if cost <= least:
                    least = cost
                    for peg in range(pegs):
                        best[peg] = changes[change, peg]
        traits[row, 6] = _excess(least, count)
        traits[row, 7] = _excess(total // tried if tried else least, count)


@lean_kernel
def _excess(cost: int, count: int) -> float:
    """By how many guesses a secret, this guess included, a cost exceeds the usual."""
    return float(1 + (cost - _USUAL[count]) / (count * _GUESS))


@kernel
def _sort_by_outcome(outcomes: Bytes) -> tuple[Integers, Integers]:
    """Where each outcome's codes start, and the codes' numbers in that order."""
    starts, members = np.zeros(MAX_OUTCOMES + 2, np.int64), np.empty(len(outcomes), np.int64)
    for result in outcomes:
        starts[result + 2] += 1
    for result in range(1, len(starts)):
        starts[result] += starts[result - 1]
    for code in range(len(outcomes)):
        members[starts[outcomes[code] + 1]] = code
        starts[outcomes[code] + 1] += 1
    return starts, members


@lean_kernel
def _weigh(
    guesses: Words, guess: int, sample: Words, count: int, sizes: NDArray[np.uint16]
) -> tuple[int, int, int]:
    """What the sample still costs after a guess, and the sums of its blacks and its matches.

    Samples are so short that one plain loop beats the vector loops of `score_into`.
    """
    words, pegs = len(sample) // 2, len(sizes) - 1
    sizes.fill(0)
    places, counts = guesses[0, guess], guesses[words, guess]
    cost = all_blacks = all_matches = 0
    for code in range(count):
        black, matches = popcount(sample[0, code] & places), popcount(sample[words, code] & counts)
        if words > 1:  # written out, since even a loop of one round would double the time
            black += popcount(sample[1, code] & guesses[1, guess])
            matches += popcount(sample[words + 1, code] & guesses[words + 1, guess])
        for word in range(2, words):
            black += popcount(sample[word, code] & guesses[word, guess])
            matches += popcount(sample[words + word, code] & guesses[words + word, guess])
        cost += _ONE_MORE[sizes[matches, black]]
        sizes[matches, black] += 1
        all_blacks, all_matches = all_blacks + black, all_matches + matches
    return cost - _USUAL[sizes[pegs, pegs]], all_blacks, all_matches


@lean_kernel
def _change(
    best: Genes, codes: Genes, sampled: Integers, repeats: bool, state: Words, changes: Genes
) -> None:
    """Copies of the best guess, each with two pegs swapped or one given a color of the class."""
    pegs = len(best)
    for row in range(len(changes)):
        target, other = random_below(state, pegs), random_below(state, pegs)
        color = codes[sampled[random_below(state, len(sampled))], other]
        swaps = row % 3 == 0
        for peg in range(pegs):
            changes[row, peg] = best[peg]
            if not repeats and not swaps and best[peg] == color:
                swaps, other = True, peg
        if swaps:
            changes[row, target], changes[row, other] = best[other], best[target]
        else:
            changes[row, target] = color
