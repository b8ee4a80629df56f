"""The top of the search, where Python shares out the work and stays in reach of Ctrl-C.

Openers and their classes are taken one after another. The guesses for a class go to the threads,
which share the memo and the best total so far.
"""

import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import AbstractContextManager
from typing import TypeVar

import numpy as np

from evomind.baselines.board import Board
from evomind.baselines.optimal import branching as kernels
from evomind.baselines.optimal.any_rule import note_hints
from evomind.baselines.optimal.bounds import (
    BOUND_BITS,
    BOUND_SHIFT,
    bound_guesses,
    promising_guesses,
)
from evomind.baselines.optimal.memo import make_memo
from evomind.baselines.optimal.options import Options, Position, list_options
from evomind.baselines.optimal.symmetry import GUESS_BITS
from evomind.baselines.optimal.tables import IMPOSSIBLE, UNLIMITED, Ranks, make_scratch, make_tables
from evomind.baselines.strategy import repeat_patterns
from evomind.core.arrays import Integers
from evomind.core.jit import work_clock
from evomind.core.progress import Progress

_REPORT_SECONDS = 0.2
_SHORT_CALL_SECONDS = 0.001
_SHARED_SIZE = 200  # a smaller set's ties are settled too quickly to be worth the threads
_LONG_CALL_PAIRS = 2**28  # of a code and a guess: about a tenth of a second
_EXACT_PER_FEEDBACK = 3  # up to here, the bounds are so tight that a shortlist saves no time
_MOST_EXACT = 60
_MOST_BOUNDED_OPENERS = 100  # without symmetries, there are thousands
_FIRST_HEAT_WIDTH = 2
_HEAT_GROWTH = 4
_HEAT_MARGIN = 0.004  # divided by the width: how far behind the leader an opener may stay in

Result = TypeVar("Result")


class TreeSearch(AbstractContextManager["TreeSearch"]):
    """Least totals on one board. `progress` is called, in this thread, several times a second."""

    def __init__(
        self, board: Board, any_code: bool, memo: Integers, jobs: int, progress: Progress
    ) -> None:
        self.tables = make_tables(board, any_code)
        self.patterns = repeat_patterns(self.tables.codes[: board.game.size])[1]
        self.everything: Ranks = np.arange(board.game.size, dtype=np.uint16)
        self._memo, self._jobs, self._progress = memo, jobs, progress
        self._stop = np.zeros(1, np.bool_)
        self._scratch, self._local = make_scratch(self.tables, self._stop), threading.local()
        self._openers: Integers | None = None
        self._listed = np.zeros((len(board.codes), len(self.tables.least_totals), 3), np.int64)
        self._pool = ThreadPoolExecutor(jobs)
        self._done, self._planned = 0, 1
        self._compile()

    def __exit__(self, *_: object) -> None:
        self._stop[0] = True
        self._pool.shutdown()

    def narrow(self, width: int) -> None:
        """From now on try only `width` ranks of guesses, on all but the smallest sets."""
        few_codes = len(self.tables.least_totals)
        if self.tables.whites:  # without them, the bounds are loose even for small sets
            few_codes = min(_EXACT_PER_FEEDBACK * few_codes, _MOST_EXACT)
        elif not self.tables.plain:  # the more answers a guess has, the tighter they are
            few_codes = max(few_codes, few_codes**2 // 64)
        width = min(width, len(self.tables.codes))
        self.tables = self.tables._replace(width=width, few_codes=few_codes)

    def open_with(self, opener: int) -> None:
        """Try no other first guess."""
        self._openers = np.array([opener])

    def race_openers(self, turns: int) -> None:
        """Drop the openers that lose clearly in narrower searches, as each costs a whole search."""
        full_width, width = self.tables.width, _FIRST_HEAT_WIDTH
        openers, _, branching = self._promising(self.everything, turns, IMPOSSIBLE)
        while len(openers) > 1 and 2 * width <= full_width:
            self.narrow(width)
            totals, limit = np.zeros(len(openers), np.int64), IMPOSSIBLE
            for index in range(len(openers)):
                totals[index] = self._try_opener(openers, index, turns, branching, limit)[0]
                limit = min(limit, int(totals[index] * (1 + _HEAT_MARGIN / width)) + 1)
            openers = openers[totals < limit] if limit < IMPOSSIBLE else openers
            width *= _HEAT_GROWTH
        self.narrow(full_width)
        self._openers = openers

    def lower_bound(self) -> int:
        """A total that no strategy beats: the least over all openers of their classes' bounds.

        Call this before `narrow`. It has a memo of its own, so a checkpoint does not change it.
        """
        openers, _, branching = self._promising(self.everything, UNLIMITED, IMPOSSIBLE)
        least, memo = IMPOSSIBLE, make_memo(1)
        if len(openers) > _MOST_BOUNDED_OPENERS and not self.tables.plain:
            return int((openers >> BOUND_SHIFT & BOUND_BITS).min())
        for opener in openers.tolist():
            if opener >> BOUND_SHIFT & BOUND_BITS < least:
                total, _ = self._split(memo, opener & GUESS_BITS, UNLIMITED, branching, least)
                least = min(least, total)
        return least

    def least_total(self, turns: int, limit: int) -> tuple[int, int]:
        """The board's least total within `turns` and the turns it takes; 0 if not below `limit`."""
        openers, _, branching = self._promising(self.everything, turns, limit)
        best = limit, 0
        for index in range(len(openers)):
            total, height = self._try_opener(openers, index, turns, branching, best[0])
            if height:
                best = total, height
        return best

    def options(self, position: Position, every: bool) -> Options:
        """The first optimal guess in a position, or with `every` all that differ."""
        members, turns, total, last_guess = position
        guesses, _, branching = self._promising(members, turns, total + 1, last_guess)
        if len(members) == len(self.everything):
            tied: list[int] = []
            for index in range(len(guesses)):
                if every or not tied:
                    height = self._try_opener(guesses, index, turns, branching, total + 1)[1]
                    tied += [index] if height else []
            guesses = guesses[tied]
        elif len(members) >= _SHARED_SIZE:
            self._share(members, turns, branching, guesses, total + 1, improve=False)
        return self._call(
            len(members) ** 2, lambda: self._list(position, branching, guesses, every)
        )

    def _list(self, position: Position, branching: int, guesses: Integers, every: bool) -> Options:
        classes = self._listed[: None if every else 1]
        state = self.tables, self._scratch, self._memo
        found = list_options(*state, position, branching, self.patterns, guesses, classes)
        return Options(guesses[:found].copy(), classes[:found].copy())

    def _promising(
        self, members: Ranks, turns: int, limit: int, last_guess: int = -1
    ) -> tuple[Integers, int, int]:
        """Guesses that may stay below `limit`, best first; a bound for the rest; the branching."""
        note_hints(self.tables, self._scratch, last_guess, int(members[0]))
        bound, branching = self._call(
            len(members), lambda: bound_guesses(self.tables, self._scratch, members, turns)
        )
        guesses, count = self._scratch.guesses[0], 0
        if self._openers is not None and len(members) == len(self.everything):
            return self._openers[: None if bound < limit else 0].copy(), bound, branching
        if bound < limit:
            count, bound = promising_guesses(self.tables, self._scratch, members, limit, guesses)
        return np.sort(guesses[:count]), bound, branching

    def _split(
        self, memo: Integers, opener: int, turns: int, branching: int, limit: int
    ) -> tuple[int, int]:
        state, members = (self.tables, self._scratch, memo), self.everything
        return self._call(
            len(members), lambda: kernels.split(*state, 0, members, opener, turns, branching, limit)
        )

    def _try_opener(
        self, openers: Integers, index: int, turns: int, branching: int, limit: int
    ) -> tuple[int, int]:
        """The loop of the kernel `least_total` for one guess, with its classes shared out."""
        size, scratch = len(self.everything), self._scratch
        self._done, self._planned = index * size, len(openers) * size
        guess, left = int(openers[index]) & GUESS_BITS, turns - (turns < UNLIMITED)
        total, count = self._split(self._memo, guess, left, branching, limit)
        classes = scratch.classes[0]
        while total < limit:
            chosen, wanted = kernels.next_question(classes, count, limit - total)
            if chosen < 0:
                return total, 1 + int(classes[kernels.HEIGHT, :count].max(initial=0))
            asked = classes[kernels.ASKED, :count] > 0
            self._done = index * size + int(classes[kernels.SIZE, :count][asked].sum())
            part = scratch.members[0, classes[kernels.START, chosen] :]
            part = part[: classes[kernels.SIZE, chosen]]
            guesses, rest, narrower = self._promising(part, left, wanted, guess)
            bound, height = self._share(part, left, narrower, guesses, wanted, improve=True)
            total += kernels.settle(self._memo, classes, chosen, left, min(bound, rest), height)
        return total, 0

    def _share(
        self,
        members: Ranks,
        turns: int,
        branching: int,
        guesses: Integers,
        limit: int,
        improve: bool,
    ) -> tuple[int, int]:
        """Try guesses on all threads. Without `improve`, this only fills the memo."""
        lock, taken, results = threading.Lock(), 0, [(IMPOSSIBLE, 0)]

        def work() -> None:
            nonlocal taken, limit
            if not hasattr(self._local, "scratch"):
                self._local.scratch = make_scratch(self.tables, self._stop)
            state, batch = (self.tables, self._local.scratch, self._memo), 1
            while taken < len(guesses) and not self._stop[0]:
                with lock:
                    tried, taken = guesses[taken : taken + batch].copy(), taken + batch
                started = work_clock()
                result = kernels.least_total(*state, 0, members, turns, branching, tried, limit)
                quick = work_clock() - started < _SHORT_CALL_SECONDS
                batch = 2 * batch if quick and improve else 1
                with lock:
                    results.append(result)
                    if improve and result[1]:
                        limit = min(limit, result[0])

        self._wait_for(work, lambda: len(members) * taken // max(len(guesses), 1))
        return min(results, key=lambda result: (result[0], result[1] == 0))

    def _call(self, rows: int, work: Callable[[], Result]) -> Result:
        """Work that reads about so many rows of the table; in a thread, if Ctrl-C would wait."""
        if rows * len(self.tables.codes) < _LONG_CALL_PAIRS:
            return work()
        running = self._pool.submit(work)
        while not wait([running], _REPORT_SECONDS).done:
            self._progress(self._done, self._planned)
        return running.result()

    def _wait_for(self, work: Callable[[], None], codes_done: Callable[[], int]) -> None:
        running = {self._pool.submit(work) for _ in range(self._jobs)}
        while running:
            finished, running = wait(running, _REPORT_SECONDS)
            for future in finished:
                future.result()
            self._progress(min(self._done + codes_done(), self._planned), self._planned)

    def _compile(self) -> None:
        """Load the kernels in this thread, whose clock then leaves that time out."""
        nothing = np.zeros(0, np.int64)
        state = self.tables, self._scratch, self._memo
        kernels.least_total(*state, 0, self.everything, 1, 1, nothing, 0)
        self._list(Position(self.everything, 1, 0), 1, nothing, every=False)
