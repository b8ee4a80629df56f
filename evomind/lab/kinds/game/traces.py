"""A traced game as columns, with what only an onlooker knows: how many codes were consistent."""

import functools
import math
from collections.abc import Iterator

import numpy as np

from evomind.games.luck.halves import Halves
from evomind.games.luck.positions import Listed, opening, within_reach
from evomind.games.protocol import Generation
from evomind.games.referee import GameRecord
from evomind.games.rules import Code, Feedback, Game
from evomind.lab.columns import Columns

#: How many codes fit the feedback before a turn, or NaN if counting them would take too long.
CONSISTENT_CODES = "consistent_codes"
#: 1 if the secret is among the candidates, and otherwise 0.
SECRET_FOUND = "secret_found"

_MOST_PAIRS = 2**20  # about a millisecond's work

_Position = Listed | Halves


def trace_columns(record: GameRecord) -> Columns:
    """A row for each point of a game's trace, which must not be empty."""
    points = zip(Generation._fields, zip(*record.trace, strict=True), strict=True)
    usual = {name: np.array(values) for name, values in points}
    turns, known = usual["turn"], {}
    if record.game and record.secret_places and turns.min() >= 1:
        counts = np.fromiter(count_consistent(record.game, record), float)
        places = np.array([math.inf if p is None else p for p in record.secret_places])
        if turns.max() <= len(places):
            found = usual["candidates"] > places[turns - 1]
            known = {CONSISTENT_CODES: counts[turns - 1], SECRET_FOUND: found.astype(np.int8)}
    recorded = {name: np.array(values) for name, values in record.curves.items()}
    return {**usual, **known, **recorded, **known}


def count_consistent(game: Game, record: GameRecord) -> Iterator[float]:
    """For each turn that began, the exact number of codes that still fit, or NaN."""
    yield float(game.size)
    position: _Position | None = None
    for turn in record.turns[: record.guesses - record.solved]:
        if within_reach(game):
            clue = game.parse_code(turn.guess), turn.feedback
            position = _after(position, *clue) if position else _after_opener(game, *clue)
        yield len(position.cell(0).codes) if isinstance(position, Listed) else math.nan


@functools.lru_cache(maxsize=32)
def _after_opener(game: Game, guess: Code, feedback: Feedback) -> _Position:
    """Remembered, since a solver's games share their opener, and this step takes the longest."""
    return _after(_whole_board(game), guess, feedback)


@functools.lru_cache(maxsize=2)
def _whole_board(game: Game) -> _Position:
    position = opening(game)
    return position if isinstance(position, Listed) else Halves.whole(game)


def _after(position: _Position, guess: Code, feedback: Feedback) -> _Position:
    later = position.after(guess, feedback)
    if isinstance(later, Halves):
        return Listed(later.game, later.codes(0, 1)) if later.pairs <= _MOST_PAIRS else later
    assert isinstance(later, Listed)
    return later
