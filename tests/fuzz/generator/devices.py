"""Devices and groups, and every way to read and write them."""

import contextlib
from math import inf, isfinite

from .. import readings
from . import expressions, model
from .draft import Draft
from .model import Handle
from .values import POSTFIX, Risky, Value, flag

_PREFABS = ("StructureGasSensor", "StructureWallLight", "StructureVolumePump", "StructureLogicMemory")
_LABELS = ("Hall", "Tank 2", "Küche")
_BATCH_READS = {"average": "Average", "sum": "Sum", "minimum": "Minimum", "maximum": "Maximum", "count": "Count"}
_REAL_PROPERTIES = (*("Temperature", "Pressure", "Setting") * 3, "Pressure", "RatioOxygen", "Horizontal", "Ratio")
_WRITTEN = ("Setting", "Setting", "Setting", "On", "On", "Mode", "Open", "Color")
_CHOSEN = ("On", "Open", "Mode", "Setting")
"""What a `LogicType` may hold."""
_CELLS = 8


def handle(draft: Draft, type_: Handle, is_constant: bool = False) -> str:
    is_computed = not is_constant and draft.chance(0.25)
    match type_.kind:
        case "pin" if is_computed:
            return f"pin({expressions.index(draft, draft.pin_count)})"
        case "pin":
            return f"d{draft.between(0, draft.pin_count - 1)}"
        case "id":
            return f"by_id(4000 + ({expressions.index(draft, 8)}))" if is_computed else f"by_id({draft.pick(77, 4001)})"
        case "logic":
            return f"LogicType.{draft.pick(*_CHOSEN)}"
        case "prefab" | "label":
            return f'"{draft.pick(*(_PREFABS if type_ == model.PREFAB else _LABELS))}"'
        case "all":
            return f"all({_text(draft, _PREFABS, is_computed, is_constant)})"
    prefab = _text(draft, _PREFABS, is_constant=is_constant)
    return f"named({prefab}, {_text(draft, _LABELS, is_computed, is_constant)})"


def use_of(draft: Draft, type_: Handle, text: str) -> str:
    """A statement whose effect shows which handle the text gives."""
    if type_ == model.LOGIC:
        return draft.pick(f"store(d0, {text}, 1);", f"d0.Setting = load(d1, {text});")
    if type_ == model.PREFAB:
        return draft.pick(f"all({text}).On = 1;", f"d0.Setting = load_batch({text}, Pressure, Sum);")
    if type_ == model.LABEL:
        return draft.pick(f'named("{_PREFABS[1]}", {text}).On = 1;', f'store_named("{_PREFABS[1]}", {text}, On, 1);')
    return f"{text}.On = 1;"


def _text(draft: Draft, options: tuple[str, ...], is_computed: bool = False, is_constant: bool = False) -> str:
    type_ = model.PREFAB if options is _PREFABS else model.LABEL
    with contextlib.suppress(Risky):
        if not is_constant and draft.chance(0.7):
            return expressions.read(draft, expressions.find_part(draft, lambda each: each == type_)).text
    if is_computed and draft.chance(0.3):
        return _owner(draft, type_)
    first, second = draft.pick(*options), draft.pick(*options)
    if is_computed:
        return f'({expressions.condition(draft, 0)}) ? hash("{first}") : hash("{second}")'
    return draft.pick(f'"{first}"', f'"{first}"', f'hash("{first}")')


def _owner(draft: Draft, *types: Handle) -> str:
    return expressions.value_of(draft, draft.pick(*types), int(draft.chance(0.2))).inside(POSTFIX)


def _device(draft: Draft) -> str:
    return draft.pick("d0", "d1") if draft.chance(0.5) else _owner(draft, model.PIN, model.PIN, model.PIN, model.ID)


def _logic(draft: Draft, name: str) -> str:
    return name if draft.hides_properties else draft.pick(name, f'"{name}"', f"LogicType.{name}")


def _prefers_points(draft: Draft, usually: float) -> bool:
    return draft.chance(0.4 if draft.hides_properties else usually)


def _either_logic(draft: Draft, *names: str) -> str:
    return f"({expressions.condition(draft, 0)}) ? LogicType.{names[0]} : LogicType.{names[1]}"


def _from_pool(text: str, *pools: tuple[float, ...]) -> Value:
    values = [value for pool in pools for value in pool]
    return Value(text, False, min(values), max(values)) if all(map(isfinite, values)) else Value(text, False)


def reading(draft: Draft, is_whole: bool) -> Value:
    """Every reading is a `num`."""
    name = draft.pick(*(readings.WHOLE_PROPERTIES if is_whole else _REAL_PROPERTIES))
    return draft.one_of(_READINGS, name)


def _property_reading(draft: Draft, name: str) -> Value:
    device = "db" if name == "Setting" and draft.chance(0.2) else _device(draft)
    text = f"{device}.{name}" if _prefers_points(draft, 0.85) else f"load({device}, {_logic(draft, name)})"
    return _from_pool(text, readings.PROPERTIES[name])


def _computed_reading(draft: Draft, name: str) -> Value:
    if draft.chance(0.5):
        text = f"load({_device(draft)}, {_owner(draft, model.LOGIC)})"
        return _from_pool(text, *(readings.PROPERTIES[each] for each in _CHOSEN))
    other = draft.pick("On", "Pressure", "Setting")
    text = f"load({_device(draft)}, {_either_logic(draft, name, other)})"
    return _from_pool(text, readings.PROPERTIES[name], readings.PROPERTIES[other])


def _slot_reading(draft: Draft, name: str) -> Value:
    device, slot, name = _device(draft), expressions.index(draft, 4), draft.pick(*readings.SLOT_PROPERTIES)
    text = draft.pick(f"{device}.slot[{slot}].{name}", f"load_slot({device}, {slot}, {name})")
    return _from_pool(text, readings.SLOT_PROPERTIES[name])


def _batch_reading(draft: Draft, name: str) -> Value:
    function, mode = draft.pick(*_BATCH_READS.items())
    pool = readings.PROPERTIES[name]
    if draft.chance(0.15):
        name, pool = draft.pick(*readings.SLOT_PROPERTIES.items())
        text = f"{function}({_owner(draft, model.ALL, model.NAMED)}.slot[{expressions.index(draft, 4)}].{name})"
    elif _prefers_points(draft, 0.8):
        text = f"{function}({_owner(draft, model.ALL, model.NAMED)}.{name})"
    elif draft.chance(0.5):
        text = f"load_batch({_text(draft, _PREFABS)}, {_logic(draft, name)}, {mode})"
    else:
        text = f'load_named({_text(draft, _PREFABS)}, {_text(draft, _LABELS)}, {_logic(draft, name)}, "{mode}")'
    extremes = (inf,) if function in ("average", "maximum") else (0, 3, 3 * min(pool), 3 * max(pool))
    return _from_pool(text, pool, extremes)


def _memory_reading(draft: Draft, name: str) -> Value:
    return Value(_memory_cell(draft), False)


def _own_memory_reading(draft: Draft, name: str) -> Value:
    return Value(_memory_cell(draft), False) if draft.uses_memory else _property_reading(draft, name)


def _other_reading(draft: Draft, name: str) -> Value:
    if draft.uses_networks and draft.chance(0.7):
        return Value(_channel(draft), False)
    mode, pin = draft.pick("Contents", "Required", "Recipe"), _owner(draft, model.PIN)
    return draft.pick(
        _from_pool("rand()", readings.FRACTION),
        _from_pool(f'load_reagent({pin}, {mode}, hash("Iron"))', readings.POSITIVE),
        _from_pool(f'(num)reagent_item({pin}, hash("Copper"))', readings.HASH)._replace(precedence=POSTFIX - 1),
    )


_READINGS = {
    _property_reading: 14,
    _computed_reading: 0.5,
    _slot_reading: 1,
    _batch_reading: 4,
    _memory_reading: 0.5,
    _own_memory_reading: 3,
    _other_reading: 1,
}


def _memory_cell(draft: Draft) -> str:
    if draft.uses_memory and draft.chance(0.8):
        return f"db.memory[{255 if draft.chance(0.1) else expressions.index(draft, _CELLS)}]"
    return f"{_device(draft)}.memory[{expressions.index(draft, _CELLS)}]"


def _channel(draft: Draft) -> str:
    return f"network({draft.pick('d0', 'd3', 'db')}, {draft.pick(0, 1)}).{draft.pick('Channel0', 'Channel5')}"


def test(draft: Draft) -> Value:
    device, logic = _device(draft), _logic(draft, draft.pick("On", "Setting"))
    return flag(draft.pick(f"connected({device})", f"can_load({device}, {logic})", f"can_store({device}, {logic})"))


def assignable(draft: Draft) -> str:
    """A place that can be both read and written."""
    if draft.chance(0.4 if draft.uses_memory else 0.05):
        return _memory_cell(draft)
    if draft.uses_networks and draft.chance(0.2):
        return _channel(draft)
    if draft.chance(0.06):
        return f"{_device(draft)}.slot[{expressions.index(draft, 4)}].Open"
    return "db.Setting" if draft.chance(0.15) else f"{_device(draft)}.{draft.pick(*_WRITTEN)}"


def writer(draft: Draft) -> str:
    """A write, with `{}` for its value."""
    name = draft.pick(*_WRITTEN)
    if _prefers_points(draft, 0.7):
        text = f"{assignable(draft)} = @"
    elif draft.chance(0.5):
        text = f"{_owner(draft, model.ALL, model.NAMED)}.{name} = @"
    else:
        logic = _either_logic(draft, name, "Lock") if draft.chance(0.2) else _logic(draft, name)
        text = draft.pick(
            f"store({_device(draft)}, {logic}, @)",
            f"store_slot({_device(draft)}, {expressions.index(draft, 4)}, Open, @)",
            f"store_batch({_text(draft, _PREFABS)}, {logic}, @)",
            f"store_named({_text(draft, _PREFABS)}, {_text(draft, _LABELS)}, {logic}, @)",
            f"{_owner(draft, model.ALL)}.slot[{expressions.index(draft, 4)}].Open = @",
        )
    return text.replace("{", "{{").replace("}", "}}").replace("@", "{}")


def clearing(draft: Draft) -> str:
    """The chip's own cells belong to the program only if it names them."""
    is_own = draft.uses_memory and not draft.has_tables and draft.chance(0.3)
    return "clear(db), d0.Setting = db.memory[3]" if is_own else f"clear({_device(draft)})"
