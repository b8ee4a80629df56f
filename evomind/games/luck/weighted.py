"""Luck in any game whose secrets can be listed, with lies or without. V follows from entropy."""

import functools

import numpy as np

from evomind.core.arrays import Floats
from evomind.games.enumeration import all_codes
from evomind.games.lies import Belief, guesses_needed, possible_misses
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
                luck += float(self._value(np.array(self._belief(history[: turn + 1]).entropy)))
        return luck

    def _find_belief(self, history: FrozenHistory) -> Belief:
        if not history:
            return Belief.of(self._game, all_codes(self._game))
        return self._belief(history[:-1]).after(self._game, *history[-1])

    def _expect(self, history: FrozenHistory, guess: Code) -> float:
        chances, entropies = self._outlook(self._belief(history), guess)
        return float(chances @ self._value(entropies))

    def _outlook(self, belief: Belief, guess: Code) -> tuple[Floats, Floats]:
        classes = self._game.rule.classes(np.array([guess], np.uint8), belief.codes)
        misses = len(possible_misses(self._game, guess)) if self._game.lies else 0
        chances, entropies = belief.outlook(classes, misses)
        return chances[0], entropies[0]

    def _value(self, entropy: Floats) -> Floats:
        return guesses_needed(entropy, self._nats_per_guess)

    @functools.cached_property
    def _nats_per_guess(self) -> float:
        """What the best of a few first guesses tells."""
        codes = np.random.default_rng(0).permutation(self._belief(()).codes)[:_PILOT_CODES]
        pilot, guesses = Belief.of(self._game, codes), map(tuple, codes[:_PILOT_GUESSES].tolist())
        left = min(float(np.dot(*self._outlook(pilot, guess))) for guess in guesses)
        return max(pilot.entropy - left, _LEAST_NATS)
