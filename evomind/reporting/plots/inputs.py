"""Whatever record a plot is given, as the series behind it."""

from collections.abc import Callable, Iterable
from dataclasses import replace

from evomind.core.errors import InputError
from evomind.lab.analysis.labels import short_labels
from evomind.lab.kind import Kind
from evomind.lab.loading import KeptRun
from evomind.lab.results.result import Result
from evomind.lab.statistics import success
from evomind.lab.storage.series import Comparison, Series
from evomind.lab.studies.results import Study

MAX_SERIES = 64

Record = KeptRun | Study | Result | Comparison | Series
#: A record or several, such as a `Benchmark`. A study stands for its retest.
Results = Record | Iterable[Record]


def series_of(results: Results, suits: Callable[[Kind], object], what: str) -> list[Series]:
    """The `whole_series_of` the results, each under the short label that a legend shows."""
    series = whole_series_of(results, suits, what)
    labels = short_labels(series)
    if len({one.declared.subject for one in series}) > 1:
        labels = [f"{one.declared.subject} {labels[place]}" for place, one in enumerate(series)]
    return [replace(one, label=label) for one, label in zip(series, labels, strict=True)]


def whole_series_of(results: Results, suits: Callable[[Kind], object], what: str) -> list[Series]:
    """The series that have runs. They must be of one kind, which `suits` the plot of `what`."""
    series = [one for one in flatten_series(results) if one.runs]
    found = " and ".join(sorted({one.kind for one in series}))
    if not series:
        raise InputError("there are no finished runs to draw")
    if len({one.kind for one in series}) > 1:
        raise InputError(f"a plot draws runs of one kind, not {found} runs")
    if not all(suits(one.declared) for one in series):
        raise InputError(f"this plot draws {what}, not {found} runs like these")
    if len(series) > MAX_SERIES:
        raise InputError(
            f"a plot shows up to {MAX_SERIES} results, not {len(series):,}; slice them"
        )
    return series


def retest_series(retest: Comparison) -> list[Series]:
    """A study's start and its winner on the fresh draws of one board."""
    pair = zip(("start", "tuned"), retest.series, strict=True)
    return [replace(series, label=role) for role, series in pair]


def title_of(series: Iterable[Series]) -> str:
    """What was played by any of them."""
    return ", ".join(dict.fromkeys(one.declared.subject for one in series))


def label_with_unsolved(series: Series) -> str:
    """A mean leaves out the unsolved runs, so its label owns up to them."""
    unsolved = series.runs - success(series).solved if series.declared.solvable else 0
    return f"{series.label} ({unsolved:,} unsolved)" if unsolved else series.label


def flatten_series(results: object) -> list[Series]:
    """Every series of the results, finished or not."""
    match results:
        case Series():
            return [results]
        case Result():
            return [results.series]
        case Study():
            return [series for retest in results.retests for series in retest_series(retest)]
        case Comparison():
            return list(results.series)
        case KeptRun():
            return flatten_series(results.comparisons or results.studies)
        case Iterable() if not isinstance(results, str):
            return [series for part in results for series in flatten_series(part)]
    raise InputError(
        f"cannot draw a {type(results).__name__}; pass what benchmark(), sweep_pressure(), "
        "tune() or load() returned"
    )
