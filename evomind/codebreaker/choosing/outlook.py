"""Choosing a guess in any game, by the chance of each answer and the entropy that it leaves."""

import functools
import math
from collections.abc import Callable, Mapping

import numpy as np

from evomind.algorithms.evolution import Configuration, Evolution, interpreted
from evomind.algorithms.generational import Generational
from evomind.codebreaker.choosing.chooser import ChoiceRules
from evomind.codebreaker.fitness import space_of
from evomind.codebreaker.listed import allowed_words, as_columns, snap
from evomind.core.arrays import Floats, Genes
from evomind.core.randomness import Purpose
from evomind.core.structs import struct
from evomind.engine.driver import Fitness
from evomind.engine.population import Population
from evomind.games.drawing import draw_secrets
from evomind.games.lies import Belief, Outlook, possible_misses
from evomind.games.protocol import History
from evomind.games.rules import Code, Game
from evomind.operators.crossover import Uniform
from evomind.operators.mutation import Independent, Single
from evomind.operators.replacement import Elitism
from evomind.operators.selection import Truncation

_POPULATION = 96
_PILOT_GUESSES = 16
_MOST_CANDIDATES_WEIGHED = 200

#: What a guess costs, by its outlook and by the nats that a good guess yields.
_COSTS: Mapping[str, Callable[[Outlook, float], Floats]] = {
    "expected-guesses": Outlook.guesses,
    "entropy": lambda outlook, _: outlook.entropy,
    "expected-size": lambda outlook, _: (outlook.chances * np.exp(outlook.entropies)).sum(axis=1),
    "most-parts": lambda outlook, _: -(outlook.chances > 1e-12).sum(axis=1, dtype=float),
}


@struct
class _Scales(Fitness):
    """Weighs guesses, and keeps the cheapest. Of equal ones, the first is kept."""

    def __init__(self, game: Game) -> None:
        super().__init__()
        # A lie is any other answer. A guess of few colors has fewer of those than a good one.
        guesses = draw_secrets(game, 0, Purpose.TUNING, np.arange(_PILOT_GUESSES * bool(game.lies)))
        counts = (len(possible_misses(game, tuple(guess))) for guess in guesses.tolist())
        self._game, self._misses = game, max(counts, default=0)

    def load(self, belief: Belief, choice: str, words: Genes | None) -> None:
        self.best, self.least, self.scorings = belief.codes[0], np.inf, 0
        self._belief, self._nats = belief, 0.0
        self._cost = _COSTS.get(choice, _COSTS["expected-guesses"])
        self._words = as_columns(words, self._game.pegs)

    def weigh(self, guesses: Genes) -> Floats:
        belief = self._belief
        classes = self._game.rule.classes(guesses, belief.codes)
        left = (outlook := belief.outlook(classes, self._misses)).entropy
        # Few codes have little to tell, which says nothing of what a guess could yield.
        usual = 0.6 * math.log(outlook.chances.shape[1] + 1)
        self._nats = self._nats or max(belief.as_outlook.entropy - left.min(), usual)
        costs = self._cost(outlook, self._nats).round(9)
        if costs[cheapest := costs.argmin()] < self.least:
            self.best, self.least = guesses[cheapest].copy(), costs[cheapest]
            self.is_perfect = left[cheapest] < 1e-9
        self.scorings += classes.size
        return np.asarray(costs)

    def measure(self, population: Population) -> None:
        snap(population.genes, self._words, population.search.state)
        population.fitness[:] = self.weigh(population.genes)


class OutlookChooser:
    """Weighs the candidates as guesses, and then evolves better ones."""

    def __init__(self, game: Game, rules: ChoiceRules) -> None:
        self._game, self._rules = game, rules
        # A word with one letter changed is mostly nearest to itself.
        mutate = (
            Independent(mutation=min(2.5 / game.pegs, 1), swap=0.3)
            if game.lexicon
            else Single(mutation=1 / game.pegs, swap=0.5)
        )
        algorithm = Generational(
            population=_POPULATION,
            select=Truncation(),
            mate=Uniform(crossover=0.3),
            mutate=mutate,
            replace=Elitism(elites=_POPULATION // 8),
        )
        driver = (chosen := Configuration(algorithm, budget=1)).driver(space_of(game))
        driver.fitness = self._scales = _Scales(game)
        self._evolution = Evolution(chosen, driver)

    def choose(
        self, candidates: Genes, history: History, rng: np.random.Generator
    ) -> tuple[Code, int]:
        """The cheapest guess found, and the scorings that it took."""
        game, rules, scales, driver = self._game, self._rules, self._scales, self._evolution.driver
        belief = Belief.of(game, rng.permutation(candidates), history)
        # No code is left if the rule changes its answers.
        if rules.choice == "random" or len(belief.codes) < 2:
            return tuple(candidates[rng.integers(len(candidates))].tolist()), 0
        scales.load(belief, rules.choice, words := allowed_words(game, history))
        likeliest = np.argsort(-belief.weights, kind="stable")[:_MOST_CANDIDATES_WEIGHED]
        costs = scales.weigh(guesses := belief.codes[likeliest])
        probes = 0 if scales.is_perfect else rules.probes
        if words is not None and len(words) <= probes:
            scales.weigh(words)
        elif probes:
            driver.cutoff = probes
            driver.begin(rng.bit_generator.random_raw(), rng)
            driver.start_from(guesses[costs.argsort(kind="stable")[: _POPULATION // 2]])
            with interpreted():
                self._evolution.run()
        return tuple(scales.best.tolist()), scales.scorings


@functools.lru_cache(maxsize=16)
def evolved_opener(game: Game, secrets: int, probes: int) -> Code:
    """A first guess that is evolved once for all games, on a sample of so many secrets."""
    if game.lexicon and game.size <= secrets:
        sample = game.lexicon.secrets
    else:
        sample = np.unique(draw_secrets(game, 0, Purpose.TUNING, np.arange(secrets)), axis=0)
    rng = np.random.default_rng(0)
    return OutlookChooser(game, ChoiceRules(probes=probes)).choose(sample, (), rng)[0]
