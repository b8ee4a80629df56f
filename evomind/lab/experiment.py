"""Running an experiment file."""

from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from evomind.core.errors import InputError, whole_number
from evomind.core.parsing import naming
from evomind.core.progress import Progress
from evomind.core.textfile import PathLike, read_text
from evomind.lab.execution import as_options, execute
from evomind.lab.experiment_file import parse_experiment
from evomind.lab.loading import KeptRun
from evomind.lab.running.plans import MAX_RUNS, Plan

MAX_EXPERIMENT_BYTES = 1_000_000


@dataclass(frozen=True)
class PlannedPart:
    """A comparison or a study that an experiment file asks for."""

    name: str
    kind: str  #: `game`, `problem` or `baseball`
    contenders: tuple[str, ...]  #: the labels; in a study, that of the start
    trials: int | None  #: None in a comparison
    runs: int  #: of each contender or trial
    total_runs: int


def plan_experiment(file: PathLike, *, cap: int | None = None) -> tuple[PlannedPart, ...]:
    """Check an experiment file and say what it would play, without playing.

    Args:
        file: The path of the TOML file.
        cap: A limit on every count of runs and trials.

    Returns:
        An outline of each comparison and study, in the order in which they would be played.

    Example:
        >>> import evomind, pathlib
        >>> _ = pathlib.Path("two.toml").write_text('solvers = ["ga", "knuth"]')
        >>> evomind.plan_experiment("two.toml")[0].total_runs
        2000
    """
    return tuple(map(_outline, _read(file, cap)[1]))


def run_experiment(
    file: PathLike,
    *,
    cap: int | None = None,
    jobs: int | None = 1,
    scheduler: str | None = None,
    out: PathLike | None = None,
    progress: Progress | None = None,
) -> KeptRun:
    """Play the benchmarks, sweeps and studies of an experiment file.

    Args:
        file: The path of the TOML file.
        cap: A limit on every count of runs and trials, for a quick rehearsal.
        jobs: How many cores to work on, or None for all.
        scheduler: The address of a Dask cluster to work on.
        out: A folder to keep the results in. The same call then resumes or extends them.
        progress: Called with the runs done and the runs planned, as the work goes on.

    Returns:
        The records of everything that the file asked for.

    Example:
        >>> import evomind, pathlib
        >>> _ = pathlib.Path("one.toml").write_text('solvers = ["swaszek"]')
        >>> evomind.run_experiment("one.toml", cap=5).results[0].runs
        5
    """
    source, plans = _read(file, cap)
    words = ["evomind", "run", str(file), *as_options({"cap": cap})]
    return execute(
        plans,
        command=words,
        source=source,
        jobs=jobs,
        scheduler=scheduler,
        out=out,
        progress=progress,
    )


def _read(file: PathLike, cap: int | None) -> tuple[str, list[Plan]]:
    source = read_text(file, MAX_EXPERIMENT_BYTES)
    with naming(file):
        plans = parse_experiment(source, Path(file).expanduser().parent)
    names = Counter(plan.identity["name"] for plan in plans if plan.identity["type"] == "study")
    if twice := [name for name, count in names.items() if count > 1]:
        raise InputError(f"{file}: two studies are called {twice[0]!r}; give each its own name")
    if cap is not None:
        cap = whole_number("cap", cap, 2, MAX_RUNS)
        plans = [plan.capped(cap) for plan in plans]
    return source, plans


def _outline(plan: Plan) -> PlannedPart:
    part = plan.identity
    is_study = part["type"] == "study"
    return PlannedPart(
        name=part["name"],
        kind=part["kind"],
        contenders=tuple(task["label"] for task in part.get("contenders") or [part["start"]]),
        trials=plan.size if is_study else None,
        runs=part["runs"] if is_study else plan.size,
        total_runs=plan.work,
    )
