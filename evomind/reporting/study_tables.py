"""The tables of a study."""

from collections.abc import Sequence

from evomind.core.formatting import MISSING, interval, number, precision
from evomind.core.settings import format_settings
from evomind.core.tabular import Table
from evomind.core.wording import counted
from evomind.lab.studies.estimates import Contrast
from evomind.lab.studies.results import Study, analysis_of, measure_of, run_noun
from evomind.lab.studies.space import Value
from evomind.reporting.study_findings import effect_words, precision_of

_FIGURES = ("start", "tuned", "difference", "95% interval")
_VERDICT = "verdict (Holm)"  # so an interval may miss zero, and the verdict still be open


def study_tables(
    study: Study, search_notes: Sequence[str] = (), *, best_trials: bool = True
) -> list[Table]:
    """The retest, its boards, the parameters, the path, and the best trials or the front."""
    tables = [_retest(study), _boards(study), _parameters(study, search_notes), _path(study)]
    return [table for table in tables if table.rows] + study.tables * best_trials


def _retest(study: Study) -> Table:
    """Each measure with luck removed, where it was, and then plain. Then the unsolved runs."""
    rows = []
    if holdout := study.holdout:
        for name, gap in holdout.differences.items():
            rows.append([gap.measure.words + ", luck removed" * gap.adjusted, *_figures(gap)])
            if plain := holdout.plain.get(name):
                rows.append([f"{plain.measure.words}, plain", *_figures(plain)])
        if any(counts := (holdout.start_unsolved, holdout.tuned_unsolved)):
            rows.append(["unsolved", *map(number, counts), f"{counts[1] - counts[0]:+,}", ""])
    fresh = counted(holdout.runs if holdout else 0, f"fresh {run_noun(study)}")
    caption = f"{study.name}: the winner against the start, retested on {fresh}"
    return Table(caption, ["measure", *_FIGURES], rows)


def _boards(study: Study) -> Table:
    """The retest on each board. A study on one board gives no rows."""
    boards = study.holdout.boards if study.holdout else {}
    failures = any(each.start_unsolved or each.tuned_unsolved for each in boards.values())
    rows = [
        [name, *_figures(board), *[unsolved] * failures, board.verdict]
        for name, board in boards.items()
        for unsolved in [f"{board.start_unsolved:,} to {board.tuned_unsolved:,}"]
    ]
    words = max((board.measure.words for board in boards.values()), key=len, default="")
    headers = [words, *_FIGURES, *["unsolved"] * failures, _VERDICT]
    return Table(f"{study.name}: the retest, one by one", headers, rows, left=(0, 5 + failures))


def _parameters(study: Study, notes: Sequence[str]) -> Table:
    """What was searched, what won, and what each parameter does."""
    first = study.trials[0].params if study.trials else {}
    rows = [
        [
            *(name, str(dimension), _setting(first.get(name)), _setting(study.best.get(name))),
            effect_words(study, name, full=False),
        ]
        for name, dimension in study.space.items()
    ]
    if (pair := study.holdout and analysis_of(study).interaction) and pair.detectable:
        notes = [f"What {pair.along} does depends on {pair.by}.", *notes]
    if len(study.objectives) > 1:
        main, cost = (measure_of(study, name).words for name in study.objectives)
        notes = [f"The winner is the best in {main} for no more {cost} than trial 0.", *notes]
    aims = " and ".join(
        f"{'maximizing' if measure.maximize else 'minimizing'} {measure.words}"
        for measure in (measure_of(study, name) for name in study.objectives)
    )
    caption = (
        f"{study.name}: {counted(len(study.trials), 'trial')} of {'up to ' * study.raced}"
        f"{counted(study.runs, run_noun(study))}, {aims} ({study.sampler}, seed {study.seed})"
    )
    headers = ["parameter", "searched", "trial 0", "winner", "effect"]
    return Table(caption, headers, rows, left=(0, 1, 4), notes=notes)


def _path(study: Study) -> Table:
    """The steps from the start to the winner. Without a path, it has no rows."""
    means = [mean for step in study.path for mean in (step.start, step.tuned)]
    spec = precision(means, [step.start + end for step in study.path for end in step.ci95])
    rows = [[format_settings(s.changes), *_figures(s, spec)[1:], s.verdict] for s in study.path]
    if study.path:
        rows.insert(0, ["start", number(study.path[0].start, spec), "", "", ""])
    words = max((step.measure.words for step in study.path), key=len, default="")
    fresh = counted(study.path[0].runs if study.path else 0, f"more {run_noun(study)}")
    caption = f"{study.name}: from the start to the winner, a change at a time, on {fresh}"
    return Table(caption, ["step", words, "change", "95% interval", _VERDICT], rows, left=(0, 4))


def _figures(gap: Contrast, spec: str = "") -> list[str]:
    spec = spec or precision_of(gap)
    signed = number(gap.difference, spec, signed=True), interval(gap.ci95, spec, signed=True)
    return [number(gap.start, spec), number(gap.tuned, spec), *signed]


def _setting(value: Value | None) -> str:
    if value is None:
        return MISSING
    return f"{value:.4g}" if isinstance(value, float) else str(value)
