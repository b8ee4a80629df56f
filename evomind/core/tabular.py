"""The one table, as text, HTML, Markdown and a frame, and the records that print as tables."""

import html
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Self

from evomind.core.formatting import number, precision
from evomind.core.wrapping import one_line, wrap

if TYPE_CHECKING:
    import pandas as pd

Row = Mapping[str, Any]

_GAP, _NARROWEST_TEXT, _WIDEST_HEADER, _PROSE_WIDTH, _UNBOUNDED = 2, 16, 21, 80, 100_000
_MARKDOWN_SPECIAL = re.compile(r"[\\`*_\[\]<>|$&~#!]")


class Cell(str):
    """A cell's text, with the value behind it."""

    value: Any
    bold: bool

    def __new__(cls, text: str, value: Any = None, *, bold: bool = False) -> Self:
        cell = super().__new__(cls, text)
        cell.value, cell.bold = value, bold
        return cell


def is_bold(cell: str) -> bool:
    """Whether a cell is to stand out."""
    return isinstance(cell, Cell) and cell.bold


def cells_of(values: Sequence[Any]) -> list[str]:
    """A column of any values, with one precision for its numbers."""
    numeric = [isinstance(each, int | float) and not isinstance(each, bool) for each in values]
    spec = precision(each for each, is_number in zip(values, numeric, strict=True) if is_number)
    return [
        Cell(number(each, spec) if is_number or each is None else str(each), each)
        for each, is_number in zip(values, numeric, strict=True)
    ]


@dataclass(frozen=True)
class Table:
    """Cells as they are to be read. Every output shows these, so no two can disagree."""

    caption: str
    headers: Sequence[str]
    rows: Sequence[Sequence[str]]
    left: Collection[int] = (0,)  #: the columns that are not right-aligned
    keys: int = 1  #: how many of the first columns say what a row is about
    notes: Sequence[str] = ()  #: sentences that stand below

    def as_text(self, width: int | None = None, *, bold: bool = False) -> str:
        """Plain text, or with `bold` text for a terminal.

        Within a `width`, text is wrapped, and the columns that do not fit go into a table below.
        A number is never broken.
        """
        prose = min(width or _PROSE_WIDTH, _PROSE_WIDTH)
        blocks = (block._lines(bold) for block in self.blocks(width or _UNBOUNDED))
        notes = "\n".join(wrap(note, prose) for note in self.notes)
        return "\n\n".join(filter(None, [wrap(self.caption, width or _UNBOUNDED), *blocks, notes]))

    def as_html(self) -> str:
        """A `table` element, and a paragraph for the notes."""

        def element(tag: str, place: int, cell: str) -> str:
            text = f"<strong>{html.escape(cell)}</strong>" if is_bold(cell) else html.escape(cell)
            classes = "left long" if len(cell) > 40 else "left"
            style = f' class="{classes}" style="text-align: left"' * (place in self.left)
            return f"<{tag}{style}>{text}</{tag}>"

        head, *body = (
            f"<tr>{''.join(element(tag, *each) for each in enumerate(row))}</tr>\n"
            for tag, row in [("th", self.headers), *(("td", row) for row in self.rows)]
        )
        notes = f'<p class="note">{html.escape(" ".join(self.notes))}</p>' * bool(self.notes)
        return (
            f"<table><caption>{html.escape(self.caption)}</caption>\n<thead>{head}</thead>"
            f"<tbody>{''.join(body)}</tbody></table>{notes}"
        )

    def as_markdown(self) -> str:
        """A GitHub-flavored table, under its caption."""
        rule = [":--" if place in self.left else "--:" for place in range(len(self.headers))]
        header, *rows = (list(map(_markdown, row)) for row in (self.headers, *self.rows))
        lines = "\n".join(f"| {' | '.join(row)} |" for row in (header, rule, *rows))
        parts = [f"**{_markdown(self.caption)}**", lines, _markdown(" ".join(self.notes))]
        return "\n\n".join(filter(None, parts)) + "\n"

    def to_frame(self) -> "pd.DataFrame":
        """A pandas frame of the values behind the cells."""
        import pandas as pd  # slow to import

        values = [[getattr(cell, "value", cell) for cell in row] for row in self.rows]
        return pd.DataFrame(values, columns=list(self.headers))

    def __str__(self) -> str:
        return self.as_text()

    def _repr_html_(self) -> str:
        # The classes keep Jupyter from reading dollar signs in a name as mathematics.
        return f'<div class="tex2jax_ignore mathjax_ignore">{self.as_html()}</div>'

    def blocks(self, width: int) -> Iterator["Table"]:
        """As many columns at a time as fit so many letters, each time after the keys.

        Their text is broken into lines, and an interval stays beside its mean.
        """
        wanted, least = [], []
        for place, (header, *cells) in enumerate(zip(self.headers, *self.rows, strict=True)):
            unbroken = max(map(_width, [*cells, *header.split(), ""]))
            least.append(min(unbroken, _NARROWEST_TEXT) if place in self.left else unbroken)
            wanted.append(max(unbroken, min(_width(header), _WIDEST_HEADER)))
        blocks = [keys := list(range(self.keys))]
        for place in range(self.keys, len(least)):
            block, pair = blocks[-1], "interval" in self.headers[place]
            if block != keys and sum(least[each] + _GAP for each in block) + least[place] > width:
                fits = (
                    sum(least[each] + _GAP for each in [*keys, place - 1]) + least[place] <= width
                )
                blocks.append([*keys, block.pop()] if pair and fits else keys)
            blocks[-1] = [*blocks[-1], place]
        for block in blocks:
            room = {place: least[place] for place in block}
            # The room to spare goes to the narrowest columns that want more, text before headers.
            for _ in range(width + _GAP - sum(each + _GAP for each in room.values())):
                if not (short := [place for place in block if room[place] < wanted[place]]):
                    break
                room[min(short, key=lambda place: (place not in self.left, room[place]))] += 1
            headers, *rows = (
                [_fitted(row[place], room[place]) for place in block]
                for row in (self.headers, *self.rows)
            )
            left = [position for position, place in enumerate(block) if place in self.left]
            yield Table(self.caption, headers, rows, left, self.keys)

    @property
    def width(self) -> int:
        """In letters, with the cells as they are."""
        return sum(self._sizes()) + _GAP * (len(self.headers) - 1)

    def _sizes(self) -> list[int]:
        columns = zip(self.headers, *self.rows, strict=True)
        return [max(_width(line) for cell in each for line in cell.split("\n")) for each in columns]

    def _lines(self, bold: bool) -> str:
        lines, sizes = [], self._sizes()
        for row in (self.headers, *self.rows):
            height, columns = max(cell.count("\n") for cell in row), []
            for place, cell in enumerate(row):
                blank = "\n" * (height - cell.count("\n"))
                parts = (blank + cell if row is self.headers else cell + blank).split("\n")
                look = sizes[place], place in self.left, bold and is_bold(cell)
                columns.append([_padded(part, *look) for part in parts])
            lines += [(" " * _GAP).join(line).rstrip() for line in zip(*columns, strict=True)]
            lines += ["-" * self.width] * (row is self.headers)
        return "\n".join(lines)


class Tabular:
    """Gives a record `to_frame()`, and shows its tables wherever it is printed or displayed."""

    @property
    def tables(self) -> Sequence[Table]:
        """What the terminal, `print` and a notebook show."""
        raise NotImplementedError

    def to_frame(self) -> "pd.DataFrame":
        """A tidy pandas frame, with a column for each figure and each setting that varies."""
        import pandas as pd  # slow to import

        return pd.DataFrame(list(self._rows()))

    def __str__(self) -> str:
        return "\n\n".join(map(str, self.tables)) or "(no results yet)"

    def _repr_html_(self) -> str:
        return "".join(table._repr_html_() for table in self.tables) or "(no results yet)"

    def _rows(self) -> Sequence[Row]:
        raise NotImplementedError


def _width(text: str) -> int:
    if text.isascii():
        return len(text)
    from rich.cells import cell_len  # some letters take two columns

    return cell_len(one_line(text))


def _fitted(cell: str, room: int) -> str:
    if _width(cell) > room:
        return wrap(cell, room)
    return cell if cell.isprintable() else one_line(cell)


def _padded(text: str, width: int, left: bool, bold: bool) -> str:
    space, shown = " " * (width - _width(text)), f"\x1b[1m{text}\x1b[0m" if bold else text
    return shown + space if left else space + shown


def _markdown(text: str) -> str:
    escaped = _MARKDOWN_SPECIAL.sub(r"\\\g<0>", one_line(text).strip())
    return f"**{escaped}**" if is_bold(text) else escaped
