"""Gives the globals their initial values. The stack may hold anything at first, so the zeros are written too.

A table that the loaders have written and that nothing stores to stays where they left it. One that the program changes
is copied from there, so that a restart finds the image as it was.
"""

import itertools

from ic11.backend.context import Context
from ic11.backend.text.loaders import first_cell_of_image
from ic11.ir.nodes import (
    HOUSING,
    ONE,
    UNDEFINED,
    ZERO,
    Block,
    Constant,
    Edge,
    Function,
    Instruction,
    Literal,
    Parameter,
    Program,
    Storage,
    Value,
    as_values,
    constant,
)
from ic11.ir.operations import Op
from ic11.ir.passes import Switch, define_pass

_LINES_OF_A_COPY = 7


@define_pass(Switch.NONE)
def initialize_globals(program: Program, context: Context) -> None:
    frames, start = context.frames, first_cell_of_image(program)
    resident = _find_unchanging(program, frames.written)
    copied = [each for each in program.globals if each.loaded and each not in resident and _pays_to_copy(each)]
    frames.addresses |= {each: start + each.loaded.start for each in resident if each.loaded}
    frames.loaded, frames.copied = resident + copied, copied
    frames.start = frames.end = start + len(program.image) if frames.loaded else program.reserved_cells
    clearing: list[Instruction] = []
    storing: list[Instruction] = []
    if frames.end:  # Then the globals lie in this order, and one loop can clear those that are all zeros.
        blank = [each for each in program.globals if each not in resident and set(each.initial) == {ZERO}]
        program.globals = [*blank, *(each for each in program.globals if each not in blank)]
        clearing += [_clear(blank[0], 0, sum(each.size for each in blank))] if blank else []
    else:
        blank = []
    for storage in program.globals[len(blank) :]:
        cells = [_unless_loaded(cell) for cell in storage.initial] if storage in frames.loaded else storage.initial
        for is_zero, pairs in itertools.groupby(enumerate(cells), lambda pair: pair[1] is ZERO):
            run = list(pairs)
            if is_zero:
                clearing.append(_clear(storage, run[0][0], len(run)))
            else:
                stores = [(storage.at(offset), cell) for offset, cell in run if cell is not UNDEFINED]
                storing += [Instruction(Op.STORE, args, storage.span) for args in stores]
    owns_stack = program.host == "housing" and not frames.end
    if owns_stack and clearing and (len(clearing) > 1 or clearing[0].args[1] is not ONE):
        storing, clearing = [Instruction(Op.CLR, (ZERO,), clearing[0].span, HOUSING), *storing], []
    program.entry.entry.instructions[:0] = storing + clearing  # `fill_stack` looks no further than the first loop.
    for storage in copied:
        _start_with_copy(program.entry, storage, start)


def _find_unchanging(program: Program, written: set[Storage]) -> list[Storage]:
    """The globals that can be used where they lie in the image."""
    return [each for each in program.globals if each.loaded and each.loaded.stride == 1 and each not in written]


def _pays_to_copy(storage: Storage) -> bool:
    return sum(isinstance(cell, Constant) and cell is not ZERO for cell in storage.initial) > _LINES_OF_A_COPY


def _unless_loaded(cell: Literal) -> Literal:
    return UNDEFINED if isinstance(cell, Constant) else cell


def _clear(storage: Storage, offset: int, count: int) -> Instruction:
    return Instruction(Op.ZERO, (storage.at(offset), constant(count)), storage.span)


def _start_with_copy(function: Function, storage: Storage, image: int) -> None:
    assert storage.loaded
    source, target = Parameter(), Parameter()
    first, loop = Block(), Block([source, target])

    def emit(block: Block, op: Op, *args: Value | float) -> Instruction:
        block.instructions.append(Instruction(op, as_values(args), storage.span))
        return block.instructions[-1]

    emit(first, Op.JUMP).edges = (Edge(loop, (constant(image + storage.loaded.start), storage.at())),)
    emit(loop, Op.STORE, target, emit(loop, Op.LOAD, source))
    following = emit(loop, Op.ADD, source, storage.loaded.stride), emit(loop, Op.ADD, target, 1)
    goes_on = emit(loop, Op.SLT, following[1], storage.at(storage.size))
    emit(loop, Op.BRANCH, goes_on).edges = (Edge(loop, following), Edge(function.entry))
    function.blocks[:0] = [first, loop]
