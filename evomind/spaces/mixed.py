"""A space of named genes of different kinds."""

import ast
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from evomind.core.arrays import Genes
from evomind.core.errors import InputError, quote, whole_number
from evomind.core.fingerprint import stable_repr
from evomind.spaces.box import CHOICE, FORM, HIGH, LOW, Box, Integers, Reals
from evomind.spaces.space import MAX_WIDE_LENGTH


class Mixed(Box):
    """Named genes: whole numbers, real ones and choices. A function gets a code as a dict.

    Operators and algorithms see a row of numbers in the order of the names, in which a choice is
    its place in its list.

    Args:
        **genes: For each name an `Integers`, a `Reals` or a list of choices. One with a `length`
            above 1 gives a list.

    Example:
        >>> evomind.Mixed(layers=evomind.Integers(1, 4), kind=["a", "b"]).length
        2
    """

    parts: dict[str, Any]

    def __init__(self, /, **genes: Integers | Reals | Sequence[Any]) -> None:
        if not genes:
            raise InputError("Mixed needs named genes, as in Mixed(layers=Integers(1, 4))")
        parts = {name: _read_part(name, part) for name, part in genes.items()}
        table = np.concatenate([_rows_of(part) for part in parts.values()])
        whole_number("length", len(table), 1, MAX_WIDE_LENGTH)
        super().__init__(table[:, LOW], table[:, HIGH], table[:, FORM])
        vars(self)["parts"] = parts

    def listed(self, genes: Genes) -> list[Any]:
        columns, first = [], 0
        for part in self.parts.values():
            if isinstance(part, list):
                columns.append([part[int(gene)] for gene in genes[:, first].tolist()])
            else:
                places = first if part.length == 1 else slice(first, first + part.length)
                columns.append(genes[:, places].astype(part.wide).tolist())
            first += 1 if isinstance(part, list) else part.length
        return [dict(zip(self.parts, row, strict=True)) for row in zip(*columns, strict=True)]

    def reported(self, code: Genes) -> Any:
        """A choice that no literal spells, such as a class, stands as its name."""
        return {name: _literal(gene) for name, gene in self.listed(code[None])[0].items()}

    def checked(self, codes: Any) -> Genes:
        if isinstance(codes, Sequence):
            codes = [self._numbers(code) if isinstance(code, Mapping) else code for code in codes]
        return super().checked(codes)

    def _numbers(self, code: Mapping[str, Any]) -> list[Any]:
        if set(code) != set(self.parts):
            raise InputError(f"the code {quote(code)} must have the genes {', '.join(self.parts)}")
        row = list[Any]()
        for name, part in self.parts.items():
            if not isinstance(part, list):
                row += np.ravel(np.array(code[name], object)).tolist()
            elif (gene := repr(_literal(code[name]))) in (known := _spelled(part)):
                row.append(known.index(gene))
            else:
                raise InputError(f"{name} is one of {quote(part)}, not {quote(code[name])}")
        return row

    def __repr__(self) -> str:
        parts = (
            f"{name}={stable_repr(part) if isinstance(part, list) else repr(part)}"
            for name, part in self.parts.items()
        )
        return f"Mixed({', '.join(parts)})"


def _read_part(name: str, part: Any) -> Any:
    if isinstance(part, Integers | Reals):
        return part
    if isinstance(part, tuple) and [type(each) in (int, float) for each in part] == [True, True]:
        kind = "Integers" if all(type(each) is int for each in part) else "Reals"
        raise InputError(f"write {name}={kind}{part} for a range, or {list(part)} for two choices")
    if not isinstance(part, list | tuple | range | np.ndarray) or not 0 < len(part) <= 100_000:
        raise InputError(
            f"{name} must be an Integers, a Reals or a list of 1 to 100,000 choices, "
            f"not {quote(part)}"
        )
    return [each.item() if isinstance(each, np.generic) else each for each in part]


def _rows_of(part: Any) -> Any:
    return [[0, len(part) - 1, 0, 0, CHOICE]] if isinstance(part, list) else part.table


def _spelled(choices: list[Any]) -> list[str]:
    return [repr(_literal(choice)) for choice in choices]


def _literal(choice: Any) -> Any:
    try:
        return ast.literal_eval(repr(choice))
    except (ValueError, SyntaxError):
        return getattr(choice, "__name__", None) or stable_repr(choice)
