"""A user's function or class as text, `package.module:name(key=value, ...)`, and back."""

import ast
import functools
import inspect
import pkgutil
import re
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from evomind.core.errors import InputError, quote
from evomind.core.exits import forbid_quick_exit
from evomind.core.fingerprint import fingerprint, stable_repr
from evomind.core.settings import Key

Function = Callable[..., Any]

_CALL = re.compile(r"(?P<path>[\w.]+:[\w.]+)\s*(?:\((?P<arguments>.*)\))?")
# A separator before `key=`, unless it stands between inner parentheses.
_BETWEEN_ARGUMENTS = re.compile(r"[\s;,]+(?=[\w.]+\s*=)(?![^()]{0,1000}\))")
_QUOTED_VALUE = re.compile(r"""(?<==) *(?:'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*")""")


def is_import_path(text: str) -> bool:
    """Whether text has the form of an import path, with or without arguments."""
    return _CALL.fullmatch(text.strip()) is not None


def import_path(kind: str, text: str) -> tuple[Any, dict[str, str]]:
    """What stands at an import path, and the arguments in its parentheses, as yet unread."""
    call = _CALL.fullmatch(text.strip())
    if call is None:
        raise InputError(f"cannot read the {kind} {quote(text)}; write package.module:name")
    if (here := str(Path.cwd())) not in sys.path:
        sys.path.append(here)  # as `python -m` allows, but never ahead of installed packages
    forbid_quick_exit()
    try:
        found = pkgutil.resolve_name(call["path"])
    except (Exception, SystemExit) as error:  # importing runs the user's code
        why = f"{error}{'; leave out the .py' * ('.py:' in call['path'])}"
        raise InputError(f"cannot import the {kind} {quote(call['path'])}: {why}") from None
    return found, split_arguments(call["arguments"] or "", call["path"])


def split_arguments(text: str, owner: str) -> dict[str, str]:
    """The pairs in `key=value, key=value`. Spaces and semicolons separate them too."""
    arguments = {}
    for argument in filter(None, _arguments_in(text.strip(" ,"))):
        name, _, value = (part.strip() for part in argument.partition("="))
        if not name or not value:
            raise _unreadable(argument, owner)
        if name in arguments:
            raise InputError(f"the argument {quote(name)} of {owner} is given twice; keep one")
        arguments[name] = value
    return arguments


def _arguments_in(text: str) -> Iterator[str]:
    masked, start = _QUOTED_VALUE.sub(lambda value: "'" * len(value[0]), text), 0
    for separator in _BETWEEN_ARGUMENTS.finditer(masked):
        yield text[start : separator.start()]
        start = separator.end()
    yield text[start:]


def literal(text: str) -> Any:
    """The Python value that text spells, or else the text itself."""
    try:
        return ast.literal_eval(text)
    except (ValueError, SyntaxError, TypeError, MemoryError, RecursionError):
        return text


def import_function(kind: str, text: str) -> Function:
    """The function at an import path, with its arguments bound."""
    function, arguments = import_path(kind, text)
    path = text.partition("(")[0].strip()
    if not callable(function):
        raise InputError(f"the {kind} {quote(path)} is not a function")
    keywords = {name: literal(value) for name, value in arguments.items()}
    if unread := [name for name in keywords if keywords[name] is arguments[name]]:
        raise _unreadable(f"{unread[0]}={arguments[unread[0]]}", path)
    return functools.partial(function, **keywords)


def unwrap(function: Function) -> Function:
    """The function inside any partials, such as the one that `Toolbox.register` makes."""
    return flatten(function)[0]


def flatten(function: Function) -> tuple[Function, list[object], dict[str, object]]:
    """The function inside any partials, with the arguments and keywords that they bind."""
    arguments, keywords = list[object](), dict[str, object]()
    while isinstance(function, functools.partial):
        arguments, keywords = [*function.args, *arguments], function.keywords | keywords
        function = function.func
    return function, arguments, keywords


def describe_function(bound: Function) -> str:
    """Text that tells functions apart; `import_function` reads it if the function is importable."""
    function, arguments, keywords = flatten(bound)
    named = function if hasattr(function, "__qualname__") else type(function)
    path = re.sub(r"^deap\.tools\.\w+", "deap.tools", f"{named.__module__}:{named.__qualname__}")
    stands_in = (
        named is not function or inspect.ismethod(function) or hasattr(function, "__wrapped__")
    )
    if "<" in path or stands_in:  # lambdas, closures, objects and wrappers share their names
        # Taken once, so that an operator that counts its own calls keeps its label.
        notes = vars(bound) if isinstance(bound, functools.partial) else {}
        if notes.get("fingerprint", (None,))[0] is not function:
            notes["fingerprint"] = function, fingerprint(function)
        path = f"{named.__name__.strip('<>')}#{notes['fingerprint'][1]}"
    shown = [*map(stable_repr, arguments)]
    shown += [f"{name}={stable_repr(keywords[name])}" for name in sorted(keywords)]
    return f"{path}({' '.join(shown)})" if shown else path


def why_unimportable(bound: Function) -> str | None:
    """Why a command could not name this function or class, or None if it can."""
    function, arguments, keywords = flatten(bound)
    path = describe_function(bound).partition("(")[0]
    module, _, name = path.rpartition(":")
    if not module:
        return f"{name.partition('#')[0]} has no import path of its own"
    if module == "__main__":
        return f"{name} is defined in a script or notebook, not in a module"
    if arguments or any(literal(text := stable_repr(v)) is text for v in keywords.values()):
        return f"{name} has arguments that cannot be written as key=value"
    try:
        found = import_path("function", path)[0]
    except InputError:
        found = None
    return None if found is function else f"{name} cannot be imported from {module}"


def argument_keys(owner: str, bound: Function, *, skip: int) -> Iterator[Key]:
    """`owner.argument` for each number, flag or text that follows the first `skip` arguments."""
    function, arguments, keywords = flatten(bound)
    try:
        parameters = list(inspect.signature(function).parameters.values())
    except ValueError:  # some built-in functions have no signature
        parameters = []
    own = {parameter.name: parameter for parameter in parameters[len(arguments) + skip :]}
    for name, value in ({name: own[name].default for name in own} | keywords).items():
        if isinstance(value, int | float | str):
            # DEAP's chances end in "pb", and may well have been written as 0 or 1.
            is_float = name.endswith("pb") or (name in own and own[name].annotation is float)
            kind = float if is_float or isinstance(value, float) else type(value)
            description = f"an argument of {describe_function(function)}"
            yield Key(f"{owner}.{name}".removeprefix("."), kind, value, description=description)


def _unreadable(argument: str, owner: str) -> InputError:
    return InputError(f"cannot read the argument {quote(argument)} of {owner}; write key=value")
