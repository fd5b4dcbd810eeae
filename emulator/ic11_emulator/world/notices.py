"""What went unheard in a run: things that are no fault in the game, but that nobody means."""

from collections import defaultdict
from collections.abc import Iterator

from ic11_emulator.game.tables import prefab_with_hash
from ic11_emulator.suggestions import nearest
from ic11_emulator.world.base import Base
from ic11_emulator.world.hosts import Host

_MOST_LISTED = 4


def notices(base: Base) -> Iterator[str]:
    """Each may have further lines, which say where."""
    for fixture in base.site.fixtures.values():
        yield from fixture.warnings()
    for host in base.hosts:
        for cause, (first, count) in host.pauses.items():
            span = f"in tick {first}" if count == 1 else f"for {count} ticks, first in tick {first}"
            yield f"{host.key} was paused {span}, because its host {cause}"
        yield from _unmatched(base, host)
        if base.has_rules:
            yield from _other_prefabs(host)


def _other_prefabs(host: Host) -> Iterator[str]:
    """The compiler has checked and optimised the program for the prefabs that it declares."""
    declared = [(f"d{number}", pin.prefab, host.on_pin(number)) for number, pin in sorted(host.script.pins.items())]
    for pin, prefab, wired in (*declared, ("db", host.script.host_prefab, host)):
        device = wired and (wired.shows or wired)
        if prefab and device and device.prefab_name not in (None, prefab):
            yield f"the program of {host.key} declares {pin} as a {prefab}, but {device.key} is a {device.prefab_name}"


def _unmatched(base: Base, host: Host) -> Iterator[str]:
    """One notice for each line and prefab, since a line in a loop may go through a whole table of names."""
    texts, lines = host.script.texts(), defaultdict(list)
    for (prefab, name), where in host.unmatched.items():
        if where is not None:
            script, line = where
            lines[prefab, tuple(script.describe(line))].append(name)
    for (prefab, description), names in lines.items():
        known = prefab_with_hash(prefab)
        kind = known.name if known else texts.get(prefab, f"prefab {prefab}")
        labels = [
            f'"{texts[name]}"' if name in texts else f"with the hash {name}" for name in names if name is not None
        ]
        called = f" named {_listed(labels)}" if labels else ""
        advice = _advice(base, host, kind, names[0], texts.get(names[0] or 0))
        yield "\n  ".join((f"a batch of {host.key} never matched: it found no {kind}{called}{advice}", *description))


def _listed(words: list[str]) -> str:
    return ", ".join(words[:_MOST_LISTED]) + (f" or {len(words) - _MOST_LISTED} more" if words[_MOST_LISTED:] else "")


def _advice(base: Base, host: Host, kind: str, name: int | None, label: str | None) -> str:
    fitting = [device for device in base.devices.values() if name in (None, device.name_hash)]
    for device in fitting:
        if device.prefab_name == kind and device is not host:
            return f"; {device.key} is not on its network"
    if name is not None and fitting:
        return f"; {fitting[0].key} has that name, but is a {fitting[0].prefab_name or 'device without a prefab'}"
    near = host.network.devices() if host.network else []
    names = sorted({device.name for device in near if device.prefab_name == kind})
    if not names:
        prefabs = sorted({device.prefab_name for device in near if device.prefab_name})
        similar = nearest(kind, prefabs) or next((each for each in prefabs if kind in each or each in kind), None)
        return f"; the nearest is {similar}" if similar else ""
    if label and (meant := nearest(label, names)):
        return f'; the nearest is "{meant}"'
    if names == [kind]:
        return "; none has a name"
    return "; choose from " + _listed([f'"{each}"' for each in names])
