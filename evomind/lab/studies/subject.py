"""What a study tunes, and which of its keys are worth searching."""

import logging
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from evomind.core.errors import InputError
from evomind.core.settings import Key
from evomind.lab.studies.space import Dimension, Params, Repair, Space, Value, landmarks
from evomind.lab.task import Task

Setting = Mapping[str, Value]

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Subject:
    """What is tuned."""

    #: The task for some parameters, or one for each board; for no parameters, the start.
    #: An `InputError` ranks the trial last.
    build: Callable[[Setting], Task | Sequence[Task]]
    start: Mapping[str, Any]  #: the start's resolved settings
    keys: Mapping[str, Key]  #: what may be searched
    space: Params  #: what is searched by default, widened to hold the start
    cost: str = "evaluations"  #: a column that the retest reports beside the objectives
    #: Moves sampled parameters that cannot go together to the nearest that can.
    repair: Repair = dict
    #: The keys that nothing reads beside some parameters, each with a clause: `with select=random`.
    idle: Callable[[Setting], Mapping[str, str]] | None = None

    def tasks(self, params: Setting) -> tuple[Task, ...]:
        """The task on each board."""
        built = self.build(params)
        return (built,) if isinstance(built, Task) else tuple(built)

    def first_trial(self, space: Space) -> dict[str, Value]:
        """The point of the space that is nearest to the start."""
        return {key: dimension.nearest(self.start.get(key)) for key, dimension in space.items()}

    def in_effect(self, params: Setting) -> dict[str, Value]:
        """The parameters without those that nothing reads beside the others."""
        idle = self._idle(params)
        return {key: value for key, value in params.items() if key not in idle}

    def worth_searching(self, space: Space, asked: Space) -> dict[str, Dimension]:
        """The space without the keys that nothing reads anywhere in it. Warns of `asked` ones."""
        first = self.first_trial(space)
        idle = {key: reason for key, reason in self._idle(first).items() if key in space}
        for key, dimension in space.items():
            for value in landmarks(dimension) if idle else ():
                still = self._idle(first | {key: value})
                idle = {name: reason for name, reason in idle.items() if name in still}
        for key in (key for key in asked if key in idle):
            _log.warning("%s has no effect %s, so it is not searched.", key, idle[key])
        return {key: dimension for key, dimension in space.items() if key not in idle}

    def _idle(self, params: Setting) -> Mapping[str, str]:
        with suppress(InputError):  # such a trial is refused when it is built
            return self.idle(params) if self.idle else {}
        return {}
