"""A base's labels as C. They are macros, which cost a program nothing unless it uses them."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from ic11.diagnostics import quotas
from ic11.game_files.identifiers import macro_namer, stem_of
from ic11.game_files.quoting import c_string
from ic11.game_files.saves import Save, SavedDevice

HEADER = "base.h"

_MOST_LABELS = 1_000
"""In one header. They take about a quarter of the tokens that a file may have."""
_EXPLANATION = """\
// A name is the group of all devices of one prefab with one label: NAME.On = true, or average(NAME.Pressure).
// Where that is one device, by_id(NAME_ID) is the device itself.

#pragma once
"""


def base_headers(save: Save) -> dict[str, str]:
    """The text of each header, by its name. Only a very large base has more than one."""
    opening = f"// The labelled devices of {c_string(save.path.name)}, written by 'ic11 import'.\n{_EXPLANATION}"
    headers: list[list[str]] = [[opening]]
    size = len(opening.encode())
    for definition in _definitions(save):
        size += len(definition.encode()) + 1
        if len(headers[-1]) > _MOST_LABELS or size > quotas.FILE_BYTES:
            headers.append([opening])
            size = len(f"{opening}\n{definition}".encode())
        headers[-1].append(definition)
    names = [HEADER, *(HEADER.replace(".", f"{number}.") for number in range(2, len(headers) + 1))]
    return {name: "\n".join(parts) for name, parts in zip(names, headers, strict=True)}


def _definitions(save: Save) -> Iterator[str]:
    """The oldest device has the first choice, so that building more seldom changes a name."""
    groups: dict[tuple[str, str], list[SavedDevice]] = defaultdict(list)
    for device in save.devices.values():
        if device.label:
            groups[device.prefab, device.label].append(device)
    kinds = Counter(label for _, label in groups)
    namer = macro_namer()
    named = {
        namer.claim(stem_of(devices[0], with_kind=kinds[label] > 1), "_id").upper(): devices
        for (_, label), devices in groups.items()
    }
    for name, (first, *rest) in sorted(named.items()):
        group = f"#define {name} named({c_string(first.prefab)}, {c_string(first.label)})"
        yield f"{group}  // {len(rest) + 1} devices\n" if rest else f"{group}\n#define {name}_ID {first.id}\n"
