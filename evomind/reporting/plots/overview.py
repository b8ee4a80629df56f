"""Plots across boards or problems: scaling with size, ranks, and the targets of a suite."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial

from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from evomind.core.errors import InputError
from evomind.core.parsing import parse_choice
from evomind.lab.analysis.labels import short_labels
from evomind.lab.analysis.measures import fair_form
from evomind.lab.analysis.ranks import Ranking
from evomind.lab.analysis.target_shares import TargetShares
from evomind.lab.loading import KeptRun
from evomind.lab.storage.series import Comparison, Series
from evomind.reporting.plots import style
from evomind.reporting.plots.inputs import MAX_SERIES, Results, flatten_series
from evomind.reporting.plots.means import draw_lines, mean_label
from evomind.reporting.plots.picture import MAX_LINES, Picture, numbered, on_figure

_MOST_CODES = 1e15  # beyond it, boards are measured in bits
_MOST_RANKED = 40
_BOARD_SIZES = {"codes": "Codes on the board", "bits": "Bits of the secret"}


def pictures_across(run: KeptRun) -> Iterator[Picture]:
    """Those of all three sorts that fit on a page."""
    yield from numbered(
        Picture("scaling", "The main measure against size.", partial(on_figure, plot_scaling, each))
        for each in _at_several_sizes(run.comparisons)
    )
    yield from numbered(
        Picture("ranks", "The critical-difference diagram.", partial(on_figure, plot_ranks, each))
        for each in run.rankings
        if len(each.mean_ranks) <= _MOST_RANKED
    )
    yield from numbered(
        Picture("target-shares", each.method, partial(on_figure, plot_target_shares, each))
        for each in run.target_shares
        if len(each.shares) <= MAX_SERIES
    )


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
    is_game = series[0].kind == "game"
    subject = "the board" if is_game else _family(series[0])
    title = f"{measure.words.capitalize()} against the size of {subject}, with 95% intervals"
    return style.annotate(ax, title, _BOARD_SIZES[x] if is_game else x, mean_label(measure))


def _at_several_sizes(comparisons: Sequence[Comparison]) -> Iterator[list[Series]]:
    """The series of each problem that the same contenders met at several sizes."""
    groups = defaultdict[object, dict[str, Sequence[Series]]](dict)
    for series in (each.series for each in comparisons if len(each.series) <= MAX_LINES):
        if all(one.runs for one in series):  # of several seeds, the first
            alike = groups[_family(series[0]), *(one.label for one in series)]
            alike.setdefault(series[0].declared.subject, series)
    several = (group for group in groups.values() if len(group) > 1)
    return filter(_varying, ([one for each in group.values() for one in each] for group in several))


def _family(series: Series) -> str:
    subject = series.declared.subject
    return "Boards" if series.kind == "game" else subject.rpartition(":")[0] or subject


def _varying(series: Sequence[Series]) -> list[str]:
    first, *others = (one.declared.sizes for one in series)
    shared = (key for key in first if all(key in each for each in others))
    return [key for key in shared if any(each[key] != first[key] for each in others)]


@style.styled()
def plot_ranks(run: KeptRun | Ranking, ax: Axes | None = None) -> Axes:
    """Mean ranks across boards or problems. A bar joins contenders that cannot be told apart.

    This is the critical-difference diagram of Demšar (2006).

    Args:
        run: A run in which the same contenders met on several boards or problems, or one of its
            `rankings`.
        ax: The axes to draw on; by default, those of a new figure.

    Returns:
        The axes.

    Example:
        >>> import pathlib
        >>> text = 'games = ["3x3", "3x4"]\\nsolvers = ["swaszek", "knuth"]\\nruns = 10'
        >>> _ = pathlib.Path("boards.toml").write_text(text)
        >>> evomind.plot_ranks(evomind.run_experiment("boards.toml")).get_xlabel()
        'Mean rank (1 is the best)'
    """
    ranking = next(iter(run.rankings), None) if isinstance(run, KeptRun) else run
    if not isinstance(ranking, Ranking):
        raise InputError("ranks need a run with the same solvers on two or more boards or problems")
    ax, ranks = style.prepare(ax), list(ranking.mean_ranks.values())
    count, reach = len(ranks), ranking.critical_difference
    (dots,) = ax.plot(ranks, range(count), "o", color=style.color(0), zorder=3)
    ax.hlines(range(count), 0.5, ranks, color=style.GRAY, linewidth=style.line_width(0.4))
    groups = list(_alike(ranks, reach)) if ranking.significant else [(0, count - 1)]
    entries: list[style.Entry] = [(dots, "mean rank")]
    step = 0.035 * count
    for place, rows in enumerate(groups, 1):
        x = count + step * place
        (bar,) = ax.plot([x, x], rows, color=style.ink(), linewidth=style.line_width(2))
        entries[1:] = [(bar, "no detectable difference")]
    if ranks[0] + reach <= count:
        line = ax.axvline(ranks[0] + reach, color=style.color(1), linestyle="--")
        entries.append((line, "the best plus the critical difference"))
    ax.set_xticks([t for t in MaxNLocator(integer=True).tick_values(1, count) if 1 <= t <= count])
    ax.set_xlim(1 - 2 * step, count + step * (len(groups) + 1))
    ax.grid(False, axis="y")
    style.label_rows(ax, list(ranking.mean_ranks))
    style.add_legend(ax, entries)
    title = (
        f"Mean ranks on {len(ranking.ranks)} boards or problems; critical difference {reach:.2f}"
    )
    return style.annotate(ax, title, "Mean rank (1 is the best)", "")


def _alike(ranks: Sequence[float], reach: float) -> Iterator[tuple[int, int]]:
    """The first and last row of each largest group whose ranks lie within `reach`."""
    covered = 0
    for first, rank in enumerate(ranks):
        last = max(row for row, other in enumerate(ranks) if other - rank <= reach)
        if last > max(covered, first):
            yield first, (covered := last)


@style.styled()
def plot_target_shares(run: KeptRun | TargetShares, ax: Axes | None = None) -> Axes:
    """Draw the share of a suite's targets that each algorithm reached within so many evaluations.

    Args:
        run: A run on several functions of an `ioh` suite, or one of its `target_shares`.
        ax: The axes to draw on. By default a new figure is made.

    Returns:
        The axes.

    Example:
        >>> run = evomind.benchmark("ioh:suite=pbo,length=25", "rls:budget=100", runs=2)
        >>> evomind.plot_target_shares(run).get_ylabel()
        'Share of the targets reached'
    """
    found = next(iter(run.target_shares), None) if isinstance(run, KeptRun) else run
    if not isinstance(found, TargetShares):
        raise InputError("shares of targets need a run on two or more functions of an ioh suite")
    ax, entries = style.prepare(ax), list[style.Entry]()
    for place, (label, shares) in enumerate(found.shares.items()):
        color, _, dashes = style.look(place)
        (line,) = ax.plot(found.budgets, shares, color=color, linestyle=dashes)
        entries.append((line, label))
    style.scale_axis(ax, "x", 1, max(found.budgets[-1], 2), log=True)
    ax.set_ylim(bottom=0)
    ax.yaxis.set_major_formatter(style.as_percent)
    style.add_legend(ax, entries)
    return style.annotate(
        ax, f"Targets reached on {found.title}", "Evaluations", "Share of the targets reached"
    )
