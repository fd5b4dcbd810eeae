"""Project files, `ic11 build`, and the other commands' use of a project's chips."""

import json
import shutil
from pathlib import Path

import attrs
import pytest

from ic11 import Options
from ic11.cli.terminal import watch
from ic11.project.manifest import read_project

FORMAT_1 = Path(__file__).with_name("format1")
PROJECT = 'format = 1\n[chips.a]\nsources = ["a.c"]\n[chips.b]\nsources = "a.c"\ndefines = { N = 2 }\n'
SOURCE = "#ifndef N\n#define N 1\n#endif\nvoid main(void) { d0.Setting = N; }"
FILES = {"ic11.toml": PROJECT, "a.c": SOURCE}


def contents():
    return {path.as_posix(): path.read_bytes() for path in Path().rglob("*") if path.is_file()}


def advice(result):
    assert result.status == 0, result.err
    return result.out.split("\n\n")[1].splitlines()


def table_of(count, first=0.5, code=""):
    numbers = ", ".join(str(first + number * number * 1.01) for number in range(count))
    return f"const num t[] = {{{numbers}}}; void main(void) {{ d1.Setting = t[(int)d0.Setting]; {code} }}"


def test_format_1_keeps_its_meaning(ic11):
    shutil.copytree(FORMAT_1, "base")
    project = read_project(Path("base"))
    hall, kitchen = map(project.chip, project.names)
    assert hall.files == (Path("base/rooms/room.c"), Path("base/rooms/heater.c"))
    assert hall.options == Options(
        level="z",
        include_paths=(Path("base/lib"),),
        defines={"TARGET": "293.15", "VERBOSE": "1"},
        disabled_warnings=frozenset({"unused-variable", "no-yield"}),
        warnings_are_errors=True,
    )
    assert kitchen.options == attrs.evolve(
        Options(level="0", host="device", fast_math=True, loader=True, reserve=16, max_lines=200, max_bytes=8000),
        include_paths=(Path("base/rooms"), Path("base/lib")),
        defines={"TARGET": "290 + 1", "VERBOSE": "1", "heat(on)": "d1.On = on"},
        disabled_warnings=frozenset({"unused-variable"}),
        verify=False,
        emit_labels=True,
        device_aliases=False,
        compute_hashes=False,
    )
    assert advice(ic11("build base")) == ["Paste: hall, Küche-2"]
    assert "slt r0 r0 293.15" in Path("base/out/chips/hall.ic10").read_text(encoding="utf-8")


def test_it_says_which_chips_have_changed(ic11):
    status, out, err = ic11("build", FILES)
    assert (status, err) == (0, "")
    assert out.splitlines()[1].split() == ["a", "1/128", "14/4096", "0", "build/a.ic10"]
    assert [contents()[f"build/{name}.ic10"] for name in "ab"] == [b"s d0 Setting 1\n", b"s d0 Setting 2\n"]
    assert advice(ic11("build", {"a.c": SOURCE + " // a comment"})) == ["No chip has changed since the last build."]
    longer = PROJECT.replace("2", "3") + '[chips.c]\nsources = "a.c"'
    assert advice(ic11("build", {"ic11.toml": longer})) == ["Paste: c", "Paste again: b"]


def test_it_says_separately_whose_loaders_have_changed(ic11):
    project = 'format = 1\n[chips.a]\nsources = "a.c"\nloader = true'
    changed = ["Paste again: a", "The loaders have CHANGED, so run them first: a"]
    assert advice(ic11("build", {"ic11.toml": project, "a.c": table_of(200)})) == [
        "Paste: a",
        "Run the loaders first: a",
    ]
    assert Path("build/a.load2.ic10").exists()
    assert advice(ic11("build", {"a.c": table_of(200, code="d2.On = 1;")})) == ["Paste again: a"]
    assert advice(ic11("build", {"a.c": table_of(200, first=0.25)})) == changed
    assert advice(ic11("build", {"a.c": table_of(20), "build/a.load3.ic10": "# mine"})) == changed
    assert sorted(path.name for path in Path("build").iterdir()) == ["a.ic10", "a.load1.ic10", "a.load3.ic10"]
    assert advice(ic11("build", {"ic11.toml": project.replace("true", "false")})) == ["Paste again: a"]
    assert not Path("build/a.load1.ic10").exists()


def test_every_chip_reports_its_errors_and_nothing_is_written(ic11):
    ic11("build", FILES)
    chips = {"c": '"big.c"', "d": '"aa.c"', "e": '"a.c"\nlevle = 2', "f": '"bad.c"', "g": '"bad.c"'}
    files = {"big.c": table_of(300), "bad.c": "void main(void) { x; }", "a.c": SOURCE.replace("N;", "N + 1;")}
    files["ic11.toml"] = PROJECT + "".join(f"[chips.{name}]\nsources = {text}\n" for name, text in chips.items())
    status, out, err = ic11("build", files)
    assert (status, out) == (1, "Nothing was written, because of errors in: c, d, e, f, g\n")
    for part in ("in the chip 'c'", "with --loader it fits", "did you mean 'a.c'", "did you mean 'level'"):
        assert part in err
    assert err.count("'x' is not declared") == err.count("in the chips 'f', 'g'") == 1
    assert contents()["build/a.ic10"] == b"s d0 Setting 1\n"
    records = json.loads(ic11("build --diagnostics json").err)
    places = [(record["file"], record["line"]) for record in records]
    assert places == [(None, None)] * (len(places) - 3) + [("ic11.toml", 10), ("ic11.toml", 13), ("bad.c", 1)]


@pytest.mark.parametrize(
    ("files", "flags", "message"),
    [
        ({"build": "mine"}, "", "a file is in the way"),
        ({"a.c": '#include "b.ic10"', "b.ic10": SOURCE}, "-o .", "would overwrite the source 'b.ic10'"),
        ({"b.ic10/x": "mine"}, "-o .", "it is a folder"),
    ],
)
def test_nothing_is_lost(ic11, files, flags, message):
    ic11("hash x", FILES | files)
    before = contents()
    status, _, err = ic11(f"build {flags}")
    assert (status, contents()) == (2, before)
    assert message in err


CHIP = 'format = 1\n[chips.a]\nsources = "a.c"\n'


@pytest.mark.parametrize(
    ("text", "line", "message"),
    [
        ("", 1, "starts with the line: format = 1"),
        ("\nformat = 2", 2, "reads format 1, not 2"),
        ("format = 1", 1, "there is no chip"),
        ("format = 1\nlevel = 2", 2, "belongs under [defaults]"),
        ("format = 1\n[chip.a]", 2, "did you mean 'chips'"),
        ("format = 1\n[[chips]]", 2, "must be a table"),
        ("format = 1\n[chips]\na = 'a.c'", 3, "must be a table"),
        ("format = 1\n[chips.a]", 2, "needs its C files"),
        ("format = 1\n[chips.a]\nprogram = 'a.c'", 3, "says 'sources'"),
        ("format = 1\n[chips.a]\nsources = 'a.ic10'", 3, "IC10 already"),
        ('format = 1\n[chips.a]\nsources = "src\\room.c"', 3, "write '/'"),
        (f"format = 1\n[chips.a]\nsources = {['a.c'] * 101}", 3, "limit of 100"),
        (f"format = 1\n[chips.a]\nsources = '{'a' * 300}'", 3, "limit of 200"),
        ("format = 1\n" + "".join(f"[chips.c{number}]\n" for number in range(101)), 2, "limit of 100"),
        (CHIP.replace("a.c", "src\\main.c"), 3, "write '/'"),
        (CHIP + "[chips.Küche]", 4, "needs quotes"),
        (CHIP + "level = z", 4, "not valid TOML"),
        (CHIP + "defines = { HUB = db }", 4, "a word needs quotes"),
        (CHIP + "fast_math = true", 4, "did you mean 'fast-math'"),
        (CHIP + "loader = 1", 4, "must be true or false"),
        (CHIP + "level = 3", 4, "choose from 0, 2, z"),
        (CHIP + "host = 'housnig'", 4, "did you mean 'housing'"),
        (CHIP + "reserve = 513", 4, "from 0 to 512"),
        (CHIP + "include = 'lib'", 4, "there is no folder"),
        (CHIP + "warnings = { no-yeild = false }", 4, "did you mean 'no-yield'"),
        (CHIP + "defines = { 1x = 2 }", 4, "name of a macro"),
        (CHIP + "[defaults]\nsources = 'a.c'", 5, "unknown key"),
        (CHIP + "[chips.A]", 4, "one file on Windows"),
        (CHIP + "[chips.Aux]", 4, "Windows keeps"),
        (CHIP + "[chips.com1]", 4, "Windows keeps"),
        (CHIP + "[chips.'../x']", 4, "only letters"),
        (CHIP + "[chips.'a.load1']", 4, "only letters"),
        (CHIP + f"[chips.{'x' * 65}]", 4, "limit of 64"),
        ("format = 1\nprogram = 'a.c'\n[[expect]]", 1, "this is a scenario"),
    ],
    ids=lambda value: str(value)[-30:],
)
def test_a_mistake_is_shown_at_its_line(ic11, text, line, message):
    status, _, err = ic11("build", {"ic11.toml": text, "a.c": SOURCE})
    assert (status, Path("build").exists()) == (1, False)
    assert err.startswith(f"ic11.toml:{line}:1: error: ")
    assert message in err.splitlines()[0]


@pytest.mark.parametrize(
    ("line", "message"),
    [(f"defines = {{ N = 0x{'9' * 5000} }}", "digits"), (f"level{'.a' * 3000} = 1", "nested too deeply")],
    ids=["long", "deep"],
)
def test_a_value_too_large_to_show_is_refused(ic11, line, message):
    status, _, err = ic11("build", {"ic11.toml": CHIP + line, "a.c": SOURCE})
    assert (status, message in err) == (1, True)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_project_file_as_windows_saves_it(ic11, encoding):
    text = '# Für die Küche\r\nformat = 1\r\n[chips."Küche"]\r\nsources = "Küche.c"\r\n'
    assert advice(ic11("build", {"ic11.toml": text.encode(encoding), "Küche.c": SOURCE})) == ["Paste: Küche"]


def test_finding_the_project(ic11, monkeypatch):
    assert "Notepad" in ic11("build", {"ic11.toml.txt": ""}).err
    assert "'ic11 init' writes one" in ic11("build sub", FILES | {"sub/x": ""}).err
    assert "'ic11 compile' takes C" in ic11("build a.c").err
    monkeypatch.chdir("sub")
    assert ic11("build").status == 0
    assert Path("../build/a.ic10").exists()


def test_flags_outrank_the_project(ic11):
    files = {
        "ic11.toml": PROJECT + "level = 0\nwarnings = { unused-variable = false }",
        "a.c": SOURCE[:-1] + "int x; }",
    }
    files["a.c"] = files["a.c"].replace("= N;", "= N + 1;")
    assert ic11("compile --chip b", files).out.startswith("add ")
    _, out, err = ic11("compile --chip b -O2 -DN=7 -Wunused-variable")
    assert (out, "unused-variable" in err) == ("s d0 Setting 8\n", True)


def test_watch_follows_the_project_and_its_chips(ic11, monkeypatch):
    saves = [
        ("a.c", SOURCE.replace("N 1", "N 5")),
        ("ic11.toml", PROJECT + "[chips.c]\nsources = 'c.c'"),
        ("c.c", SOURCE),
    ]

    def save(snapshot):
        if not saves:
            raise KeyboardInterrupt
        name, text = saves.pop(0)
        Path(name).write_text(text, encoding="utf-8")
        yield
        pytest.fail(f"the save of {name} went unseen")

    monkeypatch.setattr(watch, "_moments_to_look", save)
    lines = [line for line in ic11("build --watch", FILES).out.splitlines() if line.startswith(("Paste", "Nothing"))]
    assert lines == ["Paste: a, b", "Paste again: a", "Nothing was written, because of errors in: c", "Paste: c"]


def scenario(body, setting):
    return f"format = 1\n{body}\n[[expect]]\nat = 1\nthat = {{ d0.Setting = {setting} }}"


@pytest.mark.parametrize(
    ("body", "flags", "setting"),
    [
        ("chip = 'b'", "", 2),
        ("[chips.b]", "", 2),
        ("[chips.a]\nchip = 'b'", "", 2),
        ("[chips.b]\nprogram = '../a.c'", "", 1),
        ("[chips.b]\ndefines = { N = 3 }", "", 3),
        ("[chips.b]\ndefines = { N = 3 }", "-DN=4", 4),
        ("project = '../other.toml'\n[chips.b]", "", 9),
    ],
)
def test_a_scenario_names_chips(ic11, body, flags, setting):
    files = FILES | {"other.toml": PROJECT.replace("2", "9"), "tests/s.toml": scenario(body, setting)}
    assert ic11(f"test {flags}", files).out.endswith("1 scenario: 1 passed\n")


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("chip = 'c'", "s.toml:2: 'ic11.toml' has no chip 'c'; choose from a, b"),
        ("chip = 'a'\nprogram = 'a.c'", "cannot go with 'program'"),
        ("project = 'no'\nchip = 'a'", "there is no project 'no'"),
        ("[chips.b]\nprefab = 'StructureFiltration'", 'for host = "housing"'),
    ],
)
def test_a_scenario_that_asks_amiss(ic11, body, message):
    files = FILES | {"ic11.toml": PROJECT + "host = 'housing'", "s.toml": scenario(body, 1)}
    assert message in ic11("test", files).out


def test_a_report_does_not_overwrite_a_header_of_a_chip(ic11):
    files = FILES | {"a.c": '#include "x.txt"', "x.txt": SOURCE, "s.toml": scenario("chip = 'a'", 1)}
    assert "would overwrite the source" in ic11("test --junit x.txt", files).err


def test_a_project_file_is_no_scenario_unless_it_is_one(ic11):
    assert "there is no scenario" in ic11("test", FILES).err
    assert "there is no scenario" in ic11("test", {"ic11.toml": "format = 1"}).err
    assert "'ic11 build' compiles it" in ic11("test ic11.toml").out
    for body in ("program = 'a.c'", "[chips.a]\nprogram = 'a.c'"):
        assert "1 passed" in ic11("test", {"ic11.toml": scenario(body, 1)}).out
        assert "Setting = 1" in ic11("run ic11.toml", {"ic11.toml": f"format = 1\n{body}"}).out


def test_other_commands_take_one_chip(ic11):
    assert "Setting = 2" in ic11("run --chip b", FILES).out
    assert "Setting = 1" in ic11("run ic11.toml --chip a").out
    assert "choose from a, b" in ic11("run ic11.toml").err
    assert "has no chip 'c'" in ic11("run --chip c").err
    assert "name only the project" in ic11("compile a.c --chip a").err
    assert ic11("verify --chip b --worlds 2").status == 0
    assert "Setting = 1" in ic11("run ic11.toml", {"ic11.toml": CHIP}).out


def test_init_writes_a_project(ic11):
    ic11("init new")
    assert advice(ic11("build new")) == ["Paste: main"]
    assert "created ic11.toml" in ic11("init", {"main.c": SOURCE}).out
    Path("main.c").unlink()
    assert "kept    ic11.toml" in ic11("init", {"ic11.toml": PROJECT}).out
    assert (contents()["ic11.toml"], Path("main.c").exists()) == (PROJECT.encode(), False)


@pytest.mark.parametrize(
    ("command", "line", "warns"),
    [
        ("src/a.c", "defines = { N = 2 }", True),
        ("src/a.c", "host = 'device'", True),
        ("src/a.c", "reserve = 8", True),
        ("src/a.c", "level = 'z'", False),
        ("src/a.c", "defines = 3", False),
        ("src/a.c", "defines = { N = 2 }\n[chips.plain]\nsources = 'src/a.c'", False),
        ("src/a.c -D N=3", "defines = { N = 2 }", False),
        ("src/a.c -w", "defines = { N = 2 }", False),
        ("other.c", "defines = { N = 2 }", False),
        ("--chip hub", "defines = { N = 2 }", False),
    ],
)
def test_compiling_a_chips_file_by_itself_warns_of_what_that_loses(ic11, command, line, warns):
    project = f"format = 1\n[chips.hub]\nsources = 'src/a.c'\n{line}"
    result = ic11(f"compile {command}", {"ic11.toml": project, "src/a.c": SOURCE, "other.c": SOURCE})
    assert (result.status, "write --chip hub instead" in result.err) == (0, warns)


def test_a_project_with_a_link_to_itself_does_not_stop_a_plain_compile(ic11):
    ic11("hash x", {"ic11.toml": CHIP.replace("a.c", "loop.c"), "a.c": SOURCE})
    try:
        Path("loop.c").symlink_to("loop.c")
    except OSError:
        pytest.skip("this system allows no such link")
    assert ic11("compile a.c").status == 0


def test_a_scenario_whose_program_does_not_fit_says_what_would_help(ic11):
    scenario = "format = 1\nticks = 1\nprogram = 'a.c'\n[[expect]]\nfault = false"
    result = ic11("test", {"a.toml": scenario, "a.c": table_of(300)})
    assert result.status == 1
    assert "a.c:1 takes" in result.out
    assert "with --loader it fits" in result.out
