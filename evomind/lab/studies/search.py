"""Playing a study: trials in fixed batches, the finals, the retest and the path.

The result store is the authority. To resume, a fresh sampler is led through the same trials, whose
results are already there, and so reaches the very state in which it was interrupted.
"""

import json
import logging
from collections.abc import Mapping, Sequence
from contextlib import ExitStack, closing
from typing import Any

from evomind.core.errors import InputError
from evomind.core.randomness import Purpose
from evomind.lab.running.runner import Order, Runner
from evomind.lab.storage.identity import difference
from evomind.lab.studies.boards import board_orders, describe_boards, settings_text
from evomind.lab.studies.effects import Analysis
from evomind.lab.studies.path import path_runs, plan_path, stop_name
from evomind.lab.studies.race import BATCH, Race
from evomind.lab.studies.results import needs_path, read_retest, retest_names, rounds_of
from evomind.lab.studies.sampling import Suggester
from evomind.lab.studies.space import load_space
from evomind.lab.studies.study_db import StudyCopy
from evomind.lab.studies.subject import Setting, Subject
from evomind.lab.studies.trials import Trial, TrialReader, find_winner
from evomind.lab.task import Task

_log = logging.getLogger(__name__)


class _SamplerChangedError(Exception):
    """The sampler suggests other trials than the stored ones, as another Optuna version may."""


def play_study(
    subject: Subject, part: Mapping[str, Any], trials: int, runner: Runner, prefix: str
) -> None:
    """Play what the store lacks of the first `trials` trials of the study with this identity."""
    done = runner.done
    try:
        _Sitting(subject, part, trials, runner, prefix).play(follow_store=False)
    except _SamplerChangedError:
        _log.warning("The sampler has changed since this study began; its trials are kept.")
        runner.advance(done - runner.done)
        _Sitting(subject, part, trials, runner, prefix).play(follow_store=True)


def most_runs(part: Mapping[str, Any], trials: int) -> int:
    """The runs of the trials and the retest if no trial is dropped. Progress counts up to this."""
    return int(trials * part["runs"] + 2 * part["holdout"]) * (1 + len(part.get("others", ())))


class _Sitting:
    """One pass through a study, from its first trial to the end of its path."""

    def __init__(
        self, subject: Subject, part: Mapping[str, Any], trials: int, runner: Runner, prefix: str
    ) -> None:
        self._subject, self._part, self._planned = subject, part, trials
        self._runner, self._prefix, self._store = runner, prefix, runner.store
        self._space = load_space(part["space"])
        self._reader = TrialReader(runner.store, prefix, part)
        self._race = Race(rounds_of(part), self._reader.objectives[0], self._measure)
        self._tasks: dict[int, Sequence[Task]] = {}  # of the batch that is playing
        self._tried: set[str] = set()
        self._counted: dict[str, int] = {}  # each series' runs that the progress includes
        self._end = runner.done + most_runs(part, trials)

    def play(self, *, follow_store: bool) -> None:
        self._store.note(f"{self._prefix}study/start", self._subject.tasks({})[0].text)
        with ExitStack() as stack:
            copy = None
            if path := self._store.path:
                arguments = self._part["name"], self._space, self._reader.objectives
                copy = stack.enter_context(closing(StudyCopy(path.parent, *arguments)))
            self._search(copy, follow_store)
            self._race.run_finals()
            winner = find_winner(self._race.trials)
            if copy:
                copy.settle(self._race.trials, winner)
        if winner is None:
            raise InputError(f"no trial could be played: {self._race.trials[0].refusal}")
        self._retest(winner)
        holdout = read_retest(self._store, self._prefix, self._part, self._reader, winner.number)
        if holdout and needs_path(self._part, holdout):
            self._walk_path(winner)
        self._runner.advance(self._end - self._runner.done)

    def _search(self, copy: StudyCopy | None, follow_store: bool) -> None:
        part, trials = self._part, self._race.trials
        suggester = Suggester(
            self._space,
            self._subject.repair,
            part["sampler"],
            len(part["objectives"]),
            part["seed"],
        )
        first = self._subject.first_trial(self._space)
        kept = self._reader.notes if follow_store else {}
        fixed = {0: first} | {number: first | note["params"] for number, note in kept.items()}
        begun, count = self._runner.done, self._planned
        while len(trials) < count:
            self._tasks = {}
            for number in range(len(trials), min(len(trials) + BATCH, count)):
                if (params := fixed.get(number)) is not None:
                    suggester.enter(params)
                elif (params := suggester.ask(self._is_new)) is None:
                    self._store.note(f"{self._prefix}study/settings", count := number)
                    break
                self._announce(number, params)
            for trial in self._race.run_heats(len(self._tasks)):
                suggester.tell(trial)
            if copy:
                copy.extend(trials)
            # What the race saves counts as done, but for a half that the finals and path may need.
            due = begun + (most_runs(part, len(trials)) - most_runs(part, 0)) // 2
            self._runner.advance(max(0, due - self._runner.done))

    def _describe(self, sampled: Setting) -> tuple[dict[str, Any], Sequence[Task]]:
        params = self._subject.in_effect(sampled)
        try:
            tasks = self._subject.tasks(params)
        except InputError as error:
            return {"params": params, "refusal": str(error)}, ()
        return {"params": params, **describe_boards(tasks)}, tasks

    def _is_new(self, params: Setting) -> bool:
        return _setting(self._describe(params)[0]) not in self._tried

    def _announce(self, number: int, params: Setting) -> None:
        note, tasks = self._describe(params)
        self._tasks[number] = tasks
        self._tried.add(_setting(note))
        if number in self._reader.notes:
            _check_same_trial(number, self._reader.notes[number], note)
            return
        if tasks:
            note["text"] = tasks[0].text
        self._reader.notes[number] = note
        self._store.note(self._reader.name(number), note)

    def _measure(self, numbers: Sequence[int], runs: int) -> list[Trial]:
        orders = []
        for number in numbers:
            tasks = self._tasks.get(number)
            if tasks is None:
                tasks = self._subject.tasks(self._reader.notes[number]["params"])
            orders += self._orders(self._reader.name(number), tasks, Purpose.TUNING, runs)
        self._fill(orders)
        return list(filter(None, (self._reader.read(number, runs) for number in numbers)))

    def _retest(self, winner: Trial) -> None:
        part, note = self._part, self._reader.notes[winner.number]
        names = retest_names(self._prefix, part, winner.number, note)
        orders = []
        for name, params in dict(zip(names, ({}, winner.params), strict=True)).items():
            tasks = self._subject.tasks(params)
            orders += self._orders(name, tasks, Purpose.RETEST, part["holdout"], part["trace"])
        self._fill(orders)

    def _walk_path(self, winner: Trial) -> None:
        key = f"{self._prefix}study/path/{len(self._race.trials)}"
        if (stops := self._store.notes(key).get("")) is None:
            stops = plan_path(self._subject, winner.params, self._by_likely_gain(winner))
            self._store.note(key, stops)
        runs, orders = path_runs(self._part["runs"], self._part["holdout"]), []
        for stop in stops if len(stops) > 2 else ():  # a path of one step is the retest itself
            name = stop_name(self._prefix, winner.number, stop)
            orders += self._orders(name, self._subject.tasks(stop["params"]), Purpose.PATH, runs)
        # Without a race's savings, the progress has to step back to make room for the path.
        self._runner.done = min(self._runner.done, max(0, self._end - runs * len(orders)))
        self._fill(orders)

    def _by_likely_gain(self, winner: Trial) -> list[str]:
        analysis = Analysis(self._space, self._race.trials)
        first = self._subject.first_trial(self._space)
        gains = {
            key: analysis.likely_gain(key, first[key], winner.params[key]) for key in winner.params
        }
        return sorted(gains, key=gains.__getitem__, reverse=not self._reader.objectives[0].maximize)

    def _orders(
        self, name: str, tasks: Sequence[Task], purpose: Purpose, runs: int, trace: int = 0
    ) -> list[Order]:
        return board_orders(name, tasks, self._part["seed"], purpose, runs, trace)

    def _fill(self, orders: Sequence[Order]) -> None:
        for order in orders:  # the runner counts an order from its first run
            self._runner.done -= self._counted.get(order.name, 0)
            self._counted[order.name] = order.runs
        self._runner.fill(orders)


def _setting(note: Mapping[str, Any]) -> str:
    return json.dumps(note["params"]) if "refusal" in note else settings_text(note)


def _check_same_trial(number: int, kept: Mapping[str, Any], note: Mapping[str, Any]) -> None:
    if kept["params"] != note["params"]:
        raise _SamplerChangedError
    if any(difference(kept.get(key), note.get(key)) for key in ("task", "others")):
        raise InputError(
            f"trial {number} would now play differently, as when an operator was edited; "
            "choose another folder"
        )
