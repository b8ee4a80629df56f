"""Contenders that met the same games or problems, with what their results say together."""

import functools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Self, overload

from evomind.core.tabular import Row, Table, Tabular
from evomind.lab.analysis.factors import FactorEffect, factor_effects
from evomind.lab.analysis.measures import Contrast, contrasts
from evomind.lab.analysis.settings import find_grids
from evomind.lab.results.result import Result, result_rows, results_of
from evomind.lab.results.tables import difference_tables, factor_tables, mean_tables
from evomind.lab.storage.series import Comparison


class ResultSequence(Tabular, Sequence[Result]):
    """A record that can be indexed and unpacked as its `results`."""

    @overload
    def __getitem__(self, index: int) -> Result: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[Result]: ...
    def __getitem__(self, index: int | slice) -> Result | Sequence[Result]:
        return self._results()[index]

    def __iter__(self) -> Iterator[Result]:
        return iter(self._results())

    def __len__(self) -> int:
        return len(self._results())

    def __bool__(self) -> bool:
        return True

    def _results(self) -> Sequence[Result]:
        raise NotImplementedError


@dataclass(frozen=True)
class Benchmark(ResultSequence):
    """Contenders that met the same cases, run for run: a sequence of their results, in order."""

    name: str  #: the game's or the problem's, unless an experiment file gave another
    seed: int
    results: tuple[Result, ...]
    comparison: Comparison = field(repr=False, compare=False)  #: the raw series
    #: Each contender's differences from the first, in every measure that can be tested.
    contrasts: tuple[Contrast, ...] = field(repr=False, compare=False)

    @classmethod
    def of(cls, comparison: Comparison) -> Self:
        """The statistics of the runs that are there."""
        tested = tuple(contrasts(comparison.series))
        results = tuple(results_of(comparison.series, tested))
        return cls(comparison.name, comparison.seed, results, comparison, tested)

    @property
    def finished(self) -> bool:
        """Whether every planned run is there."""
        return self.comparison.finished

    @property
    def game(self) -> str:
        """The name of the game or the problem."""
        return self.comparison.series[0].declared.subject

    problem = game

    @functools.cached_property
    def factors(self) -> tuple[FactorEffect, ...]:
        """If the contenders form a grid, what each factor and each pair does to each measure."""
        return factor_effects(*find_grids(self.comparison.series))

    @property
    def is_grid(self) -> bool:
        """Two contenders are a plain comparison, and a difference says more about them."""
        return len(self) > 2 and bool(self.factors)

    @property
    def tables(self) -> list[Table]:
        """The means, the differences that decide, and a grid's effects on what decides."""
        return self.all_tables(deciding=True)

    def all_tables(self, *, deciding: bool = False) -> list[Table]:
        """Those with the tests of every other measure too, as a report holds them."""
        series = self.comparison.series
        if not series[0].measures:
            return []
        shown = [each for each in self.contrasts if each.decides or not deciding]
        effects = self.factors if self.is_grid else ()
        return [
            *mean_tables(self.name, self.seed, self.results),
            *difference_tables(self.name, series, shown if series[0].declared.has_merit else ()),
            *factor_tables(self.name, effects, deciding=deciding),
        ]

    def _results(self) -> Sequence[Result]:
        return self.results

    def _rows(self) -> list[Row]:
        return result_rows(self.results)
