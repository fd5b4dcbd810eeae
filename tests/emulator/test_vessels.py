"""Liquids in pipes and tanks, and spaces that are endless."""

import pytest
from pytest import approx

from ic11_emulator.errors import SetupError
from ic11_emulator.game.tables import prefab_named
from ic11_emulator.machines.registry import MACHINES

WATER = 0.018
PIPES = """
pipes.gas = {}
pipes.wet = { liquid = true }
pipes.well = { gas = "Water", moles = 5000, liquid = true, endless = true }
rooms.room = {}
"""


def device(prefab, keys):
    return f'devices.it = {{ prefab = "Structure{prefab}", {keys} }}\n'


def test_every_machine_is_in_the_table_of_prefabs():
    """One that is not would accept every property."""
    assert all(map(prefab_named, MACHINES))


@pytest.mark.parametrize(("litres", "pressure"), [(99.8, 0), (99.95, 19_990), (100.1, 1_013_250), (1000, 1_013_250)])
def test_liquid_that_fills_a_pipe_presses_on_it(build, litres, pressure):
    base = build(PIPES)
    base["wet.Water"] = litres / WATER
    base.run()
    assert base["wet.pressure"] == approx(pressure)
    assert ["full of liquid" in burst.cause for burst in base.site.bursts.values()] == [True] * bool(pressure)


@pytest.mark.parametrize(("litres", "bursts"), [(1.9, False), (2.1, True)])
def test_a_gas_pipe_stands_little_liquid(build, litres, bursts):
    base = build(f'pipes.a = {{ gas = "Water", moles = {litres / WATER} }}')
    base.run()
    assert bool(base.site.bursts) == bursts


@pytest.mark.parametrize("space", ["pipes.a = { liquid = true,", 'devices.a = { prefab = "StructureLiquidTankSmall",'])
def test_a_space_cannot_start_with_more_liquid_than_fits(build, space):
    with pytest.raises(SetupError, match="that is 9,000 L of liquid, and a holds only"):
        build(space + ' gas = "Water", moles = 500000 }')


@pytest.mark.parametrize("prefab", ["LiquidVolumePump", "LiquidTurboVolumePump"])
def test_a_liquid_pump_moves_litres_of_liquid_until_the_pipe_bursts(build, prefab):
    base = build(PIPES + device(prefab, 'input = "well", output = "wet", set = { On = true, Setting = 8 }'))
    base.run(12)
    assert base["wet.VolumeOfLiquid"] == approx(96) and not base.site.bursts
    base.run()
    assert list(base.site.bursts) == ["wet"]


def test_a_liquid_pump_lets_gas_run_downhill(build):
    pipes = "pipes.a = { pressure = 100, liquid = true }\npipes.b = { liquid = true, litres = 300 }\n"
    base = build(pipes + device("LiquidVolumePump", 'input = "a", output = "b", set.On = true'))
    base.run()
    assert (base["a.pressure"], base["b.pressure"]) == approx((25, 25))


@pytest.mark.parametrize(
    ("prefab", "keys", "port", "kind"),
    [
        ("GasMixer", 'input = "gas", input2 = "wet", output = "gas"', "input2", "gas"),
        ("ActiveVent", 'room = "room", pipe = "wet"', "pipe", "gas"),
        ("VolumePump", 'input = "well", output = "wet"', "input", "gas"),
        ("TankBig", 'pipe = "wet"', "pipe", "gas"),
        ("HydroponicsTrayData", 'room = "room", pipe = "gas"', "pipe", "liquid"),
        ("Furnace", 'input = "gas", output2 = "gas"', "output2", "liquid"),
        ("WaterDigitalValve", 'input = "wet", output = "gas"', "output", "liquid"),
        ("LiquidPipeAnalyzer", 'pipe = "gas"', "pipe", "liquid"),
    ],
)
def test_a_port_takes_one_kind_of_pipe(build, prefab, keys, port, kind):
    with pytest.raises(SetupError, match=f"the '{port}' of a Structure{prefab} takes a {kind} pipe"):
        build(PIPES + device(prefab, keys))


def test_a_liquid_tank_has_a_liquid_pipes_rating(build):
    base = build(device("LiquidTankBig", "pressure = 6100"))
    base.run()
    assert base["it.Volume"] == 50_000 and list(base.site.bursts) == ["it"]


@pytest.mark.parametrize("litres", [1, 100, 1e6])
def test_an_endless_pipe_gives_any_amount_whatever_its_size(build, litres):
    base = build(
        f"pipes.a = {{ pressure = 100, litres = {litres}, endless = true }}\n"
        'pipes.b = { litres = 50000 }\nrooms.room = { gas = "vacuum" }\n'
        + device("ActiveVent", 'room = "room", pipe = "a", set.On = true')
        + 'devices.valve = { prefab = "StructureDigitalValve", input = "a", output = "b", set.On = true }'
    )
    base.run()
    assert (base["room.moles"], base["b.pressure"]) == approx((32.82, 100), abs=0.01)
    assert (base["a.pressure"], base["a.Volume"], base["a.moles"]) == approx((100, litres, 0.04103 * litres), rel=1e-4)


def test_an_endless_pipe_takes_any_amount(build):
    base = build(
        "pipes.a = { litres = 1, endless = true }\nrooms.room = {}\n"
        + device("ActiveVent", 'room = "room", pipe = "a", set = { On = true, Mode = 1, PressureInternal = 10 }')
    )
    before = base["room.moles"]
    base.run()
    assert before - base["room.moles"] == approx(32.82, abs=0.01)


def test_an_endless_pipe_is_set_and_read_by_its_stated_size(build):
    base = build(PIPES)
    base["well.Nitrogen"] = 2
    assert [base[f"well.{name}"] for name in ("Nitrogen", "moles", "VolumeOfLiquid")] == approx([2, 5002, 90])


def test_a_conditioner_that_empties_its_own_waste_pipe_loses_no_heat(build):
    base = build(
        "pipes.a = { pressure = 200, temperature = 350, litres = 10 }\npipes.b = {}\n"
        + device("AirConditioner", 'input = "a", output = "b", output2 = "a", set = { On = true, Mode = 1 }')
    )
    before = base["a.energy"]
    base.run()
    assert base["a.energy"] + base["b.energy"] == approx(before)


def test_an_advanced_furnace_smelts_without_power(build):
    """Only its pumps test `On`."""
    base = build(
        "chutes.ore.items.ItemIronOre = 10\nchutes.out = {}\n"
        + device("AdvancedFurnace", 'import = "ore", export = "out", pressure = 5000, temperature = 1500')
    )
    base.run(5)
    base["it.Open"] = 1
    base.run(5)
    assert (base["it.Power"], base["out.ItemIronIngot"]) == (0, 10)
