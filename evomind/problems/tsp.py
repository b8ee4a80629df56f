"""The traveling salesman problem, with TSPLIB's rules for distances."""

import functools
import hashlib
import math
from typing import Any

import numpy as np
from pydantic import Field

from evomind.core.arrays import Floats, Genes
from evomind.core.jit import kernel_part, lean_kernel
from evomind.core.members import kernel_method
from evomind.problems.hidden import FixedInstance
from evomind.problems.tsplib import DISTANCES, Towns, read_towns
from evomind.spaces.permutation import Permutation
from evomind.spaces.space import Space

_EXPLICIT, _EUC_2D, _EUC_3D, _CEIL_2D, _ATT, _GEO, _MAN_2D, _MAN_3D = range(8)
_MOST_TABULATED = 1000  # towns
#: As TSPLIB has them, and its optima need them.
_PI, _EARTH_RADIUS = 3.141592, 6378.388

#: TSPLIB's published optima, by the digest of the distances, since a name proves nothing.
_OPTIMA = {
    "04caec2087a3a03c": 3323,  # burma14
    "ab7f4668a3189bb9": 2085,  # gr17
    "cf8e12590746cb17": 10628,  # att48
    "c86fa3d9b86f2b95": 7542,  # berlin52
    "18740ec6d5157e9b": 21282,  # kroA100
    "412b0995151732ac": 2579,  # a280
}


class Tsp(FixedInstance):
    """The length of a round trip through the towns of a TSPLIB file, counted from 0."""

    name, maximize = "tsp", False
    file: str = Field(description="a TSPLIB file of the type TSP or ATSP")

    @functools.cached_property
    def towns(self) -> Towns:
        """Read once, so that workers need no file."""
        return read_towns(self.file)

    @property
    def digest(self) -> str:
        """Of all that decides the distances."""
        content = self.towns.distance.encode() + self.towns.numbers.astype("<f8").tobytes()
        return hashlib.sha256(content).hexdigest()[:16]

    @property
    def space(self) -> Space:
        return Permutation(len(self.towns.numbers))

    @property
    def best(self) -> float | None:
        return _OPTIMA.get(self.digest)

    def identity(self) -> dict[str, Any]:
        return super().identity() | {"distances": self.digest}

    def workspace(self, space: Space) -> dict[str, Any]:
        rule, numbers = list(DISTANCES).index(self.towns.distance), self.towns.numbers
        if rule == _GEO:  # degrees before the point, and minutes after it
            numbers = _PI * (np.trunc(numbers) + 5 * (numbers - np.trunc(numbers)) / 3) / 180
        if rule != _EXPLICIT and space.length <= _MOST_TABULATED:
            _tabulate(rule, numbers, matrix := np.empty((space.length, space.length)))
            rule, numbers = _EXPLICIT, matrix
        return {"rule": rule, "numbers": numbers}

    @kernel_method
    def value(self: Any, genes: Genes, optimum: Genes, values: Floats) -> None:
        rule, numbers = self.rule, self.numbers
        for row in range(len(genes)):
            total, here = 0.0, np.uint64(genes[row, len(numbers) - 1])
            for place in range(len(numbers)):
                there = np.uint64(genes[row, place])
                if rule == _EXPLICIT:
                    total += numbers[here, there]
                else:
                    total += _distance(rule, numbers[here], numbers[there])
                here = there
            values[row] = total


@lean_kernel
def _tabulate(rule: int, places: Floats, matrix: Floats) -> None:
    for here in range(len(places)):
        for there in range(len(places)):
            matrix[here, there] = _distance(rule, places[here], places[there])


@kernel_part
def _distance(rule: int, here: Floats, there: Floats) -> int:
    if rule == _GEO:
        across, apart = math.cos(here[1] - there[1]), math.cos(here[0] - there[0])
        cosine = ((1 + across) * apart - (1 - across) * math.cos(here[0] + there[0])) / 2
        return int(_EARTH_RADIUS * math.acos(max(min(cosine, 1.0), -1.0)) + 1)
    squares = total = longest = 0.0
    for axis in range(len(here)):
        gap = abs(here[axis] - there[axis])
        squares, total, longest = squares + gap * gap, total + gap, max(longest, gap)
    if rule <= _EUC_3D:
        return int(math.sqrt(squares) + 0.5)
    if rule <= _ATT:
        return math.ceil(math.sqrt(squares / 10 if rule == _ATT else squares))
    return int((total if rule <= _MAN_3D else longest) + 0.5)
