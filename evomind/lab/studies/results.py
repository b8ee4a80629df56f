"""The record of a tuning study, and reading it from a store."""

import functools
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from evomind.core.formatting import interval, number, precision
from evomind.core.tabular import Cell, Row, Table, Tabular, cells_of
from evomind.lab import statistics
from evomind.lab.kind import Kind, Measure
from evomind.lab.storage.series import Comparison
from evomind.lab.storage.store import Store
from evomind.lab.studies.ablation import AblationStep, path_runs, read_path
from evomind.lab.studies.boards import Note, settings_text
from evomind.lab.studies.effects import Analysis, Effect
from evomind.lab.studies.race import Rounds
from evomind.lab.studies.retest import Holdout, read_retest
from evomind.lab.studies.space import SearchSpace, Setting, load_space
from evomind.lab.studies.trials import (
    Trial,
    TrialReader,
    find_winner,
    is_reliable,
    rank_key,
    running,
    standing_key,
    unbeaten,
)

_BEST_SHOWN = 10


@dataclass(frozen=True)
class Study(Tabular):
    """A tuning study, as far as it had got when this was read."""

    name: str  #: also its name in `study.db`
    kind: str
    objectives: tuple[str, ...]  #: the columns whose means are optimized
    sampler: str
    space: SearchSpace
    seed: int
    runs: int  #: the most that a trial plays on each board
    planned_trials: int
    start: str  #: the label of the starting point
    trials: tuple[Trial, ...] = field(repr=False)  #: the finished ones
    #: The best trial; with two objectives, of those that cost no more than trial 0.
    winner: Trial | None = field(repr=False)
    #: The settings to use, as text: the start with the fewest changes that keep a retested gain.
    recommended: str
    changes: Setting = field(default_factory=dict)  #: the parameters that `recommended` changes
    holdout: Holdout | None = None  #: the winner's retest; None until the study is finished
    #: The retest of `recommended`, if that leaves out some of the winner's changes.
    shortened: Holdout | None = field(default=None, repr=False)
    raced: bool = False  #: whether trials that had lost were dropped
    exhausted: bool = False  #: whether the search ended early, having tried every setting
    #: The steps from the start to the winner, if the retest finds a gain.
    path: tuple[AblationStep, ...] = field(default=(), repr=False)
    max_evaluations: int | None = None
    evaluations: int | None = None  #: all that a finished study spent of `max_evaluations`
    _needed: tuple[str, ...] = field(default=(), repr=False)
    _measures: tuple[Measure, ...] = field(default=(), repr=False)
    _declared: Kind = field(default=Kind({}), repr=False, compare=False)

    @property
    def finished(self) -> bool:
        """Whether every trial and the retest are there."""
        return self.holdout is not None

    @property
    def best(self) -> Setting:
        """The winner's parameters."""
        return self.winner.params if self.winner else {}

    @property
    def runs_played(self) -> int:
        """By the search and the finalists' race on all boards, without the retest and the path."""
        return sum(trial.runs * len(trial.boards) for trial in self.trials)

    @property
    def front(self) -> tuple[Trial, ...]:
        """The trials that no other beats in every objective, by their first objective."""
        return tuple(unbeaten(filter(is_reliable, running(self.trials))))

    @property
    def retests(self) -> tuple[Comparison, ...]:
        """The runs of the start and of the winner, on each board."""
        if self.holdout is None:
            return ()
        return tuple(each.comparison for each in self.holdout.boards.values() or [self.holdout])

    @property
    def effects(self) -> Mapping[str, Effect]:
        """What each parameter does to the first objective, and whether that is more than noise."""
        return self._analysis.effects

    @functools.cached_property
    def _analysis(self) -> Analysis:
        return Analysis(self.space, self._measures[0], self.trials, self.path)

    def _rows(self) -> list[Row]:
        return [
            {"trial": trial.number, **{name: trial.params.get(name) for name in self.space}}
            | dict(zip(self.objectives, trial.values, strict=True))
            | {"runs": trial.runs}
            | {"ci95_low": trial.ci95[0], "ci95_high": trial.ci95[1], "unsolved": trial.unsolved}
            | {"adjusted": trial.adjusted, "pruned": trial.pruned, "settings": trial.text}
            for trial in self.trials
        ]

    @property
    def tables(self) -> list[Table]:
        """The best trials or, with two objectives, the front."""
        played = [trial for trial in self.trials if trial.refusal is None]
        title, trials = "the best trials", sorted(played, key=standing_key)[:_BEST_SHOWN]
        if len(self.objectives) > 1 and self.front:
            title, trials = "the front", list(self.front)
        spec = precision([t.values[0] for t in trials], [end for t in trials for end in t.ci95])
        first, *others = (measure.words for measure in self._measures)
        columns = [
            ("trial", [str(trial.number) for trial in trials]),
            *((name, cells_of([t.params.get(name) for t in trials])) for name in self.space),
            (first, [Cell(number(trial.values[0], spec), trial.values[0]) for trial in trials]),
            ("95% interval", [interval(trial.ci95, spec) for trial in trials]),
            *(
                (w, cells_of([t.values[place] for t in trials]))
                for place, w in enumerate(others, 1)
            ),
            (f"{run_noun(self)}s", cells_of([trial.runs for trial in trials])),
            ("unsolved", cells_of([trial.unsolved for trial in trials])),
        ]
        adjusted = ", with luck removed" * any(trial.adjusted for trial in trials)
        caption = f"{self.name}: {title}, on the tuning draws{adjusted}"
        note = f"Retest: {self.holdout.verdict}." if self.holdout else "Not yet retested."
        headers, cells = zip(*columns, strict=True)
        table = Table(caption, headers, list(zip(*cells, strict=True)), notes=[note])
        return [table] if trials else []


def analysis_of(study: Study) -> Analysis:
    """The model behind a study's effects, with its responses and its interaction."""
    return study._analysis


def measure_of(study: Study, name: str | None = None) -> Measure:
    """An objective, by default the first, with words that say what the trials' values are."""
    return study._measures[study.objectives.index(name) if name else 0]


def is_needed(study: Study, name: str) -> bool:
    """Whether the retest was played without this change, and then fell short of the gain."""
    return name in study.changes and name in study._needed


def run_noun(study: Study) -> str:
    """`game` or `run`."""
    return study._declared.run


def why_plain(study: Study) -> str | None:
    """Why the retest has luck in it, or None if that is removed or there is none."""
    if study.holdout is None or not any(each.adjusted for each in study._measures):
        return None
    return next(filter(None, map(statistics.why_plain, study.holdout.comparison.series)), None)


def read_study(store: Store, prefix: str, part: Note, planned: int) -> Study:
    """The first `planned` trials of the study whose identity is `part`, and what follows them."""
    reader = TrialReader(store, prefix, part)
    outcome = read_outcome(reader, planned)
    pruned = set(outcome.pruned)
    trials = [replace(reader.read(n, r), pruned=n in pruned) for n, r in enumerate(outcome.runs)]
    winner = find_winner(trials) if outcome.winner is None else trials[outcome.winner]
    failures = any(trial.unsolved and trial.boards for trial in trials)
    measures = [each.shown(reader.kind.run, failures=failures) for each in reader.estimators]
    study = Study(
        name=part["name"],
        kind=part["kind"],
        objectives=tuple(part["objectives"]),
        sampler=part["sampler"],
        space=load_space(part["space"]),
        seed=part["seed"],
        runs=outcome.most_runs,
        planned_trials=planned,
        start=part["start"]["label"],
        trials=tuple(trials),
        winner=winner,
        recommended=store.notes(f"{prefix}study/start").get("", part["start"]["label"]),
        raced=bool(Rounds.of(outcome.most_runs, race=part.get("race", False)).finals),
        exhausted=outcome.exhausted,
        max_evaluations=part.get("max_evaluations"),
        evaluations=outcome.evaluations,
        _needed=tuple(outcome.needed),
        _measures=tuple(measures) or reader.objectives,
        _declared=reader.kind,
    )
    if winner is None or not outcome.holdout:
        return study
    holdout = read_retest(reader, winner.number, reader.notes[winner.number], outcome.holdout)
    path = read_path(reader, winner.number, outcome.path, outcome.path_runs, holdout)
    study = replace(study, holdout=holdout, path=path)
    if not holdout.recommends_winner:
        return study
    if note := outcome.shortened:
        shortened = read_retest(reader, winner.number, note, outcome.holdout)
        return replace(study, recommended=note["text"], changes=note["params"], shortened=shortened)
    changes = {key: value for step in path for key, value in step.changes.items()}
    changes = changes or {k: v for k, v in winner.params.items() if v != trials[0].params.get(k)}
    return replace(study, recommended=winner.text, changes=changes or winner.params)


@dataclass
class Outcome:
    """The decisions so far. All that is measured is worked out from the runs."""

    most_runs: int  #: of a trial
    runs: list[int] = field(default_factory=list)  #: of each trial, once the finals are over
    pruned: list[int] = field(default_factory=list)
    winner: int | None = None
    exhausted: bool = False
    holdout: int = 0  #: the runs of the retest, once all that follows it is over too
    path: list[Note] = field(default_factory=list)
    path_runs: int = 0
    shortened: Note | None = None  #: the part of the winner that keeps its gain
    needed: list[str] = field(default_factory=list)  #: the keys without which the gain was lost
    evaluations: int | None = None  #: in all, under a limit


def outcome_key(prefix: str, planned: int) -> str:
    """The note of a study of so many trials."""
    return f"{prefix}study/outcome/{planned}"


def read_outcome(reader: TrialReader, planned: int) -> Outcome:
    """The outcome, with the trials of an unfinished search as far as they came. Sets the units."""
    store, part = reader.store, reader.part
    noted = store.notes(outcome_key(reader.prefix, planned)).get("")
    outcome = Outcome(**noted or {"most_runs": part["runs"]})
    rounds = Rounds.of(outcome.most_runs, race=part.get("race", False))
    if not outcome.runs:
        outcome.runs = _runs_played(reader, rounds, planned)
        outcome.pruned = [n for n, runs in enumerate(outcome.runs) if runs < rounds.heats[-1]]
    reader.set_units(len(outcome.runs), min([rounds.heats[-1], *outcome.runs[:1]]))
    return outcome if noted else _upgraded(reader, outcome, planned)


def _runs_played(reader: TrialReader, rounds: Rounds, planned: int) -> list[int]:
    played, ends = list[int](), (*rounds.heats, *rounds.finals)
    while (number := len(played)) < planned and (note := reader.notes.get(number)):
        boards = () if "refusal" in note else reader.boards(f"trial/{number}", note, ends[-1])
        held = min((each.runs for each in boards), default=ends[-1])
        if held < ends[0]:
            break
        played.append(max(runs for runs in ends if runs <= held))
    return played


def _upgraded(reader: TrialReader, outcome: Outcome, planned: int) -> Outcome:
    """0.1.0 and 0.2.0 stored no outcome, but their series show it: the winner was retested."""
    part, notes = reader.part, reader.store.notes(f"{reader.prefix}study/")
    count = min(planned, notes.get("settings", planned))

    def retested(name: object, note: Note) -> bool:
        return all(one.finished for one in reader.boards(f"retest/{name}", note, part["holdout"]))

    if len(outcome.runs) < count or not retested("start", part):
        return outcome
    played = {n: reader.notes[n] for n in range(count) if "task" in reader.notes[n]}
    last = {n: note for n, note in played.items() if outcome.runs[n] == part["runs"]}
    stops = notes.get(f"path/{count}", [])
    goal = settings_text(stops[-1] if stops else part)
    alike = [n for n, note in last.items() if settings_text(note) == goal]
    others = [] if stops else [n for n, note in last.items() if retested(n, note)]
    if not (winners := [reader.read(number, part["runs"]) for number in others or alike]):
        return outcome
    return replace(
        outcome,
        pruned=[number for number in played if number not in last],
        winner=min(winners, key=rank_key).number,
        exhausted=count < planned,
        holdout=part["holdout"],
        path=stops,
        path_runs=path_runs(part["runs"], part["holdout"]),
    )
