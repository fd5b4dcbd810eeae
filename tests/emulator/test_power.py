"""Grids, and what feeds them."""

import math

import pytest
from pytest import approx

ON = "set = { On = true }"


def ran(base, ticks=1):
    base.run(ticks)
    return base


def station(ratio, supply=0, load=0, keys=ON, more=""):
    return f"""
[grids]
plant = {{ supply = {supply} }}
base = {{ load = {load} }}
{more}
[devices]
it = {{ prefab = "StructureBattery", input = "plant", output = "base", ratio = {ratio}, {keys} }}
lamp = {{ prefab = "StructureWallLight", power = "base", {ON} }}
"""


def test_a_battery_takes_all_that_is_offered_and_gives_what_is_asked(build):
    base = ran(build(station(0.5, supply=9000, load=4000)), 10)
    assert base["it.Charge"] == approx(1_800_000 + 10 * (9000 - 4000 - 50 - 10))
    assert (base["it.PowerPotential"], base["it.PowerActual"], base["lamp.Power"]) == (9000, 4050, 1)


def test_a_battery_that_is_off_neither_charges_nor_supplies(build):
    base = ran(build(station(0.5, supply=9000, keys="set.On = false")))
    assert (base["it.Charge"], base["it.Power"], base["lamp.Power"]) == (approx(1_799_990), 1, 0)


def test_a_battery_with_one_grid_on_both_sides_is_in_error(build):
    base = ran(build(station(0.5).replace('input = "plant"', 'input = "base"')))
    assert (base["it.Error"], base["lamp.Power"]) == (1, 0)


def test_a_flat_battery_stops_everything(build):
    base = build(station(0.001, load=1000))
    assert [ran(base)["lamp.Power"] for _ in range(5)] == [1, 1, 1, 0, 0]
    assert (base["it.Charge"], base["it.Power"], base["it.Mode"]) == (0, 0, 0)


def test_a_charging_battery_starves_the_grid_before_it(build):
    base = ran(build(station(0.5, supply=9000).replace('power = "base"', 'power = "plant"')))
    assert base["lamp.Power"] == 0


@pytest.mark.parametrize(
    ("ratio", "mode"), [(0, 0), (0.01, 1), (0.1, 2), (0.25, 3), (0.49, 3), (0.5, 4), (0.75, 5), (0.998, 5), (1, 6)]
)
def test_a_battery_s_mode(build, ratio, mode):
    assert build(station(ratio))["it.Mode"] == mode
    assert build(f'[devices]\nit = {{ prefab = "StructureBattery", set.Ratio = {ratio} }}')["it.Mode"] == mode


def test_a_battery_s_mode_is_a_tick_late(build):
    base = build(station(0.5, load=1000))
    assert [ran(base)["it.Mode"] for _ in range(2)] == [4, 3]


@pytest.mark.parametrize(
    ("air", "loss", "heat"),
    [("", 10, 10), ("pressure = 6", 50, 0), (f"temperature = {273.15 / 2}", 25, 25), ("temperature = 260", 10, 10)],
)
def test_a_battery_leaks(build, air, loss, heat):
    base = build(station(1, keys='room = "room"', more=f"[rooms]\nroom = {{ {air} }}"))
    before = base["room.energy"]
    assert (3_600_000 - ran(base)["it.Charge"], base["room.energy"] - before) == approx((loss, heat))


def test_a_chip_pauses_while_its_grid_is_short(build):
    base = build(
        '[grids]\ngrid = { supply = 60 }\n[chips.chip]\nprogram = "chip.ic10"\npower = "grid"',
        "add r0 r0 1\nyield\nj 0",
    )
    base.run(3)
    base["grid.load"] = 10
    assert (ran(base, 3)["r0"], base["grid.required"]) == (3, 60)


@pytest.mark.parametrize(("setting", "on", "lit"), [(100, "true", 1), (50, "true", 0), (100, "false", 0)])
def test_a_transformer_limits_what_is_behind_it(build, setting, on, lit):
    text = station(0.5, more="spur = {}").replace('power = "base"', 'power = "spur"')
    keys = f'input = "base", output = "spur", set = {{ On = {on}, Setting = {setting} }}'
    base = ran(build(text + f'trafo = {{ prefab = "StructureTransformer", {keys} }}'), 3)
    assert (base["lamp.Power"], base["it.PowerActual"]) == (lit, 50 * (on == "true"))


GENERATOR = f"""
[rooms]
shed = {{}}
[chutes]
fuel = {{ items = {{ ItemCoalOre = 2 }} }}
[grids]
grid = {{}}
[devices]
it = {{ prefab = "StructureSolidFuelGenerator", power = "grid", import = "fuel", room = "shed", {ON} }}
"""


def test_a_generator_burns_its_fuel_whatever_the_demand(build):
    base = build(GENERATOR)
    assert sum(ran(base)["grid.potential"] for _ in range(60)) == 2 * 20 * 20_000
    assert (base["it.PowerGeneration"], base["shed.CarbonDioxide"], base["it.slot[0].Occupied"]) == (0, 20, 0)


def test_a_generator_that_is_off_keeps_its_fire(build):
    base = build(GENERATOR)
    given = sum(ran(base)["grid.potential"] for _ in range(10))
    base["it.On"] = 0
    assert ran(base, 100)["grid.potential"] == 0
    base["it.On"] = 1
    assert given + sum(ran(base)["grid.potential"] for _ in range(60)) == 2 * 20 * 20_000


def test_a_generator_cannot_burn_iron(build):
    assert ran(build(GENERATOR.replace("Coal", "Iron")), 5)["it.PowerGeneration"] == 0


def sunlit(prefab, sun="time = 0.25", keys=""):
    return f'pins.d0 = "it"\n[sun]\n{sun}\n[grids]\ngrid = {{}}\n[devices.it]\nprefab = "Structure{prefab}"\n{keys}'


def test_the_daylight_sensor(build):
    base = build(sunlit("DaylightSensor", "day = 8\ntilt = 30\nweather = 0.5", "facing = 90"))
    names = ("Horizontal", "Vertical", "SolarAngle", "Activate", "SolarIrradiance")
    assert [ran(base, 2)["it.Horizontal"], *(base[f"it.{name}"] for name in names[1:])] == approx([90, 30, 30, 1, 250])
    base["it.Mode"] = 1
    base.run(4)
    assert [base[f"it.{name}"] for name in names] == approx([-90, 150, 90, 0, 0])


def test_a_panel_turns_the_short_way_and_tilts_to_its_stop(build):
    base = build(sunlit("SolarPanel"), "s d0 Horizontal -116.6\ns d0 Vertical 0")
    assert (ran(base, 2)["it.Horizontal"], base["it.Vertical"]) == (355.5, 86)
    assert (ran(base, 30)["it.Horizontal"], base["it.Vertical"]) == approx((243.4, 15))


def test_a_panel_ignores_nan(build):
    base = ran(build(sunlit("SolarPanel"), "div r0 0 0\ns d0 Horizontal r0\ns d0 Vertical r0"), 5)
    assert (base["it.Horizontal"], base["it.Vertical"]) == (0, 90)


@pytest.mark.parametrize(("error", "ratio"), [(0, 1), (5, 0.913), (60, 0), (75, 0)])
def test_an_error_in_aim_costs_power(build, error, ratio):
    base = build(sunlit("SolarPanel", "time = 0.25\nday = 1e9", f'power = "grid"\nset.Vertical = {90 - error}'))
    assert (ran(base)["it.Ratio"], base["grid.potential"] / 500) == approx((ratio, ratio), abs=0.001)


@pytest.mark.parametrize(
    ("sun", "watts"),
    [("irradiance = 700", 700), ("irradiance = 1400", 1400 / math.log(2.8, 1.4)), ("weather = 0.2", 100)],
)
def test_a_panel_s_maximum(build, sun, watts):
    assert build(sunlit("SolarPanel", sun))["it.Maximum"] == approx(watts)


def test_a_flat_panel_gives_nothing_at_night_and_cannot_be_aimed(build):
    base = build(sunlit("SolarPanelFlat", "day = 200"), "s d0 Vertical 15")
    assert (ran(base, 50)["it.Charge"], ran(base, 100)["it.Charge"]) == (approx(500, abs=0.001), 0)
