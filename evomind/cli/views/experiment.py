"""Printing an experiment's plan, and the results of any run."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

from evomind.cli.output import (
    print_json,
    print_kept,
    print_lines,
    print_sentences,
    print_tables,
    record_json,
)
from evomind.cli.views.study import answer_of, print_advice, study_json, tables_of
from evomind.core.tabular import Table
from evomind.lab.experiment import PlannedPart
from evomind.lab.loading import KeptRun
from evomind.lab.published.beside import compare_published
from evomind.lab.results.benchmark import Benchmark
from evomind.lab.results.tables import (
    brief_table,
    difference_tables,
    overview_tables,
    ranking_table,
)
from evomind.lab.studies.results import Study
from evomind.reporting.findings import (
    contrasts_beyond_grid,
    findings_of,
    overview_findings,
    ranked_parts,
)
from evomind.reporting.glossary import Glossary

_LISTED_CONTENDERS = 12


def print_plan(parts: Sequence[PlannedPart], *, as_json: bool) -> None:
    """What a dry run shows."""
    total = sum(part.total_runs for part in parts)
    if as_json:
        print_json({"plan": list(map(asdict, parts)), "total_runs": total})
        return
    for part in parts:
        if part.trials is None:
            size = f"{len(part.contenders):,} x {part.runs:,} runs"
        else:
            size = f"a study of {part.trials:,} trials x {part.runs:,} runs and a retest"
        print_lines(f"{part.name}: {size} = {part.total_runs:,}")
        for label in part.contenders[:_LISTED_CONTENDERS]:
            print_lines(f"  {label}")
        if (more := len(part.contenders) - _LISTED_CONTENDERS) > 0:
            print_lines(f"  and {more:,} more")
    print_lines(f"\n{total:,} runs in all. Nothing was played.")


def print_benchmark(
    benchmark: Benchmark, *, as_json: bool = False, out: Path | None = None
) -> None:
    """The answer of one comparison, and its table."""
    if as_json:
        print_json({"results": results_json(benchmark)})
        return
    _print_parts([benchmark])
    print_kept(out)


def print_run(
    run: KeptRun,
    *,
    as_json: bool,
    out: Path | None = None,
    published: bool = False,
    brief: bool = False,
) -> None:
    """The answers of all parts, and then, unless `brief`, their tables."""
    standing = compare_published(run) if published else None
    if as_json:
        print_json(_run_json(run) | ({"published": standing.rows} if standing else {}))
        return
    summed_up = ranked_parts(run)
    parts = [each for each in run.records if each.name not in summed_up]
    if findings := overview_findings(run):
        print_sentences(findings + [""] * bool(parts or run.studies))
    across = [*(each.table for each in run.target_shares), *map(ranking_table, run.rankings)]
    across += overview_tables([each for each in run.comparisons if each.name in summed_up])
    across += standing.tables if standing else ()
    _print_parts([*parts, *run.studies], across, brief=brief)
    if not brief:
        print_kept(out)


def _print_parts(
    parts: Sequence[Benchmark | Study], across: Sequence[Table] = (), *, brief: bool = False
) -> None:
    glossary, tables = Glossary(), list[Table]()
    for place, part in enumerate(parts):
        if len(parts) > 1 or across:
            print_lines("\n" * bool(place) + f"== {part.name}")
        if isinstance(part, Study):
            print_sentences(map(glossary.sentence, answer_of(part)))
            print_advice(part)
            tables += tables_of(part)
        else:
            print_sentences(map(glossary.sentence, findings_of(part, brief=True)))
            tables += _tables_of(part)
    if not brief:
        print()
        print_tables(map(glossary.table, [*across, *tables]))


def _tables_of(benchmark: Benchmark) -> Iterator[Table]:
    """The means, and the differences that the answer has not told."""
    series = benchmark.comparison.series
    if series[0].measures:
        yield brief_table(benchmark.name, benchmark.seed, benchmark.results)
    if len(series) > 2 and series[0].declared.has_merit:
        deciding = (each for each in contrasts_beyond_grid(benchmark) if each.decides)
        yield from difference_tables(benchmark.name, series, deciding, brief=True)


def results_json(benchmark: Benchmark) -> list[dict[str, Any]]:
    """The results as JSON values."""
    return [result.to_dict() | {"seed": benchmark.seed} for result in benchmark]


def _run_json(run: KeptRun) -> dict[str, Any]:
    apart = {"sweeps": run.sweeps, "selections": run.selections}
    listed = [*run.benchmarks, *run.fallout_benchmarks]
    return {
        "results": [row for each in listed for row in results_json(each)],
        **{
            key: [{"name": each.name, "results": results_json(each)} for each in records]
            for key, records in apart.items()
        },
        "studies": list(map(study_json, run.studies)),
        "factors": [
            record_json(e) | {"part": each.name} for each in run.records for e in each.factors
        ],
        "differences": [
            {"part": each.name, "name": each[place].name, "measure": measure.key} | record_json(gap)
            for each in run.records
            for place, measure, gap, decides in each.contrasts
            if not (measure.is_timing or (decides and each[place].measure in measure.key))
        ],
        "rankings": run.rankings,
        "target_shares": run.target_shares,
    }
