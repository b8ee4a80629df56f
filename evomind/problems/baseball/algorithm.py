"""The GA of JunhoYeo/Bulls-and-Cows-GA as an algorithm."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from pydantic import Field

from evomind.algorithms.heuristic import Heuristic
from evomind.core.compiled import compiled
from evomind.core.members import kernel_method
from evomind.engine.driver import Driver
from evomind.engine.population import Population
from evomind.problems.baseball.settings import PublishedRules
from evomind.problems.baseball.step import (
    DOZEN,
    Members,
    breed,
    draw_first,
    father_masks,
    fits_in_a_key,
)
from evomind.spaces.space import Space


class PublishedGA(Heuristic, PublishedRules):
    """The published number-baseball GA: elites breed with their own children, and no gene twice."""

    name, fits = "baseball-ga", ("symbols",)
    restart: bool = Field(True, description="start afresh, and do not end, if no child can be bred")

    @compiled
    def evolve(self: Any, search: Driver) -> Iterator[Population]:
        # The source starts from distinct digits, which could hide a game's secret for good.
        if self.has_enough_digits and not search.by_distance and not search.seeded:
            population = search.blank(self.population)
            self.draw_first(population)
        else:
            population = search.initial(self.population)
        search.evaluate(population)
        while True:
            yield population
            if not self.breed(population):
                search.finished = not self.restart
                return
            search.evaluate(population.rows(self.elites, self.population))

    @kernel_method
    def draw_first(self, population: Population) -> None:
        """Independent rows of distinct digits."""
        draw_first(self, population.genes, population.search.state)

    @kernel_method
    def breed(self: Any, population: Population) -> bool:
        """Put the elites first and unscored children after them, if enough can be bred."""
        old = Members(self.old_genes, self.old_fitness, self.old_keys)
        new = Members(population.genes, population.fitness, population.origins)
        return breed(self, old, new, population.search.state)

    def workspace(self, space: Space) -> dict[str, Any]:
        has_enough_digits = space.length <= space.values
        return {
            "values": space.values,
            "distinct": space.distinct,  # a child that repeats a digit is then illegal
            "packed": fits_in_a_key(space.length, space.values),
            "elites": self.elites,
            "drop_duplicates": self.duplicates == "drop",
            "has_enough_digits": has_enough_digits,
            # A code that is longer than its alphabet may lack nothing, and would never mutate.
            "mutate_to_absent": self.mutate_to == "absent" and has_enough_digits,
            "old_genes": np.empty((self.population, space.length), space.dtype),
            "old_fitness": np.empty(self.population),
            "masks": father_masks(space.length * fits_in_a_key(space.length, space.values)),
            "taken": np.full(-(-self.population // DOZEN) * DOZEN, -1),  # the new list's keys
            "order": np.empty(self.population + 1, np.int64),
            "old_keys": np.empty(self.population, np.int64),
        }
