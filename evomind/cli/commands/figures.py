"""Commands that read a kept run: `plot`, `report` and `export`."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer

from evomind.cli.options import Json
from evomind.cli.output import print_json

app = typer.Typer()

Folder = Annotated[Path, typer.Argument(metavar="DIR", help="The --out folder of a run.")]
Elsewhere = Annotated[
    Path | None,
    typer.Option(
        "--out", metavar="DIR", help="Write here.", show_default="inside the run's folder"
    ),
]


@app.command()
def plot(
    folder: Folder,
    format: Annotated[str, typer.Option(metavar="png|svg|pdf", help="The kind of file.")] = "png",
    width: Annotated[
        str,
        typer.Option(metavar="column|page|INCHES", help="A column is 3.3 inches, a page 7."),
    ] = "page",
    only: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="Draw this picture. Repeat it, or use commas."),
    ] = None,
    everything: Annotated[bool, typer.Option("--all", help="Draw every picture.")] = False,
    out: Elsewhere = None,
    as_json: Json = False,
) -> None:
    """Draw the main pictures of a kept run, without replaying it.

    Example: evomind plot runs/first --format pdf --width column
    """
    import evomind.reporting.plots.gallery

    files = evomind.reporting.plots.gallery.plot(
        folder, format=format, width=width, out=out, only=only or None, all=everything
    )
    _print_files(files, as_json)


@app.command()
def report(
    folder: Folder,
    out: Elsewhere = None,
    watch: Annotated[
        bool, typer.Option("--watch", help="Keep the page current until the run is finished.")
    ] = False,
    every: Annotated[
        float | None,
        typer.Option(metavar="SECONDS", help="Watch, and look this often.", show_default="5"),
    ] = None,
    as_json: Json = False,
) -> None:
    """Write a kept run as one page, and as tables for a paper.

    Example: evomind report runs/first
    """
    import evomind.reporting.report

    files = evomind.reporting.report.report(folder, out=out, watch=watch, every=every)
    if as_json:
        _print_files(files, as_json)
        return
    page, markdown, latex = files
    print(f"Open {page}\nIts tables are beside it, as {markdown.name} and {latex.name}.")


@app.command()
def export(
    folder: Folder,
    format: Annotated[
        str, typer.Option(metavar="csv|ioh", help="ioh is for problems and the number-baseball GA.")
    ] = "csv",
    out: Elsewhere = None,
    as_json: Json = False,
) -> None:
    """Write a kept run as tidy CSV, or as IOHprofiler files.

    Example: evomind export runs/first --format csv
    """
    import evomind.reporting.exports.export

    _print_files(evomind.reporting.exports.export.export(folder, format=format, out=out), as_json)


def _print_files(files: Sequence[Path], as_json: bool) -> None:
    if as_json:
        print_json({"files": list(map(str, files))})
    else:
        print(*files, sep="\n")
