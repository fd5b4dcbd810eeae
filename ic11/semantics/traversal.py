"""Walks over the checked program.

It decides which parts of an expression or a body are evaluated, and in what order, so that all its readers agree.
"""

from collections.abc import Sequence

from ic11.ir.operations import Op
from ic11.semantics import typed


def operands(expression: typed.Expression) -> Sequence[typed.Expression]:
    """The expressions directly inside one, in the order of evaluation."""
    match expression:
        case typed.Operation() | typed.Access() | typed.Construction() | typed.Probe():
            return expression.operands
        case typed.Call():
            return [expression.callee, *expression.arguments]
        case typed.CompoundLiteral():
            return [value for _, value in expression.initializer]
    return [field for field in vars(expression).values() if isinstance(field, typed.Expression)]


def has_effect(expression: typed.Expression) -> bool:
    """Whether evaluating it may change anything."""
    pending = [expression]
    while pending:
        match pending.pop():
            case typed.Assignment() | typed.Update() | typed.Call() | typed.MemorySet() | typed.MemoryCopy():
                return True
            case typed.Operation(op=Op.RAND | Op.YIELD | Op.SLEEP) | typed.Access(op=Op.CLR):
                return True
            case other:
                pending += operands(other)
    return False


Step = typed.Expression | typed.Declare | typed.Return


def steps(body: list[typed.Statement]) -> list[Step]:
    """Everything that a body evaluates, without the control flow between."""
    found: list[Step] = []
    pending: list[typed.Statement | typed.Expression | None] = list(reversed(body))
    while pending:
        inside: list[typed.Statement | typed.Expression | None] = []
        match item := pending.pop():
            case typed.Expression() | typed.Declare() | typed.Return():
                found.append(item)
            case typed.Evaluate():
                inside = [item.expression]
            case typed.If():
                for condition, branch in item.branches:
                    inside += [condition, *branch]
                inside += item.otherwise
            case typed.Loop():
                inside = [item.condition, *item.body, item.step]
            case typed.Switch():
                inside = [item.control, *item.body]
            case typed.Asm():
                inside = [*(output.target for output in item.outputs), *(operand for operand, _ in item.inputs)]
        pending += reversed(inside)
    return found
