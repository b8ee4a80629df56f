"""Sharing out results that do not fit one picture."""

import logging
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial

from matplotlib.figure import Figure

from evomind.core.wording import counted
from evomind.lab.analysis.labels import groups_of, short_labels
from evomind.lab.storage.series import Series
from evomind.reporting.plots.picture import Picture

#: The most results in a picture of lines, and in one of rows.
MAX_LINES, MAX_ROWS = 8, 24
#: Of one kind of picture.
MAX_PAGES = 12

_MOST_NAMED = 8

_log = logging.getLogger(__name__)


def paged(
    name: str,
    caption: str,
    series: Sequence[Series],
    draw: Callable[[Sequence[Series]], Figure],
    most: int = MAX_LINES,
    needs: Callable[[Series], bool] = lambda _: True,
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
    if len(pages) > MAX_PAGES:
        shown = counted(
            len({place for page in pages[:MAX_PAGES] for place in page.places}), "result"
        )
        caption += f" Only {shown} of {len(series):,} are drawn."
        _log.warning("The pictures named %s show %s of %d.", name, shown, len(series))
    for number, (title, places) in enumerate(pages[:MAX_PAGES], 1):
        picture = Picture(name, caption, partial(draw, [series[place] for place in places]))
        if len(groups) > 1:
            which = f"For {title}." if title else f"Picture {number} of {len(pages)}."
            picture = replace(picture, name=f"{name}-{number}", caption=f"{caption} {which}")
        yield picture.headed(title) if title else picture
