"""A population is one matrix of genes, and also a sequence of DEAP individuals."""

import functools
import math
import numbers
from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeVar, overload

import numpy as np
from deap import base

from evomind.core.arrays import Floats, Genes, Integers
from evomind.core.errors import InputError, quote
from evomind.spaces.space import Space

AnyFunction = TypeVar("AnyFunction", bound=Callable[..., Any])

#: A fitness of at least this is that of an infeasible code. Such codes may still differ in it.
INFEASIBLE = 2.0**1000
#: Up to here, a float holds every whole number.
EXACT = 2**53


def whole_population(operator: AnyFunction) -> AnyFunction:
    """Mark an operator or a fitness that takes a whole `Population`, rather than individuals.

    Args:
        operator: The function to mark.

    Returns:
        The same function.

    Example:
        >>> @evomind.whole_population
        ... def ones(population):
        ...     return population.genes.sum(axis=1)
    """
    operator.whole_population = True  # type: ignore[attr-defined]
    return operator


class Minimized(base.Fitness):  # type: ignore[misc]
    """DEAP's fitness with one value, where lower is better."""

    weights = (-1.0,)


class Maximized(base.Fitness):  # type: ignore[misc]
    """DEAP's fitness with one value, where higher is better."""

    weights = (1.0,)


class Individual(list[int]):
    """A DEAP individual: a list of genes counted from 0, with a `fitness` to minimize."""

    @functools.cached_property
    def fitness(self) -> Any:
        """A `deap.base.Fitness`. Made on first use, since most operators never look at it."""
        return Minimized()


class MaximizingIndividual(Individual):
    """What a maximized problem hands out, since DEAP takes its directions from the individual."""

    @functools.cached_property
    def fitness(self) -> Any:
        return Maximized()


class Population(Sequence[Individual]):
    """Codes under evolution. `Search.evaluate` makes one.

    Indexing and iterating give copies as DEAP individuals, for `Statistics`, `HallOfFame` and
    the like.

    Attributes:
        genes: An `int64` matrix with a row per code.
        fitness: A value per row, where lower is better. It is NaN until they are evaluated.
        objectives: On a problem with several, a column for each, where lower is better. The
            fitness is then 0 for every feasible code.
    """

    __slots__ = ("fitness", "genes", "objectives", "origins", "search")

    def __init__(
        self, search: Any, genes: Genes, fitness: Floats, objectives: Floats, origins: Integers
    ) -> None:
        self.search = search  # the driver
        self.genes = genes
        self.fitness = fitness
        self.objectives = objectives  # a column for each, if there are several
        self.origins = origins  # the row of the last generation that each row descends from

    @property
    def game(self) -> Any:
        """The `Game` being played, or None on a problem."""
        return self.search.game

    @property
    def history(self) -> Sequence[Any]:
        """The game's `(guess, (black, white))` pairs so far. On a problem there are none."""
        return self.search.history  # type: ignore[no-any-return]

    @property
    def generation(self) -> int:
        """How many generations the search has completed."""
        return self.search.generation  # type: ignore[no-any-return]

    @property
    def space(self) -> Space:
        """The legal codes: their `length`, their `values`, and whether those are `distinct`."""
        return self.search.space.subject  # type: ignore[no-any-return]

    @property
    def rng(self) -> np.random.Generator:
        """This run's random generator."""
        return self.search.rng  # type: ignore[no-any-return]

    def rows(self, first: int, stop: int) -> "Population":
        """Some neighboring rows themselves, and not copies."""
        if first == 0 and stop >= len(self.genes):
            return self
        return self._indexed(slice(first, stop), self.origins[first:stop])

    def take(self, rows: Integers) -> "Population":
        """Copies of some rows with their fitness, in the given order: what a selection returns."""
        rows = np.arange(len(self.genes)).take(rows)
        return self._indexed(rows, rows)

    def with_genes(self, genes: Genes) -> "Population":
        """These codes' unevaluated children, row for row."""
        children = unevaluated(self.search, genes)
        if len(genes) == len(self.genes):
            children.origins = self.origins
        return children

    def offspring(self) -> "Population":
        """An unevaluated copy of every row, to be changed in place."""
        return unevaluated(self.search, self.genes.copy())

    def join(self, *others: "Population") -> "Population":
        """These rows and then those of the others."""
        parts = [
            (each.genes, each.fitness, each.objectives, each.origins) for each in (self, *others)
        ]
        return Population(self.search, *map(np.concatenate, zip(*parts, strict=True)))

    def ranked(self) -> "Population":
        """Copies of all rows, best first. Equal ones keep their order."""
        return self.best(len(self))

    def best(self, count: int) -> "Population":
        """Copies of the `count` best rows, best first. Ties go to earlier rows."""
        rows = np.argsort(self.fitness, kind="stable")
        if len(rows) != len(self.genes) or math.isnan(self.fitness[rows[-1]]):
            raise InputError("these codes have no fitness to rank them by; evaluate them first")
        return self._indexed(rows[:count], rows[:count])

    def widened(self) -> "Population":
        """A copy for a user's code, whose genes do not wrap in its arithmetic."""
        genes = self.genes.astype(self.search.wide.dtype)
        rest = self.fitness.copy(), self.objectives.copy(), self.origins.copy()
        return Population(self.search, genes, *rest)

    def _indexed(self, rows: Any, origins: Integers) -> "Population":
        parts = self.genes[rows], self.fitness[rows], self.objectives[rows]
        return Population(self.search, *parts, origins)

    def __len__(self) -> int:
        return len(self.genes)

    @overload
    def __getitem__(self, index: int) -> Individual: ...
    @overload
    def __getitem__(self, index: slice) -> list[Individual]: ...
    def __getitem__(self, index: int | slice) -> Individual | list[Individual]:
        if isinstance(index, slice):
            return [self[row] for row in range(len(self))[index]]
        individual = Individual(self.genes[index].tolist())
        if not math.isnan(value := float(self.fitness[index])):
            individual.fitness.values = (value,)
        return individual

    def __iter__(self) -> Iterator[Individual]:
        return map(self.__getitem__, range(len(self)))


def allocate(search: Any, like: Genes, count: int) -> Population:
    """Room for `count` codes with genes like those of a matrix. Kernels can call this too."""
    genes = np.empty((count, like.shape[1]), like.dtype)
    rest = np.empty(count), np.empty((count, search.objectives)), np.empty(count, np.int64)
    return Population(search, genes, *rest)


def unevaluated(search: Any, genes: Genes) -> Population:
    """A population around these very genes."""
    fitness = np.empty(count := len(genes))
    fitness.fill(math.nan)
    return Population(
        search, genes, fitness, np.empty((count, search.objectives)), np.arange(count)
    )


def checked_value(value: Any, sign: float = 1.0) -> float:
    """What a user's code gave as a fitness: a number, or DEAP's tuple of one.

    Times `sign`, lower is better. Infinity on the bad side marks an infeasible code.
    """
    if not isinstance(value, numbers.Number | np.bool_):
        if isinstance(value, str) or np.size(inner := np.array(value, object)) != 1:
            raise InputError(
                f"it must give one fitness value, a number, and not {quote(value)}; for several, "
                "give the Problem its number of objectives"
            )
        value = inner.item()
    whole = int(value) if isinstance(value, numbers.Integral) else 0
    if whole.bit_length() > 1000 or int(float(whole)) != whole:
        raise InputError(
            f"{quote(whole)} is too large for a float to hold exactly; subtract an offset, "
            "take a logarithm, or round it yourself with float()"
        )
    try:
        number = float(value)
    except TypeError:
        number = math.nan
    if not sign * number > -math.inf:
        raise InputError(
            f"a fitness must be a finite number, not {quote(value if value is None else number)}; "
            f"only {sign * math.inf} is allowed, for an infeasible code"
        )
    return number


def checked_fitness(values: Any, count: int, sign: float = 1.0) -> Floats:
    """`checked_value` for each of `count` codes."""
    if isinstance(values, np.ndarray) and values.dtype.kind in "biuf" and values.size == count:
        fitness = values.astype(np.float64).ravel()
        if values.dtype.kind == "f" and (sign * fitness).min() > -math.inf:
            return fitness
        if np.abs(fitness).max() < EXACT:
            return fitness
    if not isinstance(values, Sequence | np.ndarray) and hasattr(values, "__iter__"):
        values = list(values)
    if np.ndim(np.array(values, object)) == 0 or len(values) != count:
        raise InputError(f"it must give one fitness value for each of {count} individuals")
    return np.array([checked_value(value, sign) for value in values])
