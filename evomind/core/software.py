"""The versions of Python and the libraries in this process."""

import functools
import hashlib
import importlib
import importlib.metadata
import platform
import sys
from collections.abc import Mapping
from pathlib import Path

#: What takes part in play. The tuner's libraries work only in the command's own process.
LIBRARIES = ("evomind", "numpy", "numba", "deap", "scipy")

_PACKAGE = Path(__file__).parents[1]


@functools.cache
def software() -> Mapping[str, str]:
    """What must be equal in two processes for them to give the same results, by name."""
    versions = {"Python": platform.python_version()}
    for name in LIBRARIES:
        importlib.import_module(name)
        versions[name] = version_in_use(name)
    return versions | {"evomind's code": own_digest()}


@functools.cache
def stamp() -> Mapping[str, str]:
    """Which evomind this is: its `code`, and what its `digests` of users' code depend on."""
    python = ".".join(platform.python_version_tuple()[:2])
    return {"code": own_digest(), "digests": f"{version_in_use('evomind')} on Python {python}"}


def version_in_use(name: str) -> str:
    """The version of a library that this process has loaded, or would load."""
    try:
        installed = importlib.metadata.version(name)
    except importlib.metadata.PackageNotFoundError:
        installed = "unknown"
    # An upgrade leaves a running process with the old module, and a folder may hide the new one.
    loaded = getattr(sys.modules.get(name), "__version__", installed)
    is_abridged = installed.startswith(f"{loaded}.")  # DEAP's module says 1.4 for 1.4.4
    return installed if is_abridged else str(loaded)


def own_digest() -> str:
    """A digest of evomind's files as they are now: two checkouts may share a version number."""
    digest = hashlib.sha256()
    for path in sorted(_PACKAGE.rglob("*.py"), key=Path.as_posix):
        digest.update(path.read_bytes().replace(b"\r\n", b"\n"))
    return digest.hexdigest()[:8]
