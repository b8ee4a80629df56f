"""The `[[sweep]]` section: the number-baseball GA over selection pressures."""

from collections.abc import Iterator

from evomind.lab.kinds.baseball.kind import DEFAULT_SWEEP_NAME
from evomind.lab.kinds.baseball.sweep import plan_sweep
from evomind.lab.running.plans import Plan
from evomind.lab.sections.section import SHARED_KEYS, Section

SWEEP_KEYS = (*SHARED_KEYS, "pressures", "rules", "variants", "grid")


def plan_sweeps(section: Section) -> Iterator[Plan]:
    """One sweep for each seed of the section."""
    for _, case in section.cases({None: DEFAULT_SWEEP_NAME}):
        yield plan_sweep(**section.pick("pressures", "rules", "variants", "grid", "runs"), **case)
