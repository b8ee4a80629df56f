"""One generation of the published GA.

A member is a row of digits, and also has a key: one integer with four bits for each digit. Where
the whole member fits in it, crossover works on keys. Elsewhere a key is only a hash.
"""

from typing import Any, NamedTuple

import numpy as np

from evomind.core.arrays import Floats, Genes, Integers, Words
from evomind.core.jit import kernel_part
from evomind.core.lanes import copy_row
from evomind.core.randomness import occurs_before, random_below, random_share

# The choices of `PublishedRules`, numbered in the order in which it lists them.
FROM_NEW_LIST, FROM_ELITES, FROM_OLD_LIST = range(3)
AVOID_REPEATS, UNIFORM, ONE_POINT, NO_CROSSOVER = range(4)
OLDEST_FIRST, NEWEST_FIRST, RANDOM_FIRST = range(3)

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
    size = len(new.genes)
    for row in range(size):
        copy_row(old.genes, row, new.genes, row)
        old.fitness[row], old.keys[row] = new.fitness[row], _key(new.genes[row])
    _keep_elites(rules, old, new, state)
    for row in range(rules.elites, size):
        pool, choices = new, row
        if rules.parents == FROM_ELITES:
            choices = rules.elites
        elif rules.parents == FROM_OLD_LIST:
            pool, choices = old, size
        for _ in range(rules.max_attempts):
            mother, father = random_below(state, choices), random_below(state, choices - 1)
            father += int(father >= mother)
            if _try_child(rules, pool, np.uint64(mother), np.uint64(father), new, row, state):
                break
        else:
            return False
    return True


@kernel_part
def _try_child(
    rules: Rules, pool: Members, mother: Row, father: Row, new: Members, row: int, state: Words
) -> bool:
    """Breed a child into `row`, and say whether it may stay."""
    child = new.genes[np.uint64(row)]
    if rules.packed:
        key = _cross_keys(rules, pool.keys[mother], pool.keys[father], len(child), state)
        mutates = random_share(state) < rules.mutation
        if not mutates and _is_taken(rules, new.keys, row, key):
            return False  # as most attempts end, before a digit is written
        for place in range(len(child)):
            child[place] = key >> _DIGIT_BITS * place & _DIGIT_MASK
    else:
        _cross_rows(rules, pool.genes[mother], pool.genes[father], child, state)
        mutates = random_share(state) < rules.mutation
    if mutates or not rules.packed:
        if mutates:
            _mutate(rules, new.genes, row, state)
        key = _key(child)
        if _is_taken(rules, new.keys, row, key) and (rules.packed or _has_a_copy(new.genes, row)):
            return False
    new.keys[np.uint64(row)] = key
    return not (rules.distinct and _repeats_a_digit(new.genes, row))


@kernel_part
def _keep_elites(rules: Rules, old: Members, new: Members, state: Words) -> None:
    """Copy the members over level by level, best first: there are few levels to go through."""
    size, order, kept, level = len(old.genes), new.keys, 0, -np.inf
    while kept < rules.elites:
        level, first_tied = _lowest_above(level, old.fitness), kept
        for turn in range(size):
            member = size - 1 - turn if rules.ties == NEWEST_FIRST else turn
            if old.fitness[member] == level:
                place = kept
                if rules.ties == RANDOM_FIRST:  # an inside-out shuffle of the tied members
                    place -= random_below(state, kept - first_tied + 1)
                    order[kept] = order[place]
                order[place] = member
                kept += 1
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


@kernel_part
def _cross_keys(rules: Rules, mother: int, father: int, length: int, state: Words) -> int:
    if rules.crossover >= ONE_POINT:
        head = (1 << _DIGIT_BITS * _draw_cut(rules, length, state)) - 1
        return mother & head | father & ~head
    coins, checked = random_below(state, 1 << length), int(rules.crossover == AVOID_REPEATS)
    child = held = 0
    for place in range(length):
        # Masks in place of branches, since no processor can predict a coin.
        difference = (mother ^ father) >> _DIGIT_BITS * place & _DIGIT_MASK
        digit = mother >> _DIGIT_BITS * place & _DIGIT_MASK ^ difference & -(coins >> place & 1)
        digit ^= difference & -(held >> digit & checked)
        child, held = child | digit << _DIGIT_BITS * place, held | 1 << digit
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
def _key(digits: Genes) -> int:
    key = 0
    for place in range(len(digits)):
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
def _is_taken(rules: Rules, keys: Integers, row: int, key: int) -> bool:
    copies = 0
    for earlier in range(row * int(rules.drop_duplicates)):
        copies += int(keys[earlier] == key)
    return copies > 0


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
