"""Which values of the whole program may not share a register, and which would like to.

A call is treated like a jump: its arguments are copied to the callee's parameters, and the callee's results to its
outputs. So each function gets its own calling convention from coalescing, and a caller's values survive a call by
avoiding every register that the callee may write. Only a call that can re-enter its caller saves them by pushing.

A pause in a program with tasks is like a call of all the other tasks. In a function that only one task runs, a value
survives it in the same way, by avoiding every register that they may write. Where several tasks run the same code,
each needs its own value in the same register, so the value is *switched*: it goes to the task's frame and back.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import Literal as OneOf
from typing import NamedTuple

from ic11.analysis.bitsets import members
from ic11.analysis.call_graph import CallGraph
from ic11.analysis.control_flow import ControlFlow
from ic11.analysis.natural_loops import loop_depths
from ic11.analysis.tasks import Tasks
from ic11.backend.machine.code import GENERAL, RA, Register
from ic11.backend.prepare.expansion import find_fused_tests
from ic11.backend.prepare.register_arrays import IN_REGISTERS
from ic11.ir.assembly import claimed_registers
from ic11.ir.nodes import Assembly, Block, Function, Instruction, Literal, Program, Value
from ic11.ir.operations import Op


class Handover(NamedTuple):
    """A register in which something crosses the boundary of a function."""

    function: Function
    role: OneOf["argument", "result", "link"]
    position: int = 0


Node = Value | Handover


class Interference:
    """Nodes are numbered, and sets of them are bit masks."""

    def __init__(self, program: Program, calls: CallGraph, switches_all: bool = False) -> None:
        """With `switches_all` no task keeps registers to itself, which is slower but needs fewer."""
        self.program, self.calls, self.tasks = program, calls, Tasks(calls)
        self._switches_all = switches_all
        self.claimed = set(map(Register, claimed_registers(program)))
        self._ra_writers = {
            function
            for function in program.functions
            if calls.calls[function]
            or function in self.tasks.pausing
            or (RA in self.claimed and any(each.op is Op.ASM for each in function.instructions()))
        }
        self.flows = {function: ControlFlow(function) for function in program.functions}
        self.depths = {block: depth for flow in self.flows.values() for block, depth in loop_depths(flow).items()}
        self.fused = {test for function in program.functions for test in find_fused_tests(function)}
        self.numbers: dict[Node, int] = {}
        self.conflicts: list[int] = []
        self.dislikes: dict[int, int] = defaultdict(int)
        """Sharing with these is allowed, but may cost a jump."""
        self.early_moves: dict[int, list[tuple[Instruction, int]]] = defaultdict(list)
        """The branches that pass a literal to each parameter, and the nodes in use there."""
        self.copies: dict[tuple[int, int], float] = defaultdict(float)
        """The lines that two nodes save by sharing, with a fraction for the steps."""
        self.mentions: Counter[int] = Counter()
        self.devices = 0
        """The nodes that select a device or a register, which `sp` and `ra` should not."""
        self.near_calls = 0
        """The nodes that cannot be `ra`."""
        self.saved: dict[Instruction, list[Node]] = {}
        """What each re-entering call must push."""
        self.switched = 0
        self.live: dict[Instruction, int] = {}
        """What needs a register after each instruction."""
        self.windowed = 0
        """The nodes that a `pick` chooses from."""
        self.fixed: dict[Node, Register] = {}
        self._written = {function: self._number(function) for function in program.functions}
        self.nodes = list(self.numbers)
        for function in program.functions:
            self._scan(function)
        for number, mask in enumerate(self.conflicts):
            self.conflicts[number] &= ~(1 << number)
            for other in members(mask):
                if other != number:
                    self.conflicts[other] |= 1 << number

    def arguments(self, function: Function) -> list[Node]:
        if function not in self.calls.address_taken:
            return [*function.entry.parameters]
        leader = self.calls.peers(function)[0]
        return [Handover(leader, "argument", index) for index in range(len(function.entry.parameters))]

    def results(self, function: Function) -> list[Node]:
        leader = self.calls.peers(function)[0]
        return [Handover(leader, "result", index) for index in range(function.result_count)]

    def link(self, function: Function) -> Node | None:
        """Where a function that overwrites `ra` keeps its return address. A recursive one pushes it."""
        needs_one = function in self._ra_writers and not self.calls.is_recursive(function)
        return Handover(function, "link") if needs_one and function not in self.tasks.runs else None

    def operands(self, instruction: Instruction) -> tuple[Value, ...]:
        """The values that its own line reads."""
        if instruction.op is Op.BRANCH and isinstance(test := instruction.args[0], Instruction) and test in self.fused:
            return test.args
        return instruction.args

    def _number(self, function: Function) -> int:
        nodes = [*self.arguments(function), *self.results(function), *filter(None, [self.link(function)])]
        for block in self.flows[function].order:
            nodes += [value for value in block.values() if value not in self.fused]
        for node in nodes:
            if node not in self.numbers:
                self.numbers[node] = len(self.conflicts)
                self.conflicts.append(0)
        if function is not self.program.entry:
            self.near_calls |= self._mask(nodes)
        return self._mask(nodes)

    def _mask(self, nodes: Iterable[Node]) -> int:
        mask, numbers = 0, self.numbers
        for node in nodes:
            if node in numbers:
                mask |= 1 << numbers[node]
        return mask

    def _separate(self, nodes: Iterable[Node], others: int) -> None:
        for node in nodes:
            if node in self.numbers:
                self.conflicts[self.numbers[node]] |= others

    def _pair(self, targets: Iterable[Node], sources: Iterable[Node], block: Block) -> None:
        for target, source in zip(targets, sources, strict=True):
            self.mentions[self.numbers[target]] += isinstance(source, Literal)
            if source in self.numbers and source != target:
                self.copies[self.numbers[target], self.numbers[source]] += 1 + self.depths.get(block, 0) / 64

    def _clobbered_by(self, function: Function) -> int:
        mask = self._written[function]
        for callee in self.calls.below[function]:
            mask |= self._written[callee]
        return mask

    def _scan(self, function: Function) -> None:
        flow = self.flows[function]
        live_in = self._find_live_values(flow)
        for block in flow.order:
            live = self._live_out(block, live_in)
            for edge in block.edges:
                self._pair(edge.block.parameters, edge.args, block)
                for parameter, arg in zip(edge.block.parameters, edge.args, strict=True):
                    if isinstance(arg, Literal) and len(block.edges) > 1:  # Its `move` may go above the branch.
                        in_use = live | self._mask(self.operands(block.terminator))
                        self.dislikes[self.numbers[parameter]] |= in_use
                        self.early_moves[self.numbers[parameter]].append((block.terminator, in_use))
            for instruction in reversed(block.instructions):
                self.live[instruction] = live
                if instruction not in self.fused:
                    live = self._step_back(instruction, live, block, function)
            self._separate(block.parameters, live | self._mask(block.parameters))
        for boundary in (self.arguments(function), self.results(function)):
            self._separate(boundary, self._mask(boundary))
        self._pair(function.entry.parameters, self.arguments(function), function.entry)
        if link := self.link(function):
            self._separate([link], self._clobbered_by(function))
            self.mentions[self.numbers[link]] += 2
        if function.tasks:
            self._keep_across_pause(self._mask(function.entry.parameters), function)
        elif link and function in self.tasks.pausing:
            self._keep_across_pause(self._mask([link]), function)

    def _keep_across_pause(self, nodes: int, function: Function) -> None:
        self.near_calls |= nodes
        if self._switches_all or self.tasks.count_in(function) > 1:
            self.switched |= nodes
            return
        written = 0
        for other in self.tasks.others_than(function):
            written |= self._written[other]
        for number in members(nodes):
            self.conflicts[number] |= written

    def _step_back(self, instruction: Instruction, live: int, block: Block, function: Function) -> int:
        """Record one instruction, given what is live after it, and return what is live before it."""
        op, args, results = instruction.op, self.operands(instruction), instruction.results()
        defined = self._mask(results)
        self._separate(results, (live | defined) & ~(self._mask(args) if op is Op.MOVE else 0))
        live &= ~defined
        tested = instruction.args[0] if args is not instruction.args else instruction
        if isinstance(tested, Instruction) and (tested.op.takes_device or tested.detail == IN_REGISTERS):
            self.devices |= self._mask(args[:1])
        if op is Op.PICK:
            self.windowed |= self._mask(args[1:])
            self.fixed.update(zip(args[1:], GENERAL, strict=False))
        if self.tasks.gives_way(instruction):
            self._keep_across_pause(live, function)
        if op is Op.CALL and not instruction.is_spawn:
            self._record_call(instruction, live, block, function)
        elif op is Op.RETURN:
            self._pair(self.results(function), args, block)
        elif op in (Op.MOVE, Op.INS):  # `ins` changes its destination, after a copy of the old word.
            self._pair(results, args[:1], block)
            self._separate(results, self._mask(args[1:]))
        elif isinstance(instruction.detail, Assembly):  # An output may be written before every input is read.
            self.devices |= defined | self._mask(args)
            for constraint, arg in zip(instruction.detail.constraints, args, strict=True):
                tied = [results[int(constraint)]] if constraint.isdigit() else []
                self._pair(tied, [arg] * len(tied), block)
                self._separate([output for output in results if output not in tied], self._mask([arg]))
        if op not in (Op.CALL, Op.RETURN, Op.MOVE):
            self.mentions.update(self.numbers[value] for value in (*args, *results) if value in self.numbers)
        return live | self._mask(args)

    def _record_call(self, call: Instruction, surviving: int, block: Block, caller: Function) -> None:
        pointer = self._mask(call.args[:1])
        self.near_calls |= surviving | pointer
        targets = self.calls.targets(call)
        if not targets:
            return
        arguments = self.arguments(targets[0])
        self._pair(arguments, call.args[1:], block)
        self._pair(call.outputs, self.results(targets[0]), block)
        self._separate(arguments, pointer)
        if self.calls.reenters(caller, call):
            self.saved[call] = [self.nodes[number] for number in members(surviving)]
            return
        clobbered = 0
        for target in targets:
            clobbered |= self._clobbered_by(target)
        is_written_once = (
            len(targets) == 1 and targets[0] not in self.calls.address_taken and not self.calls.is_recursive(targets[0])
        )
        for number in members(surviving):
            # A parameter is written only by the call, so it may share with the very value that it receives.
            receivers = [each for each, arg in zip(arguments, call.args[1:], strict=True) if arg is self.nodes[number]]
            self.conflicts[number] |= clobbered & ~(self._mask(receivers) if is_written_once else 0)

    def _find_live_values(self, flow: ControlFlow) -> dict[Block, int]:
        used, defined = {}, {}
        for block in flow.order:
            code = [instruction for instruction in block.instructions if instruction not in self.fused]
            defined[block] = self._mask(block.values())
            used[block] = self._mask([value for each in code for value in self.operands(each)])
        live_in = dict.fromkeys(flow.order, 0)
        changed = True
        while changed:
            changed = False
            for block in reversed(flow.order):
                live = (used[block] | self._live_out(block, live_in)) & ~defined[block]
                changed |= live != live_in[block]
                live_in[block] = live
        return live_in

    def _live_out(self, block: Block, live_in: dict[Block, int]) -> int:
        live = 0
        for edge in block.edges:
            live |= live_in[edge.block] | self._mask(edge.args)
        return live
