"""`ic11 devices`, `ic11 hash`, and the tables behind them."""

import subprocess
import sys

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
    ("query", "name"), [("gas sensr", "StructureGasSensor"), ("ic housng", "StructureCircuitHousing")]
)
def test_a_near_miss(ic11, query, name):
    _, out, err = ic11(f"devices {query}")
    assert out.split()[0] == name
    assert "nearest" in err


@pytest.mark.parametrize(
    ("query", "name"),
    [
        ("ic housing", "StructureCircuitHousing"),
        ("Housing IC", "StructureCircuitHousing"),
        ("LED Display (Small)", "StructureConsoleLED5"),
        ("small led DISPLAY", "StructureConsoleLED5"),
        ("pipe analyzer", "StructurePipeAnalysizer"),
        ("iron ingot", "ItemIronIngot"),
    ],
)
def test_a_name_on_screen_finds_its_prefab(ic11, query, name):
    status, out, err = ic11(f"devices {query}")
    assert (status, out.splitlines()[0], err) == (0, name, "")


def test_a_listing_has_names_on_screen_and_figures(ic11):
    _, out, err = ic11("devices led display")
    rows = [" ".join(line.split()) for line in out.splitlines()]
    assert f"StructureConsoleLED5 {game_hash('StructureConsoleLED5')} LED Display (Small) 50 W" in rows
    assert (all("LED Display" in row for row in rows), err) == (True, "")


@pytest.mark.parametrize(
    ("name", "facts"),
    [
        ("StructureActiveVent", ["On screen Active Vent", "Draws 100 W", "Kit ItemActiveVent"]),
        ("StructureActiveVent", ["Made by Hydraulic Pipe Bender (Tier One): Energy 500, Iron 5, Gold 1, Copper 5"]),
        ("ItemCableCoil", ["Made by Autolathe (Tier One): Energy 200, Copper 0.5"]),
        ("DynamicGasCanisterEmpty", ["Volume 790 L", "Rated for 10,132.5 kPa"]),
        ("ItemBatteryCellLarge", ["Stores 288,000 J"]),
    ],
)
def test_a_page_has_figures(ic11, name, facts):
    assert {*facts} <= {" ".join(line.split()) for line in ic11(f"devices {name}").out.splitlines()}


def test_the_enums_are_listed(ic11):
    assert [line.split()[0] for line in ic11("devices --enums").out.splitlines()] == sorted(ENUMS)
    assert ic11("devices --enums logic type").out.split()[0] == "LogicType.None"
    assert [line.split()[0] for line in ic11("devices --enum air").out.splitlines()] == ["AirCon", "AirControl"]


@pytest.mark.parametrize("enum", ENUMS)
def test_the_members_of_an_enum_are_listed_as_c_takes_them(ic11, enum):
    rows = [line.split() for line in ic11(f"devices --enums {enum.lower()}").out.splitlines()]
    assert len(rows) == len(ENUMS[enum])
    checks = "".join(f'_Static_assert({member} == {value}, "");' for member, value in rows)
    assert ic11("compile a.c", {"a.c": checks + "void main(void) { d0.On = 1; }"}).status == 0


def test_a_plain_compile_does_not_load_the_catalogue():
    source = 'void main(void) { all("StructureWallLight").On = d0.RecipeHash == hash("ItemIronIngot"); }'
    script = f"import sys, ic11; ic11.compile_source({source!r}); print(*sys.modules)"
    modules = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    assert "ic11.lint" in modules
    assert {"ic11_emulator.game.catalogue", "ic11.lint.unfolding"}.isdisjoint(modules)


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
    [
        ("hash 12", 1, "--text"),
        ("hash Main Hall", 2, '"Main Hall"'),
        ("devices zzzz", 1, "Stationpedia"),
        ("devices --enums Colour", 1, "did you mean 'Color'?"),
    ],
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
