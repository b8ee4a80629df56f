"""The number-baseball GA: `baseball trace`, `baseball pressure` and `baseball tune`."""

import functools
import inspect
import re
from collections.abc import Callable
from typing import TYPE_CHECKING, Annotated, Any

import typer

from evomind.cli.options import (
    GridTexts,
    Holdout,
    Jobs,
    Json,
    NoRace,
    Out,
    Params,
    Sampler,
    Scheduler,
    Seed,
    Trace,
    Trials,
    count_option,
)
from evomind.cli.output import print_json, print_kept, print_paragraph, progress_bar

if TYPE_CHECKING:
    from evomind.lab.results.benchmark import Benchmark
    from evomind.lab.results.result import Result

app = typer.Typer(
    help="The published number-baseball GA and its selection pressure.\n\n"
    "Example: evomind baseball pressure",
    no_args_is_help=True,
)

# Spelled out, since `--help` must not load `BaseballGA`. A test keeps the two in step.
RULE_OPTIONS = {
    "digits": ("N", "5", "Digits in the goal."),
    "population": ("N", "10", "Genes in a generation."),
    "mutation": ("P", "11/101", "The chance that a child is mutated."),
    "parents": ("RULE", "new-list", "Draw parents from: new-list, elites or old-list."),
    "duplicates": ("RULE", "drop", "A child that the new list holds already: drop or keep."),
    "crossover": ("RULE", "avoid-repeats", "avoid-repeats, uniform, one-point or none."),
    "mutate_to": ("RULE", "absent", "The digits that a mutation may write: absent or any."),
    "ties": ("RULE", "oldest", "First among equal scores: oldest, newest or random."),
    "scoring": ("RULE", "source", "source, or strike-ball to count a repeated digit once."),
    "max_generations": ("N", "10000", "A run that needs more is unsolved."),
    "max_attempts": ("N", "1000", "Tries for a new child before a run is stuck."),
}
_CODEBREAKER_GAMES = 100
_LIST_COMMA = re.compile(r"(?<!^0)(?<![ ,]0),")  # not the decimal comma of 0,6
_PRESSURE_HELP = "The share of a generation that is replaced."
Pressure = Annotated[str, typer.Option(metavar="P", help=_PRESSURE_HELP)]
Runs = Annotated[int, count_option(help="Random goals for each setting.")]


def with_rule_options(command: Callable[..., None]) -> Callable[..., None]:
    """Replace a command's first parameter by an option per rule; it gets those that are given."""

    @functools.wraps(command)
    def run(**options: Any) -> None:
        rules = {name: text for name in RULE_OPTIONS if (text := options.pop(name)) is not None}
        command(rules, **options)

    parameters = list(inspect.signature(command).parameters.values())[1:]
    for name, (metavar, default, meaning) in RULE_OPTIONS.items():
        option = typer.Option(metavar=metavar, help=meaning, show_default=default)
        kind, annotation = inspect.Parameter.KEYWORD_ONLY, Annotated[str | None, option]
        parameters.append(inspect.Parameter(name, kind, default=None, annotation=annotation))
    vars(run)["__signature__"] = inspect.Signature(parameters)
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return run


@app.command()
@with_rule_options
def trace(
    rules: dict[str, str],
    goal: Annotated[
        str | None, typer.Option(metavar="CODE", help="Distinct digits.", show_default="random")
    ] = None,
    pressure: Pressure = "0.6",
    seed: Seed = 0,
    as_json: Json = False,
) -> None:
    """Run the GA once, and show every generation.

    Example: evomind baseball trace --goal 73461 --pressure 0.6
    """
    from evomind.problems.baseball.runs import trace_baseball
    from evomind.problems.baseball.settings import BaseballGA

    run = trace_baseball(BaseballGA(pressure=pressure, **rules), goal=goal, seed=seed)
    if as_json:
        names = ("goal", "solved", "ending", "generations", "evaluations", "trace")
        print_json({name: getattr(run, name) for name in names})
        return
    print(f"[*] GOAL : {run.goal}")
    for number, members in enumerate(run.trace, 1):
        print(f"{number} : {', '.join(f'{gene}({score})' for gene, score in members)}")
    if run.solved:
        print(f"[*] Reached {run.goal} in {run.generations} generations")
    else:
        reason = "no new child could be bred" if run.ending == "stuck" else "that is the limit"
        print(f"[!] Did not reach {run.goal} in {run.generations} generations: {reason}")


@app.command()
@with_rule_options
def pressure(
    rules: dict[str, str],
    pressures: Annotated[
        list[str] | None,
        typer.Option(
            "--pressure", metavar="P", help=f"{_PRESSURE_HELP} Repeatable.", show_default="0.5,0.6"
        ),
    ] = None,
    more_pressures: Annotated[list[str] | None, typer.Argument(metavar="P", hidden=True)] = None,
    variants: Annotated[
        list[str] | None,
        typer.Option(
            "--variant", metavar="KEY=VALUE,...", help="Also run with these rules. Repeatable."
        ),
    ] = None,
    grid: GridTexts = None,
    runs: Runs = 10_000,
    seed: Seed = 0,
    trace: Trace = 200,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    out: Out = None,
    as_json: Json = False,
) -> None:
    """Measure the generations that each selection pressure needs, beside the published means.

    Example: evomind baseball pressure --pressure 0.6 --pressure 0.7 --variant parents=elites
    """
    from evomind.cli.views.experiment import print_benchmark, results_json
    from evomind.lab.grids import read_grid_options
    from evomind.lab.kinds.baseball.sweep import PUBLISHED_PRESSURES, sweep_pressure

    # `--pressure 0.5 0.6` and `--pressure 0.5,0.6` mean what they seem to.
    given = [*(pressures or ()), *(more_pressures or ())]
    typed = _LIST_COMMA.sub(" ", " ".join(given)).replace(" %", "%").split()
    with progress_bar("runs") as progress:
        sweep = sweep_pressure(
            typed if given else PUBLISHED_PRESSURES,
            rules=rules,
            variants=variants or (),
            grid=read_grid_options(grid or ()),
            runs=runs,
            seed=seed,
            trace=trace,
            jobs=jobs,
            scheduler=scheduler,
            out=out,
            progress=progress,
        )
    if not as_json:
        print_benchmark(sweep)  # first, since the codebreaker may have to compile
    codebreaker = _play_codebreaker(sweep, seed)
    if as_json:
        names = ("solver", "game", "runs", "solved", "mean_guesses", "ci95")
        beside = {name: getattr(codebreaker, name) for name in names}
        print_json({"results": results_json(sweep), "codebreaker": beside})
        return
    print_paragraph(
        f"The codebreaker `ga` needs {codebreaker.mean_guesses:.2f} guesses on "
        f"--game {codebreaker.game} ({codebreaker.solved} of {codebreaker.runs} games solved)."
    )
    print_kept(out)


def _play_codebreaker(sweep: "Benchmark", seed: int) -> "Result":
    """The `ga` solver on the sweep's first goals."""
    from evomind.lab.benchmark import benchmark
    from evomind.problems.baseball.settings import BaseballGA

    first = sweep.results[0]
    game, runs = BaseballGA(**first.series.settings).game, min(first.runs, _CODEBREAKER_GAMES)
    return benchmark(game, "ga", runs=runs, seed=seed, adjust=False, trace=0)[0]


@app.command()
@with_rule_options
def tune(
    rules: dict[str, str],
    trials: Trials = 100,
    runs: Annotated[int, count_option(help="The most goals that a trial plays.")] = 2_000,
    holdout: Holdout = 5_000,
    params: Params = None,
    sampler: Sampler = "tpe",
    no_race: NoRace = False,
    pressure: Pressure = "0.6",
    seed: Seed = 0,
    trace: Trace = 200,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    out: Out = None,
    as_json: Json = False,
) -> None:
    """Search population, elites and mutation for the fewest evaluations, from the rules given.

    Example: evomind baseball tune --trials 40 --runs 1000
    """
    from evomind.cli.views.study import print_study
    from evomind.lab.execution import as_options
    from evomind.lab.kinds.baseball.sweep import read_changes
    from evomind.lab.kinds.baseball.tuning import tune_baseball

    with progress_bar("runs") as progress:
        study = tune_baseball(
            {**rules, "pressure": pressure},
            trials=trials,
            runs=runs,
            holdout=holdout,
            params=params or (),
            sampler=sampler,
            race=not no_race,
            seed=seed,
            trace=trace,
            jobs=jobs,
            scheduler=scheduler,
            out=out,
            progress=progress,
        )
    print_study(study, as_json=as_json, spell=lambda text: as_options(read_changes(text)))
    if not as_json:
        print_kept(out)
