"""What a study tunes, and which of its keys are worth searching."""

import logging
import statistics
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from evomind.core.errors import InputError
from evomind.core.settings import Key
from evomind.lab.studies.space import (
    Choices,
    Dimension,
    Params,
    Repair,
    SearchSpace,
    Setting,
    Value,
    landmarks,
)
from evomind.lab.task import Task

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Subject:
    """What is tuned."""

    #: The task for some parameters, or one for each board; for no parameters, the start.
    #: An `InputError` ranks the trial last.
    build: Callable[[Setting], Task | Sequence[Task]]
    start: Mapping[str, Any]  #: the start's resolved settings, where all boards have the same
    keys: Mapping[str, Key]  #: what may be searched
    space: Params  #: what is searched by default, widened to hold the start
    cost: str = "evaluations"  #: a column that the retest reports beside the objectives
    #: Moves sampled parameters that cannot go together to the nearest that can.
    repair: Repair = dict
    #: The keys that nothing reads beside some parameters, each with a clause: `with select=random`.
    idle: Callable[[Setting], Mapping[str, str]] | None = None
    #: The start's values on the boards, for each key that follows from the board.
    by_board: Mapping[str, Sequence[Any]] = field(default_factory=dict)
    #: The most evaluations that a run of a task can take, where that is known.
    budget: Callable[[Task], int | None] = lambda _: None

    def tasks(self, params: Setting) -> tuple[Task, ...]:
        """The task on each board."""
        built = self.build(params)
        return (built,) if isinstance(built, Task) else tuple(built)

    def starts(self, key: str) -> Sequence[Any]:
        """The values that a key has at the start."""
        return self.by_board.get(key, [self.start.get(key)])

    def near_start(self, space: SearchSpace) -> dict[str, Value]:
        """The point of the space that is nearest to the start."""
        return {key: space[key].nearest(statistics.median_low(self.starts(key))) for key in space}

    def first_trial(self, space: SearchSpace) -> dict[str, Value]:
        """The same, but a key still follows from the board if the space allows all its values."""
        return {
            key: value
            for key, value in self.near_start(space).items()
            if key not in self.by_board or any(space[key].nearest(v) != v for v in self.starts(key))
        }

    def in_effect(self, params: Setting, space: SearchSpace | None = None) -> dict[str, Value]:
        """The parameters without those whose condition fails, and those that nothing reads."""
        conditions = {key: each.condition for key, each in (space or {}).items() if each.condition}
        kept = dict(params)
        for _ in conditions:  # a condition may name a key that has one itself
            values = {**self.start, **kept}
            unmet = {key for key, when in conditions.items() if values.get(when[0]) not in when[1:]}
            kept = {key: value for key, value in params.items() if key not in unmet}
        idle = self._idle(kept)
        return {key: value for key, value in kept.items() if key not in idle}

    def worth_searching(self, space: SearchSpace, asked: SearchSpace) -> dict[str, Dimension]:
        """The space without the keys that nothing reads anywhere in it. Warns of `asked` ones."""
        first = self.near_start(space)
        idle = {key: reason for key, reason in self._idle(first).items() if key in space}
        for key, dimension in space.items():
            self._check_condition(key, space)
            for value in landmarks(dimension) if idle else ():
                still = self._idle(first | {key: value})
                idle = {name: reason for name, reason in idle.items() if name in still}
        for key in (key for key in asked if key in idle):
            _log.warning("%s has no effect %s, so it is not searched.", key, idle[key])
        return {key: dimension for key, dimension in space.items() if key not in idle}

    def _check_condition(self, key: str, space: SearchSpace) -> None:
        if not (condition := space[key].condition):
            return
        other, *values = condition
        chain = [key, other]
        while len(set(chain)) == len(chain) and (last := space.get(chain[-1])) and last.condition:
            chain.append(str(last.condition[0]))
        if len(set(chain)) < len(chain):
            raise InputError(f"the conditions go in a circle: {' if '.join(map(str, chain))}")
        offered = space.get(str(other), Choices((self.start.get(str(other), ""),)))
        if not isinstance(offered, Choices):
            raise InputError(f"the condition of {key} needs choices for {other}, not {offered}")
        if absent := [value for value in values if value not in offered.values]:
            wanted = Choices((*offered.values, *absent))
            raise InputError(
                f"{key} is searched if {other}={Choices(tuple(absent))}, which no trial would "
                f"have; search {other}={wanted} too"
            )

    def _idle(self, params: Setting) -> Mapping[str, str]:
        with suppress(InputError):  # such a trial is refused when it is built
            return self.idle(params) if self.idle else {}
        return {}
