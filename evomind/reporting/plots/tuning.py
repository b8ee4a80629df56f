"""A study's trials: their history and their front. `effects` draws what the parameters do."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from evomind.core.errors import InputError
from evomind.core.wording import counted
from evomind.lab.studies.results import Study, measure_of, run_noun
from evomind.lab.studies.trials import Trial, is_reliable
from evomind.reporting.plots import style


class _Group(NamedTuple):
    label: str
    trials: Sequence[Trial]
    marker: str
    color: str
    size: float


@style.styled()
def plot_tuning_history(study: Study, ax: Axes | None = None) -> Axes:
    """Each trial's first objective with its 95% interval, and the retest on fresh draws.

    Args:
        study: What `tune` returned.
        ax: The axes to draw on; by default, those of a new figure.

    Returns:
        The axes.

    Example:
        >>> import evomind
        >>> study = evomind.tune_baseball("digits=2", trials=4, runs=10, holdout=10)
        >>> evomind.plot_tuning_history(study).get_xlabel()
        'Trial'
    """
    trials = drawable_trials(study)
    ax = style.prepare(ax)
    entries = scatter_trials(ax, study, {trial.number: trial.number for trial in trials})
    # In a race, the lowest mean so far is mostly that of a short trial that was lucky.
    if not study.raced and (reliable := list(filter(is_reliable, trials))):
        better = np.maximum if measure_of(study).maximize else np.minimum
        best = better.accumulate([trial.values[0] for trial in reliable])
        numbers = [*(trial.number for trial in reliable), len(study.trials) - 1]
        (line,) = ax.step(
            numbers, [*best, best[-1]], where="post", color=style.ink(), lw=style.line_width(0.7)
        )
        entries.append((line, "best so far"))
    if retest := study.holdout:
        levels = (("start", retest.start, 2, "--"), ("winner", retest.tuned, 1, ":"))
        for name, mean, color, dashes in (level for level in levels if math.isfinite(level[1])):
            line = ax.axhline(
                mean, color=style.color(color), linestyle=dashes, linewidth=style.line_width(0.8)
            )
            entries.append((line, f"{name}, retested"))
    ax.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    style.add_legend(ax, entries)
    size = f"{'up to ' * study.raced}{counted(study.runs, run_noun(study))}"
    title = f"{study.name}: {counted(len(study.trials), 'trial')} of {size}"
    return style.annotate(ax, title, "Trial", objective_label(study))


@style.styled()
def plot_front(study: Study, ax: Axes | None = None) -> Axes:
    """The two objectives of each trial, and the front of those that no other beats in both.

    Args:
        study: What `tune` returned with the objective `both`.
        ax: The axes to draw on; by default, those of a new figure.

    Returns:
        The axes.

    Example:
        >>> import evomind
        >>> study = evomind.tune("3x4", objective="both", trials=4, runs=4, holdout=4)
        >>> evomind.plot_front(study).get_xlabel()
        'Mean evaluations'
    """
    trials = drawable_trials(study)
    if len(study.objectives) < 2:
        raise InputError("this study has one objective; tune with objective 'both' to get a front")
    ax = style.prepare(ax)
    costs = {trial.number: trial.values[1] for trial in trials}
    entries = scatter_trials(ax, study, costs)
    if front := [trial.values[::-1] for trial in reversed(study.front)]:
        (line,) = ax.step(
            *np.transpose(front), where="post", color=style.ink(), linewidth=style.line_width(0.7)
        )
        entries.append((line, "front"))
    low, high = min(costs.values()), max(costs.values())
    style.scale_axis(ax, "x", low, high, log=high > 8 * low)
    style.add_legend(ax, entries)
    cost = f"Mean {measure_of(study, study.objectives[1]).words}"
    return style.annotate(
        ax, f"{study.name}: the trade-off between the objectives", cost, objective_label(study)
    )


def measured_trials(study: Study) -> list[Trial]:
    """The trials that solved any run, and so have a value to draw."""
    return [trial for trial in study.trials if math.isfinite(trial.values[0])]


def drawable_trials(study: Study) -> list[Trial]:
    """The measured trials. Refuses a study without any, and whatever is no study."""
    if not isinstance(study, Study):
        raise InputError(f"cannot draw a {type(study).__name__}; pass what tune() returned")
    if not (trials := measured_trials(study)):
        raise InputError("no trial of this study has solved a run yet")
    return trials


def scatter_trials(ax: Axes, study: Study, x: Mapping[int, float]) -> list[style.Entry]:
    """The first objective of the trials whose numbers `x` places, with their 95% intervals."""
    trials = [trial for trial in measured_trials(study) if trial.number in x]
    reliable, winner = list(filter(is_reliable, trials)), study.winner
    blue, orange, green = map(style.color, range(3))
    groups = (
        _Group("dropped", [each for each in reliable if each.pruned], "o", style.color(5), 3),
        _Group(
            "finalist" if study.raced and study.finished else "trial",
            [each for each in reliable if not each.pruned],
            *("o", blue, 4.5),
        ),
        _Group("too many unsolved", [t for t in trials if t.penalty], "x", style.GRAY, 5),
        _Group("first trial", [each for each in trials if each.number == 0], "s", green, 7),
        _Group("winner", [each for each in trials if each is winner], "*", orange, 11),
    )
    entries = list[style.Entry]()
    for group in (group for group in groups if group.trials):
        places = [x[trial.number] for trial in group.trials]
        lows, highs = np.transpose([trial.ci95 for trial in group.trials])
        ax.vlines(
            places, lows, highs, color=group.color, linewidth=style.line_width(0.5), alpha=0.5
        )
        means = [trial.values[0] for trial in group.trials]
        (marks,) = ax.plot(places, means, group.marker, color=group.color, ms=group.size)
        entries.append((marks, group.label))
    scale_objective(ax, [trial.values[0] for trial in trials])
    return entries


def scale_objective(ax: Axes, values: Sequence[float]) -> None:
    """Put the objective on a log scale if these values span a wide range."""
    low, high = min(values, default=0), max(values, default=0)
    log = 0 < 5 * low < high
    style.scale_axis(ax, "y", low, high, log=log)
    if log:  # an interval that reaches zero would stretch the axis without end
        ax.set_ylim(low / 1.5, high * 1.5)


def objective_label(study: Study) -> str:
    """The label of an axis that shows the first objective."""
    adjusted = any(trial.adjusted for trial in study.trials)
    return f"Mean {measure_of(study).words}{', luck removed' * adjusted}"
