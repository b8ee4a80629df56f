"""How long runs take: the distribution of guesses, and of run lengths."""

import math

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from evomind.core.errors import InputError
from evomind.core.parsing import parse_choice
from evomind.lab.kind import Kind
from evomind.lab.statistics import distribution
from evomind.reporting.plots import style
from evomind.reporting.plots.canvas import room_of
from evomind.reporting.plots.inputs import Results, label_with_unsolved, series_of, title_of
from evomind.reporting.thinning import evenly_spaced

_HATCHES = ("", "////", "....", "xxxx")
_BINS_PER_DOUBLING = 2
_MAX_STEPS = 1_000


@style.styled()
def plot_guesses(results: Results, ax: Axes | None = None) -> Axes:
    """Draw the share of games by their number of guesses. Unsolved games have a bar of their own.

    Args:
        results: A result, several results, or a kept run.
        ax: The axes to draw on. By default a new figure is made.

    Returns:
        The axes.

    Example:
        >>> import evomind
        >>> results = evomind.benchmark("3x3", ["swaszek", "knuth"], runs=20)
        >>> evomind.plot_guesses(results).get_ylabel()
        'Share of games'
    """
    series = series_of(results, lambda kind: "guesses" in kind.pictures, "guesses")
    ax = style.prepare(ax)
    counts = [distribution(one, "guesses") for one in series]
    seen = [guesses for count in counts for guesses in count] or [1]
    most = min(12, int(2.2 * room_of(ax)[0]))
    ticks = MaxNLocator(most, integer=True, min_n_ticks=1).tick_values(min(seen), max(seen))
    labels = {int(tick): f"{tick:.0f}" for tick in ticks if min(seen) <= tick <= max(seen)}
    apart = max(seen) + 1 + (max(seen) - min(seen) + 2) // most
    width, entries = 0.8 / len(series), list[style.Entry]()
    for place, (one, count) in enumerate(zip(series, counts, strict=True)):
        if unsolved := one.runs - sum(count.values()):
            count[apart], labels[apart] = unsolved, "unsolved"
        bars = ax.bar(
            np.array(list(count)) + (place - (len(series) - 1) / 2) * width,
            np.array(list(count.values())) / one.runs,
            width,
            color=style.look(place).color,
            hatch=_HATCHES[style.color_round(place) % len(_HATCHES)],
            edgecolor="white",
            linewidth=0,
        )
        entries.append((bars[0], one.label))
    ax.set_xticks(list(labels), list(labels.values()))
    ax.set_xlim(min(seen) - 0.7, max(*seen, *labels) + 0.7)
    ax.grid(False, axis="x")
    ax.yaxis.set_major_formatter(style.as_percent)
    style.add_legend(ax, entries)
    return style.annotate(
        ax, f"Guesses per game on {title_of(series)}", "Guesses", "Share of games"
    )


@style.styled()
def plot_run_lengths(results: Results, ax: Axes | None = None) -> Axes:
    """Draw the distribution of the generations that the solved runs took.

    Args:
        results: A sweep or a benchmark on a problem, some of its results, or a kept run.
        ax: The axes to draw on. By default a new figure is made.

    Returns:
        The axes. Run lengths have long tails, so the x axis is logarithmic.

    Example:
        >>> import evomind
        >>> sweep = evomind.sweep_pressure([0.5, 0.6], runs=20)
        >>> evomind.plot_run_lengths(sweep).get_xlabel()
        'Generations'
    """
    series = series_of(
        results, lambda kind: "generations" in _efforts(kind), "generations to a goal"
    )
    counts = [distribution(one, "generations") for one in series]
    labels = list(map(label_with_unsolved, series))
    ax = style.prepare(ax)
    longest = max(max(count, default=1) for count in counts)
    # Run lengths are heavy-tailed, so the bins widen, each holding whole generations.
    bins = math.ceil(_BINS_PER_DOUBLING * math.log2(longest + 1))
    edges = np.unique(np.exp2(np.arange(bins + 1) / _BINS_PER_DOUBLING).round())
    middles = np.sqrt(edges[:-1] * (edges[1:] - 1))
    entries = list[style.Entry]()
    for place, (one, count) in enumerate(zip(series, counts, strict=True)):
        runs = np.histogram(list(count), edges, weights=list(count.values()))[0]
        color, marker, dashes = style.look(place)
        density = runs / one.runs / np.diff(np.log2(edges))
        (line,) = ax.plot(middles, density, color=color, ls=dashes, marker=marker, ms=3)
        entries.append((line, labels[place]))
    style.scale_axis(ax, "x", 1, longest + 1, log=True)
    ax.set_ylim(bottom=0)
    ax.yaxis.set_major_formatter(style.as_percent)
    style.add_legend(ax, entries)
    return style.annotate(
        ax,
        f"Run lengths on {title_of(series)}",
        "Generations",
        "Density (share of runs per doubling)",
    )


@style.styled()
def plot_ecdf(results: Results, ax: Axes | None = None, *, x: str | None = None) -> Axes:
    """Draw the share of all runs that were solved within a given effort.

    Unsolved runs keep a curve below 100%.

    Args:
        results: A result, several results, or a kept run.
        ax: The axes to draw on. By default a new figure is made.
        x: `evaluations`, `guesses` or `generations`. By default a sweep is drawn by generations
            and the rest by evaluations, or by guesses if no solver makes any.

    Returns:
        The axes. The legend names the solvers that spend no such effort.

    Example:
        >>> import evomind
        >>> results = evomind.benchmark("3x3", ["swaszek", "knuth"], runs=20)
        >>> evomind.plot_ecdf(results).get_xlabel()
        'Guesses'
    """
    series = series_of(results, _efforts, "the effort to reach a goal")
    columns = _efforts(series[0].declared)
    for column in columns if x is None else [parse_choice("x", x, columns)]:
        spends = [any(block[column].any() for block in one.blocks(column)) for one in series]
        if shown := [(place, one) for place, one in enumerate(series) if spends[place]]:
            break
    else:
        raise InputError(f"none of these runs made any {column}")
    ax = style.prepare(ax)
    counts = [distribution(one, column) for _, one in shown]
    lengths = [length for count in counts for length in count if length] or [1]
    low, high = max(min(lengths) - 1, 1), max(lengths) + 2  # a flat stretch shows where each ends
    entries = list[style.Entry]()
    for (place, one), count in zip(shown, counts, strict=True):
        spent = np.maximum([low, *count, high], low)
        solved = np.cumsum([0, *count.values(), 0]) / one.runs
        kept = evenly_spaced(len(spent), _MAX_STEPS)
        color, _, dashes = style.look(place)
        (line,) = ax.step(spent[kept], solved[kept], where="post", color=color, linestyle=dashes)
        entries.append((line, one.label))
    if idle := [one.label for one, spent in zip(series, spends, strict=True) if not spent]:
        entries.append(style.note(f"not shown (no {column}): {'; '.join(idle)}"))
    style.scale_axis(ax, "x", low, high)
    ax.set_ylim(-0.02, 1.02)  # a curve that solves nothing must not vanish in the axis
    ax.yaxis.set_major_formatter(style.as_percent)
    style.add_legend(ax, entries)
    title = f"Runs solved within a given effort on {title_of(series)}"
    return style.annotate(ax, title, column.capitalize(), "Share of runs solved")


def _efforts(kind: Kind) -> list[str]:
    """What runs spend on the way to their goal. Guesses are too coarse to come first."""
    names = [measure.name for measure in kind.measures if measure.effort and kind.solvable]
    return sorted(names, key=lambda name: name == "guesses")
