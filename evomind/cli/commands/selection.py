"""The `selection` command."""

from typing import Annotated

import typer

from evomind.cli.options import Jobs, Json, Out, Scheduler, Seed, count_option
from evomind.cli.output import progress_bar

app = typer.Typer()


@app.command()
def selection(
    solvers: Annotated[
        list[str] | None,
        typer.Option(
            "--solver",
            metavar="SOLVER",
            help="A solver whose select operator is measured at its population, such as "
            "ga:select=ranking or ga:select=MODULE:FUNCTION. Repeat it for several.",
            show_default="ga",
        ),
    ] = None,
    runs: Annotated[int, count_option(help="Selections and takeovers for each solver.")] = 1000,
    seed: Seed = 0,
    trace: Annotated[int, count_option(help="Keep takeover curves for the first N runs.")] = 200,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    out: Out = None,
    as_json: Json = False,
) -> None:
    """Measure selection operators alone, beside exact theory.

    Example: evomind selection --solver ga:tournament=4 --solver ga:select=ranking --runs 1000
    """
    from evomind.cli.views.experiment import print_benchmark
    from evomind.lab.kinds.selection.measuring import measure_selection

    with progress_bar("runs") as progress:
        measured = measure_selection(
            solvers or "ga",
            runs=runs,
            seed=seed,
            trace=trace,
            jobs=jobs,
            scheduler=scheduler,
            out=out,
            progress=progress,
        )
    print_benchmark(measured, as_json=as_json, out=out)
