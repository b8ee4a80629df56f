"""What one contender achieved: the one result type, whatever was run."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, is_dataclass
from typing import TYPE_CHECKING, Any

from evomind.core.tabular import Row
from evomind.lab import statistics
from evomind.lab.analysis.measures import Contrast
from evomind.lab.analysis.settings import varying_settings
from evomind.lab.kind import Measure
from evomind.lab.statistics import Difference, Interval
from evomind.lab.storage.series import Series

_SHOWN = ("name", "runs", "solved")
_VERDICTS = ("better", "worse", "undetected", "equal")
_GAP_PARTS = ("ci95_low", "ci95_high", "p_holm")


@dataclass(frozen=True, eq=False, repr=False)
class Result:
    """One contender's runs on one game or problem. An undefined figure is NaN.

    Each measure NAME that was taken gives `mean_NAME`, `sd_NAME`, `max_NAME`, `NAME_ci95` and
    `NAME_difference`. A cost also gives `expected_NAME`: that of all runs, per solved run.
    `to_dict()` holds every figure, with those that are special to a kind of run.

    Attributes:
        series: Every run, and the convergence curves.
        name: The contender's short name if it was given one, or else its label.
        solver: Its label, with every key that was set.
        runs: How many runs it made.
        solved: Those that reached their goal.
        compiled: Whether its whole runs were, or None if they do not say.
        measure: The main measure, such as `guesses`, `evaluations` or `best`.
        ci95: The 95% interval of the mean of the main cost.
        difference: From the first contender, in the main measure, over the runs that both solved.
        verdict: `better`, `worse`, `mixed`, `equal` or `undetected`, against the first contender.
            Where runs fail, it follows the success and the expected cost.

    Example:
        >>> (result,) = evomind.benchmark("3x3", "knuth", runs="all")
        >>> result.measure, result.max_guesses
        ('guesses', 4)
    """

    series: Series
    _figures: Mapping[str, Any]

    if TYPE_CHECKING:
        name: str = ""
        solver: str = ""
        runs: int = 0
        solved: int = 0
        measure: str = ""
        ci95: Interval = (0, 0)
        difference: Difference | None = None
        verdict: str | None = None

    @property
    def success_ci95(self) -> Interval:
        """Wilson's interval of the share of the runs that were solved."""
        solvable = self.series.declared.solvable
        return statistics.success(self.series).ci95 if solvable else (math.nan, math.nan)

    @property
    def failure_ci95(self) -> Interval:
        """The same for the share that failed."""
        low, high = self.success_ci95
        return 1 - high, 1 - low

    def to_dict(self) -> dict[str, Any]:
        """Every figure by its name, as `--json` prints them."""
        intervals = {"success_ci95": self.success_ci95, "failure_ci95": self.failure_ci95}
        return {**self._figures, **intervals}

    def __getattr__(self, name: str) -> Any:
        if name in (figures := vars(self).get("_figures", ())):
            return figures[name]
        raise AttributeError(f"this result has no figure {name!r}", name=name, obj=self)

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self._figures]

    def __eq__(self, other: object) -> bool:
        """Timings aside."""
        return isinstance(other, Result) and self._seeded() == other._seeded()

    def __repr__(self) -> str:
        shown = (name for name in (*_SHOWN, f"mean_{self.measure}") if name in self._figures)
        return f"Result({', '.join(f'{name}={self._figures[name]!r}' for name in shown)})"

    def _seeded(self) -> tuple[Series, str]:
        timed = {name for name in self._figures if "seconds" in name} | {"mean_cache_hits"}
        figures = {name: value for name, value in self._figures.items() if name not in timed}
        return self.series, repr(figures)  # as text, NaN equals NaN


def results_of(series: Sequence[Series], contrasts: Sequence[Contrast]) -> Iterator[Result]:
    """The result of each of the contenders of a comparison."""
    first, *others = series
    by_place: list[list[Contrast]] = [[] for _ in series]
    for contrast in contrasts:
        by_place[contrast.place].append(contrast)
    plain: list[Difference | None] = [None] * len(series)
    for main in first.measures[:1]:
        gaps = [statistics.paired_difference(one, first, main) for one in others]
        plain[1:] = statistics.corrected(gaps)
    for one, own, gap in zip(series, by_place, plain, strict=True):
        figures = _own_figures(one) | _differences(one, own, gap)
        yield Result(one, figures | one.declared.figures(figures, one.blocks))


def result_rows(results: Sequence[Result]) -> list[Row]:
    """A flat row per result: its name, the settings that vary, and its figures."""
    settings = varying_settings([result.series for result in results])
    rows: list[Row] = []
    for place, result in enumerate(results):
        figures = dict(_flattened(result.to_dict()))
        own = {
            key if figures.get(key, values[place]) == values[place] else f"{key}_setting": values[
                place
            ]
            for key, values in settings.items()
        }
        rows.append({"name": result.name, **own} | figures)
    return rows


def _own_figures(series: Series) -> dict[str, Any]:
    kind, solved = series.declared, statistics.success(series).solved
    figures: dict[str, Any] = {"solver": series.full_label, "name": series.label}
    figures |= {"runs": series.runs, "solved": solved}
    figures["failures"] = series.runs - solved if kind.solvable else 0
    figures["measure"] = next((measure.name for measure in kind.measures), None)
    compiled = statistics.summarize(series, Measure("compiled", solved_only=False))
    figures["compiled"] = compiled.total == compiled.count if compiled.count else None
    for measure in kind.measures:
        name, summary = measure.name, statistics.summarize(series, measure)
        figures[f"mean_{name}"] = summary.mean
        if measure.is_timing:
            continue
        figures |= {f"sd_{name}": summary.sd, f"max_{name}": summary.maximum}
        figures[f"{name}_ci95"] = summary.ci95
        if measure.effort:
            figures.setdefault("ci95", summary.ci95)
            cost = statistics.expected_running_time(series, name) if kind.solvable else math.nan
            figures[f"expected_{name}"] = cost
        if measure.adjusted:
            luckless = statistics.without_luck(measure, series)
            adjusted = luckless and statistics.summarize(series, luckless)
            figures[measure.adjusted] = adjusted and adjusted.mean
            figures["adjusted_ci95"] = adjusted and adjusted.ci95
            figures["adjustment"] = adjusted and series.adjustment
            figures["why_plain"] = statistics.why_plain(series)
    return figures


def _differences(
    series: Series, contrasts: Sequence[Contrast], plain: Difference | None
) -> dict[str, Any]:
    """They are None for the first contender, and for a form of a measure that was not tested."""
    if not series.measures:
        return {}
    main, tested = series.measures[0], {each.measure.key: each.difference for each in contrasts}
    tested.setdefault(main.name, plain)  # type: ignore[arg-type]
    keys = {each.name: each.name for each in series.measures if not each.is_timing}
    keys |= {"success": "solved", "expected": f"expected_{main.name}"}
    keys |= {"adjusted": main.adjusted} if main.adjusted else {}
    figures: dict[str, Any] = {f"{name}_difference": tested.get(key) for name, key in keys.items()}
    verdicts = {each.verdict for each in contrasts if each.decides and each.difference.pairs}
    verdict = "mixed" if {"better", "worse"} <= verdicts else None
    verdict = verdict or next((each for each in _VERDICTS if each in verdicts), None)
    return {
        "difference": tested[main.name],
        "verdict": verdict if series.declared.has_merit else None,
    } | figures


def _flattened(figures: Mapping[str, Any]) -> Iterator[tuple[str, Any]]:
    """An interval gives two columns, and a difference a few."""
    for name, value in figures.items():
        if name.endswith("ci95"):
            yield from zip((f"{name}_low", f"{name}_high"), value or (None, None), strict=True)
        elif name.endswith("difference"):
            parts = (value.mean, *value.ci95, value.p_holm) if value else [None] * 4
            yield from zip([name, *(f"{name}_{part}" for part in _GAP_PARTS)], parts, strict=True)
        elif not isinstance(value, Mapping | tuple | list) and not is_dataclass(value):
            yield name, value
