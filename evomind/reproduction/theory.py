"""Exact values for selection and for the (1+1) EA: computed, and then measured on the engine."""

import math
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from evomind.engine.driver import Driver
from evomind.engine.population import Population, whole_population
from evomind.lab.kinds.selection.measuring import exact_selection, measure_selection
from evomind.lab.results.result import Result
from evomind.lab.theory.run_times import best_fixed_rate, exact_evaluations
from evomind.reproduction.figures import Context, ExactFigure, Figure
from evomind.reproduction.measurements import sample_runs
from evomind.reproduction.sampled import MeanFigure, Rival, Sample

SOURCE = "exact theory"

_LARGE = 10_000  # individuals: the intensity is then within 0.0002 of its limit
_LARGE_RUNS = 50
_TAKEOVER_POPULATION, _TAKEOVER_RUNS = 150, 4000
_RIVAL_RUNS = 400
_LENGTH = 100
_LEADING_ONES = f"leading-ones:length={_LENGTH}"
_OWN_VALUE = "the exact side is evomind's own"


@whole_population
def even_tournaments(population: Population, count: int, size: int) -> Population:
    """A common variant, in which every individual enters exactly `size` tournaments."""
    entrants = np.array([population.rng.permutation(count) for _ in range(size)])
    return population.take(entrants[population.fitness[entrants].argmin(0), np.arange(count)])


def rate_by_fitness(search: Driver) -> float:
    """The best rate on LeadingOnes. The search minimizes, so its fitness is negative."""
    return 1 / (1 - search.gains)


def _selected(context: Context, solver: str, runs: int) -> Result:
    return measure_selection(solver, runs=runs, seed=context.seed, trace=0, jobs=context.jobs)[0]


def _column(solver: str, runs: int, name: str, context: Context) -> Sample:
    values = context.once(_selected, solver, runs).series.column(name).astype(np.float64)
    return Sample.of(values[~np.isnan(values)])


def _computed(
    name: str, value: float, decimals: int, compute: Callable[[], float | None]
) -> Figure:
    return ExactFigure(
        f"{name}, computed",
        SOURCE,
        published=value,
        decimals=decimals,
        measure=lambda _: compute() or 0.0,
    )


def _measured(
    name: str,
    value: float,
    measure: Callable[[Context], Sample],
    rival: Rival[Sample],
    *,
    note: str = "",
    slow: bool = False,
) -> Figure:
    return MeanFigure(
        f"{name}, measured",
        SOURCE,
        published=[value],
        runs=None,
        measure=measure,
        rival=rival,
        note=note,
        slow=slow,
    )


def _intensity(scheme: str, keys: str, value: float, rival: str, its_keys: str) -> Iterator[Figure]:
    def measure(keys: str) -> Callable[[Context], Sample]:
        return partial(_column, f"ga:population={_LARGE},{keys}", _LARGE_RUNS, "intensity")

    name = f"intensity of {scheme}"
    yield _computed(name, value, 4, lambda: exact_selection(f"ga:{keys}").intensity_limit)
    yield _measured(name, value, measure(keys), Rival(rival, measure(its_keys)))


def _intensities() -> Iterator[Figure]:
    for size, value in {2: 0.5642, 3: 0.8463, 4: 1.0294, 5: 1.1630}.items():
        ours, wrong = f"tournament={size}", f"tournament={size + 1}"
        yield from _intensity(f"tournaments of {size}", ours, value, "one entrant more", wrong)
    half, quarter = (f"select=truncation,truncation={share}" for share in (0.5, 0.25))
    yield from _intensity("truncation to 0.5", half, 0.7979, "tournaments of 3", "tournament=3")
    yield from _intensity("truncation to 0.25", quarter, 1.2711, "tournaments of 5", "tournament=5")
    by_formula = round((1.5 - 1) / math.sqrt(math.pi), 4)
    ranking = "select=ranking,ranking=1.5"
    yield from _intensity("ranking at 1.5", ranking, by_formula, "roulette", "select=roulette")


def _takeover(size: int, generations: float, best_lost: float) -> Iterator[Figure]:
    ours = f"ga:population={_TAKEOVER_POPULATION},tournament={size}"
    even = f"ga:population={_TAKEOVER_POPULATION},select={__name__}:even_tournaments(size={size})"

    def measure(column: str) -> tuple[Callable[[Context], Sample], Rival[Sample]]:
        wrong = partial(_column, even, _RIVAL_RUNS, column)
        rival = Rival("drawing entrants without replacement", wrong)
        return partial(_column, ours, _TAKEOVER_RUNS, column), rival

    name = f"takeover of {_TAKEOVER_POPULATION}, tournaments of {size}"
    yield _computed(name, generations, 3, lambda: exact_selection(ours).takeover_generations)
    larger = f"ga:population={_TAKEOVER_POPULATION},tournament={size + 1}"
    quicker = Rival(
        "one entrant more", partial(_column, larger, _RIVAL_RUNS, "takeover_generations")
    )
    yield _measured(name, generations, measure("takeover_generations")[0], quicker)

    name, (lost, rival) = f"best lost, tournaments of {size}", measure("best_lost")
    yield _computed(name, best_lost, 4, lambda: exact_selection(ours).best_lost)
    # The spread is known. Estimating it from a rare event would raise false alarms.
    spread = math.sqrt(best_lost * (1 - best_lost))
    yield _measured(name, best_lost, lambda context: lost(context)._replace(sd=spread), rival)

    name, loss = f"diversity lost, tournaments of {size}", exact_selection(ours).diversity_loss
    yield _measured(name, loss or 0.0, *measure("diversity_loss"), note=_OWN_VALUE)


def _textbook_takeover() -> Figure:
    size = _TAKEOVER_POPULATION
    return ExactFigure(
        f"takeover of {size} by the textbook's estimate",
        SOURCE,
        published=9.55,
        decimals=2,
        measure=lambda _: (math.log(size) + math.log(math.log(size))) / math.log(2),
        note="(ln N + ln ln N) / ln t for t = 2, which falls short of the exact chain",
    )


def _one_plus_one(problem: str, mutation: object, runs: int = 500) -> Callable[[Context], Sample]:
    return partial(sample_runs, problem, f"one-plus-one:mutation={mutation}", runs)


def _run_times() -> Iterator[Figure]:
    for name, problem, rate, value in (
        ("OneMax, 100 bits", "onemax:length=100", 0.01, 1070.54),
        ("OneMax, 5 genes of 8", "onemax:length=5,values=8", 0.2, 149.46),
        ("LeadingOnes at 1/100", _LEADING_ONES, 0.01, 8574.40),
    ):
        one_gene = partial(sample_runs, problem, "annealing:walkers=1,temperature=0.01", 200)
        yield _computed(name, value, 2, partial(exact_evaluations, problem, rate))
        yield _measured(
            name, value, _one_plus_one(problem, rate), Rival("changing exactly one gene", one_gene)
        )

    best = partial(best_fixed_rate, _LEADING_ONES)
    at_best = _one_plus_one(_LEADING_ONES, 0.01581)
    usual = Rival("the usual rate of 1/n", _one_plus_one(_LEADING_ONES, 0.01))
    yield _computed("LeadingOnes' best fixed rate", 0.01581, 5, lambda: best().mutation)
    yield _computed("LeadingOnes at that rate", 7721.53, 2, lambda: best().evaluations)
    yield _measured("LeadingOnes at that rate", 7721.53, at_best, usual)

    name, rates = "LeadingOnes at 1/(fitness + 1)", 1 / np.arange(1, _LENGTH + 1)
    falling = _one_plus_one(_LEADING_ONES, f"{__name__}:rate_by_fitness", 250)
    yield _computed(name, 6796.26, 2, lambda: exact_evaluations(_LEADING_ONES, rates))
    yield _measured(name, 6796.26, falling, Rival("the best fixed rate", at_best), slow=True)

    heavy = _one_plus_one(_LEADING_ONES, "heavy-tailed")
    steeper = Rival("an exponent of 2", _one_plus_one(_LEADING_ONES, "heavy-tailed(exponent=2)"))
    value = exact_evaluations(_LEADING_ONES, "heavy-tailed")
    yield _measured("LeadingOnes, heavy-tailed", value, heavy, steeper, note=_OWN_VALUE)

    yield MeanFigure(
        "LeadingOnes, self-adjusting",
        "independent check",
        published=[7118],
        runs=100,
        measure=_one_plus_one(_LEADING_ONES, "self-adjusting"),
        rival=usual,
        note="given as 7118 +/- 140, which is the standard error of about 100 runs",
    )


FIGURES = [
    *_intensities(),
    *_takeover(2, 10.339, 0.2019),
    *_takeover(4, 5.439, 0.0196),
    _textbook_takeover(),
    *_run_times(),
]
