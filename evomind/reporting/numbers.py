"""Numbers, for the study's files."""

from evomind.core.formatting import MISSING as MISSING
from evomind.core.formatting import interval as interval
from evomind.core.formatting import number as number
from evomind.core.formatting import p_value as p_value
from evomind.core.formatting import percent as percent
from evomind.core.formatting import with_interval as with_interval
from evomind.lab.statistics import Difference

DIFFERENCE_HEADERS = ("pairs", "difference", "95% interval", "effect size")


def difference_cells(gap: Difference) -> tuple[str, ...]:
    """The cells that stand under `DIFFERENCE_HEADERS`."""
    signed = number(gap.mean, signed=True), interval(gap.ci95, signed=True)
    return number(gap.pairs), *signed, number(gap.effect_size, signed=True)
