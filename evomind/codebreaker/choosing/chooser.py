"""A turn's guess in plain Mastermind: evolve a shortlist, then look two guesses ahead."""

import math
from collections.abc import Sized
from typing import Literal

import numpy as np
from pydantic import Field

from evomind.algorithms.evolution import Configuration, Evolution
from evomind.codebreaker.choosing.costs import LAST_TURN, CostModel, cost_table, fitted_model
from evomind.codebreaker.choosing.replies import costs_after_replies
from evomind.codebreaker.choosing.shortlist import Novel, Shortlist, Shortlisting
from evomind.codebreaker.choosing.weighing import Scale, weigh, with_repeats
from evomind.codebreaker.fitness import space_of
from evomind.core.arrays import Bytes, Floats, Genes
from evomind.core.lanes import LANES
from evomind.core.settings import Settings, number
from evomind.games.rules import Code, Game

_SAMPLE = 1500  # guesses evolve on at most so many candidates, and are then judged on all
_MOST_CANDIDATES_WEIGHED = 192
_FEW = 200  # beyond so many candidates, weighing is dear enough that fewer guesses are weighed
_MANY = 800  # beyond so many, a class has enough good replies among its own members
#: Only some replies are tried, so a guess's cost as it stands keeps a say.
_TRUST_IN_REPLIES = 0.85


class ChoiceRules(Settings):
    """The keys that decide which guess a turn's candidates lead to."""

    choice: Literal[
        "learned", "expected-guesses", "entropy", "expected-size", "most-parts", "random"
    ] = Field("expected-guesses", description="how guesses are weighed against the candidates")
    probes: int = number(
        0, 0, 100_000, "guesses to evolve per turn, which need not be consistent; 0 for none"
    )
    lookahead: int = number(0, 0, 10_000, "look two guesses ahead with up to this many candidates")
    shortlist: int = number(12, 1, 1_000, "how many of the best guesses get a second look")
    opener: str = Field("", description="the first guess")


class Chooser:
    """Chooses the guesses of one turn after another. A `model` takes the place of `choice`."""

    def __init__(self, game: Game, rules: ChoiceRules, model: CostModel | None = None) -> None:
        self._game, self._rules = game, rules
        is_learned = rules.choice == "learned"
        self._costs = model or (fitted_model(game.whites) if is_learned else rules.choice)
        algorithm = Shortlisting(population=rules.shortlist, mutate=Novel(children=rules.probes))
        driver = (chosen := Configuration(algorithm, 1)).driver(space_of(game), reviews=True)
        self._scale, self._next_scale = Scale(game), Scale(game)
        genes, costs = np.empty((rules.shortlist, game.pegs), np.uint8), np.empty(rules.shortlist)
        driver.goal = self._shortlist = Shortlist(genes=genes, costs=costs)
        driver.fitness = self._scale
        self._evolution = Evolution(chosen, driver)

    def choose(
        self, candidates: Genes, history: Sized, rng: np.random.Generator
    ) -> tuple[Code, int]:
        """The guess after which the fewest guesses are expected, and the scorings that it took."""
        rules, count, turn = self._rules, len(candidates), len(history) + 1
        if rules.choice == "random" or count <= 2:
            return tuple(candidates[rng.integers(count)].tolist()), 0
        guesses = self.shortlist(candidates, turn, rng)[: _afforded(rules.shortlist, count)]
        look_ahead = count <= rules.lookahead and not self._shortlist.is_perfect
        if look_ahead or count > _SAMPLE:
            others = guesses[: LANES if count <= _MANY else 0] if look_ahead else None
            batches = (guesses[first : first + LANES] for first in range(0, len(guesses), LANES))
            costs = np.concatenate([self._judge(batch, others, turn) for batch in batches])
            guesses = guesses[costs.argmin() :]
        return tuple(guesses[0].tolist()), self._scorings

    def shortlist(self, candidates: Genes, turn: int, rng: np.random.Generator) -> Genes:
        """The best guesses by their cost as it stands, from the candidates and their offspring."""
        # Candidates that were found together are relatives. Shuffled, any first ones are a sample.
        candidates = candidates.take(rng.permutation(len(candidates)), axis=0)
        self._codes: Bytes = with_repeats(candidates)
        driver, sampled = self._evolution.driver, len(self._load(self._scale, turn).sample)
        driver.begin(rng.bit_generator.random_raw(), rng)
        driver.start_from(candidates[:_MOST_CANDIDATES_WEIGHED])
        driver.budget = driver.seeded + min(_afforded(self._rules.probes, sampled), self._game.size)
        self._shortlist.perfect = sampled
        self._evolution.run()
        self._scorings = driver.evaluations * sampled
        return self._shortlist.ranked()

    def _judge(self, guesses: Genes, others: Genes | None, turn: int) -> Floats:
        """The costs over all candidates: after the best replies, if given `others` to try."""
        weigh(guesses, self._codes, self._scale)
        self._scorings += len(guesses) * len(self._codes)
        costs = self._scale.costs[: len(guesses)].copy()
        if others is None:
            return costs
        later, scorings = costs_after_replies(
            self._scale, len(guesses), self._codes, others, self._load(self._next_scale, turn + 1)
        )
        self._scorings += scorings
        return costs + _TRUST_IN_REPLIES * (later - costs)

    def _load(self, scale: Scale, turn: int) -> Scale:
        # In powers of two, so that few tables serve all turns.
        largest = max(4096, 1 << len(self._codes).bit_length())
        table = cost_table(self._costs, self._game, min(turn, LAST_TURN), largest)
        return scale.load(table, self._codes, _SAMPLE)


def _afforded(guesses: int, candidates: int) -> int:
    """All of so many guesses where few candidates are left, and fewer the more there are."""
    return math.ceil(guesses * math.sqrt(_FEW / max(_FEW, candidates)))
