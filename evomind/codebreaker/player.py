"""One game of any algorithm: each turn, evolve consistent codes and choose a guess by them."""

import threading
from dataclasses import dataclass, field

import numpy as np

from evomind.algorithms.evolution import Configuration
from evomind.codebreaker.choice import ChoiceRules, GuessChooser, Position
from evomind.codebreaker.fitness import Evidence
from evomind.codebreaker.outlook import OutlookChooser
from evomind.codebreaker.probes import Prober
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
    def searches(self) -> tuple[TurnSearch, Prober | OutlookChooser]:
        """This thread's, which all its games share: new ones would cost more than a game."""
        if not hasattr(self._local, "searches"):
            prober = Prober if self.game.is_plain else OutlookChooser
            self._local.searches = self.new_search(), prober(self.game)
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
        search, prober = setup.searches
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
        if isinstance(prober, OutlookChooser):
            rules = setup.choice.choice, setup.choice.probes, self._rng
            guess, scorings = prober.choose(self.candidates, self._evidence.history, *rules)
            self.choice_scorings += scorings
            return guess
        position = Position(setup.game, turn, self._rng, prober)
        chooser = GuessChooser(self.candidates, setup.choice, position)
        guess = chooser.choose()
        self.choice_scorings += chooser.scorings
        return guess

    def observe(self, guess: Code, feedback: Answer) -> None:
        self._evidence.add(guess, feedback)
