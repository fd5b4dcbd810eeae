"""The bundled headers give the right values, under ic11 and under gcc, and cost nothing until they are used."""

import re
import shutil
import subprocess
from pathlib import Path

import pytest

from ic11 import Options, compile_files, compile_source
from ic11.frontend import BUNDLED_HEADERS
from ic11_emulator import Base

HEADERS = sorted(path.relative_to(BUNDLED_HEADERS).as_posix() for path in BUNDLED_HEADERS.rglob("*.h"))
INCLUDES = "".join(f"#include <{header}>\n" for header in HEADERS)
NAN = float("nan")
PID = "Pid pid = {{{}, .low = -10, .high = 10}};".format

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
}

# As much of the builtins as the headers use.
BUILTINS = """
#pragma once
#include <math.h>
#include <stdbool.h>
typedef double num;
static const struct {
    int None, FilterPrefabHashEquals, FilterPrefabHashNotEquals, FilterSortingClassCompare, FilterSlotTypeCompare,
        FilterQuantityCompare, LimitNextExecutionByCount;
} SorterInstruction = {0, 1, 2, 3, 4, 5, 6};
static const struct {
    int ExecuteRecipe, JumpIfNextInvalid, JumpToAddress, EjectReagent;
} PrinterInstruction = {2, 4, 5, 7};
"""


def literal(number):
    return repr(float(number)).replace("nan", "NAN")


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
        base.run()
        results.append((given, housing["Setting"]))
    assert (results, program.warnings, housing.chip.fault) == (steps, (), None)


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
    names = re.findall(r"^(?:#define|static inline \w+) (\w+)\(", text, re.MULTILINE)
    page = (Path(__file__).parents[2] / "docs" / "samples.md").read_text(encoding="utf-8")
    tested = " ".join(expression for _, expression, _ in CASES.values())
    assert names
    assert [name for name in names if f"`{name}(" not in page or f"{name}(" not in tested] == []
