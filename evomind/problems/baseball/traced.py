"""One run of the number-baseball GA, generation by generation."""

import functools
import itertools
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from evomind.algorithms.evolution import Configuration, Evolution
from evomind.core.arrays import Genes, Words
from evomind.core.errors import InputError, quote
from evomind.core.randomness import Purpose, Role, stream_states
from evomind.engine.population import Individual, Maximized, Population
from evomind.games.drawing import draw_secret
from evomind.problems.baseball.algorithm import PublishedGA
from evomind.problems.baseball.settings import BaseballGA

MAX_TRACED_GENES = 1_000_000


class Follower:
    """Makes runs of one GA generation by generation, one run after another."""

    def __init__(self, ga: BaseballGA) -> None:
        chosen = Configuration(PublishedGA.pick(ga.solver_keys), budget=1)
        driver = chosen.driver(ga.problem.space)
        driver.fitness = ga.problem.fitness(driver)
        self._ga, self._evolution = ga, Evolution(chosen, driver)

    def follow(self, goal: Genes, state: Words) -> Iterator[Population]:
        """Yield generations until one holds the goal, the limit is hit, or no child can be bred."""
        driver = self._evolution.driver
        driver.fitness.optimum = goal
        driver.begin(state[0], rng=None)
        for population in itertools.islice(self._evolution.generations(), self._ga.max_generations):
            yield population.widened()
            if holds_goal(self._ga, population):
                return


def holds_goal(ga: BaseballGA, population: Population) -> bool:
    """Only the goal scores a strike for every digit."""
    return bool(population.fitness[population.fitness.argmin()] == -ga.top_score)


def as_text(digits: Genes) -> NDArray[np.str_]:
    """Each row of digits as one string."""
    characters = np.ascontiguousarray(digits, np.uint32) + ord("0")
    return characters.view(f"U{digits.shape[-1]}")[..., 0]


class ScoredGene(NamedTuple):
    """A gene as text, and its score."""

    gene: str
    score: int


@dataclass(frozen=True)
class BaseballTrace:
    """One run. `ending` is `solved`, `limit` or `stuck`."""

    goal: str
    ending: str
    evaluations: int
    #: Every generation's genes with their scores, elites first.
    trace: list[list[ScoredGene]] = field(repr=False, compare=False)

    @property
    def solved(self) -> bool:
        """Whether the last generation holds the goal."""
        return self.ending == "solved"

    @property
    def generations(self) -> int:
        """How many generations there were; the random start is the first."""
        return len(self.trace)

    @functools.cached_property
    def populations(self) -> tuple[Sequence[Individual], ...]:
        """Every generation as DEAP individuals, for `Statistics` or a `HallOfFame`."""
        return tuple([_individual(*member) for member in members] for members in self.trace)


def trace_baseball(
    ga: BaseballGA | None = None, *, goal: str | Iterable[int] | None = None, seed: int = 0
) -> BaseballTrace:
    """Run the number-baseball GA once.

    Args:
        ga: Its rules. By default, the published ones.
        goal: Distinct digits. By default, the first goal of a sweep with the same seed.
        seed: The same seed gives the same run.

    Returns:
        Every generation, and how the run ended.

    Example:
        >>> evomind.trace_baseball(goal="73461").solved
        True
    """
    ga = BaseballGA() if ga is None else ga
    if not isinstance(ga, BaseballGA):
        raise InputError(f"expected the settings as a BaseballGA, not {quote(ga)}")
    code = draw_secret(ga.game, seed) if goal is None else ga.game.parse_code(goal)
    state = stream_states(seed, Purpose.BENCHMARK, Role.SOLVER, np.arange(1))
    most = MAX_TRACED_GENES // ga.population
    populations = list(
        itertools.islice(Follower(ga).follow(np.array(code, np.uint8), state), most + 1)
    )
    if len(populations) > most:
        raise InputError(
            f"this run passes the limit of {MAX_TRACED_GENES:,} traced genes; "
            f"set max_generations to {most:,} or less"
        )
    if holds_goal(ga, populations[-1]):
        ending = "solved"
    else:
        ending = "limit" if len(populations) == ga.max_generations else "stuck"
    trace = [
        list(map(ScoredGene, as_text(each.genes).tolist(), (-each.fitness).astype(int).tolist()))
        for each in populations
    ]
    return BaseballTrace(ga.game.format_code(code), ending, ga.evaluations(len(trace)), trace)


def _individual(gene: str, score: int) -> Individual:
    individual = Individual(map(int, gene))
    individual.fitness = Maximized((score,))
    return individual
