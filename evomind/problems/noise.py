"""Noticing that a user's function is noisy, and then finding out what a code is really worth.

These evaluations are counted apart from the budget, and no algorithm learns of them.
"""

import math

import numpy as np

from evomind.core.arrays import Floats, Genes
from evomind.engine.driver import Driver

#: A code's value under noise is the mean of so many fresh evaluations.
SAMPLE = 30
_GLANCE = 4  # the evaluations that dismiss most lucky draws
_STANDARD_ERRORS = 2.0
_ROUNDING = 1e-9


class Rechecks:
    """Fresh evaluations during one run. All values are minimized."""

    def __init__(self, driver: Driver, target: float) -> None:
        self.evaluations, self.is_noisy = 0, False
        #: The value of the code that was confirmed to reach the target, if one was.
        self.confirmed: float | None = None
        self._driver, self._target = driver, target
        # Coarse noise repeats itself now and then, but a small budget means a costly function.
        self._repeats = min(max(driver.budget // 20, 2), 12)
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
        if self._meets_noise(code, value):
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
        return float(self.fresh(code, SAMPLE).mean()) if self._meets_noise(code, value) else value

    def fresh(self, code: Genes, count: int) -> Floats:
        """Evaluate a code some more times. A function that repairs codes repairs this one."""
        population = self._driver.blank(count)
        population.genes[:], self._is_busy = code, True
        try:
            self._driver.fitness.measure(population)
        finally:
            self._is_busy = False
        self.evaluations += count
        self.repaired = population.genes[0]
        return population.fitness

    def _meets_noise(self, code: Genes, value: float) -> bool:
        if not self.is_noisy:
            gaps = np.abs(self.fresh(code, self._repeats) - value)
            self.is_noisy = bool(gaps.max() > _ROUNDING * abs(value))
        return self.is_noisy
