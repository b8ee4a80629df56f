"""A game's board, its codes and its feedback."""

import math
import numbers
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from evomind.core.errors import InputError, quote, unknown, whole_number
from evomind.games.notation import MAX_SYMBOL_LENGTH, default_symbols, parse_colors, parse_symbols

MAX_PEGS = 16
MAX_COLORS = 26
_MAX_CODE_TEXT = 2 * MAX_PEGS * MAX_SYMBOL_LENGTH

#: A code: one color per peg, counted from 0.
Code = tuple[int, ...]

_MASTERMIND_WORDS = ("black", "white")
_NAMED_GAMES = {
    "classic": (4, 6, True, _MASTERMIND_WORDS),
    "deluxe": (5, 8, True, _MASTERMIND_WORDS),
    "bulls-and-cows": (4, 10, False, ("bull", "cow")),
    "baseball": (5, 10, False, ("strike", "ball")),
}
_BOARD = re.compile(r"([0-9]{1,9})-?[x*\u00d7]-?([0-9]{1,9})(-?no-?repeats?)?")
_BLACKS_ONLY = re.compile(r"-?((only-?)?blacks?(-?pegs?)?(-?only)?|no-?whites?)(?=$|-?no)")
_NAME_FORMS = ("PEGSxCOLORS", "PEGSxCOLORS-norepeat", "PEGSxCOLORS-blacks")


class Feedback(NamedTuple):
    """Pegs of the right color in the right place, and of the right color in a wrong place."""

    black: int
    white: int


@dataclass(frozen=True, init=False)
class Game:
    """A board, the symbols for its colors, and its words for a black and a white.

    Args:
        pegs: The length of a code, from 1 to 16.
        colors: How many colors there are, from 1 to 26.
        repeats: Whether a code may hold a color more than once.
        symbols: A name for each color, such as `"ABCDEF"` or `"red,green,blue"`.
        words: What a black and a white are called.
        whites: Whether feedback tells the whites. If not, `white` is always 0.

    Example:
        >>> evomind.Game(8, 6, whites=False).name
        '8x6-blacks'
    """

    pegs: int
    colors: int
    repeats: bool
    symbols: tuple[str, ...]
    words: tuple[str, str]
    whites: bool = True

    def __init__(
        self,
        pegs: int = 4,
        colors: int = 6,
        *,
        repeats: bool = True,
        symbols: str | Sequence[str] | None = None,
        words: tuple[str, str] = _MASTERMIND_WORDS,
        whites: bool = True,
    ) -> None:
        pegs = whole_number("pegs", pegs, 1, MAX_PEGS)
        colors = whole_number("colors", colors, 1, MAX_COLORS)
        for rule, value in (("repeats", repeats), ("whites", whites)):
            if value not in (True, False):
                raise InputError(f"{rule} must be True or False, not {quote(value)}")
        if not repeats and pegs > colors:
            raise InputError(
                f"{pegs} pegs without repeats need at least {pegs} colors, not {colors}"
            )
        names = default_symbols(colors) if symbols is None else parse_symbols(symbols, colors)
        vars(self).update(  # the dataclass is frozen
            pegs=pegs,
            colors=colors,
            repeats=bool(repeats),
            symbols=names,
            words=tuple(words),
            whites=bool(whites),
        )

    @classmethod
    def parse(cls, name: str, symbols: str | Sequence[str] | None = None) -> "Game":
        """The game of a name.

        Args:
            name: `4x6`, `5x10-norepeat`, `classic`, `bulls-and-cows` and so on. With `-blacks`
                after it, feedback tells only the blacks.
            symbols: A name for each color, in place of the usual ones.

        Returns:
            The game.

        Example:
            >>> Game.parse("4 x 10 no repeats, blacks only").name
            '4x10-norepeat-blacks'
        """
        spelling = re.sub(r"[\s,_-]+", "-", name.strip().lower())
        spelling, blacks_only = _BLACKS_ONLY.subn("", spelling, count=1)
        whites = not blacks_only
        if spelling in _NAMED_GAMES:
            pegs, colors, repeats, words = _NAMED_GAMES[spelling]
            return cls(pegs, colors, repeats=repeats, symbols=symbols, words=words, whites=whites)
        if board := _BOARD.fullmatch(spelling):
            pegs, colors = int(board[1]), int(board[2])
            return cls(pegs, colors, repeats=not board[3], symbols=symbols, whites=whites)
        raise unknown("game", name, [*_NAME_FORMS, *_NAMED_GAMES])

    @property
    def board(self) -> str:
        """The name of the rules alone, such as `4x10-norepeat` or `8x6-blacks`."""
        repeats, whites = "" if self.repeats else "-norepeat", "" if self.whites else "-blacks"
        return f"{self.pegs}x{self.colors}{repeats}{whites}"

    @property
    def name(self) -> str:
        """The name that `parse` reads, such as `4x6` or `bulls-and-cows`."""
        if self.words != _MASTERMIND_WORDS:
            for name, definition in _NAMED_GAMES.items():
                if definition == (self.pegs, self.colors, self.repeats, self.words):
                    return name if self.whites else f"{name}-blacks"
        return self.board

    @property
    def size(self) -> int:
        """The number of legal codes."""
        return int(self.colors**self.pegs) if self.repeats else math.perm(self.colors, self.pegs)

    def parse_code(self, code: str | Iterable[int]) -> Code:
        """A legal code, from text in this game's symbols or from colors counted from 0."""
        if type(code) is tuple and self._is_legal(code):
            return code
        if isinstance(code, str):
            if len(code) > _MAX_CODE_TEXT:
                raise InputError(f"the code {quote(code)} is far longer than {self.pegs} pegs")
            colors = parse_colors(code, self.symbols)
        elif isinstance(code, Iterable):
            colors = self._check_colors(tuple(code))
        else:
            raise InputError(f"a code is text or a sequence of colors, not {quote(code)}")
        if len(colors) != self.pegs:
            raise InputError(
                f"the code {quote(code)} has {len(colors)} pegs, but {self.name} has {self.pegs}"
            )
        if not self.repeats and len(set(colors)) < self.pegs:
            twice = next(color for color in colors if colors.count(color) > 1)
            raise InputError(
                f"the code {quote(code)} repeats {self.symbols[twice]}; "
                f"{self.name} allows each symbol once"
            )
        return colors

    def check_feedback(self, feedback: Iterable[int]) -> Feedback:
        """A `(black, white)` pair as a `Feedback`, if the counts fit on this board."""
        counts = tuple(feedback) if isinstance(feedback, (tuple, Iterable)) else ()
        if len(counts) != len(Feedback._fields):
            raise InputError(f"feedback is a pair (black, white), not {quote(feedback)}")
        black = whole_number("black", counts[0], 0, self.pegs)
        white = whole_number("white", counts[1], 0, self.pegs - black)
        if white and not self.whites:
            raise InputError(f"{self.name} tells no {self.words[1]}s, but the feedback has {white}")
        return Feedback(black, white)

    def format_code(self, code: Iterable[int], separator: str = " ") -> str:
        """A code in this game's symbols. The separator stands between color names only."""
        names = [self.symbols[color] for color in code]
        return (separator if max(map(len, self.symbols)) > 1 else "").join(names)

    def format_feedback(self, feedback: Feedback) -> str:
        """Feedback in this game's words: `1 black, 2 white`, `1 bull, 2 cows` or `1 black`."""
        plural = "" if self.words == _MASTERMIND_WORDS else "s"
        black, white = (
            f"{count} {word}{'' if count == 1 else plural}"
            for count, word in zip(feedback, self.words, strict=True)
        )
        return f"{black}, {white}" if self.whites else black

    def _is_legal(self, code: tuple[Any, ...]) -> bool:
        """A quick test, since the referee and the player both check every guess."""
        if len(code) != self.pegs:
            return False
        for color in code:
            if type(color) is not int or not 0 <= color < self.colors:
                return False
        return self.repeats or len(set(code)) == self.pegs

    def _check_colors(self, colors: tuple[object, ...]) -> Code:
        checked = []
        for color in colors:
            # Testing for int first is many times quicker than the abstract class.
            if not isinstance(color, int | numbers.Integral) or not 0 <= int(color) < self.colors:
                raise InputError(
                    f"the code {quote(colors)} holds {quote(color)}; "
                    f"colors are whole numbers from 0 to {self.colors - 1}"
                )
            checked.append(int(color))
        return tuple(checked)


def as_game(game: Game | str) -> Game:
    """Public calls take a game or its name."""
    if isinstance(game, Game):
        return game
    if isinstance(game, str):
        return Game.parse(game)
    raise InputError(f"a game is a Game or a name such as '4x6', not {quote(game)}")
