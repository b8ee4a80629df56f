"""MAX-SAT, on a formula from a DIMACS CNF file."""

import functools
import re
import zlib
from typing import Any, NamedTuple

import numpy as np
from pydantic import Field

from evomind.core.arrays import Floats, Genes, Integers
from evomind.core.errors import InputError, quote
from evomind.core.members import kernel_method, lean
from evomind.core.textfile import read_text
from evomind.engine.coins import COINS, pop_head
from evomind.problems.hidden import FixedInstance
from evomind.spaces.space import MAX_LENGTH, Space

MAX_BYTES = 20_000_000

_FEWEST_TOGETHER = 8  # codes

_HEADER = re.compile(r"p\s+cnf\s+([0-9]{1,18})\s+([0-9]{1,18})", re.IGNORECASE)
_LITERAL = re.compile(r"[-+]?[0-9]{1,18}")


class Formula(NamedTuple):
    """Clauses, one after another."""

    variables: int
    literals: Integers  #: variables count from 1, and a minus sign negates
    ends: Integers  #: where each clause ends among the literals


def read_dimacs(path: str) -> Formula:
    """The formula in a file. A clause ends at a 0, on whichever line; SATLIB's files end at `%`."""
    variables, clauses, literals, ends = 0, 0, list[int](), list[int]()
    for place, text in enumerate(read_text(path, MAX_BYTES).split("\n"), 1):
        line, where = text.strip(), f"{path}, line {place}"
        if line.startswith("%"):
            break
        if not line or line[0] in "cC":
            continue
        if not variables:
            variables, clauses = _read_header(line, where)
            continue
        for word in line.split():
            if not _LITERAL.fullmatch(word) or abs(literal := int(word)) > variables:
                raise InputError(
                    f"{where}: {quote(word)} is no literal; those are whole numbers from "
                    f"-{variables} to {variables}, with spaces between them"
                )
            if literal:
                literals.append(literal)
            else:
                ends.append(len(literals))
    if not variables:
        raise InputError(f"{path} has no line `p cnf VARIABLES CLAUSES`")
    if len(literals) > (ends or [0])[-1]:  # the last 0 is often left out
        ends.append(len(literals))
    if len(ends) != clauses:
        raise InputError(
            f"{path} announces {clauses:,} clauses, but holds {len(ends):,}; each must end with 0"
        )
    return Formula(variables, np.array(literals, np.int64), np.array(ends, np.int64))


def _read_header(line: str, where: str) -> tuple[int, int]:
    if not (header := _HEADER.fullmatch(line)):
        weighted = "; weighted clauses are not read" * bool(re.match(r"(?i)p\s+wcnf|h\s", line))
        raise InputError(
            f"{where}: expected `p cnf VARIABLES CLAUSES` or a comment that starts with c, "
            f"not {quote(line)}{weighted}"
        )
    variables, clauses = map(int, header.groups())
    if not (1 <= variables <= MAX_LENGTH and clauses):
        raise InputError(f"{where}: a formula has 1 to {MAX_LENGTH:,} variables, and some clause")
    return variables, clauses


class MaxSat(FixedInstance):
    """Counts the clauses that a code satisfies. Gene 0 is variable 1, and the value 1 is true."""

    name = "maxsat"
    file: str = Field(description="a DIMACS CNF file")

    @functools.cached_property
    def _formula(self) -> Formula:
        return read_dimacs(self.file)

    @property
    def space(self) -> Space:
        return Space(self._formula.variables, 2)

    @property
    def best(self) -> float:
        return len(self._formula.ends)

    def identity(self) -> dict[str, Any]:
        checksum = zlib.crc32(np.concatenate(self._formula[1:]).astype("<i8").tobytes())
        return super().identity() | {"formula": f"{checksum:08x}"}

    def workspace(self, space: Space) -> dict[str, Any]:
        """The clauses that each value of each variable meets, and the state of all zeros."""
        variables, literals, ends = self._formula
        clauses = np.repeat(np.arange(len(ends), dtype=np.uint32), np.diff(ends, prepend=0))
        slots = 2 * (abs(literals) - 1) + (literals > 0)
        order = np.argsort(slots, kind="stable")
        supports = np.bincount(clauses[literals < 0], minlength=len(ends)).astype(np.int32)
        return {
            "slots": slots.astype(np.uint32),  # for each literal: twice its gene, plus its value
            "ends": ends,
            "holders": np.empty(2 * variables, np.uint64),  # for each slot, a bit for each code
            "clauses": clauses[order],
            "starts": np.searchsorted(slots[order], np.arange(2 * variables + 1)),
            "last": np.zeros(variables, space.dtype),
            "supports": supports,  # the true literals of each clause
            "met": int(np.count_nonzero(supports)),
        }

    @kernel_method
    def value(self: Any, genes: Genes, optimum: Genes, values: Floats) -> None:
        for first in range(0, len(genes), COINS):
            codes, counts = genes[first : first + COINS], values[first : first + COINS]
            if len(codes) < _FEWEST_TOGETHER:
                self._count_by_changes(codes, counts)
            else:
                self._count_together(codes, counts)

    @lean
    def _count_together(self: Any, genes: Genes, values: Floats) -> None:
        """Each clause is tested once, for up to 64 codes."""
        slots, holders, start = self.slots, self.holders, 0
        for place in range(genes.shape[1]):
            ones = np.uint64(0)
            for row in range(len(genes)):
                ones |= np.uint64(genes[row, place]) << np.uint64(row)
            holders[2 * place], holders[2 * place + 1] = ~ones, ones
        values.fill(len(self.ends))
        for end in self.ends:
            failing = ~np.uint64(0) >> np.uint64(COINS - len(genes))
            for slot in slots[start:end]:
                failing &= ~holders[slot]
            while failing:
                row, failing = pop_head(failing)
                values[row] -= 1
            start = end

    @lean
    def _count_by_changes(self: Any, genes: Genes, values: Floats) -> None:
        """Only the variables in which a code differs from the last one are worked through."""
        clauses, starts, last, supports = self.clauses, self.starts, self.last, self.supports
        met = self.met
        for row in range(len(genes)):
            for place in range(len(last)):
                if genes[row, place] != last[place]:
                    gained, lost = 2 * place + genes[row, place], 2 * place + last[place]
                    last[place] = genes[row, place]
                    for clause in clauses[starts[gained] : starts[gained + 1]]:
                        met += supports[clause] == 0
                        supports[clause] += 1
                    for clause in clauses[starts[lost] : starts[lost + 1]]:
                        supports[clause] -= 1
                        met -= supports[clause] == 0
            values[row] = self.met = met
