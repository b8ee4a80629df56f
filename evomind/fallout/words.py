"""A terminal's words, typed or pasted with their screen, and the dictionary behind a benchmark."""

from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from evomind.core.errors import InputError, quote, whole_number
from evomind.core.parsing import naming
from evomind.core.textfile import PathLike, read_text
from evomind.fallout.screen import is_screen, screen_words
from evomind.games.words import (
    HEADING,
    MAX_DICTIONARY_BYTES,
    MAX_WORD_LENGTH,
    capitalize,
    list_words,
    normalize,
    point_out_heading,
    shipped_words,
    table_words,
    usual_length,
)

MAX_WORDS = 256
MAX_LIST_BYTES = 100_000

#: Words as code points, one per row.
Letters = NDArray[np.uint32]


def split_words(text: str) -> list[str]:
    """The words of a list in capitals, without quotes, bullets, numbering or remarks."""
    return [word for _, word in list_words(normalize(text))]


def find_words(text: str) -> list[str]:
    """The words of a list or of a pasted screen, in capitals."""
    text = normalize(text)
    return list(map(capitalize, screen_words(text))) if is_screen(text) else split_words(text)


def parse_words(words: str | Iterable[str]) -> tuple[str, ...]:
    """The distinct words of one terminal, in the order given. They must be of one length."""
    distinct = tuple(dict.fromkeys(find_words(_as_text(words))))
    if not distinct:
        raise InputError("no words are given; list those on the terminal")
    if len(distinct) > MAX_WORDS:
        raise InputError(f"{len(distinct):,} words are more than the limit of {MAX_WORDS}")
    length = usual_length(distinct)
    for word in distinct:
        if len(word) > MAX_WORD_LENGTH:
            raise InputError(f"{quote(word)} is over the limit of {MAX_WORD_LENGTH} letters")
        if len(word) != length:
            model = next(other for other in distinct if len(other) == length)
            raise InputError(
                f"{quote(word)} has {len(word)} letters, but {quote(model)} has {length}; "
                "a terminal's words are all of one length"
            )
    return distinct


def read_words(path: PathLike) -> tuple[str, ...]:
    """The words of one terminal, from a file."""
    text = normalize(read_text(path, MAX_LIST_BYTES))
    table = table_words(text, is_screen)
    words = find_words(text) if table is None else [word for _, word in table]
    if table is None and words and HEADING.fullmatch(words[0].lower()):
        if len(words[0]) != usual_length(words[::-1]):
            del words[0]
        else:
            point_out_heading(path, list_words(text))
    with naming(path):
        return parse_words(words)


def load_dictionary(length: int, path: PathLike | None = None) -> tuple[str, ...]:
    """The distinct words of `length` letters in a file or in the shipped list, sorted."""
    length = whole_number("length", length, 1, MAX_WORD_LENGTH)
    words = shipped_words(length)
    if path is not None:
        text = normalize(read_text(path, MAX_DICTIONARY_BYTES))
        lines = table_words(text) or list_words(text)
        words = tuple(word for _, word in lines)
        if words and len(words[0]) == length:
            point_out_heading(path, lines)
    if fitting := {word for word in words if len(word) == length and word.isalpha()}:
        return tuple(sorted(fitting))
    if path is None:
        raise InputError(
            f"the shipped words have 5 to 7 letters, not {length}; give a dictionary of your own"
        )
    raise InputError(f"{path} holds no word of {length} letters")


def as_letters(words: Sequence[str]) -> Letters:
    """Words of one length as a matrix for the kernels."""
    return np.array(words, np.str_).view(np.uint32).reshape(len(words), -1)


def _as_text(words: str | Iterable[str]) -> str:
    text = words if isinstance(words, str) else "\n".join(map(str, words))
    if len(text) > MAX_LIST_BYTES:
        raise InputError(f"the word list is over the limit of {MAX_LIST_BYTES:,} characters")
    return text
