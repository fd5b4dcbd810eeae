"""Removes what no effect depends on: instructions, parameters, results, stores, variables and functions.

Everything is dead until an effect is shown to need it, so a value that only feeds itself round a loop or a
recursion goes too. Branches always stay, which keeps an endless loop endless.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import TypeVar

from ic11.analysis.pointers import Pointers
from ic11.ir.nodes import UNDEFINED, Address, Function, FunctionAddress, Instruction, Program, Storage, Value
from ic11.ir.operations import Effect, Op
from ic11.ir.passes import Switch, define_function_pass, define_pass
from ic11.optimize.cleanup.blocks import drop_unreachable_blocks
from ic11.optimize.context import Context

_Need = Value | Storage | Function | tuple[Function | Storage, int]
"""A value, an object that must exist, a function's result by its index, or a storage's content."""
_CONTENT = -1
_Item = TypeVar("_Item")


@define_pass(Switch.NONE)
def remove_dead_code(program: Program, context: Context) -> bool:
    pointers, changed = context.pointers, False
    for function in program.functions:
        changed |= drop_unreachable_blocks(function)
    live = _Liveness(program, pointers).live
    size = len(program.functions) + len(program.globals)
    program.functions = [function for function in program.functions if function in live]
    program.globals = [storage for storage in program.globals if storage in live]
    program.settings = [setting for setting in program.settings if setting in live]
    changed |= size != len(program.functions) + len(program.globals)
    for function in program.functions:
        changed |= _sweep_instructions(function, live)
    for function in program.functions:  # Only now, since dropping an argument asks about its parameter.
        function.locals = [storage for storage in function.locals if storage in live]
        function.result_count = sum((function, index) in live for index in range(function.result_count))
        for block in function.blocks:
            kept = [parameter for parameter in block.parameters if parameter in live]
            changed |= len(kept) != len(block.parameters)
            block.parameters = kept
    return changed


class _Liveness:
    def __init__(self, program: Program, pointers: Pointers) -> None:
        self.program, self.pointers = program, pointers
        self.live: set[_Need] = set()
        self.needs: dict[_Need, list[_Need]] = defaultdict(list)
        self.pending: list[_Need] = [program.entry]
        while self.pending:
            need = self.pending.pop()
            if need not in self.live:
                self.live.add(need)
                self.pending += self.needs.pop(need, ())
                self.expand(need)

    def require(self, condition: _Need, consequence: _Need) -> None:
        (self.pending if condition in self.live else self.needs[condition]).append(consequence)

    def expand(self, need: _Need) -> None:
        if type(need) is Instruction:
            if need.op is not Op.RETURN and not need.callee:
                self.pending += need.args
            if need.op is Op.LOAD:
                self.pending += [(storage, _CONTENT) for storage in self.pointers.targets(need.args[0])]
        elif type(need) is Address:
            self.pending.append(need.storage)
        elif type(need) is Storage:
            self.pending += need.initial
            if need in self.pointers.escaped():
                self.pending.append((need, _CONTENT))
        elif type(need) is FunctionAddress:  # Calls through a pointer fix the signature.
            function = need.function
            self.pending += (function, *function.entry.parameters)
            self.pending += [(function, index) for index in range(function.result_count)]
        elif type(need) is Function:
            for instruction in need.instructions():
                if not self.program.may_drop(instruction):
                    self.add_root(instruction, need)

    def add_root(self, instruction: Instruction, function: Function) -> None:
        if instruction.op.effect is Effect.STORE and (targets := self.pointers.targets(instruction.args[0])):
            for storage in targets:
                self.require((storage, _CONTENT), instruction)
            return
        self.pending.append(instruction)
        if instruction.op is Op.RETURN:
            for index, result in enumerate(instruction.args):
                self.require((function, index), result)
        elif callee := instruction.callee:
            self.pending.append(callee)
            for parameter, arg in zip(callee.entry.parameters, instruction.args[1:], strict=True):
                self.require(parameter, arg)
            for index, output in enumerate(instruction.outputs):
                self.require(output, (callee, index))
        for edge in instruction.edges:
            for parameter, arg in zip(edge.block.parameters, edge.args, strict=True):
                self.require(parameter, arg)


def _sweep_instructions(function: Function, live: set[_Need]) -> bool:
    def keep(items: Sequence[_Item], needs: Iterable[_Need]) -> tuple[_Item, ...]:
        return tuple([item for item, need in zip(items, needs, strict=False) if need in live])

    def results_of(owner: Function) -> Iterable[_Need]:
        return ((owner, index) for index in range(owner.result_count))

    changed = False
    for block in function.blocks:
        kept = [instruction for instruction in block.instructions if instruction in live]
        changed |= len(kept) != len(block.instructions)
        block.instructions = kept
        for instruction in kept:
            if instruction.op is Op.RETURN:
                instruction.args = keep(instruction.args, results_of(function))
            elif instruction.op is Op.CALL and (callee := instruction.callee):
                instruction.args = (callee.address, *keep(instruction.args[1:], callee.entry.parameters))
                instruction.outputs = keep(instruction.outputs, results_of(callee))
        for edge in block.edges:
            if edge.args:
                edge.args = keep(edge.args, edge.block.parameters)
    return changed


@define_function_pass(Switch.NONE)
def drop_assumptions(function: Function, context: Context) -> bool:
    """Drop `assume`, once the optimiser has learnt what it can from it."""
    assumptions: dict[Value, Value] = {each: UNDEFINED for each in function.instructions() if each.op is Op.ASSUME}
    function.replace_instructions(assumptions)
    return bool(assumptions)
