"""What a solver could know before a guess: the codes that still fit, or a fair share of them."""

import math
from typing import NamedTuple

from evomind.core.arrays import Bytes, Genes, Words
from evomind.games.enumeration import all_codes
from evomind.games.luck.halves import Halves, half_boards
from evomind.games.rules import Code, Feedback, Game
from evomind.games.scoring import encode, outcome_of, outcomes_against

_LARGEST_LISTED_BOARD = 2**15
_MOST_HALVES = 2**18
_CELL_CODES = 2**13  # enough that a cell splits in nearly the proportions of the whole
_OPENING_CELL_CODES = 2**11  # only the chances of the opener's classes are read from these
_CELL_PAIRS = 2**20  # the most that are tested to list one cell


class Cell(NamedTuple):
    """Codes among which the secret is uniform. Each stands for `scale` codes that still fit."""

    codes: Genes
    bitsets: Words
    scale: int

    def outcomes(self, game: Game, guess: Code) -> Bytes:
        """The outcome of a guess against each code."""
        return outcomes_against(guess, self.bitsets, game.colors, game.whites)


class Listed:
    """A position with few enough codes to hold them all, as its only cell."""

    def __init__(self, game: Game, codes: Genes, bitsets: Words | None = None) -> None:
        if bitsets is None:
            bitsets = encode(codes, game.colors, game.whites)
        self._game, self._cell = game, Cell(codes, bitsets, 1)
        #: Whether only the secret is left, so that luck has no more part.
        self.settled = len(codes) == 1

    def cell_of(self, secret: Code) -> int:
        """The number of the cell that holds the secret."""
        return 0

    def cell(self, number: int) -> Cell:
        """The cell of that number."""
        return self._cell

    def after(self, guess: Code, feedback: Feedback) -> "Position":
        """The position after one more clue."""
        kept = (self._cell.outcomes(self._game, guess) == outcome_of(feedback)).nonzero()[0]
        return Listed(self._game, self._cell.codes.take(kept, 0), self._cell.bitsets.take(kept, 1))


class Dealt:
    """A position with too many codes to list. They are dealt into cells, and one is listed."""

    settled = False

    def __init__(self, halves: Halves, cells: int) -> None:
        self._halves, self._cells = halves, cells

    def cell_of(self, secret: Code) -> int:
        """The number of the cell that holds the secret."""
        return self._halves.cell_of(secret, self._cells)

    def cell(self, number: int) -> Cell:
        """The cell of that number."""
        game, codes = self._halves.game, self._halves.codes(number, self._cells)
        return Cell(codes, encode(codes, game.colors, game.whites), self._cells)

    def after(self, guess: Code, feedback: Feedback) -> "Position":
        """The position after one more clue."""
        return _deal(self._halves.after(guess, feedback))


Position = Listed | Dealt


def within_reach(game: Game) -> bool:
    """Whether the board's halves are few enough to list."""
    return game.is_plain and (game.pegs == 1 or half_boards(game)[1].size <= _MOST_HALVES)


def opening(game: Game) -> Position:
    """The position before the first guess."""
    if game.size <= _LARGEST_LISTED_BOARD:
        return Listed(game, all_codes(game))
    return Dealt(Halves.whole(game), math.ceil(game.size / _OPENING_CELL_CODES))


def _deal(halves: Halves) -> Position:
    # The number of cells follows from the clues alone, so it says nothing about the secret.
    cells = max(math.ceil(halves.pairs / _CELL_PAIRS), halves.estimate() // _CELL_CODES)
    return Dealt(halves, cells) if cells > 1 else Listed(halves.game, halves.codes(0, 1))
