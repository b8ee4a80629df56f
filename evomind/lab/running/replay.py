"""Replaying a little of each kept series, before anything is added to it or answered from it.

Settings and digests cannot see a data file, a library or evomind's own source. Results can.
"""

import logging
import zlib
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np

from evomind.core.errors import InputError
from evomind.core.software import stamp
from evomind.lab.columns import Columns, count_rows
from evomind.lab.running.forecast import Forecast
from evomind.lab.running.runner import Order, Runner
from evomind.lab.running.workers import Workers
from evomind.lab.storage.folder import installed_versions
from evomind.lab.storage.identity import stamps_in
from evomind.lab.storage.store import Store

_MOST_RUNS = 16
_UNTIMED_RUNS = 4
_REPLAY_SECONDS = 0.05  # for each series, although one run is replayed however long it takes
_COSTLY_SECONDS = 2.0  # a longer run gets a witness
_WITNESS_SECONDS = 0.5
_FEWEST_EVALUATIONS = 3
_DENSE_GENERATIONS = 200
_TIMING = "seconds"
_NOISE = "%s has noise that no seed repeats, so only edits to its code can be noticed."

#: A checksum for each column of some runs.
Outcome = dict[str, int]

_log = logging.getLogger(__name__)


class ReplayingRunner(Runner):
    """Fills orders only on top of runs that it can repeat.

    Where a run is costly, the folder keeps a witness: the outcome of a far shorter run. That
    stands in for the kept runs for as long as the software is the same.
    """

    def __init__(self, store: Store, workers: Workers, forecast: Forecast) -> None:
        super().__init__(store, workers, forecast)
        self._kept = store.notes("run/")
        self._stamps = list(stamps_in(self._kept.get("identity")))
        self._checked: set[str] = set()
        self._is_noisy = False

    def fill(self, orders: Sequence[Order], *, in_turn: bool = False) -> None:
        self.check(orders)
        super().fill(orders, in_turn=in_turn)

    def check(self, orders: Iterable[Order]) -> None:
        """Raise `InputError` unless what the folder holds of these orders would come out again."""
        for order in orders:
            if self.store.path and order.name not in self._checked:
                self._checked.add(order.name)
                if self.store.count(order.name):
                    self._replay(order)

    def _began(self, order: Order, seconds: float) -> None:
        if self.store.path and seconds > _COSTLY_SECONDS:
            self.store.commit()
            self._keep_witness(order)

    def _replay(self, order: Order) -> None:
        witness = self.store.notes(_witness_key(order)).get("", {})
        has_witness = witness.get("software") == _software()
        if has_witness and (short := _shortened(order, witness["evaluations"])):
            sample, kept = short, witness["outcome"]
        else:
            sample = replace(order, runs=self._affordable_runs(order))
            kept = _outcome(self.store, sample)
        if _differ(kept, again := self._play_apart(sample)):
            if not _differ(again, self._play_apart(sample)):
                raise self._refusal(order, f"now gives other results; {self._likely_cause()}")
            if any(each.get("digests") != stamp()["digests"] for each in self._stamps):
                raise self._refusal(
                    order,
                    "has noise that no seed repeats, and its digests are of other software",
                )
            if not self._is_noisy:
                _log.warning(_NOISE, order.task.label)
            self._is_noisy = True
        if not has_witness:
            self._keep_witness(order)

    def _affordable_runs(self, order: Order) -> int:
        most = min(self.store.count(order.name), _MOST_RUNS)
        timings = _first_runs(self.store, order.name, most).get(_TIMING)
        if timings is None:
            return min(most, _UNTIMED_RUNS)
        if timings[0] > _COSTLY_SECONDS:
            _log.info("Replaying a run of %s, which took %.0f s.", order.task.label, timings[0])
        return max(1, int(np.count_nonzero(np.cumsum(timings) <= _REPLAY_SECONDS)))

    def _keep_witness(self, order: Order) -> None:
        first = _first_runs(self.store, order.name, 1)
        if not {_TIMING, "evaluations"} <= first.keys() or first[_TIMING][0] <= _COSTLY_SECONDS:
            return
        spent = int(first["evaluations"][0])
        evaluations = max(int(spent * _WITNESS_SECONDS / first[_TIMING][0]), _FEWEST_EVALUATIONS)
        with suppress(InputError):  # the solver cannot work with so few, and so has no witness
            if short := _shortened(order, evaluations):
                witness = {"evaluations": evaluations, "outcome": self._play_apart(short)}
                self.store.note(_witness_key(order), {**witness, "software": _software()})

    def _play_apart(self, order: Order) -> Outcome:
        runner = Runner(Store(), self._workers, Forecast())
        runner.fill([order])
        return _outcome(runner.store, order)

    def _likely_cause(self) -> str:
        kept, now = self._kept.get("versions", {}), installed_versions()
        latest = {name: numbers.split(", ")[-1] for name, numbers in kept.items()}
        causes = [
            f"{name} went from {latest[name]} to {now[name]}"
            for name in now
            if latest.get(name, now[name]) != now[name]
        ]
        if any(each.get("code") != stamp()["code"] for each in self._stamps):
            causes.append("evomind's own code has changed")
        return ", and ".join(causes) or "a file or a value that your code reads may have changed"

    def _refusal(self, order: Order, finding: str) -> InputError:
        self.store.discard()
        return InputError(
            f"{self.store.path and self.store.path.parent} holds a different run "
            f"({order.task.label} {finding}); choose another folder. "
            "report, plot, export and compare still read this one"
        )


def _witness_key(order: Order) -> str:
    return f"witness/{order.name}"


def _software() -> Mapping[str, str]:
    return {**installed_versions(), "code": stamp()["code"]}


def _shortened(order: Order, evaluations: int) -> Order | None:
    task = order.task.shortened(evaluations)
    return None if task is None else replace(order, task=task, runs=1, trace=1)


def _first_runs(store: Store, series: str, runs: int) -> Columns:
    """With the columns that all of them have."""
    chunks: list[Columns] = []
    for chunk in store.chunks(series, "results", ()):
        chunks.append(chunk)
        if sum(map(count_rows, chunks)) >= runs:
            break
    names = [name for name in chunks[0] if all(name in chunk for chunk in chunks)]
    return {name: np.concatenate([chunk[name] for chunk in chunks])[:runs] for name in names}


def _outcome(store: Store, order: Order) -> Outcome:
    columns = dict(_first_runs(store, order.name, order.runs))
    for name in (_TIMING, "compiled", "cache_hits"):  # how a run was made is no part of its outcome
        columns.pop(name, None)
    # The mean of each generation depends on every code in it, and not only on the best. Releases
    # differ in how they thin a long curve out, and in the point at which a run is cut short.
    curves = next(store.chunks(order.name, "traces", ("run", "generation", "mean")), {})
    if "mean" in curves:
        means = curves["mean"][(curves["run"] == 0) & (curves["generation"] <= _DENSE_GENERATIONS)]
        columns["curve"] = means[: max(len(means) - 1, 1)]
    return {name: _checksum(values.tolist()) for name, values in columns.items()}


def _checksum(values: list[Any]) -> int:
    """Another processor may round a sum differently, so the last digits do not count."""
    texts = (f"{value + 0.0:.10g}" if type(value) is float else str(value) for value in values)
    return zlib.crc32(" ".join(texts).encode(errors="backslashreplace"))


def _differ(one: Outcome, other: Outcome) -> bool:
    return any(one[name] != other[name] for name in one.keys() & other.keys())
