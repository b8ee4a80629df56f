"""How a guess splits the codes that still fit: each class's chance, and the inputs for its V."""

import collections
import functools
import itertools
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from evomind.core.arrays import Bytes, Floats, Integers
from evomind.games.luck.positions import Cell, Position, opening
from evomind.games.luck.traits import TRAITS, measure_classes
from evomind.games.luck.value import board_traits
from evomind.games.rules import Code, Feedback, Game
from evomind.games.scoring import feedbacks_by_outcome, outcome_of

#: A `History` that can be sorted and looked up.
FrozenHistory = tuple[tuple[Code, Feedback], ...]

_KEPT_POSITIONS = 16


class Draw(NamedTuple):
    """A guess at the moment before its feedback. The secret is any code of the cell."""

    history: FrozenHistory
    cell: int
    guess: Code


class Split(NamedTuple):
    """The classes into which a guess splits a cell, but for the win, whose V is 0."""

    outcomes: Integers
    shares: Floats  #: the chance of each
    inputs: Floats  #: a row for each, from which the network estimates V


class Splitter:
    """Follows finished games on one board, and keeps the positions that it met last."""

    def __init__(self, game: Game) -> None:
        self._game = game
        self._feedbacks = feedbacks_by_outcome(game.pegs)
        self._outcomes = {feedback: outcome_of(feedback) for feedback in self._feedbacks}
        self._position = functools.lru_cache(_KEPT_POSITIONS)(self._find_position)
        self._opening_class = functools.cache(self._measure_opening_class)

    def draws(self, history: FrozenHistory) -> Iterator[tuple[Draw, int]]:
        """Each turn of a won game in which chance had a part, and the outcome that came."""
        secret = history[-1][0]
        for turn, (guess, feedback) in enumerate(history):
            position = self._position(before := history[:turn])
            if position.settled:
                return
            yield Draw(before, position.cell_of(secret), guess), self._outcomes[feedback]

    def split(self, draw: Draw) -> Split:
        """All the outcomes that the draw could have had."""
        cell = self._position(draw.history).cell(draw.cell)
        outcomes = cell.outcomes(self._game, draw.guess)
        sizes = np.bincount(outcomes)[: len(self._feedbacks) - 1]
        classes = sizes.nonzero()[0]
        if draw.history or cell.scale == 1:
            inputs = self._measure(cell, outcomes, classes)
        else:
            # A cell of the whole board holds too few codes of a rare class. But openers with the
            # same repeats have the same classes, so each class can be measured well, and only once.
            opener = _simplest_like(draw.guess)
            rows = [self._opening_class(opener, result) for result in classes.tolist()]
            inputs = np.concatenate([self._blank_inputs[:0], *rows])
        return Split(classes, sizes[classes] / len(outcomes), inputs)

    def _find_position(self, history: FrozenHistory) -> Position:
        return self._position(history[:-1]).after(*history[-1]) if history else opening(self._game)

    def _measure_opening_class(self, opener: Code, result: int) -> Floats:
        position = self._position(()).after(opener, self._feedbacks[result])
        cell = next(cell for cell in map(position.cell, itertools.count()) if len(cell.codes))
        return self._measure(cell, np.zeros(len(cell.codes), np.uint8), np.zeros(1, np.int64))

    def _measure(self, cell: Cell, outcomes: Bytes, classes: Integers) -> Floats:
        game, inputs = self._game, self._blank_inputs[: len(classes)].copy()
        measure_classes(*cell, outcomes, (game.colors, game.repeats, game.whites), classes, inputs)
        inputs[:, len(TRAITS)] *= inputs[:, 0]
        return inputs

    @functools.cached_property
    def _blank_inputs(self) -> Floats:
        """Rows with room for a class's traits and for its log size in guesses, then the board's."""
        board = board_traits(self._game)
        return np.tile([*np.zeros(len(TRAITS)), board[0], *board], (len(self._feedbacks), 1))


def _simplest_like(guess: Code) -> Code:
    """The first code that is the same but for the order of pegs and colors: 0012 for 5345."""
    counts = sorted(collections.Counter(guess).values(), reverse=True)
    return tuple(color for color, count in enumerate(counts) for _ in range(count))
