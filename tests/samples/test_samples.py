"""The samples pass their scenarios, and the scenarios notice a broken program."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from ic11.cli import main

ROOT = Path(__file__).parents[2]
SAMPLES = ROOT / "samples"
RELEASED = Path(__file__).parent / "format1"
PROGRAMS = sorted(path.stem for path in SAMPLES.glob("*.c"))
SHARED_SCENARIOS = {"backup_generator": "backup_power", "battery_monitor": "backup_power"}

BREAKAGES = [
    ("air_alarm", "rising_edge(&was_pressed, button.Activate)", "button.Activate"),
    ("air_alarm", " || !problem", ""),
    ("air_alarm", "pressure * sensor.RatioPollutant", "sensor.RatioPollutant"),
    ("airlock", "door.Open = false;", ""),
    ("airlock", "sleep(1);", ""),
    ("airlock", "while (!button.Activate) yield();", ""),
    ("airlock", "while (sensor.Pressure > empty) yield();", ""),
    ("airlock", "sensor.Pressure < full && vent.PressureOutput > empty", "false"),
    ("airlock", " && vent.PressureOutput > empty", ""),
    ("airlock", "yield(); // A switch", "// A switch"),
    ("airlocks", "DOOR(end).Open = false;", ""),
    ("airlocks", "sleep(1.5);", ""),
    ("airlocks", "do yield(); while (!(PRESSURE(end) < 0.1));", ""),
    ("airlocks", " && --patience", ""),
    ("airlocks", "i < countof(airlocks)", "i < countof(airlocks) - 1"),
    ("backup_generator", "charge > high", "charge > 2 * high"),
    ("backup_generator", "charge > high", "charge > low"),
    ("battery_monitor", "Channel0", "Channel1"),
    ("filtration", "max(unit.PressureOutput, unit.PressureOutput2)", "unit.PressureOutput"),
    ("filtration", "if (connected(warning_light))", ""),
    ("filtration", " + unit.slot[1].Quantity", ""),
    ("furnace", "furnace.slot[0].Occupied || ", ""),
    ("furnace", "furnace.Activate = smelting;", ""),
    ("furnace", "pressure < alloy->least_pressure || ", ""),
    ("furnace", "furnace.RecipeHash == alloy->ingot", "furnace.RecipeHash != 0"),
    ("furnace", "smelting && too_full", "false"),
    ("gas_mixer", "correction = 8", "correction = 0"),
    ("gas_mixer", " && measured", ""),
    ("gas_mixer", " && measured", ""),
    ("gas_mixer", "min(oxygen", "max(oxygen"),
    ("greenhouse", 'named("StructureWallHeater", ROOM)', 'all("StructureWallHeater")'),
    ("greenhouse", "light_ticks + dark_ticks", "light_ticks"),
    ("greenhouse", "hysteresis_above(cooling", "hysteresis_above(false"),
    ("greenhouse", "Mature) > 0", "Mature) != 0"),
    ("greenhouse", " && average(sensors.Pressure) < 120", ""),
    ("ore_sorter", "sorter.Mode = SORTER_MATCH_ANY;", ""),
    ("ore_sorter", "clear(sorter);", ""),
    ("ore_sorter", "int i = 0", "int i = 1"),
    ("power_manager", "hysteresis_below(generating", "hysteresis_below(false"),
    ("power_manager", "!saving", "true"),
    ("power_manager", "return charge / capacity", "return average(batteries.Ratio)"),
    ("pressure_control", "pressure < 0 ? 0 : ", ""),
    ("pressure_control", "pressure < 0 ? 0 : ", ""),
    ("pressure_control", ".integral = 0.004", ".integral = 0"),
    ("pressure_control", ".proportional = 0.05", ".proportional = 0"),
    ("smelter", "min(recipe->pressure.most, safe_pressure)", "recipe->pressure.most"),
    ("smelter", "i < countof(recipes);", "i < countof(recipes) - 1;"),
    ("solar_tracker", "90 - sensor.Vertical", "sensor.Vertical"),
    ("solar_tracker", "rising_edge(&was_day, is_day)", "is_day"),
    ("stock_keeper", "i <= last_slot", "i < last_slot"),
    ("stock_keeper", "printer.Activate = false;", ""),
    ("stock_keeper", "clear(printer);", ""),
    ("stock_keeper", "waited < patience && ", ""),
    ("thermostat", "heater.On = false", "heater.On = true"),
    ("thermostat", "target - margin", "target - 3 * margin"),
    ("thermostat", "target - margin", "target + margin"),
]


UNOPTIMISED = ["-O0", "--max-lines", "999", "--max-bytes", "99999", "-Wno-long-round"]


@pytest.mark.parametrize("level", [UNOPTIMISED, ["-O2"], ["-Oz"]], ids=lambda flags: flags[0])
def test_the_samples_fit_and_pass_without_a_warning(capsys, level):
    status = main(["test", *level, str(SAMPLES)])
    out, err = capsys.readouterr()
    assert (status, err) == (0, ""), out


@pytest.mark.parametrize(("program", "right", "wrong"), BREAKAGES)
def test_a_broken_sample_fails(samples, capsys, program, right, wrong):
    path = samples / f"{program}.c"
    source = path.read_text(encoding="utf-8")
    assert source.count(right) == 1
    path.write_text(source.replace(right, wrong), encoding="utf-8")
    status = main(
        ["test", *UNOPTIMISED, "--no-verify", str(samples / f"{SHARED_SCENARIOS.get(program, program)}.toml")]
    )
    assert (status, capsys.readouterr().out.split()[0]) == (1, "FAIL")


@pytest.mark.parametrize(
    ("file", "right", "wrong"),
    [
        ("power.c", "status.is_saving = is_low;", ""),
        ("power.c", "status.rooms[i]", "status.rooms[0]"),
        ("heating.c", "status.rooms[i] = room;", ""),
        ("panel.c", "controls.target = from_celsius(dial.Setting);", ""),
        ("outpost.h", "shared(HUB) ", ""),
        ("outpost.h", "shared(network(db, 0)) ", ""),
        ("ic11.toml", 'HUB = "d0"', 'HUB = "db"'),
    ],
)
def test_the_outpost_depends_on_what_it_shares(samples, capsys, file, right, wrong):
    path = samples / "outpost" / file
    source = path.read_text(encoding="utf-8")
    assert source.count(right) == 1
    path.write_text(source.replace(right, wrong), encoding="utf-8")
    status = main(["test", *UNOPTIMISED, "--no-verify", str(path.parent)])
    assert (status, capsys.readouterr().out.split()[0]) == (1, "FAIL")


def test_a_file_of_format_2_passes_unchanged(capsys):
    status = main(["test", str(RELEASED.with_name("format2"))])
    out, err = capsys.readouterr()
    assert (status, err) == (0, ""), out


def test_the_released_samples_pass_their_scenarios_of_format_1(capsys):
    assert main(["test", str(RELEASED)]) == 0, capsys.readouterr().out


@pytest.mark.parametrize(
    ("program", "cause"),
    [
        ("furnace", "ingots.ItemSteelIngot = 0"),
        ("gas_mixer", "tank.RatioOxygen = 0.05"),
        ("pressure_control", "pipe.pressure = 6"),
        ("airlock", "inner_door.Open = 0"),
    ],
)
def test_a_released_sample_that_would_fail_in_the_game_fails_its_new_scenario(samples, capsys, program, cause):
    shutil.copy(RELEASED / f"{program}.c", samples)
    assert main(["test", str(samples / f"{program}.toml")]) == 1
    assert f"actual:   {cause}" in capsys.readouterr().out


def test_the_outpost_builds_without_a_warning(samples):
    assert main(["build", "-Werror", str(samples / "outpost")]) == 0


def test_every_sample_is_broken_on_purpose():
    assert sorted({program for program, _, _ in BREAKAGES}) == PROGRAMS


def test_the_manual_lists_every_sample():
    page = (ROOT / "samples" / "README.md").read_text(encoding="utf-8")
    assert [program for program in PROGRAMS if f"({program}.c)" not in page] == []


def figures_in(cell):
    return [None if figure == "-" else int(figure) for figure in cell.split(" / ")]


def size_benchmark(*scenarios):
    command = [sys.executable, ROOT / "tests" / "benchmarks" / "output_size.py", "--repeats", "1", *scenarios]
    out = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    rows = [[cell.strip() for cell in line.strip("|").split("|")] for line in out.splitlines() if line.startswith("|")]
    return {row[0]: [figures_in(cell) for cell in row[1:]] for row in rows[2:]}


def test_the_size_benchmark_leaves_out_a_level_that_is_too_long():
    figures = size_benchmark(SAMPLES / "smelter.toml", SAMPLES / "thermostat.toml")
    assert [lines is not None for lines in figures["smelter"][0]] == [False, True, True]
    assert figures["Total"] == figures["thermostat"]


def test_the_size_benchmark_counts_each_chip_of_a_scenario():
    figures = size_benchmark(SAMPLES / "backup_power.toml", SAMPLES / "gas_mixer.toml")
    total = figures.pop("Total")
    assert sorted(figures) == ["backup_generator", "battery_monitor", "gas_mixer"]
    assert total[0] == [sum(row[0][level] for row in figures.values()) for level in range(3)]
    # It is one loop without a branch, which runs once in each of the 1500 ticks.
    lines, _, steps, _ = figures["battery_monitor"]
    assert steps[1] == pytest.approx(1500 * lines[1], abs=lines[1])
