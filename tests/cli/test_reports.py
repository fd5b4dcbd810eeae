"""`--report`, `--listing`, `--annotate`, and what is said of a program that does not fit."""

import json
import re
from pathlib import Path

import pytest

import ic11 as package
from ic11 import compiler
from ic11.reports.annotation import annotate
from ic11.timing.ticks import Unbounded, Unknown, longest_paths
from ic11_emulator.game.editor import measure
from ic11_emulator.program.loader import load

PROGRAM = {
    "a.c": """Device sensor = device(d0, "StructureGasSensor");
num celsius(num kelvin) {
    return kelvin - 273.15; // inlined
}
void main(void) {
    while (true) {
        db.Setting = celsius(sensor.Temperature);
        named("StructureWallLight", "Hall").On = d1.slot[0].Occupied;
        by_id(77).memory[1] = network(d2, 1).Channel0;
        yield();
    }
}"""
}


def rows(text):
    return [re.split(r"\s{2,}", line.strip()) for line in text.splitlines()]


def test_the_report(ic11):
    plain = ic11("compile a.c", PROGRAM).out
    status, out, err = ic11("compile a.c --report")
    assert (status, out) == (0, plain)
    for row in (
        ["Lines", f"{measure(plain).lines} of 128"],
        ["Bytes", f"{measure(plain).bytes} of 4096"],
        ["Host", "an IC housing"],
        ["d0", "sensor", "StructureGasSensor", "reads Temperature"],
        ["d1", "reads slot.Occupied"],
        ["d2:1", "reads Channel0"],
        ["db", "writes Setting"],
        ["id", "77", "writes memory"],
        ["named", "Hall", "StructureWallLight", "writes On"],
        ["1", "celsius"],
        ["1", "a.c:3", "return kelvin - 273.15;"],
    ):
        assert row in rows(err)
    assert re.search(r"Between pauses +at most \d+ lines.*fits in a tick", err)


def test_the_report_names_a_machine_as_the_host(ic11):
    files = {"a.c": 'void main(void) { device(db, "StructureFiltration").Mode = 1; }'}
    assert ["Host", "the chip slot of a machine (StructureFiltration)"] in rows(ic11("compile a.c --report", files).err)


def test_an_empty_program(ic11):
    status, out, err = ic11("compile a.c --report --listing --annotate", {"a.c": "void main(void) {}"})
    assert (status, out) == (0, "")
    assert ["Lines", "0 of 128"] in rows(err)


def test_the_listing_has_every_line_and_can_go_to_a_file(ic11):
    _, out, err = ic11("compile a.c --listing --report-file a.txt", PROGRAM)
    listed = rows(Path("a.txt").read_text(encoding="utf-8"))[1:]
    assert [row[:2] for row in listed] == [[str(number), line] for number, line in enumerate(out.splitlines())]
    assert ["yield", "a.c:10", "yield();"] in [row[1:] for row in listed]
    assert len(err.splitlines()) == 1


@pytest.mark.parametrize(
    ("text", "first", "later"),
    [
        ("l r0 d0 On\nbeqz r0 4\ns d0 On 0\ns d1 On 0\nyield\nj 0", 5, 6),
        ("move r0 0\nadd r0 r0 1\nblt r0 100 1\nyield", 202, None),
        ("jal 4\njal 4\nyield\nj 0\ns d0 On 1\nj ra", 7, 8),
        ("jal 2\nj 9\npush ra\njal 6\npop ra\nj ra\nj ra", 7, None),
        ("push 2\npush 0\npop r0\nbeqz r0 2\nsleep 1\nj 4", 7, 3),
        ("move r0 0\ns d0 On 1\nj -1", 3, 2),
        (f"l r0 d0 On\nmul r0 r0 26\next r0 {5 << 26 | 4} r0 26\nj r0\ns d1 On 1\nyield\nj 0", 6, 7),
        ("move r1 3\nyield\nj r1\nmove r1 5\nj 1\ns d0 On 1\ns d0 On 0\nj 1", 2, 5),
    ],
)
def test_longest_paths(text, first, later):
    ticks = longest_paths(load(text))
    assert (ticks.first.lines, ticks.later and ticks.later.lines) == (first, later)


@pytest.mark.parametrize(
    ("text", "kind", "line"),
    [
        ("yield\nl r0 d0 On\nbnez r0 1\nj 0", Unbounded, 2),
        ("move r0 0\nadd r0 r0 1\nbgtz r0 1", Unbounded, 2),
        ("l r0 d0 Setting\nj r0", Unknown, 1),
    ],
)
def test_no_bound_is_guessed(text, kind, line):
    result = longest_paths(load(text))
    assert (type(result), *result) == (kind, line)


def test_the_bound_is_what_the_emulator_measures_on_the_longest_path(ic11):
    loops = "for (int i = 0; i < 3; i++) for (int j = 0; j < 6; j++) if (!d0.slot[j].Occupied) d1.memory[i] = j;"
    files = {"a.c": f"void main(void) {{ while (true) {{ {loops} yield(); }} }}"}
    bounds = re.findall(r"at most (\d+) lines", ic11("compile a.c --report", files).err)
    assert max(map(int, bounds)) == json.loads(ic11("run a.c --json --profile").out)["profile"]["busiest_tick_cycles"]


def test_a_loop_longer_than_a_tick(ic11):
    files = {"a.c": "void main(void) { while (true) { for (int i = 0; i < 60; i++) d0.memory[i] = i; yield(); } }"}
    assert "may take 2 ticks" in ic11("compile a.c --report", files).err


@pytest.mark.parametrize("spare", [0, 10, 30, 100, 4000])
def test_annotation_changes_nothing_but_comments_and_stays_in_the_limits(spare):
    text = PROGRAM["a.c"].replace("yield();", "/* \u2028\x0b\x85\x1b[2J é 火 */ yield(); /*" + "x" * 200 + "*/")
    compilation = package.compile_source(text)
    limit = compilation.size.bytes + spare
    annotated = annotate(compilation, package.Options(max_bytes=limit))
    assert load(annotated) == load(compilation.text)
    assert re.fullmatch(r"[ -~\n]*", annotated)
    assert measure(annotated).bytes <= limit
    assert measure(annotated).longest <= 90
    assert ("#" in annotated) == (spare >= 30)


def test_annotate(ic11):
    _, out, err = ic11("compile a.c --annotate", PROGRAM)
    assert "yield # yield();\n" in out
    assert f"{measure(out).bytes} of 4096 bytes" in err


TIGHT = {"a.c": "void main(void) {\nwhile (true) {\nd0.Setting = d1.Ratio * 3 * 7 * 11;\nyield();\n}\n}"}


@pytest.mark.parametrize("shortfall", [1, 2, 3])
def test_advice_on_a_program_that_does_not_fit_is_true(ic11, shortfall):
    limit = f"--max-lines {len(ic11('compile a.c', TIGHT).out.splitlines()) - shortfall}"
    status, out, err = ic11(f"compile a.c {limit}")
    assert (status, out) == (1, "")
    assert f"{shortfall} more than the limit" in err
    assert "lines by function: main" in err
    assert "a.c:3 takes" in err
    advice = re.findall(r"with (.*) it (fits|still does not fit): (?:about )?(\d+) lines", err)
    assert [flags for flags, _, _ in advice][:3] == ["--loader", "-Oz", "--fast-math"]
    for flags, verdict, lines in advice:
        status, _, err = ic11(f"compile a.c {limit} {flags}")
        assert (status == 0) == (verdict == "fits")
        assert f"{lines} of" in err or f"needs {lines} lines" in err


def test_a_flag_that_cannot_help_gets_no_search(ic11, monkeypatch):
    body = "".join(f"d{n % 2}.Setting = {name}(d2.Ratio);" for n, name in enumerate(["sin", "cos", "tan", "exp"]))
    files = {"a.c": f"void main(void) {{ while (true) {{ {body} yield(); }} }}"}
    searches, find_shortest = [], compiler.find_shortest
    monkeypatch.setattr(compiler, "find_shortest", lambda *given: searches.append(given) or find_shortest(*given))
    status, _, err = ic11("compile a.c --max-lines 8", files)
    assert (status, len(searches)) == (1, 1)
    assert "with -Oz it still does not fit: about 14 lines" in err


def test_far_too_long_a_program_is_tried_only_with_loaders(ic11):
    status, out, err = ic11("compile a.c --max-lines 2 --report", TIGHT)
    assert (status, out) == (1, "")
    assert re.findall(r"note: with (\S+)", err) == ["--loader"]
    assert "were not tried" in err
    assert "too many" in err
