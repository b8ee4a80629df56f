"""Sparing a slow function: a run remembers its values, and shares its calls among idle workers.

Neither changes a result. For that, a function that draws random numbers gets a seed for each call,
however fast it is.
"""

import hashlib
import itertools
import math
import time
from collections.abc import Callable, Generator, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from evomind.core.arrays import Genes
from evomind.core.helpers import offered_helpers
from evomind.core.seeding import reseed, seeded_generators, state_of
from evomind.core.structs import struct
from evomind.engine.driver import Driver, Fitness
from evomind.engine.population import Population, unevaluated

SLOW_SECONDS = 0.0005  # watching a call takes a fifth of this

_TIMED_CALLS = 4
_SOLO_SECONDS = 0.5  # workers take longer than this to start
_SHARED_SECONDS, _JOB_SECONDS = 0.001, 0.02  # the least for a call, and for a worker's job
_SCATTER = 0x9E3779B1


@dataclass(frozen=True, slots=True)
class Outcome:
    """All that came of one call."""

    fitness: float
    objectives: tuple[float, ...]
    repaired: bytes | None
    #: For each generator that was drawn from, by its place: a digest of where it was left.
    drawn: dict[int, bytes]
    seconds: float = field(compare=False)


def watch(fitness: Fitness, one: Population, seeded: Sequence[int], seed: int) -> Outcome:
    """Evaluate one code, with the generators at the places `seeded` started from `seed`."""
    _reseed(seeded, seed)
    generators, code = seeded_generators(), one.genes.tobytes()
    before = list(map(state_of, generators))
    started = time.perf_counter()
    fitness.measure(one)
    seconds = time.perf_counter() - started
    states = enumerate(zip(before, map(state_of, generators), strict=True))
    drawn = {place: _digest(repr(new).encode()) for place, (old, new) in states if new != old}
    repaired = None if one.genes.tobytes() == code else one.genes.tobytes()
    objectives = tuple(one.objectives[0].tolist())
    return Outcome(float(one.fitness[0]), objectives, repaired, drawn, seconds)


def assist(
    driver: Driver, fitness: Fitness, genes: Genes, seeded: Sequence[int], seeds: Sequence[int]
) -> list[Outcome | None]:
    """A worker's share of the calls. One that fails is left to the run, which then reports it."""
    outcomes: list[Outcome | None] = []
    for code, seed in zip(genes, seeds, strict=True):
        try:
            outcomes.append(watch(fitness, unevaluated(driver, code[None].copy()), seeded, seed))
        except Exception:
            return outcomes + [None] * (len(seeds) - len(outcomes))
    return outcomes


@struct
class CostlyFitness(Fitness):
    """Stands before a user's function, and steps aside for as long as that is fast."""

    def __init__(self, inner: Any, noisy: bool | None, driver: Driver) -> None:
        super().__init__()
        self.inner, self._noisy, self._driver = inner, noisy, driver
        self.users, self.is_plain = inner.users, inner.is_plain
        driver.listeners.append(self._look_again)
        self._step_in()
        self.begin(0, 0)
        self.stop_at(-math.inf, lambda code, value: True)

    def begin(self, seed: int, checks: int) -> None:
        """Start a run. The first `checks` codes that come again are called, to look for noise."""
        self.hits, self._next_seed = 0, seed
        self._seeded: tuple[int, ...] | None = None  # the generators that the first call drew from
        self._memory: dict[bytes, Outcome] | None = None if self._noisy else {}
        self._checks, self._draws_repeat = checks, self._noisy is False
        vars(self).pop("measure", None)  # the pace of the earlier runs holds

    def stop_at(self, target: float, confirms: Callable[[Genes, float], bool]) -> None:
        """Evaluate no code after one that is this good, and that `confirms` accepts."""
        self._target, self._confirms = self.inner.target, self.inner.confirms = target, confirms

    def doubt(self, checks: int) -> None:
        """Have at least the next `checks` codes that come again called."""
        self._checks = max(self._checks, checks)

    def measure(self, population: Population) -> None:
        first, count, done = self._next_seed, len(population), 0
        self._next_seed += count + 1
        if not (self.inner.whole or population.search.map):  # or the user has the calls in hand
            done = self._measure_singly(population, first)
        if done < count:
            self._step_aside()
            self.inner.measure(population.rows(done, count))
        elif self._seeded:  # operators may draw from the same generators
            _reseed(self._seeded, first + count)

    def _step_aside(self) -> None:
        vars(self)["measure"], self.inner.target = self.inner.measure, self._target
        self._aside_since = time.perf_counter(), self._driver.evaluations

    def _step_in(self) -> None:
        vars(self).pop("measure", None)
        self._calls, self._seconds, self._longest = 0, 0.0, 0.0

    def _look_again(self) -> None:
        """A function may be quick on the first codes only."""
        if "measure" in vars(self):
            (then, before), now = self._aside_since, time.perf_counter()
            self._aside_since = now, self._driver.evaluations
            if now - then > SLOW_SECONDS * max(self._driver.evaluations - before, _TIMED_CALLS):
                self._step_in()

    @property
    def _pace(self) -> float:
        """The seconds of a call, without the longest wait: a first call may load its data."""
        return (self._seconds - self._longest) / max(self._calls - 1, 1)

    @property
    def _is_slow(self) -> bool:
        return self._calls < _TIMED_CALLS or self._pace > SLOW_SECONDS

    def _time(self, seconds: float) -> None:
        self._calls, self._seconds = self._calls + 1, self._seconds + seconds
        self._longest = max(self._longest, seconds)

    def _measure_singly(self, population: Population, first: int) -> int:
        """Returns how many rows need nothing more."""
        with closing(self._from_helpers(population, first)) as helped:
            for row in range(len(population)):
                one, outcome = population.rows(row, row + 1), next(helped)
                self.inner.target = -math.inf  # a hit is confirmed below
                if outcome or self._seeded is None or self._is_slow:
                    self._recall_or_call(one, first + row, outcome)
                elif self._seeded:
                    _reseed(self._seeded, first + row)
                    started = time.perf_counter()
                    self.inner.measure(one)
                    self._time(time.perf_counter() - started)
                else:
                    return row
                value = float(one.fitness[0])
                if value <= self._target and self._confirms(one.genes[0], value):
                    break
        return len(population)

    def _recall_or_call(self, one: Population, seed: int, outcome: Outcome | None) -> None:
        key, memory = _digest(one.genes.tobytes()), self._memory
        known = memory.get(key) if memory else None
        if known and not self._checks and (self._draws_repeat or not known.drawn):
            self.hits += 1
            _apply(known, one)
            return
        if outcome and not self._strays(outcome):
            _apply(outcome, one)
        else:
            outcome = watch(self.inner, one, self._seeded or (), seed)
        self._time(outcome.seconds)
        if self._seeded is None:
            self._seeded = tuple(outcome.drawn)
        if known and known != outcome:
            self._memory = None
        elif known:
            self._checks = max(self._checks - 1, 0)
            self._draws_repeat |= bool(known.drawn)  # the function seeds them itself
        elif memory is not None and (self._noisy is False or not self._strays(outcome)):
            memory[key] = outcome

    def _strays(self, outcome: Outcome) -> bool:
        """Whether a call drew from a generator that has no seed for each call."""
        return not outcome.drawn.keys() <= set(self._seeded or ())

    def _from_helpers(
        self, population: Population, first: int
    ) -> Generator[Outcome | None, None, None]:
        """For each row in turn, what a worker has found for it, if one was asked."""
        helpers, start = offered_helpers(), 0
        while not (helpers and self._seconds > _SOLO_SECONDS and self._is_worth_sharing):
            start += 1
            yield None
        rows = self._new_rows(population, start)
        if len(rows) > 1 and helpers.width > 1:
            size = min(_JOB_SECONDS / max(self._pace, _SHARED_SECONDS), len(rows) / helpers.width)
            shares = np.array_split(rows, math.ceil(len(rows) / math.ceil(size)))
            jobs = [
                (population.genes[share], self._seeded, [first + row for row in share.tolist()])
                for share in shares
            ]
            with closing(helpers.map(jobs)) as answers:
                for share, outcomes in zip(shares, answers, strict=True):
                    for row, outcome in zip(share.tolist(), outcomes or (), strict=False):
                        yield from [None] * (row - start)
                        start = row + 1
                        yield outcome
        yield from itertools.repeat(None)

    @property
    def _is_worth_sharing(self) -> bool:
        return self._calls > 1 and self._pace > _SHARED_SECONDS

    def _new_rows(self, population: Population, start: int) -> list[int]:
        """Those from `start` on that the memory will not answer."""
        rows = range(start, len(population))
        if self._memory is None:
            return list(rows)
        firsts = {_digest(population.genes[row].tobytes()): row for row in reversed(rows)}
        return sorted(row for key, row in firsts.items() if key not in self._memory)


def _apply(outcome: Outcome, one: Population) -> None:
    one.fitness[0], one.objectives[0] = outcome.fitness, outcome.objectives
    if outcome.repaired is not None:
        one.genes[0] = np.frombuffer(outcome.repaired, one.genes.dtype)


def _reseed(places: Sequence[int], seed: int) -> None:
    generators = seeded_generators() if places else []
    for place in places:
        reseed(generators[place], (seed * len(generators) + place) * _SCATTER % 2**32)


def _digest(data: bytes) -> bytes:
    return hashlib.blake2b(data, digest_size=16).digest()
