"""`ic11 import`. What it writes must compile and run."""

import json
import re
import tomllib
from pathlib import Path

import pytest

from ic11_emulator.game.arithmetic import game_hash
from saved_worlds import chip, housing, packed, thing, world

pytestmark = pytest.mark.usefixtures("home")

SCRIPT = 'get r0 db 1\r\ns d0 Setting r0\r\nsb HASH("StructureWallHeater") On 1 # <&>\r\nsd $6A On 1\r\nyield'
BASE = world(
    chip(21, 20, SCRIPT, [0, 42.5, "NaN", "-INF"]),
    housing(20, "Climate", [12, 999, 10]),
    thing(10, "StructureActiveVent", "Vent", {"Mode": 1, "OnOff": 1, "Powered": 0}, ExternalPressure=7.5),
    thing(12, "StructureLogicMemory", Setting=3),
    thing(13, "StructureWallHeater", states={"OnOff": 0}),
    thing(106, "StructureWallLight"),
    thing(15, "StructureBattery"),
    thing(16, "ModGadget", "Gadget", {"OnOff": 1}),
    thing(17, "ItemGasCanisterEmpty", "Fuel", ParentReferenceId=0),
    thing(30, "StructureFiltration", "Scrubber", {"OnOff": 1, "Mode": 0}, DeviceIDs=[0, 10]),
    chip(31, 30, "s db Mode 1\ns d1 Lock 1", [5]),
    thing(40, "StructureStorageLocker"),
    chip(41, 40, "yield"),
    housing(50, "Idle", is_on=False),
    chip(51, 50, "s db Setting 9"),
    housing(60, "Blank"),
    chip(61, 60, ""),
)


def written():
    return {path.as_posix(): path.read_bytes() for path in Path("base").rglob("*") if path.is_file()}


def test_the_base_runs_as_it_was_saved(ic11):
    result = ic11("import a.save", {"a.save": packed(BASE)})
    assert result.status == 0 and "4 scripts; the scenario leaves out 1" in result.out
    scripts = [f"chips/{name}.ic10" for name in ("climate", "scrubber", "idle", "loose_chip")]
    assert set(written()) == {f"base/{name}" for name in ("base.h", "base.toml", "main.c", *scripts)}
    assert written()["base/chips/climate.ic10"].decode() == SCRIPT.replace("\r", "") + "\n"
    assert ic11("test base").status == 0
    devices = json.loads(ic11("run base/base.toml --json").out)["devices"]
    values = {each["id"]: each["values"] for each in devices.values()}
    assert values[10] == {"Mode": 1, "On": 1, "PressureExternal": 7.5, "Lock": 1}
    assert [values[12]["Setting"], values[13]["On"], values[106]["On"], values[30]["Mode"]] == [42.5, 1, 1, 1]
    assert values[50]["Setting"] == 0
    assert {16, 60} <= set(values) and {15, 17, 40}.isdisjoint(values)


def test_all_devices(ic11):
    ic11("import world.xml --all -o a/b", {"world.xml": BASE})
    assert "battery" in tomllib.loads(Path("a/b/base.toml").read_text(encoding="utf-8"))["devices"]
    assert ic11("test a").status == 0


def test_any_label_gives_a_name_that_reaches_its_device(ic11):
    labels = [
        "Hall",
        "hall",
        "Hall!",
        "Hall ID",
        "Hall 2",
        "1st",
        "int",
        "NULL",
        "NAN",
        "hash",
        "str",
        "M_PI",
        "INT_MAX",
    ]
    labels += ["d0", "r1", "sp", "main", "sun", "chip", "CON", "../x", "温室", "Теплица", "Größe", " ", "x" * 1000]
    labels += ['a"b', "end\\", "*/ /*", "a\nb", "a\rb", "a\tb", "no\u00a0break", "\u200b1", "??/", "<&>", "\x7f", "😀"]
    things = [thing(number, "StructureLogicMemory", label) for number, label in enumerate(labels, start=1)]
    assert ic11("import world.xml", {"world.xml": world(*things)}).status == 0
    names = dict(re.findall(r"(?m)^#define (\w+)_ID (\d+)$", written()["base/base.h"].decode()))
    assert len(names) == len(labels)
    body = "".join(f"{name}.Setting = by_id({name}_ID).NameHash;\n" for name in names)
    program = (
        f'#include <limits.h>\n#include "base.h"\nvoid main(void) {{\n{body} d0.On = HASH("a") + STR("a") + M_PI; }}'
    )
    assert "warning" not in ic11("compile base/a.c --save world.xml -O0 --max-bytes 9999", {"base/a.c": program}).err
    run = ic11("run base/a.c --scenario base/base.toml --json -O0 --max-bytes 9999")
    devices = {each["id"]: each for each in json.loads(run.out)["devices"].values()}
    for number, label in enumerate(labels, start=1):
        assert (devices[number]["name"], devices[number]["values"]["Setting"]) == (label, game_hash(label))


def test_shared_labels(ic11):
    kinds = ["WallLight", "WallLight", "GasSensor"]
    things = [thing(number, f"Structure{kind}", "Hall") for number, kind in enumerate(kinds, start=1)]
    ic11("import world.xml", {"world.xml": world(*things)})
    macros = re.findall(r"#define (\w+)", written()["base/base.h"].decode())
    assert macros == ["HALL_GAS_SENSOR", "HALL_GAS_SENSOR_ID", "HALL_WALL_LIGHT"]


def test_a_large_base_has_several_headers(ic11):
    things = [thing(number, "StructureWallLight", f"L{number:04}") for number in range(1, 1502)]
    ic11("import world.xml", {"world.xml": world(*things)})
    program = '#include "base.h"\n#include "base2.h"\nvoid main(void) { by_id(L0001_ID).On = by_id(L1501_ID).On; }'
    assert ic11("compile base/a.c", {"base/a.c": program}).out == "l r0 1501 On\ns 1 On r0\n"


def test_a_base_without_devices_invents_none(ic11):
    ic11("import world.xml", {"world.xml": world(housing(1, ""), chip(2, 1, "s d0 On 1"))})
    result = ic11("test base")
    assert result.status == 1 and "chips/circuit_housing.ic10" in result.out.replace("\\", "/") and "FAIL" in result.out


def test_no_file_is_overwritten(ic11):
    ic11("import world.xml", {"world.xml": BASE})
    assert ic11("import world.xml", {"base/main.c": "mine"}).status == 0
    Path("base/base.h").unlink()
    Path("base/chips/climate.ic10").write_bytes(b"yield")
    before = written()
    result = ic11("import world.xml")
    assert result.status == 2 and "climate.ic10" in result.err
    assert written() == before and before["base/main.c"] == b"mine"
