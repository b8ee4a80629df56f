"""A problem is a space of codes and a function on them."""

import functools
import itertools
import math
import numbers
from collections.abc import Iterator
from typing import Any

from evomind.core.arrays import Integers
from evomind.core.compiled import is_compiled
from evomind.core.errors import InputError, quote
from evomind.core.fingerprint import fingerprint
from evomind.core.import_paths import Function, describe_function, flatten, why_unimportable
from evomind.core.parsing import naming
from evomind.core.randomness import Purpose
from evomind.core.settings import format_settings
from evomind.engine.driver import Driver, Fitness
from evomind.engine.population import checked_value
from evomind.engine.users_fitness import PlainFitness, compiled_fitness
from evomind.spaces.space import Space
from evomind.spaces.spelling import as_space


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
        maximize: Whether higher values are better.
        target: A run is solved, and stops, at a value that is at least this good. Without a
            target, every run spends its budget, and runs are compared by their best value.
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
        maximize: bool = False,
        target: float | None = None,
        name: str | None = None,
    ) -> None:
        if not callable(function):
            raise InputError(f"a problem starts with its function, not {quote(function)}")
        if maximize not in (True, False):
            raise InputError(f"maximize must be True or False, not {quote(maximize)}")
        is_number = isinstance(target, numbers.Real) and not isinstance(target, bool)
        if target is not None and not (is_number and abs(target) < math.inf):
            raise InputError(f"target must be a finite number or None, not {quote(target)}")
        if space is not None and (length, values, distinct) != (None, 2, False):
            raise InputError("a space has its own length and values; give only the space")
        if space is None and length is None:
            raise InputError("a problem needs a length, or a space such as Reals(0, 1, length=30)")
        if isinstance(length, Space):
            raise InputError(f"give the space by its name, as space={length}")
        self.function = function
        self.space = as_space(space or "") if length is None else Space(length, values, distinct)
        self.maximize, self.name = bool(maximize), name
        with naming("target"):
            self.target = None if target is None else checked_value(target)
        #: The import path that led to this very object, if one did.
        self.path: str | None = None

    @property
    def label(self) -> str:
        """The name in tables and plots."""
        function = flatten(self.function)[0]
        usual = getattr(function, "__name__", type(function).__name__).strip("<>")
        given = self._arguments().items()
        keys = {key: value for key, value in given if value is not None and value is not False}
        if "space" in keys:
            keys["space"] = str(self.space)
        if self.target is not None and self.target.is_integer():
            keys["target"] = int(self.target)
        return self.name or self.path or f"{usual}:{format_settings(keys)}"

    @property
    def identity(self) -> dict[str, Any]:
        """All that decides the results, as JSON values."""
        function = f"{describe_function(self.function)} {fingerprint(self.function)}"
        code = {"code digest": f"{type(self).__qualname__} {fingerprint(type(self))}"}
        return {
            "function": function,
            **self._arguments(),
            **({} if type(self) is Problem else code),
        }

    @property
    def text(self) -> str:
        """What `--problem` takes."""
        given = self._arguments() | {"name": self.name}
        keys = ", ".join(f"{key}={value!r}" for key, value in given.items() if value is not None)
        return self.path or f"{describe_function(self.function)}({keys})"

    @property
    def unrepeatable(self) -> str | None:
        """Why `text` would not rebuild this problem in another process, or None if it would."""
        if self.path:
            return None
        if isinstance(self.function, functools.partial):
            return f"the function of {self.label} has arguments of its own"
        return why_unimportable(self.function)

    def fitness(self, search: Driver) -> Fitness:
        """The function as a search minimizes it."""
        name, sign = f"the function of the problem {self.label}", -1.0 if self.maximize else 1.0
        if is_compiled(self.function):
            return compiled_fitness(self.function, name, self.space, sign)
        return PlainFitness(self.function, name, sign)

    def instances(
        self, fitness: Any, seed: int, purpose: Purpose, runs: Integers
    ) -> Iterator[None]:
        """Make the fitness that of each run in turn."""
        return itertools.repeat(None, len(runs))

    def __repr__(self) -> str:
        return f"<Problem {self.label}>"

    def _arguments(self) -> dict[str, Any]:
        space = vars(self.space) if type(self.space) is Space else {"space": repr(self.space)}
        return {**space, "maximize": self.maximize, "target": self.target}
