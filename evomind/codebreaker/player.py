"""One game of any algorithm: each turn, evolve consistent codes and choose a guess by them."""

import threading
from dataclasses import dataclass, field

import numpy as np

from evomind.algorithms.evolution import Configuration
from evomind.codebreaker.choosing.chooser import ChoiceRules, Chooser
from evomind.codebreaker.choosing.outlook import OutlookChooser
from evomind.codebreaker.fitness import Evidence
from evomind.codebreaker.turn import TurnRules, TurnSearch
from evomind.core.arrays import Genes
from evomind.games.protocol import Generation, Player
from evomind.games.rules import Answer, Code, Game


@dataclass(frozen=True, kw_only=True)
class Setup:
    """An algorithm and the rules of its turns, as they apply on one board."""

    game: Game
    chosen: Configuration
    turn: TurnRules
    choice: ChoiceRules
    opener: Code
    lifetime: int = 0  #: no budget cuts a population short before so many generations
    _local: threading.local = field(default_factory=threading.local, compare=False)

    def new_search(self) -> TurnSearch:
        """What searches for the codes that fit some feedback."""
        return TurnSearch(self.game, self.chosen, self.turn, self.lifetime)

    @property
    def searches(self) -> tuple[TurnSearch, Chooser | OutlookChooser]:
        """This thread's, which all its games share: new ones would cost more than a game."""
        if not hasattr(self._local, "searches"):
            chooser = Chooser if self.game.is_plain else OutlookChooser
            self._local.searches = self.new_search(), chooser(self.game, self.choice)
        return self._local.searches  # type: ignore[no-any-return]


class EvolvingPlayer(Player):
    """Plays by a setup."""

    def __init__(self, setup: Setup, rng: np.random.Generator) -> None:
        #: The consistent codes behind the last guess, in the order found.
        self.candidates: Genes = np.empty((0, setup.game.pegs), np.uint8)
        self.first_hits: list[int] = []
        self.recorded: list[dict[str, float]] = []
        self._setup, self._evidence, self._rng = setup, Evidence(setup.game), rng
        self._state = int(rng.bit_generator.random_raw())
        self._seeds: Genes | None = None

    def guess(self) -> Code | None:
        setup, turn = self._setup, len(self._evidence.history) + 1
        if turn == 1:
            return setup.opener
        search, chooser = setup.searches
        carried = self.candidates if setup.turn.carry else self.candidates[:0]
        search.begin(self._evidence, self._state, self._rng, self.trace is not None, carried)
        findings, self._seeds = search.finish(self._seeds)
        self.candidates, evaluations, first_hit, points, fallback = findings
        self._state = search.driver.state[0]
        self.evaluations += evaluations
        self.first_hits.append(first_hit)
        if points and self.trace is not None:
            self.trace += (Generation(turn, *point[:5], int(point.gains)) for point in points)
            self.recorded += (point.recorded for point in points)
        if not len(self.candidates):
            return tuple(fallback[0].tolist()) if len(fallback) else None
        guess, scorings = chooser.choose(self.candidates, self._evidence.history, self._rng)
        self.choice_scorings += scorings
        return guess

    def observe(self, guess: Code, feedback: Answer) -> None:
        self._evidence.add(guess, feedback)
