"""The exact intensity, loss of diversity and takeover of the selection schemes that have them."""

import functools
import math
from dataclasses import dataclass
from typing import ClassVar

import numpy as np
from scipy import special

from evomind.core.arrays import Floats, Integers
from evomind.lab.theory.takeover import TakeoverChain
from evomind.operators.selection import share_of

# The trapezoid rule is exact to rounding on smooth integrands that vanish at both ends.
_FITNESS, _STEP = np.linspace(-9, 9, 18_001, retstep=True)
_DENSITY = np.exp(-(_FITNESS**2) / 2) / math.sqrt(2 * math.pi)


@dataclass(frozen=True)
class ExactSelection:
    """What theory says of one selection in one population. None stands for no known value.

    Attributes:
        population: The number of individuals, and of parents selected.
        intensity: The parents' mean gain in fitness, when fitness is standard normal.
        intensity_limit: The same in an endless population, which is what textbooks give.
        diversity_loss: The share of the population that one selection leaves out.
        takeover_generations: The selections until all are copies of the best, if they become so.
        best_lost: The chance that the best dies out instead.
    """

    population: int
    intensity: float | None = None
    intensity_limit: float | None = None
    diversity_loss: float | None = None
    takeover_generations: float | None = None
    best_lost: float | None = None


@dataclass(frozen=True)
class Scheme:
    """A way of selecting among `size` individuals, with the one number that sets its pressure."""

    name: ClassVar[str] = "unknown"

    size: int
    pressure: float = 0

    def exact(self) -> ExactSelection:
        """All that is known about it."""
        return ExactSelection(self.size)

    def takeover_curve(self, generations: int) -> Floats | None:
        """The mean share of copies of the best after each selection, given that they take over."""
        return None


class _IndependentDraws(Scheme):
    """Each parent is drawn on its own, by rank."""

    def chance_of_best(self, count: Integers) -> Floats:
        """The chance that a parent is one of the best `count`, whether or not they are equal."""
        raise NotImplementedError

    def intensities(self) -> tuple[float, float]:
        """In this population, and in an endless one."""
        raise NotImplementedError

    def exact(self) -> ExactSelection:
        by_rank = np.diff(self.chance_of_best(np.arange(self.size + 1)))
        loss, chain = float(np.mean((1 - by_rank) ** self.size)), _chain(self)
        return ExactSelection(
            self.size, *self.intensities(), loss, chain.generations, chain.best_lost
        )

    def takeover_curve(self, generations: int) -> Floats:
        return _chain(self).curve(generations)


class Tournament(_IndependentDraws):
    """The best of `pressure` entrants, drawn with replacement."""

    name = "tournament"

    def chance_of_best(self, count: Integers) -> Floats:
        return np.asarray(1 - (1 - count / self.size) ** self.pressure)

    def intensities(self) -> tuple[float, float]:
        """An entrant who is drawn twice counts once, so go by how many different ones meet."""
        different = np.arange(1, int(self.pressure) + 1)
        chances = np.where(different == 1, 1.0, 0.0)
        for _ in different[1:]:
            grown = chances * (1 - different / self.size)
            chances += np.roll(grown, 1) - grown
        maxima = [_mean_of_best(1, count) for count in different.tolist()]
        return float(chances @ maxima), maxima[-1]


class Ranking(_IndependentDraws):
    """Linear ranking, in which the best expects `pressure` children."""

    name = "ranking"

    def chance_of_best(self, count: Integers) -> Floats:
        mean_weight = self.pressure - (self.pressure - 1) * (count - 1) / (self.size - 1)
        return np.asarray(count / self.size * mean_weight)

    def intensities(self) -> tuple[float, float]:
        """The gain is a multiple of Gini's mean difference, whose mean is the same at any size."""
        intensity = (self.pressure - 1) / math.sqrt(math.pi)
        return intensity, intensity


class Truncation(_IndependentDraws):
    """Uniform draws from the best share `pressure`."""

    name = "truncation"

    def chance_of_best(self, count: Integers) -> Floats:
        return np.asarray(np.minimum(count / share_of(self.size, self.pressure), 1))

    def intensities(self) -> tuple[float, float]:
        kept = share_of(self.size, self.pressure)
        return _mean_of_best(kept, self.size), _mean_of_tail(self.pressure)


class Elites(Scheme):
    """The published baseball GA: the share `pressure` is replaced by descendants of the rest."""

    name = "elites"

    def exact(self) -> ExactSelection:
        kept = self.size - round(self.pressure * self.size)
        intensities = _mean_of_best(kept, self.size), _mean_of_tail(kept / self.size)
        return ExactSelection(self.size, *intensities, 1 - kept / self.size, best_lost=0.0)


class Universal(Scheme):
    """Evenly spaced pointers give a sector that is wider than the mean at least one child."""

    name = "universal"

    def exact(self) -> ExactSelection:
        return ExactSelection(self.size, best_lost=0.0)


class Everyone(Scheme):
    """Each individual once, so that nothing ever changes."""

    name = "everyone"

    def exact(self) -> ExactSelection:
        return ExactSelection(self.size, 0.0, 0.0, 0.0, best_lost=0.0)


SCHEMES: dict[str, type[Scheme]] = {
    scheme.name: scheme for scheme in (Tournament, Ranking, Truncation, Elites, Universal, Everyone)
}


@functools.lru_cache(maxsize=8)  # a large chain takes 30 MB
def _chain(scheme: _IndependentDraws) -> TakeoverChain:
    return TakeoverChain(scheme.size, scheme.chance_of_best)


def _mean_of_best(kept: int, size: int) -> float:
    """The expected mean of the `kept` highest among `size` standard normal values."""
    if kept == size:
        return 0.0
    is_kept = special.bdtr(kept - 1, size - 1, special.ndtr(-_FITNESS))
    return float(size / kept * _STEP * (_FITNESS * _DENSITY) @ is_kept)


def _mean_of_tail(share: float) -> float:
    """The mean of the highest `share` of the standard normal distribution."""
    return math.exp(-(special.ndtri(share) ** 2) / 2) / math.sqrt(2 * math.pi) / share
