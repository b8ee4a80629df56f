"""An algorithm as a solver: with the keys of a turn, it plays every game and every problem."""

import functools
import inspect
from collections import deque
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, Self

import numpy as np

from evomind.codebreaker.choice import ChoiceRules
from evomind.codebreaker.player import EvolvingPlayer
from evomind.codebreaker.presets import PRESETS
from evomind.codebreaker.setup import Setup, space_of
from evomind.codebreaker.turn import TurnAids, TurnRules
from evomind.core.errors import InputError, unknown
from evomind.core.fingerprint import fingerprint
from evomind.core.import_paths import describe_function, why_unimportable
from evomind.core.settings import Key, declared_defaults, optional_keys
from evomind.evolution.algorithm import Heuristic
from evomind.evolution.breeder import Breeder
from evomind.evolution.optimize import settle
from evomind.evolution.problem import Problem
from evomind.evolution.search import Stagnation
from evomind.games.protocol import Player, Solver, parse_opener
from evomind.games.rules import Game, as_game

#: The default GA's 12 generations of 150. A smaller population gets as many evaluations.
_USUAL_STAGNATION = Stagnation(generations=12, evaluations=1800)

_TurnKeys: Any = optional_keys([TurnRules, ChoiceRules])
_TURN_KEYS = tuple(_TurnKeys.model_fields)
SHARED_KEYS = (*Heuristic.model_fields, *_TURN_KEYS)

#: The last algorithm that played, its game and its setup. Looking a setup up by its keys is slow.
_last_played: deque[tuple["Algorithm", Game, Setup]] = deque(maxlen=1)


class Algorithm(_TurnKeys, Heuristic, Solver):  # type: ignore[misc]
    """The base of your own algorithm: declare a `name` and keys, and write `evolve`.

    It then plays every game and every problem, wherever a solver is taken. Beside its own keys
    it has `budget` and `stagnation`, and for games the keys of a turn.

    Example:
        >>> class Climber(evomind.Algorithm):
        ...     name = "climber"
        ...     step: float = Field(0.1, gt=0, le=1, description="chance per gene of a new value")
        ...
        ...     def evolve(self, search):
        ...         population = search.evaluate(search.random(20))
        ...         while True:
        ...             yield population
        ...             genes = population.best(1).genes
        ...             changed = search.rng.random(population.genes.shape) < self.step
        ...             population = search.evaluate(np.where(changed, search.random(20), genes))
        >>> evomind.solve("4x6", Climber(step=0.3)).solved
        True
    """

    @classmethod
    def __pydantic_init_subclass__(cls, **_: Any) -> None:
        own = inspect.get_annotations(cls)
        if taken := [key for key in _TURN_KEYS if key in own]:
            raise InputError(
                f"{cls.__name__} declares {taken[0]}, which is a key of every algorithm's turns; "
                "give yours another name"
            )

    @classmethod
    def key_order(cls) -> Iterable[str]:
        return [*(key for key in cls.model_fields if key not in SHARED_KEYS), *SHARED_KEYS]

    def start(self, game: Game, rng: np.random.Generator) -> Player:
        return EvolvingPlayer(game, self.on_game(game), rng)

    def on_game(self, game: Game) -> Setup:
        """The setup for a board. Games follow each other quickly, so ours are remembered."""
        if "toolbox" in vars(self):
            return self._set_up(game)
        for algorithm, last_game, setup in tuple(_last_played):
            if algorithm is self and last_game is game:
                return setup
        if not self.built_in:
            return self._set_up(game)
        setup = _remembered_setup(type(self), tuple(self.changed().items()), game)
        _last_played.append((self, game, setup))
        return setup

    def on_problem(self, problem: Problem) -> Heuristic:
        """The settled algorithm for a problem."""
        return settle(self, problem)

    def check(self, game: Game) -> None:
        setup = self.on_game(game)
        setup.algorithm.check_space(setup.space)

    def check_problem(self, problem: Problem) -> None:
        self.on_problem(problem).check_space(problem.space)

    def resolve(self, game: Game | str) -> dict[str, Any]:
        setup = self.on_game(game := as_game(game))
        return self._values_of(setup.algorithm) | {"opener": game.format_code(setup.opener)}

    def resolve_problem(self, problem: Problem) -> dict[str, Any]:
        values = self._values_of(self.on_problem(problem))
        return {key: values[key] for key in values if key not in self._game_keys()}

    def idle_keys(self, arena: Game | Problem) -> Mapping[str, str]:
        if isinstance(arena, Problem):
            return {
                **self.on_problem(arena).idle(),
                **dict.fromkeys(self._game_keys(), "on a problem"),
            }
        setup = self.on_game(arena)
        unweighed = ("probes", "lookahead") if setup.choice.choice == "random" else ()
        return {**setup.algorithm.idle(), **dict.fromkeys(unweighed, "with choice=random")}

    def notices(self, arena: Game | Problem) -> Iterator[str]:
        yield from super().notices(arena)
        if isinstance(arena, Problem):
            yield from self.on_problem(arena).doubts(arena.space)
        else:
            yield from self.on_game(arena).algorithm.doubts(space_of(arena))

    @property
    def unrepeatable(self) -> str | None:
        seeded = self.why_no_text() if isinstance(self, Breeder) else None
        reasons = (
            super().unrepeatable,
            seeded,
            *map(why_unimportable, self.users_functions().values()),
        )
        return next(filter(None, reasons), None)

    def tunable_keys(self) -> Mapping[str, Key]:
        return {**self.describe(), **self.inner_keys()}

    def with_settings(self, **changes: Any) -> Self:
        """A validated copy with some settings changed, inner ones such as `mutate.indpb` too."""
        copy: Self = super().with_settings(**{k: v for k, v in changes.items() if "." not in k})
        for name in (name for name in changes if "." in name):
            if name not in (inner := copy.inner_keys()):
                raise unknown("key", name, inner)
            key, _, parameter = name.partition(".")
            copy = copy.with_inner(key, {parameter: inner[name].read(changes[name])})
        return copy

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and self.label == other.label

    def __hash__(self) -> int:
        return hash(self.label)

    def _set_up(self, game: Game) -> Setup:
        algorithm = self.settled(self._values_on(game))
        values = vars(algorithm)
        choice, stagnation = ChoiceRules.pick(values), algorithm.stagnation
        return Setup(
            algorithm=algorithm,
            space=space_of(game),
            turn=TurnRules.pick(values),
            choice=choice,
            opener=parse_opener(game, choice.opener),
            stagnation=_USUAL_STAGNATION if stagnation is None else Stagnation(stagnation),
        )

    def _values_on(self, game: Game) -> dict[str, Any]:
        """The values of the keys that are left at None."""
        usual = declared_defaults([TurnRules, ChoiceRules]) | PRESETS["default"](game)
        return {key: usual[key] for key in ("budget", *_TURN_KEYS)} | self.defaults(space_of(game))

    def _game_keys(self) -> tuple[str, ...]:
        return _TURN_KEYS

    def _values_of(self, settled: Heuristic) -> dict[str, Any]:
        dumped = settled.model_dump(mode="json")
        for key, function in self.users_functions().items():
            dumped[key] = f"{describe_function(function)} {fingerprint(function)}"
        return dict.fromkeys(self.describe()) | dumped

    def _neutral_values(self) -> Mapping[str, Any]:
        operators = self.operator_defaults() if isinstance(self, Breeder) else {}
        return declared_defaults([type(self), TurnRules, TurnAids, ChoiceRules]) | operators


@functools.cache
def as_solver(heuristic: type[Heuristic]) -> type[Algorithm]:
    """The class that gives one of our algorithms the keys of a turn."""

    def reduce(self: Algorithm) -> tuple[Any, ...]:
        return _blank, (heuristic,), self.__getstate__()  # no import path leads to this class

    namespace = {"__module__": __name__, "__doc__": heuristic.__doc__, "__reduce__": reduce}
    return type(heuristic.__name__, (Algorithm, heuristic), namespace)


def _blank(heuristic: type[Heuristic]) -> Algorithm:
    return object.__new__(as_solver(heuristic))


@functools.lru_cache(maxsize=256)
def _remembered_setup(
    algorithm: type[Algorithm], settings: tuple[tuple[str, Any], ...], game: Game
) -> Setup:
    return algorithm(**dict(settings))._set_up(game)
