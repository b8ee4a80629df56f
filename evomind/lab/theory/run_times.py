"""The exact mean evaluations of the (1+1) EA on OneMax and on LeadingOnes."""

import functools
import math
import numbers
from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np

from evomind.algorithms.one_plus_one import OnePlusOne
from evomind.core.arrays import Floats
from evomind.core.errors import InputError, quote
from evomind.engine.rates import HeavyTailed
from evomind.lab.theory.binomial import binomial, binomial_between
from evomind.operators.mutation import Sparse
from evomind.problems.problem import Problem
from evomind.solvers import make_problem
from evomind.spaces.space import Space

#: On OneMax, a heavy-tailed rate takes work that grows with the cube of the length.
MAX_HEAVY_TAILED_ONEMAX = 300

_PROBLEMS = ("onemax", "leading-ones")
_FEWEST_CHANGES, _MOST_CHANGES = 0.5, 2.5  # in a child: the best fixed rate lies in between


class BestRate(NamedTuple):
    """The fixed mutation rate with the fewest mean evaluations, and that mean."""

    mutation: float
    evaluations: float


class _Rates(NamedTuple):
    """The rates from which each child's is drawn."""

    by_fitness: Floats  #: a row for each fitness below the optimum's, and a column for each rate
    chances: Floats  #: of each column


def exact_evaluations(
    problem: Problem | str, mutation: float | str | Iterable[float] | None = None
) -> float:
    """Compute the mean evaluations of the (1+1) EA, the first one included, without running it.

    Args:
        problem: `onemax` or `leading-ones`, with any `length` and `values`.
        mutation: The chance per gene of another value: a number, `heavy-tailed`, or a list with a
            rate for each fitness from 0 to `length - 1`. By default it is 1/length.

    Returns:
        The mean over all starts and all draws, with no budget. It is infinite if a run can get
        stuck for good.

    Example:
        >>> round(evomind.exact_evaluations("onemax:length=100"), 2)
        1070.54
        >>> falling = [1 / (fitness + 1) for fitness in range(100)]
        >>> round(evomind.exact_evaluations("leading-ones:length=100", falling), 2)
        6796.26
    """
    name, space = _solved_problem(problem)
    return _mean_evaluations(name, space, _read_rates(name, space.length, mutation))


def best_fixed_rate(problem: Problem | str) -> BestRate:
    """Find the fixed rate at which the (1+1) EA needs the fewest evaluations, by exact means.

    Args:
        problem: `onemax` or `leading-ones`, with any `length` and `values`.

    Returns:
        The `mutation` rate, and the mean `evaluations` at it.

    Example:
        >>> mutation, evaluations = evomind.best_fixed_rate("leading-ones:length=100")
        >>> round(mutation, 5), round(evaluations, 2)
        (0.01581, 7721.53)
    """
    from scipy.optimize import minimize_scalar

    name, space = _solved_problem(problem)
    length = space.length
    found = minimize_scalar(
        lambda changes: _mean_evaluations(name, space, _read_rates(name, length, changes / length)),
        bounds=(_FEWEST_CHANGES, min(_MOST_CHANGES, length)),
        method="bounded",
    )
    return BestRate(float(found.x) / length, float(found.fun))


def exact_mean_of_runs(
    problem: Mapping[str, Any], name: str, keys: Mapping[str, Any]
) -> float | None:
    """The exact mean evaluations of the built-in solver `name`, if it is known and finite.

    `problem` and `keys` are the identities of the problem and the solver, as a kept run has them.
    """
    if problem["function"] not in _PROBLEMS or "code digest" in keys or keys.get("resample"):
        return None
    if problem["target"] != problem["length"] or keys.get("patience") or keys.get("start_from"):
        return None
    space, mean = Space(problem["length"], problem["values"]), math.inf
    if name == "random-search":
        with suppress(OverflowError):
            mean = float(space.values) ** space.length
    # A user's function has a colon, and must not be imported just to read a kept run.
    elif name == OnePlusOne.name and not keys["stagnation"] and ":" not in str(keys["mutation"]):
        mean = _remembered_mean(problem["function"], space, keys["mutation"])
    return mean if math.isfinite(mean) else None


@functools.lru_cache(maxsize=1024)
def _remembered_mean(name: str, space: Space, mutation: float | str) -> float:
    try:
        return _mean_evaluations(name, space, _read_rates(name, space.length, mutation))
    except InputError:
        return math.nan


def _solved_problem(given: Problem | str) -> tuple[str, Space]:
    problem = make_problem(given)
    if not problem.built_in or (name := problem.identity["function"]) not in _PROBLEMS:
        raise InputError(
            f"exact means are known for {' and '.join(_PROBLEMS)}, not for {problem.label}"
        )
    if problem.target != problem.space.length:
        raise InputError(f"exact means run to the optimum; leave the target out of {problem.label}")
    return name, problem.space


def _read_rates(name: str, length: int, mutation: object) -> _Rates:
    if isinstance(mutation, Iterable) and not isinstance(mutation, str):
        rates = list(mutation)
        are_chances = all(
            isinstance(rate, numbers.Real) and 0 <= float(rate) <= 1 for rate in rates
        )
        if len(rates) != length or not are_chances:
            raise InputError(
                f"give {length:,} rates from 0 to 1, one for each fitness below the optimum's, "
                f"not {quote(rates)}"
            )
        return _Rates(np.array(rates, np.float64)[:, None], np.ones(1))
    rate = Sparse(mutation=1 / length if mutation is None else mutation).mutation
    if isinstance(rate, float):
        return _Rates(np.full((length, 1), rate), np.ones(1))
    if not isinstance(rate, HeavyTailed):
        raise InputError(
            f"mutation={rate} has no exact mean; give a number, heavy-tailed, or a list with a "
            "rate for each fitness"
        )
    if name == "onemax" and length > MAX_HEAVY_TAILED_ONEMAX:
        raise InputError(
            f"the exact mean of heavy-tailed on onemax is computed up to a length of "
            f"{MAX_HEAVY_TAILED_ONEMAX}, not {length:,}"
        )
    changes = np.arange(1.0, max(length // 2, 1) + 1)
    weights = changes**-rate.settings.exponent
    return _Rates(
        np.broadcast_to(changes / length, (length, len(changes))), weights / weights.sum()
    )


def _mean_evaluations(name: str, space: Space, rates: _Rates) -> float:
    with np.errstate(divide="ignore", over="ignore"):
        return 1 + (_onemax if name == "onemax" else _leading_ones)(space, rates)


def _leading_ones(space: Space, rates: _Rates) -> float:
    """The genes behind the first wrong one stay uniform, so each fitness is met independently.

    A run stops at a fitness if that gene is wrong, and then waits for a child that mends it and
    leaves all before it alone.
    """
    others = space.values - 1
    mending = [
        (row * (1 - row) ** fitness) @ rates.chances / others
        for fitness, row in enumerate(rates.by_fitness)
    ]
    return float(others / space.values * np.sum(1 / np.array(mending)))


def _onemax(space: Space, rates: _Rates) -> float:
    """The number of wrong genes never rises, so each one's wait follows from those below it."""
    length, others = space.length, space.values - 1
    waits = np.zeros(length + 1)  # by the number of wrong genes
    for wrong in range(1, length + 1):
        gains = np.zeros(wrong)  # the chances of a child with 1, 2, ... fewer
        for rate, chance in zip(rates.by_fitness[length - wrong], rates.chances, strict=True):
            mended, broken = binomial(wrong, rate / others), binomial(length - wrong, rate)
            broken = broken[: len(mended)]
            net = np.convolve(mended, broken[::-1])[len(broken) :]
            gains[: len(net)] += chance * net
        waits[wrong] = (1 + gains @ waits[wrong - 1 :: -1]) / gains.sum()
        if math.isinf(waits[wrong]):
            return math.inf
    return float(binomial_between(length, others / space.values, 0, length) @ waits)
