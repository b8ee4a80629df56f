"""Lending the idle workers to a run in this process, for its costly evaluations."""

import logging
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import Future
from typing import Any

from evomind.core.errors import InputError
from evomind.core.exits import refusing_exit
from evomind.core.seeding import own_generators
from evomind.lab.running.parcels import Parcel, unpack
from evomind.lab.running.workers import Workers

_MAX_DEATHS = 3

_log = logging.getLogger(__name__)


class LentWorkers:
    """Workers as the `Helpers` of one task."""

    def __init__(self, workers: Workers, parcel: Callable[[], Parcel]) -> None:
        self._workers, self._parcel, self._deaths = workers, parcel, 0
        self.width, self.have_helped = workers.width, False

    def map(self, jobs: Sequence[tuple[Any, ...]]) -> Generator[Any, None, None]:
        """In order, what the task's `assist` gives for each job, or None if it cannot be sent."""
        done, futures = 0, list[Future[Any]]()
        while done < len(jobs) and self.width > 1:
            try:
                futures = [self._workers.submit(_assist, self._parcel(), j) for j in jobs[done:]]
                for future in futures:
                    result = future.result()
                    done, self._deaths, self.have_helped = done + 1, 0, True
                    yield result
            except self._workers.deaths:
                self._deaths += 1
                if self._deaths == _MAX_DEATHS:
                    raise ChildProcessError("it keeps ending the workers that call it") from None
                self._workers.restart()
            except InputError as error:
                _log.warning("This run goes on with one job: %s.", error)
                self.width = 1
            finally:
                for future in futures:
                    future.cancel()
        yield from [None] * (len(jobs) - done)


def _assist(parcel: Parcel, job: tuple[Any, ...]) -> Any:
    task, generators = unpack(parcel)
    with refusing_exit(), own_generators(generators):
        return task.assist(*job)
