"""Runs of the number-baseball GA as its source counts them: the last generation is scored whole."""

import functools
import itertools
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from evomind.algorithms.evolution import Configuration
from evomind.core.arrays import Genes
from evomind.core.errors import InputError, quote
from evomind.core.members import kernel_method
from evomind.core.randomness import Purpose, Role, stream_states
from evomind.core.structs import struct
from evomind.engine.driver import Goal
from evomind.engine.population import Individual, Maximized, Population
from evomind.games.drawing import draw_secret
from evomind.games.rules import Code
from evomind.problems.baseball.algorithm import PublishedGA
from evomind.problems.baseball.settings import BaseballGA
from evomind.problems.optimize import Optimizer, curves_of

MAX_TRACED_GENES = 1_000_000


@struct
class _WholeGenerations(Goal):
    """Ends a run with the generation that holds the goal, or that spends the budget."""

    target: float

    @kernel_method
    def review(self, population: Population) -> None:
        search, best = population.search, 0.0
        for value in population.fitness:
            best = min(best, value)
        search.gains = best
        search.finished = best <= self.target or search.evaluations >= search.budget


class BaseballOptimizer(Optimizer):
    """A run gives its best score, its generations and any curves."""

    def __init__(self, ga: BaseballGA) -> None:
        keys = ga.solver_keys
        super().__init__(Configuration(PublishedGA.pick(keys), keys["budget"]), ga.problem)
        self._driver.reviews, self._driver.cutoff = True, keys["budget"] + 1

    def follow(self, goal: Code, state: int) -> Iterator[Population]:
        """One run toward a given goal, generation by generation."""
        self._fitness.optimum = np.array(goal, np.uint8)
        self._driver.begin(state, None)
        for population in self._evolution.generations():
            yield population.widened()
            if self._driver.tick(population):
                return

    def _new_goal(self) -> Goal:
        return _WholeGenerations(target=-(self._problem.target or 0))

    def _run(self, state: int, rng: Any, trace: bool) -> tuple[float, int, Mapping[str, Any]]:
        driver = self._driver
        driver.begin(state, None, trace)
        self._evolution.run()
        curves = curves_of(driver.points, driver.gains, -1, is_cut=False) if trace else {}
        return -driver.gains, driver.generation, curves


def endings(ga: BaseballGA, best: Any, generations: Any) -> NDArray[np.str_]:
    """How runs ended: `solved`, at the `limit`, or `stuck` without a new child."""
    unsolved = np.where(generations == ga.max_generations, "limit", "stuck")
    return np.where(best == ga.top_score, "solved", unsolved)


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
    (state,) = stream_states(seed, Purpose.BENCHMARK, Role.SOLVER, np.arange(1))
    most = MAX_TRACED_GENES // ga.population
    populations = list(itertools.islice(BaseballOptimizer(ga).follow(code, state), most + 1))
    if len(populations) > most:
        raise InputError(
            f"this run passes the limit of {MAX_TRACED_GENES:,} traced genes; "
            f"set max_generations to {most:,} or less"
        )
    ending = str(endings(ga, -populations[-1].fitness.min(), len(populations)))
    trace = [
        list(map(ScoredGene, as_text(each.genes).tolist(), (-each.fitness).astype(int).tolist()))
        for each in populations
    ]
    return BaseballTrace(ga.game.format_code(code), ending, ga.evaluations(len(trace)), trace)


def _individual(gene: str, score: int) -> Individual:
    individual = Individual(map(int, gene))
    individual.fitness = Maximized((score,))
    return individual
