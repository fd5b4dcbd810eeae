"""The call graph."""

from collections import defaultdict
from functools import cached_property

from ic11.ir.nodes import Function, FunctionAddress, Instruction, Program
from ic11.ir.operations import Op


class CallGraph:
    """Who calls whom. A call through a pointer may reach any function of its shape whose address is taken."""

    def __init__(self, program: Program) -> None:
        self.program = program
        self.calls: dict[Function, list[Instruction]] = {function: [] for function in program.functions}
        """The calls that each function makes."""
        self.address_taken: dict[Function, None] = {
            cell.function: None for each in program.globals for cell in each.initial if type(cell) is FunctionAddress
        }
        for function, calls in self.calls.items():
            code = [each for block in function.blocks for each in block.instructions]
            calls += [each for each in code if each.op is Op.CALL]
            for instruction in code if len(program.functions) > 1 else ():  # Nothing refers to the entry.
                used = instruction.uses() if instruction.edges else instruction.args
                for value in used[1:] if instruction.op is Op.CALL else used:
                    if type(value) is FunctionAddress:
                        self.address_taken[value.function] = None
        self._by_shape: dict[tuple[int, int], list[Function]] = defaultdict(list)
        for function in self.address_taken:
            self._by_shape[len(function.entry.parameters), function.result_count].append(function)
        self._targets = {
            call: [call.callee] if call.callee else self._by_shape[len(call.args) - 1, len(call.outputs)]
            for calls in self.calls.values()
            for call in calls
        }
        self.sites: dict[Function, list[tuple[Function, Instruction]]] = {function: [] for function in self.calls}
        """The calls that may reach each function, and the functions that make them."""
        for caller, calls in self.calls.items():
            for call in calls:
                for target in self._targets[call]:
                    self.sites[target].append((caller, call))

    def targets(self, call: Instruction) -> list[Function]:
        return self._targets[call]

    def peers(self, function: Function) -> list[Function]:
        """The functions that must be called in the same way as this one, itself included."""
        if function not in self.address_taken:
            return [function]
        return next(functions for functions in self._by_shape.values() if function in functions)

    def callees(self, function: Function) -> list[Function]:
        return list(dict.fromkeys(target for call in self.calls[function] for target in self._targets[call]))

    @cached_property
    def below(self) -> dict[Function, dict[Function, None]]:
        """The functions that may run while each one waits for a call."""
        direct = {function: self.callees(function) for function in self.calls}
        closures = {}
        for function, callees in direct.items():
            found, pending = dict.fromkeys(callees), [*callees]
            while pending:
                for callee in direct[pending.pop()]:
                    if callee not in found:
                        found[callee] = None
                        pending.append(callee)
            closures[function] = found
        return closures

    def is_recursive(self, function: Function) -> bool:
        return function in self.below[function]

    def reenters(self, caller: Function, call: Instruction) -> bool:
        """Whether the caller may start again before this call returns."""
        return any(caller in self.below[target] for target in self._targets[call])

    def bottom_up(self) -> list[Function]:
        """Callees before their callers, except round a recursion."""
        return sorted(self.calls, key=lambda function: len(self.below[function].keys() | {function}))
