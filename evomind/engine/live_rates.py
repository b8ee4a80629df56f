"""A rate as it stands during a search."""

import math
from typing import Any

import numpy as np

from evomind.core.arrays import Floats
from evomind.core.members import kernel_method, lean, python_method
from evomind.core.randomness import random_share
from evomind.core.structs import Struct, struct
from evomind.engine.curves import curve_key
from evomind.engine.driver import Driver

FIXED, LINE, ASKED, SELF_ADJUSTING, HEAVY_TAILED = range(5)

_NO_WEIGHTS = np.empty(0)


@struct
class LiveRate(Struct):
    """One type for every kind of rate, so that no operator is compiled again for a schedule."""

    kind: int
    start: float
    end: float
    factor: float
    power_law: Floats  #: the weights of k = 1, 2, ..., added up
    curve: int

    def __init__(
        self,
        rate: Any,
        kind: int,
        start: float = 0.0,
        end: float = 0.0,
        factor: float = 1.0,
        power_law: Floats = _NO_WEIGHTS,
    ) -> None:
        curve = 0 if kind == FIXED else curve_key(rate.key)
        super().__init__(
            kind=kind, start=start, end=end, factor=factor, power_law=power_law, curve=curve
        )
        self._rate = rate

    @property
    @lean
    def per_child(self) -> bool:
        """Whether each child is to get a rate of its own."""
        return self.kind == HEAVY_TAILED

    @lean
    def at(self, search: Any) -> float:
        """The value for the generation that the search is about to make."""
        return self.start if self.kind == FIXED else self._advance(search.driver)

    @kernel_method
    def _advance(self, search: Driver) -> float:
        length = search.space.length
        if self.kind == LINE:
            value = self.start + (self.end - self.start) * search.progress
        elif self.kind == ASKED:
            value = self._ask(search)
        elif self.kind == HEAVY_TAILED:
            edges, rank = self.power_law, 1
            ball = random_share(search.state) * edges[len(edges) - 1]
            while rank < len(edges) and edges[rank - 1] <= ball:
                rank += 1
            value = rank / length
        else:
            value = search.noted(self.curve, self.start)
            if search.successes >= 0:
                value *= math.pow(self.factor, math.e * search.successes - 1)
                value = min(max(value, 1 / (length * length)), 0.5)
            search.adapts, search.successes = True, -1.0
        search.note(self.curve, value)
        return value

    @python_method
    def _ask(self, search: Driver) -> float:
        return float(self._rate.ask(search.shown))
