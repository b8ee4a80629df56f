"""The look that all figures share, beyond what the style sheet can say.

A plot is `styled`. It calls `prepare`, draws in the colors of `look`, and ends with `add_legend`
and `annotate`, which fit their text to the room that the axes have. Constrained layout places it.
"""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from matplotlib import rcParams
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.ticker import Locator, LogLocator, MaxNLocator, NullLocator, ScalarFormatter
from matplotlib.transforms import offset_copy

from evomind.reporting.plots.canvas import LETTER, OwnFigure, em, fit, notebook_figure, room_of
from evomind.reporting.plots.canvas import blank_figure as blank_figure
from evomind.reporting.plots.canvas import styled as styled

#: A legend's entry.
Entry = tuple[Artist, str]

GRAY = "#808080"
#: The options of a text in which neither Matplotlib nor TeX finds markup.
PLAIN: dict[str, Any] = {"parse_math": False, "usetex": False}

_MARKERS = "osD^vPX*<"
_DASHES = ("-", "--", "-.", ":")
_STEPS = (1, 2, 5, 10)
_PANEL_WIDTH, _MOST_PANEL_COLUMNS = 1.5, 3
_ROW_LABELS, _SIDE_LEGEND = 0.42, 0.3  # the most that they take of the width
_AXIS, _PAD = 0.65, 0.12  # inches


class Look(NamedTuple):
    """How one series is told from the others."""

    color: Any
    marker: str
    dashes: Any


def look(place: int) -> Look:
    """The look of the series at this place in a figure. Dashes change when the colors run out."""
    round_number, rest = divmod(place, len(cycle := list(rcParams["axes.prop_cycle"])))
    usual = {"color": ink(), "marker": _MARKERS[place % len(_MARKERS)]}
    own = usual | {"linestyle": _DASHES[round_number % len(_DASHES)]} | cycle[rest]
    return Look(own["color"], own["marker"], own["linestyle"])


def color(place: int) -> Any:
    """The color at this place in the cycle."""
    return look(place).color


def color_round(place: int) -> int:
    """How often the colors have run out before this place."""
    return place // len(rcParams["axes.prop_cycle"])


def ink() -> Any:
    """The color of text, for marks that would be black on white."""
    return rcParams["text.color"]


def line_width(share: float = 1) -> float:
    """The width of a line in points, as a share of the usual one."""
    return share * float(rcParams["lines.linewidth"])


def plain_text(setting: str = "legend.fontsize") -> dict[str, Any]:
    """`PLAIN`, at the size that this Matplotlib setting governs."""
    return {"fontsize": 72 * em(setting), **PLAIN}


def prepare(ax: Axes | None) -> Axes:
    """The caller's axes, or new ones from pyplot so that a notebook shows them."""
    ax = ax or notebook_figure().add_subplot()
    for name in ("x", "y"):  # ticks are made as they are drawn, when the style sheet is gone
        ax.tick_params(name, labelsize=72 * em(f"{name}tick.labelsize"))
    return ax


def add_legend(owner: Axes | Figure, entries: Sequence[Entry]) -> None:
    """Add a legend, and give each drawn artist among the entries its label.

    A narrow one stands to the right of wide axes, and any other below, in as many columns as fit.
    """
    figure: Any = owner.figure
    width, height = room_of(owner) if isinstance(owner, Axes) else owner.get_size_inches()
    is_inside = figure.figure.get_layout_engine() is None  # nothing would make room outside
    texts = [
        fit(label, 0.55 * width if is_inside else width - _AXIS - 2 * em()) for _, label in entries
    ]
    widest = em() * (2.5 + LETTER * max(len(line) for text in texts for line in text.split("\n")))
    line, columns = em() * 1.4, max(int((width - _PAD) / (widest + 0.5 * em())), 1)
    rows = math.ceil(len(texts) / columns)
    options: dict[str, Any] = {"ncols": math.ceil(len(texts) / rows), "loc": "outside lower center"}
    fits_beside = (
        width > 4.5 and widest < _SIDE_LEGEND * width and len(texts) * line < height - _AXIS
    )
    if is_inside:
        options = {"loc": "best", "borderaxespad": 0.5}
    elif isinstance(owner, Axes) and fits_beside:
        options = {"loc": "upper left", "bbox_to_anchor": (1.02, 1)}
    elif isinstance(figure, OwnFigure):
        owner, extra = figure, line * (rows + sum(text.count("\n") for text in texts))
        figure.set_figheight(max(figure.get_figheight(), 2.2 * extra) + extra)
    elif isinstance(owner, Axes):
        below = offset_copy(owner.transAxes, figure, y=-4 * em("axes.labelsize"))
        options |= {"loc": "upper center", "bbox_to_anchor": (0.5, 0), "bbox_transform": below}
    legend = owner.legend([artist for artist, _ in entries], ["-"] * len(entries), **options)
    # Set afterwards, since Matplotlib hides a label that starts with an underscore.
    for (artist, label), shown, text in zip(entries, legend.get_texts(), texts, strict=True):
        artist.set_label(label)
        shown.set(text=text, **PLAIN)


def band(ax: Axes, x: Any, ends: Any, color: Any, step: Any = None) -> None:
    """Shade between the two `ends` of a line's interval."""
    ax.fill_between(x, ends[0], ends[1], step=step, color=color, alpha=0.15, linewidth=0)


def band_key(text: str = "95% interval") -> Entry:
    """A legend's entry for the bands of all colors."""
    return Patch(color=GRAY, alpha=0.25, linewidth=0), text


def key(text: str, **look: Any) -> Entry:
    """A legend's entry for a sort of line or mark, in whatever color."""
    look = {"linestyle": "", "marker": ""} | look
    return Line2D([], [], color=GRAY, **look), text


def note(text: str) -> Entry:
    """A legend's entry that says what is not drawn."""
    return key(text)


def annotate(ax: Axes, title: str, x: str, y: str) -> Axes:
    """Set the title and the axis labels, as plain text in lines that fit. Call this last."""
    width, height = room_of(ax)
    names = [line for each in ax.get_yticklabels() for line in each.get_text().split("\n")]
    named = LETTER * em("ytick.labelsize") * max(map(len, names), default=0)
    width -= max(_PAD + named + 2 * em("axes.labelsize") * bool(y), _AXIS * bool(y))
    ax.set_ylabel(fit(y, height - _AXIS, "axes.labelsize"), **plain_text("axes.labelsize"))
    ax.set_xlabel(fit(x, width, "axes.labelsize"), **plain_text("axes.labelsize"))
    ax.set_title(fit(title, width, "axes.titlesize"), loc="left", **PLAIN)
    return ax


def label_rows(ax: Axes, labels: Sequence[str]) -> None:
    """Name the rows 0, 1, ... from the top. A figure of our own gets the height that they need."""
    fitted = [fit(each, _ROW_LABELS * room_of(ax)[0], "ytick.labelsize", 4) for each in labels]
    ax.set_yticks(range(len(labels)), fitted, **PLAIN)
    ax.set_ylim(len(labels) - 0.5, -0.5)
    if isinstance(ax.figure, OwnFigure) and len(ax.figure.axes) == 1:
        lines = max(each.count("\n") for each in fitted) + 2
        ax.figure.set_figheight(1 + len(labels) * lines * 1.2 * em("ytick.labelsize"))


def panels(
    count: int,
    *,
    share_x: bool = True,
    share_y: bool = True,
    strips: int = 0,
    figure: Figure | None = None,
) -> tuple[Figure, list[list[Axes]]]:
    """A figure of `count` panels. Each is a list: its axes, then its `strips`.

    A strip is a low plot under the panel, for another quantity against the same x.
    """
    figure = figure or blank_figure()
    width = figure.get_figwidth()
    rows = math.ceil(count / max(1, min(int(width / _PANEL_WIDTH), _MOST_PANEL_COLUMNS)))
    columns = math.ceil(count / rows)
    main = figure.get_figheight() - 0.7 if rows == 1 else min(0.55 + 0.4 * width / columns, 1.8)
    ratios = [main, *[0.9] * strips]
    figure.set_figheight(0.7 + rows * (sum(ratios) + 0.3 * (not share_x)) + 0.1 * (rows - 1))
    grid = figure.add_gridspec(rows * len(ratios), columns, height_ratios=ratios * rows)
    stacks: list[list[Axes]] = []
    for panel in range(count):
        row, column = divmod(panel, columns)
        stacks.append([])
        for level in range(len(ratios)):
            leader = (stacks[0] if share_x else stacks[-1])[:1]
            ax = figure.add_subplot(
                grid[row * len(ratios) + level, column],
                sharex=leader[0] if leader else None,
                sharey=stacks[0][level] if panel and (share_y or level) else None,
            )
            lowest = level == strips and (panel + columns >= count or not share_x)
            prepare(ax).tick_params(
                labelleft=not (column and (share_y or level)), labelbottom=lowest
            )
            stacks[-1].append(ax)
    return figure, stacks


def label_panels(figure: Figure, titles: Sequence[str], x: Sequence[str], y: Sequence[str]) -> None:
    """Give `panels` a title and an x label each, and the y labels of a panel and its strips."""
    share, size = room_of(figure.axes[0])[0] / figure.get_figwidth(), "axes.labelsize"
    width = share * (figure.get_figwidth() - _AXIS) - _PAD
    if len(y) == 1:
        figure.supylabel(fit(y[0], figure.get_figheight() - 0.3, size, lines=2), **plain_text(size))
    for place, ax in enumerate(figure.axes):
        panel, level = divmod(place, len(y))
        if not level:
            ax.set_title(fit(titles[panel], width, "axes.titlesize"), loc="left", **PLAIN)
        if ax.xaxis.get_major_ticks()[0].label1.get_visible():
            ax.set_xlabel(fit(x[panel], width, size), **PLAIN)
        if len(y) > 1 and (spec := ax.get_subplotspec()) and spec.is_first_col():
            ax.set_ylabel(fit(y[level], 0.7 * room_of(ax)[1], size), **PLAIN)
    figure.align_ylabels()


def add_heading(figure: Figure, heading: str) -> None:
    """Put a line above a whole figure, after any that is there."""
    before, size = figure.get_suptitle(), "figure.titlesize"
    fitted = fit(f"{before}, {heading}" if before else heading, figure.get_figwidth() - _PAD, size)
    figure.suptitle(fitted, **PLAIN)
    lines = fitted.count("\n") - before.count("\n") + (not before)
    figure.set_figheight(figure.get_figheight() + 1.3 * lines * em(size))


def scale_axis(ax: Axes, name: str, low: float, high: float, *, log: bool | None = None) -> None:
    """Give the axis `x` or `y` plain numbers, on a log scale if they span a wide range."""
    axis = ax.xaxis if name == "x" else ax.yaxis
    set_scale = ax.set_xscale if name == "x" else ax.set_yscale
    ratio = high / (low or 1)
    # Matplotlib would choose by the size of the axes, which changes as they are laid out.
    bins = min(max(int(1.5 * room_of(ax)[0] if name == "x" else 2.2 * room_of(ax)[1]), 3), 8)
    cramped = room_of(ax)[name == "y"] < (2.5 if name == "x" else 1.2)
    if log is None:
        log = ratio > 40
    if not log:
        axis.set_major_locator(MaxNLocator(bins, steps=_STEPS, integer=high - low > 2))
        if high < 1000:
            axis.set_major_formatter(ScalarFormatter(useOffset=False))
            return
    elif low > 0:
        set_scale("log")
        axis.set_major_locator(log_ticks(ratio, cramped=cramped))
    else:
        set_scale("symlog", linthresh=1, linscale=0.4)
    axis.set_minor_locator(NullLocator())  # minor ticks would double the time that a figure takes
    in_full = not (log or cramped) and high < 1e5
    axis.set_major_formatter("{x:,g}" if in_full else short_number)


def log_ticks(ratio: float, *, cramped: bool = False) -> Locator:
    """A handful of round ticks for a log scale whose ends are in this ratio."""
    if ratio <= 4:
        return MaxNLocator(3 if cramped else 5, steps=_STEPS)
    ratio *= 30 if cramped else 1
    return LogLocator(subs=[1] if ratio > 1000 else [1, 3] if ratio > 30 else [1, 2, 5])


def show_decades(ax: Axes, name: str) -> None:
    """Put the axis `x` or `y` on a log scale, if its lines fall through many powers of ten."""
    points = np.concatenate([np.empty((0, 2)), *(line.get_xydata() for line in ax.lines)])
    values = points[:, "xy".index(name)]
    values = values[np.isfinite(values)]
    if values.size and 0 < 1e4 * values.min() < values.max():
        ax.set(**{f"{name}scale": "log", f"{name}lim": (values.min() / 2, values.max() * 2)})
        getattr(ax, f"{name}axis").set_minor_locator(NullLocator())


def as_percent(share: float, _: object = None) -> str:
    """A tick's label on an axis of shares."""
    return f"{round(100 * share, 9):g}" + (r"\%" if rcParams["text.usetex"] else "%")


def short_number(value: float, _: object = None) -> str:
    """A tick's label, such as `3k`."""
    for size, suffix in ((1e9, "G"), (1e6, "M"), (1e3, "k")):
        if abs(value) >= size:
            return f"{value / size:g}{suffix}"
    return f"{value:g}"
