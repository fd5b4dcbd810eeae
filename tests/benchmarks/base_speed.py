"""Measure an hour of an emulated base, and of one ten times as large: python tests/benchmarks/base_speed.py

The base has 10 volumes, 30 machines and 5 chips, which run samples. Its copies share one data network. Times are of the
processor and include reading the scenario, but not compiling. A shared machine's speed drifts, so ten hours of the
small base take turns with one of the large, a minute of that at a time. The small one's time is the mean of its ten.
"""

import itertools
import re
import tempfile
import time
import tracemalloc
from functools import cache
from pathlib import Path

from ic11.cli.programs import ProgramLoader
from ic11.options import Options
from ic11_emulator.scenarios.scenario import read_scenario

SAMPLES = (Path(__file__).parents[2] / "samples").as_posix()
HOUR = 7200
SLICE = 120
ON = "set.On = true"

# A # stands for the number of the copy.
TABLES = {
    "rooms": """
hall# = { cells = 8, temperature = 280 }
lock# = { outside = "hall#", convection = 5 }
""",
    "pipes": """
oxygen# = { gas = "Oxygen", pressure = 5000, endless = true }
nitrogen# = { gas = "Nitrogen", pressure = 5000, endless = true }
fuel# = { gas = "fuel", pressure = 1000, endless = true }
air# = { litres = 1000 }
mains# = {}
stale# = { gas = { air = 9, CarbonDioxide = 1 }, pressure = 900 }
""",
    "chutes": "ore# = { items = { ItemIronOre = 5000 } }\ningots# = {}",
    "grids": "plant# = { supply = 6000 }\nbase# = {}",
    "chips": """
heat# = { program = "@/thermostat.c", pins = { d0 = "sensor#", d1 = "heater#" }, power = "base#" }
mix# = { program = "@/gas_mixer.c", pins = { d0 = "mixer#", d1 = "o2_gauge#", d2 = "n2_gauge#", d3 = "air_gauge#" } }
pid# = { program = "@/pressure_control.c", pins = { d0 = "pump#", d1 = "gauge#" }, power = "base#" }
alarm# = { program = "@/air_alarm.c", pins = { d0 = "sensor#", d1 = "display#", d2 = "siren#", d3 = "button#" } }
smelt# = { program = "@/furnace.c", pins = { d0 = "furnace#", d1 = "dial#" }, power = "base#" }
""",
}
MACHINES = {
    "sensor": ("GasSensor", 'room = "hall#"'),
    "heater": ("WallHeater", 'room = "hall#", power = "base#"'),
    "lock_heater": ("WallHeater", f'room = "lock#", power = "base#", {ON}'),
    "cooler": ("WallCooler", f'room = "lock#", pipe = "nitrogen#", power = "base#", {ON}'),
    "door": ("Airlock", 'between = ["hall#", "lock#"], set.Open = true'),
    "mixer": ("GasMixer", 'input = "oxygen#", input2 = "nitrogen#", output = "air#", power = "base#"'),
    "o2_gauge": ("PipeAnalysizer", 'pipe = "oxygen#"'),
    "n2_gauge": ("PipeAnalysizer", 'pipe = "nitrogen#"'),
    "air_gauge": ("PipeAnalysizer", 'pipe = "air#"'),
    "gauge": ("PipeAnalysizer", 'pipe = "mains#"'),
    "tank": ("TankSmall", 'pipe = "air#", room = "hall#"'),
    "pump": ("VolumePump", 'input = "air#", output = "mains#", power = "base#"'),
    "blower": ("ActiveVent", f'room = "hall#", pipe = "mains#", step = 0.5, power = "base#", {ON}'),
    "intake": ("ActiveVent", f'room = "lock#", pipe = "stale#", set.Mode = 1, set.PressureExternal = 95, {ON}'),
    "filter": ("Filtration", f'input = "stale#", output = "oxygen#", output2 = "stale#", set.Mode = 1, {ON}'),
    "conditioner": ("AirConditioner", f'input = "stale#", output = "stale#", output2 = "oxygen#", set.Mode = 1, {ON}'),
    "relief": ("BackPressureRegulator", f'input = "stale#", output = "nitrogen#", set.Setting = 800, {ON}'),
    "regulator": ("PressureRegulator", f'input = "nitrogen#", output = "stale#", set.Setting = 700, {ON}'),
    "valve": ("DigitalValve", 'input = "air#", output = "stale#"'),
    "bleed": ("VolumePump", f'input = "mains#", output = "oxygen#", power = "base#", {ON}'),
    "furnace": ("AdvancedFurnace", 'input = "fuel#", output = "oxygen#", import = "ore#", export = "ingots#"'),
    "dial": ("LogicDial", ""),
    "button": ("LogicButton", ""),
    "display": ("ConsoleLED5", 'power = "base#"'),
    "siren": ("Klaxon", 'power = "base#"'),
    "battery": ("Battery", f'input = "plant#", output = "base#", ratio = 0.5, room = "hall#", {ON}'),
    "generator": ("SolidFuelGenerator", f'power = "plant#", {ON}'),
    "panel": ("SolarPanel", 'power = "plant#"'),
    "flat_panel": ("SolarPanelFlat", 'power = "plant#"'),
    "light": ("WallLight", f'power = "base#", {ON}'),
}


def scenario_text(copies):
    devices = (
        f'{key}# = {{ prefab = "Structure{prefab}"{", " * bool(keys)}{keys} }}'
        for key, (prefab, keys) in MACHINES.items()
    )
    tables = TABLES | {"devices": "\n".join(devices)}
    lines = ["format = 2", "sun = {}"]
    for heading, entries in tables.items():
        lines += [f"[{heading}]", *(re.sub("#", f"_{copy}", entries) for copy in range(copies))]
    return "\n".join(lines).replace("@", SAMPLES)


@cache
def loader():
    return ProgramLoader(Options(), exact=True)


def run(path, ticks):
    """Yields the seconds of each slice."""
    start = time.process_time()
    base = read_scenario(path, loader()).base
    while base.ticks < ticks:
        base.run(min(SLICE, ticks))
        yield time.process_time() - start
        start = time.process_time()
    assert not base.site.bursts and all(host.chip.state == "running" and not host.pauses for host in base.hosts)


def main():
    with tempfile.TemporaryDirectory() as folder:
        paths = {copies: Path(folder, f"{copies}.toml") for copies in (1, 10)}
        for copies, path in paths.items():
            path.write_text(scenario_text(copies), encoding="utf-8")
            sum(run(path, 1))
        small = itertools.chain.from_iterable(run(paths[1], HOUR) for _ in range(10))
        seconds = dict.fromkeys(paths, 0.0)
        for large in run(paths[10], HOUR):
            seconds[10] += large
            seconds[1] += sum(itertools.islice(small, 10)) / 10
        for copies, path in paths.items():
            tracemalloc.start()
            running = run(path, HOUR)
            next(running)
            held = tracemalloc.get_traced_memory()[0]
            tracemalloc.stop()
            size = f"{10 * copies} volumes, {len(MACHINES) * copies} machines, {5 * copies} chips"
            print(f"{size}: an hour in {seconds[copies]:.2f} s; {held / 1e6:.1f} MB held after a minute")
    print(f"ten times the base takes {seconds[10] / seconds[1]:.1f} times as long")


if __name__ == "__main__":
    main()
