"""What the back end's passes over SSA are given besides the program."""

import attrs

from ic11.analysis.facts import Facts
from ic11.ir.nodes import Address, Constant, Storage, Value
from ic11.ir.passes import PassContext

LATEST_START = 2
"""A program's own cells begin no higher than this, where an array that is indexed from 2 needs no base address."""


@attrs.define(eq=False, repr=False)
class Frames:
    """Where the storages that are still in memory live: in cells of the stack, or in registers."""

    tested: set[Storage] = attrs.Factory(set)
    """A pointer into one of these may be compared with NULL."""
    written: set[Storage] = attrs.Factory(set)
    addresses: dict[Storage, int] = attrs.Factory(dict)
    start: int = 0
    """The first cell after `db.memory` and the loaders' image."""
    end: int = 0
    """The first cell that is still free."""
    array_registers: int = 0
    loaded: list[Storage] = attrs.Factory(list)
    """The globals that take their numbers from the loaders. Without any, there are no loaders."""
    copied: list[Storage] = attrs.Factory(list)
    """Those of them that the program works on a copy of."""
    task_cells: int = 0
    """What each task's frame holds of variables in memory."""
    main_takes_turns: bool = False
    """It pauses among tasks, and so has a frame like theirs."""

    def number_of(self, value: Value) -> float | None:
        """That of a constant, or of an address once the storages are placed."""
        if isinstance(value, Address):
            return float(self.addresses[value.storage] + value.offset)
        return value.value if isinstance(value, Constant) else None


@attrs.define(eq=False, repr=False)
class Context(PassContext):
    facts: Facts
    """Those that the optimiser ended with. They stay true, since the back end changes no value and adds no path."""
    frames: Frames = attrs.Factory(Frames)
