"""What a study found, in plain sentences. The terminal and the report say the same ones."""

import math
from collections.abc import Iterator

from evomind.core.formatting import interval, number, precision, with_interval
from evomind.core.wording import alternatives, counted, listed
from evomind.lab.studies.estimates import Contrast
from evomind.lab.studies.results import (
    Study,
    analysis_of,
    is_needed,
    measure_of,
    run_noun,
    why_plain,
)
from evomind.lab.studies.retest import Holdout
from evomind.lab.studies.trials import Trial


def study_findings(study: Study) -> Iterator[str]:
    """The findings, the most important first."""
    yield from study_summary(study)
    if (winner := study.winner) is not None:
        yield from effect_findings(study) if study.holdout else ()
        yield _best_trial(study, winner)
        yield from search_findings(study)


def study_summary(study: Study) -> Iterator[str]:
    """The answer with the settings to use, or how far the study has come."""
    if study.holdout:
        yield from study_answer(study, study.holdout)
        yield f"{'Use' if study.changes else 'Keep the start'}: {study.recommended}"
    else:
        yield (
            f"Unfinished: {len(study.trials):,} of {counted(study.planned_trials, 'trial')} "
            "played. The best trial is partly luck, so trust it only after the retest."
        )


def study_answer(study: Study, holdout: Holdout) -> Iterator[str]:
    """The verdict, all that qualifies it, and what is left of a gain with fewer changes."""
    noun, gain = run_noun(study), _second_gain(study, holdout)
    if gain:
        gap = holdout.differences[gain]
        yield f"Tuning made it better in {gap.measure.words}: {_figures(gap)}."
    yield _verdict(study, holdout, f"In {holdout.measure.words}, tuning" if gain else "Tuning")
    if (holdout.start_unsolved or holdout.tuned_unsolved) and _has_figures(holdout):
        runs = counted(holdout.runs * max(len(holdout.boards), 1), noun)
        yield (
            f"Of {runs}, the start left {holdout.start_unsolved:,} unsolved and the winner "
            f"{holdout.tuned_unsolved:,}."
        )
    for name, gap in list(holdout.differences.items())[1:]:
        is_news = name != gain and gap.verdict != "no detectable difference"
        if is_news and not gap.decided_by_unsolved:
            yield f"The mean {gap.measure.words} went {_from_to(gap)}."
    if holdout.boards and not holdout.unchanged:
        verdicts = (
            f"{'never solved' if _never_solved(board) else board.verdict} on {name}"
            for name, board in holdout.boards.items()
        )
        yield f"One by one: {'; '.join(verdicts)}."
    if reason := why_plain(study):
        yield f"The figures are plain, with the luck left in: {reason}."
    if short := study.shortened:
        figures = _figures(short.differences[gain] if gain else short)
        yield f"Fewer changes keep the gain: with {listed(study.changes)} alone, {figures}."
    if untested := [name for name in study.changes if _may_be_idle(study, name)]:
        yield f"Whether the gain needs the change to {alternatives(untested)} was not tested."


def effect_findings(study: Study) -> Iterator[str]:
    """What the parameters do, as far as that is more than noise."""
    varied = {name: study.effects[name] for name in study.space if study.space[name].size != 1}
    words = measure_of(study).words
    real = [name for name in varied if varied[name].detectable]
    joint = [name for name in varied if name not in real and is_needed(study, name)]
    if real:
        real.sort(key=lambda name: -varied[name].size if varied[name].size > 0 else 0)
        sizes = ", ".join(f"{name} ({effect_words(study, name)})" for name in real)
        yield f"Detectable effects on the {words}: {sizes}."
    if joint:
        yield f"The retest falls short of the gain without the change to {alternatives(joint)}."
    if (pair := analysis_of(study).interaction) and pair.detectable:
        yield f"What {pair.along} does depends on {pair.by}."
    if not (others := [name for name in varied if name not in (*real, *joint)]):
        return
    if real or joint:
        yield f"No effect is detectable for {alternatives(others)}."
    elif all(math.isnan(effect.p_value) for effect in varied.values()):
        yield "No effect of a parameter is detectable: too few trials have a value to test."
    else:
        yield f"No parameter has a detectable effect on the {words}."


def search_findings(study: Study) -> Iterator[str]:
    """What became of the trials."""
    noun, trials = run_noun(study), counted(len(study.trials), "trial")
    if study.exhausted:
        yield f"The search ended early: it has only {counted(len(study.trials), 'setting')} to try."
    if study.holdout and study.max_evaluations:
        yield (
            f"The study took {study.evaluations:,} of its {study.max_evaluations:,} evaluations, "
            f"for {trials} of up to {counted(study.runs, noun)} and a retest of "
            f"{study.holdout.runs:,}."
        )
    if pruned := sum(trial.pruned for trial in study.trials):
        played = counted(study.runs_played, noun)
        yield f"{pruned:,} of {trials} fell behind and were dropped; the search took {played}."
    if refused := [trial for trial in study.trials if trial.refusal]:
        yield f"{counted(len(refused), 'trial')} could not be played ({refused[0].refusal})."
    if study.trials and all(trial.unsolved_share == 1 for trial in study.trials):
        hint = "".join(
            f", or make {name} the objective"
            for name, gap in (study.holdout.differences if study.holdout else {}).items()
            if not gap.measure.solved_only and name not in study.objectives
        )
        yield f"No trial solved a {noun}, so none could be chosen. Allow more effort{hint}."
    elif flawed := sum(trial.penalty > 0 for trial in study.trials):
        yield f"{counted(flawed, 'trial')} ranked lower for leaving {noun}s unsolved."


def effect_words(study: Study, name: str, *, full: bool = True) -> str:
    """A parameter's effect in a few words."""
    effect = study.effects[name]
    if study.space[name].size == 1:
        return "fixed"
    if effect.detectable:
        size = f"; moves it by {number(effect.size)}" if effect.size > 0 else ""
        return effect.direction + size if full else effect.direction.partition("; ")[0]
    if is_needed(study, name):
        return "needed for the gain"
    return "not tested" if math.isnan(effect.p_value) else "none detectable"


def precision_of(gap: Contrast) -> str:
    """One format for all the figures of a contrast, in which their difference shows."""
    return precision([gap.start, gap.tuned], [gap.start + end for end in gap.ci95])


def _may_be_idle(study: Study, name: str) -> bool:
    shown = study.effects[name].detectable or is_needed(study, name)
    return not shown and study.space[name].size != 1


def _never_solved(gap: Contrast) -> bool:
    return gap.start_unsolved == gap.tuned_unsolved == gap.runs


def _from_to(gap: Contrast) -> str:
    return f"from {number(gap.start, precision_of(gap))} to {number(gap.tuned, precision_of(gap))}"


def _has_figures(gap: Contrast) -> bool:
    return math.isfinite(gap.difference) and not gap.decided_by_unsolved


def _figures(gap: Contrast) -> str:
    if not _has_figures(gap):
        return (
            f"the number left unsolved went from {gap.start_unsolved:,} to {gap.tuned_unsolved:,}"
        )
    spec = precision_of(gap)
    return (
        f"the mean {gap.measure.words} went {_from_to(gap)} (difference "
        f"{number(gap.difference, spec, signed=True)}, 95% interval "
        f"{interval(gap.ci95, spec, signed=True)})"
    )


def _second_gain(study: Study, holdout: Holdout) -> str | None:
    """The second objective, if the winner is recommended for that alone."""
    is_second = holdout.recommends_winner and holdout.verdict != "better"
    return study.objectives[-1] if is_second and len(study.objectives) > 1 else None


def _verdict(study: Study, holdout: Holdout, opening: str) -> str:
    if holdout.unchanged:
        return "Tuning made no difference: no trial beat the start, so keep your settings."
    fresh = counted(holdout.runs, f"fresh {run_noun(study)}")
    undetected = holdout.verdict == "no detectable difference"
    outcome = f"{opening} made {holdout.verdict if undetected else f'it {holdout.verdict}'}"
    figures = (
        f"{outcome}: {_figures(holdout)}, on {fresh}{' with luck removed' * holdout.adjusted}."
    )
    if undetected and holdout.ci95[0] < holdout.ci95[1]:
        return f"{figures} Any difference in that interval could hide; a larger holdout narrows it."
    return figures


def _best_trial(study: Study, winner: Trial) -> str:
    best = f"The best of {counted(len(study.trials), 'trial')} is {winner.label}"
    runs = counted(winner.runs * len(winner.boards), f"tuning {run_noun(study)}")
    if not math.isfinite(winner.values[0]):
        return f"{best}. It left {winner.unsolved:,} of {runs} unsolved."
    mean = f"mean {measure_of(study).words} {with_interval(winner.values[0], winner.ci95)}"
    unsolved = f", of which it left {winner.unsolved:,} unsolved" * bool(winner.unsolved)
    return f"{best}, with {mean} on {runs}{unsolved}."
