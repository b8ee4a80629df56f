"""Mutation by strength: how many genes change is drawn first, and is never zero."""

import math
from typing import Any

import numpy as np
from pydantic import Field

from evomind.core.arrays import Words
from evomind.core.jit import kernel_part
from evomind.core.members import kernel_method
from evomind.core.randomness import random_below, random_share
from evomind.engine.population import Population
from evomind.operators.mutation import Sparse, _redraw, _redraw_sparsely
from evomind.spaces.space import Space


class Resampling(Sparse):
    """`Sparse`, which can leave out unchanged children (Carvalho Pinto and Doerr, 2018)."""

    resample: bool = Field(
        False, description="every child changes; a heavy-tailed draw of k changes exactly k genes"
    )

    def workspace(self, space: Space) -> dict[str, Any]:
        return super().workspace(space) | {"places": np.arange(space.length)}

    @kernel_method
    def vary(self: Any, codes: Population) -> None:
        if not self.resample:
            _redraw_sparsely(codes, self.mutation)
            return
        search, length = codes.search, codes.search.space.length
        for row in range(len(codes)):
            chance = self.mutation.at(search)
            if self.mutation.per_child:
                strength = int(chance * length + 0.5)
            else:
                strength = positive_binomial(length, chance, search.state)
            change_exactly(codes, row, strength, self.places)


@kernel_part
def positive_binomial(trials: int, chance: float, state: Words) -> int:
    """The successes of some trials, given that there is one. A chance of 0 gives just that one."""
    if not 0 < chance < 1:
        return trials if chance else 1
    log_miss, count = math.log1p(-chance), 1
    first = math.log1p(random_share(state) * math.expm1(trials * log_miss)) / log_miss
    place = int(first) + 1 + math.log(1 - random_share(state)) / log_miss
    while place < trials:
        place, count = int(place) + 1 + math.log(1 - random_share(state)) / log_miss, count + 1
    return count


@kernel_part
def change_exactly(codes: Population, row: int, strength: int, places: Any) -> None:
    """Give so many different genes other values. `places` counts from 0, before and after."""
    space, state = codes.search.space, codes.search.state
    for done in range(strength):
        drawn = done + random_below(state, len(places) - done)
        _redraw(codes.genes, row, places[drawn], space.values, not space.distinct, state)
        places[drawn], places[done] = places[done], places[drawn]
    for done in range(strength):  # so that no run depends on the runs before it
        if places[done] >= strength:
            places[places[done]] = places[done]
        places[done] = done
