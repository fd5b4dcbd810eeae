"""Evaluates a checked expression on a running chip, with the chip's own arithmetic."""

import math
from collections.abc import Callable, Mapping

from ic11.debugging.addressing import Memory
from ic11.ir.behavior import Unpredictable
from ic11.ir.interpreter import access_bus
from ic11.ir.nodes import Instruction, Port
from ic11.ir.operations import Effect, Op
from ic11.lower.handles import NAMED_FORMS, tag_of, untag
from ic11.preprocess.punctuators import Infix
from ic11.semantics import typed
from ic11.semantics.typed import Constructor, Expression, Shape
from ic11.semantics.values.views import decay
from ic11_emulator.chip.bus import DeviceReference
from ic11_emulator.chip.state import read_cell
from ic11_emulator.equipment.device import Device, Network
from ic11_emulator.errors import SetupError
from ic11_emulator.game.faults import Fault
from ic11_emulator.game.tables import member_names

Cells = list[float]


class Evaluator:
    """`outside` reads what stands in for the names that are not the program's."""

    def __init__(self, memory: Memory, outside: Mapping[typed.Variable, Callable[[], float]] = {}) -> None:
        self.memory, self._outside = memory, outside
        self._placeholders: dict[bool, Cells] = {}

    def value(self, expression: Expression) -> float:
        """That of a scalar, or the first cell of anything else. Raises `SetupError`."""
        try:
            return self._cells(decay(expression) if isinstance(expression, typed.BitField) else expression)[0]
        except (Fault, Unpredictable) as error:
            raise SetupError(str(error)) from None

    def cells(self, expression: Expression) -> Cells:
        if expression.type.size == 1:
            return [self.value(expression)]
        try:
            return self._cells(expression)
        except (Fault, Unpredictable) as error:
            raise SetupError(str(error)) from None

    def address(self, expression: Expression) -> float | None:
        """None for what is not in the chip's memory."""
        match expression:
            case typed.VariableUse(variable=variable) if variable not in self._outside:
                return self.memory.address_of(variable)
            case typed.Dereference():
                return self.value(expression.pointer)
            case typed.Member() if (start := self.address(expression.base)) is not None:
                return start + expression.offset
        return None

    def target(self, cell: float) -> Device | Network | None:
        """What a `Device` refers to."""
        return self.memory.host.wiring.find(reference_in(cell))

    def place_of(self, expression: Expression) -> str | None:
        """The name of the device's property that it reads, if it is that."""
        if type(expression) is not typed.Access or expression.op is not Op.L:
            return None
        device, logic = map(self.value, expression.operands)
        target, name = self.target(device), member_names("LogicType").get(int(logic) if logic % 1 == 0 else -1)
        return f"{target.key}.{name}" if target and name else None

    def _cells(self, expression: Expression) -> Cells:
        match expression:
            case typed.Constant():
                return [expression.value]
            case typed.VariableUse(variable=variable) if variable in self._outside:
                return [self._outside[variable]()]
            case typed.VariableUse(variable=variable) if variable.is_setting:
                return [self.memory.setting(variable)]
            case typed.VariableUse() | typed.Dereference() | typed.Member():
                return self._read(expression)
            case typed.AddressOf() if (address := self.address(expression.target)) is not None:
                return [address]
            case typed.Cast():
                return self._cells(expression.operand)[: expression.type.size]
            case typed.Operation():
                return [self._operate(expression)]
            case typed.Logical():
                left = self.value(expression.left) != 0
                return [float(left if left == (expression.operator is Infix.OR) else self.value(expression.right) != 0)]
            case typed.Conditional():
                return self._cells(expression.if_true if self.value(expression.condition) else expression.if_false)
            case typed.Comma():
                self._cells(expression.first)
                return self._cells(expression.second)
            case typed.Construction():
                return self._construct(expression)
            case typed.Access() if expression.op.effect is Effect.READ:
                return self._access(expression)
            case typed.Assignment():
                return self._store(expression.target, self._cells(expression.value))
            case typed.Update():
                self._placeholders = {True: self._cells(expression.target), False: self._cells(expression.operand)}
                new = self._store(expression.target, self._cells(expression.formula))
                return self._placeholders[True] if expression.yields_old else new
            case typed.Placeholder():
                return self._placeholders[expression.is_old]
        raise SetupError(
            f"the debugger runs none of the program's code, so it cannot evaluate '{expression.span.text}'"
        )

    def _read(self, expression: typed.VariableUse | typed.Dereference | typed.Member) -> Cells:
        address, size = self.address(expression), expression.type.size
        if address is None and isinstance(expression, typed.Member):
            return self._cells(expression.base)[expression.offset : expression.offset + size]
        return self.memory.read(address or 0, size)

    def _store(self, target: Expression, cells: Cells) -> Cells:
        address = self.address(target)
        if address is None:
            raise SetupError(f"'{target.span.text}' is in a device; change it there")
        self.memory.write(address, cells)
        return cells

    def _operate(self, operation: typed.Operation) -> float:
        op, operands = operation.op, [self.value(each) for each in operation.operands]
        if op in (Op.DIV, Op.REM, Op.MOD) and operation.operands[1].type.is_integer and operands[1] == 0:
            raise SetupError("this divides by zero")
        return _perform(op, *operands) if isinstance(op, Op) else op(_perform, *operands)

    def _construct(self, construction: typed.Construction) -> Cells:
        cells = [cell for each in construction.operands for cell in self._cells(each)]
        match construction.constructor:
            case Constructor.DECLARED | Constructor.NAMED:
                return cells
            case Constructor.ALL:
                return [cells[0], 0.0]
            case Constructor.NETWORK:
                shape, number = untag(cells[0])
                return [number + tag_of(Shape(shape.base, int(cells[1]) if cells[1] % 1 == 0 else 0))]
        return [cells[0] + tag_of(Shape(construction.constructor.value))]

    def _access(self, access: typed.Access) -> Cells:
        op, cells = access.op, [cell for each in access.operands for cell in self._cells(each)]
        if access.operands[0].type.kind == "Group":
            prefab, name, *keys = cells
            return [self._ask(NAMED_FORMS[op], None, cells) if name else self._ask(op, None, [prefab, *keys])]
        shape, number = untag(cells[0])
        port = Port(reference_in(cells[0]).kind, shape.connection)
        if not isinstance(access, typed.SharedAccess):
            return [self._ask(op, port, [number, *cells[1:]])]
        op, first = (Op.GET, cells[1]) if shape.connection is None else (Op.L, cells[1] + typed.FIRST_CHANNEL)
        return [self._ask(op, port, [number, first + cell]) for cell in range(access.type.size)]

    def _ask(self, op: Op, port: Port | None, operands: Cells) -> float:
        host = self.memory.host
        if op is Op.GET and port == Port("housing") and operands[1] % 1 == 0:
            return read_cell(host.chip.stack, int(operands[1]))
        return float(access_bus(host.wiring, Instruction(op, detail=port), operands, host.kind == "device") or 0)


def reference_in(cell: float) -> DeviceReference:
    """What the cell of a `Device` says."""
    if not math.isfinite(cell):
        raise SetupError("this device has not been set")
    shape, number = untag(cell)
    return DeviceReference(
        "housing" if shape.base == "housing" else "id" if shape.base == "id" else "pin", int(number), shape.connection
    )


def _perform(op: Op, *operands: float, integer: bool = False) -> float:
    if not op.is_pure:
        raise SetupError(f"'{op.mnemonic}' would change the run, so the debugger does not evaluate it")
    return float(op.evaluate(*map(float, operands)))
