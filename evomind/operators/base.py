"""The three kinds of operator. Each has one kernel method, which algorithms call by address."""

from collections.abc import Iterator
from typing import Any, ClassVar

from evomind.core.errors import InputError
from evomind.core.jit import kernel_part
from evomind.core.members import kernel_method, lean
from evomind.engine.parts import Part
from evomind.engine.population import Population
from evomind.operators.usual import usual_variation
from evomind.spaces.space import Space


class Operator(Part):
    """Fills one slot of an algorithm. Its fields are keys of every algorithm that can hold it."""

    slot: ClassVar[str]
    name: ClassVar[str]

    def idle(self) -> Iterator[tuple[str, str]]:
        """Those of its keys that its other keys leave without effect, each with the reason."""
        return iter(())


class Selection(Operator):
    """`select(population, count)` gives that many parents, as copies."""

    slot = "select"
    interface: ClassVar[bool] = True

    def __call__(self, population: Population, count: int) -> Population:
        parents: Population = population.search.blank(count)
        self.choose(population, parents)
        return parents

    @kernel_method
    def choose(self, population: Population, parents: Population) -> None:
        """Fill in the parents' `origins`, and their genes."""


class Variation(Operator):
    """`vary(codes)` changes codes in place, and gives them back. They stay legal."""

    interface: ClassVar[bool] = True
    fits: ClassVar[tuple[str, ...]] = ("symbols",)

    def check_space(self, space: Space) -> None:
        if not self.suits(space):
            raise InputError(
                f"{self.slot}={self.name} does not fit the genes of {space}; "
                f"use {self.slot}={usual_variation(space)[self.slot]}"
            )

    def __call__(self, codes: Population) -> Population:
        self._vary_in_blocks(codes)
        return codes

    @lean
    def _vary_in_blocks(self, codes: Population) -> None:
        search = codes.search
        for first in range(0, len(codes), search.block_rows):
            if first:
                search.pulse(search.block_rows * search.space.length)
            self.vary(codes.rows(first, first + search.block_rows))

    @kernel_method
    def vary(self, codes: Population) -> None:
        """Change some codes."""


class Replacement(Operator):
    """`replace(population, children)` turns the population into the next one, in place."""

    slot = "replace"
    interface: ClassVar[bool] = True

    @lean
    def __call__(self, population: Population, children: Population) -> None:
        note_successes(population, children)
        self.succeed(population, children)

    @kernel_method
    def children(self, population: Population) -> int:
        """How many children this generation is to breed."""
        return len(population)

    @kernel_method
    def succeed(self, population: Population, children: Population) -> None:
        """Overwrite the population with those who live on."""


@kernel_part
def note_successes(population: Population, children: Population) -> None:
    """For a self-adjusting rate: how the children compare with their parents."""
    search: Any = population.search
    if search.adapts:
        successes = 0
        for child, parent in enumerate(children.origins):
            successes += int(children.fitness[child] <= population.fitness[parent])
        search.successes = successes / len(children)
