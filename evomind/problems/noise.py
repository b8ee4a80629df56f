"""Noticing that a user's function is noisy, and then finding out what a code is really worth.

These evaluations are counted apart from the budget, and no algorithm learns of them.
"""

import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from evomind.core.arrays import Floats, Genes
from evomind.engine.driver import Driver
from evomind.engine.population import INFEASIBLE

#: A code's value under noise is the mean of so many fresh evaluations.
SAMPLE = 30
_GLANCE = 4  # the evaluations that dismiss most lucky draws
_FEWEST_REPEATS = 2
#: By how many standard errors a mean must beat the target to be tested, and to pass at once.
_PROMISING, _CLEAR = 2.0, 4.0
#: The evaluations that settle a close call, to within a tenth of the noise's deviation.
_CLOSE_CALL = 16 * SAMPLE
_FEASIBLE_SHARE = 0.75  # of a noisy code's evaluations, for it to count as feasible
_ROUNDING = 1e-9

#: The evaluations of a run until it improved, and the value that it then had.
Find = tuple[int, float]


class Rechecks:
    """Fresh evaluations during one run. All values are minimized."""

    def __init__(self, driver: Driver, target: float, noisy: bool | None = None) -> None:
        self.evaluations, self.is_noisy = 0, bool(noisy)
        #: The value of the code that was confirmed to reach the target, if one was.
        self.confirmed: float | None = None
        self._driver, self._target = driver, target
        # Coarse noise repeats itself now and then, but a small budget means a costly function.
        self.repeats = min(max(driver.budget // 20, _FEWEST_REPEATS), 12) if noisy is None else 0
        #: Tells a memory before the function to let so many repeated calls through.
        self.doubt: Callable[[int], None] = lambda calls: None
        self.repaired: Genes | None = None
        self._verdicts: dict[tuple[bytes, float], bool] = {}
        self._tests, self._is_busy = 0, False

    def foresee(self, code: Genes, value: float) -> bool:
        """`confirms`, for a function that stops at a hit before the goal has seen it."""
        if self._is_busy:
            return False
        verdict = self._verdicts[code.tobytes(), value] = self.confirms(code.copy(), value)
        return verdict

    def confirms(self, code: Genes, value: float) -> bool:
        """Whether a code that has just reached the target truly does."""
        if (verdict := self._verdicts.pop((code.tobytes(), value), None)) is not None:
            return verdict
        if self.meets_noise(code, value):
            if self.mean(code, _GLANCE) > self._target:
                return False
            if self._lead(self.fresh(code, SAMPLE)) < _PROMISING:
                return False
            if (value := self._tested(code)) > self._target:
                return False
        self.confirmed = value
        return True

    def _tested(self, code: Genes) -> float:
        """A promising code's mean, from evaluations that had no say in picking it.

        A run may try thousands of codes, so each close call takes more evaluations than the last.
        """
        self._tests += 1
        values = self.fresh(code, SAMPLE)
        while -1 < self._lead(values) < _CLEAR and len(values) < self._tests * _CLOSE_CALL:
            values = np.concatenate((values, self.fresh(code, len(values))))
        return float(_feasible(values).mean())

    def _lead(self, values: Floats) -> float:
        """By how many standard errors their mean beats the target."""
        values = _feasible(values)
        lead = self._target - float(values.mean())
        if math.isinf(lead) or not np.ptp(values):
            return math.inf if lead >= 0 else -math.inf
        return lead * math.sqrt(len(values)) / float(values.std(ddof=1))

    def mean(self, code: Genes, count: int = SAMPLE) -> Any:
        """A noisy code's value, or its objectives."""
        return _feasible(self.fresh(code, count)).mean(axis=0)

    def progress(self, leaders: Sequence[tuple[int, Genes]]) -> tuple[list[Find], Genes]:
        """What a noisy run's successive best codes are really worth, and the one it ends with.

        That is the last which proves feasible. The earlier ones share a tenth of the run's
        evaluations, and are fitted with a curve that only improves.
        """
        from scipy.optimize import isotonic_regression  # slow to import

        *earlier, (count, code) = leaders
        worth = self.confirmed if self.confirmed is not None else float(self.mean(code))
        while worth == math.inf and earlier:
            count, code = earlier.pop()
            worth = float(self.mean(code))
        if worth == math.inf:
            return [], code
        code = code if self.repaired is None else self.repaired
        each = min(max(self._driver.evaluations // (10 * len(leaders)), 1), SAMPLE)
        means = {at: mean for at, one in earlier if (mean := self.mean(one, each)) < math.inf}
        fitted = isotonic_regression([*means.values(), worth], increasing=False).x
        finds: list[Find] = []
        for at, value in zip(
            [*means, count], [*np.maximum(fitted[:-1], worth), worth], strict=True
        ):
            if not finds or value < finds[-1][1]:
                finds.append((at, float(value)))
        return finds, code

    def fresh(self, code: Genes, count: int) -> Floats:
        """A code's fitness, or its objectives, some more times. The function may repair it."""
        population = self._driver.blank(count)
        population.genes[:], self._is_busy = code, True
        try:
            self._driver.fitness.measure(population)
        finally:
            self._is_busy = False
        self.evaluations += count
        self.repaired = population.genes[0]
        values = population.objectives if self._driver.objectives else population.fitness
        return np.where(values < INFEASIBLE, values, math.inf)

    def meets_noise(self, code: Genes, value: Any) -> bool:
        """Whether the function is noisy, by all that is known after asking about this code."""
        if self.repeats and not self.is_noisy:
            self.doubt(_FEWEST_REPEATS)
            gaps = np.abs(self.fresh(code, self.repeats) - value)
            self.is_noisy = bool((gaps > _ROUNDING * np.abs(value)).any())
        return self.is_noisy


def _feasible(values: Floats) -> Floats:
    """A code's finite evaluations, unless so many are infinite that the code is infeasible."""
    is_finite = np.isfinite(values.reshape(len(values), -1)).all(axis=1)
    return values[is_finite] if is_finite.mean() >= _FEASIBLE_SHARE else values + math.inf
