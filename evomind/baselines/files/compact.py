"""The form in which large strategies ship: a line for each guess that is not the obvious one.

Two positions of one turn share no code, so a position is known by its turn and its first possible
code in `lex` order. A line gives those two and the guess. Without a line, that first code is the
guess. Lines that start with `#` are remarks.
"""

import functools
from collections.abc import Callable, Iterator, Mapping

import numpy as np

from evomind.baselines.board import Board
from evomind.baselines.files.spelling import DIGITS, spell_code
from evomind.baselines.strategy import Step, Strategy, branches, partition, strategy_board
from evomind.core.arrays import Integers
from evomind.games.rules import Feedback, Game

_Guesses = Mapping[tuple[int, str], str]


def compact_lines(strategy: Strategy) -> Iterator[str]:
    """The lines of a valid strategy, turn by turn."""
    board = strategy_board(strategy.game)
    positions = [(strategy.root, np.arange(strategy.game.size), 1)]
    for step, possible, turn in positions:  # the list grows as we go
        if step.guess != (first := board.code(possible[0])):
            yield f"{turn} {spell_code(first)} {spell_code(step.guess)}"
        replies = branches(board, step, possible)
        positions += [(reply, part, turn + 1) for _, reply, part in replies if reply is not None]


def parse_compact(text: str, game: Game) -> Step:
    """The first step of a strategy. Later steps are worked out when a game reaches them."""
    lines = (line.split() for line in text.splitlines() if not line.startswith("#"))
    guesses = {(int(turn), first): guess for turn, first, guess in lines}
    return _step(strategy_board(game), guesses, np.arange(game.size), 1)


def _step(board: Board, guesses: _Guesses, possible: Integers, turn: int) -> Step:
    first = spell_code(board.code(possible[0]))
    guess = tuple(map(DIGITS.index, guesses.get((turn, first), first)))

    def replies() -> dict[Feedback, Step]:
        return {
            feedback: _step(board, guesses, part, turn + 1)
            for feedback, part in partition(board, possible, guess)
            if feedback.black < board.game.pegs
        }

    return Step(guess, _LazyReplies(replies))


class _LazyReplies(Mapping[Feedback, Step]):
    def __init__(self, make: Callable[[], dict[Feedback, Step]]) -> None:
        self._make = make

    @functools.cached_property
    def _replies(self) -> dict[Feedback, Step]:
        return self._make()

    def __getitem__(self, feedback: Feedback) -> Step:
        return self._replies[feedback]

    def __iter__(self) -> Iterator[Feedback]:
        return iter(self._replies)

    def __len__(self) -> int:
        return len(self._replies)
