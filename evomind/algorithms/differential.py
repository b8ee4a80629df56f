"""Differential evolution (Storn and Price, 1997)."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from evomind.algorithms.heuristic import Heuristic, individuals
from evomind.core.arrays import Floats, Words
from evomind.core.compiled import compiled
from evomind.core.jit import kernel_part
from evomind.core.members import kernel_method
from evomind.core.randomness import random_below, random_word, scale_word
from evomind.core.settings import number
from evomind.engine.coins import COINS, toss_coins
from evomind.engine.driver import Driver
from evomind.engine.population import Population
from evomind.engine.rates import Rate
from evomind.operators.replacement import UnlessWorse
from evomind.spaces.box import CHOICE, FORM, HIGH, LOW, REAL, START, WIDTH, gene_at, scaled
from evomind.spaces.space import Space


class DifferentialEvolution(Heuristic):
    """DE/rand/1/bin: a code meets a third one that is moved by the difference of two others."""

    name, fits = "de", ("bounded",)
    population: int = individuals(50, "individuals", least=4, span="10:300:log")
    weight: Rate = number(0.6, 0, 2, "the factor of the difference: F", span="0.2:1")
    crossover: Rate = number(0.9, 0, 1, "chance per gene of the moved value: CR", span="0:1")
    replace: UnlessWorse = UnlessWorse()

    @compiled
    def evolve(self, search: Driver) -> Iterator[Population]:
        population = search.evaluate(search.initial(self.population))
        trials = search.blank(self.population)
        while True:
            yield population
            self.draw_trials(population, trials)
            self.replace(population, search.evaluate(trials))

    @classmethod
    def defaults(cls, space: Space) -> dict[str, Any]:
        return {"stagnation": 50 * space.length}

    def workspace(self, space: Any) -> dict[str, Any]:
        return {"is_linear": bool((space.table[:, FORM] == REAL).all())}

    @kernel_method
    def draw_trials(self: Any, population: Population, trials: Population) -> None:
        """A gene that would cross a bound goes halfway there from the code's own."""
        search, genes, moved = population.search, population.genes, trials.genes
        weight, chance = self.weight.at(search), self.crossover.at(search)
        state, table, is_linear = search.state, search.space.table, self.is_linear
        count, length = genes.shape
        coins, unused = np.uint64(0), 0
        for row in range(count):
            trials.origins[row], own, trial = row, genes[row], moved[row]
            first, second, third = _three_others(row, count, state)
            base, plus, minus = genes[first], genes[second], genes[third]
            if is_linear:
                for place in range(length):
                    gene = base[place] + weight * (plus[place] - minus[place])
                    legal = min(max(gene, table[place, LOW]), table[place, HIGH])
                    trial[place] = gene if gene == legal else (legal + own[place]) / 2
            else:
                for place in range(length):
                    four = own[place], base[place], plus[place], minus[place]
                    trial[place] = _moved_on_its_scale(table, place, four, weight, state)
            certain = random_below(state, length)
            for place in range(length):
                if not unused:
                    coins, unused = toss_coins(chance, COINS, state), COINS
                is_moved = bool(coins & np.uint64(1)) | (place == certain)
                mine, other = own[place], trial[place]
                trial[place] = other if is_moved else mine
                coins, unused = coins >> np.uint64(1), unused - 1


@kernel_part
def _three_others(row: int, count: int, state: Words) -> tuple[np.uint64, np.uint64, np.uint64]:
    """Three different rows that are not this one, drawn as distances from it."""
    word = random_word(state)
    first = 1 + int(np.int64(scale_word(word, count - 1)))
    second = 1 + int(np.int64(scale_word(word << np.uint64(32), count - 2)))
    second += int(second >= first)
    third = 1 + random_below(state, count - 3)
    third += int(third >= min(first, second))
    third += int(third >= max(first, second))
    return _round(row + first, count), _round(row + second, count), _round(row + third, count)


@kernel_part
def _round(row: int, count: int) -> np.uint64:
    return np.uint64(row - count * int(row >= count))


@kernel_part
def _moved_on_its_scale(table: Floats, place: int, four: Any, weight: float, state: Words) -> float:
    own, base, plus, minus = four
    if table[place, FORM] == CHOICE:  # two choices have no difference but that they differ
        return float(base if plus == minus else random_below(state, int(table[place, HIGH]) + 1))
    step = weight * (scaled(table, place, plus) - scaled(table, place, minus))
    position, start = scaled(table, place, base) + step, table[place, START]
    legal = min(max(position, start), start + table[place, WIDTH])
    if position != legal:
        position = (legal + scaled(table, place, own)) / 2
    return gene_at(table, place, position)
