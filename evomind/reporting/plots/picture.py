"""A picture of a kept run: a named, captioned figure that is drawn on demand."""

import functools
import io
import logging
import re
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from evomind.reporting.plots.canvas import WIDTHS, blank_figure, is_set, styled
from evomind.reporting.plots.style import add_heading

_PIXELS_ACROSS, _LEAST_DPI = 1_000, 150
_MISSING_GLYPH = re.compile(r"Glyph [0-9]+ .* missing from|Matplotlib currently does not support")


@dataclass(frozen=True)
class Picture:
    """A figure that is drawn only when it is rendered."""

    name: str
    caption: str
    draw: Callable[[], Figure]
    #: The name without what tells its pages, boards or measures apart.
    family: str = ""

    def __post_init__(self) -> None:
        object.__setattr__(self, "family", self.family or re.sub(r"-[0-9]+$", "", self.name))

    def headed(self, heading: str) -> "Picture":
        """The same picture with a line above it."""

        def draw() -> Figure:
            add_heading(figure := self.draw(), heading)
            return figure

        return replace(self, draw=draw)

    def render(self, format: str, width: float = WIDTHS["page"]) -> bytes:
        """The content of a file that is `width` inches wide, the same for the same results."""
        undated = {"png": "Software", "svg": "Date", "pdf": "CreationDate"}[format]
        dpi = None if is_set("savefig.dpi") else max(_LEAST_DPI, round(_PIXELS_ACROSS / width, -1))
        content = io.BytesIO()
        # Publishers refuse the Type 3 fonts that Matplotlib embeds by default.
        fixed = matplotlib.rc_context({"pdf.fonttype": 42, "svg.hashsalt": "evomind"})
        with fixed, styled(width), _font_notices():
            self.draw().savefig(content, format=format, dpi=dpi, metadata={undated: None})
        return content.getvalue()


@contextmanager
def _font_notices() -> Iterator[None]:
    """One notice in place of Matplotlib's hundreds about a missing font, or missing letters."""
    fonts = ", ".join(matplotlib.rcParams["font.family"])

    def hold_back(record: logging.LogRecord) -> bool:
        if unfound := record.levelno >= logging.WARNING and "findfont" in record.getMessage():
            _tell(f"Matplotlib lacks a font that font.family asks for ({fonts}), and uses another.")
        return not unfound

    (font_log := logging.getLogger("matplotlib.font_manager")).addFilter(hold_back)
    try:
        with warnings.catch_warnings(record=True) as caught:
            warnings.filterwarnings("always", _MISSING_GLYPH.pattern)
            yield
    finally:
        font_log.removeFilter(hold_back)
    for each in caught:
        if _MISSING_GLYPH.match(str(each.message)):
            _tell(
                f"The font ({fonts}) lacks some letters of the labels, which show as boxes. Name a "
                "font that has them as Matplotlib's font.family, or give the solvers short names."
            )
        else:
            warnings.warn_explicit(each.message, each.category, each.filename, each.lineno)


@functools.cache
def _tell(notice: str) -> None:
    logging.getLogger(__name__).warning("%s", notice)


@styled()
def on_figure(draw: Callable[..., Axes], *arguments: Any, **options: Any) -> Figure:
    """A new figure with one plot on it."""
    figure = blank_figure()
    draw(*arguments, ax=figure.add_subplot(), **options)
    return figure
