"""Commands of the laboratory: `bench`, `tune`, `run`, `compare` and `selection`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from evomind.cli.options import (
    Allowed,
    Answers,
    GameNames,
    GridTexts,
    Holdout,
    Jobs,
    Json,
    MaxTurns,
    NoAdjust,
    NoRace,
    Out,
    Params,
    ProblemTexts,
    Sampler,
    Scheduler,
    Seed,
    SolverText,
    Symbols,
    Trace,
    Trials,
    count_option,
    parse_count,
    read_subjects,
)
from evomind.cli.output import print_kept, progress_bar
from evomind.core.errors import InputError

app = typer.Typer()

_OBJECTIVES = (
    "Minimize guesses, evaluations, both, or first-hit: the evaluations until a turn's first "
    "consistent code. A problem has evaluations, generations and best, and by default takes the "
    "first if it has a target, and else the last."
)
_LIMIT = "The most evaluations of the whole study. Trials, runs and holdout shrink to fit."


@app.command()
def bench(
    solvers: Annotated[
        list[str] | None,
        typer.Option(
            "--solver",
            metavar="SOLVER",
            help="NAME[:KEY=VALUE,...] or MODULE:CLASS(KEY=VALUE,...); repeat it to compare with "
            "the first. SHORT= in front gives it a short name.",
            show_default="ga",
        ),
    ] = None,
    game_names: GameNames = None,
    problem_texts: ProblemTexts = None,
    grid: GridTexts = None,
    runs: Annotated[
        str | None,
        typer.Option(
            metavar="N",
            help="Random secrets to play, or all; runs on a problem.",
            show_default="1000; 100 on a problem",
        ),
    ] = None,
    every_secret: Annotated[bool, typer.Option("--all", help="Play every secret once.")] = False,
    secrets: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Play the secrets in this file.")
    ] = None,
    symbols: Symbols = None,
    answers: Answers = None,
    allowed: Allowed = None,
    seed: Seed = 0,
    max_turns: MaxTurns = None,
    no_adjust: NoAdjust = False,
    published: Annotated[
        bool,
        typer.Option("--published", help="Rank the runs on ioh:suite=pbo among published ones."),
    ] = False,
    trace: Trace = 200,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    out: Out = None,
    as_json: Json = False,
) -> None:
    """Compare solvers on the same secrets, or on a problem.

    Example: evomind bench --solver ga --solver knuth --solver swaszek --runs 1000 --out results
    """
    if (runs is not None) + every_secret + (secrets is not None) > 1:
        raise InputError("give only one of --runs, --all and --secrets")
    subjects = read_subjects(game_names, problem_texts, symbols, answers=answers, allowed=allowed)
    from evomind.cli.views.experiment import print_run
    from evomind.lab.benchmark import benchmark
    from evomind.lab.grids import read_grid_options
    from evomind.lab.published.beside import check_published

    if published:
        check_published(subjects)
    with progress_bar("runs" if problem_texts else "games") as progress:
        kept = benchmark(
            subjects,
            solvers or "ga",
            grid=read_grid_options(grid or ()),
            runs="all" if every_secret else _read_runs(runs),
            secrets=secrets,
            seed=seed,
            max_turns=max_turns,
            adjust=not no_adjust,
            trace=trace,
            jobs=jobs,
            scheduler=scheduler,
            out=out,
            progress=progress,
        )
    print_run(kept, as_json=as_json, out=out, published=published)


@app.command()
def tune(
    solver: SolverText = "ga",
    game_names: GameNames = None,
    problem_texts: ProblemTexts = None,
    trials: Trials = 40,
    runs: Annotated[int, count_option(help="The most games that a trial plays.")] = 500,
    holdout: Holdout = 5000,
    params: Params = None,
    sampler: Sampler = "tpe",
    objective: Annotated[str, typer.Option(metavar="NAME", help=_OBJECTIVES)] = "guesses",
    max_evaluations: Annotated[int | None, count_option(help=_LIMIT)] = None,
    no_race: NoRace = False,
    no_adjust: NoAdjust = False,
    symbols: Symbols = None,
    answers: Answers = None,
    allowed: Allowed = None,
    seed: Seed = 0,
    max_turns: MaxTurns = None,
    trace: Trace = 200,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    out: Out = None,
    as_json: Json = False,
) -> None:
    """Search a solver's settings, and say which ones mattered.

    Example: evomind tune --game 6x9 --trials 40 --runs 400 --param crossover=0:1 --out study
    """
    arenas = read_subjects(game_names, problem_texts, symbols, answers=answers, allowed=allowed)
    from evomind.cli.views.study import print_study
    from evomind.lab import tuning

    with progress_bar("runs" if problem_texts else "games") as progress:
        study = tuning.tune(
            arenas,
            solver,
            trials=trials,
            runs=runs,
            holdout=holdout,
            params=params or (),
            sampler=sampler,
            objective=objective,
            race=not no_race,
            max_evaluations=max_evaluations,
            adjust=not no_adjust,
            seed=seed,
            max_turns=max_turns,
            trace=trace,
            jobs=jobs,
            scheduler=scheduler,
            out=out,
            progress=progress,
        )
    print_study(study, as_json=as_json)
    if not as_json:
        print_kept(out)


@app.command()
def run(
    file: Annotated[Path, typer.Argument(metavar="FILE.toml", help="The experiment file.")],
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Check the file and show the plan; play nothing.")
    ] = False,
    cap: Annotated[
        int | None,
        count_option(help="Rehearse with at most N runs and trials of everything."),
    ] = None,
    brief: Annotated[bool, typer.Option("--brief", help="Print the answers only.")] = False,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    out: Out = None,
    as_json: Json = False,
) -> None:
    """Run the benchmarks, sweeps and studies of an experiment file.

    Example: evomind run experiment.toml --out results
    """
    from evomind.cli.views.experiment import print_plan, print_run
    from evomind.lab.experiment import plan_experiment, run_experiment

    if dry_run:
        print_plan(plan_experiment(file, cap=cap), as_json=as_json)
        return
    with progress_bar("runs") as progress:
        kept = run_experiment(
            file, cap=cap, jobs=jobs, scheduler=scheduler, out=out, progress=progress
        )
    print_run(kept, as_json=as_json, out=out, brief=brief)


@app.command()
def compare(
    folders: Annotated[list[Path], typer.Argument(metavar="DIR DIR...", help="Kept runs.")],
    as_json: Json = False,
) -> None:
    """Compare kept runs with the same seed, game for game.

    Example: evomind compare before after
    """
    from evomind.cli.views.experiment import print_run
    from evomind.lab import compare

    print_run(compare.compare(*folders), as_json=as_json)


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


def _read_runs(text: str | None) -> int | Literal["all"] | None:
    if text is None:
        return None
    return "all" if text.strip().lower() == "all" else parse_count(text)
