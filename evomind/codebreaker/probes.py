"""Evolving a turn's guess: a short run of the GA, whose fitness is the cost of a guess."""

import functools
from typing import Any

import numpy as np

from evomind.algorithms.evolution import Configuration, Evolution
from evomind.algorithms.generational import Generational
from evomind.codebreaker.splitting import TOLERANCE, weigh_guesses
from evomind.codebreaker.turn import space_of
from evomind.core.arrays import Floats, Genes, Words
from evomind.core.lanes import copy_row
from evomind.core.members import allocating_method, kernel_method
from evomind.core.structs import struct
from evomind.engine.driver import Driver, Fitness
from evomind.engine.population import Population
from evomind.engine.population_type import copy_genes
from evomind.engine.ranks import rank_rows
from evomind.games.rules import Feedback, Game
from evomind.games.scoring import encode_into, outcome_of, words_per_bitset
from evomind.operators.crossover import Uniform
from evomind.operators.mutation import Single
from evomind.operators.replacement import Elitism
from evomind.operators.selection import Truncation

_POPULATION, _ELITES = 48, 4
_MOST_CANDIDATES_WEIGHED = 200


@struct
class _GuessCosts(Fitness):
    """It keeps every guess that it weighs, with its cost."""

    candidates: Words  #: encoded
    by_size: Floats  #: the cost of a class of each size
    encoded: Words  #: a column for each guess that is being weighed
    guesses: Genes
    costs: Floats
    count: int  #: the rows of those two that are filled
    best: int  #: the first row with the lowest cost
    whites: bool
    win: int

    @allocating_method
    def measure(self, population: Population) -> None:
        search, genes, fitness = population.search, population.genes, population.fitness
        self._encode(genes, search.space.values, self.encoded)
        weigh_guesses(self.encoded, self.candidates, self.win, self.by_size, fitness)
        for row in range(len(genes)):
            copy_row(self.guesses, self.count, genes, row)
            self.costs[self.count] = fitness[row]
            self.best = self.count if fitness[row] < self.costs[self.best] else self.best
            self.count += 1
        search.pulse(len(genes) * self.candidates.size // 32)

    @allocating_method
    def begin(self, search: Driver, candidates: Genes) -> None:
        """Weigh the first candidates as guesses, and seed the search with the best of them."""
        self._encode(candidates, search.space.values, self.candidates)
        first = search.blank(min(len(candidates), _MOST_CANDIDATES_WEIGHED))
        copy_genes(first.genes, candidates[: len(first)])
        self.count = self.best = 0
        self.measure(first)
        for seed, row in enumerate(rank_rows(first.fitness)[: len(search.seeds)]):
            copy_row(search.seeds, seed, candidates, row)

    @kernel_method
    def _encode(self, genes: Genes, colors: int, bitsets: Words) -> None:
        encode_into(genes, colors, bitsets, self.whites)


class Prober:
    """Weighs and evolves guesses for one turn after another."""

    def __init__(self, game: Game) -> None:
        self._game = game

    def weigh(
        self, candidates: Genes, by_size: Floats, probes: int, rng: np.random.Generator
    ) -> Any:
        """Weigh candidates and, unless one is perfect, `probes` or so guesses bred from the best.

        It gives what it has kept, until the next call, and whether the best guess is perfect.
        """
        driver = self._evolution.driver
        kept, bred = driver.fitness, _ELITES + -(-probes // _POPULATION) * (_POPULATION - _ELITES)
        if len(kept.costs) < (room := _MOST_CANDIDATES_WEIGHED + bred):
            kept.guesses, kept.costs = np.empty((room, self._game.pegs), np.uint8), np.empty(room)
        kept.candidates = np.empty((len(kept.encoded), len(candidates)), np.uint64)
        kept.by_size = by_size
        kept.begin(driver, candidates)
        # A guess that cannot win does no better than to leave every candidate on its own.
        is_perfect = kept.costs[kept.best] <= len(candidates) * by_size[1] + TOLERANCE
        if probes and not is_perfect:
            driver.begin(rng.bit_generator.random_raw(), rng)
            driver.cutoff, driver.seeded = bred, min(kept.count, _POPULATION // 2)
            self._evolution.run()
        return kept, is_perfect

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
        driver.seeds = np.empty((_POPULATION // 2, game.pegs), np.uint8)
        words = 2 * words_per_bitset(game.pegs, game.colors)
        driver.fitness = _GuessCosts(
            encoded=np.empty((words, _MOST_CANDIDATES_WEIGHED), np.uint64),
            costs=np.empty(0),
            whites=game.whites,
            win=outcome_of(Feedback(game.pegs, 0)),
        )
        return Evolution(chosen, driver)
