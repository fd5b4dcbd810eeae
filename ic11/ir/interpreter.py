"""Runs the IR against the emulator's bus: the meaning that every pass, and the final text, must keep."""

import functools
import math
from collections import deque
from collections.abc import Iterator

import attrs

from ic11.ir.assembly_runner import AssemblyRunner
from ic11.ir.behavior import Datum, Pointer, Poison, Unpredictable, calculate, check_integer
from ic11.ir.nodes import (
    HOUSING,
    Address,
    Block,
    Constant,
    Function,
    FunctionAddress,
    Instruction,
    Port,
    Program,
    Setting,
    Storage,
    Value,
)
from ic11.ir.operations import Effect, Op
from ic11_emulator.chip.bus import Bus, DeviceReference
from ic11_emulator.game.arithmetic import is_int32
from ic11_emulator.game.faults import Fault
from ic11_emulator.game.limits import PIN_COUNT, STACK_SIZE
from ic11_emulator.program.probes import format_values


class AssertionFailed(Exception):
    def __init__(self, instruction: Instruction) -> None:
        super().__init__(f"{instruction.span}: assertion failed: {instruction.detail}")
        self.span = instruction.span


@attrs.define(eq=False, repr=False)
class _Frame:
    code: Iterator[Instruction]
    values: dict[Value, Datum]
    locals: dict[Storage, list[Datum]]
    call: Instruction | None


@attrs.define(eq=False, repr=False)
class _Task:
    frames: list[_Frame]
    ticks: float = 0
    """How many more ticks must begin before it goes on."""


class Interpreter:
    """One run of a program. It raises `Unpredictable`, `AssertionFailed`, `Fault`, and whatever the bus raises."""

    def __init__(self, program: Program, bus: Bus, stack: list[float] | None = None, exact_zeros: bool = True) -> None:
        """`stack` is `db.memory`. It is used, not copied."""
        self._program, self.bus, self.exact_zeros = program, bus, exact_zeros
        self.stack = stack or [0.0] * STACK_SIZE
        self.printed: list[str] = []
        self.reached: dict[Block, None] = {}
        self.steps = 0
        self._reserved_cells, self._only_finite = program.reserved_cells, program.fast_math
        self._in_machine = program.host == "device"
        self._globals: dict[Storage, list[Datum]] = {storage: [] for storage in program.globals}
        self._has_tasks = program.has_tasks
        self._frames: list[_Frame] = []
        """Those of the task that is running, if one is. `main` counts as a task."""
        self._due: deque[_Task] = deque()
        """The tasks whose turn in this tick is still to come."""
        self._paused: list[_Task] = []
        """Those that have had it."""
        self._call(self._frames, program.entry, [], None)
        for storage, cells in self._globals.items():
            cells += [self._literal(cell, self._frames[0]) for cell in storage.initial]

    def run(self, steps: int) -> bool:
        """Run at most so many more instructions, and say whether the program has ended."""
        limit = self.steps + steps
        while (self._frames or self._due or self._paused) and self.steps < limit:
            self.steps += 1
            if not self._frames:
                self._give_turn()
                continue
            frame = self._frames[-1]
            instruction, values = next(frame.code), frame.values
            args = [values[arg] if arg in values else self._literal(arg, frame) for arg in instruction.args]
            op = instruction.op
            if op.is_pure:
                values[instruction] = calculate(instruction, args, self.exact_zeros, self._only_finite)
            elif op is Op.LOAD:
                pointer = _check_access(instruction, args[0], 1)
                values[instruction] = cell = pointer.cells[pointer.offset]
                if instruction.integer and type(cell) is float:  # An `asm` may have put anything there.
                    check_integer(instruction, cell)
            elif op is Op.STORE:
                pointer = _check_access(instruction, args[0], 1)
                pointer.cells[pointer.offset] = _unset(pointer.storage) if args[1] is _UNSET else args[1]
            elif op.effect is Effect.CONTROL or op is Op.CALL:
                self._transfer(instruction, args, frame)
            else:
                self._perform(instruction, args, frame)
        return not (self._frames or self._due or self._paused)

    def _give_turn(self) -> None:
        if not self._due:
            self.bus.pause("yield", 0.0)
            self._due, self._paused = deque(self._paused), []
        task = self._due.popleft()
        task.ticks -= 1
        if task.ticks <= 0:
            self._frames = task.frames
        else:
            self._paused.append(task)

    def _pause_task(self, seconds: float) -> None:
        ticks = math.ceil(max(2 * seconds, 1)) if 2 * seconds < math.inf else math.inf
        self._paused.append(_Task(self._frames, ticks))
        self._frames = []

    @functools.cached_property
    def _assembly_runner(self) -> AssemblyRunner:
        return AssemblyRunner(self._program, self.bus, self.stack)

    def _literal(self, value: Value, frame: _Frame) -> Datum:
        datum: Datum = _UNSET
        match value:
            case Constant(number) | Setting(_, number):
                datum = float(number)
            case Address(storage, offset):
                datum = Pointer(storage, frame.locals.get(storage, self._globals.get(storage, [])), offset)
            case FunctionAddress():
                datum = value
        frame.values[value] = datum
        return datum

    def _call(self, frames: list[_Frame], function: Function, args: list[Datum], call: Instruction | None) -> None:
        if len(frames) > STACK_SIZE * 8:
            raise Fault("StackOverFlow", "the recursion is too deep")
        cells: dict[Storage, list[Datum]] = {storage: [_unset(storage)] * storage.size for storage in function.locals}
        frames.append(_Frame(iter(()), {}, cells, call))
        self._enter(frames[-1], function.entry, args)

    def _enter(self, frame: _Frame, block: Block, args: list[Datum]) -> None:
        frame.code = iter(block.instructions)
        frame.values.update(zip(block.parameters, args, strict=True))
        self.reached[block] = None

    def _transfer(self, instruction: Instruction, args: list[Datum], frame: _Frame) -> None:
        if instruction.op is Op.RETURN:
            self._frames.pop()
            if frame.call:  # The variables of `main` outlive it, since it may have lent them to tasks.
                for cells in frame.locals.values():
                    cells.clear()
            if frame.call and self._frames:
                self._frames[-1].values.update(zip(frame.call.outputs, args, strict=True))
        elif instruction.op is Op.CALL:
            target, shape = _check_set(instruction, args[0]), (len(args) - 1, len(instruction.outputs))
            if not isinstance(target, FunctionAddress):
                raise Unpredictable("pointer", "this calls something that is no function", instruction.span)
            if shape != (len(target.function.entry.parameters), target.function.result_count):
                raise Unpredictable("pointer", "this calls a function of another type", instruction.span)
            if instruction.is_spawn:
                self._due.append(_Task([]))
            frames = self._due[-1].frames if instruction.is_spawn else self._frames
            self._call(frames, target.function, args[1:], instruction)
        else:
            edge = instruction.edges[bool(args) and _check_set(instruction, args[0]) == 0]
            passed = [frame.values[arg] if arg in frame.values else self._literal(arg, frame) for arg in edge.args]
            self._enter(frame, edge.block, passed)

    def _perform(self, instruction: Instruction, args: list[Datum], frame: _Frame) -> None:
        op = instruction.op
        if op is Op.ZERO:
            count = instruction.cell_count
            self.steps += count
            pointer = _check_access(instruction, args[0], count)
            pointer.cells[pointer.offset : pointer.offset + count] = [0.0] * count
        elif op is Op.ASSERT or op is Op.ASSUME:
            if _check_set(instruction, args[0]) == 0:
                broken = Unpredictable("assumption", "the assumption is false", instruction.span)
                raise AssertionFailed(instruction) if op is Op.ASSERT else broken
        else:
            numbers = [_check_number(instruction, arg) for arg in args]
            if op is Op.PRINT:
                self.printed.append(format_values(str(instruction.detail), numbers))
            elif op.effect is Effect.PAUSE and self._has_tasks:
                self._pause_task(numbers[0] if numbers else 0.0)
            elif op is Op.ASM:
                outputs, lines = self._assembly_runner.run(instruction, numbers)
                frame.values.update(zip(instruction.outputs, outputs, strict=True))
                self.steps += lines
            elif instruction.detail == HOUSING and op in (Op.GET, Op.PUT, Op.CLR):
                frame.values[instruction] = self._access_own_stack(instruction, numbers[1:])
            else:
                frame.values[instruction] = float(access_bus(self.bus, instruction, numbers, self._in_machine) or 0)

    def _access_own_stack(self, instruction: Instruction, args: list[float]) -> float:
        if instruction.op is Op.CLR:
            self.stack[:] = [0.0] * STACK_SIZE
            self.steps += self._reserved_cells * self._in_machine
            return 0.0
        if not 0 <= args[0] < self._reserved_cells:
            raise Unpredictable("index", f"cell {args[0]:g} of db.memory is not the program's", instruction.span)
        if instruction.op is Op.PUT:
            self.stack[int(args[0])] = args[1]
        return self.stack[int(args[0])]


_UNSET = Poison("unset", "a value is used before it is set")


def _unset(storage: Storage) -> Poison:
    return Poison("unset", f"'{storage.name}' is used before it is set")


def _check_set(instruction: Instruction, datum: Datum) -> Datum:
    if isinstance(datum, Poison):
        raise Unpredictable(datum.cause, datum.message, instruction.span)
    return datum


def _check_number(instruction: Instruction, datum: Datum) -> float:
    if isinstance(datum, float):
        return datum
    _check_set(instruction, datum)
    raise Unpredictable("unspecified", "an address is used as a number", instruction.span)


def _check_access(instruction: Instruction, address: Datum, count: int) -> Pointer:
    if not isinstance(address, Pointer) or not address.cells:
        _check_set(instruction, address)
        raise Unpredictable("pointer", "the pointer points at no object", instruction.span)
    if not 0 <= address.offset <= len(address.cells) - count:
        message = f"cell {address.offset} is outside '{address.storage.name}', which has {len(address.cells)}"
        raise Unpredictable("index", message, instruction.span)
    return address


def access_bus(bus: Bus, instruction: Instruction, args: list[float], in_machine: bool) -> float | None:
    """Perform an instruction that reaches the world."""
    op, port = instruction.op, instruction.detail
    if op is Op.RAND:
        return bus.rand()
    if op.effect is Effect.PAUSE:
        bus.pause("sleep" if args else "yield", args[0] if args else 0.0)
        return None
    value = args.pop() if op.effect is Effect.WRITE and op is not Op.CLR else 0.0
    if not all(map(is_int32, args)):
        raise Unpredictable("unspecified", "an id, a hash or an index is no 32-bit integer", instruction.span)
    for kind, arg in zip(op.operands, args, strict=False):
        if kind in _SELECTOR_LIMITS and not 0 < arg < _SELECTOR_LIMITS[kind]:
            raise Fault("IncorrectLogicType")
    first, *keys = map(int, args)
    if not isinstance(port, Port):
        name = keys.pop(0) if op in (Op.LBN, Op.LBNS, Op.SBN) else None
        match op:
            case Op.LB | Op.LBN:
                return bus.load_batch(first, name, keys[0], keys[1])
            case Op.LBS | Op.LBNS:
                return bus.load_batch_slot(first, name, keys[0], keys[1], keys[2])
            case Op.SB | Op.SBN:
                bus.store_batch(first, name, keys[0], value)
            case Op.SBS:
                bus.store_batch_slot(first, keys[0], keys[1], value)
        return None
    if port.kind == "pin" and not 0 <= first < PIN_COUNT:
        raise Unpredictable("index", f"there is no pin {first}", instruction.span)
    connection = None if in_machine and port.kind != "id" else port.connection  # There the game ignores it.
    device = DeviceReference(port.kind, 0 if port.kind == "housing" else first, connection)
    if op in (Op.SDSE, Op.SDNS):
        return bus.connected(device) == (op is Op.SDSE)
    written = [value] if op in (Op.S, Op.SS, Op.PUT) else []
    result: float | None = getattr(bus, _DEVICE_METHODS[op])(device, *keys, *written)
    return result


_SELECTOR_LIMITS = {"logic": 2**16, "slotlogic": 2**8}
_DEVICE_METHODS = {
    Op.L: "load",
    Op.S: "store",
    Op.LS: "load_slot",
    Op.SS: "store_slot",
    Op.GET: "load_memory",
    Op.PUT: "store_memory",
    Op.CLR: "clear",
    Op.LR: "load_reagent",
    Op.RMAP: "reagent_item",
    Op.CAN_LOAD: "can_load",
    Op.CAN_STORE: "can_store",
}
