"""The first individuals that a user's toolbox makes."""

import inspect
from typing import Any

from evomind.core.arrays import Genes
from evomind.core.errors import Blame, InputError
from evomind.core.import_paths import Function
from evomind.spaces.space import Space


def makers(toolbox: object) -> dict[str, Function]:
    """Whichever of `population` and `individual` are registered."""
    names = ("population", "individual")
    return {name: getattr(toolbox, name) for name in names if hasattr(toolbox, name)}


def make_individuals(toolbox: Any, count: int) -> list[Any]:
    """`count` new individuals, or as many as a `population` with a size of its own makes."""
    if not hasattr(toolbox, "population"):
        return [toolbox.individual() for _ in range(count)]
    individuals = list(toolbox.population() if has_own_size(toolbox) else toolbox.population(count))
    if not individuals:
        raise InputError("the registered population is empty")
    return individuals


def first_codes(toolbox: Any, space: Space, count: int) -> Genes:
    """The individuals that a toolbox makes, checked."""
    with Blame(lambda: f"the registered {next(iter(makers(toolbox)))}"):
        return space.checked(make_individuals(toolbox, count))


def has_own_size(toolbox: object) -> bool:
    """Whether the registered `population` is called without a number."""
    if not hasattr(toolbox, "population"):
        return False
    try:
        inspect.signature(toolbox.population).bind(1)
    except TypeError:
        return True
    return False
