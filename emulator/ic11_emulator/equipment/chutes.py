"""Items, and the chutes that carry them from one machine to the next."""

import math
from collections import defaultdict, deque
from collections.abc import Collection
from functools import partial
from typing import Any

import attrs

from ic11_emulator.equipment.device import Device
from ic11_emulator.equipment.part import Place, check_bounds, computed_place, part, quantity
from ic11_emulator.equipment.site import Fixture, Site
from ic11_emulator.equipment.values import as_number
from ic11_emulator.errors import SetupError
from ic11_emulator.game.arithmetic import truncated_integer
from ic11_emulator.game.catalogue import meant_prefab
from ic11_emulator.game.tables import Prefab, prefab_named, prefab_names, prefab_with_hash, stack_limit
from ic11_emulator.suggestions import propose

MOST_STACKS = 10_000
"""Of one item, that a user may put into a chute at once."""


def prefab_of(item: Device) -> Prefab | None:
    """By its hash, which a user may have set."""
    return prefab_with_hash(truncated_integer(item.read("PrefabHash")))


def new_item(site: Site, prefab: str, amount: float = 1.0) -> Device:
    item = Device(prefab, prefab, None, site.new_id(), None)
    item.values["Quantity"] = amount
    return item


def split_off(site: Site, stack: Device, amount: float) -> Device:
    """A new stack of that many, which the old one loses."""
    portion = Device(stack.key, stack.prefab_name, None, site.new_id(), None)
    portion.values = stack.values | {"Quantity": amount}
    stack.values["Quantity"] = stack.read("Quantity") - amount
    return portion


def top_up(stack: Device, item: Device) -> bool:
    """Move what fits of an item into a stack of the same prefab. Tells whether that was all of it."""
    have, offered = stack.read("Quantity"), item.read("Quantity")
    space = stack_limit(prefab_of(stack)) - have
    if stack.read("PrefabHash") != item.read("PrefabHash") or not space > 0:
        return False
    moved = min(space, offered)
    stack.values["Quantity"], item.values["Quantity"] = have + moved, offered - moved
    return offered <= space


def slot_class(item: Device) -> str:
    prefab = prefab_of(item)
    return prefab.item.kind if prefab and prefab.item else "None"


def item_names() -> list[str]:
    return [name for name in prefab_names() if not name.startswith("Structure")]


def _check_item(name: str, amount: float) -> None:
    prefab = prefab_named(name)
    if prefab is None or prefab.item is None:
        raise SetupError(f"there is no item '{name}'{propose(meant_prefab(name, item_names()))}")
    check_bounds(name, amount, most=MOST_STACKS * stack_limit(prefab))
    if amount % 1 and prefab.item.kind != "Ingot":  # Ingots go by weight.
        raise SetupError(f"'{name}' must be a whole number, not {amount:g}")


def _load(items: Any) -> list[tuple[str, float]]:
    """What `items` may be: a table of quantities, or a list of such tables and of names."""
    tables = [{each: 1} if isinstance(each, str) else each for each in (items if isinstance(items, list) else [items])]
    if not all(isinstance(table, dict) and all(type(n) in (int, float) for n in table.values()) for table in tables):
        raise SetupError("'items' must give quantities, such as { ItemIronOre = 50 }, or be a list of such tables")
    load = [(name, as_number(amount)) for table in tables for name, amount in table.items()]
    for name, amount in load:
        _check_item(name, amount)
    return load


@part
class Chute(Fixture):
    """A queue of stacks. Machines that `export` to it add at one end, and those that `import` take at the other."""

    items: Any = attrs.field(factory=list, metadata={"reader": _load})
    length: float | None = quantity(None, least=1.0)
    """How many stacks it holds before it blocks a machine."""
    _queue: deque[Device] = attrs.field(factory=deque, init=False)
    _totals: defaultdict[str, float] = attrs.field(factory=lambda: defaultdict(float), init=False)

    def set_up(self) -> None:
        for name, amount in self.items:
            self._pour(name, amount)

    @property
    def has_room(self) -> bool:
        return self.length is None or len(self._queue) < self.length

    def put(self, item: Device) -> None:
        self._queue.append(item)
        self._count(item, 1)

    def get(self) -> Device | None:
        """The stack that has waited longest."""
        if not self._queue:
            return None
        item = self._queue.popleft()
        self._count(item, -1)
        return item

    def quantities(self) -> Collection[str]:
        return ["stacks"]

    def place_of(self, key: str, name: str) -> Place:
        """`stacks` counts them, and an item's name is how many of it there are."""
        if name == "stacks":
            return computed_place(f"{key}.stacks", lambda: float(len(self._queue)))
        _check_item(name, 0.0)
        read, check = lambda: self._totals[name], partial(_check_item, name)
        return Place(f"{key}.{name}", read, partial(self._set, name), is_modelled=True, check=check)

    def reported(self) -> dict[str, float]:
        return {"stacks": len(self._queue), **{name: amount for name, amount in self._totals.items() if amount}}

    def _count(self, item: Device, sign: int) -> None:
        prefab = prefab_of(item)
        self._totals[prefab.name if prefab else "unknown"] += sign * item.read("Quantity")

    def _pour(self, name: str, amount: float) -> None:
        limit = stack_limit(prefab_named(name))
        for stack in range(math.ceil(amount / limit)):
            self.put(new_item(self.site, name, min(limit, amount - stack * limit)))

    def _set(self, name: str, amount: float) -> None:
        """Take out all of that item, and put the new amount in at the back."""
        for _ in range(len(self._queue)):
            if (item := self.get()) is not None and prefab_of(item) is not prefab_named(name):
                self.put(item)
        self._pour(name, amount)
