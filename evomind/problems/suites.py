"""The PBO and BBOB suites of IOHexperimenter, through the optional package `ioh`.

An instance shifts and scales a function's values. We undo that, as IOHprofiler's own files do, so
that runs on different instances share one scale and one target.
"""

import functools
import math
from typing import Any, Literal, NamedTuple, Self

import numpy as np
from pydantic import Field, model_validator

from evomind.core.arrays import Floats, Genes, Integers
from evomind.core.errors import InputError
from evomind.core.members import kernel_method, python_method
from evomind.core.randomness import Purpose
from evomind.core.settings import number
from evomind.problems.hidden import HiddenOptimum
from evomind.spaces.box import Reals
from evomind.spaces.space import MAX_LENGTH, Space


class Suite(NamedTuple):
    """What a suite holds."""

    functions: int
    usual_length: int
    longest: int
    instances: int  #: past 100, PBO's no longer move the optimum


SUITES = {"pbo": Suite(25, 100, MAX_LENGTH, 100), "bbob": Suite(24, 10, 640, 100_000)}
_TRAPS, _TRAP_BITS = 24, 5


def instance_of(suite: str, instance: int | None, purpose: Purpose, run: Any) -> Any:
    """A benchmark meets 1, 2, 3, ..., as other people's data does. A study starts elsewhere."""
    count = SUITES[suite].instances
    return instance or 1 + (run + count * purpose // len(Purpose)) % count


class IohProblem(HiddenOptimum):
    """A function of the suite PBO or BBOB, or the whole suite. It needs the package ioh."""

    name = "ioh"
    suite: Literal["pbo", "bbob"] = Field("pbo", description="bits, or real numbers")
    function: int | None = number(None, 1, 25, "its number; by default, each in turn")
    length: int | None = number(None, 2, MAX_LENGTH, "genes; by default 100 bits or 10 reals")
    instance: int | None = number(None, 1, 100_000, "by default, another for each run")

    @property
    def maximize(self) -> bool:  # type: ignore[override]
        return self.suite == "pbo"

    @property
    def space(self) -> Space:
        length = self.length or SUITES[self.suite].usual_length
        return Space(length, 2) if self.suite == "pbo" else Reals(-5, 5, length)

    @property
    def best(self) -> float | None:
        best = self._first[1] if self.suite == "pbo" else 0.0
        return best if math.isfinite(best) else None

    def members(self) -> list[HiddenOptimum]:
        numbers = [self.function] if self.function else range(1, SUITES[self.suite].functions + 1)
        return [self.model_copy(update={"function": each}) for each in numbers]

    def spelled(self) -> dict[str, Any]:
        keys = super().spelled() | {"length": self.space.length}
        return {key: keys[key] for key in self.describe() if key in keys}

    def identity(self) -> dict[str, Any]:
        keys = {"suite": self.suite, "number": self.function, "instance": self.instance}
        return {"ioh": keys | {"name": self._first[0], "optimum": self.best}}

    def draw(self, seed: int, purpose: Purpose, runs: Integers) -> Genes:
        return np.full(len(runs), instance_of(self.suite, self.instance, purpose, runs))[:, None]

    def workspace(self, space: Space) -> dict[str, Any]:
        return {"code": np.empty(space.length, space.dtype), "loaded": 0}

    @kernel_method
    def value(self: Any, genes: Genes, optimum: Genes, values: Floats) -> None:
        for row in range(len(genes)):
            for place in range(genes.shape[1]):
                self.code[place] = genes[row, place]
            values[row] = self._ask(optimum[0])

    @python_method
    def _ask(self: Any, instance: int) -> float:
        """The untransformed value of `code`."""
        if instance != self.loaded:
            self.problem, self.loaded = self.subject.load(instance), instance
            self.shift = None if self.subject.maximize else self.problem.optimum.y
        value: float = self.problem(self.code)
        return self.problem.log_info.raw_y if self.shift is None else value - self.shift  # type: ignore[no-any-return]

    def load(self, instance: int) -> Any:
        """One instance, as `ioh` has it."""
        try:
            import ioh
        except ImportError:
            raise InputError("these problems need the package ioh: pip install ioh") from None
        suite = getattr(ioh.ProblemClass, self.suite.upper())
        # For other lengths, ioh gives an optimum that is too low.
        if self.maximize and self.function == _TRAPS and self.space.length % _TRAP_BITS:
            raise InputError(f"function {_TRAPS} needs a length that is a multiple of {_TRAP_BITS}")
        try:
            return ioh.get_problem(self.function, instance, self.space.length, suite)
        except ValueError as error:
            raise InputError(f"function {self.function}: {error}") from None

    @functools.cached_property
    def _first(self) -> tuple[str, float]:
        """The name and the optimum of the first instance."""
        problem = self.load(1)
        return problem.meta_data.name, problem.optimum.y

    @model_validator(mode="after")
    def _is_in_the_suite(self) -> Self:
        suite = SUITES[self.suite]
        for key, most in (("function", suite.functions), ("length", suite.longest)):
            if (getattr(self, key) or 0) > most:
                raise InputError(f"{key} is at most {most} in the suite {self.suite}")
        return self
