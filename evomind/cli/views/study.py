"""Printing a tuning study, of any kind of task."""

import shlex
from collections.abc import Callable, Sequence
from typing import Any

from evomind.cli.output import print_json, print_sentences, print_tables, record_json
from evomind.core.tabular import Table
from evomind.lab.studies.results import Study, analysis_of
from evomind.lab.studies.retest import Holdout
from evomind.lab.studies.trials import Trial
from evomind.reporting.glossary import Glossary
from evomind.reporting.study_findings import search_findings, study_answer
from evomind.reporting.study_tables import study_tables


def study_json(study: Study) -> dict[str, Any]:
    """A finished study as JSON values."""
    winner, holdout = _outcome(study)
    pair = analysis_of(study).interaction
    return {
        "name": study.name,
        "objectives": study.objectives,
        "sampler": study.sampler,
        "trials": len(study.trials),
        "pruned": sum(trial.pruned for trial in study.trials),
        "runs_played": study.runs_played,
        "best": winner.params,
        "best_trial": winner.number,
        "solver": winner.text,
        "recommended": study.recommended,
        "changes": study.changes,
        "evaluations": study.evaluations,
        "effects": study.effects,
        "interaction": pair
        and {
            "parameters": [pair.along, pair.by],
            "detectable": pair.detectable,
            "p_value": pair.p_value,
        },
        "path": [record_json(step) for step in study.path],
        "front": [
            {"trial": trial.number, "params": trial.params, "solver": trial.text}
            | dict(zip(study.objectives, trial.values, strict=True))
            for trial in study.front
        ],
        "holdout": record_json(holdout),
        "shortened": study.shortened and record_json(study.shortened),
    }


def print_study(
    study: Study, *, as_json: bool = False, spell: Callable[[str], Sequence[str]] | None = None
) -> None:
    """Print a finished study. `spell` turns a setting's text into the options that play it."""
    if as_json:
        print_json(study_json(study))
        return
    glossary = Glossary()
    print_sentences(map(glossary.sentence, answer_of(study)))
    print()
    print_tables(map(glossary.table, tables_of(study)))
    print_advice(study, spell)


def answer_of(study: Study) -> list[str]:
    """What the retest says."""
    return list(study_answer(study, _outcome(study)[1]))


def tables_of(study: Study) -> list[Table]:
    """The retest, the parameters with what became of the trials, the path, and any front."""
    notes = list(search_findings(study))
    return study_tables(study, notes, best_trials=len(study.objectives) > 1)


def _outcome(study: Study) -> tuple[Trial, Holdout]:
    winner, holdout = study.winner, study.holdout
    if winner is None or holdout is None:
        raise ValueError(f"the study {study.name} is unfinished")
    return winner, holdout


def print_advice(study: Study, spell: Callable[[str], Sequence[str]] | None = None) -> None:
    """The settings to go on with, as options."""
    _, holdout = _outcome(study)
    if holdout.recommends_winner:
        heading = "To use those changes" if study.shortened else "To use the winner"
    elif holdout.unchanged:
        heading = "Your settings"
    else:
        heading = "The retest does not recommend the winner, so keep your settings"
    if spell:
        advice = shlex.join(spell(study.recommended))
    elif study.retests[0].series[0].declared.contender == "solver":
        advice = shlex.join(["--solver", study.recommended])
    else:
        advice = study.recommended
    print(f"\n{heading}:\n  {advice}")
