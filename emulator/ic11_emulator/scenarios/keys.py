"""Read the keys of a table into the fields of a model, a room or a machine, each by its annotated type."""

import typing
from collections.abc import Callable, Collection, Mapping
from types import NoneType
from typing import Any

import attrs

from ic11_emulator.equipment.device import Device
from ic11_emulator.equipment.part import Part
from ic11_emulator.equipment.values import as_number
from ic11_emulator.errors import SetupError
from ic11_emulator.scenarios.document import Table
from ic11_emulator.suggestions import hint
from ic11_emulator.world.base import Base


def keyed_fields(kind: type[Part], given: Collection[str] = ()) -> dict[str, "attrs.Attribute[Any]"]:
    """The fields that a table may have keys for. That of `import_` is `import`."""
    attrs.resolve_types(kind)
    return {field.name.rstrip("_"): field for field in attrs.fields(kind) if field.init and field.name not in given}


def innermost_type(annotation: Any) -> Any:
    """`Room`, of `list[Room] | None`."""
    inner = [each for each in typing.get_args(annotation) if each is not NoneType]
    return innermost_type(inner[0]) if inner else annotation


def read_fields(table: Table, fields: Mapping[str, "attrs.Attribute[Any]"], base: Base) -> dict[str, Any]:
    """The arguments that the table gives. Other keys are the caller's to allow."""
    for key, field in fields.items():
        if field.default is attrs.NOTHING and key not in table:
            raise table.error(f"'{key}' is missing")
    arguments = {}
    for key, field in fields.items():
        if key in table:
            with table.blame(key):
                arguments[field.name] = _argument(table, key, field, base)
    return arguments


def _argument(table: Table, key: str, field: "attrs.Attribute[Any]", base: Base) -> object:
    reader: Callable[[Any], object] | None = field.metadata.get("reader")
    if reader is not None:
        return reader(table.entries[key])
    kind = innermost_type(field.type)
    if issubclass(kind, Device | Part):
        if any(typing.get_origin(each) is list for each in (field.type, *typing.get_args(field.type))):
            return [find_neighbour(base, name, kind) for name in table.strings(key)]
        return find_neighbour(base, table.require(key, str), kind)
    if kind is not float:
        return table.require(key, kind)
    value = table.entries[key]
    number = as_number(value, field.metadata.get("dimension")) if isinstance(value, str) else table.require(key, float)
    if "dimension" in field.metadata and field.validator is not None:
        field.validator(None, field, number)
    return number


def find_neighbour(base: Base, key: str, kind: type) -> Any:
    """The device, model, room, pipe or other part of that key, which must be of that kind."""
    everything = base.devices if kind is Device else base.parts
    fitting = {name: each for name, each in everything.items() if isinstance(each, kind)}
    word = kind.__name__.lower()
    if key in everything and key not in fitting:
        raise SetupError(f"'{key}' is a {type(everything[key]).__name__.lower()}, and this needs a {word}")
    if key not in fitting:
        advice = hint(key, fitting) or ("" if kind is Device else f"; declare it in [{word}s]")
        raise SetupError(f"there is no {word} '{key}'{advice}")
    return fitting[key]
