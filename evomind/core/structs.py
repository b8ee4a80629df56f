"""Structs: objects whose fields Python and kernels share, with nothing copied between them.

A field holds a number, a contiguous array, another struct or a pinned value. Kernels may set the
numbers. Python may put another array in a field, if it has the same type and dimensions.
"""

import ctypes
import functools
import hashlib
import inspect
import numbers
from collections.abc import Mapping
from typing import Any, ClassVar, NamedTuple, TypeVar

import numba
import numpy as np
from llvmlite import ir
from numba.core import cgutils, types
from numba.core.imputils import lower_setattr_generic
from numba.experimental import structref
from numba.extending import NativeValue, box, models, register_model, typeof_impl, unbox

from evomind.core.jit import array_at, kernel, module_key
from evomind.core.members import LINKS, KernelMethod, ObjectType, classes

Class = TypeVar("Class", bound=type)

_NUMBERS: dict[Any, Any] = {bool: ctypes.c_bool, int: ctypes.c_int64, float: ctypes.c_double}
#: An array and a ctypes object both have the address of their data right after Python's header.
_DATA = object.__basicsize__
_SHAPE = _DATA + 16
_ADDRESS_OF = "_address_of_"
_NOTHING = ()
_POINTER = cgutils.voidptr_t


class Struct(ctypes.Structure):
    """The base of structs. A subclass declares its fields by annotations, under `@struct`."""

    _fields_ = (("_identity", ctypes.c_int64), ("_links", ctypes.c_int64 * (2 * LINKS)))

    #: Set by a base whose subclasses kernels cannot tell apart. They see its kernel methods.
    interface: ClassVar[bool] = False

    def __init__(self, **fields: Any) -> None:
        super().__init__(id(self), **fields)

    @functools.cached_property
    def numba_type(self) -> "StructType":
        """It follows from the types of the values in the fields."""
        cls, fields = type(self), {}
        for base in reversed(cls.__mro__[: cls.__mro__.index(Struct)]):
            for name, _ in vars(base).get("_fields_", ()):
                shown = name.removeprefix(_ADDRESS_OF)
                fields[shown] = _field(getattr(self, shown), getattr(cls, name).offset)
        return StructType(cls, fields)

    def link(self, place: int, key: int, name: str, arguments: tuple[Any, ...]) -> None:
        """Compile or load a kernel method, and leave its address for the kernel that asked."""
        overrides = (vars(base).get(name) for base in type(self).__mro__)
        method = next(each for each in overrides if isinstance(each, KernelMethod))
        compiled = method.compile(self.numba_type, *arguments)
        address = compiled.library.get_pointer_to_function(compiled.fndesc.llvm_func_name)
        self._links[2 * place : 2 * place + 2] = key, address


class _Reference:
    """A field that is no number. Python reads the attribute, and kernels follow its address."""

    def __init__(self, name: str) -> None:
        self._name, self._field = name, _ADDRESS_OF + name

    def __set__(self, holder: Struct, value: object) -> None:
        holder.__dict__[self._name] = value
        setattr(holder, self._field, id(value))


def struct(cls: Class) -> Class:
    """Lay out the annotated fields of a subclass of `Struct`."""
    fields = []
    for name, kind in inspect.get_annotations(cls).items():
        if kind not in _NUMBERS:
            setattr(cls, name, _Reference(name))
            name, kind = _ADDRESS_OF + name, int
        fields.append((name, _NUMBERS[kind]))
    setattr(cls, "_fields_", fields)  # noqa: B010
    return cls


def bind(subject: object, fields: Mapping[str, Any], **members: Any) -> Any:
    """Frozen settings as a struct with some fields, their class's methods and any other members."""
    layout = tuple((name, _number_type(value)) for name, value in fields.items())
    bound = _bound_class(type(subject).__mro__, layout, tuple(members.items()))(**fields)
    bound.subject = subject
    return bound


def _number_type(value: object) -> type:
    kinds = {bool: bool, numbers.Integral: int, numbers.Real: float}
    return next((kinds[kind] for kind in kinds if isinstance(value, kind)), object)


@functools.lru_cache(maxsize=1024)
def _bound_class(bases: tuple[type, ...], layout: Any, members: Any) -> Any:
    namespace = {"__annotations__": dict(layout), "__module__": bases[0].__module__}
    return struct(type(bases[0].__qualname__, (_mirror(bases),), namespace | dict(members)))


@functools.lru_cache(maxsize=1024)
def _mirror(bases: tuple[type, ...]) -> type:
    """A chain of structs with the methods of a chain of classes. One may be an interface."""
    cls = bases[0]
    if cls.__module__ in ("builtins", "evomind.core.settings"):
        return Struct
    members: dict[str, Any] = {
        name: member
        for name, member in vars(cls).items()
        if isinstance(member, property | KernelMethod) or inspect.isfunction(member)
        if name == "__call__" or not name.startswith(("__", "model_"))
    }
    members |= {"interface": vars(cls).get("interface", False), "__module__": cls.__module__}
    return type(cls.__qualname__, (_mirror(bases[1:]),), members)


@structref.register
class _BoxType(types.StructRef):  # type: ignore[misc]
    pass


class _Box(structref.StructRefProxy):  # type: ignore[misc]
    pass


structref.define_proxy(_Box, _BoxType, ["value"])


@kernel
def _boxed(value: object) -> Any:
    return _Box(value)


class Pinned(ctypes.c_void_p):
    """Any value that Numba knows, in Numba's own form. Without a value, only the type is set."""

    def __init__(self, kind: Any) -> None:
        self.kind = kind

    def pin(self, value: object) -> "Pinned":
        """Hold this value, which has the type, from now on."""
        self._box = (
            None if value is _NOTHING else _boxed(value)
        )  # nothing is read of an empty tuple
        self.value = self._box._meminfo.data if self._box else id(self)
        return self


class _Field(NamedTuple):
    kind: Any
    offset: int
    form: str


def _field(value: Any, offset: int) -> _Field:
    if isinstance(value, Pinned):
        return _Field(value.kind, offset, "pinned")
    if isinstance(value, Struct):
        bases = (base for base in type(value).__mro__ if vars(base).get("interface"))
        base = next(bases, None)
        return _Field(StructType(base, {}) if base else value.numba_type, offset, "struct")
    if isinstance(value, np.ndarray):
        assert value.flags.c_contiguous
        return _Field(types.Array(numba.from_dtype(value.dtype), value.ndim, "C"), offset, "array")
    return _Field(
        {bool: types.boolean, int: types.int64, float: types.float64}[type(value)], offset, ""
    )


class StructType(ObjectType):
    """In a kernel, a struct is the address of its fields."""

    def __init__(self, cls: type, fields: dict[str, _Field]) -> None:
        self.fields = fields
        # A kernel folds in the methods of its structs, whose modules its own may not import.
        code = f"{module_key(cls.__module__)} {getattr(cls, 'digest', '')}"
        whole = f"{cls.__module__} {cls.__qualname__} {code} {fields}"
        self.owner = f"{cls.__name__}_{hashlib.sha256(whole.encode()).hexdigest()[:12]}"
        classes[self.owner] = cls
        super().__init__(self.owner)

    def field_type(self, name: str) -> Any:
        return self.fields[name].kind if name in self.fields else None

    def read_field(self, context: Any, builder: Any, value: Any, name: str) -> Any:
        kind, offset, form = self.fields[name]
        if not form:
            return context.unpack_value(builder, kind, _at(context, builder, value, offset, kind))
        holder = _follow(builder, value, offset)
        data = data_of(builder, holder)
        if form == "array":
            return array_at(context, builder, kind, data, shape_of(builder, holder, kind.ndim))
        if form == "pinned":
            place = _at(context, builder, _follow(builder, data, 0), 0, kind)
            return context.unpack_value(builder, kind, place)
        return data


def data_of(builder: Any, holder: Any) -> Any:
    """For intrinsics: the data of a Python array or struct."""
    return _follow(builder, holder, _DATA)


def shape_of(builder: Any, holder: Any, dimensions: int) -> list[Any]:
    """For intrinsics: the shape of a Python array."""
    sizes = builder.bitcast(_follow(builder, holder, _SHAPE), cgutils.intp_t.as_pointer())
    return [builder.load(builder.gep(sizes, [cgutils.intp_t(axis)])) for axis in range(dimensions)]


def _follow(builder: Any, start: Any, offset: int) -> Any:
    place = builder.gep(builder.bitcast(start, _POINTER), [ir.IntType(64)(offset)])
    return builder.load(builder.bitcast(place, _POINTER.as_pointer()))


def _at(context: Any, builder: Any, start: Any, offset: int, kind: Any) -> Any:
    place = builder.gep(start, [ir.IntType(64)(offset)])
    return builder.bitcast(place, context.get_data_type(kind).as_pointer())


@lower_setattr_generic(StructType)  # type: ignore[untyped-decorator]
def _set_field(context: Any, builder: Any, call: Any, values: Any, name: str) -> None:
    kind, offset, form = call.args[0].fields[name]
    if form:
        raise numba.TypingError(f"{name} cannot be set in compiled code")
    value = context.cast(builder, values[1], call.args[1], kind)
    context.pack_value(builder, kind, value, _at(context, builder, values[0], offset, kind))


def _box_struct(_: StructType, value: Any, boxing: Any) -> Any:
    holder = _follow(boxing.builder, value, 0)
    boxing.pyapi.incref(holder)
    return holder


register_model(StructType)(models.OpaqueModel)
typeof_impl.register(Struct)(lambda value, _: value.numba_type)
box(StructType)(_box_struct)
unbox(StructType)(lambda _, holder, unboxing: NativeValue(data_of(unboxing.builder, holder)))
