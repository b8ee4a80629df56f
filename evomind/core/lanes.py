"""Instructions for kernels that work on many bytes at once.

Codes are short and populations small, and Numba's own vectorizer gives up on such loops. `Lanes`
are 32 bytes in a register; LLVM maps them onto whatever vectors the CPU has, with equal results.
Each function's body is its meaning, which runs as it stands under NUMBA_DISABLE_JIT.
"""

import sys
from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
import numpy as np
from llvmlite import ir
from numba.core import cgutils
from numba.extending import intrinsic, models, register_model

from evomind.core.arrays import Bytes
from evomind.core.jit import array_at, kernel_part, twin_of

Function = TypeVar("Function", bound=Callable[..., Any])
Lanes = Bytes

LANES = 32

_BYTE = ir.IntType(8)
_VECTOR = ir.VectorType(_BYTE, LANES)


class _LanesType(numba.types.Type):  # type: ignore[misc]
    """What Numba calls the values that live in a vector register."""


register_model(_LanesType)(lambda owner, kind: models.PrimitiveModel(owner, kind, _VECTOR))
_LANES_TYPE = _LanesType("Lanes")


class _Emitter:
    """Writes the LLVM code of one instruction."""

    def __init__(self, context: Any, builder: Any) -> None:
        self.context, self.builder = context, builder

    def pointer(self, table: Any, row: Any, place: Any, width: int) -> Any:
        """To `width` bytes of a row. Under NUMBA_BOUNDSCHECK, the last of them is checked."""
        context, builder, kind = self.context, self.builder, numba.uint8[:, ::1]
        array, checked = (
            context.make_array(kind)(context, builder, table),
            context.enable_boundscheck,
        )
        last = [row, builder.add(place, place.type(width - 1))]
        cgutils.get_item_pointer(context, builder, kind, array, last, boundscheck=checked)
        first = cgutils.get_item_pointer(context, builder, kind, array, [row, place])
        return builder.bitcast(first, ir.VectorType(_BYTE, width).as_pointer())

    def load(self, table: Any, row: Any) -> Any:
        return self.builder.load(self.pointer(table, row, row.type(0), LANES), align=1)

    def store(self, table: Any, row: Any, lanes: Any) -> None:
        self.builder.store(lanes, self.pointer(table, row, row.type(0), LANES), align=1)

    def load_fourths(self, table: Any, row: Any, place: Any) -> Any:
        builder = self.builder
        fours = ir.VectorType(ir.IntType(32), LANES)
        start = builder.bitcast(
            self.pointer(table, row, row.type(0), 4 * LANES), fours.as_pointer()
        )
        place = place if sys.byteorder == "little" else builder.sub(place.type(3), place)
        bits = builder.trunc(builder.mul(place, place.type(8)), ir.IntType(32))
        return builder.trunc(builder.lshr(builder.load(start, align=1), self.splat(bits)), _VECTOR)

    def splat(self, value: Any) -> Any:
        blank = ir.VectorType(value.type, LANES)(None)
        first = self.builder.insert_element(blank, value, ir.IntType(32)(0))
        return self.builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), LANES)(None))

    def compare(self, test: str, one: Any, other: Any) -> Any:
        return self.builder.zext(self.builder.icmp_signed(test, one, other), _VECTOR)

    def apart(self, one: Any, other: Any) -> Any:
        builder = self.builder
        above = builder.icmp_signed(">", one, other)
        return builder.select(above, builder.sub(one, other), builder.sub(other, one))

    def read_four(self, table: Any, row: Any, place: Any) -> Any:
        four = self.builder.load(self.pointer(table, row, place, 4), align=1)
        return self.builder.zext(self.builder.bitcast(four, ir.IntType(32)), ir.IntType(64))

    def write_four(self, table: Any, row: Any, place: Any, word: Any) -> None:
        four = self.builder.bitcast(
            self.builder.trunc(word, ir.IntType(32)), ir.VectorType(_BYTE, 4)
        )
        self.builder.store(four, self.pointer(table, row, place, 4), align=1)

    def move(self, target: Any, row: Any, source: Any, origin: Any, place: Any) -> None:
        piece = self.builder.load(self.pointer(source, origin, place, 16), align=1)
        self.builder.store(piece, self.pointer(target, row, place, 16), align=1)


def _instruction(signature: Any, emit: Callable[..., Any]) -> Callable[[Function], Function]:
    """In kernels, replace the decorated function by what `emit(emitter, *arguments)` writes."""

    def generate(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        return emit(_Emitter(context, builder), *cgutils.unpack_tuple(builder, arguments[0]))

    def define(_: object, *arguments: Any) -> tuple[Any, Callable[..., Any]]:
        return signature.return_type(numba.types.StarArgTuple.from_types(signature.args)), generate

    def decorate(plain: Function) -> Function:
        return plain if numba.config.DISABLE_JIT else cast(Function, intrinsic(define))

    return decorate


_TABLE, _INDEX = numba.uint8[:, ::1], numba.int64
_BINARY = _LANES_TYPE(_LANES_TYPE, _LANES_TYPE)


@_instruction(_LANES_TYPE(_TABLE, _INDEX), _Emitter.load)
def load(table: Bytes, row: int) -> Lanes:
    """The first `LANES` bytes of a row."""
    return np.array(table[row, :LANES])


@_instruction(_LANES_TYPE(_TABLE, _INDEX, _INDEX), _Emitter.load_fourths)
def load_fourths(table: Bytes, row: int, place: int) -> Lanes:
    """Every fourth byte from `place` on, of a row of `4 * LANES` bytes."""
    return np.array(table[row, place::4])


@_instruction(numba.void(_TABLE, _INDEX, _LANES_TYPE), _Emitter.store)
def store(table: Bytes, row: int, lanes: Lanes) -> None:
    """Overwrite the first `LANES` bytes of a row."""
    table[row, :LANES] = lanes


@_instruction(_LANES_TYPE(numba.uint8), _Emitter.splat)
def spread(byte: int) -> Lanes:
    """The same number in every lane."""
    return np.full(LANES, byte, np.uint8)


@_instruction(_BINARY, lambda emitter, one, other: emitter.builder.add(one, other))
def plus(one: Lanes, other: Lanes) -> Lanes:
    """The sums, modulo 256."""
    return one + other


@_instruction(_BINARY, lambda emitter, one, other: emitter.compare("==", one, other))
def equal(one: Lanes, other: Lanes) -> Lanes:
    """1 where the lanes are equal, and 0 elsewhere."""
    return np.asarray(one == other, np.uint8)


@_instruction(_BINARY, lambda emitter, one, other: emitter.compare(">", one, other))
def above(one: Lanes, other: Lanes) -> Lanes:
    """1 where the first is greater, and 0 elsewhere. Both are below 128."""
    return np.asarray(one > other, np.uint8)


@_instruction(_BINARY, _Emitter.apart)
def apart(one: Lanes, other: Lanes) -> Lanes:
    """The absolute differences. Both are below 128."""
    return np.maximum(one, other) - np.minimum(one, other)


@_instruction(_INDEX(_TABLE, _INDEX, _INDEX), _Emitter.read_four)
def read_four(table: Bytes, row: int, place: int) -> int:
    """Four bytes of a row, packed into a number in the machine's own order."""
    return int(table[row, place : place + 4].view(np.uint32)[0])


@_instruction(numba.void(_TABLE, _INDEX, _INDEX, _INDEX), _Emitter.write_four)
def write_four(table: Bytes, row: int, place: int, packed: int) -> None:
    """Overwrite four bytes of a row with a number that `read_four` would give."""
    table[row, place : place + 4].view(np.uint32)[0] = packed


@_instruction(numba.void(_TABLE, _INDEX, _TABLE, _INDEX, _INDEX), _Emitter.move)
def _move_sixteen(target: Bytes, row: int, source: Bytes, origin: int, place: int) -> None:
    target[row, place : place + 16] = source[origin, place : place + 16]


def _define_as_bytes(_: object, table: Any) -> tuple[Any, Callable[..., Any]]:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        wide = context.make_array(table)(context, builder, arguments[0])
        rows, length = cgutils.unpack_tuple(builder, wide.shape)
        width = builder.mul(length, length.type(table.dtype.bitwidth // 8))
        return array_at(context, builder, _TABLE, wide.data, [rows, width])

    assert table.layout == "C"
    return _TABLE(table), generate


#: The bytes of each row of a matrix, for as long as the matrix lives.
as_bytes: Callable[[Any], Bytes] = (
    (lambda table: table.view(np.uint8))
    if numba.config.DISABLE_JIT
    else intrinsic(_define_as_bytes)
)


@kernel_part
def copy_row(target: Any, row: int, source: Any, origin: int) -> None:
    """`target[row] = source[origin]`, in a few wide moves of which the last two may overlap."""
    target, source = as_bytes(target), as_bytes(source)
    length = source.shape[1]
    if 4 <= length <= 8:
        write_four(target, row, 0, read_four(source, origin, 0))
        write_four(target, row, length - 4, read_four(source, origin, length - 4))
    elif length >= 16:
        for place in range(0, length, 16):
            _move_sixteen(target, row, source, origin, min(place, length - 16))
    elif length > 8:
        for place in (0, 4, length - 8, length - 4):
            write_four(target, row, place, read_four(source, origin, place))
    else:
        for place in (0, length // 2, length - 1):
            target[row, place] = source[origin, place]


def copy_rows(target: Any, source: Any) -> None:
    """Overwrite the first rows of an array. Both are contiguous, of one type, and may overlap."""
    target[: len(source)] = source


@twin_of(copy_rows)
def _copy_rows(target: Any, source: Any) -> None:
    """Numba would copy the slice first, and takes seconds to compile that."""
    _memmove(target, source, source.size * source.itemsize)


@intrinsic  # type: ignore[untyped-decorator]
def _memmove(_: object, target: Any, source: Any, size: Any) -> Any:
    def generate(context: Any, builder: Any, call: Any, values: Any) -> None:
        to, of = (context.make_array(call.args[n])(context, builder, values[n]) for n in (0, 1))
        cgutils.raw_memmove(builder, to.data, of.data, values[2], 1)

    assert (target.dtype, target.layout, source.layout) == (source.dtype, "C", "C")
    return numba.void(target, source, size), generate
