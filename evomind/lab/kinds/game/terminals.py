"""Fallout: the blacks-only game, on another terminal's words in each run."""

import functools
import hashlib
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from evomind.core.arrays import Integers
from evomind.core.errors import InputError, whole_number
from evomind.core.progress import Progress
from evomind.core.randomness import Purpose, Role, solver_rng, stream_states
from evomind.core.textfile import PathLike
from evomind.fallout.strategies import STRATEGIES, draw_puzzles, parse_strategy, play_puzzles
from evomind.fallout.terminal import DEFAULT_TRIES, MAX_TRIES
from evomind.fallout.words import as_letters, load_dictionary
from evomind.games.protocol import Solver
from evomind.games.referee import play_game
from evomind.games.rules import Game
from evomind.lab.execution import as_options, execute
from evomind.lab.kinds.game.task import as_chunk
from evomind.lab.results.benchmark import Benchmark
from evomind.lab.running.plans import ComparisonPlan
from evomind.lab.task import Chunk, SolverTask, Task
from evomind.solvers import make_solver, with_alias

MAX_ENTRIES = 128


@dataclass(frozen=True, eq=False)
class _Terminals(Task):
    """Games on `entries` words each, which are drawn with replacement from a dictionary."""

    kind = "game"

    dictionary: tuple[str, ...]  #: sorted
    entries: int
    tries: int

    @functools.cached_property
    def identity(self) -> Mapping[str, Any]:
        return {
            "game": "fallout",
            "secrets": "terminals",
            "size": self.entries,
            "length": len(self.dictionary[0]),
            "list": hashlib.sha256(self._letters.astype("<u4").data).hexdigest(),
            "max_turns": self.tries,
            "solver": {},
        }

    def _draw(self, seed: int, purpose: Purpose, indices: Integers) -> tuple[Integers, Integers]:
        states = stream_states(seed, purpose, Role.SECRET, indices)
        return draw_puzzles(states, len(self.dictionary), self.entries)

    @functools.cached_property
    def _letters(self) -> Any:
        return as_letters(self.dictionary)


@dataclass(frozen=True, eq=False)
class _StrategyTask(_Terminals):
    """One of Fallout's strategies, which plays all its games in one kernel."""

    strategy: str

    @property
    def label(self) -> str:
        return self.strategy

    def run(self, seed: int, purpose: Purpose, indices: Integers, trace: int) -> Chunk:
        puzzles, passwords = self._draw(seed, purpose, indices)
        states = stream_states(seed, purpose, Role.SOLVER, indices)
        ends = play_puzzles(self.strategy, self._letters, puzzles, passwords, self.tries, states)
        return Chunk(ends._asdict())


@dataclass(frozen=True, eq=False)
class _SolverTask(_Terminals, SolverTask):
    """Any solver, to which each terminal is a game of its own."""

    solver: Solver

    def __post_init__(self) -> None:
        self.solver.check(self._sample)
        self.solver.warn(self._sample)

    @functools.cached_property
    def identity(self) -> Mapping[str, Any]:
        return {**super().identity, "solver": self.solver.identity(self._sample)}

    @property
    def kernels(self) -> Hashable:
        return type(self.solver)

    def run(self, seed: int, purpose: Purpose, indices: Integers, trace: int) -> Chunk:
        records, (puzzles, passwords) = [], self._draw(seed, purpose, indices)
        for run, entries, password in zip(indices.tolist(), puzzles, passwords, strict=True):
            words = [self.dictionary[entry] for entry in entries]
            self.solver.check(game := Game.of_words(words, rule="blacks"))
            secret, rng = game.parse_code(words[password]), solver_rng(seed, purpose, run)
            records.append(play_game(game, self.solver, secret, rng, max_turns=self.tries))
        return as_chunk(indices, records)

    @functools.cached_property
    def _sample(self) -> Game:
        return Game.of_words(self.dictionary[: self.entries], rule="blacks")


def _as_player(given: Solver | str) -> Solver | str:
    """One of Fallout's strategies, or else any solver."""
    try:
        return parse_strategy(str(given))
    except InputError as no_strategy:
        try:
            return make_solver(given)
        except InputError as no_solver:
            raise (
                no_strategy if str(no_solver).startswith("unknown solver") else no_solver
            ) from None


def fallout_benchmark(
    strategies: Solver | str | Iterable[Solver | str] = STRATEGIES,
    *,
    length: int = 7,
    runs: int = 10_000,
    entries: int = 11,
    tries: int = DEFAULT_TRIES,
    dictionary: PathLike | None = None,
    seed: int = 0,
    jobs: int | None = 1,
    scheduler: str | None = None,
    out: PathLike | None = None,
    progress: Progress | None = None,
) -> Benchmark:
    """Play Fallout strategies on the same random terminals.

    Args:
        strategies: One or several strategies, or any solvers. By default, all four strategies.
        length: The letters in each word.
        runs: How many terminals each strategy plays.
        entries: The words on a terminal.
        tries: The guesses allowed.
        dictionary: A file of words to draw from, in place of the built-in English ones.
        seed: The same seed gives the same terminals.
        jobs: How many cores to work on, or None for all.
        scheduler: The address of a Dask cluster to work on.
        out: A folder to keep the results in. The same call then resumes or extends them.
        progress: Called with the runs done and the runs planned, as the work goes on.

    Returns:
        A result for each strategy.

    Example:
        >>> evomind.fallout_benchmark("random", length=5, runs=20).results[0].runs
        20
    """
    typed = [strategies] if isinstance(strategies, Solver | str) else strategies
    players = list(dict.fromkeys(map(_as_player, typed)))
    entries = whole_number("entries", entries, 1, MAX_ENTRIES)
    tries = whole_number("tries", tries, 1, MAX_TRIES)
    known = load_dictionary(length, dictionary)
    tasks = [
        _StrategyTask(known, entries, tries, each)
        if isinstance(each, str)
        else _SolverTask(known, entries, tries, each)
        for each in players
    ]
    plan = ComparisonPlan(f"{entries} words of {length} letters, {tries} tries", tasks, runs, seed)

    options = {"length": length, "runs": runs, "entries": entries, "tries": tries, "seed": seed}
    names = [each if isinstance(each, str) else with_alias(each) for each in players]
    words = ["evomind", "fallout", "bench"]
    words += as_options({**options, "dictionary": dictionary, "strategy": names})
    run = execute([plan], command=words, jobs=jobs, scheduler=scheduler, out=out, progress=progress)
    return run.records[0]
