"""How far a command has come, and how long the rest is likely to take."""

import logging
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager

from evomind.core.progress import Display, Outlook, Progress, spell_duration
from evomind.lab.running.workers import News

_LOOK_SECONDS = 0.25
_STATEMENT_SECONDS = 2  # quick work has ended by then
_ENOUGH_SECONDS = 3  # of timed work, to judge the rest by
_LONG_SECONDS = 10
_VERY_LONG_SECONDS = 600  # worth a warning, which also reaches a caller in Python

_log = logging.getLogger(__name__)


class Forecast:
    """Is told of the work as it goes on, and passes on its progress and its likely end."""

    def __init__(self, total: int = 0, progress: Progress | None = None) -> None:
        self.total, self._progress = total, progress
        self.width = 1  #: how many runs are played at once
        self._done, self._measured = 0, 0.0
        self._left: dict[str, int] = {}  # by series, of those being filled
        self._timed: dict[str, tuple[int, float]] = {}  # by series: runs, and their seconds
        self._at_most: dict[str, float] = {}  # seconds for a run
        self._under_way: dict[tuple[str, int], News] = {}
        self._finished: dict[str, int] = {}
        self._lock = threading.Lock()

    def count(self, done: int) -> None:
        """Take in how many runs are done."""
        self._done = done
        if self._progress:
            self._progress(done, self.total)

    def expect(self, left: Mapping[str, int]) -> None:
        """Take in the runs that come next, by series."""
        with self._lock:
            self._left, self._under_way = dict(left), {}

    def hear(self, news: News) -> None:
        """Take in how far a run has come."""
        with self._lock:
            if news.start >= self._finished.get(news.series, 0):  # or else it comes too late
                self._under_way[news.series, news.start] = news

    def finish(self, series: str, runs: range, seconds: float, *, is_warm: bool = True) -> None:
        """Take in a chunk. If it had to warm up, its time is only an upper bound."""
        with self._lock:
            self._left[series] -= len(runs)
            self._finished[series] = runs.stop
            self._under_way.pop((series, runs.start), None)
            if not is_warm:
                self._at_most[series] = seconds / len(runs)
            else:
                earlier, spent = self._timed.get(series, (0, 0.0))
                if len(runs) > earlier:  # chunks grow as caches fill, so the small ones mislead
                    earlier, spent = 0, 0.0
                self._timed[series] = earlier + len(runs), spent + seconds
                self._measured += seconds

    def outlook(self) -> Outlook | None:
        """What is likely to come, or None while too little has been timed."""
        with self._lock:
            left, timed, measured = dict(self._left), dict(self._timed), self._measured
            at_most = dict(self._at_most)
            under_way = [news for news in self._under_way.values() if left.get(news.series)]
        paces = {news.series: news.pace for news in under_way}
        paces |= {series: seconds / runs for series, (runs, seconds) in timed.items()}
        if not under_way and measured < _ENOUGH_SECONDS:
            return None
        usual, runs = sum(paces.values()) / len(paces), self.total - self._done
        paces = {series: min(pace, usual) for series, pace in at_most.items()} | paces
        seconds = sum(count * paces.get(series, usual) for series, count in left.items())
        seconds += usual * max(0, runs - sum(left.values()))
        seconds -= sum(news.share * paces[news.series] for news in under_way)
        share = max((news.share for news in under_way), default=None)
        return Outlook(max(0, seconds) / max(1, min(self.width, runs)), share, is_bound=not timed)

    @contextmanager
    def telling(self, plan: str, news: Callable[[], Iterable[News]]) -> Iterator[None]:
        """State `plan` and its likely time if it is long, and keep a display current.

        That takes a thread, since this one may be in a user's fitness for minutes.
        """
        stop = threading.Event()
        thread = threading.Thread(target=self._tell, args=(plan, news, stop), daemon=True)
        thread.start()
        try:
            yield
        finally:
            stop.set()
            thread.join()

    def _tell(self, plan: str, news: Callable[[], Iterable[News]], stop: threading.Event) -> None:
        started, stated = time.monotonic(), logging.NOTSET
        while not stop.wait(_LOOK_SECONDS):
            for item in news():
                self.hear(item)
            outlook, waited = self.outlook(), time.monotonic() - started
            if waited < _STATEMENT_SECONDS:
                continue
            if outlook is None:
                if waited >= _LONG_SECONDS / 2 and not stated:
                    _log.info("Plan: %s. Timing its first runs.", plan)
                    stated = logging.DEBUG
            elif stated < (level := _urgency(outlook.seconds)):
                caveat = " if every run spends its whole budget" * outlook.is_bound
                likely = spell_duration(outlook.seconds)
                _log.log(level, "Plan: %s. That takes about %s%s.", plan, likely, caveat)
                stated = level
            if isinstance(self._progress, Display):
                self._progress.foresee(outlook)


def _urgency(seconds: float) -> int:
    if seconds >= _VERY_LONG_SECONDS:
        return logging.WARNING
    return logging.INFO if seconds >= _LONG_SECONDS else logging.NOTSET
