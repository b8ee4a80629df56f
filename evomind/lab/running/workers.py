"""Where work runs: processes on this machine, or a Dask cluster, behind one small interface."""

import os
import signal
import sys
import threading
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import BrokenExecutor, Future
from contextlib import contextmanager, suppress
from multiprocessing import Pipe, resource_tracker
from typing import Any, NamedTuple, Self, TypeVar

from evomind.core.errors import InputError, whole_number

MAX_JOBS = 1024
_PARENT_CHECK_SECONDS = 0.2

Result = TypeVar("Result")


#: In a worker, the pipe to the process that started it.
_to_parent: list[Any] = []


class News(NamedTuple):
    """How far a long run has come, in the chunk of `series` that begins with run `start`."""

    series: str
    start: int
    share: float  #: of its budget
    pace: float  #: the seconds that the whole budget takes


class MismatchError(InputError):
    """A worker would not play what this process would."""

    def __init__(self, finding: str, fix: str, worker: str = "a worker") -> None:
        super().__init__(finding, fix, worker)
        self.finding, self.fix, self.worker = finding, fix, worker

    def __str__(self) -> str:
        return f"{self.worker} {self.finding}; {self.fix}"


class Workers(ABC):
    """Processes that run picklable calls. Leaving the `with` block stops them, busy or not."""

    #: What a future raises when its worker died. After `restart`, the call may be submitted again.
    deaths: tuple[type[BaseException], ...] = (BrokenExecutor,)
    #: Whether the workers share this machine's cores, so that this process may stand in for them.
    local = False

    @property
    @abstractmethod
    def width(self) -> int:
        """How many calls can run at once."""

    @abstractmethod
    def submit(self, function: Callable[..., Result], *arguments: Any) -> Future[Result]:
        """Start `function(*arguments)`, which must be safe to run twice."""

    @abstractmethod
    def restart(self) -> None:
        """Get ready for more calls after a worker has died."""

    @abstractmethod
    def close(self) -> None:
        """Stop all work."""

    @abstractmethod
    def news(self) -> list[News]:
        """What calls have given to `send_news` since this was last asked. Any thread may ask."""

    def check(self) -> None:  # noqa: B027
        """Raise `MismatchError` if a worker is known to have other software."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, _: object, error: BaseException | None, __: object) -> None:
        try:
            if isinstance(error, Exception) and not isinstance(error, InputError | ConnectionError):
                self.check()  # one that has just joined may lack the code that would refuse it
        finally:
            self.close()


class LocalWorkers(Workers):
    """Processes that start with the first call, and never outlive the one that started them."""

    local = True

    def __init__(self, jobs: int, *, idle_seconds: float | None = None) -> None:
        self._jobs, self._idle_seconds = jobs, idle_seconds
        self._executor: Any = None
        self._reader, self._writer = Pipe(duplex=False)

    @property
    def width(self) -> int:
        return self._jobs

    def submit(self, function: Callable[..., Result], *arguments: Any) -> Future[Result]:
        from loky import ProcessPoolExecutor

        if self._executor is None:
            self._executor = ProcessPoolExecutor(
                self._jobs,
                timeout=self._idle_seconds,
                initializer=_serve,
                initargs=(os.getpid(), self._writer),
                env={"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"},
            )
        with _deferring_interrupts():
            future: Future[Result] = self._executor.submit(function, *arguments)
        return future

    def news(self) -> list[News]:
        return [self._reader.recv() for _ in iter(self._reader.poll, False)]

    def restart(self) -> None:
        self.close()

    def close(self) -> None:
        executor, self._executor = self._executor, None
        if executor is not None:
            executor.shutdown(kill_workers=True)


def send_news(news: News) -> None:
    """From a worker, tell the command. The message is small, so the pipe takes it in one piece."""
    for pipe in _to_parent:
        with suppress(OSError):
            pipe.send(news)


def count_jobs(jobs: int | None) -> int:
    """How many processes `jobs` asks for: None means every usable core."""
    if jobs is None:
        from loky import cpu_count

        return min(int(cpu_count()), MAX_JOBS)
    return whole_number("jobs", jobs, 1, MAX_JOBS)


def check_software(
    there: Mapping[str, str], here: Mapping[str, str], worker: str = "a worker"
) -> None:
    """Refuse a worker whose versions are not those of the command."""
    if names := [name for name in there if there[name] != here.get(name)]:
        theirs, ours = (", ".join(f"{n} {side.get(n)}" for n in names) for side in (there, here))
        raise MismatchError(
            f"has {theirs}, and this process has {ours}", "install the same on both", worker
        )


def allow_imports_from(folder: str) -> None:
    """Let import paths such as `my_operators:mate` find modules in `folder`, as a last resort."""
    if folder not in sys.path:
        sys.path.append(folder)


@contextmanager
def _deferring_interrupts() -> Iterator[None]:
    """A new process inherits the block, so Ctrl-C cannot raise in it while it starts up."""
    if not hasattr(signal, "pthread_sigmask"):
        yield
        return
    resource_tracker.ensure_running()  # its start, which loky would bring about, lifts the block
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _serve(parent: int, pipe: Any) -> None:
    _to_parent.append(pipe)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent decides what Ctrl-C means
    sys.stdout = sys.stderr  # the parent's stdout carries results, and an operator may print
    threading.Thread(target=_exit_with, args=(parent,), daemon=True).start()


def _exit_with(parent: int) -> None:
    import psutil

    try:
        process = psutil.Process(parent)
        while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
            time.sleep(_PARENT_CHECK_SECONDS)
    finally:
        os._exit(1)
