"""Pegs on a terminal. Each shows its symbol, so color only adds to what can be read."""

import contextlib
import itertools
import sys

from rich.color import Color
from rich.console import Console
from rich.style import Style
from rich.text import Text

from evomind.games.feedback.wordle import Wordle
from evomind.games.rules import Answer, Code, Game

#: Names and their numbers in the 256-color palette. The first ten differ in their initials.
PALETTE = {
    **{"red": 160, "green": 34, "blue": 27, "yellow": 226, "orange": 208, "purple": 93},
    **{"white": 231, "cyan": 51, "magenta": 201, "teal": 30, "lime": 118, "navy": 18},
    **{"brown": 94, "pink": 218, "gray": 244, "black": 16, "olive": 100, "maroon": 88},
    **{"silver": 250, "gold": 178, "violet": 177, "indigo": 54, "coral": 209, "mint": 158},
    **{"sky": 117, "tan": 180},
}
_MARK_COLORS = ("gray", "gold", "green")


class PegPrinter:
    """Prints codes and feedback; in color if asked, or by default where the terminal allows."""

    def __init__(self, game: Game, color: bool | None) -> None:
        self._game = game
        self._console = Console(soft_wrap=True)
        if color is not None:
            system = "256" if color else None
            self._console = Console(soft_wrap=True, color_system=system, no_color=not color)  # type: ignore[arg-type]
        named = [PALETTE.get(symbol.lower()) for symbol in game.symbols]
        spare = itertools.cycle(
            [number for number in PALETTE.values() if number not in named] or [244]
        )
        self._styles = [_style(number or next(spare)) for number in named]
        self._width = max(map(len, game.symbols))
        self._marks = "XO-"
        with contextlib.suppress(UnicodeError):
            "●○·".encode(sys.stdout.encoding or "ascii")
            self._marks = "●○·"

    def print_code(self, before: str, code: Code, after: str = "", marks: Answer = None) -> None:
        """One line with a row of pegs in it, which Wordle's marks color in place of the symbols."""
        styles = [self._styles[color] for color in code]
        if isinstance(self._game.rule, Wordle):
            styles = [_style(PALETTE[_MARK_COLORS[mark]]) for mark in marks or [0] * len(code)]
        pegs = [
            Text(f" {self._game.symbols[color]:^{self._width}} ", style)
            for color, style in zip(code, styles, strict=True)
        ]
        self._console.print(Text.assemble(before, *pegs, after))

    def print_turn(self, before: str, guess: Code, feedback: Answer) -> None:
        """A guess, with any key pegs, and its feedback in words."""
        told = self._game.format_feedback(feedback)
        if self._game.counts_pegs:
            counts = zip(self._marks, (*feedback, self._game.pegs - sum(feedback)), strict=True)
            told = f"{''.join(mark * count for mark, count in counts)}  {told}"
        self.print_code(before, guess, f"  {told}", feedback)


def _style(number: int) -> Style:
    background = Color.from_ansi(number)
    red, green, blue = background.get_truecolor()
    light = 0.299 * red + 0.587 * green + 0.114 * blue > 128
    return Style(color=Color.from_ansi(16 if light else 231), bgcolor=background, bold=True)
