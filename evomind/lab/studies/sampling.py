"""Suggesting the parameters of the next trial, with Optuna."""

import itertools
import math
import re
import warnings
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager

import numpy as np
import optuna
from optuna import samplers
from optuna.distributions import (
    BaseDistribution,
    CategoricalDistribution,
    FloatDistribution,
    IntDistribution,
)
from optuna.trial import TrialState

from evomind.core.errors import InputError, unknown
from evomind.lab.studies.space import Choices, Dimension, Repair, SearchSpace, Setting, Value
from evomind.lab.studies.trials import Trial

_WORST = 1e3  # above the arsinh of any float; samplers need finite values
_SAMPLER_ATTEMPTS = 4  # at a new setting, after which one is drawn at random
_RANDOM_ATTEMPTS = 1000
_LARGEST_LISTED_SPACE = 20_000

SAMPLERS: Mapping[str, Callable[[int], samplers.BaseSampler]] = {
    "tpe": lambda seed: samplers.TPESampler(seed=seed, multivariate=True, constant_liar=True),
    "random": lambda seed: samplers.RandomSampler(seed=seed),
    "cma-es": lambda seed: samplers.CmaEsSampler(seed=seed, warn_independent_sampling=False),
    "nsga-ii": lambda seed: samplers.NSGAIISampler(seed=seed, population_size=16),
}
_SPELLINGS = {name.replace("-", ""): name for name in SAMPLERS} | {"nsga2": "nsga-ii"}


def check_sampler(sampler: str, objectives: int) -> str:
    """The name of a sampler that can serve so many objectives."""
    name = _SPELLINGS.get(re.sub(r"[\s_-]", "", str(sampler).lower()))
    if name is None:
        raise unknown("sampler", sampler, SAMPLERS)
    if name == "cma-es" and objectives > 1:
        raise InputError("cma-es minimizes one objective; for two, choose tpe or nsga-ii")
    return name


class Suggester:
    """A study in memory. Its suggestions follow from the seed and from what it was told."""

    def __init__(
        self, space: SearchSpace, repair: Repair, sampler: str, objectives: int, seed: int
    ) -> None:
        self._space, self._distributions = space, distributions(space)
        self._repair, self._is_tpe = repair, sampler == "tpe"
        sampler_seed = int(np.random.SeedSequence(seed).generate_state(1)[0])
        with quietly():
            self._study = optuna.create_study(
                sampler=SAMPLERS[sampler](sampler_seed), directions=["minimize"] * objectives
            )
        self._asked: list[optuna.Trial] = []
        self._rng = np.random.default_rng(sampler_seed)
        self._grid = _shuffled_grid(space, self._rng)

    def enter(self, params: Setting) -> None:
        """Make these parameters the next trial's."""
        with quietly():
            self._study.enqueue_trial(dict(params))
            self._asked.append(self._study.ask(self._distributions))

    def ask(self, is_new: Callable[[Setting], bool]) -> Setting | None:
        """The parameters of the next trial, or None if no new ones are left."""
        with quietly():
            for _ in range(_SAMPLER_ATTEMPTS):
                asked = self._study.ask(self._distributions)
                if is_new(params := self._tidy(asked.params)):
                    self._asked.append(asked)
                    return params
                self._study.tell(asked, state=TrialState.FAIL)  # which samplers ignore
        drawn = next(filter(is_new, map(self._tidy, self._grid or self._draws())), None)
        if drawn is not None:
            self.enter(drawn)
        return drawn

    def tell(self, trial: Trial) -> None:
        """Take in a trial that has finished its heats."""
        penalty = _WORST**3 * (trial.penalty + bool(trial.refusal))
        values = [penalty + min(max(math.asinh(loss), -_WORST), _WORST) for loss in trial.losses]
        asked, read = self._asked[trial.number], trial.params.keys()
        with quietly():
            # TPE learns about a key only from the trials that read it. Other samplers need all.
            if not (self._is_tpe and trial.number and read < self._space.keys()):
                self._study.tell(asked, values)
                return
            self._study.tell(asked, state=TrialState.FAIL)
            own = {name: self._distributions[name] for name in read}
            self._study.add_trial(
                optuna.create_trial(params=dict(trial.params), distributions=own, values=values)
            )

    def _tidy(self, sampled: Setting) -> dict[str, Value]:
        params = self._repair({name: self._space[name].tidy(sampled[name]) for name in self._space})
        return {name: self._space[name].nearest(value) for name, value in params.items()}

    def _draws(self) -> Iterator[Setting]:
        for _ in range(_RANDOM_ATTEMPTS):
            yield {name: _draw(dimension, self._rng) for name, dimension in self._space.items()}


def distributions(space: SearchSpace) -> dict[str, BaseDistribution]:
    """A space as Optuna describes it."""
    return {name: _distribution(dimension) for name, dimension in space.items()}


@contextmanager
def quietly() -> Iterator[None]:
    """Optuna logs every trial, and warns of its experimental parts."""
    verbosity = optuna.logging.get_verbosity()
    optuna.logging.set_verbosity(optuna.logging.ERROR)
    try:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", category=optuna.exceptions.ExperimentalWarning)
            yield
    finally:
        optuna.logging.set_verbosity(verbosity)


def _distribution(dimension: Dimension) -> BaseDistribution:
    if isinstance(dimension, Choices):
        return CategoricalDistribution(dimension.values)
    low, high, log, step = dimension.low, dimension.high, dimension.log, dimension.step
    if isinstance(low, int):
        return IntDistribution(low, int(high), log=log, step=int(step or 1))
    return FloatDistribution(low, high, log=log, step=step)


def _shuffled_grid(space: SearchSpace, rng: np.random.Generator) -> Iterator[Setting] | None:
    """Every point of a small space once, so that its last untried one is found."""
    sizes = [dimension.size or 0 for dimension in space.values()]
    if not 0 < math.prod(sizes) <= _LARGEST_LISTED_SPACE:
        return None
    points = list(itertools.product(*map(range, sizes)))
    return (
        {name: space[name].at(place) for name, place in zip(space, points[index], strict=True)}
        for index in rng.permutation(len(points))
    )


def _draw(dimension: Dimension, rng: np.random.Generator) -> Value:
    if isinstance(dimension, Choices) or dimension.size:
        return dimension.at(int(rng.integers(dimension.size or 1)))
    return rng.uniform(dimension.low, dimension.high)
