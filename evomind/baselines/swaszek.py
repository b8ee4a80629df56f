"""Swaszek's strategies, which play a possible code without weighing it against the others."""

from typing import Any

import numpy as np
from pydantic import Field

from evomind.baselines.board import Board, CodeOrder, check_size, listed
from evomind.baselines.tree import Decisions, Positions, TreeSolver
from evomind.core.arrays import Integers
from evomind.core.progress import Progress
from evomind.games.protocol import Player, Solver, parse_opener
from evomind.games.rules import Answer, Code, Game

MAX_SWASZEK_CODES = 10_000_000


class _SwaszekSettings(Solver):
    opener: str | None = Field(None, description="the first guess; 1122, 11122, ... by default")
    order: CodeOrder = Field("lex", description="lex counts 1111, 1112, ...; colex 1111, 2111, ...")

    def check(self, game: Game) -> None:
        check_size(self.name, game, MAX_SWASZEK_CODES)
        self.first_guess(game)

    def resolve(self, game: Game) -> dict[str, Any]:
        return super().resolve(game) | {"opener": game.format_code(self.first_guess(game))}

    def board(self, game: Game) -> Board:
        """The codes, in this solver's order."""
        return listed(game, self.order)

    def first_guess(self, game: Game) -> Code:
        """The opener: by default two colors on half the pegs each, or else the first code."""
        if self.opener is not None:
            return parse_opener(game, self.opener)
        if game.lexicon:
            return (board := self.board(game)).code(board.secrets[0])
        halves = (0,) * (game.pegs - game.pegs // 2) + (1,) * (game.pegs // 2)
        if max(halves) < game.colors and (game.repeats or game.pegs <= 2):
            return halves
        first = (0,) * game.pegs if game.repeats else tuple(range(game.pegs))
        return first if self.order == "lex" else first[::-1]


class Swaszek(_SwaszekSettings, TreeSolver):
    """Plays the first code that is still possible."""

    name = "swaszek"

    def decide(
        self, board: Board, positions: Positions, jobs: int, progress: Progress | None
    ) -> Decisions:
        if positions.last_guesses[0] < 0:
            return Decisions.effortless(board.ranks([self.first_guess(board.game)]))
        return Decisions.effortless(positions.ranks[self._places(positions)])

    def _places(self, positions: Positions) -> Integers:
        return positions.starts


class SwaszekNext(Swaszek):
    """Plays the next possible code after the last guess, wrapping around."""

    name = "swaszek-next"

    def _places(self, positions: Positions) -> Integers:
        places = []
        for start, stop, last in zip(
            positions.starts, positions.stops, positions.last_guesses, strict=True
        ):
            passed = positions.ranks[start:stop].searchsorted(last, side="right")
            places.append(start + passed % (stop - start))
        return np.array(places, np.int64)


class SwaszekRandom(_SwaszekSettings):
    """Plays a uniformly random possible code."""

    name = "swaszek-random"

    def start(self, game: Game, rng: np.random.Generator) -> Player:
        self.check(game)
        return _RandomPlayer(self.board(game), self.first_guess(game), rng)


class _RandomPlayer(Player):
    def __init__(self, board: Board, opener: Code, rng: np.random.Generator) -> None:
        self._board, self._opener, self._rng = board, opener, rng
        self._possible: Integers | None = None
        self._history: list[tuple[Code, Answer]] = []

    def guess(self) -> Code | None:
        if self._possible is None:
            return self._opener
        if not len(self._possible):
            return None
        return self._board.code(self._possible[self._rng.integers(len(self._possible))])

    def observe(self, guess: Code, feedback: Answer) -> None:
        self._history.append((tuple(guess), feedback))
        if self._board.game.is_plain:
            self._possible = self._board.narrow(self._possible, guess, feedback)
        else:
            self._possible = self._board.possible(self._history)
