"""Redraw the pictures in plots/: all of them, or those that are named.

python experiments/draw_plots.py [NAME ...]

The experiments behind them are kept in runs/, so that a second drawing plays nothing again.
To add a picture, write a function that returns a figure, and list it in `PICTURES`.
large-boards.png comes from `python experiments/any_game.py picture`.
"""

import argparse
import functools
import io
from collections.abc import Callable
from pathlib import Path

from matplotlib.figure import Figure
from PIL import Image

import evomind
from evomind.lab.storage.series import Series
from evomind.reporting.plots.convergence import draw_at_a_glance, draw_curves
from evomind.reporting.plots.curves import CONVERGENCE
from evomind.reporting.plots.effects import draw_slices
from evomind.reporting.plots.picture import on_figure

EXPERIMENTS = Path(__file__).parent
PLOTS = EXPERIMENTS.parent / "plots"
DPI = 120


@functools.cache
def experiment(name: str) -> evomind.KeptRun:
    return evomind.run_experiment(EXPERIMENTS / f"{name}.toml", out=f"runs/{name}", jobs=None)


@functools.cache
def two_populations() -> list[Series]:
    solvers = ["ga:population=50", "ga:population=400"]
    return [result.series for result in evomind.benchmark("5x8", solvers, runs=200, jobs=None)]


def convergence_at_a_glance() -> Figure:
    return draw_at_a_glance(two_populations())


def convergence_by_turn() -> Figure:
    return draw_curves(two_populations(), CONVERGENCE[:1], "evaluations")


def cost() -> Figure:
    solvers = ["random-search", "berghman", "ga", "ga:preset=frugal", "ga:preset=strong"]
    results = evomind.benchmark(
        "5x8", solvers, runs=1000, seed=2026, trace=0, out="runs/cost", jobs=None
    )
    published = [
        ("NHEA", 5.518, 40_619),
        ("cheapest published", 5.624, 8_947),
        ("exhaustive entropy", 5.486, None),
        ("best published tree", 5.471, None),
    ]
    return on_figure(functools.partial(evomind.plot_cost, published=published), results)


def rates() -> Figure:
    fixed, _, adjusting, *_ = experiment("rates").comparisons[0].series
    return draw_curves([fixed, adjusting], CONVERGENCE[:1], "evaluations")


def tuning_slices() -> Figure:
    study = evomind.tune("6x9", trials=40, runs=400, holdout=1000, out="runs/study", jobs=None)
    return draw_slices(study)


def pressure() -> Figure:
    return on_figure(evomind.plot_pressure, experiment("baseball_pressure"))


def pressure_convergence() -> Figure:
    results = experiment("baseball_pressure").sweeps[0].results
    return on_figure(evomind.plot_convergence, [results[place] for place in (0, 2, 5)])


def intensity() -> Figure:
    run = experiment("selection_schemes")
    return on_figure(evomind.plot_intensity, run, run)


def pareto() -> Figure:
    solvers = [f"nsga-ii:budget={budget}" for budget in (2000, 5000, 25000)]
    return on_figure(evomind.plot_pareto, evomind.benchmark("zdt3", solvers, runs=30))


def population_pressure() -> Figure:
    run = experiment("baseball_population")
    return on_figure(evomind.plot_heat_map, run, factors=["population", "pressure"])


def standing() -> Figure:
    solvers = {
        "P3": "p3:budget=10000",
        "RLS": "rls:budget=10000",
        "(1+1) EA": "one-plus-one:resample=true,budget=10000",
        "GA": "ga:budget=10000",
        "UMDA": "umda:budget=10000",
    }
    run = evomind.benchmark(
        "ioh:suite=pbo", solvers, runs=5, trace=0, out="runs/standing", jobs=None
    )
    return on_figure(evomind.plot_target_shares, run)


def replay() -> evomind.Replay:
    return evomind.replay("5x8", "ga:population=40,candidates=60", seed=1)


PICTURES: dict[str, Callable[[], Figure | evomind.Replay]] = {
    "convergence-at-a-glance": convergence_at_a_glance,
    "convergence-by-turn": convergence_by_turn,
    "cost": cost,
    "intensity": intensity,
    "pareto": pareto,
    "population-pressure": population_pressure,
    "pressure": pressure,
    "pressure-convergence": pressure_convergence,
    "rates": rates,
    "replay": replay,
    "standing": standing,
    "tuning-slices": tuning_slices,
}


def save(figure: Figure, path: Path) -> None:
    content = io.BytesIO()
    figure.savefig(content, format="png", dpi=DPI)
    with Image.open(content) as image:
        small = image.convert("RGB").quantize(256)  # a third of the size of true color
    small.save(path, optimize=True)


def main() -> None:
    parser = argparse.ArgumentParser(description="Redraw the pictures in plots/.")
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(PICTURES))
    names = parser.parse_args().names or list(PICTURES)
    if unknown := set(names) - set(PICTURES):
        parser.error(f"unknown picture {unknown.pop()!r}; choose from {', '.join(PICTURES)}")
    PLOTS.mkdir(exist_ok=True)
    for name in names:
        if isinstance(picture := PICTURES[name](), Figure):
            save(picture, path := PLOTS / f"{name}.png")
        else:
            path = picture.save(PLOTS / f"{name}.gif")
        print(path)


if __name__ == "__main__":
    main()
