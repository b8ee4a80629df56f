"""Reading a kept run back as results, of whatever kind, finished or not."""

import functools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from evomind.core.errors import InputError
from evomind.core.tabular import Row, Table, Tabular
from evomind.core.textfile import PathLike
from evomind.lab.analysis.factors import FactorEffect
from evomind.lab.analysis.ranks import Ranking, rankings
from evomind.lab.analysis.target_shares import TargetShares, target_shares
from evomind.lab.kind import kind_named
from evomind.lab.results.benchmark import Benchmark, ResultSequence
from evomind.lab.results.result import Result, result_rows
from evomind.lab.results.tables import ranking_table
from evomind.lab.running.plans import ADJUSTMENTS_NOTE, LINEUP_NOTE, SITTINGS_NOTE
from evomind.lab.storage.folder import read_folder
from evomind.lab.storage.series import Comparison, Series
from evomind.lab.storage.store import Store
from evomind.lab.studies.results import Study, read_study


class _Results(tuple[Result, ...], Tabular):
    """The results of several benchmarks, which are a table too."""

    __str__ = Tabular.__str__
    benchmarks: Sequence[Benchmark]

    @property
    def tables(self) -> list[Table]:
        return [table for benchmark in self.benchmarks for table in benchmark.tables]

    def _rows(self) -> list[Row]:
        return result_rows(self)


@dataclass(frozen=True)
class KeptRun(ResultSequence):
    """Everything that one command produced, as far as it had got when this was read.

    As a sequence, it is its `results`.
    """

    folder: Path | None
    command: str  #: repeats the run, unless it is `unrepeatable`
    source: str | None = field(repr=False)  #: the text of the experiment file, if there was one
    versions: Mapping[str, str] = field(repr=False)
    settings: tuple[Mapping[str, Any], ...] = field(repr=False)  #: of each part, fully resolved
    comparisons: tuple[Comparison, ...] = field(repr=False)  #: of every kind, as raw series
    studies: tuple[Study, ...] = field(repr=False)
    #: Why no command can repeat the run, as when a solver exists only in a Python session.
    unrepeatable: str | None = field(default=None, repr=False)

    @property
    def finished(self) -> bool:
        """Whether every planned run is there."""
        parts: tuple[Comparison | Study, ...] = (*self.comparisons, *self.studies)
        return all(part.finished for part in parts)

    @functools.cached_property
    def records(self) -> tuple[Benchmark, ...]:
        """The comparisons of every kind."""
        return tuple(map(Benchmark.of, self.comparisons))

    @property
    def benchmarks(self) -> tuple[Benchmark, ...]:
        """The comparisons of solvers: one for each game, and then one for each problem."""
        return *self._of_kind("game"), *self._of_kind("problem", "front")

    @property
    def sweeps(self) -> tuple[Benchmark, ...]:
        """The comparisons of number-baseball GAs."""
        return self._of_kind("baseball")

    @property
    def fallout_benchmarks(self) -> tuple[Benchmark, ...]:
        """The comparisons of Fallout strategies."""
        games = self._of_kind("game")
        return tuple(each for each in games if each[0].series.settings["secrets"] == "terminals")

    @property
    def selections(self) -> tuple[Benchmark, ...]:
        """The comparisons of selection operators."""
        return self._of_kind("selection")

    @functools.cached_property
    def results(self) -> tuple[Result, ...]:
        """The results of all benchmarks, one after another."""
        results = _Results(result for benchmark in self.benchmarks for result in benchmark)
        results.benchmarks = self.benchmarks
        return results

    @property
    def factors(self) -> tuple[FactorEffect, ...]:
        """The effects in every comparison whose contenders form a grid, one after another."""
        return tuple(effect for record in self.records for effect in record.factors)

    @functools.cached_property
    def rankings(self) -> tuple[Ranking, ...]:
        """The ranks of each set of contenders that met on several boards or problems."""
        return rankings(self.comparisons)

    @functools.cached_property
    def target_shares(self) -> tuple[TargetShares, ...]:
        """For each `ioh` suite, the share of its targets that each contender reached, and when."""
        return target_shares(self.comparisons)

    @property
    def tables(self) -> list[Table]:
        """Those of every part, and the ranks across them."""
        parts: list[Tabular] = [*self.records, *self.studies]
        across = *map(ranking_table, self.rankings), *(each.table for each in self.target_shares)
        return [*(table for part in parts for table in part.tables), *across]

    def _of_kind(self, *kinds: str) -> tuple[Benchmark, ...]:
        return tuple(each for each in self.records if each.comparison.kind in kinds)

    def _results(self) -> Sequence[Result]:
        return self.results

    def _rows(self) -> list[Row]:
        """A row per result of every comparison, or in a run of studies alone, per trial."""
        if not self.comparisons:
            return [{"part": each.name, **row} for each in self.studies for row in each._rows()]
        parts = [{"part": each.name, "seed": each.seed} for each in self.records for _ in each]
        rows = result_rows([result for each in self.records for result in each])
        return [{**part, **row} for part, row in zip(parts, rows, strict=True)]


def load(folder: PathLike) -> KeptRun:
    """Read the `--out` folder of a run, which may be unfinished or still running.

    Args:
        folder: The folder that the run was kept in.

    Returns:
        The run's records. Their columns stay on disk until they are asked for.

    Example:
        >>> import evomind
        >>> _ = evomind.benchmark("3x3", "swaszek", runs=5, out="five")
        >>> evomind.load("five").results[0].runs
        5
    """
    return read_run(read_folder(folder))


def read_run(store: Store, request: Mapping[str, Any] | None = None) -> KeptRun:
    """The records in a store: all of them, or as many as `request` asked for."""
    notes = store.notes("run/")
    folder = store.path.parent if store.path else None
    if (request := request or notes.get("request")) is None:
        raise InputError(f"{folder} holds no benchmark, sweep or study")
    comparisons, studies = [], []
    try:
        parts = notes["identity"]["parts"]
        for place, (part, size) in enumerate(zip(parts, request["sizes"], strict=True)):
            if part["type"] == "study":
                studies.append(read_study(store, f"{place}/", part, size))
            else:
                comparisons.append(_read_comparison(store, f"{place}/", part, size))
        return KeptRun(
            folder=folder,
            command=request["command"],
            source=request["source"],
            versions=notes["versions"],
            settings=tuple(parts),
            comparisons=tuple(comparisons),
            studies=tuple(studies),
            unrepeatable=request.get("unrepeatable") or _lacks_secrets(request["command"]),
        )
    except KeyError as error:
        raise store.damaged(f"it lacks {error}") from None


def _lacks_secrets(command: str) -> str | None:
    """Every release has written this placeholder for secrets that came from no file."""
    if "--secrets FILE " not in f"{command} ":
        return None
    return "its secrets were a list in Python; in place of FILE, give this folder's games.csv"


def _read_comparison(store: Store, prefix: str, part: Mapping[str, Any], runs: int) -> Comparison:
    tasks = part["contenders"]
    adjustments = store.notes(f"{prefix}{ADJUSTMENTS_NOTE}").get("")
    if adjustments is None:  # kept by 0.1.0, so luck is worked out from what was played
        adjustments = [kind_named(part["kind"])(task["settings"]).luck.estimate for task in tasks]
    lineup = store.notes(f"{prefix}{LINEUP_NOTE}").get("") or enumerate([None] * len(tasks))
    sittings, series = store.notes(f"{prefix}{SITTINGS_NOTE}").get("", {}), []
    for place, alias in lineup:
        task = {**tasks[place], "adjustment": adjustments[place], "alias": alias}
        one = Series.read(store, f"{prefix}{place}", part["kind"], task, runs)
        series.append(replace(one, sittings=sittings.get(str(place), ())))
    return Comparison(part["kind"], part["name"], part["seed"], runs, tuple(series))
