"""What the number-baseball GA measures, and the published means to set beside it."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Any, ClassVar

import numpy as np

from evomind.core.errors import InputError
from evomind.core.randomness import Purpose
from evomind.lab.columns import Columns
from evomind.lab.kind import (
    Blocks,
    Files,
    Fitness,
    FitnessFunction,
    Kind,
    Measure,
    References,
)
from evomind.lab.kinds.problem.kind import PUBLISHED_MEANS as PUBLISHED_MEANS

SOURCE = "JunhoYeo/Bulls-and-Cows-GA"
PUBLISHED_RUNS = 10_000
DEFAULT_SWEEP_NAME = "selection pressure"

_FUNCTIONS = {"source": (1, "NumberBaseball"), "strike-ball": (2, "NumberBaseballStrikeBall")}


class BaseballKind(Kind):
    """The published GA, which evolves toward a known goal."""

    contender = "GA"
    caveat = (
        "This GA asks the goal about every gene, so its evaluations, not its generations, are what "
        "compares with a codebreaker's guesses."
    )
    shown: ClassVar[Mapping[str, str]] = {"stuck": "stuck", "at_limit": "at the limit"}
    pictures = ("pressure", "run-lengths", "ecdf", "curves")
    files = Files("baseball.csv", "baseball-convergence.csv", ("pressure",))

    @property
    def measures(self) -> tuple[Measure, ...]:
        names = "generations", "evaluations"
        return tuple(Measure(name, effort=True, limits=(1, math.inf)) for name in names)

    @property
    def subject(self) -> str:
        return "Number-baseball GA"

    @property
    def cases(self) -> Mapping[str, Any]:
        return {"digits": self.settings["digits"]}

    @property
    def fitness(self) -> Fitness:
        return Fitness("score", maximize=True)

    def figures(self, common: Mapping[str, Any], blocks: Blocks) -> dict[str, Any]:
        endings = Counter(ending for block in blocks("ending") for ending in block["ending"])
        return {
            "label": common["solver"],
            "pressure": self.settings["pressure"],
            "variant": variant_of(common["solver"]),
            "at_limit": endings["limit"],
            "stuck": endings["stuck"],
            "sd": common["sd_generations"],
            "published": self._published(common["solver"]),
        }

    def references(self, label: str) -> References:
        return {"generations": {"published": self._published(label)}}

    def _published(self, label: str) -> tuple[float, ...]:
        return () if variant_of(label) else PUBLISHED_MEANS.get(self.settings["pressure"], ())

    @property
    def function(self) -> FitnessFunction:
        return FitnessFunction(*_FUNCTIONS[self.settings["scoring"]], self.settings["digits"])

    def improvements(self, blocks: Blocks, seed: int, purpose: Purpose) -> Iterator[Columns]:
        """A sweep keeps only totals, so its runs are made again, and checked against those."""
        from evomind.lab.kinds.problem.task import ProblemTask  # loads the kernels
        from evomind.problems.baseball.settings import BaseballGA
        from evomind.solvers import make_solver

        ga, done = BaseballGA(**self.settings), 0
        task = ProblemTask(ga.problem, make_solver("baseball-ga").with_settings(**ga.solver_keys))
        for kept in blocks("generations", "evaluations"):
            runs = np.arange(done, done := done + len(kept["generations"]))
            again = task.run(seed, purpose, runs, trace=0).results
            if (again["generations"] != kept["generations"]).any():
                raise InputError(
                    f"this version of evomind plays {ga.label} differently from the one that "
                    "kept it; run it again into a new folder"
                )
            yield {**again, **kept}


def variant_of(label: str) -> str:
    """The rules that differ from the published ones, other than the pressure."""
    return label.partition(",")[2]  # a label starts with the pressure
