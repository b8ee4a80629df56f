"""Spaces in which each gene has bounds of its own: whole numbers and real ones."""

import math
import numbers
from collections.abc import Sequence
from typing import Any, ClassVar

import numpy as np

from evomind.core.arrays import Floats, Genes, Words
from evomind.core.errors import InputError, quote, whole_number
from evomind.core.jit import kernel_part
from evomind.core.members import kernel_method, lean
from evomind.core.randomness import random_share
from evomind.core.structs import bind
from evomind.spaces.space import MAX_WIDE_LENGTH, Space

#: The columns of a box's table, which has a row for each gene. Operators work on a gene's scale,
#: which starts at `START`: that of its logarithm, or else its own.
LOW, HIGH, START, WIDTH, FORM = range(5)
#: The forms of a gene. A choice is a whole number whose order means nothing.
REAL, LOGARITHMIC, WHOLE, CHOICE = range(4)

MAX_WHOLE = 10**15
MAX_REAL = 1e150  # so that its square is finite

Bounds = float | Sequence[float] | Floats


class Box(Space):
    """All codes whose genes lie between their bounds."""

    dtype: ClassVar[Any] = np.dtype(np.float64)
    wide: ClassVar[Any] = dtype

    table: Floats
    low: Genes
    high: Genes

    def __init__(self, low: Any, high: Any, forms: Any) -> None:
        table = np.empty((len(low), 5))
        table[:, LOW], table[:, HIGH], table[:, FORM] = low, high, forms
        # The half steps give the two end values the same share as the others.
        ends = table[:, [LOW, HIGH]] + np.outer(table[:, FORM] >= WHOLE, [-0.5, 0.5])
        np.log(ends, out=ends, where=table[:, [FORM]] == LOGARITHMIC)
        table[:, START], table[:, WIDTH] = ends[:, 0], ends[:, 1] - ends[:, 0]
        low, high = table[:, LOW].astype(self.wide), table[:, HIGH].astype(self.wide)
        for array in (low, high):
            array.flags.writeable = False
        vars(self).update(length=len(low), distinct=False, table=table, low=low, high=high)

    @property
    def values(self) -> int:
        raise AttributeError(f"{self} has no `values`; its genes go from `low` to `high`")

    @property
    def traits(self) -> set[str]:
        return {"bounded"} | ({"real"} if self.table[:, FORM].max() < WHOLE else set())

    def bound(self) -> Any:
        names = "length", "distinct", "table", "low", "high"
        # As a plain box, so that kernels are not compiled again for each subclass.
        bound = bind(object.__new__(Box), {name: getattr(self, name) for name in names})
        bound.subject = self
        return bound

    @kernel_method
    def randomize(self, genes: Genes, state: Words) -> None:
        table = self.table
        for row in range(len(genes)):
            for place in range(len(table)):
                genes[row, place] = random_gene(table, place, state)

    @kernel_method
    def diversity(self, genes: Genes) -> float:
        """The genes' mean standard deviation, as a share of that in random codes."""
        table, count, total = self.table, len(genes), 0.0
        for place in range(len(table)):
            origin, gaps, squares = scaled(table, place, genes[0, place]), 0.0, 0.0
            for row in range(count):
                gap = scaled(table, place, genes[row, place]) - origin
                gaps, squares = gaps + gap, squares + gap * gap
            squares -= gaps * gaps / count
            if squares > 0:
                total += math.sqrt(12 * squares / (count - 1)) / table[place, WIDTH]
        return min(total / len(table), 1.0)

    @lean
    def holds(self, code: Any) -> bool:
        table, is_legal = self.table, True
        for place in range(len(code)):
            gene = code[place]
            is_legal &= table[place, LOW] <= gene <= table[place, HIGH]
            is_legal &= table[place, FORM] < WHOLE or gene == np.floor(gene)
        return is_legal

    def clipped(self, codes: Any) -> Any:
        genes = self._as_matrix(codes)
        if genes is None or np.isnan(genes).any():
            return codes
        genes = np.where(self.table[:, FORM] >= WHOLE, np.rint(genes), genes)
        return np.clip(genes, self.low, self.high).astype(self.dtype)

    def _as_matrix(self, codes: Sequence[Any]) -> Genes | None:
        try:
            genes = np.array(codes)
        except ValueError:
            return None
        return genes if genes.shape[1:] == (self.length,) and genes.dtype.kind in "iubf" else None

    def _holds_all(self, genes: Any) -> bool:
        if genes.shape[1:] != (self.length,) or genes.dtype.kind not in "iubf" or not len(genes):
            return False
        whole = genes[:, self.table[:, FORM] >= WHOLE]
        return bool(((self.low <= genes) & (genes <= self.high)).all() and not (whole % 1).any())

    def _fault(self, code: list[Any]) -> str | None:
        if len(code) != self.length:
            return f"has {len(code)} genes, not {self.length}"
        for place, (gene, row) in enumerate(zip(code, self.table.tolist(), strict=True)):
            low, high, is_whole = row[LOW], row[HIGH], row[FORM] >= WHOLE
            is_number = isinstance(gene, numbers.Real)
            if not is_number or not low <= gene <= high or (is_whole and gene % 1):
                kind = "whole number" if is_whole else "number"
                return (
                    f"holds {quote(gene)} as gene {place}, "
                    f"which is a {kind} from {low:.16g} to {high:.16g}"
                )
        return None

    def _spelled(self) -> str:
        """The arguments that give these bounds."""
        low, high = (
            end[0].item() if (end == end[0]).all() else end.tolist()
            for end in (self.low, self.high)
        )
        is_implied = self.length == 1 or list in (type(low), type(high))
        return f"{low}, {high}" + ("" if is_implied else f", length={self.length}")


class Integers(Box):
    """Codes of whole numbers in which order matters, so that operators take small steps.

    Args:
        low: The least value of every gene, or a list with that of each.
        high: The greatest, likewise.
        length: The genes in a code. By default, as many as a list has, or else one.

    Attributes:
        low: An array with each gene's least value.
        high: An array with each gene's greatest value.

    Example:
        >>> evomind.Integers([0, 0, 1], [3, 1, 9]).length
        3
    """

    dtype: ClassVar[Any] = np.dtype(np.int64)
    wide: ClassVar[Any] = dtype

    def __init__(self, low: Bounds, high: Bounds, length: int | None = None) -> None:
        ends = _read_bounds(low, high, length, MAX_WHOLE)
        if len(fractions := ends[ends % 1 != 0]):
            raise InputError(f"Integers has whole bounds, not {fractions[0]}; use Reals")
        super().__init__(ends[0], ends[1], WHOLE)

    def __repr__(self) -> str:
        return f"Integers({self._spelled()})"


class Reals(Box):
    """Codes of real numbers.

    Args:
        low: The least value of every gene, or a list with that of each.
        high: The greatest, likewise.
        length: The genes in a code. By default, as many as a list has, or else one.
        log: Whether to search on a logarithmic scale, on which each decade gets an equal share.

    Attributes:
        low: An array with each gene's least value.
        high: An array with each gene's greatest value.

    Example:
        >>> evomind.Reals(-5.12, 5.12, length=10)
        Reals(-5.12, 5.12, length=10)
    """

    def __init__(
        self, low: Bounds, high: Bounds, length: int | None = None, *, log: bool = False
    ) -> None:
        ends = _read_bounds(low, high, length, MAX_REAL)
        if log not in (True, False):
            raise InputError(f"log must be True or False, not {quote(log)}")
        if log and ends.min() <= 0:
            raise InputError(f"log=True needs bounds above 0, not {ends.min():g}")
        super().__init__(ends[0], ends[1], LOGARITHMIC if log else REAL)

    def __repr__(self) -> str:
        return f"Reals({self._spelled()}{', log=True' * int(self.table[0, FORM])})"


def _read_bounds(low: Bounds, high: Bounds, length: int | None, limit: float) -> Floats:
    """A row of lower bounds, and one of upper bounds."""
    sizes = {} if length is None else {"length": length}
    for name, given in (("low", low), ("high", high)):
        is_list = isinstance(given, list | tuple | range) or np.ndim(given) > 0
        listed: Any = given if is_list else [given]
        for end in listed:
            if not isinstance(end, numbers.Real) or not abs(end) <= limit:  # type: ignore[operator]
                raise InputError(
                    f"{name} must be a number from {-limit:g} to {limit:g}, or a list of such, "
                    f"not {quote(end)}"
                )
        sizes |= {name: len(listed)} if is_list else {}
    counts = {whole_number("length", size, 1, MAX_WIDE_LENGTH) for size in sizes.values()}
    if len(counts) > 1:
        told = " and ".join(f"{size:,} by {name}" for name, size in sizes.items())
        raise InputError(f"the number of genes is {told}; make them agree")
    ends = np.empty((2, max(counts, default=1)))
    ends[0], ends[1] = low, high
    if len(wrong := np.flatnonzero(ends[0] > ends[1])):
        place = wrong[0]
        raise InputError(f"gene {place} has low={ends[0, place]:g} above high={ends[1, place]:g}")
    return ends


@kernel_part
def scaled(table: Floats, place: int, gene: float) -> float:
    """Where a gene stands on its scale."""
    return math.log(gene) if table[place, FORM] == LOGARITHMIC else float(gene)


@kernel_part
def gene_at(table: Floats, place: int, position: float) -> float:
    """The legal gene that is nearest to a position on its scale."""
    if table[place, FORM] == LOGARITHMIC:
        position = math.exp(position)
    elif table[place, FORM] != REAL:
        position = np.rint(position)
    return float(min(max(position, table[place, LOW]), table[place, HIGH]))


@kernel_part
def random_gene(table: Floats, place: int, state: Words) -> float:
    """A gene that is uniform on its scale."""
    return gene_at(table, place, table[place, START] + table[place, WIDTH] * random_share(state))
