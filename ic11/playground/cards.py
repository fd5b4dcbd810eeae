"""A stopped run as the page shows it: a card for each device, and the variables of one thread."""

import contextlib
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from functools import partial
from itertools import islice
from pathlib import Path

from ic11.debugging.items import Item
from ic11.debugging.objects import Checked
from ic11.debugging.session import Session
from ic11.debugging.threads import Frame
from ic11.playground.json_forms import Json
from ic11.playground.mentions import pins_of
from ic11_emulator.equipment.device import Device
from ic11_emulator.errors import SetupError
from ic11_emulator.world.base import Base
from ic11_emulator.world.hosts import Host
from ic11_emulator.world.settings import settings_of

_MOST_ROWS = 512
_MOST_FRAMES = 8
_OWN_PART = re.compile(r"[\w.\[\]]+")
_PlaceOf = Callable[[str], str | None]
"""Gives the place that plots an item's expression."""


def device_cards(session: Session, mentioned: Mapping[str, set[str]], opened: Collection[str]) -> list[Json]:
    """Unless its key is among the `opened`, a card has only what the programs name or what changes by itself.

    The devices on pins come first, then the others that have something to show, and the chips last.
    """
    base, ranked = session.base, []
    for holder in session.items.everything():
        key, device = holder.name, base.devices.get(holder.name)
        used = mentioned.get(key, set())
        featured = base.parts[key].reported() if key in base.parts else used | _notable(device) if device else used
        members = [*holder.children()] if holder.children else []
        notable, pins = [each for each in members if each.name in featured], [*_pins(base, key)]
        notable.sort(key=lambda each: each.name not in used)
        shown = members if key in opened else notable
        card = {
            "key": key,
            "kind": holder.value,
            "label": device.name if device and device.name not in (device.prefab_name, key) else None,
            "pins": pins,
            "rows": _rows(shown, key, opened),
            "hidden": len(members) - len(shown),
        }
        if notable or key not in base.networks:
            ranked.append(((isinstance(device, Host), not pins, not notable), card))
    return [card for _, card in sorted(ranked, key=lambda each: each[0])]


def variable_groups(session: Session, thread: int, opened: Collection[str]) -> Iterator[Json]:
    """Those of each call, the innermost first, and then the globals. IC10 has its registers instead."""
    frames, owner = session.frames(thread), next(each for each in session.threads() if each.id == thread)
    chip = f"{owner.host.key}." * (len(session.base.hosts) > 1)
    task = f"[{owner.task.number - 1}]" if owner.task.number else ""
    for depth, frame in enumerate(frames[:_MOST_FRAMES]):
        if frame.call and (found := _scope(session, frame, "Locals")) is not None:
            place_of = partial(_in_scope, session, frame, f"{chip}{frame.function}{task}.")
            rows = _rows(found, f"{thread}/{frame.function}", opened, place_of)
            yield {"title": f"{frame.function}()", "frame": depth, "place": line_of(frame), "rows": rows}
    for title, prefix in (("Globals", chip), ("Registers", "")):
        if (found := _scope(session, frames[0], title)) is not None:
            rows = _rows(found, title, opened, partial(_in_scope, session, frames[0], prefix))
            yield {"title": title, "frame": 0, "place": None, "rows": rows}
            return


def line_of(frame: Frame) -> Json | None:
    return {"file": Path(frame.origin.file).name, "line": frame.origin.line} if frame.origin else None


def _scope(session: Session, frame: Frame, name: str) -> Iterable[Item] | None:
    return next((each.children() for each in session.scopes(frame) if each.name == name and each.children), None)


def _notable(device: Device) -> set[str]:
    names = {*device.values, *device.rules.reported(), *(["connected"] if not device.connected else [])}
    if isinstance(device, Host):
        return names if device.script.file else names | {*settings_of(device)}  # A script's `define` is no setting.
    return names | {f"slot[{index}]" for index in device.occupants}


def _pins(base: Base, key: str) -> Iterator[str]:
    for host in base.hosts:
        chip = f"{host.key}." * (len(base.hosts) > 1)
        yield from (chip + pin for pin, device in pins_of(host).items() if device and device.key == key)


def _in_scope(session: Session, frame: Frame, prefix: str, expression: str) -> str | None:
    """What a pointer leads to has a name of its own, unless it is a local."""
    if _OWN_PART.fullmatch(expression):
        return prefix + expression
    with contextlib.suppress(SetupError):
        return session.lasting_name(expression, frame)
    return None


def _is_constant(item: Item) -> bool:
    return isinstance(item.subject, Checked) and "const" in item.subject.object.type.qualifiers


def _rows(items: Iterable[Item], parent: str, opened: Collection[str], place_of: _PlaceOf = str) -> list[Json]:
    rows = []
    for item in islice(items, _MOST_ROWS):
        path, expression = f"{parent}/{item.name}", None if item.number is None else item.expression
        inner = str if item.type == "Device" else place_of
        rows.append(
            {
                "path": path,
                "name": item.name,
                "value": item.value,
                "type": item.type,
                "expression": None if _is_constant(item) else expression,
                "place": expression and place_of(expression),
                "children": item.children and (_rows(item.children(), path, opened, inner) if path in opened else []),
            }
        )
    return rows
