"""One turn's guess under learned costs: evolve a shortlist, then look two guesses ahead."""

import math
from typing import NamedTuple

import numpy as np

from evomind.codebreaker.learned.costs import CostModel
from evomind.codebreaker.learned.replies import costs_after_replies
from evomind.codebreaker.learned.shortlist import Shortlist
from evomind.codebreaker.learned.weighing import Scale, scale_for, weigh, with_repeats
from evomind.core.arrays import Floats, Genes
from evomind.core.lanes import LANES
from evomind.core.randomness import kernel_state
from evomind.games.rules import Code, Game

_SAMPLE = 1500  # guesses evolve on at most so many candidates, and are then judged on all
_MOST_CANDIDATES_WEIGHED = 192
_FEW = 200  # beyond so many candidates, weighing is dear enough that fewer guesses are weighed
_MANY = 800  # beyond so many, a class has enough good replies among its own members
#: Only some replies are tried, so a guess's cost as it stands keeps a say.
_TRUST_IN_REPLIES = 0.85


class Effort(NamedTuple):
    """The keys of the same names."""

    probes: int
    shortlist: int
    lookahead: int


class LearnedChooser:
    """Chooses guess number `turn` for some candidates, and counts the scorings that it spends."""

    def __init__(
        self, game: Game, candidates: Genes, turn: int, model: CostModel, rng: np.random.Generator
    ) -> None:
        self.scorings = 0
        self._game, self._turn, self._model, self._rng = game, turn, model, rng
        # Candidates that were found together are relatives. Shuffled, any first ones are a sample.
        self._candidates = candidates.take(rng.permutation(len(candidates)), axis=0)
        self._codes = with_repeats(self._candidates)
        self._scale = self._scale_on(turn)

    def choose(self, effort: Effort) -> Code:
        """The guess after which the fewest guesses are expected."""
        shortlist, count = self.evolve(effort), len(self._codes)
        guesses, best = shortlist.ranked()[: _afforded(effort.shortlist, count)], 0
        look_ahead = count <= effort.lookahead and not shortlist.is_perfect
        if look_ahead or count > _SAMPLE:
            others = guesses[: LANES if count <= _MANY else 0] if look_ahead else None
            batches = (guesses[first : first + LANES] for first in range(0, len(guesses), LANES))
            best = int(np.concatenate([self._judge(batch, others) for batch in batches]).argmin())
        return tuple(guesses[best].tolist())

    def evolve(self, effort: Effort) -> Shortlist:
        """The best guesses by their cost as it stands, from the candidates and their offspring."""
        sample = self._codes[:_SAMPLE]
        shortlist = Shortlist(effort.shortlist, sample, self._scale)
        shortlist.offer(self._candidates[:_MOST_CANDIDATES_WEIGHED])
        if effort.probes and not shortlist.is_perfect:
            probes = min(_afforded(effort.probes, len(sample)), self._game.size)
            shortlist.evolve(probes, self._game.repeats, kernel_state(self._rng))
        self.scorings += shortlist.scorings
        return shortlist

    def _judge(self, guesses: Genes, others: Genes | None) -> Floats:
        """The costs over all candidates: after the best replies, if given `others` to try."""
        weigh(guesses, self._codes, self._scale)
        self.scorings += len(guesses) * len(self._codes)
        costs = self._scale.costs[: len(guesses)].copy()
        if others is None:
            return costs
        later, scorings = costs_after_replies(
            self._scale, len(guesses), self._codes, others, self._scale_on(self._turn + 1)
        )
        self.scorings += scorings
        return costs + _TRUST_IN_REPLIES * (later - costs)

    def _scale_on(self, turn: int) -> Scale:
        count = len(self._codes)
        return scale_for(self._game, count, self._model.table(self._game, turn, count))


def _afforded(guesses: int, candidates: int) -> int:
    """All of so many guesses where few candidates are left, and fewer the more there are."""
    return math.ceil(guesses * math.sqrt(_FEW / max(_FEW, candidates)))
