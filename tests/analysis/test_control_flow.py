"""Passes share a function's graph, which must follow every change to its edges."""

from ic11.analysis.control_flow import ControlFlow
from ic11.analysis.natural_loops import find_loops
from ic11.ir.nodes import ONE, Block, Edge, Function, Instruction
from ic11.ir.operations import Op


def three_blocks():
    last = Block([], [Instruction(Op.YIELD), Instruction(Op.RETURN)])
    middle = Block([], [Instruction(Op.JUMP, edges=(Edge(last),))])
    entry = Block([], [Instruction(Op.JUMP, edges=(Edge(middle),))])
    return Function("main", blocks=[entry, middle, last])


def test_an_edge_that_is_turned_in_place_gives_a_new_graph():
    function = three_blocks()
    entry, middle, last = function.blocks
    assert (ControlFlow(function).order, [*find_loops(ControlFlow(function))]) == ([entry, middle, last], [])
    middle.edges[0].block = middle
    flow = ControlFlow(function)
    assert (flow.order, [loop.header for loop in find_loops(flow)]) == ([entry, middle], [middle])


def test_an_edge_that_is_replaced_is_listed_in_place_of_the_old_one():
    function = three_blocks()
    _, middle, last = function.blocks
    ControlFlow(function)
    middle.terminator.edges = (edge := Edge(last),)
    assert ControlFlow(function).incoming[last] == [(middle, edge)]


def test_instructions_are_found_afresh_in_a_shared_graph():
    function = three_blocks()
    before, added = ControlFlow(function), Instruction(Op.ADD, (ONE, ONE))
    assert added not in before.home
    function.entry.instructions.insert(0, added)
    after = ControlFlow(function)
    assert (after.graph, after.home[added]) == (before.graph, function.entry)
