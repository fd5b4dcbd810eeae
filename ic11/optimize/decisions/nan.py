"""Deals with NaN once where the source would pay for it at every comparison."""

import math
from collections import defaultdict

from ic11.analysis.control_flow import ControlFlow
from ic11.analysis.uses import Users, find_users
from ic11.ir.nodes import Block, Edge, Function, Instruction, Literal, Parameter, Value, constant
from ic11.ir.operations import OPPOSITE_WITHOUT_NAN, Op
from ic11.ir.passes import Switch, define_function_pass
from ic11.optimize.context import Context
from ic11.optimize.decisions.regions import Region, facts_at, followers, is_reversible, table_of_tests
from ic11.optimize.decisions.table import Table


@define_function_pass(Switch.JUMPS)
def let_nan_through(function: Function, context: Context) -> bool:
    """`blt a A L; j F; L:` becomes `bge a A F`, if the table shows that a later test sends NaN to `F` all the same."""
    flow, changed = ControlFlow(function), False
    spent: set[Block] = set()
    for head in flow.order:
        if head in spent or not (_comparison_of(head) and (inner := followers(head, flow))):
            continue
        region = Region(head, inner, facts_at(context, head, head.terminator))
        if region.may_fault:  # Guard: NaN would reach its code.
            continue
        for block in region.blocks:
            test = _comparison_of(block)
            if not test or block.edges[0].block not in inner or is_reversible(test.op, map(region.fact_of, test.args)):
                continue
            if _try_opposite(region, block, test, table_of_tests(region.conditions, region.fact_of)):
                changed = True
                spent.update(inner)
    return changed


def _comparison_of(block: Block) -> Instruction | None:
    match block.terminator:
        case Instruction(Op.BRANCH, (Instruction(op) as test,)) if op in OPPOSITE_WITHOUT_NAN:
            return test
    return None


def _try_opposite(region: Region, block: Block, test: Instruction, table: Table) -> bool:
    if not table.all:
        return False
    branch, opposite = block.terminator, Instruction(OPPOSITE_WITHOUT_NAN[test.op], test.args, test.span)
    before = region.ends(table, table.all)
    branch.args, branch.edges = (opposite,), branch.edges[::-1]
    table.opened = {*table.opened, opposite}
    if region.ends(table, table.all) != before:  # Guard: nothing later catches the NaN.
        branch.args, branch.edges = (test,), branch.edges[::-1]
        return False
    block.instructions.insert(-1, opposite)
    region.conditions.append(opposite)
    region.drop_promises()
    return True


@define_function_pass(Switch.EXPRESSIONS)
def guard_limits_once(function: Function, context: Context) -> bool:
    """`x > v ? v : x` is `min` unless `v` is NaN, and then it is `x`. Several with one `v` share the test for that."""
    groups: dict[tuple[Value, Op], list[Instruction]] = defaultdict(list)
    for instruction in function.instructions():
        if op := _as_limit(instruction):
            groups[instruction.args[1], op].append(instruction)
    changed = False
    for (_, op), group in groups.items():
        if len(group) < 2:
            continue
        flow, users = ControlFlow(function), find_users(function)
        choices = [choice for choice in group if users[choice.args[0]] == [choice]]
        if len(choices) > 1 and _can_be_skipped(choices, flow.home[choices[0]], users):
            _skip_for_nan(function, flow.home[choices[0]], choices, op)
            changed = True
        elif len(choices) > 2 and choices[0].args[1] in flow.home:
            _replace_nan(flow, choices, op)
            changed = True
    return changed


def _as_limit(choice: Instruction) -> Op | None:
    """Where the limit cannot be NaN, `simplify` has made the `min` or `max` already."""
    match choice:
        case Instruction(Op.SELECT, (Instruction(op, args), limit, x)) if op in OPPOSITE_WITHOUT_NAN:
            if {*args} == {limit, x}:  # Guard: it must choose between what it compares.
                return Op.MIN if (args[0] is limit) == (op in (Op.SLT, Op.SLE)) else Op.MAX
    return None


def _can_be_skipped(choices: list[Instruction], block: Block, users: Users) -> bool:
    """Whether they can all stand where the last does, each in the register of the value that it limits."""
    if not all(choice in block.instructions for choice in choices):  # Guard: they may not all run.
        return False
    early = block.instructions[: block.instructions.index(choices[-1]) + 1]
    if any(user in early for choice in choices for user in users[choice]):  # Guard: a result would come too late.
        return False
    return all(not isinstance(x := choice.args[2], Literal) and len(users[x]) == 2 for choice in choices)


def _skip_for_nan(function: Function, block: Block, choices: list[Instruction], op: Op) -> None:
    limit, span, end = choices[0].args[1], choices[-1].span, block.instructions.index(choices[-1]) + 1
    rest = Block([Parameter() for _ in choices], block.instructions[end:])
    limited = [Instruction(op, (choice.args[2], limit), choice.span) for choice in choices]
    arm = Block([], [*limited, Instruction(Op.JUMP, span=span, edges=(Edge(rest, tuple(limited)),))])
    test, skip = Instruction(Op.SNAN, (limit,), span), Edge(rest, tuple(choice.args[2] for choice in choices))
    block.instructions[end:] = [test, Instruction(Op.BRANCH, (test,), span, edges=(skip, Edge(arm)))]
    position = function.blocks.index(block) + 1
    function.blocks[position:position] = [arm, rest]
    function.replace_instructions(dict(zip(choices, rest.parameters, strict=True)))


def _replace_nan(flow: ControlFlow, choices: list[Instruction], op: Op) -> None:
    """An infinity limits nothing either."""
    limit, span = choices[0].args[1], choices[0].span
    test = Instruction(Op.SNAN, (limit,), span)
    number = Instruction(Op.SELECT, (test, constant(math.inf if op is Op.MIN else -math.inf), limit), span)
    code = flow.home[limit].instructions
    position = next((index + 1 for index, each in enumerate(code) if limit in each.results()), 0)
    code[position:position] = [test, number]
    for choice in choices:
        choice.become(op, choice.args[2], number)
