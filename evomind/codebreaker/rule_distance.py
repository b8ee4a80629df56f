"""The fitness under any rule, on a board or a list, and with lies."""

from collections.abc import Iterable

import numpy as np

from evomind.codebreaker.fitness import Evidence, WrittenHistory
from evomind.codebreaker.listed import as_columns, snap
from evomind.core.arrays import Bytes, Floats, Genes
from evomind.core.jit import kernel
from evomind.core.lanes import copy_row
from evomind.core.members import allocating_method, python_method
from evomind.core.structs import struct
from evomind.engine.driver import Fitness
from evomind.engine.population import Population
from evomind.games.rules import Game, as_game

_BLOCK = 256


@struct
class RuleDistance(Fitness):
    """How far a code's answers lie from those that were told. The worst of them may be lies."""

    words: Bytes
    codes: Genes  #: a block that awaits its `distances`
    distances: Floats

    def __init__(self, game: Game, by_matches: bool) -> None:
        super().__init__(
            words=as_columns(game.lexicon.secrets if game.lexicon else None, game.pegs),
            codes=np.empty((_BLOCK, game.pegs), np.uint8),
            distances=np.empty(_BLOCK),
        )
        self._game, self._by_matches = game, by_matches and game.counts_pegs and game.whites

    def learn(self, evidence: Evidence) -> None:
        """Measure against these turns from now on."""
        told = np.array([told for _, told in evidence.history], float)
        self._guesses, self._told = evidence.guesses, told.reshape(-1, self._game.rule.width)

    def of(self, genes: Genes) -> Floats:
        """The distances of some codes as they stand."""
        guesses, told, game = self._guesses, self._told, self._game
        columns, answers = np.ascontiguousarray(genes.T), np.empty((*told.shape, len(genes)))
        game.rule.fill(guesses, columns, answers)
        return _add_errors(answers, told, self._by_matches, game.lies, guesses, columns)

    @allocating_method
    def measure(self, population: Population) -> None:
        search = population.search
        for first in range(0, len(population), _BLOCK):
            genes = population.genes[first : first + _BLOCK]
            snap(genes, self.words, search.state)
            for row in range(len(genes)):
                copy_row(self.codes, row, genes, row)
            self._ask_rule(len(genes))
            for row in range(len(genes)):
                population.fitness[first + row] = self.distances[row]

    @python_method
    def _ask_rule(self, count: int) -> None:
        self.distances[:count] = self.of(self.codes[:count])


class Distance:
    """The jitted fitness as a DEAP `evaluate` function, given `(guess, (black, white))` turns.

    A code's distance adds up, over past guesses, how far the blacks and the whites that it would
    have given lie from those really given. Zero means that it could be the secret.

    Args:
        game: A `Game` or its name.
        history: The `(guess, (black, white))` pairs so far.

    Example:
        >>> evomind.Distance("4x6", [("1122", (1, 0))])("1345")
        (0.0,)
    """

    def __init__(self, game: Game | str, history: WrittenHistory) -> None:
        evidence = Evidence(as_game(game), history)
        self.game, self.history = evidence.game, evidence.history
        self._distance = RuleDistance(self.game, by_matches=False)
        self._distance.learn(evidence)

    def __call__(self, individual: str | Iterable[int]) -> tuple[float]:
        genes = np.array([self.game.parse_code(individual)], np.uint8)
        return (float(self._distance.of(genes)[0]),)


@kernel
def _add_errors(
    answers: Floats, told: Floats, by_matches: bool, lies: int, guesses: Genes, columns: Bytes
) -> Floats:
    turns, width, count = answers.shape
    totals, errors, worst = np.zeros(count), np.empty(count), np.zeros((lies, count))
    for turn in range(turns):
        errors[:] = 0
        for number in range(width):
            with_blacks = 1.0 if by_matches and number == 1 else 0.0
            wanted = told[turn, number] + with_blacks * told[turn, 0]
            for code in range(count):
                found = answers[turn, number, code] + with_blacks * answers[turn, 0, code]
                errors[code] += abs(found - wanted)
        for lie in range(lies):  # the largest errors stay here, and the next one moves on
            for code in range(count):
                held, error = worst[lie, code], errors[code]
                worst[lie, code], errors[code] = max(held, error), min(held, error)
        for code in range(count):
            totals[code] += errors[code]
    for code in range(count):  # a guess that did not win is not the secret, however well it fits
        for turn in range(turns if totals[code] == 0 else 0):
            peg = 0
            while peg < len(columns) and columns[peg, code] == guesses[turn, peg]:
                peg += 1
            if peg == len(columns):
                totals[code] = 1
    return totals
