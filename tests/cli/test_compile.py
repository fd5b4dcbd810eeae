"""`ic11 compile`, and what all the commands share."""

import subprocess
import sys
from pathlib import Path

import pytest

import ic11 as package
from ic11.diagnostics import InternalError

SOURCE = {"a.c": "void main(void) { d0.Setting = 2 + 3; }"}
OUTPUT = "s d0 Setting 5\n"


def test_standard_output_holds_only_ic10(ic11):
    assert ic11("compile a.c", SOURCE) == (0, OUTPUT, "1 of 128 lines, 14 of 4096 bytes\n")


def test_python_m_reads_standard_input_and_imports_no_more_than_it_needs():
    command = [sys.executable, "-X", "importtime", "-m", "ic11", "compile", "-"]
    result = subprocess.run(command, input=SOURCE["a.c"].encode("utf-16"), capture_output=True, check=True)
    assert result.stdout == OUTPUT.encode()
    imported = {line.split("|")[-1].strip() for line in result.stderr.decode().splitlines()}
    assert "ic11.compiler" in imported
    assert not {"rich", "tomllib", "ic11_emulator.world", "ic11_emulator.scenarios"} & imported
    assert not {"pyperclip", "watchfiles", "ic11.reports", "ic11.project"} & imported


def test_several_files_defines_and_includes(ic11):
    files = {
        "a.c": '#include "h.h"\nvoid main(void) { d0.Setting = more(BASE); }',
        "b.c": "int more(int x) { return x + ONE; }",
        "include/h.h": "int more(int x);",
    }
    assert ic11("compile a.c -DBASE=4 b.c -D ONE -I include", files).out == OUTPUT


def test_the_output_file(ic11):
    assert ic11("compile a.c -o out.ic10", SOURCE)[:2] == (0, "")
    assert Path("out.ic10").read_bytes() == OUTPUT.encode()
    status, out, err = ic11("compile a.c -o out.ic10", {"a.c": "void main(void) { x = 1; }"})
    assert (status, out) == (1, "")
    assert "a.c:1:19: error" in err
    assert Path("out.ic10").read_bytes() == OUTPUT.encode()
    assert sorted(path.name for path in Path().iterdir()) == ["a.c", "out.ic10"]


@pytest.mark.parametrize("limit", ["--max-lines 1", "--max-bytes 15"])
def test_over_a_limit_prints_nothing(ic11, limit):
    assert ic11(f"compile a.c {limit}", {"a.c": "void main(void) { d0.Setting = 1; d1.Setting = 2; }"})[:2] == (1, "")


@pytest.mark.parametrize(
    ("switch", "field", "value"),
    [
        ("-O0", "level", "0"),
        ("-Oz", "level", "z"),
        ("--fast-math", "fast_math", True),
        ("--host device", "host", "device"),
        ("-Werror", "warnings_are_errors", True),
        ("-Wall -Wno-no-yield", "disabled_warnings", frozenset({"no-yield"})),
        ("--no-verify", "verify", False),
        ("--reserve 8", "reserve", 8),
        ("--emit-labels", "emit_labels", True),
        ("--no-expr-opt", "fold_expressions", False),
        ("--no-jump-opt", "optimize_jumps", False),
        ("--no-var-opt", "propagate_variables", False),
        ("--no-device-aliases", "device_aliases", False),
        ("--no-compute-hashes", "compute_hashes", False),
    ],
)
def test_a_switch_sets_its_option_and_no_other(ic11, monkeypatch, switch, field, value):
    seen = []
    monkeypatch.setattr("ic11.cli.commands.compile.dump_ir", lambda sources, options: seen.append(options) or "")
    ic11(f"compile a.c --emit ir {switch}", SOURCE)
    assert seen == [package.Options(**{field: value})]


@pytest.mark.parametrize("stage", ["ast", "ir", "machine"])
def test_emit(ic11, stage):
    status, out, _ = ic11(f"compile a.c --emit {stage}", SOURCE)
    assert status == 0
    assert "main" in out


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("", "COMMAND"),
        ("a.c", "ic11 compile a.c"),
        ("compile", "FILE"),
        ("compile a.c --bogus", "--bogus"),
        ("compile a.c -O3", "invalid choice"),
        ("compile a.c -Wno-no-yeild", "did you mean 'no-yield'"),
        ("compile a.c -D 1x", "NAME=VALUE"),
        ("compile a.c --reserve 513", "from 0 to 512"),
        ("compile a.c -o a.c", "would overwrite the source"),
        ("compile a.c out.ic10", "is IC10 already"),
        ("compile a.c -o missing/out.ic10", "cannot write"),
        ("compile a.c -o .", "cannot write"),
        ("compile a.c --report --report-file a.c", "would overwrite the source"),
        ("compile a.c --report --report-file x -o ./x", "the same file"),
        ("compile a.c --report-file x", "add --report"),
        ("compile a.c --report --diagnostics json", "add --report-file"),
        ("compile a.c --emit ir --copy", "no IC10"),
        ("compile - --watch", "standard input"),
        ("compil a.c", "did you mean 'compile'"),
        ("-Oz compile a.c", "a command comes before"),
        ("verify a.ic10", "name the program to compare it with"),
        ("verify a.toml", "is not C"),
        ("run", "name each FILE"),
    ],
)
def test_bad_usage(ic11, command, message):
    status, out, err = ic11(command, SOURCE)
    assert (status, out) == (2, "")
    assert message in err


def test_a_missing_file(ic11):
    status, _, err = ic11("compile missing.c")
    assert status == 1
    assert "cannot read 'missing.c'" in err


@pytest.mark.parametrize(("error", "stage"), [(InternalError("layout", "x"), "layout"), (KeyError(1), "ic11 compile")])
def test_an_internal_error_names_its_stage(ic11, monkeypatch, error, stage):
    def fail(*_):
        raise error

    monkeypatch.delenv("IC11_TRACEBACK", raising=False)
    monkeypatch.setattr("ic11.cli.commands.compile.compile_sources", fail)
    status, out, err = ic11("compile a.c", SOURCE)
    assert (status, out) == (70, "")
    assert f"internal error in {stage}" in err


def test_version_and_help(ic11):
    assert "Stationeers 0.2." in ic11("--version").out
    for command in ("compile", "run", "test", "verify", "init", "devices", "hash"):
        status, out, _ = ic11(f"{command} --help")
        assert (status, out.split()[:3]) == (0, ["usage:", "ic11", command])
        assert f"examples:\n  ic11 {command}" in out
    assert "--reserve" not in ic11("compile --help").out
    assert "--reserve" in ic11("compile --help-all").out


def test_every_public_name_resolves():
    assert [getattr(package, name).__name__ for name in package.__all__] == package.__all__
