"""`ic11 run`."""

import io
import json
import sys

import pytest

from ic11.cli.terminal import progress

THERMOSTAT = {
    "t.ic10": "alias sensor d0\nalias heater d1\nl r0 sensor Temperature\nslt r0 r0 290\ns heater On r0\nyield\nj 2"
}


def words(text):
    return [" ".join(line.split()) for line in text.splitlines()]


def test_writes_by_tick_and_the_table(ic11):
    status, out, err = ic11("run t.ic10 --ticks 6 --set d0.Temperature=280 --set sensor.Temperature=300@4", THERMOSTAT)
    assert (status, err) == (0, "")
    assert words(out)[:2] == ["ticks 1-3 heater.On = 1", "ticks 4-6 heater.On = 0"]
    assert "sensor d0 (any) Temperature = 300" in words(out)
    assert words(out)[-1] == "chip: running, at line 6, after 6 ticks and 31 cycles"


def test_json(ic11):
    program = "div r0 0 0\nmul r1 -1 0\nmove r2 ninf\npush 0.5\ns d0 Setting 3\nyield\nmove r3 x"
    status, out, _ = ic11("run a.ic10 --json --ticks 2 --profile", {"a.ic10": program})
    record = json.loads(out, parse_constant=pytest.fail)
    assert (status, record["ticks"], record["state"], record["line"]) == (1, 2, "faulted", 6)
    assert [record["registers"][name] for name in ("r0", "r1", "r2", "sp")] == ["NaN", "-0", "-Infinity", 1]
    assert (record["fault"], record["stack"]) == ("IncorrectVariable", {"0": 0.5})
    assert record["writes"] == [{"tick": 1, "chip": "chip", "line": 4, "place": "pin0.Setting", "value": 3}]
    assert sum(line["cycles"] for line in record["profile"]["lines"]) == record["cycles"] == 7


def test_a_fault_that_clears(ic11):
    status, out, _ = ic11("run t.ic10 --set d0.connected=false --set d0.connected=true@3", THERMOSTAT)
    assert status == 0
    assert "tick 1 fault on line 2: DeviceNotFound: no device is connected to d0" in words(out)
    assert "the fault has cleared" in out


def test_a_load_error(ic11):
    status, _, err = ic11("run a.ic10", {"a.ic10": "yield\nmvoe r0 1"})
    assert status == 1
    assert "UnrecognisedInstruction" in err and "did you mean 'move'" in err and "a.ic10:2: mvoe r0 1" in err


def test_the_seed(ic11):
    draws = [json.loads(ic11(f"run a.ic10 --json --seed {seed}", {"a.ic10": "rand r0"}).out) for seed in (1, 1, 2)]
    assert draws[0] == draws[1] != draws[2]


def test_the_host(ic11):
    assert ic11("run a.ic10", {"a.ic10": "put db 0 1"}).status == 0
    assert "MemoryNotWriteable" in ic11("run a.ic10 --host device").err


@pytest.mark.parametrize(("value", "number"), [("Color.Red", 4), ("1e3", 1000), ("$FF", 255), ("hash(a)", -390611389)])
def test_values(ic11, value, number):
    record = json.loads(ic11(f"run a.ic10 --json --set r5={value}", {"a.ic10": ""}).out)
    assert record["registers"]["r5"] == number


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--set d0.Temperatur=1", "did you mean 'Temperature'"),
        ("--set senser.Temperature=1", "did you mean 'sensor'"),
        ("--set d0.Temperature", "PLACE=VALUE"),
        ("--set d0.Temperature=1,5", "is not a value"),
        ("--set d0.Temperature=1@21", "ends at tick 20"),
        ("--plot d5.On", "no device is on d5"),
        ("--ticks -1", "whole number"),
        ("--json --trace", "cannot go with"),
    ],
)
def test_bad_usage(ic11, options, message):
    status, out, err = ic11(f"run t.ic10 {options}", THERMOSTAT)
    assert (status, out) == (2, "")
    assert message in err


def test_plot(ic11):
    out = ic11("run a.ic10 --ticks 500 --plot r0", {"a.ic10": "add r0 r0 1\nyield\nj 0"}).out
    rows = out.split("r0\n")[1].splitlines()[:10]
    assert (rows[0].split()[0], rows[-1].split()[0]) == ("500", "1")
    assert [len(row) for row in rows] == sorted({len(row) for row in rows}, reverse=True)


def test_the_profile_names_exhausted_ticks(ic11):
    out = ic11("run a.ic10 --ticks 3 --profile", {"a.ic10": "yield\nj 1"}).out
    assert "256 99.6% a.ic10:2 j 1" in words(out)
    assert "2 ticks ran out of the 128 lines: 2, 3" in out


def test_a_file_is_neither_markup_nor_control_codes(ic11):
    out = ic11("run a.ic10 --profile --trace", {"a.ic10": "yield # [/bold] [red]x \x1b[2J"}).out
    assert out.count("[/bold] [red]x \\x1b[2J") == 2


def test_what_the_editor_would_damage_is_a_warning(ic11):
    status, _, err = ic11("run a.ic10", {"a.ic10": 'move r0 HASH("Küche")'.encode("utf-16")})
    assert status == 0
    assert "line 1 that is not ASCII" in err


def test_progress_appears_only_on_a_terminal(ic11, monkeypatch):
    class Terminal(io.StringIO):
        def isatty(self):
            return True

    monkeypatch.setattr(progress, "_PATIENCE_SECONDS", 0)
    monkeypatch.setenv("TERM", "xterm")
    assert ic11("run t.ic10 --ticks 600", THERMOSTAT).err == ""
    monkeypatch.setattr(sys, "stderr", Terminal())
    ic11("run t.ic10 --ticks 600")
    assert "tick 512 of 600" in sys.stderr.getvalue()


def test_a_scenario_gives_the_base_and_a_file_replaces_its_program(ic11):
    scenario = 'format = 1\nticks = 3\nprogram = "t.ic10"\n[[change]]\nat = 3\nset.d0.Temperature = 300'
    out = ic11("run s.toml", {**THERMOSTAT, "s.toml": scenario}).out
    assert words(out)[:2] == ["ticks 1-2 heater.On = 1", "tick 3 heater.On = 0"]
    out = ic11("run b.ic10 --scenario s.toml", {"b.ic10": "sleep 1\nl r0 d0 Temperature\ns db Setting r0"}).out
    assert words(out)[0] == "tick 3 chip.Setting = 300"


def test_c_gets_its_declared_prefabs_and_named_groups(ic11):
    source = """Device sensor = device(d2, "StructureGasSensor");
    void main(void) { named("StructureWallLight", "Hall").On = sensor.Pressure > 5; }"""
    out = ic11("run a.c --set sensor.Pressure=9", {"a.c": source}).out
    assert "sensor d2 StructureGasSensor Pressure = 9" in words(out)
    assert "tick 1 Hall.On = 1" in words(out)


def test_a_fault_names_its_c_line(ic11):
    status, _, err = ic11("run a.c --set d0.connected=0", {"a.c": "void main(void) {\n  d0.On = 1;\n}"})
    assert status == 1
    assert "DeviceNotFound" in err and "IC10 line 0: s d0 On 1" in err and "a.c:2: d0.On = 1;" in err


def test_trace_and_profile_show_c(ic11):
    source = "void show(num x) {\n  d1.Setting = x;\n}\nvoid main(void) {\n  show(d0.Setting);\n}"
    lines = words(ic11("run a.c --trace --profile --set d0.Setting=4", {"a.c": source}).out)
    assert any("l r0 d0 Setting r0 = 4 a.c:5: show(d0.Setting);" in line for line in lines)
    assert "1 50.0% a.c:2 d1.Setting = x;" in lines
    assert "1 50.0% show" in lines


def test_printf_and_assert(ic11):
    source = """void main(void) {
        for (int i = 0;; i++) { printf("%s is ", "i"); printf("%d\\n", i); assert(i < d0.Setting); yield(); }
    }"""
    status, out, err = ic11("run a.c --set d0.Setting=2", {"a.c": source})
    assert (status, words(out)[:3]) == (1, ["tick 1 i is 0", "tick 2 i is 1", "tick 3 i is 2"])
    assert "AssertionFailed: i < d0.Setting" in err and "a.c:2" in err
    assert "after 3 ticks" in out


def test_a_program_over_the_limits_runs_with_a_warning(ic11):
    source = "void main(void) { d0.Setting = 1; d1.Setting = 2; d2.Setting = 3; }"
    status, out, err = ic11("run a.c --max-lines 2", {"a.c": source})
    assert status == 0
    assert "pin2.Setting = 3" in out and "warning: this runs here, but not in the game" in err


def test_a_name_cannot_be_printed_but_its_hash_can(ic11):
    program = 'const char *rooms[] = {"Main Hall"}; void main(void) { printf(%s); }'
    status, _, err = ic11("run a.c", {"a.c": program % '"%s", rooms[0]'})
    assert status == 1
    assert "print 'hash(...)' of it with '%d'" in err
    assert "-1568816930" in ic11("run a.c", {"a.c": program % '"%d", hash(rooms[0])'})[1]
