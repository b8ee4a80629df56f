"""Drawing averaged curves: on one pair of axes, or in panels with recorded curves below."""

from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from evomind.lab.kind import Fitness
from evomind.lab.kinds.game.traces import SECRET_FOUND
from evomind.reporting.plots import style
from evomind.reporting.plots.curves import COVERAGE, DIVERSITY, SHARE_FOUND, Curve

#: Fewer searches get no band.
FEWEST_SEARCHES = 5

_FEW_SEARCHES = 10
_KEYS = {
    "best": "best so far",
    "mean": "population mean",
    SHARE_FOUND: "consistent codes found",
    SECRET_FOUND: "secret among them",
}
_DASHES: tuple[Literal["-", "--"], ...] = ("-", "--")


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
    notes: Sequence[str] = ()  #: what is missing, for the legend
    log_x: bool | None = None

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
    handles = {
        line.place: _draw(ax, line.place, line.curve, sheet.measures) for line in sheet.lines
    }
    _scale(ax, sheet)
    style.add_legend(ax, _entries(sheet, handles))
    _label_lines(sheet, [ax])
    return style.annotate(ax, title, sheet.x_label, _y_label(sheet))


def draw_panels(sheet: Sheet, figure: Figure | None = None) -> Figure:
    """Draw a whole figure. Each panel of fitness has its own y scale, since turns differ widely."""
    share_y = "best" not in sheet.measures
    figure, stacks = style.panels(
        len(sheet.panels), share_y=share_y, strips=len(sheet.strips), figure=figure
    )
    handles = {}
    for (ax, *strips), lines in zip(stacks, sheet.panels.values(), strict=True):
        for line in lines:
            handles[line.place] = _draw(ax, line.place, line.curve, sheet.measures)
            for name, curve in line.recorded.items():
                strip = strips[sheet.strips.index(name)]
                _draw(strip, line.place, curve, [name])[0].set_label(line.label)
    for ax, *_ in stacks[:1] if share_y else stacks:
        _scale(ax, sheet)
    for strip, name in zip(stacks[0][1:], sheet.strips, strict=True):
        curves = [line.recorded[name] for line in sheet.lines if name in line.recorded]
        _scale_recorded(strip, [curve.means[name] for curve in curves])
    style.add_legend(figure, _entries(sheet, handles))
    _label_lines(sheet, [stack[0] for stack in stacks])
    y_labels = [_y_label(sheet, short=bool(sheet.strips)), *sheet.strips]
    style.label_panels(figure, list(sheet.panels), [sheet.x_label] * len(stacks), y_labels)
    return figure


def _draw(ax: Axes, place: int, curve: Curve, measures: Sequence[str]) -> list[Line2D]:
    (color, marker, _), lines = style.look(place), []
    for measure, dashes in zip(measures, _DASHES, strict=False):
        y = curve.means[measure]
        (line,) = ax.plot(curve.x, y, color=color, linestyle=dashes, marker="")
        line.set_linewidth(style.line_width(0.9 if dashes == "-" else 0.7))
        lines.append(line)
        if len(y) == 1 or style.color_round(place):
            line.set(marker=marker, markersize=4, markevery=0.15 if len(y) > 1 else None)
        if curve.searches < FEWEST_SEARCHES or np.isnan(y).all():
            continue
        if measure == SECRET_FOUND and not np.isnan(curve.means[SHARE_FOUND]).any():
            continue  # it estimates the same share, and its wide band would hide the exact one
        limits = ax.dataLim.frozen()
        ax.fill_between(curve.x, *curve.bands[measure], color=color, alpha=0.15, linewidth=0)
        if curve.searches < _FEW_SEARCHES:  # so wide a band would squash the curves
            ax.dataLim.set(limits)
    return lines


def _label_lines(sheet: Sheet, axes: Sequence[Axes]) -> None:
    """Name every line, so that a user can restyle it or make another legend."""
    for ax, lines in zip(axes, sheet.panels.values(), strict=True):
        names = [
            f"{line.label}, {_KEYS[measure]}" if order else line.label
            for line in lines
            for order, measure in enumerate(sheet.measures)
        ]
        for drawn, name in zip(ax.lines[-len(names) :], names, strict=True):
            drawn.set_label(name)


def _scale(ax: Axes, sheet: Sheet) -> None:
    points = np.concatenate([line.curve.x for line in sheet.lines])
    low, high = int(points.min()), int(points.max())
    style.scale_axis(ax, "x", low, high, log=sheet.log_x)
    ax.set_xlim(low, max(high, low + 1))
    measures = tuple(sheet.measures)
    # A little room below keeps a curve at zero from vanishing in the axis.
    if measures == COVERAGE:
        top = min(max(ax.get_ylim()[1], 0.01), 1.03)
        ax.set_ylim(-0.03 * top, top)
        ax.yaxis.set_major_formatter(style.as_percent)
    elif measures == DIVERSITY or ("best" in measures and sheet.fitness.zero_means):
        ax.set_ylim(bottom=-0.03 * ax.get_ylim()[1])
    elif "best" not in measures:
        _scale_recorded(ax, [line.curve.means[measures[0]] for line in sheet.lines])
    else:
        style.show_decades(ax, "y")


def _scale_recorded(ax: Axes, curves: Sequence[np.ndarray]) -> None:
    low, high = np.fmin.reduce(values := np.concatenate(curves)), np.fmax.reduce(values)
    if 0 < 40 * low < high:
        style.scale_axis(ax, "y", low, high, log=True)
        ax.set_ylim(low / 1.5, high * 1.5)


def _entries(sheet: Sheet, handles: Mapping[int, Sequence[Line2D]]) -> list[style.Entry]:
    labels = {line.place: line.label for line in sheet.lines}
    entries: list[style.Entry] = [(handles[place][0], labels[place]) for place in sorted(labels)]
    if len(sheet.measures) > 1:
        for measure, dashes in zip(sheet.measures, _DASHES, strict=True):
            key = Line2D([], [], color=style.GRAY, linestyle=dashes, marker="")
            entries.append((key, _KEYS[measure]))
    if any(line.curve.searches >= FEWEST_SEARCHES for line in sheet.lines):
        entries.append((Patch(color=style.GRAY, alpha=0.25, linewidth=0), "95% interval"))
    return [*entries, *map(style.note, sheet.notes)]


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
