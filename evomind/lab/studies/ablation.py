"""The path from the start to the winner, which changes one parameter at a time.

It is an ablation (Fawcett and Hoos, 2016), but its order is fixed beforehand, and it plays draws of
its own. So each step is a fair test of one parameter.
"""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import pairwise

from evomind.core.errors import InputError
from evomind.lab.studies.boards import Note, describe_boards, settings_text
from evomind.lab.studies.estimates import Contrast, Estimator, corrected
from evomind.lab.studies.retest import Holdout
from evomind.lab.studies.space import Setting, Value
from evomind.lab.studies.subject import Subject
from evomind.lab.studies.trials import TrialReader

_HOLDOUT_DIVISOR = 4


@dataclass(frozen=True)
class AblationStep(Contrast):
    """One change on the way from the start to the winner, on top of all the earlier ones.

    Its `start` is the stop before it. Its verdict is after Holm's correction for all steps.
    """

    #: The new value: of one parameter, or of several that cannot change one by one.
    changes: Mapping[str, Value]


def path_runs(runs: int, holdout: int) -> int:
    """The runs at each stop: a quarter of the retest's, but no fewer than a finalist's."""
    return min(holdout, max(runs, holdout // _HOLDOUT_DIVISOR, 2))


def plan_path(subject: Subject, winner: Setting, order: Sequence[str]) -> list[Note]:
    """A note for each stop, the start included. A key waits until it can change and matters."""
    stops: list[Note] = [{"params": {}, "changes": {}, **describe_boards(subject.tasks({}))}]
    goal = describe_boards(subject.tasks(winner))
    while settings_text(stops[-1]) != settings_text(goal):
        reached = stops[-1]["params"]
        left = {key: winner[key] for key in order if key not in reached}
        moves = _moves(subject, reached, left)
        stop = next((m for m in moves if settings_text(m) != settings_text(stops[-1])), None)
        if stop is None:
            changes = {key: value for key, value in left.items() if value != subject.start.get(key)}
            stop = {"params": dict(winner), "changes": changes or left, **goal}
        stops.append(stop)
    return stops


def stop_name(winner: int, stop: Note) -> str:
    """The name of a stop's series."""
    keys = ",".join(sorted(stop["params"]))
    return f"path/{winner}/{keys}" if keys else "path/start"


def read_path(
    reader: TrialReader, winner: int, stops: Sequence[Note], runs: int, holdout: Holdout
) -> tuple[AblationStep, ...]:
    """The steps between the stops. A path of one step is the retest itself."""
    measure = reader.objectives[0]
    contrasts = [holdout.differences[measure.name]] * (len(stops) == 2)
    if len(stops) > 2:
        boards = [reader.boards(stop_name(winner, stop), stop, runs) for stop in stops]
        estimator = Estimator(measure, boards[0], reader.sample, reader.part["runs"])
        contrasts = [estimator.contrast(after, before) for before, after in pairwise(boards)]
    steps = zip(corrected(contrasts), stops[1:], strict=True)
    return tuple(AblationStep(**vars(each), changes=stop["changes"]) for each, stop in steps)


def _moves(subject: Subject, reached: Setting, left: Setting) -> Iterator[Note]:
    for key, value in left.items():
        params = {**reached, key: value}
        if key in subject.in_effect(params):
            with suppress(InputError):
                tasks = subject.tasks(params)
                yield {"params": params, "changes": {key: value}, **describe_boards(tasks)}
