"""Sending a task to another process, and making sure there that it is still the same task.

A pickle holds only the names of what lives in a module. The other process finds those names in
its own copy of the module, which may be older, newer, or lack a change that was made at run time.
"""

import functools
import json
import pickle
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from evomind.core.errors import InputError, quote
from evomind.core.fingerprint import DIGEST, fingerprint, reached_generators, reached_globals
from evomind.core.software import software
from evomind.lab.running import pickling
from evomind.lab.running.workers import MismatchError, allow_imports_from, check_software
from evomind.lab.task import Task

_TASKS_IN_MEMORY = 8

#: By `module.name` and the digest that a run left there: the digest that it had found.
_before_play: dict[tuple[str, str], str] = {}
#: In a worker, which serves one run only: the digest of each `module.name` before any play.
_as_imported: dict[str, str] = {}


class Contents(NamedTuple):
    """What a task amounts to in one process."""

    text: str  #: its description, which may name the user's code by import paths
    code: dict[str, str]
    settings: dict[str, str]


@dataclass(frozen=True)
class Parcel:
    """A task, and what it must amount to on arrival. Any Python can read all but `task`."""

    task: bytes
    contents: Contents = field(hash=False)
    software: Mapping[str, str] = field(hash=False)
    folder: str


class Packer:
    """Packs the tasks of one run.

    An operator may count its calls or fill a cache in its module. That is no edit, so each name
    is held to the digest that it had before any play.
    """

    def __init__(self) -> None:
        self._first: dict[str, str] = {}

    def survey(self, task: Task) -> Contents:
        """What a task amounts to here. Ask before it plays."""
        text = _as_text(described := task.describe())
        code = {
            name: self._first.setdefault(name, _before_play.get((name, digest), digest))
            for name, digest in _code(task, text).items()
        }
        return Contents(text, code, dict(_settings(described["settings"])))

    def excuse(self, task: Task, contents: Contents) -> None:
        """Note what play in this process has done to the user's modules, for later runs."""
        for name, digest in _code(task, contents.text).items() if contents.code else ():
            _before_play[name, digest] = self._first.get(name, digest)


def pack(task: Task, contents: Contents, folder: str) -> Parcel:
    """A parcel for a worker, which will look for the user's modules in `folder` too."""
    try:
        return Parcel(pickling.dumps(task), contents, software(), folder)
    except (pickle.PicklingError, TypeError) as error:
        raise InputError(f"cannot send {task.label} to workers ({error}); use one job") from None


@functools.lru_cache(maxsize=_TASKS_IN_MEMORY)
def unpack(parcel: Parcel) -> tuple[Task, list[object]]:
    """The task and its generators, or a `MismatchError` if this process would play another."""
    check_software(software(), parcel.software)  # first, as another Python's bytecode crashes
    allow_imports_from(parcel.folder)
    with _loading():
        task: Task = pickling.loads(parcel.task)
        settings = dict(_settings(task.describe()["settings"]))
    for name, digest in _code(task, parcel.contents.text).items():
        first = _as_imported.setdefault(name, digest)
        if first != parcel.contents.code.get(name, first):
            module = sys.modules[name.rpartition(".")[0]]
            raise MismatchError(
                f"has another {name} than this process, in {getattr(module, '__file__', '?')}",
                "give both the same file, restart this process if it imported an older one, and "
                "pass as an argument what you set after the import",
            )
    for name, here in parcel.contents.settings.items():
        if (there := settings.get(name, here)) != here:
            raise MismatchError(
                f"has {name} {quote(there)} for {task.label}, and this process has {quote(here)}",
                "give both the same files",
            )
    return task, generators_of(task)


@contextmanager
def _loading() -> Iterator[None]:
    try:
        yield
    except (Exception, SystemExit) as error:  # importing runs the user's code
        cause = error if isinstance(error, InputError) else repr(error)
        raise MismatchError(
            f"cannot load its work ({cause})", "give it the same modules and files"
        ) from None


def generators_of(task: Task) -> list[object]:
    """The random generators that the user's code in a task has made for itself."""
    return reached_generators(task, _as_text(task.describe()))


def _code(task: Task, text: str) -> dict[str, str]:
    reached = reached_globals(task, text).items()
    return {name: fingerprint(value, follow_globals=False) for name, value in reached}


def _as_text(described: Mapping[str, Any]) -> str:
    return json.dumps(described, ensure_ascii=False)


def _settings(described: Any, name: str = "") -> Iterator[tuple[str, str]]:
    """Such as the checksum of a strategy file. The user's code is compared name by name instead."""
    if isinstance(described, Mapping):
        for key, value in described.items():
            yield from _settings(value, f"{name}.{key}".lstrip("."))
    elif not DIGEST.search(text := str(described)):
        yield name, text
