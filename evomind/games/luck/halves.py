"""The codes that fit some clues, kept as pairs of a left and a right half.

A board of a billion codes has only tens of thousands of halves. Blacks add up over the two, so the
right halves are grouped by their blacks, and each left half goes with the one group that makes up
the rest. Matches (blacks plus whites) do not add up, so they are tested pair by pair. For that, a
guess has a bit for each peg, sorted by color. A left half takes the bits of its colors from below
and a right half from above, and the bits that either has taken are the pair's matches.

The pairs are dealt into cells in a way that follows from the clues alone. Whichever cell holds the
secret, the secret is equally likely to be any of its codes.
"""

import functools
from dataclasses import dataclass, replace

import numpy as np

from evomind.core.arrays import Genes, Integers, Words
from evomind.core.jit import inline_kernel, lean_kernel, popcount
from evomind.core.randomness import mix
from evomind.games.enumeration import all_codes
from evomind.games.notation import PACKED_PEGS
from evomind.games.rules import Code, Feedback, Game

_PILOT_LEFTS, _PILOT_PAIRS = 1000, 4000
_CLUES_PER_WORD = 64 // PACKED_PEGS
_ONE_CLUE, _ODD_CLUES = np.uint64(0xFFFF), np.uint64(0xFFFF0000FFFF0000)


def half_boards(game: Game) -> tuple[Game, Game]:
    """The boards of the left and right halves. The left is never the larger."""
    left = game.pegs // 2
    return (
        Game(left, game.colors, repeats=game.repeats),
        Game(game.pegs - left, game.colors, repeats=game.repeats),
    )


@dataclass(frozen=True)
class _Side:
    """The left or the right halves that the clues still allow."""

    table: Genes  #: every half of the board, in `lex` order
    ranks: Integers  #: for each row of the table, its colors as the digits of one number
    barred: Words  #: for each row of the table, a bit for each color that the other half must lack
    rows: Integers  #: the rows of the table that are left
    groups: Integers  #: for each of those, its group of right halves
    taken: Words  #: for each of those a column: the bits that it takes, 16 for each clue

    @classmethod
    def whole(cls, board: Game) -> "_Side":
        table, count = all_codes(board), board.size
        barred = np.zeros(count, np.uint64)
        if not board.repeats:
            barred = np.bitwise_or.reduce(np.uint64(1) << table.astype(np.uint64), axis=1)
        groups, taken = np.zeros(count, np.int64), np.zeros((1, count), np.uint64)
        return cls(table, _rank(table), barred, np.arange(count), groups, taken)

    def place_of(self, half: Code) -> int:
        row = np.searchsorted(self.ranks, _rank(np.array(half)))
        return int((self.rows == row).argmax())

    def keep(self, places: Integers, groups: Integers, taken: Words) -> "_Side":
        return replace(self, rows=self.rows[places], groups=groups, taken=taken.take(places, 1))


def _rank(codes: Genes) -> Integers:
    return codes @ 32 ** np.arange(codes.shape[-1])[::-1]


@dataclass(frozen=True)
class Halves:
    """The pairs of halves that have the right blacks on every clue so far."""

    game: Game
    left: _Side
    right: _Side  #: sorted by group
    starts: Integers  #: where each group begins among the right halves, and where the last ends
    matches: tuple[int, ...]  #: of each clue

    @classmethod
    def whole(cls, game: Game) -> "Halves":
        """All the codes of a board of at least two pegs."""
        left, right = map(_Side.whole, half_boards(game))
        return cls(game, left, right, np.array([0, len(right.rows)]), ())

    @functools.cached_property
    def pairs(self) -> int:
        """How many pairs there are to test."""
        return int(np.diff(self.starts)[self.left.groups].sum())

    def estimate(self) -> int:
        """Roughly how many codes fit every clue, judged from a few thousand pairs."""
        step = len(self.left.rows) // _PILOT_LEFTS + 1
        places = np.arange(0, len(self.left.rows), step)
        pilot = replace(
            self, left=self.left.keep(places, self.left.groups[places], self.left.taken)
        )
        cells = pilot.pairs // _PILOT_PAIRS + 1
        return len(pilot.codes(0, cells)) * cells * step

    def after(self, guess: Code, feedback: Feedback) -> "Halves":
        """The pairs that are left after one more clue."""
        matches = sum(feedback) if self.game.whites else 0
        left_keys, left_taken = self._meet(self.left, guess, feedback.black, matches)
        right_keys, right_taken = self._meet(self.right, guess, feedback.black, matches)
        sizes = np.bincount(right_keys, minlength=len(self.starts) * (self.game.pegs + 1))
        sizes[0] = 0
        starts = np.concatenate(([0], sizes[sizes > 0].cumsum()))
        group_of_key = (sizes > 0).cumsum() - 1
        lefts, rights = np.flatnonzero(sizes[left_keys]), np.flatnonzero(right_keys)
        # NumPy sorts small integers by radix, in linear time.
        groups = group_of_key[right_keys[rights]].astype(np.min_scalar_type(len(starts)))
        rights = rights[groups.argsort(kind="stable")]
        left = self.left.keep(lefts, group_of_key[left_keys[lefts]], left_taken)
        right = self.right.keep(rights, group_of_key[right_keys[rights]], right_taken)
        return Halves(self.game, left, right, starts, (*self.matches, matches))

    def cell_of(self, code: Code, cells: int) -> int:
        """Which of that many cells holds a code that fits the clues."""
        cut = self.game.pegs // 2
        left, right = self.left.place_of(code[:cut]), self.right.place_of(code[cut:])
        place_in_group = right - self.starts[self.right.groups[right]]
        return int(place_in_group - _shift(left, cells)) % cells

    def codes(self, cell: int, cells: int) -> Genes:
        """The codes in one of that many cells which fit every clue."""
        left, right = self.left, self.right
        found = np.empty((self.pairs // cells + len(left.rows), self.game.pegs), np.uint8)
        count = _join(
            (left.table, left.barred, left.rows, left.taken),
            (right.table, right.barred, right.rows, right.taken),
            left.groups,
            self.starts,
            np.array(self.matches, np.int64),
            cell,
            cells,
            found,
        )
        return found[:count].copy()

    def _meet(self, side: _Side, guess: Code, black: int, matches: int) -> tuple[Integers, Words]:
        """Each half's key, as `_meet_clue` gives it, and its bits with those of this clue added."""
        is_left, width = side is self.left, side.table.shape[1]
        color_bits = np.zeros(self.game.colors, np.int64)
        for bit, color in enumerate(sorted(guess) if self.game.whites else ()):
            color_bits[color] |= 1 << bit
        word, lane = divmod(len(self.matches), _CLUES_PER_WORD)
        taken = np.zeros((word + 1, len(side.rows)), np.uint64)
        taken[: len(side.taken)] = side.taken
        keys = np.empty(len(side.rows), np.int64)
        part = np.array(guess[:width] if is_left else guess[-width:], np.uint8)
        halves = side.table, side.rows, side.groups
        clue = part, color_bits, black, matches, self.game.pegs
        _meet_clue(halves, is_left, clue, lane, keys, taken[word])
        return keys, taken


@lean_kernel
def _meet_clue(
    halves: tuple[Genes, Integers, Integers],
    is_left: bool,
    clue: tuple[Genes, Integers, int, int, int],
    lane: int,
    keys: Integers,
    taken: Words,
) -> None:
    """Give each half a key from its group and the blacks on the right, or 0 if it cannot fit."""
    table, rows, groups = halves
    part, color_bits, black, matches, pegs = clue
    for half in range(len(rows)):
        own_black = bits = 0
        for peg in range(len(part)):
            color = table[rows[half], peg]
            own_black += int(color == part[peg])
            free = color_bits[color] & ~bits
            bits |= free & (-free if is_left else ~(free >> 1))
        missing = matches - popcount(np.uint64(bits))
        possible = (own_black <= black) & (missing >= 0) & (missing <= pegs - len(part))
        right_black = black - own_black if is_left else own_black
        keys[half] = (1 + groups[half] * (pegs + 1) + right_black) * possible
        taken[half] |= np.uint64(bits) << np.uint64(lane * PACKED_PEGS)


@inline_kernel
def _shift(left: int, cells: int) -> int:
    """Where in its group the pairs of cell 0 begin for a left half."""
    scaled = (mix(np.uint64(left + 1)) >> np.uint64(32)) * np.uint64(cells)
    return np.int64(scaled >> np.uint64(32))  # type: ignore[return-value]


@lean_kernel
def _join(
    lefts: tuple[Genes, Words, Integers, Words],
    rights: tuple[Genes, Words, Integers, Words],
    groups: Integers,
    starts: Integers,
    matches: Integers,
    cell: int,
    cells: int,
    found: Genes,
) -> int:
    """Write the cell's pairs that have each clue's matches into `found`, and count them."""
    left_table, left_barred, left_rows, left_taken = lefts
    right_table, right_barred, right_rows, right_taken = rights
    cut, count = left_table.shape[1], 0
    # Two sums over the first word's clues turn away nearly all wrong pairs.
    quick_sums = 0
    for clue in range(min(len(matches), _CLUES_PER_WORD)):
        quick_sums += matches[clue] * (1 + 64 * (clue % 2))
    for left in range(len(left_rows)):
        row, first_taken = left_rows[left], left_taken[0, left]
        skipped = cell + _shift(left, cells)
        right = starts[groups[left]] + skipped - cells * (skipped >= cells) - cells
        last = starts[groups[left] + 1] - cells
        while right < last:
            right += cells
            taken = first_taken | right_taken[0, np.uint64(right)]
            if popcount(taken) + 64 * popcount(taken & _ODD_CLUES) != quick_sums:
                continue
            fits = left_barred[row] & right_barred[right_rows[right]] == 0
            for clue in range(len(matches)):
                word, shift = (
                    clue // _CLUES_PER_WORD,
                    np.uint64(clue % _CLUES_PER_WORD * PACKED_PEGS),
                )
                taken = (left_taken[word, left] | right_taken[word, right]) >> shift
                fits &= popcount(taken & _ONE_CLUE) == matches[clue]
            if fits:
                for peg in range(cut):
                    found[count, peg] = left_table[row, peg]
                for peg in range(right_table.shape[1]):
                    found[count, cut + peg] = right_table[right_rows[right], peg]
                count += 1
    return count
