"""The operators that each slot's key can name. A new one needs a line here, and nothing else."""

from evomind.operators import crossover, mutation, numeric, ordering, replacement, selection
from evomind.operators.base import Operator

_OPERATORS = (
    selection.Tournament,
    selection.Roulette,
    selection.Universal,
    selection.Ranking,
    selection.Truncation,
    selection.Everyone,
    crossover.Uniform,
    crossover.OnePoint,
    crossover.TwoPoint,
    crossover.OneOrTwoPoint,
    numeric.SimulatedBinary,
    numeric.Blend,
    ordering.Order,
    ordering.PartiallyMapped,
    ordering.Edge,
    mutation.Independent,
    mutation.Single,
    numeric.Polynomial,
    numeric.Gaussian,
    numeric.Multiscale,
    ordering.Swap,
    ordering.Insertion,
    ordering.Inversion,
    ordering.Rearrange,
    replacement.Elitism,
    replacement.Crowding,
)

#: By slot, and within a slot by name.
BUILT_IN: dict[str, dict[str, type[Operator]]] = {}
for _operator in _OPERATORS:
    BUILT_IN.setdefault(_operator.slot, {})[_operator.name] = _operator
