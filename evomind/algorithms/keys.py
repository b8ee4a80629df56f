"""An algorithm and its operators as one flat set of keys, as in `ga:tournament=4`.

A key belongs to the part that declares it. Where two slots' operators declare one name,
`slot.key` says which is meant.
"""

import functools
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from evomind.algorithms.heuristic import Heuristic
from evomind.core.errors import InputError, unknown
from evomind.core.import_paths import Function, describe_function, import_function
from evomind.core.settings import Key
from evomind.operators.base import Operator
from evomind.operators.catalog import BUILT_IN
from evomind.operators.stand_ins import decorates_built_in
from evomind.operators.users import UsersOperator, takes_populations
from evomind.spaces.space import Space

Values = Mapping[str, Any]


@functools.cache
def slots_of(kind: type[Heuristic]) -> dict[str, Mapping[str, type[Operator]]]:
    """For each slot, the operators that can fill it, by name."""
    held = {name: field.annotation for name, field in kind.model_fields.items()}
    return {
        slot: {operator.name: operator} if hasattr(operator, "name") else BUILT_IN[operator.slot]
        for slot, operator in held.items()
        if isinstance(operator, type) and issubclass(operator, Operator)
    }


def open_slots(kind: type[Heuristic]) -> list[str]:
    """The slots that a key chooses for, and that take users' functions."""
    return [slot for slot, named in slots_of(kind).items() if named is BUILT_IN.get(slot)]


@functools.cache
def flat_keys(kind: type[Heuristic]) -> dict[str, Key]:
    """Every key of an algorithm, and of every operator that it can hold."""
    slots = slots_of(kind)
    keys = {name: key for name, key in kind.describe().items() if name not in slots}
    for slot, named in slots.items():
        is_open = slot in open_slots(kind)
        if is_open:
            keys[slot] = choice_key(slot, named)
        for name, key in _keys_in(named).items():
            keys.setdefault(name, replace(key, default=None) if is_open else key)
            if _is_shared(kind, name):
                keys[name] = replace(keys[name], span="")  # a study searches each slot's own
                keys[f"{slot}.{name}"] = replace(key, name=f"{slot}.{name}", default=None)
    return keys


def choice_key(slot: str, names: Any) -> Key:
    """The key that chooses a slot's operator."""
    return Key(slot, str, None, description=f"{', '.join(names)}, or package.module:function")


def qualified_keys(kind: type[Heuristic]) -> dict[str, Key]:
    """Every operator's key as `slot.key`."""
    return {
        f"{slot}.{name}": replace(key, name=f"{slot}.{name}")
        for slot, named in slots_of(kind).items()
        for name, key in _keys_in(named).items()
    }


def read_choice(slot: str, text: object, names: Any) -> str:
    """An operator's name or import path, as typed."""
    if callable(text):
        raise InputError(f"give a function with toolbox.register({slot!r}, ...)")
    if isinstance(text, str) and ":" in text:
        import_function("operator", text)
        return text
    if (name := str(text).strip().lower().replace("_", "-")) not in names:
        raise unknown(f"{slot} operator", text, [*names, "package.module:function"])
    return name


def read(kind: type[Heuristic], given: Values) -> dict[str, Any]:
    """Some flat keys' values, each validated by the part that owns it."""
    slots, values = slots_of(kind), {}
    own = kind(**{k: v for k, v in given.items() if k in kind.model_fields and k not in slots})
    for slot in open_slots(kind):
        if slot in given:
            values[slot] = read_choice(slot, given[slot], slots[slot])
    for name in (name for name in given if name not in slots):
        where, _, key = name.rpartition(".")
        owners = [
            operator
            for slot, named in slots.items()
            for operator in sorted(named.values(), key=lambda o: o.name != values.get(slot))
            if where in ("", slot) and key in operator.model_fields
        ]
        values[name] = getattr(
            own if name in kind.model_fields else owners[0](**{key: given[name]}), key
        )
    return values


def settle(kind: type[Heuristic], given: Values, usual: Values) -> dict[str, Any]:
    """The value of every flat key: as given, or else as is `usual`, or else as declared."""
    slots = slots_of(kind)
    values = {name: key.default for name, key in kind.describe().items() if name not in slots}
    values |= {slot: kind.model_fields[slot].default.name for slot in open_slots(kind)}
    values |= {name: usual[name] for name in usual if name in flat_keys(kind)} | dict(given)
    chosen = {slot: _chosen(kind, slot, values) for slot in slots}
    for name in given:
        readers = [slot for slot in slots if name in chosen[slot].model_fields]
        if len([slot for slot in readers if f"{slot}.{name}" not in given]) > 1:
            meant = " or ".join(f"{slot}.{name}" for slot in readers)
            raise InputError(f"{name} is a key of more than one operator here; write {meant}")
    for slot, named in slots.items():
        for name, key in (_keys_in(named) | dict(chosen[slot].describe())).items():
            if is_shared := _is_shared(kind, name):
                values.setdefault(f"{slot}.{name}", given.get(name, usual.get(f"{slot}.{name}")))
                if values[f"{slot}.{name}"] is None:
                    values[f"{slot}.{name}"] = usual.get(name, key.default)
            values.setdefault(name, None if is_shared else key.default)
    return values


def assemble(kind: type[Heuristic], values: Values, functions: Mapping[str, Function]) -> Heuristic:
    """The algorithm with these settled values, and with users' functions in some slots."""
    operators: dict[str, Any] = {}
    for slot in slots_of(kind):
        operator = _chosen(kind, slot, values)
        keys = {key: values.get(f"{slot}.{key}", values[key]) for key in operator.model_fields}
        operators[slot] = operator.pick(keys)
    algorithm = kind.pick({**values, **operators})
    users = {
        slot: UsersOperator(function=functions[slot], built_in=operators[slot])
        for slot in operators
        if slot in functions
    }
    return algorithm.model_copy(update=users)


def idle_keys(algorithm: Heuristic) -> Iterator[tuple[str, str]]:
    """The flat keys that nothing reads, each with the reason."""
    yield from algorithm.idle().items()
    read_keys, unread = set(type(algorithm).model_fields), {}
    for slot, named in slots_of(type(algorithm)).items():
        held = getattr(algorithm, slot)
        operator = getattr(held, "built_in", held)
        keys, shown = set(type(operator).model_fields), operator.name
        if held is not operator and not decorates_built_in(slot, held.function):
            is_pairwise = slot == "mate" and not takes_populations(held.function)
            keys, shown = {"crossover"} if is_pairwise else set(), describe_function(held.function)
        yield from ((key, f"with {cause}") for key, cause in operator.idle())
        read_keys |= keys | {f"{slot}.{key}" for key in keys}
        for key in _keys_in(named):
            unread[key] = unread[f"{slot}.{key}"] = f"with {slot}={shown}"
    yield from ((key, reason) for key, reason in unread.items() if key not in read_keys)


def foreign_keys(kind: type[Heuristic], space: Space) -> set[str]:
    """The flat keys that only operators for other spaces have."""
    own = set(kind.model_fields)
    for slot, named in slots_of(kind).items():
        keys = _keys_in({name: each for name, each in named.items() if each.suits(space)})
        own |= {*keys, *(f"{slot}.{key}" for key in keys)}
    return flat_keys(kind).keys() - own


def _chosen(kind: type[Heuristic], slot: str, values: Values) -> type[Operator]:
    """Under a user's function it is the default operator, which that may decorate."""
    default: type[Operator] = type(kind.model_fields[slot].default)
    return slots_of(kind)[slot].get(values.get(slot, ""), default)


@functools.cache
def _is_shared(kind: type[Heuristic], name: str) -> bool:
    return sum(name in _keys_in(named) for named in slots_of(kind).values()) > 1


def _keys_in(named: Mapping[str, type[Operator]]) -> dict[str, Key]:
    keys: dict[str, Key] = {}
    for operator in named.values():
        keys |= {name: key for name, key in operator.describe().items() if name not in keys}
    return keys
