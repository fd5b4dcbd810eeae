"""Mixtures, fire, and what is conserved."""

import random

import pytest
from pytest import approx

from ic11_emulator.gases.combustion import burn
from ic11_emulator.gases.mixtures import Volume
from ic11_emulator.gases.substances import SPECIFIC_HEAT


def holding(moles, kelvin=0.0, litres=1000.0):
    volume = Volume(litres)
    volume.replace(moles, kelvin)
    return volume


@pytest.mark.parametrize(
    ("moles", "energy", "kelvin"),
    [
        ({"Oxygen": 339.9413882349112}, 954340.9278082543, 133),
        ({"Oxygen": 0.8591024598714909, "Nitrogen": 0.12330257129716639}, 2746.3126251152557, 133),
        ({"Oxygen": 212.24054275880835, "Methane": 424.4810855176167}, 3851322.212017875, 293),
        ({"Oxygen": 0.2119964070613734, "CarbonDioxide": 0.01872000309285551}, 1466.198554124508, 293),
    ],
)
def test_temperatures_of_a_real_save(moles, energy, kelvin):
    """The figures are from a save of Europa, published in smileynet/europa."""
    volume = holding(moles)
    volume.heat(energy)
    assert volume.temperature == approx(kelvin, abs=0.2)


@pytest.mark.parametrize(
    ("reactants", "products", "joules"),
    [
        ({"Methane": 2, "Oxygen": 1}, {"CarbonDioxide": 6, "Pollutant": 3}, 2 * 286_000),
        ({"Methane": 1, "NitrousOxide": 1}, {"CarbonDioxide": 2, "Nitrogen": 2}, 572_000),
        ({"Methane": 3, "Ozone": 2}, {"CarbonDioxide": 6, "Pollutant": 3, "Steam": 1}, 3 * 572_000),
        ({"Hydrogen": 2, "Oxygen": 1}, {"Steam": 3}, 2 * 306_000),
        ({"Hydrogen": 1, "NitrousOxide": 1}, {"Steam": 1, "Nitrogen": 1}, 612_000),
        ({"Hydrogen": 3, "Ozone": 1}, {"Steam": 4}, 3 * 612_000),
    ],
)
def test_a_fire_burns_to_its_end(reactants, products, joules):
    volume = holding(reactants, 300)
    before, volume.is_sparked = volume.energy, True
    for _ in range(2000):
        burn(volume)
    assert {name: volume.moles.get(name, 0) for name in {*volume.moles, *reactants}} == approx(
        dict.fromkeys(reactants, 0) | products, abs=1e-4
    )
    assert (volume.energy - before, volume.is_sparked) == (approx(joules, rel=1e-4), False)


@pytest.mark.parametrize(("kelvin", "share"), [(300, 0.17), (2000, 0.03)])
def test_a_hot_fire_burns_more_slowly(kelvin, share):
    volume = holding({"Methane": 200, "Oxygen": 100}, kelvin)
    volume.is_sparked = True
    burn(volume)
    assert 1 - volume.moles["Oxygen"] / 100 == approx(share, abs=0.005)


@pytest.mark.parametrize(
    ("moles", "kelvin", "burns"),
    [
        ({"Methane": 20, "Oxygen": 10}, 573, False),
        ({"Methane": 20, "Oxygen": 10}, 574, True),
        ({"Methane": 0.9, "Oxygen": 10}, 900, False),
        ({"Methane": 20}, 900, False),
        ({"Methane": 20, "NitrousOxide": 10}, 324, True),
        ({"Hydrogen": 20, "Ozone": 10}, 423, False),
        ({"Hydrogen": 20, "Ozone": 10}, 424, True),
    ],
)
def test_self_ignition(moles, kelvin, burns):
    volume = holding(moles, kelvin)
    burn(volume)
    assert (volume.is_sparked, volume.moles != moles) == (burns, burns)


INERT = ["Oxygen", "Nitrogen", "CarbonDioxide", "Pollutant", "Helium", "Water"]
PORTS = {
    "DigitalValve": "input output",
    "VolumePump": "input output",
    "TurboVolumePump": "input output",
    "LiquidTurboVolumePump": "input output",
    "PressureRegulator": "input output",
    "BackPressureRegulator": "input output",
    "GasMixer": "input input2 output",
    "Filtration": "input output output2",
    "AirConditioner": "input output output2",
    "WallCooler": "room pipe",
    "WallHeater": "room",
    "ActiveVent": "room pipe",
    "PassiveVent": "room pipe",
    "TankSmall": "room pipe",
    "Furnace": "room input output output2",
    "AdvancedFurnace": "room input output output2",
    "Airlock": "between",
}


def random_contents(rng):
    if rng.random() < 0.2:
        return 'gas = "vacuum"'
    gas = ", ".join(f"{name} = {rng.random()}" for name in rng.sample(INERT, rng.randint(1, 4)))
    return f"gas = {{ {gas} }}, moles = {10 ** rng.uniform(0, 2.7)}, temperature = {rng.uniform(50, 1500)}"


def random_base(rng):
    rooms, pipes = [f"room{i}" for i in range(3)], [f"pipe{i}" for i in range(5)]
    drains = ["pipe_a", "pipe_b"]
    lines = ["[rooms]"]
    for i, key in enumerate(rooms):
        wall = f', outside = "{rooms[i - 1]}", convection = {rng.random()}' if i else ""
        lines.append(f"{key} = {{ {random_contents(rng)}, cells = {rng.randint(1, 9)}{wall} }}")
    lines.append("[pipes]")
    for key in pipes:
        wall = f'room = "{rng.choice(rooms)}", convection = {rng.random()}'
        lines.append(f"{key} = {{ {random_contents(rng)}, litres = {rng.choice([10, 100, 5000])}, {wall} }}")
    for key in drains:
        lines.append(f"{key} = {{ {random_contents(rng)}, liquid = true }}")
    lines.append("[devices]")
    for prefab in rng.sample(list(PORTS), 8):
        choices = {"room": repr(rng.choice(rooms)), "between": repr(rng.sample(rooms, 2))}
        wet = PORTS[prefab].split() if "Liquid" in prefab else ["output2"] * ("Furnace" in prefab)
        choices |= {port: repr(rng.choice(drains)) for port in wet}
        ports = ", ".join(f"{port} = {choices.get(port) or repr(rng.choice(pipes))}" for port in PORTS[prefab].split())
        items = ', items = { 0 = "ItemGasFilterOxygen", 1 = "ItemGasFilterWater" }' * (prefab == "Filtration")
        lines.append(f'{prefab} = {{ prefab = "Structure{prefab}", {ports}{items} }}')
    return "\n".join(lines)


def meddle(base, rng):
    for device in base.devices.values():
        for name in sorted(device.writable & {"On", "Open", "Mode", "Setting", "SettingInput", "PressureExternal"}):
            if device not in base.hosts and rng.random() < 0.3:
                amount = rng.choice([0, 1, 7, 60, 400, 20_000, -5, float("nan"), float("inf")])
                device.land(name, amount if name[0] in "SP" else float(rng.random() < 0.7))


@pytest.mark.parametrize("seed", range(60))
def test_moles_and_heat_are_conserved(build, seed):
    """The only source is a heater, and the only sink a pipe that is emptied of its last 0.001 mol."""
    rng = random.Random(seed)
    base = build(random_base(rng))
    volumes = [fixture.volume for fixture in base.site.fixtures.values() if hasattr(fixture, "volume")]
    pipes = [base.parts[key].volume for key in base.parts if key.startswith("pipe")]

    def totals():
        return [sum(volume.moles.get(name, 0) for volume in volumes) for name in INERT]

    for _ in range(60):
        meddle(base, rng)
        moles, energy = totals(), sum(volume.energy for volume in volumes)
        heater = base.devices.get("WallHeater")
        may_heat = heater is not None and heater["On"]
        base.run()
        emptied = 0.001 * sum(not pipe.total for pipe in pipes)
        assert totals() == approx(moles, abs=emptied + 1e-9, rel=1e-12)
        gain = sum(volume.energy for volume in volumes) - energy
        assert gain in [approx(joules, abs=emptied * 1e6 + 1e-5) for joules in (0, 1000 * may_heat)]
        for volume in volumes:
            assert volume.energy >= 0 and all(amount >= 0 for amount in volume.moles.values())
            assert volume.total == approx(sum(volume.moles.values()))
            assert volume.capacity == approx(sum(SPECIFIC_HEAT[name] * n for name, n in volume.moles.items()))
