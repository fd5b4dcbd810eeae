"""What devices make of writes, and what they read, with no pipes or rooms around them."""

import math

import attrs
import pytest
from pytest import approx

from ic11_emulator import Base, Device, Model
from ic11_emulator.game.tables import prefab_named
from ic11_emulator.machines.registry import MACHINES


def after(prefab, program, ticks=3, **options):
    base = Base(**options)
    device = base.add_device("it", prefab)
    base.add_chip(program.replace(";", "\n"), {0: device})
    base.run(ticks)
    return device


@pytest.mark.parametrize(
    ("prefab", "program", "name", "value", "without_rules"),
    [
        ("VolumePump", "s d0 Setting 500", "Setting", 10, 500),
        ("VolumePump", "s d0 Setting -1", "Setting", 0, -1),
        ("VolumePump", "s d0 Setting 0.1", "Setting", 0.10000000149011612, 0.1),
        ("VolumePump", "div r0 0 0;s d0 Setting r0", "Setting", math.nan, math.nan),
        ("VolumePump", "s d0 Setting 2.5", "Ratio", 0.25, 0),
        ("GasMixer", "s d0 Setting 120", "Setting", 100, 120),
        ("AdvancedFurnace", "s d0 SettingOutput 3", "Setting", 3, 0),
        ("LogicDial", "s d0 Mode 9;yield;s d0 Setting 7.5", "Setting", 7, 7.5),
        ("LogicDial", "s d0 Mode 9;yield;s d0 Setting 70", "Setting", 9, 70),
        ("LogicDial", "s d0 Mode 9;s d0 Setting 7", "Setting", 0, 7),
        ("LogicDial", "s d0 Mode 5000", "Mode", 999, 5000),
        ("LogicDial", "s d0 Mode 8;yield;s d0 Setting 2", "Ratio", 0.25, 0),
        ("LogicDial", "yield", "Ratio", math.nan, 0),
        ("ActiveVent", "yield", "PressureExternal", 101.325, 0),
        ("ActiveVent", "s d0 Mode 1;s d0 PressureExternal 50", "PressureExternal", 0, 50),
        ("ActiveVent", "s d0 PressureInternal 9;s d0 Mode 1", "PressureInternal", 50_662.5, 9),
        ("ActiveVent", "s d0 Mode 1;yield;s d0 Mode 1;s d0 PressureExternal 50", "PressureExternal", 50, 50),
        ("ActiveVent", "s d0 Mode 1;yield;s d0 Mode 0", "PressureExternal", 101.325, 0),
        ("PipeAnalysizer", "yield", "Pressure", -1, 0),
        ("PipeAnalysizer", "s d0 On 1", "Pressure", 0, 0),
        ("WallLight", "yield", "Power", 0, 1),
        ("WallLight", "s d0 On 1", "Power", 1, 1),
        ("WallLight", "s d0 On 1", "RequiredPower", 50, 0),
        ("LogicButton", "s d0 Activate 1", "Activate", 0, 1),
    ],
)
def test_a_rule(prefab, program, name, value, without_rules):
    assert after(f"Structure{prefab}", program)[name] == approx(value, rel=0, abs=0, nan_ok=True)
    assert after(f"Structure{prefab}", program, rules=False)[name] == approx(without_rules, nan_ok=True)


@pytest.mark.parametrize("prefab", sorted(MACHINES))
def test_a_reading_that_the_user_sets_stays_as_set(prefab):
    base = Base()
    device = base.add_device("it", prefab)
    names = sorted(prefab_named(prefab).readable) if prefab_named(prefab) else ["Pressure"]
    for name in names:
        device[name] = 7.5
    base.run(5)
    assert {name: device[name] for name in names} == dict.fromkeys(names, 7.5)


def test_a_chip_sees_a_press_in_one_tick():
    base = Base()
    chip = base.add_chip(
        "l r1 d0 Activate\nadd r0 r0 r1\nyield\nj 0", {0: base.add_device("it", "StructureLogicButton")}
    )
    base.run(2)
    base["it.pressed"] = True
    base.run(5)
    assert chip.chip.registers[0] == 1


def test_a_suit_runs_its_chip_while_it_is_off():
    base = Base()
    suit = base.add_chip("s db On 0\nadd r0 r0 1\nyield\nj 1", prefab="ItemHardSuit")
    base.run(5)
    assert (suit["On"], suit.chip.registers[0]) == (0, 5)


def test_a_device_that_a_model_names_follows_no_rules():
    @attrs.define(kw_only=True)
    class Well(Model):
        pumps: list[Device]

    base = Base()
    pumps = [base.add_device(key, "StructureVolumePump") for key in ("named", "other")]
    base.add_model("well", Well(pumps=pumps[:1]))
    base.add_chip('sb HASH("StructureVolumePump") Setting 500')
    base.run()
    assert [(pump["Setting"], pump["Power"]) for pump in pumps] == [(500, 1), (10, 0)]
