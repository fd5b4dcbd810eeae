"""Chooses what a loop counts.

A pointer that walks an array first becomes an index, which the passes for tables understand. At the end, a counter
that is only ever scaled or shifted is replaced by one that counts in the scaled or shifted values.
"""

from collections.abc import Callable

from ic11.analysis.control_flow import ControlFlow
from ic11.analysis.natural_loops import Count, Loop, Stepper, find_count, find_loops, find_steppers
from ic11.analysis.uses import Users, find_users
from ic11.ir.nodes import ONE, ZERO, Address, Constant, Edge, Function, Instruction, Parameter, Value, constant
from ic11.ir.operations import Op
from ic11.ir.passes import Switch, define_function_pass
from ic11.optimize.context import Context
from ic11.optimize.costs import SMALL_ARRAY
from ic11.optimize.rules.algebra import shifted
from ic11_emulator.game.limits import WORD_BITS


@define_function_pass(Switch.LEVEL)
def index_pointers(function: Function, context: Context) -> bool:
    """`p = start + step * i`, where `i` counts the rounds."""
    for loop in find_loops(ControlFlow(function)):
        for stepper in find_steppers(loop):
            if isinstance(start := stepper.start, Address) and stepper.step and find_count(loop):
                index, following = _add_counter(loop, stepper, ZERO, Op.ADD, ONE)
                positions: dict[Value, Value] = {}
                for old, count in ((stepper.parameter, index), (stepper.next, following)):
                    offset = Instruction(Op.MUL, (count, constant(stepper.step)), following.span, integer=True)
                    positions[old] = pointer = Instruction(Op.ADD, (offset, start), following.span, integer=True)
                    _insert_after(count, [offset, pointer], loop)
                function.replace_uses(positions)
                return True
    return False


@define_function_pass(Switch.LEVEL)
def rebase_counters(function: Function, context: Context) -> bool:
    flow = ControlFlow(function)
    if not flow.headers:
        return False
    users = find_users(function)
    for loop in find_loops(flow):
        if (count := find_count(loop)) and _rebase(function, loop, count, users, context):
            return True
    return False


def _rebase(function: Function, loop: Loop, count: Count, users: Users, context: Context) -> bool:
    stepper, others = count.stepper, count.other_uses(users) or []
    progression = _progression_of(others[0], stepper, count.trips) if len(others) == 1 else None
    if progression is None:
        return False
    base = others[0].args[1]
    may_be_popped = (
        isinstance(base, Address) and base.storage.initial and all(user.op is Op.LOAD for user in users[others[0]])
    )
    may_be_in_registers = (
        isinstance(base, Address) and base.storage in context.program.entry.locals and base.storage.size <= SMALL_ARRAY
    )
    if not context.choices.pays("rebase", count.test.span, -0.5 if may_be_popped or may_be_in_registers else 1):
        return False
    op, step, term = progression
    counter, following = _add_counter(loop, stepper, term(0), op, step)
    _test_for_end(loop, following, term(count.trips), term(0))
    function.replace_instructions({others[0]: counter})
    return True


def _progression_of(use: Instruction, stepper: Stepper, trips: int) -> tuple[Op, Value, Callable[[int], Value]] | None:
    """How a function of the counter moves from round to round, and its value in each. All of these are exact."""
    first, last = stepper.in_round(0), stepper.in_round(trips)
    if not (isinstance(first, Constant) and isinstance(last, Constant)):
        return None
    start, step = first.value, stepper.step

    def is_small(number: float) -> bool:
        return number % 1 == 0 and abs(number) * max(abs(start), abs(last.value), abs(step), 1) < 2**31

    match use.op, use.args:
        case Op.ADD, (_, Address() as base) if is_small(1):
            return Op.ADD, constant(step), lambda trip: shifted(base, start + trip * step) or base
        case Op.ADD, (_, Constant(bias)) if bias % 1 == 0 and abs(bias) < 2**48:
            return Op.ADD, constant(step), lambda trip: constant(bias + start + trip * step)
        case Op.SUB, (Constant(bias), _) if bias % 1 == 0 and abs(bias) < 2**48:
            return Op.ADD, constant(-step), lambda trip: constant(bias - start - trip * step)
        case Op.MUL, (_, Constant(scale)) if scale and is_small(scale):
            return Op.ADD, constant(step * scale), lambda trip: constant((start + trip * step) * scale)
        case Op.SLL, (Constant(1), _) if min(start, last.value) >= 0 and max(start, last.value) < WORD_BITS:
            return Op.MUL, constant(2.0**step), lambda trip: constant(2.0 ** (start + trip * step))
    return None


def _add_counter(loop: Loop, model: Stepper, start: Value, op: Op, step: Value) -> tuple[Parameter, Instruction]:
    """A new parameter of the header, which steps where `model` does."""
    counter = Parameter()
    following = Instruction(op, (counter, step), model.next.span, integer=True)
    loop.header.parameters.append(counter)
    loop.entries[0][1].args += (start,)
    loop.latches[0][1].args += (following,)
    _insert_after(model.next, [following], loop)
    return counter, following


def _insert_after(value: Value, code: list[Instruction], loop: Loop) -> None:
    block, index = loop.header, 0
    if isinstance(value, Instruction):
        block = next(block for block in loop.blocks if value in block.instructions)
        index = block.instructions.index(value) + 1
    block.instructions[index:index] = code


def _test_for_end(loop: Loop, following: Instruction, end: Value, start: Value) -> None:
    """An ordering, not `!=`, so that the facts can bound the counter."""
    latch, back = loop.latches[0]
    first, last = (each.offset if isinstance(each, Address) else getattr(each, "value", 0) for each in (start, end))
    test = Instruction(Op.SLT if first < last else Op.SGT, (following, end), latch.terminator.span)
    latch.instructions.insert(-1, test)
    way_out = next(edge for edge in latch.edges if edge is not back)
    latch.terminator.args, latch.terminator.edges = (test,), (back, Edge(way_out.block, way_out.args))
