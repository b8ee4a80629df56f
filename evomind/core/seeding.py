"""Seeding the generators that DEAP and users' code draw from without being handed one."""

import pickle
import random
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

import numpy as np
from numba import _helperlib

_own: ContextVar[Sequence[Any]] = ContextVar("own_generators", default=())


@contextmanager
def own_generators(generators: Sequence[Any]) -> Iterator[None]:
    """Have `seeded_globals` seed these too: generators that a user's code made for itself."""
    token = _own.set(generators)
    try:
        yield
    finally:
        _own.reset(token)


@contextmanager
def seeded_globals(rng: np.random.Generator, *, needed: bool = True) -> Iterator[None]:
    """Seed Python's, NumPy's, Numba's and the user's own generators, and restore them after."""
    if not needed:
        yield
        return
    generators = seeded_generators()
    saved = list(map(_saved_state, generators))
    # A spawned child leaves `rng` itself as it was, for the built-in operators.
    seed = int(rng.spawn(1)[0].integers(2**32))
    # Most are Mersenne twisters, which must not run in step.
    for place, generator in enumerate(generators):
        reseed(generator, seed ^ place)
    try:
        yield
    finally:
        for generator, state in zip(generators[::-1], saved[::-1], strict=True):
            _restore(generator, state)


def seeded_generators() -> list[Any]:
    """Those that `seeded_globals` seeds, in the same order in every process."""
    numbas = _helperlib.rnd_get_py_state_ptr(), _helperlib.rnd_get_np_state_ptr()
    return [random, np.random, *map(_NumbaGenerator, numbas), *_own.get()]


def reseed(generator: Any, seed: int) -> None:
    """Start a generator of any of those kinds afresh."""
    if isinstance(generator, np.random.BitGenerator):
        generator.state = type(generator)(seed).state
    else:
        generator.seed(seed)


def state_of(generator: Any) -> object:
    """A value that is equal to an earlier one only if nothing has been drawn since."""
    state = _saved_state(generator)
    return pickle.dumps(state) if isinstance(state, dict) else state


class _NumbaGenerator:
    """What `random` or `np.random` stands for in compiled code on this thread."""

    def __init__(self, address: int) -> None:
        self._address = address

    def seed(self, seed: int) -> None:
        _helperlib.rnd_seed(self._address, seed)

    def getstate(self) -> object:
        return _helperlib.rnd_get_state(self._address)

    def setstate(self, state: object) -> None:
        _helperlib.rnd_set_state(self._address, state)


def _saved_state(generator: Any) -> object:
    if isinstance(generator, np.random.BitGenerator):
        return generator.state
    return generator.getstate() if hasattr(generator, "getstate") else generator.get_state(False)


def _restore(generator: Any, state: Any) -> None:
    if isinstance(generator, np.random.BitGenerator):
        generator.state = state
    elif hasattr(generator, "setstate"):
        generator.setstate(state)
    else:
        generator.set_state(state)
