"""Options that the commands which tune share."""

from typing import Annotated

from typer import Option

from evomind.cli.options import count_option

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
