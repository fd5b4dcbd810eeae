"""The game's names, as proposals and descriptions for either language."""

from functools import cache

from ic11.diagnostics import Span
from ic11.language.answers import Description, Labels, Proposal
from ic11.reports.prefabs import describe_prefab
from ic11_emulator.game.catalogue import entry_of
from ic11_emulator.game.tables import ENUMS, Prefab, prefab_named, prefab_names

_HOVER_WIDTH = 72


@cache
def prefabs(*, with_items: bool) -> list[Proposal]:
    """Each is listed by its name on screen."""
    known = (each for each in map(prefab_named, prefab_names()) if each and (with_items or _is_device(each)))
    return [Proposal(each.name, "text", each.name, entry_of(each.name).title) for each in known]


def _is_device(prefab: Prefab) -> bool:
    return bool(prefab.host or (prefab.item is None and (prefab.readable or prefab.writable or prefab.proxy)))


def labels_of(labels: Labels, prefab: Prefab | None) -> list[Proposal]:
    owners = [prefab.name] if prefab else labels
    found = {label: owner for owner in owners for label in labels.get(owner, ())}
    return [Proposal(label, "text", entry_of(owner).title or owner) for label, owner in found.items()]


def members_of(enum: str) -> list[Proposal]:
    return [Proposal(name, "constant", str(value)) for name, value in ENUMS[enum].items()]


def properties_of(prefab: Prefab | None, *, in_slot: bool) -> list[Proposal]:
    """All of them, unless the tables say which this prefab has."""
    if prefab is None or prefab.proxy:
        return [
            Proposal(name, "property") for name in ENUMS["LogicSlotType" if in_slot else "LogicType"] if name != "None"
        ]
    readable, writable = prefab.readable | prefab.unsure, prefab.writable
    if in_slot:
        readable = frozenset().union(*(slot.readable for slot in prefab.slots.values()))
        writable = frozenset().union(*(slot.writable for slot in prefab.slots.values()))
    return [
        Proposal(name, "property", ", ".join(["read"] * (name in readable) + ["write"] * (name in writable)))
        for name in sorted(readable | writable)
    ]


def description_of(prefab: Prefab, span: Span) -> Description:
    return Description(span, "\n".join(describe_prefab(prefab, _HOVER_WIDTH)))
