"""`ic11 verify`, `--diagnostics json`, the warning flags and the search's progress."""

import io
import json
import sys

import pytest

from ic11 import compiler
from ic11.cli.terminal import progress
from ic11.diagnostics import WARNINGS

UNUSED = {"a.c": "void main(void) { int spare; d0.On = 1; }"}
RARE = {
    "a.c": """void main(void) {
    while (true) {
        if (d0.On == 2)
            d1.Setting = 1;
        d1.Mode = 2;
        yield();
    }
}"""
}


def test_verify_tells_what_it_reached(ic11):
    status, out, _ = ic11("verify a.c --worlds 3", RARE)
    assert status == 0
    assert "3,000 effects compared in 3 worlds" in out
    assert "Reached 3 of 4 lines with code: a.c 3, 5-6." in out
    assert "Not reached, so not checked:\n  a.c:4  d1.Setting = 1;\nNo run met undefined behaviour." in out


def test_verify_shows_undefined_behaviour(ic11):
    files = {
        "a.c": "int cells[2];\nvoid main(void) { while (true) { db.Setting = cells[(int)d0.On + 1]++; yield(); } }"
    }
    status, out, err = ic11("verify a.c --worlds 4", files)
    assert status == 0
    assert "ended early at 1 place" in out
    assert err.startswith("a.c:2:")
    assert ic11("verify a.c --worlds 4 -Werror").status == 1


def test_a_difference_is_an_internal_error(ic11, monkeypatch):
    validate = compiler.validate
    monkeypatch.delenv("IC11_TRACEBACK", raising=False)
    monkeypatch.setattr(
        compiler, "validate", lambda subject, text, *rest: validate(subject, text.replace("Mode 2", "Mode 3"), *rest)
    )
    assert ic11("verify a.c", RARE)[:2] == (70, "")
    status, out, err = ic11("compile a.c --diagnostics json")
    assert (status, out) == (70, "")
    assert "internal error" in json.loads(err)[0]["message"]


@pytest.mark.parametrize(
    ("command", "status", "found"),
    [
        ("compile a.c", 0, [("warning", "unused-variable", 1)]),
        ("verify a.c --worlds 1", 0, [("warning", "unused-variable", 1)]),
        ("compile a.c -Werror", 1, [("error", "unused-variable", 1)]),
        ("compile a.c -Werror -Wno-error", 0, [("warning", "unused-variable", 1)]),
        ("compile a.c -Wno-unused-variable -Wunused-variable", 0, [("warning", "unused-variable", 1)]),
        ("compile a.c -Wall -Wextra -Wno-unused-variable", 0, []),
        ("compile a.c -w -Werror", 0, []),
        ("compile a.c -w --max-bytes 3", 1, [("error", None, None)]),
        ("compile missing.c", 1, [("error", None, None)]),
    ],
)
def test_standard_error_is_one_json_array(ic11, command, status, found):
    result = ic11(f"{command} --diagnostics json", UNUSED)
    assert result.status == status
    assert [(each["severity"], each["name"], each["line"]) for each in json.loads(result.err)] == found


def test_every_warning_is_listed_and_has_a_flag(ic11):
    flags = [line.split()[0] for line in ic11("compile --list-warnings").out.splitlines()]
    assert flags == [f"-W{name}" for name in WARNINGS]
    assert "warning" not in ic11(["compile", "a.c", *(f"-Wno-{name}" for name in WARNINGS)], UNUSED).err


def test_the_long_search_shows_progress_only_on_a_terminal(ic11, monkeypatch):
    class Terminal(io.StringIO):
        def isatty(self):
            return True

    def search(sources, options, report):
        report(0.5, 99)
        return compiler.compile_sources(sources, options)

    monkeypatch.setattr("ic11.cli.commands.compile.compile_sources", search)
    monkeypatch.setattr(progress, "_PATIENCE_SECONDS", 0)
    monkeypatch.setenv("TERM", "xterm")
    piped = ic11("compile a.c -Oz", RARE)
    assert "so far" not in piped.err
    monkeypatch.setattr(sys, "stderr", Terminal())
    assert ic11("compile a.c -Oz").out == piped.out
    assert "99 so far" in sys.stderr.getvalue()


@pytest.mark.parametrize(
    ("body", "reason"),
    [
        ("while (true) {}", "nothing was compared"),
        ('asm("s d0 Setting r5");', "nothing was compared"),
        ("num x = d0.On; d1.On = 1; assume(x > 1);", "nothing was compared"),
        ('d0.On = 1; asm("newop 1");', "cannot load 'newop'"),
    ],
)
def test_verify_fails_when_it_could_not_check(ic11, body, reason):
    status, out, _ = ic11("verify a.c --worlds 2", {"a.c": f"void main(void) {{ {body} }}"})
    assert status == 1
    assert out.startswith("Not verified: ")
    assert reason in out


@pytest.mark.parametrize(("factor", "is_mentioned"), [("d1.Volume", False), ("-(d1.Volume * 2)", True)])
def test_the_sign_of_a_zero_is_mentioned_only_where_it_made_a_difference(ic11, factor, is_mentioned):
    source = f"void main(void) {{ while (true) {{ yield(); d2.Setting = d0.Pressure / {factor}; }} }}"
    status, _, err = ic11("verify a.c --worlds 4", {"a.c": source})
    assert status == 0
    assert ("the sign of a zero" in err) == is_mentioned
