"""Checks the invariants that the nodes' docstrings state."""

from ic11.diagnostics import Span
from ic11.ir.nodes import (
    Address,
    Block,
    Function,
    FunctionAddress,
    Instruction,
    Literal,
    Port,
    Program,
    Setting,
    Value,
)
from ic11.ir.operations import Effect, Op

_EDGE_COUNTS = {Op.JUMP: 1, Op.BRANCH: 2}


class InvalidProgram(Exception):
    """A broken invariant: a bug in the code that built the program."""

    def __init__(self, problem: str, span: Span | None) -> None:
        super().__init__(problem if span is None else f"{problem} (from {span.source.name}:{span.line})")
        self.problem, self.span = problem, span


def verify(program: Program) -> None:
    if not program.functions or not all(function.blocks for function in program.functions):
        raise InvalidProgram("there is no code to run", None)
    if program.entry.entry.parameters:
        raise InvalidProgram("the program's entry has parameters", program.entry.span)
    known: set[object] = {*program.functions[1:], *program.globals, *program.settings}
    for storage in program.globals:
        if len(storage.initial) != storage.size:
            raise InvalidProgram("a global does not list all of its cells", storage.span)
        for cell in storage.initial:
            _check_literal(cell, known, storage.span)
    for function in program.functions:
        if function is not program.entry and any(each.is_spawn for each in function.instructions()):
            raise InvalidProgram("a task is started outside the entry", function.span)
        visible = known | {*function.locals, *function.blocks[1:]}
        for block in function.blocks:
            _check_block(block, function, visible)
        _check_definitions(function)


def _check_literal(value: Value, visible: set[object], span: Span | None) -> None:
    match value:
        case Address(owner) | FunctionAddress(owner) | (Setting() as owner) if owner not in visible:
            raise InvalidProgram(f"{owner.name} is not part of the program here", span)


def _check_block(block: Block, function: Function, visible: set[object]) -> None:
    if not block.instructions:
        raise InvalidProgram("a block is empty", function.span)
    for instruction in block.instructions:
        if problem := _problem_of(instruction, block, function, visible):
            raise InvalidProgram(f"{instruction.op.mnemonic} {problem}", instruction.span)
        for value in instruction.uses():
            _check_literal(value, visible, instruction.span)


def _problem_of(instruction: Instruction, block: Block, function: Function, visible: set[object]) -> str | None:
    op, count = instruction.op, len(instruction.args)
    if (op.effect is Effect.CONTROL) != (instruction is block.terminator):
        return "cannot end a block" if instruction is block.terminator else "is in the middle of a block"
    if count < len(op.operands) or (count > len(op.operands) and not op.is_variadic):
        return "has the wrong number of arguments"
    if op.takes_device != isinstance(instruction.detail, Port):
        return "needs a port" if op.takes_device else "takes no port"
    if instruction.outputs and op not in (Op.CALL, Op.ASM):
        return "has outputs"
    if len(instruction.edges) != _EDGE_COUNTS.get(op, 0):
        return "has the wrong number of edges"
    for edge in instruction.edges:
        if edge.block not in visible:
            return "enters the entry block or leaves the function"
        if len(edge.args) != len(edge.block.parameters):
            return "passes the wrong number of values"
    if op is Op.RETURN and count != function.result_count:
        return "passes the wrong number of results"
    callee = instruction.callee
    if callee and (count - 1, len(instruction.outputs)) != (len(callee.entry.parameters), callee.result_count):
        return f"does not match the signature of {callee.name}"
    return None


def _check_definitions(function: Function) -> None:
    """Each value is defined once, and on every path to each use. Sets of values are bit masks."""
    bits: dict[Value, int] = {}
    defined_in: dict[Block, int] = {}
    for block in function.blocks:
        before = len(bits)
        for value in block.values():
            if value in bits:
                raise InvalidProgram("a value is defined twice", block.terminator.span)
            bits[value] = len(bits)
        defined_in[block] = (1 << len(bits)) - (1 << before)

    on_entry = {function.entry: 0}
    changed = True
    while changed:
        changed = False
        for block in function.blocks:
            for edge in block.edges if block in on_entry else ():
                met = on_entry.get(edge.block, -1) & (on_entry[block] | defined_in[block])
                changed |= met != on_entry.get(edge.block)
                on_entry[edge.block] = met

    for block, available in on_entry.items():
        local: set[Value] = {*block.parameters}
        for instruction in block.instructions:
            for value in instruction.uses():
                if not (
                    isinstance(value, Literal) or value in local or (value in bits and available >> bits[value] & 1)
                ):
                    problem = f"{instruction.op.mnemonic} uses a value that is not defined on every path"
                    raise InvalidProgram(problem, instruction.span)
            local.update(instruction.results())
