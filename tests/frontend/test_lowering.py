"""What programs do, as the interpreter runs their fresh IR."""

import shutil
import subprocess
from pathlib import Path

import pytest

from frontend.support import RecordingBus, effects, in_main, lower, run
from ic11.ir.interpreter import Interpreter
from ic11.ir.operations import Op

PROGRAMS = sorted((Path(__file__).parents[1] / "programs").glob("*.c"))
PORTABLE = [path for path in PROGRAMS if not path.name.startswith("ic11_")]


@pytest.mark.parametrize("path", PROGRAMS, ids=lambda path: path.stem)
def test_self_checking_program(path):
    program = lower(path.read_text(encoding="utf-8"), probes=True)
    assert any(instruction.op is Op.ASSERT for instruction in program.instructions())
    assert Interpreter(program, RecordingBus()).run(200_000)


@pytest.mark.skipif(shutil.which("gcc") is None, reason="gcc is not installed")
@pytest.mark.parametrize("path", PORTABLE, ids=lambda path: path.stem)
def test_gcc_agrees_with_the_program(path, tmp_path):
    prelude = "#include <assert.h>\n#include <stdbool.h>\n#include <stddef.h>\ntypedef double num;\n"
    source, binary = tmp_path / "program.c", tmp_path / "program.exe"
    source.write_text(prelude + path.read_text(encoding="utf-8").replace("1'000'000", "1000000"), encoding="utf-8")
    subprocess.run(["gcc", "-w", "-O1", "-std=gnu17", "-fsigned-char", source, "-o", binary], check=True)
    assert subprocess.run([binary], check=False).returncode == 0


@pytest.mark.parametrize(
    ("dotted", "called", "expected"),
    [
        ("d1.On = d0.Open;", 'store(d1, "On", load(d0, Open));', "load d0 Open; store d1 On 1"),
        ("d0.Color = Color.Red;", "store(d0, Color, 4);", "store d0 Color 4"),
        ("by_id(7).Mode = 2;", "int p = LogicType.Mode; store(by_id(7), p, 2);", "store id 7 Mode 2"),
        ("pin(2).slot[3].Quantity;", "load_slot(d2, 3, Quantity);", "load_slot d2 3 3"),
        ("d0.slot[1].Open = 5;", "store_slot(d0, 1, Open, 5);", "store_slot d0 1 21 5"),
        ("all(9).On = 2;", "store_batch(9, On, 2);", "store_batch 9 None 28 2"),
        ('named(9, "A").On = 2;', 'store_named(9, hash("A"), On, 2);', "store_batch 9 -740712821 28 2"),
        ("sum(all(9).On);", "load_batch(9, On, Sum);", "load_batch 9 None 28 1"),
        ("maximum(named(9, 8).On);", 'load_named(9, 8, On, "Maximum");', "load_batch 9 8 28 3"),
    ],
)
def test_both_spellings_do_the_same(dotted, called, expected):
    assert effects(dotted) == effects(called) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("d1.Setting = d0.Setting += 2;", "load d0 Setting; store d0 Setting 3; store d1 Setting 3"),
        ("const Device d = d0; d1.Setting = d.Mode++;", "load d0 Mode; store d0 Mode 2; store d1 Setting 1"),
        ("d0.Mode |= 4;", "load d0 Mode; store d0 Mode 5"),
        (
            "switch (d0.Mode) { case 1: d1.Setting = d0.Color / 2; }",
            "load d0 Mode; load d0 Color; store d1 Setting 0.5",
        ),
        ("d0.memory[2]--; clear(d0);", "load_memory d0 2; store_memory d0 2 0; clear d0"),
        ("minimum(named(9, 8).slot[2].Quantity);", "load_batch_slot 9 8 2 3 2"),
        ("all(9).slot[2].Open = 1;", "store_batch_slot 9 2 21 1"),
        ("connected(d0); can_load(d1, On); can_store(db, On);", "connected d0; can_load d1 28; can_store db 28"),
        ("load_reagent(d0, Required, 5); reagent_item(d0, 5);", "load_reagent d0 1 5; reagent_item d0 5"),
        ("yield(); sleep(2);", "pause yield 0; pause sleep 2"),
        ("d0.RatioVolatiles;", "load d0 RatioMethane"),
        ("Device a; void main(void) { a.On = 1; }", "store d0 On 1"),
        ("struct { int n; Device d; } s = {0}; s.d.On = 1;", "store d0 On 1"),
        ("Device a; void main(void) { a.On = 1; a = by_id(0); a.On = 2; }", "store d0 On 1; store id 0 On 2"),
        ("struct s { int n; Device d; } v = {1, db}; void *p = &v.n; ((struct s *)p)->d.On = 1;", "store db On 1"),
        (
            "union { int n; Device d; } u = {.d = db}; u.d.On = 1; u.n = 3; d0.Mode = u.n;",
            "store db On 1; store d0 Mode 3",
        ),
        ("union { int *p; Device d[2]; } u = {.d = {[1] = db}}; void main(void) { u.d[1].On = 1; }", "store db On 1"),
        ("Device a[2], b[2] = {db, db}; memcpy(a, b, sizeof a); a[1].On = 1;", "store db On 1"),
        ("struct { num n; Device d; } s = {1, db}; memset(&s, 0, sizeof s); s.d.On = 1;", "store d0 On 1"),
        (
            'const char *s = "A"; named(9, s).On = 2; load_reagent(d0, 0, s);',
            "store_batch 9 -740712821 28 2; load_reagent d0 0 -740712821",
        ),
        (
            "volatile const int id = 7; Device n = network(by_id(id), 1); void main(void) { n.Channel0 = 1; }",
            "store id 7:1 Channel0 1",
        ),
        ("Device a[2] = {db}; a[0].On = 1; a[1].On = 2;", "store db On 1; store d0 On 2"),
        ("Group g; void main(void) { g = named(1, 2); g.On = 1; }", "store_batch 1 2 28 1"),
        (
            "Device n[] = {network(db, 0), network(d3, 1), network(by_id(77), 2)};"
            "void main(void) { for (int i = 0; i < 3; i++) n[i].Channel0 = i; }",
            "store db:0 Channel0 0; store d3:1 Channel0 1; store id 77:2 Channel0 2",
        ),
        ("for (int i = 0; i < 8; i += 7) network(d2, i).Channel0 = 1;", "store d2:0 Channel0 1; store d2:7 Channel0 1"),
        (
            "void on(Device d) { d.On = 1; } void off(Device d) { d.On = 0; } void (*all_of[])(Device) = {on, off};"
            "void main(void) { for (int i = 0; i < 2; i++) { all_of[i](d1); all_of[i](db); } }",
            "store d1 On 1; store db On 1; store d1 On 0; store db On 0",
        ),
        (
            "Device same(Device d) { Device copy = d; return copy; }"
            "void main(void) { same(d1).On = 1; same(by_id(5)).On = 1; }",
            "store d1 On 1; store id 5 On 1",
        ),
        (
            "void copy(Device *to, void *from) { *to = *(Device *)from; }"
            "void main(void) { Device a, b, p = d4, h = db; copy(&a, &p); copy(&b, &h); a.On = 1; b.On = 2; }",
            "store d4 On 1; store db On 2",
        ),
        (
            "void turn(int n, Device a, Device b) { if (n) { a.On = n; turn(n - 1, b, a); } }"
            "void main(void) { turn(3, d1, db); }",
            "store d1 On 3; store db On 2; store d1 On 1",
        ),
        (
            "struct s { Device d; struct s *up; };"
            "void walk(int n, struct s *p) { struct s mine = {p->d, p}; if (n) walk(n - 1, &mine); else p->d.On = 1; }"
            "void main(void) { walk(2, &(struct s){d1}); walk(2, &(struct s){db}); }",
            "store d1 On 1; store db On 1",
        ),
        (
            "void set(Group g) { g.On = 1; } void main(void) { set(all(1)); set(named(1, 2)); }",
            "store_batch 1 None 28 1; store_batch 1 2 28 1",
        ),
    ],
)
def test_device_effects(text, expected):
    assert effects(text) == expected


def test_a_function_is_copied_only_for_kinds_that_change_its_code():
    program = lower(
        "void on(Device *d) { d->On = 1; } void relay(Device *d) { on(d); } void ignore(Device d) {}"
        "Device a = d0, b = d1, c = db; void main(void) { relay(&a); relay(&b); relay(&c); ignore(a); ignore(c); }"
    )
    assert sorted(each.name for each in program.functions) == ["ignore", "main", "on", "on_2", "relay", "relay_2"]


def test_one_network_shape_needs_no_dispatch():
    program = lower(in_main("Device n = network(pin(d0.Mode), 1); n.Channel0 = 1;"))
    assert not {Op.BRANCH, Op.FLOOR, Op.ADD} & {instruction.op for instruction in program.instructions()}


@pytest.mark.parametrize(
    ("text", "options", "host"),
    [
        ("db.Setting = db.On;", {}, "housing"),
        ("can_load(db, PressureOutput);", {}, "housing"),
        ("db.Setting = 1;", {"host": "device"}, "device"),
        ('device(db, "StructureFiltration");', {}, "device"),
        ("db.slot[1].Quantity;", {}, "device"),
        ("num read(Device d) { return d.PressureOutput; } void main(void) { read(db); }", {}, "device"),
    ],
)
def test_host(text, options, host):
    assert lower(in_main(text), **options).host == host


def test_the_program_records_its_wiring():
    program = lower(
        '#define heater d1\nDevice sensor = device(d0, "StructureGasSensor"), moving = d2;\n'
        "volatile const int limit = 3;\n"
        'void main(void) { moving = d3; heater.On = sensor.Pressure > limit; db.memory[0] = hash("x"); }',
        reserve=10,
    )
    assert program.pin_names == {0: "sensor", 1: "heater"}
    assert program.pin_prefabs == {0: "StructureGasSensor"}
    assert [(each.name, each.default, each.integer) for each in program.settings] == [("limit", 3, True)]
    assert program.reserved_cells == 10
    assert "x" in program.hash_texts.values()
    assert lower(in_main("d0.memory[0] = 1;")).reserved_cells == 0


def test_printf_prints_only_with_probes():
    text = in_main('printf("%s:%3d %.1f%%\\n", "a%", 7, d0.Setting);')
    assert run(text, probes=True).printed == ["a%:  7 1.0%\n"]
    assert effects(text) == ""


def test_an_argument_with_an_effect_runs_in_both_builds():
    text = 'int n = 0; assert(++n); printf("%d", n++); d0.Setting = n;'
    assert effects(text) == effects(text, probes=True) == "store d0 Setting 2"


def test_assume_is_a_hint_in_the_game_and_a_check_in_the_emulator():
    def operations(probes):
        return {each.op for each in lower(in_main("assume(d0.On && d0.Open);"), probes=probes).instructions()}

    assert operations(False) & {Op.ASSUME, Op.ASSERT} == {Op.ASSUME}
    assert operations(True) & {Op.ASSUME, Op.ASSERT} == {Op.ASSERT}


def test_arithmetic_is_left_unfolded():
    assert Op.MUL in {each.op for each in lower(in_main("d0.Setting = 2 * 3;")).instructions()}


def test_files_link():
    shared = "struct p { int x; struct p *next; }; inline int one(void) { return 1; } int get(struct p *);"
    first = "static int n = 2; extern int table[]; int max(int, int);"
    body = "void main(void) { d0.Setting = get(&(struct p){n}) + table[1] + one() + max(1, 2); }"
    second = "static int n = 10; int table[2] = {0, 100}; int get(struct p *p) { return p->x * n; }"
    own_max = "int max(int a, int b) { return 1000; }"
    assert run(shared + first + body, shared + second + own_max).bus.log == ["store d0 Setting 1121"]
