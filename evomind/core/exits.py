"""How a process ends: quickly if it ran only our code, and never by a user's `sys.exit`."""

import atexit
import gc
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from evomind.core.errors import InputError, quote
from evomind.core.origins import is_users_file

_held: list[object] = []


def allow_quick_exit() -> None:
    """Skip Python's last garbage collection, a fifth of a short command's time."""
    atexit.register(gc.freeze)


def forbid_quick_exit() -> None:
    """For a process that runs a user's code, whose open files that collection flushes."""
    atexit.unregister(gc.freeze)


@atexit.register
def _hold_users_modules() -> None:
    """Numba keeps our caches alive to the end, and with them the globals of users' functions.

    Python empties those globals, which closes the files there, only if their module lives too.
    """
    modules = dict(sys.modules)
    tops = {name: module for name, module in modules.items() if "." not in name}
    files = {name: getattr(module, "__file__", None) for name, module in tops.items()}
    users = {name for name, file in files.items() if file and is_users_file(str(file))}
    _held.extend(module for name, module in modules.items() if name.partition(".")[0] in users)


@contextmanager
def refusing_exit() -> Iterator[None]:
    """Turn `SystemExit` into an `InputError` that names the user's function, and the line."""
    try:
        yield
    except SystemExit as stop:
        calls = [(frame.f_code, line) for frame, line in traceback.walk_tb(stop.__traceback__)]
        # The first two are this function and the one that holds the `with`.
        users = [call for call in calls[2:] if is_users_file(call[0].co_filename)] or calls[-1:]
        code, line = users[-1]
        raise InputError(
            f"{users[0][0].co_qualname} called sys.exit({quote(stop.code)}) at "
            f"{Path(code.co_filename).name}:{line}; let it return, or raise an exception"
        ) from None
