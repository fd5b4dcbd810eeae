"""The warnings that depend on control flow. They read the fresh IR, which still mirrors the source."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from ic11.diagnostics import Log, Note, Span
from ic11.ir.nodes import UNDEFINED, Address, Block, Constant, Function, Instruction, Literal, Program, Storage, Value
from ic11.ir.operations import Effect, Op
from ic11.semantics import typed
from ic11_emulator.game import properties, tables

_DEFERRED = {float(tables.ENUMS["LogicType"][name]): name for name in properties.DEFERRED}
_LOGIC_POSITION = {Op.L: 1, Op.S: 1, Op.LB: 1, Op.SB: 1, Op.LBN: 2, Op.SBN: 2}
_MOST_FOLLOWED = 64
"""Suspect variables or pending writes in one function. Each costs a pass, so this keeps the time linear."""

Predecessors = dict[Block, list[Block]]


class _Write(NamedTuple):
    span: Span | None
    source: Literal | None
    """Of its value, while that is unchanged. To write the same again does no harm."""


def _successors(block: Block) -> list[Block]:
    last = block.terminator
    if last.op is Op.BRANCH and isinstance(last.args[0], Constant):
        return [last.edges[0 if last.args[0].value else 1].block]
    return [edge.block for edge in last.edges]


def _reach(starts: Iterable[Block], neighbours: Callable[[Block], list[Block]]) -> set[Block]:
    pending = list(starts)
    seen = set(pending)
    while pending:
        fresh = [block for block in neighbours(pending.pop()) if block not in seen]
        seen.update(fresh)
        pending += fresh
    return seen


def _flow_graph(function: Function) -> Predecessors:
    """The blocks that can run, in the order of the source, each with those that lead to it."""
    reachable = _reach([function.entry], _successors)
    graph: Predecessors = {block: [] for block in function.blocks if block in reachable}
    for block in graph:
        for successor in _successors(block):
            graph[successor].append(block)
    return graph


def warn_of_flow(function: Function, source: typed.Function, end: Block, log: Log) -> None:
    """`end` is the block that falls off the function's closing brace."""
    graph = _flow_graph(function)
    if end in graph and function.result_count and source.name != "main":
        log.warn("missing-return", source.end, f"'{source.name}' can reach its end without returning a value")
    _warn_of_unset_variables(function, graph, log)
    _warn_of_deferred_writes(graph, log)


def warn_of_same_ticks(program: Program, log: Log) -> None:
    """For a program that has no C behind it."""
    for function in program.functions:
        _warn_of_deferred_writes(_flow_graph(function), log)


def _warn_of_unset_variables(function: Function, graph: Predecessors, log: Log) -> None:
    """Warn only where the first run of a read is sure to find nothing set, so that guarded reads pass."""
    escaped = {
        value.storage
        for instruction in function.instructions()
        for value in instruction.uses()[instruction.op in (Op.LOAD, Op.STORE) :]
        if isinstance(value, Address)
    }
    watched = set(function.locals) - escaped
    bits: dict[Address, int] = {}
    after: dict[Block, int] = {}  # The cells that some path from above has set, a bit each.
    reported: set[Storage] = set()
    for block, predecessors in graph.items():
        known = 0
        for predecessor in predecessors:
            known |= after.get(predecessor, 0)
        for instruction in block.instructions:
            cell = instruction.args[0] if instruction.op in (Op.LOAD, Op.STORE) else None
            if not isinstance(cell, Address) or cell.storage not in watched:
                continue
            bit = bits.setdefault(cell, 1 << len(bits))
            if instruction.op is Op.STORE:
                known = known & ~bit if instruction.args[1] is UNDEFINED else known | bit
            elif not known & bit and cell.storage not in reported and (cell.storage.size == 1 or instruction.integer):
                reported.add(cell.storage)
                if len(reported) <= _MOST_FOLLOWED and not _can_be_set_first(function, instruction):
                    subject = (
                        f"'{cell.storage.name}'" if cell.storage.size == 1 else f"this part of '{cell.storage.name}'"
                    )
                    declared = Note("it is declared here", cell.storage.span)
                    log.warn("uninitialized", instruction.span, f"{subject} is read before it is set", declared)
        after[block] = known


def _can_be_set_first(function: Function, load: Instruction) -> bool:
    """Whether some path sets the cell before its first arrival at the load."""
    pending = [(function.entry, False)]
    seen = set(pending)
    while pending:
        block, is_set = pending.pop()
        for instruction in block.instructions:
            if instruction is load:
                if is_set:
                    return True
                break
            if instruction.op is Op.STORE and instruction.args[0] is load.args[0]:
                is_set = instruction.args[1] is not UNDEFINED
        else:
            fresh = [(successor, is_set) for successor in _successors(block) if (successor, is_set) not in seen]
            seen.update(fresh)
            pending += fresh
    return False


def _warn_of_deferred_writes(graph: Predecessors, log: Log) -> None:
    """Follows the writes that every path has made since the last pause or call."""
    after: dict[Block, dict[tuple[object, ...], _Write]] = {}
    for block, predecessors in graph.items():
        first, *others = [after.get(predecessor, {}) for predecessor in predecessors] or [{}]
        written = {
            key: write if all(other[key].source is write.source for other in others) else _Write(write.span, None)
            for key, write in first.items()
            if all(key in other for other in others)
        }
        for instruction in block.instructions:
            op = instruction.op
            if op.effect in (Effect.PAUSE, Effect.CALL, Effect.OPAQUE):
                written = {}
            elif op.effect is Effect.STORE and written:  # The variable may now hold another device.
                address = instruction.args[0]
                is_exact = op is Op.STORE and isinstance(address, Address)
                written = {
                    key: _Write(write.span, None) if write.source is address else write
                    for key, write in written.items()
                    if is_exact and address not in key
                }
            elif op in _LOGIC_POSITION and (key := _property_key(instruction)):
                source = _fresh_source(instruction, block) if op.effect is Effect.WRITE else None
                if key in written and (source is None or source is not written[key].source):
                    _warn_of_same_tick(instruction, str(key[0]), written[key].span, log)
                if op.effect is Effect.WRITE and len(written) < _MOST_FOLLOWED:
                    written[key] = _Write(instruction.span, source)
        after[block] = written


def _property_key(instruction: Instruction) -> tuple[object, ...] | None:
    """The name of a deferred property, and then what identifies its device: constants, or variables."""
    *device, logic = instruction.args[: _LOGIC_POSITION[instruction.op] + 1]
    if not isinstance(logic, Constant) or logic.value not in _DEFERRED:
        return None
    sources = [_source(each) for each in device]
    return None if None in sources else (_DEFERRED[logic.value], instruction.detail, *sources)


def _fresh_source(write: Instruction, block: Block) -> Literal | None:
    """In `d0.On = n++` the variable has changed since it was loaded."""
    value = write.args[-1]
    is_fresh = isinstance(value, Literal) or block.instructions[block.instructions.index(write) - 1] is value
    return _source(value) if is_fresh else None


def _source(value: Value) -> Literal | None:
    """The constant that it is, or the variable from which it is loaded."""
    source = value.args[0] if isinstance(value, Instruction) and value.op is Op.LOAD else value
    return source if isinstance(source, Literal) else None


def _warn_of_same_tick(instruction: Instruction, name: str, earlier: Span | None, log: Log) -> None:
    if instruction.op.effect is Effect.READ:
        message = f"'{name}' was written in this tick, and still reads as its old value"
    else:
        message = f"'{name}' is written twice in one tick; the game skips this write if it equals the old value"
    log.warn("same-tick", instruction.span, message, Note("the earlier write is here", earlier))


def warn_of_endless_loops(program: Program, log: Log) -> None:
    """Finds the loops from which neither a pause nor a return can be reached."""
    pausing = _pausing_functions(program)
    for function in program.functions:
        graph = _flow_graph(function)
        exits = [
            block
            for block in graph
            if block.terminator.op is Op.RETURN
            or any(_may_pause(each) or each.callee in pausing for each in block.instructions)
        ]
        free = _reach(exits, graph.__getitem__)
        order = {block: position for position, block in enumerate(graph)}
        closing = [
            block
            for block in graph
            if block not in free and any(order[successor] <= order[block] for successor in _successors(block))
        ]
        if not closing:
            continue
        cycle = _reach(closing[-1:], _successors)  # After a `goto`, the last loop need not be the outermost.
        outermost = min(
            (block for block in reversed(closing) if block in cycle),
            key=lambda block: min(map(order.__getitem__, _successors(block))),
        )
        if span := outermost.terminator.span:
            note = "the chip then pauses at an arbitrary line every tick; add 'yield();' to run one round a tick"
            log.warn("no-yield", span, "this loop never ends and never yields", note)


def _may_pause(instruction: Instruction) -> bool:
    is_indirect = instruction.op is Op.CALL and instruction.callee is None
    return is_indirect or instruction.op.effect in (Effect.PAUSE, Effect.OPAQUE)


def _pausing_functions(program: Program) -> set[Function]:
    callers: dict[Function, list[Function]] = {function: [] for function in program.functions}
    pending = []
    for function in program.functions:
        for instruction in function.instructions():
            if instruction.callee is not None:
                callers[instruction.callee].append(function)
            elif _may_pause(instruction):
                pending.append(function)
    pausing: set[Function] = set()
    while pending:
        if (function := pending.pop()) not in pausing:
            pausing.add(function)
            pending += callers[function]
    return pausing
