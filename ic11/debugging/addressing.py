"""The variables of a running program, as one of its calls sees them."""

import math
from collections.abc import Mapping
from typing import NamedTuple

from ic11.debugging.declared import Symbols
from ic11.lower.handles import TAGGED_SHAPES, tag_of
from ic11.semantics import typed
from ic11_emulator.errors import SetupError
from ic11_emulator.world.hosts import Host
from ic11_emulator.world.settings import read_setting, settings_of

_ROOM = 2**24
"""A variable that is not on the stack is given this many addresses, far above it, so that it can be indexed alike."""


class Memory(NamedTuple):
    host: Host
    symbols: Symbols
    kept: Mapping[typed.Variable, int]
    """Those that the build follows."""
    addresses: Mapping[typed.Variable, int]
    last_values: Mapping[typed.Variable, list[float]]

    def address_of(self, variable: typed.Variable) -> float:
        if variable in self.addresses:
            return self.addresses[variable]
        if variable not in self.kept and may_change(variable):
            raise SetupError(f"the optimised code does not keep '{variable.name}'")
        return (self.symbols.numbers[variable] + 1) * _ROOM

    def variable_at(self, address: float) -> tuple[typed.Variable, int] | None:
        """The one that has this cell, and the cell's offset in it."""
        if address % 1 != 0:
            return None
        number = int(address) // _ROOM
        if 0 < number <= len(self.symbols.variables):
            starts = {self.symbols.variables[number - 1]: number * _ROOM}
        else:
            starts = dict(self.addresses)
        found = ((each, int(address) - start) for each, start in starts.items())
        return next(((each, offset) for each, offset in found if 0 <= offset < each.type.size), None)

    def read(self, address: float, size: int) -> list[float]:
        if self._is_on_stack(address, size):
            return self.host.chip.stack[int(address) : int(address) + size]
        found = self.variable_at(address)
        if found is None or found[1] + size > found[0].type.size:
            raise SetupError("this reads through a null pointer" if address == 0 else "this lies outside any variable")
        variable, offset = found
        if variable in self.last_values:
            return self.last_values[variable][offset : offset + size]
        return [*map(self._number, variable.cells[offset : offset + size])] if variable.cells else [math.nan] * size

    def write(self, address: float, cells: list[float]) -> None:
        if not self._is_on_stack(address, len(cells)):
            raise SetupError("the program does not have this in its memory now, so it cannot be changed")
        self.host.chip.stack[int(address) : int(address) + len(cells)] = cells

    def _is_on_stack(self, address: float, size: int) -> bool:
        return 0 < address <= len(self.host.chip.stack) - size

    def _number(self, cell: typed.Cell) -> float:
        """One of the cells with which a variable starts."""
        match cell:
            case typed.Handle(shape, number):
                return number + (tag_of(shape) if shape in TAGGED_SHAPES else 0)
            case typed.Text(number):
                return number
            case typed.Setting(variable):
                return self.setting(variable)
            case typed.Reference(typed.Variable() as variable, offset) if variable in self.symbols.numbers:
                return self.address_of(variable) + offset
        return cell if isinstance(cell, float) else math.nan

    def setting(self, variable: typed.Variable) -> float:
        """One that the code never uses has no `define`."""
        define = settings_of(self.host).get(variable.name)
        return read_setting(self.host, define) if define else self._number((variable.cells or [math.nan])[0])


def may_change(variable: typed.Variable) -> bool:
    """Otherwise the source says what it holds, and no build need keep it."""
    return not (variable.cells and "const" in variable.type.qualifiers)
