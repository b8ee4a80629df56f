"""The distinct consistent codes that a search has found."""

import numpy as np

from evomind.core.arrays import Flags, Floats, Genes, Integers, Words
from evomind.core.jit import kernel_part, popcount
from evomind.core.lanes import copy_row, read_four
from evomind.core.randomness import GOLDEN_GAMMA
from evomind.engine.coins import COINS, pop_head
from evomind.engine.ranks import mark_up_to

_EMPTY = 0  # any other entry of a table is a row plus 1


def empty_table(capacity: int) -> Integers:
    """A hash table of rows for `claim_row`, which stays at most a quarter full."""
    return np.zeros(4 << (capacity - 1).bit_length(), np.int64)


@kernel_part
def forget_rows(table: Integers | Words | Flags) -> None:
    """Make a table empty again."""
    for slot in range(len(table)):
        table[slot] = _EMPTY


@kernel_part
def claim_row(genes: Genes, row: int, table: Integers) -> bool:
    """Enter a row into the table and return True, unless an equal row is there already."""
    packed, last = pack(genes, row), np.uint64(len(table) - 1)
    slot = packed * GOLDEN_GAMMA >> np.uint64(64 - popcount(last))
    while table[slot] != _EMPTY:
        other = table[slot] - 1
        if pack(genes, other) == packed and (genes.shape[1] <= 8 or _are_equal(genes, row, other)):
            return False
        slot = slot + np.uint64(1) & last
    table[slot] = row + 1
    return True


@kernel_part
def pack(genes: Genes, row: int) -> np.uint64:
    """A word that tells apart all codes of up to 8 pegs, and most longer ones."""
    pegs = genes.shape[1]
    if 4 <= pegs <= 8:
        head, tail = np.uint64(read_four(genes, row, 0)), np.uint64(read_four(genes, row, pegs - 4))
        return head << np.uint64(32) | tail
    packed = np.uint64(0)
    for peg in range(pegs):
        packed = (packed ^ packed >> np.uint64(32) ^ np.uint64(genes[row, peg])) * GOLDEN_GAMMA
    return packed


@kernel_part
def _are_equal(genes: Genes, row: int, other: int) -> bool:
    difference = 0
    for peg in range(genes.shape[1]):
        difference |= int(genes[row, peg] ^ genes[other, peg])
    return not difference


@kernel_part
def collect(genes: Genes, distances: Floats, kept: Genes, count: int, table: Integers) -> int:
    """Append the new codes at distance zero to the first `count` rows of `kept`; give the count."""
    for first in range(0, len(genes), COINS):
        hits = mark_up_to(distances[first : first + COINS], 0.0)
        while hits and count < len(kept):
            offset, hits = pop_head(hits)
            copy_row(kept, count, genes, first + offset)
            count += int(claim_row(kept, count, table))
    return count
