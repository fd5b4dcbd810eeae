"""What the language promises about the values that devices give, and about which reads cannot fault."""

import math

from ic11.analysis.lattice import ANYTHING, FINITE, FLAG, INTEGER, LARGEST_INTEGER, Fact
from ic11.ir.nodes import Constant, Instruction, Port, Program
from ic11.ir.operations import TESTS, Op
from ic11.ir.selectors import name_of
from ic11_emulator.chip.bus import DeviceReference
from ic11_emulator.game import properties
from ic11_emulator.game.tables import Prefab, prefab_named, prefab_with_hash


def reading_of(read: Instruction, program: Program) -> Fact:
    op = read.op
    if op in TESTS:
        return FLAG
    if op in (Op.LR, Op.RMAP):
        return FINITE
    name = property_of(read)
    if name is None:  # Memory, or a property that is chosen at run time.
        return ANYTHING
    single = of_property(name, None, in_slot="slotlogic" in op.operands)
    if single is ANYTHING and "logic" in op.operands:  # Only then is the table of prefabs worth reading.
        single = of_property(name, _prefab_of(read, program))
    return single if op.takes_device else of_batch(single, _named_operand(read, "batchmode"))


def property_of(access: Instruction) -> str | None:
    return _named_operand(access, "logic", "slotlogic")


def of_property(name: str, prefab: Prefab | None, *, in_slot: bool = False) -> Fact:
    """A property of one device, or of one of its slots."""
    if not properties.is_finite(name, prefab, in_slot=in_slot):
        return ANYTHING
    return FLAG if name in properties.FLAGS else INTEGER if properties.is_whole(name) else FINITE


def of_batch(single: Fact, mode: str | None) -> Fact:
    """A batch of such readings, which may be empty."""
    match mode:
        case "Average":
            return single._replace(whole=False, nan=True)
        case "Sum":
            return single._replace(high=LARGEST_INTEGER) if single == FLAG else single
        case "Minimum":
            return single
        case "Maximum":
            return single._replace(low=-math.inf)
        case "Count":
            return INTEGER if single.whole else FINITE
    return ANYTHING


def is_listed(read: Instruction, program: Program) -> bool:
    """Whether the game's tables give the property to the prefab that is read. A single device must also be there."""
    if read.op not in (Op.L, Op.LB, Op.LBN):
        return False
    prefab = _prefab_of(read, program)
    return prefab is not None and not prefab.proxy and _named_operand(read, "logic") in prefab.readable


def _named_operand(instruction: Instruction, *kinds: str) -> str | None:
    for kind, arg in zip(instruction.op.operands, instruction.args, strict=True):
        if kind in kinds and isinstance(arg, Constant):
            return name_of(kind, arg.value)
    return None


def _prefab_of(access: Instruction, program: Program) -> Prefab | None:
    subject = access.args[0]
    if not isinstance(subject, Constant) or not subject.value.is_integer():
        return None
    if not access.op.takes_device:
        return prefab_with_hash(int(subject.value))
    assert isinstance(access.detail, Port)
    return declared_prefab(DeviceReference(access.detail.kind, int(subject.value), access.detail.connection), program)


def declared_prefab(device: DeviceReference, program: Program) -> Prefab | None:
    name = {"pin": program.pin_prefabs.get(device.number), "housing": program.host_prefab}.get(device.kind)
    return prefab_named(name) if name and device.connection is None else None
