"""A file of turns: typed by hand a line at a time, or saved from a spreadsheet with a header."""

import functools
import logging
import re
from collections.abc import Sequence

from evomind.advice.turns import WrittenTurn, check_turn_count, make_turn, parse_turn
from evomind.core.errors import InputError, quote, whole_number
from evomind.core.tables import (
    Columns,
    Header,
    TableFormat,
    column_name,
    plain_number,
    read_rows,
    why_a_row,
)
from evomind.core.textfile import PathLike, read_text
from evomind.games.rules import Game

MAX_HISTORY_BYTES = 1_000_000

#: Names for each thing in a table. Where several columns fit, the earliest pattern decides.
_NAMES = {
    "black": [r"\b(blacks?|bulls?|strikes?|reds?|exact)\b|^스트라이크$"],
    "white": [r"\b(whites?|cows?|balls?|partial)\b|^볼$"],
    "outs": [r"^(outs?|아웃)$"],
    "feedback": [
        r"^(feedback|result|response|결과)s?( ?#)?$",
        r"^(score|answer|clue|hint|pattern|mark|colou?r)s?$",
    ],
    "guess": [
        r"^(peg ?#?[0-9]+)$",
        r"^((my |your )?guess(es)?|추측)$",
        r"^(my |your )?(code|combination|word)$",
        r"^(guess ?#|g)$",
    ],
}
#: The initials of a black and a white in each notation.
_INITIALS = ("bw", "rw", "sb", "ab", "bc", "xo")

_log = logging.getLogger(__name__)


def read_history(game: Game, path: PathLike) -> list[WrittenTurn]:
    """The turns in a file."""
    turns = parse_history(game, read_text(path, MAX_HISTORY_BYTES), f"{path}, ")
    if not turns:
        _log.warning("%s holds no turns.", path)
    return turns


def parse_history(game: Game, text: str, source: str = "") -> list[WrittenTurn]:
    """The turns in the text of a file. Errors start with `source` and the line."""
    form = TableFormat(
        functools.partial(_find_columns, game),
        functools.partial(_is_turn, game),
        delimiters=",;\t| ",
        is_mixed=True,
        symbols=game.symbols,
    )
    turns: list[WrittenTurn] = []
    for number, line, header, cells in read_rows(text, form):
        place = f"{source}line {number}"
        try:
            check_turn_count(len(turns) + 1)
            turn = _parse_row(game, line, header, cells) if header else parse_turn(game, line)
        except InputError as error:
            raise InputError(f"{place}: {error}{why_a_row(cells)}") from None
        turns.append(turn._replace(place=place))
    return turns


def _is_turn(game: Game, line: str) -> bool:
    try:
        return bool(parse_turn(game, line))
    except InputError:
        return False


def _find_columns(game: Game, cells: Sequence[str]) -> Columns | None:
    names = list(map(column_name, cells))
    columns: dict[str, list[int]] = {}
    for role, patterns in _NAMES.items():
        free = [at for at in range(len(names)) if not any(at in each for each in columns.values())]
        fitting = ([at for at in free if re.search(pattern, names[at])] for pattern in patterns)
        if found := next(filter(None, fitting), None):
            columns[role] = found
    if "guess" not in columns:
        return None
    columns = _with_initials(game, names, columns)
    black, white = (len(columns.get(role, ())) for role in ("black", "white"))
    if game.counts_pegs and black == 1 and (white == 1 or not (white or game.whites)):
        return {role: found for role, found in columns.items() if role != "feedback"}
    if "feedback" in columns and not black:
        return {"guess": columns["guess"], "feedback": columns["feedback"][:1]}
    return None


def _with_initials(
    game: Game, names: Sequence[str], columns: dict[str, list[int]]
) -> dict[str, list[int]]:
    """Add the columns that a header names by their initials, if only one notation fits."""
    roles = ("black", "white") if game.whites else ("black",)
    missing = [(place, role) for place, role in enumerate(roles) if role not in columns]
    fitting = {
        tuple(names.index(initials[place]) for place, _ in missing)
        for initials in _INITIALS
        if all(names.count(initials[place]) == 1 for place, _ in missing)
    }
    if not game.whites and len(fitting) > 1:  # S beside B, or A beside B
        fitting -= {(names.index("b"),)} if "b" in names else set()
    if len(fitting) == 1:
        found = zip(missing, fitting.pop(), strict=True)
        columns = columns | {role: [column] for (_, role), column in found}
    if "black" in columns and names[columns["black"][0]].startswith("s") and "o" in names:
        return {"outs": [names.index("o")]} | columns
    return columns


def _parse_row(game: Game, line: str, header: Header, cells: Sequence[str]) -> WrittenTurn:
    last_needed = max(max(found) for role, found in header.columns.items() if role != "outs")
    if any(cells[len(header.names) :]) or len(cells) <= last_needed:
        return _parse_ragged_row(game, line, header)
    found = {
        role: [cells[column] for column in columns if column < len(cells)]
        for role, columns in header.columns.items()
    }
    guess = " ".join(map(plain_number, found["guess"]))
    if "feedback" in found:
        return make_turn(game, guess, found["feedback"][0])
    counts = [_count(found.get(role, ["0"])[0]) for role in ("black", "white")]
    turn = make_turn(game, guess, counts)
    # Spelled in the header's notation, the counts also tell what a lone B means in other turns.
    name = column_name(header.names[header.columns["black"][0]])
    if any(outs := found.get("outs", [])):
        out_count = whole_number("the outs", _count(outs[0]), 0, game.pegs)
        return turn._replace(feedback="{}S {}B {}O".format(*counts, out_count))
    if re.search(r"^s$|strike|스트라이크", name):
        return turn._replace(feedback="{}S {}B".format(*counts))
    return turn._replace(feedback="{}A {}B".format(*counts)) if name == "a" else turn


def _parse_ragged_row(game: Game, line: str, header: Header) -> WrittenTurn:
    """A row that ignores the columns is read as free text, unless their order matters."""
    black, white = (header.columns.get(role, ()) for role in ("black", "white"))
    if black and white and white[0] < black[0]:
        raise InputError(f"{quote(line)} does not have the header's {len(header.names)} columns")
    return parse_turn(game, line)


def _count(cell: str) -> int | str:
    text = plain_number(cell)
    return int(text) if text.isdecimal() and len(text) < 10 else text
