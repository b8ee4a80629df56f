"""The referee's lies, and how likely each code is after answers that may have been false."""

import functools
import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from evomind.core.arrays import Flags, Floats, Genes, Integers
from evomind.core.jit import kernel
from evomind.games.feedback.mastermind import Mastermind
from evomind.games.feedback.rule import WIN, Classes
from evomind.games.notation import Answer, Code
from evomind.games.rules import Game

#: The chance that an answer is replaced, until the lies are spent.
LIE_CHANCE = 0.25
_TINY = 1e-12


@functools.lru_cache(maxsize=2**14)
def possible_misses(game: Game, guess: Code) -> Sequence[Answer]:
    """The answers that a guess can earn without winning. A lie is one of these."""
    if game.lexicon is None:
        assert isinstance(game.rule, Mastermind)
        return game.rule.misses(guess, game.colors, game.repeats)
    secrets = game.lexicon.secrets
    return game.rule.distinct_answers(guess, secrets[(secrets != guess).any(axis=1)])


class Outlook(NamedTuple):
    """What may follow a guess: arrays with a column for each answer short of a win."""

    chances: Floats
    entropies: Floats  #: of the codes that the answer leaves, in nats
    tops: Floats  #: the chance that the likeliest of them then has

    @property
    def entropy(self) -> Floats:
        """The entropy that is to be expected."""
        return np.asarray((self.chances * self.entropies).sum(axis=-1))

    def guesses(self, nats_per_guess: float) -> Floats:
        """Roughly the further guesses to be expected: exact where one or two codes are left.

        The likeliest code is tried first. The others count as so many equally likely ones.
        """
        miss = np.maximum(1 - self.tops, _TINY)
        rest = (self.entropies + self.tops * np.log(self.tops + _TINY)) / miss + np.log(miss)
        codes = np.exp(np.clip(rest, 0, 50)) + 1
        excess = np.maximum(np.log(codes) * codes / (codes - 1) - math.log(4), 0)
        return np.asarray((self.chances * (1 + miss * (1 + excess / nats_per_guess))).sum(axis=-1))


class Belief(NamedTuple):
    """The codes that few enough answers contradict. Without lies, all are equally likely."""

    ranks: Integers  #: their places among the codes that the belief began with
    codes: Genes
    weights: Floats  #: in proportion to their chances
    lies_left: Integers  #: to the referee, if the code is the secret

    @classmethod
    def of(cls, game: Game, codes: Genes, history: Sequence[tuple[Code, Answer]] = ()) -> "Belief":
        """Those of some codes that fit a history without a win."""
        count = len(codes)
        belief = cls(np.arange(count), codes, np.ones(count), np.full(count, game.lies))
        for guess, answer in history:
            belief = belief.after(game, guess, answer)
        return belief

    def after(self, game: Game, guess: Code, answer: Answer) -> "Belief":
        """After one more guess that did not win."""
        is_true = game.rule.agree(guess, answer, self.codes)
        weights, lies_left = self.weights, self.lies_left - ~is_true
        if game.lies and (others := len(possible_misses(game, guess)) - 1) > 0:
            chances = np.where(is_true, 1 - LIE_CHANCE, LIE_CHANCE / others)
            weights = weights * np.where(self.lies_left > 0, chances, 1)
        kept = np.flatnonzero(lies_left >= 0)
        kept = kept[(self.codes[kept] != guess).any(axis=1)]
        return Belief(self.ranks[kept], self.codes[kept], weights[kept], lies_left[kept])

    @property
    def as_outlook(self) -> Outlook:
        """This belief as the one thing that follows."""
        chances = self.weights / self.weights.sum()
        return Outlook(*np.array([[1], [-chances @ np.log(chances)], [chances.max()]]))

    def outlook(self, classes: Classes, misses: int) -> Outlook:
        """A row for each guess, which splits the codes into `classes` and has `misses` answers."""
        misses = max(misses, int(classes.max(initial=1)))
        outlook = Outlook(*np.zeros((3, len(classes), misses)))
        may_lie = (self.lies_left > 0) & (misses > 1)
        _look_out(classes, self.weights / self.weights.sum(), may_lie, *outlook)
        return outlook


@kernel
def _look_out(
    classes: Classes,
    weights: Floats,
    may_lie: Flags,
    chances: Floats,
    entropies: Floats,
    tops: Floats,
) -> None:
    """A code brings one weight to its true answer and another to each false one."""
    misses = chances.shape[1]
    true = weights * np.where(may_lie, 1 - LIE_CHANCE, 1.0)
    false = weights * np.where(may_lie, LIE_CHANCE / max(misses - 1, 1), 0.0)
    true_logs, false_logs = true * np.log(true), false * np.log(np.maximum(false, 1e-300))
    all_false, all_false_logs = false.sum(), false_logs.sum()
    for guess in range(len(classes)):
        mass, logs, lied, lied_logs = chances[guess], entropies[guess], all_false, all_false_logs
        top, top_lied = tops[guess], 0.0
        for code in range(len(weights)):
            if classes[guess, code] == WIN:
                lied, lied_logs = lied - false[code], lied_logs - false_logs[code]
            else:
                answer = classes[guess, code] - 1
                mass[answer] += true[code] - false[code]
                logs[answer] += true_logs[code] - false_logs[code]
                top[answer], top_lied = max(top[answer], true[code]), max(top_lied, false[code])
        for answer in range(misses):
            mass[answer] = total = max(mass[answer] + lied, 0.0)
            spread = math.log(total) - (logs[answer] + lied_logs) / total if total > 1e-15 else 0.0
            logs[answer] = max(spread, 0.0)
            top[answer] = min(max(top[answer], top_lied) / total, 1.0) if total > 1e-15 else 1.0
