"""A study's trials: their history, their front, and several studies' progress."""

import itertools
import math
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from evomind.core.errors import InputError
from evomind.core.wording import counted
from evomind.lab.loading import KeptRun
from evomind.lab.studies.results import Study, measure_of, run_noun
from evomind.lab.studies.trials import Trial, is_reliable
from evomind.reporting.plots import style
from evomind.reporting.plots.picture import Picture, numbered, on_figure

_MOST_STUDIES = 16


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
    title = f"{study.name}: the search, in {counted(len(study.trials), 'trial')} of {size}"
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


@style.styled()
def plot_progress(
    studies: KeptRun | Iterable[Study] | Mapping[str, Study], ax: Axes | None = None
) -> Axes:
    """Each study's leading trial against the runs spent so far, and then its retest.

    The leader is the trial whose 95% interval has the best far end, so that a short and lucky
    trial does not lead. A study's line is still a little optimistic; its retest is not.

    Args:
        studies: Studies of one objective: a list, a dict from names to studies, or a kept run.
        ax: The axes to draw on; by default, those of a new figure.

    Returns:
        The axes.

    Example:
        >>> sizes = {"trials": 4, "runs": 10, "holdout": 10}
        >>> studies = [evomind.tune_baseball("digits=2", seed=seed, **sizes) for seed in (0, 1)]
        >>> evomind.plot_progress(studies).get_xlabel()
        'Runs spent on trials'
    """
    named = _named(studies)
    first = next(iter(named.values()))
    if len({study.objectives[0] for study in named.values()}) > 1:
        raise InputError("these studies have different objectives; draw each objective apart")
    ax, entries = style.prepare(ax), list[style.Entry]()
    for place, (name, study) in enumerate(named.items()):
        look, (spent, leading) = style.look(place), _leaders(study)
        (line,) = ax.step(spent, leading, where="post", color=look.color, linestyle=look.dashes)
        entries.append((line, name))
        if study.holdout:
            ax.plot(spent[-1], study.holdout.tuned, look.marker, color=look.color)
    if any(study.holdout for study in named.values()):
        entries.append(style.key("winner, retested", marker="o"))
    style.scale_axis(ax, "x", 0, ax.get_xlim()[1], log=False)
    style.add_legend(ax, entries)
    spent_label = f"{run_noun(first).capitalize()}s spent on trials"
    return style.annotate(ax, "The leading trial so far", spent_label, objective_label(first))


def progress_pictures(studies: Sequence[Study]) -> list[Picture]:
    """A picture for each set of studies with one objective on one board or problem."""
    groups = defaultdict[object, list[Study]](list)
    for study in studies:
        if (trials := measured_trials(study)) and (boards := trials[0].boards):
            subjects = frozenset(each.declared.subject for each in boards)
            groups[study.kind, study.objectives[0], subjects].append(study)
    caption = "Each study's leading trial against the runs spent, and its winner's retest."
    return numbered(
        Picture("progress", caption, partial(on_figure, plot_progress, group[:_MOST_STUDIES]))
        for group in groups.values()
        if len(group) > 1
    )


def _named(studies: object) -> dict[str, Study]:
    if isinstance(studies, KeptRun):
        studies = studies.studies
    names = list(map(str, studies)) if isinstance(studies, Mapping) else []
    if isinstance(studies, Mapping):
        studies = studies.values()
    listed: list[Any] = list(studies) if isinstance(studies, Iterable) else [studies]
    if not listed:
        raise InputError("there are no studies to draw")
    for study in listed:
        drawable_trials(study)
    if not names:
        options = (
            [study.name for study in listed],
            [study.sampler for study in listed],
            [f"seed {study.seed}" for study in listed],
            [f"{study.name} ({number})" for number, study in enumerate(listed, 1)],
        )
        names = next(option for option in options if len(set(option)) == len(listed))
    return dict(zip(names, listed, strict=True))


def _leaders(study: Study) -> tuple[list[int], list[float]]:
    """After each trial, the runs spent and the leader's mean."""
    sign = -1 if measure_of(study).maximize else 1
    surest, leader, leading = math.inf, math.nan, []
    for trial in study.trials:
        ends = [end for end in trial.ci95 if not math.isnan(end)] or trial.values[:1]
        if is_reliable(trial) and (far_end := max(sign * end for end in ends)) < surest:
            surest, leader = far_end, trial.values[0]
        leading.append(leader)
    played = (0 if trial.refusal else trial.runs for trial in study.trials)
    return list(itertools.accumulate(played)), leading
