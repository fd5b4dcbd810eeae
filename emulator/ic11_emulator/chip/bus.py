"""Everything that a chip asks of the world outside its registers and its stack.

Logic types, modes and hashes cross the bus as the integers that the chip made of its operands. A method raises
`Fault` where the game's device would. The chip itself deals with what needs no world: pins that its host lacks,
logic type 0, and `get`, `put` and `clr` on a plain `db`, which mean its own stack.
"""

from typing import Literal, NamedTuple, Protocol

PauseKind = Literal["yield", "sleep", "jump"]


class DeviceReference(NamedTuple):
    """How a program names a device. It is a tuple because every device access hashes one."""

    kind: Literal["pin", "housing", "id"]
    number: int = 0
    """The number of the pin, or the reference id."""
    connection: int | None = None
    """If given, the reference means the cable network on this connection of the device."""

    def __str__(self) -> str:
        device = {"pin": f"d{self.number}", "housing": "db", "id": f"id {self.number}"}[self.kind]
        return device if self.connection is None else f"{device}:{self.connection}"


HOUSING = DeviceReference("housing")


class Bus(Protocol):
    """The world as one chip sees it. In a batch, a `name` of None selects every device of the prefab."""

    def connected(self, device: DeviceReference, /) -> bool:
        """`sdse` and its family."""

    def can_load(self, device: DeviceReference, logic: int, /) -> bool:
        """`bdnvl`."""

    def can_store(self, device: DeviceReference, logic: int, /) -> bool:
        """`bdnvs`."""

    def load(self, device: DeviceReference, logic: int, /) -> float:
        """`l` and `ld`."""

    def store(self, device: DeviceReference, logic: int, value: float, /) -> None:
        """`s` and `sd`."""

    def load_slot(self, device: DeviceReference, slot: int, logic: int, /) -> float:
        """`ls`."""

    def store_slot(self, device: DeviceReference, slot: int, logic: int, value: float, /) -> None:
        """`ss`."""

    def load_batch(self, prefab: int, name: int | None, logic: int, mode: int, /) -> float:
        """`lb` and `lbn`."""

    def store_batch(self, prefab: int, name: int | None, logic: int, value: float, /) -> None:
        """`sb` and `sbn`."""

    def load_batch_slot(self, prefab: int, name: int | None, slot: int, logic: int, mode: int, /) -> float:
        """`lbs` and `lbns`."""

    def store_batch_slot(self, prefab: int, slot: int, logic: int, value: float, /) -> None:
        """`sbs`."""

    def load_memory(self, device: DeviceReference, address: int, /) -> float:
        """`get` and `getd`."""

    def store_memory(self, device: DeviceReference, address: int, value: float, /) -> None:
        """`put` and `putd`."""

    def clear(self, device: DeviceReference, /) -> None:
        """`clr` and `clrd`."""

    def load_reagent(self, device: DeviceReference, mode: int, reagent: int, /) -> float:
        """`lr`."""

    def reagent_item(self, device: DeviceReference, reagent: int, /) -> float:
        """`rmap`."""

    def rand(self) -> float:
        """A number in [0, 1)."""

    def pause(self, kind: PauseKind, seconds: float, /) -> None:
        """The program ended its tick: by `yield`, by a `jump` to a negative line, or by starting a `sleep`.

        `seconds` is the operand of `sleep`, and otherwise 0.
        """
