"""Playing tasks into a store: splitting the runs into chunks, sharing them out, and resuming."""

import functools
import itertools
import logging
import math
import re
from collections import deque
from collections.abc import Callable, Hashable, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from evomind.core.exits import refusing_exit
from evomind.core.helpers import offering
from evomind.core.jit import work_clock
from evomind.core.progress import listening
from evomind.core.randomness import Purpose
from evomind.core.seeding import own_generators
from evomind.lab.running.forecast import Forecast
from evomind.lab.running.parcels import Packer, Parcel, generators_of, pack, unpack
from evomind.lab.running.sharing import LentWorkers
from evomind.lab.running.workers import LocalWorkers, MismatchError, News, Workers, send_news
from evomind.lab.storage.encoding import EncodedColumn, encode
from evomind.lab.storage.store import Store
from evomind.lab.task import Task

_CHUNK_SECONDS = 0.25
_CHUNK_GROWTH = 8
_MAX_CHUNK_RUNS = 16_384
_FIRST_THREADED_RUNS = 512
_DISK_SHARE = 0.01  # of the work: a slow disk gets fewer commits
_MIN_UNSAVED_SECONDS, _MAX_UNSAVED_SECONDS = 0.5, 5.0
_SOLO_SECONDS = 0.5  # workers take longer than this to start, so small jobs go without
_LOOK_SECONDS = 2  # between looks at a busy cluster, which may have grown or vanished
_TRACING_SECONDS = 10
_NEWS_SECONDS = 0.5  # between reports from inside a run
_MAX_DEATHS = 3  # in a row, with no chunk finished in between
_IN_TURN = 8  # tasks that advance together, and so stay in memory together
_CHUNKS_AHEAD = 16  # per worker: bounds the memory that waits behind a slow chunk
_EXIT_CODES = re.compile(r"exit codes of the workers are \{(.*?)\}")  # in loky's message

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Order:
    """A request that the series `name` hold the first `runs` runs of a task."""

    name: str
    task: Task
    seed: int
    purpose: Purpose
    runs: int
    trace: int = 0


class _Played(NamedTuple):
    columns: list[EncodedColumn]
    seconds: float


class _Dealer:
    """Deals out the missing runs of one order, in chunks that grow to a steady length in time."""

    def __init__(self, order: Order, done: int, workers: Workers, packer: Packer) -> None:
        threaded = order.task.on_threads(workers.width) if workers.local else None
        self.order = replace(order, task=threaded) if threaded else order
        self.threaded = threaded is not None
        self._next, self._size = done, _FIRST_THREADED_RUNS if threaded else 1
        self.contents = packer.survey(order.task)

    @property
    def left(self) -> int:
        return self.order.runs - self._next

    def deal(self, at_most: int) -> range:
        runs = range(self._next, self._next + min(self._size, self.left, at_most))
        self._next = runs.stop
        return runs

    def learn(self, runs: range, seconds: float) -> None:
        growth = _CHUNK_GROWTH if self.threaded else _CHUNK_SECONDS / max(seconds, 1e-6)
        self._size = max(1, min(int(len(runs) * min(growth, _CHUNK_GROWTH)), _MAX_CHUNK_RUNS))

    @functools.cached_property
    def generators(self) -> list[object]:
        return generators_of(self.order.task)

    @functools.cached_property
    def parcel(self) -> Parcel:
        return pack(self.order.task, self.contents, str(Path.cwd()))


@dataclass
class _Ticket:
    dealer: _Dealer
    runs: range
    future: Future[_Played]

    @property
    def lost(self) -> bool:
        """Whether its result will not come from workers that have been stopped."""
        return not self.future.done() or self.future.cancelled() or bool(self.future.exception())


class Runner:
    """Fills orders. Results never depend on the workers, the chunks or an interruption."""

    def __init__(self, store: Store, workers: Workers, forecast: Forecast) -> None:
        self.store = store
        self._workers, self._forecast = workers, forecast
        self.done = self._deaths = 0
        self._solo_seconds = self._unsaved_seconds = 0.0
        self._commit_after = _MIN_UNSAVED_SECONDS
        self._compiled: set[Hashable] = set()
        self._warm: set[Hashable] = set()
        self._helped: set[Hashable] = set()  # the kernels of tasks whose runs can share their work
        self._packer = Packer()

    def fill(self, orders: Sequence[Order], *, in_turn: bool = False) -> None:
        """Play whatever runs the store lacks, and commit them.

        `in_turn` keeps the orders abreast, so that an interrupted comparison still compares.
        """
        kept = [min(self.store.count(order.name), order.runs) for order in orders]
        self.advance(sum(kept))
        dealers = deque(
            _Dealer(order, done, self._workers, self._packer)
            for order, done in zip(orders, kept, strict=True)
            if done < order.runs
        )
        self._forecast.expect({dealer.order.name: dealer.left for dealer in dealers})
        tickets: deque[_Ticket] = deque()
        surveyed = [(dealer.order.task, dealer.contents) for dealer in dealers]
        try:
            while dealers or tickets:
                try:
                    self._hand_out(dealers, tickets, _IN_TURN if in_turn else 1)
                    self._collect(tickets)
                except self._workers.deaths as death:
                    self._recover(tickets, death)
                except MismatchError as mismatch:
                    self._do_without_workers(tickets, mismatch)
        finally:
            for task, contents in surveyed:
                self._packer.excuse(task, contents)
        self._commit()

    def advance(self, runs: int) -> None:
        """Count runs as done."""
        self.done += runs
        self._forecast.count(self.done)

    def revise(self, runs: int) -> None:
        """Expect so many more runs than were planned, or fewer."""
        self._forecast.total += runs
        self.advance(0)

    def _began(self, order: Order, seconds: float) -> None:
        """Called when the first runs of a series are in the store, which took `seconds` each."""

    def _hand_out(self, dealers: deque[_Dealer], tickets: deque[_Ticket], abreast: int) -> None:
        width = self._workers.width
        busy = sum(not ticket.future.done() for ticket in tickets)
        while dealers and busy < 2 * width and len(tickets) < _CHUNKS_AHEAD * width:
            dealer = max(itertools.islice(dealers, abreast), key=lambda dealer: dealer.left)
            if dealer.threaded and busy:  # sharing the cores would spoil both sides' timings
                return
            here = dealer.threaded or self._plays_here(dealer.order.task)
            if dealer.order.task.kernels in self._helped and not busy:
                here |= sum(each.left for each in dealers) < width
            self._forecast.width = 1 if dealer.threaded else width
            # Chunks shrink toward the end, so that the workers finish together.
            share = dealer.left if here or len(dealers) > 1 else -(-dealer.left // width)
            ticket = _Ticket(dealer, dealer.deal(share), Future())
            tickets.append(ticket)
            if not dealer.left:
                dealers.remove(dealer)
            if here:
                self._play_here(ticket, lends=width > 1 and not busy)
                return
            self._submit(ticket)
            busy += 1

    def _plays_here(self, task: Task) -> bool:
        if not self._workers.local:
            return False
        is_small = self._solo_seconds < _SOLO_SECONDS
        return self._workers.width == 1 or is_small or task.kernels not in self._compiled

    def _play_here(self, ticket: _Ticket, *, lends: bool = False) -> None:
        order, lent = ticket.dealer.order, LentWorkers(self._workers, lambda: ticket.dealer.parcel)
        with offering(lent if lends else None):
            played = _play(order, ticket.runs, ticket.dealer.generators, self._forecast.hear)
        if lent.have_helped:
            self._helped.add(order.task.kernels)
        ticket.future.set_result(played)
        ticket.dealer.learn(ticket.runs, played.seconds)
        self._solo_seconds += played.seconds
        self._compiled.add(order.task.kernels)

    def _submit(self, ticket: _Ticket) -> None:
        order = ticket.dealer.order
        how = order.name, order.seed, order.purpose, order.trace
        ticket.future = self._workers.submit(_play_parcel, ticket.dealer.parcel, ticket.runs, *how)

    def _collect(self, tickets: deque[_Ticket]) -> None:
        """Wait for a chunk, then store those whose predecessors are all stored."""
        if not tickets[0].future.done():
            running = [ticket.future for ticket in tickets if not ticket.future.done()]
            wait([tickets[0].future, *running], _LOOK_SECONDS, FIRST_COMPLETED)
        while tickets and tickets[0].future.done():
            played = tickets[0].future.result()
            ticket = tickets.popleft()
            ticket.dealer.learn(ticket.runs, played.seconds)
            order, runs = ticket.dealer.order, ticket.runs
            self.store.append(order.name, runs.start, runs.stop, played.columns)
            # Tracing slows a short run many times over, and such runs will soon be past.
            is_brief = played.seconds * order.trace < _TRACING_SECONDS * len(runs)
            is_warm = order.task.kernels in self._warm
            is_warm &= not (is_brief and runs.start < order.trace < order.runs)
            self._warm.add(order.task.kernels)
            self._forecast.finish(order.name, runs, played.seconds, is_warm=is_warm)
            self._unsaved_seconds += played.seconds
            self._deaths = 0
            self.advance(len(runs))
            if runs.start == 0:
                self._began(order, played.seconds / len(runs))
        if self._unsaved_seconds >= self._commit_after:
            self._commit()

    def _commit(self) -> None:
        started = work_clock()
        self.store.commit()
        affordable = (work_clock() - started) / _DISK_SHARE
        self._commit_after = min(max(affordable, _MIN_UNSAVED_SECONDS), _MAX_UNSAVED_SECONDS)
        self._unsaved_seconds = 0.0

    def _recover(self, tickets: deque[_Ticket], death: BaseException) -> None:
        self._deaths += 1
        if self._deaths == _MAX_DEATHS:
            label = tickets[0].dealer.order.task.label
            raise ChildProcessError(f"workers keep dying on {label}{_cause_of(death)}") from None
        self._workers.restart()
        for ticket in tickets:
            if ticket.lost:
                self._submit(ticket)

    def _do_without_workers(self, tickets: deque[_Ticket], mismatch: MismatchError) -> None:
        """On this machine, the process that has the right code can play it all."""
        if not self._workers.local:
            raise mismatch from None
        _log.warning("Going on with one job, because %s.", mismatch)
        self._workers.close()
        self._workers = LocalWorkers(1)
        for ticket in tickets:
            if ticket.lost:
                ticket.future = Future()
                self._play_here(ticket)


def _cause_of(death: BaseException) -> str:
    """Only a kill from outside points to memory."""
    found = _EXIT_CODES.search(str(death))
    if found is None:
        return f" ({type(death).__name__}); see their logs"
    if "SIGKILL" in found[1]:
        return ", perhaps for lack of memory; try fewer jobs"
    return f" with {found[1]}; its code crashes or ends the process"


def _play(
    order: Order, runs: range, generators: Sequence[object], tell: Callable[[News], None]
) -> _Played:
    started, indices = work_clock(), np.arange(runs.start, runs.stop)
    with refusing_exit(), own_generators(generators), listening(_pacer(order.name, runs, tell)):
        chunk = order.task.run(order.seed, order.purpose, indices, order.trace)
    return _Played(encode(chunk), work_clock() - started)


def _pacer(series: str, runs: range, tell: Callable[[News], None]) -> Callable[[float], None]:
    """A listener that times a run from its first report on, and so leaves out its warming up."""
    began, first, last, due = 0.0, math.inf, math.inf, 0.0

    def hear(share: float) -> None:
        nonlocal began, first, last, due
        now = work_clock()
        if share < last:  # another run
            began, first, due = now, share, now + _NEWS_SECONDS
        elif now >= due and share > first:
            due = now + _NEWS_SECONDS
            tell(News(series, runs.start, float(share), float((now - began) / (share - first))))
        last = share

    return hear


def _play_parcel(
    parcel: Parcel, runs: range, name: str, seed: int, purpose: Purpose, trace: int
) -> _Played:
    task, generators = unpack(parcel)
    return _play(Order(name, task, seed, purpose, runs.stop, trace), runs, generators, send_news)
