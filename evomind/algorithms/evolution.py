"""An algorithm at work in a driver: compiled if all its parts are, and else interpreted."""

import functools
import logging
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, nullcontext, suppress
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any

import numba

from evomind.algorithms.heuristic import Heuristic
from evomind.core.arrays import Genes
from evomind.core.compiled import is_compiled
from evomind.core.errors import Blame, InputError
from evomind.core.import_paths import Function
from evomind.core.jit import dispatcher_of, work_clock
from evomind.core.seeding import seeded_globals
from evomind.engine.driver import Driver, Stagnation
from evomind.engine.search import Finished, Search
from evomind.engine.yields import EvolveCompiler
from evomind.operators.steering import steer
from evomind.spaces.space import Space

_LONG_SECONDS = 10.0
_UNSPLIT = 1 << 40

_log = logging.getLogger(__name__)
_is_compiling = ContextVar("is_compiling", default=not numba.config.DISABLE_JIT)
_mentioned: set[str] = set()


@contextmanager
def interpreted() -> Iterator[None]:
    """Do not compile our algorithms, which a single game would not repay. The results are equal."""
    token = _is_compiling.set(False)
    try:
        yield
    finally:
        _is_compiling.reset(token)


@dataclass(frozen=True)
class Configuration:
    """An algorithm with every key settled, and what a user's toolbox adds to it."""

    algorithm: Heuristic
    budget: int
    stagnation: Stagnation = Stagnation()  # noqa: RUF009  (immutable)
    steering: Function | None = None
    first: Callable[[int], Genes] | None = None  #: makes so many codes to start from
    start: Genes | None = None  #: the codes that each run on a problem begins with
    #: The value of every flat key.
    values: Mapping[str, Any] = field(default_factory=dict)

    def driver(self, space: Space, **fields: Any) -> Driver:
        """A driver for it, which still needs its fitness and its goal."""
        return Driver(space, self.budget, self.stagnation, **fields)


class Evolution:
    """Runs one search after another."""

    def __init__(
        self, chosen: Configuration, driver: Driver, longest_silence: int = 1 << 62
    ) -> None:
        algorithm = self.algorithm = chosen.algorithm
        self.driver, self._first, self._start = driver, chosen.first, chosen.start
        if chosen.steering:
            steer(driver, chosen.steering)
        fitnesses = {each.users: each.is_plain for each in (driver.fitness, driver.steering)}
        #: The code that is not ours, in words, and whether each is plain Python.
        self.users = {name: is_plain for name, is_plain in fitnesses.items() if name}
        self.users |= dict(algorithm.users_code())
        self.users |= {"the registered first population": True} if chosen.first else {}
        if self.users:
            driver.block_rows = _UNSPLIT  # a function on the whole population must get all of it
        self._bound = algorithm.bound(driver)
        self._search: Any = driver
        if not algorithm.trusted:
            front = getattr(self._bound, "front", Search)
            self._search = front(driver=driver, longest_silence=longest_silence)
            driver.shown = self._search
        #: Whether code of a user's may draw from generators that we did not hand it.
        parts = driver.fitness, driver.steering, self._bound, *vars(self._bound).values()
        quiet = {part.users for part in parts if not getattr(part, "draws", True)}
        self._draws = bool(self.users.keys() - quiet)
        # Plain code is named where it is called. Among compiled code the culprit is unknown.
        suspects = [name for name, is_plain in self.users.items() if not is_plain]
        suspects += [] if algorithm.trusted else list(dict(algorithm.users_code()))[:1]
        self.blame = (
            Blame(lambda: " or ".join(dict.fromkeys(suspects))) if suspects else nullcontext()
        )
        #: Whether no part is plain Python.
        is_ours_plain = algorithm.trusted and not is_compiled(algorithm.evolve)
        self.is_compiled = not (any(self.users.values()) or is_ours_plain)
        # A plain fitness or schedule is called back from kernels.
        has_operators = any(getattr(part, "is_interpreted", False) for part in parts)
        self._can_compile = (
            algorithm.trusted and is_compiled(algorithm.evolve) and not has_operators
        )
        self._is_users_kernel, driver.restarts_alone = (
            hasattr(self._bound, "front"),
            not chosen.first,
        )
        self._seconds = self._started = 0.0
        if any(self.users.values()):
            driver.listeners.append(self._mention_slowness)

    def seeded(self) -> Any:
        """The context for whatever calls users' code in one search."""
        return seeded_globals(self.driver.rng) if self._draws else nullcontext()

    def run(self) -> None:
        """Evolve until the search is finished, starting afresh whenever a lifetime ends."""
        driver, search = self.driver, self._search
        if self._start is not None:
            driver.start_from(self._start)
        is_kernel = self._is_users_kernel or (self._can_compile and _is_compiling.get())
        if is_kernel and not self.users:  # a turn can be over in no time, so this is kept short
            driver.restart()
            return self._compiled()
        live, self._started = self._compiled if is_kernel else self._interpret, work_clock()
        if search is not driver:
            search.yielded_at, search.idle, search.failure = driver.evaluations, 0, None
        with self.blame, suppress(Finished):
            while not driver.finished:
                before = driver.evaluations
                self._restart()
                live()
                if search is not driver and search.failure:
                    raise search.failure
                if driver.evaluations == before and not driver.finished:
                    raise InputError("evolve() evaluated no code; call search.evaluate(...)")
        if self._start is not None and driver.seeded:
            raise InputError("start_from needs an evolve() that calls search.initial(count)")
        if self._start is not None and (left := driver.seeds_left):
            given = len(self._start)
            raise InputError(f"start_from has {given:,} codes, but evolve() takes {given - left:,}")
        self._seconds += work_clock() - self._started
        return None

    def generations(self) -> Iterator[Any]:
        """One lifetime's populations, which the driver does not get to see."""
        self._restart()
        return self._bound.evolve(self._search)  # type: ignore[no-any-return]

    def _restart(self) -> None:
        self.driver.restart()
        if self._first and not self.driver.seeded:
            self.driver.start_from(self._first(self.algorithm.size))

    def _interpret(self) -> None:
        populations, tick = self._bound.evolve(self._search), self._search.tick
        if not isinstance(populations, Iterator):
            raise InputError("evolve() must yield its populations, not return one")
        for population in populations:
            if tick(population):
                break

    @functools.cached_property
    def _compiled(self) -> Callable[[], None]:
        arguments = self._bound, self._search
        if self.algorithm.trusted:
            evolve = _compiled_evolve(type(self.algorithm).evolve)
            entry = evolve.compile(tuple(map(numba.typeof, arguments)))
        else:
            entry = self._bound.compile(self._search)
        return functools.partial(entry, *arguments)

    def _mention_slowness(self) -> None:
        part = next(name for name, is_plain in self.users.items() if is_plain)
        seconds = self._seconds + (work_clock() - self._started if self._started else 0)
        if seconds > _LONG_SECONDS and part not in _mentioned:
            _mentioned.add(part)
            _log.warning(
                "This run is not compiled, since %s is plain Python. If Numba can compile your "
                "code, @evomind.compiled can make it many times faster.",
                part,
            )


@functools.cache
def _compiled_evolve(evolve: Any) -> Any:
    return dispatcher_of(evolve, pipeline_class=EvolveCompiler)
