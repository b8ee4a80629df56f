"""Options that several commands share."""

import re
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import BadParameter, Option

from evomind.core.errors import InputError, quote
from evomind.games.rules import Game

if TYPE_CHECKING:
    from evomind.problems.problem import Problem

_COUNT = re.compile(
    r"(?P<digits>[-+]?[0-9]{1,30}|[0-9]{1,3}([,_ ][0-9]{3}){1,9})(e(?P<zeros>[0-9]{1,2}))?"
)


def parse_count(typed: str | int) -> int:
    """A whole number as people write it: 10000, 10,000 or 1e4."""
    count = _COUNT.fullmatch(str(typed).strip().lower())
    if count is None:
        raise BadParameter(f"{quote(typed)} is not a whole number; write one such as 1000")
    return int(re.sub("[,_ ]", "", count["digits"]) + "0" * int(count["zeros"] or 0))


def count_option(*names: str, help: str, show_default: bool | str = True) -> Any:
    """An option that takes a whole number."""
    return Option(*names, metavar="N", parser=parse_count, help=help, show_default=show_default)


def read_subjects(
    game_names: list[str] | None,
    problem_texts: list[str] | None,
    symbols: str | None,
    **lists: Path | None,
) -> "list[Game] | list[Problem]":
    """What `--game` or `--problem` name: by default the game 4x6."""
    if not problem_texts:
        return [Game.parse(name, symbols, **lists) for name in game_names or ["4x6"]]
    if game_names:
        raise InputError("give --game or --problem, not both; an experiment file can hold both")
    for name, value in {"symbols": symbols, **lists}.items():
        if value is not None:
            raise InputError(f"--{name} applies to games, not to a problem; leave it out")
    from evomind.solvers import make_problems

    return [problem for text in problem_texts for problem in make_problems(text)]


_GAMES = (
    "PEGSxCOLORS with any of -norepeat, -blacks and -1lie; classic, deluxe, bulls-and-cows, "
    "baseball, wordle, wordle-hard or MODULE:NAME"
)

GameNames = Annotated[
    list[str] | None,
    Option("--game", metavar="GAME", help=f"{_GAMES}. Repeat it for several.", show_default="4x6"),
]
ProblemTexts = Annotated[
    list[str] | None,
    Option(
        "--problem",
        metavar="PROBLEM",
        help="In place of a game: one of `evomind problems`, such as onemax:length=100, or "
        "MODULE:NAME. Repeat it for several.",
    ),
]
GridTexts = Annotated[
    list[str] | None,
    Option(
        "--grid",
        metavar="KEY=VALUE,VALUE,...",
        help="Run every combination of these values. Repeat it for each key.",
    ),
]
NoAdjust = Annotated[
    bool, Option("--no-adjust", help="Give plain figures only, with the feedback's luck left in.")
]
GameName = Annotated[
    str,
    Option(
        "--game",
        metavar="GAME",
        help=f"{_GAMES}.",
    ),
]
Symbols = Annotated[
    str | None,
    Option("--symbols", metavar="NAMES", help="Rename the colors: ABCDEF or red,green,blue,..."),
]
SolverText = Annotated[
    str,
    Option("--solver", metavar="SOLVER", help="NAME[:KEY=VALUE,...]; see `evomind solvers`."),
]
Seed = Annotated[int, count_option("--seed", help="The same seed gives the same results.")]
Jobs = Annotated[
    int | None,
    count_option("--jobs", help="Cores to work on.", show_default="every usable core"),
]
Scheduler = Annotated[
    str | None,
    Option("--scheduler", metavar="ADDRESS", help="Work on the Dask cluster at this address."),
]
Out = Annotated[
    Path | None,
    Option("--out", metavar="DIR", help="Keep the results here; the same command resumes."),
]
Trace = Annotated[
    int, count_option("--trace", help="Keep convergence curves for the first N runs.")
]
MaxTurns = Annotated[
    int | None,
    count_option("--max-turns", help="A game that takes more guesses is unsolved."),
]
Json = Annotated[bool, Option("--json", help="Print one JSON object and nothing else.")]
Answers = Annotated[
    Path | None,
    Option(
        "--answers",
        metavar="FILE",
        help="For Wordle: the words that can be the secret.",
        show_default="our five-letter words",
    ),
]
Allowed = Annotated[
    Path | None,
    Option("--allowed", metavar="FILE", help="For Wordle: further words that may be guessed."),
]
Trials = Annotated[int, count_option("--trials", help="Settings to try.")]
Holdout = Annotated[
    int, count_option("--holdout", help="Fresh runs of the winner against the start.")
]
Params = Annotated[
    list[str] | None,
    Option(
        "--param",
        metavar="KEY=LOW:HIGH",
        help="Change or add a range, which may end in :log or :STEP. KEY=A,B,C gives choices, and "
        "KEY=A fixes a value. Add ' if OTHER=VALUE' to search it only under that choice. "
        "Repeatable.",
    ),
]
NoRace = Annotated[
    bool, Option("--no-race", help="Let every trial play all --runs, even when it has lost.")
]
Sampler = Annotated[
    str, Option("--sampler", metavar="NAME", help="tpe, random, cma-es or nsga-ii.")
]
