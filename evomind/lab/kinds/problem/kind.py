"""What runs on a problem measure."""

import json
import math
import re
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, ClassVar

import numpy as np

from evomind.lab.kind import (
    SECONDS,
    Blocks,
    Files,
    Fitness,
    FitnessFunction,
    Kind,
    Measure,
    References,
)
from evomind.spaces.spelling import read_genes

#: The mean generations of JunhoYeo/Bulls-and-Cows-GA by pressure.
PUBLISHED_MEANS = {0.5: (50.3837, 50.1111, 50.0761), 0.6: (45.1001, 43.9827, 45.0043)}
_PUBLISHED_GAS = {"baseball-ga:pressure=0.5": 0.5, "baseball-ga": 0.6}
_JSON = json.JSONEncoder(separators=(",", ":"), check_circular=False)
_LENGTH_KEY = re.compile(r"\b(length|digits)=[0-9]+")
# Clear of those of IOHprofiler's own suites, and within the 16 bits that its readers have.
_FUNCTION_NUMBERS = range(10_000, 2**16)

#: What is particular to one run: its numbers, its texts or arrays, and its curves if it was traced.
Findings = tuple[dict[str, float], dict[str, Any], Mapping[str, Any]]


class ProblemKind(Kind):
    """Algorithms that optimize a fitness, toward a target or until their budget is spent."""

    shown: ClassVar[Mapping[str, str]] = {
        "mean_feasible_best": "if feasible",
        "best": "best run",
        "mean_cache_hits": "cache hits",
    }
    pictures = ("means", "ecdf", "targets", "curves")
    files = Files("problems.csv", "problems-convergence.csv", ("problem",))

    @property
    def measures(self) -> tuple[Measure, ...]:
        maximize, target = self.fitness.maximize, self.settings["target"]
        limits = 1, self.settings["solver"].get("budget") or math.inf
        efforts = [
            Measure("evaluations", solved_only=self.solvable, effort=True, limits=limits),
            Measure("generations", solved_only=self.solvable, effort=True, limits=(1, math.inf)),
        ]
        best = Measure("best", maximize, solved_only=False, spelled="best fitness")
        if target is None:
            return best, *efforts, SECONDS
        reach = (-math.inf, target) if maximize else (target, math.inf)
        return *efforts, replace(best, limits=reach), SECONDS

    @property
    def subject(self) -> str:
        return str(self.settings["problem"])

    @property
    def sizes(self) -> Mapping[str, float]:
        keys = {"length": self.settings["length"], **self.settings["definition"]}
        return {key: value for key, value in keys.items() if type(value) in (int, float)}

    @property
    def solvable(self) -> bool:
        return self.settings["target"] is not None

    @property
    def fitness(self) -> Fitness:
        return Fitness("fitness", maximize=self.settings["maximize"])

    def figures(self, common: Mapping[str, Any], blocks: Blocks) -> dict[str, Any]:
        sign, leaders, feasible, total = -1 if self.fitness.maximize else 1, [], 0, 0.0
        for block in blocks("best", "genes"):
            row = np.argmin(sign * block["best"])
            leaders.append((float(block["best"][row]), block["genes"][row]))
            finite = block["best"][np.isfinite(block["best"])]
            feasible, total = feasible + len(finite), total + float(finite.sum())
        best, genes = min(leaders, key=lambda leader: sign * leader[0], default=(math.nan, ""))
        return {
            "problem": self.subject,
            "best": best,
            "best_genes": read_genes(genes),
            "feasible": feasible,
            "mean_feasible_best": total / feasible if 0 < feasible < common["runs"] else None,
            **self._calls(common["runs"], blocks),
            "exact_evaluations": self._exact_evaluations(common["solver"]),
        }

    def _calls(self, runs: int, blocks: Blocks) -> dict[str, Any]:
        """The function was called for each evaluation and each recheck, less the cache hits."""
        totals = dict.fromkeys(("noisy", "rechecks", "cache_hits"), 0.0)
        for block in blocks(*totals):
            totals = {name: totals[name] + float(np.nansum(block[name])) for name in totals}
        noisy = bool(totals.pop("noisy"))
        return {"noisy": noisy} | {f"mean_{name}": totals[name] / (runs or 1) for name in totals}

    @property
    def cases(self) -> Mapping[str, Any]:
        """A user's problem is the same under any label."""
        cases = super().cases
        return {key: cases[key] for key in cases if not (self.is_users and key == "problem")}

    @property
    def is_users(self) -> bool:
        """Whether the function is known by its import path, and not by one of our names."""
        return ":" in self.settings["definition"]["function"]

    def references(self, label: str) -> References:
        if self.subject == "baseball:digits=5,values=10" and label in _PUBLISHED_GAS:
            return {"generations": {"published": PUBLISHED_MEANS[_PUBLISHED_GAS[label]]}}
        exact = self._exact_evaluations(label)
        return {} if exact is None else {"evaluations": {"exact, with no budget": (exact,)}}

    def _exact_evaluations(self, label: str) -> float | None:
        from evomind.lab.theory.run_times import exact_mean_of_runs  # loads the algorithms

        name, settings = label.partition(":")[0], self.settings
        return exact_mean_of_runs(settings["definition"], name, settings["solver"])

    @property
    def function(self) -> FitnessFunction:
        """A problem has the same name and number at every length, and in every export."""
        if known := self.settings["definition"].get("ioh"):
            return FitnessFunction(known["number"], known["name"], self.settings["length"])
        words = re.findall(r"[A-Za-z0-9]+", _LENGTH_KEY.sub("", self.subject))
        name = "-".join(words)[:80] or "problem"
        number = _FUNCTION_NUMBERS[zlib.crc32(name.encode()) % len(_FUNCTION_NUMBERS)]
        return FitnessFunction(number, name, self.settings["length"])


def write_improvements(improvements: Sequence[tuple[int, float]]) -> str:
    """A cell of `improvements`."""
    return _JSON.encode(improvements)


def read_improvements(text: str) -> list[tuple[int, float]]:
    """A cell of `improvements`: each evaluation that beat all before it, with its value."""
    return [(evaluation, value) for evaluation, value in json.loads(text)]
