"""The race, which stops paying for trials that have already lost.

Heats run during the search. A new trial plays a twentieth, a tenth and a fifth of the runs, and is
dropped as soon as it trails the leader of the earlier batches. Two finals follow the search, in
which the best trials go on to half of the runs and then to all of them.

Every decision follows from the first N runs of some trials, and a heat's from earlier batches
alone. So workers, interruptions and a later extension change no heat.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from evomind.lab.studies.trials import (
    Trial,
    TrialReader,
    affordable,
    is_reliable,
    running,
    standing_key,
    unbeaten,
)

_FEWEST_RUNS = 8  # by which a trial may be judged
_HEAT_DIVISORS = (20, 10, 5)
#: For each final: the runs' divisor, the trials' divisor, and the fewest finalists.
_FINALS = ((2, 5, 4), (1, 10, 2))
# In standard errors. A heat may be hasty, since the finals take back the best that it dropped.
_HEAT_MARGIN, _FINAL_MARGIN = 1.0, 3.0

#: Brings some trials, by their numbers, to so many runs. Returns those that got there.
Player = Callable[[Sequence[int], int], Sequence[int]]


@dataclass(frozen=True)
class Rounds:
    """How many runs a trial has played after each round."""

    heats: tuple[int, ...]
    finals: tuple[int, ...]

    @classmethod
    def of(cls, runs: int, *, race: bool) -> "Rounds":
        """The rounds of a study in which a trial plays at most `runs` runs."""
        if not race or runs <= _FEWEST_RUNS:
            return cls((runs,), ())

        def share(divisor: int) -> int:
            return max(_FEWEST_RUNS, math.ceil(runs / divisor))

        heats = tuple(sorted(set(map(share, _HEAT_DIVISORS))))
        return cls(heats, tuple(share(divisor) for divisor, _, _ in _FINALS))

    def likely_runs(self, trials: int) -> tuple[int, int]:
        """Those of the heats, if half of the trials last through them, and of the finals."""
        steps = zip(self.finals, (self.heats[0], *self.finals), _FINALS, strict=False)
        finals = sum(
            (runs - before) * min(trials, max(fewest, trials // divisor))
            for runs, before, (_, divisor, fewest) in steps
        )
        return trials * (self.heats[0] + self.heats[-1]) // 2, finals


class Race:
    """The trials so far, each with as many runs as it has earned."""

    def __init__(self, rounds: Rounds, reader: TrialReader) -> None:
        self.trials: list[Trial] = []
        self._rounds, self._reader = rounds, reader
        self._leaders: list[Trial] = []

    def run_heats(self, count: int, play: Player) -> list[Trial]:
        """Add a batch of `count` trials, or as many as could be played."""
        numbers = list(range(len(self.trials), len(self.trials) + count))
        entered: dict[int, Trial] = {}
        # The first batch has no leader to trail.
        for runs in self._rounds.heats[0 if self.trials else -1 :]:
            played, is_last = play(numbers, runs), runs == self._rounds.heats[-1]
            if not self.trials:
                self._reader.set_units(len(played), runs)
            entered |= {n: replace(entered[n], pruned=True) for n in numbers if n in entered}
            for trial in (self._reader.read(number, runs) for number in played):
                lost = not is_last and self._trails(trial, self._leaders, _HEAT_MARGIN)
                entered[trial.number] = replace(trial, pruned=lost)
            numbers = [trial.number for trial in running(entered.values())]
        self.trials += entered.values()
        self._leaders = unbeaten([*self._leaders, *running(entered.values())])
        return list(entered.values())

    def run_finals(self, play: Player) -> None:
        """Race the best trials again, after which only those that played every run are left."""
        field = [trial for trial in self.trials if trial.refusal is None]
        for runs, (_, divisor, fewest) in zip(self._rounds.finals, _FINALS, strict=False):
            finalists = self._finalists(field, max(fewest, len(self.trials) // divisor))
            measured = {number: self._reader.read(number, runs) for number in play(finalists, runs)}
            if not measured:
                return
            self.trials = [
                measured.get(trial.number) or replace(trial, pruned=trial.refusal is None)
                for trial in self.trials
            ]
            field = list(measured.values())

    def _finalists(self, field: Sequence[Trial], places: int) -> list[int]:
        front = unbeaten(running(field))
        best = sorted(affordable(field), key=standing_key)[:places]
        chosen = [trial for trial in best if not self._trails(trial, front, _FINAL_MARGIN)]
        if field and len(field[0].values) > 1:  # the first sets the cost that a winner may have
            chosen = [field[0], *chosen, *filter(is_reliable, front)]
        return list(dict.fromkeys(trial.number for trial in chosen))

    def _trails(self, trial: Trial, leaders: Sequence[Trial], margin: float) -> bool:
        """Whether the best leader that costs no more is clearly ahead, on this trial's runs."""
        rival = next((one for one in leaders if one.losses[1:] <= trial.losses[1:]), None)
        if rival is None or not trial.boards:
            return False
        if trial.penalty and not rival.penalty:
            return True
        runs = min(trial.runs, rival.runs)
        ours, theirs = (tuple(each.head(runs) for each in one.boards) for one in (trial, rival))
        estimator = self._reader.estimators[0]
        figures, unsolved = estimator.contrast(ours, theirs)._deficits
        return (unsolved if unsolved and not estimator.measure.effort else figures) > margin
