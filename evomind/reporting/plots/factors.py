"""A grid's results against its factors: heat maps and interaction plots."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LogNorm, Normalize
from matplotlib.ticker import NullLocator

from evomind.core.arrays import Floats
from evomind.core.errors import InputError, unknown
from evomind.core.formatting import number, precision, share_precision
from evomind.lab.analysis.factors import MAX_CELLS, factor_effects, margins, measure_name
from evomind.lab.analysis.labels import setting_text
from evomind.lab.analysis.measures import fair_form, tested_measures
from evomind.lab.analysis.settings import Grid, find_grids
from evomind.lab.storage.series import Series
from evomind.reporting.plots import style
from evomind.reporting.plots.canvas import LETTER, em, fit, room_of
from evomind.reporting.plots.inputs import Results, flatten_series
from evomind.reporting.plots.means import mean_label
from evomind.reporting.plots.picture import MAX_LINES, Picture, on_figure

_MOST_PAIRS = 3
_LEAST_INTERVALS = 2


class _View(NamedTuple):
    """A measure's means over one or two factors, with the others averaged out."""

    levels: dict[str, tuple[Any, ...]]
    means: Floats
    ends: tuple[Floats, Floats]  #: of their intervals
    quantity: str
    title: str
    is_share: bool
    is_noise: bool  #: whether these factors were tested, and showed no effect


@style.styled()
def plot_heat_map(
    results: Results,
    ax: Axes | None = None,
    *,
    measure: str | None = None,
    factors: Sequence[str] | None = None,
) -> Axes:
    """A measure's mean for every pair of levels of two factors, as colored cells.

    Differences that chance explains get little contrast, and if all are such, none.

    Args:
        results: A benchmark or a sweep whose contenders form a grid.
        ax: The axes to draw on; by default, those of a new figure.
        measure: Such as `evaluations`. By default, the one that decides.
        factors: The keys for the rows and the columns. By default, the grid's first two.

    Returns:
        The axes.

    Example:
        >>> variants = ["population=20"]
        >>> sweep = evomind.sweep_pressure([0.5, 0.6], rules="digits=3", variants=variants, runs=20)
        >>> evomind.plot_heat_map(sweep).get_xlabel()
        'pressure'
    """
    view = _view(results, measure, factors, least=2)
    (rows, row_levels), (columns, column_levels) = view.levels.items()
    ax = style.prepare(ax)
    ax.grid(False)
    painted = 0 * view.means + np.nanmean(view.means) if view.is_noise else view.means
    image = ax.imshow(painted, aspect="auto", norm=_color_scale(view))
    text, (width, height) = style.plain_text("xtick.labelsize"), room_of(ax)
    spec = (share_precision if view.is_share else precision)(view.means.ravel().tolist())
    size = em("xtick.labelsize")
    _name_levels(ax, column_levels)
    names = [fit(setting_text(level), 0.3 * width, "ytick.labelsize") for level in row_levels]
    ax.set_yticks(range(len(names)), names, **text)
    cells = {place: number(float(mean), spec) for place, mean in np.ndenumerate(view.means)}
    wide_enough = 0.62 * size * max(map(len, cells.values())) * len(column_levels) < 0.65 * width
    if wide_enough and 1.3 * size * len(row_levels) < 0.7 * height:
        for (row, column), cell in cells.items():
            red, green, blue, _ = image.to_rgba(painted[row, column])
            ink = "black" if 0.3 * red + 0.6 * green + 0.1 * blue > 0.5 else "white"
            ax.text(column, row, cell, ha="center", va="center", color=ink, **text)
    title = view.title + ". No difference beyond noise, so one color" * view.is_noise
    style.annotate(ax, title, columns, rows)
    bar = ax.figure.colorbar(image, ax=ax)
    bar.ax.tick_params(labelsize=text["fontsize"])
    if isinstance(image.norm, LogNorm):
        bar.locator = style.log_ticks(np.nanmax(view.means) / np.nanmin(view.means))
        bar.ax.yaxis.set(minor_locator=NullLocator(), major_formatter=style.short_number)
    if view.is_share:
        bar.ax.yaxis.set_major_formatter(style.as_percent)
    label = fit(view.quantity, 0.7 * height, "axes.labelsize")
    bar.set_label(label, **style.plain_text("axes.labelsize"))
    return ax


def _color_scale(view: _View) -> Normalize:
    """It spans the means, and several of their intervals, so that noise has little contrast."""
    low, high = np.nanmin(view.means), np.nanmax(view.means)
    if high > 8 * low > 0 and not view.is_noise:
        return LogNorm(low, high)
    widths = view.ends[1] - view.ends[0]
    widths = widths[np.isfinite(widths)]
    span = max(high - low, _LEAST_INTERVALS * np.median(widths) if widths.size else 0)
    bottom = float(low + high - span) / 2
    bottom = max(bottom, 0) if low >= 0 else bottom
    return Normalize(bottom, bottom + span)


@style.styled()
def plot_factors(
    results: Results,
    ax: Axes | None = None,
    *,
    measure: str | None = None,
    factors: Sequence[str] | None = None,
) -> Axes:
    """An interaction plot: a measure against one factor, with a line for each level of another.

    Lines that are not parallel show an interaction. The bars are 95% intervals.

    Args:
        results: A benchmark or a sweep whose contenders form a grid.
        ax: The axes to draw on; by default, those of a new figure.
        measure: Such as `evaluations`. By default, the one that decides.
        factors: The key for the x axis, and any for the lines. By default, the grid's first two.

    Returns:
        The axes.

    Example:
        >>> sweep = evomind.sweep_pressure([0.4, 0.5, 0.6], rules="digits=3", runs=20)
        >>> evomind.plot_factors(sweep, measure="evaluations").get_xlabel()
        'pressure'
    """
    view = _view(results, measure, factors, least=1)
    (across, levels), *others = view.levels.items()
    ax, entries = style.prepare(ax), list[style.Entry]()
    means, lows, highs = (each.reshape(len(levels), -1).T for each in (view.means, *view.ends))
    bars = np.abs(np.stack([means - lows, highs - means], axis=1))
    for line, label in enumerate(
        f"{k}={setting_text(level)}" for k, own in others or [("", ("",))] for level in own
    ):
        look, shift = style.look(line), 0.2 * (line - (len(means) - 1) / 2) / len(means)
        options: dict[str, Any] = {"color": look.color, "marker": look.marker, "ls": look.dashes}
        drawn = ax.errorbar(np.arange(len(levels)) + shift, means[line], bars[line], **options)
        entries.append((drawn.lines[0], label))
    _name_levels(ax, levels)
    style.scale_axis(ax, "y", float(np.nanmin(means)), float(np.nanmax(means)))
    if view.is_share:
        ax.yaxis.set_major_formatter(style.as_percent)
    if others:
        style.add_legend(ax, entries)
    return style.annotate(ax, view.title, across, view.quantity)


def factor_pictures(series: Sequence[Series]) -> Iterator[Picture]:
    """Pictures of the deciding measure, and of each other one that a factor really changes."""
    grids = find_grids(series) if len(series) > 2 else ()
    for place, grid in enumerate(grids, 1):
        for picture in _pictures_of(replace(grid, owner="")):
            if len(grids) == 1:
                yield picture
            else:
                family = grid.cells[0].full_label.partition(":")[0]
                yield replace(picture, name=f"grid-{place}-{picture.name}").headed(family)


def _pictures_of(grid: Grid) -> Iterator[Picture]:
    effects, is_main = factor_effects(grid), True  # the first measure's strongest factors
    for measure in tested_measures(grid.cells):
        name, own = measure_name(measure), [each for each in effects if each.form == measure]
        if not any(each.decides or (measure.effort and each.significant) for each in own):
            continue
        shares = {effect.term: effect.share for effect in own}
        pairs = sorted(
            itertools.combinations(grid.levels, 2),
            key=lambda pair: -sum(shares[term] for term in (*pair, ":".join(pair))),
        )
        for rank, keys in enumerate(pairs[:_MOST_PAIRS] or [tuple(grid.levels)]):
            suffix, against = (
                f"{name.removeprefix('expected_')}-{rank + 1}".removesuffix("-1"),
                " and ".join(keys),
            )
            draw = partial(on_figure, measure=name, factors=keys)
            if len(keys) == 2:
                caption = f"{mean_label(measure)} by {against}."
                cells = partial(draw, plot_heat_map, grid.cells)
                yield Picture(f"heat-map-{suffix}", caption, cells, "heat-map", is_main)
            keys = tuple(sorted(keys, key=lambda key: -len(grid.levels[key])))
            if len(keys) == 1 or len(grid.levels[keys[1]]) <= MAX_LINES:
                caption = f"{mean_label(measure)} against {against}, with 95% intervals."
                lines = partial(draw, plot_factors, grid.cells, factors=keys)
                yield Picture(f"factors-{suffix}", caption, lines, "factors", is_main)
            is_main = False


def _view(
    results: Results, measure: str | None, factors: Sequence[str] | None, *, least: int
) -> _View:
    grid = _grid_of(results)
    keys = [factors] if isinstance(factors, str) else list(factors or list(grid.levels)[:2])
    if stranger := next((key for key in keys if key not in grid.levels), None):
        raise unknown("factor", stranger, grid.levels)
    if not least <= len(set(keys)) == len(keys) <= 2:
        wanted = "two different factors" if least == 2 else "one or two different factors"
        raise InputError(f"this plot takes {wanted}; the grid has {', '.join(grid.levels)}")
    kind = grid.cells[0].declared
    measures = {each.name: fair_form(each, *grid.cells) for each in kind.measures}
    measures |= {measure_name(each): each for each in tested_measures(grid.cells)}
    if (name := measure or next(iter(measures))) not in measures:
        raise unknown("measure", name, measures)
    means, low, high = margins(grid, measures[name], keys)
    if np.isnan(means).all():
        raise InputError(f"too few {kind.run}s have a number of {name} in every cell")
    averaged = [key for key in grid.levels if key not in keys]
    tests = [
        each.significant
        for each in factor_effects(grid)
        if each.form == measures[name] and set(each.term.split(":")) <= set(keys)
    ]
    title = f"{mean_label(measures[name])} by {' and '.join(keys)} on {kind.subject}"
    return _View(
        levels={key: grid.levels[key] for key in keys},
        means=means,
        ends=(low, high),
        quantity=mean_label(measures[name]),
        title=title + f", averaged over {' and '.join(averaged)}" * bool(averaged),
        is_share=measures[name].is_share,
        is_noise=bool(tests) and not any(tests),
    )


def _grid_of(results: Results) -> Grid:
    series = [one for one in flatten_series(results) if one.runs]
    one_subject = len({(one.kind, one.declared.subject) for one in series}) == 1
    if not one_subject or len(series) > MAX_CELLS or not (grids := find_grids(series)):
        raise InputError(
            "this plot draws a grid: on one board or problem, every combination of some settings"
        )
    if len(grids) > 1:
        raise InputError("these results hold a grid for each algorithm; give those of one")
    return grids[0]


def _name_levels(ax: Axes, levels: Sequence[Any]) -> None:
    """Levels stand evenly spaced. Where their names would touch, only every few are named."""
    width = 0.75 * room_of(ax)[0]
    names = [setting_text(level) for level in levels]
    step = 1
    if all(isinstance(level, int | float) for level in levels):
        needed = (max(map(len, names)) + 1) * LETTER * em("xtick.labelsize")
        step = int(np.ceil(needed * len(names) / width))
    fitted = [fit(name, step * width / len(names), "xtick.labelsize", 4) for name in names[::step]]
    ax.set_xticks(range(0, len(names), step), fitted, **style.PLAIN)
    ax.set_xlim(-0.5, len(names) - 0.5)
