"""Where an algorithm meets a fitness. The search alone evaluates, counts, traces and stops."""

import math
from collections.abc import Callable, Iterator
from contextlib import nullcontext
from typing import Any, NamedTuple, Protocol

import numpy as np

from evomind.core.arrays import Floats, Genes, Words
from evomind.core.errors import InputError, whole_number
from evomind.core.seeding import seeded_globals
from evomind.evolution.guests import blaming
from evomind.evolution.population import Population, checked_fitness
from evomind.evolution.space import MAX_GENES, Space
from evomind.evolution.state import SearchState
from evomind.evolution.tracing import Tracer

Fitness = Callable[[Population], Floats]

_MOST_IDLE_GENERATIONS = 10_000


class Evolving(Protocol):
    """What a search needs of an algorithm."""

    @property
    def label(self) -> str: ...
    @property
    def built_in(self) -> bool: ...
    @property
    def trusted(self) -> bool: ...
    def evolve(self, search: "Search") -> Iterator[Population]: ...


class Stagnation(NamedTuple):
    """A search restarts after a stretch of at least this length without progress."""

    generations: int = 0  #: 0 for never
    evaluations: int = 0


class Finished(BaseException):
    """Ends a search in the middle of a generation. No `except Exception` of a user's stops it."""


class Search(SearchState):
    """What an `Algorithm` works with: it draws codes, evaluates them and records curves.

    Attributes:
        space: The legal codes: their `length`, their `values`, and whether those are `distinct`.
        rng: The run's NumPy generator. Draw from it, and every run can be repeated.
        generation: How many populations the algorithm has yielded.
        evaluations: How many codes it has evaluated.
        progress: The share of the budget that is spent, from 0 to 1.
        game: The `Game` being played, or None on a problem.
        history: In a game, the `(guess, (black, white))` pairs so far.

    Example:
        >>> def evolve(self, search):
        ...     while True:
        ...         search.record(spent=search.progress)
        ...         yield search.evaluate(search.random(50))
    """

    def __init__(
        self,
        space: Space,
        fitness: Fitness,
        rng: np.random.Generator,
        state: Words,
        *,
        budget: int = 1,
        stagnation: Stagnation = Stagnation(),  # noqa: B008  (immutable)
        trace: bool = False,
    ) -> None:
        super().__init__(space, rng, state, budget)
        self.stagnation = stagnation
        self.tracer = Tracer() if trace else None
        #: Codes for the first population to start from, in place of random ones.
        self.seeds: Genes | None = None
        #: A user's fitness, which guides the algorithm while the true one judges its codes.
        self.steer: Fitness | None = None
        #: Whether the algorithm's loop is ours, so that what it hands in needs no check.
        self.trusted = True
        #: Whether the fitness in a yielded population is sure to be the true one.
        self.true_to_fitness = True
        self.finished = False
        self.population: Population | None = None  #: the last one yielded
        self._fitness = fitness
        self._being_steered: tuple[Genes, Floats] | None = None

    def random(self, count: int) -> Genes:
        """Uniformly random legal codes: a `uint8` matrix with `count` rows."""
        if not self.trusted:
            count = whole_number("the number of random codes", count, 1, MAX_GENES)
        return self.space.random(count, self.state)

    def initial(self, count: int) -> Genes:
        """Codes to start from: any seeds, which serve once, and random ones in the other rows."""
        seeds, self.seeds = self.seeds, None
        if seeds is not None and len(seeds) >= count:
            return seeds[:count]
        genes = self.random(count)
        if seeds is not None:
            genes[: len(seeds)] = seeds
        return genes

    def evaluate(self, codes: Genes | Population) -> Population:
        """Codes with their fitness, where lower is better. Every row counts as one evaluation."""
        population = codes if type(codes) is Population else Population(codes, self)  # type: ignore[arg-type]
        if not self.trusted:
            population = population.with_genes(self.space.checked(population.genes))
        self._prepare(population)
        population.fitness = self._measure(population)
        if self.steer:
            self._being_steered = population.genes, population.fitness
            population.fitness = self.steer(population)
            self._being_steered = None
        return population

    def true_fitness(self, population: Population) -> Floats:
        """The fitness without steering. Codes that are being evaluated do not count again."""
        genes = self.space.checked(population.genes)
        if self._being_steered:
            known = dict(
                zip(map(bytes, self._being_steered[0]), self._being_steered[1], strict=True)
            )
            if all(bytes(code) in known for code in genes):
                return np.array([known[bytes(code)] for code in genes])
        return self._measure(Population(genes, self))

    def run(self, algorithm: Evolving) -> None:
        """Evolve until the search is finished, starting the algorithm afresh when it stagnates."""
        self.trusted = self.true_to_fitness = algorithm.trusted
        blame = nullcontext() if self.trusted else blaming(lambda: f"the solver {algorithm.label}")
        with seeded_globals(self.rng, needed=not algorithm.built_in), blame:
            try:
                while not self.finished:
                    before = self.evaluations
                    self._evolve_until_stagnant(algorithm.evolve(self))
                    if self.evaluations == before and not self.finished:
                        raise InputError("evolve() evaluated no code; call search.evaluate(...)")
            except Finished:
                self.finished = True

    @property
    def gains(self) -> float:
        """What the search has achieved so far. While this grows, it is not stagnant."""
        return 0

    def _prepare(self, population: Population) -> None:
        """Change codes in place before they are evaluated."""

    def _measure(self, population: Population) -> Floats:
        self.evaluations += len(population.genes)
        return self._fitness(population)

    def _review(self, population: Population, age: int) -> None:
        """Take in the `age`-th generation since a restart, and set `finished` if it is the last."""
        self.finished = self.evaluations >= self.budget

    def _evolve_until_stagnant(self, populations: Iterator[Population]) -> None:
        generations, evaluations = self.stagnation
        best, gains, checked_age, checked_evaluations = math.inf, self.gains, 0, self.evaluations
        if not self.trusted:
            populations = self._checked(populations)
        for age, population in enumerate(populations, 1):
            self.population = population
            self._review(population, age)
            if self.tracer:
                self.tracer.record(population, self.gains, self.finished)
            self.generation += 1
            if self.finished:
                return
            if 0 < generations <= age - checked_age and (
                self.evaluations - checked_evaluations >= evaluations
            ):
                lowest = population.fitness[population.fitness.argmin()]  # quicker than min()
                if lowest >= best and self.gains == gains:
                    return
                best, gains = min(best, lowest), self.gains
                checked_age, checked_evaluations = age, self.evaluations

    def _checked(self, populations: Any) -> Iterator[Population]:
        """A user's generations, refused if they are no evaluated codes or would never end."""
        if not isinstance(populations, Iterator):
            raise InputError("evolve() must yield its populations, not return one")
        spent, idle = self.evaluations, 0
        for population in populations:
            if not isinstance(population, Population) or not len(population.fitness):
                raise InputError("evolve() must yield a Population that search.evaluate returned")
            idle, spent = idle + 1 if self.evaluations == spent else 0, self.evaluations
            if idle == _MOST_IDLE_GENERATIONS:
                raise InputError(f"it evaluated no code in {idle:,} generations in a row")
            genes = self.space.checked(population.genes)
            yield Population(genes, self, checked_fitness(population.fitness, len(genes)))
