"""A reading that the game can make NaN is never taken to be finite, and declaring a prefab gets the line back."""

import math
from unittest.mock import Mock

import pytest

from ic11 import compile_source
from ic11.diagnostics import Source
from ic11.frontend import translate
from ic11.options import Options
from ic11.validation.recorder import World
from ic11_emulator.chip.bus import DeviceReference
from ic11_emulator.chip.chip import Chip
from ic11_emulator.game import properties
from ic11_emulator.game.tables import ENUMS, prefab_named, prefab_names


def on(prefab, name):
    return f'device(d0, "Structure{prefab}").{name}'


MAY_BE_NAN = [
    on("LogicDial", "Ratio"),
    on("ConsoleLED5", "Setting"),
    on("ActiveVent", "PressureExternal"),
    on("ActiveVent", "PressureInternal"),
    on("PoweredVent", "PressureExternal"),
    on("Stacker", "Setting"),
    on("VolumePump", "Setting"),
    on("VolumePump", "Ratio"),
    on("VolumePump", "RequiredPower"),
    on("Transformer", "Setting"),
    on("GlassDoor", "Setting"),
    on("LogicMath", "Setting"),
    on("LogicReader", "Setting"),
    on("LogicPidController", "Maximum"),
    on("LogicPidController", "Setpoint"),
    on("AdvancedFurnace", "SettingOutput"),
    on("LogicMirror", "Quantity"),
    on("Modded", "Setting"),
    *(f"d0.{name}" for name in ("Ratio", "Setting", "PressureExternal", "Maximum", "Throttle", "TimeToDestination")),
    "by_id(7).Ratio",
    "pin(d2.Mode).Ratio",
    "load(d0, 400)",
    "load(d0, d2.Mode)",
    "d0.slot[0].ChargeRatio",
    "load_slot(d0, 0, d2.Mode)",
    *(f'{method}(all("StructureLogicDial").Ratio)' for method in ("sum", "minimum", "maximum", "average")),
    'sum(named("StructureActiveVent", "Hall").PressureInternal)',
    'sum(all("StructureBatteryCharger").slot[0].ChargeRatio)',
    "sum(all(d2.Mode).Ratio)",
]
FINITE = [
    on("LogicDial", "Setting"),
    on("LogicSwitch", "Setting"),
    on("Battery", "Ratio"),
    on("Battery", "Maximum"),
    on("SolarPanel", "Vertical"),
    on("DaylightSensor", "Horizontal"),
    'device(d0, "ItemHardSuit").PressureExternal',
    *(f"d0.{name}" for name in ("Temperature", "PressureOutput2", "RatioOxygenInput", "Charge", "slot[0].Quantity")),
    'sum(all("StructureBattery").Ratio)',
    'sum(all("StructureStacker").slot[0].Quantity)',
]


def writes_when_all_is_nan(reading, statement):
    bus = Mock()
    for read in (bus.load_slot, bus.load_batch, bus.load_batch_slot):
        read.return_value = math.nan
    bus.load.side_effect = lambda device, logic: 1.0 if device == DeviceReference("pin", 2) else math.nan
    Chip(compile_source(f"void main(void) {{ num x = {reading}; {statement} }}").text, bus).tick()
    return [call.args[2] for call in bus.store.call_args_list]


@pytest.mark.parametrize("reading", MAY_BE_NAN)
def test_nan_behaves_as_in_c(reading):
    assert writes_when_all_is_nan(reading, "d1.Setting = isnan(x); if (x > 0.5) d1.On = true;") == [1]


@pytest.mark.parametrize("reading", FINITE)
def test_a_finite_reading_needs_no_test_for_nan(reading):
    assert compile_source(f"void main(void) {{ d1.On = isnan({reading}); }}").text == "s d1 On 0\n"


def test_a_writable_property_is_trusted_only_where_the_prefab_says_so():
    prefabs = [prefab for prefab in map(prefab_named, prefab_names()) if not prefab.proxy]
    assert all(prefab.finite <= prefab.readable for prefab in prefabs)
    for prefab in prefabs:
        for name in prefab.writable & prefab.readable:
            assert properties.is_finite(name, prefab) == (name in prefab.finite or properties.is_whole(name))


@pytest.mark.parametrize(("name", "can_be_nan"), [("Ratio", True), ("Setting", False)])
def test_validation_offers_nan_exactly_there(name, can_be_nan):
    program, _ = translate([Source("a.c", f"void main(void) {{ d1.On = {on('LogicDial', name)}; }}")], Options())
    worlds = [World(program, {}, seed, 10) for seed in range(100)]
    readings = [world.load(DeviceReference("pin", 0), ENUMS["LogicType"][name]) for world in worlds]
    assert any(map(math.isnan, readings)) == can_be_nan
