"""The fronts of runs with several objectives, and how they spread over the runs."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import moocore
import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from evomind.core.arrays import Floats
from evomind.core.errors import InputError, quote
from evomind.core.wording import counted
from evomind.lab.kinds.problem.fronts import fronts_of, spelled_point
from evomind.lab.storage.series import Series
from evomind.reporting.plots import style
from evomind.reporting.plots.inputs import Results, series_of, title_of
from evomind.reporting.plots.picture import Picture, on_figure, paged
from evomind.reporting.thinning import evenly_spaced

_MOST_RUNS, _MOST_STEPS, _MOST_DOTS = 200, 1_000, 400
_MOST_PAIRED = 4  # objectives that get a picture for each pair
_MARGIN = 0.04


@style.styled()
def plot_pareto(
    results: Results, ax: Axes | None = None, *, objectives: tuple[int, int] = (1, 2)
) -> Axes:
    """Draw the fronts that runs on several objectives found.

    With two objectives, the line bounds what half of the runs attained, and the band lies between
    what any run and what every run attained. With more, the fronts are seen along two of them: the
    median run's in color, before those of all runs.

    Args:
        results: A result on such a problem, several results, or a kept run.
        ax: The axes to draw on. By default a new figure is made.
        objectives: The two to draw, counted from 1.

    Returns:
        The axes.

    Example:
        >>> import evomind
        >>> results = evomind.benchmark("zdt1", "nsga-ii:budget=2000", runs=3)
        >>> evomind.plot_pareto(results).get_xlabel()
        'Objective 1 (lower is better)'
    """
    series = series_of(results, lambda kind: "pareto" in kind.pictures, "several objectives")
    kinds: list[Any] = [one.declared for one in series]
    signs, count = kinds[0].signs, len(kinds[0].signs)
    if any(kind.signs.tolist() != signs.tolist() for kind in kinds):
        raise InputError("these problems differ in their objectives; draw them apart")
    pairs: Any = itertools.permutations(range(1, count + 1), 2)
    if not isinstance(objectives, Sequence) or tuple(objectives) not in pairs:
        raise InputError(f"objectives must be two of 1 to {count}, not {quote(objectives)}")
    pair, ax = [int(each) - 1 for each in objectives], style.prepare(ax)
    fronts = [[front[:, pair] for front in fronts_of(one.head(_MOST_RUNS))] for one in series]
    points = np.concatenate([front for own in fronts for front in own])
    low, high = (points.min(axis=0), points.max(axis=0)) if len(points) else (0, np.ones(2))
    extent, keys = np.where(high > low, high - low, 1.0), list[style.Entry]()
    if len({kind.reference for kind in kinds}) == 1:
        reference = (signs * kinds[0].reference)[pair]
        (mark,) = ax.plot(*(signs[pair] * reference), "+", color=style.ink(), markersize=8)
        keys.append((mark, f"reference {spelled_point(kinds[0].reference)}"))
        if (abs(reference - (low + high) / 2) <= 1.5 * extent).all():  # or it would squash the rest
            low, high = np.minimum(low, reference), np.maximum(high, reference)
    low, high, entries = low - _MARGIN * extent, high + _MARGIN * extent, list[style.Entry]()
    for place, (one, own) in enumerate(zip(series, fronts, strict=True)):
        if not any(map(len, own)):
            entries.append(style.note(f"{one.label} (nothing feasible)"))
        elif count == 2:
            entries.append((_draw_attained(ax, place, own, signs[pair], high), one.label))
        else:
            volumes = one.head(_MOST_RUNS).column("hypervolume")
            middle = own[np.argsort(volumes, kind="stable")[len(own) // 2]]
            entries.append((_draw_dots(ax, place, middle, own, signs[pair]), one.label))
    if max(map(len, fronts)) > 1:
        line = {"linestyle": "-"} if count == 2 else {"linestyle": "", "marker": "."}
        keys[:0] = [style.key("median run", **line), style.band_key("all runs")]
    ends = np.sort(np.array([low, high]) * signs[pair], axis=0)
    ax.set(xlim=ends[:, 0], ylim=ends[:, 1])
    style.add_legend(ax, [*entries, *keys])
    x, y = (f"Objective {n + 1} ({'lower' if signs[n] > 0 else 'higher'} is better)" for n in pair)
    runs = counted(max(map(len, fronts)), "run")
    return style.annotate(ax, f"Pareto fronts on {title_of(series)}, {runs}", x, y)


def pareto_pictures(series: Sequence[Series]) -> Iterator[Picture]:
    """One for two objectives, and otherwise one for each pair of the first few."""
    count = series[0].settings["definition"]["objectives"]
    caption = "The fronts: what half of the runs attained, in a band from any run to every run."
    if count > 2:
        caption = "The fronts along two objectives: the median run's, before those of all runs."
    for pair in itertools.combinations(range(1, min(count, _MOST_PAIRED) + 1), 2):
        draw = partial(on_figure, plot_pareto, objectives=pair)
        for picture in paged("pareto", caption, series, draw):
            suffix = "" if pair == (1, 2) else f"-f{pair[0]}-f{pair[1]}"
            yield replace(picture, name=picture.name + suffix)


def _draw_attained(
    ax: Axes, place: int, fronts: Sequence[Floats], signs: Floats, corner: Floats
) -> Line2D:
    """A run without a feasible code attains only a point beyond the `corner` of the picture."""
    beyond = corner + (corner - np.concatenate(fronts).min(axis=0))
    fronts = [front if len(front) else beyond[None] for front in fronts]
    runs = np.repeat(np.arange(len(fronts)), list(map(len, fronts)))
    surfaces = moocore.eaf(np.concatenate(fronts), runs, percentiles=[0, 50, 100])
    x = np.append(_thinned(np.unique(surfaces[:, 0]), _MOST_STEPS), beyond[0])
    x = np.insert(x, 0, np.nextafter(x[0], -np.inf))
    heights = []
    for level in (0, 50, 100):
        steps = np.unique(surfaces[surfaces[:, 2] == level, :2], axis=0)
        height = np.append(beyond[1], steps[:, 1])[np.searchsorted(steps[:, 0], x, "right")]
        heights.append(signs[1] * height)
    color, _, dashes = style.look(place)
    best, median, worst = heights
    style.band(ax, signs[0] * x, (best, worst), color, step="post")
    return ax.step(signs[0] * x, median, where="post", color=color, linestyle=dashes, marker="")[0]


def _draw_dots(
    ax: Axes, place: int, middle: Floats, fronts: Sequence[Floats], signs: Floats
) -> Line2D:
    look: dict[str, Any] = {"color": style.color(place), "linestyle": "", "marker": "o"}
    every = _thinned(np.concatenate(fronts), 5 * _MOST_DOTS) * signs
    ax.plot(*every.T, **look, markersize=4, markeredgewidth=0, alpha=0.08, zorder=1)
    dots = _thinned(middle, _MOST_DOTS) * signs
    return ax.plot(*dots.T, **look, markersize=2.5, markeredgewidth=0, zorder=3 - place / 100)[0]


def _thinned(rows: Floats, most: int) -> Floats:
    return rows[evenly_spaced(len(rows), most)]
