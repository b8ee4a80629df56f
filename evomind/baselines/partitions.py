"""The cost of the partition that each guess makes of the possible codes.

A guess is one byte lane of the vector unit: a block holds a row for each peg's color and for each
color's count, and one possible code is scored against a whole row at a time. Class sizes are
counted by comparing rows too, because a histogram with computed addresses does not vectorize.
"""

import enum
import functools
import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from evomind.baselines.board import Board, board_feedbacks
from evomind.core.arrays import Bytes, Genes, Integers
from evomind.core.jit import inline_kernel, kernel, lean_kernel
from evomind.games.rules import Game

LANES = 1024  # a block and its counters stay in the first-level cache
_BATCH = 8  # codes scored before their classes are counted
_BYTE_COUNT_LIMIT = 256 - _BATCH
_LOG_SCALE = 2**36
_NO_FEEDBACK = 1  # the key of a black without a match


class Rule(enum.IntEnum):
    """What a partition costs. The smallest cost wins."""

    LARGEST = 0
    PARTS = 1
    SQUARES = 2
    ENTROPY = 3


class Scorer(NamedTuple):
    """A board and a rule, laid out for the kernels."""

    codes: Genes
    blocks: Bytes  #: by block, row and lane
    keys: Bytes  #: `weight * matches + black` of each feedback that can occur, the win last
    weight: int
    rule: int
    size_costs: Integers  #: what a class of each size adds to the cost
    repeats: bool


class Workspace(NamedTuple):
    """One thread's scratch rows."""

    block: Bytes
    scored: Bytes
    counts: Bytes
    sizes: NDArray[np.int32]
    costs: Integers


@functools.lru_cache(maxsize=4)
def make_scorer(board: Board, rule: Rule) -> Scorer:
    """Lay out `board` for `weigh`."""
    game, size = board.game, len(board.codes)
    rows = np.zeros((game.pegs + game.colors, -(-size // LANES) * LANES), np.uint8)
    rows[: game.pegs, :size] = board.codes.T
    for color in range(game.colors):
        amounts = (rows[: game.pegs] == color).sum(axis=0, dtype=np.uint8)
        # Where no whites are told, every peg counts as a match, so only the blacks vary.
        rows[game.pegs + color] = amounts if game.whites else game.pegs
    blocks = rows.reshape(len(rows), -1, LANES).transpose(1, 0, 2).copy()
    keys, weight = _feedback_keys(game)
    costs = size_costs(rule, size)
    return Scorer(board.codes, blocks, keys, weight, int(rule), costs, game.repeats)


def _feedback_keys(game: Game) -> tuple[Bytes, int]:
    """A byte for each feedback, by the least weight that keeps them apart as they wrap around."""
    pairs = [
        (black, black + white if game.whites else game.pegs)
        for black, white in board_feedbacks(game)
    ]
    keys = np.array(pairs) @ [np.ones(256, int), np.arange(256)] % 256
    weight = next(w for w in range(256) if len({_NO_FEEDBACK, *keys[:, w]}) > len(pairs))
    return keys[:, weight].astype(np.uint8), weight


@functools.lru_cache(maxsize=32)
def size_costs(rule: Rule, largest: int) -> Integers:
    """What a class of each size adds to the cost."""
    sizes = np.arange(largest + 1)
    if rule == Rule.ENTROPY:
        return sizes * _integer_logs(largest)
    return {Rule.LARGEST: sizes, Rule.PARTS: -np.sign(sizes), Rule.SQUARES: sizes**2}[rule]


@kernel
def _integer_logs(largest: int) -> Integers:
    """Scaled logarithms summed over prime factors, so that equal sums of n log n tie exactly."""
    logs = np.zeros(largest + 1, np.int64)
    for prime in range(2, largest + 1):
        if logs[prime] == 0:
            log, power = round(math.log2(prime) * _LOG_SCALE), prime
            while power <= largest:
                for multiple in range(power, largest + 1, power):
                    logs[multiple] += log
                power *= prime
    return logs


def make_workspace(scorer: Scorer) -> Workspace:
    """Scratch rows that fit `scorer`."""
    classes = len(scorer.keys), LANES
    return Workspace(
        block=np.zeros(scorer.blocks.shape[1:], np.uint8),
        scored=np.zeros((_BATCH, LANES), np.uint8),
        counts=np.zeros(classes, np.uint8),
        sizes=np.zeros(classes, np.int32),
        costs=np.zeros(LANES, np.int64),
    )


@lean_kernel
def even_cost(scorer: Scorer, codes: int, classes: int) -> int:
    """The cost of the most even partition, which no guess can beat."""
    size, larger = divmod(codes, classes)
    small, large = scorer.size_costs[size], scorer.size_costs[size + (larger > 0)]
    if scorer.rule == Rule.LARGEST.value:
        return int(large)
    return int(small * (classes - larger) + large * larger)


@lean_kernel
def load_lanes(scorer: Scorer, guesses: Integers, block: Bytes) -> None:
    """Fill the first lanes of `block` with some guesses."""
    for lane in range(len(guesses)):
        source, place = divmod(np.uint64(guesses[lane]), np.uint64(LANES))
        for row in range(len(block)):
            block[row, lane] = scorer.blocks[source, row, place]


@lean_kernel
def weigh(scorer: Scorer, block: Bytes, width: int, possible: Integers, work: Workspace) -> None:
    """Put in `work.costs` the cost of each of the first `width` guesses of `block`."""
    lanes = (width + 63) & -64  # whole vectors leave no slow remainder
    keys, counts, sizes = scorer.keys, work.counts, work.sizes
    if len(possible) <= _BYTE_COUNT_LIMIT:
        _count_classes(scorer, block, lanes, possible, work)
        _add_up(scorer, counts, lanes, work.costs)
        return
    for key in range(len(keys)):
        for lane in range(lanes):
            sizes[key, lane] = 0
    for start in range(0, len(possible), _BYTE_COUNT_LIMIT):
        _count_classes(scorer, block, lanes, possible[start : start + _BYTE_COUNT_LIMIT], work)
        for key in range(len(keys)):
            for lane in range(lanes):
                sizes[key, lane] += counts[key, lane]
    _add_up(scorer, sizes, lanes, work.costs)


@lean_kernel
def _count_classes(
    scorer: Scorer, block: Bytes, lanes: int, possible: Integers, work: Workspace
) -> None:
    keys, scored, counts = scorer.keys, work.scored, work.counts
    for key in range(len(keys)):
        for lane in range(lanes):
            counts[key, lane] = 0
    for start in range(0, len(possible), _BATCH):
        for slot in range(_BATCH):
            if start + slot < len(possible):
                _score(scorer.codes[possible[start + slot]], block, lanes, scorer, scored[slot])
            else:
                for lane in range(lanes):
                    scored[slot, lane] = _NO_FEEDBACK
        for key in range(len(keys)):
            wanted = keys[key]
            for lane in range(lanes):
                count = counts[key, lane]
                for slot in range(_BATCH):
                    count = np.uint8(count + np.uint8(scored[slot, lane] == wanted))
                counts[key, lane] = count


@inline_kernel
def _score(code: Genes, block: Bytes, lanes: int, scorer: Scorer, keys: Bytes) -> None:
    """The key of `code` in each lane. A color's k-th peg matches a guess with k or more of it."""
    pegs, weight = len(code), np.uint8(scorer.weight)
    for peg in range(pegs):
        color, earlier = code[peg], np.uint8(0)
        for other in range(peg):
            earlier = np.uint8(earlier + np.uint8(code[other] == color))
        colors, amounts = block[peg], block[pegs + color]
        if peg == 0:
            for lane in range(lanes):
                keys[lane] = _peg_key(colors[lane] == color, amounts[lane] > earlier, weight)
        else:
            for lane in range(lanes):
                keys[lane] += _peg_key(colors[lane] == color, amounts[lane] > earlier, weight)


@inline_kernel
def _peg_key(black: bool, match: bool, weight: np.uint8) -> np.uint8:
    return np.uint8(np.uint8(black) + np.uint8(match) * weight)


@lean_kernel
def _add_up(scorer: Scorer, sizes: NDArray[np.integer], lanes: int, costs: Integers) -> None:
    """Turn class sizes into costs, staying in the narrow type of `sizes` where the rule allows."""
    if scorer.rule == Rule.LARGEST.value:
        for key in range(1, len(sizes)):
            for lane in range(lanes):
                sizes[0, lane] = max(sizes[0, lane], sizes[key, lane])
        for lane in range(lanes):
            costs[lane] = sizes[0, lane]
    elif scorer.rule == Rule.PARTS.value:
        for lane in range(lanes):
            sizes[0, lane] = sizes[0, lane] > 0
        for key in range(1, len(sizes)):
            for lane in range(lanes):
                sizes[0, lane] += sizes[key, lane] > 0
        for lane in range(lanes):
            costs[lane] = -np.int64(sizes[0, lane])
    else:
        for lane in range(lanes):
            costs[lane] = 0
        for key in range(len(sizes)):
            if scorer.rule == Rule.SQUARES.value:
                for lane in range(lanes):
                    costs[lane] += np.int64(sizes[key, lane]) * np.int64(sizes[key, lane])
            else:
                for lane in range(lanes):
                    costs[lane] += scorer.size_costs[np.uint32(sizes[key, lane])]
