"""What is measured of a selection operator."""

import functools
import math
from collections.abc import Mapping
from typing import Any, ClassVar

from evomind.lab.kind import Blocks, Files, Kind, Measure, References
from evomind.lab.theory.schemes import SCHEMES, ExactSelection, Scheme


class SelectionKind(Kind):
    """Selection operators on their own. The measures describe them, and none is a merit."""

    caveat = (
        "Only selection acts here. Crossover, mutation, and replacement with its elites are left "
        "out, and replacement can add pressure of its own."
    )
    has_merit = False
    shown: ClassVar[Mapping[str, str]] = {"undecided": "undecided takeovers"}
    pictures = ("takeover",)
    files = Files("selection.csv", "takeover.csv", ("population",))

    @property
    def measures(self) -> tuple[Measure, ...]:
        return (
            Measure("intensity", maximize=True, solved_only=False),
            Measure(
                "diversity_loss", solved_only=False, spelled="loss of diversity", limits=(0, 1)
            ),
            Measure("takeover_generations", limits=(1, math.inf)),
            Measure("best_lost", solved_only=False, form="share"),
        )

    @property
    def subject(self) -> str:
        return "Selection alone"

    @property
    def cases(self) -> Mapping[str, Any]:
        return {}

    @property
    def solvable(self) -> bool:
        """A run in which the best is lost has not failed."""
        return False

    @property
    def scheme(self) -> Scheme:
        """The operator as theory knows it."""
        scheme = SCHEMES.get(self.settings["scheme"], Scheme)
        return scheme(self.settings["population"], self.settings["pressure"])

    def figures(self, common: Mapping[str, Any], blocks: Blocks) -> dict[str, Any]:
        column = "takeover_generations"
        takeovers = sum(int((block[column] >= 0).sum()) for block in blocks(column))
        return {
            **{key: self.settings[key] for key in ("select", "population")},
            **{measure.name: common[f"mean_{measure.name}"] for measure in self.measures},
            "undecided": common["solved"] - takeovers,
            "exact": _exact(self.scheme),
        }

    def references(self, label: str) -> References:
        exact = _exact(self.scheme)
        known = {each.name: {"exact": getattr(exact, each.name)} for each in self.measures}
        known["intensity"]["endless population"] = exact.intensity_limit
        return {
            name: {header: (value,) for header, value in own.items() if value is not None}
            for name, own in known.items()
        }


@functools.lru_cache(maxsize=1024)
def _exact(scheme: Scheme) -> ExactSelection:
    return scheme.exact()
