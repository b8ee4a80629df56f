"""What a study decided. It is stored, so a study reads the same under any later rules."""

from dataclasses import dataclass, field, replace

from evomind.lab.studies.boards import Note, settings_text
from evomind.lab.studies.path import path_runs
from evomind.lab.studies.race import Rounds
from evomind.lab.studies.trials import TrialReader, rank_key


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
