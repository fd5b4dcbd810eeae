"""Writes saves of our own, in the game's format."""

import io
import zipfile
from xml.sax.saxutils import escape

OPENING = """\
<?xml version="1.0" encoding="utf-8"?>
<WorldData xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance">
  <GameVersion>0.2.6428.27798</GameVersion>
  <AllThings>
"""
CLOSING = "  </AllThings>\n</WorldData>\n"


def thing(number, prefab, label="", states=None, kind="StructureSaveData", extra="", **fields):
    """A field whose value is a list is repeated."""
    fields = {"ReferenceId": number, "PrefabName": prefab, "CustomName": label, **fields}
    lines = [
        f"<{tag}>{escape(str(each), {chr(13): '&#13;'})}</{tag}>"
        for tag, value in fields.items()
        for each in (value if isinstance(value, list) else [value])
    ]
    switches = (
        f"<State><StateName>{name}</StateName><State>{value}</State></State>" for name, value in (states or {}).items()
    )
    lines += ["<States>", *switches, "</States>", extra]
    return f'    <ThingSaveData xsi:type="{kind}">\n      ' + "\n      ".join(lines) + "\n    </ThingSaveData>\n"


def housing(number, label, pins=(), is_on=True):
    ids = [*pins, *[0] * (6 - len(pins))]
    states = {"OnOff": int(is_on), "Powered": 1}
    return thing(number, "StructureCircuitHousing", label, states, "CircuitHousingSaveData", DeviceIDs=ids, Setting=0)


def chip(number, holder, script, stack=()):
    fields = {"ParentReferenceId": holder, "SourceCode": script, "Stack": [*stack, *[0] * (512 - len(stack))]}
    return thing(number, "ItemIntegratedCircuit10", kind="ProgrammableChipSaveData", Registers=[0] * 18, **fields)


def world(*things):
    return "".join([OPENING, *things, CLOSING])


def packed(text, name="world.xml", method=zipfile.ZIP_DEFLATED):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", method) as archive:
        archive.writestr("world_meta.xml", "<WorldMetaData />")
        archive.writestr(name, text)
    return data.getvalue()
