"""The tables of a study."""

from evomind.core.formatting import MISSING, interval, number
from evomind.core.settings import format_settings
from evomind.core.tabular import Table
from evomind.lab.studies.estimates import Contrast
from evomind.lab.studies.results import Study
from evomind.lab.studies.space import Value
from evomind.reporting.study_findings import effect_words, precision_of

_FIGURES = ("start", "tuned", "difference", "95% interval")
_VERDICT = "verdict (Holm)"  # so an interval may miss zero, and the verdict still be open


def study_tables(study: Study) -> list[Table]:
    """The retest, its boards, the parameters, the path and the best trials."""
    makers = retest_table, boards_table, parameters_table, path_table
    return [table for make in makers if (table := make(study)).rows] + study.tables


def retest_table(study: Study) -> Table:
    """Each measure with luck removed, where it was, and then plain. Then the unsolved runs."""
    rows = []
    if holdout := study.holdout:
        for name, gap in holdout.differences.items():
            rows.append([gap.measure.words + ", luck removed" * gap.adjusted, *_figures(gap)])
            if plain := holdout.plain.get(name):
                rows.append([f"{plain.measure.words}, plain", *_figures(plain)])
        if any(counts := (holdout.start_unsolved, holdout.tuned_unsolved)):
            rows.append(["unsolved", *map(number, counts), f"{counts[1] - counts[0]:+,}", ""])
    caption = f"{study.name}: the winner against the start, on fresh draws"
    return Table(caption, ["measure", *_FIGURES], rows)


def boards_table(study: Study) -> Table:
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


def parameters_table(study: Study) -> Table:
    """What was searched, what won, and what each parameter does."""
    first = study.trials[0].params if study.trials else {}
    rows = [
        [
            *(name, str(dimension), _setting(first.get(name)), _setting(study.best.get(name))),
            effect_words(study, name, full=False),
        ]
        for name, dimension in study.space.items()
    ]
    headers = ["parameter", "searched", "trial 0", "winner", "effect"]
    return Table(f"{study.name}: the search space", headers, rows, left=(0, 1, 4))


def path_table(study: Study) -> Table:
    """The steps from the start to the winner. Without a path, it has no rows."""
    rows = [[format_settings(s.changes), *_figures(s)[1:], s.verdict] for s in study.path]
    if study.path:
        rows.insert(0, ["start", _figures(study.path[0])[0], "", "", ""])
    words = max((step.measure.words for step in study.path), key=len, default="")
    caption = f"{study.name}: from the start to the winner, one parameter at a time"
    return Table(caption, ["step", words, "change", "95% interval", _VERDICT], rows, left=(0, 4))


def _figures(gap: Contrast) -> list[str]:
    spec = precision_of(gap)
    signed = number(gap.difference, spec, signed=True), interval(gap.ci95, spec, signed=True)
    return [number(gap.start, spec), number(gap.tuned, spec), *signed]


def _setting(value: Value | None) -> str:
    if value is None:
        return MISSING
    return f"{value:.4g}" if isinstance(value, float) else str(value)
