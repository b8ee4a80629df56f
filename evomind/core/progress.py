"""How long work reports on itself."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from datetime import timedelta
from typing import TextIO

#: Called with the work done so far, that of earlier sittings included, and its total.
Progress = Callable[[int, int], None]

_FIRST_LINE_SECONDS = 10
_MAX_SECONDS_BETWEEN_LINES = 60
_SETTLING_SECONDS = 120

_listener: ContextVar[Callable[[float], None] | None] = ContextVar("listener", default=None)


def report_share(share: float) -> None:
    """Say how much of its budget the current run has spent, from 0 to 1. Cheap to call often."""
    if listener := _listener.get():
        listener(share)


@contextmanager
def listening(listener: Callable[[float], None]) -> Iterator[None]:
    """Pass on what `report_share` is told."""
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)


def logged(what: str, log: TextIO, clock: Callable[[], float] = time.monotonic) -> Progress:
    """Progress as a line now and then, for a file or a pipe. Short work writes nothing."""
    started, due = clock(), float(_FIRST_LINE_SECONDS)
    first: tuple[float, int] | None = None  # the pace leaves out the work of earlier sittings

    def report(done: int, total: int) -> None:
        nonlocal due, first
        seconds = clock() - started
        if first is None or done < first[1]:  # some work counts each pass from nothing
            first = seconds, done
        if seconds < due:
            return
        due = seconds + min(seconds, _MAX_SECONDS_BETWEEN_LINES)
        line = f"{what}: {done:,} of {total:,} after {_duration(seconds)}"
        # At first, compiling can take nearly all of the time.
        is_under_way = done - first[1] >= (total - first[1]) / 100 or seconds >= _SETTLING_SECONDS
        if first[1] < done < total and is_under_way:
            pace = (seconds - first[0]) / (done - first[1])
            line += f", about {_duration(pace * (total - done))} left"
        with suppress(OSError):  # a full or closed log is no reason to stop the work
            print(line, file=log, flush=True)

    return report


def _duration(seconds: float) -> timedelta:
    return timedelta(seconds=round(seconds))
