"""`ic11 test`, and the scenario format."""

from xml.etree import ElementTree

import pytest

COUNTER = "alias dial d0\nadd r0 r0 1\ns dial Setting r0\npoke 3 r0\nyield\nj 1"
HEAD = 'format = 1\nticks = 5\nprogram = "a.ic10"\n'
EXPECT = "[[expect]]\nat = 1\nthat.dial.Setting = 1\n"


@pytest.fixture
def scenario(ic11):
    return lambda text, **programs: ic11(
        "test", {"s.toml": text, "a.ic10": COUNTER, **{f"{name}.ic10": code for name, code in programs.items()}}
    )


@pytest.mark.parametrize(
    ("timing", "wanted", "failing_tick"),
    [
        ("at = 3", "3", None),
        ("at = 3", "4", 3),
        ("at = 3\ntolerance = 1", "4", None),
        ("at = 3\ntolerance = 0.9", "4", 3),
        ("at = 3", '"!= 3"', 3),
        ("at = 3", "nan", 3),
        ("at = 4", '"Color.Red"', None),
        ("within = 3", "3", None),
        ("within = 2", "3", 2),
        ("within = 2\nfrom = 4", "3", 5),
        ("always = true", '"1..5"', None),
        ("always = true", '"< 5"', 5),
        ("always = true\nuntil = 4", '"<= 4"', None),
        ("always = true\nfrom = 3", '">= 3"', None),
        ("always = true\nfrom = 2", '"> 2"', 2),
        ("never = true", "6", None),
        ("never = true", "5", 5),
    ],
)
def test_expectations(scenario, timing, wanted, failing_tick):
    status, out, _ = scenario(f"{HEAD}[[expect]]\n{timing}\nthat.dial.Setting = {wanted}")
    assert status == (failing_tick is not None)
    assert ("PASS" if failing_tick is None else f"s.toml:4: at tick {failing_tick}\n") in out


@pytest.mark.parametrize(
    ("place", "line"),
    [("dial.Setting", "a.ic10:3: s dial Setting r0"), ("r0", "a.ic10:2: add r0"), ("db.memory.3", "a.ic10:4: poke 3")],
)
def test_a_failure_names_the_last_writer(scenario, place, line):
    out = scenario(f"{HEAD}[[expect]]\nat = 2\nthat.{place} = 7").out
    assert "= 7\n" in out and "= 2\n" in out and f"at tick 2, from 1 to 2, by {line}" in out


def test_a_failure_names_the_c_line(ic11):
    files = {"a.c": "void main(void) {\n  d0.Setting = VALUE;\n}", "s.toml": HEAD.replace("ic10", "c")}
    files["s.toml"] += "defines.VALUE = 2\n[[expect]]\nat = 1\nthat.d0.Setting = 3"
    assert "a.c:2: d0.Setting = VALUE;" in ic11("test", files).out
    assert ic11("test -DVALUE=3").status == 0


def test_it_tests_the_code_that_compile_prints(ic11):
    source = 'void main(void) { printf("x"); assert(d0.Setting > 5); db.Setting = db.LineNumber + 1; }'
    expectation = "[[expect]]\nat = 1\nthat.db.Setting = 1"
    assert ic11("test", {"a.c": source, "s.toml": HEAD.replace("ic10", "c") + expectation}).status == 0
    assert "ERROR" in ic11("test --max-lines 1").out


def test_a_fault_fails_unless_it_is_expected(scenario):
    unplug = HEAD + "[[change]]\nat = 2\nset.dial.connected = false\n[[change]]\nat = 4\nset.dial.connected = true\n"
    status, out, _ = scenario(unplug + EXPECT)
    assert status == 1
    assert "at tick 2" in out and "DeviceNotFound" in out and "a.ic10:3" in out
    expected = '[[expect]]\nat = 3\nfault = "DeviceNotFound"\n[[expect]]\nat = 4\nfault = false\n'
    assert scenario(unplug + expected).status == 0
    assert scenario(HEAD + expected).status == 1
    assert scenario(HEAD + "[[expect]]\nfault = false").status == 0


def test_flashing(scenario):
    text = HEAD + '[[change]]\nat = 3\nflash.chip = "b.ic10"\n[[expect]]\nat = 5\nthat.dial.Setting = 20'
    assert scenario(text, b="mul r0 r0 10\ns d0 Setting r0").status == 0


def test_a_described_base(scenario):
    text = """format = 1
    [devices.sorter]
    prefab = "StructureLogicSorter"
    id = 77
    name = "In"
    items = { 0 = "ItemIronOre" }
    connections = { 1 = "far" }
    set = { "slot[0].Quantity" = 9, memory.2 = 'HASH("x")' }
    [devices.gadget]
    prefab = "ModGadget"
    modded = true
    [chips.reader]
    program = "b.ic10"
    pins = { d0 = "sorter", d1 = "gadget" }
    [chips.listener]
    program = "c.ic10"
    prefab = "StructureFiltration"
    network = "far"
    [[expect]]
    at = 1
    that = { far.Channel0 = 9, gadget.Charge = 'HASH("x")', listener.r0 = 1 }
    """
    reader = "ls r0 77 0 Quantity\ns d0:1 Channel0 r0\nget r0 d0 2\ns d1 Charge r0"
    assert scenario(text, b=reader, c="sdse r0 77").out.startswith("PASS")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (HEAD, "expects nothing"),
        (HEAD + "[[expect]]\nat = 1", "s.toml:4: this expects nothing"),
        (HEAD + "[[expect]]\nat = 1\nthat = {}", "this expects nothing"),
        (HEAD + "[[expect]]\nat = 1\nthat.dial = {}", "names no value"),
        (HEAD + "[[expects]]\nat = 1", "s.toml:4: unknown key 'expects'; did you mean 'expect'?"),
        (HEAD + EXPECT + EXPECT + "tolerence = 1", "s.toml:10: unknown key 'tolerence'; did you mean 'tolerance'?"),
        (HEAD + EXPECT.replace("dial", "dail"), "s.toml:6: nothing is called 'dail'; did you mean 'dial'?"),
        (HEAD + EXPECT.replace("Setting", "setting"), "did you mean 'Setting'?"),
        (HEAD + EXPECT.replace("at = 1\n", "at = 6\n"), "ends at tick 5"),
        (HEAD + EXPECT.replace("at = 1\n", "at = 0\n"), "the first tick is 1"),
        (HEAD + EXPECT.replace("at = 1\n", "at = true\n"), "must be a whole number"),
        (HEAD + EXPECT.replace("at = 1\n", ""), "say when"),
        (HEAD + EXPECT.replace("at = 1\n", "always = false\n"), "can only be true"),
        (HEAD + EXPECT.replace("at = 1\n", "always = true\nfrom = 6\n"), "ends at tick 5"),
        (HEAD + EXPECT.replace("Setting = 1", 'Setting = "5..1"'), "no value is in the range"),
        (HEAD + EXPECT.replace("Setting = 1", 'Setting = "Color.Rde"'), "did you mean 'Color.Red'"),
        (HEAD + EXPECT.replace("Setting = 1", "Setting = [1]"), "expected a number"),
        (HEAD + EXPECT.replace("[[expect]]", "[expect]"), "headed [[expect]]"),
        (HEAD + EXPECT + "from = 1", "does not go with 'at'"),
        (HEAD + EXPECT + 'fault = "DeviceNotFund"', "did you mean 'DeviceNotFound'"),
        (HEAD + EXPECT + "[[change]]\nat = 2", "changes nothing"),
        (HEAD + EXPECT + "[[change]]\nat = 9\nset.r0 = 1", "ends at tick 5"),
        (HEAD + EXPECT + '[devices.dial]\nprefab = "StructureLogicDail"', "did you mean 'StructureLogicDial'?"),
        (HEAD + 'pins.d0 = "dail"\n[devices.dial]\n' + EXPECT, "s.toml:4: there is no device 'dail'"),
        (HEAD + EXPECT + '[models.a]\nkind = "rom"', "did you mean 'room'"),
        (HEAD + EXPECT + '[models.a]\nkind = "room"\nheater = "dial"', "did you mean 'heaters'"),
        (HEAD + EXPECT + '[models.a]\nkind = "room"\nsize = 0', "'size' must be"),
        (HEAD + EXPECT + '[models.a]\nkind = "door"\ndevice = "dial"', "'between' is missing"),
        (HEAD + EXPECT + '[models.a]\nkind = "room"\n[[change]]\nset.a.loss = 2', "s.toml:10: 'loss' must be"),
        (HEAD + EXPECT + '[models.a]\nkind = "room"\nsensors = "dial"\n[[change]]\nset.dial.Pressure = 2', "a model"),
        (HEAD.replace("ticks = 5\n", "") + "[[expect]]\nfault = false", "how long to run"),
        (HEAD.replace("format = 1", "format = 3") + EXPECT, "reads formats 1 to 2, not 3"),
        (HEAD.replace("format = 1", "") + EXPECT, "format = 2"),
        (HEAD.replace("a.ic10", "aa.ic10") + EXPECT, "did you mean 'a.ic10'"),
        ("format = 1\n" + EXPECT, "there is no chip"),
        ("format = = 1", "not valid TOML"),
    ],
)
def test_mistakes(scenario, text, message):
    status, out, _ = scenario(text)
    assert (status, out.split()[0]) == (1, "ERROR")
    assert message in out


def test_a_program_that_the_editor_would_cut_is_refused(scenario):
    assert "has 129 lines" in scenario(HEAD + EXPECT, a="yield\n" * 129).out


def test_folders_and_junit(ic11):
    files = {
        "a.ic10": COUNTER,
        "pass.toml": HEAD + EXPECT,
        "more/fail.toml": HEAD.replace("a.ic10", "../a.ic10") + EXPECT.replace("Setting = 1", 'Setting = "< 1"'),
        "more/typo.toml": "formt = 1\n" + EXPECT,
        "pyproject.toml": "[project]",
        ".hidden/skipped.toml": "format = 1",
    }
    status, out, _ = ic11("test --junit report.xml", files)
    assert (status, out.splitlines()[-1]) == (1, "3 scenarios: 1 passed, 1 failed, 1 broken")
    suite = ElementTree.parse("report.xml").find("testsuite")
    assert [suite.get(name) for name in ("tests", "failures", "errors")] == ["3", "1", "1"]
    assert "dial.Setting < 1" in suite.find("testcase[@name='more/fail.toml']/failure").text


@pytest.mark.parametrize("command", ["test", "test missing", "test a.ic10"])
def test_finding_no_scenario_is_bad_usage(ic11, command):
    assert ic11(command, {"a.ic10": ""}).status == 2


def test_an_expectation_in_a_list_has_its_own_line_and_its_bound_as_it_was_meant(scenario):
    listed = '{ at = 1, that.r0 = "< 5" },\n# Then:\n{ at = 2, that.dial.Setting = "18.2 °C" },\n'
    out = scenario(f"{HEAD}expect = [\n{listed}]").out
    assert "s.toml:7: at tick 2" in out and "dial.Setting = 291.35\n" in out
