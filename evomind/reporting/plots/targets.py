"""The two views of runs on a problem: what a budget buys, and what a target costs."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes

from evomind.core.arrays import Floats
from evomind.core.wording import counted
from evomind.lab.kinds.problem.kind import read_improvements
from evomind.lab.storage.series import Series
from evomind.reporting.plots import style
from evomind.reporting.plots.curve_panels import FEWEST_SEARCHES, Line, Sheet, draw_on_axes
from evomind.reporting.plots.curves import Averager, Curve, Traces
from evomind.reporting.plots.inputs import Results, series_of, title_of
from evomind.reporting.thinning import evenly_spaced, log_spaced

#: Of each result. More would not move the lines.
MAX_RUNS = 2_000

_MAX_TARGETS = 200


class _Run(NamedTuple):
    """One run's improvements. Values are turned so that higher is better."""

    evaluations: Floats
    values: Floats
    spent: int


@style.styled()
def plot_fixed_budget(results: Results, ax: Axes | None = None) -> Axes:
    """Draw the mean of the best fitness that the runs on a problem had after so many evaluations.

    It is exact to the evaluation, and covers runs that were not traced too. A run that has ended
    keeps its last value. Bands are 95% intervals.

    Args:
        results: A result on a problem, several results, or a kept run.
        ax: The axes to draw on. By default a new figure is made.

    Returns:
        The axes.

    Example:
        >>> import evomind
        >>> results = evomind.benchmark("onemax:length=20", "one-plus-one", runs=5)
        >>> evomind.plot_fixed_budget(results).get_xlabel()
        'Budget (evaluations)'
    """
    series, lines = _problem_series(results), []
    for place, one in enumerate(series):
        runs, best = _runs(one), Averager()
        ends = [max(run.spent for run in runs)]
        steps = np.concatenate([ends, *(run.evaluations for run in runs)]).astype(np.int64)
        budgets = log_spaced(np.unique(steps[steps >= max(run.evaluations[0] for run in runs)]))
        latest = [
            run.values[np.searchsorted(run.evaluations, budgets, "right") - 1] for run in runs
        ]
        best.add(_sign(one) * np.array(latest))
        label = one.label + " (infeasible runs)" * bool(np.isnan(best.mean[-1]))
        curve = Curve(budgets, best.count, {"best": best.mean}, {"best": best.band})
        lines.append(Line(place, label, curve))
    panel, fitness = f"Best within a budget on {_title(series)}", Traces.of(series[0]).fitness
    sheet = Sheet({panel: lines}, ["best"], fitness, "Budget (evaluations)", trimmed=True)
    ax = draw_on_axes(sheet, ax)
    for line in ax.lines[-len(lines) :]:  # nothing is gained between two improvements
        line.set_drawstyle("steps-post")
    return ax


@style.styled()
def plot_fixed_target(results: Results, ax: Axes | None = None) -> Axes:
    """Draw the evaluations that the runs on a problem needed to reach each level of fitness.

    Where every run reached the level, the line is their mean, with a 95% band. Where only some
    did, it is dotted, and gives the expected running time: the evaluations that all runs spent
    before they reached the level or ended, divided by the number that reached it.

    Args:
        results: A result on a problem, several results, or a kept run.
        ax: The axes to draw on. By default a new figure is made.

    Returns:
        The axes. The levels get harder to the right.

    Example:
        >>> import evomind
        >>> results = evomind.benchmark("onemax:length=20", "one-plus-one", runs=5)
        >>> evomind.plot_fixed_target(results).get_xlabel()
        'Target fitness'
    """
    series, ax = _problem_series(results), style.prepare(ax)
    entries, keys, least, most = list[style.Entry](), list[style.Entry](), math.inf, 2.0
    for place, one in enumerate(series):
        runs, cost = _runs(one), Averager()
        levels = np.unique(np.concatenate([run.values for run in runs]))
        if not (levels := levels[np.isfinite(levels)]).size:
            entries.append(style.note(f"{one.label} (nothing feasible)"))
            continue
        levels = levels[evenly_spaced(len(levels), _MAX_TARGETS)]
        spent = [np.append(r.evaluations, r.spent)[np.searchsorted(r.values, levels)] for r in runs]
        cost.add(np.array(spent))
        reached = np.mean([run.values[-1] >= levels for run in runs], axis=0)
        x, y, by_all = _sign(one) * levels, cost.mean / reached, int((reached == 1).sum())
        color, marker, dashes = style.look(place)
        (line,) = ax.plot(x[:by_all], y[:by_all], color=color, linestyle=dashes)
        if by_all == 1:
            line.set_marker(marker)
        if cost.count >= FEWEST_SEARCHES:
            style.band(ax, x[:by_all], [edge[:by_all] for edge in cost.band], color)
        if by_all < len(levels):
            rest = slice(max(by_all - 1, 0), None)
            ax.plot(x[rest], y[rest], ":", color=color, label=f"{one.label}, reached by some")
            keys = [style.key("reached by some runs", linestyle=":")]
        entries.append((line, one.label))
        least, most = min(least, *y[:2][-1:]), max(most, y.max())  # the first level is a given
    least = max(least / 2, 1) if least < most else 1
    style.scale_axis(ax, "y", least, most)
    if ax.get_yscale() == "log":
        ax.set_ylim(least, 1.5 * most)
    style.show_decades(ax, "x")
    ax.xaxis.set_inverted(_sign(series[0]) < 0)
    style.add_legend(ax, [*entries, *keys, *[style.band_key()] * bool(ax.collections)])
    return style.annotate(
        ax,
        f"Cost of each target on {_title(series)}",
        f"Target {Traces.of(series[0]).fitness.name}",
        "Expected evaluations",
    )


def _problem_series(results: Results) -> list[Series]:
    series = series_of(results, lambda kind: "targets" in kind.pictures, "runs on a problem")
    return [one.head(MAX_RUNS) for one in series]


def _sign(series: Series) -> int:
    return 1 if Traces.of(series).fitness.maximize else -1


def _runs(series: Series) -> list[_Run]:
    columns, runs, sign = series.columns("improvements", "evaluations"), [], _sign(series)
    for text, spent in zip(columns["improvements"], columns["evaluations"].tolist(), strict=True):
        # A run whose every fitness was infinite has no improvement.
        evaluations, values = np.transpose(read_improvements(text) or [(1, -sign * math.inf)])
        runs.append(_Run(evaluations, sign * values, spent))
    return runs


def _title(series: Sequence[Series]) -> str:
    return f"{title_of(series)}, {counted(max(one.runs for one in series), 'run')}"
