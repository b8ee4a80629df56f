"""Reading a kept run back as results."""

import functools
from collections.abc import Sequence
from dataclasses import dataclass

from evomind.core.tabular import Row, Table, Tabular
from evomind.core.textfile import PathLike
from evomind.lab.analysis.factors import FactorEffect
from evomind.lab.analysis.ranks import Ranking, rankings
from evomind.lab.analysis.standing import TargetShares, target_shares
from evomind.lab.contents import RunContents, read_contents
from evomind.lab.results.benchmark import Benchmark, ResultSequence
from evomind.lab.results.result import Result, result_rows
from evomind.lab.results.tables import ranking_table
from evomind.lab.storage.folder import read_folder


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
class KeptRun(RunContents, ResultSequence):
    """Everything that one command produced, as far as it had got when this was read.

    As a sequence, it is its `results`.
    """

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
    return KeptRun(**vars(read_contents(read_folder(folder))))
