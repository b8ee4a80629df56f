"""Finding the selection inside a solver, and the scheme that theory knows it as."""

import functools
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from deap import tools

from evomind.algorithms.deap_simple import DeapSimple
from evomind.codebreaker.algorithm import Algorithm
from evomind.codebreaker.breeder import Breeder
from evomind.codebreaker.deap_algorithm import DeapAlgorithm
from evomind.core.errors import InputError
from evomind.core.import_paths import Function, describe_function, flatten
from evomind.core.settings import declared_defaults
from evomind.engine.driver import Driver
from evomind.engine.population import Population
from evomind.games.protocol import Solver
from evomind.lab.theory import schemes
from evomind.operators.catalog import BUILT_IN
from evomind.operators.selection import Tournament
from evomind.operators.users import UsersOperator
from evomind.problems.baseball.algorithm import PublishedGA
from evomind.problems.problem import Problem

#: Its codes are the individuals' numbers, by which a parent is known however it was copied.
NUMBERED = Problem(sum, length=3, values=256)

#: The keys that set the pressure of one built-in operator or another.
PRESSURE_KEYS = tuple(declared_defaults(BUILT_IN["select"].values()))

Select = Callable[[Population, int], Population]


@dataclass(frozen=True)
class Selector:
    """A solver's selection, apart from everything else that the solver does."""

    name: str
    scheme: schemes.Scheme
    keys: tuple[str, ...]  #: those of the solver's keys that it reads
    start: Callable[[Driver], Select]
    #: Whether a population that has long stood still may be taken to stay so.
    may_stall: bool = True

    def notices(self, given: Iterable[str]) -> Iterator[str]:
        """Which of the keys that a user has given were set in vain."""
        if idle := [key for key in given if key not in (*self.keys, "population")]:
            verb = "has" if len(idle) == 1 else "have"
            yield f"{', '.join(idle)} {verb} no effect on selection alone with select={self.name}"


def selector_of(solver: Solver) -> Selector:
    """The selection of a solver, at the population that it has on a problem."""
    algorithm: Any = (
        solver.on_problem(NUMBERED).algorithm if isinstance(solver, Algorithm) else None
    )
    if isinstance(solver, Breeder):
        selector = _of_breeder(solver, algorithm)
    elif isinstance(algorithm, PublishedGA):
        selector = _of_published_ga(algorithm)
    elif isinstance(algorithm, DeapSimple):
        stock = functools.partial(tools.selTournament, tournsize=algorithm.tournament)
        selector = _of_function(stock, algorithm.size, "tournament")
    elif isinstance(solver, DeapAlgorithm) and hasattr(solver._toolbox, "select"):
        selector = _of_function(solver._toolbox.select, solver.size)
    else:
        raise InputError(
            f"{solver.label} has no select operator to measure; choose one such as "
            "ga:select=ranking"
        )
    if selector.scheme.size < 2:
        raise InputError(f"{solver.label} has nobody to choose between; raise its population")
    return selector


def _of_breeder(solver: Breeder, algorithm: Any) -> Selector:
    size, select, start = algorithm.population, algorithm.select, algorithm.select.bound
    if users := solver.users_functions().get("select"):
        selector = _of_function(users, size)
        idle = solver.idle_keys(NUMBERED)
        keys = [key for key in PRESSURE_KEYS if key not in idle]
        return Selector(selector.name, selector.scheme, ("select", *keys), start)
    name, keys = select.name, list(select.describe())
    pressure = getattr(select, keys[0]) if keys else 0
    if isinstance(pressure, str):  # a schedule, which runs over the budget
        return Selector(name, schemes.Scheme(size), ("select", "budget", *keys), start)
    scheme = schemes.SCHEMES.get(name, schemes.Scheme)(size, float(pressure))
    return Selector(name, scheme, ("select", *keys), start)


def _of_function(operator: Function, size: int, *keys: str) -> Selector:
    select, scheme = UsersOperator(function=operator, built_in=Tournament()), schemes.Scheme(size)
    select.check_space(NUMBERED.space)
    function, arguments, keywords = flatten(operator)
    entrants = keywords.get("tournsize")
    if function is tools.selTournament and isinstance(entrants, int) and entrants > 0:
        scheme = schemes.Tournament(size, entrants)
    elif function is tools.selRandom:
        scheme = schemes.Tournament(size, 1)
    elif function is tools.selBest and not arguments:
        scheme = schemes.Everyone(size)
    name = describe_function(operator).partition("(")[0]
    return Selector(name, scheme, keys, select.bound)


def _of_published_ga(ga: PublishedGA) -> Selector:
    """It has no slot. Its own step selects alone once children are copies that it keeps."""
    copying = ga.with_settings(crossover="none", mutation=0, duplicates="keep")

    def start(search: Driver) -> Select:
        breed = copying.bound(search).breed

        def select(population: Population, count: int) -> Population:
            breed(population)
            return population

        return select

    scheme = schemes.Scheme if ga.parents == "old-list" else schemes.Elites
    keys = ("pressure", "parents", "ties")
    return Selector(ga.name, scheme(ga.size, ga.pressure), keys, start, may_stall=False)
