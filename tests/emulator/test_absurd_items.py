"""No number that a chip or a user gives an item machine stops the emulator."""

import math
import random

import pytest

from ic11_emulator.errors import SetupError
from ic11_emulator.game.arithmetic import game_hash
from ic11_emulator.machines.items.handler import Handler
from ic11_emulator.machines.registry import MACHINES

HASHES = [game_hash(name) for name in ("ItemIronOre", "ItemIronIngot", "ItemIronSheets", "SeedBag_Potato")]
NUMBERS = [math.nan, math.inf, -math.inf, 1e308, -1e308, 2.0**53, 1e-300, -1, 0, 0.5, 1, 1, 1, 2, 3, 4, 8, 300, *HASHES]
BASE = """rooms.room = {{ gas = {{ air = 9, CarbonDioxide = 1 }} }}
pipes.water = {{ gas = "Water", moles = 100, liquid = true }}
chutes = {{ feed = {{ items = {{ ItemIronIngot = 900, SeedBag_Potato = 40, ItemIronOre = 900 }} }}, out = {{}} }}
[devices]
t = {{ prefab = "StructureHydroponicsTrayData", room = "room", pipe = "water", grow_ticks = 8 }}
m = {{ prefab = "{}", import = "feed", {} }}
"""


@pytest.mark.parametrize("prefab", sorted(name for name, kind in MACHINES.items() if issubclass(kind, Handler)))
def test_it_runs_on(build, prefab):
    base = build(BASE.format(prefab, 'tray = "t"' if "Harvie" in prefab else "item_ticks = 1"))
    choose, machine = random.Random(prefab).choice, base.devices["m"]
    places = [f"m.{name}" for name in sorted(machine.writable)] + ["m.Contents.Iron"]
    places += [f"m.memory[{address}]" for address in range(len(machine.memory[:4]))]
    places += [f"m.slot[{slot}].{name}" for slot in (0, 1, 2) for name in ("Quantity", "OccupantHash", "Occupied")]
    places += [f"t.slot[0].{name}" for name in ("Growth", "Health", "Efficiency", "Mature", "Seeding", "OccupantHash")]
    places += [f"{key}.{name}" for key in "mt" for name in base.devices[key].rules.quantities()]
    for _ in range(600):
        try:
            base[choose(places)] = choose(NUMBERS)
        except SetupError:
            continue
        name, value = choose(sorted(machine.writable)), float(choose(NUMBERS))
        settled = machine.rules.settle(name, value)
        machine.land(name, value if settled is None else settled)
        machine.assign("On", 1.0)
        base.run()
        readings = [machine[name] for name in machine.readable]
        assert all(isinstance(reading, float) for reading in readings)
