"""What went unheard in a run: things that are no fault in the game, but that nobody means."""

from collections.abc import Iterator

from ic11_emulator.game.arithmetic import game_hash
from ic11_emulator.game.tables import prefab_with_hash
from ic11_emulator.program.script import quoted_strings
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
        texts = {game_hash(text): text for text in (*host.script.strings, *quoted_strings(host.script.text))}
        for (prefab, name), where in host.unmatched.items():
            if where is not None:
                script, line = where
                yield "\n  ".join((_unmatched(base, host, prefab, name, texts), *script.describe(line)))


def _unmatched(base: Base, host: Host, prefab: int, name: int | None, texts: dict[int, str]) -> str:
    known = prefab_with_hash(prefab)
    kind = known.name if known else texts.get(prefab, f"prefab {prefab}")
    label = None if name is None else texts.get(name)
    called = "" if name is None else f' named "{label}"' if label else f" whose name has the hash {name}"
    return f"a batch of {host.key} never matched: it found no {kind}{called}{_advice(base, host, kind, name, label)}"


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
    listed = ", ".join(f'"{each}"' for each in names[:_MOST_LISTED])
    return f"; the names there are {listed}{', ...' if len(names) > _MOST_LISTED else ''}"
