"""Packs the constants that each of several edges passes into one literal, which their block takes apart.

    join(291, 55, 4)                  unpack(0x4_6f23)
    join(299, 90, 9)                  unpack(0x9_b52b)        unpack(%word): jump join(ext %word, 0, 9; ...)

An edge then costs one `move`, not one for each constant. Every term that unpacks is checked on every word.
"""

from typing import NamedTuple

from ic11.analysis.control_flow import ControlFlow
from ic11.ir.nodes import Block, Constant, Edge, Function, Instruction, Parameter, Value, constant
from ic11.ir.operations import Op
from ic11.ir.passes import Switch, define_function_pass
from ic11.optimize.context import Context
from ic11.optimize.fitting.formulas import as_whole_numbers
from ic11.optimize.fitting.pieces import Piece, as_entry, has_table
from ic11.optimize.fitting.terms import Term, X, call, count_calls, insert, substitute
from ic11_emulator.game.limits import WORD_BITS

_FEWEST_EDGES = 3


class _Field(NamedTuple):
    """One parameter's constants, as whole numbers from 0 up."""

    parameter: int
    numbers: list[int]
    restored: Term
    moves: int

    @property
    def width(self) -> int:
        return max(self.numbers).bit_length()

    @property
    def saving(self) -> float:
        return self.moves - 1 - count_calls(self.restored)


@define_function_pass(Switch.LEVEL)
def pack_records(function: Function, context: Context) -> bool:
    if not any(len(block.parameters) > 1 for block in function.blocks[1:]):
        return False
    flow = ControlFlow(function)
    for join in flow.order:
        edges = [edge for _, edge in flow.incoming[join] if sum(isinstance(arg, Constant) for arg in edge.args) > 1]
        if len(edges) < _FEWEST_EDGES or join in flow.headers or len(fields := _choose_fields(edges)) < 2:
            continue
        words, terms = _pack(fields)
        needs_jump = len(edges) < len(flow.incoming[join])
        gain = sum(field.saving for field in fields) - len(set(words)) - needs_jump
        span = flow.incoming[join][0][0].terminator.span
        if (
            all(_unpacks(term, words, [edge.args[index] for edge in edges]) for index, term in terms.items())
            and gain > -2
            and context.choices.pays("record", span, gain)
        ):
            unpack = _redirect(edges, words, terms, Instruction(Op.JUMP, span=span))
            function.blocks.insert(function.blocks.index(join), unpack)
            return True
    return False


def _choose_fields(edges: list[Edge]) -> list[_Field]:
    """As many as fit in a word: with the shortest terms if that is all of them, or else in the fewest bits."""
    options: list[list[_Field]] = []
    for index, column in enumerate(zip(*(edge.args for edge in edges), strict=True)):
        numbers = [cell.value for cell in column if isinstance(cell, Constant)]
        if len(numbers) == len(edges) and len(set(numbers)) > 1:
            forms = [_Field(index, *form, len(set(numbers))) for form in as_whole_numbers(numbers)]
            if forms := [form for form in forms if form.saving > 0]:
                options.append(sorted(forms, key=lambda form: (-form.saving, form.width)))
    while sum(forms[0].width for forms in options) > WORD_BITS:
        narrowings = [(forms[0].width - form.width, forms, form) for forms in options for form in forms]
        freed, forms, narrower = max(narrowings, key=lambda each: each[0])
        if freed > 0 and sum(min(form.width for form in each) for each in options) <= WORD_BITS:
            forms[:] = [narrower]
        else:
            options.remove(min(options, key=lambda each: each[0].saving / each[0].width))
    return [forms[0] for forms in options]


def _pack(fields: list[_Field]) -> tuple[list[int], dict[int, Term]]:
    """The word of each edge, and the term that takes each parameter out of it."""
    words, terms, start = [0] * len(fields[0].numbers), {}, 0
    for field in fields:
        words = [word | number << start for word, number in zip(words, field.numbers, strict=True)]
        terms[field.parameter] = substitute(field.restored, call(Op.EXT, X, start, field.width))
        start += field.width
    return words, terms


def _unpacks(term: Term, words: list[int], column: list[Value]) -> bool:
    entries = map(as_entry, column)
    return has_table(term, tuple(Piece(word, word, entry, entry) for word, entry in zip(words, entries, strict=True)))


def _redirect(edges: list[Edge], words: list[int], terms: dict[int, Term], jump: Instruction) -> Block:
    join, word = edges[0].block, Parameter()
    others = {index: Parameter() for index in range(len(join.parameters)) if index not in terms}
    unpack = Block([word, *others.values()], [jump])
    unpacked = {index: insert(term, word, unpack, jump) for index, term in terms.items()}
    jump.edges = (Edge(join, tuple(others.get(index) or unpacked[index] for index in range(len(join.parameters)))),)
    for edge, packed in zip(edges, words, strict=True):
        edge.block, edge.args = unpack, (constant(packed), *(edge.args[index] for index in others))
    return unpack
