"""Tasks and solvers that need no kernels, and a command that plays them: `toys.py OUT JOBS`."""

import sys
import time
from dataclasses import dataclass

import numpy as np
from pydantic import Field

from evomind.core.errors import InputError
from evomind.core.settings import Settings
from evomind.games.protocol import Player, Solver
from evomind.lab.execution import execute
from evomind.lab.running.plans import ComparisonPlan
from evomind.lab.studies.plan import StudyPlan
from evomind.lab.studies.subject import Subject
from evomind.lab.task import Chunk, Task


class Knobs(Settings):
    x: float = Field(0.9, ge=0, le=1)
    n: int = Field(5, ge=1, le=100)
    m: int = Field(0, ge=0, le=1000)  # only redraws the noise


@dataclass(frozen=True)
class Bowl(Task):
    """`cost` is least at x = 0.3. Runs fail below `fails_below`, although they cost little."""

    kind = "toy"
    x: float = 0.9
    n: int = 5
    fails_below: float = 0.0
    pause: float = 0.0
    m: int = 0

    @property
    def label(self):
        return f"bowl {self.x} {self.n}" + f" {self.m}" * bool(self.m)

    @property
    def identity(self):
        return {"x": self.x, "n": self.n, "m": self.m}

    def run(self, seed, purpose, indices, trace):
        time.sleep(self.pause * len(indices))
        salt = round(self.x * 1e6) + self.m
        noise = [np.random.default_rng([seed, purpose, salt, run]).normal() for run in indices]
        failing = self.x < self.fails_below
        traced = indices[indices < trace].repeat(2)
        results = {
            "solved": (indices % 4 != 0) | (not failing),
            "cost": 20 * (self.x - 0.3) ** 2 + np.array(noise) + 10 / self.n - 100 * failing,
            "evaluations": np.full(len(indices), self.n),
            "word": np.array([f"é{run}" for run in indices], object),
        }
        return Chunk(results, {"run": traced, "height": traced / 2})


@dataclass(frozen=True)
class Fixed(Task):
    """Gives the values that it is handed; NaN stands for an unsolved run, which costs 100."""

    kind = "toy"
    label = "fixed"
    values: np.ndarray

    @property
    def identity(self):
        return {}

    def run(self, seed, purpose, indices, trace):
        values = self.values[indices]
        return Chunk({"solved": ~np.isnan(values), "cost": np.where(np.isnan(values), 100, values)})


class Counting(Solver):
    """On one peg, tries the colors in order."""

    name = "counting"
    note: str = ""

    def start(self, game, rng):
        return _CountingPlayer()


class _CountingPlayer(Player):
    def guess(self):
        self.evaluations += 10
        return (self.evaluations // 10 - 1,)

    def observe(self, guess, feedback):
        pass


def bowl_study(trials=12, runs=20, holdout=200, objectives=("cost",), bowl=None, **options):
    def build(params):
        if params.get("n") == 13:
            raise InputError("13 is unlucky")
        return Bowl(**params, **(bowl or {}))

    subject = Subject(build, dict(Knobs()), Knobs.describe(), {"x": "0:1"})
    return StudyPlan(
        "bowl", subject, objectives=objectives, trials=trials, runs=runs, holdout=holdout, **options
    )


def long_job(pause=0.0):
    tasks = [Bowl(x, pause=pause) for x in (0.1, 0.5)]
    study = bowl_study(trials=16, runs=40, holdout=100, bowl={"pause": pause})
    return [ComparisonPlan("bowls", tasks, 300, 7, 20), study]


def play(*plans, **options):
    return execute(plans, command=["toys"], **options)


def series_of(*columns):
    tasks = [Fixed(np.array(values, float)) for values in columns]
    return play(ComparisonPlan("fixed", tasks, len(columns[0]))).comparisons[0].series


def contents(run):
    """Every stored value of a run, in a form that compares."""
    series = [one for comparison in run.comparisons for one in comparison.series]
    for study in run.studies:
        series += [one for trial in study.trials for one in trial.boards] + list(
            study.holdout.comparison.series
        )
    sheets = [(one.label, sheet) for one in series for sheet in (one.columns(), one.traces())]
    return [(label, {name: sheet[name].tolist() for name in sheet}) for label, sheet in sheets]


if __name__ == "__main__":
    play(*long_job(pause=0.004), out=sys.argv[1], jobs=int(sys.argv[2]))


def chatty(individual):
    print("mutating")
    return (individual,)
