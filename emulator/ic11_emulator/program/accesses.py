"""Which device or batch a statement touches, and what of it. All is told in the statement's own tokens."""

from typing import Literal

import attrs

from ic11_emulator.program.loader import Statement

Part = Literal["property", "slot", "memory", "reagents"]

_BATCHES = frozenset({"lb", "lbs", "sb", "sbs"})
_NAMED_BATCHES = frozenset({"lbn", "lbns", "sbn"})
_BY_ID = frozenset({"ld", "sd", "getd", "putd", "clrd"})
_MEMORY = frozenset({"get", "getd", "put", "putd", "clr", "clrd"})
_REAGENTS = frozenset({"lr", "rmap"})


@attrs.frozen
class Access:
    route: Literal["device", "pin", "id", "batch"]
    """How `target` is read. A `device` may be a pin or an id."""
    target: str
    """The device, or the prefab of a batch."""
    name: str | None
    """What a named batch is named."""
    part: Part | None
    """None where the statement only asks whether the device is there."""
    logic: str | None
    """The property, or the slot's."""
    writes: bool


def access_of(statement: Statement) -> Access | None:
    """None for a statement that stays inside the chip."""
    mnemonic, signature = statement.mnemonic, statement.signature
    has_result = signature.operands[:1] == ("dest",)
    tokens = statement.operands[has_result:]
    route: Literal["device", "pin", "id", "batch"]
    if mnemonic in _BATCHES | _NAMED_BATCHES:
        route = "batch"
    elif mnemonic in _BY_ID:
        route = "id"
    elif statement.operand("device", "pin"):
        route = "pin" if "pin" in signature.operands else "device"
    else:
        return None
    name = tokens[1] if mnemonic in _NAMED_BATCHES else None
    writes = not has_result and not signature.is_jump
    return Access(route, tokens[0], name, _part(statement), statement.operand("logic", "slotlogic"), writes)


def _part(statement: Statement) -> Part | None:
    if statement.operand("logic"):
        return "property"
    if statement.operand("slotlogic"):
        return "slot"
    return "memory" if statement.mnemonic in _MEMORY else "reagents" if statement.mnemonic in _REAGENTS else None
