"""Playing a study: trials in fixed batches, the finals, the retest, the path and the shortening.

The result store is the authority. To resume, a fresh sampler is led through the same trials, whose
results are already there, and so reaches the very state in which it was interrupted.
"""

import json
import logging
from collections.abc import Sequence
from contextlib import ExitStack, closing
from dataclasses import asdict
from functools import partial
from itertools import takewhile

from evomind.core.errors import InputError
from evomind.core.randomness import Purpose
from evomind.lab.running.runner import Order, Runner
from evomind.lab.storage.identity import difference
from evomind.lab.studies.ablation import path_runs, plan_path, read_path, stop_name
from evomind.lab.studies.allowance import PATH_SHARE, RETEST_SHARE, SEARCH_SHARE, Allowance
from evomind.lab.studies.boards import Note, describe_boards, series_name, settings_text
from evomind.lab.studies.effects import Analysis
from evomind.lab.studies.race import Race, Rounds
from evomind.lab.studies.results import Outcome, outcome_key, read_outcome, read_study
from evomind.lab.studies.retest import Holdout, falls_behind, keeps_gain, read_retest, retest_name
from evomind.lab.studies.sampling import Suggester
from evomind.lab.studies.space import Setting, load_space
from evomind.lab.studies.study_db import StudyCopy
from evomind.lab.studies.subject import Subject
from evomind.lab.studies.trials import BATCH, Trial, TrialReader, find_winner

_FEWEST_PATH_RUNS = 4

_log = logging.getLogger(__name__)


class _SamplerChangedError(Exception):
    """The sampler suggests other trials than the stored ones, as another Optuna version may."""


def play_study(subject: Subject, part: Note, trials: int, runner: Runner, prefix: str) -> None:
    """Play what the store lacks of the first `trials` trials of the study with this identity."""
    done = runner.done
    try:
        _Tuner(subject, part, trials, runner, prefix).play(follow_store=False)
    except _SamplerChangedError:
        _log.warning("The sampler has changed since this study began; its trials are kept.")
        runner.advance(done - runner.done)
        _Tuner(subject, part, trials, runner, prefix).play(follow_store=True)


def planned_runs(subject: Subject, part: Note, trials: int) -> int:
    """The runs if no trial is dropped or, under a limit, if each run spends its whole budget."""
    budgets = [subject.budget(task) or 1 for task in subject.tasks({})]
    affordable = part.get("max_evaluations", 0) * len(budgets) // sum(budgets)
    return min(_most_runs(part, trials), affordable or _most_runs(part, trials))


def _most_runs(part: Note, trials: int) -> int:
    return int(trials * part["runs"] + 2 * part["holdout"]) * (1 + len(part.get("others", ())))


class _Tuner:
    """One pass through a study, from its first trial to its recommendation."""

    def __init__(self, subject: Subject, part: Note, trials: int, runner: Runner, prefix: str):
        self._subject, self._part, self._planned = subject, part, trials
        self._prefix, self._store = prefix, runner.store
        self._space = load_space(part["space"])
        self._reader = TrialReader(runner.store, prefix, part)
        sizes = planned_runs(subject, part, trials), _most_runs(part, trials)
        self._allowance = Allowance(runner, part.get("max_evaluations"), subject.budget, *sizes)
        self._was_finished = bool(
            read_outcome(TrialReader(runner.store, prefix, part), trials).holdout
        )
        self._outcome = Outcome(part["runs"])
        self._tried: set[str] = set()

    def play(self, *, follow_store: bool) -> None:
        store, outcome = self._store, self._outcome
        store.note(f"{self._prefix}study/start", self._subject.tasks({})[0].text)
        self._keep_outcome()
        with ExitStack() as stack:
            copy = None
            if store.path:
                arguments = self._part["name"], self._space, self._reader.objectives
                copy = stack.enter_context(closing(StudyCopy(store.path.parent, *arguments)))
            trials = self._search(copy, follow_store)
            if (winner := find_winner(trials)) is None:
                cause = trials[0].refusal if trials else "max_evaluations is too low"
                raise InputError(f"no trial could be played: {cause}")
            outcome.runs, outcome.winner = [trial.runs for trial in trials], winner.number
            outcome.pruned = [trial.number for trial in trials if trial.pruned]
            self._keep_outcome()
            holdout = self._retest(winner)
            if holdout.recommends_winner or holdout.verdict == "better":
                self._explain(trials, winner, holdout)
            outcome.holdout = holdout.runs
            outcome.evaluations = self._allowance.limit and self._allowance.spent
            self._keep_outcome()
            store.commit()
            if copy:
                copy.settle(read_study(store, self._prefix, self._part, self._planned))
        self._allowance.finish()

    def _keep_outcome(self) -> None:
        """A finished study stays finished while it is played again."""
        if self._outcome.holdout or not self._was_finished:
            self._store.note(outcome_key(self._prefix, self._planned), asdict(self._outcome))

    def _search(self, copy: StudyCopy | None, follow_store: bool) -> list[Trial]:
        part, subject = self._part, self._subject
        suggester = Suggester(
            self._space, subject.repair, part["sampler"], len(part["objectives"]), part["seed"]
        )
        kept = self._reader.notes if follow_store else {}
        fixed = {0: subject.first_trial(self._space)} | {n: kept[n]["params"] for n in kept}
        count = self._suggest(suggester, fixed, 0)
        heats_share = self._size_race(count)
        race = Race(Rounds.of(self._outcome.most_runs, race=part["race"]), self._reader)
        while count:
            share = heats_share if race.trials else SEARCH_SHARE
            entered = race.run_heats(count, partial(self._play_trials, share=share))
            for trial in entered:
                suggester.tell(trial)
            if copy:
                copy.extend(race.trials)
            # What the race saves counts as done, but for a half that all the rest may need.
            searched = _most_runs(part, len(race.trials)) - _most_runs(part, 0)
            self._allowance.count_saved(searched // 2)
            count = 0 if len(entered) < BATCH else self._suggest(suggester, fixed, len(race.trials))
        race.run_finals(partial(self._play_trials, share=SEARCH_SHARE))
        return race.trials

    def _suggest(self, suggester: Suggester, fixed: dict[int, Setting], first: int) -> int:
        """Announce the next batch, and return its size."""
        numbers = range(first, min(first + BATCH, self._planned))
        for number in numbers:
            if (params := fixed.get(number)) is not None:
                suggester.enter({**self._subject.near_start(self._space), **params})
            elif (params := suggester.ask(self._is_new)) is None:
                self._outcome.exhausted = True
                return number - first
            self._announce(number, self._describe(params))
        return len(numbers)

    def _size_race(self, first_batch: int) -> float:
        """Under a limit, one run of each first trial shows what runs cost."""
        if self._allowance.limit is None:
            return SEARCH_SHARE
        played = self._play_trials(range(first_batch), 1, SEARCH_SHARE)
        cost = self._allowance.spent / max(len(played), 1)
        self._outcome.most_runs, share = self._allowance.size_race(
            cost, self._planned, self._part["runs"], self._part["race"]
        )
        self._keep_outcome()
        return share

    def _describe(self, sampled: Setting) -> Note:
        params = self._subject.in_effect(sampled, self._space)
        try:
            tasks = self._subject.tasks(params)
        except InputError as error:
            return {"params": params, "refusal": str(error)}
        return {"params": params, **describe_boards(tasks), "text": tasks[0].text}

    def _is_new(self, params: Setting) -> bool:
        return _setting(self._describe(params)) not in self._tried

    def _announce(self, number: int, note: Note) -> None:
        self._tried.add(_setting(note))
        if (kept := self._reader.notes.setdefault(number, note)) is note:
            self._store.note(f"{self._prefix}trial/{number}", note)
        else:
            _check_same_trial(number, kept, note)

    def _play_trials(self, numbers: Sequence[int], runs: int, share: float) -> list[int]:
        groups = [self._orders(f"trial/{n}", self._reader.notes[n], runs) for n in numbers]
        reached = dict(zip(numbers, self._allowance.play(groups, share), strict=True))
        refused = {number for number, group in zip(numbers, groups, strict=True) if not group}
        return list(takewhile(lambda n: n in refused or reached[n] == runs, numbers))

    def _retest(self, winner: Trial) -> Holdout:
        part, note = self._part, self._reader.notes[winner.number]
        sides = {"retest/start": {"params": {}}, retest_name(part, winner.number, note): note}

        def play(runs: int, share: float) -> int:
            orders = [o for name in sides for o in self._orders(name, sides[name], runs)]
            return self._allowance.play([orders], share)[0]

        may_shorten = len(winner.params) > 1 and len(sides) > 1
        runs = max(play(part["holdout"], RETEST_SHARE if may_shorten else 1), play(2, 1))
        if runs < 2:
            raise InputError("max_evaluations leaves too little for a retest; raise it")
        return read_retest(self._reader, winner.number, note, runs)

    def _explain(self, trials: Sequence[Trial], winner: Trial, holdout: Holdout) -> None:
        """Walk the path, and then leave out the changes that the gain does not need."""
        outcome, subject = self._outcome, self._subject
        analysis = Analysis(self._space, self._reader.objectives[0], trials)
        first = subject.near_start(self._space)
        gains = {key: analysis.likely_gain(key, first[key], v) for key, v in winner.params.items()}
        stops = plan_path(subject, winner.params, sorted(gains, key=lambda key: -gains[key]))
        runs = path_runs(outcome.most_runs, holdout.runs)
        named = {stop_name(winner.number, stop): stop for stop in stops if len(stops) > 2}
        orders = [order for name in named for order in self._orders(name, named[name], runs)]
        # Changes by rising gain, each with whether it is proven. Without a path, the model decides.
        changes = [(stop["changes"], stop is stops[1]) for stop in stops[:0:-1]]
        if self._allowance.affords(orders, min(runs, _FEWEST_PATH_RUNS), PATH_SHARE):
            outcome.path_runs = self._allowance.play([orders], PATH_SHARE)[0]
            outcome.path = stops
            steps = read_path(self._reader, winner.number, stops, outcome.path_runs, holdout)
            ranked = sorted(steps, key=lambda step: -step._deficits[step.decided_by_unsolved])
            changes = [(step.changes, step.verdict == "better") for step in ranked]
        if holdout.recommends_winner:
            self._shorten(changes, winner, holdout)

    def _shorten(
        self, changes: Sequence[tuple[Setting, bool]], winner: Trial, holdout: Holdout
    ) -> None:
        """Try without all unproven changes, and then without each one. What is fixed stays."""
        params = {key: value for change, _ in changes for key, value in change.items()}
        params = {key: params[key] for key in self._space if key in params}
        free = [each for each in changes if any(self._space[key].size != 1 for key in each[0])]
        unproven = [key for change, proven in free if not proven for key in change]
        singles = [list(change) for change, _ in free]
        for keys in [unproven, *singles]:
            fewer = {key: value for key, value in params.items() if key not in keys}
            note = {**self._describe(fewer), "changes": fewer}
            if fewer == params or (kept := self._keeps_gain(note, winner, holdout)) is None:
                continue
            if kept:
                params, self._outcome.shortened = note["params"], note
            elif keys in singles:
                self._outcome.needed = sorted({*self._outcome.needed, *keys})

    def _keeps_gain(self, note: Note, winner: Trial, holdout: Holdout) -> bool | None:
        """Whether some changes alone keep the gain on the retest's draws; None past the limit."""
        if "refusal" in note or settings_text(note) == settings_text(self._part):
            return False
        name = retest_name(self._part, winner.number, note)
        if not self._allowance.affords(self._orders(name, note, holdout.runs), holdout.runs):
            return None
        for runs in (path_runs(0, holdout.runs), holdout.runs):  # a clear loss shows early
            if self._allowance.play([self._orders(name, note, runs)])[0] < runs:
                return None
            shorter = read_retest(self._reader, winner.number, note, runs)
            if falls_behind(self._reader, shorter, holdout):
                return False
        return keeps_gain(self._reader, shorter, holdout)

    def _orders(self, name: str, note: Note, runs: int) -> list[Order]:
        stage, part = name.partition("/")[0], self._part
        purpose = {"trial": Purpose.TUNING, "retest": Purpose.RETEST, "path": Purpose.PATH}[stage]
        trace = part["trace"] if stage == "retest" and "changes" not in note else 0
        tasks = () if "refusal" in note else self._subject.tasks(note["params"])
        return [
            Order(series_name(self._prefix + name, board), task, part["seed"], purpose, runs, trace)
            for board, task in enumerate(tasks)
        ]


def _setting(note: Note) -> str:
    return json.dumps(note["params"]) if "refusal" in note else settings_text(note)


def _check_same_trial(number: int, kept: Note, note: Note) -> None:
    if kept["params"] != note["params"]:
        raise _SamplerChangedError
    if any(difference(kept.get(key), note.get(key)) for key in ("task", "others")):
        raise InputError(
            f"trial {number} would now play differently, as when an operator was edited; "
            "choose another folder"
        )
