"""Build the base that a scenario describes: its devices, chips, wiring and models."""

import re
from collections.abc import Callable, Mapping
from pathlib import Path

import attrs

from ic11_emulator.equipment.device import Device
from ic11_emulator.equipment.values import as_number
from ic11_emulator.errors import SetupError
from ic11_emulator.game.catalogue import meant_prefab
from ic11_emulator.game.limits import HOUSING_PREFAB
from ic11_emulator.game.tables import HostKind, prefab_named, prefab_names
from ic11_emulator.models import MODELS, Model
from ic11_emulator.program import literals
from ic11_emulator.program.script import Script
from ic11_emulator.scenarios.document import Table, read_defines
from ic11_emulator.scenarios.keys import find_neighbour, innermost_type, keyed_fields, read_fields
from ic11_emulator.scenarios.placement import all_machine_keys, lay_out, place_machine, refuse_foreign_keys
from ic11_emulator.suggestions import hint, propose, suggest
from ic11_emulator.world.base import MAIN_NETWORK, Base
from ic11_emulator.world.hosts import Host
from ic11_emulator.world.inference import infer_devices
from ic11_emulator.world.model import devices_of
from ic11_emulator.world.places import find_place

_DEVICE_KEYS = ("prefab", "modded", "name", "id", "network", "connections", "items", "set")
PROGRAM_KEYS = ("program", "chip", "defines", "loader", "pins")
"""Those of a chip that may also stand at the top level."""
_UNKNOWN_TO_FORMAT_1 = "StructurePassiveVent"
"""There it passed for a mod's prefab, which accepts every property."""


@attrs.frozen
class ProjectChip:
    """A chip whose sources and options are in a project file."""

    name: str
    project: Path | None
    """The file or its folder, if the scenario says."""
    folder: Path
    """That of the scenario, from which to look for one otherwise."""


@attrs.frozen
class ProgramFiles:
    """What a scenario asks to have on a chip."""

    paths: tuple[Path | str, ...]
    defines: Mapping[str, str] = attrs.field(factory=dict)
    host: HostKind | None = None
    """The kind of host, if the scenario names its prefab."""
    loader: bool | None = None
    """Whether its tables come from loaders, if the scenario says."""
    chip: ProjectChip | None = None
    """It stands in for the `paths`."""


Loader = Callable[[ProgramFiles], Script]
"""Reads or compiles a program. The emulator knows no compiler, so its caller supplies this."""


def host_prefab(script: Script) -> str | None:
    """The prefab in which a program expects to sit. An unnamed machine is a permissive device."""
    return script.host_prefab or (HOUSING_PREFAB if script.host == "housing" else None)


def read_program(table: Table, key: str, load: Loader, host: HostKind | None, instead: tuple[str, ...] = ()) -> Script:
    """The program whose files are under `key`, relative to the scenario, unless others are given `instead`."""
    paths = tuple(table.file.parent / name for name in table.strings(key))
    if not paths and not instead:
        raise table.error(f"'{key}' must name a .c or .ic10 file", key)
    for path in () if instead else paths:
        if not path.is_file():
            beside = [other.name for other in path.parent.iterdir()] if path.parent.is_dir() else []
            raise table.error(f"there is no file '{path}'{suggest(path.name, beside)}", key)
    files = ProgramFiles(
        instead or paths, read_defines(table), host, table.get("loader", bool) if key == "program" else None
    )
    with table.blame(key):
        return load(files)


def project_chip(document: Table, table: Table) -> ProjectChip | None:
    """What a chip's table asks of a project: the `chip` that it names or, with no program, that of its own name."""
    name, project = table.get("chip", str), document.get("project", str)
    if name is not None and "program" in table:
        raise table.error("'chip' takes the program from the project, so it cannot go with 'program'", "chip")
    if name is None and ("program" in table or not table.path):
        return None
    folder = document.file.parent
    return ProjectChip(str(table.path[-1]) if name is None else name, folder / project if project else None, folder)


def build_base(document: Table, load: Loader, base: Base, first_program: tuple[str, ...]) -> None:
    """Fill an empty base. `first_program`, if not empty, replaces the files of the scenario's first chip."""
    builder = _Builder(document, base, load, first_program)
    lay_out(document, base)
    devices, chips, models = (document.table(key) for key in ("devices", "chips", "models"))
    described = [(builder.add_device(key, devices.table(key)), devices.table(key)) for key in devices.entries]
    if chips.entries:
        for key in PROGRAM_KEYS:
            if key in document:
                raise document.error(f"beside [chips], '{key}' belongs in the table of a chip", key)
        hosts = [(builder.add_chip(key, chips.table(key)), chips.table(key)) for key in chips.entries]
    elif "program" in document or "chip" in document or first_program:
        entries = {key: value for key, value in document.entries.items() if key in PROGRAM_KEYS}
        shorthand = attrs.evolve(document, entries=entries)
        hosts = [(builder.add_chip("chip", shorthand), shorthand)]
    else:
        raise document.error('there is no chip; add program = "FILE", or a [chips.NAME] table')
    for host, table in hosts:
        builder.wire(host, table.table("pins"))
    if not devices.entries:
        for host, _ in hosts:
            infer_devices(builder.base, host, by_text_alone=not base.has_rules)
    if base.has_rules:
        _refuse_unknown_prefabs(document, base, dict((*described, *hosts)))
    for device, table in (*described, *hosts):
        if base.has_rules and place_machine(device, table, base):
            builder.placed.add(device)
        builder.equip(device, table)
    # A model can name only models that exist, so those that name none come first.
    for key in sorted(models.entries, key=lambda key: _names_models(models.table(key))):
        builder.add_model(key, models.table(key))
    for device, table in (*described, *hosts):
        builder.initialize(device, table.table("set"))


def _refuse_unknown_prefabs(document: Table, base: Base, tables: Mapping[Device, Table]) -> None:
    """A program may name one too. It would accept every property, so only `modded` lets it in."""
    for device in base.devices.values():
        table, name = tables.get(device), device.prefab_name
        if name and device.prefab is None and not (table and table.get("modded", bool)):
            advice = propose(meant_prefab(name, prefab_names())) or "."
            problem = f"the program names the prefab '{name}', and there is none{advice}"
            raise (table or document).error(f"{problem} For one from a mod, list the device with modded = true")


def _model_class(table: Table) -> type[Model]:
    kind = table.require("kind", str)
    if kind not in MODELS:
        raise table.error(f"there is no model '{kind}'{hint(kind, MODELS)}", "kind")
    return MODELS[kind]


def _names_models(table: Table) -> bool:
    return any(issubclass(innermost_type(field.type), Model) for field in attrs.fields(_model_class(table)))


def _checked_prefab(prefab: str | None, table: Table, key: str, modded: bool | None) -> str | None:
    if prefab is not None and prefab_named(prefab) is None and not modded:
        advice = propose(meant_prefab(prefab, prefab_names())) or "."
        raise table.error(f"there is no prefab '{prefab}'{advice} For one from a mod, add modded = true", key)
    return prefab


def _numbered(table: Table) -> list[tuple[int, str]]:
    for key in table.entries:
        if not re.fullmatch(r"[0-9]{1,9}", key):
            raise table.error(f"'{key}' must be a number", key)
    return [(int(key), key) for key in table.entries]


def _network(table: Table) -> str | None:
    if table.entries.get("network") is False:
        return None
    return table.get("network", str) or MAIN_NETWORK


@attrs.define
class _Builder:
    document: Table
    base: Base
    load: Loader
    first_program: tuple[str, ...]
    placed: set[Device] = attrs.field(factory=set)

    def add_device(self, key: str, table: Table) -> Device:
        prefab = _checked_prefab(table.get("prefab", str), table, "prefab", table.get("modded", bool))
        with table.blame():
            name, number = table.get("name", str), table.get("id", int)
            device = self.base.add_device(key, prefab, name=name, id=number, network=_network(table))
        if prefab == _UNKNOWN_TO_FORMAT_1 and not self.base.has_rules:
            device.take_properties(None)
        refuse_foreign_keys(device, table, (*_DEVICE_KEYS, "shows"), has_rules=self.base.has_rules)
        return device

    def add_chip(self, key: str, table: Table) -> Host:
        table.allow((*_DEVICE_KEYS, *PROGRAM_KEYS, *all_machine_keys()))
        prefab = _checked_prefab(table.get("prefab", str), table, "prefab", table.get("modded", bool))
        known = prefab_named(prefab) if prefab else None
        script = self._script(table, known.host if known else None)
        self.first_program = ()
        with table.blame():
            name, number, prefab = table.get("name", str), table.get("id", int), prefab or host_prefab(script)
            host = self.base.add_chip(script, key=key, prefab=prefab, name=name, id=number, network=_network(table))
        refuse_foreign_keys(host, table, (*_DEVICE_KEYS, *PROGRAM_KEYS), has_rules=self.base.has_rules)
        return host

    def _script(self, table: Table, host: HostKind | None) -> Script:
        chip = None if self.first_program else project_chip(self.document, table)
        if chip is None:
            return read_program(table, "program", self.load, host, self.first_program)
        with table.blame("chip" if "chip" in table else ""):
            return self.load(ProgramFiles((), read_defines(table), host, table.get("loader", bool), chip))

    def wire(self, host: Host, pins: Table) -> None:
        for key in pins.entries:
            if (number := literals.pin(key)) is None:
                raise pins.error(f"'{key}' is not a pin; they are d0 to d{host.chip.pin_count - 1}", key)
            with pins.blame(key):
                host.wire(number, self._device(pins.require(key, str)))

    def equip(self, device: Device, table: Table) -> None:
        connections, items = table.table("connections"), table.table("items")
        for number, key in _numbered(connections):
            with connections.blame(key):
                self.base.connect(device, number, connections.require(key, str))
        for number, key in _numbered(items):
            prefab = _checked_prefab(items.require(key, str), items, key, table.get("modded", bool))
            with items.blame(key):
                self.base.add_item(device, number, prefab)
        if (shown := table.get("shows", str)) is not None:
            if not (device.prefab and device.prefab.proxy):
                raise table.error("only a logic mirror or a logic transmitter shows another device", "shows")
            with table.blame("shows"):
                device.shows = self._device(shown)

    def initialize(self, device: Device, values: Table) -> None:
        for member, value in values.leaves():
            with values.blame(member):
                place = f"{device.key}.{member}"
                self.base[place] = as_number(value, find_place(self.base, place).dimension)

    def add_model(self, key: str, table: Table) -> None:
        kind = _model_class(table)
        fields = keyed_fields(kind)
        table.allow(["kind", *fields])
        arguments = read_fields(table, fields, self.base)
        with table.blame():
            model = kind(**arguments)
            for device in devices_of(model):
                if device in self.placed:
                    raise SetupError(f"{device.key} works by the game's rules, so it cannot belong to a model too")
            self.base.add_model(key, model)

    def _device(self, key: str) -> Device:
        device: Device = find_neighbour(self.base, key, Device)
        return device
