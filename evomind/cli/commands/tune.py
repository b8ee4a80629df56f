"""The `tune` command."""

from typing import Annotated

import typer

from evomind.cli.options import (
    GameNames,
    Jobs,
    Json,
    MaxTurns,
    NoAdjust,
    Out,
    ProblemTexts,
    Scheduler,
    Seed,
    SolverText,
    Symbols,
    Trace,
    count_option,
    read_subjects,
)
from evomind.cli.output import print_kept, progress_bar
from evomind.cli.tuning_options import Holdout, NoRace, Params, Sampler, Trials
from evomind.cli.word_options import Allowed, Answers

_OBJECTIVES = (
    "Minimize guesses, evaluations, both, or first-hit: the evaluations until a turn's first "
    "consistent code. A problem has evaluations, generations and best."
)
_LIMIT = "The most evaluations of the whole study. Trials, runs and holdout shrink to fit."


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
    """Search a solver's settings with Optuna, retest the winner, and say what mattered.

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
