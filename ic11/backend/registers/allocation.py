"""Gives every value a register, or failing that a cell of the stack.

Values that are copied to each other are first merged into webs wherever they do not conflict, since each copy
would cost a line. The webs are then coloured in Chaitin and Briggs's way. What is spilled is what is mentioned
least: a line costs the same inside a loop as outside it.
"""

import heapq
from collections import Counter
from collections.abc import Iterator

import attrs

from ic11.analysis.bitsets import members
from ic11.backend.context import Context, Frames
from ic11.backend.machine.code import GENERAL, RA, SP, Cell, Register
from ic11.backend.registers.interference import Interference, Node
from ic11.diagnostics import CompileError
from ic11.ir.nodes import Instruction, Program, Value
from ic11.ir.operations import Op
from ic11.ir.passes import Switch

Location = Register | Cell


@attrs.define(eq=False, repr=False)
class Allocation:
    locations: dict[Node, Location]
    scratch: list[Register]
    """Kept free to hold spilled values while a line uses them."""
    sp_keeper: Register | None
    """Kept free to hold `sp`, where reading the stack moves it and recursion needs it."""
    spare: Location
    """Free everywhere, to break a cycle of copies."""
    end: int
    """The first stack cell after the spills."""
    frame: Register = SP
    """Points at the frame of the task that is running."""
    parked: Register | None = None
    """Kept free to hold `sp` while tasks are switched, where recursion or an `asm` needs it."""


@attrs.define(eq=False, repr=False)
class _Web:
    nodes: int
    conflicts: int
    mentions: int
    dislikes: int
    neighbours: list["_Web"] = attrs.Factory(list)
    partners: list["_Web"] = attrs.Factory(list)
    fixed: Register | None = None
    location: Location | None = None


def allocate(graph: Interference, context: Context) -> Allocation:
    program, frames, claimed = graph.program, context.frames, graph.claimed
    available = [
        register for register in GENERAL if register not in claimed and not register.bit & frames.array_registers
    ]
    has_recursion = any(map(graph.calls.is_recursive, program.functions))
    walks = any(instruction.op is Op.SEEK for instruction in program.instructions())
    in_machine, pushes = program.host == "device", has_recursion or SP in claimed
    sp_keeper = _set_aside(available) if in_machine and (pushes or walks) else None
    frame = _set_aside(available) if program.has_tasks and (in_machine or pushes) else SP
    parked = _set_aside(available) if program.has_tasks and pushes else None
    spares = [RA] if has_recursion or walks or in_machine or program.has_tasks else [RA, SP]
    spares = [register for register in spares if register not in claimed]
    if Switch.JUMPS.is_on(context.options):
        _copy_old_values(graph, context)
    webs = _coalesce(graph)
    if Switch.JUMPS.is_on(context.options) and SP in spares:
        _keep_in_sp(webs, graph, context)
    reserved = 0
    while True:
        registers, scratch = available[: len(available) - reserved], available[len(available) - reserved :]
        end = _colour(webs, graph, registers, spares, frames.end)
        locations = {graph.nodes[number]: web.location for web in webs if web.location for number in members(web.nodes)}
        if _scratch_needed(graph, locations) <= reserved:
            used = set(locations.values())
            spare = next((register for register in registers if register not in used), Cell(end))
            return Allocation(locations, scratch, sp_keeper, spare, end, frame, parked)
        reserved += 1
        if reserved > len(available):
            raise CompileError.at(None, "an asm or a printf needs more registers at once than the chip has free")


def _set_aside(available: list[Register]) -> Register:
    if not available:
        raise CompileError.at(None, "the program's 'asm' names so many registers that the compiler is left too few")
    return available.pop()


def _copy_old_values(graph: Interference, context: Context) -> None:
    """In a chain of `move r K; branch JOIN`, an old value in `r` would cost each arm a jump. A copy costs two lines."""
    for parameter, old in graph.copies:
        branches = [branch for branch, in_use in graph.early_moves.get(parameter, ()) if in_use >> old & 1]
        if len(branches) > 1 and context.choices.pays("copy old value", branches[0].span, len(branches) - 3.5):
            graph.conflicts[parameter] |= 1 << old
            graph.conflicts[old] |= 1 << parameter


def _coalesce(graph: Interference) -> list[_Web]:
    web_of = [
        _Web(1 << number, conflicts, graph.mentions[number], graph.dislikes.get(number, 0), fixed=graph.fixed.get(node))
        for number, (node, conflicts) in enumerate(zip(graph.nodes, graph.conflicts, strict=True))
    ]
    for first, second in sorted(graph.copies, key=lambda pair: -graph.copies[pair]):
        kept, merged = sorted((web_of[first], web_of[second]), key=lambda web: -web.nodes.bit_count())
        if kept is not merged and not kept.conflicts & merged.nodes:
            kept.nodes |= merged.nodes
            kept.conflicts |= merged.conflicts
            kept.dislikes |= merged.dislikes
            kept.mentions += merged.mentions
            for number in members(merged.nodes):
                web_of[number] = kept
    webs = list(dict.fromkeys(web_of))
    for web in webs:
        web.neighbours = list(dict.fromkeys(web_of[number] for number in members(web.conflicts)))
    for web in webs:
        for other in dict.fromkeys(web_of[number] for number in members(web.dislikes & ~web.nodes & ~web.conflicts)):
            web.partners.append(other)
            other.partners.append(web)
    return webs


def _keep_in_sp(webs: list[_Web], graph: Interference, context: Context) -> None:
    """`sp` is the one register that a new program finds at 0, and the one that a load or a store can step."""
    web_of = {graph.nodes[number]: web for web in webs for number in members(web.nodes)}
    gains = Counter(web_of[each] for each in _find_stepped_addresses(graph.program, context.frames) if each in web_of)
    zeroed = [web_of[each] for each in _find_first_zeros(graph, context.frames)]
    zeroed = [web for web in zeroed if not web.nodes & graph.devices]
    gains.update(sorted(zeroed, key=lambda web: -gains[web])[:1])
    for rank, (web, gain) in enumerate(gains.most_common()):
        is_free = not web.fixed and all(neighbour.fixed != SP for neighbour in web.neighbours)
        if is_free and not web.nodes & graph.devices and context.choices.pays("keep in sp", rank, gain):
            web.fixed = SP


def _find_stepped_addresses(program: Program, frames: Frames) -> Iterator[Value]:
    """Each stands for a line that `fuse_stack_steps` would save."""
    for block in (block for function in program.functions for block in function.blocks):
        sums: dict[Value, tuple[Value, float | None]] = {}
        stored = set()
        for instruction in block.instructions:
            match instruction:
                case Instruction(Op.ADD, (base, step)):
                    sums[instruction] = base, (distance := frames.number_of(step))
                    if distance and (base, distance - 1) in stored:
                        yield base
                case Instruction(Op.STORE, (address, _), detail=None):
                    stored.add(sums.get(address, (address, 0)))
                case Instruction(Op.LOAD, (address,), detail=None) if address in sums and sums[address][1] == -1:
                    yield sums[address][0]


def _find_first_zeros(graph: Interference, frames: Frames) -> Iterator[Value]:
    """The variables that are set to 0 outside all loops."""
    for block in graph.flows[graph.program.entry].order:
        for edge in () if graph.depths.get(block) else block.edges:
            for parameter, arg in zip(edge.block.parameters, edge.args, strict=True):
                if frames.number_of(arg) == 0:
                    yield parameter


def _colour(
    webs: list[_Web], graph: Interference, registers: list[Register], spares: list[Register], first_cell: int
) -> int:
    """Set each web's location, and return the first cell that no spill took."""
    end = first_cell
    for web in webs:
        web.location = web.fixed
    order = _colouring_order(webs, len(registers))
    for web in sorted(order, key=lambda web: not web.nodes & graph.switched):  # So these take few places between them.
        taken = {neighbour.location for neighbour in web.neighbours}
        if web.fixed:
            assert web.fixed not in taken
            continue
        disliked = {other.location for other in web.partners if not web.nodes & graph.switched}
        free = [register for register in registers if register not in taken]
        if not free and not web.nodes & graph.devices:
            free = [each for each in spares if each not in taken and not (each == RA and web.nodes & graph.near_calls)]
        if free:
            web.location = next((register for register in free if register not in disliked), free[0])
        else:
            address = next(address for address in range(first_cell, end + 1) if Cell(address) not in taken)
            web.location, end = Cell(address), max(end, address + 1)
    return end


def _colouring_order(webs: list[_Web], colours: int) -> list[_Web]:
    """A web with fewer neighbours than colours can wait until last. Among equals, source order reads best."""
    position = {web: index for index, web in enumerate(webs)}
    degrees = {web: len(web.neighbours) for web in webs}
    easy = [-position[web] for web in webs if degrees[web] < colours]
    heapq.heapify(easy)
    order = []
    while degrees:
        web = webs[-heapq.heappop(easy)] if easy else min(degrees, key=lambda each: each.mentions / (degrees[each] + 1))
        del degrees[web]
        order.append(web)
        for neighbour in web.neighbours:
            if neighbour in degrees:
                degrees[neighbour] -= 1
                if degrees[neighbour] == colours - 1:
                    heapq.heappush(easy, -position[neighbour])
    return order[::-1]


def _scratch_needed(graph: Interference, locations: dict[Node, Location]) -> int:
    cells = {node: location for node, location in locations.items() if isinstance(location, Cell)}
    if not cells:
        return 0
    needed = 1
    for instruction in graph.program.instructions():
        if instruction.op not in (Op.CALL, Op.RETURN):
            values = graph.operands(instruction) + (instruction.results() if instruction.op in (Op.INS, Op.ASM) else ())
            needed = max(needed, len({cells[value] for value in values if value in cells}))
    return needed
