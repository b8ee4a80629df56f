"""One game of any algorithm: each turn, evolve consistent codes and choose a guess by them."""

import numpy as np

from evomind.codebreaker.choice import GuessChooser
from evomind.codebreaker.fitness import Evidence
from evomind.codebreaker.setup import Setup
from evomind.codebreaker.turn import Findings
from evomind.codebreaker.turn_loop import CompiledTurns
from evomind.core.arrays import Genes
from evomind.core.randomness import kernel_state
from evomind.evolution.runs import is_compiling
from evomind.evolution.state import SearchState
from evomind.games.protocol import Generation, Player
from evomind.games.rules import Code, Feedback, Game


class EvolvingPlayer(Player):
    """Plays by a setup."""

    def __init__(self, game: Game, setup: Setup, rng: np.random.Generator) -> None:
        #: The consistent codes behind the last guess, in the order found.
        self.candidates: Genes = np.empty((0, game.pegs), np.uint8)
        self.first_hits: list[int] = []
        self.recorded: list[dict[str, float]] = []
        self._setup, self._evidence = setup, Evidence(game)
        self._position = SearchState(setup.space, rng, kernel_state(rng), setup.limits.budget)
        self._position.game = game
        self._turns: CompiledTurns | _SlotTurns | None = None

    def guess(self) -> Code | None:
        history = self._position.history = self._evidence.history
        if not history:
            return self._setup.opener
        if self._turns is None:  # made only now, when the referee has said whether it traces
            turns = CompiledTurns if is_compiling() and self._setup.program else _SlotTurns
            self._turns = turns(self._setup, self._position, self._evidence, self.trace is not None)
        self.candidates, evaluations, first_hit, points = self._turns.search()
        self.evaluations += evaluations
        self.first_hits.append(first_hit)
        if points and self.trace is not None:
            turn = len(history) + 1
            self.trace += (Generation(turn, *point[:5], int(point.gains)) for point in points)
            self.recorded += (point.recorded for point in points)
        if not len(self.candidates):
            return None
        chooser = GuessChooser(self.candidates, self._setup.choice, self._position)
        guess = chooser.choose()
        self.choice_scorings += chooser.scorings
        return guess

    def observe(self, guess: Code, feedback: Feedback) -> None:
        self._evidence.add(guess, feedback)


class _SlotTurns:
    """The searches of one game, each of which calls the algorithm's `evolve`."""

    def __init__(
        self, setup: Setup, position: SearchState, evidence: Evidence, trace: bool
    ) -> None:
        self._setup, self._position, self._evidence, self._trace = setup, position, evidence, trace
        self._candidates: Genes = np.empty((0, setup.space.length), np.uint8)
        self._last_population: Genes | None = None

    def search(self) -> Findings:
        """Find codes that fit the evidence as it stands now."""
        setup, position = self._setup, self._position
        search = setup.search(self._evidence, position.rng, position.state, trace=self._trace)
        if setup.turn.carry:
            search.carry_over(self._candidates)
        if setup.aids.warm_start:
            search.seeds = self._last_population
        search.run(setup.algorithm)
        if search.population is not None:
            self._last_population = search.population.genes
        self._candidates = search.candidates.genes
        return search.findings
