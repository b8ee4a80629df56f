"""Randomized local search."""

from evomind.algorithms.one_plus_one import OnePlusOne
from evomind.operators.neighbors import Neighbor


class RandomizedLocalSearch(OnePlusOne):
    """One code changes one gene at a time, and keeps the change unless it is worse."""

    name = "rls"
    mutate: Neighbor = Neighbor()  # type: ignore[assignment]
