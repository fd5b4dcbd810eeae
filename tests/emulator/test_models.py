"""The things that respond."""

import pytest

from ic11_emulator import Base, Battery, Button, Door, Room, SetupError, Sun


@pytest.fixture
def base():
    return Base()


def switched_on(base, key, prefab):
    device = base.add_device(key, prefab)
    device["On"] = 1
    return device


def test_heaters_and_coolers_work_while_on_and_powered(base):
    sensor = base.add_device("sensor", "StructureGasSensor")
    heater, cooler = (
        switched_on(base, "heater", "StructureWallHeater"),
        base.add_device("cooler", "StructureWallCooler"),
    )
    base.add_model("room", Room(sensors=[sensor], heaters=[heater], coolers=[cooler], temperature=280, size=2))
    assert sensor["Temperature"] == 280
    base.run(8)
    assert sensor["Temperature"] == 282
    heater["Power"], cooler["On"] = 0, 1
    base.run(4)
    assert sensor["Temperature"] == 281


def test_a_room_drifts_to_its_ambient(base):
    room = base.add_model("room", Room(temperature=300, ambient=200, loss=0.5))
    base.run(2)
    assert room.temperature == 225


@pytest.mark.parametrize(
    ("mode", "limit", "pressure"), [(0, 0, 101.325), (0, 75, 75), (0, 20, 50), (1, 0, 0), (1, 5, 5)]
)
def test_a_vent_stops_at_its_limit(base, mode, limit, pressure):
    vent = switched_on(base, "vent", "StructureActiveVent")
    vent["Mode"], vent["PressureExternal"] = mode, limit
    room = base.add_model("room", Room(vents=[vent], pressure=50))
    base.run(20)
    assert room.pressure == pressure


@pytest.mark.parametrize(("outdoors", "pressure"), [(False, 25), (True, 0)])
def test_an_open_door_evens_out_two_rooms(base, outdoors, pressure):
    door = base.add_device("door", "StructureAirlock")
    rooms = [base.add_model("a", Room(pressure=100)), base.add_model("b", Room(pressure=0, size=3, outdoors=outdoors))]
    base.add_model("doorway", Door(device=door, between=rooms))
    base.run(5)
    assert rooms[0].pressure == 100
    door["Open"] = 1
    base.run(60)
    assert [room.pressure for room in rooms] == pytest.approx([pressure] * 2)


def test_the_sun_crosses_the_sky(base):
    sensor = base.add_device("sensor", "StructureDaylightSensor")
    base.add_model("sun", Sun(sensors=[sensor], day=8, tilt=30))
    assert (sensor["Horizontal"], sensor["Vertical"]) == pytest.approx((90, 90))
    base.run(2)
    assert (sensor["Horizontal"], sensor["Vertical"], sensor["SolarIrradiance"]) == pytest.approx((180, 30, 500))
    base.run(4)
    assert (sensor["Vertical"], sensor["Activate"], sensor["SolarIrradiance"]) == pytest.approx((150, 0, 0))


def test_a_flat_battery_cuts_its_consumers_until_a_generator_runs(base):
    cell, lamp = base.add_device("cell", "StructureBattery"), switched_on(base, "lamp", "StructureWallLight")
    generator = base.add_device("generator", "StructureSolidFuelGenerator")
    grid = Battery(device=cell, generators=[generator], consumers=[lamp], capacity=64, load=8, draw=8, generation=48)
    base.add_model("grid", grid)
    base.run(3)
    assert (cell["Charge"], cell["Ratio"], lamp["Power"]) == (16, 0.25, 1)
    base.run(2)
    assert (cell["Charge"], lamp["Power"]) == (0, 0)
    generator["On"] = 1
    base.run(3)
    assert (cell["Charge"], lamp["Power"], generator["PowerGeneration"]) == (64, 1, 48)


def test_a_button_springs_back(base):
    button = base.add_device("button", "StructureLogicButton")
    base.add_model("panel", Button(device=button))
    base.add_chip("l r1 d0 Activate\nadd r0 r0 r1\nyield\nj 0", {0: button})
    for presses in (1, 2):
        base["panel.pressed"] = True
        base.run(5)
        assert base["r0"] == 2 * presses


def test_mistakes(base):
    sensor = base.add_device("sensor", "StructureGasSensor")
    base.add_model("room", Room(sensors=[sensor]))
    with pytest.raises(SetupError, match="a model overwrites"):
        sensor["Temperature"] = 1
    with pytest.raises(SetupError, match="'pressure' must be"):
        base["room.pressure"] = -1
    with pytest.raises(SetupError, match="'heaters' needs On"):
        Room(heaters=[sensor])
