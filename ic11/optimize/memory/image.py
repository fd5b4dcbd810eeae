"""Sets aside the tables that loaders will write, in `Program.image`.

The image is a function of the data alone: whole tables, as the source lays them out, in an order that their contents
decide. It is taken before any pass has looked at the code, so editing the code does not change the loaders. Later
passes stay free to drop a table or move a column out of it, which only leaves cells of the image unread.
"""

import contextlib
import struct
from collections import defaultdict

from ic11.analysis.call_graph import CallGraph
from ic11.analysis.pointers import Pointers
from ic11.ir.nodes import ZERO, Constant, Instruction, Literal, Loaded, Program, Storage, Value, constant
from ic11.ir.operations import Effect, Op
from ic11.ir.passes import Switch, define_pass
from ic11.optimize.context import Context
from ic11.optimize.memory.promote import cells_of
from ic11_emulator.game.faults import Fault

_FEWEST_NUMBERS = 4
_SPARSEST = 8
"""A table in which fewer than one cell in so many is a number other than 0 would waste the stack."""


@define_pass(Switch.NONE)
def set_tables_aside(program: Program, context: Context) -> bool:
    if not context.options.loader:
        return False
    _lift_local_tables(program)
    contents = {storage: _numbers(storage.initial) for storage in program.globals if _is_table(storage.initial)}
    for storage in sorted(contents, key=lambda each: struct.pack(f">{each.size}d", *contents[each])):
        storage.loaded = Loaded(len(program.image))
        program.image += contents[storage]
    return bool(contents)


def _numbers(cells: list[Literal]) -> tuple[float, ...]:
    """An address or a setting depends on more than the data, so the program itself stores it over a 0."""
    return tuple(cell.value if isinstance(cell, Constant) else 0.0 for cell in cells)


def _is_table(cells: list[Literal]) -> bool:
    return sum(number != 0 for number in _numbers(cells)) >= max(_FEWEST_NUMBERS, len(cells) / _SPARSEST)


def _lift_local_tables(program: Program) -> None:
    """A local whose cells only ever get one number each may as well hold them from the start."""
    pointers = Pointers(program, CallGraph(program))
    stores: dict[Storage, list[Instruction]] = defaultdict(list)
    for instruction in program.instructions():
        if instruction.op.effect is Effect.STORE:
            for storage in pointers.targets(instruction.args[0]):
                stores[storage].append(instruction)
    for function in program.functions:
        for storage in [each for each in function.locals if each not in pointers.escaped()]:
            if (content := _only_content(storage, stores[storage])) and _is_table(content):
                dropped = set(stores[storage])
                for block in function.blocks:
                    block.instructions = [each for each in block.instructions if each not in dropped]
                function.locals.remove(storage)
                program.globals.append(storage)
                storage.initial = content


def _only_content(storage: Storage, stores: list[Instruction]) -> list[Literal] | None:
    content: dict[int, Literal] = {}
    for store in stores:
        cells, value = cells_of(store), _folded(store.args[1]) if store.op is Op.STORE else ZERO
        if not cells or value is None or any(content.setdefault(cell.offset, value) is not value for cell in cells):
            return None
    return [content.get(offset, ZERO) for offset in range(storage.size)]


def _folded(value: Value) -> Constant | None:
    """Lowering leaves even `-1` as an instruction."""
    if isinstance(value, Instruction) and value.op.is_pure:
        operands = [operand.value for operand in map(_folded, value.args) if operand]
        with contextlib.suppress(Fault):
            return constant(value.op.evaluate(*operands)) if len(operands) == len(value.args) else None
    return value if isinstance(value, Constant) else None
