"""Drawing averaged curves: on one pair of axes, or in panels with recorded curves below."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from evomind.lab.kind import Fitness
from evomind.reporting.plots import style
from evomind.reporting.plots.curves import COVERAGE, DIVERSITY, SHARE_FOUND, Curve, moving_range

#: Fewer searches get no band.
FEWEST_SEARCHES = 5

_FEW_SEARCHES = 10
_KEYS = {
    "best": "best so far",
    "mean": "population mean",
    **dict(zip(COVERAGE, ("consistent codes found", "secret among them"), strict=True)),
}
_DASHES = ("-", "--")


class Line(NamedTuple):
    """What one solver, or one turn, shows in a panel."""

    place: int  #: among the colors
    label: str
    curve: Curve
    recorded: Mapping[str, Curve] = {}


class Sheet(NamedTuple):
    """Everything that a figure of curves shows."""

    panels: Mapping[str, Sequence[Line]]  #: by their titles
    measures: Sequence[str]
    fitness: Fitness
    x_label: str
    notes: Sequence[style.Entry] = ()  #: further entries of the legend, such as what is missing
    log_x: bool | None = None
    trimmed: bool = False  #: whether to leave out where all best curves are flat

    @property
    def lines(self) -> list[Line]:
        """Those of all panels."""
        return [line for lines in self.panels.values() for line in lines]

    @property
    def strips(self) -> list[str]:
        """The recorded curves that go under the panels."""
        return list(dict.fromkeys(name for line in self.lines for name in line.recorded))


def draw_on_axes(sheet: Sheet, ax: Axes | None) -> Axes:
    """Draw a sheet of one panel, without its strips."""
    (title,), ax = sheet.panels, style.prepare(ax)
    handles = {line.place: _draw(ax, line, line.curve, sheet.measures) for line in sheet.lines}
    _scale(ax, sheet)
    style.add_legend(ax, _entries(sheet, handles))
    return style.annotate(ax, title, sheet.x_label, _y_label(sheet))


def draw_panels(sheet: Sheet, figure: Figure | None = None) -> Figure:
    """Draw a whole figure. Each panel of fitness has its own y scale, since turns differ widely."""
    if len(sheet.panels) == 1 and not sheet.strips:
        draw_on_axes(sheet, (figure := figure or style.blank_figure()).add_subplot())
        return figure
    share_y = "best" not in sheet.measures
    figure, stacks = style.panels(
        len(sheet.panels), share_y=share_y, strips=len(sheet.strips), figure=figure
    )
    handles = {}
    for (ax, *strips), lines in zip(stacks, sheet.panels.values(), strict=True):
        for line in lines:
            handles[line.place] = _draw(ax, line, line.curve, sheet.measures)
            for name, curve in line.recorded.items():
                _draw(strips[sheet.strips.index(name)], line, curve, [name])
    for ax, *_ in stacks[:1] if share_y else stacks:
        _scale(ax, sheet)
    for strip, name in zip(stacks[0][1:], sheet.strips, strict=True):
        curves = [line.recorded[name] for line in sheet.lines if name in line.recorded]
        _scale_recorded(strip, [curve.means[name] for curve in curves])
    style.add_legend(figure, _entries(sheet, handles))
    y_labels = [_y_label(sheet, short=bool(sheet.strips)), *sheet.strips]
    style.label_panels(figure, list(sheet.panels), [sheet.x_label] * len(stacks), y_labels)
    return figure


def _draw(ax: Axes, owner: Line, curve: Curve, measures: Sequence[str]) -> Line2D:
    """Every line gets a label, so that a user can restyle it or make another legend."""
    color, marker, _ = style.look(owner.place)
    for measure, dashes in zip(measures, _DASHES, strict=False):
        y, is_first = curve.means[measure], measure == measures[0]
        label = owner.label if is_first else f"{owner.label}, {_KEYS[measure]}"
        (line,) = ax.plot(curve.x, y, color=color, linestyle=dashes, marker="", label=label)
        line.set_linewidth(style.line_width(0.9 if is_first else 0.7))
        if len(y) == 1 or style.color_round(owner.place):
            line.set(marker=marker, markersize=4, markevery=0.15 if len(y) > 1 else None)
        if curve.searches < FEWEST_SEARCHES or np.isnan(y).all():
            continue
        if measure == COVERAGE[1] and not np.isnan(curve.means[SHARE_FOUND]).any():
            continue  # it estimates the same share, and its wide band would hide the exact one
        limits = ax.dataLim.frozen()
        style.band(ax, curve.x, curve.bands[measure], color)
        if curve.searches < _FEW_SEARCHES:  # so wide a band would squash the curves
            ax.dataLim.set(limits)
    return ax.lines[-len(measures)]


def _scale(ax: Axes, sheet: Sheet) -> None:
    points = np.concatenate([line.curve.x for line in sheet.lines])
    low, high = float(points.min()), float(points.max())
    if sheet.trimmed:
        begin, end = moving_range((each.curve.x, each.curve.means["best"]) for each in sheet.lines)
        low, high = max(low, begin), min(high, end)
    style.scale_axis(ax, "x", low, high, log=sheet.log_x)
    ax.set_xlim(low, max(high, low + 1))
    measures = tuple(sheet.measures)
    # A little room below keeps a curve at zero from vanishing in the axis.
    if measures == COVERAGE:
        top = min(max(ax.get_ylim()[1], 0.01), 1.03)
        ax.set_ylim(-0.03 * top, top)
        ax.yaxis.set_major_formatter(style.as_percent)
    elif "best" in measures and sheet.fitness.zero_means:
        ax.set_ylim(bottom=-0.03 * ax.get_ylim()[1])
    elif "best" in measures:
        style.show_decades(ax, "y")
    else:
        _scale_recorded(ax, [line.curve.means[measures[0]] for line in sheet.lines])


def _scale_recorded(ax: Axes, curves: Sequence[np.ndarray]) -> None:
    low, high = np.fmin.reduce(values := np.concatenate(curves)), np.fmax.reduce(values)
    if 0 < 40 * low < high:
        style.scale_axis(ax, "y", low, high, log=True)
        ax.set_ylim(low / 1.5, high * 1.5)


def _entries(sheet: Sheet, handles: Mapping[int, Line2D]) -> list[style.Entry]:
    labels = {line.place: line.label for line in sheet.lines}
    entries: list[style.Entry] = [(handles[place], labels[place]) for place in sorted(labels)]
    if len(sheet.measures) > 1:
        pairs = zip(sheet.measures, _DASHES, strict=True)
        entries += (style.key(_KEYS[measure], linestyle=dashes) for measure, dashes in pairs)
    if any(line.curve.searches >= FEWEST_SEARCHES for line in sheet.lines):
        entries.append(style.band_key())
    return [*entries, *sheet.notes]


def _y_label(sheet: Sheet, *, short: bool = False) -> str:
    measures, fitness = tuple(sheet.measures), sheet.fitness
    if measures == COVERAGE:
        return "Share"
    if measures == DIVERSITY:
        return "Diversity (share of pegs that differ)" if fitness.by_turn else "Diversity of genes"
    if "best" not in measures:
        return measures[0]  # a recorded curve goes by its own name
    name = fitness.name.capitalize() if len(measures) > 1 else f"Best {fitness.name} so far"
    return f"{name} (0 = {fitness.zero_means})" if fitness.zero_means and not short else name
