"""Gain against games spent: the race beside --no-race, --no-adjust and Optuna's WilcoxonPruner.

Every study has 40 trials by TPE, on the stand-in for 6x9 of tuning_surrogate.py. Its gain is the
start's true mean minus its winner's. Draws tuning-methods.png.
"""

import argparse
import warnings
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import optuna
import tuning_surrogate as stand_in

from evomind.core.randomness import Purpose
from evomind.reporting.plots import style

LOOK_EVERY = 10  # games between two questions to the pruner


def ours(runs: int, seed: int, **options: bool) -> tuple[int, float]:
    """The games that a study played, and its winner's true mean."""
    study = stand_in.study(runs=runs, holdout=2, seed=seed, **options)
    return study.runs_played, stand_in.surrogate().mean(study.best)


def wilcoxon(runs: int, seed: int) -> tuple[int, float]:
    """The same by Optuna alone, with luck removed. A pruned trial returns its mean so far."""
    played = 0

    def objective(trial: optuna.Trial) -> float:
        nonlocal played
        trial.suggest_int("population", 10, 1000, log=True)
        for key, high in {"elitism": 0.5, "mutation": 0.5, "swap": 1, "inversion": 1}.items():
            trial.suggest_float(key, 0, high)
        games = stand_in.surrogate().games(trial.params, seed, runs, adjust=True)[Purpose.TUNING]
        order = np.random.default_rng([seed, trial.number]).permutation(runs)
        for count, game in enumerate(order.tolist(), 1):
            trial.report(games[game], game)
            if count % LOOK_EVERY == 0 and trial.should_prune():
                break
        played += count
        return float(games[order[:count]].mean())

    study = optuna.create_study(
        sampler=optuna.samplers.TPESampler(seed=seed, multivariate=True),
        pruner=optuna.pruners.WilcoxonPruner(),
    )
    study.enqueue_trial(stand_in.START)
    study.optimize(objective, n_trials=40)
    return played, stand_in.surrogate().mean(study.best_params)


#: Each method, and the values of --runs that make it spend from about 500 to 5,000 games.
METHODS: dict[str, tuple[Callable[[int, int], tuple[int, float]], tuple[int, ...]]] = {
    "race, luck removed": (ours, (50, 150, 400)),
    "--no-race": (partial(ours, race=False), (15, 40, 100)),
    "--no-adjust": (partial(ours, adjust=False), (50, 150, 400)),
    "WilcoxonPruner": (wilcoxon, (20, 60, 200)),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=30)
    parser.add_argument("--out", type=Path, default=Path("tuning-methods.png"))
    options = parser.parse_args()
    optuna.logging.set_verbosity(optuna.logging.ERROR)
    warnings.simplefilter("ignore", optuna.exceptions.ExperimentalWarning)
    start = stand_in.surrogate().mean({})
    figure = style.blank_figure()
    ax, entries = style.prepare(figure.add_subplot()), list[style.Entry]()
    for place, (name, (method, sizes)) in enumerate(METHODS.items()):
        points = []
        for runs in sizes:
            games, means = np.transpose([method(runs, 100 + k) for k in range(options.seeds)])
            margin = 1.96 * means.std(ddof=1) / np.sqrt(len(means))
            points.append((games.mean(), start - means.mean(), margin))
            print(f"{name}, --runs {runs}: {games.mean():,.0f} games, gain", end=" ")
            print(f"{start - means.mean():.4f} +- {margin:.4f}", flush=True)
        look = style.look(place)
        bars = ax.errorbar(*np.transpose(points), color=look.color, marker=look.marker, capsize=2)
        entries.append((bars[0], name))
    style.scale_axis(ax, "x", 500, 5000, log=True)
    ax.set_ylim(bottom=0)
    style.add_legend(ax, entries)
    title = f"A stand-in for 6x9: {options.seeds} studies of 40 trials for each point"
    style.annotate(
        ax, title, "Games played by the search", "True gain over the default, in guesses"
    )
    figure.savefig(options.out, dpi=150, metadata={"Software": None})


if __name__ == "__main__":
    main()
