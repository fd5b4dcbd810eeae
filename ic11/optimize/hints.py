"""Drops `assume`, once the optimiser has learnt what it can from it."""

from ic11.ir.nodes import Function
from ic11.ir.operations import Op
from ic11.optimize.context import Context, for_each_function


@for_each_function
def drop_assumptions(function: Function, context: Context) -> bool:
    size = sum(len(block.instructions) for block in function.blocks)
    for block in function.blocks:
        block.instructions = [instruction for instruction in block.instructions if instruction.op is not Op.ASSUME]
    return size != sum(len(block.instructions) for block in function.blocks)
