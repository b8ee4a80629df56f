"""Numbers as tables and sentences write them, on whatever scale a user's fitness has."""

import math
from collections.abc import Iterable

MISSING = "-"

_MOST_DECIMALS, _LARGEST_IN_FULL = 9, 1e12
_ROUNDING = 1e-13  # of a number's size; a smaller gap is no gap


def precision(values: Iterable[float | None], beside: Iterable[float] = ()) -> str:
    """One format for a column, in which the `values` look neither like zero nor all alike.

    The numbers `beside` them, such as the ends of intervals, need not show any digits of their own.
    """
    shown = [value for value in values if value is not None and math.isfinite(value)]
    every = [*shown, *filter(math.isfinite, beside)]
    if not (largest := max(map(abs, every), default=0)):
        return ",.0f"
    smallest, spread = min(filter(None, map(abs, shown)), default=largest), max(every) - min(every)
    gap = spread if spread > _ROUNDING * largest else largest
    decimals = max(2 + (largest >= 1) - _place(largest), 1 - _place(min(smallest, gap)), 0)
    if largest >= _LARGEST_IN_FULL or decimals > _MOST_DECIMALS:
        return f".{max(2, 1 + _place(largest) - _place(gap))}e"
    return ",.0f" if all(value == round(value) for value in every) else f",.{decimals}f"


def number(value: float | None, spec: str = "", *, signed: bool = False) -> str:
    """A number in the format `spec`, or else in one that suits it alone."""
    if value is None or math.isnan(value):
        return MISSING
    if math.isinf(value):
        return f"{'-' if value < 0 else '+' * signed}infinite"
    return format(value, f"{'+' * (signed and value != 0)}z{spec or precision([value])}")


def interval(ci95: tuple[float, float], spec: str = "", *, signed: bool = False) -> str:
    """`LOW to HIGH`, both in one format."""
    if math.isnan(ci95[0]):
        return MISSING
    return " to ".join(number(end, spec or precision((), ci95), signed=signed) for end in ci95)


def with_interval(mean: float, ci95: tuple[float, float], unit: str = "", spec: str = "") -> str:
    """A mean inside a sentence."""
    spec = spec or precision([mean], ci95)
    if math.isnan(ci95[0]) or ci95[0] == ci95[1]:
        return number(mean, spec) + unit
    return f"{number(mean, spec)}{unit} (95% interval {interval(ci95, spec)})"


def share_precision(shares: Iterable[float]) -> str:
    """One format for percentages, with enough digits to show one failure in a million."""
    ends = [min(abs(share), 1 - abs(share)) for share in shares if 0 < abs(share) < 1]
    return f".{max(1, 1 - _place(100 * min(ends))) if ends else 0}%"


def percent(share: float) -> str:
    """A share inside a sentence."""
    return number(share, share_precision([share]))


def p_value(p: float) -> str:
    """Three decimals, below which the exact value tells nothing."""
    return "<0.001" if p < 0.001 else number(p, ".3f")


def _place(size: float) -> int:
    """The power of ten of the first digit."""
    return math.floor(math.log10(size))
