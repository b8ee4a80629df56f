"""Number baseball as a problem: the goal answers every question with a score."""

from typing import Any, Literal, Self

import numpy as np
from pydantic import Field, model_validator

from evomind.core.arrays import Floats, Genes, Integers
from evomind.core.members import kernel_method
from evomind.core.randomness import Purpose, draw_codes, occurs_before
from evomind.core.settings import number
from evomind.problems.hidden import HiddenOptimum
from evomind.spaces.space import MAX_VALUES, Space

BALL = 10
STRIKE = 2 * BALL


class NumberBaseball(HiddenOptimum):
    """A digit scores 20 in the goal's place for it, and 10 elsewhere if the goal holds it."""

    name = "baseball"
    digits: int = number(5, 1, MAX_VALUES, "digits in the goal, all distinct")
    values: int = number(10, 2, MAX_VALUES, "values that a digit can take")
    scoring: Literal["source", "strike-ball"] = Field(
        "source", description="source: a repeated digit counts each time; strike-ball: once"
    )

    @property
    def space(self) -> Space:
        return Space(self.digits, self.values)  # a question may repeat a digit

    @property
    def optima(self) -> Space:
        return Space(self.digits, self.values, distinct=True)

    @property
    def best(self) -> float:
        return STRIKE * self.digits

    def draw(self, seed: int, purpose: Purpose, runs: Integers) -> Genes:
        """The secrets of the game of the same name, in one call."""
        return draw_codes(self.digits, self.values, False, seed, purpose, runs)

    def spelled(self) -> dict[str, Any]:
        return {"digits": self.digits, "values": self.values} | self.changed()

    def workspace(self, space: Space) -> dict[str, Any]:
        return {"held": np.zeros(self.values, np.uint8), "once": self.scoring == "strike-ball"}

    @kernel_method
    def value(self: Any, genes: Genes, optimum: Genes, values: Floats) -> None:
        held, once = self.held, self.once
        for digit in optimum:
            held[digit] = 1
        for row in range(len(genes)):
            strikes = hits = 0
            for place in range(len(optimum)):
                digit = genes[row, place]
                strikes += int(digit == optimum[place])
                if not (once and occurs_before(genes, row, place, int(digit))):
                    hits += int(held[digit])
            values[row] = STRIKE * strikes + BALL * (hits - strikes)
        for digit in optimum:
            held[digit] = 0

    @model_validator(mode="after")
    def _enough_values(self) -> Self:
        self.optima  # noqa: B018  (making the space checks it)
        return self
