"""The state of a run at one moment, to which it can be put back.

A chip's decoded lines and every place are closures over the lists and objects of their base, so a copy of the base
would be a different base. A snapshot instead notes the contents of each mutable object, and writes them back in place.
"""

import enum
import random
from collections import deque
from collections.abc import Callable, Iterator
from functools import cache, partial
from types import MethodType
from typing import Any

_FIXED = ("ic11_emulator.game.", "ic11_emulator.program.", "ic11_emulator.scenarios.document")
_PLAIN = frozenset({float, int, str, bool, type(None)})


class Rewindable:
    """Its attributes are part of a run's state, as those of the emulator's classes are. Other objects are left be."""


class Snapshot:
    def __init__(self, root: Rewindable) -> None:
        self._undo: list[Callable[[], object]] = []
        pending: list[Any] = [root]
        seen = {id(root)}
        for each in pending:
            for part in self._save(each):
                if type(part) not in _PLAIN and id(part) not in seen:
                    seen.add(id(part))
                    pending.append(part)

    def restore(self) -> None:
        for undo in self._undo:
            undo()

    def _save(self, each: Any) -> Iterator[Any]:
        """Note its contents, and give what it refers to."""
        if isinstance(each, dict):
            self._undo.append(partial(_refill, each, partial(dict.update, each), dict(each)))
            yield from (*each, *each.values())
        elif isinstance(each, list | deque | set):
            self._undo.append(partial(_refill, each, each.update if isinstance(each, set) else each.extend, [*each]))
            yield from each
        elif isinstance(each, tuple | frozenset):
            yield from each
        elif isinstance(each, random.Random):
            self._undo.append(partial(each.setstate, each.getstate()))
        elif isinstance(each, MethodType):
            yield each.__self__
        elif isinstance(each, partial):
            yield from (each.func, *each.args)
        elif (slots := _slots_of(each.__class__)) is not None:
            for name in slots:
                self._undo.append(partial(object.__setattr__, each, name, getattr(each, name)))
                yield getattr(each, name)
            yield getattr(each, "__dict__", None)


def _refill(container: Any, add: Callable[[Any], object], contents: object) -> None:
    container.clear()
    add(contents)


@cache
def _slots_of(kind: type) -> list[str] | None:
    """None for a class whose objects are no part of the state."""
    is_fixed = any(each.__module__.startswith(_FIXED) for each in kind.__mro__)
    is_emulated = kind.__module__.startswith("ic11_emulator.") and not is_fixed
    if not (is_emulated or issubclass(kind, Rewindable)) or issubclass(kind, enum.Enum):
        return None
    return [name for each in kind.__mro__ for name in vars(each).get("__slots__", ()) if name != "__weakref__"]
