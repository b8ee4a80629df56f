"""Digests of users' code, which catch an edit on a path that no replay takes.

A user's function or class is its instructions and every value that those read. What belongs to
Python, evomind or an installed library is only its name.
"""

import copyreg
import dis
import functools
import hashlib
import inspect
import io
import itertools
import marshal
import random
import re
import sys
import warnings
import weakref
from collections.abc import Iterator, Mapping
from contextlib import suppress
from types import CodeType, FunctionType, MappingProxyType, MethodType, ModuleType
from typing import Any, NamedTuple

import numpy as np

from evomind.core.origins import is_users_file, is_users_module

#: A digest as labels and settings show it: after the name of the code that it was taken of.
DIGEST = re.compile(r"(?<=\S)[ #][0-9a-f]{8}\b")

_PLAIN = {type(None), type(...), bool, int, float, complex, str, bytes}
_MARSHAL_VERSION = 2  # the last that writes equal values alike, whichever objects they share
_GENERATORS = (random.Random, np.random.RandomState, np.random.BitGenerator)
_GLOBAL_GENERATORS = [getattr(module.random, "__self__", None) for module in (random, np.random)]
_CACHES = (type(functools.cache(abs)), functools.cached_property)
# Generators are seeded for each run, and the others hold nothing that decides a result.
_STATELESS = (*_GENERATORS, io.IOBase, weakref.WeakKeyDictionary, weakref.WeakValueDictionary)
_BOOKKEEPING = re.compile(r"_abc_impl|model_(config|fields|computed_fields)|__annotate\w*|__hash__")
_LOCAL_ACCESS = re.compile(r"(?:LOAD|STORE)_FAST")
_IMPORT_PATH = re.compile(r"([\w.]+):(\w+)")


class Global(NamedTuple):
    """A name at the top of one of the user's modules."""

    scope: dict[str, Any]
    name: str


def fingerprint(thing: object, *, follow_globals: bool = True) -> str:
    """A short digest of a function, class or object: of its code and the values that it uses.

    It is the same in every process of one Python version. Comments, docstrings and code that
    `thing` does not reach leave it as it is.
    """
    digest = hashlib.sha256()
    for _, token in _walk(thing, follow_globals):
        digest.update(marshal.dumps(token, _MARSHAL_VERSION))
    return digest.hexdigest()[:8]


def reached_globals(thing: object, text: str = "") -> dict[str, object]:
    """By `module.name`, what `thing` and the import paths in `text` reach in imported modules.

    Another process does not get these with a pickle, but from its own copy of the modules.
    """
    reached = {}
    for value, _ in _walk([thing, *_named_in(text)]):
        if isinstance(value, FunctionType | type) and "<" not in value.__qualname__:
            value = Global(_scope(value.__module__), value.__qualname__.partition(".")[0])
        if isinstance(value, Global) and value.name in value.scope:
            module = str(value.scope.get("__name__"))
            if _scope(module) is value.scope and module != "__main__" and is_users_module(module):
                reached[f"{module}.{value.name}"] = value.scope[value.name]
    return reached


def reached_generators(thing: object, text: str = "") -> list[object]:
    """The random generators that `thing` and the import paths in `text` reach, in a fixed order.

    Those that a cached function reaches are left out: it may draw a problem's fixed data.
    """
    reached = [value for value, _ in _walk([thing, *_named_in(text)]) if value is not None]
    generators = [value for value in reached if isinstance(value, _GENERATORS)]
    caches = [value for value in reached if isinstance(value, _CACHES)] if generators else []
    spared = {id(value) for value, _ in _walk([caches, _GLOBAL_GENERATORS])}
    return [g for g in generators if id(g) not in spared and type(g) is not random.SystemRandom]


def stable_repr(value: object) -> str:
    """`repr` without the memory addresses that differ between processes."""
    return re.sub(r" at 0x[0-9a-fA-F]+", "", repr(value))


def _walk(thing: object, follow_globals: bool = True) -> Iterator[tuple[object, Any]]:
    """Each object with a plain value that stands for it. It is opened once, so cycles end."""
    met: dict[int, tuple[int, object]] = {}  # holding an object keeps its id from being reused
    waiting: list[Any] = [thing]
    while waiting:
        value = waiting.pop()
        if type(value) in _PLAIN:
            yield None, value
        elif id(value) in met:
            yield None, ("again", met[id(value)][0])
        elif isinstance(value, Global):
            yield value, None
            waiting.append(value.scope[value.name] if follow_globals else value.name)
        else:
            # Whether equal constants are one object is up to the compiler.
            if type(value) not in (tuple, frozenset, CodeType):
                met[id(value)] = len(met), value
            parts = _parts(value)
            if _PLAIN.issuperset(map(type, parts)):
                yield value, parts
            else:
                yield value, (len(parts),)
                waiting += reversed(parts)


def _parts(value: Any) -> list[Any]:
    """What a value is made of."""
    kind = type(value)
    if kind in (list, tuple):
        return [kind.__name__, *value]
    if kind in (dict, MappingProxyType):
        return ["dict", *itertools.chain.from_iterable(value.items())]
    if isinstance(value, set | frozenset):  # its own order differs between processes
        return ["set", *sorted(value, key=_sorting_key)]
    if kind in (np.ndarray, np.memmap) or isinstance(value, np.generic):
        content = value.tolist() if value.dtype.hasobject else value.tobytes()
        return ["array", str(value.dtype), value.shape, content]
    if kind is CodeType:
        steps = itertools.chain.from_iterable(_steps(value))
        return [value.co_varnames, value.co_argcount, *steps]
    if isinstance(value, ModuleType):
        names = _globals(vars(value), sorted(vars(value))) if _is_users(value) else None
        return [value.__name__] if names is None else list(names)
    if kind is itertools.repeat:  # in DEAP's penalties; Python 3.14 no longer pickles it
        return [stable_repr(value)]
    if kind is MethodType:
        return [value.__func__, value.__self__]
    if isinstance(value, functools.partial):
        mark = getattr(value, "whole_population", False)
        return [value.func, value.args, mark, *_by_name(value.keywords)]
    if isinstance(value, _STATELESS):
        return []
    if kind is FunctionType:
        return _function(value)
    if name := _library_name(value):
        return [name]
    return _class(value) if isinstance(value, type) else [kind, *_state(value)]


def _sorting_key(member: object) -> list[str]:
    if isinstance(member, frozenset | tuple | FunctionType) or type(member) in _PLAIN:
        return [repr(token) for _, token in _walk(member, follow_globals=False)]
    return [stable_repr(member), stable_repr(_attributes(member))]


@functools.lru_cache(maxsize=1024)
def _steps(code: CodeType) -> list[tuple[str, Any]]:
    """Instructions with their arguments, those of inner functions too, without line numbers."""
    steps: list[tuple[str, Any]] = []
    places, jumps, instructions = {}, [], dis.Bytecode(code)
    for step in instructions:
        places[step.offset] = len(steps)
        if step.opcode in dis.hasjrel:
            jumps.append(len(steps))
        argument = code.co_consts[step.arg or 0] if step.opcode in dis.hasconst else step.argval
        if argument == "__firstlineno__":
            steps.pop()
        elif isinstance(argument, CodeType):
            steps += [("begin", argument.co_varnames), *_steps(argument), ("end", None)]
        elif len(fused := _LOCAL_ACCESS.findall(step.opname)) == 2:  # only within one line
            steps += zip(fused, argument, strict=True)
        elif step.opname != "EXTENDED_ARG":
            steps.append((step.opname.replace("_BORROW", ""), argument))
    for place in jumps:
        steps[place] = steps[place][0], places[steps[place][1]]
    for handler in instructions.exception_entries:  # type: ignore[attr-defined]
        steps.append(("except", tuple(map(places.get, handler[:3]))))
    return steps


def _function(function: FunctionType) -> list[object]:
    # `functools.wraps` copies a function's name and module, so only its code tells whose it is.
    code, scope, cells = function.__code__, function.__globals__, list[object]()
    for cell in function.__closure__ or ():
        with suppress(ValueError):  # not yet assigned
            cells.append(cell.cell_contents)
    if not is_users_file(code.co_filename):
        name = _library_name(function)
        return [name] if name else [code.co_qualname, vars(function).get("__wrapped__"), *cells]
    parts = [code, function.__defaults__, function.__kwdefaults__, *cells]
    steps = _steps(code)
    words = dict.fromkeys(argument for _, argument in steps if isinstance(argument, str))
    read = (name for action, name in steps if action in ("LOAD_GLOBAL", "LOAD_NAME"))
    waiting: list[Any] = [*_globals(scope, dict.fromkeys(read)), *_imports(steps, scope)]
    opened = set()
    for found in waiting:  # of a user's module, only what the function names counts
        value = found.scope[found.name] if isinstance(found, Global) else found
        if not _is_users(value):
            parts.append(found)
        elif value not in opened:
            opened.add(value)
            waiting += _globals(vars(value), words)
    return parts + _by_name(_attributes(function))


def _imports(steps: list[tuple[str, Any]], scope: dict[str, Any]) -> Iterator[ModuleType]:
    """The user's modules that a function imports when it is called."""
    for place, (action, name) in enumerate(steps):
        if action == "IMPORT_NAME" and ((level := steps[place - 2][1]) or is_users_module(name)):
            try:
                module = __import__(name, scope, None, steps[place - 1][1], level)
            except (Exception, SystemExit):  # the function will meet it too, and may expect it
                continue
            yield module


def _class(kind: type) -> list[object]:
    parts = {
        name: member
        for name, member in vars(kind).items()
        if not _BOOKKEEPING.fullmatch(name) and (not _is_dunder(name) or _is_method(member))
    }
    # Pydantic moves defaults out of the class. Those of our own fields are not the user's code.
    fields = vars(kind).get("__pydantic_fields__", {})
    fields = {name: fields[name] for name in fields if name in inspect.get_annotations(kind)}
    for name, field in (fields | vars(kind).get("__private_attributes__", {})).items():
        parts[name] = field.default, field.default_factory
    return [kind.__name__, kind.__bases__, *_by_name(parts)]


def _is_method(member: object) -> bool:
    is_function = isinstance(member, FunctionType | functools.partial | functools.partialmethod)
    return is_function or inspect.getattr_static(member, "__wrapped__", None) is not None


def _state(value: Any) -> list[object]:
    """What an object holds, beside its class."""
    attributes = _attributes(value)
    if str(type(value).__module__).startswith("evomind."):  # without its private workings
        public = {name: held for name, held in attributes.items() if not name.startswith("_")}
        attributes = attributes if hasattr(value, "model_dump") else public or attributes
    elif _library_name(type(value)):
        if hasattr(value, "__wrapped__"):  # by Numba, `functools.cache` or `staticmethod`
            return [value.__wrapped__]
        if isinstance(value, property | functools.cached_property):
            return [value.fget if isinstance(value, property) else value.func]
        return _reduced(value) or _by_name(attributes)
    contents = _reduced(value)  # of a list, a number or the like that it may extend
    return [*_by_name(attributes), *contents[1:2], *contents[3:]]


def _reduced(value: object) -> list[object]:
    """What pickle would keep of an object: nothing of a lock, for one."""
    try:
        with warnings.catch_warnings(action="ignore"):
            reducer = copyreg.dispatch_table.get(type(value))
            recipe = reducer(value) if reducer else value.__reduce_ex__(4)
    except Exception:
        return []
    if isinstance(recipe, str):
        return [recipe]
    return [list(part) if isinstance(part, Iterator) else part for part in recipe]


def _attributes(value: object) -> dict[str, Any]:
    """An object's attributes, less those that a user's class works out from the others."""
    attributes = dict(getattr(value, "__dict__", {}))
    for base in type(value).__mro__:
        for name, member in vars(base).items():
            if isinstance(member, functools.cached_property) and not _library_name(base):
                attributes.pop(name, None)
            elif inspect.ismemberdescriptor(member) and "__slots__" in vars(base):
                attributes[name] = getattr(value, name, None)
    attributes |= attributes.get("__pydantic_private__") or {}
    attributes |= attributes.get("__pydantic_extra__") or {}
    return {n: held for n, held in attributes.items() if n == "__wrapped__" or not _is_dunder(n)}


def _library_name(value: object) -> str | None:
    """The name under which a library offers this very object, if it does."""
    module = getattr(value, "__module__", None) or type(value).__module__
    if not isinstance(module, str) or is_users_module(module):
        return None
    package, name = module.partition(".")[0], getattr(value, "__qualname__", None)
    if isinstance(value, type) and "__module__" not in vars(value):  # a compiled class
        return f"{package}:{name}"
    found: object = sys.modules.get(module)
    for part in name.split(".") if isinstance(name, str) else ():
        found = getattr(found, part, None)
    if found is value:
        return f"{package}:{name}"
    # Such as `os.environ`, or the generator behind `random.choice`.
    return next((f"{package}:{key}" for key, held in _scope(module).items() if held is value), None)


def _named_in(text: str) -> Iterator[Global]:
    for module, name in dict.fromkeys(_IMPORT_PATH.findall(text)):
        if module in sys.modules and module != "__main__" and is_users_module(module):
            yield from _globals(_scope(module), [name])


def _globals(scope: dict[str, Any], names: Any) -> list[Global]:
    return [Global(scope, name) for name in names if name in scope and not _is_dunder(name)]


def _scope(module: str) -> dict[str, Any]:
    return getattr(sys.modules.get(module), "__dict__", {})


def _is_users(value: object) -> bool:
    return isinstance(value, ModuleType) and is_users_module(value.__name__)


def _by_name(values: Mapping[str, object]) -> list[object]:
    return [part for name in sorted(values) for part in (name, values[name])]


def _is_dunder(name: str) -> bool:
    return name.startswith("__") and name.endswith("__")
