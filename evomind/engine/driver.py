"""The one driver of every search: it evaluates, counts, traces, restarts and stops.

Its plain methods run as Python under an interpreted `evolve`, and are folded into a compiled one.
"""

import math
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, NamedTuple

import numba
import numpy as np

import evomind.engine.population_type  # noqa: F401  (teaches Numba what a population is)
from evomind.core.arrays import Floats, Genes, Words
from evomind.core.lanes import copy_rows
from evomind.core.members import kernel_method, lean, python_method
from evomind.core.structs import Pinned, Struct, struct
from evomind.engine.curves import Tracer
from evomind.engine.population import Population, allocate, unevaluated
from evomind.spaces.space import Space

#: Kernels return to Python, where Ctrl-C can act, about this often and after this many genes.
_PULSE_SECONDS, _PULSE_GENES = 0.05, 1 << 19
_ROWS_PER_TOSS = 128  # the pairs of parents that one word of coins serves

_watcher = ContextVar["Fitness"]("watcher")


@contextmanager
def watching(watcher: "Fitness") -> Iterator[None]:
    """Have every traced search show its traced populations to `watcher`, which changes nothing."""
    token = _watcher.set(watcher)
    try:
        yield
    finally:
        _watcher.reset(token)


class Stagnation(NamedTuple):
    """A search restarts after a stretch of at least this length without progress."""

    generations: int = 0  #: 0 for never
    evaluations: int = 0


@struct
class Fitness(Struct):
    """What a search minimizes."""

    interface = True
    #: The user's function behind it, in words, and whether that is plain Python.
    users, is_plain = "", False
    whole = False  #: whether that function takes a whole population

    @kernel_method
    def measure(self, population: Population) -> None:
        """Fill in the fitness, and any objectives. Codes may be repaired in place.

        If an override is plain Python, kernels call this in its place, which lends it a copy.
        """
        search = population.search
        if len(search.lent_genes) != len(population):
            search.make_room_to_lend(len(population))
        copy_rows(search.lent_genes, population.genes)
        copy_rows(search.lent_fitness, population.fitness)
        copy_rows(search.lent_objectives, population.objectives)
        self._measure_lent(search)
        copy_rows(population.genes, search.lent_genes)
        copy_rows(population.fitness, search.lent_fitness)
        copy_rows(population.objectives, search.lent_objectives)

    @python_method
    def _measure_lent(self, search: "Driver") -> None:
        self.measure(search.lent)

    def verify(self, code: Genes, value: Any) -> None:
        """Refuse a compiled function that Python works out differently for this code."""


@struct
class Goal(Struct):
    """What a search keeps of the codes that it meets. It may set the driver's `finished`."""

    interface = True

    @kernel_method
    def take_in(self, population: Population) -> int:
        """Look at codes that were just evaluated, and say how many of them count."""
        return len(population)

    @kernel_method
    def review(self, population: Population) -> None:
        """Look at a generation, if the driver `reviews`."""


@struct
class Driver(Tracer):
    """A search's parts and counts. It serves one search after another."""

    space: Any  #: bound
    fitness: Fitness
    goal: Goal
    steering: Fitness  #: if it `steers`: what the algorithm sees in place of the fitness
    watcher: Fitness  #: if it `is_watched`: what is shown each traced population
    state: Words  #: the random stream of the kernels
    seeds: Genes  #: the first `seeded` rows are what the next first population starts from
    wide: Genes  #: no rows, but the type of the genes that users' code gets
    pinned_rng: Pinned
    lent_genes: Genes  #: these three are those of the population `lent`
    lent_fitness: Floats
    lent_objectives: Floats
    # What the search is like.
    objectives: int  #: the columns of `Population.objectives`
    budget: int
    cutoff: int  #: the search ends at this very evaluation
    steers: bool
    restarts_alone: bool
    reviews: bool
    is_watched: bool
    maximizes: bool  #: the fitness is a negated score
    by_distance: bool  #: the fitness is a distance from 0
    stagnant_generations: int
    stagnant_evaluations: int
    block_rows: int  #: the most codes that a kernel gets at once
    # Where it stands.
    age: int  #: generations since the last restart
    finished: bool
    seeded: int
    seeds_left: int  #: those for which that population had no room
    rng_is_pinned: bool
    adapts: bool  #: whether a rate follows `successes`
    successes: float  #: the share of the last children that were no worse than their parents
    credit: int  #: the work that is left until the next pulse
    # Where it stood when it was last checked for stagnation.
    checked_age: int
    checked_evaluations: int
    checked_best: float
    checked_gains: float

    def __init__(
        self,
        space: Space,
        budget: int = 1,
        stagnation: Stagnation = Stagnation(),  # noqa: B008  (immutable)
        **fields: Any,
    ) -> None:
        super().__init__(
            space=space.bound(),
            fitness=Fitness(),
            goal=Goal(),
            steering=Fitness(),
            watcher=Fitness(),
            state=np.zeros(1, np.uint64),
            seeds=np.empty((0, space.length), space.dtype),
            wide=np.empty((0, space.length), space.wide),
            pinned_rng=Pinned(numba.types.NumPyRandomGeneratorType("NumPyRandomGeneratorType")),
            budget=budget,
            stagnant_generations=stagnation.generations,
            stagnant_evaluations=stagnation.evaluations,
            block_rows=max(_PULSE_GENES // space.length // _ROWS_PER_TOSS, 1) * _ROWS_PER_TOSS,
            **{"cutoff": 1 << 62, **fields},
        )
        self.make_room_to_lend(0)
        self.signs: Sequence[float] = ()  #: for each objective, -1 if it is a negated score
        self.game: Any = None
        self.history: Sequence[Any] = ()
        self.shown: Any = self  #: what a user's schedule gets
        #: How a user's function is applied to many individuals, if a DEAP toolbox says.
        self.map: Callable[..., Iterable[Any]] | None = None
        #: The built-in operator of each slot, for the stand-ins that users decorate.
        self.built_ins: dict[str, Any] = {}
        self.rates: dict[int, Any] = {}
        #: Called at every pulse.
        self.listeners: list[Callable[[], None]] = []
        self._rng: Any = None
        self._illegal: list[float] = []
        self._quota, self._last_pulse = 1, 0.0

    def begin(self, state: int, rng: Any, trace: bool = False) -> None:
        """Start a search. `rng` is a generator, or a function that makes one if it is needed."""
        self._clear(trace)
        self.is_watched = trace and _watcher.get(None) is not None
        if self.is_watched:
            self.watcher = _watcher.get()
        if rng is not self._rng:
            self._rng, self.rng_is_pinned = rng, False
        self.state[0], self.seeded, self.finished, self.successes = state, 0, False, -1.0

    def start_from(self, genes: Genes) -> None:
        """Have the next first population start from these legal codes."""
        self.seeds, self.seeded = genes, len(genes)

    @python_method
    def make_room_to_lend(self, count: int) -> None:
        """For a plain fitness, which cannot see a population that kernels have made."""
        lent = self.lent = self.blank(count)
        self.lent_genes, self.lent_fitness = lent.genes, lent.fitness
        self.lent_objectives = lent.objectives

    @lean
    def again(self) -> bool:
        """Whether a compiled `evolve` whose lifetime is over may start the next one by itself."""
        if self.finished or not self.restarts_alone:
            return False
        self.restart()
        return True

    @lean
    def restart(self) -> None:
        """Start an algorithm's lifetime."""
        self.age = self.checked_age = 0
        self.checked_evaluations, self.checked_gains = self.evaluations, self.gains
        self.checked_best = math.inf

    @property
    @lean
    def driver(self) -> "Driver":
        """Itself, so that it can stand wherever a user's `Search` can."""
        return self

    @property
    def rng(self) -> np.random.Generator:
        """The run's NumPy generator. In kernels it is `generator()`."""
        if callable(self._rng):
            self._rng = self._rng()
        return self._rng  # type: ignore[no-any-return]

    @property
    @lean
    def progress(self) -> float:
        """The share of the budget that is spent, from 0 to 1."""
        return min(self.evaluations / self.budget, 1.0)

    def blank(self, count: int) -> Population:
        """Room for some codes."""
        return allocate(self, self.seeds, count)

    def random(self, count: int) -> Population:
        """Uniformly random legal codes."""
        population = allocate(self, self.seeds, count)
        for first in range(0, count, self.block_rows):
            genes = population.rows(first, first + self.block_rows).genes
            self.space.randomize(genes, self.state)
            self.pulse(genes.size)
        return population

    def initial(self, count: int) -> Population:
        """Codes to start from: any seeds, which serve once, and random ones in the other rows."""
        population = self.random(count) if self.seeded < count else self.blank(count)
        copy_rows(population.genes, self.seeds[: min(self.seeded, count)])
        if self.seeded:
            self.seeded, self.seeds_left = 0, max(self.seeded - count, 0)
        return population

    def evaluate(self, population: Population) -> Population:
        """Give codes their fitness. Past the end of the search it is infinite, and not counted."""
        self._measure_in_blocks(population)
        return population

    @lean
    def _measure_in_blocks(self, population: Population) -> None:
        for first in range(0, len(population), self.block_rows):
            self._measure(population.rows(first, first + self.block_rows))

    @lean
    def _measure(self, population: Population) -> None:
        count = 0 if self.finished else min(len(population), self.cutoff - self.evaluations)
        if count:
            counted = population.rows(0, count)
            self.fitness.measure(counted)
            count = self.goal.take_in(counted)
            self.evaluations += count
            self.finished |= self.evaluations >= self.cutoff
            if self.finished:
                self._close(counted.rows(0, count))
            elif self.steers:
                self.steering.measure(counted)
            self.pulse(counted.genes.size)
        for row in range(count, len(population)):
            population.fitness[row] = math.inf
            for objective in range(self.objectives):
                population.objectives[row, objective] = math.inf

    @lean
    def tick(self, population: Population) -> bool:
        """Take in a generation, and say whether the algorithm's lifetime is over."""
        if self.finished:
            if self.objectives:  # the last population is a result of its own
                self.goal.review(population)
            return True
        self.age += 1
        if self.reviews:
            self.goal.review(population)
        self._close(population)
        if self.finished or not 0 < self.stagnant_generations <= self.age - self.checked_age:
            return self.finished
        if self.evaluations - self.checked_evaluations < self.stagnant_evaluations:
            return False
        best = self.checked_best
        for value in population.fitness:
            best = min(best, value)
        is_stagnant = best == self.checked_best and self.gains == self.checked_gains
        self.checked_age, self.checked_evaluations = self.age, self.evaluations
        self.checked_best, self.checked_gains = best, self.gains
        return is_stagnant

    @lean
    def tick_unseen(self) -> bool:
        """`tick`, where nothing reviews, traces or restarts, and so no population is needed."""
        self.generation += int(not self.finished)
        return self.finished

    @lean
    def _close(self, population: Population) -> None:
        if self.tracing and (self.generation >= self.next_traced or self.finished):
            self._trace(population)
        self.generation += 1

    @kernel_method
    def _trace(self, population: Population) -> None:
        self._add_point(population.fitness, self.space.diversity(population.genes))
        if self.is_watched:
            self.watcher.measure(population)

    @lean
    def pulse(self, work: int) -> None:
        """Count some work, in genes, and now and then let Python have a turn."""
        self.credit -= work
        if self.credit < 0:
            self._breathe()

    @python_method
    def _breathe(self) -> None:
        now = time.monotonic()
        pace = _PULSE_SECONDS / max(now - self._last_pulse, 1e-6)
        self.credit = self._quota = min(int(self._quota * min(pace, 4)) + 1, _PULSE_GENES)
        self._last_pulse = now
        for listener in self.listeners:
            listener()

    def generator(self) -> Any:
        """For kernels: the run's NumPy generator."""
        if not self.rng_is_pinned:
            self._pin_rng()
        return self.pinned_rng

    @python_method
    def _pin_rng(self) -> None:
        self.pinned_rng.pin(self.rng)
        self.rng_is_pinned = True

    def adopt(self, codes: Any) -> Population:
        """For Python: a user's codes, checked, as a population that kernels can take."""
        return unevaluated(self, self.space.subject.checked(codes))

    @python_method
    def refuse_shape(self, count: int, length: int) -> None:
        """For kernels: raise the error that `adopt` gives for a matrix of the wrong shape."""
        self.adopt(np.zeros((min(count, 1), length), int))

    @python_method
    def refuse_code(self, gene: float) -> None:
        """For kernels: take an illegal code gene by gene, and then raise the error of `adopt`."""
        self._illegal.append(int(gene) if gene.is_integer() else gene)
        if len(self._illegal) == self.space.length:
            code, self._illegal = self._illegal, []
            self.adopt([code])
