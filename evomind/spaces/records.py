"""The form in which a compiled function gets a code: named genes are a NumPy record."""

from typing import Any

import numpy as np

from evomind.core.arrays import Floats, Genes, Integers
from evomind.core.errors import InputError, quote
from evomind.core.structs import Struct, struct
from evomind.spaces.mixed import Mixed

_REAL, _WHOLE = -1, -2


@struct
class PlainForm(Struct):
    """A code stays the array that it is."""

    def of(self, code: Genes) -> Any:
        """What the function gets."""
        return code


@struct
class RecordForm(Struct):
    """A record with a field for each name. All are made of whole words, of eight bytes."""

    record: Genes
    words: Integers  #: the record's memory
    reals: Floats  #: the same
    #: For each gene: its first word, its words, and where its choices start or else its kind.
    layout: Integers
    choices: Integers

    def __init__(self, space: Mixed) -> None:
        fields, layout, choices, word = list[Any](), list[Any](), list[int](), 0
        for name, part in space.parts.items():
            if isinstance(part, list):
                table = _as_array(name, part)
                fields.append((name, table.dtype, table.shape[1:]))
                layout.append((word, width := table.nbytes // len(table) // 8, len(choices)))
                choices += table.ravel().view(np.int64).tolist()
            else:
                width, kind = part.length, _REAL if part.wide.kind == "f" else _WHOLE
                fields.append((name, part.wide, (width,) if width > 1 else ()))
                layout += [(word + gene, 1, kind) for gene in range(width)]
            word += width
        record = np.zeros(1, fields)
        views = {"words": record.view(np.int64), "reals": record.view(np.float64)}
        super().__init__(
            record=record, layout=np.array(layout), choices=np.array(choices, np.int64), **views
        )

    def of(self, code: Genes) -> Any:
        """What the function gets."""
        for place in range(len(code)):
            first, width, start = self.layout[place]
            if start == _REAL:
                self.reals[first] = code[place]
            elif start == _WHOLE:
                self.words[first] = code[place]
            else:
                for word in range(width):
                    self.words[first + word] = self.choices[start + int(code[place]) * width + word]
        return self.record[0]


def _as_array(name: str, choices: list[Any]) -> Any:
    if all(isinstance(choice, str) for choice in choices):
        return np.array(choices, f"U{max(map(len, choices)) // 2 * 2 + 2}")
    if all(isinstance(choice, int) and abs(choice) < 2**63 for choice in choices):
        return np.array(choices, np.int64)
    if all(isinstance(choice, int | float) for choice in choices):
        return np.array(choices, np.float64)
    raise InputError(
        f"compiled code takes choices that are all numbers or all text, not {name}="
        f"{quote(choices)}; remove the decorator"
    )
