"""An algorithm that a user has written, as a `Heuristic`."""

import functools
import inspect
import numbers
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, ClassVar

import numba

from evomind.algorithms.heuristic import Heuristic
from evomind.core.compiled import Snapshot, codes_in, explaining, is_compiled, pinned, type_of
from evomind.core.errors import Blame, InputError
from evomind.core.structs import bind
from evomind.engine.curves import curve_key
from evomind.engine.driver import Driver
from evomind.engine.rates import Rate
from evomind.engine.search import CompiledSearch
from evomind.engine.yields import EvolveCompiler

_NOT_USERS = ("evomind.", "pydantic.", "builtins", "abc")

_jitted: dict[str, list[Any]] = {}


class Written(Heuristic):
    """Runs the `evolve` of a user's `Algorithm`."""

    trusted: ClassVar[bool] = False
    if TYPE_CHECKING:  # they are no keys
        owner: Any = None
        label: str = ""

    @classmethod
    def of(cls, owner: Any, label: str) -> "Written":
        """The algorithm of an `Algorithm` whose keys are all settled."""
        return cls().model_copy(update={"owner": owner, "label": label})

    def evolve(self, search: Any) -> Iterator[Any]:
        return self.owner.model_copy().evolve(search)  # type: ignore[no-any-return]

    def users_code(self) -> Iterator[tuple[str, bool]]:
        yield f"the solver {self.label}", not self._is_compiled

    def bound(self, search: Driver) -> Any:
        if not self._is_compiled:
            return self
        name, (methods, names) = f"the solver {self.label}", reach(type(self.owner))
        snapshot = Snapshot(*methods.values())
        if snapshot.digest not in _jitted:
            _jitted[snapshot.digest] = snapshot.jitted(pipeline_class=EvolveCompiler)
        evolve, *helpers = _jitted[snapshot.digest]
        members = {
            key: property(helper) if self._is_property(key) else helper
            for key, helper in zip(list(methods)[1:], helpers, strict=True)
        }
        with Blame(lambda: name):
            if not inspect.isgeneratorfunction(evolve.py_func):
                raise InputError("evolve() must yield its populations, not return one")
            fields = {key: self._field(key, search) for key in names}
        bound = bind(self, fields, digest=snapshot.digest, **members)
        bound.front, bound.users, bound.draws = CompiledSearch, name, snapshot.draws

        def compile_for(front: CompiledSearch) -> Any:
            with explaining(lambda: name, evolve):
                return evolve.compile((bound.numba_type, front.numba_type))

        bound.compile = compile_for
        return bound

    @functools.cached_property
    def _is_compiled(self) -> bool:
        return is_compiled(type(self.owner).evolve) and not numba.config.DISABLE_JIT

    def _is_property(self, key: str) -> bool:
        return isinstance(inspect.getattr_static(type(self.owner), key), property)

    def _field(self, key: str, search: Driver) -> Any:
        value = getattr(self.owner, key)
        if isinstance(value, Rate):
            return value.bound(search.space.length)
        if isinstance(value, numbers.Real):
            return value
        type_of(key, value)
        return pinned(value)


def reach(kind: Any) -> tuple[dict[str, Any], list[str]]:
    """A class's `evolve` and the user's methods that it may call, and the attributes they name."""
    methods, pending, names = dict[str, Any](), ["evolve"], set()
    own = [vars(base) for base in kind.__mro__ if not base.__module__.startswith(_NOT_USERS)]
    while pending:
        key = pending.pop()
        member = next((members[key] for members in own if key in members), None)
        function = getattr(member, "fget", member)
        function = getattr(function, "py_func", function)
        if inspect.isfunction(function) and key not in methods:
            methods[key] = function
            for code in codes_in(function.__code__):
                pending += code.co_names
                for words in (each for each in code.co_consts if isinstance(each, tuple)):
                    for word in filter(lambda word: isinstance(word, str), words):
                        curve_key(word)  # cached code knows the names in `record` only by key
        elif key not in methods and (member is not None or key in kind.describe()):
            names.add(key)
    return methods, sorted(names)
