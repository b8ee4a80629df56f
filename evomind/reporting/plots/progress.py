"""Several studies' progress, laid over each other."""

import itertools
import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from typing import Any

from matplotlib.axes import Axes

from evomind.core.errors import InputError
from evomind.lab.contents import RunContents
from evomind.lab.studies.results import Study, measure_of, run_noun
from evomind.lab.studies.trials import is_reliable
from evomind.reporting.plots import style
from evomind.reporting.plots.picture import Picture, on_figure
from evomind.reporting.plots.tuning import drawable_trials, measured_trials, objective_label

_MOST_STUDIES = 16


@style.styled()
def plot_progress(
    studies: RunContents | Iterable[Study] | Mapping[str, Study], ax: Axes | None = None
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
        entries.append((ax.plot([], [], "o", color=style.GRAY)[0], "winner, retested"))
    style.scale_axis(ax, "x", 0, ax.get_xlim()[1], log=False)
    style.add_legend(ax, entries)
    spent_label = f"{run_noun(first).capitalize()}s spent on trials"
    return style.annotate(ax, "The leading trial so far", spent_label, objective_label(first))


def progress_pictures(studies: Sequence[Study]) -> Iterator[Picture]:
    """A picture for each set of studies with one objective on one board or problem."""
    groups = defaultdict[object, list[Study]](list)
    for study in studies:
        if (trials := measured_trials(study)) and (boards := trials[0].boards):
            groups[
                study.kind, study.objectives[0], frozenset(s.declared.subject for s in boards)
            ].append(study)
    shown = [group[:_MOST_STUDIES] for group in groups.values() if len(group) > 1]
    for place, group in enumerate(shown, 1):
        name = f"progress-{place}" if len(shown) > 1 else "progress"
        caption = "Each study's leading trial against the runs spent, and its winner's retest."
        yield Picture(name, caption, partial(on_figure, plot_progress, group))


def _named(studies: object) -> dict[str, Study]:
    if isinstance(studies, RunContents):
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
