"""Our runs on PBO functions, ranked among the published ones."""

import itertools
import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass
from statistics import fmean

import numpy as np

from evomind.core.errors import InputError
from evomind.core.tabular import Cell, Row, Table, Tabular, cells_of
from evomind.lab.analysis.target_shares import hitting_times, suite_function
from evomind.lab.published.runs import BUDGET, FUNCTIONS, LENGTH, SOURCE, Runs, published_runs
from evomind.lab.results.result import Result
from evomind.lab.storage.series import Series
from evomind.problems.problem import Problem

_CREDIT = (
    f"The published runs are those of {SOURCE}, from IOHanalyzer: only 11 of each algorithm, on "
    f"instance 1, with up to {BUDGET:,} evaluations. So few runs leave the order of close "
    "neighbors to chance."
)
_NOTHING_PUBLISHED = (
    f"published runs exist for functions 1 to {FUNCTIONS} of PBO with {LENGTH} bits; "
    "run --problem ioh:suite=pbo, or one such as ioh:suite=pbo,function=19"
)
_PRINTED = 1 - 1e-6  # the published targets have seven digits


@dataclass(frozen=True, slots=True)
class Placing:
    """How one algorithm did on one problem, toward the best value that a published run reached."""

    problem: str
    function: str
    target: float
    algorithm: str
    published: bool
    runs: int
    reached: int
    #: The evaluations of all runs until they reached the target or ended, for each that reached it.
    expected_evaluations: float
    mean_best: float
    rank: float  #: by the expected evaluations, and where those are infinite by the mean best


@dataclass(frozen=True)
class Standing(Tabular):
    """Your algorithms among the published ones: a `Placing` for each on each problem."""

    rows: tuple[Placing, ...]

    @property
    def tables(self) -> list[Table]:
        """A table for each problem, and the mean ranks on those that the same algorithms met."""
        problems = [list(rows) for _, rows in itertools.groupby(self.rows, lambda row: row.problem)]
        alike = defaultdict(list)
        for rows in problems:
            alike[frozenset(row.algorithm for row in rows if not row.published)].append(rows)
        overall = [_overall(group) for group in alike.values() if len(group) > 1]
        return [_table(rows, [_CREDIT] * (not overall)) for rows in problems] + overall

    def _rows(self) -> list[Row]:
        return [asdict(row) for row in self.rows]


def compare_published(results: Iterable[Result]) -> Standing:
    """Rank runs on PBO functions among those of twelve published algorithms.

    Args:
        results: A benchmark or a kept run on `ioh:suite=pbo`, with 100 bits. Results on other
            problems are left out.

    Returns:
        Each algorithm's expected evaluations to the best published value, and its rank.

    Example:
        >>> results = evomind.benchmark("ioh:suite=pbo,function=1", "rls", runs=11)
        >>> len(evomind.compare_published(results).rows)
        13
    """
    problems = defaultdict[str, list[Series]](list)
    for series in (result.series for result in results):
        if series.runs and _has_published(suite_function(series), series.settings):
            problems[series.declared.subject].append(series)
    if not problems:
        raise InputError(_NOTHING_PUBLISHED)
    return Standing(tuple(row for name, each in problems.items() for row in _placings(name, each)))


def check_published(subjects: Iterable[object]) -> None:
    """Refuse, before any run, problems of which none could be compared."""
    definitions = [each.identity for each in subjects if isinstance(each, Problem)]
    if not [keys for keys in definitions if _has_published(keys.get("ioh"), keys)]:
        raise InputError(_NOTHING_PUBLISHED)


def _has_published(function: Mapping | None, keys: Mapping) -> bool:  # type: ignore[type-arg]
    if not function or function["suite"] != "pbo" or function["number"] > FUNCTIONS:
        return False
    target = next(iter(published_runs(function["number"]).values())).target
    if keys["length"] == LENGTH and keys["target"] is not None and keys["target"] < target:
        raise InputError(
            f"runs that stop at {keys['target']:g} cannot be compared with the published runs on "
            f"function {function['number']}, which go on to {target}; raise or drop the target"
        )
    return bool(keys["length"] == LENGTH)


def _placings(problem: str, series: Sequence[Series]) -> Iterator[Placing]:
    function = series[0].settings["definition"]["ioh"]
    theirs = published_runs(function["number"])
    target = next(iter(theirs.values())).target
    entries = [(name, True, runs) for name, runs in theirs.items()]
    for label in dict.fromkeys(one.label for one in series):
        entries.append((label, False, _runs([one for one in series if one.label == label], target)))
    order = sorted(_merit(runs) for _, _, runs in entries)
    for name, is_published, runs in sorted(entries, key=lambda entry: _merit(entry[2])):
        yield Placing(
            problem=problem,
            function=f"F{function['number']} {function['name']}",
            target=target,
            algorithm=name,
            published=is_published,
            runs=len(runs.hits) + len(runs.misses),
            reached=len(runs.hits),
            expected_evaluations=_merit(runs)[0],
            mean_best=runs.mean_best,
            rank=order.index(_merit(runs)) + (order.count(_merit(runs)) + 1) / 2,
        )


def _runs(series: Sequence[Series], target: float) -> Runs:
    times = np.concatenate([hitting_times(one, np.array([target * _PRINTED])) for one in series])
    spent, best = (
        np.concatenate([one.column(c) for one in series]) for c in ("evaluations", "best")
    )
    is_hit = np.isfinite(times[:, 0])
    return Runs(target, times[is_hit, 0].tolist(), spent[~is_hit].tolist(), float(best.mean()))


def _merit(runs: Runs) -> tuple[float, float]:
    """Lower is better."""
    expected = (sum(runs.hits) + sum(runs.misses)) / len(runs.hits) if runs.hits else math.inf
    return expected, -round(runs.mean_best, 4)


def _table(rows: Sequence[Placing], notes: Sequence[str]) -> Table:
    cells = [
        [
            *_names(row),
            Cell(f"{row.rank:g}", row.rank),
            f"{row.reached:,}/{row.runs:,}",
            Cell(f"{cost:,.0f}" if row.reached else "never", cost),
            best,
        ]
        for row, best in zip(rows, cells_of([row.mean_best for row in rows]), strict=True)
        for cost in [row.expected_evaluations]
    ]
    caption = f"{rows[0].function}: reaching {rows[0].target:.7g}, the best published value"
    headers = ["algorithm", "runs by", "rank", "reached", "expected evaluations", "mean best"]
    return Table(caption, headers, cells, left=(0, 1), notes=notes)


def _overall(problems: Sequence[Sequence[Placing]]) -> Table:
    placings = defaultdict(list)
    for row in itertools.chain(*problems):
        placings[row.algorithm, row.published].append(row)
    ranks = {key: fmean(row.rank for row in rows) for key, rows in placings.items()}
    cells = [
        [
            *_names(rows[0]),
            Cell(f"{ranks[key]:.2f}", ranks[key]),
            str(sum(row.rank == 1 for row in rows)),
            f"{sum(row.reached > 0 for row in rows)}/{len(rows)}",
        ]
        for key, rows in sorted(placings.items(), key=lambda pair: ranks[pair[0]])
    ]
    headers = ["algorithm", "runs by", "mean rank", "first places", "reached in some run"]
    caption = f"Among the published algorithms, on {len(problems)} problems of PBO"
    return Table(caption, headers, cells, left=(0, 1), notes=[_CREDIT])


def _names(row: Placing) -> list[str]:
    source = "published" if row.published else "you"
    return [Cell(row.algorithm, row.algorithm, bold=not row.published), source]
