"""Decides what a field of an instruction word is. The headers for the stacks of devices are built from them.

`__ic11_field(value, offset, width, "name")` is `value * 2^offset`. It is a builtin only so that `lint/` can learn what
the value must fit in.
"""

from ic11.diagnostics import CompileError
from ic11.ir.operations import Op
from ic11.semantics import typed
from ic11.semantics.context import Context
from ic11.semantics.library.arity import check_argument_count
from ic11.semantics.library.strings import carried_hash, require_string
from ic11.semantics.types import LONG
from ic11.semantics.values.constants import number_of
from ic11.semantics.values.conversions import cast
from ic11.syntax import nodes
from ic11_emulator.game.limits import WORD_BITS

FIELD = "__ic11_field"


def field(context: Context, node: nodes.Call) -> typed.Expression:
    check_argument_count(node, f"'{FIELD}'", 4, [])
    operand, *position, name = node.arguments
    value, span = context.value(operand), node.span
    value = cast(carried_hash(context, value) if value.type.can_carry_name else value, LONG, operand.span, context.log)
    offset, width = (number_of(context.value(each)) for each in position)
    if offset is None or width is None or not 0 <= offset < offset + width <= WORD_BITS:
        raise CompileError.at(span, f"a field needs a constant offset and width, within {WORD_BITS} bits")
    text = require_string(context, name, "a field's name")
    if context.is_evaluated:
        context.program.fields.append(typed.WordField(span, text, int(offset), int(width), number_of(value)))
    return typed.Operation(span, LONG, Op.MUL, [value, typed.Constant(span, LONG, 2.0 ** int(offset))])
