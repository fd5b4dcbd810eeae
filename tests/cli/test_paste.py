"""`--copy` and `--watch`."""

import os
import platform
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pyperclip
import pytest

from ic11.cli.terminal.inputs import take_snapshot

SOURCE = {"a.c": "void main(void) { d0.Setting = 5; }"}
OUTPUT = "s d0 Setting 5\n"


@pytest.fixture
def clipboard(monkeypatch):
    """Stands in for the system's, which belongs to whoever runs the tests."""
    contents = ["older text"]
    monkeypatch.setattr(pyperclip, "copy", contents.append)
    monkeypatch.setattr(pyperclip, "paste", lambda: contents[-1])
    return contents


def eventually(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def test_copy(ic11, clipboard):
    status, out, err = ic11("compile a.c --copy", SOURCE)
    assert (status, out, clipboard[-1]) == (0, OUTPUT, OUTPUT)
    assert "copied" in err


@pytest.mark.parametrize("text", ["void main(void) { x = 1; }", "void main(void) { d0.On = 1; d1.On = 0; }"])
def test_a_refused_program_is_not_copied(ic11, clipboard, text):
    assert ic11("compile a.c --copy --max-lines 1", {"a.c": text}).status == 1
    assert clipboard == ["older text"]


@pytest.mark.parametrize("fails_silently", [False, True])
def test_without_a_clipboard_it_says_what_to_do(ic11, clipboard, monkeypatch, fails_silently):
    def copy(_):
        if not fails_silently:
            raise pyperclip.PyperclipException

    monkeypatch.setattr(pyperclip, "copy", copy)
    status, out, err = ic11("compile a.c --copy", SOURCE)
    assert (status, out) == (1, OUTPUT)
    assert "-o program.ic10" in err
    assert "copied" not in err


@pytest.mark.parametrize("error", [Exception("Error pasting from clipboard"), RuntimeError("Decoding error")])
def test_under_wsl_a_failure_gets_advice_that_fits(ic11, clipboard, monkeypatch, error):
    def paste():
        raise error

    monkeypatch.setattr(pyperclip, "paste", paste)
    monkeypatch.setattr(sys, "platform", "linux")
    monkeypatch.setattr(platform, "release", lambda: "5.15.167.4-microsoft-standard-WSL2")
    status, out, err = ic11("compile a.c --copy", SOURCE)
    assert (status, out) == (1, OUTPUT)
    assert "clip.exe" in err
    assert "xclip" not in err


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere it would use the real clipboard")
@pytest.mark.skipif(not (shutil.which("Xvfb") and shutil.which("xclip")), reason="needs Xvfb and xclip")
def test_a_real_clipboard_outlives_the_command_and_does_not_hold_its_pipes():
    with subprocess.Popen(["Xvfb", "-displayfd", "1", "-noreset"], stdout=subprocess.PIPE) as server:
        try:
            environment = {**os.environ, "DISPLAY": f":{int(server.stdout.readline())}", "WAYLAND_DISPLAY": ""}
            settings = {"env": environment, "capture_output": True, "check": True, "timeout": 60}
            command = [sys.executable, "-m", "ic11", "compile", "-", "--copy"]
            subprocess.run(command, input=SOURCE["a.c"].encode(), **settings)
            assert subprocess.run(["xclip", "-selection", "c", "-o"], **settings).stdout == OUTPUT.encode()
        finally:
            server.terminate()


def test_watch_follows_headers_renames_and_errors(tmp_path):
    def save(name, text):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / "draft").write_text(text, encoding="utf-8")
        (tmp_path / "draft").replace(tmp_path / name)

    def builds(value):
        eventually(lambda: output.exists() and output.read_bytes() == f"s d0 Setting {value}\n".encode())

    output, log = tmp_path / "a.ic10", tmp_path / "log"
    save("a.c", SOURCE["a.c"])
    command = [sys.executable, "-m", "ic11", "compile", "a.c", "--watch", "-o", "a.ic10"]
    with log.open("wb") as messages, subprocess.Popen(command, cwd=tmp_path, stderr=messages) as watcher:
        try:
            builds(5)
            save("a.c", '#include "lib/value.h"\nvoid main(void) { d0.Setting = VALUE; }')
            eventually(lambda: b"FAILED" in log.read_bytes())
            assert b"cannot find 'lib/value.h'" in log.read_bytes()
            builds(5)
            save("lib/value.h", "#define VALUE 6")
            builds(6)
            save("lib/value.h", "#define VALUE 7")
            builds(7)
        finally:
            watcher.terminate()


def test_the_snapshot_has_nested_computed_and_missing_headers(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("lib").mkdir()
    files = {
        "a.c": '#define H "b.h"\n#include H\n#include FLAG',
        "b.h": "#include <c.h>",
        "lib/c.h": '#include "../b.h"',
    }
    for name, text in files.items():
        Path(name).write_text(text, encoding="utf-8")
    snapshot = take_snapshot(["a.c"], [Path("lib")], {"FLAG": '"d.h"'})
    assert {path for path, text in snapshot.items() if text} == {Path(name).resolve() for name in files}
    assert snapshot[Path("d.h").resolve()] is None
