"""A solver's keys as the subject of a study, on some games or problems."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from evomind.core.settings import Key
from evomind.games.protocol import Solver
from evomind.lab.studies.space import Choices, Params, landmarks, param_pairs, parse_space
from evomind.lab.studies.subject import Setting, Subject
from evomind.lab.task import Task

# These keys are searched in any solver that has them.
_SPANS_BY_NAME = {
    "population": "10:1000:log",
    "elitism": "0:0.5",
    "mutation": "0:0.5",
    "swap": "0:1",
    "inversion": "0:1",
}
_EFFORT_KEYS = ("budget", "candidates")
_EFFORT_FACTORS = (1 / 50, 4)
_OPEN_END_DIVISOR = 1000  # a range stops this part of its width short of a limit that is excluded
_LOG_RATIO = 100


@dataclass(frozen=True)
class SolverTuning:
    """A solver, and the games or problems that it is tuned on."""

    solver: Solver
    arenas: Sequence[Any]
    make_task: Callable[[Any, Solver], Task]
    start: Callable[[Solver], Mapping[str, Any]]  #: a solver's settings on the first arena
    effort: bool  #: whether the keys that limit the effort are searched too

    def subject(self, params: Params, cost: str) -> Subject:
        """The subject, with the arguments of any operator that `params` offer as a choice."""
        keys = self._keys(params)
        inner = {name: key.default for name, key in keys.items() if "." in name}
        start = inner | self._start()
        declared = {name: key.span for name, key in keys.items() if key.span is not None}
        spans = {name: declared.get(name, _SPANS_BY_NAME.get(name)) for name in keys}
        space = {
            name: span
            for name, span in spans.items()
            # A key that holds a schedule would lose it to a number, and have no first trial.
            if span and name not in inner and not isinstance(start.get(name), str)
        }
        if not (space or params):
            space = self._own_limits()
        space |= self._effort_space()
        return Subject(self._build, start, keys, space, cost, idle=self._idle)

    def _start(self) -> dict[str, Any]:
        """An operator is spelled as it was given, so that it is found among the choices."""
        changed = self.solver.changed().items()
        given = {name: str(value) for name, value in changed if isinstance(value, str)}
        return {**self.start(self.solver), **given}

    def _build(self, params: Setting) -> list[Task]:
        solver = self.solver.with_settings(**params) if params else self.solver
        return [self.make_task(arena, solver) for arena in self.arenas]

    def _idle(self, params: Setting) -> dict[str, str]:
        """The keys that nothing reads on any arena, and the arguments of absent operators."""
        solver = self.solver.with_settings(**{k: v for k, v in params.items() if "." not in k})
        first, *others = map(solver.idle_keys, self.arenas)
        idle = {key: why for key, why in first.items() if all(key in each for each in others)}
        keys = solver.tunable_keys()
        for name in params:
            outer, dot, _ = name.partition(".")
            if dot and (name not in keys or outer in idle):
                idle[name] = idle.get(outer, f"with this {outer}")
        return idle

    def _keys(self, params: Params) -> dict[str, Key]:
        keys = dict(self.solver.tunable_keys())
        for name, description in param_pairs(params):
            if "." in name:
                continue
            ((key, dimension),) = parse_space({name: description}, keys).items()
            for value in landmarks(dimension) if isinstance(dimension, Choices) else ():
                if isinstance(value, str):
                    # A misspelled operator or opener is bad input, and not just a bad trial.
                    self._build({key: value})
                    offered = self.solver.with_settings(**{key: value}).tunable_keys()
                    keys |= {inner: offered[inner] for inner in offered if inner not in keys}
        return keys

    def _own_limits(self) -> dict[str, str]:
        """For a user's class that names no span: every number of its own that has two limits."""
        classes = [each for each in type(self.solver).__mro__ if issubclass(each, Solver)]
        ours = next(each for each in classes if each.__module__.startswith("evomind."))
        space, inherited = {}, ours.describe()
        for name, key in self.solver.describe().items():
            if name not in inherited and key.low is not None and key.high is not None:
                inset = 1 if key.kind is int else (key.high - key.low) / _OPEN_END_DIVISOR
                low = key.low + inset * (key.low in key.excluded)
                high = key.high - inset * (key.high in key.excluded)
                space[name] = f"{low}:{high}{':log' * (0 < _LOG_RATIO * low <= high)}"
        return space

    def _effort_space(self) -> dict[str, str]:
        keys, start, space = self.solver.describe(), self._start(), {}
        for name in _EFFORT_KEYS if self.effort else ():
            if name in keys and start.get(name):
                low, high = (round(start[name] * factor) for factor in _EFFORT_FACTORS)
                space[name] = f"{max(low, 1)}:{min(high, keys[name].high or high)}:log"
        return space
