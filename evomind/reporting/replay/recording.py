"""Keeping a run's populations, thinned to what a page can hold."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import matplotlib
import numpy as np

from evomind.core.arrays import Bytes, Floats, Genes
from evomind.core.structs import struct
from evomind.engine.driver import Driver, Fitness
from evomind.engine.population import INFEASIBLE, Population
from evomind.reporting.thinning import evenly_spaced
from evomind.spaces.box import Box

MOST_GENES_SHOWN = 128
_GENES_PER_FRAME = 3000
_FEWEST_ROWS, _MOST_ROWS, _MOST_POINTS = 12, 40, 300
_MOST_CANDIDATES = 48
_MOST_FRAMES, _MOST_BYTES = 500, 2_000_000
#: Okabe and Ito's colors, and two of Tol's. Pegs also carry their symbols.
_PEG_COLORS = [
    "#0072b2",
    "#e69f00",
    "#009e73",
    "#f0e442",
    "#d55e00",
    "#56b4e9",
    "#cc79a7",
    "#333333",
    "#dddddd",
    "#882255",
]


class Frame(NamedTuple):
    """One generation. Values are in the problem's own direction, and NaN where infeasible."""

    turn: int  #: from 1; 0 on a problem
    generation: int  #: from 1
    evaluations: int
    best: float
    mean: float
    size: int  #: of the whole population
    #: Some rows, evenly spaced from the best to the worst. A gene is its value if that fits a
    #: byte, and else its place in its range.
    genes: Bytes
    fitness: Floats
    elites: Any  #: for each of those rows, whether it was kept from the last generation
    objectives: Floats  #: of up to 300 rows
    tour: Genes  #: the best code whole, if it is a tour that can be drawn
    found: int  #: in a game, the candidates so far


@struct
class Recorder(Fitness):
    """A driver's watcher. It is lent each traced population as a fitness would be."""

    def __init__(self, maximize: bool = False, keeps_tours: bool = False) -> None:
        super().__init__()
        self.frames: list[Frame] = []
        #: By turn, the first candidates in the order found.
        self.candidates: dict[int, Genes] = {}
        #: Whether each generation starts with its elites, and evaluates only the other rows.
        self.has_elites = False
        self._sign, self._keeps_tours = -1.0 if maximize else 1.0, keeps_tours
        self._generation = self._evaluations = self._brood = 0

    def measure(self, population: Population) -> None:
        search = population.search
        turn = len(search.history) + 1 if search.game else 0
        if not turn and not search.generation:  # the lab may begin a run more than once
            self.frames.clear()
        if turn:
            self.candidates[turn] = search.goal.kept[
                : min(search.goal.held, _MOST_CANDIDATES)
            ].copy()
        self.frames.append(self._frame(turn, population, search))
        if len(self.frames) > 2 * self._room():
            self.thin()

    def thin(self) -> None:
        """Drop frames evenly until they fit, but never the first or the last of a turn."""
        share = self._room() / max(len(self.frames), 1)
        frames: list[Frame] = []
        for _, group in itertools.groupby(self.frames, lambda frame: frame.turn):
            own = list(group)
            frames += (
                own[place] for place in evenly_spaced(len(own), max(2, int(share * len(own))))
            )
        self.frames = frames

    def _room(self) -> int:
        sizes = (part.nbytes for frame in self.frames[:1] for part in frame[6:11])
        return max(2, min(_MOST_FRAMES, _MOST_BYTES // (1 + 2 * sum(sizes))))

    def _frame(self, turn: int, population: Population, search: Driver) -> Frame:
        point, size, length = search.points[-1], len(population), population.genes.shape[1]
        order = population.fitness.argsort(kind="stable")
        room = _GENES_PER_FRAME // min(length, MOST_GENES_SHOWN)
        rows = order[evenly_spaced(size, min(max(room, _FEWEST_ROWS), _MOST_ROWS))]
        if point.generation == self._generation + 1:
            self._brood = point.evaluations - self._evaluations
        self._generation, self._evaluations = point.generation, point.evaluations
        is_bred = self.has_elites and search.age > 1 and bool(turn or not search.finished)
        best = point.best if turn else point.gains
        best, mean = self._as_given(np.array([best, point.mean])).tolist()
        return Frame(
            turn,
            point.generation + 1,
            point.evaluations,
            best,
            mean,
            size,
            _as_bytes(population.genes[rows, :MOST_GENES_SHOWN], population.space),
            self._as_given(population.fitness[rows]),
            rows < (size - self._brood) * is_bred,
            population.objectives[evenly_spaced(size, _MOST_POINTS)]
            * search.signs[: search.objectives],
            population.genes[order[0], : length * self._keeps_tours].astype(np.int32),
            int(point.gains) if turn else 0,
        )

    def _as_given(self, fitness: Floats) -> Floats:
        return np.where(np.abs(fitness) < INFEASIBLE, self._sign * fitness + 0.0, np.nan)


def _as_bytes(genes: Genes, space: Any) -> Bytes:
    if genes.dtype == np.uint8:
        return genes
    shown = genes.shape[1]
    low, high = (
        (space.low[:shown], space.high[:shown]) if isinstance(space, Box) else (0, space.length - 1)
    )
    return np.asarray(255 * (genes - low) / np.maximum(high - low, 1e-300), np.uint8)


@dataclass(frozen=True)
class Scene:
    """All that a replay shows."""

    title: str
    ending: str
    measure: str
    frames: Sequence[Frame]
    symbols: Sequence[str]  #: for each value of a gene; none if genes are shown by their range
    turns: Sequence[Any] = ()  #: each with its guess, feedback and first candidates
    maximize: bool = False
    towns: Floats = field(default_factory=lambda: np.empty((0, 2)))

    @property
    def steps(self) -> list[tuple[int, Frame | None]]:
        """What the slider goes through: the guesses on the board, and a generation if any."""
        if not self.turns:
            return [(0, frame) for frame in self.frames]
        steps: list[tuple[int, Frame | None]] = []
        for turn in range(1, len(self.turns) + 1):
            own = [frame for frame in self.frames if frame.turn == turn]
            steps += [*((turn - 1, frame) for frame in own), (turn, own[-1] if own else None)]
        return steps

    @property
    def palette(self) -> list[str]:
        """A color for each value. Beyond a few, they are told apart by their lightness."""
        count = len(self.symbols) or 256
        if 2 < count <= len(_PEG_COLORS):
            return _PEG_COLORS[:count]
        shades = matplotlib.colormaps["cividis"](np.linspace(0, 1, count))
        return [matplotlib.colors.to_hex(shade) for shade in shades]
