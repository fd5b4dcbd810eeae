"""How the values of C objects are shown."""

import itertools
import math
from collections.abc import Iterable, Iterator

import attrs

from ic11.debugging.addressing import Memory
from ic11.debugging.evaluation import Evaluator, reference_in
from ic11.debugging.items import BaseItems, Item
from ic11.debugging.objects import Checked, Object, names_of, object_at
from ic11.semantics.types import Array, Pointer, Type
from ic11_emulator.equipment.values import same_value
from ic11_emulator.errors import SetupError

_PARTS_IN_A_SUMMARY = 6


def spell_value(memory: Memory, kind: Type, value: float) -> str | None:
    """None where its type tells nothing about the number."""
    if name := next((name for name, each in names_of(kind).items() if same_value(each, value)), None):
        return name
    if kind.kind == "Device":
        target = Evaluator(memory).target(value)
        return f"{reference_in(value)}: {target.key if target else 'not set'}"
    if not isinstance(kind, Pointer) or not 0 < value < math.inf:
        return None
    if kind.target.kind == "function":
        origin = memory.host.script.origin(int(value))
        return origin.function if origin else None
    found = object_at(memory, value, kind.target)
    return f"&{found[1].text}" if found else None


def item_of(checked: Checked, memory: Memory, items: BaseItems) -> Item:
    part, evaluator = checked.object, Evaluator(memory, checked.outside)
    item = Item(part.label, "", str(part.type), part.text, subject=checked)

    def children(parts: Iterable[Object]) -> Iterator[Item]:
        return (item_of(checked._replace(object=each), memory, items) for each in parts)

    if part.is_aggregate:
        return attrs.evolve(item, value=_summary(part, children(part.parts())), children=lambda: children(part.parts()))
    try:
        number, *rest = evaluator.cells(part.expression)
    except SetupError as error:
        return attrs.evolve(item, value=f"({error})")
    item = attrs.evolve(item, value=spell_value(memory, part.type, number) or items.names.anywhere(number, exact=False))
    if math.isnan(number) and part.type.is_handle:
        return item
    if part.type.kind == "Group":
        label = f" named {items.names.anywhere(rest[0])}" if rest[0] else ""
        return attrs.evolve(item, value=f"all {item.value}{label}")
    if part.type.kind == "Device":
        target = evaluator.target(number)
        return attrs.evolve(item, children=items.holder(target).children if target else None)
    if (pointee := part.pointee()) and (memory.variable_at(number) or 0 < number < len(memory.host.chip.stack)):
        return attrs.evolve(item, children=lambda: children(pointee.parts() if pointee.is_aggregate else [pointee]))
    return attrs.evolve(item, number=number)


def _summary(whole: Object, parts: Iterator[Item]) -> str:
    first = list(itertools.islice(parts, _PARTS_IN_A_SUMMARY + 1))
    words = [("{...}" if each.value.startswith("{") else each.value) for each in first]
    if not isinstance(whole.type, Array):
        words = [f"{each.name} = {word}" for each, word in zip(first, words, strict=True)]
    return "{" + ", ".join([*words[:_PARTS_IN_A_SUMMARY], *["..."] * (len(words) > _PARTS_IN_A_SUMMARY)]) + "}"
