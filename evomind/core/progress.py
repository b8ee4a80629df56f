"""How long work reports on itself."""

import threading
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from datetime import timedelta
from typing import NamedTuple, TextIO

#: Called with the work done so far, that of earlier sittings included, and its total.
Progress = Callable[[int, int], None]

_FIRST_LINE_SECONDS = 10
_MAX_SECONDS_BETWEEN_LINES = 60
_SETTLING_SECONDS = 120
_UNITS = {"days": 86_400, "hours": 3600, "minutes": 60}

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


class Outlook(NamedTuple):
    """What the rest of some work is likely to take."""

    seconds: float
    share: float | None = None  #: of its budget, that a long run has spent so far
    is_bound: bool = False  #: no run has ended yet, and one may end before its budget does


class Display(ABC):
    """A `Progress` that people read. Its estimate is the work's own, or else the pace so far."""

    def __init__(self, work_clock: Callable[[], float]) -> None:
        """Take a clock that stands still while kernels compile."""
        self._work_clock, self._lock = work_clock, threading.Lock()
        self._done = self._total = 0
        self._first: tuple[float, int] | None = None  # leaves out the work of earlier sittings
        self._outlook: Outlook | None = None
        self._is_foreseen = False

    def __call__(self, done: int, total: int) -> None:
        now, self._done, self._total = self._work_clock(), done, total
        if self._first is None or done < self._first[1]:  # some work counts each pass from nothing
            self._first = now, done
        began, before = self._first
        if not self._is_foreseen:
            is_under_way = (
                done - before >= (total - before) / 100 or now - began >= _SETTLING_SECONDS
            )
            is_timed = before < done and is_under_way
            seconds = (now - began) / (done - before) * (total - done) if is_timed else None
            self._outlook = None if seconds is None else Outlook(seconds)
        self._refresh()

    def foresee(self, outlook: Outlook | None) -> None:
        """Take the work's own estimate from now on. Any thread may call this."""
        self._outlook, self._is_foreseen = outlook, True
        self._refresh()

    @abstractmethod
    def show(self, done: int, total: int, remarks: Sequence[str]) -> None:
        """Put the count before people, with remarks such as the time left."""

    def _refresh(self) -> None:
        remarks = []
        if (outlook := self._outlook) and self._done < self._total:
            if outlook.share is not None:
                remarks.append(f"{outlook.share:.1%} into a run")
            about = "up to" if outlook.is_bound else "about"
            remarks.append(f"{about} {spell_duration(outlook.seconds)} left")
        with self._lock:
            if self._first:
                self.show(self._done, self._total, remarks)


class Lines(Display):
    """Progress as a line now and then, for a file or a pipe. Short work writes nothing."""

    def __init__(
        self,
        what: str,
        log: TextIO,
        work_clock: Callable[[], float],
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        super().__init__(work_clock)
        self._what, self._log, self._clock = what, log, clock
        self._started, self._due = clock(), float(_FIRST_LINE_SECONDS)

    def show(self, done: int, total: int, remarks: Sequence[str]) -> None:
        if (seconds := self._clock() - self._started) < self._due:
            return
        self._due = seconds + min(seconds, _MAX_SECONDS_BETWEEN_LINES)
        line = f"{self._what}: {done:,} of {total:,} after {timedelta(seconds=round(seconds))}"
        with suppress(OSError):  # a full or closed log is no reason to stop the work
            print(", ".join([line, *remarks]), file=self._log, flush=True)


def spell_duration(seconds: float) -> str:
    """A likely time, in the largest unit of which it has two."""
    unit, size = next((pair for pair in _UNITS.items() if seconds >= 2 * pair[1]), ("s", 1))
    return f"{seconds / size:,.0f} {unit}"
