"""Constant folding and propagation, and the rules in the files beside this one.

A value whose fact allows one number becomes that number, by the chip's own arithmetic, and a branch that always
goes one way becomes a jump. Instructions that this leaves unused are for `remove_dead_code`.
"""

from ic11.analysis.control_flow import ControlFlow
from ic11.analysis.solver import Place
from ic11.analysis.uses import find_users
from ic11.ir.nodes import Constant, Function, Instruction, Literal, Value, constant, resolve_all
from ic11.ir.operations import COMMUTATIVE, MIRRORED, Op
from ic11.ir.passes import Switch, define_function_pass
from ic11.optimize.cleanup.blocks import drop_unreachable_blocks, make_jump
from ic11.optimize.context import Context
from ic11.optimize.fitting.expressions import refit_plainly
from ic11.optimize.fitting.terms import build
from ic11.optimize.rules.algebra import ARITHMETIC_RULES
from ic11.optimize.rules.bitwise import BIT_RULES, without_idle_wrap
from ic11.optimize.rules.logic import LOGIC_RULES, as_condition
from ic11.optimize.rules.rewriting import Site
from ic11.optimize.rules.select import SELECT_RULES

_RULES = ARITHMETIC_RULES | BIT_RULES | LOGIC_RULES | SELECT_RULES


@define_function_pass(Switch.EXPRESSIONS)
def simplify(function: Function, context: Context) -> bool:
    return _Simplifier(function, context).run()


class _Simplifier:
    def __init__(self, function: Function, context: Context) -> None:
        self.program, self.function, self.users = context.program, function, find_users(function)
        self.site = Site(context.facts, self.users, function.entry, context.program.fast_math)
        self.replacements: dict[Value, Value] = {}
        self.code: list[Instruction] = []
        self.changed = False

    def run(self) -> bool:
        site = self.site
        for block in ControlFlow(self.function).order:
            places: list[Place] = [block, *(each for each in reversed(block.instructions) if each.op is Op.ASSUME)]
            site.place = places.pop()
            for parameter in block.parameters:
                self.fold(parameter)
            for instruction in block.instructions:
                self.visit(instruction)
                if instruction is site.place:
                    site.place = places.pop()
            block.instructions, self.code = self.code, []
        drop_unreachable_blocks(self.function)
        self.function.replace_uses(self.replacements)
        return self.changed

    def fold(self, value: Value) -> bool:
        number = self.site[value].constant
        if number is not None and self.users[value]:
            self.replace(value, constant(number))
        return number is not None

    def replace(self, old: Value, new: Value) -> None:
        self.replacements[old] = new
        if isinstance(old, Instruction) and old in self.users[new]:
            self.users[new].remove(old)
        self.users[new] += self.users[old]
        self.changed = True

    def visit(self, instruction: Instruction) -> None:
        if self.replacements:
            instruction.args = resolve_all(instruction.args, self.replacements)
        self.bypass_wraps(instruction)
        op = instruction.op
        if op.is_removable and self.fold(instruction) and self.program.may_drop(instruction):
            return
        if op.is_pure and op is not Op.MOVE and (better := self.improve(instruction)):
            self.replace(instruction, better)
            return
        if op is Op.BRANCH:
            self.simplify_branch(instruction)
        elif op is Op.ASSUME and isinstance(instruction.args[0], Constant):
            self.changed = True
            return
        self.code.append(instruction)
        for output in instruction.outputs:
            self.fold(output)

    def bypass_wraps(self, instruction: Instruction) -> None:
        for value in instruction.uses():
            if type(value) is Instruction and value not in self.replacements:
                bare = without_idle_wrap(value, self.site)
                if bare is not value:
                    instruction.replace_operands({value: bare})
                    self.users[bare].append(instruction)
                    self.changed = True

    def improve(self, instruction: Instruction) -> Value | None:
        op, args, site = instruction.op, instruction.args, self.site
        if isinstance(args[0], Literal) and (op in COMMUTATIVE or op in MIRRORED) and not isinstance(args[1], Literal):
            instruction.become(MIRRORED.get(op, op), args[1], args[0])
        site.turn_to(instruction)
        rule = _RULES.get(instruction.op)
        better = rule(instruction, site) if rule else None
        if better is None and (refitted := refit_plainly(instruction, site.__getitem__, self.users)):
            site.created.clear()
            better = build(*refitted, site.emit)
        if isinstance(better, Instruction) and better in site.created:
            site.succeed(instruction, better)
        return self.adopt(better, instruction)

    def adopt(self, value: Value | None, origin: Instruction) -> Value | None:
        """Place what a rule has made, simplifying it in turn."""
        created, self.site.created = self.site.created, []
        if value is None:
            return None
        for instruction in created:
            instruction.span = origin.span
            if not self.users[instruction]:
                self.users[instruction].append(origin)
            self.visit(instruction)
        return resolve_all((value,), self.replacements)[0]

    def simplify_branch(self, branch: Instruction) -> None:
        while True:
            condition = self.adopt(as_condition(branch.args[0], self.site), branch)
            match condition:
                case Instruction(Op.SEQ, (x, Constant(0))):
                    branch.args, branch.edges = (x,), branch.edges[::-1]
                case Value() if condition is not branch.args[0]:
                    branch.args = (condition,)
                case _:
                    break
            self.changed = True
        truth = self.site[branch.args[0]].truth
        if truth is not None:
            make_jump(branch, branch.edges[not truth])
            self.changed = True
