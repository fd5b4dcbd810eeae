"""Files as players save them give what clean ones give, and their text stays text."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from ic11_emulator.game.arithmetic import game_hash

FILES = {
    "a.c": '// 20 °C\n#define ON \\\n  1\nvoid main(void) {\n    named("StructureWallLight", "Küche").On = ON;\n}\n',
    "a.ic10": "# 20 °C\nstart:\n    s d0 Setting 1.5\nyield\nj start\n",
    "a.toml": '# 20 °C\nformat = 1\nprogram = "a.ic10"\n[[change]]\n    at = 2\nset = { d0.Mode = 3 }\n',
}
COMMANDS = {"a.c": "compile a.c", "a.ic10": "run a.ic10 --ticks 2", "a.toml": "run a.toml --ticks 2"}
SAVINGS = {
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "no final newline": lambda text: text.rstrip().encode(),
    "tabs": lambda text: text.replace("    ", "\t").encode(),
    "bom": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "utf-16 without a mark": lambda text: text.encode("utf-16-le"),
    "windows-1252": lambda text: text.encode("cp1252"),
    "zero-width spaces in comments": lambda text: text.replace("°C", "\N{ZERO WIDTH SPACE}").encode(),
    "non-breaking spaces": lambda text: text.replace(" ", "\N{NO-BREAK SPACE}").encode(),
}
HOSTILE = "[bold red]x[/] \x1b[2J\x9b\x07"


@pytest.mark.parametrize("saving", SAVINGS)
@pytest.mark.parametrize("name", FILES)
def test_however_it_was_saved(ic11, name, saving):
    clean = ic11(COMMANDS[name], FILES)
    assert clean.status == 0
    assert ic11(COMMANDS[name], {name: SAVINGS[saving](FILES[name])}) == clean


@pytest.mark.parametrize("encoding", ["ascii", "cp437"])
def test_accents_and_spaces_in_paths_under_any_locale(tmp_path, encoding):
    def run(*words):
        environment = {**os.environ, "LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
        environment["PYTHONIOENCODING"] = encoding
        command = [sys.executable, "-m", "ic11", *words]
        return subprocess.run(command, env=environment, capture_output=True, check=True).stdout.decode(encoding)

    folder = tmp_path / "Jürgen's base 火"
    run("init", folder)
    (folder / "Küche 2.c").write_text(FILES["a.c"], encoding="utf-8")
    number = str(game_hash("Küche"))
    assert number in run("compile", folder / "Küche 2.c", "--report", "--listing", "--annotate").split()
    assert "1 passed" in run("test", folder)
    assert run("hash", "Küche").strip() == number


@pytest.mark.parametrize(
    "command",
    [
        "compile a.c --listing --report",
        "compile a.c --annotate",
        "compile a.c --max-bytes 9",
        "verify a.c --worlds 1",
        "run a.c --ticks 1 --trace --profile",
        "run a.ic10 --ticks 1 --trace --profile",
    ],
)
def test_source_text_is_neither_markup_nor_an_escape(ic11, command):
    files = {
        "a.c": f"void main(void) {{\n/* {HOSTILE} */ if (d0.On < 2) d1.On = d2.On; else d3.On = 0;\n}}",
        "a.ic10": f"s d0 On 1 # {HOSTILE}",
    }
    _, out, err = ic11(command, files)
    assert "[bold red]x[/]" in out + err
    assert not set("\x1b\x9b\x07") & set(out + err)


@pytest.mark.parametrize("text", ["s d0 Setting 7\nyield", "void main(void) { d0.Setting = 7; }"])
def test_run_tells_ic10_from_c_on_standard_input(text):
    command = [sys.executable, "-m", "ic11", "run", "-"]
    assert b"Setting = 7" in subprocess.run(command, input=text.encode(), capture_output=True, check=True).stdout


def test_suffixes_in_capitals(ic11):
    assert ic11("run A.TOML", {"A.TOML": 'format = 1\nprogram = "A.IC10"', "A.IC10": "s d0 On 1"}).status == 0


def test_an_empty_ic10_file_is_remarked_on(ic11):
    assert "a.ic10 is empty" in ic11("run a.ic10", {"a.ic10": ""}).err


def test_the_suffix_that_notepad_adds(ic11):
    status, _, err = ic11("compile a.c", {"a.c.txt": FILES["a.c"]})
    assert status == 1
    assert "there is 'a.c.txt'" in err


def test_wildcards_that_the_shell_left(ic11):
    files = {"src/a.c": "int five(void); void main(void) { d0.Mode = five(); }", "src/b.c": "int five() { return 5; }"}
    assert ic11(["compile", Path("src/*.c")], files).out == "s d0 Mode 5\n"
    assert "cannot read '*.c'" in ic11("compile *.c").err
