"""The text and the place of each error and warning, and how they are shown."""

import io
import json
from pathlib import Path

import pytest

from frontend.support import diagnose, in_main, lower
from ic11.diagnostics import WARNINGS, CompileError, quotas, read_source, render, report, report_json

LINES = Path(__file__).with_name("errors.txt").read_text(encoding="utf-8").splitlines()
CASES = [tuple(line.split(" => ")) for line in LINES if line and not line.startswith("# ")]


@pytest.mark.parametrize(("marked", "expected"), CASES, ids=[expected for _, expected in CASES])
def test_text_and_place(marked, expected):
    files = in_main(marked).replace("¶", "\n").split("‖")
    (diagnostic,) = diagnose(*(text.replace("§", "") for text in files))
    prefix = f"{diagnostic.name}: " if diagnostic.severity == "warning" else ""
    assert (prefix + diagnostic.message).startswith(expected)
    assert diagnostic.span.start == files["abc".index(diagnostic.span.source.name[0])].index("§")


def test_every_warning_has_a_case():
    # The length of a round is known only from the final text, and some warnings need a whole project or a save.
    of_saves = {"absent-id", "absent-name", "absent-prefab"}
    of_scripts = {name for name, summary in WARNINGS.items() if summary.startswith("in IC10")}  # See test_check.py.
    assert set(WARNINGS) - of_saves - of_scripts - {"long-round", "shared-layout", "unwritten-member"} <= {
        expected.partition(":")[0] for _, expected in CASES
    }


@pytest.mark.parametrize(
    "text",
    [
        "int x; if ((x = d0.Mode)) {}",
        "int x; (void)x;",
        "d0.On = 1; d0.On = 1; int n = d2.Mode; d1.Mode = n; d1.Mode = n;",
        "union a { int i; num n; }; union b { int32_t i; uint32_t u; }; union c { num n; struct { int f : 8; }; };",
        "struct { int a : 3, b : 3; } s; s.a = -1; s.b = ~4; d0.Setting = s.a;",
        "long n = d0.Setting; d1.Setting = (int)(n & 0xFFFF) + (char)(n % 10) + (int)d0.Mode + (int32_t)n + (char)65;",
        "int wide = 5000000000; uint32_t u = -1; uint8_t b = ~0x80; u &= ~0x80000000; d0.Setting = wide + b + (int)u;",
        "struct { long first[2]; Group second; } r; void f(long *p) {} void main(void) { f(r.first); }",
        "struct { long first[2]; Group second; } r; void *p = r.first; long *q = p; q[1] = 1;",
        "network(d0, 1).Channel0 = 1;",
        "network(by_id(5), 1).Channel0 = db.PressureOutput;",
        "#define LOG(x)\nvoid main(void) { if (d0.On) LOG(1); if (d0.On); else yield(); }",
        "d0.On = (1 < d1.Pressure) < d1.On;",
        "struct { int n; Device d; } s = {1, db}; int *p = &s.n; p += d0.Mode;",
        "d0.Setting = 4 / 2 + round(0.5);",
        "int a[2] = {0}; int *end = &a[2]; end[-1] = 1;",
        "num last; bool first = true; while (true) { if (!first) d0.Setting = last; last = 1; first = 0; yield(); }",
        "void set(int *p) { *p = 1; } void main(void) { int x; set(&x); d0.Setting = x; }",
        "int f(void) { while (true) if (d0.On) return 1; } void main(void) { f(); }",
        "void wait(void) { sleep(1); } void main(void) { for (;;) wait(); }",
        "if (d1.Open) d0.On = 1; else d0.On = 0; yield(); d0.On = !d0.On;",
        "Device d = d0; d.On = 1; d = d1; d.On = 0;",
        'int printf(const char *, ...); void main(void) { printf(""); };',
        "void main(void) { f(); } static void f(void); void f(void) {}",
    ],
)
def test_correct_code_draws_no_warning(text):
    assert diagnose(in_main(text)) == []


def test_warnings_can_be_silenced_or_made_errors():
    text = in_main("int x;")
    assert diagnose(text, disabled_warnings=frozenset({"unused-variable"}), warnings_are_errors=True) == []
    with pytest.raises(CompileError, match="error: the variable 'x' is never used"):
        lower(text, warnings_are_errors=True)


def test_each_syntax_error_is_reported_once():
    text = """int a = ;
void f(int x, ) { return; }
struct s { int 3; int b; };
void main(void) {
    int y = 1
    for (int i = 0; i < ; i++) { y++; }
    if (y +) { y = 2; } else { y = 3; }
    y = (1 + 2;
}"""
    assert [each.span.line for each in diagnose(text)] == [1, 2, 3, 5, 6, 7, 8]


def test_parsing_goes_on_at_the_token_that_failed():
    assert [each.span.line for each in diagnose("int a = }\nvoid main(void) {\n if (1) }\nint b = ;")] == [1, 3, 4]


def test_a_refused_declaration_causes_no_more_errors():
    text = """typedef struct { _Complex a; int b; } S;
const int n = nothing;
Missing f(void) {}
void main(void) {
    S s = {1, 2}; s.a = 1; int cells[n]; cells[0] = f();
    d0.Nope = 1;
}"""
    assert [each.span.line for each in diagnose(text)] == [1, 2, 3, 6]


def test_errors_stop_at_the_limit():
    diagnostics = diagnose(in_main("break;" * 100))
    assert len(diagnostics) == quotas.ERRORS + 1
    assert diagnostics[-1].message.startswith("too many errors")


def test_a_file_of_ic10_is_recognised():
    (diagnostic,) = diagnose("# heater\nalias sensor d0\nstart:\nl r0 sensor Temperature\nyield\nj start\n")
    assert str(diagnostic) == "a.c:2:1: error: this file is IC10, not C"


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ("sleep(0,5);", "C writes decimals with a point: 0.5, not 0,5"),
        ("#define DELAY 0,5\nvoid main(void) { sleep(DELAY); }", "C writes decimals with a point"),
        ("from_celsius(20);", "add '#include <ic11/units.h>'"),
        ("rising_edge(0, 1);", "add '#include <ic11/control.h>'"),
        ("Pid pid;", "add '#include <ic11/control.h>'"),
        ("d0.Setting = r0;", "the compiler chooses the registers"),
        ("d0.Setting = 50kPa;", "a number takes no unit"),
        ("max(all(1).Pressure);", "'maximum(group.Pressure)' reads a group"),
        ("d0.Setting = 'IDLE';", 'write str("IDLE") for a display'),
        ("named(1, 'Main hall');", 'write "Main hall" for a name'),
        ("d0.Setting = INT_MAX;", "add '#include <limits.h>'"),
        ("d0.Setting = UINT32_C(1);", "add '#include <stdint.h>'"),
        ("d0.Setting = (char)300;", "write '(int8_t)' to wrap"),
        ("d0.Setting = (int)2993751687;", "write '(int32_t)' to wrap"),
        ("d0.On();", "a property takes no parentheses"),
        ("d0 = 1;", "assign to one of its properties"),
    ],
)
def test_a_note_says_what_to_write(text, advice):
    (diagnostic,) = diagnose(in_main(text))
    assert diagnostic.notes[0].message.startswith(advice)


def test_indentation_shows_which_brace_is_left_open():
    (diagnostic,) = diagnose("void f(void) {\n  if (d0.On) {\n    yield();\n}\nvoid main(void) {\n}")
    assert (diagnostic.notes[0].message, diagnostic.notes[0].span.line) == ("to match this '{'", 2)


def test_rendering_shows_the_line_and_the_macro_trail():
    (diagnostic,) = diagnose("#define IN d0.Nope\n#define OUT IN\nvoid main(void) {\n\tOUT;\n}")
    assert render(diagnostic).splitlines() == [
        "a.c:4:2: error: unknown property 'Nope'; did you mean 'None'?",
        "    4 |     OUT;",
        "      |     ^~~",
        "a.c:2:13: note: expanded from macro 'OUT'",
        "    2 | #define OUT IN",
        "      |             ^~",
        "a.c:1:15: note: expanded from macro 'IN'",
        "    1 | #define IN d0.Nope",
        "      |               ^~~~",
    ]


class Terminal(io.StringIO):
    def isatty(self):
        return True


def test_source_text_cannot_control_the_terminal(monkeypatch):
    diagnostics = diagnose('_Static_assert(0, "[red]\\n\x1b[2J"); void main(void) {}')
    monkeypatch.delenv("NO_COLOR", raising=False)
    monkeypatch.setenv("TERM", "xterm")
    report(diagnostics, coloured := Terminal())
    assert "[red]<U+000A><U+001B>[2J" in coloured.getvalue()
    assert "\x1b[2J" not in coloured.getvalue()
    monkeypatch.setenv("NO_COLOR", "1")
    report(diagnostics, plain := Terminal())
    assert plain.getvalue() == render(diagnostics[0]) != coloured.getvalue()


def test_json():
    report_json(diagnose("void main(void) {\n int spare;\n}"), stream := io.StringIO())
    place = {"file": "a.c", "line": 2, "column": 6, "end_line": 2, "end_column": 11}
    message = "the variable 'spare' is never used"
    assert json.loads(stream.getvalue()) == [
        {"severity": "warning", "name": "unused-variable", "message": message, **place, "notes": []}
    ]


def test_an_unreadable_file_is_named(tmp_path):
    with pytest.raises(CompileError, match=r"cannot read .*: it is a folder"):
        read_source(tmp_path)
