"""A board with all its codes listed, which every exact baseline works from."""

import functools
from collections.abc import Sequence
from typing import Literal

import numpy as np

from evomind.core.arrays import Genes, Integers, Words
from evomind.core.errors import InputError
from evomind.games.enumeration import all_codes
from evomind.games.feedback.rule import Classes
from evomind.games.feedback.wordle import uses_hints
from evomind.games.lies import Belief
from evomind.games.protocol import History
from evomind.games.rules import Code, Feedback, Game
from evomind.games.scoring import encode, feedbacks_by_outcome, outcome_of, outcomes_against

CodeOrder = Literal["lex", "colex"]
Pool = Literal["all", "consistent"]

_REMEMBERED_CODES = 2**22
_MOST_TABULATED_PAIRS = 2**26


class Board:
    """Every guess of a game, in one order. A code's place in that order is its rank."""

    def __init__(self, game: Game, order: CodeOrder) -> None:
        self.game, self.order = game, order
        self._table: Classes | None = None
        self._after = functools.lru_cache(_REMEMBERED_CODES // game.size + 2)(self._find_belief)
        if game.lexicon:
            codes = game.lexicon.guesses
            places = np.lexsort(codes.T if order == "colex" else codes.T[::-1])
            self.codes: Genes = codes[places]
            self._ranks = np.argsort(places)
        else:
            self.codes = all_codes(game) if order == "lex" else all_codes(game)[:, ::-1].copy()

    @property
    def secrets(self) -> Integers:
        """The ranks of the codes that can be the secret."""
        if self.game.lexicon:
            return np.sort(self._ranks[self.game.lexicon.secret_ranks])
        return np.arange(len(self.codes))

    @functools.cached_property
    def bitsets(self) -> Words:
        """The codes of a packed game, encoded."""
        return encode(self.codes, self.game.colors, self.game.whites)

    def code(self, rank: int) -> Code:
        """The code of a rank."""
        return tuple(self.codes[rank].tolist())

    def ranks(self, codes: Genes | Sequence[Code]) -> Integers:
        """The ranks of legal codes."""
        game = self.game
        if game.lexicon:
            return self._ranks[[game.lexicon.rank(tuple(code)) for code in codes]]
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
        """In a plain game, those of `ranks` (None is all) that give this feedback to `guess`."""
        bitsets = self.bitsets if ranks is None else self.bitsets.take(ranks, axis=1)
        outcomes = outcomes_against(guess, bitsets, self.game.colors, self.game.whites)
        kept = np.flatnonzero(outcomes == outcome_of(feedback))
        return kept if ranks is None else ranks[kept]

    def possible(self, history: History) -> Integers:
        """The ranks of the secrets that fit the turns, in order."""
        if not self.game.is_plain:
            return self.belief(history).ranks
        ranks = None
        for guess, feedback in history:
            ranks = self.narrow(ranks, guess, feedback)
        return self.secrets if ranks is None else ranks

    def belief(self, history: History) -> Belief:
        """The secrets that fit the turns, with their ranks and their chances."""
        for turns in range(len(history) + 1):  # in order, so that no recursion goes deep
            belief = self._after(tuple(history[:turns]))
        return belief

    def allowed(self, history: History) -> Integers:
        """The ranks of the codes that may be guessed next."""
        ranks = np.arange(len(self.codes))
        for guess, marks in history if self.game.hard else ():
            ranks = ranks[uses_hints(self.codes[ranks], guess, marks)]
        return ranks

    def classes(self, guesses: Integers, secrets: Integers) -> Classes:
        """How some guesses split some secrets, all given by their ranks."""
        if self._table is None:
            return self.game.rule.classes(self.codes[guesses], self.codes[secrets])
        return self._table[self.secrets.searchsorted(secrets)].take(guesses, axis=1).T.copy()

    def tabulate(self) -> None:
        """Score all pairs once and for all, if memory allows."""
        if self._table is None and len(self.codes) * self.game.size <= _MOST_TABULATED_PAIRS:
            self._table = self.classes(np.arange(len(self.codes)), self.secrets).T.copy()

    def _find_belief(self, history: History) -> Belief:
        if history:
            return self._after(history[:-1]).after(self.game, *history[-1])
        return Belief.of(self.game, self.codes[self.secrets])._replace(ranks=self.secrets)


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
