"""The step of a local search, in any space."""

from typing import Any

from evomind.engine.driver import Driver
from evomind.operators.mutation import Mutation, OneGene
from evomind.operators.numeric import Multiscale
from evomind.operators.ordering import Rearrange
from evomind.operators.strength import Resampling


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


class Neighbor(_InAnySpace, OneGene):
    """Makes one change to each code."""


class Mutant(_InAnySpace, Resampling):
    """Changes each gene with the chance `mutation`."""
