"""Our own figures, their style sheet and width, and the room that any axes have."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import Any

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties

from evomind.core.errors import InputError, quote
from evomind.core.wrapping import wrap

#: In inches. They fit the two-column pages of the ACM and the IEEE.
WIDTHS = {"column": 3.3, "page": 7.0}
NARROWEST, WIDEST = 2.5, 30
LETTER = 0.58  #: the usual width of a letter, in font sizes

_SHEET: Any = matplotlib.rc_params_from_file(
    Path(__file__).with_name("evomind.mplstyle"), use_default_template=False
)
_width: ContextVar[float] = ContextVar("width", default=WIDTHS["page"])


class OwnFigure(Figure):
    """A figure that evomind made, and may therefore make taller."""


def is_set(key: Any) -> bool:
    """Whether this Matplotlib setting is not at its default."""
    return bool(matplotlib.rcParams[key] != matplotlib.rcParamsDefault[key])


@contextmanager
def styled(inches: float | None = None) -> Iterator[None]:
    """Draw in our style, where the user has none, with new figures so wide. Also a decorator."""
    free = [k for k in _SHEET if not (is_set(k) or (k.endswith("size") and is_set("font.size")))]
    token = _width.set(inches or _width.get())
    # Unlike `rc_context`, this leaves alone what pyplot sets as it starts inside a notebook.
    before = {key: matplotlib.rcParams[key] for key in free}
    matplotlib.rcParams.update({key: _SHEET[key] for key in free})
    try:
        yield
    finally:
        matplotlib.rcParams.update(before)
        _width.reset(token)


def parse_width(width: str | float) -> float:
    """`column`, `page` or a number, in inches."""
    text = str(width).strip().lower()
    try:
        inches = WIDTHS.get(text) or float(text.removesuffix("in").removesuffix('"'))
    except ValueError:
        inches = 0
    if not NARROWEST <= inches <= WIDEST:
        raise InputError(
            f"width must be column, page or {NARROWEST} to {WIDEST} inches, not {quote(width)}"
        )
    return inches


def blank_figure() -> Figure:
    """A figure that pyplot does not know of, and that needs no display."""
    return OwnFigure(**_figure_options())


def notebook_figure() -> Figure:
    """A figure that pyplot knows of, so that a notebook shows it."""
    from matplotlib import pyplot

    return pyplot.figure(FigureClass=OwnFigure, **_figure_options())


def room_of(ax: Axes) -> tuple[float, float]:
    """The width and height in inches that the axes share with their labels and legend."""
    width, height = (pixels / ax.figure.dpi for pixels in ax.figure.bbox.size)
    if (spec := ax.get_subplotspec()) is None:
        return width * ax.get_position().width + 0.6, height * ax.get_position().height + 0.7
    across: Any = spec.get_gridspec().get_width_ratios()
    down: Any = spec.get_gridspec().get_height_ratios()
    return (
        width * sum(across[place] for place in spec.colspan) / sum(across),
        height * sum(down[place] for place in spec.rowspan) / sum(down),
    )


def em(key: Any = "legend.fontsize") -> float:
    """The size in inches of the text that this Matplotlib setting governs."""
    return FontProperties(size=matplotlib.rcParams[key]).get_size_in_points() / 72


def fit(text: str, inches: float, key: str = "legend.fontsize", lines: int = 3) -> str:
    """Text in lines that are at most about so wide."""
    return wrap(text, max(int(inches / (LETTER * em(key))), 6), lines)


def _figure_options() -> dict[str, Any]:
    width = _width.get()
    return {"figsize": (width, 1.1 + 0.38 * width), "layout": "constrained"}
