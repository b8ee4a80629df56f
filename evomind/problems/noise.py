"""Noticing that a user's function is noisy, and then finding out what a code is really worth.

These evaluations are counted apart from the budget, and no algorithm learns of them.
"""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from evomind.core.arrays import Floats, Genes
from evomind.engine.driver import Driver
from evomind.engine.population import INFEASIBLE

#: A code's value under noise is the mean of so many fresh evaluations.
SAMPLE = 30
_GLANCE = 4  # the evaluations that dismiss most lucky draws
_FEWEST_REPEATS = 2
_STANDARD_ERRORS = 2.0
_ROUNDING = 1e-9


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
        self._is_busy = False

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
            if self.fresh(code, _GLANCE).mean() > self._target:
                return False
            values = self.fresh(code, SAMPLE)
            if (value := float(values.mean())) > self._target:
                return False
            if value + _STANDARD_ERRORS * values.std(ddof=1) / math.sqrt(SAMPLE) > self._target:
                return False
        self.confirmed = value
        return True

    def worth(self, code: Genes, value: float) -> float:
        """The true value of the code that a run ends with, which once had `value`."""
        if self.confirmed is not None:
            return self.confirmed
        return float(self.mean(code)) if self.meets_noise(code, value) else value

    def mean(self, code: Genes) -> Any:
        """A noisy code's value, or its objectives."""
        return self.fresh(code, SAMPLE).mean(axis=0)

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
