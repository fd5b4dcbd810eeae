"""Keeps an array of small whole numbers in one word, which `ext` reads and `ins` writes.

The word is a variable like any other, so it usually ends up in a register, and one `move` gives it all of its starting
values. That is exact if every value that the array can hold is whole and fits its field. An index outside the array is
undefined.
"""

from ic11.analysis.indexing import Access
from ic11.analysis.lattice import NOTHING, Fact
from ic11.analysis.solver import fact_of_literal
from ic11.ir.nodes import UNDEFINED, ZERO, Constant, Instruction, Program, Storage, Value, constant
from ic11.ir.operations import Op
from ic11.ir.passes import Switch, define_pass
from ic11.optimize.context import Context
from ic11.optimize.costs import lines_to_fill
from ic11_emulator.game.limits import WORD_BITS

_MOST_LOSS = 2


@define_pass(Switch.LEVEL)
def pack_arrays(program: Program, context: Context) -> bool:
    for storage, accesses in context.arrays.items():
        is_written = any(access.instruction.op is not Op.LOAD for access in accesses)
        if not (is_written and storage.size <= WORD_BITS and any(access.subscript for access in accesses)):
            continue
        content = _find_content(storage, accesses, context)
        if not (content.whole and content.is_within(0, 2 ** (WORD_BITS // storage.size) - 1)):  # Guard: it must fit.
            continue
        width = int(max(content.high, 1)).bit_length()
        gain = _estimate_gain(storage, accesses, width)
        subject = storage.span, storage.name
        if gain > -_MOST_LOSS and context.choices.pays("packed array", subject, gain, slows=width > 1):
            _pack(program, storage, accesses, width)
            return True
    return False


def _find_content(storage: Storage, accesses: list[Access], context: Context) -> Fact:
    content = NOTHING
    for cell in storage.initial:
        content = content if cell is UNDEFINED else content.join(fact_of_literal(cell))
    for access in accesses:
        if access.instruction.op is Op.STORE:
            content = content.join(context.facts.at(access.instruction.args[1], access.block))
    return content


def _estimate_gain(storage: Storage, accesses: list[Access], width: int) -> float:
    """Each index costs a `mul`, unless it needed one before. Stores of literals to known cells fold into one."""
    indices = {(access.subscript, access.base) for access in accesses if access.subscript and access.stride == 1}
    direct = [access.instruction for access in accesses if not access.subscript]
    preset = sum(each.op is not Op.LOAD and isinstance(each.args[1], Constant) for each in direct)
    filling = lines_to_fill(storage) if storage.initial else preset
    return filling - 1 - len(indices) * (width > 1)


def _pack(program: Program, storage: Storage, accesses: list[Access], width: int) -> None:
    word = Storage(storage.name, 1, span=storage.span)
    if storage.initial:
        fields = [int(cell.value) if isinstance(cell, Constant) else 0 for cell in storage.initial]
        word.initial = [constant(sum(field << index * width for index, field in enumerate(fields)))]
        program.globals.append(word)
    else:
        function = accesses[0].function
        function.locals.append(word)
        function.entry.instructions.insert(0, Instruction(Op.STORE, (word.at(), ZERO), storage.span))
    for access in accesses:
        instruction, emit = access.instruction, access.precede_with
        start: Value = constant(access.base.offset * width)
        if access.subscript:
            start = emit(Op.ADD, emit(Op.MUL, access.subscript, access.stride * width), start)
        old = emit(Op.LOAD, word.at())
        if instruction.op is Op.LOAD:
            instruction.become(Op.EXT, old, start, constant(width))
        else:
            value = instruction.args[1] if instruction.op is Op.STORE else ZERO
            instruction.become(Op.STORE, word.at(), emit(Op.INS, old, value, start, width * instruction.cell_count))
