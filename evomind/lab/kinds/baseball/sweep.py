"""Sweeping the selection pressure of the number-baseball GA, and changing its other rules."""

import functools
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from evomind.core.arrays import Integers
from evomind.core.errors import InputError, quote
from evomind.core.progress import Progress
from evomind.core.randomness import Purpose
from evomind.core.settings import format_settings, parse_settings
from evomind.core.textfile import PathLike
from evomind.games.drawing import draw_secrets
from evomind.lab.columns import join_curves
from evomind.lab.execution import as_options, execute
from evomind.lab.grids import Grid, points, read_axes
from evomind.lab.kinds.baseball.kind import DEFAULT_SWEEP_NAME, PUBLISHED_MEANS, PUBLISHED_RUNS
from evomind.lab.kinds.problem.task import make_runs
from evomind.lab.results.benchmark import Benchmark
from evomind.lab.running.plans import DEFAULT_TRACE, ComparisonPlan
from evomind.lab.task import Chunk, Task
from evomind.problems.baseball.runs import BaseballOptimizer, as_text, endings
from evomind.problems.baseball.settings import BaseballGA

#: Changes to the published rules: a mapping, `KEY=VALUE,...` or whole settings.
RuleChanges = Mapping[str, Any] | str | BaseballGA
Pressure = float | str

PUBLISHED_PRESSURES = tuple(PUBLISHED_MEANS)


def sweep_pressure(
    pressures: Iterable[Pressure] | Pressure = PUBLISHED_PRESSURES,
    *,
    rules: RuleChanges = "",
    variants: Iterable[RuleChanges] = (),
    grid: Grid | None = None,
    runs: int = PUBLISHED_RUNS,
    seed: int = 0,
    trace: int = DEFAULT_TRACE,
    jobs: int | None = 1,
    scheduler: str | None = None,
    out: PathLike | None = None,
    progress: Progress | None = None,
) -> Benchmark:
    """Run the number-baseball GA at each pressure, on the same random goals.

    Args:
        pressures: The shares of a generation that are replaced. By default, the published two.
        rules: Changes to the published rules, for every GA of the sweep.
        variants: Further changes, each of which is run beside the unchanged rules.
        grid: Rules with a list of values each. Every combination runs at every pressure.
        runs: How many goals each GA meets.
        seed: The same seed gives the same results.
        trace: How many of the first runs keep their convergence curves.
        jobs: How many cores to work on, or None for all.
        scheduler: The address of a Dask cluster to work on.
        out: A folder to keep the results in. The same call then resumes or extends them.
        progress: Called with the runs done and the runs planned, as the work goes on.

    Returns:
        A result for each GA, with the published means where the source ran the same rules.

    Example:
        >>> sweep = evomind.sweep_pressure(0.5, grid={"population": [10, 20]}, runs=20)
        >>> [result.label for result in sweep.results]
        ['pressure=0.5', 'pressure=0.5,population=20']
    """
    variants, axes = _as_list(variants), _read_axes(pressures, grid)
    pressures = axes.pop("pressure")
    plan = plan_sweep(
        pressures, rules=rules, variants=variants, grid=axes, runs=runs, seed=seed, trace=trace
    )
    options = {
        **read_changes(rules),
        "pressure": pressures,
        "variant": [format_settings(read_changes(variant)) for variant in variants],
        "grid": [f"{key}={','.join(map(str, values))}" for key, values in axes.items()],
        **{"runs": runs, "seed": seed, "trace": trace},
    }
    words = ["evomind", "baseball", "pressure", *as_options(options)]
    run = execute([plan], command=words, jobs=jobs, scheduler=scheduler, out=out, progress=progress)
    return run.records[0]


def plan_sweep(
    pressures: Iterable[Pressure] | Pressure = PUBLISHED_PRESSURES,
    *,
    rules: RuleChanges = "",
    variants: Iterable[RuleChanges] = (),
    grid: Grid | None = None,
    runs: int = PUBLISHED_RUNS,
    seed: int = 0,
    trace: int = DEFAULT_TRACE,
    name: str = DEFAULT_SWEEP_NAME,
) -> ComparisonPlan:
    """The checked plan of `sweep_pressure`. A GA that is named twice runs once."""
    axes, shared = _read_axes(pressures, grid), read_changes(rules)
    changes = [{}, *map(read_changes, _as_list(variants))]
    if "pressure" in shared:
        raise InputError("give the pressure among the pressures to sweep, not among the rules")
    fixed = {key for change in (shared, *changes) for key in change} - {"pressure"}
    if twice := [key for key in axes if key in fixed]:
        raise InputError(f"{twice[0]} is in the grid, so leave it out of the rules and variants")
    gas: dict[BaseballGA, None] = {}
    for change in changes:
        gas |= {BaseballGA(**(shared | point | change)): None for point in points(axes, len(gas))}
    return ComparisonPlan(name, [BaseballTask(ga) for ga in gas], runs, seed, trace)


def read_changes(rules: RuleChanges) -> dict[str, Any]:
    """Rule changes in any of their forms, as a dictionary whose values are yet to be checked."""
    if isinstance(rules, BaseballGA):
        return rules.changed()
    if isinstance(rules, str):
        return parse_settings(rules)
    if isinstance(rules, Mapping):
        return {str(name): value for name, value in rules.items()}
    raise InputError(f"rules are a mapping or KEY=VALUE,... text, not {quote(rules)}")


def _read_axes(pressures: Iterable[Pressure] | Pressure, grid: Grid | None) -> dict[str, list[Any]]:
    """The values of each rule that varies, with the pressure last."""
    axes = read_axes(grid, BaseballGA.describe())
    if "pressure" in axes and pressures is not PUBLISHED_PRESSURES:
        raise InputError("pressure is given twice; list all its values in one place")
    axes["pressure"] = axes.pop("pressure", []) or _as_list(pressures)
    return axes


def _as_list(items: Any) -> list[Any]:
    single = isinstance(items, str | Mapping | BaseballGA) or not isinstance(items, Iterable)
    return [items] if single else list(items)


@dataclass(frozen=True)
class BaseballTask(Task):
    """The source scores the whole generation that holds the goal, so its evaluations all count."""

    kind = "baseball"

    ga: BaseballGA

    @property
    def label(self) -> str:
        return self.ga.label

    @property
    def identity(self) -> Mapping[str, Any]:
        return self.ga.model_dump(mode="json")

    def run(self, seed: int, purpose: Purpose, indices: Integers, trace: int) -> Chunk:
        # Numbers only: an object for each run would set off the garbage collector.
        bests, counts, curves, new = [], [], {}, functools.partial(BaseballOptimizer, self.ga)
        for run, (best, count, traced) in make_runs(self, new, seed, purpose, indices, trace):
            bests.append(best)
            counts.append(count)
            if traced:
                curves[run] = traced
        ending = endings(self.ga, np.array(bests), generations := np.array(counts))
        results = {
            "goal": as_text(draw_secrets(self.ga.game, seed, purpose, indices)).astype(object),
            "solved": ending == "solved",
            "ending": ending.astype(object),
            "generations": generations,
            "evaluations": self.ga.evaluations(generations),
            "compiled": np.ones(len(indices), bool),
        }
        return Chunk(results, join_curves(curves))
