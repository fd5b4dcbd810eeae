"""Tables that loaders write: that they arrive, that the program notices when they have not, and that they stay put."""

import math
import random
from pathlib import Path

import pytest

from ic11 import CompileError, InternalError, Options, compile_source
from ic11.backend.prepare import initial_values
from ic11.cli import main
from ic11.ir.nodes import Function, Loaded, Program, Storage, constant
from ic11_emulator import Base
from ic11_emulator.game.editor import measure

HOSTS = {"housing": "StructureCircuitHousing", "device": "StructureFiltration"}
both_hosts = pytest.mark.parametrize("host", HOSTS)


def numbers(count, seed=0):
    draw = random.Random(seed)
    return [draw.uniform(-1, 1) * 10 ** draw.randint(-8, 12) for _ in range(count)]


def showing(values, before=""):
    table = ", ".join(repr(value).replace("inf", "INFINITY").replace("nan", "NAN") for value in values)
    return f"""#include <math.h>
    const num table[] = {{{table}}};
    void main(void) {{ {before} for (int i = 0; i < countof(table); i++) d1.Setting = table[i]; }}"""


def build(source, **options):
    return compile_source(source, Options(loader=True, **options))


class Bench:
    """One chip, with what other programs left on its stack, to which texts are written as a player would."""

    def __init__(self, host="housing"):
        self.base, self.written = Base(), []
        pins = {0: self.base.add_device("sensor"), 1: self.base.add_device("display")}
        self.host = self.base.add_chip("", pins, prefab=HOSTS[host])
        self.host.chip.stack = [cell * 1.5 - 40 for cell in range(512)]
        self.base.on_write.append(lambda write: "display" in write.place and self.written.append(write.value))

    def run(self, *texts):
        """What the last of them writes."""
        for text in texts:
            self.written.clear()
            self.host.flash(text)
            self.base.run(40)
        return [*self.written]

    def refuses(self, *texts):
        return self.run(*texts) == [] and self.base["chip.Error"] == 1


@both_hosts
def test_a_table_of_450_numbers(host):
    values = numbers(450)
    compiled, bench = build(showing(values), host=host), Bench(host)
    assert bench.run(*compiled.loaders, compiled.text) == values
    assert bench.run(compiled.text) == values
    assert len(compiled.loaders) == 4
    assert compiled.size.lines <= 13
    for size in map(measure, compiled.loaders):
        assert (size.lines <= 128, size.bytes <= 4096, size.longest <= 90) == (True, True, True)


def test_numbers_that_are_long_or_have_no_spelling():
    values = [
        math.nan,
        math.inf,
        -math.inf,
        1e300,
        5e-324,
        2.0**-1022,
        *(1.2345678901234567e-50 * n for n in range(90)),
    ]
    compiled = build(showing(values))
    assert repr(Bench().run(*compiled.loaders, compiled.text)) == repr(values)
    assert [measure(text).bytes <= 4096 for text in compiled.loaders] == [True, True]


@both_hosts
@pytest.mark.parametrize("parts", [[], [0], [0, 1], [1, 2], [0, 2], [2, 1, 0], [0, 1, 2, 0]])
def test_the_program_refuses_to_run_without_every_part(host, parts):
    compiled = build(showing(numbers(300), "d1.On = 1;"), host=host)
    assert len(compiled.loaders) == 3
    assert Bench(host).refuses(*(compiled.loaders[part] for part in parts), compiled.text)


@both_hosts
def test_a_part_may_be_run_twice(host):
    values = numbers(300)
    compiled = build(showing(values), host=host)
    assert Bench(host).run(*(compiled.loaders[part] for part in (0, 0, 1, 1, 2, 2)), compiled.text) == values


@both_hosts
@pytest.mark.parametrize(
    "other",
    [
        showing([*numbers(299), 1]),
        showing([math.nextafter(numbers(1)[0], 0), *numbers(300)[1:]]),
        showing(numbers(20, seed=1), "db.memory[0] = 1;"),
    ],
    ids=["another last number", "another last bit", "elsewhere on the stack"],
)
def test_the_program_refuses_the_loaders_of_other_data(host, other):
    compiled, others = build(showing(numbers(300)), host=host), build(other, host=host).loaders
    assert Bench(host).refuses(*others, compiled.text)
    assert Bench(host).refuses(*compiled.loaders, *others, compiled.text)
    assert Bench(host).refuses(others[0], *compiled.loaders[1:], compiled.text)
    assert Bench(host).refuses(*compiled.loaders[:2], others[-1], compiled.text)


def test_the_program_refuses_after_another_has_used_the_stack():
    compiled = build(showing(numbers(300)))
    assert Bench().refuses(*compiled.loaders, "push 7\npush 8\npush 9", compiled.text)


@both_hosts
@pytest.mark.parametrize("first", [0, 1, 2])
def test_the_program_refuses_wherever_another_begins_its_table(host, first):
    other = compile_source(
        f"num u[] = {{1.5, 7.25, 2.1, 88, 3, 9.5, 1}};"
        f"void main(void) {{ d1.Setting = u[(int)d0.Mode - {first}]++ + u[(int)d0.On - {first}]; }}",
        Options(host=host, verify=False),
    )
    assert other.text.startswith(f"poke {first} 1.5")
    compiled = build(showing(numbers(20)), host=host)
    assert Bench(host).refuses(*compiled.loaders, other.text, compiled.text)


@pytest.mark.parametrize(("kind", "cell"), [("num", "LIMIT"), ("volatile const num *", "&LIMIT")])
def test_a_zero_in_place_of_a_cell_that_the_program_stored_is_other_data(kind, cell):
    source = """volatile const num LIMIT = 7;
        const struct { num a[5]; KIND last; } t = {{1.5, 2.25, 3.7, 9.1, 4.4}, CELL};
        void main(void) { d1.Setting = t.a[d0.Mode & 3]; d1.On = (&t)[d0.On].last != 0; }"""
    before, after = (build(source, defines={"KIND": kind, "CELL": each}, level="0") for each in (cell, "0"))
    assert Bench().run(*before.loaders, before.text) == [1.5, 1]
    assert Bench().refuses(*before.loaders, before.text, after.text)
    assert Bench().run(*before.loaders, before.text, *after.loaders, after.text) == [1.5, 0]


@both_hosts
def test_a_fresh_chip_stops_on_a_line_that_says_why(host):
    compiled, bench = build(showing(numbers(20)), host=host), Bench(host)
    bench.host.chip.stack = [0.0] * 512
    assert bench.refuses(compiled.text)
    assert compiled.text.splitlines()[bench.host.chip.line].endswith("# run the loaders first")


def test_a_loader_shows_that_it_has_finished():
    bench = Bench()
    for number, text in enumerate(build(showing(numbers(300))).loaders, start=1):
        bench.run(text)
        assert (bench.base["chip.Setting"], bench.base["chip.Error"]) == (number, 0)


def test_in_a_machine_a_loader_names_a_screw_and_leaves_the_set_point_alone():
    bench = Bench("device")
    bench.base["chip.Setting"] = 293
    bench.run(*build(showing(numbers(20)), host="device").loaders)
    assert "loaded1" in bench.host.chip.aliases
    assert bench.base["chip.Setting"] == 293


ROWS = ", ".join(f"{{{100 + row * row}, {row * 7 % 11 + 0.5}, 3}}" for row in range(20))
TABLE = f"typedef struct {{ int id; num level; int kind; }} Row; Row rows[] = {{{ROWS}}};"
USES = {
    "reads one column": "void main(void) { for (int i = 0; i < 20; i++) d1.Setting = rows[i].id; }",
    "reads all": "void main(void) { for (Row *r = rows; r < rows + 20; r++) d1.Setting = r->id * r->level + r->kind; }",
    "changes a column": """
        void main(void) { for (int i = 0; i < 20; i++) d1.Setting = rows[i].id + rows[19 - i].level++; }""",
    "changes through pointers": """
        void bump(Row *row, int times) { if (times) bump(row, times - 1); d1.Setting = row->id += row->kind; }
        void main(void) { for (int i = 0; i < 20; i += 7) bump(&rows[i], 2); }""",
    "has other variables": """
        int seen[30], more[9];
        void main(void) {
            for (int i = 0; i < 20; i++) d1.Setting = seen[rows[i].id % 30]++ + more[i % 9]-- + rows[i].level;
        }""",
}


@both_hosts
@pytest.mark.parametrize("level", ["0", "2", "z"])
@pytest.mark.parametrize("use", USES)
def test_a_restart_needs_no_loader_and_the_code_does_not_change_them(use, level, host):
    source, bench = TABLE + USES[use], Bench(host)
    expected = Bench(host).run(compile_source(source, Options(host=host, max_lines=999)).text)
    compiled = build(source, host=host, level=level)
    assert compiled.loaders == build(TABLE + USES["reads one column"], host=host).loaders != ()
    assert bench.run(*compiled.loaders, compiled.text) == expected
    assert bench.run(compiled.text) == expected
    assert compiled.size.lines < 60


def test_the_order_of_declarations_and_of_uses_does_not_change_the_loaders():
    first, second = (f"const num {name}[] = {{{str(numbers(9, name))[1:-1]}}};" for name in "ab")
    one = build(f"{first} {second} void main(void) {{ d1.Setting = a[d0.Mode & 7] + b[d0.Color & 7]; }}")
    other = build(f"{second} {first} void main(void) {{ d1.Setting = b[d0.Mode & 7]; d1.Mode = a[d0.Color & 7]; }}")
    assert one.loaders == other.loaders != ()


@pytest.mark.parametrize("qualifier", ["", "const", "static const"])
def test_a_table_inside_a_function(qualifier):
    values = [(-1) ** n * (n + 0.5) for n in range(200)]
    compiled = build(f"""void show(const num *row) {{ d1.Setting = *row; }}
        void main(void) {{ {qualifier} num t[] = {{{str(values)[1:-1]}}};
            for (int i = 0; i < 200; i++) show(t + i); }}""")
    assert Bench().run(*compiled.loaders, compiled.text) == values


@pytest.mark.parametrize(
    ("row", "first", "value"),
    [
        ("unsigned a : 9; int b : 12;", "1", "t[i].a"),
        ("num a; int b;", "LIMIT", "t[i].a"),
        ("num a; int b;", "-(one - 2)", "t[i].a"),
        ("const num *a; int b;", "&one", "*t[i].a"),
        ("num (*a)(void); int b;", "get", "t[i].a()"),
        ("Device a; int b;", "sensor", "t[i].a.On + 1"),
    ],
)
def test_a_table_inside_a_function_may_hold_whatever_a_global_may(row, first, value):
    rows = ", ".join(f"{{{first}, {-n * n}}}" for n in range(20))
    compiled = build(f"""volatile const num LIMIT = 1; const num one = 1; Device sensor = d0;
        num get(void) {{ return 1; }}
        void main(void) {{ const struct {{ {row} }} t[] = {{{rows}}};
            for (int i = 0; i < 20; i++) d1.Setting = t[i].b + ({value}); }}""")
    assert Bench().run(*compiled.loaders, compiled.text) == [1 - n * n for n in range(20)]
    assert len(compiled.loaders) == 1


def test_the_copies_of_a_function_share_its_table():
    source = """void f(Device d) { const num t[] = {1.5, 7.25, 2.1, 88, 3, 4, 9.5, 2}; d.Setting = t[d0.Mode & 7]; }
        void main(void) { f(d1); MORE }"""
    one, two = (build(source, defines={"MORE": more}) for more in ("", "f(db);"))
    assert one.loaders == two.loaders != ()


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("num t[] = {TABLE}; num x = *t; *t = 5; d1.Setting = x + t[n];", [6.5]),
        ("num t[] = {TABLE}; num x = t[n]; *t = 5; d1.Setting = x + t[n];", [6.5]),
        ("num t[] = {TABLE}; show(t); *t = 5; show(t);", [1.5, 5]),
        ("num t[] = {TABLE}; if (n) *t = 5; d1.Setting = t[n];", [1.5]),
        ("changing = 3; num t[] = {changing, TABLE}; d1.Setting = t[n];", [3]),
        ('asm("poke %0 3" :: "r"(&changing)); num t[] = {changing, TABLE}; d1.Setting = t[n];', [3]),
        ("const num t[] = {TABLE}; if (outer) d1.Setting = outer == t; else f(n, t);", [0]),
        ("num x = n; struct { num a[5], *p; } t[] = {{{TABLE}, &x}}; if (!n) f(1, 0); show(t[d0.On & 1].p);", [1, 0]),
    ],
)
def test_a_table_inside_a_function_stays_there_if_the_difference_would_show(body, expected):
    source = f"""num changing = 1; void show(num *t) {{ d1.Setting = *t; }}
        void f(int n, const num *outer) {{ {body} }} void main(void) {{ f(d0.On, 0); }}"""
    compiled = build(source, defines={"TABLE": "1.5, 2.5, 3.5, 4.5, 9"})
    assert Bench().run(*compiled.loaders, compiled.text) == expected


@pytest.mark.parametrize("change", ["t[n] = 0;", 'asm("poke %0 0" :: "r"(t + n));'], ids=["by an index", "by an asm"])
def test_a_local_table_that_changes_is_set_anew_in_each_call(change):
    compiled = build(f"""
        void f(int n) {{ num t[] = {{1.5, 2.5, 3.5, 4.5, 9}}; {change} d1.Setting = t[d0.On] + t[n + 1]; }}
        void main(void) {{ for (int n = 0; n < 4; n++) f(n); }}""")
    assert Bench().run(*compiled.loaders, compiled.text) == [2.5, 5, 6, 10.5]


@pytest.mark.parametrize("place", ["num", "static num"])
@pytest.mark.parametrize(
    "change", ["t[(int)d0.On] = 0;", 'asm("poke %0 0" :: "r"(t));'], ids=["by an index", "by an asm"]
)
def test_a_table_that_changes_after_it_is_read_starts_afresh(place, change):
    compiled, bench = (
        build(f"""void main(void) {{ {place} t[] = {{1.5, 2.5, 3.5, 4.5, 9}};
        for (int i = 0; i < 2; i++) {{ d1.Setting = t[(int)d0.Mode]; {change} yield(); }} }}"""),
        Bench(),
    )
    assert bench.run(*compiled.loaders, compiled.text) == [1.5, 0]
    assert bench.run(compiled.text) == [1.5, 0]


def test_a_column_that_was_moved_out_is_not_read_in_the_image_as_if_it_were_a_row():
    column = Storage("kind", 2, [constant(3)] * 2, loaded=Loaded(2, stride=3))
    assert initial_values._find_unchanging(Program([Function("main")], [column], image=(1, 2, 3, 4, 5, 3)), set()) == []


def test_in_a_machine_the_check_leaves_sp_where_an_asm_expects_it():
    compiled = build(showing(numbers(20), 'asm("push 7"); d1.Mode = db.memory[0];'), host="device")
    assert Bench("device").run(*compiled.loaders, compiled.text) == [7, *numbers(20)]


def test_the_program_stores_the_addresses_and_settings_of_a_table_by_itself():
    compiled = build("""volatile const num LIMIT = 7; num cell = 4;
        void up(num x) { d1.Setting = x; } void down(num x) { d1.Setting = -x; }
        const struct { void (*act)(num); num *source; num a, b; } rows[] =
            {{up, &cell, 1.5, LIMIT}, {down, &cell, 2.5, 20}, {up, &cell, 3.5, 30}, {down, &cell, 4.5, 40}};
        void main(void) { for (int i = 0; i < 4; i++) rows[i].act(*rows[i].source + rows[i].a + rows[i].b); }""")
    assert Bench().run(*compiled.loaders, compiled.text.replace("LIMIT 7", "LIMIT 8")) == [13.5, -26.5, 37.5, -48.5]


@both_hosts
def test_loaders_leave_db_memory_alone(host):
    compiled, bench = build(showing(numbers(200), "db.memory[3] += 1;"), host=host), Bench(host)
    before = bench.host.chip.stack[:256]
    bench.run(*compiled.loaders)
    assert bench.host.chip.stack[:256] == before


def test_a_program_without_tables_has_no_loader_and_no_check():
    source = "int count[40]; void main(void) { d1.Setting = ++count[d0.On]; }"
    assert (build(source).loaders, build(source).text) == ((), compile_source(source).text)


@pytest.mark.parametrize(
    ("source", "options", "message"),
    [
        (showing(numbers(509)), {}, "needs 513 cells of the stack"),
        (showing(numbers(40), "clear(db);"), {}, "would wipe"),
        (showing(numbers(40), 'asm("poke 511 0");'), {}, "cell 511"),
        (showing(numbers(40)), {"max_lines": 9}, "a loader does not fit in 9 lines"),
    ],
)
def test_what_cannot_work_is_refused(source, options, message):
    with pytest.raises(CompileError, match=message):
        build(source, **options)


def test_a_full_stack_blames_copies_only_if_there_are_some():
    def notes(source):
        with pytest.raises(CompileError, match="cells of the stack") as refusal:
            build(source)
        return " ".join(note.message for note in refusal.value.diagnostics[-1].notes)

    changed = f"num t[] = {{{str(numbers(300))[1:-1]}}}; void main(void) {{ t[d0.Mode]++; d1.Setting = t[d1.Mode]; }}"
    assert "there twice: 't'; move the members" in notes(changed)
    assert "twice" not in notes(showing(numbers(509)))


def test_the_largest_table_fits():
    compiled = build(showing(numbers(508)))
    assert Bench().run(*compiled.loaders, compiled.text) == numbers(508)


def test_validation_notices_a_program_that_changes_what_the_loaders_wrote(monkeypatch):
    monkeypatch.setattr(initial_values, "_find_unchanging", lambda program, _: [*program.globals])
    with pytest.raises(InternalError):
        build(TABLE + USES["changes through pointers"])


def test_the_programs_that_were_too_big_pass_their_scenarios(capsys):
    assert main(["test", "-w", str(Path(__file__).parent / "toobig")]) == 0, capsys.readouterr().out
