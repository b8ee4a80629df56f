"""Strategies that look one guess ahead, and play the one that splits the possible codes best."""

import functools
from typing import Any, ClassVar

import numpy as np
from pydantic import Field

from evomind.baselines.any_rule import cheapest_guesses, check_pairs
from evomind.baselines.board import Board, Pool, check_size, listed
from evomind.baselines.choice import best_guesses, tied_guesses
from evomind.baselines.partitions import Rule, make_scorer
from evomind.baselines.tree import Decisions, Positions, TreeSolver
from evomind.core.arrays import Integers
from evomind.core.progress import Progress
from evomind.games.protocol import History, Player, Solver, parse_opener
from evomind.games.rules import Answer, Code, Game

MAX_ONE_STEP_CODES = 2**20
MAX_RANDOM_KNUTH_CODES = 2**17  # it needs every tie, so symmetry spares it nothing
_REMEMBERED_TIES = 256


class _OneStepSettings(Solver):
    opener: str | None = Field(None, description="the first guess; by default, by the same rule")
    pool: Pool = Field("all", description="guess among all codes, or only the possible ones")

    max_codes: ClassVar[int] = MAX_ONE_STEP_CODES

    def check(self, game: Game) -> None:
        check_size(self.name, game, self.max_codes)
        if not game.is_plain:
            check_pairs(self.name, game)
        if self.opener is not None:
            parse_opener(game, self.opener)

    def resolve(self, game: Game) -> dict[str, Any]:
        opener = self.opener and game.format_code(parse_opener(game, self.opener))
        return super().resolve(game) | {"opener": opener}


class _OneStep(_OneStepSettings, TreeSolver):
    rule: ClassVar[Rule]

    def board(self, game: Game) -> Board:
        return listed(game, "lex")

    def choose(self, board: Board, possible: Integers, history: History) -> tuple[int, int]:
        if board.game.is_plain or (self.opener is not None and not history):
            return super().choose(board, possible, history)
        ties, scorings = cheapest_guesses(board, self.rule, history, self.pool == "all")
        return int(ties[0]), scorings

    def decide(
        self, board: Board, positions: Positions, jobs: int, progress: Progress | None
    ) -> Decisions:
        if self.opener is not None and positions.last_guesses[0] < 0:
            return Decisions.effortless(board.ranks([parse_opener(board.game, self.opener)]))
        scorer = make_scorer(board, self.rule)
        return best_guesses(scorer, positions, self.pool == "all", jobs, progress)


class Knuth(_OneStep):
    """Plays the guess whose largest feedback class is smallest."""

    name = "knuth"
    rule = Rule.LARGEST


class MostParts(_OneStep):
    """Plays the guess with the most feedback classes."""

    name = "most-parts"
    rule = Rule.PARTS


class Entropy(_OneStep):
    """Plays the guess whose feedback has the most entropy."""

    name = "entropy"
    rule = Rule.ENTROPY


class ExpectedSize(_OneStep):
    """Plays the guess that leaves the fewest possible codes on average."""

    name = "expected-size"
    rule = Rule.SQUARES


class KnuthRandom(_OneStepSettings):
    """Plays as knuth does, but breaks the last tie at random."""

    name = "knuth-random"
    max_codes = MAX_RANDOM_KNUTH_CODES

    def start(self, game: Game, rng: np.random.Generator) -> Player:
        self.check(game)
        return _RandomKnuthPlayer(self, game, rng)


class _RandomKnuthPlayer(Player):
    def __init__(self, solver: KnuthRandom, game: Game, rng: np.random.Generator) -> None:
        self._solver, self._game, self._rng = solver, game, rng
        self._history: list[tuple[Code, Answer]] = []

    def guess(self) -> Code | None:
        if self._solver.opener is not None and not self._history:
            return parse_opener(self._game, self._solver.opener)
        # Only the first positions, which are also the costly ones, come up again.
        search = _remembered_ties if len(self._history) < 2 else _ties
        ties, scorings = search(self._game, self._solver.pool, tuple(self._history))
        self.choice_scorings += scorings
        if not len(ties):
            return None
        return listed(self._game, "lex").code(ties[self._rng.integers(len(ties))])

    def observe(self, guess: Code, feedback: Answer) -> None:
        self._history.append((tuple(guess), feedback))


def _ties(game: Game, pool: Pool, history: History) -> tuple[Integers, int]:
    board = listed(game, "lex")
    if not game.is_plain:
        return cheapest_guesses(board, Rule.LARGEST, history, pool == "all")
    return tied_guesses(make_scorer(board, Rule.LARGEST), board.possible(history), pool == "all")


_remembered_ties = functools.lru_cache(maxsize=_REMEMBERED_TIES)(_ties)
