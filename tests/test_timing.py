"""Loops with constant bounds are counted, whatever their shape and whatever the optimiser makes of them."""

from pathlib import Path

import pytest

from ic11 import Options, compile_source
from ic11.diagnostics import quotas
from ic11.timing.loop_counters import find_cycles
from ic11.timing.rounds import longest_round
from ic11.timing.ticks import Bounded, Meter, Unbounded, longest_paths
from ic11_emulator import Base
from ic11_emulator.program.loader import load

PRELUDE = """
int cells[40], at, next;
num rows[5][12];
const int primes[] = {2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41, 43, 47, 0};
void write(int from, int to) { for (int i = from; i < to; i++) { d0.Setting = i; d1.Setting = i; d0.Setting = -i; } }
bool advance(void) { d0.Setting = at; d1.Setting = at; d0.Setting = -at; return ++at < 50; }
int find(num wanted) { for (int i = 0; i < 60; i++) if (d1.Ratio == wanted + i) return i; return -1; }
"""
LOOPS = {
    "up": "for (int i = 2; i < 102; i++) d0.Setting = i;",
    "down": "for (int i = 99; i >= 0; i--) d0.Setting = i;",
    "down in the test": "int n = 70; while (n--) d0.Setting = n;",
    "to an equal": "for (int i = -40; i != 80; i += 3) d0.Setting = i;",
    "by fractions": "for (num x = 0; x < 5; x += 0.1) d0.Setting = x;",
    "doubling": "for (int i = 1; i < 1LL << 40; i *= 2) d0.Setting = i;",
    "halving": "for (int i = 60000; i; i /= 2) d0.Setting = i;",
    "large numbers": "for (int i = 1000000; i < 1000050; i++) d0.Setting = i;",
    "wrapping": "for (unsigned char c = 200; c != 10; c++) d0.Setting = c;",
    "round a ring": "int i = 0; do { d0.Setting = i; i = (i + 7) % 50; } while (i);",
    "do": "int i = 0; do d0.Setting = i; while (++i < 50);",
    "goto": "int i = 0; again: d0.Setting = i; if (++i < 50) goto again;",
    "a flag": "bool done = false; for (int i = 0; !done; i++) { d0.Setting = done; if (i == 45) done = true; }",
    "two that meet": "for (int i = 0, j = 90; i < j; i++, j--) d0.Setting = i * j;",
    "two that swap": "for (int a = 0, b = 1; a < 60000;) { int c = a + b; a = b; b = c; d0.Setting = a; }",
    "a test of a product": "for (int i = 0; i * i < 3000; i++) d0.Setting = i;",
    "a test of a reading too": "for (int i = 0; i < 50 && d1.Ratio < 1; i++) d0.Setting = i;",
    "a second count": "int n = 0; for (int i = 0; i < 90; i++) { if (d1.Ratio < 1) n++; if (n > 3) d0.Setting = n; }",
    "skipping": "for (int i = 0; i < 60; i++) { d0.Setting = i; if (d1.Ratio > 1) i++; }",
    "going on": "int i = 0; for (; i < 50; i++) d0.Setting = i; for (; i < 110; i++) d1.Setting = -i;",
    "thousands": "for (int i = 0; i < 2000; i++) d0.Setting = i;",
    "nested": "for (int i = 0; i < 40; i++) for (int j = 0; j < 40; j++) d0.Setting = i - j;",
    "three deep": "for (int i = 9; i; i--) for (int j = 9; j; j--) for (int k = 0; k < 9; k++) d0.On = i * j + k;",
    "a triangle": "for (int i = 0; i < 40; i++) for (int j = 0; j < i; j++) d0.Setting = j;",
    "a pointer": "for (int *p = cells; p < cells + 40; p++) *p = d1.Ratio; d0.Setting = cells[next];",
    "a pointer in rows": "for (int *p = cells; p != cells + 40;) for (int k = 0; k < 10; k++) d0.Setting = *p++ += k;",
    "a sentinel": "for (const int *p = primes; *p; p++) d0.Setting = *p;",
    "merged rows": "for (int i = 0; i < 5; i++) for (int j = 0; j < 12; j++) d0.Setting = rows[i][j] += d1.Ratio;",
    "arguments": "write(0, 40); d1.Setting = 0; write(5, 70); d1.Setting = 1; write(-3, 3);",
    "calls in a loop": "for (int i = 0; i < 6; i++) { write(0, 40); write(i, 10); } write(1, 2);",
    "a step in a function": "at = 0; advance(); while (advance()) d1.Setting = 0; advance();",
    "an early return": "d0.Setting = find(1); d1.Setting = find(2); d0.Setting = find(d1.Ratio + 3);",
    "beside a slow counter": "write(0, 100); if (next > 27) d1.Setting = next; next = (next + 1) % 45;",
    "beside a short one": "write(0, 100); if (next > 7) d1.Setting = next; next = (next + 1) % 20;",
}
ROOMY = {"max_lines": 9999, "max_bytes": 999_999}


def compiled(body, level="2"):
    source = f"{PRELUDE}void main(void) {{ while (true) {{ yield(); {body} }} }}"
    return compile_source(source, Options(level=level, **ROOMY))


def bound(text):
    return longest_paths(load(text), meter=Meter(quotas.REPORT_STEPS))


def longest_round_run(text):
    """With the reading that takes every loop of `LOOPS` the longest way."""
    base, statements, rounds = Base(), load(text).statements, [0]
    display, sensor = base.add_device("display"), base.add_device("sensor")
    sensor["Ratio"] = 0.5
    chip = base.add_chip(text, {0: display, 1: sensor}).chip

    def count(line):
        rounds[-1] += 1
        rounds.extend([0] * (statements[line].mnemonic == "yield"))

    chip.observers.append(count)
    while len(rounds) < 4:
        base.run(1)
        assert (chip.state, chip.fault) == ("running", None)
    return max(rounds[1:])


@pytest.mark.parametrize("level", ["0", "2"])
@pytest.mark.parametrize("name", LOOPS)
def test_the_bound_is_close_above_a_real_round(name, level):
    text = compiled(LOOPS[name], level).text
    paths = bound(text)
    assert isinstance(paths, Bounded)
    measured = longest_round_run(text)
    assert measured <= paths.later.lines <= measured * 1.05 + 5


@pytest.mark.parametrize("level", ["0", "2"])
def test_a_long_table_does_not_hide_a_loop(level):
    source = (Path(__file__).parent / "toobig/vending45.c").read_text(encoding="utf-8")
    lines = bound(compile_source(source, Options(level=level, **ROOMY)).text).later.lines
    assert 2 * 100 * 7 < lines < (1_500 if level == "2" else 8_000)


@pytest.mark.parametrize(
    "endless",
    [
        "while (d1.Ratio < 1) { write(0, 40); d1.Setting = ++next > 5; }",
        "for (int i = 0; i < d1.Ratio; i++) d0.Setting = i;",
        "for (int i = 0; i < 9; i += d1.Ratio < 1) d0.Setting = i;",
        "for (int i = 0; i < 1000000000; i++) d0.Setting = i;",
    ],
)
def test_the_loop_that_has_no_bound_is_the_one_named(endless):
    compilation = compiled(f"write(0, 50);\n{endless}\nwrite(3, 60);")
    paths = longest_paths(load(compilation.text))
    assert isinstance(paths, Unbounded)
    assert compilation.origins[paths.last_line].span.line == PRELUDE.count("\n") + 2


def test_a_loop_in_a_task_is_counted():
    loop = "for (int a = 0, b = 1; a < 60000;) { int c = a + b; a = b; b = c; d.Setting = a; }"
    task = f"void task(Device d) {{ while (true) {{ {loop} yield(); }} }}"
    compilation = compile_source(task + "void main(void) { spawn(task, d0); spawn(task, d1); }")
    assert 2 * 25 * 4 < longest_round(load(compilation.text), compilation.schedule).lines < 2 * 25 * 8


def test_cycles_are_found_with_their_way_in_first():
    edges = {"a": "bf", "b": "c", "c": "db", "d": "de", "e": "x", "f": "gc", "g": "h", "h": "f"}
    assert sorted((first, {*rest}) for first, *rest in find_cycles(edges)) == [
        ("b", {"c"}),
        ("d", set()),
        ("f", {"g", "h"}),
    ]
