"""Branch and bound over guesses.

A set's total is its size plus the least sum, over guesses, of its classes' totals. Every call has
a limit, and returns either the exact total with its strategy's height, or a lower bound that
reaches the limit, with height 0.
"""

import numpy as np

from evomind.baselines.optimal.any_rule import classes_among, members_key, note_hints
from evomind.baselines.optimal.bounds import (
    BOUND_BITS,
    BOUND_SHIFT,
    bound_guesses,
    bound_set,
    is_narrowed,
    promising_guesses,
)
from evomind.baselines.optimal.memo import recall, remember
from evomind.baselines.optimal.shortlist import narrowed_check
from evomind.baselines.optimal.symmetry import GUESS_BITS, set_key
from evomind.baselines.optimal.tables import IMPOSSIBLE, UNLIMITED, Ranks, Scratch, Tables, wide
from evomind.core.arrays import Bytes, Integers
from evomind.core.jit import inline_kernel, lean_kernel, popcount

#: Rows of a level's table of classes. Its columns are the classes, the largest first.
START, SIZE, TOTAL, HEIGHT, PLACE, CHECK, ASKED, _SLOT = range(8)
_SORTED_GUESSES = 6  # once a good total is known, the order of the other guesses hardly matters
_SMALL = 24


@lean_kernel
def least_total(
    tables: Tables,
    scratch: Scratch,
    memo: Integers,
    level: int,
    members: Ranks,
    turns: int,
    branching: int,
    guesses: Integers,
    limit: int,
) -> tuple[int, int]:
    """The best of `guesses` on `members`. Once `scratch.stop` is set, the result means nothing."""
    best, best_height = IMPOSSIBLE, 0
    classes, left = scratch.classes[level], turns - (turns < UNLIMITED)
    for index in range(len(guesses) if level < UNLIMITED else 0):
        if index < _SORTED_GUESSES:
            _bring_least_to_front(guesses[index:])
        total, count = guesses[index] >> BOUND_SHIFT & BOUND_BITS, 0
        guess = guesses[index] & GUESS_BITS
        if total < limit:
            total, count = split(
                tables, scratch, memo, level, members, guess, left, branching, limit
            )
        while total < limit:
            chosen, wanted = next_question(classes, count, limit - total)
            if chosen < 0:
                limit, best_height = total, 1 + _tallest(classes, count)
                break
            start = classes[START, chosen]
            part = scratch.members[level, start : start + classes[SIZE, chosen]]
            if not tables.plain:
                note_hints(tables, scratch, guess, wide(part[0]))
            bound, narrower = bound_guesses(tables, scratch, part, left)
            height = 0
            if bound < wanted:
                listed = scratch.guesses[level + 1]
                promising, rest = promising_guesses(tables, scratch, part, wanted, listed)
                listed = listed[:promising]
                bound, height = least_total(
                    tables, scratch, memo, level + 1, part, left, narrower, listed, wanted
                )
                bound = min(bound, rest)
            if scratch.stop[0]:
                return 0, 0
            total += settle(memo, classes, chosen, left, bound, height)
        best = min(best, total)
    return best, best_height


@inline_kernel
def _bring_least_to_front(guesses: Integers) -> None:
    least = 0
    for index in range(len(guesses)):
        if guesses[index] < guesses[least]:
            least = index
    guesses[0], guesses[least] = guesses[least], guesses[0]


@lean_kernel
def split(
    tables: Tables,
    scratch: Scratch,
    memo: Integers,
    level: int,
    members: Ranks,
    guess: int,
    turns: int,
    branching: int,
    limit: int,
) -> tuple[int, int]:
    """Fill the level's table of classes, with ever dearer bounds until they reach `limit`.

    Returns the bound on the guess's total, and the number of classes besides the win.
    """
    classes, feedback = scratch.classes[level], tables.feedback
    slots = classes[_SLOT]
    for number in range(len(slots)):
        slots[number] = 0
    for code in members:
        slots[feedback[code, guess]] += 1
    total, largest = len(members), 0
    for number in range(len(slots) - 1):
        total += tables.least_totals[branching, slots[number]]
        largest = max(largest, slots[number])
    if largest > tables.capacities[branching, turns]:
        return IMPOSSIBLE, 0
    if total >= limit:
        return total, 0
    count = _sort_into_classes(feedback, members, guess, classes, scratch.members[level])
    for column in range(count):
        size = classes[SIZE, column]
        part = scratch.members[level, classes[START, column] : classes[START, column] + size]
        known = tables.least_totals[branching, size]
        bound, height = _small_total(feedback, part, turns, len(slots), tables.plain)
        if height == 0:
            place, check = (
                set_key(tables.codes, tables.colors, part, scratch.tally, scratch.labels)
                if tables.plain
                else members_key(part, note_hints(tables, scratch, guess, wide(part[0])))
            )
            if is_narrowed(tables, size):
                check = narrowed_check(tables, part, check)
            classes[PLACE, column], classes[CHECK, column] = place, check
            recalled, height = recall(memo, place, check, turns)
            if recalled == 0:
                recalled = bound_set(tables, scratch, part, turns)
                if scratch.stop[0]:
                    return IMPOSSIBLE, 0
                remember(memo, place, check, turns, size, min(recalled, IMPOSSIBLE), 0)
            bound = max(bound, known, recalled)
        classes[TOTAL, column], classes[HEIGHT, column], classes[ASKED, column] = bound, height, 0
        total += bound - known
        if total >= limit:
            break
    return min(total, IMPOSSIBLE), count


@inline_kernel
def _sort_into_classes(
    feedback: Bytes, members: Ranks, guess: int, classes: Integers, ordered: Ranks
) -> int:
    slots = classes[_SLOT]
    count = start = 0
    for number in range(len(slots)):
        size, slots[number] = slots[number], start
        if size and number < len(slots) - 1:
            column = count
            while column and classes[SIZE, column - 1] < size:
                classes[START, column] = classes[START, column - 1]
                classes[SIZE, column] = classes[SIZE, column - 1]
                column -= 1
            classes[START, column], classes[SIZE, column] = start, size
            count += 1
        start += size
    for code in members:
        ordered[slots[feedback[code, guess]]] = code
        slots[feedback[code, guess]] += 1
    return count


@inline_kernel
def _small_total(
    feedback: Bytes, members: Ranks, turns: int, feedbacks: int, plain: bool
) -> tuple[int, int]:
    """What guessing only members proves: often the exact total, when they are few."""
    size = len(members)
    if size <= 2:
        return 2 * size - 1, size
    if size > min(feedbacks, 8 if plain else _SMALL) or (plain and feedbacks > 63):
        return 0, 0
    most = 0
    for guess in members:
        seen = 0
        if plain:
            for code in members:
                seen |= 1 << int(feedback[code, guess])
        most = max(
            most, popcount(np.uint64(seen)) if plain else classes_among(feedback, members, guess)
        )
        if most == size:
            return 2 * size - 1, 2
    return 2 * size, 3 if most == size - 1 and turns >= 3 else 0


@lean_kernel
def next_question(classes: Integers, count: int, slack: int) -> tuple[int, int]:
    """The class to search next (-1 if all are exact), and the limit to search it with.

    Most guesses fail, and proving a little about every class is cheaper than proving all about
    some. So each is first asked, the smallest first, for its share of the `slack` that is left.
    """
    chosen, fresh = -1, 0
    for column in range(count):
        if classes[HEIGHT, column] == 0 and not classes[ASKED, column]:
            chosen = column
            fresh += classes[SIZE, column]
    if chosen >= 0:
        slack = -(-slack * classes[SIZE, chosen] // fresh)
    else:
        for column in range(count):
            if classes[HEIGHT, column] == 0:
                chosen = column
        if chosen < 0:
            return -1, 0
    if classes[SIZE, chosen] <= _SMALL and classes[ASKED, chosen] < 2:
        slack = min(slack, 2)  # under a loose limit, thousands of guesses would be listed
    return chosen, min(classes[TOTAL, chosen] + slack, IMPOSSIBLE)


@lean_kernel
def settle(
    memo: Integers, classes: Integers, column: int, turns: int, total: int, height: int
) -> int:
    """Record what a search found for a class; return how much that raises its total."""
    total = min(total, IMPOSSIBLE)
    rise = total - classes[TOTAL, column]
    classes[TOTAL, column], classes[HEIGHT, column] = total, height
    classes[ASKED, column] += 1
    place, check, size = classes[PLACE, column], classes[CHECK, column], classes[SIZE, column]
    remember(memo, place, check, turns, size, total, height)
    return int(rise)


@inline_kernel
def _tallest(classes: Integers, count: int) -> int:
    """The most turns that any class takes."""
    height = 0
    for column in range(count):
        height = max(height, classes[HEIGHT, column])
    return height
