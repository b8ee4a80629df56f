"""Printing an experiment's plan, and the results of any run."""

from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

from evomind.cli.output import (
    print_json,
    print_kept,
    print_lines,
    print_paragraph,
    print_tables,
    record_json,
)
from evomind.cli.views.study import print_study, study_json
from evomind.lab.experiment import PlannedPart
from evomind.lab.loading import KeptRun
from evomind.lab.published.beside import compare_published
from evomind.lab.results.benchmark import Benchmark
from evomind.lab.results.tables import ranking_table
from evomind.reporting.findings import findings_of, ranking_findings

_LISTED_CONTENDERS = 12
_RULE = f"\n{'=' * 80}\n"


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
    """The tables of one comparison, and its main finding."""
    if as_json:
        print_json({"results": results_json(benchmark)})
        return
    print_tables(benchmark.tables)
    if len(benchmark) > 1 and benchmark[0].series.declared.has_merit:
        count = 1 + benchmark.is_grid + (not benchmark.finished)
        print_paragraph(" ".join(findings_of(benchmark)[:count]))
    print_kept(out)


def print_run(
    run: KeptRun, *, as_json: bool, out: Path | None = None, published: bool = False
) -> None:
    """Every comparison, then the ranks across them, then every study."""
    standing = compare_published(run) if published else None
    if as_json:
        print_json(_run_json(run) | ({"published": standing.rows} if standing else {}))
        return
    parts: list[Any] = [*run.records, *run.rankings, *run.studies]
    for place, part in enumerate(parts):
        if place:
            print(_RULE)
        if isinstance(part, Benchmark):
            print_benchmark(part)
        elif place < len(run.records) + len(run.rankings):
            print_tables([ranking_table(part)])
            print_paragraph(" ".join(ranking_findings(part)))
        else:
            print_study(part)
    if tables := [
        *(each.table for each in run.target_shares),
        *(standing.tables if standing else ()),
    ]:
        print(_RULE)
        print_tables(tables)
    print_kept(out)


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
