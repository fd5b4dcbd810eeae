"""`ic11 devices`, `ic11 hash`, and the tables behind them."""

import pytest

from ic11.reports.prefabs import describe_prefab
from ic11_emulator.game.arithmetic import game_hash
from ic11_emulator.game.tables import ENUMS, prefab_named, prefab_names


@pytest.mark.parametrize("query", ["active vent", "StructureActiveVent", "ACTIVE-VENT", "-1129453144"])
def test_a_prefab_is_described(ic11, query):
    status, out, _ = ic11(f"devices {query}")
    assert (status, out.split()[:3]) == (0, ["StructureActiveVent", "Hash", "-1129453144"])
    for fact in ("Read, write  Lock, Mode, On", "0 = Vent.Outward, 1 = Vent.Inward", "Slot 0       DataDisk"):
        assert fact in out


def test_several_matches_are_listed_with_structures_first(ic11):
    names = [line.split()[0] for line in ic11("devices heater").out.splitlines()]
    assert "StructureWallHeater" in names
    assert names == sorted(names, key=lambda name: not name.startswith("Structure"))
    assert len(ic11("devices").out.splitlines()) == len(prefab_names())


@pytest.mark.parametrize(
    ("query", "name"), [("gas sensr", "StructureGasSensor"), ("ic housing", "StructureCircuitHousing")]
)
def test_a_near_miss(ic11, query, name):
    _, out, err = ic11(f"devices {query}")
    assert out.split()[0] == name
    assert "nearest" in err


@pytest.mark.parametrize(
    ("words", "answer"),
    [
        (["StructureActiveVent"], "-1129453144"),
        (["-1129453144"], "StructureActiveVent"),
        ([game_hash("Iron")], "Iron"),
        (["--text", "123456789"], str(0xCBF43926 - 2**32)),  # CRC-32's published check value.
        (["Küche 2"], str(game_hash("Küche 2"))),
    ],
)
def test_hash_goes_both_ways(ic11, words, answer):
    assert ic11(["hash", *words]) == (0, f"{answer}\n", "")


@pytest.mark.parametrize(
    ("command", "status", "message"),
    [("hash 12", 1, "--text"), ("hash Main Hall", 2, '"Main Hall"'), ("devices zzzz", 1, "Stationpedia")],
)
def test_no_answer(ic11, command, status, message):
    result = ic11(command)
    assert result[:2] == (status, "")
    assert message in result.err


def test_the_tables_agree_with_each_other():
    """This is what catches a slip after they are edited for a patch of the game."""
    assert len(set(map(game_hash, prefab_names()))) == len(prefab_names())
    for prefab in map(prefab_named, prefab_names()):
        assert prefab.readable | prefab.writable <= set(ENUMS["LogicType"]), prefab.name
        for slot in prefab.slots.values():
            assert slot.readable | slot.writable <= set(ENUMS["LogicSlotType"]), prefab.name
            assert slot.kind in ENUMS["SlotClass"], prefab.name
        assert describe_prefab(prefab)[0] == prefab.name
