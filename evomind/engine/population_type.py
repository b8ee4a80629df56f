"""A `Population` in kernels: one block of memory, which its arrays are views of."""

import math
from typing import Any

import numba
from numba.core import cgutils, types
from numba.core.imputils import lower_builtin
from numba.extending import (
    NativeValue,
    intrinsic,
    models,
    register_model,
    type_callable,
    typeof_impl,
    unbox,
)

from evomind.core.arrays import Genes, Integers
from evomind.core.jit import array_at, kernel_part
from evomind.core.lanes import copy_row, copy_rows
from evomind.core.members import ObjectType, classes
from evomind.core.structs import data_of, shape_of
from evomind.engine.population import Population, allocate
from evomind.engine.ranks import rank_rows

_ARRAYS = ("fitness", "origins", "objectives", "genes")


class PopulationType(ObjectType):
    """Numba's type of the populations of one kind of search, with genes of one type."""

    owner = "Population"

    def __init__(self, search: Any, gene: Any) -> None:
        self.search, self.gene = search, gene
        super().__init__(f"Population({search}, {gene})")

    def field_type(self, name: str) -> Any:
        return {
            "search": self.search,
            "genes": self.gene[:, ::1],
            "fitness": types.float64[::1],
            "objectives": types.float64[:, ::1],
            "origins": types.int64[::1],
        }.get(name)

    def read_field(self, context: Any, builder: Any, value: Any, name: str) -> Any:
        parts = cgutils.create_struct_proxy(self)(context, builder, value)
        if name == "search":
            return parts.search
        shape = [parts.count, *{"genes": [parts.length], "objectives": [parts.width]}.get(name, [])]
        kind = self.field_type(name)
        return array_at(context, builder, kind, getattr(parts, name), shape, parts.block)


@register_model(PopulationType)
class _Model(models.StructModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: PopulationType) -> None:
        members = [("block", types.MemInfoPointer(types.uint8)), ("search", kind.search)]
        members += [(name, types.voidptr) for name in _ARRAYS]
        members += [(name, types.intp) for name in ("count", "length", "width")]
        super().__init__(manager, kind, members)


def _row_sizes(builder: Any, kind: PopulationType, parts: Any) -> list[Any]:
    """The bytes that a row takes in each of the arrays."""
    word, gene = cgutils.intp_t(8), cgutils.intp_t(kind.gene.bitwidth // 8)
    return [word, word, builder.mul(word, parts.width), builder.mul(gene, parts.length)]


@typeof_impl.register(Population)  # type: ignore[untyped-decorator]
def _type_of(population: Population, _: object) -> PopulationType:
    return PopulationType(population.search.numba_type, numba.from_dtype(population.genes.dtype))


@unbox(PopulationType)  # type: ignore[untyped-decorator]
def _unbox(kind: PopulationType, population: Any, unboxing: Any) -> Any:
    """It has no block: Python keeps the arrays alive for as long as the call lasts."""
    builder, python = unboxing.builder, unboxing.pyapi
    parts = cgutils.create_struct_proxy(kind)(unboxing.context, builder)
    for name in ("search", *_ARRAYS):
        holder = python.object_getattr_string(population, name)
        setattr(parts, name, data_of(builder, holder))
        if name == "genes":
            parts.count, parts.length = shape_of(builder, holder, 2)
        elif name == "objectives":
            parts.width = shape_of(builder, holder, 2)[1]
        python.decref(holder)
    return NativeValue(parts._getvalue())


type_callable(allocate)(lambda _: lambda search, like, count: PopulationType(search, like.dtype))


@lower_builtin(allocate, ObjectType, types.Array, types.Integer)  # type: ignore[untyped-decorator]
def _allocate(context: Any, builder: Any, call: Any, values: Any) -> Any:
    parts = cgutils.create_struct_proxy(call.return_type)(context, builder)
    like = context.make_array(call.args[1])(context, builder, values[1])
    parts.search, parts.count = (
        values[0],
        context.cast(builder, values[2], call.args[2], types.intp),
    )
    parts.length = builder.extract_value(like.shape, 1)
    parts.width = call.args[0].read_field(context, builder, values[0], "objectives")
    starts = [cgutils.intp_t(0)]
    for size in _row_sizes(builder, call.return_type, parts):
        starts.append(builder.add(starts[-1], builder.mul(size, parts.count)))
    parts.block = context.nrt.meminfo_alloc_aligned(builder, starts[-1], 16)
    data = context.nrt.meminfo_data(builder, parts.block)
    for name, start in zip(_ARRAYS, starts, strict=False):
        setattr(parts, name, builder.gep(data, [start]))
    return parts._getvalue()


@intrinsic  # type: ignore[untyped-decorator]
def _rows(_: object, kind: PopulationType, first: Any, stop: Any) -> Any:
    def generate(context: Any, builder: Any, _: Any, values: Any) -> Any:
        parts = cgutils.create_struct_proxy(kind)(context, builder, values[0])
        end = builder.select(
            builder.icmp_signed("<", values[2], parts.count), values[2], parts.count
        )
        parts.count = builder.sub(end, values[1])
        for name, size in zip(_ARRAYS, _row_sizes(builder, kind, parts), strict=True):
            setattr(parts, name, builder.gep(getattr(parts, name), [builder.mul(size, values[1])]))
        if context.enable_nrt:
            context.nrt.incref(builder, kind, values[0])
        return parts._getvalue()

    return kind(kind, types.intp, types.intp), generate


type_callable(len)(lambda _: lambda kind: types.intp if isinstance(kind, PopulationType) else None)


@lower_builtin(len, PopulationType)  # type: ignore[untyped-decorator]
def _count(context: Any, builder: Any, call: Any, values: Any) -> Any:
    return cgutils.create_struct_proxy(call.args[0])(context, builder, values[0]).count


@kernel_part
def copy_member(target: Population, row: int, source: Population, origin: int) -> None:
    """Copy one code with all that is known of it."""
    copy_row(target.genes, row, source.genes, origin)
    target.fitness[row], target.origins[row] = source.fitness[origin], source.origins[origin]
    for objective in range(source.objectives.shape[1]):
        target.objectives[row, objective] = source.objectives[origin, objective]


@kernel_part
def copy_genes(target: Genes, source: Genes) -> None:
    """Overwrite the first rows of a matrix with genes of any type and layout."""
    cells, given = target.flat, source.flat  # one loop, which vectorizes
    for cell in range(source.size):
        cells[cell] = given[cell]


@kernel_part
def copy_scores(target: Population, source: Population) -> None:
    """Copy all that is known of some codes, but not their genes."""
    copy_rows(target.fitness, source.fitness)
    copy_rows(target.objectives, source.objectives)
    copy_rows(target.origins, source.origins)


class _InKernels:
    """The members of `Population`, where NumPy's way of writing them does not compile."""

    rows, generation, ranked = _rows, Population.generation, Population.ranked

    @property
    def space(self: Any) -> Any:
        return self.search.space

    @property
    def rng(self: Any) -> Any:
        return self.search.generator()

    def take(self: Any, rows: Integers) -> Population:
        taken = allocate(self.search, self.genes, len(rows))
        for place, row in enumerate(rows):
            if not -len(self) <= row < len(self):
                raise IndexError("take() got a row that the population does not have")
            copy_member(taken, place, self, row + len(self) * (row < 0))
            taken.origins[place] = row + len(self) * (row < 0)
        return taken

    def with_genes(self: Any, genes: Genes) -> Population:
        children = allocate(self.search, genes, len(genes))
        copy_genes(children.genes, genes)
        for row in range(len(genes)):
            children.fitness[row] = math.nan
            children.origins[row] = self.origins[row] if len(genes) == len(self) else row
        return children

    def offspring(self: Any) -> Population:
        children = allocate(self.search, self.genes, len(self))
        for row in range(len(self)):
            copy_row(children.genes, row, self.genes, row)
            children.fitness[row], children.origins[row] = math.nan, row
        return children

    def join(self: Any, *others: Population) -> Population:
        count = 0
        for part in (self, *others):
            if part.genes.shape[1] != self.genes.shape[1]:
                raise ValueError("join() got codes of different lengths")
            count += len(part)
        joined, count = allocate(self.search, self.genes, count), 0
        for part in (self, *others):
            for row in range(len(part)):
                copy_member(joined, count + row, part, row)
            count += len(part)
        return joined

    def best(self: Any, count: int) -> Population:
        for value in self.fitness:
            if math.isnan(value):
                raise ValueError("these codes have no fitness to rank them by; evaluate them first")
        return self.take(rank_rows(self.fitness)[:count])  # type: ignore[no-any-return]

    def widened(self: Any) -> Population:
        wide = allocate(self.search, self.search.wide, len(self))
        copy_genes(wide.genes, self.genes)
        copy_scores(wide, self)
        return wide


classes[PopulationType.owner] = _InKernels
