"""The cost of guesses, by the classes that they leave. Each guess takes one lane."""

import numpy as np

from evomind.codebreaker.choosing.costs import GRAIN, CostTable, class_cost
from evomind.codebreaker.fitness import lay_out, new_scratch
from evomind.core.arrays import Bytes, Floats, Genes, Integers
from evomind.core.jit import kernel_part, lean_kernel
from evomind.core.lanes import LANES, above, copy_rows, equal, load, plus, spread, store
from evomind.core.members import kernel_method
from evomind.core.structs import struct
from evomind.engine.driver import Fitness
from evomind.engine.population import Population
from evomind.games.rules import Game
from evomind.games.scoring import feedbacks_by_outcome

_BLOCK = 255  # codes whose counts fit into a lane


@struct
class Scale(Fitness):
    """What `weigh` needs beside the guesses and the codes, and where it leaves its results."""

    colors: int
    whites: bool
    table: CostTable
    sample: Bytes  #: the codes over which it is a fitness
    layout: Bytes  #: the guesses, with a row for each peg and each color
    outcomes: Bytes  #: by code and lane
    counts: Bytes  #: of the last block of codes, by outcome and lane
    carried: Integers  #: the counts of all earlier blocks, if there were any
    costs: Floats  #: by lane; infinite for a guess that tells nothing

    def __init__(self, game: Game) -> None:
        outcomes = len(feedbacks_by_outcome(game.pegs))
        super().__init__(
            colors=game.colors,
            whites=game.whites,
            layout=new_scratch(game),
            outcomes=np.empty((0, LANES), np.uint8),
            counts=np.empty((outcomes + 3, LANES), np.uint8),
            carried=np.empty((outcomes, LANES), np.int64),
            costs=np.empty(LANES),
        )

    def load(self, table: CostTable, codes: Bytes, sampled: int | None = None) -> "Scale":
        """Get ready to weigh over any of some codes, and to measure over so many of the first."""
        self.table, self.sample = table, codes[:sampled]
        if len(self.outcomes) < len(codes):
            self.outcomes = np.empty((len(codes), LANES), np.uint8)
        return self

    @kernel_method
    def measure(self, population: Population) -> None:
        for first in range(0, len(population), LANES):
            some = population.rows(first, first + LANES)
            weigh(some.genes, self.sample, self)
            copy_rows(some.fitness, self.costs[: len(some)])
            population.search.pulse(len(self.sample))


def with_repeats(genes: Genes) -> Bytes:
    """Codes as `weigh` reads them: the pegs, and for each how many earlier ones have its color."""
    codes = np.empty((len(genes), 2 * genes.shape[1]), np.uint8)
    _count_repeats(genes, codes)
    return codes


@lean_kernel
def weigh(guesses: Genes, codes: Bytes, scale: Scale) -> None:
    """Weigh up to `LANES` guesses over some codes from `with_repeats`."""
    win, count = len(scale.carried) - 1, len(codes)
    lay_out(guesses, scale.colors, scale.layout)
    for start in range(0, count, _BLOCK):
        for outcome in range(win if start else 0):
            for lane in range(LANES):
                scale.carried[outcome, lane] = class_size(scale, start, outcome, lane)
        outcomes = scale.outcomes[start : min(start + _BLOCK, count)]
        _score(scale.layout, codes[start : start + _BLOCK], scale.whites, outcomes)
        for first in range(0, win, 4):
            _count_four(outcomes, first, scale.counts)
    for lane in range(len(guesses)):
        outcome = scale.outcomes[0, lane]
        tells_nothing = outcome != win and class_size(scale, count, outcome, lane) == count
        scale.costs[lane] = np.inf if tells_nothing else _cost(scale, count, lane)


@kernel_part
def class_size(scale: Scale, count: int, outcome: int, lane: int) -> int:
    """How many of the `count` codes last weighed gave a lane's guess an outcome short of a win."""
    last = np.int64(scale.counts[outcome, lane])
    return int(last + scale.carried[outcome, lane] if count > _BLOCK else last)


@kernel_part
def _cost(scale: Scale, count: int, lane: int) -> float:
    win = len(scale.carried) - 1  # the last outcome, which costs nothing
    if count > _BLOCK:
        cost = 0.0
        for outcome in range(win):
            cost += class_cost(scale.table, outcome, class_size(scale, count, outcome, lane))
        return cost
    grains = 0
    for outcome in range(win):
        grains += scale.table.listed[outcome, scale.counts[outcome, lane]]
    return grains * GRAIN


@kernel_part
def _score(layout: Bytes, codes: Bytes, whites: bool, outcomes: Bytes) -> None:
    pegs = codes.shape[1] // 2
    for code in range(len(codes)):
        black = matches = spread(0)
        for peg in range(pegs):
            color, earlier = codes[code, peg], spread(codes[code, pegs + peg])
            black = plus(black, equal(load(layout, peg), spread(color)))
            matches = plus(matches, above(load(layout, pegs + color), earlier))
        if not whites:
            matches = black
        # `scoring.outcome` without a product: the blacks plus 1 + 2 + ... + matches.
        outcome, term = black, spread(0)
        for level in range(pegs):
            term = plus(term, above(matches, spread(pegs - 1 - level)))
            outcome = plus(outcome, term)
        store(outcomes, code, outcome)


@kernel_part
def _count_four(outcomes: Bytes, first: int, counts: Bytes) -> None:
    """Count four outcomes in one pass, which keeps the counts in registers."""
    one = two = three = four = spread(0)
    for code in range(len(outcomes)):
        row = load(outcomes, code)
        one = plus(one, equal(row, spread(first)))
        two = plus(two, equal(row, spread(first + 1)))
        three = plus(three, equal(row, spread(first + 2)))
        four = plus(four, equal(row, spread(first + 3)))
    store(counts, first, one)
    store(counts, first + 1, two)
    store(counts, first + 2, three)
    store(counts, first + 3, four)


@lean_kernel
def _count_repeats(genes: Genes, codes: Bytes) -> None:
    pegs = genes.shape[1]
    for code in range(len(genes)):
        for peg in range(pegs):
            earlier = 0
            for other in range(peg):
                earlier += int(genes[code, other] == genes[code, peg])
            codes[code, peg], codes[code, pegs + peg] = genes[code, peg], earlier
