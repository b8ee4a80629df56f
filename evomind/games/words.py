"""Word lists: those that people type or save, and the shipped dictionary."""

import functools
import logging
import os
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from importlib import resources

from evomind.core.errors import InputError, quote
from evomind.core.parsing import naming
from evomind.core.tables import Columns, TableFormat, column_name, read_rows
from evomind.core.textfile import PathLike, read_text

MAX_WORD_LENGTH = 32
MAX_DICTIONARY_BYTES = 20_000_000

#: A file of words, or the words.
WordSource = PathLike | Iterable[str]
#: Words in capitals, each with the number of its line.
Lines = list[tuple[int, str]]

HEADING = re.compile(r"(pass)?words?|answers?|solutions?|guess(es)?|allowed")
_SEPARATORS = re.compile(r"[\s,;|/\u3001]+")
_INVISIBLE = re.compile(r"[\u00ad\u200b-\u200f\u2060\ufeff]|\x1b\[[0-9;]*m")
_DECORATION = "\"'`\u2018\u2019\u201c\u201d()[]{}<>.!?*\u2022-"
_NUMBERING = re.compile(r"^[ \t]*(?:[0-9]{1,5}[.)]|#[0-9]{1,5}[.):,;|\s])(?=[ \t]*[^\W\d])")
_OTHER_COLUMN = re.compile(
    r"|id|no\.?|n|nr|number|index|row|rank|address|length|count|freq(uency)?|likeness|tried"
    r"|notes?|comments?|remarks?|source|date|day"
)
_TITLE_LINES = 5

_log = logging.getLogger(__name__)


@functools.cache
def shipped_words(length: int) -> tuple[str, ...]:
    """Our English words of 5, 6 or 7 letters, in capitals."""
    text = (resources.files(__package__) / "dictionary" / "words.txt").read_text("ascii")
    return tuple(word for word in text.upper().split() if len(word) == length)


def read_word_list(source: WordSource, length: int | None = None) -> list[str]:
    """The words of a game. All must have `length` letters, or else as many as most of them have."""
    if isinstance(source, str | os.PathLike):
        text = normalize(read_text(source, MAX_DICTIONARY_BYTES))
        with naming(source):
            words = table_words(text) or _plain_words(source, list_words(text))
            return _checked(words, length, "line")
    if not isinstance(source, Iterable):
        raise InputError(f"a word list is a file or a list of words, not {quote(source)}")
    given = [capitalize(normalize(str(word)).strip()) for word in source]
    return _checked([entry for entry in enumerate(given, 1) if entry[1]], length, "word")


def _plain_words(path: PathLike, words: Lines) -> Lines:
    """The words of a list without a header: without its title, and without any ranks or counts."""
    lettered = [entry for entry in words if any(map(str.isalpha, entry[1]))]
    if not lettered or 2 * len(dict(lettered)) < len(dict(words)):
        return words
    length, (first, word) = usual_length([word for _, word in lettered]), lettered[0]
    per_line = Counter(line for line, _ in lettered)
    is_one_a_line = per_line.most_common(_TITLE_LINES + 1)[-1][1] == 1 < len(per_line)
    for line in list(per_line)[:_TITLE_LINES]:
        row = [word for _, word in lettered[: per_line[line]]]
        is_title = is_one_a_line if len(row) > 1 else HEADING.fullmatch(row[0].lower().rstrip(":"))
        if not is_title or all(len(word) == length and word.isalnum() for word in row):
            break
        lettered = lettered[len(row) :]
        if len(row) > 1:
            _log.warning("%s: line %d was taken for a title, and left out.", path, line)
    if lettered[:1] == [(first, word)]:
        point_out_heading(path, lettered)
    return lettered


def _checked(words: Lines, length: int | None, place: str) -> list[str]:
    if not words:
        raise InputError("the list holds no words")
    length = length or usual_length([word for _, word in words])
    for number, word in words:
        if len(word) != length:
            raise InputError(
                f"{place} {number}: {quote(word)} has {len(word)} letters, "
                f"but this game's words have {length}"
            )
        if not word.isalnum():
            raise InputError(f"{place} {number}: {quote(word)} holds more than letters and digits")
    if length > MAX_WORD_LENGTH:
        raise InputError(f"{quote(words[0][1])} is over the limit of {MAX_WORD_LENGTH} letters")
    return [word for _, word in words]


def normalize(text: str) -> str:
    """Text with composed letters, plain line ends, and nothing invisible."""
    text = unicodedata.normalize("NFKC", text).replace("\r\n", "\n").replace("\r", "\n")
    return _INVISIBLE.sub("", text)


def list_words(text: str) -> Lines:
    """The words of a list, without quotes, bullets, numbering or remarks."""
    # `#1 route` is a numbered word, and no remark.
    rows = read_rows(text, TableFormat(lambda names: None, lambda line: len(_words_of(line)) == 1))
    return [(number, word) for number, line, _, _ in rows for word in _words_of(line)]


def table_words(text: str, is_screen: Callable[[str], bool] = lambda text: False) -> Lines | None:
    """The words in a table's column `word`, or None if the text is no table."""

    @functools.cache
    def is_plain_list() -> bool:
        return len({len(word) for _, word in list_words(text)[1:]}) == 1

    def find_columns(cells: Sequence[str]) -> Columns | None:
        names = list(map(column_name, cells))
        found = [column for column, name in enumerate(names) if HEADING.fullmatch(name)]
        others = [name for name in names if not HEADING.fullmatch(name)]
        if not found or not (any(others) or found[0]) or any(map(str.isdigit, others)):
            return None
        if "address" not in others and is_screen(text):
            return None
        # WORDS and PASSWORD may be in a list with several words a line.
        is_named = any(_OTHER_COLUMN.fullmatch(name) for name in others if name or found[0])
        return {"word": found[:1]} if is_named or not is_plain_list() else None

    def has_several_words(line: str) -> bool:
        return bool(re.search(r"[^\W\d] *[,;\t|] *[^\W\d]", line))

    rows = read_rows(text, TableFormat(find_columns, has_several_words))
    if (first := next(rows, None)) is None or (header := first[2]) is None:
        return None
    (column,) = header.columns["word"]
    others = [column_name(name) for at, name in enumerate(header.names) if at != column]
    if not all(map(_OTHER_COLUMN.fullmatch, others)):
        _log.warning("The words were read from the column %s alone.", quote(header.names[column]))
    cells = ((row[0], "".join(row[3][column : column + 1])) for row in [first, *rows])
    return [(number, word) for number, cell in cells for word in _words_of(cell)]


def point_out_heading(path: PathLike, words: Lines) -> None:
    """Warn if a first word that is kept stands alone on its line, and may be a heading."""
    (line, word), *rest = words[:2]
    if HEADING.fullmatch(word.lower()) and line not in dict(rest):
        _log.warning(
            "%s starts with %s, which was read as one of the words. If it is a heading, delete it.",
            path,
            quote(word.title()),
        )


def usual_length(words: Sequence[str]) -> int:
    """The commonest length, or of several the first."""
    return Counter(map(len, words)).most_common(1)[0][0]


def capitalize(word: str) -> str:
    """In capitals, and of the same length."""
    capitals = word.upper()
    if len(capitals) == len(word):
        return capitals.replace("\u1e9e", "\u00df")
    # A sharp s would become SS, and shift the letters after it.
    return "".join(letter if len(letter.upper()) > 1 else letter.upper() for letter in word)


def _words_of(line: str) -> list[str]:
    words = (word.strip(_DECORATION) for word in _SEPARATORS.split(_NUMBERING.sub("", line)))
    return [capitalize(word) for word in words if word]
