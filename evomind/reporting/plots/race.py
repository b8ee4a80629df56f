"""Which of several mean curves converges faster, and by how much."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from matplotlib.figure import Figure

from evomind.core.arrays import Floats
from evomind.reporting.plots import style
from evomind.reporting.plots.curve_panels import FEWEST_SEARCHES, Line, Sheet, draw_on_axes

#: The finish lies so far along the way from the worst start to the best end.
_FINISH = 0.9


class Arrival(NamedTuple):
    """The evaluations at which a mean curve reaches the finish, and at which its band does.

    They are infinite if it never does.
    """

    line: Line
    at: float
    earliest: float
    latest: float


def race(lines: Sequence[Line], *, maximize: bool) -> tuple[float, list[Arrival]]:
    """The finish, and each line's arrival there. There are none without a way to go together."""
    sign = -1 if maximize else 1
    costs = [sign * line.curve.means["best"] for line in lines]
    known = [each[np.isfinite(each)] for each in costs]
    if len(lines) < 2 or not all(map(len, known)):
        return math.nan, []
    start, end = max(each[0] for each in known), min(each[-1] for each in known)
    if start <= end:
        return math.nan, []
    finish = end + (1 - _FINISH) * (start - end)

    def first(line: Line, values: Floats) -> float:
        return float(min(line.curve.x[sign * values <= finish], default=math.inf))

    arrivals = []
    for line in lines:
        earliest, latest = sorted(first(line, edge) for edge in line.curve.bands["best"])
        if earliest == line.curve.x[0]:  # it may have crossed at any time in its first generation
            earliest = 0
        arrivals.append(Arrival(line, first(line, line.curve.means["best"]), earliest, latest))
    return sign * finish, arrivals


def verdict(arrivals: Sequence[Arrival]) -> str:
    """The first against the second, which is a lead only where their bands have parted."""
    first, second, *_ = sorted(arrivals, key=lambda each: (each.at, each.earliest))
    if min(each.line.curve.searches for each in (first, second)) < FEWEST_SEARCHES:
        return "Too few curves to tell which is faster"
    if first.at == second.at:
        return f"No clear lead between {first.line.label} and {second.line.label}"
    if first.latest >= min(each.earliest for each in arrivals if each is not first):
        return f"{first.line.label} reaches the dotted line first, but its lead may be chance"
    if math.isinf(second.at):
        return f"Only {first.line.label} reaches the dotted line"
    ratio = second.at / max(first.at, 1)
    times = f"{ratio:,.{0 if ratio >= 10 else 1 if ratio >= 1.1 else 2}f}"
    return (
        f"{first.line.label} reaches the dotted line {times} times as fast as {second.line.label}"
    )


def draw_race(sheet: Sheet, *, rivals: bool) -> Figure:
    """Draw a panel of best curves against evaluations. If they are `rivals`, say which leads."""
    ((title, lines),) = sheet.panels.items()
    figure, sheet = style.blank_figure(), sheet._replace(trimmed=True)
    ax = figure.add_subplot()
    finish, arrivals = race(lines if rivals else [], maximize=sheet.fitness.maximize)
    if not arrivals:
        draw_on_axes(sheet, ax)
        return figure
    style.add_heading(figure, title)
    lines = [each.line._replace(label=f"{each.line.label} ({_when(each)})") for each in arrivals]
    notes = [style.key(f"{_FINISH:.0%} of the way to the best", linestyle=":"), *sheet.notes]
    draw_on_axes(sheet._replace(panels={verdict(arrivals): lines}, notes=notes), ax)
    ax.axhline(finish, color=style.GRAY, linestyle=":", linewidth=style.line_width(0.8))
    for line, at, *_ in (each for each in arrivals if math.isfinite(each.at)):
        height = line.curve.means["best"][line.curve.x == at]
        ax.plot([at], height, "o", color=style.color(line.place), markersize=4, clip_on=False)
    return figure


def _when(arrival: Arrival) -> str:
    if math.isinf(arrival.at):
        return "not reached"
    return f"{'by' if arrival.at == arrival.line.curve.x[0] else 'at'} {arrival.at:,.0f}"
