"""Printing a tuning study, of any kind of task."""

import shlex
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import Any

from evomind.cli.output import print_json, print_lines, print_paragraph, print_tables, record_json
from evomind.core.tabular import Table
from evomind.core.wording import counted
from evomind.lab.studies.results import Study, analysis_of, measure_of, run_noun
from evomind.lab.studies.retest import Holdout
from evomind.lab.studies.trials import Trial
from evomind.reporting import study_findings, study_tables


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
    winner, holdout = _outcome(study)
    noun = run_noun(study)
    aims = " and ".join(
        f"{'maximizing' if measure.maximize else 'minimizing'} {measure.words}"
        for measure in (measure_of(study, name) for name in study.objectives)
    ).replace("minimizing guesses and minimizing", "minimizing guesses and")
    print_lines(
        f"{study.name}: {counted(len(study.trials), 'trial')} of {'up to ' * study.raced}"
        f"{counted(study.runs, noun)}, {aims} ({study.sampler}, seed {study.seed})"
    )
    _print(study_tables.parameters_table(study))
    _say([*study_findings.effect_findings(study), *study_findings.search_findings(study)])
    if len(study.objectives) > 1:
        first, second = (measure_of(study, name).words for name in study.objectives)
        print_paragraph(
            f"The front, as the trials measured it. The winner is the best in {first} for no more "
            f"{second} than trial 0."
        )
        _print(*study.tables)
    print_lines(f"\nTrial {winner.number} against the start, on {holdout.runs:,} fresh {noun}s:")
    _print(study_tables.retest_table(study))
    _print(study_tables.boards_table(study))
    _say(study_findings.retest_findings(study, holdout))
    if len(study.path) > 1:
        print_lines(
            f"\nFrom the start to the winner, on {study.path[0].runs:,} more fresh {noun}s:"
        )
        _print(study_tables.path_table(study))
    _say(study_findings.shortening_findings(study))
    _print_advice(study, holdout, spell)


def _outcome(study: Study) -> tuple[Trial, Holdout]:
    winner, holdout = study.winner, study.holdout
    if winner is None or holdout is None:
        raise ValueError(f"the study {study.name} is unfinished")
    return winner, holdout


def _say(sentences: Iterable[str]) -> None:
    if text := " ".join(sentences):
        print_paragraph(text)


def _print(table: Table) -> None:
    if table.rows:
        print()
        print_tables([replace(table, caption="", notes=())])


def _print_advice(
    study: Study, holdout: Holdout, spell: Callable[[str], Sequence[str]] | None
) -> None:
    if holdout.recommends_winner:
        heading = "To use that" if study.shortened else "To use the winner"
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
