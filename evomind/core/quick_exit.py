"""How a process ends: quickly if it ran only our code, and else with the user's files closed."""

import atexit
import gc
import sys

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
