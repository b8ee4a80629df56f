"""Replacement: who of a generation and its children lives on. The population changes in place."""

import math
from collections.abc import Iterator
from typing import Any, ClassVar

import numpy as np

from evomind.core.jit import kernel_part
from evomind.core.lanes import copy_row, copy_rows
from evomind.core.members import allocating_method, kernel_method
from evomind.core.randomness import random_share
from evomind.core.settings import number
from evomind.engine.population import Population
from evomind.engine.ranks import keep_best, rank_rows
from evomind.engine.rates import Rate
from evomind.operators.base import Replacement
from evomind.spaces.space import MAX_POPULATION, Space

_TABULATED_LOSSES = 32


class Elitism(Replacement):
    """The children, after the best of the last generation in the places that they leave."""

    name = "elitism"
    elitism: Rate = number(0.0, 0, 1, "share kept unchanged, under replace=elitism", span="0:0.5")
    elites: int | None = number(None, 0, MAX_POPULATION - 1, "a count, in place of the share")

    def idle(self) -> Iterator[tuple[str, str]]:
        if self.elites is not None:
            yield "elitism", f"elites={self.elites}"

    @kernel_method
    def children(self: Any, population: Population) -> int:
        elites = self.elites
        if elites < 0:
            elites = round(self.elitism.at(population.search) * len(population))
        return max(1, len(population) - int(elites))

    @kernel_method
    def succeed(self, population: Population, children: Population) -> None:
        elites = len(population) - len(children)
        if elites:
            keep_best(population.genes, population.fitness, elites)
        copy_rows(population.genes[elites:], children.genes)
        copy_rows(population.fitness[elites:], children.fitness)


class Crowding(Replacement):
    """Each child competes with its own parent alone, by the Metropolis rule.

    No lineage can crowd out another, so the population samples equally good codes evenly.
    """

    name = "crowding"
    temperature: Rate = number(0.3, 0.01, 100, "how readily crowding accepts a worse child")

    def workspace(self, space: Space) -> dict[str, Any]:
        return {"chances": np.empty(_TABULATED_LOSSES), "tabulated": 0.0}

    @kernel_method
    def succeed(self: Any, population: Population, children: Population) -> None:
        temperature, chances = self.temperature.at(population.search), self.chances
        if temperature != self.tabulated:  # most fitnesses only lose whole numbers
            self.tabulated, chances[0], step = temperature, 1.0, math.exp(-1 / temperature)
            for whole in range(1, _TABULATED_LOSSES):
                chances[whole] = chances[whole - 1] * step
        fitness, rivals, origins = population.fitness, children.fitness, children.origins
        state, won = population.search.state, 0
        for child in range(len(rivals)):
            parent = fitness[np.uint64(origins[child])]
            loss = rivals[child] - parent if rivals[child] > parent else 0.0
            whole = int(min(loss, _TABULATED_LOSSES - 1))
            chance = chances[np.uint64(whole)] if whole == loss else math.exp(-loss / temperature)
            # The winners move to the front: the CPU could not predict a branch.
            origins[won] = origins[child] + (child << 32)
            won += int(random_share(state) < chance)
        for pair in origins[:won]:
            _take_place(population, pair & 0xFFFFFFFF, children, pair >> 32)


class UnlessWorse(Replacement):
    """Each child takes its parent's place, unless it is worse."""

    name = "unless-worse"

    @kernel_method
    def succeed(self, population: Population, children: Population) -> None:
        for child, parent in enumerate(children.origins):
            if children.fitness[child] <= population.fitness[parent]:
                _take_place(population, parent, children, child)


class Plus(Replacement):
    """The best of children and parents together live on. Children win ties, and cross plateaus."""

    name = "plus"
    parents_compete: ClassVar[bool] = True

    def workspace(self, space: Space) -> dict[str, Any]:
        return {"parents_compete": self.parents_compete}

    @allocating_method
    def succeed(self, population: Population, children: Population) -> None:
        rivals = children.join(population.rows(0, len(population) * self.parents_compete))
        for place, row in enumerate(rank_rows(rivals.fitness)[: len(population)]):
            _take_place(population, place, rivals, row)


class Comma(Plus):
    """The best of the children alone live on."""

    name, parents_compete = "comma", False


@kernel_part
def _take_place(population: Population, place: int, children: Population, child: int) -> None:
    population.fitness[place] = children.fitness[child]
    copy_row(population.genes, place, children.genes, child)
