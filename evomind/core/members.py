"""How kernels reach the methods and properties of our objects.

A plain method is folded into the kernel that calls it, and runs as Python where Python does. A
`kernel_method` is compiled on its own and called by address, so that its callers are compiled once
for all its overrides. A `python_method` always runs in Python.
"""

import functools
import inspect
import zlib
from collections.abc import Callable
from typing import Any, cast

import numba
from llvmlite import ir
from numba.core import cgutils, types
from numba.core.imputils import lower_builtin, lower_getattr_generic
from numba.core.typing.templates import AttributeTemplate, infer_getattr, signature
from numba.extending import register_model

from evomind.core.jit import FOLDED, Function, dispatcher_of

#: A struct starts with the address of its Python object, and a key and an address for each link.
LINKS = 6

#: By name, since Numba's cache would pickle a class that a type held.
classes: dict[str, type] = {}

_RESULTS = {None: types.void, int: types.int64, float: types.float64, bool: types.boolean}
_WORD = ir.IntType(64)


class KernelMethod:
    """A method that runs compiled, whoever calls it. It gives a number or nothing."""

    def __init__(self, function: Callable[..., Any], digest: str = "", **options: object) -> None:
        self.function, self.digest = function, digest
        self._dispatcher: Any = dispatcher_of(function, digest, **options)
        self.result = _RESULTS[function.__annotations__["return"]]

    def compile(self, *arguments: Any) -> Any:
        """Numba's result for arguments of these types."""
        self._dispatcher.compile(self.result(*arguments))
        return self._dispatcher.overloads[arguments]

    def __set_name__(self, _: type, name: str) -> None:
        self._attribute = name

    def __get__(self, struct: Any, _: object = None) -> Any:
        if struct is None:
            return self
        if numba.config.DISABLE_JIT:
            return functools.partial(self.function, struct)

        def call_first(*arguments: Any) -> Any:
            # A struct serves one search, so the types stay, and Numba need not look at them again.
            entry = self.compile(*map(numba.typeof, (struct, *arguments))).entry_point
            vars(struct)[self._attribute] = call = functools.partial(entry, struct)
            return call(*arguments)

        return call_first


def kernel_method(function: Function) -> Function:
    """Mark a `KernelMethod` that allocates nothing."""
    return cast(Function, KernelMethod(function, _nrt=False))


def allocating_method(function: Function) -> Function:
    """Mark a `KernelMethod` that makes arrays or populations."""
    return cast(Function, KernelMethod(function))


def python_method(function: Function) -> Function:
    """Mark a method that kernels call back. It takes structs and numbers, and gives a number."""
    vars(function)["result"] = _RESULTS[function.__annotations__["return"]]
    return function


def lean(function: Function) -> Function:
    """Mark a plain method that neither allocates nor returns arrays, like a `lean_kernel`."""
    vars(function)["options"] = {"_nrt": False}
    return function


class ObjectType(types.Callable):  # type: ignore[misc]
    """Numba's type of an object whose methods are those of a Python class."""

    owner: str  #: the class's name in `classes`

    def member(self, name: str) -> Any:
        """What the class holds under a name, or None."""
        return inspect.getattr_static(classes[self.owner], name, None)

    def field_type(self, name: str) -> Any:
        """The type of a field, or None if there is no such field."""
        return None

    def read_field(self, context: Any, builder: Any, value: Any, name: str) -> Any:
        """Write the instructions that load a field."""
        raise NotImplementedError

    def get_call_type(self, context: Any, arguments: Any, keywords: Any) -> Any:
        return _MethodType(self, "__call__").get_call_type(context, arguments, keywords)

    def get_call_signatures(self) -> Any:
        return (), True

    def get_impl_key(self, _: object) -> Any:
        return _call_method


class _MethodType(ObjectType):
    """An object together with the name of one of its methods."""

    def __init__(self, receiver: ObjectType, method: str) -> None:
        self.receiver, self.method = receiver, method
        super().__init__(f"{receiver}.{method}")

    def member(self, name: str) -> Any:
        return None

    def get_call_type(self, context: Any, arguments: Any, keywords: Any) -> Any:
        member, arguments = self.receiver.member(self.method), map(types.unliteral, arguments)
        if hasattr(member, "result"):
            return signature(member.result, *arguments, recvr=self)
        keywords = {name: types.unliteral(kind) for name, kind in keywords.items()}
        whole = _folded(context, member).get_call_type(
            context, (self.receiver, *arguments), keywords
        )
        names = whole.pysig.replace(parameters=list(whole.pysig.parameters.values())[1:])
        return signature(whole.return_type, *whole.args[1:], recvr=self).replace(pysig=names)


register_model(_MethodType)(lambda models, kind: models[kind.receiver])


@functools.cache
def _folded(context: Any, function: Any) -> Any:
    """The type of a plain method, or of an intrinsic that stands for one."""
    if inspect.isfunction(function):
        function = dispatcher_of(function, **FOLDED, **getattr(function, "options", {}))
    _kept.append(function)
    context.refresh()
    return context.resolve_value_type(function)


_kept: list[object] = []  # Numba's types hold their functions only weakly


@infer_getattr
class _Members(AttributeTemplate):  # type: ignore[misc]
    key = ObjectType

    def generic_resolve(self, kind: ObjectType, name: str) -> Any:
        if (field := kind.field_type(name)) is not None:
            return field
        if isinstance(member := kind.member(name), property):
            getter = _folded(self.context, member.fget)
            return getter.get_call_type(self.context, (kind,), {}).return_type
        is_method = callable(member) or isinstance(member, KernelMethod)
        return _MethodType(kind, name) if is_method else None


@lower_getattr_generic(ObjectType)  # type: ignore[untyped-decorator]
def _get_member(context: Any, builder: Any, kind: ObjectType, value: Any, name: str) -> Any:
    if (result := kind.field_type(name)) is not None:
        value = kind.read_field(context, builder, value, name)
    elif isinstance(member := kind.member(name), property):
        return _call_folded(context, builder, member.fget, (kind,), [value])
    if context.enable_nrt:
        context.nrt.incref(builder, result or kind, value)
    return value


def _call_method(context: Any, builder: Any, call: Any, values: Any) -> Any:
    method = call.args[0]
    kinds, member = (method.receiver, *call.args[1:]), method.receiver.member(method.method)
    if isinstance(member, KernelMethod):
        return _call_linked(context, builder, method.method, member.result, kinds, values)
    if hasattr(member, "result"):
        return _call_python(context, builder, method.method, member.result, kinds, values)
    return _call_folded(context, builder, member, kinds, values)


lower_builtin(_call_method, types.VarArg(types.Any))(_call_method)


def _call_folded(context: Any, builder: Any, function: Any, kinds: Any, values: Any) -> Any:
    typing = context.typing_context
    callee = _folded(typing, function)
    if isinstance(callee, types.Dispatcher):  # the types are already those of its parameters
        callee.dispatcher.compile(kinds)
        return context.get_function(callee, callee.dispatcher.overloads[kinds].signature)(
            builder, values
        )
    return context.get_function(callee, callee.get_call_type(typing, kinds, {}))(builder, values)


def _call_linked(
    context: Any, builder: Any, name: str, result: Any, kinds: Any, values: Any
) -> Any:
    """Call through the struct's table of links. Python fills a link in when it is first used."""
    place = _linked_names(classes[kinds[0].owner]).index(name)
    key = zlib.crc32(f"{name} {kinds[1:]}".encode()) + 1
    link = builder.gep(builder.bitcast(values[0], _WORD.as_pointer()), [_WORD(1 + 2 * place)])
    with cgutils.if_unlikely(builder, builder.icmp_signed("!=", builder.load(link), _WORD(key))):
        request = place, key, name, kinds[1:]
        _call_python(context, builder, "link", types.void, kinds[:1], values[:1], *request)
    convention = context.call_conv
    callee = builder.inttoptr(
        builder.load(builder.gep(link, [_WORD(1)])),
        convention.get_function_type(result, kinds).as_pointer(),
    )
    status, value = convention.call_function(builder, callee, result, kinds, values)
    with cgutils.if_unlikely(builder, status.is_error):
        convention.return_status_propagate(builder, status)
    return value


def _linked_names(cls: type) -> list[str]:
    """Those of a base class come first, so that its subclasses agree on their places."""
    members = (member for base in reversed(cls.__mro__) for member in vars(base).items())
    names = list(dict.fromkeys(name for name, each in members if isinstance(each, KernelMethod)))
    assert len(names) <= LINKS
    return names


def _call_python(
    context: Any, builder: Any, name: str, result: Any, kinds: Any, values: Any, *constants: object
) -> Any:
    python = context.get_python_api(builder)
    lock = python.gil_ensure()
    objects = [python.from_native_value(*pair) for pair in zip(kinds, values, strict=True)]
    objects += [python.unserialize(python.serialize_object(each)) for each in constants]
    answer = python.call_method(objects[0], name, objects[1:])
    for each in objects:
        python.decref(each)
    with cgutils.if_unlikely(builder, cgutils.is_null(builder, answer)):
        python.gil_release(lock)
        context.call_conv.return_exc(builder)
    value = python.to_native_value(result, answer).value
    python.decref(answer)
    python.gil_release(lock)
    return value
