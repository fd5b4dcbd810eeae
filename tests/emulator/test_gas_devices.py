"""Each gas device against the game's formula, worked out here from the figures."""

import math

import pytest
from pytest import approx

from ic11_emulator import SetupError

R = 8.3144
ROOM = 293.15


def n(pressure, litres, kelvin=ROOM):
    return pressure * litres / (R * kelvin)


def device(prefab, keys, **values):
    settings = ", ".join(f"{name} = {value}" for name, value in {"On": "true", **values}.items() if value is not None)
    return f'[devices]\nit = {{ prefab = "Structure{prefab}", {keys}, set = {{ {settings} }} }}\n'


def in_line(prefab, a, b, extra="", c="", **values):
    pipes = f"[pipes]\na = {{ {a} }}\nb = {{ {b} }}\nc = {{ {c} }}\n"
    return pipes + device(prefab, f'input = "a", output = "b"{extra}', **values)


def on_wall(prefab, room="", pipe=None, **values):
    keys = 'room = "room"' + ("" if pipe is None else ', pipe = "pipe"')
    return f"[rooms]\nroom = {{ {room} }}\n[pipes]\npipe = {{ {pipe or ''} }}\n" + device(prefab, keys, **values)


def ran(base, ticks=1):
    base.run(ticks)
    return base


def test_a_heater_gives_a_cell_of_air_0_145_kelvin_a_tick(build):
    base = build(on_wall("WallHeater"))
    assert base["room.moles"] == approx(333, abs=0.5)
    assert ran(base)["room.temperature"] - ROOM == approx(0.145, abs=0.0005)
    assert base["it.RequiredPower"] == 1010


@pytest.mark.parametrize("room", ["pressure = 6.2", "temperature = 2600", 'gas = "vacuum"'])
def test_a_heater_stops(build, room):
    base = build(on_wall("WallHeater", room))
    before = base["room.energy"]
    assert (ran(base)["room.energy"], base["it.RequiredPower"]) == (before, 10)


def test_a_heater_lights_fuel_in_its_room(build):
    base = ran(build(on_wall("WallHeater", "gas = { air = 9, Methane = 1 }")), 3)
    assert base["room.burning"] == 1 and base["room.temperature"] > 500


@pytest.mark.parametrize("cells", [1, 20])
@pytest.mark.parametrize(("mode", "room", "sign"), [(0, "pressure = 50", -1), (1, "", 1)])
def test_a_vent_moves_33_moles_a_tick(build, cells, mode, room, sign):
    room = ", ".join(filter(None, [room, f"cells = {cells}"]))
    base = build(on_wall("ActiveVent", room, 'pressure = "5 MPa"', Mode=mode))
    before = base["pipe.moles"]
    assert (ran(base)["pipe.moles"] - before) * sign == approx(33, abs=0.2)
    assert base["it.PressureOutput"] == base["pipe.pressure"]


@pytest.mark.parametrize(
    ("values", "place", "pressure"),
    [
        ({}, "room", 101.325),
        ({"PressureExternal": 70}, "room", 70),
        ({"PressureExternal": 0}, "room", 50),
        ({"PressureInternal": 4000}, "pipe", 4000),
        ({"Mode": 1}, "room", 0),
        ({"PressureExternal": 20, "Mode": 1}, "room", 20),
        ({"Mode": 1, "PressureInternal": 6000}, "pipe", 6000),
        ({"PressureExternal": "nan"}, "room", 50),
    ],
)
def test_a_vent_stops_at_its_limits(build, values, place, pressure):
    base = ran(build(on_wall("ActiveVent", "pressure = 50", "pressure = 5000", **values)), 30)
    assert base[f"{place}.pressure"] == approx(pressure, abs=1e-6)


def test_a_vent_gives_only_what_its_pipe_holds(build):
    base = ran(build(on_wall("ActiveVent", 'gas = "vacuum"', "pressure = 800")), 30)
    assert (base["room.pressure"], base["pipe.moles"]) == approx((10, 0))


@pytest.mark.parametrize(("pause", "pressure"), [("", 0), ("yield\n", 50)])
def test_a_limit_written_in_the_tick_of_a_mode_is_lost(build, pause, pressure):
    program = f"s d0 Mode 1\n{pause}s d0 PressureExternal 50\ns d0 On 1"
    base = build('pins.d0 = "it"\n' + on_wall("ActiveVent", "", "", On="false"), program)
    assert ran(base, 30)["room.pressure"] == approx(pressure, abs=1e-6)


def test_a_passive_vent_pools_its_pipe_with_a_cell(build):
    base = ran(build(on_wall("PassiveVent", 'gas = "vacuum"', "pressure = 810", On=None)))
    assert (base["room.pressure"], base["pipe.pressure"]) == approx((10, 10))


def doorway(second):
    keys = 'between = ["a", "b"]'
    return f"[rooms]\na = {{}}\nb = {{ {second} }}\n" + device("Airlock", keys)


def test_an_open_door_levels_two_cells(build):
    base = ran(build(doorway('gas = "vacuum"')), 3)
    assert base["b.pressure"] == 0
    base["it.Open"] = 1
    assert (ran(base)["a.pressure"], base["b.pressure"]) == approx((101.325 / 2,) * 2)


@pytest.mark.parametrize(("second", "pressure"), [("cells = 3", 101.325 / 4), ("endless = true", 0)])
def test_rooms_come_level_through_a_door(build, second, pressure):
    base = build(doorway(f'gas = "vacuum", {second}'))
    base["it.Open"] = 1
    assert (ran(base, 3000)["a.pressure"], base["b.pressure"]) == approx((pressure, pressure))


def test_fire_passes_through_a_door(build):
    base = build(doorway('gas = "fuel"'))
    base["it.Open"] = base["a.burning"] = 1
    assert ran(base)["b.CarbonDioxide"] > 10


def test_a_valve_pools_its_pipes_while_it_is_on(build):
    base = build(in_line("DigitalValve", 'gas = "Oxygen", pressure = 400', "litres = 300", On="false"))
    assert ran(base)["b.pressure"] == 0
    base["it.On"] = 1
    assert (ran(base)["a.pressure"], base["b.pressure"], base["b.RatioOxygen"]) == approx((100, 100, 1))


def test_a_pump_moves_litres_against_any_pressure(build):
    base = ran(build(in_line("VolumePump", "pressure = 100", "pressure = 9000", Setting=4)))
    assert (base["a.pressure"], base["b.pressure"], base["b.temperature"]) == approx((96, 9004, ROOM))
    assert base["it.RequiredPower"] == approx(80)


def test_a_pump_with_nan_for_a_setting_moves_nothing(build):
    assert ran(build(in_line("VolumePump", "pressure = 100", "", Setting="nan")))["a.pressure"] == approx(100)


def test_a_turbo_pump_can_run_backwards(build):
    base = ran(build(in_line("TurboVolumePump", "", "pressure = 100", Setting=50, Mode=1)))
    assert (base["a.pressure"], base["it.RequiredPower"]) == approx((50, 500))


@pytest.mark.parametrize(
    ("prefab", "inlet", "outlet", "setting", "moles"),
    [
        ("PressureRegulator", 100, 500, 900, n(101.325, 10)),
        ("PressureRegulator", 8000, 0, 5000, 8000 / (4 * R * ROOM * (2 / 100))),
        ("PressureRegulator", 8000, 90, 100, n(10, 100)),
        ("PressureRegulator", 0, 500, 100, 0),
        ("BackPressureRegulator", 110, 0, 100, n(10, 100)),
        ("BackPressureRegulator", 500, 9000, 100, n(101.325, 10)),
        ("BackPressureRegulator", 90, 0, 100, 0),
    ],
)
def test_a_regulator_s_portion(build, prefab, inlet, outlet, setting, moles):
    base = build(in_line(prefab, f"pressure = {inlet}", f"pressure = {outlet}", Setting=setting))
    assert ran(base)["b.moles"] - n(outlet, 100) == approx(moles, abs=1e-9)


def mixer(oxygen, nitrogen, outlet="", setting=25):
    nitrogen = f'gas = "Nitrogen", {nitrogen}'
    return in_line("GasMixer", f'gas = "Oxygen", {oxygen}', outlet, ', input2 = "c"', nitrogen, Setting=setting)


def test_a_mixer_keeps_its_ratio_uphill(build):
    base = ran(build(mixer("pressure = 500", "pressure = 500", 'gas = "Helium", pressure = 9000')))
    assert (base["b.Oxygen"], base["b.Nitrogen"]) == approx((n(101.325 / 4, 10), n(101.325 * 3 / 4, 10)))


def test_a_mixer_is_faster_downhill(build):
    base = ran(build(mixer("pressure = 5000", "pressure = 5000")))
    most = 5000 / (5 * R * ROOM * (2 / 100))
    assert (base["b.Oxygen"], base["b.Nitrogen"]) == approx((most / 3, most))


def test_a_mixer_takes_more_of_a_colder_gas(build):
    base = ran(build(mixer("pressure = 500, temperature = 150", "pressure = 500, temperature = 300", setting=50)))
    assert base["b.RatioOxygen"] == approx(2 / 3)


@pytest.mark.parametrize(("setting", "runs"), [(25, False), (0, True), ("nan", False)])
def test_an_empty_inlet_stops_a_mixer_that_needs_it(build, setting, runs):
    assert (ran(build(mixer("pressure = 0", "pressure = 500", setting=setting)))["b.moles"] > 0) == runs


def filtration(inlet, items='0 = "ItemGasFilterOxygen"', outlets="", **values):
    extra = f', output2 = "c", items = {{ {items} }}'
    return in_line("Filtration", inlet, outlets, extra, outlets, **{"Mode": 1, **values})


def test_filtration_splits_its_portion(build):
    base = ran(build(filtration("pressure = 6000")))
    portion = n(1000 + (20_265 - 1000) * 6000 / 60_795, 10)
    assert (base["b.moles"], base["b.RatioOxygen"]) == approx((0.21 * portion, 1))
    assert (base["c.moles"], base["it.RatioNitrogenOutput2"]) == approx((0.79 * portion, 1))
    assert (base["it.slot[0].FilterType"], base["it.RequiredPower"]) == (1, 110)


@pytest.mark.parametrize(("keys", "passed"), [({"Mode": 0}, False), ({"items": ""}, True)])
def test_filtration_that_catches_nothing(build, keys, passed):
    base = ran(build(filtration("pressure = 6000", **keys)))
    assert (base["b.moles"], base["c.moles"] > 0) == (0, passed)


def test_filtration_takes_the_whole_of_a_trace(build):
    base = ran(build(filtration("gas = { Oxygen = 1, Nitrogen = 2000 }, pressure = 9000")))
    assert base["a.Oxygen"] == 0 < base["a.Nitrogen"]


@pytest.mark.parametrize(("size", "ticks"), [("", 145), ("M", 721)])
def test_a_filter_wears_out(build, size, ticks):
    text = filtration("pressure = 500, endless = true", f'1 = "ItemGasFilterOxygen{size}"', "endless = true")
    base = build(text)
    assert ran(base, ticks - 1)["it.slot[1].Quantity"] == 100
    assert ran(base)["it.slot[1].Quantity"] == 99


def conditioner(kelvin, waste=ROOM, waste_pressure=500):
    waste = f"pressure = {waste_pressure}, temperature = {waste}"
    inlet = f'gas = "Nitrogen", pressure = 1000, temperature = {kelvin}'
    return in_line("AirConditioner", inlet, "", ', output2 = "c"', waste, Mode=1)


@pytest.mark.parametrize(
    ("kelvin", "waste", "waste_pressure", "joules"),
    [
        (320, 320, 500, -14_000),
        (250, 250, 500, 14_000),
        (320, 370, 500, -14_000 * 0.55),
        (320, 320, 101.325 * 0.6, -14_000 * 0.5),
        (600, 600, 500, -14_000 * 0.5),
    ],
)
def test_an_air_conditioner_moves_heat(build, kelvin, waste, waste_pressure, joules):
    base = build(conditioner(kelvin, waste, waste_pressure))
    before, portion = base["c.energy"], n(750, 100, kelvin)
    assert ran(base)["b.temperature"] == approx(kelvin + joules / (portion * 20.6))
    assert (before - base["c.energy"], base["it.RequiredPower"]) == approx((joules, 355))


def test_an_air_conditioner_moves_no_gas_near_its_goal(build):
    base = ran(build(conditioner(294)))
    assert (base["b.moles"], base["it.Setting"]) == (0, approx(ROOM))


@pytest.mark.parametrize(("room", "pipe", "joules"), [(100, 100, 1000), (6, 100, 0), (100, 6, 0)])
def test_a_cooler_needs_gas_on_both_sides(build, room, pipe, joules):
    base = build(on_wall("WallCooler", f"pressure = {room}", f"pressure = {pipe}"))
    before = base["room.energy"], base["pipe.energy"]
    base.run()
    assert (before[0] - base["room.energy"], base["pipe.energy"] - before[1]) == approx((joules, joules))
    assert base["it.Error"] == (not joules)


def test_an_analyzer_reads_its_pipe_only_while_it_works(build):
    base = build('[pipes]\npipe = { gas = "fuel", pressure = 300 }\n' + device("PipeAnalysizer", 'pipe = "pipe"'))
    names = ["Pressure", "Temperature", "TotalMoles", "Volume", "RatioMethane", "Combustion"]
    assert [base[f"it.{name}"] for name in names] == approx([300, ROOM, n(300, 100), 100, 2 / 3, 0])
    for name in ("On", "Power"):
        base["it.On"] = 1
        base[f"it.{name}"] = 0
        assert [base[f"it.{name}"] for name in names] == [-1] * 5 + [0]


def test_a_sensor_reads_zeros_in_a_vacuum(build):
    base = build(on_wall("GasSensor", 'gas = "vacuum"', On=None))
    assert [base[f"it.{name}"] for name in ("Pressure", "Temperature", "RatioOxygen")] == [0, 0, 0]
    base["room.pressure"] = 80
    assert (base["it.Pressure"], base["it.RatioOxygen"]) == approx((80, 0.21))


def test_a_tank_shares_with_its_pipe(build):
    text = "[pipes]\npipe = {}\n" + device("TankSmall", 'pipe = "pipe", pressure = 6100', On=None)
    base = ran(build(text))
    assert (base["it.Pressure"], base["it.PressureOutput"], base["it.Volume"]) == approx((6000, 6000, 6000))


@pytest.mark.parametrize(("outside", "contact"), [(200, 1), (101.325 / 4, 0.25), (0, 0)])
def test_heat_passes_through_a_wall(build, outside, contact):
    room = f"[rooms]\nroom = {{ pressure = {outside}, temperature = 200, endless = true }}\n"
    base = build(room + device("TankSmall", 'room = "room", pressure = 500, temperature = 300', On=None))
    before = base["it.energy"]
    assert before - ran(base)["it.energy"] == approx(100 * 0.149 * contact * 100 * 0.5)


def test_a_wall_never_overshoots(build):
    base = ran(build('[rooms]\na = { outside = "b", convection = 1e6, temperature = 300 }\nb = { temperature = 200 }'))
    assert base["a.temperature"] == approx(base["b.temperature"]) == approx(240)


def test_liquid_takes_up_room_and_has_no_pressure(build):
    base = build("[pipes]\npipe = { pressure = 100 }")
    base["pipe.Water"] = 50 / 0.018
    assert (base["pipe.pressure"], base["pipe.VolumeOfLiquid"]) == approx((200, 50))


@pytest.mark.parametrize(
    ("keys", "bursts"),
    [
        ("pressure = 60_700", False),
        ("pressure = 60_800", True),
        ('pressure = 60_800, room = "room"', False),
        ("pressure = 6100, liquid = true", True),
    ],
)
def test_a_pipe_bursts_past_its_rating(build, keys, bursts):
    assert list(ran(build(f"[rooms]\nroom = {{}}\n[pipes]\npipe = {{ {keys} }}")).site.bursts) == ["pipe"] * bursts


def test_a_missing_pipe_is_an_error_of_the_device(build):
    base = ran(build("[pipes]\na = { pressure = 100 }\n" + device("VolumePump", 'input = "a"')))
    assert (base["it.Error"], base["a.pressure"]) == (1, approx(100))


def test_what_follows_from_other_values_cannot_be_set(build):
    base = build("[rooms]\nroom = {}")
    for place, value in [("RatioOxygen", 1), ("energy", 5), ("pressure", math.nan), ("temperature", 0)]:
        with pytest.raises(SetupError):
            base[f"room.{place}"] = value
