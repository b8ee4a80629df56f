"""Means with their intervals: side by side, against cost, and as lines against any number."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from evomind.core.arrays import Floats
from evomind.core.errors import InputError, quote
from evomind.core.parsing import parse_choice
from evomind.lab.analysis.measures import fair_form
from evomind.lab.kind import Measure
from evomind.lab.statistics import SOLVED, feasible, success, summarize, without_luck
from evomind.lab.storage.series import Series
from evomind.reporting.plots import style
from evomind.reporting.plots.inputs import Results, label_with_unsolved, series_of, title_of
from evomind.reporting.plots.picture import MAX_ROWS, Picture, on_figure, paged

_FAILURES = "failures"
_PUBLISHED_MARKERS = "osD^v<>ph"
_PUBLISHED_DASHES = (":", "--", "-.")
_PLAIN_OFFSET = 0.15  # of a row, so that the two intervals do not hide each other


class PublishedPoint(NamedTuple):
    """Somebody's mean guesses at a mean cost, for `plot_cost`.

    Attributes:
        label: Its name in the legend.
        guesses: The mean number of guesses.
        cost: The mean cost of a game. Without one, the point is drawn as a level line.

    Example:
        >>> import evomind
        >>> evomind.PublishedPoint("optimal", 4.34).cost is None
        True
    """

    label: str
    guesses: float
    cost: float | None = None


@style.styled()
def plot_means(results: Results, ax: Axes | None = None, *, x: str | None = None) -> Axes:
    """Draw a row per result with its mean and 95% interval.

    Where luck is removed, the adjusted mean stands in front of the plain one. Where runs fail, a
    cost is the expected one: that of all runs, per solved run.

    Args:
        results: A result, several results, or a kept run.
        ax: The axes to draw on. By default a new figure is made.
        x: A measure, or `failures`. By default it is the main one, such as `guesses`.

    Returns:
        The axes.

    Example:
        >>> import evomind
        >>> results = evomind.benchmark("3x3", ["swaszek", "knuth"], runs=20)
        >>> evomind.plot_means(results).get_xlabel()
        'Mean guesses, with 95% interval'
    """
    series = series_of(results, lambda kind: kind.measures, "means")
    kind = series[0].declared
    measures = {measure.name: measure for measure in kind.measures}
    measures |= {_FAILURES: SOLVED} if kind.solvable else {}
    measures |= {"feasible": feasible(measures["best"])} if "best" in measures else {}
    measure = kind.measures[0] if x is None else measures[parse_choice("x", x, measures)]
    if (fair := fair_form(measure, *series)).form == "expected":
        measure = fair
    labels = [label_with_unsolved(one) if measure.effort else one.label for one in series]
    ax = style.prepare(ax)
    means = np.array([_mean_and_margins(one, measure) for one in series])
    if measure == SOLVED:
        means = np.column_stack([1 - means[:, 0], means[:, 2], means[:, 1]])
    style.label_rows(ax, labels)
    for row in np.flatnonzero(np.isnan(means[:, 0])).tolist():
        across = ax.get_yaxis_transform()
        ax.text(0.01, row, "infinite", transform=across, va="center", **style.plain_text())
    _draw_rows(ax, series, measure, means)
    name = mean_label(measure)
    if measure.is_share:
        ax.xaxis.set_major_formatter(style.as_percent)
        name = f"{kind.run.capitalize()}s lost" if measure == SOLVED else name
    elif (known := means[~np.isnan(means[:, 0]), 0]).size and known.min() > 0 and measure.effort:
        style.scale_axis(ax, "x", known.min(), known.max(), log=_spans(known, 8))
    title = f"{name} on {title_of(series)}"
    return style.annotate(ax, title, f"{name}, with 95% interval", "")


def mean_pictures(
    name: str, caption: str, series: Sequence[Series], x: str, *, is_main: bool = True
) -> Iterator[Picture]:
    """Pictures of `plot_means`."""
    draw = partial(on_figure, plot_means, x=x)
    return paged(name, caption, series, draw, MAX_ROWS, is_main=is_main)


def mean_label(measure: Measure) -> str:
    """What an axis of a measure's means is called."""
    words = f"Mean {measure.words}" if measure.form == "plain" else measure.words.capitalize()
    return words + ", luck removed" * measure.name.startswith("adjusted")


def _draw_rows(ax: Axes, series: Sequence[Series], measure: Measure, plain: Floats) -> None:
    adjusted = {
        row: _mean_and_margins(one, form)
        for row, one in enumerate(series)
        if (form := without_luck(measure, one))
    }
    rows = np.arange(len(series), dtype=np.float64) + _PLAIN_OFFSET * bool(adjusted)
    line = _with_bars(ax, plain, _level(rows), style.GRAY if adjusted else style.color(0), "o")
    line.set_label("mean")
    if adjusted:
        line.set_markerfacecolor(ax.get_facecolor())
        means, rows = np.array(list(adjusted.values())), np.array(list(adjusted)) - _PLAIN_OFFSET
        front = _with_bars(ax, means, _level(rows), style.color(0), "o")
        style.add_legend(ax, [(front, "luck removed"), (line, "plain")])


def _with_bars(ax: Axes, x: Floats, y: Floats, color: Any, marker: str) -> Line2D:
    """Points with their intervals. A row of `x` or `y` is a mean and its reach down and up."""
    across, along = (each[:, 1:].T if each[:, 1:].any() else None for each in (x, y))
    if across is not None or along is not None:
        width = style.line_width(0.7)
        ax.errorbar(x[:, 0], y[:, 0], along, across, "none", c=color, lw=width, capthick=width)
    return ax.plot(x[:, 0], y[:, 0], color=color, marker=marker, linestyle="", markersize=4)[0]


def _level(places: Floats) -> Floats:
    return np.column_stack([places, np.zeros((len(places), 2))])


@style.styled()
def plot_cost(
    results: Results,
    ax: Axes | None = None,
    *,
    x: str | None = None,
    published: Iterable[PublishedPoint | tuple[str, float, float | None]] = (),
) -> Axes:
    """Draw mean guesses against the mean cost of a game, with 95% intervals in both directions.

    A solver that makes no evaluations is a level line.

    Args:
        results: A result, several results, or a kept run.
        ax: The axes to draw on. By default a new figure is made.
        x: `evaluations` or `seconds`. By default it is evaluations, if any solver makes some.
        published: Other people's figures to draw too, each as `(label, guesses, cost or None)`.

    Returns:
        The axes.

    Example:
        >>> import evomind
        >>> results = evomind.benchmark("4x6", ["ga", "knuth"], runs=10)
        >>> evomind.plot_cost(results, published=[("optimal", 4.34, None)]).get_xlabel()
        'Mean evaluations per game'
    """
    series = series_of(results, lambda kind: "cost" in kind.pictures, "guesses against cost")
    points, kind = list(map(_as_point, published)), series[0].declared
    guesses = fair_form(kind.measures[0], *series)
    for column in ("evaluations", "seconds") if x is None else [x]:
        column = parse_choice("x", column, ("evaluations", "seconds"))
        price = fair_form(kind.measure(column), *series)
        spending = [_mean_and_margins(one, price) for one in series]
        costs = [cost for cost, *_ in spending]
        if any(costs):
            break
    labels = list(map(label_with_unsolved, series))
    ax = style.prepare(ax)
    entries = list[style.Entry]()
    for place, (one, cost) in enumerate(zip(series, costs, strict=True)):
        mean, down, up = result = _mean_and_margins(one, guesses)
        color, marker, dashes = style.look(place)
        if math.isnan(mean):
            line = style.note("")[0]
        elif cost:
            line = _with_bars(ax, np.array([spending[place]]), np.array([result]), color, marker)
        else:
            line = ax.axhline(mean, color=color, linestyle=dashes, linewidth=style.line_width(0.8))
            ax.axhspan(mean - down, mean + up, color=color, alpha=0.07, linewidth=0)
        entries.append((line, labels[place]))
    entries += _draw_published(ax, points)
    if spent := [cost for cost in (*costs, *(point.cost for point in points)) if cost and cost > 0]:
        # An interval that reaches zero would stretch a log axis without end.
        ends = [(max(cost - down, cost / 10), cost + up) for cost, down, up in spending if cost > 0]
        spent += [end for pair in ends for end in pair]
        low, high = min(spent) / 1.3, max(spent) * 1.3
        style.scale_axis(ax, "x", low, high, log=True)
        ax.set_xlim(low, high)
    style.add_legend(ax, entries)
    x_label = f"{mean_label(price)} per {'solved ' * (price.form == 'expected')}{kind.run}"
    return style.annotate(
        ax,
        f"Guesses against cost on {title_of(series)}, with 95% intervals",
        x_label,
        mean_label(guesses),
    )


def _as_point(given: Any) -> PublishedPoint:
    try:
        label, guesses, cost = PublishedPoint(*given)
        point = PublishedPoint(str(label), float(guesses), None if cost is None else float(cost))
        if 0 < point.guesses < math.inf and 0 <= (point.cost or 0) < math.inf:
            return point
    except (TypeError, ValueError):
        pass
    raise InputError(f"a published point is (label, guesses, cost or None), not {quote(given)}")


def _draw_published(ax: Axes, points: Iterable[PublishedPoint]) -> list[style.Entry]:
    entries, levels = list[style.Entry](), 0
    for place, (label, guesses, cost) in enumerate(points):
        if cost:
            marker = _PUBLISHED_MARKERS[(place - levels) % len(_PUBLISHED_MARKERS)]
            (line,) = ax.plot(cost, guesses, marker, color=style.GRAY, fillstyle="none")
        else:
            dashes = _PUBLISHED_DASHES[levels % len(_PUBLISHED_DASHES)]
            line = ax.axhline(guesses, color=style.GRAY, linestyle=dashes, lw=style.line_width(0.7))
            levels += 1
        entries.append((line, label))
    return entries


def draw_lines(
    ax: Axes,
    lines: Mapping[str, Sequence[tuple[float, Series]]],
    measure: Measure,
    bounds: Sequence[tuple[float, float]] = (),
) -> Axes:
    """Lines of means with their intervals, against a number each, and any published means."""
    entries, keys, heights = list[style.Entry](), dict[str, Any](), list[float]()
    for place, (label, points) in enumerate(lines.items()):
        x, series = zip(*sorted(points, key=lambda point: point[0]), strict=True)
        means = np.array([_mean_and_margins(one, measure) for one in series])
        color, marker, dashes = style.look(place)
        line = _with_bars(ax, _level(np.array(x)), means, color, marker)
        line.set_linestyle(dashes if len(x) > 1 else "")
        entries.append((line, label))
        heights += means[~np.isnan(means[:, 0]), 0].tolist()
        for across, one, (mean, *_) in zip(x, series, means, strict=True):
            if measure.effort and one.declared.solvable and success(one).solved < one.runs:
                ax.plot(across, mean, marker, color=color, mfc=ax.get_facecolor(), ms=4)
                failed = "solved runs only" if measure.solved_only else "some runs failed"
                keys[failed], _ = style.key(failed, marker="o", fillstyle="none")
            known = one.declared.references(one.full_label).get(measure.name, {})
            if values := known.get("published"):
                options: dict[str, Any] = {"color": style.ink(), "ms": 5, "mew": 0.8, "zorder": 3}
                (keys["published means"],) = ax.plot([across] * len(values), values, "x", **options)
    if bounds:
        (keys["information bound"],) = ax.plot(*zip(*bounds, strict=True), ":_", color=style.GRAY)
        heights += [bound for _, bound in bounds]
    if heights and min(heights) > 0:
        style.scale_axis(ax, "y", min(heights), max(heights), log=_spans(np.array(heights), 8))
    style.add_legend(ax, [*entries, *((key, text) for text, key in keys.items())])
    return ax


def _mean_and_margins(series: Series, measure: Measure) -> tuple[float, float, float]:
    """A mean, and how far its interval reaches down and up. An infinite mean cannot be drawn."""
    summary = summarize(series, measure)
    mean, (low, high) = summary.mean if math.isfinite(summary.mean) else math.nan, summary.ci95
    return (mean, max(mean - low, 0), max(high - mean, 0)) if low < high else (mean, 0, 0)


def _spans(values: Floats, factor: float) -> bool:
    return bool(values.max() > factor * values.min())
