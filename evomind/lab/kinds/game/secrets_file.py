"""A file of secrets: one or more codes a line, or a table with a column of them."""

import functools
import itertools
import logging
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence

from evomind.core.errors import InputError, quote
from evomind.core.tables import (
    Columns,
    Header,
    Row,
    TableFormat,
    column_name,
    plain_number,
    read_rows,
    why_a_row,
)
from evomind.core.wording import counted
from evomind.games.rules import Code, Game

MAX_LISTED_SECRETS = 1_000_000
MAX_SECRETS_BYTES = 20_000_000

#: Names for the column of secrets. Of several columns, the one with the earliest name is read.
_SECRET_NAMES = [
    re.compile(rf"(?:{name})s?(?: codes?)?")
    for name in ("secret", "answer|solution", "code", "(?:secret|code) ?#")
]
_LONGEST_TITLE = 10_000
_NUMBERING = re.compile(r"#[0-9]{1,3}[\s.):,;|]+")
_BETWEEN_CODES = (r"[;\t]", r"[,;\t]", r"[\s,;]")

#: A line's number, its secrets as text, and what to add to an error about them.
_Listed = tuple[int, str, str]

_log = logging.getLogger(__name__)


def parse_secrets(game: Game, text: str) -> Iterator[Code]:
    """The codes in the text of a file. Too many are refused before any is parsed."""
    form = TableFormat(
        _find_columns,
        functools.partial(_holds_codes, game),
        symbols=game.symbols,
    )
    rows = read_rows(text, form)
    first = list(itertools.islice(rows, 1))
    header = first[0][2] if first else None
    if first and text.count("\n") >= MAX_LISTED_SECRETS:
        check_secret_count(_fewest_rows(text, first[0]))
    if header is None:
        secrets = [(number, line, "") for number, line, _, _ in itertools.chain(first, rows)]
    else:
        secrets = _table_secrets(header, itertools.chain(first, rows))
    check_secret_count(_fewest_codes(game, [line for _, line, _ in secrets]))
    for number, line, cause in secrets:
        try:
            yield from map(game.parse_secret, _codes_in(game, line))
        except InputError as error:
            raise InputError(
                f"line {number}: {error}{cause or _likely_cause(game, line)}"
            ) from None


def check_secret_count(count: int) -> None:
    """Refuse more than `MAX_LISTED_SECRETS` secrets."""
    if count > MAX_LISTED_SECRETS:
        raise InputError(f"there are more than the limit of {MAX_LISTED_SECRETS:,} secrets")


def _find_columns(cells: Sequence[str]) -> Columns | None:
    names = list(map(column_name, cells))
    for pattern in _SECRET_NAMES:
        if secret := [column for column, name in enumerate(names) if pattern.fullmatch(name)]:
            return {"secret": secret}
    return None


def _table_secrets(header: Header, rows: Iterable[Row]) -> list[_Listed]:
    column, *others = header.columns["secret"]
    if others:
        _log.warning(
            "Several columns could hold the secrets; the first of them, %s, was read.",
            quote(header.names[column]),
        )
    names = list(map(column_name, header.names))
    solver, part = (names.index(name) if name in names else -1 for name in ("solver", "part"))
    padding = [""] * (len(names) + 1)  # for short rows, and as the missing column -1
    series: defaultdict[tuple[str, str], list[_Listed]] = defaultdict(list)
    for number, _, _, found in rows:
        cells = [*found, *padding]
        series[cells[solver], cells[part]].append((number, cells[column], why_a_row(cells)))
    return _without_repeats(series)


def _without_repeats(
    series: Mapping[tuple[str, str], list[_Listed]],
) -> list[_Listed]:
    """Leave out each (solver, part) that repeats the first one, overall or within its part."""
    secrets = {whose: [secret for _, secret, _ in rows] for whose, rows in series.items()}
    first_in_part: dict[str, list[str]] = {}
    kept, left_out = [], 0
    for (solver, part), own in secrets.items():
        firsts = (next(iter(secrets.values())), first_in_part.setdefault(part, own))
        if any(first is not own and _repeats(own, first) for first in firsts):
            left_out += len(own)
        else:
            kept += series[solver, part]
    if left_out:
        _log.warning(
            "Left out %s in which further solvers or parts repeat the first one's secrets.",
            counted(left_out, "row"),
        )
    return sorted(kept)


def _repeats(later: list[str], first: list[str]) -> bool:
    """The same secrets in any order, or only the earliest ones, as in a run that was stopped."""
    return later == first[: len(later)] or (
        len(later) == len(first) and sorted(later) == sorted(first)
    )


def _fewest_rows(text: str, first: Row) -> int:
    """How many rows count at the least. This is many times quicker than reading them."""
    number, _, header, _ = first
    if header and {"solver", "part"} & set(map(column_name, header.names)):
        return 0  # any number of them may be repeats
    body = "\n" + text.split("\n", number - 1)[-1]
    headers = body.count(header.names[header.columns["secret"][0]]) if header else 0
    return len(re.findall(r"\n[^\W_]", re.sub(r'"[^"]+"', "x", body))) - headers


def _fewest_codes(game: Game, texts: Sequence[str]) -> int:
    """How many codes the lines hold at the least, if they are all good."""
    text = "\n".join(texts)
    if any(mark in text for mark in (".0", "+", "#")):  # as in 1122.0, not every digit is a peg
        return len(texts)
    if max(map(len, game.symbols)) == 1:
        pegs = sum(map(text.lower().count, map(str.lower, game.symbols)))
    else:
        pegs = len(re.findall(r"[^\W_]+", text))
    return max(len(texts), pegs // game.pegs)


def _codes_in(game: Game, line: str) -> list[Code]:
    """One code with separators between its pegs, or else several codes with separators between."""
    try:
        return [game.parse_code(line)]
    except InputError:
        if numbering := _NUMBERING.match(line):
            return [game.parse_code(line[numbering.end() :])]
        if codes := _parse_all(game, [plain_number(line)]):
            return codes
        for separators in _BETWEEN_CODES:
            parts = [part for part in re.split(separators, line) if part.strip(" \"'[]")]
            if len(parts) > 1 and (codes := _parse_all(game, parts)):
                return codes
        raise


def _holds_codes(game: Game, line: str) -> bool:
    try:
        return len(line) > _LONGEST_TITLE or bool(_codes_in(game, line))
    except InputError:
        return False


def _parse_all(game: Game, parts: list[str]) -> list[Code]:
    try:
        return [game.parse_code(part) for part in parts]
    except InputError:
        return []


def _likely_cause(game: Game, line: str) -> str:
    if "0" in game.symbols and line.isdecimal() and len(line) < game.pegs:
        return "; a spreadsheet may have dropped a leading zero, so save codes as text"
    if re.fullmatch(r"[0-9.,]+E\+[0-9]+", line):
        return "; a spreadsheet has rounded it, so save codes as text"
    return ""
