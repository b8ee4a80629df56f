"""Evolving a turn's guess: a short run of the GA, whose fitness is the cost of a guess."""

import functools

import numpy as np

from evomind.algorithms.evolution import Configuration, Evolution
from evomind.algorithms.generational import Generational
from evomind.codebreaker.splitting import weigh_guesses
from evomind.codebreaker.turn import space_of
from evomind.core.arrays import Floats, Genes, Words
from evomind.core.lanes import copy_row
from evomind.core.members import allocating_method
from evomind.core.structs import struct
from evomind.engine.driver import Fitness
from evomind.engine.population import Population
from evomind.games.rules import Feedback, Game
from evomind.games.scoring import encode_into, outcome_of, words_per_bitset
from evomind.operators.crossover import Uniform
from evomind.operators.mutation import Single
from evomind.operators.replacement import Elitism
from evomind.operators.selection import Truncation

_POPULATION, _ELITES = 48, 4


@struct
class _GuessCosts(Fitness):
    """It also keeps every guess that it weighs, with its cost, after the `known` first ones."""

    candidates: Words  #: encoded
    by_size: Floats  #: the cost of a class of each size
    encoded: Words  #: a column for each individual
    guesses: Genes
    costs: Floats
    known: int
    whites: bool
    win: int

    @allocating_method
    def measure(self, population: Population) -> None:
        search, genes, fitness = population.search, population.genes, population.fitness
        encode_into(genes, search.space.values, self.encoded, self.whites)
        weigh_guesses(self.encoded, self.candidates, self.win, self.by_size, fitness)
        first = self.known + search.evaluations
        for row in range(len(genes)):
            copy_row(self.guesses, first + row, genes, row)
            self.costs[first + row] = fitness[row]
        search.pulse(len(genes) * self.candidates.size // 32)


class Prober:
    """Evolves guesses for one turn after another."""

    def __init__(self, game: Game) -> None:
        self._game = game

    def evolve(
        self,
        guesses: Genes,
        costs: Floats,
        candidates: Words,
        by_size: Floats,
        probes: int,
        rng: np.random.Generator,
    ) -> tuple[Genes, Floats]:
        """Some guesses and their costs, followed by `probes` or so that are bred from the best."""
        driver, known = self._evolution.driver, len(guesses)
        driver.cutoff = _ELITES + -(-probes // _POPULATION) * (_POPULATION - _ELITES)
        all_guesses = np.empty((known + driver.cutoff, guesses.shape[1]), np.uint8)
        all_costs, fitness = np.empty(len(all_guesses)), driver.fitness
        all_guesses[:known], all_costs[:known] = guesses, costs
        fitness.guesses, fitness.costs, fitness.known = all_guesses, all_costs, known
        fitness.candidates, fitness.by_size = candidates, by_size
        driver.begin(rng.bit_generator.random_raw(), rng)
        driver.start_from(guesses.take(costs.argsort(kind="stable")[: _POPULATION // 2], 0))
        self._evolution.run()
        return all_guesses, all_costs

    @functools.cached_property
    def _evolution(self) -> Evolution:
        game = self._game
        algorithm = Generational(
            population=_POPULATION,
            select=Truncation(),
            mate=Uniform(crossover=0.3),
            mutate=Single(mutation=1 / game.pegs, swap=0.5),
            replace=Elitism(elites=_ELITES),
        )
        driver = (chosen := Configuration(algorithm, budget=1)).driver(space_of(game))
        words = 2 * words_per_bitset(game.pegs, game.colors)
        driver.fitness = _GuessCosts(
            encoded=np.empty((words, _POPULATION), np.uint64),
            whites=game.whites,
            win=outcome_of(Feedback(game.pegs, 0)),
        )
        return Evolution(chosen, driver)
