"""The punch card: a column for each feedback, and a row for each decision, breadth first."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from evomind.baselines.board import board_feedbacks
from evomind.baselines.files.spelling import Speller, spell_code, spell_feedback
from evomind.baselines.strategy import MAX_STRATEGY_TURNS, Step, Strategy, branches, strategy_board
from evomind.core.errors import InputError, quote
from evomind.core.parsing import naming
from evomind.games.rules import Code, Feedback

_WORD = re.compile(r"""[^\s,;|"']+""")
_NUMBER = re.compile("[0-9]{1,9}")
_REMARK = re.compile(r"""[\s"']*(#|\w+\s*=)""")  # such as the last line, cpu=0.8s
_TITLE_LINES = 20


class _Row(NamedTuple):
    line: int
    guess: Code
    cells: dict[Feedback, Code | int]


def punch_card_lines(strategy: Strategy) -> Iterator[str]:
    """The lines of a strategy's punch card."""
    board, pegs = strategy_board(strategy.game), strategy.game.pegs
    columns = sorted(board_feedbacks(strategy.game))
    yield " ".join([" " * (pegs + 6), *(spell_feedback(column, pegs) for column in columns)])
    rows = [(strategy.root, np.arange(strategy.game.size), 1)]
    for number, (step, possible, turn) in enumerate(rows):  # the list grows as we go
        cells = dict.fromkeys(columns, "-" * pegs)
        for feedback, reply, part in branches(board, step, possible):
            if reply is not None and reply.replies:
                cells[feedback] = f">{len(rows):03}"
                rows.append((reply, part, turn + 1))
            else:
                cells[feedback] = spell_code((reply or step).guess)
        yield " ".join([f"{number:03}", str(turn), spell_code(step.guess), *cells.values()])


def find_header(text: str) -> int | None:
    """The index of the line that lists the feedbacks, if `text` is a punch card."""
    for index, line in enumerate(text.split("\n", _TITLE_LINES)[:_TITLE_LINES]):
        words = _WORD.findall(line[:10_000].upper())
        if len(words) > 1 and not "".join(words).strip("XO-") and "X" in words[-1]:
            return index
    return None


def parse_punch_card(text: str, header: int, speller: Speller) -> Step:
    """The first step of the strategy on a card whose feedbacks are on line `header`, from 0."""
    columns: list[Feedback] = []
    rows: dict[int, _Row] = {}
    for line, content in enumerate(text.split("\n")[header:], header + 1):
        words = _WORD.findall(content)
        if not words or _REMARK.match(content):
            continue
        with naming(f"line {line}"):
            if columns:
                _add_row(rows, line, words, columns, speller)
            else:
                columns = _read_header(words, speller)
    if 0 not in rows:
        raise InputError("row 000, the first guess, is missing; the file may be truncated")
    return _link(rows, 0, [], {})[0]


def _read_header(words: list[str], speller: Speller) -> list[Feedback]:
    columns = [speller.feedback(word) for word in words]
    if len(set(columns)) < len(columns):
        raise InputError("the header lists a feedback twice")
    return columns


def _add_row(
    rows: dict[int, _Row], line: int, words: list[str], columns: list[Feedback], speller: Speller
) -> None:
    if len(words) != 3 + len(columns):
        raise InputError(
            f"a row has a number, a turn, a guess and {len(columns)} cells, but this one has "
            f"{len(words)} words{'; the file may be truncated' * (len(words) < 3 + len(columns))}"
        )
    number, _ = _number(words[0]), _number(words[1])
    if number in rows:
        raise InputError(f"row {number:03} is already on line {rows[number].line}")
    cells: dict[Feedback, Code | int] = {}
    for feedback, word in zip(columns, words[3:], strict=True):
        if word.strip("-"):
            cells[feedback] = _number(word[1:]) if word[0] == ">" else speller.code(word)
    if not words[-1].strip("-") and len(words[-1]) < speller.pegs:
        raise InputError("the last cell is cut short; the file may be truncated")
    rows[number] = _Row(line, speller.code(words[2]), cells)


def _number(word: str) -> int:
    if not _NUMBER.fullmatch(word):
        raise InputError(f"{quote(word)} is not a row or turn number")
    return int(word)


def _link(
    rows: dict[int, _Row], number: int, path: list[int], linked: dict[int, tuple[Step, int]]
) -> tuple[Step, int]:
    """A row as a step, and the most turns that it takes. Each row is linked once."""
    row, replies, height = rows[number], {}, 1
    path = [*path, number]
    for feedback, cell in row.cells.items():
        if isinstance(cell, int):
            where = f"line {row.line}: row {number:03} refers to row {cell:03}"
            if cell not in rows:
                raise InputError(f"{where}, which is missing; the file may be truncated")
            if cell in path:
                raise InputError(f"{where}, which leads back to it: a circular reference")
            if cell not in linked and len(path) < MAX_STRATEGY_TURNS:
                linked[cell] = _link(rows, cell, path, linked)
            if cell not in linked or len(path) + linked[cell][1] > MAX_STRATEGY_TURNS:
                raise InputError(f"{where}, past the limit of {MAX_STRATEGY_TURNS} turns")
        reply, below = linked[cell] if isinstance(cell, int) else (Step(cell, {}), 1)
        if feedback.black < len(row.guess):
            replies[feedback], height = reply, max(height, 1 + below)
    return Step(row.guess, replies), height
