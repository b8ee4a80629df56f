"""Codes and feedback, the symbols for colors, and codes as people write them."""

import numbers
import re
import string
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from evomind.core.errors import InputError, quote
from evomind.core.wording import counted

MAX_PEGS = 128
MAX_COLORS = 64
#: The largest board whose outcomes fit a byte, and that the kernels on bitsets and lanes take.
PACKED_PEGS, PACKED_COLORS = 16, 26
MAX_SYMBOL_LENGTH = 32
MASTERMIND_WORDS = ("black", "white")
_MAX_CODE_TEXT = 2 * MAX_PEGS * MAX_SYMBOL_LENGTH
_SEPARATORS = re.compile(r"""[\s,;:/|_.'"()\[\]-]+""")

#: A code: one color per peg, counted from 0.
Code = tuple[int, ...]
#: Feedback under any rule: a `Feedback`, Wordle's marks, or a user's number or tuple of numbers.
Answer = Any


class Feedback(NamedTuple):
    """Pegs of the right color in the right place, and of the right color in a wrong place."""

    black: int
    white: int


def default_symbols(colors: int) -> tuple[str, ...]:
    """0 to 9 for ten colors, letters for 11 to 26, and otherwise numbers from 1."""
    if not 10 <= colors <= len(string.ascii_uppercase):
        return tuple(map(str, range(1, colors + 1)))
    return tuple(string.digits if colors == 10 else string.ascii_uppercase[:colors])


def parse_symbols(symbols: str | Sequence[str], colors: int) -> tuple[str, ...]:
    """Read `ABCDEF`, `red,green,...` or a sequence of names, one for each color."""
    if isinstance(symbols, str):
        listed = unicodedata.normalize("NFKC", symbols).replace(";", ",")
        names = [*filter(None, map(str.strip, listed.split("," if "," in listed else None)))]
        if len(names) == 1 and colors > 1:
            names = list(names[0])
    elif isinstance(symbols, Iterable):
        names = [str(name) for name in symbols]
    else:
        raise InputError(f"symbols are text or a list of names, not {quote(symbols)}")
    if len(names) != colors:
        raise InputError(
            f"the symbols {quote(symbols)} name {len(names)} colors, but the board has {colors}"
        )
    seen = set()
    for name in names:
        usable = name.isprintable() and "=" not in name and _split(name) == [name]
        if not usable or len(name) > MAX_SYMBOL_LENGTH:
            raise InputError(
                f"the symbol {quote(name)} must be one word of up to {MAX_SYMBOL_LENGTH} "
                "characters, without spaces or any of = - _ . : / | ' \" ( ) [ ]"
            )
        if name.casefold() in seen:
            raise InputError(f"the symbol {quote(name)} is given twice (case does not count)")
        seen.add(name.casefold())
    return tuple(names)


@dataclass(frozen=True)
class Notation:
    """How the codes of one game are read and written."""

    symbols: tuple[str, ...]
    length: int
    repeats: bool
    has_words: bool = False  #: whether people know the codes as words, and the pegs as letters

    def write(self, code: Iterable[int], separator: str) -> str:
        """The separator stands between color names only."""
        names = [self.symbols[color] for color in code]
        return (separator if max(map(len, self.symbols)) > 1 else "").join(names)

    def read(self, code: str | Iterable[int], game: str) -> Code:
        """A legal code, from text or from colors counted from 0. Errors name the `game`."""
        if type(code) is tuple and self._is_legal(code):
            return code
        whole, part = ("word", "letter") if self.has_words else ("code", "peg")
        if isinstance(code, str):
            if len(code) > _MAX_CODE_TEXT:
                wanted = counted(self.length, part)
                raise InputError(f"the {whole} {quote(code)} is far longer than {wanted}")
            colors = self._spelled_colors(code)
        elif isinstance(code, Iterable):
            colors = self._checked_colors(tuple(code))
        else:
            raise InputError(f"a code is text or a sequence of colors, not {quote(code)}")
        if len(colors) != self.length:
            raise InputError(
                f"the {whole} {quote(code)} has {counted(len(colors), part)}, "
                f"but {game} has {self.length}"
            )
        if not self.repeats and len(set(colors)) < self.length:
            twice = next(color for color in colors if colors.count(color) > 1)
            raise InputError(
                f"the code {quote(code)} repeats {self.symbols[twice]}; "
                f"{game} allows each symbol once"
            )
        return colors

    def _is_legal(self, code: tuple[Any, ...]) -> bool:
        """A quick test, since the referee and the player both check every guess."""
        colors = len(self.symbols)
        for color in code:
            if type(color) is not int or not 0 <= color < colors:
                return False
        return len(code) == self.length and (self.repeats or len(set(code)) == self.length)

    def _checked_colors(self, colors: tuple[Any, ...]) -> Code:
        for color in colors:
            if not isinstance(color, int | numbers.Integral) or not 0 <= int(color) < len(
                self.symbols
            ):
                raise InputError(
                    f"the code {quote(colors)} holds {quote(color)}; "
                    f"colors are whole numbers from 0 to {len(self.symbols) - 1}"
                )
        return tuple(map(int, colors))

    def _spelled_colors(self, text: str) -> Code:
        """In any case, with or without separators.

        Color names may be shortened as long as they stay distinct, down to `rgby`.
        """
        symbols, spelled = self.symbols, list[int]()
        colors = {symbol.casefold(): color for color, symbol in enumerate(symbols)}
        are_numbers = max(map(len, symbols)) > 1 and all(map(str.isdecimal, symbols))
        for word in _split(text):
            if are_numbers:  # which cannot be shortened or run together
                run = [colors.get(word, colors.get(word.lstrip("0")))]
            elif (color := _find_color(word, colors)) is not None:
                run = [color]
            else:
                run = _read_names(word, colors) or [_find_color(letter, colors) for letter in word]
            if None in run:
                culprit = word[run.index(None)] if max(map(len, symbols)) == 1 else word
                whole, parts = ("word", "letters") if self.has_words else ("code", "symbols")
                raise InputError(
                    f"the {whole} {quote(text)} holds {quote(culprit)}, which is not one of this "
                    f"game's {parts}: {' '.join(symbols)}"
                    + " (--symbols renames them)"
                    * (not self.has_words)
                )
            spelled += [color for color in run if color is not None]
        return tuple(spelled)


def _split(text: str) -> list[str]:
    # NFKC turns the full-width digits and letters of East Asian keyboards into plain ones.
    return [word for word in _SEPARATORS.split(unicodedata.normalize("NFKC", text)) if word]


def _find_color(word: str, colors: dict[str, int]) -> int | None:
    word = word.casefold()
    if word in colors:
        return colors[word]
    matches = [color for name, color in colors.items() if name.startswith(word)]
    return matches[0] if len(matches) == 1 else None


def _read_names(word: str, colors: dict[str, int]) -> list[int | None]:
    """Read names that were run together, such as `RedGreen`, unless one name starts another."""
    rest, run = word.casefold(), list[int | None]()
    while rest:
        names = [name for name in colors if rest.startswith(name)]
        if len(names) != 1:
            return []
        run.append(colors[names[0]])
        rest = rest.removeprefix(names[0])
    return run
