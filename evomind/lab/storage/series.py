"""Stored results as records: one task's runs, and several tasks that met the same problems."""

import functools
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from evomind.core.errors import unknown
from evomind.lab.columns import Columns, column_or_nan, count_rows, join_columns
from evomind.lab.kind import Kind, Measure, kind_named
from evomind.lab.storage.store import Store

if TYPE_CHECKING:
    import pandas as pd

_BLOCK_RUNS = 16_384
#: Columns that not every task or release has kept. Where one is asked for in vain, it reads as NaN.
_OPTIONAL = ("compiled", "rechecks", "noisy", "cache_hits")


@dataclass(frozen=True)
class Series:
    """One task's runs, as far as they had got when this was read. The columns stay on disk."""

    kind: str
    label: str  #: the contender's short name if it was given one, or else its full label
    settings: Mapping[str, Any]  #: the task's identity
    runs: int  #: how many are finished
    planned: int
    exact: bool  #: the runs cover every case and owe nothing to chance
    _store: Store = field(repr=False, compare=False)
    _name: str = field(repr=False, compare=False)
    #: The name of the estimate by which the adjusted columns remove luck, or None without those.
    adjustment: str | None = field(default=None, repr=False)
    #: The contender's name with every key that was set, in the form that `--solver` takes.
    full_label: str = field(default="", repr=False)
    #: For each time that a command added runs, when that was and its first run, if that is known.
    sittings: Sequence[tuple[float, int]] = field(default=(), repr=False, compare=False)
    #: Adjusted columns that the store lacks and that have been worked out, by their first run.
    _worked_out: dict[int, Columns] = field(default_factory=dict, repr=False, compare=False)

    @classmethod
    def read(
        cls, store: Store, name: str, kind: str, task: Mapping[str, Any], planned: int
    ) -> "Series":
        """Up to `planned` runs of the series `name`, whose task gave the description `task`."""
        runs = min(store.count(name), planned)
        label, exact = task.get("alias") or task["label"], runs == task["census"]
        known = kind, label, task["settings"], runs, planned, exact
        return cls(*known, store, name, task.get("adjustment"), task["label"])

    @functools.cached_property
    def declared(self) -> Kind:
        """What the kind declares for these runs."""
        return kind_named(self.kind)(self.settings)

    @functools.cached_property
    def memo(self) -> dict[object, Any]:
        """What `statistics` has worked out of exactly these runs."""
        return {}

    @property
    def measures(self) -> tuple[Measure, ...]:
        """The columns that runs are compared by, the decisive one first."""
        return self.declared.measures

    @property
    def finished(self) -> bool:
        """Whether every planned run is there."""
        return self.runs == self.planned

    def head(self, runs: int) -> "Series":
        """The first `runs` runs."""
        return self if runs >= self.runs else replace(self, runs=runs, planned=runs, exact=False)

    def blocks(self, *names: str) -> Iterator[Columns]:
        """The named columns, or all, in blocks of a fixed number of runs, so memory stays flat.

        The blocks of two series line up, and do not depend on how the work was split.
        """
        chunks = self._chunks(names)
        held: list[Columns] = []
        for start in range(0, self.runs, _BLOCK_RUNS):
            size = min(_BLOCK_RUNS, self.runs - start)
            rows = sum(map(count_rows, held))
            while rows < size:
                if (chunk := next(chunks, None)) is None:
                    raise self._store.damaged("runs are missing")
                held.append(chunk)
                rows += count_rows(chunk)
            joined = join_columns(held)
            held = [{name: values[size:] for name, values in joined.items()}]
            yield {name: values[:size] for name, values in joined.items()}

    def columns(self, *names: str) -> Columns:
        """The named columns, or all, in memory."""
        return join_columns(list(self.blocks(*names))) or {name: np.empty(0) for name in names}

    def to_frame(self) -> "pd.DataFrame":
        """A pandas frame with a row for each run."""
        import pandas as pd  # slow to import

        return pd.DataFrame(dict(self.columns())).rename_axis("run").reset_index()

    def column(self, name: str) -> NDArray[Any]:
        """One column in memory."""
        return self.columns(name)[name]

    def trace_blocks(self) -> Iterator[Columns]:
        """The convergence curves, some whole runs at a time."""
        for chunk in self._store.chunks(self._name, "traces", ()):
            wanted = chunk["run"] < self.runs
            if not wanted.any():
                return
            yield {name: values[wanted] for name, values in chunk.items()}

    def traces(self) -> Columns:
        """The convergence curves in memory; without any, an empty mapping."""
        return join_columns(list(self.trace_blocks()))

    def _chunks(self, names: Sequence[str]) -> Iterator[Columns]:
        """The stored chunks, with the columns filled in that were not played at the time."""
        adjusted = [each.adjusted for each in self.measures if each.adjusted]
        # A measure that an earlier release did not take reads as NaN.
        late = [*(adjusted if self.adjustment else ()), *(each.name for each in self.measures)]
        whole = self._stored(())  # read only as far as a chunk needs working out
        for start, chunk in self._stored(names and ("solved", *names)):
            wanted = names or list(dict.fromkeys([*(n for n in chunk if n not in adjusted), *late]))
            if self.adjustment and (set(adjusted) & set(wanted)) - set(chunk):
                chunk = {**chunk, **self._adjusted(start, count_rows(chunk), whole)}
            if missing := [name for name in wanted if name not in (*chunk, *late, *_OPTIONAL)]:
                raise unknown("column", missing[0], self.head(1).columns())
            yield {name: column_or_nan(chunk, name) for name in wanted}

    def _stored(self, names: Sequence[str]) -> Iterator[tuple[int, Columns]]:
        """The chunks as they were kept, each with its first run."""
        start = 0
        for chunk in self._store.chunks(self._name, "results", names):
            yield start, chunk
            start += count_rows(chunk)

    def _adjusted(self, start: int, runs: int, whole: Iterator[tuple[int, Columns]]) -> Columns:
        """The adjusted columns of a chunk that was kept without them."""
        if self.exact:  # the runs differ by nothing but luck, and its sum is known to be zero
            return {name: np.full(runs, mean) for name, mean in self._exact_means.items()}
        if self.runs < self.declared.luck.fewest_runs:
            return {}
        if start not in self._worked_out:
            chunk = next(chunk for first, chunk in whole if first == start)
            self._worked_out[start] = self.declared.luck.adjust(chunk)
        return self._worked_out[start]

    @functools.cached_property
    def _exact_means(self) -> dict[str, float]:
        if not all(block["solved"].all() for block in self.blocks("solved")):
            return {}
        return {
            each.adjusted: sum(int(b[each.name].sum()) for b in self.blocks(each.name)) / self.runs
            for each in self.measures
            if each.adjusted
        }


@dataclass(frozen=True)
class Comparison:
    """Tasks of one kind that met the same problems, run for run."""

    kind: str
    name: str  #: a heading, such as the game's name
    seed: int
    runs: int  #: planned, for each series
    series: tuple[Series, ...]

    def __post_init__(self) -> None:
        vars(self)["series"] = self.series[0].declared.together(self.series)  # it is frozen

    @property
    def finished(self) -> bool:
        """Whether every planned run is there."""
        return all(series.finished for series in self.series)
