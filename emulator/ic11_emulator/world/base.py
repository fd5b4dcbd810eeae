"""A base: devices, chips and models, and the clock that moves them.

In a tick the site and the models advance, then each chip takes its whole turn, in the order in which they were added,
and then the writes that the game defers land.
"""

import random
import re
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple, TypeVar

from ic11_emulator.equipment.device import Device, Network, Rules
from ic11_emulator.equipment.part import Part
from ic11_emulator.equipment.site import Fixture, Site
from ic11_emulator.errors import SetupError
from ic11_emulator.game.arithmetic import INT32_MAX
from ic11_emulator.game.limits import HOUSING_PREFAB
from ic11_emulator.machines.registry import kind_of
from ic11_emulator.program.script import Script
from ic11_emulator.world.hosts import Host
from ic11_emulator.world.model import Model, devices_of
from ic11_emulator.world.places import find_place, is_reserved

M = TypeVar("M", bound=Model)

MAIN_NETWORK = "main"

_FIRST_ID = 9_000_001  # Far from the ids that users copy out of their games.
_KEY = re.compile(r"[^\W\d][\w-]*")


class Write(NamedTuple):
    """A chip's write to a device or a channel, with the value that the program gave."""

    tick: int
    host: Host
    line: int
    place: str
    value: float


class Base:
    """Everything that is emulated together. `base["heater.On"]` reads or sets any place."""

    def __init__(self, seed: int = 0, *, rules: bool = True) -> None:
        """Without `rules` its devices only keep what is written to them, as in a scenario of format 1."""
        self.random = random.Random(seed)
        self.has_rules = rules
        self.site = Site(self.new_id)
        self.devices: dict[str, Device] = {}
        self.hosts: list[Host] = []
        self.models: dict[str, Model] = {}
        self.parts: dict[str, Part] = {}
        """The models, and the fixtures that are no devices."""
        self.networks: dict[str, Network] = {}
        self.on_write: list[Callable[[Write], None]] = []
        self.on_print: list[Callable[[Host, str], None]] = []
        self.before_turns: list[Callable[[], None]] = []
        """Called in each tick once the models have moved, before the first chip runs."""
        self._deferred: list[tuple[Device, str, float]] = []
        self._taken_ids: set[int] = set()
        self._next_id = _FIRST_ID
        self.network(MAIN_NETWORK)

    @property
    def ticks(self) -> int:
        """The number of the tick that is running or ran last. The first is 1."""
        return self.site.ticks

    @ticks.setter
    def ticks(self, ticks: int) -> None:
        self.site.ticks = ticks

    def __getitem__(self, place: str) -> float:
        return find_place(self, place).read()

    def __setitem__(self, place: str, value: float) -> None:
        found = find_place(self, place, to_set=True)
        found.check(float(value))
        found.assign(float(value))

    def add_device(
        self,
        key: str,
        prefab: str | None = None,
        *,
        name: str | None = None,
        id: int | None = None,
        network: str | None = MAIN_NETWORK,
    ) -> Device:
        """Build a device. `key` is what places call it, and `name` is what `named` batches look for."""
        self._check_key(key)
        device = Device(key, prefab, name, self.new_id(id), self._cable(network))
        self._install(device)
        return device

    def add_chip(
        self,
        program: str | Script,
        pins: Mapping[int, Device] | None = None,
        *,
        key: str = "chip",
        prefab: str | None = HOUSING_PREFAB,
        name: str | None = None,
        id: int | None = None,
        network: str | None = MAIN_NETWORK,
    ) -> Host:
        """Build a host whose chip runs the IC10 text `program`, with a device on each of `pins`."""
        self._check_key(key)
        script = Script(program) if isinstance(program, str) else program
        host = Host(self, script, key, prefab, name, self.new_id(id), self._cable(network))
        for pin, device in (pins or {}).items():
            host.wire(pin, device)
        self._install(host)
        self.hosts.append(host)
        return host

    def add_item(self, holder: Device, slot: int, prefab: str | None = None) -> Device:
        """Put a new item in a slot."""
        item = Device(f"{holder.key}.slot[{slot}]", prefab, None, self.new_id(), None)
        holder.hold(slot, item)
        return item

    def add_model(self, key: str, model: M) -> M:
        """Let a model act on its devices from now on."""
        self._check_key(key)
        self.models[key] = self.parts[key] = model
        for device in devices_of(model):
            device.rules = Rules(device=device)
            self.site.remove(device.key)
        model.show()
        return model

    def add_fixture(self, fixture: Fixture) -> None:
        """Build a room, a pipe network or the like."""
        self._check_key(fixture.key)
        self.parts[fixture.key] = fixture
        self.site.add(fixture)

    def fit(self, device: Device, **arguments: Any) -> None:
        """Put a device under the rules of its kind, with these neighbours and figures."""
        if kind := kind_of(device):
            device.rules = machine = kind(key=device.key, site=self.site, device=device, **arguments)
            self.site.add(machine)

    def connect(self, device: Device, connection: int, network: str) -> None:
        """Lay one connection of a device, the `1` of `d0:1`, to a network."""
        device.connections[connection] = self.network(network)
        device.connections[connection].attach(device)

    def run(self, ticks: int = 1) -> None:
        """Advance by that many ticks, of half a second each."""
        for _ in range(ticks):
            self.start_tick()
            for host in self.hosts:
                host.take_turn()
            self.finish_tick()

    def start_tick(self) -> None:
        """All that comes before the chips' turns."""
        self.site.advance()
        models = self.models.values()
        for model in models:
            model.advance()
        for model in models:
            model.show()
        for listener in self.before_turns:
            listener()

    def finish_tick(self) -> None:
        """All that comes after them."""
        for device, name, value in self._deferred:
            device.land(name, value)
        self._deferred.clear()

    def deferred_to(self, place: str) -> float | None:
        """What a property becomes at the end of this tick, if a write to it is waiting."""
        return next((value for to, name, value in reversed(self._deferred) if f"{to.key}.{name}" == place), None)

    def network(self, key: str) -> Network:
        """The network of this key, which is laid on first use."""
        if key not in self.networks:
            self._check_key(key)
            self.networks[key] = Network(key)
        return self.networks[key]

    def is_free(self, key: str) -> bool:
        """Whether a new device, model or network could have this key."""
        taken = key in self.devices or key in self.parts or key in self.networks
        return bool(_KEY.fullmatch(key)) and not taken and not is_reserved(key)

    def is_free_id(self, number: int) -> bool:
        """Whether a new device could have this reference id."""
        return 0 < number <= INT32_MAX and number not in self._taken_ids

    def new_id(self, wanted: int | None = None) -> int:
        """Claim a reference id: the wanted one, or else the next that is free."""
        if wanted is None:
            while self._next_id in self._taken_ids:
                self._next_id += 1
            wanted = self._next_id
        elif not 0 < wanted <= INT32_MAX:
            raise SetupError(f"a reference id is from 1 to {INT32_MAX}, and {wanted} is not")
        elif wanted in self._taken_ids:
            raise SetupError(f"the reference id {wanted} is already taken")
        self._taken_ids.add(wanted)
        return wanted

    def defer(self, device: Device, name: str, value: float) -> None:
        """Store a property at the end of this tick."""
        self._deferred.append((device, name, value))

    def announce_write(self, host: Host, owner: str, member: str, value: float) -> None:
        """Tell the listeners of a write by the line that `host` is running."""
        for listener in self.on_write:
            listener(Write(self.ticks, host, host.chip.line, f"{owner}.{member}", value))

    def announce_print(self, host: Host, text: str) -> None:
        """Tell the listeners of a `printf`."""
        for listener in self.on_print:
            listener(host, text)

    def _cable(self, network: str | None) -> Network | None:
        return None if network is None else self.network(network)

    def _install(self, device: Device) -> None:
        self._check_key(device.key)  # Again, since its own network may have just taken the key.
        self.devices[device.key] = device
        if self.has_rules:
            self.fit(device)
        if device.network:
            device.network.attach(device)

    def _check_key(self, key: str) -> None:
        if not _KEY.fullmatch(key):
            raise SetupError(f"'{key}' cannot be a key: start with a letter, and use only letters, digits, _ and -")
        if is_reserved(key):
            raise SetupError(f"'{key}' cannot be a key, because it means a pin or a register")
        if not self.is_free(key):
            raise SetupError(f"the key '{key}' is already taken")
