"""The search as a user's algorithm meets it: the driver behind checks, with wide genes."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numba.extending import overload

from evomind.core.arrays import Genes
from evomind.core.errors import InputError, quote, whole_number
from evomind.core.jit import kernel
from evomind.core.members import lean, python_method
from evomind.core.structs import Struct, struct
from evomind.engine.curves import check_curve_name
from evomind.engine.driver import Driver
from evomind.engine.population import Population, checked_fitness
from evomind.engine.population_type import PopulationType, copy_genes, copy_scores
from evomind.spaces.space import MAX_GENES, Space

_MOST_IDLE_GENERATIONS = 10_000
_MOST_LATE_CALLS = 10_000


class Finished(BaseException):
    """Ends a search in the middle of a generation. No `except Exception` of a user's stops it."""


@struct
class _Front(Struct):
    """What the plain and the compiled form of `Search` share."""

    driver: Driver
    yielded_at: int  #: the evaluations at the last yield
    idle: int  #: generations in a row that evaluated nothing
    longest_silence: int  #: the most evaluations between two yields

    @property
    def generation(self) -> int:
        return self.driver.generation

    @property
    def evaluations(self) -> int:
        return self.driver.evaluations

    @property
    def progress(self) -> float:
        return self.driver.progress

    @lean
    def _count_yield(self) -> None:
        self.idle = self.idle + 1 if self.driver.evaluations == self.yielded_at else 0
        self.yielded_at = self.driver.evaluations
        if self.idle == _MOST_IDLE_GENERATIONS:
            self._refuse_pace()

    @lean
    def _count_silence(self) -> None:
        if self.driver.evaluations - self.yielded_at > self.longest_silence:
            self._refuse_pace()

    @python_method
    def _refuse_pace(self) -> None:
        if self.idle == _MOST_IDLE_GENERATIONS:
            raise InputError(f"it evaluated no code in {self.idle:,} generations in a row")
        raise InputError(f"it spent limit={self.longest_silence} evaluations and yielded nothing")

    @python_method
    def _refuse_count(self, count: int) -> None:
        self.driver.space.subject.check_population(
            whole_number("the number of random codes", count, 1, MAX_GENES)
        )


@struct
class Search(_Front):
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

    #: What ended the search early. It is kept, since a bare `except` may swallow it.
    failure = None

    @property
    def space(self) -> Space:
        return self.driver.space.subject  # type: ignore[no-any-return]

    @property
    def rng(self) -> np.random.Generator:
        return self.driver.rng

    @property
    def game(self) -> Any:
        return self.driver.game

    @property
    def history(self) -> Sequence[Any]:
        return self.driver.history

    def random(self, count: int) -> Genes:
        """Uniformly random legal codes: an `int64` matrix with `count` rows."""
        self._refuse_count(count)
        return self.driver.random(int(count)).genes.astype(self.space.wide)

    def initial(self, count: int) -> Genes:
        """Codes to start from: any starting codes, which serve once, and random ones after them."""
        self._refuse_count(count)
        return self.driver.initial(int(count)).genes.astype(self.space.wide)

    def evaluate(self, codes: Genes | Population) -> Population:
        """Codes with their fitness, where lower is better. Every row counts as one evaluation."""
        population = self.measure(codes)
        if self.driver.finished:
            raise Finished
        return population

    def measure(self, codes: Any) -> Population:
        """`evaluate`, which at the end of the search gives infinity for the rows past it."""
        try:
            self._count_silence()
            genes = codes.genes if isinstance(codes, Population) else codes
            population = self.driver.evaluate(self.driver.adopt(genes))
        except BaseException as error:
            self.failure = self.failure or error
            raise
        population.genes = population.genes.astype(self.space.wide)
        return population

    def record(self, **values: float) -> None:
        """Add curves of your own. Each traced generation keeps the latest value of each name."""
        for name, value in values.items():
            check_curve_name(name)
            try:
                self.driver.recorded[name] = float(value)
            except (TypeError, ValueError):
                raise InputError(f"the curve {name} takes numbers, not {quote(value)}") from None

    def tick(self, population: object) -> bool:
        """`Driver.tick` for whatever was yielded."""
        if self.failure or self.driver.finished:
            return True
        if not isinstance(population, Population) or np.isnan(population.fitness).any():
            raise InputError("evolve() must yield a Population that search.evaluate returned")
        self._count_yield()
        checked = self.driver.adopt(population.genes)
        checked.fitness = checked_fitness(population.fitness, len(checked))
        if self.driver.objectives:
            checked.objectives[:] = population.objectives
        return self.driver.tick(checked)


@struct
class CompiledSearch(_Front):
    """`Search` for a compiled `evolve`."""

    late_calls: int

    @property
    def space(self) -> Any:
        return self.driver.space

    @property
    def rng(self) -> Any:
        return self.driver.generator()

    def random(self, count: int) -> Genes:
        self._check_count(count)
        return self.driver.random(count).widened().genes

    def initial(self, count: int) -> Genes:
        self._check_count(count)
        return self.driver.initial(count).widened().genes

    def evaluate(self, codes: Any) -> Population:
        self._count_silence()
        # Raising would leak the algorithm's arrays, so it is the last resort.
        self.late_calls = self.late_calls + 1 if self.driver.finished else 0
        if self.late_calls == _MOST_LATE_CALLS:
            self._break_off()
        return self.driver.evaluate(admitted(self.driver, genes_of(codes))).widened()

    def again(self) -> bool:
        return False  # Python checks that a lifetime has evaluated something

    def note(self, key: int, value: float) -> None:
        self.driver.note(key, value)

    def tick(self, population: Population) -> bool:
        self._count_yield()
        for value in population.fitness:
            if value != value:
                raise ValueError("evolve() must yield a Population that search.evaluate returned")
        driver = self.driver
        if not (driver.reviews or driver.tracing or driver.stagnant_generations):
            return driver.tick_unseen()
        checked = admitted(driver, population.genes)
        copy_scores(checked, population)
        return self.driver.tick(checked)

    @python_method
    def _break_off(self) -> None:
        raise Finished

    @lean
    def _check_count(self, count: int) -> None:
        if not 0 < count <= MAX_GENES // self.driver.space.length:
            self._refuse_count(count)


def genes_of(codes: Any) -> Genes:
    """For kernels: a matrix, or a population's."""
    raise NotImplementedError


@overload(genes_of)
def _genes_of(codes):  # type: ignore[no-untyped-def]
    if isinstance(codes, PopulationType):
        return lambda codes: codes.genes
    return (lambda codes: codes) if getattr(codes, "ndim", 0) == 2 else None


@kernel
def admitted(driver: Driver, genes: Genes) -> Population:
    """For kernels: a user's codes, checked, as a population that our kernels can take."""
    if not len(genes) or genes.shape[1] != driver.space.length:
        driver.refuse_shape(len(genes), genes.shape[1])
    population = driver.blank(len(genes))
    for row in range(len(genes)):
        if not driver.space.holds(genes[row]):
            for gene in genes[row]:
                driver.refuse_code(float(gene))
        population.origins[row] = row
    copy_genes(population.genes, genes)
    return population
