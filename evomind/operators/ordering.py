"""Crossover and mutation of permutations. Each takes linear time."""

from typing import Any

import numpy as np

from evomind.core.arrays import Genes, Words
from evomind.core.jit import kernel_part
from evomind.core.members import kernel_method, lean
from evomind.core.randomness import random_below, random_share
from evomind.engine.population import Population
from evomind.operators.crossover import Crossover
from evomind.operators.mutation import PerGene
from evomind.spaces.space import Space

_NOBODY = -1


class _Reordering(Crossover):
    """Its `breed(child, mine, theirs, start, stop, state)` overwrites a copy of `mine`."""

    fits = ("permutation",)

    def workspace(self, space: Space) -> dict[str, Any]:
        parents = np.empty((2, space.length), space.dtype)
        return {"parents": parents, "notes": np.empty(space.length, np.int32)}

    @kernel_method
    def vary(self: Any, codes: Population) -> None:
        genes, search, parents = codes.genes, codes.search, self.parents
        chance, state, length = self.crossover.at(search), search.state, genes.shape[1]
        for row in range(0, len(genes) - 1, 2):
            if random_share(state) < chance:
                for place in range(length):
                    parents[0, place], parents[1, place] = genes[row, place], genes[row + 1, place]
                one, other = random_below(state, length), random_below(state, length)
                start, stop = min(one, other), max(one, other) + 1
                for side in range(2):
                    self.breed(
                        genes[row + side], parents[side], parents[1 - side], start, stop, state
                    )


class Order(_Reordering):
    """Keep a stretch, and take the other items in the other parent's order (Davis, 1985)."""

    name = "order"

    @lean
    def breed(
        self: Any, child: Genes, mine: Genes, theirs: Genes, start: int, stop: int, state: Words
    ) -> None:
        """Both the filling and the reading start after the stretch, and go round."""
        is_kept, length = self.notes, len(child)
        for place in range(length):
            is_kept[np.uint64(mine[place])] = start <= place < stop
        place = source = stop % length
        for _ in range(length - (stop - start)):
            while is_kept[np.uint64(theirs[source])]:
                source = source + 1 if source + 1 < length else 0
            child[place] = theirs[source]
            place = place + 1 if place + 1 < length else 0
            source = source + 1 if source + 1 < length else 0


class PartiallyMapped(_Reordering):
    """Swap a stretch of the other parent's items into their places (Goldberg and Lingle, 1985)."""

    name = "pmx"

    @lean
    def breed(
        self: Any, child: Genes, mine: Genes, theirs: Genes, start: int, stop: int, state: Words
    ) -> None:
        """The notes hold each item's place in the child."""
        place_of = self.notes
        for place in range(len(child)):
            place_of[np.uint64(child[place])] = place
        for place in range(start, stop):
            coming, leaving = theirs[place], child[place]
            vacated = place_of[coming]
            child[vacated], place_of[leaving] = leaving, vacated
            child[place], place_of[coming] = coming, place


class Edge(_Reordering):
    """Build a round trip from the parents' neighbors, shared ones first (Starkweather, 1991)."""

    name = "edge"

    def workspace(self, space: Space) -> dict[str, Any]:
        return super().workspace(space) | {"neighbors": np.empty((space.length, 4), np.int32)}

    @lean
    def breed(
        self: Any, child: Genes, mine: Genes, theirs: Genes, start: int, stop: int, state: Words
    ) -> None:
        """The items that are still to come stand in the rest of the child.

        Until the end, an item goes by its place in `mine`. Neighbors then lie close in memory.
        """
        neighbors, place_of, length = self.neighbors, self.notes, len(child)
        for place in range(length):
            place_of[mine[place]] = place
        before = place_of[theirs[length - 1]]
        for place in range(length):
            here = place_of[theirs[place]]
            neighbors[before, 2], neighbors[here, 3], before = here, before, here
        for place in range(length):
            after = place + 1 if place + 1 < length else 0
            neighbors[place, 0], neighbors[after, 1] = after, place
            child[place] = place_of[place] = place
        item = 0
        for place in range(1, length):
            item = _next_item(neighbors, place_of, item, place, state)
            if item == _NOBODY:
                item = int(child[place + random_below(state, length - place)])
            waiting, vacated = child[place], place_of[item]
            child[vacated], place_of[waiting] = waiting, vacated
            child[place], place_of[item] = item, place
        for place in range(length):
            child[place] = mine[child[place]]


@kernel_part
def _next_item(neighbors: Genes, place_of: Genes, item: int, place: int, state: Words) -> int:
    """A neighbor that both parents have, or else one with the fewest neighbors left."""
    for side in range(2):
        other = int(neighbors[item, side])
        if place_of[other] >= place and other in (neighbors[item, 2], neighbors[item, 3]):
            return other
    chosen, fewest, first = _NOBODY, 5, random_below(state, 4)
    for turn in range(4):
        other = int(neighbors[item, (first + turn) & 3])
        if place_of[other] >= place:
            left = 0
            for side in range(4):
                each = neighbors[other, side]
                is_new = side < 2 or each not in (neighbors[other, 0], neighbors[other, 1])
                left += int(is_new and place_of[each] >= place)
            if left < fewest:
                chosen, fewest = other, left
    return chosen


class _Moving(PerGene):
    """Its `move(code, place, other, state)` rearranges a code at two different places."""

    fits = ("permutation",)

    @lean
    def change(self: Any, codes: Population, row: int, place: int, strength: float) -> None:
        """Make a move between this place and any other."""
        code, state = codes.genes[row], codes.search.state
        other = random_below(state, len(code) - 1)
        self.move(code, place, other + int(other >= place), state)


class Swap(_Moving):
    """Each item, with the chance `mutation`, trades places with another."""

    name = "swap"

    @lean
    def move(self, code: Genes, place: int, other: int, state: Words) -> None:
        """It keeps the places of all other items."""
        code[place], code[other] = code[other], code[place]


class Insertion(_Moving):
    """Each item, with the chance `mutation`, moves to another place."""

    name = "insertion"

    @lean
    def move(self, code: Genes, place: int, other: int, state: Words) -> None:
        """It keeps the order of all other items."""
        _insert(code, place, other)


class Inversion(_Moving):
    """At each item, with the chance `mutation`, a stretch is reversed."""

    name = "inversion"

    @lean
    def move(self, code: Genes, place: int, other: int, state: Words) -> None:
        """It keeps all neighbors but two."""
        _reverse(code, min(place, other), max(place, other))


class Rearrange(_Moving):
    """A swap, an insertion or an inversion, since any of them may be what a problem needs."""

    name = "rearrange"

    @lean
    def move(self, code: Genes, place: int, other: int, state: Words) -> None:
        """Each has an equal chance."""
        kind = random_below(state, 3)
        if kind == 0:
            code[place], code[other] = code[other], code[place]
        elif kind == 1:
            _insert(code, place, other)
        else:
            _reverse(code, min(place, other), max(place, other))


@kernel_part
def _insert(code: Genes, place: int, other: int) -> None:
    item, step = code[place], 1 if other > place else -1
    for index in range(place, other, step):
        code[np.uint64(index)] = code[np.uint64(index + step)]
    code[other] = item


@kernel_part
def _reverse(code: Genes, first: int, last: int) -> None:
    for offset in range((last - first + 1) // 2):
        left, right = np.uint64(first + offset), np.uint64(last - offset)
        code[left], code[right] = code[right], code[left]
