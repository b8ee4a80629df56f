"""Choosing a turn's guess: among the candidates, then by evolving it, then by looking ahead."""

from typing import Literal, NamedTuple

import numpy as np
from pydantic import Field

from evomind.codebreaker.learned.chooser import Effort, LearnedChooser
from evomind.codebreaker.learned.costs import fitted_model
from evomind.codebreaker.lookahead import look_ahead
from evomind.codebreaker.probes import Prober
from evomind.codebreaker.splitting import class_costs
from evomind.core.arrays import Genes
from evomind.core.settings import Settings, number
from evomind.games.rules import Code, Game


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


class Position(NamedTuple):
    """The turn that a guess is chosen for."""

    game: Game
    turn: int  #: from 1
    rng: np.random.Generator
    prober: Prober


class GuessChooser:
    """Weighs guesses against one turn's candidates, and counts the scorings that it spends."""

    def __init__(self, candidates: Genes, rules: ChoiceRules, turn: Position) -> None:
        self.scorings = 0
        self._candidates, self._rules, self._turn = candidates, rules, turn

    def choose(self) -> Code:
        """The cheapest guess found. Candidates are weighed first, and so win ties."""
        rules, candidates = self._rules, self._candidates
        if rules.choice == "random" or len(candidates) <= 2:
            return tuple(candidates[self._turn.rng.integers(len(candidates))].tolist())
        if rules.choice == "learned":
            return self._choose_by_learned_costs()
        return self._choose_by_class_sizes()

    def _choose_by_class_sizes(self) -> Code:
        rules, candidates, game = self._rules, self._candidates, self._turn.game
        # In powers of two, so that few tables serve all turns.
        by_size = class_costs(rules.choice, 1 << len(candidates).bit_length())
        kept, is_perfect = self._turn.prober.weigh(
            candidates, by_size, rules.probes, self._turn.rng
        )
        self.scorings += kept.count * len(candidates)
        if is_perfect or len(candidates) > rules.lookahead:
            return tuple(kept.guesses[kept.best].tolist())
        ranked = kept.guesses[kept.costs[: kept.count].argsort(kind="stable")]
        guess, scorings = look_ahead(
            game, ranked, rules.shortlist, kept.candidates, kept.win, by_size
        )
        self.scorings += scorings
        return guess

    def _choose_by_learned_costs(self) -> Code:
        turn, rules = self._turn, self._rules
        model = fitted_model(turn.game.whites)
        chooser = LearnedChooser(turn.game, self._candidates, turn.turn, model, turn.rng)
        guess = chooser.choose(Effort(rules.probes, rules.shortlist, rules.lookahead))
        self.scorings += chooser.scorings
        return guess
