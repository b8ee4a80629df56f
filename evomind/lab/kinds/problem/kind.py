"""What runs on a problem measure."""

import json
import re
import zlib
from collections.abc import Iterator
from typing import Any

from evomind.lab.columns import Columns
from evomind.lab.kind import Draws, Fitness, FitnessFunction, Kind, Measure, Progression

_LENGTH_KEY = re.compile(r"\b(length|digits)=[0-9]+")
# Clear of those of IOHprofiler's own suites, and within the 16 bits that its readers have.
_FUNCTION_NUMBERS = range(10_000, 2**16)


class ProblemKind(Kind):
    """Algorithms that optimize a fitness, toward a target or until their budget is spent."""

    heading = "Algorithms on {}"
    pictures = ("means", "ecdf", "targets", "curves")
    runs_file, curves_file = "problems.csv", "problems-convergence.csv"
    bulky_columns = ("improvements",)

    @property
    def measures(self) -> tuple[Measure, ...]:
        efforts = [
            Measure(name, solved_only=self.solvable, effort=True)
            for name in ("evaluations", "generations")
        ]
        best = Measure("best", self.fitness.maximize, solved_only=False, spelled="best fitness")
        first = [*efforts, best] if self.solvable else [best, *efforts]
        return *first, Measure("seconds", solved_only=False)

    @property
    def subject(self) -> str:
        return str(self.settings["problem"])

    @property
    def solvable(self) -> bool:
        return self.settings["target"] is not None

    @property
    def fitness(self) -> Fitness:
        return Fitness("fitness", maximize=self.settings["maximize"])

    def also_compared(self, any_unsolved: bool) -> tuple[str, ...]:
        """Runs that miss the target differ only in how near they came."""
        return ("best",) if any_unsolved else ()

    def exact(self, label: str) -> float | None:
        from evomind.lab.theory.run_times import exact_mean_of_runs  # loads the algorithms

        name, settings = label.partition(":")[0], self.settings
        return exact_mean_of_runs(settings["definition"], name, settings["solver"])

    def keys(self, label: str) -> dict[str, Any]:
        return {"solver": label, "problem": self.subject}

    @property
    def function(self) -> FitnessFunction:
        """A problem has the same name and number at every length, and in every export."""
        words = re.findall(r"[A-Za-z0-9]+", _LENGTH_KEY.sub("", self.subject))
        name = "-".join(words)[:80] or "problem"
        number = _FUNCTION_NUMBERS[zlib.crc32(name.encode()) % len(_FUNCTION_NUMBERS)]
        return FitnessFunction(number, name, self.settings["length"])

    def progressions(
        self, label: str, blocks: Iterator[Columns], draws: Draws
    ) -> Iterator[Progression]:
        for block in blocks:
            columns = (block[name].tolist() for name in ("evaluations", "improvements", "genes"))
            for evaluations, improvements, genes in zip(*columns, strict=True):
                yield Progression(evaluations, read_improvements(improvements), read_genes(genes))


def read_improvements(text: str) -> list[tuple[int, float]]:
    """A cell of `improvements`: each evaluation that beat all before it, with its value."""
    return [(evaluation, value) for evaluation, value in json.loads(text)]


def read_genes(text: str) -> list[int]:
    """A cell of the column `genes`."""
    return list(map(int, text.split()))
