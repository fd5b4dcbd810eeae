"""Small rewrites, just before allocation, that let more values share a register."""

from ic11.analysis.facts import Facts
from ic11.analysis.uses import find_users
from ic11.ir.choices import Choices
from ic11.ir.nodes import ONE, ZERO, Block, Constant, Function, Instruction, Literal, Value
from ic11.ir.operations import TESTS, Op


def pass_tested_values(function: Function, facts: Facts, choices: Choices) -> None:
    """Where a branch has just found a value to be 0, pass that value on instead of a 0 that needs a `move`."""
    users = find_users(function)
    for block in function.blocks:
        branch = block.terminator
        if branch.op is not Op.BRANCH:
            continue
        for edge, holds in zip(branch.edges, (True, False), strict=True):
            value, literal = _equality_after(branch.args[0], holds, block, facts)
            is_spare = len(users[value]) == 1 and not isinstance(value, Literal)
            if literal in edge.args and is_spare and choices.pays("pass tested", branch.span, 0.5):
                position = edge.args.index(literal)
                edge.args = (*edge.args[:position], value, *edge.args[position + 1 :])


def _equality_after(condition: Value, holds: bool, block: Block, facts: Facts) -> tuple[Value, Value | None]:
    match condition:
        case Instruction(op, (value, Constant() as literal)) if op is (Op.SEQ if holds else Op.SNE):
            return value, literal
        case Instruction(op) if op in TESTS:
            return condition, None  # It would have to be computed after all.
    return condition, ZERO if not holds else ONE if facts.at(condition, block).is_flag else None
