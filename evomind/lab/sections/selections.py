"""The `[[selection]]` section: selection operators, measured alone."""

from collections.abc import Iterator

from evomind.lab.kinds.selection.measuring import DEFAULT_SELECTION_NAME, plan_selection
from evomind.lab.running.plans import Plan
from evomind.lab.sections.section import SHARED_KEYS, Section

SELECTION_KEYS = (*SHARED_KEYS, "solvers", "grid")


def plan_selections(section: Section) -> Iterator[Plan]:
    """One comparison for each seed of the section."""
    solvers, _ = section.in_grid()
    for _, case in section.cases({None: DEFAULT_SELECTION_NAME}):
        yield plan_selection(solvers, playing=True, **section.pick("runs"), **case)
