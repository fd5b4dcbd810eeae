"""Devices, networks, hosts and several chips."""

import math

import pytest

import ic11_emulator
from ic11_emulator import Base, SetupError
from ic11_emulator.game.arithmetic import game_hash
from ic11_emulator.world.inference import infer_devices
from ic11_emulator.world.wiring import combine


def with_device(prefab, text, /, **keywords):
    base = Base()
    device = base.add_device("device", prefab)
    return base, device, base.add_chip(text, {0: device}, **keywords).chip


def test_every_public_name_resolves():
    assert [getattr(ic11_emulator, name).__name__ for name in ic11_emulator.__all__] == ic11_emulator.__all__


def test_a_switch_lands_after_the_tick_and_a_redundant_write_is_skipped():
    base, lamp, _ = with_device("StructureWallLight", "s d0 On 1\nl r0 d0 On\ns d0 On 0")
    base.run()
    assert (base["r0"], lamp["On"]) == (0, 1)


@pytest.mark.parametrize(
    ("prefab", "name", "value", "stored"),
    [
        ("StructureWallLight", "On", "0.5", 0),
        ("StructureWallLight", "On", "-1", 0),
        ("StructureWallLight", "On", "0.99999999", 1),
        ("StructureWallLight", "On", "7", 1),
        ("StructureDiode", "Color", "99", 11),
        ("StructureDiode", "Color", "4.9", 4),
        ("StructureDaylightSensor", "Mode", "-3", 0),
        ("StructureAutolathe", "Activate", "1", 0),
        ("StructureLogicButton", "Activate", "1", 1),
        ("FromAMod", "Pressure", "2.5", 2.5),
    ],
)
def test_what_a_write_stores(prefab, name, value, stored):
    base, device, chip = with_device(prefab, f"s d0 {name} {value}")
    base.run()
    assert (chip.fault, device[name]) == (None, stored)


@pytest.mark.parametrize(
    ("prefab", "line", "fault"),
    [
        ("StructureGasSensor", "s d0 Temperature 1", "IncorrectLogicType"),
        ("StructureGasSensor", "l r0 d0 9999", "IncorrectLogicType"),
        ("StructureGasSensor", "get r0 d0 0", "MemoryNotReadable"),
        ("StructureGasSensor", "clr d0", "MemoryNotReadable"),
        ("StructureOccupancySensor", "put d0 0 1", "MemoryNotWriteable"),
        ("StructureLogicSorter", "put d0 32 1", "StackOverFlow"),
        ("StructureLogicSorter", "get r0 d0 32", "Unknown"),
        ("StructureLogicSorter", "ss d0 0 On 1", "DeviceNotSlotWriteable"),
        ("StructureBench", "ss d0 0 Quantity 1", "IncorrectLogicSlotType"),
        ("StructureCentrifuge", "lr r0 d0 Recipe 1", "IncorrectReagentDevice"),
        ("StructureWallLight", "l r0 d0:1 On", "IncorrectLogicType"),
        ("FromAMod", "s d0 9999 1\nls r0 d0 40 Quantity\nput d0 511 1\nlr r0 d0 Recipe 1", None),
    ],
)
def test_device_faults(prefab, line, fault):
    base, _, chip = with_device(prefab, line)
    base.run()
    assert (chip.fault and chip.fault.name) == fault


def test_a_fault_is_retried_until_the_device_returns():
    base, sensor, chip = with_device("StructureGasSensor", "add r1 r1 1\nl r0 d0 Pressure")
    sensor["Pressure"], sensor.connected = 50, False
    base.run(3)
    assert (chip.state, chip.line, base["db.Error"]) == ("faulted", 1, 1)
    sensor.connected = True
    base.run()
    assert (chip.state, base["r0"], base["r1"], base["db.Error"]) == ("ended", 50, 1, 0)


def test_slots():
    text = "ls r0 d0 0 OccupantHash\nls r1 d0 0 Quantity\nls r2 d0 0 MaxQuantity\nls r3 d0 0 Class\nls r4 d0 1 Occupied"
    base, sorter, chip = with_device("StructureLogicSorter", text)
    base.add_item(sorter, 0, "ItemIronOre")
    base["device.slot[0].Quantity"] = 12
    base.run()
    assert chip.registers[:5] == [game_hash("ItemIronOre"), 12, 50, 10, 0]
    base["device.slot[0].Occupied"] = 0
    assert base["device.slot[0].Quantity"] == 0


def test_a_slot_write_is_deferred_and_needs_an_item():
    base, bench, _ = with_device("StructureBench", "ss d0 0 On 1.5\nss d0 1 On 1\nls r0 d0 0 On")
    base.add_item(bench, 0, "ApplianceMicrowave")
    base.run()
    assert (base["r0"], base["d0.slot[0].On"], base["d0.slot[1].On"]) == (0, 1, 0)


def test_reagents():
    iron = 'HASH("Iron")'
    text = (
        f"lr r0 d0 Contents {iron}\nlr r1 d0 Required {iron}\nlr r2 d0 TotalContents 0\nrmap r3 d0 {iron}\nrmap r4 d0 1"
    )
    base, _, chip = with_device("StructureAutolathe", text)
    base["d0.Contents.Iron"], base["d0.Contents.Gold"], base["d0.Required.Iron"] = 5, 2, 3
    base.run()
    assert chip.registers[:5] == [5, 3, 7, game_hash("ItemIronIngot"), 0]


def test_batches_by_prefab_name_and_network():
    base = Base()
    for key, name, network, value in [("a", "A", "main", 1), ("b", "B", "main", 3), ("c", "A", "other", 9)]:
        base.add_device(key, "StructureLogicMemory", name=name, network=network)["Setting"] = value
    memory = 'HASH("StructureLogicMemory")'
    reads = f'lb r0 {memory} Setting Average\nlbn r1 {memory} HASH("A") Setting Sum\nlbn r2 {memory} 1 Setting Count'
    chip = base.add_chip(f'{reads}\nsbn {memory} HASH("A") Setting 5').chip
    base.run()
    assert chip.registers[:3] == [2, 1, 2]
    assert [base[f"{key}.Setting"] for key in "abc"] == [5, 3, 9]


def test_a_batch_visits_names_in_reverse_order():
    base = Base()
    for name, value in [("B", 1.0), ("C", 1.0), ("A", 2.0**53)]:
        base.add_device(name, "StructureLogicMemory", name=name)["Setting"] = value
    base.add_chip('lb r0 HASH("StructureLogicMemory") Setting Sum')
    base.run()
    assert base["r0"] == 2**53 + 2


@pytest.mark.parametrize(
    ("values", "mode", "result"),
    [([1, math.nan, 5], 2, 5), ([1, math.nan], 2, math.nan), ([math.inf], 2, 0), ([9, math.nan, 5], 3, 5), ([1], 7, 0)],
)
def test_batch_oddities(values, mode, result):
    assert repr(combine([float(value) for value in values], mode)) == repr(float(result))


def test_a_housing_without_a_cable():
    base, _, chip = with_device("StructureWallLight", "sdse r0 d0\nsb 1 On 1", network=None)
    base.run()
    assert (base["r0"], chip.fault.name) == (0, "DeviceListNull")


def test_networks_list_their_devices_and_keep_their_own_channels():
    text = "s d0:1 Channel2 4\nl r0 db:0 Channel2\nl r1 db:0 StackSize\nget r2 db:0 0\nl r3 r2:1 Channel2"
    base, device, chip = with_device("StructureTransformer", text)
    base.connect(device, 1, "far")
    base.run()
    assert math.isnan(base["r0"])
    assert (chip.registers[1:4], base["far.Channel2"], base["d0:1.Channel2"]) == ([2, device.id, 4], 4, 4)


def test_a_later_chip_sees_an_earlier_one_in_the_same_tick():
    base = Base()
    first = base.add_chip("push 7\ns db Setting 8\ns db:0 Channel0 9\nyield\nget r0 db 1", key="first")
    second = base.add_chip("get r0 d0 0\nl r1 d0 Setting\nl r2 db:0 Channel0\nput d0 1 6", {0: first}, key="second")
    base.run()
    assert second.chip.registers[:3] == [7, 8, 9]
    base.run()
    assert base["first.r0"] == 6


def test_a_chip_pauses_and_redirects_another():
    base = Base()
    worker = base.add_chip("add r0 r0 1\nyield\nj 0\nmove r1 1", key="worker")
    base.add_chip("s d0 On 0\nsleep 2\ns d0 LineNumber 99\ns d0 On 1", {0: worker}, key="boss")
    base.run(5)
    assert (base["worker.r0"], base["worker.LineNumber"], base["worker.slot[0].LineNumber"]) == (1, 3, 3)
    base.run()
    assert (worker.chip.state, base["worker.r1"]) == ("ended", 1)


def test_a_machine_cannot_reach_its_own_chip():
    text = 'l r0 db ReferenceId\nsdse r1 r0\nlb r2 HASH("StructureFiltration") On Count\nl r3 d0:1 Power'
    base, light, chip = with_device("StructureWallLight", text, prefab="StructureFiltration")
    light["On"] = 1
    base.run()
    assert (chip.state, chip.registers[1:4]) == ("ended", [0, 0, 1])


def test_a_suit_reaches_its_slots_and_its_stack():
    base = Base()
    text = 'put db 3 4\nlb r0 HASH("ItemBatteryCell") ReferenceId Sum\nsdse r1 r0\nsdns r2 d9\nsdse r3 d0'
    helmet = base.add_device("helmet", "ItemHardsuitHelmet", network=None)
    suit = base.add_chip(text, {0: helmet}, prefab="ItemHardSuit", network=None)
    cell = base.add_item(suit, 2, "ItemBatteryCell")
    base.run()
    assert (suit.chip.registers[:4], suit.chip.stack[3]) == ([cell.id, 1, 1, 1], 4)


def test_a_belt_has_its_slots_for_pins_and_no_stack_on_db():
    base = Base()
    belt = base.add_chip("sdse r0 d7\nsdse r1 d8\nget r2 db 0", prefab="ItemSurvivalBelt", network=None)
    base.add_item(belt, 7, "ItemWrench")
    base.run()
    assert (belt.chip.registers[:2], belt.chip.fault.name) == ([1, 0], "MemoryNotReadable")


def test_hcf_takes_the_host_off_the_network():
    base = Base()
    base.add_chip("sdns r0 d0", {0: base.add_chip("hcf", key="doomed")})
    base.run()
    assert base["chip.r0"] == 1


def test_a_mirror_shows_another_device():
    base, mirror, _ = with_device("StructureLogicMirror", "l r0 d0 Setting\ns d0 Setting 2")
    mirror.shows = base.add_device("far", "StructureLogicMemory", network="other")
    base["far.Setting"] = 5
    base.run()
    assert (base["r0"], base["far.Setting"]) == (5, 2)


def test_rand_is_seeded():
    def draw(seed):
        base = Base(seed)
        base.add_chip("rand r0")
        base.run()
        return base["r0"]

    assert draw(1) == draw(1) != draw(2)


@pytest.mark.parametrize(
    ("place", "message"),
    [
        ("devise.On", "did you mean 'device'"),
        ("device.on", "did you mean 'On'"),
        ("device.Pressure", r"\(StructureLogicSorter\) has no property 'Pressure'"),
        ("d4.On", "no device is on d4"),
        ("device", "add a property"),
        ("device.slot[3].Quantity", "its last is 2"),
        ("device.slot[0].Quantiy", "did you mean 'Quantity'"),
        ("device.memory[32]", "0 to 31"),
        ("device.Contents.Irn", "did you mean 'Iron'"),
        ("main.Channel8", "did you mean"),
        ("device.memory[-1]", "one of the forms"),
    ],
)
def test_bad_places(place, message):
    base, _, _ = with_device("StructureLogicSorter", "")
    with pytest.raises(SetupError, match=message):
        base[place]


@pytest.mark.parametrize(
    ("build", "message"),
    [
        (lambda base: base.add_device("device"), "already taken"),
        (lambda base: base.add_device("d0"), "means a pin"),
        (lambda base: base.add_device("a.b"), "cannot be a key"),
        (lambda base: base.add_device("a", id=base.hosts[0].id), "already taken"),
        (lambda base: base.add_chip("", key="a", prefab="StructureWallLight"), "cannot hold a chip"),
        (lambda base: base.hosts[0].wire(6, base.devices["device"]), "no d6"),
    ],
)
def test_bad_building(build, message):
    with pytest.raises(SetupError, match=message):
        build(with_device("StructureLogicSorter", "")[0])


def test_inference():
    base = Base()
    lines = [
        "alias door d2",
        "l r0 d4 On",
        "define pump 4321",
        "s pump On 1",
        "move r5 555",
        "s r5 On 1",
        "add r5 r5 2000",
        "sdse r6 r5",
        'sb HASH("StructureWallLight") On 1',
        'sbn HASH("StructureWallLight") HASH("Hall") On 1',
        'move r1 HASH("StructureWallHeater")',
        "sb r1 On 1",
        'sbn HASH("StructureDiode") 88 On 1',
    ]
    host = base.add_chip("\n".join(lines))
    infer_devices(base, host)
    base.run()
    assert {pin: device.key for pin, device in host.pins.items()} == {2: "door", 4: "pin4"}
    assert {key for key, device in base.devices.items() if device.values.get("On")} == {
        "id4321",
        "id555",
        "Hall",
        "StructureWallHeater",
        "StructureDiode",
    }
    assert len(base.devices) == 8
