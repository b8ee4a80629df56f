"""A kept run's folder: whose it is, and who may write to it."""

import functools
import logging
import platform
import sqlite3
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from evomind.core.errors import InputError, quote
from evomind.core.software import LIBRARIES, version_in_use
from evomind.core.textfile import PathLike
from evomind.lab.storage.identity import difference
from evomind.lab.storage.store import Store, access_error

STORE_NAME = "results.db"
STUDY_NAME = "study.db"
_LOCK_NAME = ".lock"
# What a run that was killed at once leaves behind, and what file managers add to empty folders.
_HARMLESS = {STORE_NAME, f"{STORE_NAME}-journal", _LOCK_NAME, ".DS_Store", "Thumbs.db"}
_LIBRARIES = (*LIBRARIES, "optuna", "cmaes")

_log = logging.getLogger(__name__)


@contextmanager
def write_folder(out: PathLike | None, identity: Mapping[str, Any]) -> Iterator[Store]:
    """The store in `out` for its only writer, or a temporary one. It commits on the way out.

    The folder must be new, empty, without results, or hold a run with the same `identity` (JSON).
    """
    if out is None:
        with _writing(Store(), identity) as store:
            yield store
        return
    folder = as_out_folder(out)
    _check_folder(folder)
    folder.mkdir(parents=True, exist_ok=True)
    with _lock(folder), _writing(Store(folder / STORE_NAME, create=True), identity) as store:
        yield store


def read_folder(path: PathLike) -> Store:
    """The store of a kept run, which may still be growing."""
    folder = _expand(path)
    if folder.name == STORE_NAME and folder.is_file():
        folder = folder.parent
    if not folder.is_dir():
        raise InputError(f"{folder} is not a folder; name the --out folder of a run")
    if not (folder / STORE_NAME).is_file() or (store := Store(folder / STORE_NAME)).blank:
        raise InputError(f"{folder} holds no kept run; make one with --out")
    return store


def as_out_folder(out: PathLike) -> Path:
    """The path of a folder to write to, which need not exist yet."""
    folder = _expand(out)
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file; --out takes a folder")
    return folder


def _expand(path: PathLike) -> Path:
    try:
        return Path(path).expanduser()
    except RuntimeError:
        raise InputError(f"{path} starts with the home folder of an unknown user") from None


def _check_folder(folder: Path) -> None:
    """Refuse what is not ours, or not sound, before anything is written there."""
    if not folder.exists():
        return
    stranger = next((path.name for path in folder.iterdir() if path.name not in _HARMLESS), None)
    if (folder / STORE_NAME).exists():
        store = Store(folder / STORE_NAME)
        if store.blank and stranger:
            raise store.damaged("it is empty")
    elif stranger:
        raise InputError(
            f"{folder} holds {quote(stranger)} but no kept run; choose a new or empty folder"
        )


@contextmanager
def _lock(folder: Path) -> Iterator[None]:
    """SQLite's own lock works on every system, and ends with its process however that ends."""
    path = folder / _LOCK_NAME
    if not path.exists():  # unlike SQLite, this says why a folder cannot be written to
        path.touch()
    with closing(sqlite3.connect(path, timeout=0, isolation_level=None)) as connection:
        try:
            connection.execute("PRAGMA journal_mode = OFF")
            connection.execute("BEGIN IMMEDIATE")
        except sqlite3.Error as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
                raise access_error(path, error) or OSError(f"{path}: {error}") from None
            raise InputError(
                f"another evomind command is writing to {folder}; "
                "wait for it, or choose another folder"
            ) from None
        yield


@contextmanager
def _writing(store: Store, identity: Mapping[str, Any]) -> Iterator[Store]:
    store.verify()
    _drop_false_start(store)
    kept = store.notes("run/")
    if "identity" not in kept:
        if kept:
            raise store.damaged("its settings are missing")
        store.note("run/identity", identity)
    elif found := difference(kept["identity"], identity):
        folder = store.path and store.path.parent
        raise InputError(f"{folder} holds a different run ({found}); choose another folder")
    try:
        yield store
    finally:
        store.commit()


def _drop_false_start(store: Store) -> None:
    """Forget plans that never finished a run, so that a corrected command may take their place."""
    # An optimal search makes no request, and keeps its results in notes.
    if store.path and "request" in store.notes("run/") and not store.has_runs:
        store.path.with_name(STUDY_NAME).unlink(missing_ok=True)
        store.clear_notes()


def note_versions(store: Store) -> None:
    """Keep every version that has worked on the run, as `2.1` or `2.1, 2.2`."""
    kept = store.notes("run/").get("versions", {})
    versions = dict(kept)
    for name, number in installed_versions().items():
        if name not in kept:
            versions[name] = number
        elif number not in kept[name].split(", "):
            _log.warning("This run began with %s %s and goes on with %s.", name, kept[name], number)
            versions[name] += f", {number}"
    if versions != kept:
        store.note("run/versions", versions)


@functools.cache
def installed_versions() -> Mapping[str, str]:
    """Those of Python and the libraries that a run depends on."""
    libraries = {name: version_in_use(name) for name in _LIBRARIES}
    return {"python": platform.python_version(), **libraries}
