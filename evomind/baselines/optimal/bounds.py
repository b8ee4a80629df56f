"""Lower bounds on a set's total from looking one guess ahead, for all guesses at once.

If no guess makes more than b classes besides the win, at most 1 + b + ... + b^(t-1) codes are
found within t turns. No subset is split into more classes than the set, so its b holds for all.
"""

import numpy as np

from evomind.baselines.optimal.any_rule import bar_guesses, is_paired, pair_classes
from evomind.baselines.optimal.shortlist import shortlist
from evomind.baselines.optimal.symmetry import GUESS_BITS, drop_twins
from evomind.baselines.optimal.tables import BLOCK_LANES, IMPOSSIBLE, Ranks, Scratch, Tables, wide
from evomind.core.arrays import Bytes, Integers
from evomind.core.jit import inline_kernel, lean_kernel, popcount

BOUND_SHIFT = 16
BOUND_BITS = 2**23 - 1
_ESTIMATE_SHIFT = 39
_MASK_BITS = 32
_BYTE_COUNT_LIMIT = 252
_TWINS_PAY = 8


@inline_kernel
def bound_guesses(tables: Tables, scratch: Scratch, members: Ranks, turns: int) -> tuple[int, int]:
    """Bound each guess's total in `scratch.bounds`. Return the least, and the set's b."""
    return _bound_guesses(tables, scratch, members, turns, _is_counted(tables, len(members)))


@inline_kernel
def bound_set(tables: Tables, scratch: Scratch, members: Ranks, turns: int) -> int:
    """The least bound alone. No shortlist is drawn from it, so counting classes pays later."""
    counted = _is_counted(
        tables, len(members) // 2 if tables.width and tables.plain else len(members)
    )
    return _bound_guesses(tables, scratch, members, turns, counted)[0]


@lean_kernel
def _bound_guesses(
    tables: Tables, scratch: Scratch, members: Ranks, turns: int, counted: bool
) -> tuple[int, int]:
    size, bounds, seen = len(members), scratch.bounds, scratch.seen
    if counted:
        _count_classes(tables.feedback, members, scratch)
    elif tables.plain:
        _mark_classes(tables.feedback, members, scratch)
    else:
        pair_classes(tables.feedback, members, scratch)
    if len(scratch.hints):
        bar_guesses(tables, scratch)
    if scratch.stop[0]:  # the counts are unfinished
        return IMPOSSIBLE, 0
    for code in members:
        seen[code] -= 1
    most = np.uint16(0)
    for guess in range(len(tables.codes)):
        most = max(most, seen[guess])
    branching = wide(most)
    room = tables.capacities[branching, turns - 1]
    if size > tables.capacities[branching, turns]:
        return IMPOSSIBLE, branching
    # Every code costs three guesses, less one for the first of each class, less two for a win.
    needed = max(2, -(-size // room))
    for guess in range(len(bounds)):
        bounds[guess] = 3 * size - seen[guess] if seen[guess] >= needed else IMPOSSIBLE
    for code in members:
        bounds[code] = 3 * size - 2 - seen[code] if seen[code] * room >= size - 1 else IMPOSSIBLE
    if counted:
        _add_later_turns(tables.capacities[branching], scratch, size, room)
    least = np.int32(IMPOSSIBLE)
    if tables.any_code:
        for guess in range(len(tables.codes)):
            least = min(least, bounds[guess])
    else:
        for code in members:
            least = min(least, bounds[code])
    return wide(least), branching


@inline_kernel
def _is_counted(tables: Tables, size: int) -> bool:
    """Of few codes, few classes outgrow two turns, and so their number says nearly all."""
    if not tables.plain:
        return not is_paired(tables, size)
    return size > tables.few_codes or len(tables.least_totals) > _MASK_BITS


@inline_kernel
def is_narrowed(tables: Tables, size: int) -> bool:
    """Whether only a shortlist of guesses is tried on a set, whose total then proves nothing."""
    return tables.width > 0 and size > tables.few_codes


@lean_kernel
def _mark_classes(feedback: Bytes, members: Ranks, scratch: Scratch) -> None:
    """The number of classes of each guess, as the bits in a mask of the feedbacks that occur."""
    last, masks, seen = len(members) - 1, scratch.masks, scratch.seen
    for start in range(0, len(members), 4):
        first, second = feedback[members[start]], feedback[members[min(start + 1, last)]]
        third, fourth = (
            feedback[members[min(start + 2, last)]],
            feedback[members[min(start + 3, last)]],
        )
        kept = np.uint32(0xFFFFFFFF if start else 0)
        for guess in range(len(seen)):
            bits = _bit(first[guess]) | _bit(second[guess]) | _bit(third[guess])
            masks[guess] = masks[guess] & kept | bits | _bit(fourth[guess])
    for guess in range(len(seen)):
        seen[guess] = popcount(masks[guess])


@inline_kernel
def _bit(feedback: np.uint8) -> np.uint32:
    return np.uint32(1 << (int(feedback) & (_MASK_BITS - 1)))


@lean_kernel
def _count_classes(feedback: Bytes, members: Ranks, scratch: Scratch) -> None:
    """The size of each class of each guess, and the number of its classes."""
    for low in range(0, len(scratch.seen), BLOCK_LANES):
        seen = scratch.seen[low : low + BLOCK_LANES]
        for start in range(0, len(members), _BYTE_COUNT_LIMIT):
            if scratch.stop[0]:
                return
            some = members[start : start + _BYTE_COUNT_LIMIT]
            _count_block(feedback, some, low, len(seen), scratch.counts)
            kept = np.uint16(0xFFFF if start else 0)
            for number in range(len(scratch.sizes)):
                sizes, counts = scratch.sizes[number, low:], scratch.counts[number]
                for lane in range(len(seen)):
                    sizes[lane] = (sizes[lane] & kept) + counts[lane]
        for lane in range(len(seen)):
            seen[lane] = 0
        for number in range(len(scratch.sizes)):
            sizes = scratch.sizes[number, low:]
            for lane in range(len(seen)):
                seen[lane] += sizes[lane] > 0


@lean_kernel
def _count_block(feedback: Bytes, members: Ranks, low: int, lanes: int, counts: Bytes) -> None:
    """Class sizes for so few guesses and members that they are bytes in the first-level cache."""
    spare = len(feedback) - 1
    for start in range(0, len(members), 6):
        rows = (
            feedback[_member(members, start, spare), low:],
            feedback[_member(members, start + 1, spare), low:],
            feedback[_member(members, start + 2, spare), low:],
            feedback[_member(members, start + 3, spare), low:],
            feedback[_member(members, start + 4, spare), low:],
            feedback[_member(members, start + 5, spare), low:],
        )
        kept = np.uint8(0xFF if start else 0)
        for number in range(len(counts)):
            wanted, sizes = np.uint8(number), counts[number]
            for lane in range(lanes):
                count = np.uint8(sizes[lane] & kept)
                for row in range(len(rows)):
                    count = np.uint8(count + np.uint8(rows[row][lane] == wanted))
                sizes[lane] = count


@inline_kernel
def _member(members: Ranks, index: int, past_the_end: int) -> int:
    return wide(members[index]) if index < len(members) else past_the_end


@lean_kernel
def _add_later_turns(capacities: Integers, scratch: Scratch, size: int, room: int) -> None:
    """Add a guess for each code of a class that does not fit into two turns, into three, ..."""
    sizes, bounds, excess = scratch.sizes, scratch.bounds, scratch.seen
    for turns in range(2, len(capacities)):
        if capacities[turns] >= size:
            break
        capacity = np.uint16(capacities[turns])
        for guess in range(len(excess)):
            excess[guess] = 0
        for number in range(len(sizes)):
            for guess in range(len(excess)):
                excess[guess] += np.uint16(max(sizes[number, guess], capacity) - capacity)
        for guess in range(len(excess)):
            bounds[guess] += excess[guess]
    if room < size:
        for number in range(len(sizes)):
            for guess in range(len(bounds)):
                bounds[guess] = IMPOSSIBLE if sizes[number, guess] > room else bounds[guess]


@lean_kernel
def promising_guesses(
    tables: Tables, scratch: Scratch, members: Ranks, limit: int, guesses: Integers
) -> tuple[int, int]:
    """After `bound_guesses`, list the distinct guesses whose bound is below `limit`.

    An entry packs an estimate, the bound and the guess, so that good guesses sort first.
    Returns their number, and the least bound among the rest.
    """
    bounds, spare = scratch.bounds, _spare_colors(tables, members)
    count, rest, narrowed = 0, IMPOSSIBLE, is_narrowed(tables, len(members))
    pool = len(tables.codes) if tables.any_code else len(members)
    if narrowed:
        pool = shortlist(tables, scratch, members, spare, guesses)
    for index in range(pool):
        guess = guesses[index] if narrowed else index if tables.any_code else wide(members[index])
        bound = wide(bounds[guess])
        if bound >= limit:
            rest = min(rest, bound)
        elif not tables.color_bits[guess] & spare:
            guesses[count] = bound << BOUND_SHIFT | guess
            count += 1
    if tables.plain and count >= (2 if narrowed else _TWINS_PAY):
        count = drop_twins(tables, scratch, members, guesses[:count])
    if _is_counted(tables, len(members)):
        for index in range(count):
            estimate = 0
            for number in range(len(scratch.sizes)):
                estimate += tables.estimates[scratch.sizes[number, guesses[index] & GUESS_BITS]]
            guesses[index] |= estimate << _ESTIMATE_SHIFT
    elif not tables.plain:
        for index in range(count):
            estimate = wide(scratch.estimates[guesses[index] & GUESS_BITS])
            guesses[index] |= estimate << _ESTIMATE_SHIFT
    return count, rest


@inline_kernel
def _spare_colors(tables: Tables, members: Ranks) -> int:
    """Where colors may repeat, one color that no member holds does the work of all such."""
    absent = (1 << tables.colors) - 1
    for code in members:
        absent &= ~tables.color_bits[code]
    return absent & (absent - 1) if tables.repeats else 0
