"""Reading saves, and `--save`."""

import json
import os
import zipfile
from pathlib import Path

import pytest

from ic11.diagnostics import quotas
from saved_worlds import OPENING, packed, thing, world

pytestmark = pytest.mark.usefixtures("home")

BASE = world(
    thing(6887, "StructureActiveVent", "Airlock Vent"),
    thing(101, "StructureWallLight", "Hall Light"),
    thing(102, "StructureWallLight", "Lab Light "),
    thing(103, "StructureGasSensor", "Hall Sensor"),
    thing(104, "StructureBatteryLarge"),
    thing(105, "StructureWallHeater"),
    thing(200, "ItemGasCanisterEmpty", "Fuel", ParentReferenceId=0),
    thing(201, "ModGadget"),
)
TYPO = {"a.c": 'void main(void) { named("StructureActiveVent", "Airlock vent").On = 1; }'}
MEANT = 'did you mean "Airlock Vent"?'


def findings(ic11, body, above=""):
    files = {"a.c": f"{above}\nvoid main(void) {{\n{body}\n}}", "world.xml": BASE}
    result = ic11("compile a.c --save world.xml --diagnostics json", files)
    assert result.status == 0
    return [each for each in json.loads(result.err) if each["name"].startswith("absent-")]


@pytest.mark.parametrize(
    ("device", "name", "ending"),
    [
        ('named("StructureWallLight", "Hall " "Lihgt")', "absent-name", 'did you mean "Hall Light"?'),
        ('named("StructureWallLight", "Lab Light")', "absent-name", 'did you mean "Lab Light "?'),
        ('named("StructureWallLight", "Hall Sensor")', "absent-name", "the name of a StructureGasSensor"),
        ('named("StructureWallLight", "Airlok Vent")', "absent-name", 'the StructureActiveVent "Airlock Vent"'),
        ('named("StructureWallLight", "Hall")', "absent-name", 'it has "Hall Light", "Lab Light "'),
        ('named("StructureWallHeater", "Stove")', "absent-name", "none has a label"),
        ('named("StructureWallHeater", 1234)', "absent-name", "has the hash 1234; none has a label"),
        (
            'named(d0.PrefabHash, "Hall Ligth")',
            "absent-name",
            'no device named "Hall Ligth"; did you mean "Hall Light"?',
        ),
        ('all("StructureBattery")', "absent-prefab", "did you mean 'StructureBatteryLarge'?"),
        ('all("StructureWallLihgt")', "absent-prefab", "did you mean 'StructureWallLight'?"),
        ('all("StructureFurnace")', "absent-prefab", "the base has no StructureFurnace"),
        ('named("StructureLightLong", "Hall Light")', "absent-prefab", '"Hall Light" is a StructureWallLight'),
        ("by_id(6878)", "absent-id", 'the nearest is 6887, the StructureActiveVent "Airlock Vent"'),
        ("by_id(200)", "absent-id", "ItemGasCanisterEmpty; the nearest is 105, a StructureWallHeater without a label"),
    ],
)
def test_what_the_base_lacks(ic11, device, name, ending):
    (warning,) = findings(ic11, f"{device}.Lock = 1;\n{device}.Lock = 0;")
    assert (warning["name"], warning["line"]) == (name, 3)
    assert warning["message"].endswith(ending)


def test_what_the_base_has(ic11):
    body = """
        named("StructureWallLight", "Hall Light").On = all("StructureWallHeater").On = by_id(6887).On = 1;
        named("StructureWallHeater", "Wall Heater").On = all("ModGadget").On = by_id(d0.Setting).On = 1;
        named("StructureWallLight", d0.NameHash).On = named(d0.PrefabHash, "Hall Sensor").On = 1;
        Device remote = by_id(0);
        if (d1.On) remote = by_id(101);
        remote.On = 1;
    """
    assert findings(ic11, body) == []


def test_tables_and_calls(ic11):
    above = """const struct { const char *prefab, *name; int id; } rows[] = {
        {"StructureWallLight", "Hall Light", 101},
        {"StructureActiveVent", "Airlock Wend", 6880},
    };
    void start(int i) { named(rows[i].prefab, rows[i].name).On = by_id(rows[i].id).On; }"""
    name, number = findings(ic11, "start(d0.Setting);", above)
    assert name["message"].endswith(MEANT) and (name["line"], name["notes"][0]["line"]) == (5, 3)
    assert "the id 6880" in number["message"]


def test_they_are_warnings_like_any_other(ic11):
    files = {"world.xml": BASE, "ic11.toml": 'format = 1\n[chips.one]\nsources = ["a.c"]', **TYPO}
    assert "warning" not in ic11("compile a.c --save world.xml -Wno-absent-name", files).err
    assert ic11("compile a.c --save world.xml -Werror")[:2] == (1, "")
    assert ic11("build --save world.xml -Werror").status == 1 and not Path("build").exists()
    result = ic11("build --save world.xml")
    assert result.status == 0 and MEANT in result.err and "in the chip 'one'" in result.err


@pytest.mark.parametrize(
    ("path", "file", "data"),
    [
        ("a.save", "a.save", packed(BASE)),
        ("a.zip", "a.zip", packed(BASE, "Europa/world.xml")),
        ("new", "new/new.save", packed(BASE)),
        ("old", "old/world.xml", BASE.replace("AllThings", "Things")),
        ("w.xml", "w.xml", BASE.replace("\n", "\r\n").encode("utf-8-sig")),
        ("w.xml", "w.xml", BASE.encode("utf-16")),
    ],
    ids=["archive", "zipped folder", "folder", "old folder", "mark", "utf-16"],
)
def test_the_forms_of_a_save(ic11, path, file, data):
    assert MEANT in ic11(f"compile a.c --save {path}", {file: data, **TYPO}).err


def test_a_name_means_the_newest_save_of_that_base(ic11, game):
    (game / "saves/Europa/autosave").mkdir(parents=True)
    head, automatic = game / "saves/Europa/Europa.save", game / "saves/Europa/autosave/1.save"
    head.write_bytes(packed(BASE))
    automatic.write_bytes(packed(BASE.replace("Vent</Custom", "vent</Custom")))
    os.utime(head, (1e9, 1e9))
    assert "warning" not in ic11("compile a.c --save Europa", TYPO).err
    os.utime(automatic, (9e8, 9e8))
    assert MEANT in ic11("compile a.c --save Europa", {"Europa/main.c": ""}).err
    assert "did you mean 'Europa'?" in ic11("compile a.c --save Eurpoa").err


def test_a_save_is_never_an_output(ic11):
    result = ic11("compile a.c --save base -o base/world.xml", {"base/world.xml": BASE, **TYPO})
    assert result.status == 2 and Path("base/world.xml").read_bytes() == BASE.encode()


BROKEN = {
    "it is empty": b"",
    "neither a ZIP archive nor a world.xml": b"\x89PNG\r\n",
    "cut short, at line": BASE[:-100],
    "line 8 of the world is not valid XML": BASE.replace("Airlock Vent", "A & B"),
    "it holds <WorldMetaData>": "<WorldMetaData />",
    "it has no <AllThings>": "<WorldData />",
    "DOCTYPE": '<!DOCTYPE WorldData [<!ENTITY a "b">]><WorldData>&a;</WorldData>',
    "damaged or cut short (File is not": packed(BASE)[:-40],
    "damaged or cut short (Bad CRC": packed(BASE, method=zipfile.ZIP_STORED).replace(b"Airlock", b"Airlack"),
    "holds no world.xml": packed(BASE, "other.xml"),
    "of a kind that the game does not write": packed(BASE, method=zipfile.ZIP_BZIP2),
    "line 5 of the world has 'x' in <ReferenceId>": world(thing("x", "StructureWallLight")),
    "has no <ReferenceId>": world("<ThingSaveData />"),
    "has a <CustomName> of more than 1,000": world(thing(1, "StructureWallLight", "x" * 1001)),
    "one thing has more than 500,000": world(thing(1, "StructureWallLight", SourceCode="x" * 500_001)),
    "nest more than 256": OPENING + "<a>" * 300,
    "a tag or a comment is longer": OPENING + "<!--" + "x" * 900_000,
    "names of its tags": OPENING + "".join(f"<{'t' * 100}{number}/>" for number in range(6000)).join(["<a>", "</a>"]),
}


@pytest.mark.parametrize("cause", BROKEN)
def test_what_cannot_be_read(ic11, cause):
    result = ic11("import x.save", {"x.save": BROKEN[cause]})
    assert result.status == 1 and "cannot read the save 'x.save'" in result.err and cause in result.err
    assert not Path("base").exists()


@pytest.mark.parametrize(
    ("limit", "most", "data", "cause"),
    [
        ("SAVE_BYTES", 1000, BASE, "it is larger than the limit of 1,000"),
        ("SAVE_BYTES", 1000, packed(BASE), "its world.xml is larger than the limit of 1,000"),
        ("SAVE_THINGS", 7, BASE, "more than 7 things"),
    ],
    ids=["size", "unpacked size", "things"],
)
def test_limits(ic11, monkeypatch, limit, most, data, cause):
    monkeypatch.setattr(quotas, limit, most)
    assert cause in ic11("import x.save", {"x.save": data}).err
