"""Who uses each value."""

from collections import defaultdict

from ic11.ir.nodes import Function, Instruction, Value

Users = defaultdict[Value, list[Instruction]]
"""One entry for each use. A value passed along an edge is used by the edge's terminator."""


def find_users(function: Function) -> Users:
    users: Users = defaultdict(list)
    for block in function.blocks:
        for instruction in block.instructions:
            for value in instruction.args:
                users[value].append(instruction)
        terminator = block.instructions[-1]
        for edge in terminator.edges:
            for value in edge.args:
                users[value].append(terminator)
    return users
