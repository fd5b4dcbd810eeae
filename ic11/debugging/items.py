"""A line of a debugger's tree of values, and those that show the base and the chip."""

from collections.abc import Callable, Iterable, Iterator

import attrs

from ic11.debugging.objects import Checked
from ic11_emulator.chip.operands import REGISTER_NAMES, SP
from ic11_emulator.equipment.chutes import prefab_of
from ic11_emulator.equipment.device import Device, Network
from ic11_emulator.equipment.part import Place
from ic11_emulator.equipment.units import own_unit
from ic11_emulator.game.limits import STACK_SIZE
from ic11_emulator.game.tables import ENUMS
from ic11_emulator.world.base import Base
from ic11_emulator.world.hosts import Host
from ic11_emulator.world.places import find_place
from ic11_emulator.world.settings import settings_of
from ic11_emulator.world.value_names import ValueNames

Subject = Place | Checked
"""What can be shown, changed or watched."""


@attrs.frozen
class Item:
    """It holds only until the run moves."""

    name: str
    value: str
    type: str = ""
    expression: str | None = None
    """What a user would type for it. A local may hide that, so only the `subject` is sure to be it."""
    number: float | None = None
    children: Callable[[], Iterable["Item"]] | None = None
    subject: Subject | None = None


class BaseItems:
    def __init__(self, base: Base) -> None:
        self.base, self.names = base, ValueNames(base)

    def place(self, text: str, name: str | None = None) -> Item:
        return attrs.evolve(self.of_place(find_place(self.base, text)), name=name or text, expression=text)

    def of_place(self, place: Place) -> Item:
        value = place.read()
        spelt = self.names.at(place, value, exact=False)
        if (coming := self.base.deferred_to(place.name)) is not None and coming != value:
            spelt += f" ({self.names.at(place, coming)} after this tick)"
        return Item(place.name, spelt, own_unit(place.dimension).strip(), place.name, value, subject=place)

    def everything(self) -> Iterator[Item]:
        """The devices, then the rooms, pipes and the like, then the networks."""
        base = self.base
        yield from map(self.holder, base.devices.values())
        for key, part in base.parts.items():
            yield Item(key, type(part).__name__.lower(), children=self._members(key, [*part.quantities()]))
        yield from map(self.holder, base.networks.values())

    def holder(self, holder: Device | Network) -> Item:
        if isinstance(holder, Network):
            return Item(holder.key, "network", children=self._members(holder.key, holder.channels))
        return Item(holder.key, holder.prefab_name or "any device", children=lambda: self._in_device(holder))

    def registers(self, host: Host) -> Iterator[Item]:
        for number, register in enumerate(REGISTER_NAMES):
            aliases = [name for name, binding in host.chip.aliases.items() if binding == number and name != register]
            yield self.place(f"{host.key}.{register}", f"{register} ({', '.join(aliases)})" if aliases else register)

    def stack(self, host: Host) -> Iterator[Item]:
        """The cells that hold something, and all that lie below `sp` in a chip of the game."""
        top = host.chip.registers[SP]
        for address, cell in enumerate(host.chip.stack):
            if cell != 0 or address < top <= STACK_SIZE:
                yield self.place(f"{host.key}.memory[{address}]", f"[{address}]")

    def _members(self, owner: str, names: Iterable[str]) -> Callable[[], Iterable[Item]]:
        return lambda: (self.place(f"{owner}.{name}", name) for name in names)

    def _in_device(self, device: Device) -> Iterator[Item]:
        key, shown = device.key, device.shows or device
        properties = self._used(shown, shown.readable) if shown.permissive else shown.readable | shown.writable
        settings = settings_of(device) if isinstance(device, Host) else ()
        figures = (name for name in device.rules.quantities() if name not in ENUMS["LogicType"])
        yield from self._members(key, dict.fromkeys([*settings, *sorted(properties), *figures]))()
        yield self.place(f"{key}.connected", "connected")
        for index in sorted({*(device.prefab.slots if device.prefab else ()), *device.occupants}):
            occupant = device.occupants.get(index)
            prefab, offered = occupant and prefab_of(occupant), device.slot_properties(index)
            members = self._members(
                f"{key}.slot[{index}]", sorted(self._used(occupant, offered) if shown.permissive else offered)
            )
            yield Item(
                f"slot[{index}]", prefab.name if prefab else "occupied" if occupant else "empty", children=members
            )
        if device.memory and not isinstance(device, Host) and (any(device.memory) or not device.permissive):
            cells = range(len(device.memory))
            yield Item(
                "memory",
                f"{len(cells)} cells",
                children=lambda: (self.place(f"{key}.memory[{at}]", f"[{at}]") for at in cells),
            )

    def _used(self, device: Device | None, offered: Iterable[str]) -> set[str]:
        """A device of no known prefab has hundreds of properties. These are the ones that anything mentions."""
        scripts = [host.script.real for host in self.base.hosts]
        words = {
            word for script in (*scripts, *(host.script for host in self.base.hosts)) for word in script.text.split()
        }
        return {name for name in offered if name in words or (device and name in device.values)}
