"""The guesses that a class of codes still needs, by its size, its feedback and the turn.

    cost = 2 * size - 1 + size * max(0, by_size(size) + reach(size) * by_feedback(feedback))

The first part is the least that any class needs. `by_size` and `by_feedback` are linear in the
features below, and experiments/learn_costs.py fits their weights to games. The other choices are
formulas of the size alone, in the same form.
"""

import functools
import json
import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from importlib import resources

import numpy as np

from evomind.core.arrays import Floats, Integers
from evomind.core.jit import kernel_part
from evomind.core.structs import Struct, struct
from evomind.games.rules import Game
from evomind.games.scoring import feedbacks_by_outcome

#: Later turns are weighed as this one is.
LAST_TURN = 8
#: Costs are multiples of this. They add up exactly, so that ties are the same ties on every CPU.
GRAIN = 2.0**-24
# Any size that fits a byte. Rows of exactly 256 would compete for the same places in the cache.
_LISTED_SIZES = 264

#: The cost of a class of n codes. Where n is added to a weighty term, it only breaks ties, in
#: favor of a guess that can win.
_FORMULAS: Mapping[str, Callable[[Floats], Floats]] = {
    # A good guess yields about 2.6 nats, on small and large boards alike.
    "expected-guesses": lambda n: 2 * n - 1 + 0.38 * (n * np.log(n) - (n - 1) * math.log(4)),
    "entropy": lambda n: n + 64 * n * np.log(n),
    "expected-size": lambda n: n**2,
    "most-parts": lambda n: n + 64 * (n - 1),
}


@struct
class CostTable(Struct):
    """The terms of the formula on one turn, for each size from 0 up or for each outcome."""

    by_size: Floats
    reach: Floats
    by_feedback: Floats
    listed: Integers  #: whole costs in grains, by outcome and size


@dataclass(frozen=True)
class CostModel:
    """A weight for each column of `size_features`, and for each of `feedback_features`."""

    size_weights: tuple[float, ...]
    feedback_weights: tuple[float, ...]


@functools.cache
def fitted_model(whites: bool) -> CostModel:
    """The model that evomind ships for games with whites, or for those without."""
    models = json.loads(resources.files(__package__).joinpath("costs.json").read_bytes())
    return CostModel(*map(tuple, models["whites" if whites else "blacks"].values()))


@kernel_part
def class_cost(table: CostTable, outcome: int, size: int) -> float:
    """The guesses that all secrets of a class still need, together."""
    excess = table.by_size[size] + table.reach[size] * table.by_feedback[outcome]
    return float(max(0.0, size * (2 + max(0.0, excess)) - 1))


def size_features(game: Game, sizes: Integers) -> Floats:
    """A row for each size, zero up to two: a logarithm whose slope the board sets, and bends."""
    pairs = np.maximum(sizes / 2, 1)
    # Held within the range of the boards that were learned from.
    pegs, variety = min(max(game.pegs, 3), 10), min(max(game.colors / game.pegs, 0.4), 3)
    board = [1, 5 / pegs - 1, math.log(variety / 1.5), not game.repeats]
    slopes = [factor * np.log(pairs) for factor in board]
    return np.array([*slopes, *(1 - pairs**-power for power in (1, 0.5, 2))]).T


def reach(sizes: Integers) -> Floats:
    """How much the feedback matters: not at all for two codes, and fully for many."""
    return np.asarray(np.maximum(0, 1 - np.sqrt(2 / np.maximum(sizes, 1))))


def feedback_features(game: Game, turn: int) -> Floats:
    """A row for each outcome of guess number `turn`."""
    black, white = np.array(feedbacks_by_outcome(game.pegs)).T / game.pegs
    # Centered on common values, so that a weight of zero is a sensible guess for each.
    placed, matched = black - 0.2, black + white - 0.5
    shape = [placed, matched, placed**2, matched**2, placed * matched]
    shape += [0.3 * (black == 0), 0.3 * (black + white == 0)]
    earliness = 3 / min(turn, LAST_TURN) - 1
    return np.array([*shape, *(earliness * column for column in shape)]).T


@functools.lru_cache(maxsize=64)
def cost_table(costs: CostModel | str, game: Game, turn: int, largest: int) -> CostTable:
    """By a model or a formula: the costs of the classes that guess number `turn` leaves."""
    sizes, features = np.arange(max(largest + 1, _LISTED_SIZES)), feedback_features(game, turn)
    if isinstance(costs, CostModel):
        excess, weights = size_features(game, sizes) @ costs.size_weights, costs.feedback_weights
    else:
        n = np.maximum(sizes, 1.0)
        excess, weights = (_FORMULAS[costs](n) + 1) / n - 2, (0.0,) * features.shape[1]
    by_size, reaches, by_feedback = map(_rounded, (excess, reach(sizes), features @ weights))
    few = sizes[:_LISTED_SIZES]
    excess = np.maximum(0, by_size[few] + np.outer(by_feedback, reaches[few]))
    listed = np.maximum(0, few * (2 + excess) - 1) / GRAIN
    return CostTable(
        by_size=by_size, reach=reaches, by_feedback=by_feedback, listed=listed.astype(np.int64)
    )


def _rounded(values: Floats) -> Floats:
    """To the root of a grain, so that a product of two values is whole grains."""
    step = math.sqrt(GRAIN)
    return np.round(values / step) * step
