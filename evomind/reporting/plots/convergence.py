"""Convergence, diversity and coverage curves: averaged over the traced runs, or of one game."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from evomind.core.errors import InputError, quote
from evomind.core.parsing import parse_choice
from evomind.core.wording import counted
from evomind.games.referee import GameRecord
from evomind.lab.storage.series import Series
from evomind.reporting.plots import style
from evomind.reporting.plots.canvas import notebook_figure
from evomind.reporting.plots.curve_panels import Line, Sheet, draw_on_axes, draw_panels
from evomind.reporting.plots.curves import (
    CONVERGENCE,
    COVERAGE,
    DIVERSITY,
    SHARE_FOUND,
    WHOLE_RUN,
    Curve,
    Traces,
    average_curves,
)
from evomind.reporting.plots.inputs import Results, series_of, title_of
from evomind.reporting.plots.race import draw_race

MAX_PANELS = 12

_X_COLUMNS = {"generations": "generation", "evaluations": "evaluations"}
_MAX_STRIPS = 3
_ENOUGH_SEARCHES = 30
_NEARLY_CONSISTENT = 0.1  # a mean distance


class _Traced(NamedTuple):
    """A contender with its place among the colors, and its curves by turn."""

    place: int
    traces: Traces
    curves: Mapping[int, Curve]
    recorded: Mapping[str, Mapping[int, Curve]]

    def line(self, turn: int) -> Line:
        recorded = {name: each[turn] for name, each in self.recorded.items() if turn in each}
        return Line(self.place, self.traces.label, self.curves[turn], recorded)


@style.styled()
def plot_convergence(
    results: Results | GameRecord,
    ax: Axes | None = None,
    *,
    x: str = "generations",
    turn: int | None = None,
    mean: bool = True,
    y: str | None = None,
) -> Axes:
    """Draw the best fitness so far and the population's mean, averaged over the traced runs.

    One solver gets a curve per turn, several get a curve each, and a single game shows its turns
    one after another. A search that has ended keeps its last value. Bands are 95% intervals.

    Args:
        results: A result, several results, a kept run, or a game from `solve(trace=True)`.
        ax: The axes to draw on. By default a new figure is made, in which the curves that the
            algorithm recorded, such as a changing rate, are drawn below.
        x: `generations` or `evaluations`.
        turn: The one turn to show. Several solvers are by default compared on the last turn in
            which at least half of the games still search.
        mean: Whether to draw the population's mean too.
        y: The name of a recorded curve, to draw that in place of the fitness.

    Returns:
        The axes.

    Example:
        >>> import evomind
        >>> game = evomind.solve("4x6", "ga", secret="3632", trace=True)
        >>> evomind.plot_convergence(game).get_ylabel()
        'Distance (0 = consistent)'
    """
    _, contenders = _contenders(results)
    measures = CONVERGENCE if mean and contenders[0].fitness.has_mean else CONVERGENCE[:1]
    if y is not None:
        names = [name for traces in contenders for name in traces.recorded()]
        if y not in names:
            known = f"choose from {', '.join(dict.fromkeys(names))}" if names else "there is none"
            raise InputError(f"these runs recorded no curve {quote(y)}; {known}")
    sheet = _one_panel(results, [y] if y else measures, x, turn, strips=ax is None and not y)
    return draw_on_axes(sheet, ax) if ax else draw_panels(sheet, notebook_figure()).axes[0]


@style.styled()
def plot_diversity(
    results: Results | GameRecord,
    ax: Axes | None = None,
    *,
    x: str = "generations",
    turn: int | None = None,
) -> Axes:
    """Draw the chance that two individuals differ at a gene, laid out as in `plot_convergence`.

    Args:
        results: A result, several results, a kept run, or a game from `solve(trace=True)`.
        ax: The axes to draw on. By default a new figure is made.
        x: `generations` or `evaluations`.
        turn: The one turn to show.

    Returns:
        The axes.

    Example:
        >>> import evomind
        >>> results = evomind.benchmark("4x6", "ga", runs=5)
        >>> evomind.plot_diversity(results, turn=2).get_xlabel()
        'Generations in the turn'
    """
    return draw_on_axes(_one_panel(results, DIVERSITY, x, turn), ax)


@style.styled()
def plot_coverage(
    results: Results | GameRecord,
    ax: Axes | None = None,
    *,
    x: str = "evaluations",
    turn: int | None = None,
) -> Axes:
    """Draw how much of what is still possible a codebreaker has found, as its turn goes on.

    The solid line is the share of all consistent codes that are among its candidates. The dashed
    one is the share of the games in which the secret is. Where the consistent codes were too many
    to count, only the dashed line is drawn.

    Args:
        results: A result, several results, a kept run, or a game from `solve(trace=True)`.
        ax: The axes to draw on. By default a new figure is made.
        x: `evaluations` or `generations`.
        turn: The one turn to show, as in `plot_convergence`.

    Returns:
        The axes.

    Example:
        >>> import evomind
        >>> results = evomind.benchmark("4x6", "ga", runs=5)
        >>> evomind.plot_coverage(results, turn=3).get_xlabel()
        'Evaluations in the turn'
    """
    return draw_on_axes(_one_panel(results, COVERAGE, x, turn), ax)


@style.styled()
def draw_at_a_glance(series: Sequence[Series]) -> Figure:
    """One panel of the best so far against evaluations, which says who is faster."""
    sheet = _one_panel(series, CONVERGENCE[:1], "evaluations", None)
    rivals = sum(bool(Traces.of(one).columns()) for one in series) > 1
    return draw_race(sheet, rivals=rivals)


@style.styled()
def draw_curves(series: Sequence[Series], measures: Sequence[str], x: str) -> Figure:
    """A whole figure: for games, with a panel for each turn in which the solvers are compared."""
    if not Traces.of(series[0]).fitness.by_turn:
        return draw_panels(_one_panel(series, measures, x, None, strips="best" in measures))
    subject, contenders = _contenders(series)
    traced = _trace(contenders, measures, x, strips="best" in measures)
    turns, only_best = _telling(traced), tuple(measures) == CONVERGENCE[:1]
    if only_best:  # in the first turns, a consistent code is there from the start
        turns = {t: lines for t, lines in turns.items() if any(map(_has_way_to_go, lines))} or turns
    panels = {_turn_title(turn, lines): lines for turn, lines in list(turns.items())[:MAX_PANELS]}
    sheet = _sheet(panels, contenders, measures, x)
    figure = draw_panels(sheet._replace(x_label=x.capitalize(), trimmed=only_best))
    style.add_heading(figure, f"{_topic(measures)} on {subject}, turn by turn")
    return figure


def _one_panel(
    results: Results | GameRecord,
    measures: Sequence[str],
    x: str,
    turn: int | None,
    *,
    strips: bool = False,
) -> Sheet:
    x = parse_choice("x", x, _X_COLUMNS)
    title, contenders = _contenders(results)
    traced = _trace(contenders, measures, x, strips=strips)
    turns = _turns(traced)
    if turn is not None and turn not in turns:
        known = "these runs have none" if turns == [WHOLE_RUN] else f"choose from {turns}"
        raise InputError(f"there are no curves for turn {quote(turn)}; {known}")
    if isinstance(results, GameRecord):
        lines = list(_in_succession(results, traced[0], [turn] if turn else turns, x))
        sheet = _sheet({title: lines}, (), measures, x, traced)
        return (
            sheet if turn else sheet._replace(x_label=f"{x.capitalize()} in the game", log_x=False)
        )
    title = f"{_topic(measures)} on {title}"
    if turn is None and len(traced) == 1 and turns != [WHOLE_RUN]:
        lines = [
            only[0]._replace(place=place, label=_turn_title(number, only))
            for place, (number, only) in enumerate(_telling(traced).items())
        ]
        others = [each for each in contenders if each is not traced[0].traces]
        return _sheet({f"{title}: {traced[0].traces.label}": lines}, others, measures, x, traced)
    turn = _hardest_common_turn(traced) if turn is None else turn
    lines = [each.line(turn) for each in traced if turn in each.curves]
    return _sheet({f"{title}, {_turn_title(turn, lines)}": lines}, contenders, measures, x)


def _topic(measures: Sequence[str]) -> str:
    topics = {"best": "Convergence", "diversity": "Diversity", SHARE_FOUND: "Codes found"}
    return topics.get(measures[0], f"The curve {measures[0]}")


def _contenders(results: Results | GameRecord) -> tuple[str, list[Traces]]:
    """A title, and the traces of each result."""
    if not isinstance(results, GameRecord):
        series = series_of(results, lambda kind: kind.fitness, "curves")
        return title_of(series), list(map(Traces.of, series))
    if not results.trace:
        raise InputError("this game holds no curves; play it with an algorithm and trace=True")
    ending = "solved in" if results.solved else "unsolved after"
    title = f"Secret {results.secret}, {ending} {counted(results.guesses, 'guess', 'guesses')}"
    return title, [Traces.of_game(results)]


def _trace(
    contenders: Sequence[Traces], measures: Sequence[str], x: str, *, strips: bool
) -> list[_Traced]:
    recorded = [each.recorded() if strips else [] for each in contenders]
    shown = list(dict.fromkeys(name for names in recorded for name in names))[:_MAX_STRIPS]
    traced = [
        _Traced(
            place,
            traces,
            curves,
            {n: average_curves(traces, _X_COLUMNS[x], [n]) for n in shown if n in recorded[place]},
        )
        for place, traces in enumerate(contenders)
        if (curves := average_curves(traces, _X_COLUMNS[x], measures))
    ]
    if tuple(measures) == DIVERSITY:  # a population of one has none
        traced = [
            each
            for each in traced
            if any(c.means[DIVERSITY[0]].any() for c in each.curves.values())
        ] or traced
    if traced:
        return traced
    if tuple(measures) == COVERAGE and any(each.columns() for each in contenders):
        raise InputError(
            "these runs do not say which codes were found; that takes games of an algorithm, "
            "played by evomind 0.2 or later"
        )
    raise InputError(
        "these runs hold no curves; only an algorithm run with trace above 0 keeps them"
    )


def _sheet(
    panels: Mapping[str, Sequence[Line]],
    expected: Sequence[Traces],
    measures: Sequence[str],
    x: str,
    traced: Sequence[_Traced] = (),
) -> Sheet:
    """The legend names those of the `expected` contenders that have no line."""
    lines = [line for each in panels.values() for line in each]
    drawn, notes = {line.label for line in lines}, []
    if missing := [each.label for each in expected if each.label not in drawn]:
        notes.append(f"no curves: {'; '.join(missing)}")
    if SHARE_FOUND in measures and any(np.isnan(n.curve.means[SHARE_FOUND]).any() for n in lines):
        notes.append("no solid line: too many codes to count")
    if "best" in measures and any(np.isnan(line.curve.means["best"]).any() for line in lines):
        notes.append("no line: a run has nothing feasible")
    fitness = (traced[0].traces if traced else expected[0]).fitness
    x_label = x.capitalize() + " in the turn" * fitness.by_turn
    return Sheet(panels, measures, fitness, x_label, list(map(style.note, notes)))


def _has_way_to_go(line: Line) -> bool:
    return bool(line.curve.means["best"][0] > _NEARLY_CONSISTENT)


def _turns(traced: Sequence[_Traced]) -> list[int]:
    return sorted({turn for each in traced for turn in each.curves})


def _telling(traced: Sequence[_Traced]) -> dict[int, list[Line]]:
    """The lines of each turn, without those of a handful of games, and turns of one point."""
    lines: dict[int, list[Line]] = {turn: [] for turn in _turns(traced)}
    for each in traced:
        fewest = min(_ENOUGH_SEARCHES, max(curve.searches for curve in each.curves.values()) / 2)
        for turn, curve in each.curves.items():
            if curve.searches >= fewest:
                lines[turn].append(each.line(turn))
    moving = {turn: each for turn, each in lines.items() if any(len(n.curve.x) > 1 for n in each)}
    return moving or {turn: each for turn, each in lines.items() if each}


def _hardest_common_turn(traced: Sequence[_Traced]) -> int:
    """Each turn adds a constraint, so this is the last that half of the searching games reach."""
    searches = {
        turn: sum(each.curves[turn].searches for each in traced if turn in each.curves)
        for turn in _turns(traced)
    }
    return max(turn for turn, count in searches.items() if 2 * count >= max(searches.values()))


def _in_succession(
    game: GameRecord, traced: _Traced, turns: Sequence[int], x: str
) -> Iterator[Line]:
    """A game's turns, each moved along x to where the one before it ended."""
    start = 0
    for place, turn in enumerate(turns):
        line = traced.line(turn)
        guess = game.turns[turn - 1].guess if turn <= game.guesses else "gave up"
        recorded = {name: replace(each, x=each.x + start) for name, each in line.recorded.items()}
        curve = replace(line.curve, x=line.curve.x + start)
        yield Line(place, f"turn {turn}: {guess}", curve, recorded)
        start = int(curve.x[-1]) + (x == "generations")


def _turn_title(turn: int, lines: Sequence[Line]) -> str:
    counts = sorted({line.curve.searches for line in lines})
    noun = "run" if turn == WHOLE_RUN else "game"
    searches = (f"{counts[0]:,}-" if len(counts) > 1 else "") + counted(counts[-1], noun)
    return searches if turn == WHOLE_RUN else f"turn {turn} ({searches})"
