"""The codes that a search moves among, and the check that a user's codes are among them."""

import itertools
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from evomind.core.arrays import Genes, Words
from evomind.core.errors import InputError, quote, whole_number
from evomind.core.members import allocating_method, kernel_method, lean
from evomind.core.randomness import GOLDEN_GAMMA, mix, randomize_code, scale_word
from evomind.core.structs import bind

MAX_LENGTH = 10_000
MAX_WIDE_LENGTH = 100_000  #: of the other kinds of space
MAX_VALUES = 256
MAX_POPULATION = 100_000
#: In one population, at a byte a gene. A generation holds about three populations.
MAX_GENES = 200_000_000

_LONGEST_NAME = 50


@dataclass(frozen=True, eq=False)
class Space:
    """All codes of `length` genes, each a whole number from 0 to `values - 1`.

    The values are symbols, whose order means nothing. The other spaces are subclasses.

    Attributes:
        length: The genes in a code.
        values: How many values a gene can take.
        distinct: Whether a code may hold each value only once.
    """

    length: int
    values: int
    distinct: bool = False

    #: The type that searches keep genes in, and the one that users' code gets, which cannot wrap.
    dtype: ClassVar[Any] = np.dtype(np.uint8)
    wide: ClassVar[Any] = np.dtype(np.int64)

    def __post_init__(self) -> None:
        vars(self).update(  # the dataclass is frozen
            length=whole_number("length", self.length, 1, MAX_LENGTH),
            values=whole_number("values", self.values, 1, MAX_VALUES),
        )
        if self.distinct not in (True, False):
            raise InputError(f"distinct must be True or False, not {quote(self.distinct)}")
        if self.distinct and self.length > self.values:
            raise InputError(
                f"{self.length} distinct genes need at least {self.length} values, "
                f"not {self.values}"
            )

    @property
    def traits(self) -> set[str]:
        """What a part's `fits` may ask for: `symbols`, `permutation`, `bounded` and `real`."""
        is_permutation = self.distinct and self.length == self.values > 1
        return {"symbols", "permutation"} if is_permutation else {"symbols"}

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and (other is self or repr(other) == repr(self))

    def __hash__(self) -> int:
        return self.length

    def __str__(self) -> str:
        text = repr(self)
        return text if len(text) <= _LONGEST_NAME else f"{type(self).__name__}({self.length} genes)"

    def check_population(self, count: int) -> None:
        """Refuse a population that is too large for memory."""
        if count * self.length > (most := MAX_GENES // self.dtype.itemsize):
            raise InputError(
                f"a population of {count:,} codes of {self.length:,} genes is too large for "
                f"memory: the limit is {most:,} genes, or {most // self.length:,} codes"
            )

    def bound(self) -> Any:
        """The space as one search's kernels take it, which alone has the next three methods."""
        return bind(self, {**vars(self), "seen": np.zeros(self.values, np.bool_)})

    @kernel_method
    def randomize(self, genes: Genes, state: Words) -> None:
        """Overwrite every row with a uniformly random legal code."""
        values = self.values
        if self.distinct:
            for row in range(len(genes)):
                randomize_code(genes, row, values, False, state)
            return
        counter, cells = state[0], genes.flat  # one loop, which vectorizes
        for cell in range(genes.size):
            counter += GOLDEN_GAMMA
            cells[cell] = scale_word(mix(counter), values)
        state[0] = counter

    @allocating_method
    def diversity(self, genes: Genes) -> float:
        """The chance that two random rows differ at a random gene."""
        count, length = genes.shape
        copies, agreeing = np.zeros((length, self.values), np.int32), 0
        for row in range(count):
            for place in range(length):
                agreeing += int(copies[place, genes[row, place]])
                copies[place, genes[row, place]] += 1
        pairs = length * count * (count - 1) / 2
        return float(1 - agreeing / pairs) if pairs else 0.0

    @lean
    def holds(self: Any, code: Any) -> bool:
        """Whether a row of `length` numbers from a user's compiled code is legal."""
        faults, values, seen = 0, self.values, self.seen
        for place in range(len(code)):
            gene = code[place]
            faults |= int(gene < 0) | int(gene >= values) | int(gene != np.int64(gene))
        if self.distinct and not faults:
            for gene in code:
                faults, seen[int(gene)] = faults | int(seen[int(gene)]), True
            for gene in code:
                seen[int(gene)] = False
        return not faults

    def listed(self, genes: Genes) -> list[Any]:
        """The codes as a plain function gets them."""
        return genes.tolist()  # type: ignore[no-any-return]

    def reported(self, code: Genes) -> Any:
        """One code as results show it."""
        return tuple(code.tolist())

    def clipped(self, codes: Any) -> Any:
        """The codes of an operator that knows no bounds, with each number moved within its own."""
        return codes

    def checked(self, codes: Any) -> Genes:
        """A matrix or a list of codes as new genes. Kernels check nothing, so this does."""
        genes = codes if isinstance(codes, np.ndarray) else self._as_matrix(codes)
        if genes is None or not self._holds_all(genes):
            raise self._explain(codes.tolist() if isinstance(codes, np.ndarray) else codes)
        return np.array(genes, self.dtype, order="C")

    def _as_matrix(self, codes: Sequence[Any]) -> Genes | None:
        try:
            if set(map(len, codes)) != {self.length}:
                return None
            flat = bytearray(itertools.chain.from_iterable(codes))
        except (TypeError, ValueError):
            return None
        return np.frombuffer(flat, np.uint8).reshape(len(codes), self.length)

    def _holds_all(self, genes: Any) -> bool:
        if genes.shape[1:] != (self.length,) or genes.dtype.kind not in "iub" or not len(genes):
            return False
        if int(genes.max()) >= self.values or (genes.dtype.kind == "i" and genes.min() < 0):
            return False
        return not self.distinct or bool(np.diff(np.sort(genes)).all())

    def _explain(self, codes: Any) -> InputError:
        """The slow path, which finds the culprit and says what is wrong with it."""
        for code in codes if isinstance(codes, Sequence) else ():
            if isinstance(code, Sequence | np.ndarray) and (fault := self._fault(list(code))):
                return InputError(f"the code {quote(list(code))} {fault}")
        return InputError(f"codes must be one or more rows of {self.length} {self._genes_in_words}")

    @property
    def _genes_in_words(self) -> str:
        return "numbers" if self.dtype.kind == "f" else "whole numbers"

    def _fault(self, code: list[Any]) -> str | None:
        for gene in code:
            if not isinstance(gene, int | np.integer) or not 0 <= gene < self.values:
                return f"holds {quote(gene)}; genes are whole numbers from 0 to {self.values - 1}"
        if len(code) != self.length:
            return f"has {len(code)} genes, not {self.length}"
        if self.distinct and len(set(code)) < len(code):
            twice = next(gene for gene, copies in Counter(code).items() if copies > 1)
            return f"repeats {twice}, but each value may occur only once"
        return None
