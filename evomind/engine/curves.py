"""The curves of a search: its traced generations, and what rates and algorithms note."""

import math
import zlib
from typing import Any, NamedTuple

import numpy as np

from evomind.core.arrays import Floats, Integers
from evomind.core.errors import InputError
from evomind.core.members import lean, python_method
from evomind.core.structs import Struct, struct
from evomind.engine.population import INFEASIBLE

MAX_CURVES = 64

_FULLY_TRACED_GENERATIONS = 200
_SPACING = 1.02
#: The columns that a table of curves has anyway.
_OUR_COLUMNS = frozenset(
    {"turn", "generation", "evaluations", "best", "mean", "diversity", "candidates"}
    | {"run", "solver", "game", "problem", "part", "consistent_codes", "secret_found"}
)

_curve_names: dict[int, str] = {}


def check_curve_name(name: str) -> None:
    """Refuse a name that is taken."""
    if name in _OUR_COLUMNS:
        raise InputError(f"the search records {name} itself; give your curve another name")


def curve_key(name: str) -> int:
    """The number by which kernels know a curve, in every process."""
    _curve_names[key := zlib.crc32(name.encode())] = name
    return key


class Point(NamedTuple):
    """One generation of a search."""

    generation: int  #: from 0
    evaluations: int
    best: float
    mean: float  #: of the feasible codes
    diversity: float
    gains: float
    recorded: dict[str, float]


@struct
class Tracer(Struct):
    """The part of a driver that keeps its counts and its curves."""

    evaluations: int
    generation: int
    gains: float  #: what the goal has achieved. While this changes, the search is not stagnant.
    tracing: bool
    next_traced: int
    curve_keys: Integers
    curve_values: Floats
    curves: int  #: the places of those two that are taken

    def __init__(self, **fields: Any) -> None:
        keys, values = np.empty(MAX_CURVES, np.int64), np.empty(MAX_CURVES)
        super().__init__(curve_keys=keys, curve_values=values, **fields)

    def _clear(self, trace: bool) -> None:
        self.evaluations = self.generation = self.curves = self.next_traced = 0
        self.tracing, self.gains = trace, 0.0
        self.points: list[Point] = []
        self.recorded: dict[str, float] = {}

    @lean
    def _add_point(self, fitness: Floats, diversity: float) -> None:
        best, total, feasible = math.inf, 0.0, 0
        for value in fitness:
            if value < INFEASIBLE:
                best, total, feasible = min(best, value), total + value, feasible + 1
        self._keep_point(best, total / feasible if feasible else math.inf, diversity)

    @python_method
    def _keep_point(self, best: float, mean: float, diversity: float) -> None:
        """Every early generation is kept, and ever fewer of a long search's later ones."""
        generation, recorded = self.generation, self.recorded.copy()
        for slot in range(self.curves):
            recorded[_curve_names[self.curve_keys[slot]]] = float(self.curve_values[slot])
        shape = best, mean, diversity, self.gains
        self.points.append(Point(generation, self.evaluations, *shape, recorded))
        if generation >= _FULLY_TRACED_GENERATIONS:
            self.next_traced = int(generation * _SPACING)

    @lean
    def note(self, key: int, value: float) -> None:
        """Give the curve with this `curve_key` its latest value."""
        slot = self._slot_of(key)
        if slot == MAX_CURVES:
            raise ValueError("a search records at most 64 curves")
        self.curve_keys[slot], self.curve_values[slot] = key, value
        self.curves = max(self.curves, slot + 1)

    @lean
    def noted(self, key: int, default: float) -> float:
        """The latest value of a curve."""
        slot = self._slot_of(key)
        return self.curve_values[slot] if slot < self.curves else default

    @lean
    def _slot_of(self, key: int) -> int:
        slot = 0
        while slot < self.curves and self.curve_keys[slot] != key:
            slot += 1
        return slot
