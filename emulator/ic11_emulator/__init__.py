"""An emulator of the IC10 chips of Stationeers, and of a base around them.

The names below are the public interface; the modules behind them may change. Each is imported on first use, so that
the compiler can take the arithmetic and the tables without paying for the rest.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ic11_emulator.equipment.device import Device
    from ic11_emulator.errors import SetupError
    from ic11_emulator.game.faults import Fault
    from ic11_emulator.models import Battery, Button, Door, Model, Room, Sun
    from ic11_emulator.world.base import Base, Write
    from ic11_emulator.world.hosts import Host

_MODULES = {
    "Base": "world.base",
    "Battery": "models",
    "Button": "models",
    "Device": "equipment.device",
    "Door": "models",
    "Fault": "game.faults",
    "Host": "world.hosts",
    "Model": "models",
    "Room": "models",
    "SetupError": "errors",
    "Sun": "models",
    "Write": "world.base",
}

__all__ = [
    "Base",
    "Battery",
    "Button",
    "Device",
    "Door",
    "Fault",
    "Host",
    "Model",
    "Room",
    "SetupError",
    "Sun",
    "Write",
]

if not TYPE_CHECKING:  # A type checker that saw it would accept any name.

    def __getattr__(name: str) -> object:
        if name not in _MODULES:
            raise AttributeError(f"module '{__name__}' has no attribute '{name}'")
        return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)
