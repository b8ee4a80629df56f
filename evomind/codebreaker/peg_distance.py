"""The fitness on a large board: an estimate of how many pegs a code has wrong.

A game's later guesses are much alike, so one wrong peg shows in many of their answers, and a plain
sum of errors makes a rugged landscape. Here the errors are decorrelated before they are squared, as
in generalized least squares. That map is linear, so each peg of each color adds a fixed vector, and
a code is scored from a remembered neighbor by the pegs in which the two differ.

Blacks count the (peg, color) pairs that two codes share, and matches the (color, copy) pairs. Both
are called features. All vectors are whole numbers, so a distance does not depend on the path to it.
"""

import sys
from collections.abc import Callable
from typing import Any

import numba
import numpy as np
from llvmlite import ir
from numba.core import cgutils
from numba.extending import intrinsic
from numpy.typing import NDArray

from evomind.codebreaker.fitness import Evidence
from evomind.core.arrays import Bytes, Integers, Words
from evomind.core.jit import kernel, kernel_part, popcount
from evomind.core.lanes import as_bytes, copy_row
from evomind.core.members import kernel_method, lean
from evomind.core.structs import struct
from evomind.engine.driver import Fitness
from evomind.engine.population import Population
from evomind.games.rules import Game

Vectors = NDArray[np.int16]

_UNIT = 1024  # the errors of 128 wrong pegs still fit 16 bits
_LANES = 16
_RIDGE = 0.25  # keeps a guess that tells nothing new from weighing infinitely
_MATCH_WEIGHT = 3.5
#: Rows of the steps: those of the features come after these.
_NOTHING, _NO_PEGS, _FEATURES = range(3)
#: Rows of the remembered codes: two for each of so many rows of a population, then a spare one.
_SLOTS = 256
_NEW = 2 * _SLOTS
_UNKNOWN = 0x7F
_VECTORS, _LITTLE_ENDIAN = numba.int16[:, ::1], sys.byteorder == "little"
_SEVEN_BITS, _TOP_BITS = np.uint64(0x7F7F7F7F7F7F7F7F), np.uint64(0x8080808080808080)


@struct
class PegDistance(Fitness):
    """Each row of a population has two remembered codes: usually its parent and its last child."""

    black_steps: Vectors
    match_steps: Vectors
    black_errors: Vectors  #: by remembered code
    match_errors: Vectors
    counts: Bytes  #: the pegs of each color
    known: Words  #: the codes, eight pegs to a word
    black_weight: float
    match_weight: float

    def __init__(self, game: Game) -> None:
        blank = np.zeros((1, 0), np.int16)
        super().__init__(
            **dict.fromkeys(["black_steps", "match_steps", "black_errors", "match_errors"], blank),
            counts=np.zeros((_NEW, max(game.colors, 16)), np.uint8),  # 16 bytes are one move
            known=np.zeros((_NEW + 1, -(-game.pegs // 8)), np.uint64),
            match_weight=_MATCH_WEIGHT / _UNIT**2,
        )

    def learn(self, evidence: Evidence) -> None:
        """Measure against these turns from now on."""
        game, turns = evidence.game, evidence.turns.astype(np.int64)
        guesses, copies, (blacks, whites) = *np.split(turns[:, :-2], 2, axis=1), turns[:, -2:].T
        features, told = game.pegs * game.colors, len(turns) * game.whites
        placed, held = np.arange(game.pegs) * game.colors + guesses, guesses * game.pegs + copies
        self.black_steps = _decorrelate(placed, blacks.copy(), features)
        self.match_steps = _decorrelate(held[:told], (blacks + whites)[:told], features)
        self.black_errors = np.zeros((_NEW + 1, self.black_steps.shape[1]), np.int16)
        self.match_errors = np.zeros((_NEW + 1, self.match_steps.shape[1]), np.int16)
        self.known[:_NEW].view(np.uint8).fill(_UNKNOWN)
        # The turns see this share of a wrong peg.
        seen = min(len(turns) / max(features - game.pegs, 1), 1)
        self.black_weight = 1 / (2 * (seen or 1) * _UNIT**2)

    @kernel_method
    def measure(self, population: Population) -> None:
        genes, known, counts = population.genes, self.known, self.counts
        blacks, black_steps = self.black_errors, self.black_steps
        matches, match_steps = self.match_errors, self.match_steps
        pegs, length, colors = as_bytes(known), genes.shape[1], population.search.space.values
        for row in range(len(genes)):
            copy_row(pegs, _NEW, genes, row)
            base = 2 * (row % _SLOTS)
            one, other = _differences(known, base), _differences(known, base + 1)
            base += int(other < one)
            target, black, match = base ^ 1, 0, 0
            if 2 * min(one, other) <= length:
                copy_row(counts, target, counts, base)
                source = base
                for word in range(known.shape[1]):
                    changed = _changed_pegs(known, base, word)
                    while changed:
                        peg = 8 * word + _lowest_byte(changed)
                        changed &= changed - np.uint64(1)
                        old, new = np.int64(pegs[base, peg]), np.int64(pegs[_NEW, peg])
                        first = _FEATURES + peg * colors
                        black = _step(blacks, target, source, black_steps, first + old, first + new)
                        counts[target, old] -= 1
                        lost = _FEATURES + old * length + counts[target, old]
                        gained = _FEATURES + new * length + counts[target, new]
                        counts[target, new] += 1
                        match = _step(matches, target, source, match_steps, lost, gained)
                        source = target
                if source == base:
                    black = _step(blacks, target, base, black_steps, _NOTHING, _NOTHING)
                    match = _step(matches, target, base, match_steps, _NOTHING, _NOTHING)
            else:
                black, match = self._score_afresh(target, length, colors)
            copy_row(known, target, known, _NEW)
            population.fitness[row] = self.black_weight * black + self.match_weight * match

    @lean
    def _score_afresh(self, row: int, length: int, colors: int) -> tuple[int, int]:
        blacks, matches, counts = self.black_errors, self.match_errors, self.counts
        black = _step(blacks, row, _NEW, self.black_steps, _NOTHING, _NO_PEGS)
        match = _step(matches, row, _NEW, self.match_steps, _NOTHING, _NO_PEGS)
        for color in range(colors):
            counts[row, color] = 0
        for peg in range(length):
            own = np.int64(as_bytes(self.known)[_NEW, peg])
            placed, held = peg * colors + own, own * length + counts[row, own]
            black = _step(blacks, row, row, self.black_steps, _NOTHING, _FEATURES + placed)
            match = _step(matches, row, row, self.match_steps, _NOTHING, _FEATURES + held)
            counts[row, own] += 1
        return black, match


@kernel
def _decorrelate(features: Integers, answers: Integers, count: int) -> Vectors:
    """What each of `count` features adds to the errors, and where they start.

    The errors are multiplied by the rounded inverse of a Cholesky factor of the guesses' overlaps.
    It stays triangular and regular, so only a code without any error has the distance 0.
    """
    turns = len(features)
    steps = np.zeros((_FEATURES + count, -(-turns // _LANES) * _LANES), np.int16)
    inverse, held = np.zeros((turns, turns)), np.zeros(count, np.uint8)
    overlaps, factor = np.empty(turns), np.empty(turns)
    for turn in range(turns):
        held[:] = 0
        for feature in features[turn]:
            held[feature] = 1
        novelty = features.shape[1] + _RIDGE
        for earlier in range(turn):
            shared, total = 0, 0.0
            for feature in features[earlier]:
                shared += held[feature]
            overlaps[earlier] = shared
            for other in range(earlier + 1):
                total += inverse[earlier, other] * overlaps[other]
            factor[earlier], novelty = total, novelty - total * total
        inverse[turn, turn] = scale = 1 / np.sqrt(novelty)
        for earlier in range(turn):
            for other in range(earlier + 1):
                inverse[turn, other] -= scale * factor[earlier] * inverse[earlier, other]
    weights = np.zeros(steps.shape[1], np.int16)
    for turn in range(turns):
        for later in range(turns):
            weights[later] = round(_UNIT * inverse[later, turn])
            steps[_NO_PEGS, later] -= answers[turn] * weights[later]
        for feature in features[turn]:
            for later in range(len(weights)):
                steps[_FEATURES + feature, later] += weights[later]
    return steps


@kernel_part
def _changed_pegs(known: Words, row: int, word: int) -> np.uint64:
    """The top bit of each byte in which a remembered code differs from the new one."""
    return np.uint64((known[row, word] ^ known[_NEW, word]) + _SEVEN_BITS & _TOP_BITS)


@kernel_part
def _lowest_byte(bits: np.uint64) -> int:
    byte = popcount(bits - np.uint64(1) & ~bits) >> 3
    return byte if _LITTLE_ENDIAN else 7 - byte


@kernel_part
def _differences(known: Words, row: int) -> int:
    count = 0
    for word in range(known.shape[1]):
        count += popcount(_changed_pegs(known, row, word))
    return count


def _step_plainly(
    errors: Vectors, row: int, source: int, steps: Vectors, old: int, new: int
) -> int:
    """Set a row of errors to another, less one step and plus one. Give its sum of squares."""
    errors[row] = errors[source] - steps[old] + steps[new]
    return int((errors[row].astype(int) ** 2).sum())


def _emit_step(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    """The same in whole vectors. Numba's own loops are several times slower on rows this short."""
    narrow, wide = (ir.VectorType(ir.IntType(bits), _LANES) for bits in (16, 32))
    errors, steps = (context.make_array(_VECTORS)(context, builder, values[at]) for at in (0, 3))
    width = builder.extract_value(errors.shape, 1)
    rows = zip((errors, errors, steps, steps), (values[at] for at in (1, 2, 4, 5)), strict=True)
    starts = [builder.gep(array.data, [builder.mul(row, width)]) for array, row in rows]
    sums = cgutils.alloca_once_value(builder, wide(None))
    with cgutils.for_range_slice(builder, width.type(0), width, width.type(_LANES)) as (lane, _):
        target, *sources = (
            builder.bitcast(builder.gep(s, [lane]), narrow.as_pointer()) for s in starts
        )
        source, old, new = (builder.load(pointer, align=2) for pointer in sources)
        builder.store(moved := builder.add(builder.sub(source, old), new), target, align=2)
        widened = builder.sext(moved, wide)
        builder.store(builder.add(builder.load(sums), builder.mul(widened, widened)), sums)
    add_up = cgutils.get_or_insert_function(
        builder.module, ir.FunctionType(wide.element, [wide]), "llvm.vector.reduce.add.v16i32"
    )
    return builder.zext(builder.call(add_up, [builder.load(sums)]), width.type)


def _define_step(
    _: object, errors: Any, row: Any, source: Any, steps: Any, old: Any, new: Any
) -> Any:
    index = numba.int64
    return index(_VECTORS, index, index, _VECTORS, index, index), _emit_step


_step: Callable[..., int] = _step_plainly if numba.config.DISABLE_JIT else intrinsic(_define_step)
