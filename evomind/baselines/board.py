"""A board with all its codes listed, which every exact baseline works from."""

import functools
from collections.abc import Sequence
from typing import Literal

import numpy as np

from evomind.core.arrays import Genes, Integers
from evomind.core.errors import InputError
from evomind.games.enumeration import all_codes
from evomind.games.protocol import History
from evomind.games.rules import Code, Feedback, Game
from evomind.games.scoring import encode, feedbacks_by_outcome, outcome_of, outcomes_against

CodeOrder = Literal["lex", "colex"]
Pool = Literal["all", "consistent"]


class Board:
    """Every code of a game, in one order. A code's place in that order is its rank."""

    def __init__(self, game: Game, order: CodeOrder) -> None:
        self.game, self.order = game, order
        codes = all_codes(game)
        self.codes: Genes = codes if order == "lex" else codes[:, ::-1].copy()
        self.bitsets = encode(self.codes, game.colors, game.whites)

    def code(self, rank: int) -> Code:
        """The code of a rank."""
        return tuple(self.codes[rank].tolist())

    def ranks(self, codes: Genes | Sequence[Code]) -> Integers:
        """The ranks of legal codes."""
        game = self.game
        genes = np.array(codes, np.int64).reshape(-1, game.pegs)
        if self.order == "colex":
            genes = genes[:, ::-1]
        ranks = np.zeros(len(genes), np.int64)
        for peg in range(game.pegs):
            if game.repeats:
                ranks = ranks * game.colors + genes[:, peg]
            else:
                taken = (genes[:, :peg] < genes[:, [peg]]).sum(axis=1)
                ranks = ranks * (game.colors - peg) + genes[:, peg] - taken
        return ranks

    def narrow(self, ranks: Integers | None, guess: Code, feedback: Feedback) -> Integers:
        """Those of `ranks` (None is the whole board) that would answer `guess` with `feedback`."""
        bitsets = self.bitsets if ranks is None else self.bitsets.take(ranks, axis=1)
        outcomes = outcomes_against(guess, bitsets, self.game.colors, self.game.whites)
        kept = np.flatnonzero(outcomes == outcome_of(feedback))
        return kept if ranks is None else ranks[kept]

    def possible(self, history: History) -> Integers:
        """The ranks of the codes that are consistent with every turn, in order."""
        ranks = None
        for guess, feedback in history:
            ranks = self.narrow(ranks, guess, feedback)
        return np.arange(len(self.codes)) if ranks is None else ranks


@functools.lru_cache(maxsize=2)
def listed(game: Game, order: CodeOrder) -> Board:
    """The board of a game, kept for the next games in this process."""
    return Board(game, order)


def board_feedbacks(game: Game) -> list[Feedback]:
    """The feedbacks that the rules allow, by their `outcome`, so that the win is the last."""
    return [
        feedback
        for feedback in feedbacks_by_outcome(game.pegs)
        if feedback != (game.pegs - 1, 1) and (game.whites or not feedback.white)
    ]


def check_size(solver: str, game: Game, limit: int) -> None:
    """Refuse a board that has too many codes to list."""
    if game.size > limit:
        raise InputError(
            f"{solver} lists every code, and {game.name} has {game.size:,}, above its limit of "
            f"{limit:,}; use the solver ga, which lists none"
        )
