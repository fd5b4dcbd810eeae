"""ic11 as a player meets it on Windows: `ic11.exe`, started by `cmd`, with the real clipboard and a real console.

The suite leaves these out, because they overwrite the clipboard.
"""

import contextlib
import json
import re
import subprocess
import sys
from pathlib import Path
from urllib.parse import quote

import pyperclip
import pytest

from cli.test_paste import eventually
from docs import test_examples

SOURCE = 'void main(void) { named("StructureDiode", "Küche 火").On = 1; } // é'
OUTPUT = b"sbn 1944485013 -437522105 On 1\n"

IN_A_CONSOLE = """
import ctypes, json, msvcrt, os, subprocess, sys
from ctypes import byref, wintypes

console = os.open("CONOUT$", os.O_RDWR)
subprocess.run(sys.argv[1], shell=True, stdout=console, stderr=console)
handle = wintypes.HANDLE(msvcrt.get_osfhandle(console))
mode, screen = wintypes.DWORD(), ctypes.create_unicode_buffer(2000)
ctypes.windll.kernel32.GetConsoleMode(handle, byref(mode))
ctypes.windll.kernel32.ReadConsoleOutputCharacterW(handle, screen, 1999, 0, byref(wintypes.DWORD()))
print(json.dumps([screen.value, bool(mode.value & 4)]))
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    """Its name has a space, and a letter that the code page lacks."""
    (tmp_path / "Zoë's 火 base").mkdir()
    monkeypatch.chdir(tmp_path / "Zoë's 火 base")
    Path("a.c").write_text(SOURCE, encoding="utf-8", newline="\r\n")
    pyperclip.copy("older text")


def cmd(line, **settings):
    return subprocess.run(line, shell=True, capture_output=True, timeout=300, check=False, **settings)


def in_a_console(line):
    """What a new console shows afterwards, and whether it has been told to obey escape sequences."""
    command = [sys.executable, "-c", IN_A_CONSOLE, line]
    return json.loads(subprocess.check_output(command, creationflags=subprocess.CREATE_NO_WINDOW, timeout=300))


@contextlib.contextmanager
def server(name):
    """Gives a function that sends a message, and one that awaits a message with some fields. It must end by itself."""
    with subprocess.Popen(["ic11", name], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:

        def send(**fields):
            content = json.dumps(fields, ensure_ascii=False).encode()
            process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(content), content))
            process.stdin.flush()

        def receive(**fields):
            while True:
                header = b"".join(iter(lambda: process.stdout.readline() or pytest.fail("it has ended"), b"\r\n"))
                message = json.loads(process.stdout.read(int(re.search(rb"Content-Length: (\d+)\r\n", header)[1])))
                assert message.get("success", True), message
                if fields.items() <= message.items():
                    return message

        yield send, receive
        assert process.wait(timeout=300) == 0


def as_vs_code_spells(name):
    path = str(Path(name).resolve())
    return path[0].lower() + path[1:]


def test_the_tutorial(monkeypatch):
    def printed_by(line):
        if line.startswith("cd "):
            monkeypatch.chdir(line.removeprefix("cd "))
            return ""
        result = cmd(f"{line} 2>&1")
        assert result.returncode in (0, 1)
        return "".join(f"{each.rstrip()}\n" for each in result.stdout.decode("cp1252").splitlines())

    def without_rules(text):
        """The code page has no lines for a table, so that is drawn in ASCII."""
        return re.sub(r"(?m)^[─+-]+$", "", text).replace(" |\n", "\n").replace(" | ", "   ")

    monkeypatch.setattr(test_examples, "printed_by", printed_by)
    page = (test_examples.ROOT / "docs/tutorial.md").read_text(encoding="utf-8")
    assert without_rules(test_examples.with_true_output(page, "tutorial.md")) == without_rules(page)
    assert pyperclip.paste().startswith("alias sensor d0\nalias heater d1\n")


@pytest.mark.parametrize(
    "line",
    [
        "ic11 compile a.c > a.ic10",
        "ic11 compile - < a.c > a.ic10",
        "type a.c | ic11 compile - > a.ic10",
        "ic11 compile *.c -o a.ic10",
        'ic11 compile "%CD%\\A.C" -o .\\a.ic10 2> NUL',
        "ic11 compile a.c -o NUL && python -m ic11 compile a.c -o a.ic10",
    ],
)
def test_redirection_and_paths(line):
    assert cmd(line).returncode == 0
    assert Path("a.ic10").read_bytes() == OUTPUT


def test_a_name_outside_the_code_page_is_hashed():
    assert cmd('ic11 hash "Küche 火"').stdout.strip() == OUTPUT.split()[2]


def test_a_reader_that_stops_early_is_no_error():
    with subprocess.Popen(["ic11", "devices"], stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        assert process.stderr.read() == b""


def test_an_output_is_written_while_another_program_reads_it():
    Path("a.ic10").write_bytes(b"yield\n" * 20)
    with Path("a.ic10").open("rb"):
        assert cmd("ic11 compile a.c -o a.ic10").returncode == 0
    assert Path("a.ic10").read_bytes() == OUTPUT


def test_watch_copies_each_save():
    command = [sys.executable, "-m", "ic11", "compile", "a.c", "--copy", "--watch"]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as watcher:
        try:
            eventually(lambda: pyperclip.paste() == OUTPUT.decode())
            Path("a.c").write_text("void main(void) { d0.On = 1; }", encoding="utf-16")
            eventually(lambda: pyperclip.paste() == "s d0 On 1\n")
        finally:
            watcher.terminate()


def test_errors_are_coloured_while_the_output_goes_to_a_file():
    Path("a.c").write_text(SOURCE.replace("On", "Onn"), encoding="utf-8")
    screen, obeys_escapes = in_a_console("ic11 compile a.c > a.ic10")
    assert "Küche 火" in screen
    assert obeys_escapes
    assert Path("a.ic10").read_bytes() == b""


def test_the_language_server_over_pipes():
    uri = "file:///" + quote(as_vs_code_spells("a.c").replace("\\", "/"))
    Path("pins.h").write_text("Device lamp = d0;", encoding="utf-8")
    item = {"uri": uri, "languageId": "c", "version": 1}
    item["text"] = '#include "pins.h"\r\nvoid main(void) { lamp.Größe = 1; }'
    with server("lsp") as (send, receive):
        send(jsonrpc="2.0", id=1, method="initialize", params={"capabilities": {}})
        receive(id=1)
        send(jsonrpc="2.0", method="textDocument/didOpen", params={"textDocument": item})
        published = receive(method="textDocument/publishDiagnostics")["params"]
        assert published["uri"] == uri
        assert {each["range"]["start"]["line"] for each in published["diagnostics"]} == {1}
        send(jsonrpc="2.0", id=2, method="shutdown")
        receive(id=2)
        send(jsonrpc="2.0", method="exit")


def test_the_debugger_over_pipes():
    Path("a.c").write_bytes(b"void main(void) {\r\n    int n = d0.Setting + 7;\r\n    d1.Setting = n;\r\n}\r\n")
    path = as_vs_code_spells("a.c")
    with server("dap") as (send, receive):

        def ask(command, **arguments):
            send(seq=1, type="request", command=command, arguments=arguments)
            return receive(command=command)["body"]

        ask("initialize")
        ask("launch", program=str(Path("a.c").resolve()))
        assert ask("setBreakpoints", source={"path": path}, breakpoints=[{"line": 3}])["breakpoints"][0]["verified"]
        ask("configurationDone")
        (frame,) = ask("stackTrace", threadId=receive(event="stopped")["body"]["threadId"])["stackFrames"]
        assert (Path(frame["source"]["path"]), frame["line"]) == (Path(path), 3)
        assert ask("evaluate", expression="n", frameId=frame["id"])["result"] == "7"
        ask("disconnect")
