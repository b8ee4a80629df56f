"""A user's function in the slot `evaluate`. It guides the search; the true fitness judges it."""

from typing import Any

import numpy as np

from evomind.core.arrays import Floats, Genes, Integers
from evomind.core.compiled import is_compiled
from evomind.core.errors import Blame, InputError
from evomind.core.import_paths import Function, describe_function
from evomind.core.members import python_method
from evomind.core.structs import struct
from evomind.engine.compiled_fitness import CompiledFitness, compiled_fitness
from evomind.engine.driver import Driver, Fitness
from evomind.engine.population import INFEASIBLE, Individual, Population, checked_fitness
from evomind.operators.stand_ins import asking_fitness, decorates_built_in, true_fitness
from evomind.operators.stock import names_in_deap
from evomind.operators.users import takes_history, takes_populations


def steer(search: Driver, function: Function) -> None:
    """Put a user's function between a search's fitness and its algorithm."""
    name = f"the evaluate operator {describe_function(function)}"
    search.steers = True
    if is_compiled(function):
        space, base = (
            search.space.subject,
            _OnHistory if takes_history(function) else CompiledFitness,
        )
        search.steering = compiled_fitness(function, name, space, repairs=False, base=base)
    elif search.by_distance or not decorates_built_in("evaluate", function):
        search.steering = _Steering(function, name)
    else:
        search.fitness = penalized = _Penalized(search.fitness, _Steering(function, name))
        search.steering = _Remembered(penalized)


@struct
class _OnHistory(CompiledFitness):
    """A compiled function that gets the turns of the game too."""

    guesses: Genes
    feedbacks: Integers

    supplied = 2

    def __init__(self, **fields: Any) -> None:
        no_turns = np.empty((0, 2), np.int64)
        super().__init__(guesses=no_turns, feedbacks=no_turns, **fields)

    def context(self, search: Driver) -> tuple[Any, ...]:
        self._read_history(search)
        guesses, told = self.guesses, self.feedbacks
        return ([(guesses[at], (told[at, 0], told[at, 1])) for at in range(len(guesses))],)

    @python_method
    def _read_history(self, search: Driver) -> None:
        turns, length = search.history, search.space.length
        if search.game is not None and not search.game.counts_pegs:
            raise InputError(
                "a compiled evaluate that takes history needs feedback in blacks and whites; "
                "leave it plain for this game"
            )
        self.guesses = np.array([guess for guess, _ in turns], np.int64).reshape(-1, length)
        self.feedbacks = np.array([told for _, told in turns], np.int64).reshape(-1, 2)


@struct
class _Steering(Fitness):
    is_plain = True

    def __init__(self, function: Function, name: str) -> None:
        super().__init__()
        self.function, self.users = function, name
        self._takes_history, self._is_whole = takes_history(function), takes_populations(function)
        #: The codes whose true fitness the function has asked for in the last generation.
        self.asked: set[bytes] = set()

    def measure(self, population: Population) -> None:
        search = population.search
        history = {"history": search.history} if self._takes_history else {}
        self._population, self._known, self.asked = population, dict[bytes, float](), set()
        token = asking_fitness.set(self._true_fitness)
        try:
            with Blame(lambda: self.users):
                if self._is_whole:
                    values = self.function(population.widened().offspring(), **history)
                else:
                    codes = population.genes.tolist()
                    values = [self.function(Individual(code), **history) for code in codes]
                population.fitness[:] = checked_fitness(values, len(population))
        finally:
            asking_fitness.reset(token)

    def _true_fitness(self, codes: Any) -> Floats:
        """Codes that are being evaluated do not count again."""
        population = self._population
        if not self._known:
            self._known.update(zip(map(bytes, population.genes), population.fitness, strict=True))
        wanted = population.search.adopt(codes)
        keys = list(map(bytes, wanted.genes))
        self.asked.update(keys)
        if all(key in self._known for key in keys):
            return np.array([self._known[key] for key in keys])
        return np.asarray(true_fitness(wanted))


@struct
class _Penalized(Fitness):
    """A problem's fitness under a decorator, which counts for the best wherever it is worse."""

    is_plain = True

    def __init__(self, inner: Fitness, steering: _Steering) -> None:
        super().__init__()
        self.inner, self._steering, self.users = inner, steering, steering.users
        self._penalties = names_in_deap(steering.function) & {"DeltaPenalty", "ClosestValidPenalty"}
        self._is_busy = False

    def measure(self, population: Population) -> None:
        self.inner.measure(population)
        if self._is_busy:  # the decorator asks about another code
            return
        true, self._is_busy = population.fitness.copy(), True
        try:
            self._steering.measure(population)
        finally:
            self._is_busy = False
        self.steered = population.fitness.copy()
        population.fitness[:] = np.maximum(true, self.steered)
        if self._penalties:  # these ask for the fitness of feasible codes alone
            refused = [bytes(code) not in self._steering.asked for code in population.genes]
            population.fitness[refused] = np.inf
            if population.search.maximizes and "DeltaPenalty" in self._penalties:
                # Its delta may be meant in either direction, so only the order is kept.
                self.steered[refused] = INFEASIBLE * (1024 + np.arcsinh(self.steered[refused]))


@struct
class _Remembered(Fitness):
    is_plain = True

    def __init__(self, penalized: _Penalized) -> None:
        super().__init__()
        self._penalized, self.users = penalized, penalized.users

    def measure(self, population: Population) -> None:
        population.fitness[:] = self._penalized.steered
