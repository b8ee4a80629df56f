"""What is known about DEAP's own operators and decorators in the five slots."""

import inspect
from collections.abc import Iterator
from typing import Any

from evomind.core.errors import InputError
from evomind.core.import_paths import Function, unwrap
from evomind.operators.usual import usual_variation
from evomind.spaces.space import Space

_FAVORS_THE_WORST = "favors the worst when fitness is minimized; use select=roulette"
_NEEDS_REAL_INDIVIDUALS = "keeps notes on individuals, which slots do not keep; use DeapAlgorithm"
_UNSUITABLE = {
    "selRoulette": _FAVORS_THE_WORST,
    "selStochasticUniversalSampling": "favors the worst when fitness is minimized; "
    "use select=universal",
    "selTournamentDCD": _NEEDS_REAL_INDIVIDUALS,
    "History": _NEEDS_REAL_INDIVIDUALS,
    "cxMessyOnePoint": "changes the length of codes; use mate=one-point",
}
_ORDERING = "cxOrdered cxPartialyMatched cxUniformPartialyMatched"
_ARITHMETIC = "cxBlend cxSimulatedBinary cxSimulatedBinaryBounded mutGaussian mutPolynomialBounded"
_GENE_BY_GENE = "cxOnePoint cxTwoPoint cxUniform mutUniformInt mutFlipBit"
#: The traits of which a space must have one, and what goes wrong in any other.
_NEEDS = {
    name: need
    for names, need in {
        _ORDERING: (("permutation",), "needs codes that hold every value once, as on 6x6-norepeat"),
        _ARITHMETIC: (("bounded",), "turns genes into fractions"),
        _GENE_BY_GENE: (("symbols", "bounded"), "repeats items of a permutation"),
    }.items()
    for name in names.split()
}


def check_stock(operator: Function, space: Space) -> None:
    """Refuse an operator that is, or holds, one of DEAP's that cannot work in a slot."""
    for name in sorted(names_in_deap(operator)):
        if name in _UNSUITABLE:
            raise InputError(f"deap.tools.{name} {_UNSUITABLE[name]}")
        if name in _NEEDS and space.traits.isdisjoint(_NEEDS[name][0]):
            slot = "mate" if name.startswith("cx") else "mutate"
            raise InputError(
                f"deap.tools.{name} {_NEEDS[name][1]}; use {slot}={usual_variation(space)[slot]}"
            )


def wraps_for_individuals(operator: Function) -> bool:
    """Whether a wrapper, such as `DeltaPenalty`'s, expects one individual whatever it wraps.

    `functools.wraps` copies our mark and the name, so only the wrapper's own code can tell.
    """
    wrappers = (layer for layer in _layers(operator) if hasattr(layer, "__wrapped__"))
    return any(
        _name_in_deap(wrapper)
        or (
            getattr(wrapper, "slot", None) == "evaluate"
            and inspect.isfunction(wrapper)
            and wrapper.__code__.co_varnames[:1] in (("individual",), ("ind",))
        )
        for wrapper in wrappers
    )


def names_in_deap(operator: Function) -> set[str]:
    """Those of DEAP's functions and decorators that an operator is, or is wrapped in."""
    return set(filter(None, map(_name_in_deap, _layers(operator))))


def _layers(operator: Any) -> Iterator[Any]:
    while operator is not None:
        yield (operator := unwrap(operator))
        operator = getattr(operator, "__wrapped__", None)


def _name_in_deap(function: Any) -> str | None:
    """The function or class of DEAP's that this function's code belongs to."""
    if inspect.isfunction(function) and function.__globals__.get("__name__", "").startswith(
        "deap."
    ):
        return function.__code__.co_qualname.partition(".")[0]
    return None
