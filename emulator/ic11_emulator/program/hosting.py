"""Which kind of host a script was written for, by what it asks of `db`."""

from ic11_emulator.game.limits import HOUSING_PREFAB, MACHINE_PIN_COUNT
from ic11_emulator.game.tables import HostKind, current_name, prefab_named, prefab_names
from ic11_emulator.program import literals
from ic11_emulator.program.loader import Program


def infer_host(program: Program) -> HostKind:
    """A housing, unless the script uses a property or a slot that one lacks. Then a machine, or a suit if none fits."""
    housing = prefab_named(HOUSING_PREFAB)
    assert housing
    names = {"db", *(each.operand("name") for each in program.statements if each.operand("regpin") == "db")}
    statements = [each for each in program.statements if each.operand("device") in names]
    used = {current_name("LogicType", each.operand("logic") or "") for each in statements} - {None}
    slots = (literals.integer(each.operand("int") or "") for each in statements if each.operand("slotlogic"))
    if used <= housing.readable and all(slot is None or slot in housing.slots for slot in slots):
        return "housing"
    kinds = {each.host for each in map(prefab_named, prefab_names()) if each and used <= each.readable | each.writable}
    pins = (literals.pin(each.operand("device", "pin", "regpin") or "") for each in program.statements)
    has_many_pins = any(pin and pin >= MACHINE_PIN_COUNT for pin in pins)
    return "suit" if "suit" in kinds and (has_many_pins or "device" not in kinds) else "device"
