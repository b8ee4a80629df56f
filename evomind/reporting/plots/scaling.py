"""What each solver needs against the size of the board or the problem."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial

from matplotlib.axes import Axes

from evomind.core.errors import InputError
from evomind.core.parsing import parse_choice
from evomind.lab.analysis.labels import short_labels
from evomind.lab.analysis.measures import fair_form
from evomind.lab.storage.series import Comparison, Series
from evomind.reporting.plots import style
from evomind.reporting.plots.inputs import Results, flatten_series
from evomind.reporting.plots.means import draw_lines, mean_label
from evomind.reporting.plots.pages import MAX_LINES
from evomind.reporting.plots.picture import Picture, on_figure

_MOST_CODES = 1e15  # beyond it, boards are measured in bits


@style.styled()
def plot_scaling(
    results: Results, ax: Axes | None = None, *, x: str | None = None, y: str | None = None
) -> Axes:
    """Draw each solver's cost against the size of the problem, or the number of a board's codes.

    Where runs fail, the cost is the expected one: that of all runs, per solved run. Guesses
    stand beside the information bound: the secret's bits, over the most that one answer tells.

    Args:
        results: The same solvers on several sizes of one problem, or on several boards.
        ax: The axes to draw on. By default a new figure is made.
        x: The key of the problem to draw against. By default, the first number that varies.
        y: A measure. By default, the main one.

    Returns:
        The axes.

    Example:
        >>> run = evomind.benchmark("onemax:length=10", "umda", grid={"length": [10, 20]}, runs=3)
        >>> evomind.plot_scaling(run).get_xlabel()
        'length'
    """
    series = [one for one in flatten_series(results) if one.runs]
    if len({_family(one) for one in series}) != 1 or not (keys := _varying(series)):
        raise InputError("this plot draws several sizes of one problem, or several boards")
    if max(one.declared.sizes[keys[0]] for one in series) > _MOST_CODES and "bits" in keys:
        keys.reverse()
    kind, x = series[0].declared, keys[0] if x is None else parse_choice("x", x, keys)
    measure = kind.measures[0]
    if y is not None:
        measure = kind.measure(parse_choice("y", y, [each.name for each in kind.measures]))
    measure, lines = fair_form(measure, *series), defaultdict[str, list[tuple[float, Series]]](list)
    solvers = {one.label: one for one in series}
    labels = dict(zip(solvers, short_labels(list(solvers.values())), strict=True))
    # A key that only follows the size, as a target does, needs no line of its own.
    sizes = [one.declared.sizes for one in series]
    free = [k for k in keys if len({(s[x], s[k]) for s in sizes}) > len({s[x] for s in sizes})]
    for one, own in zip(series, sizes, strict=True):
        lines[", ".join([labels[one.label], *(f"{k}={own[k]:g}" for k in free)])].append(
            (own[x], one)
        )
    bounds = {
        (own[x], bound)
        for one, own in zip(series, sizes, strict=True)
        if measure.name.endswith("guesses")
        and (bound := getattr(one.declared, "information_bound", 0)) > 0
    }
    ax = draw_lines(style.prepare(ax), lines, measure, sorted(bounds))
    low, high = (extreme(each[x] for each in sizes) for extreme in (min, max))
    style.scale_axis(ax, "x", low, high, log=0 < 4 * low <= high)
    return style.annotate(
        ax,
        f"{_family(series[0])}: scaling with size",
        x,
        f"{mean_label(measure)}, with 95% interval",
    )


def scaling_pictures(comparisons: Sequence[Comparison]) -> Iterator[Picture]:
    """A picture for each problem that the same contenders met at several sizes."""
    groups = defaultdict[object, dict[str, Sequence[Series]]](dict)
    for series in (each.series for each in comparisons if len(each.series) <= MAX_LINES):
        if all(one.runs for one in series):  # of several seeds, the first
            alike = groups[_family(series[0]), *(one.label for one in series)]
            alike.setdefault(series[0].declared.subject, series)
    several = (group for group in groups.values() if len(group) > 1)
    every = ([one for series in group.values() for one in series] for group in several)
    shown = list(filter(_varying, every))
    for place, sizes in enumerate(shown, 1):
        name = f"scaling-{place}" if len(shown) > 1 else "scaling"
        yield Picture(
            name, "The main measure against size.", partial(on_figure, plot_scaling, sizes)
        )


def _family(series: Series) -> str:
    subject = series.declared.subject
    return "Boards" if series.kind == "game" else subject.rpartition(":")[0] or subject


def _varying(series: Sequence[Series]) -> list[str]:
    first, *others = (one.declared.sizes for one in series)
    shared = (key for key in first if all(key in each for each in others))
    return [key for key in shared if any(each[key] != first[key] for each in others)]
