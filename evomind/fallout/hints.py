"""Which word to try on a real terminal, and the chance of being locked out."""

import itertools
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from evomind.core.arrays import Flags, Integers
from evomind.core.errors import InputError, whole_number
from evomind.core.randomness import Purpose, Role, stream_states
from evomind.fallout.attempts import Attempt, find_word, parse_attempts
from evomind.fallout.simulation import failures_after
from evomind.fallout.strategies import (
    STRATEGIES,
    alphabetical_ranks,
    check_work,
    choose,
    parse_strategy,
)
from evomind.fallout.terminal import DEFAULT_TRIES, MAX_TRIES, blank_terminal, load
from evomind.fallout.words import as_letters, parse_words, split_words


@dataclass(frozen=True, slots=True)
class FalloutSuspect:
    """An attempt whose correction alone would mend a contradiction."""

    turn: int  #: from 1
    word: str
    likeness: int  #: as it was given
    corrections: tuple[int, ...]


@dataclass(frozen=True, slots=True, kw_only=True)
class FalloutHint:
    """The word to try next. There is none after a contradiction, or with no tries left."""

    status: Literal["open", "solved", "locked", "contradiction"]
    guess: str | None = None
    remaining: tuple[str, ...]  #: the words that can still be the password
    tried: tuple[Attempt, ...]
    tries: int  #: left
    failure_chance: float | None = None  #: if the strategy is followed to the end
    failure_paths: int | None = None  #: with `simulation`: the failing sequences from `guess`
    suspects: tuple[FalloutSuspect, ...] = ()


def fallout_hint(
    words: str | Iterable[str],
    tried: Mapping[str, int] | Iterable[str | Attempt] = (),
    *,
    tries: int | None = None,
    duds: str | Iterable[str] = (),
    strategy: str = "optimal",
    seed: int = 0,
) -> FalloutHint:
    """Say which word to try on a terminal, and how likely it is to lock.

    Args:
        words: The terminal's words, as a list or as text, or the text of its whole screen.
        tried: The misses so far: a mapping from word to likeness, or texts such as `"CRATE=3"`.
        tries: How many tries are left. By default four, less one for each miss.
        duds: The words that the game has removed.
        strategy: `optimal`, `simulation`, `similarity` or `random`.
        seed: Fixes the choice of the strategy `random`.

    Returns:
        The word to try, the words still possible, and the chance of failure.

    Example:
        >>> evomind.fallout_hint("route truce trace grace brave crate", {"crate": 3}).remaining
        ('TRACE', 'GRACE', 'BRAVE')
    """
    strategy, listed = parse_strategy(strategy), parse_words(words)
    attempts = parse_attempts(tried, listed)
    removed = {find_word(dud, listed) for dud in _split_duds(duds)}
    playable = [word for word in listed if word not in removed]
    if not playable:
        raise InputError("every word is marked as a dud, but one of them is the password")
    if tries is None:
        tries = max(DEFAULT_TRIES - len(attempts), 0)
    tries = whole_number("tries", tries, 0, MAX_TRIES)
    guessed = as_letters(listed)[[listed.index(word) for word, _ in attempts]]
    earned = (guessed[:, None] == as_letters(playable)).sum(axis=2)  # by attempt and password
    is_wrong = earned != np.array([likeness for _, likeness in attempts])[:, None]
    remaining = tuple(itertools.compress(playable, ~is_wrong.any(axis=0)))
    hint = FalloutHint(status="open", remaining=remaining, tried=tuple(attempts), tries=tries)
    if not remaining:
        return replace(hint, status="contradiction", suspects=_suspects(attempts, earned, is_wrong))
    if any(word == remaining[0] for word, _ in attempts):
        return replace(hint, status="solved", guess=remaining[0], failure_chance=0.0)
    if tries == 0:
        return replace(hint, status="locked", failure_chance=1.0)
    guess, chance, paths = _Adviser(playable, strategy, tries, seed).advise(remaining)
    return replace(hint, guess=guess, failure_chance=chance, failure_paths=paths)


def _split_duds(duds: str | Iterable[str]) -> list[str]:
    return split_words(duds if isinstance(duds, str) else " ".join(map(str, duds)))


def _suspects(
    attempts: Sequence[Attempt], earned: Integers, is_wrong: Flags
) -> tuple[FalloutSuspect, ...]:
    alone = is_wrong & (is_wrong.sum(axis=0) == 1)
    return tuple(
        FalloutSuspect(turn + 1, *attempt, tuple(np.unique(earned[turn, alone[turn]]).tolist()))
        for turn, attempt in enumerate(attempts)
        if alone[turn].any()
    )


class _Adviser:
    """One strategy on one terminal."""

    def __init__(self, words: Sequence[str], strategy: str, tries: int, seed: int) -> None:
        self._words, self._strategy, self._tries = words, strategy, tries
        self._ranks = alphabetical_ranks(words)
        self._state = stream_states(seed, Purpose.BENCHMARK, Role.SOLVER, np.arange(1))
        self._terminal = blank_terminal(len(words), len(words[0]), tries)
        load(self._terminal, as_letters(words), np.arange(len(words)))

    def advise(self, remaining: tuple[str, ...]) -> tuple[str, float, int | None]:
        """The word to try, the chance of failure, and any count of failing sequences."""
        possible = [self._words.index(word) for word in remaining]
        guess = self._choose(possible, self._tries)
        paths = None
        if self._strategy == "simulation":
            paths = round(self._failures(len(possible), guess, weighted=False))
        if self._strategy == "random":
            lost = self._failures(len(possible), guess, weighted=True)
        else:
            lost = self._passwords_lost(possible, self._tries)
        check_work(self._terminal, self._strategy)
        return self._words[guess], lost / len(possible), paths

    def _choose(self, possible: list[int], tries: int) -> int:
        self._terminal.possible[tries, : len(possible)] = possible
        strategy = STRATEGIES.index(self._strategy)
        guess = choose(strategy, self._terminal, tries, len(possible), self._ranks, self._state)
        check_work(self._terminal, self._strategy)
        return guess

    def _failures(self, size: int, guess: int, *, weighted: bool) -> float:
        return failures_after(self._terminal, self._tries, size, guess, np.bool_(weighted))

    def _passwords_lost(self, possible: list[int], tries: int) -> int:
        """Follow a deterministic strategy down every branch."""
        if tries == 0:
            return len(possible)
        guess = self._choose(possible, tries)
        branches: dict[int, list[int]] = {}
        for entry in possible:
            if entry != guess:
                branches.setdefault(self._terminal.likeness[guess, entry], []).append(entry)
        return sum(self._passwords_lost(branch, tries - 1) for branch in branches.values())
