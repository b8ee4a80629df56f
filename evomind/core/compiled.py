"""Users' code for the compiled run: the mark, and compiling it with checks and a true cache key."""

import dis
import functools
import hashlib
import inspect
import itertools
import pickle
import re
import types
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import numba
import numpy as np
from numba.core.dispatcher import Dispatcher
from numba.core.errors import NumbaError, UnsupportedBytecodeError

from evomind.core.errors import BlamedError, InputError, quote
from evomind.core.import_paths import flatten, unwrap
from evomind.core.jit import Function, dispatcher_of
from evomind.core.members import KernelMethod
from evomind.core.origins import is_users_file
from evomind.core.structs import Pinned

#: What makes compiled code fail where Python would.
CHECKED: dict[str, Any] = {"boundscheck": True, "error_model": "python"}

_PLACE = re.compile(
    r'File "(?P<file>[^"]+)", line (?P<line>\d+):\n(?:.*\n){0,3}?(?P<text>.*)\n *\^'
)
_WRITES = re.compile(r"^STORE_(SUBSCR|SLICE|ATTR)|^BINARY_OP .*=|sort|fill|shuffle|put|copyto|out")
_NOISE = re.compile(r"Failed in |During: |No implementation of function|Internal error|\s*$")


def compiled(function: Function) -> Function:
    """Mark a fitness, an operator, a game's rule or an algorithm's `evolve` for Numba to compile.

    A run whose parts are all compiled never returns to Python. Codes arrive as arrays, and indexes
    are checked. The machine code is kept on disk until the function, or what it reads, changes.

    Args:
        function: Written in the part of Python and NumPy that Numba supports.

    Returns:
        The same function, which Python can still call.

    Example:
        >>> @evomind.compiled
        ... def ones(code):
        ...     return code.sum()
    """
    if not isinstance(function, Dispatcher | types.FunctionType):
        raise InputError(f"@evomind.compiled marks a function, not {quote(function)}")
    vars(function)["compiled"] = True
    return function


def is_compiled(function: Callable[..., Any]) -> bool:
    """Whether a function is marked or jitted. A wrapper copies the mark, but is plain Python."""
    function = unwrap(function)
    is_marked = getattr(function, "compiled", False) is True
    return isinstance(function, Dispatcher) or (is_marked and not hasattr(function, "__wrapped__"))


class Snapshot:
    """Users' functions with the helpers and the global values that they read, as they stand now.

    Numba freezes globals, and its cache overlooks them. The digest covers them all.
    """

    def __init__(self, *functions: Any) -> None:
        self._functions = functions
        self._reads: dict[types.FunctionType, dict[str, Any]] = {}
        self._hash = hashlib.sha256()
        #: Whether they may draw from Numba's own generators, which then need a seed.
        self.draws = False
        #: Whether they may change an array in place.
        self.writes = False
        for function in functions:
            self._take_in(function, ())
        self.digest = self._hash.hexdigest()[:16]

    def jitted(self, **options: object) -> list[Any]:
        """The functions under Numba. They and their helpers check their indexes."""

        def jit(copy: Any, original: Any) -> Any:
            copy.__qualname__ += f"_{self.digest}"  # Numba's symbols must differ where code does
            fastmath = getattr(original, "targetoptions", {}).get("fastmath", False)
            own = options if original is self._functions[0] else {}
            return dispatcher_of(copy, self.digest, fastmath=fastmath, **CHECKED, **own)

        return self._copies(jit)

    def plain(self) -> list[Any]:
        """The functions in Python, and their jitted helpers too."""
        return self._copies(lambda copy, _: copy)

    def _take_in(self, value: Any, names: tuple[str, ...]) -> None:
        if function := _users_function(value):
            self._hash.update(function.__qualname__.encode())
            if function not in self._reads:
                codes = list(codes_in(function.__code__))
                names = tuple(name for code in codes for name in code.co_names)
                self.draws |= any(map(_may_draw, codes))
                self.writes |= any(map(_may_write, codes))
                loaded = (name for code in codes for name in _globals_of(code))
                reads = {name: function.__globals__.get(name) for name in loaded}
                self._reads[function] = reads = reads | inspect.getclosurevars(function).nonlocals  # type: ignore[operator]
                for code in codes:
                    constants = [each for each in code.co_consts if not inspect.iscode(each)]
                    self._take_in((code.co_code, code.co_names, code.co_varnames, constants), ())
                for each in (function.__defaults__, function.__kwdefaults__, *reads.values()):
                    self._take_in(each, names)
        elif _is_users_module(value):
            for name in _names_in(names, value):
                self._take_in(getattr(value, name), tuple(n for n in names if n != name))
        elif isinstance(value, np.ndarray) and not value.dtype.hasobject:
            self._hash.update(f"{value.dtype} {value.shape}".encode() + value.tobytes())
        elif isinstance(value, tuple | list):
            self._hash.update(f"{getattr(value, '_fields', '')} {len(value)}".encode())
            for each in value:
                self._take_in(each, names)
        else:
            self._hash.update(spelled := _spelled(value))
            self.draws |= b"random" in spelled and not isinstance(value, str | bytes)

    def _copies(self, finish: Callable[[Any, Any], Any]) -> list[Any]:
        made: dict[Any, Any] = {}

        def copy_of(value: Any, names: Any) -> Any:
            if _is_users_module(value):
                module = types.ModuleType(f"{value.__name__}_{self.digest}")
                for name in _names_in(names, value):
                    others = [other for other in names if other != name]
                    setattr(module, name, copy_of(getattr(value, name), others))
                return module
            if not (function := _users_function(value)):
                return value
            if function not in made:
                code, scope = function.__code__, dict(function.__globals__)
                cells = {name: types.CellType() for name in code.co_freevars}
                copy = types.FunctionType(
                    code, scope, None, function.__defaults__, tuple(cells.values())
                )
                copy.__kwdefaults__ = function.__kwdefaults__
                made[function] = finish(copy, value)
                names = [name for part in codes_in(code) for name in part.co_names]
                for name, read in self._reads[function].items():
                    if name in cells:
                        cells[name].cell_contents = copy_of(read, names)
                    elif name in scope:
                        scope[name] = copy_of(read, names)
            return made[function]

        return [copy_of(function, ()) for function in self._functions]


@functools.lru_cache(maxsize=256)
def _may_draw(code: types.CodeType) -> bool:
    """Whether code names `random` other than as a method of a search or of its `rng`."""
    steps = itertools.pairwise(dis.get_instructions(code))
    return "objmode" in code.co_names or any(
        step.argval == "random" and owner.argval not in ("search", "rng") for owner, step in steps
    )


@functools.lru_cache(maxsize=256)
def _may_write(code: types.CodeType) -> bool:
    steps = (f"{step.opname} {step.argrepr}" for step in dis.get_instructions(code))
    return any(map(_WRITES.search, steps))


@functools.lru_cache(maxsize=256)
def _globals_of(code: types.CodeType) -> list[str]:
    return [step.argval for step in dis.get_instructions(code) if step.opname == "LOAD_GLOBAL"]


def _names_in(names: Any, module: types.ModuleType) -> list[str]:
    """Those of some names that a module has, each once."""
    return [name for name in dict.fromkeys(names) if name in vars(module)]


def codes_in(code: types.CodeType) -> Iterator[types.CodeType]:
    """A function's code, and that of the functions and comprehensions in it."""
    yield code
    for constant in filter(inspect.iscode, code.co_consts):
        yield from codes_in(constant)


def _users_function(value: Any) -> types.FunctionType | None:
    """A jitted function's source, or a plain function that is no library's."""
    function = value.py_func if isinstance(value, Dispatcher) else value
    if not inspect.isfunction(function) or str(function.__module__).startswith("evomind."):
        return None
    is_marked = function is not value or is_compiled(function)
    return function if is_marked or is_users_file(function.__code__.co_filename) else None


def _is_users_module(value: Any) -> bool:
    path = getattr(value, "__file__", None) if inspect.ismodule(value) else None
    return path is not None and is_users_file(path)


def _spelled(value: object) -> bytes:
    if inspect.ismodule(value):
        return value.__name__.encode()
    if inspect.isbuiltin(value) or inspect.ismethod(value):
        owner = type(value.__self__).__module__
        return f"{owner} {value.__module__} {value.__qualname__}".encode()
    try:
        return pickle.dumps(sorted(map(repr, value)) if type(value) is frozenset else value)
    except Exception:  # Numba cannot freeze such a thing either
        return repr(value).encode()


class UsersMethod(KernelMethod):
    """A kernel method of ours whose global `users_function` stands for a user's compiled one."""

    def __init__(self, template: Any, snapshot: Snapshot, name: str) -> None:
        self._name, self._users, self.snapshot = name, snapshot.jitted()[0], snapshot
        scope = template.__globals__ | {"users_function": self._users}
        copy = types.FunctionType(template.__code__, scope)
        copy.__qualname__ = f"{template.__name__}_{snapshot.digest}"
        copy.__annotations__ = template.__annotations__
        super().__init__(copy, snapshot.digest)

    def compile(self, *arguments: Any) -> Any:
        with explaining(lambda: self._name, self._users):
            return super().compile(*arguments)


_methods: dict[tuple[Any, str, str], UsersMethod] = {}


def users_method(template: Any, function: Any, name: str) -> UsersMethod:
    """The method for a user's function as it stands now. Errors call the function `name`."""
    snapshot = Snapshot(unwrap(function))
    if (key := (template, snapshot.digest, name)) not in _methods:
        _methods[key] = UsersMethod(template, snapshot, name)
    return _methods[key]


def users_function(*arguments: Any) -> Any:
    """What the templates of `users_method` call."""
    raise NotImplementedError


def bound_arguments(function: Any, supplied: int) -> dict[str, Any]:
    """Struct fields with a function's arguments `before` and `after` those that we supply."""
    inner, before, keywords = flatten(function)
    signature = inspect.signature(getattr(inner, "py_func", inner))
    given = signature.bind(*before, *range(supplied), **keywords)
    given.apply_defaults()
    for name, value in given.arguments.items():
        type_of(name, value)
    return {"before": pinned(tuple(before)), "after": pinned(given.args[len(before) + supplied :])}


def pinned(value: object) -> Pinned:
    """A struct's field for any value that Numba knows."""
    return Pinned(numba.typeof(value)).pin(value)


def type_of(name: str, value: object) -> Any:
    """Numba's type of a value that a user hands to compiled code."""
    try:
        kind = numba.typeof(value)
    except (ValueError, NumbaError):
        kind = None
    if kind is None or re.search(r"reflected|pyobject", str(kind)):
        raise InputError(
            f"{name} is {quote(value)}, but compiled code takes numbers, text, tuples and arrays"
        )
    return kind


@contextmanager
def explaining(name: Callable[[], str], function: Any) -> Iterator[None]:
    """Turn Numba's pages about code that it cannot compile into one line."""
    try:
        yield
    except (NumbaError, UnsupportedBytecodeError) as error:
        raise BlamedError(
            f"{name()} cannot be compiled: {_summary(error, function)}. Rewrite that line, or "
            "remove the decorator"
        ) from None


def _summary(error: Exception, function: Any) -> str:
    text = re.sub(r"\x1b\[\d*m", "", str(error))
    places = (p for p in _PLACE.finditer(text) if is_users_file(p["file"]))
    if place := next(places, None):
        where = f"{place['file']}, line {place['line']} ({place['text'].strip()})"
    else:
        code = getattr(function, "py_func", function).__code__
        line = re.search(r"Raised from .*?line (\d+)", text)
        where = f"{code.co_filename}, line {line[1] if line else code.co_firstlineno}"
    calls = re.findall(r">>> (.*)", text)
    causes = (line.strip() for line in text.splitlines() if not _NOISE.match(line))
    cause = f"Numba has no {calls[0]}" if calls and "Untyped" not in text else next(causes, "")
    return f"{where}: {cause[:160].rstrip('.')}"
