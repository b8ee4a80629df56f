"""The step of a local search, in any space."""

import math
from typing import Any

import numpy as np
from pydantic import Field

from evomind.core.arrays import Words
from evomind.core.jit import kernel_part
from evomind.core.members import kernel_method
from evomind.core.randomness import random_below, random_share
from evomind.engine.driver import Driver
from evomind.engine.population import Population
from evomind.operators.mutation import Mutation, Sparse, mutate_once, redraw
from evomind.operators.numeric import Multiscale
from evomind.operators.ordering import Rearrange
from evomind.spaces.space import Space


class _InAnySpace(Mutation):
    """Where genes are no symbols, an operator that needs no sense of scale takes its place."""

    fits = ()

    def bound(self, search: Driver) -> Any:
        traits = search.space.subject.traits
        if "symbols" in traits:
            return super().bound(search)
        kind = Rearrange if "permutation" in traits else Multiscale
        other = kind(mutation=getattr(self, "mutation", 0)).bound(search)
        other.changes_every_code = getattr(self, "resample", True)
        return other


class Neighbor(_InAnySpace):
    """Makes one change to each code."""

    name = "one-gene"

    @kernel_method
    def vary(self, codes: Population) -> None:
        space, state = codes.search.space, codes.search.state
        mutate_once(codes.genes, space.values, not space.distinct, (1.0, 0.0, 0.0), state)


class Mutant(_InAnySpace, Sparse):
    """`Sparse`, which can leave out unchanged children (Carvalho Pinto and Doerr, 2018)."""

    resample: bool = Field(
        False, description="every child changes; a heavy-tailed draw of k changes exactly k genes"
    )

    def workspace(self, space: Space) -> dict[str, Any]:
        return super().workspace(space) | {"places": np.arange(space.length)}

    @kernel_method
    def vary(self: Any, codes: Population) -> None:
        if not self.resample:
            self._jump(codes, self.mutation.at(codes.search))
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
        redraw(codes.genes, row, places[drawn], space.values, not space.distinct, state)
        places[drawn], places[done] = places[done], places[drawn]
    for done in range(strength):  # so that no run depends on the runs before it
        if places[done] >= strength:
            places[places[done]] = places[done]
        places[done] = done
