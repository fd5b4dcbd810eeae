"""`ic11 init`, and the header that it writes."""

import json
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from ic11 import compile_source
from ic11.cli import main
from ic11.frontend import BUNDLED_HEADERS
from ic11.project.header import generate_header
from ic11.semantics.devices import access
from ic11.semantics.library import builtins

ROOT = Path(__file__).parents[2]
needs_gcc = pytest.mark.skipif(not shutil.which("gcc"), reason="gcc is not installed, so ic11.h goes unchecked")


def contents():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


@pytest.fixture(scope="module")
def gcc(tmp_path_factory):
    """Checks a file with the flags that a new project gives to clangd."""
    project = tmp_path_factory.mktemp("project")
    assert main(["init", str(project)]) == 0
    flags = (project / "compile_flags.txt").read_text(encoding="utf-8").split()
    command = ["gcc", "-fsyntax-only", "-Werror=implicit-function-declaration", *flags]
    return lambda path: subprocess.run([*command, path], cwd=project, capture_output=True, check=False)


def test_the_starter_compiles_cleanly_and_passes_its_scenario(ic11):
    status, out, _ = ic11(["init", "my base/Küche"])
    assert status == 0
    assert 'cd "my base' in out
    assert "1 passed" in ic11(["test", "my base/Küche", "-Werror"]).out


def test_nothing_is_overwritten(ic11):
    ic11("init", {"main.c": "mine", ".vscode/tasks.json": "mine too"})
    before = contents()
    assert (before[Path("main.c")], before[Path(".vscode/tasks.json")]) == (b"mine", b"mine too")
    assert Path("main.toml") not in before
    assert "created" not in ic11("init").out
    Path("ic11.h").unlink()
    assert "created ic11.h" in ic11("init").out
    assert contents() == before


@pytest.mark.parametrize(("command", "obstacle"), [("init base", "base"), ("init", ".vscode")])
def test_a_file_in_the_way(ic11, command, obstacle):
    status, _, err = ic11(command, {obstacle: "mine"})
    assert status == 2
    assert "a file is in the way" in err
    assert contents() == {Path(obstacle): b"mine"}


def test_the_compiler_skips_the_header(ic11):
    ic11("init")
    assert ic11("compile a.c", {"a.c": '#include "ic11.h"\nvoid main(void) { d0.On = 1; }'}).out == "s d0 On 1\n"


def test_the_build_task_runs_and_its_pattern_finds_the_error(ic11):
    ic11("init", {"a.c": "void main(void) {\n  d0.Temprature = 1;\n}"})
    task = json.loads(Path(".vscode/tasks.json").read_bytes())["tasks"][0]
    assert task["group"] == {"kind": "build", "isDefault": True}
    words = [word.replace("${file}", "a.c") for word in task["args"]]
    err = subprocess.run([task["command"], *words], capture_output=True, check=False).stderr.decode()
    pattern = task["problemMatcher"]["pattern"]
    match = re.match(pattern["regexp"], err.splitlines()[0])
    assert [match[pattern[key]] for key in ("file", "line", "column", "severity")] == ["a.c", "2", "6", "error"]


def test_the_header_has_every_builtin():
    code = re.sub(r"//.*", "", generate_header())
    declared = set(re.findall(r"(?m)^(?:#define|static const num|num|int|bool|void) \*?(\w+)", code))
    wanted = {*builtins._OPERATIONS, *builtins._SPECIAL, *builtins._CONSTANTS, *builtins.PIN_NAMES, *access.FUNCTIONS}
    assert wanted - declared == set()


@needs_gcc
@pytest.mark.parametrize(
    "path", [*sorted(ROOT.glob("samples/**/*.c")), *sorted(BUNDLED_HEADERS.rglob("*.h"))], ids=lambda path: path.name
)
def test_gcc_accepts(gcc, path):
    result = gcc(path)
    assert result.returncode == 0, result.stderr.decode(errors="replace")


@needs_gcc
def test_gcc_knows_the_standard_names(gcc, tmp_path):
    text = """
    #include <inttypes.h>
    #include <limits.h>
    #include <stdint.h>
    typedef struct { uint8_t code; enum Color color; } Status;
    static_assert((uint16_t)-1 == UINT16_MAX && (size_t)-1 == SIZE_MAX && (int8_t)UCHAR_MAX < 0, "");
    void main(void) { d0.memory[offsetof(Status, color)] = isfinite(hypotf(1, log2(d1.Setting))) + Color.Red; }
    """
    (tmp_path / "a.c").write_text(text, encoding="utf-8")
    assert gcc(tmp_path / "a.c").stderr == b""
    assert compile_source(text).warnings == ()


@needs_gcc
def test_gcc_takes_a_bit_field_for_a_device_or_a_group(gcc, tmp_path):
    text = """shared(d0) struct { int id : 20; unsigned pin : 2; } a;
    shared(d1) struct { int prefab : 32; } b;
    void main(void) {
        by_id(a.id).On = pin(a.pin).On;
        all(b.prefab).On = sum(named(b.prefab, b.prefab).On);
    }
    """
    (tmp_path / "a.c").write_text(text, encoding="utf-8")
    assert gcc(tmp_path / "a.c").stderr == b""
    assert compile_source(text).warnings == ()


@needs_gcc
@pytest.mark.parametrize("mistake", ["d0.Temprature = 1", "d0.Color = Color.Rde", 'all("X").memory[0] = 1', "clear(1)"])
def test_gcc_refuses(gcc, tmp_path, mistake):
    (tmp_path / "a.c").write_text(f"void main(void) {{ {mistake}; }}", encoding="utf-8")
    assert gcc(tmp_path / "a.c").returncode != 0


@pytest.mark.parametrize("command", ["compile", "run", "verify --worlds 1"])
def test_in_a_project_of_one_chip_a_command_needs_no_file(ic11, command):
    assert ic11(command).status == 2
    ic11("init")
    assert ic11(command)[:2] == (0, ic11(f"{command} main.c").out)
