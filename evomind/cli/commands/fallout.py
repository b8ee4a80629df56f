"""Commands for Fallout's terminals: `fallout hint`, `fallout assist` and `fallout bench`."""

import re
import sys
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from evomind.cli.dialogues.prompt import conversation
from evomind.cli.options import Jobs, Json, Out, Scheduler, Seed, count_option
from evomind.cli.output import print_json, progress_bar
from evomind.cli.views.fallout import describe_fallout_hint
from evomind.core.errors import InputError, whole_number

app = typer.Typer(
    help="Hack Fallout's terminals, and compare strategies for it.\n\n"
    "Example: evomind fallout hint route truce trace grace brave crate",
    no_args_is_help=True,
)

_STRAY_ATTEMPT = re.compile(r"\w+ *= *[0-9][\w/. ]*")
_STRATEGY_HELP = "optimal, simulation, similarity or random."

Words = Annotated[
    list[str] | None,
    typer.Argument(
        metavar="WORD", help="The words on the terminal, or its whole screen.", show_default=False
    ),
]
WordsFile = Annotated[
    Path | None,
    typer.Option("--words", metavar="FILE", help="Read the words or the screen from a file."),
]
Strategy = Annotated[str, typer.Option("--strategy", metavar="NAME", help=_STRATEGY_HELP)]


@app.command()
def hint(
    words: Words = None,
    words_file: WordsFile = None,
    tried: Annotated[
        list[str] | None,
        typer.Option(metavar="WORD=LIKENESS", help="A word that missed; repeat for each."),
    ] = None,
    tries: Annotated[
        int | None,
        count_option(help="The tries left.", show_default="4, less those tried"),
    ] = None,
    duds: Annotated[
        list[str] | None,
        typer.Option("--dud", metavar="WORD", help="A dud that the game removed; repeat for each."),
    ] = None,
    strategy: Strategy = "optimal",
    seed: Seed = 0,
    as_json: Json = False,
) -> None:
    """Say which word to try, and the chance of failure.

    Example: evomind fallout hint route truce trace grace brave crate --tried crate=3
    """
    from evomind.fallout.hints import fallout_hint

    # In `--tried CRATE=3 TRACE=4`, the second attempt arrives among the words.
    strays = [word for word in words or () if _STRAY_ATTEMPT.fullmatch(word)]
    advice = fallout_hint(
        _gather_words([word for word in words or () if word not in strays], words_file),
        [*(tried or ()), *strays],
        tries=tries,
        duds=duds or (),
        strategy=strategy,
        seed=seed,
    )
    if advice.status == "locked":
        raise InputError("no tries are left; if the game restored them, say how many with --tries")
    if as_json:
        print_json(asdict(advice))
    if not (as_json and advice.guess):
        print(describe_fallout_hint(advice), file=sys.stderr if as_json else sys.stdout)
    if advice.status == "contradiction":
        raise typer.Exit(1)


@app.command()
def assist(
    words: Words = None,
    words_file: WordsFile = None,
    tries: Annotated[int, count_option(help="The tries left.")] = 4,
    strategy: Strategy = "optimal",
    seed: Seed = 0,
) -> None:
    """Get a hint for each try, in a dialogue. Without words, it asks for them.

    Example: evomind fallout assist route truce trace grace brave crate
    """
    from evomind.cli.dialogues.fallout import FalloutAssistant, ask_for_words
    from evomind.core.randomness import check_seed
    from evomind.fallout.strategies import parse_strategy
    from evomind.fallout.terminal import MAX_TRIES

    options = whole_number("tries", tries, 1, MAX_TRIES), parse_strategy(strategy), check_seed(seed)
    assistant = None
    with conversation():
        listed = _gather_words(words, words_file) if words or words_file else ask_for_words()
        assistant = FalloutAssistant(listed, *options)
        assistant.run()
    if assistant and assistant.contradicted:
        raise typer.Exit(1)


@app.command()
def bench(
    strategies: Annotated[
        list[str] | None,
        typer.Option(
            "--strategy",
            metavar="NAME",
            help=f"{_STRATEGY_HELP} Or any solver.",
            show_default="all four",
        ),
    ] = None,
    length: Annotated[int, count_option(help="Letters in a word.")] = 7,
    runs: Annotated[int, count_option(help="How many puzzles to play.")] = 10_000,
    entries: Annotated[int, count_option(help="Words on each terminal.")] = 11,
    tries: Annotated[int, count_option(help="Tries for each puzzle.")] = 4,
    dictionary: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE",
            help="Draw the words from this list.",
            show_default="American English, 5 to 7 letters",
        ),
    ] = None,
    seed: Seed = 0,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    out: Out = None,
    as_json: Json = False,
) -> None:
    """Play strategies on the same random puzzles, and count the games that each loses.

    Example: evomind fallout bench --length 5 --runs 100000
    """
    from evomind.cli.views.experiment import print_benchmark
    from evomind.fallout.strategies import STRATEGIES
    from evomind.lab.kinds.game.terminals import fallout_benchmark

    with progress_bar("puzzles") as progress:
        benchmark = fallout_benchmark(
            strategies or STRATEGIES,
            length=length,
            runs=runs,
            entries=entries,
            tries=tries,
            dictionary=dictionary,
            seed=seed,
            jobs=jobs,
            scheduler=scheduler,
            out=out,
            progress=progress,
        )
    print_benchmark(benchmark, as_json=as_json, out=out)


def _gather_words(words: list[str] | None, file: Path | None) -> tuple[str, ...]:
    from evomind.fallout.words import find_words, parse_words, read_words

    typed = find_words("\n".join(words or ()))
    return parse_words([*(read_words(file) if file else ()), *typed])
