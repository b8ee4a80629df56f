"""Mutation: redraw a gene, swap two genes, or invert a stretch. Codes stay legal."""

import math
from typing import Any

import numpy as np

from evomind.core.arrays import Genes, Words
from evomind.core.jit import kernel_part
from evomind.core.members import kernel_method, lean
from evomind.core.randomness import random_below, random_share
from evomind.core.settings import number
from evomind.engine.coins import COINS, pop_head, toss_coins
from evomind.engine.population import Population
from evomind.engine.rates import MutationRate, Rate
from evomind.operators.base import Variation
from evomind.spaces.space import Space

#: Below this chance per gene, jumping from change to change is quicker than tossing coins.
_RARE = 1 / 32


class Mutation(Variation):
    """Changes children."""

    slot = "mutate"


class PerGene(Mutation):
    """Calls `change` for each gene with the chance `mutation`. The other genes cost nothing."""

    mutation: MutationRate = number(0.0, 0, 1, "chance per gene of a change", span="0:0.5")

    def workspace(self, space: Space) -> dict[str, Any]:
        return {"changes_every_code": False}

    @lean
    def strength(self, search: Any) -> float:
        """What `change` needs of the operator's other rates."""
        return 0.0

    @lean
    def change(self, codes: Population, row: int, place: int, strength: float) -> None:
        """Give a gene another value."""
        space, state = codes.search.space, codes.search.state
        redraw(codes.genes, row, place, space.values, not space.distinct, state)

    @kernel_method
    def vary(self, codes: Population) -> None:
        self._jump(codes, self.mutation.at(codes.search))

    @lean
    def _jump(self: Any, codes: Population, chance: float) -> None:
        """Go from one changed gene to the next, through some rows as if they were one."""
        search, rate, length = codes.search, self.mutation, codes.genes.shape[1]
        state, strength, total, log_stay = search.state, self.strength(search), 0.0, 0.0
        rows = 1 if rate.per_child or self.changes_every_code else COINS
        for first in range(0, len(codes), rows):
            if first and rate.per_child:
                chance = rate.at(search)
            if not first or rate.per_child:
                log_stay = math.log1p(-chance) if chance < 1 else -math.inf
            ahead = math.log(1 - random_share(state)) / log_stay if chance else math.inf
            if ahead >= length and self.changes_every_code:
                self.change(codes, first, random_below(state, length), strength)
            while ahead < min(rows, len(codes) - first) * length:
                row, place = _row_and_place(int(ahead), length)
                self.change(codes, first + row, place, strength)
                ahead = int(ahead) + 1 + math.log(1 - random_share(state)) / log_stay
            total += chance
        if rate.per_child:
            search.note(rate.curve, total / len(codes))


class _ThreeChanges(PerGene):
    mutation: MutationRate = number(0.0, 0, 1, "chance per gene of a new value", span="0:0.5")
    swap: Rate = number(0.0, 0, 1, "chance per individual of swapping two genes", span="0:1")
    inversion: Rate = number(0.0, 0, 1, "chance per individual of reversing a stretch", span="0:1")


class Independent(_ThreeChanges):
    """Redraw each gene with the chance `mutation`; then swap and invert, each with its chance."""

    name = "independent"

    @kernel_method
    def vary(self: Any, codes: Population) -> None:
        genes, search, length = codes.genes, codes.search, codes.genes.shape[1]
        values, repeats, state = search.space.values, not search.space.distinct, search.state
        swap, inversion = self.swap.at(search), self.inversion.at(search)
        chance = self.mutation.at(search)
        if chance < _RARE or self.mutation.per_child:
            self._redraw_few(codes, chance)
            chance = 0.0
        for first in range(0, len(genes), COINS):
            cells = min(COINS, len(genes) - first) * length if chance else 0
            for start in range(0, cells, COINS):
                heads = toss_coins(chance, cells - start, state)
                while heads:
                    offset, heads = pop_head(heads)
                    row, place = _row_and_place(start + offset, length)
                    redraw(genes, first + row, place, values, repeats, state)
            _rearrange(genes, first, swap, inversion, state)

    @kernel_method
    def _redraw_few(self, codes: Population, chance: float) -> None:
        self._jump(codes, chance)


class Single(_ThreeChanges):
    """Make exactly one change, whose kind is drawn in proportion to the three rates."""

    name = "single"

    @kernel_method
    def vary(self, codes: Population) -> None:
        search, space = codes.search, codes.search.space
        redraws = self.mutation.at(search) * space.length  # it counts for each gene
        weights = redraws, self.swap.at(search), self.inversion.at(search)
        mutate_once(codes.genes, space.values, not space.distinct, weights, search.state)


class PerCode(_ThreeChanges):
    """Like `independent`, but `mutation` is the chance per individual of redrawing one gene."""

    name = "per-code"

    @kernel_method
    def vary(self, codes: Population) -> None:
        genes, search = codes.genes, codes.search
        values, repeats, state = search.space.values, not search.space.distinct, search.state
        for first in range(0, len(genes), COINS):
            heads = toss_coins(self.mutation.at(search), len(genes) - first, state)
            while heads:
                offset, heads = pop_head(heads)
                place = random_below(state, genes.shape[1])
                redraw(genes, first + offset, place, values, repeats, state)
            _rearrange(genes, first, self.swap.at(search), self.inversion.at(search), state)


class Sparse(PerGene):
    """Redraw each gene with the chance `mutation`, at a cost that does not grow with the length."""

    name = "sparse"
    mutation: MutationRate | None = number(  # type: ignore[assignment]
        None, 0, 1, "chance per gene of a new value; by default 1/length", span="0.001:0.5:log"
    )


@kernel_part
def _row_and_place(cell: int, length: int) -> tuple[int, int]:
    row = np.int64(np.uint32(cell) // np.uint32(length))  # narrow, since that divides faster
    return int(row), int(cell - row * length)


@kernel_part
def mutate_once(genes: Genes, values: int, repeats: bool, weights: Any, state: Words) -> None:
    """Change each row once: by a redraw, a swap or an inversion, in proportion to `weights`."""
    redraws, swaps, inversions = weights
    total = redraws + swaps + inversions
    # Evenly spaced draws from a random start are as fair to each row as independent ones, and
    # put the rows of one kind together, which the CPU's branch predictor likes.
    draw, step = random_share(state) * total, total / len(genes)
    for row in range(len(genes)):
        if draw < redraws:
            redraw(genes, row, random_below(state, genes.shape[1]), values, repeats, state)
        elif draw < redraws + swaps:
            _swap(genes, row, state)
        elif draw < total:
            _invert(genes, row, state)
        draw += step
        if draw >= total:
            draw -= total


@kernel_part
def _rearrange(genes: Genes, first: int, swap: float, inversion: float, state: Words) -> None:
    """Swap and invert in the `COINS` rows from `first` on, each with its chance."""
    heads = toss_coins(swap, len(genes) - first, state)
    while heads:
        offset, heads = pop_head(heads)
        _swap(genes, first + offset, state)
    heads = toss_coins(inversion, len(genes) - first, state)
    while heads:
        offset, heads = pop_head(heads)
        _invert(genes, first + offset, state)


# Indexes are made unsigned below, which spares each of them the test for counting from the end.


@kernel_part
def write_value(genes: Genes, row: int, gene: int, value: int, repeats: bool) -> None:
    """Give a gene a value. Where values may not repeat, a gene that had it takes the old one."""
    code, place = genes[np.uint64(row)], np.uint64(gene)
    if not repeats:
        for other in range(len(code)):
            if code[other] == value:
                code[other] = code[place]
                break
    code[place] = value


@kernel_part
def redraw(genes: Genes, row: int, gene: int, values: int, repeats: bool, state: Words) -> None:
    """Give a gene any other value."""
    old = int(genes[np.uint64(row), np.uint64(gene)])
    write_value(genes, row, gene, _draw_other(old, values, state), repeats)


@kernel_part
def _swap(genes: Genes, row: int, state: Words) -> None:
    code, drawn = genes[np.uint64(row)], random_below(state, genes.shape[1])
    one, other = np.uint64(drawn), np.uint64(_draw_other(drawn, len(code), state))
    code[one], code[other] = code[other], code[one]


@kernel_part
def _invert(genes: Genes, row: int, state: Words) -> None:
    one = random_below(state, genes.shape[1])
    other = _draw_other(one, genes.shape[1], state)
    left, right = min(one, other), max(one, other)
    while left < right:
        genes[row, left], genes[row, right] = genes[row, right], genes[row, left]
        left, right = left + 1, right - 1


@kernel_part
def _draw_other(value: int, count: int, state: Words) -> int:
    """A uniform value below `count` that is not `value`, unless there is no other."""
    other = value + 1 + random_below(state, count - 1)
    return other - count * int(other >= count)
