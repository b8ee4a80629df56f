"""Playing a study's runs within a limit on its evaluations, if it has one."""

import bisect
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from evomind.lab.running.runner import Order, Runner
from evomind.lab.storage.series import Series
from evomind.lab.studies.race import Rounds
from evomind.lab.task import Task

#: The shares of the limit that may be spent by the end of the search, the retest and the path.
SEARCH_SHARE, RETEST_SHARE, PATH_SHARE = 0.5, 0.75, 0.85
FEWEST_RUNS = 10  # that a limit must pay for, on each board
_MARGIN = 4  # a run without a budget is assumed to cost at most this many times the costliest yet
_FEWEST_TRIALS, _FEWEST_TRIAL_RUNS = 10, 4  # which come before more runs, and before more trials


class Allowance:
    """Starts no run that could pass the limit. Kept runs count as if they were played again."""

    def __init__(
        self,
        runner: Runner,
        limit: int | None,
        budget: Callable[[Task], int | None],
        work: int,
        most: int,
    ) -> None:
        """The progress expects `work` runs at first, and under a limit never more than `most`."""
        self.limit, self.spent = limit, 0
        self._runner, self._budget = runner, budget
        self._begun, self._work, self._costliest = runner.done, work, 0
        self._most, self._rechecks = most, 0  # the most evaluations that noise has added to a run
        self._runs: dict[str, int] = {}

    def play(self, groups: Sequence[Sequence[Order]], share: float = 1) -> list[int]:
        """Fill groups of orders, one after another. Returns the runs that each group has then.

        The orders of a group advance together. Play stops at `share` of the limit.
        """
        while orders := self._affordable(groups, share):
            self._fill(orders)
        return [min((min(o.runs, self._held(o)) for o in group), default=0) for group in groups]

    def affords(self, orders: Sequence[Order], runs: int, share: float = 1) -> bool:
        """Whether so many runs of each order are likely to fit, at the mean cost so far."""
        if self.limit is None:
            return True
        missing = sum(max(0, runs - self._held(order)) for order in orders)
        needed = missing * self.spent / sum(self._runs.values())
        return not missing or self.spent + needed <= share * self.limit

    def count_saved(self, done: int) -> None:
        """Without a limit, runs that the race saves count as done."""
        if self.limit is None:
            self._runner.advance(max(0, self._begun + done - self._runner.done))

    def finish(self) -> None:
        """Bring the progress to its end."""
        self.count_saved(self._work)
        self._expect(0)

    def size_race(self, cost: float, trials: int, runs: int, race: bool) -> tuple[int, float]:
        """The most runs of a trial, and the heats' share of the limit, at `cost` for each run."""
        room = int(SEARCH_SHARE * (self.limit or 0) / max(cost, 1))

        def needed(most: int) -> int:
            return sum(Rounds.of(most, race=race).likely_runs(trials))

        fewest = min(runs, _FEWEST_TRIAL_RUNS, max(1, room // _FEWEST_TRIALS))
        runs = max(fewest, bisect.bisect(range(1, runs + 1), room, key=needed))
        _, finals = Rounds.of(runs, race=race).likely_runs(trials)
        return runs, SEARCH_SHARE * (1 - finals / max(room, 1))

    def _held(self, order: Order) -> int:
        return self._runs.get(order.name, 0)

    def _affordable(self, groups: Sequence[Sequence[Order]], share: float) -> list[Order]:
        missing = ([order for order in group if self._held(order) < order.runs] for group in groups)
        if self.limit is None:
            return [order for group in missing for order in group]
        room, orders = int(share * self.limit) - self.spent, list[Order]()
        for group in filter(None, missing):
            held = min(map(self._held, group))
            behind = [order for order in group if self._held(order) == held]
            bound = sum(self._budget(o.task) or _MARGIN * self._costliest for o in behind)
            bound += _MARGIN * self._rechecks * len(behind)
            # Without a budget, the runs only double, since each may show a higher cost.
            most = held + 1 if self._budget(group[0].task) is None else group[0].runs
            runs = min(group[0].runs, held + min(most, max(room, 0) // bound if bound else most))
            orders += [replace(order, runs=runs) for order in behind if runs > held]
            room -= bound * (runs - held)
            if runs < group[0].runs or not bound:
                break
        return orders

    def _fill(self, orders: Sequence[Order]) -> None:
        runner, held = self._runner, sum(map(self._held, orders))
        new = sum(order.runs for order in orders) - held
        self._expect(max(new, self._begun + self._work - runner.done))
        runner.done -= held  # it counts an order from its first run
        runner.fill(orders)
        for order in orders if self.limit else ():
            kind, task = order.task.kind, order.task.describe()
            series = Series.read(runner.store, order.name, kind, task, order.runs)
            costs, rechecks = (
                np.nan_to_num(series.column(name)[self._held(order) :])
                for name in ("evaluations", "rechecks")
            )
            self.spent += int(costs.sum() + rechecks.sum())
            self._rechecks = max(self._rechecks, int(rechecks.max()))
            self._costliest = max(self._costliest, int(costs.max()))
        self._runs |= {order.name: order.runs for order in orders}
        if self.limit and self.spent:
            done = runner.done - self._begun
            self._expect(max(0, min(done * self.limit // self.spent, self._most) - done))

    def _expect(self, left: int) -> None:
        if change := self._runner.done + left - self._begun - self._work:
            self._work += change
            self._runner.revise(change)
