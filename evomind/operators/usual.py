"""The operators that suit each kind of space. experiments/spaces.py compares them with others."""

from typing import Any

from evomind.spaces.space import Space

_LONGEST_STAGNATION = 1_000_000


def usual_variation(space: Space) -> dict[str, Any]:
    """Values for the keys of the slots `mate` and `mutate`."""
    if "symbols" in space.traits:
        keys = {"mate": "uniform", "mutate": "independent", "crossover": 0.6}
    elif "permutation" in space.traits:
        keys = {"mate": "order", "mutate": "rearrange", "crossover": 0.9}
    else:
        keys = {"mate": "sbx", "mutate": "multiscale", "crossover": 0.9}
    return keys | {"mutation": 1 / space.length}


def usual_restarts(space: Space) -> dict[str, Any]:
    """Permutations get caught in local optima, so they restart after trying most of their moves."""
    if space.traits != {"permutation"}:
        return {}
    return {"stagnation": min(max(space.length**2 // 50, 50), _LONGEST_STAGNATION)}
