"""Setting kept runs beside each other, game for game."""

import logging
import os
import shlex
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from evomind.core.errors import InputError, quote
from evomind.core.textfile import PathLike
from evomind.lab.loading import KeptRun, load
from evomind.lab.results.benchmark import Benchmark
from evomind.lab.storage.series import Comparison

_log = logging.getLogger(__name__)


class _Side(NamedTuple):
    name: str
    comparisons: Sequence[Comparison]
    run: KeptRun | None


def compare(*runs: KeptRun | Benchmark | PathLike) -> KeptRun:
    """Compare the contenders of several runs as if they had been one, without playing again.

    Runs with the same seed meet the same secrets, so their differences are paired. Where they
    differ in length, the games that all of them have played count.

    Args:
        *runs: Two or more kept runs, their folders, or results such as a `Benchmark`.

    Returns:
        A run with one comparison for each board or problem that all of them share. Differences
        are from the first run's first contender.

    Example:
        >>> before = evomind.benchmark("3x4", "swaszek", runs=20)
        >>> after = evomind.benchmark("3x4", "knuth", runs=30)
        >>> evomind.compare(before, after).results[1].difference.pairs
        20
    """
    if len(runs) < 2:
        raise InputError("compare takes two or more runs")
    sides = _named([_side(run, number) for number, run in enumerate(runs, 1)])
    merged = tuple(_merge(sides))
    kept = [side.run for side in sides if side.run]
    folders = [str(run.folder) for run in kept if run.folder]
    return KeptRun(
        folder=None,
        command=shlex.join(["evomind", "compare", *folders]),
        source=None,
        versions=kept[0].versions if kept else {},
        settings=tuple(map(_settings, merged)),
        comparisons=merged,
        studies=(),
        unrepeatable="it compares runs that were kept apart; repeat each of them",
    )


def _side(run: object, number: int) -> _Side:
    if isinstance(run, Benchmark):
        return _Side(f"run {number}", [run.comparison], None)
    if isinstance(run, str | os.PathLike):
        run = load(run)
    if not isinstance(run, KeptRun):
        raise InputError(f"cannot compare {quote(run)}; give a kept run, its folder or a benchmark")
    name = run.folder.resolve().name if run.folder else f"run {number}"
    if not run.comparisons:
        raise InputError(f"{name} holds only studies, and no benchmark to compare")
    return _Side(name, run.comparisons, run)


def _named(sides: list[_Side]) -> list[_Side]:
    if len({side.name for side in sides}) == len(sides):
        return sides
    return [side._replace(name=f"{side.name} {number}") for number, side in enumerate(sides, 1)]


def _merge(sides: Sequence[_Side]) -> Iterator[Comparison]:
    cases = [list(map(_cases, side.comparisons)) for side in sides]
    shared = [case for n, case in enumerate(cases[0]) if case not in cases[0][:n]]
    if not (shared := [case for case in shared if all(case in others for others in cases)]):
        raise _mismatch(sides, cases)
    for side, own in zip(sides, cases, strict=True):
        for comparison, case in zip(side.comparisons, own, strict=True):
            if case not in shared:
                _log.warning("Only %s has %s, so that is left out.", side.name, comparison.name)
    for case in shared:
        members = [
            (side.name, comparison)
            for side, own in zip(sides, cases, strict=True)
            for comparison, its_case in zip(side.comparisons, own, strict=True)
            if its_case == case
        ]
        series = [(name, one) for name, comparison in members for one in comparison.series]
        runs, labels = min(one.runs for _, one in series), Counter(one.label for _, one in series)
        relabeled = tuple(
            replace(one, label=f"{name}: {one.label}") if labels[one.label] > 1 else one
            for name, one in series
        )
        yield replace(members[0][1], runs=runs, series=tuple(one.head(runs) for one in relabeled))


def _cases(comparison: Comparison) -> dict[str, Any]:
    """All that decides which case run i meets."""
    first = comparison.series[0]
    return {"kind": comparison.kind, **first.declared.cases, "seed": comparison.seed}


def _mismatch(sides: Sequence[_Side], cases: Sequence[Sequence[dict[str, Any]]]) -> InputError:
    ours = cases[0][0]
    side, theirs = next((s, c[0]) for s, c in zip(sides, cases, strict=True) if ours not in c)
    key = next(key for key in ours | theirs if ours.get(key) != theirs.get(key))
    return InputError(
        f"{sides[0].name} and {side.name} cannot be compared game for game: {key} is "
        f"{quote(ours.get(key))} in one and {quote(theirs.get(key))} in the other"
    )


def _settings(comparison: Comparison) -> dict[str, Any]:
    contenders = [{"label": one.label, "settings": one.settings} for one in comparison.series]
    return {"name": comparison.name, "seed": comparison.seed, "contenders": contenders}
