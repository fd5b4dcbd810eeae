"""The passes that work from a decision table keep the meaning of random decisions, on and beside every bound."""

import math
import random

import pytest

from ic11.analysis.implications import assuming
from ic11.analysis.lattice import ANYTHING, FINITE, exactly
from ic11.ir.interpreter import Interpreter
from ic11.ir.nodes import Instruction, Parameter, constant
from ic11.ir.operations import Op
from ic11.ir.parser import parse_program
from ic11.ir.verifier import verify
from ic11.optimize.cleanup.dead_code import remove_dead_code
from ic11.optimize.context import Context
from ic11.optimize.decisions.bits import insert_bits
from ic11.optimize.decisions.fall_through import fall_into_tests
from ic11.optimize.decisions.nan import guard_limits_once, guard_states_once, guard_tests_once, let_nan_through
from ic11.optimize.decisions.redraw import redraw_branches, redraw_values
from ic11.optimize.decisions.tolerances import fit_range
from ic11_emulator.game.faults import Fault

BOUNDS = (0, -2, 2, 3, 5)
NEAR = [math.nextafter(bound, side) for bound in BOUNDS[1:] for side in (-9, 9)]
NUMBERS = [*BOUNDS, *BOUNDS, *NEAR, -4, -1, 1, 2.5, 4, 7]
WILD = [*NUMBERS, *[math.nan] * 6, math.inf, -math.inf]
READINGS = {
    "x": ("Setting", WILD),
    "y": ("Setting", WILD),
    "finite": ("Pressure", NUMBERS),
    "whole": ("Error", range(-1, 7)),
    "on": ("On", (0, 1)),
    "open": ("Open", (0, 1)),
}
DERIVED = {"above": "add %y, 2", "below": "sub %y, 2", "other": "add %x, 1", "sum": "add %x, %y", "sign": "sgn %x"}
CASTS = [
    ["x"],
    ["x", "y"],
    ["x", "on"],
    ["finite"],
    ["finite", "on"],
    ["whole", "on"],
    ["whole", "x", "on", "open"],
    ["x", "above", "below"],
    ["x", "above", "finite"],
    ["y", "other", "below"],
    ["x", "y", "sum"],
    ["x", "sign"],
]
ORDERS = ("slt", "sle", "sgt", "sge")


class Writer:
    """Writes IR that decides among a few values, so that its tests have to do with each other."""

    def __init__(self, draw):
        self.draw, self.cast = draw, [f"%{name}" for name in draw.choice(CASTS)]
        self.lines = ["function &main -> 0", "b0:"]
        self.lines += [f"%{name} = l.pin {pin}, {logic}" for pin, (name, (logic, _)) in enumerate(READINGS.items())]
        self.lines += [f"%{name} = {text}" for name, text in DERIVED.items()]

    def emit(self, op, *operands):
        self.lines.append(f"%v{len(self.lines)} = {op} {', '.join(map(str, operands))}")
        return f"%v{len(self.lines) - 1}"

    def test(self):
        subject, kind = self.draw.choice(self.cast), self.draw.random()
        if subject in ("%on", "%open") or kind < 0.05:
            return subject
        if kind < 0.1:
            return self.emit(self.draw.choice(["snan", "snanz"]), subject)
        operands = (self.cast[0], subject) if kind < 0.5 and subject != self.cast[0] else (subject, self.bound())
        return self.emit(self.draw.choice([*ORDERS, *ORDERS, "seq", "sne"]), *operands)

    def bound(self):
        return self.draw.choice(BOUNDS)

    def value(self, depth):
        kind = self.draw.random()
        if depth == 0:
            return self.test() if kind < 0.5 else self.draw.choice([0, 1, 0, 1, 2, *self.cast])
        if kind < 0.7:
            return self.emit("select", self.test(), self.value(depth - 1), self.value(self.draw.randrange(depth)))
        if kind < 0.85:
            operands = [self.test(), self.test()]
            operands = ["%whole" if each in self.cast else each for each in operands]  # Others could fault.
            return self.emit(self.draw.choice(["and", "or", "xor"]), *operands)
        return self.emit(self.draw.choice([*ORDERS, "seq"]), self.value(depth - 1), self.value(0))

    def write_values(self):
        self.lines += [f"s.pin 0, Setting, {self.value(self.draw.choice([1, 2, 2, 3]))}", "return"]

    def write_limits(self):
        values = [self.emit("add", self.draw.choice(["%x", "%finite", "%whole"]), step) for step in range(3)]
        for value in values:
            compared = [value, self.draw.choice(["%y", "%y", "%y", "%y", "%x"])]
            test = self.emit(*self.draw.choice([("sgt", *compared), ("sle", *compared[::-1]), ("slt", *compared)]))
            values = [*values[1:], self.emit("select", test, "%y", value)]
            if self.draw.random() < 0.2:
                self.lines.append(f"s.pin 0, Setting, {values[-1]}")
        self.lines += [*(f"s.pin 0, Setting, {value}" for value in values), "return"]

    def write_band(self):
        """Two tests of one value, which may be a range, a magnitude or a sign."""
        x = self.draw.choice(["%x", "%finite"])
        bounds = self.draw.choice([(-2, 2), (0, 0), (2, 5), ("%below", "%above"), ("%other", "%above")])
        low, high = (self.emit(self.draw.choice(ORDERS), x, bound) for bound in bounds)
        arms = self.draw.choice([(high, 0), (1, high), (-1, high), (1, self.emit("select", high, -1, 0))])
        self.lines += [f"s.pin 0, Setting, {self.emit('select', low, *arms)}", "return"]

    def write_states(self):
        results = ["%on"]
        for _ in range(2):
            x, (low, high) = self.draw.choice(["%x", "%x", "%y"]), sorted(self.draw.sample(BOUNDS, 2))
            old = self.draw.choice(["%open", results[-1]])
            arms = self.draw.choice([("sgt", 0, old), ("sge", 0, old), ("sle", old, 0)])
            kept = self.emit("select", self.emit(arms[0], x, high), *arms[1:])
            results.append(self.emit("select", self.emit("slt", x, low), 1, kept))
            if self.draw.random() < 0.3:
                self.lines.append(f"s.pin 0, Setting, {results[-1]}")
        self.lines += [*(f"s.pin 0, Setting, {result}" for result in results), "return"]

    def write_ifs(self):
        """Tests in a row, between which there may be something that NaN must not skip."""
        shown = 0
        for number in range(1, 5):
            if self.draw.random() < 0.15:
                self.lines.append(f"s.pin 0, Setting, {shown}")
            if self.draw.random() < 0.15:
                shown = self.emit("add", "%finite", number)
            test = self.emit(self.draw.choice(ORDERS), self.draw.choice(["%x"] * 6 + ["%y"]), self.bound())
            passed = self.draw.choice([0, 0, 0, self.emit("add", "%whole", number)])
            self.lines += [f"branch {test}, arm{number}, b{number}({passed})", f"arm{number}:"]
            self.lines += [f"s.pin 0, Setting, 1{number}", f"jump b{number}(1)", f"b{number}(%p{number}):"]
            shown = self.draw.choice([shown, shown, f"%p{number}"])
        self.lines += [f"s.pin 0, Setting, {shown}", "s.pin 0, Setting, %p4", "return"]

    def write_word(self):
        word = self.content()
        for _ in range(self.draw.randint(1, 3)):
            union, test = self.draw.choice(["or", "xor", "add"]), self.draw.choice([self.test(), "%on"])
            start = self.draw.choice([0, 1, 1, 2, 2, 3, 52])
            shifted = self.emit(*self.draw.choice([("sll", self.content(), start), ("mul", self.content(), 2**start)]))
            match self.draw.randrange(5):
                case 0 | 1:
                    word = self.emit(union, word, shifted)
                case 2:
                    arms = self.draw.sample([self.draw.choice([2**start, shifted]), 0], 2)
                    word = self.emit(union, word, self.emit("select", test, *arms))
                case 3:
                    bit = self.emit("sll", 1, self.emit("clamp", "%whole", self.draw.choice([-1, 1]), 3))
                    word = self.emit("select", test, self.emit(union, word, bit), word)
                case 4:
                    arms = [self.emit(union, word, 2**start), self.draw.choice([word, word, word, 1])]
                    word = self.emit("select", test, *self.draw.sample(arms, 2))
        self.lines += [f"s.pin 0, Setting, {word}", "return"]

    def content(self):
        bounds = self.draw.choice([(0, 1), (0, 1), (0, 3), (-1, 1)])
        kinds = [("clamp", "%whole", *bounds), ("clamp", "%finite", 0, 3), ("add", "%on", "%open"), ("abs", "%open")]
        return self.emit(*self.draw.choice([*kinds, kinds[0], ("sll", "%on", self.draw.choice([1, 53]))]))

    def write_branches(self):
        count, arms = self.draw.randint(2, 4), []
        for number in range(1, count + 1):
            test = self.test()
            ends = [f"write({self.value(0)})", "end", "end", f"arm{number}"]
            targets = [self.draw.choice(ends), f"b{number}" if number < count else self.draw.choice(ends[:2])]
            arms += {f"arm{number}"} & {*targets}
            self.draw.shuffle(targets)
            self.lines += [f"branch {test}, {', '.join(targets)}", *[f"b{number}:"] * (number < count)]
        for arm in arms:
            self.lines += [f"{arm}:", f"s.pin 0, Setting, 1{arm[3:]}", "jump end"]
        if any("write(" in line for line in self.lines):
            self.lines += ["write(%result):", "s.pin 0, Setting, %result", "jump end"]
        self.lines += ["end:", "s.pin 0, Setting, 99", "return"]


class Devices:
    def __init__(self, readings):
        self.readings, self.written = readings, []

    def load(self, device, logic):
        return float(self.readings[device.number])

    def store(self, device, logic, value):
        self.written.append(repr(value + 0.0))


def writes(program, readings):
    devices = Devices(readings)
    Interpreter(program, devices).run(1000)
    return devices.written


SHAPES = {
    "redraw_values": (redraw_values, Writer.write_values, 700),
    "redraw_branches": (redraw_branches, Writer.write_branches, 700),
    "let_nan_through": (let_nan_through, Writer.write_branches, 700),
    "fall_into_tests": (fall_into_tests, Writer.write_branches, 700),
    "redraw_values_of_bands": (redraw_values, Writer.write_band, 400),
    "guard_states_once": (guard_states_once, Writer.write_states, 100),
    "guard_tests_once": (guard_tests_once, Writer.write_ifs, 100),
    "insert_bits": (insert_bits, Writer.write_word, 700),
    "guard_limits_once": (guard_limits_once, Writer.write_limits, 100),
}


@pytest.mark.parametrize("name", SHAPES)
def test_a_pass_keeps_what_a_random_decision_writes(name):
    (rewrite, write, count), draw, changed = SHAPES[name], random.Random(1), 0
    for _ in range(count):
        write(writer := Writer(draw))
        text = "\n".join(writer.lines)
        after = parse_program(text)
        Context(after).run([remove_dead_code])
        if not Context(after).run([rewrite]):
            continue
        verify(after)
        before, changed = parse_program(text), changed + 1
        for _ in range(60):
            readings = [draw.choice(pool) for _, pool in READINGS.values()]
            try:
                expected = writes(before, readings)
            except Fault:
                continue
            assert writes(after, readings) == expected, (text, readings)
    assert changed >= 20


def neighbours(number, count):
    for side in (-math.inf, math.inf):
        near = number
        for _ in range(count):
            yield near
            near = math.nextafter(near, side)


def test_tolerances_accept_a_range_and_nothing_else():
    draw, fitted = random.Random(1), 0
    for _ in range(400):
        low = draw.randint(1, 500) / draw.choice([1, -1, 10, 100])
        low, high = sorted((low, low * draw.choice([1.01, 1.3, 2, 7, 30, 200])))
        if operands := fit_range(low, high, False):
            fitted += 1
            for x in (*neighbours(low, 20), *neighbours(high, 600), 0, -low, 1e308, -1e308):
                assert Op.SAP.evaluate(x, *operands) == (low <= x <= high), (low, high, x)
                assert Op.SNA.evaluate(x, *operands) != (low <= x <= high), (low, high, x)
    assert fitted > 100


@pytest.mark.parametrize(("low", "high"), [(1, 2), (2, 3), (-9, -4), (1, 100), (48, 57), (10**11, 10**11 + 1)])
def test_tolerances_accept_a_range_of_whole_numbers(low, high):
    operands = fit_range(float(low), float(high), True)
    accepted = [x for x in range(low - 300, high + 300) if Op.SAP.evaluate(float(x), *operands)]
    assert accepted == list(range(low, high + 1))


@pytest.mark.parametrize("known", [FINITE, ANYTHING], ids=["finite", "anything"])
@pytest.mark.parametrize(("middle", "tolerance"), [(10, 0.5), (-10, 0.1), (10, 1.5), (10, -1), (0, 0.5), (1e-50, 0.5)])
def test_the_implications_of_a_tolerance_admit_every_near_number(known, middle, tolerance):
    value = Parameter()
    test = Instruction(Op.SAP, (value, constant(middle), constant(tolerance)))
    facts = {value: known, test: ANYTHING} | {each: exactly(each.value) for each in test.args[1:]}
    fact = assuming({}, test, True, facts.__getitem__)[value]
    numbers = [sign * x for x in (0, 1e-45, 1e-50, 5, 9, 10, 11.1, 20, 1e9, math.inf) for sign in (1, -1)]
    near = [x for x in numbers if known.admits(x) and Op.SAP.evaluate(x, middle, tolerance)]
    assert near
    assert all(map(fact.admits, near))
