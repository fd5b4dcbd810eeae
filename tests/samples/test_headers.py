"""The bundled headers give the right values, under ic11 and under gcc, and cost nothing until they are used."""

import re
import shutil
import struct
import subprocess
from pathlib import Path

import pytest

from ic11 import Options, compile_files, compile_source
from ic11.frontend import BUNDLED_HEADERS
from ic11_emulator import Base
from ic11_emulator.game.arithmetic import game_hash
from ic11_emulator.game.tables import ENUMS

HEADERS = sorted(path.relative_to(BUNDLED_HEADERS).as_posix() for path in BUNDLED_HEADERS.rglob("*.h"))
INCLUDES = "".join(f"#include <{header}>\n" for header in HEADERS)
NAN, INF = float("nan"), float("inf")
PID = "Pid pid = {{{}, .low = -10, .high = 10}};".format
HASHES = (game_hash("ItemIronIngot"), game_hash("ItemGoldIngot"), -(2**31), 2**31 - 1, -1, 0)
DASHES = "------"


def word(layout, *fields, fill=None):
    """The number whose little-endian bytes the game takes apart. Above a negative field come ones, or `fill`."""
    filler = fill or (b"\xff" if fields[-1] < 0 else b"\0")
    return int.from_bytes(struct.pack(f"<{layout}", *fields).ljust(8, filler), "little", signed=True)


def hashes_after(layout, *fields):
    return [(word(f"{layout}i", *fields, each, fill=fill), each) for each in HASHES for fill in (None, b"\0")]


def texts(*steps):
    return [(given, int.from_bytes(text.encode(), "big")) for given, text in steps]


# A declaration, an expression of `x`, and the value of the expression for each `x` in turn.
CASES = {
    "below": (
        "bool on = false;",
        "on = hysteresis_below(on, x, 10, 20)",
        [(15, 0), (10, 0), (9, 1), (19, 1), (20, 0), (15, 0), (0, 1), (NAN, 0)],
    ),
    "above": (
        "bool on = false;",
        "on = hysteresis_above(on, x, 10, 20)",
        [(15, 0), (20, 0), (21, 1), (11, 1), (10, 0), (15, 0), (30, 1), (NAN, 0)],
    ),
    "edge": (
        "bool previous = false;",
        "rising_edge(&previous, x)",
        [(1, 1), (1, 0), (2, 0), (0, 0), (0, 0), (-0.5, 1)],
    ),
    "proportional": (PID(".proportional = 2"), "pid_update(&pid, 5, x)", [(4, 2), (7, -4), (-9, 10), (99, -10)]),
    "integral does not wind up": (
        PID(".integral = 0.5"),
        "pid_update(&pid, 5, x)",
        [(3, 1), (3, 2), (5, 2), (-999, 10), (7, 9), (999, -10), (3, -9)],
    ),
    "derivative": (PID(".derivative = 2"), "pid_update(&pid, 5, x)", [(100, 0), (101, -2), (101, 0), (98, 6)]),
    "a new target gives no kick": (PID(".derivative = 2"), "pid_update(&pid, x, 3)", [(0, 0), (50, 0)]),
    "a lost sensor": (
        "Pid pid = {.proportional = 1, .integral = 1, .derivative = 1, .low = 1, .high = 20};",
        "pid_update(&pid, 5, x)",
        [(2, 6), (NAN, 1), (3, 6)],
    ),
    "from Celsius": ("", "2 * from_celsius(x)", [(0, 546.3), (-273.15, 0)]),
    "to Celsius": ("", "2 * to_celsius(x)", [(273.15, 0), (0, -546.3)]),
    "prefab equals": ("", "sorter_prefab_equals(x)", [(0x7ABCDEF1, 0x7ABCDEF1_01), (-(2**31), -(2**31) << 8 | 1)]),
    "prefab differs": ("", "sorter_prefab_differs(x)", [(0x7ABCDEF1, 0x7ABCDEF1_02), (-5, -5 << 8 | 2)]),
    "sorting class": ("", "sorter_compare_sorting_class(1 + 2, x)", [(9, 0x0009_03_03)]),
    "slot class": ("", "sorter_compare_slot_class(1 + 2, x)", [(19, 0x0013_03_04)]),
    "quantity": ("", "sorter_compare_quantity(1 + 1, x)", [(0xFFFF, 0xFFFF_02_05), (2.9, 0x0002_02_05)]),
    "limit": ("", "sorter_limit_next(x)", [(0xFFFFFFFF, 0xFFFFFFFF_06)]),
    "match": ("", "100 * SORTER_MATCH_ALL + 10 * SORTER_MATCH_ANY + SORTER_MATCH_NONE + x", [(0, 12)]),
    "recipe": ("", "printer_execute_recipe(x, 254 + 1)", [(0x7ABCDEF1, 0x7ABCDEF1_FF_02), (-5, -5 << 16 | 0xFF_02)]),
    "jump": ("", "printer_jump(x)", [(53, 0x35_05)]),
    "jump if invalid": ("", "printer_jump_if_next_invalid(x)", [(53, 0x35_04)]),
    "eject": ("", "printer_eject_reagent(x)", [(0x7ABCDEF1, 0x7ABCDEF1_07), (-5, -5 << 8 | 7)]),
    "lock": ("", "printer_set_lock(x)", [(each, word("B?", 6, each)) for each in (0, 1, 256, 0.5)]),
    "printer operation": ("", "printer_operation(x)", [(word("BBi", 9, 255, each), 9) for each in HASHES]),
    "missing quantity": ("", "printer_missing_quantity(x)", [(word("BBi", 9, 200, each), 200) for each in HASHES]),
    "missing reagent": ("", "printer_missing_reagent(x)", hashes_after("BB", 9, 255)),
    "ask for a contact": ("", "trader_write_contact(x)", [(29, word("BB", 1, 29))]),
    "ask what it buys": ("", "trader_write_buying(x, 254 + 1)", [(31, word("BBB", 5, 31, 255))]),
    "ask what it sells": ("", "trader_write_selling(x, 1 + 2)", [(8, word("BBB", 6, 8, 3))]),
    "traded prefab": ("", "trader_prefab_equals(x)", [(each, word("Bi", 13, each)) for each in HASHES]),
    "other traded prefab": ("", "trader_prefab_differs(x)", [(each, word("Bi", 14, each)) for each in HASHES]),
    "traded class": ("", "trader_compare_sorting_class(1 + 2, x)", [(9, word("BBH", 15, 3, 9))]),
    "traded quantity": ("", "trader_compare_quantity(1 + 1, x)", [(65535, word("BBH", 16, 2, 65535))]),
    "traded gas": ("", "trader_gas_among(x)", [(2**27 + 1, word("BI", 17, 2**27 + 1))]),
    "other traded gas": ("", "trader_gas_not_among(x)", [(2**32 - 1, word("BI", 18, 2**32 - 1))]),
    "trader operation": ("", "trader_operation(x)", [(word("BBi", 10, 255, each), 10) for each in HASHES]),
    "trader id": ("", "trader_id(x)", hashes_after("B", 2)),
    "shuttle": ("", "trader_shuttle_type(x)", [(word("BBBB", 3, 8, 255, 1), 8)]),
    "contact slot": ("", "trader_contact_slot(x)", [(word("BBBB", 3, 8, 255, 1), 255)]),
    "contacted": ("", "trader_is_contacted(x)", [(word("BBBB", 3, 8, 255, each), each) for each in (0, 1)]),
    "watts": ("", "trader_watts_to_resolve(x)", [(word("BHH", 4, 50000, 65535), 50000)]),
    "lifetime": ("", "trader_lifetime(x)", [(word("BHH", 4, 65535, 40000), 40000)]),
    "offer quantity": ("", "trader_quantity(x)", [(word("BBi", 7, 200, each), 200) for each in HASHES]),
    "offer prefab": ("", "trader_prefab(x)", hashes_after("BB", 7, 255)),
    "offer gases": ("", "trader_gases(x)", [(word("BBI", 9, 255, 2**31 + 3), 2**31 + 3)]),
    "rocket jump": ("", "rocket_jump(x)", [(53, word("BH", 2, 53))]),
    "rocket operation": ("", "rocket_operation(x) - ROCKET_CHILD_SURVEY_SITE", [(word("BBH", 6, 4, 99), 0)]),
    "deposit": ("", "rocket_deposit(x) - (DEPOSIT_ORE | DEPOSIT_GAS)", [(word("BBH", 6, 17, 99), 0)]),
    "survey points": ("", "rocket_survey_points(x)", [(word("BBH", 4, 16, 300), 300)]),
    "density": ("", "rocket_density(x)", [(word("5B", 3, 1, 255, 51, 102), 10)]),
    "richness": ("", "rocket_richness(x)", [(word("5B", 3, 1, 255, 51, 102), 2)]),
    "size": ("", "rocket_size(x)", [(word("5B", 3, 1, 255, 51, 102), 4)]),
    "whole number": (
        "",
        "text_of_number(x, 0)",
        texts((0, "0"), (7.5, "8"), (-0.4, "0"), (-2.5, "-3"), (999999, "999999"), (-99999, "-99999"), (100, "100")),
    ),
    "decimals": (
        "",
        "text_of_number(x, 2)",
        texts((0, "0.00"), (-3.14159, "-3.14"), (0.05, "0.05"), (9.999, "10.00"), (999.99, "999.99"), (-0.001, "0.00")),
    ),
    "too long": (
        "",
        "text_of_number(x, 1)",
        texts(*((each, DASHES) for each in (10000, -1000, 9999.96, 1e300, NAN, INF, -INF))),
    ),
    "decimals that vary": ("", "text_of_number(0.5, x)", texts((0, "1"), (4, "0.5000"), (5, DASHES), (400, DASHES))),
    "digits": ("", "text_of_digits(x, 2)", texts((0, "00"), (7.9, "07"), (-7, "-07"), (123, "123"), (1e6, DASHES))),
    "join": (
        "",
        "text_join(text_of_digits(x, 1), 'k' * 256 + 'W')",
        texts((5, "5kW"), (9999, "9999kW"), (10000, DASHES), (NAN, DASHES)),
    ),
    "join nothing": ("", "text_join(x, 0) + text_join(0, x)", [(65, 130), (0, 0)]),
}

# As much of the builtins as the headers use.
BUILTINS = """
#pragma once
#include <math.h>
#include <stdbool.h>
typedef double num;
""" + "".join(
    f"static const struct {{ int {', '.join(members)}; }} {enum} = {{{', '.join(map(str, members.values()))}}};\n"
    for enum, members in ENUMS.items()
    if enum.endswith("Instruction")
)

# An expression of the device `d0`, a cell of its memory, what that holds, and the value of the expression.
CELLS = [
    ("printer_pointer(d0)", 63, word("BH", 1, 53), 53),
    ("printer_shortage(d0, 7 + 1)", 62, word("BBi", 9, 3, -5), word("BBi", 9, 3, -5)),
    ("rocket_pointer(d0)", 63, word("BH", 1, 12), 12),
    ("rocket_site(d0, 0)", 54, word("BBH", 6, 4, 99), word("BBH", 6, 4, 99)),
]


def literal(number):
    return repr(float(number)).replace("nan", "NAN").replace("inf", "INFINITY")


@pytest.mark.parametrize("level", ["0", "2"])
@pytest.mark.parametrize("name", CASES)
def test_values_on_the_chip(name, level):
    declaration, expression, steps = CASES[name]
    loop = f"while (true) {{ num x = d0.Setting; db.Setting = ({expression}); yield(); }}"
    program = compile_source(f"{INCLUDES}void main(void) {{ {declaration} {loop} }}", Options(level=level))
    base = Base()
    memory = base.add_device("memory", "StructureLogicMemory")
    housing = base.add_chip(program.text, {0: memory})
    results = []
    for given, _ in steps:
        memory["Setting"] = given
        base.run(1 if declaration else 4)  # Without state it may run again, and a long text takes over a tick at -O0.
        results.append((given, housing["Setting"]))
    assert (results, program.warnings, housing.chip.fault) == (steps, (), None)


@pytest.mark.parametrize(("expression", "cell", "content", "value"), CELLS)
def test_cells_that_a_device_writes(expression, cell, content, value):
    source = f"{INCLUDES}void main(void) {{ d0.memory[{cell}] = {content}; db.Setting = {expression}; }}"
    base = Base()
    housing = base.add_chip(compile_source(source).text, {0: base.add_device("machine")})
    base.run()
    assert housing["Setting"] == value


@pytest.mark.parametrize(
    "own",
    [
        "#define printer_set_lock(x) (x + 40)\n",
        "int printer_set_lock(int x) { return x + 40; }\n",
        "typedef int Word; static inline Word printer_set_lock(Word x) { return x + 40; }\n",
    ],
)
@pytest.mark.parametrize("comes_first", [False, True])
def test_a_programs_own_name_hides_a_macro_of_a_header(own, comes_first):
    parts = [own, "#include <ic11/printer.h>\n"]
    main = "int f(void) { return printer_jump(0); } void main(void) { db.Setting = printer_set_lock(2) + f(); }"
    program = compile_source("".join(parts if comes_first else parts[::-1]) + main)
    base = Base()
    housing = base.add_chip(program.text)
    base.run()
    assert (housing["Setting"], program.warnings) == (47, ())


@pytest.mark.skipif(not shutil.which("gcc"), reason="needs gcc")
def test_values_under_gcc(tmp_path):
    blocks = [
        declaration + "".join(f'x = {literal(given)}; printf("%.17g ", (num)({expression}));\n' for given, _ in steps)
        for declaration, expression, steps in CASES.values()
    ]
    body = "".join(f"{{ {block} }}\n" for block in blocks)
    source = f"#include <stdio.h>\n{INCLUDES}int main(void) {{ num x; {body} }}\n"
    (tmp_path / "main.c").write_text(source, encoding="utf-8")
    (tmp_path / "ic11.h").write_text(BUILTINS, encoding="utf-8")
    flags = ["-std=c17", "-pedantic", "-Wall", "-Wextra", "-Werror", "-I.", f"-I{BUNDLED_HEADERS}"]
    subprocess.run(["gcc", *flags, "main.c", "-o", "main.exe", "-lm"], cwd=tmp_path, check=True)
    out = subprocess.run([tmp_path / "main.exe"], capture_output=True, text=True, check=True).stdout
    assert list(map(float, out.split())) == [value for _, _, steps in CASES.values() for _, value in steps]


@pytest.mark.parametrize("level", ["0", "2", "z"])
def test_unused_headers_cost_no_line_and_give_no_warning(level):
    source = "void main(void) { d0.On = d1.Temperature < 290; }"
    plain, including = (compile_source(text, Options(level=level)) for text in (source, 2 * INCLUDES + source))
    assert (including.text, including.warnings) == (plain.text, ())


def test_the_macros_can_initialise_a_global():
    table = """
    const num table[] = {from_celsius(0), sorter_limit_next(1), printer_execute_recipe(1, 2)};
    void main(void) { for (int i = 0; i < 3; i++) db.memory[i] = table[i]; }
    """
    base = Base()
    housing = base.add_chip(compile_source(INCLUDES + table).text)
    base.run()
    assert list(housing.chip.stack[:3]) == [273.15, 0x01_06, 0x01_02_02]


def test_a_program_may_define_its_own_clamp():
    source = """
    int clamp(int value, int low, int high) { return value < low ? low : value > high ? high : value; }
    Pid pid = {.proportional = 0.5, .high = 10};
    void main(void) { db.Setting = pid_update(&pid, 1, 0); }
    """
    base = Base()
    housing = base.add_chip(compile_source(INCLUDES + source).text)
    base.run()
    assert housing["Setting"] == 0.5


def test_two_files_may_include_the_same_header(tmp_path):
    paths = [tmp_path / "main.c", tmp_path / "other.c"]
    use = "hysteresis_below(false, db.Setting, 1, 2)"
    paths[0].write_text(f"{INCLUDES}bool low(void); void main(void) {{ db.Setting = low() + {use}; }}", "utf-8")
    paths[1].write_text(f"{INCLUDES}bool low(void) {{ return {use}; }}", "utf-8")
    base = Base()
    housing = base.add_chip(compile_files(paths).text)
    base.run()
    assert housing["Setting"] == 2


def test_a_header_on_the_include_path_outranks_the_bundled_one(tmp_path):
    (tmp_path / "ic11").mkdir()
    (tmp_path / "ic11" / "units.h").write_text("#define from_celsius(degrees) 7\n", encoding="utf-8")
    source = "#include <ic11/units.h>\nvoid main(void) { db.Setting = from_celsius(0); }"
    base = Base()
    housing = base.add_chip(compile_source(source, Options(include_paths=(tmp_path,))).text)
    base.run()
    assert housing["Setting"] == 7


@pytest.mark.parametrize("header", [header for header in HEADERS if header != "ic11/field.h"])
def test_every_function_and_macro_is_tested_and_in_the_manual(header):
    text = (BUNDLED_HEADERS / header).read_text(encoding="utf-8")
    names = re.findall(r"^(?:#define|static inline [\w ]+) ([a-z]\w+)\(", text, re.MULTILINE)
    page = (Path(__file__).parents[2] / "docs" / "headers.md").read_text(encoding="utf-8")
    tested = " ".join([*(expression for _, expression, _ in CASES.values()), *(expression for expression, *_ in CELLS)])
    assert names
    assert [name for name in names if f"`{name}(" not in page or f"{name}(" not in tested] == []
