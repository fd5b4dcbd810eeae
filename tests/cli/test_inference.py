"""`ic11 run` finds the devices behind names that are joined, or kept in tables."""

import json
from pathlib import Path

import pytest

from ic11.diagnostics import quotas

AIRLOCKS = (Path(__file__).parents[1] / "toobig" / "airlocks6.c").read_text(encoding="utf-8")
ROOMS = ("Hall", "Lab", "Farm", "Dock", "Mine")
LIGHTS = """
#define ROOM(n) hash(n " Light")
const int rooms[] = {ROOM("Hall"), ROOM("Lab"), ROOM("Farm"), ROOM("Dock"), ROOM("Mine")};
void main(void) {
    while (true) {
        for (int i = 0; i < countof(rooms); i++)
            named("StructureWallLight", rooms[i]).On = sum(named("StructureOccupancySensor", rooms[i]).Quantity) > 0;
        yield();
    }
}
"""
PRELUDE = """
#define LAMP(n) named("StructureWallLight", n " 1")
#define DOOR(n) named("StructureGlassDoor", n " 2")
void on(Group g) { g.On = true; }
"""
BOTH = {("StructureWallLight", "A 1"), ("StructureGlassDoor", "B 2")}
BUILDS = ["-O0", "-O2", "-Oz", "-O0 --loader", "-O2 --loader", "-Oz --loader"]


def run(ic11, source, flags=""):
    status, out, _ = ic11(f"run a.c --json --ticks 3 {flags}", {"a.c": source})
    assert status == 0
    return {key: device for key, device in json.loads(out)["devices"].items() if key != "chip"}


def kinds(devices):
    return {(device["prefab"], device["name"]) for device in devices.values()}


@pytest.mark.parametrize("flags", BUILDS)
def test_every_room_is_there_and_works(ic11, flags):
    devices = run(ic11, LIGHTS, f"{flags} --set Farm_Light.Quantity=1")
    prefabs = ("StructureWallLight", "StructureOccupancySensor")
    assert kinds(devices) == {(prefab, f"{room} Light") for room in ROOMS for prefab in prefabs}
    assert [key for key, device in devices.items() if device["values"].get("On")] == ["Farm_Light_2"]


@pytest.mark.parametrize("flags", BUILDS)
def test_each_name_of_a_table_keeps_its_prefab(ic11, flags):
    parts = {"Inner": "GlassDoor", "Outer": "GlassDoor", "Vent In": "ActiveVent", "Vent Out": "ActiveVent"}
    parts |= {"Sensor": "GasSensor", "Button": "LogicButton", "Light": "FlashingLight"}
    locks = ("North", "South", "Garage", "Farm", "Lab", "Pad")
    expected = {(f"Structure{prefab}", f"{lock} {part}") for lock in locks for part, prefab in parts.items()}
    assert kinds(run(ic11, AIRLOCKS, flags)) == expected


@pytest.mark.parametrize(
    "body",
    [
        'on(LAMP("A")); on(DOOR("B"));',
        'Group t[] = {LAMP("A"), DOOR("B")}; for (Group *p = t; p < t + 2; p++) on(*p);',
        'static Group t[] = {LAMP("A"), DOOR("B")}; on(t[(int)db.Setting]);',
        'static Group t[] = {LAMP("A"), DOOR("B")}; for (int n = 0;; n++) { on(t[n % 2]); yield(); }',
        'static struct { Group g; int n; } t[] = {{LAMP("A")}, {DOOR("B")}}; int i = db.Setting; t[i].g.On = t[i].n++;',
        'on(db.Setting ? LAMP("A") : DOOR("B"));',
        'static Group t[] = {LAMP("A"), DOOR("B")}; for (int i = 0; i < 2; i++) spawn(on, t[i]);',
        'const char *t[] = {"A" " 1", 0}; for (int i = 0; t[i]; i++) on(named("StructureWallLight", t[i]));'
        'on(DOOR("B"));',
        'on(LAMP("A")); asm("sbn HASH(\\"StructureGlassDoor\\") HASH(\\"B 2\\") On 1");',
    ],
)
def test_only_the_pairs_that_can_meet(ic11, body):
    assert kinds(run(ic11, f"{PRELUDE} void main(void) {{ {body} }}")) == BOTH


def test_a_recursion_is_covered(ic11):
    source = """const int t[] = {hash("A" "1"), hash("A" "2"), hash("A" "3")};
    void down(int i) { if (i) down(i - 1); named("StructureWallLight", t[i]).On = 1; }
    void main(void) { down(2); }"""
    assert kinds(run(ic11, source)) == {("StructureWallLight", f"A{number}") for number in (1, 2, 3)}


def test_a_program_with_too_many_routes_still_gets_its_devices(ic11, monkeypatch):
    monkeypatch.setattr(quotas, "UNFOLDING_STEPS", 2)
    assert len(run(ic11, LIGHTS)) == 2 * len(ROOMS)


def test_a_scenario_of_format_1_gets_no_device_from_the_compiler(ic11):
    source = """const int t[] = {hash("A" "1"), hash("A" "2"), hash("A" "3"), hash("A" "4")};
    void main(void) { for (int i = 0; i < 4; i++) db.Setting += sum(named("StructureWallLight", t[i]).PrefabHash); }"""
    scenario = 'format = 1\nprogram = "a.c"\nexpect = [{ at = 2, that = { chip.Setting = 0 } }]'
    assert ic11("test a.toml", {"a.c": source, "a.toml": scenario}).status == 0
    assert len(run(ic11, source)) == 4
