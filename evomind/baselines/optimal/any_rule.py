"""What the search does in place of Mastermind's shortcuts, in a game with any rule or list.

A guess may have hundreds of answers there, so a small set's classes are found by comparing its
codes in pairs. In Wordle's hard mode, the last turn alone decides which guesses are allowed, since
it shows all the hints before it again.
"""

import numpy as np

from evomind.baselines.optimal.tables import BLOCK_LANES, Ranks, Scratch, Tables, wide
from evomind.core.arrays import Bytes
from evomind.core.jit import inline_kernel, lean_kernel
from evomind.core.randomness import GOLDEN_GAMMA, mix

#: In the estimate of a guess, this many pairs of codes left together cost one more guess.
_PAIRS_PER_GUESS = 20


@inline_kernel
def is_paired(tables: Tables, size: int) -> bool:
    """Whether comparing a set's codes in pairs is quicker than counting each class."""
    return not tables.plain and size <= len(tables.least_totals)


@lean_kernel
def pair_classes(feedback: Bytes, members: Ranks, scratch: Scratch) -> None:
    """For each guess, the number of its classes and an estimate of their total."""
    spare, equals = len(feedback) - 1, scratch.counts[0]
    for low in range(0, len(scratch.seen), BLOCK_LANES):
        seen, pairs = scratch.seen[low : low + BLOCK_LANES], scratch.pairs[low:]
        for lane in range(len(seen)):
            seen[lane], pairs[lane] = 1, 0
        for index in range(1, len(members)):
            own = feedback[members[index], low:]
            for start in range(0, index, 4):
                rows = (
                    feedback[wide(members[start]), low:],
                    feedback[wide(members[start + 1]) if start + 1 < index else spare, low:],
                    feedback[wide(members[start + 2]) if start + 2 < index else spare, low:],
                    feedback[wide(members[start + 3]) if start + 3 < index else spare, low:],
                )
                kept = np.uint8(0xFF if start else 0)
                for lane in range(len(seen)):
                    count = np.uint8(equals[lane] & kept)
                    for row in range(len(rows)):
                        count = np.uint8(count + np.uint8(rows[row][lane] == own[lane]))
                    equals[lane] = count
            for lane in range(len(seen)):
                seen[lane] += equals[lane] == 0
                pairs[lane] += equals[lane]
    estimates, seen, pairs = scratch.estimates, scratch.seen, scratch.pairs
    for guess in range(len(estimates)):
        estimates[guess] = _PAIRS_PER_GUESS * (len(members) + 1 - seen[guess]) + pairs[guess]
    for code in members:
        estimates[code] -= _PAIRS_PER_GUESS


@inline_kernel
def classes_among(feedback: Bytes, members: Ranks, guess: int) -> int:
    """How many classes a guess makes of some codes, if at most one short of all; or else fewer."""
    shared = 0
    for index in range(1, len(members)):
        for other in range(index):
            shared += feedback[members[index], guess] == feedback[members[other], guess]
        if shared > 1:
            break
    return len(members) - shared


@lean_kernel
def note_hints(tables: Tables, scratch: Scratch, guess: int, code: int) -> int:
    """Note the hints that a guess (-1: none) gets against a code, and return a hash of them."""
    pegs, digest = tables.codes.shape[1], np.uint64(0)
    for row in range(len(scratch.hints)):
        played, hidden = wide(tables.spelling[row, guess]), wide(tables.spelling[row, code])
        hint = (played if played == hidden else -1) if row < pegs else min(played, hidden) or -1
        scratch.hints[row] = -1 if guess < 0 else hint
        digest = mix(digest + np.uint64(scratch.hints[row] + 2))
    return wide(digest)


@lean_kernel
def bar_guesses(tables: Tables, scratch: Scratch) -> None:
    """Mark the guesses that use the noted hints. The others count as making no classes."""
    allowed, seen = scratch.allowed, scratch.seen
    for guess in range(len(allowed)):
        allowed[guess] = 1
    for row in range(len(scratch.hints)):
        if scratch.hints[row] >= 0:
            least, spelling = np.uint8(scratch.hints[row]), tables.spelling[row]
            most = least if row < tables.codes.shape[1] else np.uint8(0xFF)
            for guess in range(len(allowed)):
                allowed[guess] &= (spelling[guess] >= least) & (spelling[guess] <= most)
    for guess in range(len(allowed)):
        seen[guess] *= allowed[guess]


@inline_kernel
def members_key(members: Ranks, hints: int) -> tuple[int, int]:
    """Two hashes of a set and of the hints that bind its guesses."""
    place = check = np.uint64(hints)
    for code in members:
        word = mix((np.uint64(code) + np.uint64(1)) * GOLDEN_GAMMA)
        place += word
        check += mix(word)
    return wide(place >> np.uint64(2)), wide(check)
