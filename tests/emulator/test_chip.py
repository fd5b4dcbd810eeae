"""The chip on its own, beyond the conformance cases."""

import itertools
import math
import random
import subprocess
import sys
from unittest.mock import Mock, call

import pytest

from ic11_emulator.chip.bus import DeviceReference
from ic11_emulator.chip.chip import Chip
from ic11_emulator.decoding import decode
from ic11_emulator.game.arithmetic import OPERATIONS
from ic11_emulator.game.faults import Fault
from ic11_emulator.game.limits import LINES_PER_TICK
from ic11_emulator.game.tables import INSTRUCTIONS
from ic11_emulator.program.probes import format_values
from ic11_emulator.world.base import Base

EDGES = [
    0.0,
    -0.0,
    1.0,
    -1.0,
    0.5,
    -2.5,
    53.0,
    2.0**53,
    -(2.0**63),
    1e308,
    -1e308,
    5e-324,
    math.inf,
    -math.inf,
    math.nan,
]


def run(text, ticks=1, bus=None, **keywords):
    chip = Chip(text, bus or Mock(), **keywords)
    for _ in range(ticks):
        chip.tick()
    return chip


@pytest.mark.parametrize("mnemonic", OPERATIONS)
def test_an_operation_gives_a_float_or_a_fault(mnemonic):
    kinds = INSTRUCTIONS[mnemonic].operands
    for operands in itertools.product(EDGES, repeat=len(kinds) - kinds.count("dest")):
        try:
            assert type(OPERATIONS[mnemonic](*operands)) is float
        except Fault:
            assert {"bits", "ubits"} & set(kinds)


@pytest.mark.parametrize(
    ("base", "exponent", "power"),
    [(-0.0, -1, -math.inf), (0.0, -2, math.inf), (-10, 309, -math.inf), (-10, 310, math.inf), (-8, 0.5, math.nan)],
)
def test_pow_is_that_of_c(base, exponent, power):
    assert repr(OPERATIONS["pow"](float(base), float(exponent))) == repr(power)


def test_random_programs_only_ever_fault():
    generator = random.Random(1)
    tokens = [
        "r0",
        "r1",
        "rr0",
        "rrr1",
        "r18",
        "sp",
        "ra",
        "db",
        "d0",
        "d1",
        "d7",
        "dr0",
        "db:0",
        "d0:1",
        "r0:0",
        "0",
        "1",
        "-1",
        "3",
        "2.5",
        "600",
        "x",
        "y",
        "top",
        "On",
        "Setting",
        "Sum",
        "pinf",
    ]
    states = set()
    for _ in range(400):
        lines = ["top:", "define y 2", "alias x r1"]
        for mnemonic in generator.sample(sorted(set(INSTRUCTIONS) - {"define"}), 8):
            lines.append(" ".join([mnemonic, *generator.choices(tokens, k=len(INSTRUCTIONS[mnemonic].operands))]))
        base = Base()
        pins = {0: base.add_device("any"), 1: base.add_device("lathe", "StructureAutolathe")}
        chip = base.add_chip("\n".join(lines), pins).chip
        chip.registers = generator.choices(EDGES, k=18)
        for line in range(len(lines)):
            chip.line = line
            base.run()
            states.add(chip.state)
            assert all(type(value) is float for value in chip.registers), lines
    assert states == {"running", "ended", "faulted", "load_error"}


def test_the_bus_hears_of_device_access_and_pauses_in_order():
    bus = Mock()
    chip = run("s d1 On 1\nyield\nsbn 5 6 Setting 2\nsleep 0.5\nput db 0 9\ns d0:1 Channel0 3\nj -7", ticks=3, bus=bus)
    assert bus.method_calls == [
        call.store(DeviceReference("pin", 1), 28, 1.0),
        call.pause("yield", 0.0),
        call.store_batch(5, 6, 12, 2.0),
        call.pause("sleep", 0.5),
        call.store(DeviceReference("pin", 0, 1), 165, 3.0),
        call.pause("jump", 0.0),
    ]
    assert chip.stack[0] == 9


def test_a_line_follows_its_alias_through_rebinding():
    chip = run("alias x r0\nadd x x 1\nalias x r1\nadd r2 r2 1\nbeq r2 1 1\nbeq r2 2 0")
    assert chip.registers[:3] == [2, 1, 3]


def test_flashing_keeps_registers_and_stack_but_not_sp_or_aliases():
    chip = run("alias x r3\nmove x 7\npush 5\nmove ra 9")
    chip.flash("move r0 x")
    assert (chip.line, chip.read("r3"), chip.read("ra"), chip.read("sp"), chip.stack[0]) == (0, 7, 9, 0, 5)
    chip.tick()
    assert chip.fault.name == "IncorrectVariable"


def test_reseating_keeps_aliases():
    chip = run("bnez r1 3\nalias x r3\nadd r1 r1 1\nadd x x 1\npush 1")
    chip.reseat()
    assert (chip.line, chip.read("sp")) == (0, 0)
    chip.tick()
    assert (chip.state, chip.read("r3")) == ("ended", 2)


def test_sleep_counts_the_time_without_power():
    chip = run("move r0 1\nsleep 2\nmove r0 2")
    for _ in range(5):
        chip.tick(powered=False)
    assert chip.read("r0") == 1
    chip.tick()
    assert chip.read("r0") == 2


@pytest.mark.parametrize(
    ("text", "cycles", "exhausted"),
    [
        ("move r0 1", 1, 0),
        ("j 0", 256, 2),
        ("\n" * 127 + "j -1", 255, 0),
        ("\n" * 127, 128, 0),
        ("move r0 1\nmove r0 x", 3, 0),
    ],
)
@pytest.mark.parametrize("observed", [False, True])
def test_cycles_and_exhausted_ticks(text, cycles, exhausted, observed):
    chip, seen = Chip(text, Mock()), []
    if observed:
        chip.observers.append(seen.append)
    chip.tick()
    chip.tick()
    assert (chip.cycles, chip.exhausted_ticks, len(seen)) == (cycles, exhausted, cycles * observed)


def test_registers_are_replaced_whole():
    with pytest.raises(ValueError, match="expected 18 values"):
        run("").registers = [1, 2]


@pytest.mark.parametrize(
    ("template", "values", "text"),
    [
        ("%d %5ld|%-4i|%03lld", [1.9, -2, 3, 4], "1    -2|3   |004"),
        ("%f %.2f %g %e %+.0f", [0.5, 2.675, 1e-5, 10, 2.5], "0.500000 2.67 1e-05 1.000000e+01 +2"),
        ("%x %#X %o %#o %#x %lx", [255, 255, 8, 8, 0, -1], "ff 0XFF 10 010 0 ffffffffffffffff"),
        ("%c%c 100%%", [79, 75], "OK 100%"),
        ("%*d|%*d|%.*f", [3, 1, -3, 1, 1, 0.25], "  1|1  |0.2"),
        ("%d %05f %G %a", [math.nan, math.inf, math.nan, 1.5], "nan   inf NAN 0x1.8p+0"),
    ],
)
def test_printf(template, values, text):
    assert format_values(template, [float(value) for value in values]) == text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"])
def test_decoding(encoding):
    assert decode("a\N{NO-BREAK SPACE}= 20 °C €\r\nb\rc\n".encode(encoding)) == "a = 20 °C €\nb\nc\n"


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("again:\N{ZERO WIDTH SPACE}\ns d0 On 1\N{ZERO WIDTH SPACE}\n", "utf-8"),
        ("again:\N{ZERO WIDTH SPACE}\ns d0 On 1\N{ZERO WIDTH SPACE}\n", "utf-16"),
        ("# 火星基地\nyield", "utf-8"),
        ('# <meta charset="utf-16"> ~{ab~} +AGEAYg-\nyield', "utf-8"),
        ("yield # é", "cp1252"),
        ("yield\n" * 50_000 + "# Küche\n", "cp1252"),
        ("yield\n" * 50_000 + "# Küche\n", "utf-8"),
        ("", "utf-8"),
    ],
    ids=range(8),
)
def test_text_that_could_mislead_a_detector(text, encoding):
    assert decode(text.encode(encoding)) == text


def moment(chip):
    return chip.ticks, chip.line, chip.cycles, chip.exhausted_ticks, chip.state, list(chip.registers)


@pytest.mark.parametrize(
    "text",
    [
        "add r0 r0 1\nadd r1 r1 r0\nj 0",
        "add r0 r0 1\nyield\nadd r1 r1 1\nj 0",
        "add r0 r0 1\nsleep 1\nj 0",
        "sleep 1\nadd r0 r0 1",
        "add r0 r0 1\nblt r0 64 0",
        "add r0 r0 1\nblt r0 70 0\npop r1",
        "add r0 r0 1\nj -2\nj 0",
        "nonsense",
    ],
)
@pytest.mark.parametrize("most_steps", [1, 5, LINES_PER_TICK])
def test_a_tick_in_steps_is_the_same_tick(text, most_steps):
    whole, stepped = Chip(text, Mock()), Chip(text, Mock())
    for _ in range(5):
        whole.tick()
        if not any(stepped.step() for _ in range(most_steps)):
            assert stepped.lines_used == most_steps < LINES_PER_TICK
            stepped.tick()
        assert moment(stepped) == moment(whole)


def test_a_step_runs_one_line():
    chip = Chip("move r0 1\nmove r0 2\nyield", Mock())
    seen = [(chip.step(), chip.line, chip.registers[0], chip.lines_used, chip.ticks) for _ in range(3)]
    assert seen == [(False, 1, 1, 1, 1), (False, 2, 2, 2, 1), (True, 3, 2, 0, 1)]


def test_what_the_compiler_imports_stays_light():
    modules = ", ".join(
        f"ic11_emulator.{name}"
        for name in ("game.arithmetic", "chip.bus", "game.editor", "program.probes", "game.tables", "decoding")
    )
    program = f"import sys, {modules}; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True).stdout.split()
    assert not {"rich", "ic11", "ic11_emulator.chip.chip", "ic11_emulator.world"} & set(loaded)
