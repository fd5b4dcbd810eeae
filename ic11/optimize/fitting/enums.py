"""Gives a variable that only takes constants the numbers that are looked up with it, so that the look-up goes.

    s = 0, 1 or 2; play(tune[s]); if (s == 2) ...        s = 0, 18 or 7; play(s); if (s == 7) ...

The variable is a web of parameters and `select`s into which nothing but constants flows. All that the program finds out
from it is worked out for each constant, and then found again from the new numbers, by terms that are checked.
"""

import contextlib
from collections.abc import Collection, Iterator
from typing import NamedTuple

import attrs

from ic11.analysis.control_flow import ControlFlow
from ic11.analysis.indexing import tables_among
from ic11.analysis.uses import Users, find_users
from ic11.ir.nodes import (
    UNDEFINED,
    Address,
    Constant,
    Function,
    Instruction,
    Literal,
    Program,
    Storage,
    Value,
    constant,
)
from ic11.ir.operations import TESTS, Op
from ic11.ir.passes import Switch, define_pass
from ic11.optimize.context import Context
from ic11.optimize.costs import is_fused, lines_to_fill
from ic11.optimize.fitting.formulas import fit
from ic11.optimize.fitting.pieces import Piece, as_entry, joined
from ic11.optimize.fitting.terms import Call, Term, X, call, calls_in, insert
from ic11_emulator.game.faults import Fault

_MOST_CONSTANTS = 24

_Row = tuple[Literal, ...]
"""A value for each of the web's constants."""


class _Use(NamedTuple):
    """An operand that follows from a member of the web, of an instruction that does not."""

    user: Instruction
    position: int
    """Among the user's `uses()`."""
    member: Value
    row: _Row
    is_test: bool
    """Only its truth matters."""


@attrs.define(eq=False, repr=False)
class _Web:
    members: dict[Value, None]
    constants: tuple[Constant, ...]
    inlets: set[tuple[Instruction, int]]
    """The operands that pass a constant or a member to a member."""
    derived: dict[Value, tuple[Value, _Row]] = attrs.Factory(dict)
    """What follows from each member alone."""


@define_pass(Switch.LEVEL)
def renumber_enums(program: Program, context: Context) -> bool:
    webs = [(function, web) for function in program.functions for web in _find_webs(function)]
    tables = tables_among(context.arrays) if webs else {}
    for function, web in webs:
        users = find_users(function)
        _derive(web, function, tables)
        uses = list(_find_uses(web, users))
        spent: float = sum(not is_fused(value, users) for value in web.derived if value not in web.members)
        for table, loads in tables.items():
            spent += lines_to_fill(table) * all(load.instruction in web.derived for load in loads)
        plans = [plan for row in dict.fromkeys(use.row for use in uses) if (plan := _plan(row, uses))]
        if plans:
            cost, numbering, terms = min(plans, key=lambda plan: plan[0])
            if spent > cost and context.choices.pays("renumber", uses[0].user.span, spent - cost):
                _renumber(function, web, numbering, dict(zip(uses, terms, strict=True)))
                return True
    return False


def _find_webs(function: Function) -> Iterator[_Web]:
    inlets: dict[Value, list[tuple[Instruction, int]]] = {}
    for instruction in function.instructions():
        if instruction.op is Op.SELECT:
            inlets[instruction] = [(instruction, 1), (instruction, 2)]
        parameters = [parameter for edge in instruction.edges for parameter in edge.block.parameters]
        for position, parameter in enumerate(parameters, start=len(instruction.args)):
            inlets.setdefault(parameter, []).append((instruction, position))
    sources = {member: [user.uses()[at] for user, at in each] for member, each in inlets.items()}

    def is_known(value: Value) -> bool:
        return value in sources or isinstance(value, Constant)

    # Guard: a value that comes from anywhere else would keep its old number.
    while foreign := [member for member in sources if not all(map(is_known, sources[member]))]:
        for member in foreign:
            del sources[member]
    groups = {member: {member: None} for member in sources}
    for member, values in sources.items():
        for value in values:
            if value in groups and groups[value] is not groups[member]:
                groups[member].update(groups[value])
                groups.update(dict.fromkeys(groups[value], groups[member]))
    for members in {id(group): group for group in groups.values()}.values():
        constants = dict.fromkeys(value for member in members for value in sources[member] if type(value) is Constant)
        if 2 <= len(constants) <= _MOST_CONSTANTS:
            yield _Web(members, tuple(constants), {inlet for member in members for inlet in inlets[member]})


def _derive(web: _Web, function: Function, tables: Collection[Storage]) -> None:
    derived = web.derived = {member: (member, web.constants) for member in web.members}
    for block in ControlFlow(function).order:
        for instruction in block.instructions:
            variables = [arg for arg in instruction.args if not isinstance(arg, Literal)]
            if instruction in derived or not variables or not all(arg in derived for arg in variables):
                continue
            member, *others = dict.fromkeys(derived[arg][0] for arg in variables)
            if others:  # Guard: two members may hold different constants.
                continue
            count = len(web.constants)
            rows = [(arg,) * count if isinstance(arg, Literal) else derived[arg][1] for arg in instruction.args]
            row = [cell for args in zip(*rows, strict=True) if (cell := _evaluate(instruction.op, args, tables))]
            if len(row) == count:
                derived[instruction] = member, tuple(row)


def _evaluate(op: Op, args: tuple[Literal, ...], tables: Collection[Storage]) -> Literal | None:
    numbers = [arg.value for arg in args if isinstance(arg, Constant)]
    match op, args:
        case Op.ADD, (Constant(steps), Address(storage, offset)) if steps % 1 == 0:
            return storage.at(offset + int(steps))
        case Op.LOAD, (Address(storage, offset),) if storage in tables:  # Guard: it must never be written.
            return storage.initial[offset] if 0 <= offset < storage.size else UNDEFINED
        case _ if op.is_pure and op is not Op.MOVE and len(numbers) == len(args):
            with contextlib.suppress(Fault):
                return constant(op.evaluate(*numbers))
    return None


def _find_uses(web: _Web, users: Users) -> Iterator[_Use]:
    for value, (member, row) in web.derived.items():
        for user in dict.fromkeys(users[value]):
            if user in web.members or user not in web.derived:
                for position, operand in enumerate(user.uses()):
                    if operand is value and (user, position) not in web.inlets:
                        is_test = position == 0 and user.op in (Op.BRANCH, Op.SELECT)
                        yield _Use(user, position, member, tuple(map(_truth, row)) if is_test else row, is_test)


def _truth(cell: Literal) -> Literal:
    return constant(cell.value != 0) if isinstance(cell, Constant) else cell


def _plan(numbering: _Row, uses: list[_Use]) -> tuple[int, _Row, list[Term]] | None:
    """The lines that the uses would take with these numbers, and a term for each."""
    numbers = [entry for entry in map(as_entry, numbering) if not isinstance(entry, Value)]
    if len(numbers) < len(numbering):
        return None
    terms: list[Term] = []
    lines: set[tuple[Value, Call]] = set()
    for use in uses:
        points = {(number, cell) for number, cell in zip(numbers, use.row, strict=True) if cell is not UNDEFINED}
        if len(dict(points)) < len(points):
            return None
        term = X if use.row == numbering else fit(joined(Piece(n, n, as_entry(c), as_entry(c)) for n, c in points))
        if term is None:
            return None
        terms.append(term := X if use.is_test and term == call(Op.SNE, X, 0) else term)
        fuses = use.is_test and use.user.op is Op.BRANCH and isinstance(term, Call) and term.op in TESTS
        lines.update((use.member, each) for each in calls_in(term) if not (fuses and each is term))
    return len(lines), numbering, terms


def _renumber(function: Function, web: _Web, numbering: _Row, terms: dict[_Use, Term]) -> None:
    new: dict[Value, Value] = dict(zip(web.constants, numbering, strict=True))
    for user, position in web.inlets:
        _set_operand(user, position, new.get(old := user.uses()[position], old))
    for member in web.members:
        if isinstance(member, Instruction):
            member.integer = False  # Guard: the new numbers may have fractions.
    home = {instruction: block for block in function.blocks for instruction in block.instructions}
    for use, term in terms.items():
        _set_operand(use.user, use.position, insert(term, use.member, home[use.user], use.user))


def _set_operand(user: Instruction, position: int, value: Value) -> None:
    operands = [*user.uses()]
    operands[position] = value
    user.args, operands = tuple(operands[: len(user.args)]), operands[len(user.args) :]
    for edge in user.edges:
        edge.args, operands = tuple(operands[: len(edge.args)]), operands[len(edge.args) :]
