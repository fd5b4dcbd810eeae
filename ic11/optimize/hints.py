"""Drops `assume`, once the optimiser has learnt what it can from it."""

from ic11.ir.nodes import UNDEFINED, Function, Value
from ic11.ir.operations import Op
from ic11.optimize.context import Context, for_each_function


@for_each_function
def drop_assumptions(function: Function, context: Context) -> bool:
    assumptions: dict[Value, Value] = {each: UNDEFINED for each in function.instructions() if each.op is Op.ASSUME}
    if assumptions:
        context.keep_facts()
    function.replace_instructions(assumptions)
    return bool(assumptions)
