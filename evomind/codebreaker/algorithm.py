"""An algorithm as a solver: it holds a `Heuristic`, and spells that and a turn as flat keys."""

import functools
import inspect
from abc import abstractmethod
from collections import deque
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any, ClassVar, Self

import numpy as np
from pydantic import ConfigDict

from evomind.algorithms import keys as flat
from evomind.algorithms.evolution import Configuration
from evomind.algorithms.heuristic import Heuristic, Limits
from evomind.algorithms.written import Written, reach
from evomind.codebreaker.choosing.chooser import ChoiceRules
from evomind.codebreaker.fitness import space_of
from evomind.codebreaker.player import EvolvingPlayer, Setup
from evomind.codebreaker.presets import TURN_KEYS, shared_preset
from evomind.codebreaker.turn import TurnRules
from evomind.core.compiled import Snapshot, is_compiled
from evomind.core.errors import InputError, unknown
from evomind.core.fingerprint import fingerprint
from evomind.core.import_paths import Function, describe_function, unwrap, why_unimportable
from evomind.core.settings import Key, Settings, declared_defaults
from evomind.engine.driver import Stagnation
from evomind.engine.population import Population
from evomind.engine.rates import Schedule, UsersSchedule, plain_value
from evomind.engine.search import Search
from evomind.games.protocol import Player, Solver, parse_opener
from evomind.games.rules import Game, as_game
from evomind.problems.optimize import usual_budget
from evomind.problems.problem import Problem
from evomind.spaces.space import MAX_POPULATION, Space

#: The default GA's 12 generations of 150. A smaller population gets as many evaluations.
_USUAL_STAGNATION = Stagnation(generations=12, evaluations=1800)
_LEAST_GENERATION = 50

SHARED_KEYS = (*Limits.model_fields, *TURN_KEYS)

#: The last few setups, each with its solver and the stamp of that one's users' code.
_setups: deque[tuple["Algorithm", object, Setup]] = deque(maxlen=16)


class Algorithm(Solver):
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

    # The keys of the parts that it holds are kept beside its own fields.
    model_config = ConfigDict(extra="allow", validate_default=True)

    #: Set it if `evolve` reads `population.objectives`, and so can run on several of them.
    multi_objective: ClassVar[bool] = False

    _held: ClassVar[type[Heuristic]] = Written
    _rules: ClassVar[tuple[type[Settings], ...]] = (Limits, TurnRules, ChoiceRules)

    def __init__(self, /, **values: Any) -> None:
        keys, own = self.describe(), type(self).model_fields
        given = {k: v for k, v in values.items() if k in keys and k not in own and v is not None}
        read = {k: v for k, v in self._read(given).items() if v != self._default(k)}
        super().__init__(**{k: v for k, v in values.items() if k in own or k not in keys}, **read)

    @abstractmethod
    def evolve(self, search: Search) -> Iterator[Population]:
        """Yield one evaluated population for each generation, for as long as the search asks."""

    @classmethod
    def __pydantic_init_subclass__(cls, **_: Any) -> None:
        if taken := [key for key in TURN_KEYS if key in inspect.get_annotations(cls)]:
            raise InputError(
                f"{cls.__name__} declares {taken[0]}, which is a key of every algorithm's turns; "
                "give yours another name"
            )
        if "evolve" in vars(cls) and "_held" not in vars(cls):
            cls._held = Written

    @classmethod
    @functools.cache
    def describe(cls) -> Mapping[str, Key]:
        """Every key with its type, default and range: its own, its operators', and a turn's."""
        keys = {**super().describe(), **flat.flat_keys(cls._held)}
        for rules in cls._rules:
            keys |= {
                k: replace(v, default=None) for k, v in rules.describe().items() if k not in keys
            }
        return keys

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or name not in self.describe():
            return super().__getattr__(name)  # type: ignore[misc]
        return self._given.get(name, self._default(name))

    def model_copy(self, *, update: Mapping[str, Any] | None = None, deep: bool = False) -> Self:
        """A copy, unvalidated. What is no key is kept out of the keys."""
        copy, keys = super().model_copy(deep=deep), self.describe().keys() - type(self).model_fields
        for name, value in (update or {}).items():
            (copy._given if name in keys else vars(copy))[name] = value
        return copy

    def changed(self) -> dict[str, Any]:
        changed = self._changed_fields() | self._given
        return {key: changed[key] for key in [*self.describe(), *changed] if key in changed}

    def start(self, game: Game, rng: np.random.Generator) -> Player:
        return EvolvingPlayer(self.on_game(game), rng)

    def on_game(self, game: Game) -> Setup:
        """The setup for a board. Games follow each other quickly, so it is remembered."""
        stamp = self._stamp()
        for solver, old_stamp, setup in tuple(_setups):
            if solver is self and (setup.game is game or setup.game == game) and old_stamp == stamp:
                return setup
        chosen = self._configure(space_of(game), self._usual_on(game))
        if chosen.values["stagnation"] is None:
            chosen = replace(chosen, stagnation=_USUAL_STAGNATION)
        turn, choice = TurnRules.pick(chosen.values), ChoiceRules.pick(chosen.values)
        opener = parse_opener(game, choice.opener)
        setup = Setup(game=game, chosen=chosen, turn=turn, choice=choice, opener=opener)
        _setups.appendleft((self, stamp, setup))
        return setup

    def on_problem(self, problem: Problem) -> Configuration:
        """The algorithm with every key as it applies on a problem."""
        usual = {"budget": usual_budget(problem), "stagnation": 0}
        usual |= self._held.defaults(problem.space)
        chosen = self._configure(problem.space, usual)
        if self.stagnation is None:  # a small population waits for as many evaluations
            waited = chosen.stagnation.generations
            chosen = replace(chosen, stagnation=Stagnation(waited, waited * _LEAST_GENERATION))
        if not self.start_from:
            return chosen
        if len(start := self.start_from.within(problem.space)) > self._room(chosen):
            raise InputError(
                f"start_from has {len(start):,} codes, but {self.name} begins with "
                f"{self._room(chosen):,}; give fewer, or a larger population"
            )
        return replace(chosen, start=start)

    def check(self, game: Game) -> None:
        self._check(self.on_game(game).chosen, space_of(game))

    def check_problem(self, problem: Problem) -> None:
        if problem.objectives > 1 and not (self.multi_objective or self._held.multi_objective):
            own = ", or give its class multi_objective = True" * (self._held is Written)
            raise InputError(
                f"{self.label} optimizes one objective, and {problem.label} has "
                f"{problem.objectives}; use nsga-ii{own}"
            )
        self._check(self.on_problem(problem), problem.space)

    def resolve(self, game: Game | str) -> dict[str, Any]:
        setup = self.on_game(game := as_game(game))
        values = self._shown(setup.chosen.values) | {"opener": game.format_code(setup.opener)}
        foreign = {"start_from", *flat.foreign_keys(self._held, space_of(game))}
        return {key: values[key] for key in values if key not in foreign}

    def resolve_problem(self, problem: Problem) -> dict[str, Any]:
        values = self._shown(self.on_problem(problem).values)
        foreign = {*self._game_keys(), *flat.foreign_keys(self._held, problem.space), "start_from"}
        start = {"start_from": self.start_from.digest} if self.start_from else {}
        return {key: values[key] for key in values if key not in foreign} | start

    def idle_keys(self, arena: Game | Problem) -> Mapping[str, str]:
        chosen = self._on(arena)
        idle = dict(flat.idle_keys(chosen.algorithm))
        if isinstance(arena, Problem):
            return idle | dict.fromkeys(self._game_keys(), "on a problem")
        idle["start_from"] = "in a game"
        unweighed = ("probes", "lookahead") if chosen.values["choice"] == "random" else ()
        if not arena.is_plain:
            idle |= dict.fromkeys(("lookahead", "shortlist", "repair"), f"on {arena.name}")
        if arena.lexicon or not arena.repeats:
            idle["consensus"] = f"on {arena.name}"
        return idle | dict.fromkeys(unweighed, "with choice=random")

    def notices(self, arena: Game | Problem) -> Iterator[str]:
        yield from super().notices(arena)
        chosen = self._on(arena)
        yield from chosen.algorithm.notices(Limits.pick(chosen.values))

    @property
    def is_compiled(self) -> bool:
        """Whether none of the code that it brings is plain Python."""
        evolve = type(self).evolve if self._held is Written else self._held.evolve
        functions = self.users_functions()
        return all(map(is_compiled, (evolve, *functions.values()))) and not self._schedules()

    @property
    def unrepeatable(self) -> str | None:
        if self.start_from and not self.start_from.is_file:
            return "its starting codes are given in Python"
        reasons = super().unrepeatable, *map(why_unimportable, self.users_functions().values())
        return next(filter(None, reasons), None)

    def users_functions(self) -> dict[str, Function]:
        """The operators and schedules that are not ours, by key."""
        return {key: rate.function for key, rate in self._schedules().items()}

    def tunable_keys(self) -> Mapping[str, Key]:
        return {**self.describe(), **self.inner_keys()}

    def inner_keys(self) -> dict[str, Key]:
        """The parameters of schedules and of users' operators, as `key.parameter`."""
        return {
            inner.name: inner
            for name, key in self.describe().items()
            if isinstance(rate := getattr(self, name), Schedule)
            for inner in rate.parameters(key)
        }

    def with_settings(self, **changes: Any) -> Self:
        """A validated copy with some settings changed, inner ones such as `mutate.indpb` too."""
        qualified = flat.qualified_keys(self._held)
        inner = [name for name in changes if "." in name and name not in self.describe()]
        copy: Self = super().with_settings(**{k: v for k, v in changes.items() if k not in inner})
        for name in inner:
            key, _, parameter = name.rpartition(".")
            if name in (known := copy.inner_keys()):
                copy = copy.with_inner(key, {parameter: known[name].read(changes[name])})
            elif name in qualified:
                copy = copy.with_settings(**{parameter: changes[name]})
            else:
                raise unknown("key", name, [*known, *qualified])
        return copy

    def with_inner(self, key: str, parameters: Mapping[str, Any]) -> Self:
        """A copy in which the schedule or the operator under `key` has other parameters."""
        return self.with_settings(**{key: getattr(self, key).with_parameters(parameters)})

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and self.label == other.label

    def __hash__(self) -> int:
        return hash(self.label)

    @property
    def _given(self) -> dict[str, Any]:
        return self.__pydantic_extra__  # type: ignore[return-value]

    @classmethod
    @functools.cache
    def _default(cls, name: str) -> Any:
        default = cls.describe()[name].default
        return default if default is None else cls._read({name: default})[name]

    @classmethod
    def _read(cls, given: Mapping[str, Any]) -> dict[str, Any]:
        """Each part validates those of some keys that are its own."""
        held = flat.flat_keys(cls._held)
        values = dict(given) | flat.read(cls._held, {k: v for k, v in given.items() if k in held})
        for rules in cls._rules:
            if own := {key: given[key] for key in given if key in rules.model_fields}:
                values |= {key: getattr(rules(**own), key) for key in own}
        return values | (
            {"opener": cls._without_commas(values["opener"])} if "opener" in given else {}
        )

    def _on(self, arena: Game | Problem) -> Configuration:
        return self.on_problem(arena) if isinstance(arena, Problem) else self.on_game(arena).chosen

    def _configure(self, space: Space, usual: Mapping[str, Any]) -> Configuration:
        held = {k: v for k, v in self._given.items() if k in flat.flat_keys(self._held)}
        own = {key: getattr(self, key) for key in type(self).model_fields}
        values = declared_defaults(self._rules) | dict(usual) | self._given
        values |= flat.settle(self._held, held, usual)
        values |= {key: own[key] for key in own if own[key] is not None or key not in values}
        algorithm = flat.assemble(self._held, values, self._operators())
        if self._held is Written:
            settled = {key: values[key] for key in self.describe() if values[key] is not None}
            algorithm = Written.of(self.model_copy(update=settled), self.label)
        stagnation = Stagnation(values["stagnation"] or 0)
        return Configuration(algorithm, values["budget"], stagnation, values=values)

    def _usual_on(self, game: Game) -> dict[str, Any]:
        """The values of the keys that a user has not given."""
        held = self._held
        return shared_preset(game, getattr(held, "name", "")) | held.defaults(space_of(game))

    def _check(self, chosen: Configuration, space: Space) -> None:
        chosen.algorithm.check_space(space)

    def _room(self, chosen: Configuration) -> int:
        """The most codes that it can start from. A user's algorithm takes what it asks for."""
        return MAX_POPULATION if self._held is Written else chosen.algorithm.first_size

    def _operators(self) -> dict[str, Function]:
        """Users' functions by slot."""
        return {}

    def _schedules(self) -> dict[str, UsersSchedule]:
        values = vars(self) | self._given
        return {key: rate for key, rate in values.items() if type(rate) is UsersSchedule}

    def _stamp(self) -> object:
        """Changes whenever a setup would: compiled code freezes the globals that it reads."""
        if self._held is Written and is_compiled(type(self).evolve):
            return Snapshot(*reach(type(self))[0].values()).digest
        return [
            Snapshot(unwrap(function)).digest if is_compiled(function) else None
            for function in self._operators().values()
        ]

    def _game_keys(self) -> tuple[str, ...]:
        keys = (key for rules in self._rules[1:] for key in rules.model_fields)
        return tuple(key for key in keys if key != "patience")

    def _shown(self, values: Mapping[str, Any]) -> dict[str, Any]:
        """Settled values as JSON."""
        shown = {key: plain_value(values.get(key)) for key in self.describe()}
        shown |= self.model_dump(
            mode="json", include=set(type(self).model_fields), exclude_none=True
        )
        for key, function in self.users_functions().items():
            shown[key] = f"{describe_function(function)} {fingerprint(function)}"
        return shown
