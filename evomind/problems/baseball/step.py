"""One generation of the published GA.

A member is a row of digits, and also has a key: one integer with four bits for each digit. Where
the whole member fits in it, crossover works on keys. Elsewhere a key is only a hash.
"""

from typing import Any, NamedTuple

import numpy as np

from evomind.core.arrays import Floats, Genes, Integers, Words
from evomind.core.jit import kernel_part, popcount
from evomind.core.lanes import copy_row
from evomind.core.randomness import occurs_before, random_below, random_share

# The choices of `PublishedRules`, numbered in the order in which it lists them.
FROM_NEW_LIST, FROM_ELITES, FROM_OLD_LIST = range(3)
AVOID_REPEATS, UNIFORM, ONE_POINT, NO_CROSSOVER = range(4)
OLDEST_FIRST, NEWEST_FIRST, RANDOM_FIRST = range(3)

DOZEN = 12
_PUBLISHED_DIGITS = 5
_DIGIT_BITS = 4
_DIGIT_MASK = (1 << _DIGIT_BITS) - 1

Row = np.uint64
Rules = Any  #: the bound `PublishedGA`


def fits_in_a_key(length: int, values: int) -> bool:
    """Whether a key holds the whole member."""
    return values <= 1 << _DIGIT_BITS and length * _DIGIT_BITS < 64


class Members(NamedTuple):
    """A generation, a row per member."""

    genes: Genes
    fitness: Floats  #: lower is better
    keys: Integers


@kernel_part
def draw_first(rules: Rules, genes: Genes, state: Words) -> None:
    """Fill the genes with independent rows of distinct digits."""
    for row in range(len(genes)):
        for place in range(genes.shape[1]):
            genes[row, place] = _absent_digit(genes, row, place, rules.values, state)


@kernel_part
def breed(rules: Rules, old: Members, new: Members, state: Words) -> bool:
    """Turn `new` into its elites and unscored children, if it can be filled. `old` is scratch."""
    if rules.packed and new.genes.shape[1] == _PUBLISHED_DIGITS:
        return _breed(rules, old, new, _PUBLISHED_DIGITS, state)  # so that loops over digits unroll
    return _breed(rules, old, new, new.genes.shape[1], state)


@kernel_part
def _breed(rules: Rules, old: Members, new: Members, length: int, state: Words) -> bool:
    size = len(new.genes)
    for row in range(size):
        copy_row(old.genes, row, new.genes, row)
        old.fitness[row], old.keys[row] = new.fitness[row], _key(new.genes[row], length)
    _keep_elites(rules, old, new, state)
    for row in range(size):
        rules.taken[row] = new.keys[row] if row < rules.elites and rules.drop_duplicates else -1
    pool = old if rules.parents == FROM_OLD_LIST else new
    for row in range(rules.elites, size):
        choices = (row, rules.elites, size)[rules.parents]
        if rules.packed:
            is_bred = _breed_key(rules, pool.keys, choices, new, row, length, state)
        else:
            is_bred = _breed_row(rules, pool, choices, new, row, state)
        if not is_bred:
            return False
    return True


@kernel_part
def _breed_key(
    rules: Rules, pool: Integers, choices: int, new: Members, row: int, length: int, state: Words
) -> bool:
    """Breed a child into `row` that may stay. Most attempts fail before a digit is written."""
    taken = rules.taken
    masks, mutation = rules.masks, rules.mutation
    mended = -int(rules.crossover == AVOID_REPEATS)
    for _ in range(rules.max_attempts):
        mother, father = _draw_parents(choices, state)
        mask, difference = masks[_draw_coins(rules, length, state)], pool[mother] ^ pool[father]
        key = _avoid_repeats(pool[mother] ^ difference & mask, difference & mended, length)
        if random_share(state) < mutation:
            key = _mutate_key(rules, key, length, state)
        if not _is_among(taken, key):
            if rules.distinct and popcount(_digits_in(key, length)) < length:
                continue
            for place in range(length):
                new.genes[np.uint64(row), place] = key >> _DIGIT_BITS * place & _DIGIT_MASK
            new.keys[np.uint64(row)] = key
            taken[np.uint64(row)] = key if rules.drop_duplicates else -1
            return True
    return False


@kernel_part
def _breed_row(
    rules: Rules, pool: Members, choices: int, new: Members, row: int, state: Words
) -> bool:
    """The same, for members that do not fit in a key."""
    for _ in range(rules.max_attempts):
        mother, father = _draw_parents(choices, state)
        _cross_rows(rules, pool.genes[mother], pool.genes[father], new.genes[row], state)
        if random_share(state) < rules.mutation:
            _mutate(rules, new.genes, row, state)
        key = _key(new.genes[row], new.genes.shape[1])
        is_copy = rules.drop_duplicates and _is_among(rules.taken, key)
        if not (is_copy and _has_a_copy(new.genes, row)) and not (
            rules.distinct and _repeats_a_digit(new.genes, row)
        ):
            new.keys[row] = rules.taken[row] = key
            return True
    return False


@kernel_part
def _draw_parents(choices: int, state: Words) -> tuple[Row, Row]:
    mother, father = random_below(state, choices), random_below(state, choices - 1)
    return np.uint64(mother), np.uint64(father + int(father >= mother))


@kernel_part
def _keep_elites(rules: Rules, old: Members, new: Members, state: Words) -> None:
    """Copy the members over level by level, best first: there are few levels to go through."""
    size, order, kept, level, ties = len(old.genes), rules.order, 0, -np.inf, rules.ties
    while kept < rules.elites:
        level, first_tied = _lowest_above(level, old.fitness), kept
        for turn in range(size):
            member = np.uint64(size - 1 - turn if ties == NEWEST_FIRST else turn)
            order[np.uint64(kept)] = member
            kept += int(old.fitness[member] == level)  # no processor could predict a branch
        for last in range(first_tied, kept if ties == RANDOM_FIRST else 0):
            place = last - random_below(state, last - first_tied + 1)
            order[last], order[place] = order[place], order[last]
    for row in range(rules.elites):
        source = order[row]
        copy_row(new.genes, row, old.genes, source)
        new.fitness[row], new.keys[row] = old.fitness[source], old.keys[source]


@kernel_part
def _lowest_above(floor: float, fitness: Floats) -> float:
    lowest = np.inf
    for row in range(len(fitness)):
        value = fitness[row] if fitness[row] > floor else np.inf
        lowest = value if value < lowest else lowest
    return lowest


def father_masks(length: int) -> Integers:
    """For each toss of a coin per place, the bits of a key that come from the father."""
    places = np.arange(length)
    return np.asarray(
        (np.arange(1 << length)[:, None] >> places & 1) @ (_DIGIT_MASK << _DIGIT_BITS * places)
    )


@kernel_part
def _draw_coins(rules: Rules, length: int, state: Words) -> Row:
    if rules.crossover >= ONE_POINT:
        return np.uint64((1 << length) - (1 << _draw_cut(rules, length, state)))
    return np.uint64(random_below(state, 1 << length))


@kernel_part
def _avoid_repeats(child: int, difference: int, length: int) -> int:
    """From the left, a digit that the child already holds gives way to the other parent's."""
    held = 0
    for shift in range(0, _DIGIT_BITS * length, _DIGIT_BITS):
        # A mask in place of a branch, since no processor can predict a coin.
        child ^= difference & _DIGIT_MASK << shift & -(held >> (child >> shift & _DIGIT_MASK) & 1)
        held |= 1 << (child >> shift & _DIGIT_MASK)
    return child


@kernel_part
def _cross_rows(rules: Rules, mother: Genes, father: Genes, child: Genes, state: Words) -> None:
    """The same crossover, for members that do not fit in a key."""
    cut = _draw_cut(rules, len(child), state) if rules.crossover >= ONE_POINT else 0
    for place in range(len(child)):
        from_father, repeats = place >= cut if cut else random_below(state, 2) > 0, 0
        digit = father[place] if from_father else mother[place]
        for earlier in range(place * int(rules.crossover == AVOID_REPEATS)):
            repeats += int(child[earlier] == digit)
        child[place] = mother[place] ^ father[place] ^ digit if repeats else digit


@kernel_part
def _draw_cut(rules: Rules, length: int, state: Words) -> int:
    """How many digits come from the mother."""
    if rules.crossover == NO_CROSSOVER:
        return length
    return 1 + random_below(state, max(1, length - 1))


@kernel_part
def _key(digits: Genes, length: int) -> int:
    key = 0
    for place in range(length):
        key ^= int(digits[place]) << (_DIGIT_BITS * place & 63)
    return key


@kernel_part
def _mutate(rules: Rules, genes: Genes, row: int, state: Words) -> None:
    barred, held = genes.shape[1] * int(rules.mutate_to_absent), 0
    for place in range(barred):
        held += int(not occurs_before(genes, row, place, int(genes[row, place])))
    if held < rules.values:
        place = random_below(state, genes.shape[1])
        genes[row, place] = _absent_digit(genes, row, barred, rules.values, state)


@kernel_part
def _mutate_key(rules: Rules, key: int, length: int, state: Words) -> int:
    barred = _digits_in(key, length) * int(rules.mutate_to_absent)
    if popcount(barred) == rules.values:
        return key
    shift, digit = _DIGIT_BITS * random_below(state, length), random_below(state, rules.values)
    while barred >> digit & 1:
        digit = random_below(state, rules.values)
    return key & ~(_DIGIT_MASK << shift) | digit << shift


@kernel_part
def _digits_in(key: int, length: int) -> int:
    """A bit for each digit that a member holds."""
    held = 0
    for place in range(length):
        held |= 1 << (key >> _DIGIT_BITS * place & _DIGIT_MASK)
    return held


@kernel_part
def _is_among(keys: Integers, key: int) -> bool:
    """There are whole dozens of keys, since a loop of a fixed length needs no branch."""
    copies = False
    for first in range(0, len(keys), DOZEN):
        for place in range(DOZEN):
            copies |= keys[np.uint64(first + place)] == key
    return copies


@kernel_part
def _repeats_a_digit(genes: Genes, row: int) -> bool:
    repeats = 0
    for place in range(genes.shape[1]):
        repeats += int(occurs_before(genes, row, place, int(genes[row, place])))
    return repeats > 0


@kernel_part
def _has_a_copy(genes: Genes, row: int) -> bool:
    for earlier in range(row):
        differences = 0
        for place in range(genes.shape[1]):
            differences += int(genes[earlier, place] != genes[row, place])
        if not differences:
            return True
    return False


@kernel_part
def _absent_digit(genes: Genes, row: int, before: int, values: int, state: Words) -> int:
    digit = random_below(state, values)
    while occurs_before(genes, row, before, digit):
        digit = random_below(state, values)
    return digit
