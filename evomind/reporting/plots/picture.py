"""A picture of a kept run: a named, captioned figure that is drawn on demand, maybe in pages."""

import functools
import io
import logging
import re
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from evomind.core.wording import counted
from evomind.lab.analysis.labels import groups_of, short_labels
from evomind.lab.storage.series import Series
from evomind.reporting.plots.canvas import WIDTHS, blank_figure, is_set, styled
from evomind.reporting.plots.style import add_heading

#: The most results in a picture of lines, and in one of rows.
MAX_LINES, MAX_ROWS = 8, 24

_MOST_PAGES, _MOST_NAMED = 12, 8
_PIXELS_ACROSS, _LEAST_DPI = 1_000, 150
_MISSING_GLYPH = re.compile(r"Glyph [0-9]+ .* missing from|Matplotlib currently does not support")

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Picture:
    """A figure that is drawn only when it is rendered."""

    name: str
    caption: str
    draw: Callable[[], Figure]
    #: The name without what tells its pages, boards or measures apart.
    family: str = ""
    #: Whether it is drawn without being asked for.
    is_main: bool = True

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
    _log.warning("%s", notice)


@styled()
def on_figure(draw: Callable[..., Axes], *arguments: Any, **options: Any) -> Figure:
    """A new figure with one plot on it."""
    figure = blank_figure()
    draw(*arguments, ax=figure.add_subplot(), **options)
    return figure


def paged(
    name: str,
    caption: str,
    series: Sequence[Series],
    draw: Callable[[Sequence[Series]], Figure],
    most: int = MAX_LINES,
    needs: Callable[[Series], bool] = lambda _: True,
    *,
    is_main: bool = True,
) -> Iterator[Picture]:
    """Pictures of at most `most` results each. A grid gets one for each value of a factor.

    A picture in which no result has what it `needs` is left out, and the others name them.
    """
    groups = groups_of(series, most)
    pages = [group for group in groups if any(needs(series[place]) for place in group.places)]
    if not pages:
        return
    drawn = {place for page in pages for place in page.places}
    if lacking := [place for place in range(len(series)) if place not in drawn]:
        labels = short_labels(series)
        named = "; ".join(labels[place] for place in lacking[:_MOST_NAMED])
        rest = len(lacking) - _MOST_NAMED
        caption += f" There is nothing to draw for {named}{f' and {rest:,} more' * (rest > 0)}."
    if len(pages) > _MOST_PAGES:
        shown = counted(
            len({place for page in pages[:_MOST_PAGES] for place in page.places}), "result"
        )
        caption += f" Only {shown} of {len(series):,} are drawn."
        _log.warning("The pictures named %s show %s of %d.", name, shown, len(series))
    for number, (title, places) in enumerate(pages[:_MOST_PAGES], 1):
        page = functools.partial(draw, [series[place] for place in places])
        picture = Picture(name, caption, page, is_main=is_main)
        if len(groups) > 1:
            which = f"For {title}." if title else f"Picture {number} of {len(pages)}."
            picture = replace(picture, name=f"{name}-{number}", caption=f"{caption} {which}")
        yield picture.headed(title) if title else picture


def numbered(pictures: Iterable[Picture]) -> list[Picture]:
    """Pictures of one name, each with a number if there are several."""
    every = list(pictures)
    if len(every) == 1:
        return every
    return [replace(each, name=f"{each.name}-{place}") for place, each in enumerate(every, 1)]
