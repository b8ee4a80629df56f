"""The retest: a setting against the start, on draws that no trial saw."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from evomind.lab.storage.series import Comparison
from evomind.lab.studies.boards import Boards, Note, settings_text
from evomind.lab.studies.estimates import Contrast, Estimator, corrected, study_measure
from evomind.lab.studies.trials import TrialReader

_KEPT_SHARE = 0.75  # of the winner's gain


@dataclass(frozen=True)
class Holdout(Contrast):
    """The winner against the start in the first objective, on draws that no trial saw."""

    differences: Mapping[str, Contrast]  #: in each objective, and in the cost
    plain: Mapping[str, Contrast]  #: those from which luck was removed, with it left in
    #: The series of the start on each board, and then those of the winner.
    comparison: Comparison = field(repr=False)
    boards: "Mapping[str, Holdout]"  #: with several boards, each one's own retest
    #: Whether the winner is better in some objective, and worse in none and on no board.
    recommends_winner: bool

    @property
    def unchanged(self) -> bool:
        """Whether the winner plays just as the start does."""
        start, tuned = _sides(self)
        return [each.settings for each in start] == [each.settings for each in tuned]


def retest_name(part: Note, winner: int, note: Note) -> str:
    """The series of the winner, or of the part of it that `note` holds, unless it is the start."""
    if settings_text(note) == settings_text(part):
        return "retest/start"
    return f"retest/{winner}" + f"/{','.join(sorted(note['params']))}" * ("changes" in note)


def read_retest(reader: TrialReader, winner: int, note: Note, runs: int) -> Holdout:
    """The first `runs` runs of the retest of a setting."""
    start = reader.boards("retest/start", reader.part, runs)
    tuned = reader.boards(retest_name(reader.part, winner, note), note, runs)
    whole = _retest(reader, reader.part["name"], start, tuned, reader.sample)
    if len(start) == 1:
        return whole
    alone: list[Holdout] = []
    for place, (old, new) in enumerate(zip(start, tuned, strict=True), 1):
        name = old.declared.subject or str(place)
        name += f" #{place}" * any(each.comparison.name == name for each in alone)
        alone.append(_retest(reader, name, (old,), (new,), []))
    boards = {
        board.comparison.name: replace(
            board, verdict=each.verdict, recommends_winner=each.verdict == "better"
        )
        for board, each in zip(alone, corrected(alone), strict=True)
    }
    harmless = all(board.verdict != "worse" for board in boards.values())
    return replace(whole, boards=boards, recommends_winner=whole.recommends_winner and harmless)


def falls_behind(reader: TrialReader, shorter: Holdout, winner: Holdout) -> bool:
    """Whether a setting is really worse than the winner in some objective."""
    ours, theirs = _sides(shorter)[1], tuple(s.head(shorter.runs) for s in _sides(winner)[1])
    return any(each.contrast(ours, theirs).verdict == "worse" for each in reader.estimators)


def keeps_gain(reader: TrialReader, shorter: Holdout, winner: Holdout) -> bool:
    """Whether a setting passes the retest too, with most of each gain that the winner has."""
    for name in reader.part["objectives"]:
        own, whole = shorter.differences[name], winner.differences[name]
        if whole.verdict != "better":
            continue
        if whole.decided_by_unsolved:
            share = (own.start_unsolved - own.tuned_unsolved) / (
                whole.start_unsolved - whole.tuned_unsolved
            )
        else:
            share = own.difference / whole.difference
        if own.verdict != "better" or share < _KEPT_SHARE:
            return False
    return shorter.recommends_winner


def _sides(holdout: Holdout) -> tuple[Boards, Boards]:
    series = holdout.comparison.series
    return series[: len(series) // 2], series[len(series) // 2 :]


def _retest(
    reader: TrialReader, name: str, start: Boards, tuned: Boards, sample: Sequence[Boards]
) -> Holdout:
    part, differences, plain = reader.part, {}, {}
    for column in dict.fromkeys([*part["objectives"], part["cost"]]):
        measure = study_measure(start[0].declared, column)
        estimator = Estimator(measure, start, sample, part["runs"])
        differences[column] = estimator.contrast(tuned, start)
        if differences[column].adjusted:
            plain[column] = estimator.contrast(tuned, start, adjust=False)
    verdicts = [differences[column].verdict for column in part["objectives"]]
    return Holdout(
        **vars(differences[part["objectives"][0]]),
        differences=differences,
        plain=plain,
        comparison=Comparison(part["kind"], name, part["seed"], start[0].runs, (*start, *tuned)),
        boards={},
        recommends_winner="better" in verdicts and "worse" not in verdicts,
    )
