"""The tables of a comparison, made from the measures that its kind declares."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from evomind.core.formatting import MISSING, interval, number, p_value, precision, share_precision
from evomind.core.tabular import Cell, Table, cells_of
from evomind.core.wording import counted
from evomind.lab import statistics
from evomind.lab.analysis.factors import FactorEffect
from evomind.lab.analysis.labels import name_columns, shared_settings, short_labels
from evomind.lab.analysis.measures import (
    Contrast,
    any_failed,
    clear_leader,
    deciding_measures,
    fair_form,
)
from evomind.lab.analysis.ranks import Ranking
from evomind.lab.kind import Measure
from evomind.lab.results.notes import notes_of
from evomind.lab.results.result import Result
from evomind.lab.statistics import SOLVED, Difference
from evomind.lab.storage.series import Comparison, Series

#: A header, and the cells below it.
Column = tuple[str, Sequence[str]]

INTERVAL = "95% interval"
_LUCK_REMOVED = "luck removed"

_FEWEST_FOR_AN_OVERVIEW, _MOST_SIDE_BY_SIDE = 2, 8


def mean_tables(name: str, seed: int, results: Sequence[Result]) -> Iterator[Table]:
    """The main measure, and then the others. Measures that only describe share one table."""
    series = [result.series for result in results]
    kind, caption, notes = series[0].declared, _caption(name, seed, series), notes_of(results)
    if not kind.has_merit:
        yield _descriptions(caption, results, notes)
        return
    yield _table(caption, series, [*_main_columns(series), *_own_columns(results)], notes)
    if rest := [column for each in kind.measures[1:] for column in _other_columns(series, each)]:
        yield _table(f"{name}: the other means of a {kind.run}", series, rest)


def brief_table(name: str, seed: int, results: Sequence[Result]) -> Table:
    """The means that fit a terminal: those that decide, the next one, and the time."""
    series = [result.series for result in results]
    kind, deciding = series[0].declared, deciding_measures(series)
    if not kind.has_merit:
        return next(mean_tables(name, seed, results))
    columns, failed = [*_main_columns(series), *_own_columns(results)], any_failed(series)
    headers = [header for header, _ in columns]
    if failed and INTERVAL in headers[: headers.index("SD")]:  # the expected cost's decides
        del columns[headers.index(INTERVAL)]
    for measure in kind.measures[1:]:
        if measure in deciding or measure == kind.measures[1] or measure.is_timing:
            own = _other_columns(series, measure)
            columns += (each for each in own if measure in deciding or each[0] != INTERVAL)
    spared = {"longest (s)", "longest (ms)", *["solved"] * (not failed)}
    if failed or _LUCK_REMOVED in headers:  # their columns take the room
        spared |= {"SD", "its secret", "best run"}
    all_solved = kind.solvable and not failed and series[0].runs > 1
    columns = [column for column in columns if column[0] not in spared]
    caption = _caption(name, seed, series) + ", all solved" * all_solved
    return _table(caption, series, columns, notes_of(results))


def _caption(name: str, seed: int, series: Sequence[Series]) -> str:
    runs = sorted({one.runs for one in series})
    size = f"{runs[0]:,} to " * (len(runs) > 1) + counted(runs[-1], series[0].declared.run)
    return f"{name}: {size}{' each' * (len(series) > 1)}, seed {seed}"


def _own_columns(results: Sequence[Result]) -> list[Column]:
    """The figures that are special to a kind, where any result has one."""
    series = [result.series for result in results]
    kind = series[0].declared
    return [
        (header, cells_of(values))
        for figure, header in kind.shown.items()
        if any(values := [getattr(result, figure) for result in results])
        and not (figure == "best" and kind.solvable and not any_failed(series))
    ]


def _descriptions(caption: str, results: Sequence[Result], notes: Sequence[str]) -> Table:
    """A row for each measure and contender, with any figures from theory beside the mean."""
    series = [result.series for result in results]
    groups = [_means(series, measure) for measure in series[0].declared.measures]
    groups += ([column] for column in _own_columns(results))
    beside = list(dict.fromkeys(header for _, *others in groups for header, _ in others))
    rows = [
        [words, label, means[place]]
        + [dict(others)[header][place] if header in dict(others) else "" for header in beside]
        for (words, means), *others in groups
        for place, label in enumerate(short_labels(series))
    ]
    notes = [*_mark_notes(series, [means for means, *_ in groups]), *notes]
    return Table(caption, ["measure", "solver", "mean", *beside], rows, (0, 1), 2, notes)


def difference_tables(
    name: str, series: Sequence[Series], contrasts: Iterable[Contrast], *, brief: bool = False
) -> Iterator[Table]:
    """A table for each measure, of the paired differences from the first contender."""
    by_measure = defaultdict[Measure, list[Contrast]](list)
    for contrast in (each for each in contrasts if each.difference.pairs):
        by_measure[contrast.measure].append(contrast)
    for measure, own in by_measure.items():
        gaps, kind = [each.difference for each in own], series[0].declared
        if not own[0].decides and all(gap.ci95 == (0, 0) for gap in gaps):
            continue
        columns = difference_columns(gaps, share=measure.is_share)
        columns = [each for each in columns if not (brief and each[0] == "effect size")]
        if partial := any(gap.pairs < series[0].runs for gap in gaps):
            columns.insert(0, ("pairs", cells_of([gap.pairs for gap in gaps])))
        columns.append(("verdict", [each.verdict for each in own]))
        words = measure.words + " with luck removed" * _is_adjusted(measure, series[0])
        caption = f"{name}: {words}, against {short_labels(series)[0]} on the same {kind.run}s"
        notes = ["Undetected: any difference within the interval could hide. More runs narrow it."]
        notes *= any(each.verdict == "undetected" for each in own)
        notes += [
            f"Pairs: only the {kind.run}s with a finite figure on both sides count."
        ] * partial
        table = _named(caption, series, columns, notes, [each.place for each in own])
        yield replace(table, left=[*table.left, len(table.headers) - 1])


def difference_columns(gaps: Sequence[Difference], *, share: bool = False) -> list[Column]:
    """Differences with their intervals and tests. One that is real never prints as zero."""
    ends = [end for gap in gaps for end in (gap.mean, *gap.ci95)]
    spec = precision([gap.mean for gap in gaps if gap.significant], ends)
    spec = share_precision(gap.mean for gap in gaps) if share else spec
    return [
        ("difference", [Cell(number(gap.mean, spec, signed=True), gap.mean) for gap in gaps]),
        (INTERVAL, [Cell(interval(gap.ci95, spec, signed=True), gap.ci95) for gap in gaps]),
        ("effect size", [number(gap.effect_size, ".2f", signed=True) for gap in gaps]),
        ("p (Holm)", [Cell(p_value(gap.p_holm), gap.p_holm) for gap in gaps]),
    ]


def factor_tables(name: str, effects: Sequence[FactorEffect], *, deciding: bool) -> Iterator[Table]:
    """A grid's analysis of variance, with a table for each measure or each that is `deciding`."""
    by_measure = defaultdict[str, list[FactorEffect]](list)
    for effect in (each for each in effects if each.decides or not deciding):
        by_measure[effect.measure].append(effect)
    for own in by_measure.values():
        means = [mean for each in own for mean in (each.lowest, each.highest)]
        spec = share_precision(means) if own[0].form.is_share else precision(means)
        rows = [
            [
                *(each.term, f"{each.share:.0%}", number(each.lowest, spec)),
                *(number(each.highest, spec), number(each.statistic, ",.1f")),
                *(", ".join(f"{df:.1f}" for df in each.df), p_value(each.p_holm)),
            ]
            for each in own
        ]
        headers = ["term", "share", "lowest", "highest", "F", "df", "p (Holm)"]
        notes = [
            "Share: of the variation among the cells' means. df: after Greenhouse and Geisser."
        ]
        caption = f"{name}: analysis of variance of the {own[0].form.words}"
        yield Table(caption, headers, rows, notes=notes)


def ranking_table(ranking: Ranking) -> Table:
    """Each contender's mean rank, and its rank on each board or problem."""
    best, second, *_ = ranking.mean_ranks.values()
    leads = ranking.significant and second - best > ranking.critical_difference
    spec = ".1f" if any(r % 1 for each in ranking.ranks.values() for r in each.values()) else ".0f"
    rows = [
        [label, Cell(f"{mean:.2f}", mean, bold=leads and mean == best)]
        + [Cell(number(ranks[label], spec), ranks[label]) for ranks in ranking.ranks.values()]
        for label, mean in ranking.mean_ranks.items()
    ]
    headers = ["solver", "mean rank", *ranking.ranks]
    if len(ranking.ranks) > max(len(rows), _MOST_SIDE_BY_SIDE):  # a suite gets a row per problem
        headers, *rows = map(list, zip(headers, *rows, strict=True))
    return Table("Ranks, where 1 is the best", headers, rows)


def overview_tables(comparisons: Sequence[Comparison]) -> list[Table]:
    """For each set of contenders that met in several parts, their means with a row per part."""
    alike = defaultdict[tuple[object, ...], list[Comparison]](list)
    for each in comparisons:
        kind = each.series[0].declared
        if kind.measures and kind.has_merit and len(each.series) <= _MOST_SIDE_BY_SIDE:
            alike[kind.measures[0], *(one.label for one in each.series)].append(each)
    return [_overview(parts) for parts in alike.values() if len(parts) >= _FEWEST_FOR_AN_OVERVIEW]


def _overview(parts: Sequence[Comparison]) -> Table:
    every = [one for part in parts for one in part.series]
    measure, failed = fair_form(every[0].measures[0], *every), any_failed(every)
    leaders, columns = [clear_leader(part.series, measure) for part in parts], []
    for place, series in enumerate(zip(*(part.series for part in parts), strict=True)):
        summaries = [statistics.summarize(one, measure) for one in series]
        spec = precision([each.mean for each in summaries], summaries[0].ci95)
        cells = []
        for one, summary, leader in zip(series, summaries, leaders, strict=True):
            text, won = number(summary.mean, spec), statistics.success(one)
            text += f" ({interval(summary.ci95, spec)})" * (summary.ci95[0] < summary.ci95[1])
            text += f" [{won.solved:,}/{won.runs:,}]" * (failed and won.solved < won.runs)
            cells.append(Cell(text, summary.mean, bold=leader == place))
        columns.append(cells)
    caption = f"Mean {measure.words}" if measure.form == "plain" else measure.words.capitalize()
    caption += " with luck removed" * _is_adjusted(measure, every[0])
    rows = list(zip([part.name for part in parts], *columns, strict=True))
    notes = ["95% intervals stand in parentheses.", *["Brackets count the solved runs."] * failed]
    return Table(caption, ["part", *short_labels(parts[0].series)], rows, notes=notes)


def _main_columns(series: Sequence[Series]) -> Iterator[Column]:
    kind, deciding = series[0].declared, deciding_measures(series)
    main, failed = kind.measures[0], any_failed(series)
    if kind.solvable:
        leader = clear_leader(series, SOLVED) if failed else None
        solved = enumerate(statistics.success(one).solved for one in series)
        yield "solved", [Cell(f"{n:,}", n, bold=place == leader) for place, n in solved]
    if failed:
        yield "success (95%)", _means(series, SOLVED)[1][1]
    forms = [statistics.without_luck(main, one) for one in series]
    # An exact mean has no luck in it, so it needs no second column.
    adjusted = any(form and not one.exact for form, one in zip(forms, series, strict=True))
    mean, spread, *references = _means(series, main, bold=not (adjusted or failed))
    yield mean
    if not (adjusted and all(forms)):
        yield spread
    if adjusted:
        (_, means), spread, *_ = _means(series, forms, bold=all(forms))
        yield from [(_LUCK_REMOVED, means), spread]
    yield "SD", cells_of([statistics.summarize(one, main).sd for one in series])
    for form in (each for each in deciding if each.form in ("expected", "feasible")):
        yield from _means(series, form, bold=True)
    yield from references


def _other_columns(series: Sequence[Series], measure: Measure) -> Iterator[Column]:
    kind, summaries = series[0].declared, [statistics.summarize(one, measure) for one in series]
    if measure.is_timing:
        unit, size = ("s", 1) if any(each.mean >= 1 for each in summaries) else ("ms", 1e3)
        yield f"time ({unit})", cells_of([size * each.mean for each in summaries])
        yield f"longest ({unit})", cells_of([size * each.maximum for each in summaries])
    elif measure in deciding_measures(series):
        yield from _means(series, measure, bold=True)
    elif any(each.mean != 0 and each.count for each in summaries):
        mean, spread, *_ = _means(series, measure)
        yield mean
        if measure == kind.measures[1] and any(each.sd > 0 for each in summaries):
            yield spread
        if measure.name == "evaluations" and any_failed(series):
            yield _means(series, statistics.expected(measure))[0]


def _means(
    series: Sequence[Series], forms: Measure | Sequence[Measure | None], *, bold: bool = False
) -> list[Column]:
    """A measure's means and intervals in one precision, and any figures to set beside them."""
    forms = [forms] * len(series) if isinstance(forms, Measure) else forms
    measure = next(filter(None, forms))
    nothing = statistics.Summary(0, 0, math.nan, math.nan, (math.nan, math.nan), math.nan)
    summaries = [
        statistics.summarize(one, form) if form else nothing
        for one, form in zip(series, forms, strict=True)
    ]
    means, ends = [each.mean for each in summaries], [x for each in summaries for x in each.ci95]
    spec = share_precision(means + ends) if measure.is_share else precision(means, ends)
    finer = ",.2f" if spec in (",.0f", ",.1f") else spec  # for figures that have no error
    leader = clear_leader(series, measure) if bold else None
    cells, spreads, references = (
        [],
        [],
        defaultdict[str, list[str]](lambda: [MISSING] * len(series)),
    )
    for place, (one, summary) in enumerate(zip(series, summaries, strict=True)):
        mark = "*" * (measure.solved_only and 0 < summary.count < one.runs)
        cells.append(Cell(number(summary.mean, spec) + mark, summary.mean, bold=place == leader))
        exact = one.exact and summary.count
        spreads.append(Cell("exact" if exact else interval(summary.ci95, spec), summary.ci95))
        for header, values in one.declared.references(one.full_label).get(measure.key, {}).items():
            texts = (number(each, finer if abs(each) < 1e12 else "") for each in values)
            references[header][place] = Cell(", ".join(texts) or MISSING, values)
    return [(measure.words, cells), (INTERVAL, spreads), *references.items()]


def _table(
    caption: str, series: Sequence[Series], columns: Iterable[Column], notes: Sequence[str] = ()
) -> Table:
    """A table of means, with what its marks stand for."""
    columns = [column for column in columns if set(column[1]) != {MISSING}]
    return _named(caption, series, columns, [*_mark_notes(series, columns), *notes])


def _mark_notes(series: Sequence[Series], columns: Sequence[Column]) -> Iterator[str]:
    run = series[0].declared.run
    if any(cell.endswith("*") for _, cells in columns for cell in cells):
        scope = f"solved {run}s" if series[0].declared.solvable else f"{run}s where it came about"
        yield f"* Of the {scope} only."
    if any(header.startswith("expected") for header, _ in columns):
        yield f"Expected: the cost of all {run}s, failed ones too, per solved {run}."


def _named(
    caption: str,
    series: Sequence[Series],
    columns: Sequence[Column],
    notes: Sequence[str],
    places: Sequence[int] = (),
) -> Table:
    """A table with a row for each of the `places`, led by the settings that tell them apart.

    What those columns leave out, because it does not vary, goes into the notes.
    """
    names, places = name_columns(series), places or range(len(series))
    shown = {cell for column in names.values() for cell in column}
    shared = [each for each in shared_settings(series) if each not in shown]
    if shared and not shown >= {one.full_label for one in series}:
        notes = [f"Shared: {'; '.join(shared)}.", *notes]
    every = [*((key, [cells[place] for place in places]) for key, cells in names.items()), *columns]
    rows = list(zip(*(cells for _, cells in every), strict=True))
    return Table(
        caption, [header for header, _ in every], rows, range(len(names)), len(names), notes
    )


def _is_adjusted(measure: Measure, series: Series) -> bool:
    return any(each.adjusted == measure.name for each in series.measures)
