"""The share of a suite's targets that is reached, against evaluations."""

from collections.abc import Iterator, Sequence
from functools import partial

from matplotlib.axes import Axes

from evomind.core.errors import InputError
from evomind.lab.analysis.standing import TargetShares
from evomind.lab.loading import KeptRun
from evomind.reporting.plots import style
from evomind.reporting.plots.inputs import MAX_SERIES
from evomind.reporting.plots.picture import Picture, on_figure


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
    ax.set_ylim(0, 1.02)
    ax.yaxis.set_major_formatter(style.as_percent)
    style.add_legend(ax, entries)
    return style.annotate(
        ax, f"Targets reached on {found.title}", "Evaluations", "Share of the targets reached"
    )


def share_pictures(every: Sequence[TargetShares]) -> Iterator[Picture]:
    """A picture for each suite."""
    for place, each in enumerate(every, 1):
        if len(each.shares) <= MAX_SERIES:
            name = f"target-shares-{place}" if len(every) > 1 else "target-shares"
            caption = f"The share of the targets reached on {each.title}. {each.method}"
            yield Picture(name, caption, partial(on_figure, plot_target_shares, each))
