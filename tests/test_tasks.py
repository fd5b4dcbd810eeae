"""Tasks take their turns in the language's order, keep their own values, and cost no code each."""

import contextlib
import re
from pathlib import Path

import pytest

from ic11 import CompileError, Options, compile_source
from ic11.diagnostics import Source
from ic11.ir.nodes import Program
from ic11.reports.resources import cost_report
from ic11.timing.rounds import longest_round
from ic11.validation.recorder import Enough, World
from ic11.validation.runs import run_loaders
from ic11_emulator.chip.chip import Chip
from ic11_emulator.program.loader import load

SAY = "#define say(x) (d0.Setting = (x))\n"
UNLIMITED = {"max_lines": 999, "max_bytes": 99999}
CROWD = range(20)

# What each program says, with `|` for the chip's yield and `.` for its end.
PROGRAMS = {
    "main and then each task in the order of spawning": (
        """void a(int n) { say(n); yield(); say(n + 1); }
        void b(void) { say(50); yield(); say(51); yield(); say(52); }
        void main(void) { spawn(a, 10); say(1); spawn(b); spawn(a, 20); say(2); yield(); say(3); }""",
        "1 2 10 50 20 | 3 11 51 21 | 52 .",
    ),
    "tasks that never pause": ("void a(int n) { say(n); } void main(void) { spawn(a, 1); spawn(a, 2); }", "1 2 ."),
    "one task": ("void a(void) { say(1); yield(); say(2); } void main(void) { spawn(a); say(0); }", "0 1 | 2 ."),
    "an empty task": ("void a(void) {} void main(void) { spawn(a); say(1); }", "1 ."),
    "main outlives the tasks": (
        "void a(void) { say(1); } void main(void) { spawn(a); yield(); yield(); say(2); }",
        "1 | | 2 .",
    ),
    "an idle main keeps the chip running": (
        "void a(void) { say(1); } void main(void) { spawn(a); while (true) yield(); }",
        "1 | | | |",
    ),
    "a main that may idle or return": (
        """void a(void) { say(1); } void b(void) { yield(); say(2); }
        void main(void) { spawn(a); spawn(b); if (d1.Pressure != 12345) while (true) yield(); }""",
        "1 | 2 | | |",
    ),
    "a shared global as the argument of a lone task": (
        """num g; void a(num n) { yield(); g += n; say(g); say(n); }
        void b(void) { g++; } void main(void) { g = 4; spawn(b); spawn(a, g); }""",
        "| 9 4 .",
    ),
    "sleep counts ticks": (
        """void a(num s) { sleep(s); say(s); }
        const num times[] = {2.25, -1, 0, 0.5, 0.51, 1, 2, NAN, INFINITY};
        void main(void) { for (int i = 0; i < countof(times); i++) spawn(a, times[i]); }""",
        "| -1 0 0.5 | 0.51 1 | | 2 | 2.25 | | |",
    ),
    "constant sleeps, in main too": (
        """void a(void) { sleep(0); say(1); sleep(1.1); say(2); }
        void main(void) { spawn(a); sleep(1); say(3); sleep(2); say(4); }""",
        "| 1 | 3 | | 2 | | 4 .",
    ),
    "pauses in functions that main and two kinds of task share": (
        """int wait(int n) { for (int i = 0; i < n; i++) yield(); return n * 10; }
        int twice(int n) { return wait(n) + wait(1) + n; }
        void a(int n) { say(twice(n)); } void b(void) { say(twice(3)); say(wait(1)); }
        void main(void) { spawn(a, 2); spawn(b); spawn(a, 0); say(twice(1)); }""",
        "| 10 | 21 | 32 | 43 | 10 .",
    ),
    "pointers to tasks and to functions that pause": (
        """num slow(num x) { yield(); return x + 1; } num quick(num x) { return x + 2; }
        void a(num (*f)(num), num x) { say(f(x) + x); } void b(num (*f)(num), num x) { say(f(f(x))); }
        void (*const kinds[])(num (*)(num), num) = {a, b, a};
        void main(void) { for (int i = 0; i < 3; i++) spawn(kinds[i], i == 2 ? quick : slow, i * 10); }""",
        "42 | 1 | 12 .",
    ),
    "a function that is spawned, called and has a result": (
        "int a(int n) { yield(); say(n); return n; } void main(void) { spawn(a, 1); say(a(2) + 1); }",
        "| 2 3 1 .",
    ),
    "structs and devices as arguments": (
        """typedef struct { num first, second; } Pair;
        void a(Pair p, Device d) { d.Setting = p.first++; yield(); d.Setting = p.first + p.second; }
        void b(Group g) { yield(); g.Setting = 7; }
        void main(void) { Pair p = {1, 2}; spawn(a, p, d0); p.first = 10; spawn(a, p, db); spawn(b, named(5, 6)); }""",
        "1 10 | 4 13 7 .",
    ),
    "each task has its own arrays and variables in memory": (
        """void step(int *p) { int old[2] = {*p, 1}; yield(); *p = old[*p < 0] + old[*p > 0]; }
        void a(int n) { int t[3] = {n, n + 1, n + 2}; for (int i = 0; i < 2; i++) { step(t + i); say(t[i]); } }
        void main(void) { int own = 70; spawn(a, 10); spawn(a, 20); step(&own); say(own); }""",
        "| 71 11 21 | 12 22 .",
    ),
    "the arrays of two lone tasks do not overlap": (
        """void a(void) { int t[3] = {0}; for (int i = 0; i < 3; i++) { t[i] = 1; yield(); say(t[i]); } }
        void b(void) { int t[3] = {0}; for (int i = 0; i < 3; i++) { t[i] = 2; yield(); say(t[i]); } }
        void main(void) { spawn(a); spawn(b); }""",
        "| 1 2 | 1 2 | 1 2 .",
    ),
    "a global is read anew after a pause": (
        """int g;
        void a(int n) { g = n; yield(); say(g); g = n; yield(); g = n; }
        void main(void) { spawn(a, 1); spawn(a, 2); g = 5; yield(); say(g); yield(); yield(); say(g); }""",
        "| 2 2 1 | | 2 .",
    ),
    "a pointer is followed anew after a pause": (
        """void watch(int *p) { say(*p); yield(); say(*p); *p += 1; yield(); say(*p); say(*p + 1); say(*p + 2); }
        void a(int *p) { watch(p); } void b(int *p) { watch(p); }
        void main(void) { int shared = 1; spawn(a, &shared); spawn(b, &shared); }""",
        "1 1 | 1 2 | 3 4 5 3 4 5 .",
    ),
    "a task lends its variable": (
        """int *lent[2];
        void a(int n) { int mine = n; lent[n] = &mine; yield(); *lent[!n] += 10; yield(); say(mine); }
        void main(void) { spawn(a, 0); spawn(a, 1); }""",
        "| | 10 11 .",
    ),
    "a static local is shared": (
        "void a(void) { static int n; say(++n); yield(); say(n); } void main(void) { spawn(a); spawn(a); }",
        "1 2 | 2 2 .",
    ),
    "more values than registers": (
        f"""int g; int next(void) {{ return ++g; }}
        void a(void) {{ int {", ".join(f"v{n} = next()" for n in CROWD)}; yield();
            say({" + ".join(f"v{n}" for n in CROWD)}); }}
        void main(void) {{ spawn(a); spawn(a); }}""",
        "| 210 610 .",
    ),
    "an argument is saved once it has changed": (
        """void show(int n) { yield(); say(n); yield(); say(n); say(-n); say(n * n); }
        void a(int n) { show(n); show(n + 1); } void main(void) { spawn(a, 2); spawn(a, 5); }""",
        "| 2 5 | 2 -2 4 5 -5 25 | 3 6 | 3 -3 9 6 -6 36 .",
    ),
    "parameters that are saved on entry": (
        """void show(num a, num b, num c, num d) { yield(); say(a); say(b); yield(); say(c); say(d); say(a * d); }
        void a(num n) { show(n, n + 1, n + 2, n + 3); show(n * 2, n * 3, n * 4, n); say(n); }
        void main(void) { spawn(a, 1); spawn(a, 10); show(-1, -2, -3, -4); }""",
        "| -1 -2 1 2 10 11 | -3 -4 4 3 4 4 12 13 130 | 2 3 20 30 | 4 1 2 1 40 10 200 10 .",
    ),
    "recursion between pauses": (
        """int fib(int n) { return n < 2 ? n : fib(n - 1) + fib(n - 2); }
        void a(int n) { int x = fib(n); yield(); say(x + fib(n + 1)); }
        void main(void) { spawn(a, 2); say(fib(3)); spawn(a, 3); }""",
        "2 | 3 5 .",
    ),
    "an asm pushes before a pause and pops after it": (
        """void a(int n) { asm("push %0" :: "r"(n)); yield(); asm("pop %0" : "=r"(n)); say(n); }
        void main(void) { spawn(a, 1); spawn(a, 2); }""",
        "| 2 1 .",
    ),
    "the count follows tables, pointers and nested loops": (
        """const int wanted[] = {2, 0, 1}; void a(int n) { say(n); }
        int main(int argc, char **argv) {
            while (d1.On > 1) {}
            for (const int *p = wanted; p < wanted + 3; p++)
                for (int i = 0; i < *p; i++) { if (d1.On) d1.memory[0]; spawn(a, (p - wanted) * 10 + i + argc); }
        }""",
        "0 1 20 .",
    ),
    "a spawn that never runs": (
        "void a(void) { say(1); } void main(void) { for (int i = 0; i < 0; i++) spawn(a); say(2); }",
        "2 .",
    ),
    "the program's own spawn": ("void spawn(int n) { say(n); } void main(void) { yield(); spawn(4); }", "| 4 ."),
}


def start(compilation, most_effects):
    """The chip starts with rubbish in its registers and its stack."""
    program = Program(host=compilation.host)
    world = World(program, {}, 0, most_effects)
    stack = run_loaders(compilation.loaders, program)
    chip = Chip(compilation.text, world, compilation.host, pin_count=6, stack=stack)
    chip.registers = [77.5] * 16 + [0, 77.5]
    return chip, world


def trace(compilation, length):
    chip, world = start(compilation, length)
    with contextlib.suppress(Enough):
        while chip.state == "running" and chip.ticks < 1000:
            chip.tick()
    words = ["|" if effect.place == "yield()" else effect.value or effect.place for effect in world.effects]
    return " ".join(words + ["."] * (chip.state == "ended"))


@pytest.mark.parametrize("host", ["housing", "device"])
@pytest.mark.parametrize("level", ["0", "2", "z"])
@pytest.mark.parametrize("name", PROGRAMS)
def test_turns(name, level, host):
    """Each compile is also validated, so the interpreter says the same."""
    source, expected = PROGRAMS[name]
    compilation = compile_source(SAY + source, Options(level=level, host=host, **UNLIMITED))
    assert trace(compilation, len(expected.split())) == expected


def test_frames_that_do_not_fit_are_refused():
    source = """void a(int n) { num t[100]; for (int i = 0; ; i++) { t[i % 100] = n; yield(); d0.On = t[n]; } }
        void main(void) { for (int i = 0; i < 6; i++) spawn(a, i); }"""
    with pytest.raises(CompileError, match="cells of the stack, but the chip has 512") as error:
        compile_source(source)
    assert "each of its 6 tasks" in error.value.diagnostics[-1].notes[-1].message


def test_only_what_lives_across_a_pause_is_switched():
    source = """void a(Device d) { while (true) { num x = d.Pressure, y = d.Volume; d.Setting = x * y + x; yield(); } }
        void main(void) { for (int i = 0; i < 3; i++) spawn(a, pin(i)); }"""
    compilation = compile_source(source)
    assert compilation.stack_cells == 3 * 2
    assert len(re.findall("^pop", compilation.text, re.MULTILINE)) == 2
    assert compilation.text.count("Pressure") == 1


def test_lone_tasks_keep_their_values_in_registers():
    counter = "void {0}(void) {{ for (int i = 0; ; i++) {{ d{1}.Setting = i; yield(); }} }}"
    source = counter.format("a", 0) + counter.format("b", 1) + "void main(void) { spawn(a); spawn(b); }"
    assert compile_source(source).stack_cells == 2


def warnings_of(source, **options):
    return [warning.name for warning in compile_source(source, Options(**UNLIMITED, **options)).warnings]


@pytest.mark.parametrize(
    ("body", "starves"),
    [
        ("while (true) d0.Setting = 1;", True),
        ("while (true) { if (d0.On) yield(); }", True),
        ("while (!flag) {}", True),
        ("while (!pressed()) flag++;", True),
        ("while (true) maybe();", True),
        ("num p = 5; while (p > 1) p = d0.Pressure;", True),
        ("while (true) { while (d0.On) yield(); while (d1.On) yield(); }", True),
        ("while (true) for (int i = 0; i < d0.Setting; i++) yield();", True),
        ("while (true) for (int i = 0; i < 3; i++) d0.Setting = i;", True),
        ("while (true) for (int i = 0; i < 3; i++) yield();", False),
        ("while (true) surely();", False),
        ("while (!pressed()) sleep(1);", False),
        ("for (int i = 0; i < d0.Setting; i++) d1.Setting = i;", False),
        ("num x = d0.Pressure; while (x > 1) x /= 2; d0.Setting = x;", False),
        ("for (flag = 0; flag < 3; flag++) d0.Setting = flag;", False),
    ],
)
def test_starvation(body, starves):
    source = f"""int flag; bool pressed(void) {{ return d0.On; }}
        void maybe(void) {{ if (d0.On) yield(); }} void surely(void) {{ do yield(); while (d0.On); }}
        void a(void) {{ {body} }} void main(void) {{ spawn(a); yield(); flag = 1; }}"""
    assert warnings_of(source).count("starvation") == starves


@pytest.mark.parametrize(("bound", "is_long"), [("n", False), ("n * 9", True), ("d0.Setting", True)])
def test_a_loop_is_bounded_by_the_arguments_of_its_task(bound, is_long):
    source = f"""void a(int n) {{ while (true) {{ for (int i = 0; i < {bound}; i++) d1.Setting = i; yield(); }} }}
        void main(void) {{ spawn(a, 2); spawn(a, 5); }}"""
    assert warnings_of(source) == ["long-round"] * is_long


@pytest.mark.parametrize(("count", "rounds", "remedy"), [(2, 40, "split long turns"), (20, 1, "another chip")])
def test_the_remedy_for_a_long_round_suits_its_cause(count, rounds, remedy):
    (warning,) = compile_source(workers(count, rounds), Options(**UNLIMITED)).warnings
    assert remedy in warning.notes[-1].message


def test_the_start_of_main_is_part_of_no_round():
    start = "for (int i = 0; i < d0.Setting; i++) d1.Setting = i;"
    assert warnings_of(workers(2, 1, start + "while (true) { yield(); d1.Setting = 1; }")) == []
    assert warnings_of(workers(2, 1, "while (true) { yield();" + start + "}")) == ["long-round"]


def workers(count, rounds, main=""):
    return f"""void work(int n) {{ while (true) {{ for (int i = 0; i < {rounds}; i++) d0.Setting = n + i; yield(); }} }}
        void main(void) {{ for (int i = 0; i < {count}; i++) spawn(work, i); {main} }}"""


@pytest.mark.parametrize("options", [{}, {"level": "0"}, {"level": "z"}, {"host": "device"}, {"emit_labels": True}])
@pytest.mark.parametrize("main", ["", "while (true) { d1.Setting = 1; yield(); }"])
def test_a_round_without_choices_is_counted_exactly(options, main):
    compilation = compile_source(workers(3, 2, main), Options(**options))
    chip, _ = start(compilation, 1000)
    for _ in range(3):
        before = chip.cycles
        chip.tick()
    counted = longest_round(load(compilation.text), compilation.schedule).lines
    assert counted - 3 * 2 <= chip.cycles - before <= counted  # A first turn may begin with a line or two more.


def test_a_round_that_can_pass_a_tick_draws_a_warning():
    for count in range(2, 13):
        compilation = compile_source(workers(count, 4))
        chip, _ = start(compilation, 10_000)
        for _ in range(3):
            chip.tick()
        before = chip.exhausted_ticks
        for _ in range(4):
            chip.tick()
        assert [warning.name for warning in compilation.warnings] == ["long-round"] * (chip.exhausted_ticks > before)
    assert chip.exhausted_ticks > before
    assert warnings_of(workers(12, 4), disabled_warnings=frozenset({"long-round"})) == []
    with pytest.raises(CompileError, match="a round of all tasks can take"):
        warnings_of(workers(12, 4), warnings_are_errors=True)


def test_the_report_shows_the_round():
    source = workers(3, 2, "while (true) { d1.Setting = 1; yield(); }")
    report = "\n".join(cost_report(compile_source(source), [Source("<source>", source)], Options()))
    assert re.search(r"Tasks +3 in work\nA round +at most \d+ lines: fits in a tick\n", report)
    assert re.search(r"  main +1 x \d+ lines.*\n  work +3 x \d+ lines.*\n  switching +\d+ lines", report)


AIRLOCKS = (Path(__file__).parents[1] / "samples" / "airlocks.c").read_text(encoding="utf-8")


def test_six_airlocks_take_at_most_100_lines_beside_one_loader():
    compilation = compile_source(AIRLOCKS, Options(loader=True))
    assert compilation.size.lines <= 100
    assert len(compilation.loaders) == 1


def test_one_more_airlock_costs_its_row_and_nothing_else():
    def shape(names):
        rows = ", ".join(f'AIRLOCK("{name}")' for name in names)
        source, count = re.subn(r'AIRLOCK\("North"\).*', rows, AIRLOCKS)
        assert count == 1
        text = compile_source(source, Options(loader=True)).text
        return [line.split()[0] for line in text.splitlines()]

    assert shape("ABC") == shape("ABCDEF") == shape("ABCDEFG") == shape("ABCDEFGHIJKL")


def test_a_loop_of_two_spawns_stays_a_loop():
    sizes = {compile_source(workers(count, 1)).size.lines for count in (2, 3, 5)}
    assert len(sizes) == 1


ROWS = """typedef struct { Group lamp; int mode; } Row;
    Row rows[] = {{named("StructureWallLight", "A"), 1}, {named("StructureWallLight", "B"), 1}};
    void a(Row *row) { while (true) { row->lamp.On = row->mode; yield(); %s } }
    void main(void) { for (int i = 0; i < 2; i++) spawn(a, &rows[i]); }"""


def test_a_member_that_all_rows_share_is_folded_through_a_pointer():
    text = compile_source(ROWS % "").text
    assert re.search(r"^sbn -?\d+ r\d+ On 1$", text, re.MULTILINE)
    assert text.count("poke") == 2


@pytest.mark.parametrize("store", ["row->mode = 0;", "rows[1].mode = 0;", "rows[row->mode].mode = 0;"])
def test_a_member_that_is_stored_to_is_not_folded(store):
    assert trace(compile_source(ROWS % store), 5).split()[-1] == "0"
