"""Compiling an `evolve`: each `yield p` becomes `if search.tick(p):` end this lifetime.

Numba's own generators leak their arrays when they are abandoned, as they would be in every turn.
"""

from typing import Any

from numba.core import compiler, errors, ir, ir_utils
from numba.core.compiler_machinery import FunctionPass, register_pass
from numba.core.untyped_passes import TranslateByteCode

from evomind.engine.curves import check_curve_name, curve_key


class _Writer:
    """Appends statements to a block."""

    def __init__(self, block: Any, place: Any) -> None:
        self.block, self.place = block, place

    def assign(self, value: Any) -> Any:
        variable = self.block.scope.redefine("$tick", self.place)
        self.block.append(ir.Assign(value, variable, self.place))
        return variable

    def constant(self, value: object) -> Any:
        return self.assign(ir.Const(value, self.place))

    def call(self, owner: Any, method: str, *arguments: Any) -> Any:
        callee = self.assign(ir.Expr.getattr(owner, method, self.place))
        return self.assign(ir.Expr.call(callee, arguments, (), self.place))


@register_pass(mutates_CFG=True, analysis_only=False)
class _YieldsToTicks(FunctionPass):  # type: ignore[misc]
    """It also turns `record(name=value)`, since Numba has no `**values`, into calls of `note`."""

    _name = "evomind_yields_to_ticks"

    def __init__(self) -> None:
        super().__init__()

    def run_pass(self, state: Any) -> bool:
        self._blocks, self._search, self._records = state.func_ir.blocks, None, set[str]()
        for _, block in sorted(self._blocks.items()):
            statements, block.body = block.body, []
            for statement in statements:
                block = self._rewrite(statement, block)
        state.func_ir._definitions = ir_utils.build_definitions(self._blocks)
        state.func_ir.is_generator = state.func_ir.func_id.is_generator = False
        return True

    def _rewrite(self, statement: Any, block: Any) -> Any:
        """Append a statement's new form, and give the block that the next one belongs in."""
        value: Any = getattr(statement, "value", None)
        writer = _Writer(block, statement.loc)
        operation = getattr(value, "op", None) if isinstance(value, ir.Expr) else None
        if isinstance(statement, ir.Return):
            block.append(ir.Jump(self._end, statement.loc))
            return block
        if isinstance(value, ir.Yield):
            is_over, (label, block) = (
                writer.call(self._search, "tick", value.value),
                self._new(block),
            )
            writer.block.append(ir.Branch(is_over, self._end, label, statement.loc))
            statement.value = ir.Const(None, statement.loc)
        elif operation == "getattr" and value.attr == "record":
            self._records.add(statement.target.name)
            statement.value = value.value
        elif operation == "call" and value.func.name in self._records:
            if value.args or value.vararg or value.varkwarg:
                raise errors.TypingError("write record(name=value)", statement.loc)
            for name, recorded in value.kws:
                check_curve_name(name)
                writer.call(value.func, "note", writer.constant(curve_key(name)), recorded)
            statement.value = ir.Const(None, statement.loc)
        block.append(statement)
        if isinstance(value, ir.Arg) and value.index == 1:
            self._search = writer.assign(statement.target)
            return self._loop(writer)
        return block

    def _loop(self, writer: _Writer) -> Any:
        """Give the block that starts a lifetime, and write the `_end` that may lead back to it."""
        (start, body), (self._end, end), (last, leaving) = (
            self._new(writer.block) for _ in range(3)
        )
        place = writer.place
        writer.block.append(ir.Jump(start, place))
        end.append(ir.Branch(_Writer(end, place).call(self._search, "again"), start, last, place))
        writer = _Writer(leaving, place)
        leaving.append(ir.Return(writer.assign(ir.Expr.cast(writer.constant(None), place)), place))
        return body

    def _new(self, neighbor: Any) -> tuple[int, Any]:
        label = max(self._blocks) + 1
        return label, self._blocks.setdefault(label, ir.Block(neighbor.scope, neighbor.loc))


class EvolveCompiler(compiler.CompilerBase):  # type: ignore[misc]
    """Numba's usual passes, and ours after the first."""

    def define_pipelines(self) -> list[Any]:
        passes = compiler.DefaultPassBuilder.define_nopython_pipeline(self.state)
        passes.add_pass_after(_YieldsToTicks, TranslateByteCode)
        passes.finalize()
        return [passes]
