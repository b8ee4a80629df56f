"""Stock DEAP operators and users' own functions as operators.

They get copies with genes that cannot wrap. Kernels check nothing, so all that returns is checked.
"""

import inspect
from collections.abc import Iterator
from typing import Any

import numpy as np

from evomind.core.compiled import is_compiled
from evomind.core.errors import Blame, InputError
from evomind.core.import_paths import Function, describe_function, flatten, unwrap
from evomind.engine.driver import Driver
from evomind.engine.plain_fitness import is_whole
from evomind.engine.population import Individual, Population, checked_fitness
from evomind.operators.base import Operator, note_successes
from evomind.operators.stand_ins import decorates_built_in
from evomind.operators.stock import check_stock, wraps_for_individuals
from evomind.operators.users_compiled import bind_compiled
from evomind.spaces.space import Space


class UsersOperator(Operator):
    """A user's function in the slot of a built-in operator, which it may decorate."""

    function: Any
    built_in: Any

    @property
    def in_words(self) -> str:
        """How errors name it."""
        return f"the {self.built_in.slot} operator {describe_function(self.function)}"

    def bound(self, search: Driver) -> Any:
        slot = self.built_in.slot
        search.built_ins[slot] = built_in = self.built_in.bound(search)
        if is_compiled(self.function):
            supplied = count_arguments(slot, self.function)
            return bind_compiled(self.function, self.in_words, built_in, supplied)
        return _PlainOperator(self, built_in)

    def check_space(self, space: Space) -> None:
        check_operator(self.built_in.slot, self.function, space)

    def users_code(self) -> Iterator[tuple[str, bool]]:
        yield self.in_words, not is_compiled(self.function)
        yield from self.built_in.users_code()


def takes_populations(operator: Function) -> bool:
    """Whether an operator takes whole populations, and is not DEAP's wrapper of one that does."""
    return is_whole(operator) and not wraps_for_individuals(unwrap(operator))


def takes_history(function: Function) -> bool:
    """Whether a fitness asks for the turns of the game."""
    try:
        return "history" in inspect.signature(function).parameters
    except ValueError:  # some built-in functions have no signature
        return False


def count_arguments(slot: str, operator: Function) -> int:
    """How many arguments its slot calls an operator with."""
    pairwise = slot == "mate" and not takes_populations(operator)
    return 2 if slot in ("select", "replace") or pairwise else 1


def check_operator(slot: str, operator: Function, space: Space) -> None:
    """Refuse an operator that its slot cannot call, before a run has stored anything under it."""
    check_stock(operator, space)
    function, arguments, keywords = flatten(operator)
    history = {"history": ()} if slot == "evaluate" and takes_history(operator) else {}
    try:
        # A decorator may supply arguments, so the function that it wraps says nothing.
        signature = inspect.signature(getattr(function, "py_func", function), follow_wrapped=False)
        signature.bind(*arguments, *range(count_arguments(slot, operator)), **keywords | history)
    except ValueError:  # some built-in functions have no signature
        pass
    except TypeError as error:
        raise InputError(
            f"the {slot} operator {describe_function(operator)} cannot be called: {error}"
        ) from None


class _PlainOperator:
    """A plain function, called as a bound operator is."""

    is_interpreted = True

    def __init__(self, operator: UsersOperator, built_in: Any) -> None:
        slot, self._function = operator.built_in.slot, operator.function
        self._run = _ADAPTERS[slot][takes_populations(self._function)]
        self._extra = (built_in.crossover,) if self._run is _mate_individuals else ()
        self._blame = Blame(lambda: operator.in_words)
        # A replacement that stands alone gets a child for every place.
        wraps_ours = slot == "replace" and decorates_built_in(slot, self._function)
        self.children = built_in.children if wraps_ours else len

    def __call__(self, population: Population, *arguments: Any) -> Any:
        with self._blame:
            return self._run(self._function, population, *arguments, *self._extra)


def _select_individuals(select: Function, population: Population, count: int) -> Population:
    individuals = list(population)
    row_of = {id(individual): row for row, individual in enumerate(individuals)}
    chosen = list(select(list(individuals), count))
    if any(id(parent) not in row_of for parent in chosen):  # copies are found by their genes
        by_genes = {tuple(individual): row for row, individual in enumerate(individuals)}
        row_of |= {id(parent): by_genes.get(tuple(parent), -1) for parent in chosen}
    rows = np.array([row_of[id(parent)] for parent in chosen], np.int64)
    if len(rows) != count or rows.min() < 0:
        raise InputError(f"it must return {count} of the individuals that it was given")
    return population.take(rows)


def _mate_individuals(mate: Function, parents: Population, crossover: Any) -> Population:
    individuals = list(map(Individual, parents.genes.tolist()))
    mating = parents.rng.random(len(individuals) // 2) < crossover.at(parents.search)
    for row in (2 * np.flatnonzero(mating)).tolist():
        if (children := mate(individuals[row], individuals[row + 1])) is not None:
            individuals[row], individuals[row + 1] = children
    parents.genes = parents.space.checked(parents.space.clipped(individuals))
    return parents


def _mutate_individuals(mutate: Function, children: Population) -> Population:
    mutants = []
    for individual in map(Individual, children.genes.tolist()):
        result = mutate(individual)  # DEAP's convention is a tuple of one
        result = result[0] if isinstance(result, tuple) and np.ndim(result) == 2 else result
        mutants.append(individual if result is None else result)
    children.genes = children.space.checked(children.space.clipped(mutants))
    return children


def _replace_individuals(replace: Function, population: Population, children: Population) -> None:
    note_successes(population, children)
    survivors = list(replace(list(population), list(children)))
    fitness = checked_fitness([survivor.fitness.values for survivor in survivors], len(population))
    population.genes[:], population.fitness[:] = population.space.checked(survivors), fitness


class _Watched(Population):
    """Remembers the individuals that it hands out, since changes to them would be lost."""

    def __init__(self, population: Population) -> None:
        parts = population.genes, population.fitness, population.objectives, population.origins
        super().__init__(population.search, *parts)
        self.handed_out: list[tuple[Individual, list[int]]] = []

    def __getitem__(self, index: Any) -> Any:
        item = super().__getitem__(index)
        if isinstance(item, Individual):
            self.handed_out.append((item, list(item)))
        return item


def _select_population(select: Function, population: Population, count: int) -> Population:
    given = population.widened()
    given.origins = np.arange(len(given))
    chosen = select(given, count)
    parents: Population = population.search.adopt(_genes_of(chosen, count))
    parents.origins[:] = np.arange(len(population)).take(chosen.origins, mode="wrap")
    return parents


def _vary_population(vary: Function, parents: Population) -> Population:
    watched = _Watched(parents.with_genes(parents.genes).widened())
    genes = parents.space.checked(_genes_of(vary(watched), len(parents)))
    if any(individual != before for individual, before in watched.handed_out):
        raise InputError("it changed individuals, which are only copies; change `genes` instead")
    parents.genes = genes
    return parents


def _replace_population(replace: Function, population: Population, children: Population) -> None:
    note_successes(population, children)
    survivors, count = replace(population.widened(), children.widened()), len(population)
    population.genes[:] = population.space.checked(_genes_of(survivors, count))
    population.fitness[:] = checked_fitness(survivors.fitness, count)


#: By slot: for a function on individuals, and for one on populations.
_ADAPTERS: dict[str, tuple[Function, Function]] = {
    "select": (_select_individuals, _select_population),
    "mate": (_mate_individuals, _vary_population),
    "mutate": (_mutate_individuals, _vary_population),
    "replace": (_replace_individuals, _replace_population),
}


def _genes_of(population: object, count: int) -> Any:
    if not isinstance(population, Population) or len(population) != count:
        raise InputError(f"it must return a Population of {count} codes")
    return np.asarray(population.genes)
