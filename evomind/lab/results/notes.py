"""What a reader of a comparison must know beside its figures."""

import textwrap
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from evomind.core.formatting import number
from evomind.core.wording import listed
from evomind.lab import statistics
from evomind.lab.analysis.labels import short_labels
from evomind.lab.analysis.measures import unequal_budgets
from evomind.lab.results.result import Result
from evomind.lab.storage.series import Series

_LONGEST_CODE = 200  # letters
_MORE = " and so on; see best_genes"


def notes_of(results: Sequence[Result]) -> list[str]:
    """Those that stand under the main table."""
    series = [result.series for result in results]
    notes = [*luck_notes(series), *budget_notes(series), *filter(None, [series[0].declared.caveat])]
    if any(getattr(result, "noisy", False) for result in results):
        rechecks = max(result.mean_rechecks for result in results)
        notes.append(
            "The problem is noisy, so a run's best is the mean of fresh evaluations. Those took "
            f"up to {rechecks:,.0f} a run, beside the budget."
        )
    notes += _best_code(results)
    if all(getattr(result, "max_hypervolume", None) == 0 for result in results):
        notes.append("No feasible code beats that point in every objective; is it bad enough?")
    return notes


def luck_notes(series: Sequence[Series]) -> Iterator[str]:
    """Why figures that could have their luck removed are plain."""
    by_reason = defaultdict[str, list[str]](list)
    for one, label in zip(series, short_labels(series), strict=True):
        if not one.exact and (reason := statistics.why_plain(one)):
            by_reason[reason].append(label)
    for reason, labels in by_reason.items():
        whose = f" of {listed(labels)}" * (len(labels) < len(series))
        yield f"The figures{whose} are plain, with luck left in, because {reason}."


def budget_notes(series: Sequence[Series]) -> Iterator[str]:
    """A warning, if some contenders were allowed more than others."""
    if budgets := unequal_budgets(series):
        sizes = listed([f"{budget:,}" for budget in budgets])
        yield f"This comparison is at unequal budgets, of {sizes} evaluations."


def _best_code(results: Sequence[Result]) -> Iterator[str]:
    """The solution to a user's problem. One of ours hides another optimum in each run."""
    found = [result for result in results if getattr(result, "best_genes", None)]
    if found and getattr(kind := found[0].series.declared, "is_users", False):
        best = (max if kind.measure("best").maximize else min)(found, key=lambda one: one.best)
        genes = textwrap.shorten(_spelled(best.best_genes), _LONGEST_CODE, placeholder=_MORE)
        yield f"The best code, worth {number(best.best)}: {genes}."


def _spelled(genes: object) -> str:
    if isinstance(genes, Mapping):
        return ", ".join(f"{name}={_spelled(gene)}" for name, gene in genes.items())
    if isinstance(genes, tuple | list):
        return " ".join(map(_spelled, genes))
    return f"{genes:.6g}" if isinstance(genes, float) else str(genes)
