"""Turns allocated SSA into lines: fuses tests into branches, and makes parameters and calls into moves."""

from collections.abc import Iterable

from ic11.analysis.facts import Facts
from ic11.backend.context import Context, Frames
from ic11.backend.machine.code import (
    RA,
    SP,
    Code,
    Condition,
    Device,
    Indirect,
    Label,
    Line,
    Operand,
    Register,
    Return,
    mask_of,
)
from ic11.backend.machine.spills import LineWriter
from ic11.backend.machine.switching import Ring, Switcher
from ic11.backend.prepare.register_arrays import IN_REGISTERS
from ic11.backend.registers.allocation import Allocation, Location
from ic11.backend.registers.interference import Interference, Node
from ic11.ir.nodes import (
    TASK_FRAME,
    UNDEFINED,
    Address,
    Assembly,
    Block,
    Constant,
    Edge,
    Function,
    FunctionAddress,
    Instruction,
    Port,
    Setting,
    StackPointer,
)
from ic11.ir.operations import OPPOSITE, OPPOSITE_WITHOUT_NAN, Effect, Op
from ic11_emulator.game.tables import INSTRUCTIONS


def select_lines(graph: Interference, allocation: Allocation, context: Context) -> tuple[Code, int, Ring | None]:
    """The code, the first stack cell that it leaves free, and how it runs its tasks."""
    selector = _Selector(graph, allocation, context.frames, context.facts)
    for function in graph.program.functions:
        selector.select_function(function)
    ring = selector.select_switch()
    code, end = selector.code, selector.out.end
    if graph.saved or SP in graph.claimed:
        start = end if graph.saved or not graph.program.pushes_to_memory else 0
        code.entry.lines.insert(0, Line("move", (SP, float(start)), graph.program.entry.span))
    return code, end, ring


class _Selector:
    def __init__(self, graph: Interference, allocation: Allocation, frames: Frames, facts: Facts) -> None:
        self.graph, self.locations, self.frames, self.facts = graph, allocation.locations, frames, facts
        self.out = LineWriter(allocation, graph.program.host == "device")
        self.labels = {block: Label() for function in graph.program.functions for block in function.blocks}
        self.entries = {
            function: Label(function.name, span=function.span, is_pinned=function in graph.calls.address_taken)
            for function in graph.program.functions
        }
        self.code = Code(self.entries[graph.program.entry], Label("end"), [], frames.array_registers)
        self.code.header_lines = len(graph.program.settings) + len(graph.program.pin_names) + 1
        self.code.first_own_cell = frames.start
        self.function = graph.program.entry
        self.claimed = mask_of(*graph.claimed)
        self.switcher = Switcher(graph, allocation, frames, self.out) if graph.tasks.spawned else None
        self.frame = allocation.frame
        self.stack_registers = mask_of(SP, allocation.frame, allocation.parked)
        """These are live everywhere."""

    def operand(self, node: Node) -> Operand:
        match node:
            case Constant() | Address() if (number := self.frames.number_of(node)) is not None:
                return number
            case FunctionAddress(function):
                return self.entries[function]
            case Setting():
                return node
            case StackPointer():
                return self.frame if node is TASK_FRAME else SP
        return 0.0 if node is UNDEFINED else self.locations[node]

    def operands(self, instruction: Instruction) -> list[Operand]:
        operands = [self.operand(arg) for arg in instruction.args]
        if isinstance(port := instruction.detail, Port):
            operands[0] = Device(None if port.kind == "housing" else operands[0], port.kind == "id", port.connection)
        return operands

    def copy(self, targets: Iterable[Node], sources: Iterable[Node]) -> None:
        pairs = zip(targets, sources, strict=True)
        self.out.move_all({self.locations[to]: self.operand(source) for to, source in pairs if source is not UNDEFINED})

    def registers(self, nodes: Iterable[Node]) -> int:
        return mask_of(*(self.locations[node] for node in nodes))

    def open(self, label: Label) -> Label:
        self.code.labels.append(label)
        self.out.lines = label.lines
        return label

    def select_function(self, function: Function) -> None:
        graph, self.function = self.graph, function
        self.open(self.entries[function]).next = self.labels[function.entry]
        self.out.span = function.span
        if graph.calls.is_recursive(function):
            self.out.write("push", RA)
        elif link := graph.link(function):
            self.out.move(self.locations[link], RA)
        self.copy(function.entry.parameters, graph.arguments(function))
        if self.switcher:
            self.switcher.write_entry(function)
        for block in function.blocks:
            label = self.open(self.labels[block])
            label.depth, label.span = graph.depths.get(block, 0), block.terminator.span
            for instruction in block.instructions[:-1]:
                self.out.span = instruction.span
                if instruction not in graph.fused:
                    self.select(instruction)
            self.out.span = label.span
            self.select_exit(block, label)

    def select_switch(self) -> Ring | None:
        if (switcher := self.switcher) is None:
            return None
        span = next(each.span for each in self.graph.program.entry.instructions() if each.is_spawn)
        self.code.labels += switcher.write_switch(span)
        self.code.entry.lines.insert(0, Line("move", (self.frame, float(switcher.first_frame)), span))
        starts = self.graph.tasks.spawned
        return Ring(
            {start: self.entries[start] for start in starts},
            {start: {self.locations[each]: self.facts[each] for each in start.entry.parameters} for start in starts},
            switcher.switch.lines[0],
            self.frame,
            switcher.first_frame,
            self.frames.main_takes_turns,
            self.frames.array_registers | self.claimed,
        )

    def select(self, instruction: Instruction) -> None:
        op, out, operands = instruction.op, self.out, self.operands(instruction)
        results = [self.locations[result] for result in instruction.results()]
        if op is Op.MOVE:
            out.move(results[0], operands[0])
        elif instruction.detail == IN_REGISTERS:
            address, *stored = out.fetch(*operands)
            assert isinstance(address, float | Register)
            cell = (
                Register(int(address)) if isinstance(address, float) else Indirect(address, self.code.array_registers)
            )
            out.write("move", *results, cell, *stored)
        elif op is Op.PICK:
            (pointer,) = out.fetch(operands[0])
            assert isinstance(pointer, Register)
            out.write("move", *results, Indirect(pointer, mask_of(*operands[1:])))
        elif op is Op.LOAD:
            out.load(results[0], operands[0])
        elif op is Op.SEEK:
            out.move(SP, operands[0])
        elif op is Op.STORE:
            out.write("poke", *operands)
        elif op is Op.INS:
            out.move(results[0], operands[0])
            out.write("ins", results[0], *operands[1:])
        elif (
            op is Op.CLR and isinstance(device := operands[0], Device) and device.is_id and device.selector is not None
        ):
            out.write("clrd", device.selector)
        elif self.switcher and op is Op.YIELD:
            self.switcher.write_pause()
        elif self.switcher and (start := instruction.callee) and start.tasks:
            given = zip(start.entry.parameters, instruction.args[1:], operands[1:], strict=True)
            arguments = {self.locations[parameter]: value for parameter, arg, value in given if arg is not UNDEFINED}
            self.switcher.write_spawn(self.entries[start], arguments)
        elif op is Op.CALL:
            self.select_call(instruction)
        elif isinstance(instruction.detail, Assembly):
            self.select_assembly(instruction.detail, results, operands)
        elif op.effect is Effect.PROBE:
            out.add(Line(op.mnemonic, tuple(operands), instruction.span, text=str(instruction.detail)))
        else:
            out.write(op.mnemonic, *results, *operands)

    def select_call(self, call: Instruction) -> None:
        graph, out = self.graph, self.out
        targets = graph.calls.targets(call)
        arguments, results = (graph.arguments(targets[0]), graph.results(targets[0])) if targets else ([], [])
        saved = list(dict.fromkeys(self.locations[node] for node in graph.saved.get(call, ())))
        for location in saved:
            out.write("push", location)
        self.copy(arguments, call.args[1 : len(arguments) + 1])
        reads, writes = self.registers(arguments) | self.stack_registers, self.registers(results)
        out.add(Line("jal", (self.operand(call.args[0]),), call.span, reads, writes))
        self.copy(call.outputs[: len(results)], results)
        for location in reversed(saved):
            out.write("pop", location)

    def select_assembly(self, assembly: Assembly, outputs: list[Location], args: list[Operand]) -> None:
        ties = {index: outputs[int(tie)] for index, tie in enumerate(assembly.constraints) if tie.isdigit()}
        self.out.move_all({output: args[index] for index, output in ties.items()})
        operands = self.out.fetch(*outputs, *(ties.get(index, arg) for index, arg in enumerate(args)))
        written = mask_of(*operands[: len(outputs)])
        if template := "\n".join(assembly.lines):
            self.out.lines.append(Line("asm", operands, self.out.span, self.claimed, written | self.claimed, template))
        for output, holder in zip(outputs, operands, strict=False):
            self.out.move(output, holder)

    def select_exit(self, block: Block, label: Label) -> None:
        terminator = block.terminator
        if terminator.op is Op.RETURN:
            label.next = self.select_return(terminator)
        elif terminator.op is Op.JUMP:
            self.copy(block.edges[0].block.parameters, block.edges[0].args)
            label.next = self.labels[block.edges[0].block]
        else:
            label.condition, holds = self.select_condition(terminator, block)
            label.taken, label.next = (self.select_edge(edge, label) for edge in block.edges[:: 1 if holds else -1])

    def select_edge(self, edge: Edge, source: Label) -> Label:
        target = self.labels[edge.block]
        label = Label(next=target, span=source.span, depth=min(source.depth, self.graph.depths.get(edge.block, 0)))
        self.out.lines = label.lines
        self.copy(edge.block.parameters, edge.args)
        return self.open(label) if label.lines else target

    def select_return(self, terminator: Instruction) -> Label | Return:
        if self.function is self.graph.program.entry and self.switcher and not self.frames.main_takes_turns:
            return self.switcher.hand_over
        if self.function in self.graph.tasks.runs:
            return self.code.stop
        results = self.graph.results(self.function)
        self.copy(results, terminator.args)
        link: Operand = RA
        if self.graph.calls.is_recursive(self.function):
            self.out.write("pop", RA)
        elif node := self.graph.link(self.function):
            (link,) = self.out.fetch(self.locations[node])
        assert isinstance(link, Register)
        return Return(link, self.registers(results) | self.stack_registers)

    def select_condition(self, branch: Instruction, block: Block) -> tuple[Condition, bool]:
        """The condition, and whether the branch's first edge is the one to take when it holds."""
        test = branch.args[0]
        if not (isinstance(test, Instruction) and test in self.graph.fused):
            return Condition("ne", self.out.fetch(self.operand(test), 0.0), "eq", self.facts.at(test, block)), True
        op, operands = test.op, self.out.fetch(*self.operands(test))
        facts = [self.facts.at(arg, block) for arg in test.args]
        if op in (Op.CAN_LOAD, Op.CAN_STORE):
            return Condition("dnvl" if op is Op.CAN_LOAD else "dnvs", operands), False
        if op in (Op.SNAN, Op.SNANZ):
            return Condition("ne", operands * 2, "eq"), op is Op.SNAN
        if op in (Op.SAP, Op.SNA):
            name, other = ("ap", "na") if op is Op.SAP else ("na", "ap")
            return Condition(name, operands, other if all(fact.is_finite for fact in facts) else None), True
        opposite = OPPOSITE.get(op) or (None if any(fact.nan for fact in facts) else OPPOSITE_WITHOUT_NAN[op])
        return Condition(_condition_of(op), operands, opposite and _condition_of(opposite), facts[0]), True


def _condition_of(test: Op) -> str:
    condition = INSTRUCTIONS[test.mnemonic].condition
    assert condition
    return condition
