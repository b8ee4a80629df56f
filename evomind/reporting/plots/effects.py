"""What a study's parameters do: their sizes, responses and interaction, and the winner's path."""

import math
from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from evomind.core.errors import InputError, unknown
from evomind.core.settings import format_settings
from evomind.core.wrapping import wrap
from evomind.lab.studies.effects import Curve
from evomind.lab.studies.results import Study, analysis_of, is_needed, measure_of, run_noun
from evomind.lab.studies.space import Choices, Dimension, Value
from evomind.reporting.plots import style
from evomind.reporting.plots.canvas import room_of
from evomind.reporting.plots.tuning import (
    drawable_trials,
    measured_trials,
    objective_label,
    scale_objective,
    scatter_trials,
)
from evomind.reporting.study_findings import effect_words

_MAX_CHOICE_LABELS = 12
_STEP_COLORS = {"better": 0, "worse": 1}


def varied_parameters(study: Study) -> list[str]:
    """The parameters that are not fixed."""
    return [name for name, dimension in study.space.items() if dimension.size != 1]


@style.styled()
def plot_importances(study: Study, ax: Axes | None = None) -> Axes:
    """How far each parameter moves the first objective, for those that pass a test against noise.

    Args:
        study: What `tune` returned.
        ax: The axes to draw on; by default, those of a new figure.

    Returns:
        The axes. A parameter without a detectable effect has a note in place of a bar.

    Example:
        >>> import evomind
        >>> study = evomind.tune_baseball("digits=2", trials=12, runs=10, holdout=10)
        >>> len(evomind.plot_importances(study).get_yticks())
        3
    """
    drawable_trials(study)
    if not (varied := varied_parameters(study)):
        raise InputError("this study varies no parameter")
    sizes = {name: float(np.nan_to_num(study.effects[name].size)) for name in varied}
    names = sorted(sizes, key=lambda name: -sizes[name])
    ax = style.prepare(ax)
    bars = ax.barh(range(len(names)), [sizes[name] for name in names], color=style.color(0))
    notes = [effect_words(study, name, full=False) for name in names]
    ax.bar_label(bars, notes, padding=4, color=style.GRAY, **style.plain_text())
    style.label_rows(ax, names)
    ax.set_xlim(0, 1.9 * max(sizes.values()) or 1)
    ax.grid(False, axis="y")
    title = f"{study.name}: the effect of each parameter"
    if not any(sizes.values()):
        ax.set_xticks([])
    if not any(study.effects[name].detectable or is_needed(study, name) for name in varied):
        title = f"{study.name}: no detectable effect"
    return style.annotate(ax, title, f"How far it moves the mean {measure_of(study).words}", "")


@style.styled()
def plot_slice(study: Study, parameter: str, ax: Axes | None = None) -> Axes:
    """The trials against one parameter, and the response to it with a 95% band.

    Args:
        study: What `tune` returned.
        parameter: One of the names in `study.space`.
        ax: The axes to draw on; by default, those of a new figure.

    Returns:
        The axes. The response is drawn only if the trials show it to be more than noise.

    Example:
        >>> import evomind
        >>> study = evomind.tune_baseball("digits=2", trials=12, runs=10, holdout=10)
        >>> evomind.plot_slice(study, "mutation").get_xlabel()
        'mutation'
    """
    drawable_trials(study)
    name = parameter if parameter in study.space else str(parameter).strip().lower()
    if name not in study.space:
        raise unknown("parameter", parameter, study.space)
    ax = style.prepare(ax)
    style.add_legend(ax, _slice(ax, study, name))
    return style.annotate(ax, f"{study.name}: {_note(study, name)}", name, objective_label(study))


@style.styled()
def draw_slices(study: Study) -> Figure:
    """A figure with a slice for each parameter that varies."""
    names = varied_parameters(study)
    figure, stacks = style.panels(len(names), share_x=False)
    entries: dict[str, style.Entry] = {}
    for (ax,), name in zip(stacks, names, strict=True):
        entries |= {entry[1]: entry for entry in _slice(ax, study, name)}
    scale_objective(stacks[0][0], [trial.values[0] for trial in measured_trials(study)])
    style.add_legend(figure, list(entries.values()))
    notes = [_note(study, name) for name in names]
    style.label_panels(figure, notes, names, [objective_label(study)])
    style.add_heading(figure, f"{study.name}: the trials against each parameter")
    return figure


@style.styled()
def plot_interaction(study: Study, ax: Axes | None = None) -> Axes:
    """The response to the parameter that matters most, at low and high values of the next one.

    Args:
        study: What `tune` returned. Some parameter must have a detectable effect.
        ax: The axes to draw on; by default, those of a new figure.

    Returns:
        The axes. Curves are drawn only if their slopes differ by more than noise, and otherwise
        the trials alone.

    Example:
        >>> import evomind
        >>> study = evomind.tune_baseball(trials=30, runs=100, holdout=400)
        >>> evomind.plot_interaction(study).get_ylabel()
        'Mean evaluations'
    """
    drawable_trials(study)
    if (pair := analysis_of(study).interaction) is None:
        raise InputError(
            "this study shows no interaction: that takes a detectable effect, a second parameter, "
            "and enough trials"
        )
    ax, dimension = style.prepare(ax), study.space[pair.along]
    _set_up_axis(ax, dimension)
    entries: list[style.Entry] = [
        (_draw_curve(ax, dimension, curve, style.look(place).color, shift), f"{pair.by}={level}")
        for place, (level, curve) in enumerate(pair.curves.items())
        for shift in [0.08 * (place - (len(pair.curves) - 1) / 2)]
    ]
    if pair.detectable:
        scale_objective(ax, [mean for curve in pair.curves.values() for mean in curve.band.mean])
    else:
        entries = _scatter(ax, study, pair.along)
    style.add_legend(ax, entries)
    finding = f"{'an' if pair.detectable else 'no detectable'} interaction with {pair.by}"
    return style.annotate(ax, f"{study.name}: {finding}", pair.along, objective_label(study))


@style.styled()
def plot_path(study: Study, ax: Axes | None = None) -> Axes:
    """The steps from the start to the winner, one parameter at a time, with their 95% intervals.

    Args:
        study: What `tune` returned. Its retest must have called the winner better.
        ax: The axes to draw on; by default, those of a new figure.

    Returns:
        The axes. Each bar begins where the one before it ended, and is gray unless it is real.

    Example:
        >>> import evomind
        >>> study = evomind.tune_baseball(trials=30, runs=100, holdout=400)
        >>> evomind.plot_path(study).get_xlabel()
        'Mean evaluations'
    """
    drawable_trials(study)
    if not (steps := study.path):
        raise InputError("this study has no path; it walks one once its retest finds a gain")
    ax = style.prepare(ax)
    entries: dict[str, style.Entry] = {}
    for row, step in enumerate(steps):
        if not math.isfinite(step.difference):  # one side solved nothing
            note = f"unsolved: {step.start_unsolved:,} to {step.tuned_unsolved:,}"
            ax.text(
                0.02, row, note, transform=ax.get_yaxis_transform(), color=style.GRAY, va="center"
            )
            continue
        color = style.color(_STEP_COLORS[step.verdict]) if step.verdict in _STEP_COLORS else "0.7"
        (bar,) = ax.barh(row, step.difference, 0.6, step.start, color=color)
        bar.sticky_edges.x[:] = []  # so that the axis keeps a margin beyond the start
        low, high = (step.start + end for end in step.ci95)
        ax.hlines(row, low, high, color=style.ink(), linewidth=style.line_width(0.7))
        entries[step.verdict] = bar, step.verdict
    if math.isfinite(start := steps[0].start):
        line = ax.axvline(start, color=style.color(2), ls="--", linewidth=style.line_width(0.8))
        entries = {"start": (line, "start"), **entries}
    style.label_rows(ax, [format_settings(step.changes) for step in steps])
    ax.grid(False, axis="y")
    ax.ticklabel_format(axis="x", useOffset=False)
    ax.locator_params(axis="x", nbins=4)
    style.add_legend(ax, list(entries.values()))
    title = f"{study.name}: from start to winner, on {steps[0].runs:,} fresh {run_noun(study)}s"
    label = f"Mean {steps[0].measure.words}{', luck removed' * steps[0].adjusted}"
    return style.annotate(ax, title, label, "")


def _note(study: Study, name: str) -> str:
    return effect_words(study, name, full=False).replace("none detectable", "no detectable effect")


def _scatter(ax: Axes, study: Study, name: str) -> list[style.Entry]:
    trials = [trial for trial in measured_trials(study) if name in trial.params]
    places = _places(study.space[name], [trial.params[name] for trial in trials])
    return scatter_trials(ax, study, {t.number: x for t, x in zip(trials, places, strict=True)})


def _slice(ax: Axes, study: Study, name: str) -> list[style.Entry]:
    _set_up_axis(ax, study.space[name])
    entries = _scatter(ax, study, name)
    if curve := analysis_of(study).response(name):
        entries.append((_draw_curve(ax, study.space[name], curve, style.ink(), 0.15), "response"))
    return entries


def _draw_curve(ax: Axes, dimension: Dimension, curve: Curve, color: str, shift: float) -> Line2D:
    """A line with a band or, beside the places of choices, points with bars."""
    places, (mean, low, high) = np.array(_places(dimension, curve.values)), curve.band
    if isinstance(dimension, Choices):
        ax.vlines(places + shift, low, high, color=color, linewidth=style.line_width())
        return ax.plot(places + shift, mean, "D", color=color, ms=5)[0]
    style.band(ax, places, (low, high), color)
    return ax.plot(places, mean, color=color, linewidth=style.line_width(0.9))[0]


def _places(dimension: Dimension, values: Sequence[Value]) -> list[float]:
    return list(map(dimension.values.index if isinstance(dimension, Choices) else float, values))


def _set_up_axis(ax: Axes, dimension: Dimension) -> None:
    if not isinstance(dimension, Choices):
        style.scale_axis(ax, "x", dimension.low, dimension.high, log=dimension.log)
        ax.update_datalim([(dimension.low, 1), (dimension.high, 1)], updatey=False)
        return
    ticks = range(0, dimension.size, math.ceil(dimension.size / _MAX_CHOICE_LABELS))
    labels = [wrap(str(dimension.values[tick]), 16, lines=2) for tick in ticks]
    rotation = 90 if max(map(len, labels)) * len(labels) > 9 * room_of(ax)[0] else 0
    ax.set_xticks(ticks, labels, rotation=rotation, **style.plain_text("xtick.labelsize"))
    ax.set_xlim(-0.5, dimension.size - 0.5)
