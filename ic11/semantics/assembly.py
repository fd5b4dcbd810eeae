"""Decides what an `asm` is given: its lines, the numbers of its operands, and their constraints.

What the lines say is left to `lower`, which sees only the blocks that the program can reach.
"""

import re

from ic11.diagnostics import CompileError
from ic11.ir.assembly import WORD
from ic11.semantics import typed
from ic11.semantics.context import Context
from ic11.semantics.types import LONG, NUM
from ic11.semantics.values import operators
from ic11.semantics.values.constants import NotConstant, evaluate
from ic11.semantics.values.views import decay, view_of
from ic11.syntax import nodes
from ic11_emulator.chip.operands import REGISTER_NAMES

_REFERENCE = re.compile(r"%(?:(%)|([0-9]{1,9})|\[(\w+)\]|)")
_REGISTERS = tuple(name for name in REGISTER_NAMES if name != "sp")


def check_asm(context: Context, node: nodes.Asm) -> typed.Asm:
    if len(node.sections) > 3:
        raise CompileError.at(node.span, "'asm' takes at most three lists: outputs, inputs and clobbers")
    outputs, inputs, clobbers = [*node.sections, [], [], []][:3]
    text = (
        _number_operands(node.template, [*outputs, *inputs]) if node.sections else node.template.text.replace("%", "%%")
    )
    lines = tuple(" ".join(WORD.findall(line)) for line in text.split("\n") if line.strip())
    if not all(line.isascii() and line.isprintable() for line in lines):
        raise CompileError.at(node.template.span, "the game's editor keeps only printable ASCII characters")
    for clobber in clobbers:
        if clobber.value is not None or clobber.constraint not in (*_REGISTERS, "memory", "cc"):
            raise CompileError.at(clobber.span, 'a clobber is "memory", "ra", or one of "r0" to "r15"')
    tied = [each.constraint for each in inputs if each.constraint.isdigit()]
    free = [str(number) for number, output in enumerate(outputs) if output.constraint.startswith("=")]
    return typed.Asm(
        node.span,
        lines,
        [_output(context, operand) for operand in outputs],
        [_input(context, operand, [number for number in free if tied.count(number) == 1]) for operand in inputs],
        tuple(clobber.constraint for clobber in clobbers if clobber.constraint in _REGISTERS),
    )


def _number_operands(template: nodes.String, operands: list[nodes.AsmOperand]) -> str:
    """The text with each `%[name]` as a number, and each number checked."""
    names = [operand.name for operand in operands]

    def replace(match: re.Match[str]) -> str:
        percent, digits, name = match.groups()
        if percent:
            return "%%"
        if name is not None and name in names:
            return f"%{names.index(name)}"
        if digits is not None and int(digits) < len(operands):
            return f"%{int(digits)}"
        raise CompileError.at(template.span, f"'{match[0]}' names no operand of this 'asm'", "write '%%' for a '%'")

    return _REFERENCE.sub(replace, template.text)


def _operand(context: Context, operand: nodes.AsmOperand) -> typed.Expression:
    if operand.value is None:
        raise CompileError.at(operand.span.after(), "expected the operand in parentheses after its constraint")
    value = context.check(operand.value)
    if not value.type.is_scalar and value.type.kind != "array":
        notes = ["write the pin in the text, as in 'd0'"] if value.type.kind == "Device" else []
        raise CompileError.at(value.span, f"an operand of 'asm' must be a number, not '{value.type}'", *notes)
    return value


def _output(context: Context, operand: nodes.AsmOperand) -> typed.Output:
    if operand.constraint.replace("&", "") not in ("=r", "+r"):
        raise CompileError.at(operand.span, 'the constraint of an output is "=r", or "+r" if it is also read')
    target = _operand(context, operand)
    kind, view = operators.assigned_type(target), view_of(target)
    content = typed.Placeholder(target.span, view.cell.type, is_old=True)
    result = typed.Placeholder(target.span, LONG if kind.wraps else NUM if kind.kind == "bool" else kind, is_old=False)
    given = view.decode(content) if operand.constraint.startswith("+") else None
    return typed.Output(view.cell, given, view.encode(content, result), keeps_bits=view.bits is not None)


def _input(context: Context, operand: nodes.AsmOperand, outputs: list[str]) -> tuple[typed.Expression, str]:
    """`outputs` are the numbers of those that an input may share."""
    value, constraint = decay(_operand(context, operand)), operand.constraint
    if constraint == "r" or constraint in outputs:
        return value, constraint
    if constraint in ("i", "n"):
        try:
            cell = evaluate(value)[0]
        except NotConstant as failure:
            raise failure.refuse(f'an operand with the constraint "{constraint}"') from None
        return typed.Constant(value.span, value.type, cell) if isinstance(cell, float) else value, "g"
    if constraint in ("g", "X", "ri", "ir", "rn", "nr"):
        return value, "g"
    raise CompileError.at(operand.span, 'the constraint of an input is "r", "g", "i", or the number of an "=r" output')
