"""The guesses that attain a set's optimal total, and the positions that they lead to."""

from typing import NamedTuple

import numpy as np

from evomind.baselines.optimal.branching import SIZE, START, TOTAL, least_total
from evomind.baselines.optimal.symmetry import GUESS_BITS, set_key
from evomind.baselines.optimal.tables import Ranks, Scratch, Tables, wide
from evomind.core.arrays import Integers
from evomind.core.jit import lean_kernel
from evomind.core.randomness import mix

#: Columns of a row that `list_options` writes, one row per feedback.
KIND, CLASS_SIZE, CLASS_TOTAL = range(3)


class Position(NamedTuple):
    """Possible codes, the turns left for them, and their optimal total within those turns."""

    members: Ranks
    turns: int
    total: int
    last_guess: int = -1


class Options(NamedTuple):
    """Optimal guesses. Classes of one `KIND` offer the same totals for each repeat pattern."""

    guesses: Integers
    classes: Integers  #: by guess, feedback and column; zero where there is no class


@lean_kernel
def list_options(
    tables: Tables,
    scratch: Scratch,
    memo: Integers,
    position: Position,
    branching: int,
    patterns: Integers,
    guesses: Integers,
    classes: Integers,
) -> int:
    """Move to the front of `guesses` the optimal ones that differ in their kinds of class.

    Stops when `classes` is full, and returns how many were found.
    """
    members, turns, total, _ = position
    table, signatures, found = scratch.classes[0], scratch.guesses[-1], 0
    level = wide(0)  # a literal would compile the search a second time
    for index in range(len(guesses)):
        tried, guess = guesses[index : index + 1], guesses[index] & GUESS_BITS
        _, height = least_total(
            tables, scratch, memo, level, members, turns, branching, tried, total + 1
        )
        if height == 0:
            continue
        rows, signature = classes[found], np.uint64(0)
        for number in range(len(rows)):
            rows[number, KIND] = rows[number, CLASS_SIZE] = rows[number, CLASS_TOTAL] = 0
        left, column = len(members), 0
        for code in members:
            left -= code == guess
        while left:
            size = table[SIZE, column]
            part = scratch.members[0, table[START, column] : table[START, column] + size]
            row = rows[tables.feedback[part[0], guess]]
            row[KIND] = _kind(tables, scratch, patterns, part)
            row[CLASS_SIZE], row[CLASS_TOTAL] = size, table[TOTAL, column]
            signature += mix(np.uint64(row[KIND]))
            left -= size
            column += 1
        signatures[found], twin = np.int64(signature), 0
        while signatures[twin] != signatures[found]:
            twin += 1
        if twin == found:
            guesses[found] = guess
            found += 1
            if found == len(classes):
                break
    return found


@lean_kernel
def _kind(tables: Tables, scratch: Scratch, patterns: Integers, members: Ranks) -> int:
    """One or two codes are played alike whatever they are, so only their patterns count."""
    if len(members) > 2 and tables.plain:
        return set_key(tables.codes, tables.colors, members, scratch.tally, scratch.labels)[1]
    first, last = patterns[members[0]], patterns[members[-1]]
    return int(len(members) << 32 | min(first, last) << 16 | max(first, last))
