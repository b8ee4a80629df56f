"""The optimal search as users run it: checked, timed, and resumed from a folder."""

import base64
import math
import time
import zlib
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import get_args

import numpy as np

from evomind.baselines.board import Pool
from evomind.baselines.optimal.memo import MEMO_FORMAT, dearest_entries, make_memo, restore_entries
from evomind.baselines.optimal.reach import (
    MAX_OPTIMAL_CODES,
    check_fit,
    check_reach,
    memory_refusal,
)
from evomind.baselines.optimal.solve import Criterion, Goal, Solution, solve_board
from evomind.baselines.optimal.tables import UNLIMITED
from evomind.baselines.strategy import Strategy, Verification, check_strategy
from evomind.core.arrays import Integers
from evomind.core.errors import whole_number
from evomind.core.jit import work_clock
from evomind.core.parsing import naming, parse_choice
from evomind.core.progress import Progress
from evomind.core.textfile import PathLike
from evomind.games.referee import check_max_turns
from evomind.games.rules import Game, as_game
from evomind.lab.running.workers import count_jobs
from evomind.lab.storage.folder import note_versions, write_folder
from evomind.lab.storage.store import Store

_CHECKPOINT_SECONDS = 5.0
_CHECKPOINT_SHARE = 0.02  # of the time, at most, goes into writing checkpoints
_CHECKPOINT_ENTRIES = 250_000


@dataclass(frozen=True)
class OptimalResult:
    """The strategy that a search found. Its figures come from playing every secret against it.

    Attributes:
        game: The board.
        criterion: `average` or `minimum`.
        pool: `all` or `consistent`.
        total_guesses: The guesses that all secrets take together.
        mean_guesses: The total over the number of secrets.
        max_guesses: The worst case.
        minmax_average: The largest mean over the classes of secrets by repeat pattern.
        minmax_proven: Whether no strategy that ties has a lower minmax average.
        seconds: The time of the search, with that before any interruption, without compilation.
        strategy: The tree of guesses, for `write_strategy`.
        verification: The distribution of guesses, and the mean of each repeat pattern.
        proven: Whether the total and the worst case are proven optimal; never with a width.
        width: The width of the search, or None if it tried every guess.
        lower_bound: With a width, a total that no strategy of this pool can beat.
    """

    game: Game
    criterion: str
    pool: str
    total_guesses: int
    mean_guesses: float
    max_guesses: int
    minmax_average: float
    minmax_proven: bool
    seconds: float
    strategy: Strategy = field(repr=False)
    verification: Verification = field(repr=False)
    proven: bool = True
    width: int | None = None
    lower_bound: int | None = None


def find_optimal(
    game: Game | str,
    *,
    criterion: Criterion = "average",
    pool: Pool = "all",
    minmax: bool = True,
    width: int | None = None,
    opener: str | Iterable[int] | None = None,
    max_turns: int | None = None,
    force: bool = False,
    jobs: int | None = 1,
    out: PathLike | None = None,
    progress: Progress | None = None,
) -> OptimalResult:
    """Search for a provably optimal strategy, or with a `width` for a good one on a larger board.

    Args:
        game: The board, or its name.
        criterion: `average` minimizes the total of guesses and then the worst case. `minimum`
            minimizes the worst case and then the total.
        pool: `all` may guess any code, and `consistent` only those that are still possible.
        minmax: Break the remaining ties by the minmax average. A search with a width never does.
        width: Try only so many of the most promising guesses in each position. The result is not
            proven, but any board that fits into memory may be searched.
        opener: The first guess. By default, the search finds it.
        max_turns: No secret may take more guesses.
        force: Start a proof on a board where it is not known to finish.
        jobs: The number of threads; None uses every core. The result does not depend on it.
        out: A folder for checkpoints, from which the same call resumes after an interruption.
        progress: Called as `progress(done, total)`. It restarts with each pass of the search.

    Returns:
        The strategy and its figures.

    Example:
        >>> import evomind
        >>> evomind.find_optimal("3x3").total_guesses
        73
        >>> evomind.find_optimal("3x3", width=2).proven
        False
    """
    game, jobs = as_game(game), count_jobs(jobs)
    criterion = parse_choice("criterion", criterion, get_args(Criterion))
    pool = parse_choice("pool", pool, get_args(Pool))
    width = None if width is None else whole_number("width", width, 1, MAX_OPTIMAL_CODES)
    with naming("opener"):
        first = None if opener is None else game.parse_guess(opener)
    turns = min(check_max_turns(max_turns) or UNLIMITED, UNLIMITED)
    goal = Goal(game, criterion, pool == "all", minmax, width, first, turns)
    if force or width:
        check_fit(game)
    else:
        check_reach(
            game, "add --width 8 (width=8) to go without a proof, or --force (force=True) to try"
        )
    identity = {"search": "optimal", "board": game.board, "criterion": criterion, "pool": pool}
    limits = {"width": width, "opener": first and list(first), "max_turns": max_turns}
    limits = {key: value for key, value in limits.items() if value}
    with write_folder(out, identity | game.digests | limits) as store:
        note_versions(store)
        try:
            solution, seconds = _search(goal, store, jobs, progress)
        except MemoryError:
            raise memory_refusal(game, "and the memory ran out") from None
    played = check_strategy(solution.strategy)
    return OptimalResult(
        game=game,
        criterion=criterion,
        pool=pool,
        total_guesses=played.total_guesses,
        mean_guesses=played.mean_guesses,
        max_guesses=played.max_guesses,
        minmax_average=played.minmax_average,
        minmax_proven=solution.minmax_proven,
        seconds=seconds,
        strategy=solution.strategy,
        verification=played,
        proven=width is None,
        width=width,
        lower_bound=solution.lower_bound,
    )


def _search(
    goal: Goal, store: Store, jobs: int, progress: Progress | None
) -> tuple[Solution, float]:
    checkpoints = _Checkpoints(store, make_memo(goal.game.size), progress)
    try:
        solution = solve_board(goal, checkpoints.memo, jobs, checkpoints.tick)
    finally:
        seconds = checkpoints.save()
    return solution, seconds


class _Checkpoints:
    """Keeps what the memo knows about the largest sets. With them, a new search soon catches up."""

    def __init__(self, store: Store, memo: Integers, progress: Progress | None) -> None:
        self._store, self.memo, self._progress = store, memo, progress
        self._started = work_clock()
        self._due = time.monotonic() + _CHECKPOINT_SECONDS if store.path else math.inf
        kept = store.notes("optimal/").get("checkpoint")
        try:
            if kept is not None and kept["format"] == MEMO_FORMAT:
                entries = zlib.decompress(base64.b64decode(kept["entries"]))
                restore_entries(memo, np.frombuffer(entries, "<i8").reshape(-1, 3))
                self._started -= kept["seconds"]
        except (zlib.error, LookupError, TypeError, ValueError):
            raise store.damaged("its checkpoint is unreadable") from None

    def tick(self, done: int, total: int) -> None:
        if (now := time.monotonic()) >= self._due:
            self.save()
            pause = (time.monotonic() - now) / _CHECKPOINT_SHARE
            self._due = now + max(pause, _CHECKPOINT_SECONDS)
        if self._progress:
            self._progress(done, total)

    def save(self) -> float:
        """Write a checkpoint if there is a folder, and return the seconds spent so far."""
        seconds = work_clock() - self._started
        if self._store.path:
            entries = dearest_entries(self.memo, _CHECKPOINT_ENTRIES).astype("<i8").tobytes()
            packed = base64.b64encode(zlib.compress(entries, 1)).decode()
            checkpoint = {"format": MEMO_FORMAT, "seconds": seconds, "entries": packed}
            self._store.note("optimal/checkpoint", checkpoint)
            self._store.commit()
        return seconds
