"""Decode a statement into a step: a closure that runs the line and returns the number of the next.

A step that ends the tick returns the negated line at which to resume, as in the game. Arithmetic and branches on
plain registers and constants, which is most of any program, get closures that make no call to read an operand.
"""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import takewhile
from typing import Any

import attrs

from ic11_emulator.chip.bus import HOUSING, DeviceReference
from ic11_emulator.chip.operands import RA, SP, Operand, fixed
from ic11_emulator.chip.state import State, cell_address, read_cell, require_own_stack
from ic11_emulator.game.arithmetic import CONDITIONS, OPERATIONS, rounded_integer, truncated_integer
from ic11_emulator.game.faults import Fault
from ic11_emulator.game.limits import STACK_SIZE
from ic11_emulator.game.tables import INSTRUCTIONS

Step = Callable[[], int]
Operands = Sequence[Operand[Any]]

_ANY_NAME = fixed(None)


def _call(function: Callable[..., Any], operands: Operands) -> Callable[[], Any]:
    """`function` of the values that the operands have at the time of the call.

    Leading constants are bound at once. A large base is as slow as the memory that its closures take.
    """
    if constants := [operand.read() for operand in takewhile(lambda each: each.is_constant, operands)]:
        function = partial(function, *constants)
    match [operand.read for operand in operands[len(constants) :]]:
        case []:
            return function
        case [a]:
            return lambda: function(a())
        case [a, b]:
            return lambda: function(a(), b())
        case [a, b, c]:
            return lambda: function(a(), b(), c())
        case readers:
            return lambda: function(*[read() for read in readers])


def _by_id(number: Operand[int]) -> Operand[DeviceReference]:
    return number.map(lambda number: DeviceReference("id", number))


def _not_none(logic: int) -> int:
    if logic == 0:
        raise Fault("LogicTypeIsNone")
    return logic


@attrs.frozen
class Decoder:
    """Makes the step for one line of one chip."""

    state: State
    line: int

    def decode(self, mnemonic: str, operands: Operands) -> Step:
        """The step for a statement whose operands have been resolved."""
        if mnemonic in ("", "define"):
            following = self.line + 1
            return lambda: following
        if mnemonic == "ins":
            old = operands[0].read
            operands = [operands[0], Operand(lambda: self.state.registers[old()]), *operands[1:]]
        if mnemonic in OPERATIONS:
            return self._compute(mnemonic, operands[0], operands[1:])
        if INSTRUCTIONS[mnemonic].is_jump:
            return self._branch(mnemonic, operands[:-1], operands[-1])
        return self._internal(mnemonic, operands) or self._external(mnemonic, operands)

    def _compute(self, mnemonic: str, destination: Operand[int], sources: Operands) -> Step:
        operation, registers, following = OPERATIONS[mnemonic], self.state.registers, self.line + 1
        cells = [(source.cells, source.index) for source in sources if source.cells is not None]
        if not destination.is_constant or len(cells) != len(sources) or len(cells) > 2:
            return self._assign(destination, operation, *sources)
        number = destination.read()
        (a, i), (b, j) = cells[0], cells[-1]

        def unary() -> int:
            registers[number] = operation(a[i])
            return following

        def binary() -> int:
            registers[number] = operation(a[i], b[j])
            return following

        return unary if len(cells) == 1 else binary

    def _branch(self, mnemonic: str, sources: Operands, target: Operand[int]) -> Step:
        state, line, following = self.state, self.line, self.line + 1
        signature = INSTRUCTIONS[mnemonic]
        if signature.is_relative:
            target = target.map(lambda offset: line + offset)
        jump = self._jump(target, link=signature.link)
        if signature.condition is None:
            registers = state.registers

            def call() -> int:
                registers[RA] = float(following)  # Before the target is read, unlike the conditional forms.
                return jump()

            return call if signature.link else jump

        test = CONDITIONS.get(signature.condition) or self._device_test(mnemonic)
        cells = [(source.cells, source.index) for source in sources if source.cells is not None]
        if len(cells) != len(sources) or len(cells) > 2:
            holds = _call(test, sources)
            return lambda: jump() if holds() else following
        (a, i), (b, j) = cells[0], cells[-1]
        if len(cells) == 1:
            return lambda: jump() if test(a[i]) else following
        return lambda: jump() if test(a[i], b[j]) else following

    def _jump(self, target: Operand[int], *, link: bool) -> Step:
        if target.is_constant and target.read() >= 0 and not link:
            return target.read
        read, registers, bus, following = target.read, self.state.registers, self.state.bus, float(self.line + 1)

        def jump() -> int:
            destination = read()
            if link:
                registers[RA] = following
            if destination < 0:
                bus.pause("jump", 0.0)
            return destination

        return jump

    def _device_test(self, mnemonic: str) -> Callable[..., bool]:
        bus = self.state.bus
        tests: dict[str | None, Callable[..., bool]] = {
            "dse": lambda device: bus.connected(device),
            "dns": lambda device: not bus.connected(device),
            "dnvl": lambda device, logic: not bus.can_load(device, logic),
            "dnvs": lambda device, logic: not bus.can_store(device, logic),
        }
        return tests[INSTRUCTIONS[mnemonic].condition]

    def _internal(self, mnemonic: str, operands: Operands) -> Step | None:
        """The instructions that act on the chip's stack, its aliases and its time."""
        state, line = self.state, self.line
        registers, stack, size = state.registers, state.stack, len(state.stack)

        def push(value: float) -> None:
            stack[cell_address(rounded_integer(registers[SP]), size)] = value
            registers[SP] += 1.0

        def pop() -> float:
            registers[SP] -= 1.0  # It stays lowered if the read faults.
            return stack[cell_address(rounded_integer(registers[SP]), size)]

        def peek() -> float:
            return stack[cell_address(rounded_integer(registers[SP]) - 1, size)]

        def poke(address: int, value: float) -> None:
            stack[cell_address(address, size)] = value

        def pause() -> int:
            state.bus.pause("yield", 0.0)
            return -(line + 1)

        def burn() -> int:
            raise Fault("ChipCatchingFire")

        match mnemonic, operands:
            case "push", _:
                return self._perform(push, *operands)
            case "poke", _:
                return self._perform(poke, *operands)
            case "pop", [destination]:
                return self._assign(destination, pop)
            case "peek", [destination]:
                return self._assign(destination, peek)
            case ("alias", [name, target]) | ("label", [target, name]):
                return self._perform(state.bind, name, target)
            case "yield", _:
                return pause
            case "sleep", [seconds]:
                return lambda: state.sleep(line, seconds.read)
            case "hcf", _:
                return burn
        return None

    def _external(self, mnemonic: str, operands: Operands) -> Step:
        """The instructions that go to the bus."""
        bus, assign, perform = self.state.bus, self._assign, self._perform
        match mnemonic, operands:
            case "l", [destination, device, logic]:
                return assign(destination, bus.load, device, logic.map(_not_none))
            case "s", [device, logic, value]:
                return perform(bus.store, device, logic.map(_not_none), value)
            case "ld", [destination, number, logic]:
                return assign(destination, self._load_by_id, _by_id(number), logic.map(_not_none))
            case "sd", [number, logic, value]:
                return perform(bus.store, _by_id(number), logic, value)
            case "ls", [destination, *rest]:
                return assign(destination, bus.load_slot, *rest)
            case "ss", _:
                return perform(bus.store_slot, *operands)
            case "lb", [destination, prefab, logic, mode]:
                return assign(destination, bus.load_batch, prefab, _ANY_NAME, logic.map(_not_none), mode)
            case "lbn", [destination, *rest]:
                return assign(destination, bus.load_batch, *rest)
            case "sb", [prefab, logic, value]:
                return perform(bus.store_batch, prefab, _ANY_NAME, logic.map(_not_none), value)
            case "sbn", [prefab, name, logic, value]:
                return perform(bus.store_batch, prefab, name, logic.map(_not_none), value)
            case "lbs", [destination, prefab, *rest]:
                return assign(destination, bus.load_batch_slot, prefab, _ANY_NAME, *rest)
            case "lbns", [destination, *rest]:
                return assign(destination, bus.load_batch_slot, *rest)
            case "sbs", _:
                return perform(bus.store_batch_slot, *operands)
            case "get", [destination, device, address]:
                return assign(destination, self._get, device, address)
            case "getd", [destination, number, address]:
                return assign(destination, bus.load_memory, _by_id(number), address)
            case "put", _:
                return perform(self._put, *operands)
            case "putd", [number, address, value]:
                return perform(bus.store_memory, _by_id(number), address, value)
            case "clr", [pin]:
                return perform(self._clear, pin)
            case "clrd", [number]:
                return perform(bus.clear, _by_id(number))
            case "lr", [destination, *rest]:
                return assign(destination, bus.load_reagent, *rest)
            case "rmap", [destination, pin, reagent]:
                return assign(destination, bus.reagent_item, pin, reagent.map(truncated_integer))
            case "sdse" | "sdns", [destination, device]:
                test = self._device_test(mnemonic)
                return assign(destination, lambda device: float(test(device)), device)
            case "rand", [destination]:
                return assign(destination, bus.rand)
        raise AssertionError(f"the instruction table has '{mnemonic}', and the decoder does not")

    def _load_by_id(self, device: DeviceReference, logic: int) -> float:
        try:
            return self.state.bus.load(device, logic)
        except Fault as fault:
            raise Fault("Unknown" if fault.name == "DeviceNotFound" else fault.name, fault.cause) from None

    def _own_stack(self, fault: str) -> list[float]:
        require_own_stack(self.state.host, fault)
        return self.state.stack

    def _get(self, device: DeviceReference, address: int) -> float:
        if device != HOUSING:
            return self.state.bus.load_memory(device, address)
        return read_cell(self._own_stack("MemoryNotReadable"), address)

    def _put(self, device: DeviceReference, address: int, value: float) -> None:
        if device != HOUSING:
            self.state.bus.store_memory(device, address, value)
        else:
            stack = self._own_stack("MemoryNotWriteable")
            stack[cell_address(address, len(stack))] = value

    def _clear(self, device: DeviceReference) -> None:
        if device != HOUSING:
            self.state.bus.clear(device)
        else:
            stack = self._own_stack("MemoryNotReadable")
            stack[:STACK_SIZE] = [0.0] * STACK_SIZE  # Any more cells are a debugger's.

    # The chip's loop keeps its line counter in a local. These two publish it, since the bus may ask for it.

    def _assign(self, destination: Operand[int], function: Callable[..., float], *sources: Operand[Any]) -> Step:
        state, line, registers = self.state, self.line, self.state.registers
        locate, evaluate = destination.read, _call(function, sources)
        if destination.is_constant:
            return partial(_assign_to, state, line, locate(), evaluate)

        def step() -> int:
            state.line = line
            number = locate()
            registers[number] = evaluate()
            return line + 1

        return step

    def _perform(self, function: Callable[..., None], *sources: Operand[Any]) -> Step:
        return partial(_act, self.state, self.line, _call(function, sources))


def _assign_to(state: State, line: int, number: int, evaluate: Callable[[], float]) -> int:
    state.line = line
    state.registers[number] = evaluate()
    return line + 1


def _act(state: State, line: int, act: Callable[[], None]) -> int:
    state.line = line
    act()
    return line + 1
