"""Luck in any game whose secrets can be listed, with lies or without. V follows from entropy."""

import functools
import math

import numpy as np

from evomind.games.enumeration import all_codes
from evomind.games.lies import Belief, Outlook, possible_misses
from evomind.games.luck.splits import FrozenHistory
from evomind.games.rules import Code, Game

MAX_WEIGHTED_CODES = 2**17
_KEPT_BELIEFS, _KEPT_DRAWS = 32, 4096
_PILOT_GUESSES, _PILOT_CODES = 32, 1024
_LEAST_NATS = 0.1


class WeightedLuck:
    """Follows finished games, and keeps the beliefs that it met last."""

    name = "entropy-1"

    def __init__(self, game: Game) -> None:
        self._game = game
        self._belief = functools.lru_cache(_KEPT_BELIEFS)(self._find_belief)
        self._expected = functools.lru_cache(_KEPT_DRAWS)(self._expect)

    def of(self, history: FrozenHistory) -> float:
        """The luck of all the turns of a won game."""
        luck = 0.0
        for turn, (guess, _) in enumerate(history):
            luck -= self._expected(history[:turn], guess)
            if turn + 1 < len(history):
                luck += self._value(self._belief(history[: turn + 1]).as_outlook)
        return round(luck, 9)  # or equal play would differ by the errors of the entropies

    def _find_belief(self, history: FrozenHistory) -> Belief:
        if not history:
            return Belief.of(self._game, all_codes(self._game))
        return self._belief(history[:-1]).after(self._game, *history[-1])

    def _expect(self, history: FrozenHistory, guess: Code) -> float:
        return self._value(self._outlook(self._belief(history), guess))

    def _outlook(self, belief: Belief, guess: Code) -> Outlook:
        classes = self._game.rule.classes(np.array([guess], np.uint8), belief.codes)
        misses = len(possible_misses(self._game, guess)) if self._game.lies else 0
        return belief.outlook(classes, misses)

    def _value(self, outlook: Outlook) -> float:
        return float(outlook.guesses(self._nats_per_guess).item())

    @functools.cached_property
    def _nats_per_guess(self) -> float:
        """What the best of a few first guesses tells."""
        codes = np.random.default_rng(0).permutation(self._belief(()).codes)[:_PILOT_CODES]
        pilot, guesses = Belief.of(self._game, codes), map(tuple, codes[:_PILOT_GUESSES].tolist())
        left = min(self._outlook(pilot, guess).entropy.item() for guess in guesses)
        return max(math.log(len(codes)) - float(left), _LEAST_NATS)
