"""The base of algorithms that breed with exchangeable operators, ours or a user's."""

import functools
from collections.abc import Iterator, Mapping
from typing import Any, ClassVar, Self

from deap.base import Toolbox
from pydantic import ValidationInfo, field_validator

from evomind.core.errors import InputError, unknown
from evomind.core.fingerprint import fingerprint
from evomind.core.import_paths import Function, describe_function, import_function, unwrap
from evomind.core.settings import Key, declared_defaults
from evomind.core.signatures import argument_keys
from evomind.evolution.algorithm import Heuristic
from evomind.evolution.deap.adapter import adapt, count_arguments, takes_populations
from evomind.evolution.deap.individuals import make_individuals, makers
from evomind.evolution.deap.stock import check_stock
from evomind.evolution.guests import blaming
from evomind.evolution.operators.catalog import BUILT_IN, Catalog
from evomind.evolution.search import Search
from evomind.evolution.space import Space
from evomind.evolution.toolbox import Slots, StandIn, decorates_built_in, operators_in, slot_keys

_BREEDING = {slot: BUILT_IN[slot] for slot in ("select", "mate", "mutate")}
_MISNOMERS = {
    "selection": "select",
    "crossover": "mate",
    "mutation": "mutate",
    "fitness": "evaluate",
    "replacement": "replace",
}
_BreedingKeys: Any = slot_keys(_BREEDING)


class Breeder(_BreedingKeys, Heuristic):  # type: ignore[misc]
    """An algorithm with the slots of its `catalog`. Their operators' keys are its keys too."""

    catalog: ClassVar[Catalog] = _BREEDING

    @field_validator(
        "select", "mate", "mutate", "evaluate", "replace", mode="before", check_fields=False
    )
    @classmethod
    def _known_operator(cls, text: object, field: ValidationInfo) -> object:
        if callable(text):
            raise InputError(f"give a function with toolbox.register({field.field_name!r}, ...)")
        if not isinstance(text, str):
            return text
        if ":" in text:
            import_function("operator", text)
            return text
        name, named = text.strip().lower().replace("_", "-"), cls.catalog[str(field.field_name)]
        if name not in named:
            raise unknown(f"{field.field_name} operator", text, [*named, "package.module:function"])
        return name

    @functools.cached_property
    def toolbox(self) -> Toolbox:
        """A DEAP toolbox. Whatever you register in one of its slots is used from then on."""
        toolbox, imported = Toolbox(), self._imported()
        for slot in self.catalog:
            toolbox.register(slot, imported.get(slot, StandIn(slot)))
        return toolbox

    @classmethod
    def operator_defaults(cls) -> dict[str, Any]:
        """Each slot's first operator, and the defaults that the operators declare."""
        slots = {slot: next(iter(named)) for slot, named in cls.catalog.items()}
        return slots | declared_defaults(operators_in(cls.catalog))

    def defaults(self, space: Space) -> dict[str, Any]:
        return self.operator_defaults() | {"mutation": 1 / space.length, "crossover": 0.6}

    def slots(self, search: Search) -> Slots:
        """The operators for `search`, which from now on is steered by any fitness of the user's."""
        search.built_ins, adapted, slots = self._equipment
        search.steer = adapted.get("evaluate")
        if "evaluate" in adapted or "replace" in adapted:
            search.true_to_fitness = False
        if (maker := self._maker()) and search.seeds is None:
            with blaming(lambda: f"the registered {maker[0]}"):
                search.seeds = search.space.checked(make_individuals(self.toolbox, self.size))
        return slots

    def check_space(self, space: Space) -> None:
        super().check_space(space)
        for operator in self._users_operators().values():
            check_stock(operator, space)
        self._equipment  # noqa: B018  (making it checks the user's operators)
        for misnomer, slot in _MISNOMERS.items():
            if hasattr(vars(self).get("toolbox"), misnomer):
                raise InputError(f"the toolbox has no slot {misnomer!r}; register it as {slot!r}")

    def idle(self) -> Mapping[str, str]:
        idle, users = dict[str, str](), self._users_operators()
        for slot, named in self.catalog.items():
            operator, user = self._operators[slot], users.get(slot)
            read, shown = set(operator.describe()), operator.name
            if user and not decorates_built_in(slot, user):
                read = {"crossover"} if slot == "mate" and not takes_populations(user) else set()
                shown = describe_function(user)
            unread = declared_defaults(named.values()).keys() - read
            idle |= {key: f"with {cause}" for key, cause in operator.idle()}
            idle |= dict.fromkeys(unread, f"with {slot}={shown}")
        return idle

    def doubts(self, space: Space) -> Iterator[str]:
        for name, usual in vars(Toolbox()).items():
            if unwrap(getattr(vars(self).get("toolbox"), name, usual)) is not unwrap(usual):
                yield f"the registered {name} is not used; DeapAlgorithm runs a whole toolbox"
        rates = self.mutation, self.swap, self.inversion
        if rates == (0, 0, 0) and self.stagnation == 0 and "mutate" not in self._users_operators():
            yield (
                "nothing mutates and nothing restarts, so the search cannot progress once its "
                "codes are alike; raise mutation, or set stagnation"
            )

    def why_no_text(self) -> str | None:
        """Why no text can stand for these settings, or None if one can."""
        return f"its {maker[0]} is registered in Python" if (maker := self._maker()) else None

    def users_functions(self) -> dict[str, Function]:
        first = {"first": maker[1]} if (maker := self._maker()) else {}
        return super().users_functions() | self._users_operators() | first

    def spelled(self) -> dict[str, Any]:
        registered = self._registered()
        described = {slot: describe_function(registered[slot]) for slot in registered}
        spelled = self.changed() | described
        first = {"first": f"{maker[0]}#{fingerprint(maker[1])}"} if (maker := self._maker()) else {}
        return {key: spelled[key] for key in self.describe() if key in spelled} | first

    def with_settings(self, **changes: Any) -> Self:
        copy = super().with_settings(**changes)
        for slot, operator in self._registered().items():
            if slot not in changes:
                setattr(copy.toolbox, slot, operator)
        for name, maker in makers(vars(self).get("toolbox")).items():
            setattr(copy.toolbox, name, maker)
        return copy

    def inner_keys(self) -> dict[str, Key]:
        return super().inner_keys() | {
            key.name: key
            for slot, operator in self._users_operators().items()
            for key in argument_keys(slot, operator, skip=count_arguments(slot, operator))
        }

    def with_inner(self, key: str, parameters: Mapping[str, Any]) -> Self:
        if key not in self.catalog:
            return super().with_inner(key, parameters)
        operator = functools.partial(self._users_operators()[key], **parameters)
        if key not in self._registered():
            return self.with_settings(**{key: describe_function(operator)})
        copy = self.with_settings()
        setattr(copy.toolbox, key, operator)
        return copy

    @functools.cached_property
    def _operators(self) -> dict[str, Any]:
        """Each slot's built-in operator, made from the settled keys."""
        return {
            slot: named.get(getattr(self, slot), next(iter(named.values()))).pick(vars(self))
            for slot, named in self.catalog.items()
        }

    @functools.cached_property
    def _equipment(self) -> tuple[dict[str, Function], dict[str, Function], Slots]:
        """The built-in functions, the user's as they are adapted, and the slots that result."""
        operators, users = self._operators, self._users_operators()
        built_ins = {slot: operator.apply for slot, operator in operators.items()}
        adapted = {slot: adapt(slot, users[slot], operators["mate"].crossover) for slot in users}
        chosen: dict[str, Any] = {"replace": None} | built_ins | adapted
        children = len  # a replacement of the user's gets a child for every place
        if "replace" in operators and not self.replaces_alone():
            children = operators["replace"].children
        steps = chosen["select"], chosen["mate"], chosen["mutate"], chosen["replace"]
        return built_ins, adapted, Slots(*steps, children, operators["mutate"].mutation.learn)

    def replaces_alone(self) -> bool:
        """Whether a replacement of the user's stands in place of ours, and not just around it."""
        replace = self._users_operators().get("replace")
        return replace is not None and not decorates_built_in("replace", replace)

    def _maker(self) -> tuple[str, Function] | None:
        """The registered function that makes the first population, and its name."""
        return next(iter(makers(vars(self).get("toolbox")).items()), None)

    def _users_operators(self) -> dict[str, Function]:
        return self._imported() | self._registered()

    def _imported(self) -> dict[str, Function]:
        texts = {slot: getattr(self, slot) or "" for slot in self.catalog}
        return {slot: import_function("operator", t) for slot, t in texts.items() if ":" in t}

    def _registered(self) -> dict[str, Function]:
        if "toolbox" not in vars(self):
            return {}
        registered, imported = {}, self._imported()
        for slot in self.catalog:
            if (operator := getattr(self.toolbox, slot, None)) is None:
                raise InputError(f"the toolbox has no {slot} operator; register one")
            if slot in imported:
                untouched = describe_function(operator) == describe_function(imported[slot])
            else:
                untouched = unwrap(operator) == StandIn(slot)
            if not untouched:
                registered[slot] = operator
        return registered
