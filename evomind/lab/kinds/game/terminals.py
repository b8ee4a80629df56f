"""Fallout: the blacks-only game, on another terminal's words in each run."""

import functools
import hashlib
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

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
from evomind.lab.conduct import as_options, conduct
from evomind.lab.kinds.game.task import as_chunk
from evomind.lab.results.benchmark import Benchmark
from evomind.lab.running.plans import ComparisonPlan
from evomind.lab.task import Chunk, Task
from evomind.solvers import make_solver

MAX_ENTRIES = 128


@dataclass(frozen=True, eq=False)
class _Terminals(Task):
    """Games on `entries` words each, which are drawn with replacement from a dictionary."""

    kind = "game"

    player: Solver | str  #: or the name of a strategy, which plays all its games in one kernel
    dictionary: tuple[str, ...]  #: sorted
    entries: int
    tries: int

    @property
    def label(self) -> str:
        return self.player if isinstance(self.player, str) else self.player.label

    @property
    def kernels(self) -> Hashable:
        return type(self.player)

    @functools.cached_property
    def identity(self) -> Mapping[str, Any]:
        player, first = self.player, np.arange(min(self.entries, len(self.dictionary)))
        return {
            "game": "fallout",
            "secrets": "terminals",
            "size": self.entries,
            "length": len(self.dictionary[0]),
            "list": hashlib.sha256(self._letters.astype("<u4").data).hexdigest(),
            "max_turns": self.tries,
            "solver": {} if isinstance(player, str) else player.identity(self._game(first)),
        }

    def run(self, seed: int, purpose: Purpose, indices: Integers, trace: int) -> Chunk:
        draws = stream_states(seed, purpose, Role.SECRET, indices)
        puzzles, passwords = draw_puzzles(draws, len(self.dictionary), self.entries)
        if isinstance(self.player, str):
            states = stream_states(seed, purpose, Role.SOLVER, indices)
            ends = play_puzzles(self.player, self._letters, puzzles, passwords, self.tries, states)
            return Chunk(ends._asdict())
        records = []
        for run, words, password in zip(indices.tolist(), puzzles, passwords, strict=True):
            self.player.check(game := self._game(words))
            secret = game.parse_code(self.dictionary[words[password]])
            rng = solver_rng(seed, purpose, run)
            records.append(play_game(game, self.player, secret, rng, max_turns=self.tries))
        return as_chunk(indices, records)

    def _game(self, words: Integers) -> Game:
        return Game.of_words([self.dictionary[word] for word in words], rule="blacks")

    @functools.cached_property
    def _letters(self) -> Any:
        return as_letters(self.dictionary)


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
    tasks = [_Terminals(player, known, entries, tries) for player in players]
    plan = ComparisonPlan(f"{entries} words of {length} letters, {tries} tries", tasks, runs, seed)

    options = {"length": length, "runs": runs, "entries": entries, "tries": tries, "seed": seed}
    words = ["evomind", "fallout", "bench", *as_options({**options, "dictionary": dictionary})]
    for player in players:
        words += ["--strategy", player if isinstance(player, str) else player.text]
    run = conduct([plan], command=words, jobs=jobs, scheduler=scheduler, out=out, progress=progress)
    return Benchmark.of(run.comparisons[0])
