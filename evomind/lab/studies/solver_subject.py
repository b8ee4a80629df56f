"""A solver's keys as the subject of a study. No other part of a study knows any of them."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from evomind.core.settings import Key
from evomind.games.protocol import Solver
from evomind.lab.studies.space import (
    Choices,
    Params,
    Setting,
    param_pairs,
    parse_space,
    split_condition,
)
from evomind.lab.studies.subject import Subject
from evomind.lab.task import Task
from evomind.problems.problem import Problem

# These keys are searched in any solver that has them.
_SPANS_BY_NAME = {
    "population": "10:1000:log",
    "elitism": "0:0.5",
    "mutation": "0:0.5",
    "swap": "0:1",
    "inversion": "0:1",
}
_MUTATED_GENES = (0.1, 10)  # in a problem's code, on average
_EFFORT_KEYS = ("budget", "candidates")
_EFFORT_FACTORS = (1 / 50, 4)
_OPEN_END_DIVISOR = 1000  # a range stops this part of its width short of a limit that is excluded
_LOG_RATIO = 100
_RUNS_IN_A_LIMIT = 100  # where the user has set no budget

_log = logging.getLogger(__name__)


def within_limit(solver: Solver, problems: Sequence[Problem], max_evaluations: int) -> Solver:
    """The solver, with a default budget lowered until the limit pays for a study."""
    most = max(1, max_evaluations // (_RUNS_IN_A_LIMIT * len(problems)))
    if "budget" in solver.changed() or all((_budget(solver, p) or 0) <= most for p in problems):
        return solver
    _log.warning("Each run gets budget=%d, to fit max_evaluations; set another if you like.", most)
    return solver.with_settings(budget=most)


@dataclass(frozen=True)
class SolverTuning:
    """A solver, and the games or problems that it is tuned on."""

    solver: Solver
    arenas: Sequence[Any]
    make_task: Callable[[Any, Solver], Task]
    effort: bool  #: whether the keys that limit the effort are searched too

    def subject(self, params: Params, cost: str) -> Subject:
        """The subject, with the arguments of any operator that `params` offer as a choice."""
        keys, own = self._keys(params), self.solver.tunable_keys()
        # An operator is spelled as it was given, so that it is found among the choices.
        given = {name: str(v) for name, v in self.solver.changed().items() if isinstance(v, str)}
        inner = {name: key.default for name, key in keys.items() if "." in name}
        starts = [inner | _resolved(self.solver, arena) | given for arena in self.arenas]
        values: dict[str, list[Any]] = {
            name: [start.get(name) for start in starts] for name in keys
        }
        same = {name: each[0] for name, each in values.items() if each.count(each[0]) == len(each)}
        by_board = {n: each for n, each in values.items() if n not in same and None not in each}
        declared = {name: key.span for name, key in own.items() if key.span is not None}
        spans = {name: declared.get(name, _SPANS_BY_NAME.get(name)) for name in own}
        space = {
            name: span
            for name, span in spans.items()
            # A key that holds a schedule would lose it to a number, and have no first trial.
            if span and name not in inner and not isinstance(values[name][0], str)
        }
        if "mutation" in space and own["mutation"].span and isinstance(self.arenas[0], Problem):
            # The usual range suits a code of a few pegs. On a long one, nearly all of it is noise.
            lengths = [problem.space.length for problem in self.arenas]
            low, high = _MUTATED_GENES[0] / max(lengths), _MUTATED_GENES[1] / min(lengths)
            space["mutation"] = f"{low:.2g}:{min(high, 0.5):.2g}:log"
        if not (space or params):
            space = self._own_limits()
        for name in _EFFORT_KEYS if self.effort else ():
            if name in keys and all(values[name]):
                ends = zip((min(values[name]), max(values[name])), _EFFORT_FACTORS, strict=True)
                low, high = (round(end * factor) for end, factor in ends)
                space[name] = f"{max(low, 1)}:{min(high, keys[name].high or high)}:log"
        return Subject(
            self._build, same, keys, space, cost, dict, self._idle, by_board, _task_budget
        )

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
            ((key, dimension),) = parse_space({name: split_condition(description)[0]}, keys).items()
            for value in dimension.values if isinstance(dimension, Choices) else ():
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


def _resolved(solver: Solver, arena: Any) -> dict[str, Any]:
    return solver.resolve_problem(arena) if isinstance(arena, Problem) else solver.resolve(arena)


def _budget(solver: Solver, problem: Problem) -> int | None:
    return _resolved(solver, problem).get("budget")


def _task_budget(task: Any) -> int | None:
    """On a game the budget is that of a turn, which bounds neither the turn nor the game."""
    return _budget(task.solver, task.problem) if hasattr(task, "problem") else None
