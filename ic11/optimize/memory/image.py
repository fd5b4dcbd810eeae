"""Sets aside the tables that loaders will write, in `Program.image`.

The image is a function of the data alone: whole tables, as the source lays them out, in an order that their contents
decide. It is taken before any pass has looked at the code, so editing the code does not change the loaders. Later
passes stay free to drop a table or move a column out of it, which only leaves cells of the image unread.
"""

import struct

from ic11.ir.nodes import ZERO, Constant, Literal, Loaded, Program
from ic11.ir.passes import Switch, define_pass
from ic11.optimize.context import Context
from ic11.optimize.memory.local_tables import lift_local_tables

_FEWEST_NUMBERS = 4
_SPARSEST = 8
"""A table in which fewer than one cell in so many is a number other than 0 would waste the stack."""


@define_pass(Switch.NONE)
def set_tables_aside(program: Program, context: Context) -> bool:
    if not context.options.loader:
        return False
    groups = [[storage] for storage in program.globals if _is_table(storage.initial)]
    groups += lift_local_tables(program, _is_table)
    for group in sorted(groups, key=lambda each: _order(each[0].initial)):
        for storage in group:
            storage.loaded = Loaded(len(program.image))
        program.image += _numbers(group[0].initial)
    return bool(groups)


def _numbers(cells: list[Literal]) -> tuple[float | None, ...]:
    """An address or a setting depends on more than the data, so the program itself stores it."""
    return tuple(cell.value if isinstance(cell, Constant) else None for cell in cells)


def _order(cells: list[Literal]) -> list[bytes]:
    """Unlike the numbers, their bytes are in order even with a NaN among them."""
    return [b"" if number is None else struct.pack(">d", number) for number in _numbers(cells)]


def _is_table(cells: list[Literal]) -> bool:
    count = sum(isinstance(cell, Constant) and cell is not ZERO for cell in cells)
    return count >= max(_FEWEST_NUMBERS, len(cells) / _SPARSEST)
