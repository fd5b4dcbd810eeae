"""No option writes over a source, and a command writes all of its files or none."""

import contextlib
import os
import subprocess
import sys
from pathlib import Path

import pytest

FILES = {
    "main.c": '#include "pins.txt"\n#define NAME(x) #x\n#include NAME(built.txt)\nvoid main(void) { d0.On = 1; }',
    "pins.txt": '#include <far.txt>\n#if 0\n#include "unused.txt"\n#endif',
    "built.txt": "// Named by a macro.",
    "unused.txt": "// Left out by an #if.",
    "lib/far.txt": "// On the include path.",
    "main.toml": 'format = 1\nprogram = "main.c"\n[[expect]]\nat = 1\nthat = { d0.On = 1 }',
    "other.c": "void main(void) {}",
    "OTHER.H": "",
    "other.toml": "[tool]",
}
COMMANDS = [
    "compile main.c -Ilib -o",
    "compile main.c -Ilib --emit ast -o",
    "compile main.c -Ilib --report --report-file",
    "compile main.c -Ilib --max-bytes 1 --listing --report-file",
    "test main.toml -Ilib --junit",
]


def contents():
    return {path.as_posix(): path.read_bytes() for path in Path().rglob("*") if path.is_file()}


def assert_refused(ic11, command, files, reason="would overwrite the source"):
    ic11("hash x", files)
    before = contents()
    status, out, err = ic11(command)
    assert (status, out) == (2, "")
    assert reason in err
    assert contents() == before
    assert not list(Path().rglob(".ic11-*"))


@pytest.mark.parametrize("victim", [*(name for name in FILES if not name.endswith(".toml")), "lib/../main.c"])
@pytest.mark.parametrize("command", COMMANDS)
def test_no_option_replaces_a_source(ic11, command, victim):
    assert_refused(ic11, f"{command} {victim}", FILES)


@pytest.mark.parametrize("victim", ["main.toml", "other.toml"])
@pytest.mark.parametrize("command", COMMANDS)
def test_no_option_replaces_a_scenario(ic11, command, victim):
    assert_refused(ic11, f"{command} {victim}", FILES, victim)


@pytest.mark.parametrize(
    ("link", "victim"), [(os.link, "main.c"), (os.link, "pins.txt"), (os.symlink, "pins.txt"), (os.symlink, "other.c")]
)
@pytest.mark.parametrize("command", COMMANDS)
def test_links_are_seen_through(ic11, command, link, victim):
    ic11("hash x", FILES)
    with contextlib.suppress(OSError):
        link(victim, "out")
    if not Path("out").exists():  # Wine says that it has made a symbolic link, and makes none.
        pytest.skip("this system allows no such link")
    assert_refused(ic11, f"{command} out", {})


@pytest.mark.parametrize(
    "scenario",
    [
        'program = "kept.txt"',
        '[chips.a]\nprogram = ["other.c", "kept.txt"]',
        'program = "other.c"\n[[change]]\nflash = { chip = "kept.txt" }',
        'program = "missing.c"\n[[change]]\nflash = { chip = "kept.txt" }',
        'program = "chosen.c"\ndefines = { HEADER = \'"kept.txt"\' }',
        'program = "broken.c"',
        "program = 'kept.txt'\nnot TOML",
        'programme = "kept.txt"',
    ],
)
def test_what_a_scenario_names_is_kept_even_if_it_is_broken(ic11, scenario):
    files = {
        "s/a.toml": f"format = 1\n{scenario}",
        "s/kept.txt": "",
        "s/other.c": "",
        "s/chosen.c": "#include HEADER",
        "s/broken.c": '#include "missing.h"\n#include "kept.txt"',
    }
    assert_refused(ic11, "test --junit s/kept.txt", files)


def test_only_a_program_replaces_ic10(ic11):
    files = {**FILES, "old.ic10": "yield"}
    assert_refused(ic11, "compile other.c --report --report-file old.ic10", files)
    assert_refused(ic11, "test main.toml -Ilib --junit old.ic10", files)
    assert ic11("compile main.c -Ilib -o old.ic10").status == 0
    assert contents()["old.ic10"] == b"s d0 On 1\n"


def test_standard_input_is_a_source_too(tmp_path):
    (path := tmp_path / "program.txt").write_bytes(b"void main(void) {}")
    with path.open("rb") as file:
        command = [sys.executable, "-m", "ic11", "compile", "-", "-o", path]
        assert subprocess.run(command, stdin=file, capture_output=True, check=False).returncode == 2
    assert path.read_bytes() == b"void main(void) {}"


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ("-o missing/a --report-file old", "cannot write"),
        ("-o old --report-file missing/a", "cannot write"),
        ("-o old --report-file lib", "cannot write"),
        ("-o old --report-file lib/../old", "the same file"),
        ("-o new --report-file lib/../new", "the same file"),
    ],
)
def test_both_files_are_written_or_neither(ic11, options, reason):
    assert_refused(ic11, f"compile other.c --report {options}", {**FILES, "old": "old"}, reason)


def test_names_that_differ_in_case_clash_where_the_system_says_so(ic11):
    ic11("hash x", FILES)
    ignores_case = Path("MAIN.C").exists()
    assert ic11("compile other.c --report -o out --report-file OUT").status == (2 if ignores_case else 0)
    assert ic11("compile main.c -Ilib -o PINS.TXT").status == (2 if ignores_case else 0)


@pytest.mark.parametrize("command", COMMANDS)
def test_an_earlier_output_is_replaced(ic11, command):
    ic11(f"{command} out.txt", {**FILES, "out.txt": "old"})
    assert contents()["out.txt"] != b"old"
    assert set(contents()) == {*FILES, "out.txt"}
