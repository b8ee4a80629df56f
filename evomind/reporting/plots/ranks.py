"""The critical-difference diagram of ranks across boards or problems (Demšar, 2006)."""

from collections.abc import Iterator, Sequence
from functools import partial

from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from evomind.core.errors import InputError
from evomind.core.wording import listed
from evomind.lab.analysis.ranks import Ranking
from evomind.lab.loading import KeptRun
from evomind.reporting.plots import style
from evomind.reporting.plots.picture import Picture, on_figure

_MOST_CONTENDERS = 40


@style.styled()
def plot_ranks(run: KeptRun | Ranking, ax: Axes | None = None) -> Axes:
    """Mean ranks across boards or problems. A bar joins contenders that cannot be told apart.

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
    ax.xaxis.set_major_locator(MaxNLocator(integer=True))
    ax.set_xticks(
        [tick for tick in ax.xaxis.get_major_locator().tick_values(1, count) if 1 <= tick <= count]
    )
    ax.set_xlim(1 - 2 * step, count + step * (len(groups) + 1))
    ax.grid(False, axis="y")
    style.label_rows(ax, list(ranking.mean_ranks))
    style.add_legend(ax, entries)
    title = f"Ranks on {len(ranking.ranks)} boards or problems; critical difference {reach:.2f}"
    return style.annotate(ax, title, "Mean rank (1 is the best)", "")


def ranking_pictures(rankings: Sequence[Ranking]) -> Iterator[Picture]:
    """A diagram for each ranking that fits on a page."""
    for place, ranking in enumerate(rankings, 1):
        if len(ranking.mean_ranks) <= _MOST_CONTENDERS:
            caption = f"Mean ranks over {listed(list(ranking.ranks))}."
            name = f"ranks-{place}" if len(rankings) > 1 else "ranks"
            yield Picture(name, caption, partial(on_figure, plot_ranks, ranking))


def _alike(ranks: Sequence[float], reach: float) -> Iterator[tuple[int, int]]:
    """The first and last row of each largest group whose ranks lie within `reach`."""
    covered = 0
    for first, rank in enumerate(ranks):
        last = max(row for row, other in enumerate(ranks) if other - rank <= reach)
        if last > max(covered, first):
            yield first, (covered := last)
