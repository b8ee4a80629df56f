"""Mutation that visits a few genes of each code, at a cost that does not grow with the others."""

import math
from typing import Any

from evomind.core.members import kernel_method, lean
from evomind.core.randomness import random_below, random_share
from evomind.core.settings import number
from evomind.engine.population import Population
from evomind.engine.rates import MutationRate
from evomind.operators.mutation import Mutation
from evomind.spaces.space import Space


class PerGene(Mutation):
    """Calls its `change(codes, row, place, strength)` for each gene with the chance `mutation`."""

    mutation: MutationRate = number(0.0, 0, 1, "chance per gene of a change", span="0:0.5")

    def workspace(self, space: Space) -> dict[str, Any]:
        return {"changes_every_code": False}

    @lean
    def strength(self, search: Any) -> float:
        """What `change` needs of the operator's other rates."""
        return 0.0

    @kernel_method
    def vary(self: Any, codes: Population) -> None:
        search, rate, length = codes.search, self.mutation, codes.genes.shape[1]
        state, strength = search.state, self.strength(search)
        total = chance = log_stay = 0.0
        for row in range(len(codes)):
            if row == 0 or rate.per_child:
                chance = rate.at(search)
                log_stay = math.log1p(-chance) if chance < 1 else -math.inf
            ahead = math.log(1 - random_share(state)) / log_stay if chance else math.inf
            if ahead >= length and self.changes_every_code:
                self.change(codes, row, random_below(state, length), strength)
            while ahead < length:
                self.change(codes, row, int(ahead), strength)
                ahead = int(ahead) + 1 + math.log(1 - random_share(state)) / log_stay
            total += chance
        if rate.per_child:
            search.note(rate.curve, total / len(codes))
