"""Reads that would fault if they ran anywhere else: of devices that come and go, and of slots and cells out of range.

Now and then a guard is stale or too weak. The source then faults, and the chip must get just as far.
"""

from ... import readings
from .. import devices, model, statements
from ..draft import Draft
from ..expressions import condition, constant, number
from ..values import UNARY

_LOOSE_PIN, _LOOSE_ID = f"d{readings.LOOSE_PIN}", f"by_id({readings.LOOSE_ID})"
_PROPERTIES = ("Pressure", "Temperature", "On")


def hazard(draft: Draft) -> None:
    draft.one_of(_HAZARDS)


def _loose_pin(draft: Draft) -> str:
    """With its prefab declared, a second read in a tick is safe. One in the next tick is not."""
    return draft.pick(_LOOSE_PIN, f'device({_LOOSE_PIN}, "StructureGasSensor")')


def _guarded(draft: Draft, guard: str, reading: str) -> None:
    """The ways to read under a guard, most of which tempt the compiler to read first and choose afterwards."""
    name, fallback, other = draft.name("sensed"), number(draft, 0), condition(draft, 0).inside(UNARY)
    counter, bound = draft.name("i"), constant(draft, True)
    draft.write(
        draft.pick(
            f"num {name} = {guard} ? {reading} : {fallback.inside(UNARY)};",
            f"num {name} = {fallback}; if ({guard} && {other}) {name} = {reading};",
            f"num {name} = {guard} && {reading} > {bound};",
            f"num {name} = !({guard}) || {reading} < {bound} || {other};",
            f"num {name} = {other} ? ({guard} ? {reading} : 0) : {guard} ? -{reading} : 1;",
            f"num {name} = 0; for (int {counter} = 0; {counter} < 2 && {guard}; {counter}++) {name} = {reading};",
        )
    )
    statements.show(draft, draft.add(name, model.REAL))


def _missing_device(draft: Draft) -> None:
    pin, name = _loose_pin(draft), draft.pick(*_PROPERTIES)
    guard, reading = draft.pick(
        (f"connected({pin})", f"{pin}.{name}"),
        (f"connected({pin})", draft.pick(f"{pin}.slot[1].Quantity", f"{pin}.memory[2]")),
        (f"can_load({pin}, {name})", f"{pin}.{name}"),
        (f"can_load({_LOOSE_ID}, {name})", f"{_LOOSE_ID}.{name}"),
        (f"can_load({_LOOSE_ID}, {name})", f"{_LOOSE_ID}.{name}"),
        (f"connected({_LOOSE_ID})", f"{_LOOSE_ID}.{name}"),
    )
    _guarded(draft, guard, reading)


def _out_of_range(draft: Draft) -> None:
    name, size = draft.name("wanted"), draft.pick(1, 3, 4, 8)
    source = draft.pick("d0.Error", "d1.ImportCount", "d0.PrefabHash")
    draft.write(f"int {name} = (int){source};")
    reading = draft.pick(f"d0.slot[{name}].Quantity", f"d1.memory[{name}]", f"bits(5461, {name}, 3)")
    reading = f"db.memory[{name}]" if draft.uses_memory else reading
    _guarded(draft, draft.pick(f"{name} >= 0 && {name} < {size}", f"!({name} < 0 || {name} >= {size})"), reading)


def _departure(draft: Draft) -> None:
    """The device answers before a pause, and may be gone after it."""
    draft.require_effects()
    pin, name = _loose_pin(draft), draft.name("earlier")
    with draft.block(f"if (connected({pin}))"):
        draft.write(f"num {name} = {pin}.{draft.pick(*_PROPERTIES)};")
        variable = draft.add(name, model.REAL)
        draft.write(draft.pick("yield();", "sleep(1);", f"if ({condition(draft, 0)}) yield();"))
        if draft.chance(0.7):
            guard = f"connected({pin})" if draft.chance(0.7) else condition(draft, 0)
            draft.write(f"if ({guard}) {name} = {pin}.{draft.pick(*_PROPERTIES)};")
        statements.show(draft, variable)


def _arrival(draft: Draft) -> None:
    draft.require_effects()
    pin = _loose_pin(draft)
    draft.write(draft.pick(f"while (!connected({pin})) yield();", f"do yield(); while (!can_store({pin}, On));"))
    draft.write(draft.pick(f"{pin}.On = {number(draft, 0)}", devices.writer(draft).format(f"{pin}.Pressure")) + ";")


def _roll_call(draft: Draft) -> None:
    """Of the last three pins, only the loose one ever faults."""
    draft.require_effects()
    name, last = draft.name("i"), readings.LOOSE_PIN
    with draft.block(f"for (int {name} = {last - 2}; {name} <= {last}; {name}++)", rounds=3):
        _guarded(draft, f"connected(pin({name}))", f"pin({name}).{draft.pick(*_PROPERTIES)}")


_HAZARDS = {_missing_device: 3, _out_of_range: 2, _departure: 2, _arrival: 0.7, _roll_call: 0.5}
