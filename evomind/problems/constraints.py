"""Constraints by Deb's rules (2000): a feasible code beats any other, and less violation more.

An infeasible code's fitness is above every feasible one's and grows with its violation, so every
algorithm that compares fitnesses follows the rules.
"""

import functools
import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from evomind.core.arrays import Floats, Genes, Integers
from evomind.core.errors import Blame
from evomind.core.jit import kernel, kernel_part, lean_kernel
from evomind.core.members import allocating_method
from evomind.core.structs import struct
from evomind.engine.driver import Fitness
from evomind.engine.population import INFEASIBLE, Population

_ABOVE_LOGARITHMS = 1024.0  # no float has a logarithm below -745


@kernel_part
def infeasible(violation: float) -> float:
    """The fitness of a code with a violation above 0."""
    return INFEASIBLE * (_ABOVE_LOGARITHMS + math.log(violation))


def constrained(fitness: Fitness, violations: Sequence[Fitness]) -> Fitness:
    """A fitness that is asked only about codes whose `violations` are all 0."""
    violation = functools.reduce(functools.partial(_joined, _Sum), violations)
    return _joined(_Constrained, fitness, violation)


def _joined(kind: Any, first: Any, second: Any) -> Fitness:
    joined: Fitness = (_compiled_form(kind) if not (first.is_plain or second.is_plain) else kind)(
        first=first, second=second
    )
    vars(joined).update(
        users=" or ".join(dict.fromkeys((first.users, second.users))),
        draws=getattr(first, "draws", True) or getattr(second, "draws", True),
        whole=first.whole or second.whole,
    )
    return joined


@functools.cache
def _compiled_form(kind: Any) -> Any:
    members = {"measure": allocating_method(kind._measure), "is_plain": False}
    return struct(type(f"{kind.__name__}InKernels", (kind,), members))


@struct
class _Pair(Fitness):
    first: Any
    second: Any

    is_plain = True

    def measure(self: Any, population: Population) -> None:
        with Blame(lambda: self.users):
            self._measure(population)

    def verify(self, code: Genes, value: Any) -> None:
        """The code is feasible."""
        self.first.verify(code, value)
        self.second.verify(code, 0.0)


@struct
class _Sum(_Pair):
    def _measure(self, population: Population) -> None:
        copies = population.offspring()
        self.first.measure(population)
        self.second.measure(copies)
        for row in range(len(population)):
            population.fitness[row] += copies.fitness[row]


@struct
class _Constrained(_Pair):
    """The first is the fitness, and the second the violation."""

    def _measure(self, population: Population) -> None:
        genes, fitness, objectives = population.genes, population.fitness, population.objectives
        self.second.measure(population)
        rows = _penalize(fitness, fitness, objectives)
        if len(rows) == 0:
            return
        feasible = population.take(rows)
        self.first.measure(feasible)
        _put_back(objectives, rows, feasible.objectives)
        for place in range(len(rows)):
            fitness[rows[place]] = feasible.fitness[place]
        if _put_back(genes, rows, feasible.genes):  # a repair may have broken a constraint
            repaired = population.offspring()
            self.second.measure(repaired)
            _penalize(repaired.fitness, fitness, objectives)


@kernel
def _penalize(violations: Floats, fitness: Floats, objectives: Floats) -> Integers:
    """Give the infeasible rows their fitness, as each objective too. Returns the other rows."""
    feasible, count = np.empty(len(fitness), np.int64), 0
    for row in range(len(fitness)):
        if violations[row] > 0:
            fitness[row] = infeasible(violations[row])
            for objective in range(objectives.shape[1]):
                objectives[row, objective] = fitness[row]
        else:
            feasible[count], count = row, count + 1
    return feasible[:count]


@lean_kernel
def _put_back(matrix: Genes, rows: Integers, taken: Genes) -> bool:
    """Returns whether that changed anything."""
    changes = False
    for place, row in enumerate(rows):
        for column in range(matrix.shape[1]):
            changes |= matrix[row, column] != taken[place, column]
            matrix[row, column] = taken[place, column]
    return changes
