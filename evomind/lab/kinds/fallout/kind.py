"""What Fallout's terminals measure."""

import math
from collections.abc import Mapping
from typing import Any

from evomind.lab.kind import Blocks, Files, Kind, Measure


class FalloutKind(Kind):
    """Strategies that hack terminals."""

    contender = "strategy"
    run = "game"
    pictures = ("means", "guesses")
    files = Files("fallout.csv", "fallout-convergence.csv")

    @property
    def measures(self) -> tuple[Measure, ...]:
        return (Measure("guesses", effort=True, limits=(1, self.settings.get("tries", math.inf))),)

    @property
    def subject(self) -> str:
        return "Fallout terminals"

    def figures(self, common: Mapping[str, Any], blocks: Blocks) -> dict[str, Any]:
        return {"strategy": common["solver"]}
