"""Selection: takeover curves, and what a GA needs against its pressure or its intensity."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np
from matplotlib.axes import Axes

from evomind.core.arrays import Floats
from evomind.core.errors import InputError
from evomind.core.parsing import parse_choice
from evomind.lab import statistics
from evomind.lab.kinds.baseball.kind import variant_of
from evomind.lab.kinds.selection.kind import SelectionKind
from evomind.lab.kinds.selection.selectors import PRESSURE_KEYS
from evomind.lab.loading import KeptRun
from evomind.lab.storage.series import Series
from evomind.reporting.plots import style
from evomind.reporting.plots.curves import Averager
from evomind.reporting.plots.inputs import (
    MAX_SERIES,
    Results,
    flatten_series,
    series_of,
    title_of,
    whole_series_of,
)
from evomind.reporting.plots.means import draw_lines, mean_label, mean_pictures
from evomind.reporting.plots.picture import MAX_LINES, Picture, on_figure, paged

_FULL = 0.9995  # a curve is drawn until it is this close to the top
_MOST_MARKS = 40
_PRESSURE_KEYS = ("select", *PRESSURE_KEYS, "pressure")
_SHAPING_KEYS = ("population", "parents", "toolbox")


@style.styled()
def plot_pressure(results: Results, ax: Axes | None = None, *, y: str = "generations") -> Axes:
    """Draw a sweep's means against selection pressure, with a line for each set of rules.

    The published means are drawn beside ours wherever the source ran the same rules.

    Args:
        results: A sweep, some of its results, or a kept run.
        ax: The axes to draw on. By default a new figure is made.
        y: `generations` or `evaluations`.

    Returns:
        The axes.

    Example:
        >>> import evomind
        >>> sweep = evomind.sweep_pressure([0.5, 0.6], runs=20)
        >>> evomind.plot_pressure(sweep).get_xticks().tolist()
        [0.5, 0.6]
    """
    series = whole_series_of(results, lambda kind: "pressure" in kind.pictures, "a sweep")
    measure = series[0].declared.measure(parse_choice("y", y, ("generations", "evaluations")))
    lines = defaultdict[str, list[tuple[float, Series]]](list)
    for one in series:
        rules = variant_of(one.full_label) or "measured, published rules"
        lines[rules].append((one.settings["pressure"], one))
    ax = draw_lines(style.prepare(ax), lines, measure)
    if len(pressures := {one.settings["pressure"] for one in series}) <= 8:
        spaced = min(np.diff(sorted(pressures)), default=1) >= np.ptp(list(pressures)) / 10
        if spaced:
            ax.set_xticks(sorted(pressures))
    ax.margins(x=0.08)
    x_label = "Selection pressure (share of a generation replaced)"
    return style.annotate(
        ax,
        f"{title_of(series)}: {measure.words} against selection pressure",
        x_label,
        f"{mean_label(measure)}, with 95% interval",
    )


def pressure_pictures(series: Sequence[Series]) -> Iterator[Picture]:
    """Lines against the pressure or, where that hardly varies, a row for each GA."""
    pressures = {one.settings["pressure"] for one in series}
    variants = {variant_of(one.label) for one in series}
    for name, column in (("pressure", "generations"), ("pressure-evaluations", "evaluations")):
        is_main = name == "pressure"
        if len(variants) == 1 or (len(variants) <= MAX_LINES and len(pressures) > 2):
            draw = partial(on_figure, plot_pressure, y=column)
            caption = f"Mean {column} against selection pressure."
            yield from paged(name, caption, series, draw, MAX_SERIES, is_main=is_main)
        else:
            caption = f"Mean {column} of each GA."
            yield from mean_pictures(name, caption, series, column, is_main=is_main)


@style.styled()
def plot_takeover(results: Results, ax: Axes | None = None) -> Axes:
    """Draw how copies of the best fill a population under selection alone.

    Each curve is the mean of the traced runs that did not lose the best, with its 95% band. Dots
    mark the exact curve where there is one.

    Args:
        results: What `measure_selection` returned, some of its results, or a kept run.
        ax: The axes to draw on. By default a new figure is made.

    Returns:
        The axes.

    Example:
        >>> measured = evomind.measure_selection(["ga", "ga:select=ranking"], runs=20)
        >>> evomind.plot_takeover(measured).get_xlabel()
        'Selections'
    """
    series = series_of(_selections(results), lambda kind: True, "takeovers")
    curves = list(map(_mean_takeover, series))
    if not any(curves):
        raise InputError("no traced run kept its best; measure again with more runs and traces")
    ends = [int(np.argmax(each.mean >= _FULL)) for each in curves if each]
    last = max(ends) + 1 if any(ends) else max(len(each.mean) - 1 for each in curves if each)
    ax = style.prepare(ax)
    entries, marks = list[style.Entry](), list[style.Entry]()
    for place, (one, curve) in enumerate(zip(series, curves, strict=True)):
        color, _, dashes = style.look(place)
        if curve is None:
            entries.append(style.note(f"{one.label} (no curve)"))
            continue
        steps = np.arange(last + 1)
        means, low, high = (each.take(steps, mode="clip") for each in (curve.mean, *curve.band))
        (line,) = ax.plot(steps, means, color=color, linestyle=dashes)
        style.band(ax, steps, (low, high), color)
        entries.append((line, one.label))
        if (exact := SelectionKind(one.settings).scheme.takeover_curve(last)) is not None:
            shown = steps[exact < _FULL][:: math.ceil(last / _MOST_MARKS)]
            (dots,) = ax.plot(shown, exact[shown], ".", color=style.ink(), markersize=3, zorder=3)
            marks = [(dots, "exact")]
    ax.set_ylim(0, 1.02)
    ax.yaxis.set_major_formatter(style.as_percent)
    style.scale_axis(ax, "x", 0, last, log=False)
    ax.set_xlim(0, last)
    style.add_legend(ax, entries + marks)
    return style.annotate(ax, "Takeover under selection alone", "Selections", "Copies of the best")


def takeover_pictures(series: Sequence[Series]) -> Iterator[Picture]:
    """Pictures of the results in which a traced run kept its best."""
    caption = "Copies of the best under selection alone, in the traced runs that did not lose it."
    draw = partial(on_figure, plot_takeover)
    return paged(
        "takeover", caption, series, draw, needs=lambda one: any(map(len, _takeovers(one)))
    )


def _takeovers(series: Series) -> Iterator[Floats]:
    """The share of copies of the best after each selection, in each run that kept the best."""
    for block in series.trace_blocks():
        runs = np.split(block["copies"], np.flatnonzero(np.diff(block["run"])) + 1)
        yield from (copies / series.settings["population"] for copies in runs if copies[-1])


def _mean_takeover(series: Series) -> Averager | None:
    steps, mean = np.arange(max(map(len, _takeovers(series)), default=0)), Averager()
    for shares in _takeovers(series):
        mean.add(shares.take(steps, mode="clip")[None])
    return mean if mean.count else None


@style.styled()
def plot_intensity(
    results: Results, selection: Results, ax: Axes | None = None, *, y: str = "generations"
) -> Axes:
    """Draw what each solver needs against the measured intensity of its selection.

    Solvers that differ only in the pressure of one scheme form a line. Where `baseball-ga` played
    the published problem at a published pressure, the published means are marked.

    Args:
        results: A benchmark on one problem or one game, a sweep, or some of their results.
        selection: What `measure_selection` returned for the same solvers, or a kept run with it.
        ax: The axes to draw on. By default a new figure is made.
        y: A measure of the benchmark, such as `generations` or `evaluations`.

    Returns:
        The axes.

    Example:
        >>> solvers = ["ga:tournament=2", "ga:tournament=4", "ga:select=ranking"]
        >>> results = evomind.benchmark("onemax:length=20", solvers, runs=10)
        >>> measured = evomind.measure_selection(solvers, runs=20)
        >>> evomind.plot_intensity(results, measured).get_ylabel()
        'Mean generations, with 95% interval'
    """
    series = [one for one in flatten_series(results) if one.runs and not _is_selection(one)]
    if len({one.declared.subject for one in series}) != 1:
        raise InputError(
            f"this plot draws one benchmark, not {title_of(series) or 'none'}; pick one from "
            "the run's `benchmarks`"
        )
    kind = series[0].declared
    measure = kind.measure(parse_choice("y", y, [each.name for each in kind.measures]))
    measure = statistics.without_luck(measure, *series) or measure
    measured = [one for one in _selections(selection) if one.runs]
    lines = defaultdict[str, list[tuple[float, Series]]](list)
    for one in series:
        own = _selection_of(one, measured)
        name = ", ".join([own.settings["select"], *_other_settings(one.full_label)])
        lines[name].append((statistics.summarize(own, own.measures[0]).mean, one))
    ax, y_label = draw_lines(style.prepare(ax), lines, measure), mean_label(measure)
    title = f"{y_label} against the intensity of selection on {kind.subject}"
    x_label = "Measured intensity (the parents' lead, in standard deviations)"
    return style.annotate(ax, title, x_label, f"{y_label}, with 95% interval")


def _selection_of(series: Series, measured: Sequence[Series]) -> Series:
    """The measurement of the same operator at the same population, whatever else differs."""
    keys = series.settings.get("solver", series.settings)  # a sweep has no other settings
    for result in measured:
        theirs = result.settings["solver"]
        if all(keys.get(key) == theirs.get(key) for key in (*_PRESSURE_KEYS, *_SHAPING_KEYS)):
            return result
    raise InputError(
        f"the selection of {series.label} was not measured; pass it to measure_selection, with "
        "the population that it has in the benchmark"
    )


def _other_settings(label: str) -> list[str]:
    """The settings of a label that do not set the pressure. An operator's own stand in brackets."""
    pairs = re.sub(r"\(.*?\)", "", label).split(":", 1)[-1].split(",")
    return [pair for pair in pairs if "=" in pair and pair.partition("=")[0] not in _PRESSURE_KEYS]


def _selections(results: Results) -> list[Series]:
    """A kept run may hold other parts beside them."""
    series = flatten_series(results)
    if not (found := list(filter(_is_selection, series))) or (
        found != series and not isinstance(results, KeptRun)
    ):
        raise InputError("this plot needs measured selection; pass what measure_selection returned")
    return found


def _is_selection(series: Series) -> bool:
    return isinstance(series.declared, SelectionKind)
