"""The mean generations of the number-baseball GA at the two published selection pressures."""

from functools import partial

from evomind.lab.kinds.baseball.kind import PUBLISHED_MEANS, PUBLISHED_RUNS, SOURCE
from evomind.lab.kinds.baseball.sweep import sweep_pressure
from evomind.reproduction.figures import Context
from evomind.reproduction.sampled import MeanFigure, Rival, Sample

RUNS = 50_000
_RIVAL_RUNS = 5_000


def _generations(pressure: float, context: Context, rules: str = "") -> Sample:
    runs = _RIVAL_RUNS if rules else RUNS
    sweep = sweep_pressure(
        pressure, rules=rules, runs=runs, seed=context.seed, trace=0, jobs=context.jobs
    )
    # Unsolved runs count too: the source has no limit, so leaving them out would flatter us.
    return Sample.of(sweep.results[0].series.column("generations"))


FIGURES = [
    MeanFigure(
        f"mean generations at pressure {pressure}",
        SOURCE,
        published=means,
        runs=PUBLISHED_RUNS,
        measure=partial(_generations, pressure),
        rival=Rival(
            "mutating to any digit", partial(_generations, pressure, rules="mutate_to=any")
        ),
    )
    for pressure, means in PUBLISHED_MEANS.items()
]
