"""One self-contained HTML page about a kept run, and its tables as Markdown and LaTeX."""

import base64
import itertools
import json
import logging
import math
import shlex
import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import jinja2

from evomind.core.errors import InputError, quote
from evomind.core.saving import save_file
from evomind.core.software import version_in_use
from evomind.core.tabular import Table
from evomind.core.textfile import PathLike
from evomind.lab.loading import KeptRun
from evomind.lab.results.tables import overview_tables, ranking_table
from evomind.lab.studies.results import Study
from evomind.reporting.findings import MAX_OPEN_PARTS, findings_of, overview_findings
from evomind.reporting.glossary import Glossary
from evomind.reporting.latex import as_latex
from evomind.reporting.output_folder import open_run, output_folder
from evomind.reporting.plots.gallery import Part, overview_pictures, parts_of, pictures_of
from evomind.reporting.plots.picture import Picture
from evomind.reporting.study_findings import study_findings, study_summary
from evomind.reporting.study_tables import study_tables

#: Drawing takes nearly all of a report's time. `plot` has no such limit.
MAX_PICTURES = 36

_SHORTEST_WAIT, _USUAL_WAIT, _LONGEST_WAIT = 1, 5, 3_600
_PATIENCE = 10  # seconds for a run that was started a moment ago to make its folder
_RESTS_PER_WRITING = 3  # so that watching takes a quarter of a core at most

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class _Section:
    title: str
    answer: Sequence[str]
    findings: Sequence[str]  #: all of them
    tables: Sequence[Table]
    pictures: Sequence[Picture] = ()


def report(
    run: KeptRun | PathLike,
    *,
    out: PathLike | None = None,
    watch: bool = False,
    every: float | None = None,
) -> list[Path]:
    """Write `report.html`, `tables.md` and `tables.tex` into the run's folder, or into `out`.

    The run may be unfinished or still going; the page then says how far it had got.

    Args:
        run: A kept run, or its folder.
        out: The folder to write into, in place of the run's own.
        watch: Whether to write them again as the run goes on, and return only once it is finished.
            Until then, the page reloads itself in a browser.
        every: The least number of seconds between two looks at the run, by default 5. Giving it
            turns on `watch`.

    Returns:
        The three files.

    Example:
        >>> import evomind
        >>> _ = evomind.benchmark("3x3", "swaszek", runs=5, out="reported")
        >>> evomind.report("reported")[0].name
        'report.html'
    """
    if every is None:
        return _watch(run, out, _USUAL_WAIT) if watch else _write(open_run(run), out)
    if not (isinstance(every, int | float) and _SHORTEST_WAIT <= every <= _LONGEST_WAIT):
        raise InputError(
            f"every must be {_SHORTEST_WAIT} to {_LONGEST_WAIT:,} seconds, not {quote(every)}"
        )
    return _watch(run, out, every)


def _watch(source: KeptRun | PathLike, out: PathLike | None, every: float) -> list[Path]:
    if (folder := source.folder if isinstance(source, KeptRun) else source) is None:
        return _write(open_run(source), out)
    run, shown = _once_begun(folder), None
    try:
        while not run.finished:
            started = time.monotonic()
            if (progress := _progress(run)) != shown:
                page, *_ = _write(run, out, reload_after=math.ceil(every))
                if shown is None:
                    _log.info("Keeping %s current until the run ends. Ctrl-C stops this.", page)
                shown = progress
            time.sleep(max(every, _RESTS_PER_WRITING * (time.monotonic() - started)))
            run = open_run(folder)
    except KeyboardInterrupt:
        if shown is not None:  # a page that nobody rewrites need not reload
            lines = page.read_text(encoding="utf-8").splitlines(keepends=True)
            save_file(page, "".join(x for x in lines if not x.startswith('<meta http-equiv="ref')))
        raise
    return _write(run, out)


def _once_begun(folder: PathLike) -> KeptRun:
    for _ in range(_PATIENCE):
        try:
            return open_run(folder)
        except InputError:
            time.sleep(1)
    return open_run(folder)


def _progress(run: KeptRun) -> list[object]:
    """Changes whenever there is more to report."""
    comparisons = [*run.comparisons, *(each for study in run.studies for each in study.retests)]
    return [
        [one.runs for comparison in comparisons for one in comparison.series],
        [[trial.runs for trial in study.trials] for study in run.studies],
    ]


def _write(run: KeptRun, out: PathLike | None, reload_after: int | None = None) -> list[Path]:
    folder, parts = output_folder(run, out), parts_of(run)
    overview = _overview(run)
    pictures = _choose_pictures(parts)
    sections = [
        replace(_section(p), pictures=each) for p, each in zip(parts, pictures, strict=True)
    ]
    tables = [table for section in (overview, *sections) for table in section.tables]
    page = _template().render(
        run=run,
        name=(name := run.folder.resolve().name if run.folder else "run"),
        overview=overview,
        sections=sections,
        folded=len(sections) > MAX_OPEN_PARTS,
        glossary=Glossary(),
        release=version_in_use("evomind"),
        reload_after=reload_after,
        address_of=_address_of,
        command=f"{run.command} --out {shlex.quote(name)}",
        settings=[
            (part["name"], json.dumps(part, indent=2, ensure_ascii=False)) for part in run.settings
        ],
    )
    markdown = "\n".join(table.as_markdown() for table in tables)
    texts = {"report.html": page, "tables.md": markdown, "tables.tex": as_latex(tables)}
    for file, text in texts.items():
        save_file(folder / file, text)
    return [folder / file for file in texts]


def _overview(run: KeptRun) -> _Section:
    """What spans several parts."""
    findings = overview_findings(run)
    tables = [*map(ranking_table, run.rankings), *(each.table for each in run.target_shares)]
    tables += overview_tables(run.comparisons)
    return _Section(
        "Across boards and problems", findings, findings, tables, overview_pictures(run)
    )


def _section(part: Part) -> _Section:
    if isinstance(part, Study):
        answer, findings = list(study_summary(part)), list(study_findings(part))
        return _Section(f"Tuning: {part.name}", answer, findings, study_tables(part))
    return _Section(part.name, findings_of(part, brief=True), findings_of(part), part.all_tables())


def _choose_pictures(parts: Sequence[Part]) -> list[list[Picture]]:
    """The main pictures of each part. If they are too many, every part's first ones go first."""
    every = (pictures_of(part, headed=False) for part in parts[:MAX_PICTURES])
    offered = [[picture for picture in own if picture.is_main] for own in every]
    queue = sorted((rank, place) for place, each in enumerate(offered) for rank in range(len(each)))
    chosen: list[list[Picture]] = [[] for _ in parts]
    for rank, place in itertools.islice(queue, MAX_PICTURES):
        chosen[place].append(offered[place][rank])
    return chosen


def _template() -> jinja2.Template:
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader("evomind.reporting", ""),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    return templates.get_template("report.html.jinja")


def _address_of(picture: Picture) -> str:
    return f"data:image/svg+xml;base64,{base64.b64encode(picture.render('svg')).decode()}"
