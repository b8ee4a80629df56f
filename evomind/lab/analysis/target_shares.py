"""Runs on the functions of a standard suite: the share of targets that they reach, and when."""

import json
import math
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from evomind.core.arrays import Floats
from evomind.core.tabular import Cell, Table
from evomind.lab.storage.series import Comparison, Series

#: COCO's targets: distances from the optimum.
_PRECISIONS = 10 ** np.linspace(2, -8, 51)
#: On bits: how far each target lies below the best value, as a share of that.
_SHORTFALLS = np.linspace(0.45, 0, 10)
_TARGETS = {
    "bbob": "51 targets, from 100 to 1e-8 above its optimum",
    "pbo": "10 targets, from 55% to 100% of its optimum, or else of the best value found",
}
#: Shares are worked out at these budgets, 20 to a decade.
_BUDGETS = np.unique(np.round(10 ** np.linspace(0, 10, 201)))


def suite_function(series: Series) -> Mapping[str, Any] | None:
    """The `suite`, `number`, `name` and `optimum` of the runs' function, if it is `ioh`'s."""
    return series.settings["definition"].get("ioh") if series.kind == "problem" else None


def hitting_times(series: Series, targets: Floats) -> Floats:
    """A row for each run, with the evaluation that first reached each target, or infinity."""
    sign, rows = 1 if series.settings["maximize"] else -1, []
    for block in series.blocks("improvements"):
        for text in block["improvements"]:
            evaluations, values = np.reshape(json.loads(text), (-1, 2)).T
            first = np.searchsorted(sign * values, sign * targets)
            rows.append(np.append(evaluations, math.inf)[first])
    return np.array(rows)


@dataclass(frozen=True)
class TargetShares:
    """The share of all pairs of a run and a target that each contender reached within a budget."""

    suite: str
    functions: int
    budgets: tuple[int, ...]
    shares: Mapping[str, tuple[float, ...]]  #: by contender, and then for each budget

    @property
    def title(self) -> str:
        """What the shares are taken over."""
        return f"{self.functions} problems of {self.suite.upper()}"

    @property
    def method(self) -> str:
        """Which targets there are."""
        return f"Each problem counts alike, and has {_TARGETS[self.suite]}."

    @property
    def table(self) -> Table:
        """The shares at each power of ten and at the end, with the highest last share first."""
        shown = [p for p, n in enumerate(self.budgets[:-1]) if n > 10 and math.log10(n) % 1 == 0]
        shown.append(len(self.budgets) - 1)
        rows = [
            [label, *(Cell(f"{shares[place]:.1%}", shares[place]) for place in shown)]
            for label, shares in sorted(self.shares.items(), key=lambda pair: -pair[1][-1])
        ]
        caption = f"Share of the targets reached within so many evaluations, on {self.title}"
        headers = ["solver", *(f"{self.budgets[place]:,}" for place in shown)]
        return Table(caption, headers, rows, notes=[self.method])


def target_shares(comparisons: Iterable[Comparison]) -> tuple[TargetShares, ...]:
    """The shares of each set of contenders that met on two or more problems of one suite."""
    groups = defaultdict[tuple[str, tuple[str, ...]], dict[str, list[Series]]](dict)
    for series in (comparison.series for comparison in comparisons):
        if (function := suite_function(series[0])) and all(one.runs for one in series):
            subjects = groups[function["suite"], tuple(one.label for one in series)]
            subjects.setdefault(series[0].declared.subject, []).extend(series)
    return tuple(
        _shares(suite, list(subjects.values()))
        for (suite, _), subjects in groups.items()
        if len(subjects) > 1
    )


def _shares(suite: str, problems: Sequence[Sequence[Series]]) -> TargetShares:
    longest = max(int(one.column("evaluations").max()) for each in problems for one in each)
    budgets = np.append(_BUDGETS[longest > _BUDGETS], longest)
    totals = defaultdict[str, Any](float)
    for series in problems:
        targets, times = _targets(series), defaultdict(list)
        for one in series:  # further seeds are further runs on the same problem
            times[one.label].append(hitting_times(one, targets))
        for label, parts in times.items():
            hits = np.sort(np.concatenate(parts), axis=None)
            totals[label] += np.searchsorted(hits, budgets, "right") / len(hits)
    shares = {label: tuple((total / len(problems)).tolist()) for label, total in totals.items()}
    return TargetShares(suite, len(problems), tuple(map(int, budgets)), shares)


def _targets(series: Sequence[Series]) -> Floats:
    if not series[0].settings["maximize"]:
        return _PRECISIONS
    top = series[0].settings["definition"]["ioh"]["optimum"]
    if top is None:
        top = max(one.column("best").max() for one in series)
    return np.asarray(top - abs(top) * _SHORTFALLS)
