"""The options that give Wordle its lists."""

from pathlib import Path
from typing import Annotated

from typer import Option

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
