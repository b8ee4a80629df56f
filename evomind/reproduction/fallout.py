"""The failures and averages of wu/Game-Fallout-Hack, by that project's own definitions."""

from functools import partial

import numpy as np

from evomind.lab.columns import Columns
from evomind.lab.kinds.game.terminals import fallout_benchmark
from evomind.reproduction.figures import Context, Figure
from evomind.reproduction.sampled import Checked, Count, CountFigure, MeanFigure, Rival, Sample

_SOURCE = "wu/Game-Fallout-Hack"
_RUNS = 100_000
_STRATEGIES = ("random", "similarity", "simulation")
_RIVALS = {"random": "similarity", "similarity": "random", "simulation": "random"}
_OTHER_WORDS = "our dictionary is not the source's"
_CUT_OFF = "the source seems to cut its averages off at two decimals rather than round them"


def _play(context: Context, length: int) -> dict[str, Columns]:
    benchmark = fallout_benchmark(
        _STRATEGIES, length=length, runs=_RUNS, seed=context.seed, jobs=context.jobs
    )
    return {result.strategy: result.series.columns() for result in benchmark.results}


def _failures(strategy: str, length: int, published: int, checked: int | None = None) -> Figure:
    counts_undecided = strategy == "similarity"

    def measure(played: str, context: Context) -> Count:
        games = context.once(_play, length)[played]
        failed = games["undecided"] if counts_undecided else ~games["solved"]
        return Count(int(failed.sum()), len(failed))

    definition = "counts every game with two or more words left at the last try"
    return CountFigure(
        f"{strategy}, {length} letters: failures",
        _SOURCE,
        published=published,
        runs=_RUNS,
        measure=partial(measure, strategy),
        rival=Rival(f"the strategy {_RIVALS[strategy]}", partial(measure, _RIVALS[strategy])),
        checked=checked,
        note=_OTHER_WORDS if checked else definition if counts_undecided else "",
    )


def _average(strategy: str, length: int, published: float, checked: float | None = None) -> Figure:
    def measure(played: str, context: Context) -> Sample:
        return Sample.of(np.minimum(context.once(_play, length)[played]["guesses"], 3))

    return MeanFigure(
        f"{strategy}, {length} letters: mean of min(guesses, 3)",
        _SOURCE,
        published=[published],
        runs=_RUNS,
        measure=partial(measure, strategy),
        rival=Rival(f"the strategy {_RIVALS[strategy]}", partial(measure, _RIVALS[strategy])),
        decimals=None if checked else 2,
        checked=Checked(checked, 0.002) if checked else None,
        note=_CUT_OFF if checked else "",
    )


FIGURES = [
    _failures("random", 7, 4320),
    _failures("random", 6, 6767),
    _failures("random", 5, 10671),
    _failures("similarity", 7, 2343),
    _failures("similarity", 6, 3363),
    _failures("similarity", 5, 5136),
    _failures("simulation", 7, 29),
    _failures("simulation", 6, 112),
    _failures("simulation", 5, 498, checked=611),
    _average("random", 7, 2.55),
    _average("random", 6, 2.57),
    _average("random", 5, 2.59),
    _average("similarity", 7, 2.47, checked=2.481),
    _average("similarity", 6, 2.50),
    _average("similarity", 5, 2.52, checked=2.535),
    _average("simulation", 7, 2.50),
    _average("simulation", 6, 2.52),
    _average("simulation", 5, 2.54),
]
