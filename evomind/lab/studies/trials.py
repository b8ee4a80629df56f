"""A study's trials: what each one measured, and how they rank."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from evomind.lab import statistics
from evomind.lab.kind import kind_named
from evomind.lab.statistics import Interval
from evomind.lab.storage.series import Series
from evomind.lab.storage.store import Store
from evomind.lab.studies.boards import Boards, Note, read_boards
from evomind.lab.studies.estimates import Estimate, Estimator, study_measure
from evomind.lab.studies.space import Value

BATCH = 4  # trials that are suggested together; fixed, so that workers change nothing


@dataclass(frozen=True)
class Trial:
    """One set of parameters, played on the first `runs` of the runs that all trials meet."""

    number: int
    params: Mapping[str, Value]  #: without those that nothing reads beside the others
    label: str
    #: The mean of each objective, with luck removed if `adjusted`. A cost is per solved run.
    values: tuple[float, ...]
    runs: int  #: on each board
    unsolved: int  #: on all boards together
    refusal: str | None  #: why the parameters cannot go together, in which case nothing was played
    boards: Boards = field(repr=False)  #: its runs on each board
    pruned: bool = False  #: whether it lost the race, and so played fewer than the study's runs
    adjusted: bool = False
    ci95: Interval = field(default=(math.nan, math.nan), compare=False)  #: of the first value
    sd: float = field(default=math.nan, repr=False, compare=False)  #: of a run's first objective
    text: str = field(default="", repr=False)  #: for a solver, what `--solver` takes
    #: The values as numbers to minimize.
    losses: tuple[float, ...] = field(default=(), repr=False)
    #: Above 0 if its unsolved runs rank it below other trials, whatever its values.
    penalty: float = field(default=0.0, repr=False)

    @property
    def series(self) -> Series | None:
        """Its runs, in a study on one board."""
        return self.boards[0] if len(self.boards) == 1 else None

    @property
    def unsolved_share(self) -> float:
        """Of its runs on all boards."""
        return self.unsolved / self.runs / max(len(self.boards), 1)


def is_reliable(trial: Trial) -> bool:
    """Whether a trial has a value, and ranks by that alone."""
    return not trial.penalty and math.isfinite(trial.values[0])


def rank_key(trial: Trial) -> tuple[Any, ...]:
    """Sorts the best trial first, by what the trials have measured so far."""
    refused = trial.refusal is not None
    return refused, trial.penalty, trial.losses, trial.unsolved_share, trial.number


def standing_key(trial: Trial) -> tuple[Any, ...]:
    """Sorts the trials by how far they came in the race, and then by their rank."""
    return trial.refusal is not None, trial.pruned, -trial.runs * trial.pruned, rank_key(trial)


def unbeaten(trials: Iterable[Trial]) -> list[Trial]:
    """The best trial, followed by each that is cheaper in the second objective than all better."""
    front: list[Trial] = []
    for trial in sorted(trials, key=rank_key):
        if not front or trial.losses[1:] < front[-1].losses[1:]:
            front.append(trial)
    return front


def affordable(played: Sequence[Trial]) -> list[Trial]:
    """The trials that may win: with two objectives, those that cost no more than trial 0.

    Otherwise the winner would simply be the trial that spends the most.
    """
    first = min(played, key=lambda trial: trial.number, default=None)
    return [trial for trial in played if first and trial.losses[1:] <= first.losses[1:]]


def running(trials: Iterable[Trial]) -> list[Trial]:
    """The trials that are still in the race."""
    return [trial for trial in trials if trial.refusal is None and not trial.pruned]


def find_winner(trials: Sequence[Trial]) -> Trial | None:
    """The trial to retest, or None if none was played."""
    return min(affordable(running(trials)), key=rank_key, default=None)


class TrialReader:
    """Reads the trials of the study whose identity is `part`."""

    def __init__(self, store: Store, prefix: str, part: Note) -> None:
        self.store, self.prefix, self.part = store, prefix, part
        self.kind = kind_named(part["kind"])(part["start"]["settings"])
        self.objectives = tuple(study_measure(self.kind, name) for name in part["objectives"])
        #: What each trial was announced with, before it played: its parameters and its tasks.
        self.notes = {int(key): note for key, note in store.notes(f"{prefix}trial/").items()}
        self.sample: list[Boards] = []
        self.estimators: list[Estimator] = []

    def boards(self, name: str, note: Note, runs: int) -> Boards:
        """Up to `runs` runs of one of the study's settings."""
        return read_boards(self.store, f"{self.prefix}{name}", self.part["kind"], note, runs)

    def set_units(self, count: int, runs: int) -> None:
        """Take the units of all trials from `runs` runs of the first batch, of `count` trials."""
        notes = {n: self.notes[n] for n in range(min(count, BATCH))}.items()
        self.sample = [self.boards(f"trial/{n}", t, runs) for n, t in notes if "task" in t]
        self.estimators = []

    def read(self, number: int, runs: int) -> Trial:
        """A trial as its first `runs` runs show it."""
        note, count = self.notes[number], len(self.objectives)
        if "refusal" in note:
            figures = (math.nan,) * count, self.part["runs"], self.part["runs"], note["refusal"], ()
            return Trial(number, note["params"], "", *figures, losses=(math.inf,) * count)
        boards = self.boards(f"trial/{number}", note, runs)
        if not self.estimators:
            self.sample = sample = self.sample or [boards]
            self.estimators = [
                Estimator(each, sample[0], sample, self.part["runs"]) for each in self.objectives
            ]
        form = self.estimators[0].without_luck(boards)
        first = self.estimators[0].estimate(boards, form)
        values = first.value, *(each.estimate(boards).value for each in self.estimators[1:])
        low, high = first.ci95
        if len(boards) == 1:  # the limits of a measure are not those of a pooled value
            measure = statistics.expected(self.objectives[0]) if first.is_ratio else form
            least, most = statistics.limits(boards[0], measure or self.objectives[0])
            low, high = max(low, least), min(high, most)
        return Trial(
            number=number,
            params=note["params"],
            label=boards[0].label,
            values=values,
            runs=runs,
            unsolved=int(first.failed.sum()),
            refusal=None,
            boards=boards,
            adjusted=form is not None,
            ci95=(low, high),
            sd=first.sd,
            text=note.get("text", boards[0].label),
            losses=tuple(map(Estimator.loss, self.estimators, values)),
            penalty=self._penalty(first),
        )

    def _penalty(self, own: Estimate) -> float:
        """An expected cost includes the failures, but must not be bought with more of them."""
        shares = own.failed.mean(axis=1)
        if not self.objectives[0].effort:
            return float(shares.mean())
        failed = np.vstack([each.failed for each in self.estimators[0].start])
        usual, weight = failed.mean(axis=1), 1 / failed.shape[1] + 1 / own.failed.shape[1]
        error = np.sqrt(usual * (1 - usual) * weight)
        return float((shares > usual + error).any() or math.isinf(own.value))
