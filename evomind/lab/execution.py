"""Executing plans from start to finish: folder, workers, progress, records and `games.csv`."""

import shlex
from collections.abc import Mapping, Sequence
from typing import Any

from evomind.core.progress import Progress
from evomind.core.textfile import PathLike
from evomind.core.wording import counted
from evomind.lab.csv_files import entries_of, write_series
from evomind.lab.loading import KeptRun, read_run
from evomind.lab.running.cluster import Cluster
from evomind.lab.running.forecast import Forecast
from evomind.lab.running.plans import Plan
from evomind.lab.running.replay import ReplayingRunner
from evomind.lab.running.workers import LocalWorkers, count_jobs
from evomind.lab.storage.folder import STORE_NAME, as_out_folder, note_versions, write_folder
from evomind.lab.storage.store import Store

Part = Mapping[str, Any]

_SORT = ("type", "kind")  # a plan is only shown a kept part of its own sort
_PARTS_NAMED = 3


def execute(
    plans: Sequence[Plan],
    *,
    command: Sequence[str],
    source: str | None = None,
    jobs: int | None = 1,
    scheduler: str | None = None,
    out: PathLike | None = None,
    progress: Progress | None = None,
) -> KeptRun:
    """Carry out `plans`, resuming or extending what `out` holds, and return what they asked for.

    The words of `command` repeat the run. `source` is the text of its experiment file, if any.
    """
    unrepeatable = None if source else next(filter(None, (p.unrepeatable for p in plans)), None)
    kept_parts = _kept_parts(plans, out)
    plans = [plan.lined_up(p) if p else plan for plan, p in zip(plans, kept_parts, strict=True)]
    identity = {"parts": [plan.identity for plan in plans]}
    as_kept = {"parts": list(map(_without_additions, identity["parts"], kept_parts))}
    asked = [plan.size for plan in plans]
    request = {
        "command": shlex.join(command),
        "unrepeatable": unrepeatable,
        "source": source,
        "sizes": asked,
    }
    jobs, forecast = count_jobs(jobs), Forecast(sum(plan.work for plan in plans), progress)
    with (
        LocalWorkers(jobs) if scheduler is None else Cluster(scheduler) as workers,
        write_folder(out, as_kept) as store,
        forecast.telling(_in_words(identity["parts"], asked), workers.news),
    ):
        runner = ReplayingRunner(store, workers, forecast)
        for place, plan in enumerate(plans):
            runner.check(plan.kept_orders(store, f"{place}/"))
        note_versions(store)
        store.note("run/identity", identity)
        for place, plan in enumerate(plans):
            plan.announce(store, f"{place}/")
        kept = store.notes("run/").get("request", {}).get("sizes", [0] * len(plans))
        # Asking for less than a folder holds reads a part of it, and takes nothing away.
        if (sizes := list(map(max, kept, asked))) != kept or sizes == asked:
            store.note("run/request", {**request, "sizes": sizes})
        if not store.has_runs:  # or else a study's replay may yet refuse these notes
            store.commit()
        for place, plan in enumerate(plans):
            plan.carry_out(runner, f"{place}/")
        store.commit()
        run = read_run(store, request)
        if run.folder:
            entries = entries_of(run if sizes == asked else read_run(store))
            games = [entry for entry in entries if entry.series.kind == "game"]
            list(write_series(games, run.folder, curves=False))
        return run


def as_options(settings: Mapping[str, object]) -> list[str]:
    """Settings as the words of the command that repeats a run.

    None and False stand for no option, True for a flag, and a list for a repeated option.
    """
    words = []
    for name, given in settings.items():
        for value in given if isinstance(given, list) else [given]:
            if value is not None and value is not False:
                words += [f"--{name.replace('_', '-')}", *[str(value)] * (value is not True)]
    return words


def _in_words(parts: Sequence[Part], sizes: Sequence[int]) -> str:
    """The plans, for someone who is about to wait for them."""
    words = [
        f"{counted(len(part['contenders']), 'contender')} with {counted(size, 'run')} each"
        if "contenders" in part
        else f"a study of up to {counted(part['max_evaluations'], 'evaluation')}"
        if "max_evaluations" in part
        else f"{counted(size, 'trial')} of up to {counted(part['runs'], 'run')} and a retest"
        for part, size in zip(parts, sizes, strict=True)
    ]
    named = [f"{text} on {part['name']}" for text, part in zip(words, parts, strict=True)]
    more = len(named) - _PARTS_NAMED
    return "; ".join(named[:_PARTS_NAMED] + [f"and {more} more"] * (more > 0))


def _kept_parts(plans: Sequence[Plan], out: PathLike | None) -> list[Part | None]:
    """What the folder holds in each plan's place. Whether it is that plan is checked later."""
    parts = []
    if out is not None and (path := as_out_folder(out) / STORE_NAME).is_file():
        store = Store(path)
        if not store.blank and store.has_runs:
            parts = store.notes("run/").get("identity", {}).get("parts", [])
    if len(parts) != len(plans):
        return [None] * len(plans)
    return [
        part if all(part[key] == identity[key] for key in _SORT) else None
        for identity, part in zip((plan.identity for plan in plans), parts, strict=True)
    ]


def _without_additions(part: Part, kept: Part | None) -> Part:
    """A comparison may gain contenders. All the rest must be as it was."""
    if kept is None or "contenders" not in part:
        return part
    return {**part, "contenders": part["contenders"][: len(kept["contenders"])]}
