"""Workers on a Dask cluster."""

import importlib.metadata
import logging
import multiprocessing
import pickle
import platform
import threading
import time
import warnings
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, CancelledError, Future, wait
from contextlib import contextmanager, suppress
from typing import Any

from evomind.core.errors import InputError, quote
from evomind.core.software import LIBRARIES, own_digest
from evomind.lab.running.workers import (
    LocalWorkers,
    MismatchError,
    News,
    Result,
    Workers,
    check_software,
)

_CONNECT_SECONDS = 4
_IDLE_SECONDS = 10
_NEWS_SECONDS = 1

_log = logging.getLogger(__name__)
_client_log = logging.getLogger("distributed.client")
_thread = threading.local()


class Cluster(Workers):
    """A client of a running scheduler. Workers may come and go; Dask repeats what they drop."""

    def __init__(self, address: str) -> None:
        try:
            import distributed
            from distributed.comm.addressing import get_address_host
            from distributed.versions import VersionMismatchWarning
        except ImportError:
            raise InputError('--scheduler needs Dask: pip install ".[cluster]"') from None
        if not address.strip():  # Dask would start a cluster of its own
            raise InputError("the scheduler's address is empty; write tcp://HOST:PORT")
        self._address = address.strip()
        try:
            get_address_host(self._address)  # a client would choke on nonsense
            # Dask's own comparison of versions is a table of warnings, and ours is stricter.
            with warnings.catch_warnings(action="ignore", category=VersionMismatchWarning):
                self._client = distributed.Client(
                    self._address, timeout=_CONNECT_SECONDS, set_as_default=False
                )
        except OSError:
            raise ConnectionError(
                f"no Dask scheduler answers at {quote(address)}; start one with `dask scheduler`"
            ) from None
        except (ValueError, TypeError, RuntimeError):
            raise InputError(
                f"cannot use the scheduler address {quote(address)}; write tcp://HOST:PORT"
            ) from None
        self.deaths = (distributed.KilledWorker, BrokenExecutor, CancelledError)
        self._executor = self._client.get_executor(pure=False)
        self._checked: set[str] = set()
        self._news: deque[News] = deque()
        _client_log.addFilter(self._hide)
        try:
            with self._while_connected():
                self._client.subscribe_topic(_topic(self._client.id), self._receive)
            if not self._workers():
                _log.info("The cluster has no workers yet; waiting for one.")
        except BaseException:
            self.close()
            raise

    @property
    def width(self) -> int:
        return max(1, sum(self._workers().values()))

    def submit(self, function: Callable[..., Result], *arguments: Any) -> Future[Result]:
        call = pickle.dumps(_Call(_in_helper, self._client.id, function, *arguments))
        with self._while_connected():
            future: Future[Result] = self._executor.submit(pickle.loads, call)
        return future

    def news(self) -> list[News]:
        return [self._news.popleft() for _ in range(len(self._news))]

    def restart(self) -> None:
        pass  # the cluster replaces its own workers

    def close(self) -> None:
        with suppress(OSError):
            self._client.close(timeout=_CONNECT_SECONDS)
        _client_log.removeFilter(self._hide)

    def check(self) -> None:
        self._workers()

    def _workers(self) -> dict[str, int]:
        """Each worker's threads. One that is new is refused unless it has our versions."""
        with self._while_connected():
            threads: dict[str, int] = self._client.nthreads()
            if new := sorted(threads.keys() - self._checked):
                self._check(new)
                self._checked.update(new)
        return threads

    def _check(self, workers: list[str]) -> None:
        """Ask only Python's own functions at first, which any evomind or none leaves the same."""
        questions = {"Python": _Call(platform.python_version)}
        questions |= {name: _Call(importlib.metadata.version, name) for name in LIBRARIES}
        for name, question in (questions | {"evomind's code": _Call(own_digest)}).items():
            asked = pickle.dumps(question)
            answers = self._client.run(pickle.loads, asked, workers=workers, on_error="return")
            for worker, answer in answers.items():
                if isinstance(answer, OSError):  # it has left
                    continue
                there = answer if isinstance(answer, str) else f"unknown ({answer})"
                check_software({name: there}, {name: pickle.loads(asked)}, f"the worker {worker}")

    def _receive(self, event: tuple[float, list[Any]]) -> None:
        self._news.append(News(*event[1]))

    def _hide(self, _: logging.LogRecord) -> bool:
        """The client logs tracebacks for faults that we mend, or report in one line."""
        return False

    @contextmanager
    def _while_connected(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:  # a closed client raises errors of many types
            if not isinstance(error, OSError) and self._client.status == "running":
                raise
            raise ConnectionError(
                f"lost the Dask scheduler at {self._address}; with --out, the same command resumes"
            ) from None


class _Call:
    """Unpickling this makes the call.

    Dask is handed only bytes and `pickle.loads`. So the scheduler needs no evomind, and a worker
    that lacks the function fails like any task.
    """

    def __init__(self, function: Callable[..., Any], *arguments: Any) -> None:
        self._call = function, arguments

    def __reduce__(self) -> tuple[Callable[..., Any], tuple[Any, ...]]:
        return self._call


def _topic(client: str) -> str:
    return f"evomind-news-{client}"


def _in_helper(client: str, function: Callable[..., Result], *arguments: Any) -> Result:
    """Pass a call from a thread of a Dask worker to a process that belongs to that thread.

    Stock DEAP operators draw from the global `random`, and so do Dask's own threads, at any time.
    Each client gets a new process, which imports the user's modules as they are now.
    """
    from distributed import get_worker

    multiprocessing.current_process().daemon = False  # or it may start no process
    helpers: dict[str, tuple[LocalWorkers, float]] = vars(_thread).setdefault("helpers", {})
    for other, (helper, used) in list(helpers.items()):
        if time.monotonic() - used > _IDLE_SECONDS:
            helper.close()
            del helpers[other]
    helper = (
        helpers[client][0] if client in helpers else LocalWorkers(1, idle_seconds=_IDLE_SECONDS)
    )
    try:
        future = helper.submit(function, *arguments)
        while wait([future], _NEWS_SECONDS).not_done:
            for news in helper.news()[-1:]:
                get_worker().log_event(_topic(client), list(news))
        helper.news()  # too late to tell
        return future.result()
    except MismatchError as error:
        raise MismatchError(
            error.finding, error.fix, f"the worker {get_worker().address}"
        ) from None
    except BrokenExecutor:
        helper.restart()
        raise
    finally:
        helpers[client] = helper, time.monotonic()
