"""The vending machines."""

import pytest
from pytest import approx

from ic11_emulator import Base
from ic11_emulator.game.arithmetic import game_hash

IRON, COAL = game_hash("ItemIronOre"), game_hash("ItemCoalOre")
LOAD = "[{ ItemIronOre = 5 }, { ItemCoalOre = 7 }, { ItemIronOre = 9 }]"


def stocked(build, program="yield", items=LOAD, prefab="VendingMachine", **values):
    """After 20 ticks, in the last of which the program has had its first turn."""
    chutes = f"[chutes]\nfeed = {{ items = {items} }}\nout = {{}}\n"
    table = f'[devices]\nv = {{ prefab = "Structure{prefab}", import = "feed", export = "out" }}'
    base = build(f'pins.d0 = "v"\n{chutes}{table}', "yield\n" * 19 + program.replace(";", "\n"))
    for name, value in ({"On": 1} | values).items():
        base[f"v.{name}"] = value
    base.run(20)
    return base


def shelves(base):
    return [base[f"v.slot[{slot}].Quantity"] for slot in range(2, 6)]


def test_arrivals_take_the_first_free_slot_unmerged_and_without_power(build):
    base = stocked(build, On=0)
    assert (shelves(base), base["v.Quantity"], base["v.Ratio"]) == ([5, 7, 9, 0], 3, approx(0.03))
    base["v.slot[2].Occupied"], base["feed.ItemCoalOre"] = 0, 1
    base.run(2)
    assert shelves(base) == [1, 7, 9, 0]


def test_a_full_machine_blocks_its_entrance(build):
    base = stocked(build, items="{ ItemWrench = 15 }", prefab="VendingMachineSmall")
    assert (base["v.Quantity"], base["v.Ratio"], base["feed.stacks"]) == (10, approx(0.1), 4)


def test_a_request_locks_it_and_sends_the_first_stack(build):
    base = stocked(build, f"s d0 RequestHash {IRON};s d0 RequestHash {COAL}")
    seen = []
    for _ in range(4):
        seen.append((base["v.RequestHash"], base["v.Lock"], base["v.slot[1].Quantity"], base["out.ItemIronOre"]))
        base.run()
    assert seen == [(IRON, 0, 0, 0), (IRON, 1, 0, 0), (0, 0, 5, 0), (0, 0, 0, 5)]
    assert (shelves(base), base["v.TargetSlotIndex"], base["v.TargetPrefabHash"]) == ([0, 7, 9, 0], 3, COAL)


@pytest.mark.parametrize("wanted", ['HASH("ItemGoldOre") 1', "0 0", "1 0"])
def test_a_request_without_stock_does_nothing(build, wanted):
    base = stocked(build, f"div r0 {wanted};s d0 RequestHash r0;l r1 d0 RequestHash")
    base.run(5)
    assert (base["r1"], base["v.ExportCount"]) == (0, 0)


@pytest.mark.parametrize(
    ("write", "name", "value"),
    [(f"RequestHash {COAL}", "On", 0), (f"RequestHash {COAL}", "Lock", 1), ("DispenseSlot 3", "On", 0)],
)
def test_an_order_waits(build, write, name, value):
    base = stocked(build, f"s d0 {write}", **{name: value})
    base.run(10)
    assert base["out.stacks"] == 0
    base[f"v.{name}"] = 1 - value
    base.run(3)
    assert base["out.ItemCoalOre"] == 7


def test_a_user_can_request(build):
    base = stocked(build)
    base["v.RequestHash"] = COAL
    base.run(3)
    assert (base["out.ItemCoalOre"], base["v.RequestHash"]) == (7, 0)


@pytest.mark.parametrize(("slot", "iron"), [("4.9", 9), ("1", 0), ("5", 0), ("500", 0)])
def test_dispense_slot_sends_that_slot_and_returns(build, slot, iron):
    base = stocked(build, f"s d0 DispenseSlot {slot}")
    base.run(2)
    assert (base["out.ItemIronOre"], base["v.DispenseSlot"], base["v.TargetSlotIndex"]) == (iron, -1, 2)


def test_one_without_chutes_counts_its_stock_and_keeps_it():
    base = Base()
    device = base.add_device("v", "StructureVendingMachine")
    base.add_item(device, 9, "ItemIronOre")
    base.add_chip(f"s d0 RequestHash {IRON}", {0: device})
    base.run(5)
    assert [device[name] for name in ("Quantity", "RequestHash", "Lock", "DispenseSlot")] == [1, IRON, 0, -1]


@pytest.mark.parametrize(
    ("items", "setting", "stacks"),
    [
        (LOAD, 50, [14, 7, 0, 0]),
        (LOAD, 8, [14, 7, 0, 0]),
        (LOAD, 5, [5, 5, 2, 5]),
        ("{ ItemIronOre = 45 }", 20, [20, 20, 5, 0]),
        ("[{ ItemIronIngot = 70 }, { ItemIronIngot = 5 }]", 50, [70, 5, 0, 0]),
    ],
)
def test_the_refrigerated_one_merges_and_splits(build, items, setting, stacks):
    base = stocked(build, items=items, prefab="RefrigeratedVendingMachine", Setting=setting)
    assert shelves(base) == stacks


def test_the_refrigerated_ones_setting_reads_as_its_temperature(build):
    base = stocked(build, "s d0 Setting 2;s d0 On 1", "[]", "RefrigeratedVendingMachine", On=0)
    assert base["v.Setting"] == approx(293.15)
    base["feed.ItemIronOre"] = 3
    base.run()
    assert base["v.RequiredPower"] == approx(1005)
    base.run(5)
    assert (base["v.Setting"], base["v.Temperature"], base["v.RequiredPower"]) == approx((142, 142, 5))
    assert shelves(base) == [2, 1, 0, 0]
