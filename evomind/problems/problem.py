"""A problem is a space of codes and a function on them."""

import functools
import itertools
import math
import numbers
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from evomind.core.arrays import Integers
from evomind.core.compiled import is_compiled
from evomind.core.errors import InputError, quote, whole_number
from evomind.core.fingerprint import fingerprint
from evomind.core.import_paths import (
    Function,
    describe_function,
    flatten,
    import_function,
    why_unimportable,
)
from evomind.core.parsing import naming
from evomind.core.randomness import Purpose
from evomind.core.settings import format_settings
from evomind.engine.compiled_fitness import compiled_fitness
from evomind.engine.driver import Driver, Fitness
from evomind.engine.plain_fitness import PlainFitness
from evomind.engine.population import checked_value
from evomind.engine.users_vectors import objectives_fitness, violation_fitness
from evomind.problems.constraints import constrained
from evomind.spaces.space import Space
from evomind.spaces.spelling import as_space

MAX_OBJECTIVES = 10


class Problem:
    """A function to minimize or maximize over the codes of a space.

    Args:
        function: Takes one individual, a list of genes, and gives a number or DEAP's tuple of
            one. If it is marked `@whole_population`, it takes a `Population` and gives an array.
            If it is marked `@compiled`, it takes an array. Infinity on the bad side means that a
            code is infeasible.
        length: The genes in a code, up to 10,000.
        values: A gene is a whole number from 0 to `values - 1`. Up to 256.
        distinct: Whether a code may hold each value only once.
        space: In place of those three, an `Integers`, `Reals`, `Permutation` or `Mixed`.
        maximize: Whether higher values are better. With several objectives, it may be a tuple.
        target: A run is solved, and stops, at a value that is at least this good. Without a
            target, every run spends its budget, and runs are compared by their best value. With
            several objectives it is a hypervolume.
        constraints: A function of a code, or several, that gives one number or more. A code is
            feasible where all are at most 0, and only then is `function` asked about it.
        objectives: How many values the function gives, up to 10.
        reference: The point from which their hypervolume is measured: a value for each objective
            that is worse than any of interest. By default one is chosen for each comparison.
        noisy: Whether one code may get different values. By default a few repeated calls find
            that out.
        name: The name in tables and plots. By default it is the function's, with these keys.

    Example:
        >>> ones = evomind.Problem(sum, length=20, values=2, maximize=True, target=20)
        >>> evomind.benchmark(ones, "one-plus-one", runs=5)[0].solved
        5
    """

    #: Whether the function is ours, and so has no noise and needs no second look.
    built_in = False

    def __init__(
        self,
        function: Function,
        length: int | None = None,
        values: int = 2,
        *,
        distinct: bool = False,
        space: Space | str | None = None,
        maximize: bool | Sequence[bool] = False,
        target: float | None = None,
        constraints: Function | Sequence[Function] = (),
        objectives: int = 1,
        reference: Sequence[float] | None = None,
        noisy: bool | None = None,
        name: str | None = None,
    ) -> None:
        if not callable(function):
            raise InputError(f"a problem starts with its function, not {quote(function)}")
        if noisy not in (True, False, None):
            raise InputError(f"noisy must be True, False or None, not {quote(noisy)}")
        self.objectives = whole_number("objectives", objectives, 1, MAX_OBJECTIVES)
        self.maximize = _directions(maximize, self.objectives)
        self.reference = _point(reference, self.objectives)
        if target is not None and self.objectives > 1 and reference is None:
            raise InputError("with several objectives a target is a hypervolume; give a reference")
        if target is not None and not _is_finite(target):
            raise InputError(f"target must be a finite number or None, not {quote(target)}")
        if space is not None and (length, values, distinct) != (None, 2, False):
            raise InputError("a space has its own length and values; give only the space")
        if space is None and length is None:
            raise InputError("a problem needs a length, or a space such as Reals(0, 1, length=30)")
        if isinstance(length, Space):
            raise InputError(f"give the space by its name, as space={length}")
        self.function = function
        self.space = as_space(space or "") if length is None else Space(length, values, distinct)
        self.constraints, self.name = _functions(constraints), name
        self.noisy = None if noisy is None else bool(noisy)
        with naming("target"):
            self.target = None if target is None else checked_value(target)
        #: The import path that led to this very object, if one did.
        self.path: str | None = None

    @property
    def signs(self) -> tuple[float, ...]:
        """For each objective, the factor that makes lower values better."""
        flags = self.maximize if isinstance(self.maximize, tuple) else [self.maximize]
        return tuple(-1.0 if flag else 1.0 for flag in flags) * (self.objectives // len(flags))

    @property
    def label(self) -> str:
        """The name in tables and plots."""
        given = self._arguments().items()
        keys = {key: value for key, value in given if value is not None and value is not False}
        if "space" in keys:
            keys["space"] = str(self.space)
        if self.target is not None and self.target.is_integer():
            keys["target"] = int(self.target)
        keys |= (
            {"constraints": "+".join(map(_name_of, self.constraints))} if self.constraints else {}
        )
        keys = {
            key: keys[key] for key in keys if key != "reference" and type(keys[key]) is not tuple
        }
        return self.name or self.path or f"{_name_of(self.function)}:{format_settings(keys)}"

    @property
    def identity(self) -> dict[str, Any]:
        """All that decides the results, as JSON values."""
        function = f"{describe_function(self.function)} {fingerprint(self.function)}"
        constraints = [
            f"{describe_function(f)} {fingerprint(flatten(f))}" for f in self.constraints
        ]
        code = {"code digest": f"{type(self).__qualname__} {fingerprint(type(self))}"}
        return {
            "function": function,
            **self._arguments(),
            **({"constraints": " ".join(constraints)} if constraints else {}),
            **({} if type(self) is Problem else code),
        }

    @property
    def text(self) -> str:
        """What `--problem` takes."""
        given = self._arguments() | {"name": self.name}
        given["constraints"] = tuple(map(describe_function, self.constraints)) or None
        keys = ", ".join(f"{key}={value!r}" for key, value in given.items() if value is not None)
        return self.path or f"{describe_function(self.function)}({keys})"

    @property
    def unrepeatable(self) -> str | None:
        """Why `text` would not rebuild this problem in another process, or None if it would."""
        if self.path:
            return None
        if isinstance(self.function, functools.partial):
            return f"the function of {self.label} has arguments of its own"
        return next(filter(None, map(why_unimportable, (self.function, *self.constraints))), None)

    def fitness(self, search: Driver) -> Fitness:
        """The function as a search minimizes it."""
        name, space = f"the function of the problem {self.label}", self.space
        if self.objectives > 1:
            fitness = objectives_fitness(self.function, name, space, self.signs)
        elif is_compiled(self.function):
            fitness = compiled_fitness(self.function, name, space, self.signs[0])
        else:
            fitness = PlainFitness(self.function, name, self.signs[0])
        violations = [
            violation_fitness(each, f"the constraint {_name_of(each)}", space)
            for each in self.constraints
        ]
        return constrained(fitness, violations) if violations else fitness

    def instances(
        self, fitness: Any, seed: int, purpose: Purpose, runs: Integers
    ) -> Iterator[None]:
        """Make the fitness that of each run in turn."""
        return itertools.repeat(None, len(runs))

    def __repr__(self) -> str:
        return f"<Problem {self.label}>"

    def _arguments(self) -> dict[str, Any]:
        space = vars(self.space) if type(self.space) is Space else {"space": repr(self.space)}
        rare = {"objectives": self.objectives, "reference": self.reference}
        rare = {} if self.objectives == 1 else rare
        rare |= {} if self.noisy is None else {"noisy": self.noisy}
        return {**space, "maximize": self.maximize, "target": self.target, **rare}


def _name_of(function: Function) -> str:
    inner = flatten(function)[0]
    return getattr(inner, "__name__", type(inner).__name__).strip("<>")


def _directions(maximize: Any, objectives: int) -> bool | tuple[bool, ...]:
    flags = list(maximize) if isinstance(maximize, tuple | list) else [maximize] * objectives
    if not all(np.ndim(flag) == 0 and flag in (True, False) for flag in flags):
        raise InputError(f"maximize must be True or False, not {quote(maximize)}")
    if len(flags) != objectives:
        raise InputError(f"maximize has {len(flags)} values, but objectives is {objectives}")
    return bool(flags[0]) if len(set(flags)) == 1 else tuple(map(bool, flags))


def _point(reference: Any, objectives: int) -> tuple[float, ...] | None:
    if reference is None:
        return None
    if objectives == 1:
        raise InputError("a reference point is for several objectives; give their number too")
    values = list(reference) if isinstance(reference, tuple | list | np.ndarray) else []
    if len(values) != objectives or not all(map(_is_finite, values)):
        raise InputError(f"reference must be {objectives} finite numbers, not {quote(reference)}")
    return tuple(map(float, values))


def _is_finite(value: Any) -> bool:
    is_number = isinstance(value, numbers.Real) and not isinstance(value, bool)
    return is_number and abs(value) < math.inf


def _functions(constraints: Any) -> tuple[Function, ...]:
    """On the command line they are import paths."""
    given = constraints if isinstance(constraints, tuple | list) else [constraints]
    given = () if constraints is None else given
    found = tuple(import_function("constraint", f) if isinstance(f, str) else f for f in given)
    if not all(map(callable, found)):
        raise InputError(f"constraints must be one function or several, not {quote(constraints)}")
    return found
