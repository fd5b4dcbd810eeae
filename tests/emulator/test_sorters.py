"""The sorter, the logic sorter and the stacker."""

import math

import pytest

from ic11_emulator.errors import SetupError
from ic11_emulator.game.arithmetic import game_hash
from ic11_emulator.game.tables import ENUMS

LOAD = "[{ ItemIronOre = 30 }, { ItemOxite = 5 }, { ItemIronIngot = 200 }, { ItemCoalOre = 10 }]"
NAMES = ["IronOre", "Oxite", "IronIngot", "CoalOre"]


def machine(prefab, items=LOAD, keys="", second=""):
    exits = 'export = "a"' + ("" if "Stacker" in prefab else '\nexport2 = "b"')
    chutes = f"[chutes]\nfeed = {{ items = {items} }}\na = {{}}\nb = {{ {second} }}\n"
    table = f'[devices.m]\nprefab = "Structure{prefab}"\nimport = "feed"\n{exits}\nset.On = true\n{keys}\n'
    return f'pins.d0 = "m"\n{chutes}{table}'


def held(base, chute):
    return " ".join(name for name in NAMES if base[f"{chute}.Item{name}"])


def stacks(base):
    return [item.read("Quantity") for item in iter(base.parts["a"].get, None)]


def test_a_sorter_alternates(build):
    base = build(machine("Sorter"))
    base.run(10)
    assert (held(base, "a"), held(base, "b")) == ("IronOre IronIngot", "Oxite CoalOre")
    assert (base["m.ImportCount"], base["m.ExportCount"]) == (4, 4)


@pytest.mark.parametrize("prefab", ["Sorter", "LogicSorter", "Stacker"])
def test_one_that_is_off_takes_one_item_and_keeps_it(build, prefab):
    base = build(machine(prefab))
    base["m.On"] = 0
    base.run(10)
    assert (base["m.slot[0].Quantity"], base["feed.stacks"], base["m.ExportCount"]) == (30, 3, 0)


def test_a_filter_lists_items_and_slot_classes(build):
    base = build(machine("Sorter", keys='filter = ["ItemCoalOre", "Ingot"]'))
    base.run(10)
    assert (base["m.Mode"], held(base, "a"), held(base, "b")) == (1, "IronOre Oxite", "IronIngot CoalOre")


def test_another_mode_erases_the_filter_and_without_one_items_wait(build):
    base = build(machine("Sorter", keys='filter = "Ingot"'), "s d0 Mode 2\nyield\ns d0 Mode 1")
    base.run(10)
    assert (base["m.Mode"], base["m.ExportCount"], base["m.slot[0].Occupied"]) == (1, 0, 1)


@pytest.mark.parametrize(
    ("names", "message"), [('["ItemIronOer"]', "did you mean 'ItemIronOre'"), ("[1]", "must list"), ("3", "must list")]
)
def test_a_bad_filter(build, names, message):
    with pytest.raises(SetupError, match=message):
        build(machine("Sorter", keys=f"filter = {names}"))


def test_a_chip_steers_each_item(build):
    program = """s d0 Mode 2
        wait:
        yield
        ls r0 d0 0 Quantity
        beqz r0 wait
        sgt r0 r0 20
        s d0 Output r0
        j wait"""
    base = build(machine("Sorter"), program)
    base.run(15)
    assert (held(base, "a"), held(base, "b"), base["m.Output"]) == ("Oxite CoalOre", "IronOre IronIngot", -1)


@pytest.mark.parametrize(
    ("prefab", "program", "output"),
    [
        ("Sorter", "s d0 Output 7", 1),
        ("Sorter", "s d0 Output -7", -1),
        ("Sorter", "s d0 Output 1;s d0 Output 0.9", 0),
        ("Sorter", "s d0 Mode 2;s d0 Output 1", -1),
        ("Sorter", "s d0 Mode 2;yield;s d0 Mode 5;s d0 Output 1", 1),
        ("Sorter", "s d0 Mode 2;yield;s d0 Mode 0", 0),
        ("Stacker", "s d0 Mode 1;s d0 Output 1", -1),
        ("Stacker", "s d0 Mode 1;yield;s d0 Mode 0", -1),
    ],
)
def test_output(build, prefab, program, output):
    base = build(machine(prefab, "[]"), program.replace(";", "\n"))
    base.run(3)
    assert base["m.Output"] == output


def test_a_user_who_changes_the_mode_resets_output_too(build):
    base = build(machine("Sorter"))
    base.run(2)
    base["m.Mode"] = 2
    base.run(5)
    assert (base["m.Output"], base["m.ExportCount"]) == (-1, 1)


def named(code, name):
    return code + game_hash(f"Item{name}") * 256


def compared(code, condition, value):
    return code + ENUMS["ConditionOperation"].get(condition, 9) * 256 + value * 65536


def limit(times):
    return 6 + times * 256


ORES, INGOT = ENUMS["SortingClass"]["Ores"], ENUMS["SlotClass"]["Ingot"]
ALL, ANY, NONE = range(3)


def programmed(build, mode, words, *options, **more):
    base = build(machine("LogicSorter", *options, **more))
    base["m.Mode"] = mode
    for address, word in enumerate(words):
        base[f"m.memory[{3 * address}]"] = word
    base.run(10)
    return base


@pytest.mark.parametrize(
    ("mode", "words", "matches"),
    [
        (ANY, [named(1, "Oxite"), named(1, "CoalOre")], "Oxite CoalOre"),
        (ALL, [named(2, "Oxite"), named(2, "IronIngot")], "IronOre CoalOre"),
        (NONE, [named(1, "IronOre"), named(1, "IronIngot")], "Oxite CoalOre"),
        (ANY, [compared(3, "Equals", ORES)], "IronOre CoalOre"),
        (ANY, [compared(4, "NotEquals", INGOT)], "IronOre Oxite CoalOre"),
        (ANY, [compared(5, "Greater", 10)], "IronOre IronIngot"),
        (ANY, [compared(5, "Less", 10)], "Oxite"),
        (ALL, [compared(3, "Equals", ORES), compared(5, "Less", 11)], "CoalOre"),
        (ANY, [compared(5, "unknown", 10)], ""),
        (ALL, [], ""),
        (NONE, [], ""),
        (NONE, [limit(3)], ""),
        (ALL, [named(2, "Oxite"), 77], ""),
        (NONE, [77], "IronOre Oxite IronIngot CoalOre"),
        (ALL, [math.nan, math.inf, 1e300, 256, named(1, "Oxite") + math.copysign(0.5, named(1, "Oxite"))], "Oxite"),
        (7, [named(1, "Oxite")], ""),
    ],
)
def test_what_matches_leaves_by_the_second_exit(build, mode, words, matches):
    base = programmed(build, mode, words)
    assert held(base, "b") == matches
    assert held(base, "a").split() == [name for name in NAMES if name not in matches.split()]


def test_a_limit_counts_down_in_its_cell_and_covers_one_test(build):
    words = [limit(2), named(1, "IronOre"), named(1, "CoalOre")]
    base = programmed(build, ANY, words, "{ ItemOxite = 1, ItemIronOre = 150, ItemCoalOre = 150 }")
    assert (base["b.ItemIronOre"], base["a.ItemIronOre"], base["b.ItemCoalOre"]) == (100, 50, 150)
    assert base["m.memory[0]"] == limit(0)


def test_an_item_that_cannot_leave_uses_up_the_limit(build):
    base = programmed(build, ANY, [limit(5), named(1, "IronOre")], "{ ItemIronOre = 150 }", second="length = 1")
    assert (base["b.ItemIronOre"], base["m.slot[2].Quantity"], base["a.ItemIronOre"]) == (50, 50, 50)


def test_an_item_given_by_its_hash_has_its_classes(build):
    base = programmed(build, ANY, [compared(3, "Equals", ORES)], "[]")
    base["m.slot[0].OccupantHash"] = game_hash("ItemCoalOre")
    base.run(2)
    assert held(base, "b") == "CoalOre"


@pytest.mark.parametrize("prefab", ["Stacker", "StackerReverse"])
@pytest.mark.parametrize(
    ("items", "setting", "out", "pile"),
    [
        ("{ ItemIronOre = 3 }", 1, [1, 1, 1], 0),
        ("[{ ItemIronOre = 7 }, { ItemIronOre = 7 }, { ItemIronOre = 9 }]", 10, [10, 10], 3),
        ("[{ ItemIronOre = 40 }, { ItemIronOre = 40 }]", 500, [50], 30),
        ("[{ ItemIronOre = 40 }, { ItemIronOre = 40 }]", math.nan, [50], 30),
        ("[{ ItemIronIngot = 300 }, { ItemIronIngot = 300 }]", 250.9, [250, 250], 100),
        ("[{ ItemIronOre = 14 }, { ItemCoalOre = 3 }]", 10, [10, 4], 3),
        ("{ ItemWrench = 2 }", 10, [1, 1], 0),
    ],
)
def test_a_stacker_lets_out_stacks_of_its_setting(build, prefab, items, setting, out, pile):
    base = build(machine(prefab, items, f"set.Setting = {setting}"))
    base.run(20)
    assert (stacks(base), base["m.slot[2].Quantity"], base["m.Activate"]) == (out, pile, not pile)


@pytest.mark.parametrize(
    ("written", "kept"), [("1 1", 1), ("-5 1", 1), ("5 2", 2.5), ("1 0", math.inf), ("0 0", math.nan)]
)
def test_a_stackers_setting_is_at_least_one(build, written, kept):
    base = build(machine("Stacker"), f"div r0 {written}\ns d0 Setting r0")
    base.run(5)
    assert base["m.Setting"] == pytest.approx(kept, nan_ok=True)


def test_activate_pushes_out_a_part_stack(build):
    base = build(machine("Stacker", "{ ItemIronOre = 4 }", "set.Setting = 10"), "sleep 3\ns d0 Activate 1")
    base.run(5)
    assert stacks(base) == []
    base.run(5)
    assert stacks(base) == [4]


def test_in_mode_1_each_release_needs_output(build):
    base = build(machine("Stacker", "{ ItemIronOre = 25 }", "set.Setting = 10\nset.Mode = 1"))
    for out in ([], [10], [10], []):
        base.run(5)
        assert (stacks(base), base["m.Output"]) == (out, -1)
        base["m.Output"] = 0


def test_a_limit_with_no_test_after_it_covers_the_next_items_first(build):
    base = programmed(build, ANY, [named(1, "IronOre"), limit(0)], '["ItemIronOre", "ItemCoalOre", "ItemIronOre"]')
    assert (base["a.ItemIronOre"], base["b.ItemIronOre"]) == (1, 1)
