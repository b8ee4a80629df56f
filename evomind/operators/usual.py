"""The operators that suit each kind of space."""

from typing import Any

from evomind.spaces.space import Space


def usual_variation(space: Space) -> dict[str, Any]:
    """Values for the keys of the slots `mate` and `mutate`."""
    if "symbols" in space.traits:
        keys = {"mate": "uniform", "mutate": "independent", "crossover": 0.6}
    elif "permutation" in space.traits:
        keys = {"mate": "order", "mutate": "inversion", "crossover": 0.6}
    else:
        keys = {"mate": "sbx", "mutate": "polynomial", "crossover": 0.9}
    return keys | {"mutation": 1 / space.length}
