"""Scenarios of format 2 through the command line: units, comparisons, bursts, notices and mistakes."""

import json

import pytest

import ic11.compiler as compiler
from ic11_emulator.equipment.values import parse_value
from ic11_emulator.scenarios.document import MOST_BYTES

HEAD = 'format = 2\nprogram = "a.ic10"\n'
BASE = """
[rooms]
hall = { temperature = "20 °C" }
[pipes]
a = { pressure = "5 MPa" }
b = { pressure = "2 atm" }
[devices]
pump = { prefab = "StructureVolumePump", input = "a", output = "b" }
"""


@pytest.fixture
def scenario(ic11):
    return lambda text, program="yield", command="test": ic11(f"{command} s.toml", {"s.toml": text, "a.ic10": program})


def expecting(that, more=""):
    return f"{HEAD}{BASE}[[expect]]\nat = 1\nthat = {{ {that} }}\n{more}"


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("20 °C", 293.15),
        ("-20C", 253.15),
        ("5 MPa", 5000),
        ("1.5e3 Pa", 1.5),
        ("50 %", 0.5),
        ("4 kW", 4000),
        ("1 min", 120),
    ],
)
def test_units(text, value):
    assert parse_value(text) == pytest.approx(value)


@pytest.mark.parametrize(
    ("that", "holds"),
    [
        ('a.pressure = "> b.pressure"', True),
        ('a.pressure = "< b.Pressure"', False),
        ('a.pressure = "> b.pressure + 4.7 MPa"', True),
        ('a.pressure = "> b.pressure + 4.8 MPa"', False),
        ('a.temperature = "> hall.temperature - 1 °C"', True),
        ('b.pressure = "hall.pressure..a.pressure"', True),
        ('a.pressure = "hall.pressure..b.pressure"', False),
        ('pump.On = "r0"', True),
        ('hall.temperature = "19..21 °C"', True),
        ('hall.temperature = "21 °C..300"', False),
        ('hall.RatioOxygen = "> 20 %"', True),
    ],
)
def test_comparisons(scenario, that, holds):
    assert scenario(expecting(that)).out.split()[0] == ("PASS" if holds else "FAIL")


def test_a_failed_comparison_shows_both_places(scenario):
    out = scenario(expecting('pump.Setting = "< pump.Maximum - 6"')).out
    assert "expected: pump.Setting < pump.Maximum - 6" in out and "pump.Setting = 5, pump.Maximum = 10" in out


@pytest.mark.parametrize(("tolerance", "verdict"), [("1.1 °C", "PASS"), ("0.9 °C", "FAIL")])
def test_a_tolerance_is_a_difference(scenario, tolerance, verdict):
    assert scenario(expecting('hall.temperature = "21 °C"', f'tolerance = "{tolerance}"')).out.split()[0] == verdict


FILLING = HEAD + 'ticks = "1 min"\npins.d0 = "pump"' + BASE.replace('"5 MPa"', '"50 MPa", endless = true')


def test_a_burst_fails_a_scenario_and_a_run(scenario):
    text = FILLING + "[[expect]]\nalways = true\nthat.pump.On = true"
    status, out, _ = scenario(text, "s d0 On 1")
    assert status == 1 and "at tick 26" in out and "b has burst: it stands a difference of 60,795 kPa" in out
    status, out, err = scenario(text, "s d0 On 1", "run --json")
    assert (status, json.loads(out)["bursts"], json.loads(out)["ticks"]) == (1, ["b"], 26) and "b has burst" in err


@pytest.mark.parametrize(("program", "status"), [("s d0 On 1", 0), ("yield", 1)])
def test_a_burst_can_be_expected(scenario, program, status):
    assert scenario(FILLING + '[[expect]]\nwithin = 30\nfault = "Burst"', program).status == status


def test_run_shows_and_sets_the_gases(scenario):
    assert "pressure = 5000, temperature = 293.15" in scenario(HEAD + BASE, command="run").out
    parts = json.loads(scenario(HEAD + BASE, command="run --json --set hall.temperature=0°C").out)["parts"]
    assert parts["hall"]["temperature"] == pytest.approx(273.15)


def device(keys):
    return f"{HEAD}{BASE}it = {{ {keys} }}"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (HEAD.replace("2", "1") + BASE, "s.toml:4: 'rooms' needs format = 2"),
        (HEAD.replace("2", "1") + '[devices]\nit = { prefab = "StructureGasSensor", room = "a" }', "needs format = 2"),
        (
            device('prefab = "StructureGasSensor", room = "hal"'),
            "s.toml:11: there is no room 'hal'; did you mean 'hall'",
        ),
        (device('prefab = "StructureGasSensor", room = "a"'), "'a' is a pipe, and this needs a room"),
        (device('prefab = "StructureGasSensor", rom = "hall"'), "unknown key 'rom'; did you mean 'room'"),
        (device('prefab = "StructureGasSensor", pipe = "a"'), "has no 'pipe'; its own keys are power, room, watts"),
        (device('prefab = "StructureWallLight", power = "main"'), "no grid 'main'; declare it in [grids]"),
        (device('prefab = "StructureNitrolyzer", input = "a"'), "is not modelled, so it takes no 'input'"),
        (device('room = "hall"'), "'room' needs a 'prefab'"),
        (device('prefab = "StructureAirlock", between = "hall"'), "two different rooms"),
        (device('prefab = "StructureVolumePump", maximum = 0'), "'maximum' must be"),
        (device('prefab = "StructureGasSensor", set.Pressure = "3 K"'), "'3 K' is a temperature; write a pressure in"),
        (
            device('prefab = "StructureGasSensor", room = "hall"')
            + '\n[models]\nm = { kind = "room", sensors = "it" }',
            "a model too",
        ),
        (HEAD + '[pipes]\na = { pressure = "5 mpa" }', "'5 mpa' has no known unit; write a pressure in kPa, Pa, MPa"),
        (HEAD + '[pipes]\na = { gas = "Oxigen" }', "no gas 'Oxigen'; did you mean 'Oxygen'"),
        (HEAD + "[pipes]\na = { gas = [1] }", "'gas' must be a name, or parts"),
        (HEAD + "[pipes]\na = { gas = { Oxygen = -1 } }", "'Oxygen' must be a finite number"),
        (HEAD + '[pipes]\na = { gas = "vacuum", pressure = 5 }', "a vacuum has no pressure"),
        (HEAD + '[pipes]\na = { gas = "Water" }', "say how much there is, with 'moles'"),
        (HEAD + "[pipes]\na = { moles = 1, pressure = 5 }", "not both"),
        (HEAD + '[pipes.a]\nlitres = 5\ntemperature = "-300 °C"', "s.toml:5: 'temperature' must be"),
        (HEAD + "[pipes]\na = {}\n[rooms]\na = {}", "the key 'a' is already taken"),
        (HEAD + '[rooms]\na.outside = "b"\nb.outside = "a"', "cannot be outside itself"),
        (HEAD + "[chutes]\na.items = { ItemIronOr = 1 }", "did you mean 'ItemIronOre'"),
        (HEAD + "[chutes]\na.items = { ItemIronOre = 1e9 }", "from 0 to 500000"),
        (HEAD + 'ticks = "5 kPa"', "write a time in ticks, s, min, h"),
        (HEAD + 'ticks = "1e999 s"', "must be finite"),
        (expecting('a.pressure = "> c.pressure"'), "nothing is called 'c'"),
        (expecting("a.presure = 1"), "did you mean 'pressure'"),
        (expecting('a.pressure = "> high"'), "'high' is not a value"),
        (expecting("a.pressure = 1", "[[change]]\nset.a.RatioOxygen = 1"), "follows from other values"),
    ],
)
def test_mistakes(scenario, text, message):
    status, out, _ = scenario(text)
    assert (status, out.split()[0]) == (1, "ERROR")
    assert message in out


def test_a_scenario_has_a_size_limit(scenario):
    status, out, _ = scenario(expecting("r0 = 0", "#" * MOST_BYTES))
    assert status == 1 and "larger than 10 MB" in out


@pytest.mark.parametrize(("defines", "compiles"), [("", 1), (", defines.N = 1", 2)])
def test_chips_that_run_one_source_compile_it_once(ic11, monkeypatch, defines, compiles):
    calls, real = [], compiler.compile_sources
    monkeypatch.setattr(compiler, "compile_sources", lambda *arguments: calls.append(1) or real(*arguments))
    chips = f'[chips]\na.program = "a.c"\nb.program = "a.c"\nc = {{ program = "a.c"{defines} }}\n'
    text = f"format = 2\n{chips}[[expect]]\nat = 1\nthat = {{ a.Setting = 7, b.Setting = 7, c.Setting = 7 }}"
    assert ic11("test s.toml", {"s.toml": text, "a.c": "void main(void) { db.Setting = 7; }"}).status == 0
    assert len(calls) == compiles


LIGHTS = """
[devices]
hall = { prefab = "StructureWallLight", name = "Hall Light" }
far = { prefab = "StructureWallLight", name = "Far Light", network = "other" }
long = { prefab = "StructureLightLong", name = "Lab Light" }
"""


@pytest.mark.parametrize(
    ("name", "advice"),
    [
        ("Hal Light", 'the nearest is "Hall Light"'),
        ("Far Light", "far is not on its network"),
        ("Lab Light", "long has that name, but is a StructureLightLong"),
        ("Kitchen", 'choose from "Hall Light"'),
    ],
)
def test_a_batch_that_matches_nothing_is_reported(scenario, name, advice):
    line = f'sbn HASH("StructureWallLight") HASH("{name}") On 1'
    text = HEAD + LIGHTS + "[[expect]]\nat = 3\nthat.r0 = 0"
    for command in ("test", "run"):
        status, _, err = scenario(text, f"{line}\nyield\nj 0", command)
        assert (status, err.count("warning")) == (0, 1)
        assert f'found no StructureWallLight named "{name}"; {advice}\n  IC10 line 0, a.ic10:1: {line}' in err


def test_a_batch_of_a_near_prefab_is_reported(scenario):
    err = scenario(HEAD + LIGHTS, 'lb r0 HASH("StructureLightLongWide") On Sum', "run").err
    assert "found no StructureLightLongWide; the nearest is StructureLightLong" in err


def test_a_count_and_a_batch_that_has_matched_are_not_reported(scenario):
    program = 'lb r0 HASH("StructureDiode") On Count\nsb HASH("StructureLightLong") On 1\nyield\nj 0'
    assert (
        scenario(HEAD + "ticks = 5" + LIGHTS + "[[change]]\nat = 3\nset.long.connected = false", program, "run").err
        == ""
    )


@pytest.mark.parametrize(
    ("flags", "notice"),
    [
        ("--set db.On=0@3", "chip was paused for 3 ticks, first in tick 3, because its host was off"),
        ("--set db.Power=0@5", "chip was paused in tick 5, because its host had no power"),
    ],
)
def test_a_paused_chip_is_reported(ic11, flags, notice):
    assert notice in ic11(f"run a.ic10 --ticks 5 {flags}", {"a.ic10": "yield\nj 0"}).err


def test_a_missing_pipe_is_reported(scenario):
    err = scenario(device('prefab = "StructureGasMixer", input = "a"'), command="run").err
    assert "it names no 'output' and no 'input2', so it does nothing, and its Error is 1" in err


def test_rules_hold_for_inferred_devices(ic11):
    source = """Device pump = device(d0, "StructureVolumePump"), gauge = device(d1, "StructurePipeAnalysizer");
    void main(void) { pump.Setting = 500; db.Setting = gauge.Pressure; }"""
    for flags, reading in (("", -1), ("--set gauge.Pressure=80", 80)):
        devices = json.loads(ic11(f"run a.c --json {flags}", {"a.c": source}).out)["devices"]
        assert (devices["pump"]["values"]["Setting"], devices["chip"]["values"]["Setting"]) == (10, reading)
