"""The error that bad input raises, the checks that every layer shares, and who is to blame."""

import difflib
import numbers
import traceback
from collections.abc import Callable, Iterable
from pathlib import Path

from evomind.core.origins import is_users_file

_LONGEST_QUOTE = 60


class InputError(ValueError):
    """Input that evomind cannot use. The message is one line: the value, the cause and the fix."""


def quote(value: object) -> str:
    """Show a user's value inside a message, on one line and at a readable length."""
    if isinstance(value, int) and value.bit_length() > 4 * _LONGEST_QUOTE:
        return "a huge number"  # repr() itself refuses very long integers
    text = repr(value)
    return text if len(text) <= _LONGEST_QUOTE else f"{text[: _LONGEST_QUOTE - 3]}..."


def unknown(kind: str, name: object, known: Iterable[str]) -> InputError:
    """The error for a name that is not among `known`, with the nearest spelling if one is near."""
    choices = list(known)
    typed = str(name)[:_LONGEST_QUOTE].lower()
    completions = [choice for choice in choices if typed and choice.startswith(typed)]
    near = completions if len(completions) == 1 else difflib.get_close_matches(typed, choices, n=1)
    if near:
        return InputError(f"unknown {kind} {quote(name)}; did you mean {near[0]!r}?")
    fix = f"choose from {', '.join(choices)}" if choices else "none is accepted here"
    return InputError(f"unknown {kind} {quote(name)}; {fix}")


def whole_number(name: str, value: object, low: int, high: int) -> int:
    """Return `value` as an int, or refuse it unless it is a whole number from `low` to `high`."""
    # Testing for int first is many times quicker than the abstract class.
    if type(value) is int or (isinstance(value, numbers.Integral) and not isinstance(value, bool)):
        value = int(value)
        if low <= value <= high:
            return value
    raise InputError(f"{name} must be a whole number from {low:,} to {high:,}, not {quote(value)}")


class BlamedError(InputError):
    """An error that already names the user's operator, fitness or algorithm that caused it."""


class Blame:
    """A context in which an exception, or an exit, becomes an error that starts with a name."""

    def __init__(self, name: Callable[[], str]) -> None:
        self._name = name

    def __enter__(self) -> None:
        pass

    def __exit__(self, _: object, error: BaseException | None, __: object) -> None:
        if error is None or isinstance(error, BlamedError):
            return
        if isinstance(error, InputError):
            raise BlamedError(f"{self._name()} broke a rule: {error}") from None
        if isinstance(error, SystemExit):
            raise BlamedError(f"{self._name()} called sys.exit({error.code!r})") from error
        if isinstance(error, Exception):
            raise BlamedError(f"{self._name()} raised {error!r}{_where(error)}") from error


def _where(error: Exception) -> str:
    """The last line of the user's that an error came through."""
    for frame, line in reversed(list(traceback.walk_tb(error.__traceback__))):
        if is_users_file(file := frame.f_code.co_filename):
            return f" at {Path(file).name}:{line}"
    return ""
