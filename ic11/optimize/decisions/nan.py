"""Deals with NaN once where the source would pay for it at every comparison.

A comparison that may meet NaN has no opposite. So a branch on it needs a jump besides, and a choice by it is no `min`
and no moving threshold. Each pass here gets NaN to where the source sends it by another way, and frees the rest.
"""

import itertools
import math
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from ic11.analysis.control_flow import ControlFlow
from ic11.analysis.uses import Users, find_users
from ic11.diagnostics import Span
from ic11.ir.nodes import Block, Edge, Function, Instruction, Literal, Parameter, Value, constant
from ic11.ir.operations import OPPOSITE_WITHOUT_NAN, Op
from ic11.ir.passes import Switch, define_function_pass
from ic11.optimize.context import Context
from ic11.optimize.decisions.forms import Drawer, Form, build
from ic11.optimize.decisions.redraw import find_decisions
from ic11.optimize.decisions.regions import Region, facts_at, followers, is_reversible, table_of_tests
from ic11.optimize.decisions.table import Outcomes, Table, combine


class _Skip(NamedTuple):
    """Code that is to run, after the last of the results that it replaces, unless the subject is NaN."""

    block: Block
    subject: Value
    code: list[Instruction]
    results: dict[Instruction, tuple[Value, Value]]
    """What each is for NaN, and otherwise."""

    @property
    def end(self) -> int:
        return max(map(self.block.instructions.index, self.results)) + 1


def _apply(skip: _Skip, function: Function) -> dict[Value, Value]:
    """Gives the replacements for the results."""
    block, end = skip.block, skip.end
    (old, new), span = zip(*skip.results.values(), strict=True), block.instructions[end - 1].span
    rest = Block([Parameter() for _ in skip.results], block.instructions[end:])
    arm = Block([], [*skip.code, Instruction(Op.JUMP, span=span, edges=(Edge(rest, new),))])
    block.instructions[end:] = _branch_on_nan(skip.subject, Edge(rest, old), Edge(arm), span)
    position = function.blocks.index(block) + 1
    function.blocks[position:position] = [arm, rest]
    return dict(zip(skip.results, rest.parameters, strict=True))


def _branch_on_nan(subject: Value, taken: Edge, other: Edge, span: Span | None) -> list[Instruction]:
    test = Instruction(Op.SNAN, (subject,), span)
    return [test, Instruction(Op.BRANCH, (test,), span, edges=(taken, other))]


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


@define_function_pass(Switch.JUMPS)
def guard_tests_once(function: Function, context: Context) -> bool:
    """One `bnan` takes NaN past several tests of a value, which can then be reversed and so need no jumps."""
    flow, users = ControlFlow(function), None
    guards: list[tuple[Block, Value, Edge]] = []
    passed: set[Block] = set()
    for head in flow.order:
        if head in passed or not (test := _comparison_of(head)) or not _comparison_of(head.edges[1].block):
            continue
        doubtful = [arg for arg in test.args if context.facts.at(arg, head).nan]
        if len(doubtful) != 1:
            continue
        users = users or find_users(function)
        blocks = _passed_by_nan(head, doubtful[0], users)
        jumps = sum(_needs_jump(block, flow) for block in blocks)
        if len(blocks) > 1 and context.choices.pays("guard tests", head.terminator.span, jumps - 1.25):
            guards.append((head, doubtful[0], blocks[-1].edges[1]))
            passed.update(blocks)
    for head, x, way_out in guards:
        rest = Block([], [head.terminator])
        head.instructions[-1:] = _branch_on_nan(x, Edge(way_out.block, way_out.args), Edge(rest), head.terminator.span)
        function.blocks.insert(function.blocks.index(head) + 1, rest)
    return bool(guards)


def _passed_by_nan(head: Block, x: Value, users: Users) -> list[Block]:
    """The blocks whose tests fail one after another."""
    blocks = [head]
    while (block := blocks[-1].edges[1].block) not in blocks and (test := _comparison_of(block)):
        own = {*block.parameters, *block.instructions[:-1]}
        if not (
            x in test.args  # Guard: the test may hold.
            and all(each.op.is_pure for each in block.instructions[:-1])  # Guard: NaN would skip it.
            and all(user in block.instructions for value in own for user in users[value])  # Guard: it would be unset.
            and own.isdisjoint(block.edges[1].args)  # Guard: the same.
        ):
            break
        blocks.append(block)
    return blocks


def _needs_jump(block: Block, flow: ControlFlow) -> bool:
    """Whether the arm that a test guards would best come between it and what follows."""
    arm, after = (edge.block for edge in block.edges)
    return len(flow.incoming[arm]) == 1 and len(flow.incoming[after]) > 1


@define_function_pass(Switch.JUMPS)
def guard_states_once(function: Function, context: Context) -> bool:
    """A decision that keeps its old value for NaN is skipped for that, and drawn for the other cases alone."""
    skips: list[_Skip] = []
    spent: set[Value] = set()
    for block, root, prices, fact_of in find_decisions(function, context):
        meets_nan = any(fact_of(arg).nan for node in prices if node.op is not Op.SELECT for arg in node.args)
        if not (meets_nan and spent.isdisjoint(prices) and (table := Table(prices, prices, (), fact_of)).all):
            continue
        drawer, column = Drawer(table, prices, ()), table.outcomes(root)
        for x, old in _kept_for_nan(drawer, column):
            part = drawer.draw(combine([(column, ~table.nan(x))]), drawer.price(root) - 1.5)
            if part and context.choices.pays("guard state", root.span, drawer.price(root) - drawer.price(part) - 1.5):
                made: dict[Form, Instruction] = {}
                results = {root: (old, build(part, made, root.span))}
                if skips and _can_join(skips[-1], block, x, root):
                    skips[-1] = _Skip(block, x, [*made.values(), *skips[-1].code], results | skips[-1].results)
                else:
                    skips.append(_Skip(block, x, [*made.values()], results))
                spent.update(prices)
                break
    replacements: dict[Value, Value] = {}
    for skip in skips:  # The later first, so that each is still in its block.
        replacements |= _apply(skip, function)
    function.replace_instructions(replacements)
    return bool(skips)


def _can_join(later: _Skip, block: Block, x: Value, root: Instruction) -> bool:
    if later.block is not block or later.subject is not x:  # Guard: one test must serve both.
        return False
    return all(root not in each.args for each in block.instructions[: later.end])  # Guard: it would come too late.


def _kept_for_nan(drawer: Drawer, column: Outcomes) -> Iterator[tuple[Value, Value]]:
    """A value that may be NaN, and what the column then is."""
    table = drawer.table
    for x, old in itertools.product(table.cells, drawer.values):
        if isinstance(x, tuple) or isinstance(old, Literal) or old in drawer.prices or not table.nan(x):
            continue
        if not table.nan(x) & ~table.agreement(column, table.outcomes(old)):  # Guard: NaN would give another value.
            yield x, old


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
            _skip_limits(function, flow.home[choices[0]], choices, op)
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


def _skip_limits(function: Function, block: Block, choices: list[Instruction], op: Op) -> None:
    skip = _Skip(block, limit := choices[0].args[1], [], {})
    for choice in choices:
        skip.code.append(limited := Instruction(op, (choice.args[2], limit), choice.span))
        skip.results[choice] = (choice.args[2], limited)
    function.replace_instructions(_apply(skip, function))


def _replace_nan(flow: ControlFlow, choices: list[Instruction], op: Op) -> None:
    """An infinity limits nothing either."""
    limit, span = choices[0].args[1], choices[0].span
    test = Instruction(Op.SNAN, (limit,), span)
    number = Instruction(Op.SELECT, (test, constant(math.inf if op is Op.MIN else -math.inf), limit), span)
    position = (block := flow.home[limit]).position_after(limit)
    block.instructions[position:position] = [test, number]
    for choice in choices:
        choice.become(op, choice.args[2], number)
