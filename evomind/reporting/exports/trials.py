"""The rows of `trials.csv`."""

from collections.abc import Iterator, Mapping, Sequence
from statistics import fmean
from typing import Any

from evomind.lab.statistics import summarize
from evomind.lab.studies.results import Study, measure_of


def trial_rows(studies: Sequence[Study]) -> Iterator[Mapping[str, Any]]:
    """Studies may search different things, so a column is empty where it does not apply."""
    names = [name for study in studies for name in study.objectives]
    names += [f"param_{name}" for study in studies for name in study.space]
    for study in studies:
        first = measure_of(study)
        for trial in study.trials:
            means = dict(zip(study.objectives, trial.values, strict=True))
            if trial.adjusted:
                means[first.name] = fmean(summarize(each, first).mean for each in trial.boards)
            yield {
                "study": study.name,
                "trial": trial.number,
                "label": trial.label,
                "runs": trial.runs,
                "unsolved": trial.unsolved,
                **dict.fromkeys(names),
                **means,
                **{f"param_{name}": value for name, value in trial.params.items()},
                "refusal": trial.refusal,
                "pruned": trial.pruned,
                "adjusted_guesses": trial.values[0] if trial.adjusted else None,
                "ci95_low": trial.ci95[0],
                "ci95_high": trial.ci95[1],
            }
