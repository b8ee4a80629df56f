"""The idle workers of a command, on offer to the one run that is under way."""

from collections.abc import Generator, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, Protocol


class Helpers(Protocol):
    """Other processes that hold the same task."""

    width: int  #: how many can work at once

    def map(self, jobs: Sequence[tuple[Any, ...]]) -> Generator[Any, None, None]:
        """In order, what the task's `assist` gives for each job, or None if it cannot be sent."""


_offered: ContextVar[Helpers | None] = ContextVar("helpers", default=None)


def offered_helpers() -> Helpers | None:
    """Those that the current run may use."""
    return _offered.get()


@contextmanager
def offering(helpers: Helpers | None) -> Iterator[None]:
    """Let the runs in this block use some helpers."""
    token = _offered.set(helpers)
    try:
        yield
    finally:
        _offered.reset(token)
