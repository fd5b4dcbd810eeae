"""Turns a branch round a few calculations into `select`.

    branch %c, join(10), arm                   %y = add %x, 1
    arm: %y = add %x, 1; jump join(%y)         jump join(select %c, 10, %y)

Both arms then always run, so neither may write, fault or draw. A read counts as harmless only where the language
says so: the game's tables list the property, and a single device has already answered since the last pause.
"""

from collections.abc import Callable

from ic11.analysis.control_flow import ControlFlow
from ic11.analysis.facts import Facts
from ic11.analysis.lattice import ANYTHING, Fact
from ic11.analysis.readings import is_listed
from ic11.analysis.transfer import may_fault, result_of
from ic11.analysis.uses import Users, find_users
from ic11.ir.nodes import ONE, UNDEFINED, ZERO, Address, Block, Edge, Function, Instruction, Literal, Program, Value
from ic11.ir.operations import OPPOSITE_WITHOUT_NAN, TESTS, Effect, Op
from ic11.ir.passes import Switch, define_function_pass
from ic11.optimize.cleanup.blocks import drop_unreachable_blocks, make_jump
from ic11.optimize.context import Context
from ic11.optimize.costs import count_moves, is_fused

_LONGEST_ARM = 12
_COST_OF_A_STEP = 0.06
"""In lines. An arm that runs when it is not needed costs time."""


@define_function_pass(Switch.JUMPS)
def form_selects(function: Function, context: Context) -> bool:
    flow, users = ControlFlow(function), find_users(function)
    entrances = {block: len(ways) for block, ways in flow.incoming.items()}
    changed = False
    for head in reversed(flow.order):  # Inner diamonds first.
        branch = head.terminator
        if branch.op is not Op.BRANCH:
            continue
        arms = [_as_arm(edge, entrances) for edge in branch.edges]
        if arms[0][1].block is not arms[1][1].block:  # One side may be the join itself, and look like an arm.
            direct: list[_Arm] = [([], edge) for edge in branch.edges]
            arms = [arms[0], direct[1]] if arms[0][1].block is direct[1][1].block else [direct[0], arms[1]]
        (first_code, first), (second_code, second) = arms
        code = first_code + second_code
        if first.block is not second.block or not _can_always_run(code, head, flow, context.facts, context.program):
            continue
        if context.choices.pays("select", branch.span, _estimate_gain(head, arms, users, context.facts)):
            entrances[first.block] -= 1
            _flatten(head, code, first, second)
            changed = True
    drop_unreachable_blocks(function)
    return changed


_Arm = tuple[list[Instruction], Edge]


def _as_arm(edge: Edge, entrances: dict[Block, int]) -> _Arm:
    block = edge.block
    if entrances[block] == 1 and block.terminator.op is Op.JUMP and not block.parameters:
        return block.instructions[:-1], block.edges[0]
    return [], edge


def _can_always_run(code: list[Instruction], head: Block, flow: ControlFlow, facts: Facts, program: Program) -> bool:
    if len(code) > _LONGEST_ARM:
        return False
    unguarded: dict[Value, Fact] = {}  # The facts inside an arm rest on the branch that is about to go.

    def fact_of(value: Value) -> Fact:
        return unguarded.get(value) or facts.at(value, head)

    for instruction in code:
        if instruction.op.is_pure:
            operands = tuple(map(fact_of, instruction.args))
            if may_fault(instruction.op, operands):
                return False
            unguarded[instruction] = result_of(instruction.op, operands)
        elif instruction.op is Op.LOAD:
            if not _is_inside_a_global(instruction.args[0], fact_of):
                return False
            unguarded[instruction] = ANYTHING
        elif not (instruction.op.effect is Effect.READ and _is_safe_read(instruction, head, flow, program)):
            return False
    return True


def _is_inside_a_global(address: Value, fact_of: Callable[[Value], Fact]) -> bool:
    match address:
        case Instruction(Op.ADD, (index, Address(storage, offset))) if storage.initial:
            fact = fact_of(index)
            return fact.whole and fact.is_within(-offset, storage.size - offset - 1)  # Guard: or it could fault.
    return False


def _is_safe_read(read: Instruction, head: Block, flow: ControlFlow, program: Program) -> bool:
    if not is_listed(read, program) or not all(isinstance(arg, Literal) for arg in read.args):
        return False
    if not read.op.takes_device:
        return True
    block = head
    while True:
        for earlier in reversed(block.instructions):
            if earlier.op.effect in (Effect.PAUSE, Effect.CALL, Effect.OPAQUE):
                return False
            if earlier.op in (Op.L, Op.S) and (earlier.detail, earlier.args[0]) == (read.detail, read.args[0]):
                return True
        if len(flow.incoming[block]) != 1:
            return False
        block = flow.incoming[block][0][0]


def _estimate_gain(head: Block, arms: list[_Arm], users: Users, facts: Facts) -> float:
    condition = head.terminator.args[0]
    (first_code, first), (second_code, second) = arms
    pairs = dict.fromkeys(pair for pair in zip(first.args, second.args, strict=True) if pair[0] is not pair[1])
    computed = {*first_code, *second_code}

    def moves_of(pair: tuple[Value, Value]) -> int:
        """Two values that both exist before the branch cannot share the result's register."""
        return count_moves(pair) or int(computed.isdisjoint(pair) and UNDEFINED not in pair)

    if _is_reversible(condition, head, facts):
        needs_jump = bool(first_code and second_code)
    else:
        needs_jump = bool(first_code) or not (second_code or count_moves(second.args))
    branching = 1 + needs_jump + sum(map(moves_of, pairs))
    selecting = int(is_fused(condition, users)) + sum(_cost_of_select(condition, *pair, facts) for pair in pairs)
    return branching - selecting + 0.25 - _COST_OF_A_STEP * len(computed)


def _is_reversible(condition: Value, head: Block, facts: Facts) -> bool:
    if isinstance(condition, Instruction) and condition.op in OPPOSITE_WITHOUT_NAN:
        return not any(facts.at(arg, head).nan for arg in condition.args)
    return True


def _cost_of_select(condition: Value, chosen: Value, other: Value, facts: Facts) -> int:
    """What remains once `simplify` has seen it."""
    if UNDEFINED in (chosen, other):
        return 0
    if isinstance(condition, Instruction) and condition.op in TESTS:
        if {chosen, other} == {*condition.args} and not facts[chosen].nan:
            return 0
        if (chosen, other) == (ZERO, ONE) and not any(facts[arg].nan for arg in condition.args):
            return 0
    if isinstance(chosen, Instruction) and chosen.op is Op.ADD and chosen.args[0] is other and facts[condition].is_flag:
        return int(facts[chosen.args[1]].constant not in (1, -1))
    return int((chosen, other) != (ONE, ZERO) or not facts[condition].is_flag)


def _flatten(head: Block, code: list[Instruction], first: Edge, second: Edge) -> None:
    branch = head.terminator
    selects = {
        (chosen, other): Instruction(Op.SELECT, (branch.args[0], chosen, other), branch.span)
        for chosen, other in zip(first.args, second.args, strict=True)
        if chosen is not other
    }
    for instruction in code:
        instruction.integer = False  # The promise held only where the source ran the instruction.
    head.instructions[-1:-1] = [*code, *selects.values()]
    args = tuple(selects.get(pair, pair[0]) for pair in zip(first.args, second.args, strict=True))
    make_jump(branch, Edge(first.block, args))
