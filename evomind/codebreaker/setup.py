"""An algorithm and the rules of its turns, as they apply on one board."""

import functools
from dataclasses import dataclass, field

import numpy as np

from evomind.codebreaker.choice import ChoiceRules
from evomind.codebreaker.fitness import Evidence
from evomind.codebreaker.turn import TurnAids, TurnLimits, TurnRules, TurnSearch
from evomind.core.arrays import Words
from evomind.evolution.algorithm import Heuristic
from evomind.evolution.runs import Program, program_of
from evomind.evolution.search import Stagnation
from evomind.evolution.space import Space
from evomind.games.rules import Code, Game


def space_of(game: Game) -> Space:
    """A game's codes as a search sees them."""
    return Space(game.pegs, game.colors, distinct=not game.repeats)


@dataclass(frozen=True, kw_only=True)
class Setup:
    """An algorithm and the rules of its turns, as they apply on one board."""

    algorithm: Heuristic  #: settled
    space: Space
    turn: TurnRules
    choice: ChoiceRules
    opener: Code
    stagnation: Stagnation
    aids: TurnAids = field(default_factory=TurnAids)
    by_matches: bool = False
    lifetime: int = 0

    @functools.cached_property
    def limits(self) -> TurnLimits:
        """When a turn collects and ends."""
        assert self.algorithm.budget is not None
        return TurnLimits.of(self.turn, self.algorithm.budget, self.lifetime)

    @functools.cached_property
    def program(self) -> Program | None:
        """The algorithm as the compiled loop runs it, if it can."""
        return program_of(self.algorithm, self.space, self.limits.budget, self.stagnation)

    def search(
        self, evidence: Evidence, rng: np.random.Generator, state: Words, *, trace: bool = False
    ) -> TurnSearch:
        """A search for the codes that fit the evidence."""
        return TurnSearch(
            evidence,
            self.space,
            rng,
            state,
            rules=self.turn,
            by_matches=self.by_matches,
            repairs=self.aids.repair,
            lifetime=self.lifetime,
            budget=self.algorithm.budget,
            stagnation=self.stagnation,
            trace=trace,
        )
