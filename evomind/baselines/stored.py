"""Solvers that follow a finished strategy: an optimal one, the best known, or one from a file."""

import functools
import hashlib
import logging
from importlib import resources
from pathlib import Path
from typing import Any

import numpy as np
from pydantic import Field

from evomind.baselines.files.compact import parse_compact
from evomind.baselines.files.io import MAX_STRATEGY_BYTES, parse_strategy, read_strategy
from evomind.baselines.one_step import Entropy
from evomind.baselines.optimal.reach import check_reach
from evomind.baselines.optimal.solve import Criterion, Goal, solve_board
from evomind.baselines.strategy import Step, Strategy, is_legal, strategy_board
from evomind.core.errors import InputError
from evomind.core.textfile import read_text
from evomind.games.protocol import Player, Solver
from evomind.games.rules import Answer, Code, Game

#: The boards whose shipped strategy is proven optimal, and those where a search of limited width
#: found it. A board that tells blacks only has another name, and so is in neither.
PROVEN_BOARDS = ("4x6", "4x7", "4x8", "4x10-norepeat")
RECORD_BOARDS = ("4x10", "5x6", "5x7", "5x8", "5x10-norepeat")

_SHIPPED = resources.files("evomind.baselines") / "shipped"
_STAND_IN = Entropy()

_log = logging.getLogger(__name__)


class Optimal(Solver):
    """Follows an optimal strategy: a shipped one, or on other small boards one found first."""

    name = "optimal"

    criterion: Criterion = Field(
        "average", description="average: the least total; minimum: the least worst case"
    )

    @property
    def deterministic(self) -> bool:
        return True

    def check(self, game: Game) -> None:
        if game.board in RECORD_BOARDS:
            check_reach(game, "use the solver best-known")
        elif game.board not in PROVEN_BOARDS:
            check_reach(game, "use the solver entropy or ga, or run `evomind optimal --width 8`")

    def start(self, game: Game, rng: np.random.Generator) -> Player:
        return _StrategyPlayer(game, _optimal_root(self, game), rng)


@functools.lru_cache(maxsize=8)
def _optimal_root(solver: Optimal, game: Game) -> Step:
    solver.check(game)
    if game.board in PROVEN_BOARDS:
        return parse_strategy(_shipped_text(game.board, solver.criterion)).root
    return solve_board(Goal(game, solver.criterion)).strategy.root


def _shipped_text(board: str, criterion: Criterion = "average") -> str:
    """A board has one file unless the two criteria give different strategies."""
    file = _SHIPPED / f"{board}-{criterion}.txt"
    return (file if file.is_file() else _SHIPPED / f"{board}.txt").read_text(encoding="ascii")


class BestKnown(Solver):
    """Follows the shipped strategy with the least total of guesses, whether proven or not."""

    name = "best-known"

    @property
    def deterministic(self) -> bool:
        return True

    def check(self, game: Game) -> None:
        if game.board not in PROVEN_BOARDS + RECORD_BOARDS:
            raise InputError(
                f"best-known has no strategy for {game.name}, only for "
                f"{', '.join(sorted(PROVEN_BOARDS + RECORD_BOARDS))}; "
                "use the solver optimal on a small board, and else entropy or ga"
            )

    def resolve(self, game: Game) -> dict[str, Any]:
        self.check(game)  # a later release may ship a better tree, which is another solver
        return super().resolve(game) | {"sha256": _digest(_shipped_text(game.board))}

    def start(self, game: Game, rng: np.random.Generator) -> Player:
        self.check(game)
        if game.board in PROVEN_BOARDS:
            return Optimal().start(game, rng)
        return _StrategyPlayer(game, _record_root(game.board), rng)


@functools.cache
def _record_root(board: str) -> Step:
    return parse_compact(_shipped_text(board), Game.parse(board))


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


class StrategyFile(Solver):
    """Follows the strategy in a punch-card or YAML file."""

    name = "strategy"

    file: str = Field(description="the path of the strategy file")

    def __init__(self, /, **values: Any) -> None:
        if isinstance(values.get("file"), Path):
            values["file"] = str(values["file"])
        super().__init__(**values)

    @property
    def deterministic(self) -> bool:
        return True

    def check(self, game: Game) -> None:
        self._root(game)
        strategy_board(game)

    def resolve(self, game: Game) -> dict[str, Any]:
        text = read_text(self.file, MAX_STRATEGY_BYTES)
        return super().resolve(game) | {"sha256": _digest(text)}

    def start(self, game: Game, rng: np.random.Generator) -> Player:
        return _StrategyPlayer(game, self._root(game), rng)

    def _root(self, game: Game) -> Step:
        named = None if game.is_plain else game
        try:
            status = Path(self.file).expanduser().stat()
        except (OSError, ValueError, RuntimeError):
            strategy = read_strategy(self.file, game=named)  # which says what is wrong
        else:
            version = status.st_ino, status.st_size, status.st_mtime_ns
            strategy = _read_once(self.file, named, version)
        if _rules(strategy.game) != _rules(game):
            raise InputError(
                f"{self.file} is a strategy for {strategy.game.board}, not {game.name}; "
                f"play it with --game {strategy.game.board}"
            )
        return strategy.root


def _rules(game: Game) -> str:
    """With one peg or one color no white occurs, so a file cannot say whether they are told."""
    return game.board.removesuffix("-blacks") if 1 in (game.pegs, game.colors) else game.board


@functools.lru_cache(maxsize=4)
def _read_once(file: str, game: Game | None, version: object) -> Strategy:
    return read_strategy(file, game=game)


class _StrategyPlayer(Player):
    """Gives up at a gap. After a guess that is not the strategy's, `entropy` takes over."""

    def __init__(self, game: Game, root: Step, rng: np.random.Generator) -> None:
        self._game, self._on_tree = game, True
        self._step: Step | None = root
        self._stand_in = _STAND_IN.start(game, rng)

    def guess(self) -> Code | None:
        if not self._on_tree:
            guess = self._stand_in.guess()
            self.choice_scorings = self._stand_in.choice_scorings
            return guess
        if self._step is None or not is_legal(self._game, self._step.guess):
            return None
        return self._step.guess

    def observe(self, guess: Code, feedback: Answer) -> None:
        self._stand_in.observe(guess, feedback)
        if not self._on_tree:
            return
        if self._step is None or tuple(guess) != self._step.guess:
            self._on_tree = False
            _log.info("The game has left the strategy, so the solver entropy chooses from here.")
        else:
            self._step = self._step.replies.get(feedback)
