"""Renumbers the cells of a ring, so that it is written at its index, which then steps up, and starts at 0.

    h = h ? h - 1 : 7;  ring[h] = v        becomes        ring[h] = v;  h = (h + 1) mod 8

The back end makes a `push` of the store and the step. Any numbering will do if the cells start alike, and the indices
do nothing but step round and address them. A step is not matched but run, once for each cell.
"""

from collections import defaultdict
from typing import NamedTuple

from ic11.analysis.control_flow import ControlFlow
from ic11.analysis.indexing import Access
from ic11.analysis.uses import find_users
from ic11.analysis.variables import Assignment, assignments_to
from ic11.ir.nodes import (
    Block,
    Constant,
    Function,
    Instruction,
    Literal,
    Parameter,
    Program,
    Value,
    as_values,
    constant,
)
from ic11.ir.operations import MIRRORED, Op
from ic11.ir.passes import Switch, define_pass
from ic11.optimize.context import Context

_STEPS = (Op.ADD, Op.MOD, Op.REM, Op.SELECT, *MIRRORED)
_LONGEST = 12
_FEWEST_CELLS = 3


class _Position(NamedTuple):
    """So many cells round from where a parameter points."""

    origin: Parameter
    distance: int
    code: tuple[Instruction, ...]


class _Ring(NamedTuple):
    flow: ControlFlow
    size: int
    accesses: list[Access]
    assignments: list[Assignment]
    positions: dict[Value, _Position]


class _Numbering(NamedTuple):
    """Cell `c` moves to `sign * c + shift`. Each index of the writer points `lead` cells further than it did."""

    sign: int
    shift: int
    leads: dict[Parameter, int]


@define_pass(Switch.LEVEL)
def turn_rings(program: Program, context: Context) -> bool:
    groups: dict[tuple[Function, int], list[Access]] = defaultdict(list)
    for storage, accesses in context.arrays.items():
        if (
            storage.size >= _FEWEST_CELLS
            and len(set(storage.initial)) <= 1  # Guard: the initial values stay where they are.
            and all(each.stride == 1 and each.base.offset == 0 for each in accesses)  # Guard: each names an index.
            and all(each.instruction.op is not Op.ZERO for each in accesses)  # Guard: a run would be torn apart.
        ):
            groups[accesses[0].function, storage.size] += accesses
    for (function, size), accesses in groups.items():
        ring = _find_ring(ControlFlow(function), size, accesses)
        numbering = ring and _choose_numbering(ring)
        if ring and numbering and context.choices.pays("turn", accesses[0].base.storage.span, 0.5):
            _apply(ring, numbering)
            return True
    return False


def _find_ring(flow: ControlFlow, size: int, accesses: list[Access]) -> _Ring | None:
    ring, origins = _Ring(flow, size, accesses, [], {}), set()
    pending = [each.subscript for each in accesses if each.subscript]
    for value in pending:
        if isinstance(value, Constant) and value.value in range(size):  # Guard: steps are only run inside the ring.
            continue
        position = _locate(value, size)
        home = position and flow.home.get(position.origin)
        if not (position and home and home is not flow.order[0] and position.origin in home.parameters):
            return None
        ring.positions[value] = position
        if position.origin not in origins:
            origins.add(position.origin)
            ring.assignments.extend(assignments := assignments_to(position.origin, flow))
            pending += [each.value for each in assignments]
    return ring if _is_closed(ring) else None


def _locate(value: Value, size: int) -> _Position | None:
    code: list[Instruction] = []
    leaves, pending = set(), [value]
    while pending:
        match pending.pop():
            case Instruction(op, args) as step if op in _STEPS and len(code) < _LONGEST:
                code = [step, *(each for each in code if each is not step)]
                pending += args
            case leaf if not isinstance(leaf, Constant):
                leaves.add(leaf)
    if len(leaves) != 1 or not isinstance(origin := leaves.pop(), Parameter):
        return None

    def run(cell: int) -> float:
        known: dict[Value, float] = {origin: float(cell)}
        for step in code:
            known[step] = step.op.evaluate(*(arg.value if type(arg) is Constant else known[arg] for arg in step.args))
        return known[value]

    distance = run(0)
    if distance not in range(size):
        return None
    if any(run(cell) != (cell + distance) % size for cell in reversed(range(size))):  # Guard: it must step round.
        return None
    return _Position(origin, int(distance), tuple(code))


def _is_closed(ring: _Ring) -> bool:
    """Whether the indices have no other uses."""
    users = find_users(ring.flow.function)
    inside: set[Value] = {each for position in ring.positions.values() for each in (position.origin, *position.code)}
    addresses = {each.instruction.args[0] for each in ring.accesses}
    uses = sum(user not in inside and user not in addresses for value in inside for user in users[value])
    return uses == sum(not isinstance(each.value, Literal) for each in ring.assignments)  # Guard: they would see it.


def _choose_numbering(ring: _Ring) -> _Numbering | None:
    """None if the present one is as good."""
    store = next((each for each in ring.accesses if each.instruction.op is Op.STORE), None)
    if not (store and store.subscript in ring.positions):
        return None
    written = ring.positions[store.subscript]
    writer, steps, starts = [written.origin], set(), []
    for parameter in writer:
        for value in (each.value for each in ring.assignments if each.parameter is parameter):
            if isinstance(value, Constant):
                starts.append(int(value.value))
                continue
            origin, distance, _ = ring.positions[value]
            steps.add(distance)
            writer += [origin] * (origin not in writer)
    if steps - {0} not in ({1}, {ring.size - 1}) or not starts:
        return None
    sign = 1 if 1 in steps else -1
    shift = -sign * (starts[0] + written.distance) % ring.size
    is_new = sign < 0 or shift or written.distance
    return _Numbering(sign, shift, dict.fromkeys(writer, written.distance)) if is_new else None


def _apply(ring: _Ring, numbering: _Numbering) -> None:
    sign, shift, leads = numbering
    made: dict[object, dict[int, Value]] = {}

    def renumbered(value: Value, lead: int, user: Instruction, block: Block) -> Value:
        """Each step starts from the one before it in the block, so that the index needs only one register."""
        if isinstance(value, Constant):
            return constant((sign * (value.value + lead) + shift) % ring.size)
        origin, distance, _ = ring.positions[value]
        distance = sign * (distance + lead - leads.get(origin, 0)) % ring.size
        at_hand = made.setdefault((block, origin), {0: origin})
        if distance not in at_hand:
            passed, last = next(reversed(at_hand.items()))
            total = Instruction(Op.ADD, as_values((last, (distance - passed) % ring.size)), user.span, integer=True)
            at_hand[distance] = cell = Instruction(Op.MOD, as_values((total, ring.size)), user.span, integer=True)
            position = block.instructions.index(user)
            block.instructions[position:position] = [total, cell]
        return at_hand[distance]

    for access in sorted(ring.accesses, key=lambda each: each.block.instructions.index(each.instruction)):
        assert access.subscript
        cell = renumbered(access.subscript, 0, access.instruction, access.block)
        access.instruction.args = (access.precede_with(Op.ADD, cell, access.base), *access.instruction.args[1:])
    for each in ring.assignments:
        each.change(renumbered(each.value, leads.get(each.parameter, 0), each.source.terminator, each.source))
