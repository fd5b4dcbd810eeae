"""Wrapping costs nothing where it cannot happen, and the rules that take it away keep every value."""

import random

import pytest

from ic11 import compile_source
from ic11.ir.behavior import Unpredictable
from ic11.ir.builder import Builder
from ic11.ir.cloning import clone_program
from ic11.ir.interpreter import Interpreter
from ic11.ir.nodes import PIN, Function, Program, as_values, constant
from ic11.ir.operations import Op
from ic11.ir.printer import format_program
from ic11.optimize.cleanup.dead_code import remove_dead_code
from ic11.optimize.context import Context
from ic11.optimize.rules.simplify import simplify
from ic11.semantics.values import recipes
from ic11_emulator.game.faults import Fault


def lines(body):
    return compile_source(f"#include <stdint.h>\n#include <stddef.h>\nvoid main(void) {{ {body} }}").size.lines


@pytest.mark.parametrize("kind", ["size_t", "unsigned", "uint8_t", "int8_t", "uint16_t", "int32_t"])
@pytest.mark.parametrize(
    "body",
    [
        "for (T i = 0; i < 6; i++) pin(i).On = 1;",
        "for (T i = 0; i != 6; i++) pin(i).On = 1;",
        "for (T i = 6; i > 0; i--) pin(i - 1).On = 1;",
        "for (T i = 6; i-- > 0;) pin(i).On = 1;",
        "for (T i = 0; i < 3; i++) for (T j = 0; j <= i; j++) d0.Setting = i * 3 + j;",
        "T n = 0; while (true) { if (++n >= 10) { n = 0; d0.On = 1; } yield(); }",
        "T i = 0; while (true) { pin(i).On = 1; i = (i + 1) % 4; yield(); }",
        "T a = d0.On, b = d1.On; d2.Setting = a * b + a;",
    ],
)
def test_a_type_that_never_wraps_is_as_short_as_int(body, kind):
    assert lines(body.replace("T ", f"{kind} ")) == lines(body.replace("T ", "int "))


@pytest.mark.parametrize(
    ("body", "most"),
    [
        ("unsigned a = d0.Setting, b = d1.Setting; d2.Setting = a + b * 3 + 7;", 9),
        ("unsigned a = d0.Setting, b = d1.On * 9; d2.Setting = b * a;", 7),
        ("int16_t a = d0.Setting; int8_t b = a; d1.Setting = (uint8_t)b;", 3),
        ('d1.On = (int32_t)bits(d0.memory[0], 16, 32) == hash("ItemIronOre");', 4),
        (
            """union { struct { unsigned op : 8, count : 8; int item : 32; }; long word; } order =
            {.op = 2, .count = d1.Setting, .item = hash("ItemIronOre")}; d0.memory[0] = order.word;""",
            4,
        ),
    ],
)
def test_inner_wraps_give_way_to_an_outer_one(body, most):
    assert lines(body) <= most


EDGES = [sign * 2**power + near for power in (0, 7, 8, 15, 16, 31, 32, 52) for sign in (1, -1) for near in (-1, 0, 1)]


def random_program(draw):
    """Masks, fields and arithmetic over two readings, in the shapes that the front end makes and in others."""
    builder = Builder(Function("main"))

    def perform(op, *operands, integer=False):
        return builder.emit(op, *as_values(operands), integer=integer)

    def tree(depth):
        if depth == 0:
            if draw.random() < 0.3:
                return constant(draw.choice(EDGES))
            reading = builder.emit(Op.L, constant(draw.randrange(2)), constant(12), detail=PIN)
            low, high = sorted(draw.sample(EDGES, 2))
            return perform(Op.TRUNC, perform(Op.CLAMP, reading, low, high), integer=True)
        x, width = tree(depth - 1), draw.choice([1, 8, 16, 32])
        match draw.randrange(9):
            case 0 | 1:
                return recipes.wrapping(width, draw.random() < 0.5)(perform, x)
            case 2:
                return perform(Op.EXT, x, draw.choice([0, 8, 16]), width, integer=True)
            case 3 | 4:
                return perform(Op.INS, x, tree(draw.randrange(depth)), draw.choice([0, 8, 16]), width, integer=True)
            case 5:
                return recipes.long_product(perform, *(perform(Op.AND, y, 2**32 - 1) for y in (x, tree(0))))
            case 6:
                return perform(Op.SLL, x, draw.choice([1, 8, 31]))
        op = draw.choice([Op.ADD, Op.SUB, Op.MUL, Op.AND, Op.OR, Op.XOR, Op.SEQ])
        return perform(op, x, tree(draw.randrange(depth)), integer=draw.random() < 0.5)

    builder.emit(Op.S, constant(2), constant(12), tree(draw.randint(2, 4)), detail=PIN)
    builder.return_()
    return Program([builder.function])


class Readings:
    def __init__(self, values):
        self.values, self.written = values, None

    def load(self, device, logic):
        return float(self.values[device.number])

    def store(self, device, logic, value):
        self.written = value


def outcome(program, values):
    bus = Readings(values)
    Interpreter(program, bus).run(1000)
    return bus.written


def test_the_rules_keep_the_value_of_random_expressions():
    draw, compared = random.Random(1), 0
    for _ in range(1500):
        before = random_program(draw)
        context = Context(clone_program(before))
        while context.run([simplify, remove_dead_code]):
            pass
        for _ in range(6):
            values = [draw.choice(EDGES) + draw.choice([0, 0, 0.5, 12345]) for _ in range(2)]
            try:
                expected = outcome(before, values)
            except (Unpredictable, Fault):
                continue
            assert outcome(context.program, values) == expected, format_program(before)
            compared += 1
    assert compared > 6000
