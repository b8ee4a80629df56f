"""Differential evolution (Storn and Price, 1997)."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from evomind.algorithms.heuristic import Heuristic, individuals
from evomind.core.arrays import Floats, Genes, Words
from evomind.core.compiled import compiled
from evomind.core.jit import kernel_part, lean_kernel
from evomind.core.members import kernel_method
from evomind.core.randomness import random_below, random_word, scale_word
from evomind.core.settings import number
from evomind.engine.coins import COINS, pop_head, toss_coins
from evomind.engine.driver import Driver
from evomind.engine.population import Population
from evomind.engine.rates import Rate
from evomind.operators.replacement import UnlessWorse
from evomind.spaces.box import CHOICE, FORM, HIGH, REAL, START, WIDTH, gene_at, scaled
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
        state, space = search.state, search.space
        if self.is_linear:
            _move_linearly(moved, genes, space.low, space.high, weight, state)
        else:
            for row in range(len(genes)):
                base, plus, minus = _three_others(row, len(genes), state)
                for place in range(space.length):
                    own, start = genes[row, place], genes[base, place]
                    four = own, start, genes[plus, place], genes[minus, place]
                    moved[row, place] = _moved_on_its_scale(space.table, place, four, weight, state)
        _cross(trials, genes, chance, state)


@lean_kernel
def _move_linearly(
    moved: Genes, genes: Genes, low: Genes, high: Genes, weight: float, state: Words
) -> None:
    """`_moved_on_its_scale` for all genes, if they are plain reals."""
    for row in range(len(genes)):
        first, second, third = _three_others(row, len(genes), state)
        trial, base, plus, minus = moved[row], genes[first], genes[second], genes[third]
        for place in range(len(trial)):
            trial[place] = base[place] + weight * (plus[place] - minus[place])
    # Most generations cross no bound, which one flat loop, that vectorizes, can show.
    floor, ceiling, cells, may_cross = low[0], high[0], moved.flat, False
    for place in range(len(low)):
        floor, ceiling = max(floor, low[place]), min(ceiling, high[place])
    for cell in range(moved.size):
        may_cross |= (cells[cell] < floor) | (cells[cell] > ceiling)
    for row in range(len(genes) * may_cross):
        for place in range(len(low)):
            gene = moved[row, place]
            if gene < low[place] or gene > high[place]:
                legal = min(max(gene, low[place]), high[place])
                moved[row, place] = (legal + genes[row, place]) / 2


@kernel_part
def _cross(trials: Population, parents: Genes, chance: float, state: Words) -> None:
    """Each gene stays with the chance, and one of each row for certain. The others turn back."""
    moved, places, spared = trials.genes, trials.origins, trials.fitness  # as scratch
    for row in range(len(moved)):
        places[row] = place = random_below(state, moved.shape[1])
        spared[row] = moved[row, np.uint64(place)]
    source, target = parents.flat, moved.flat
    for first in range(0, moved.size, COINS):
        heads = toss_coins(1 - chance, moved.size - first, state)
        while heads:
            offset, heads = pop_head(heads)
            target[first + offset] = source[first + offset]
    for row in range(len(moved)):
        moved[row, np.uint64(places[row])], places[row] = spared[row], row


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
