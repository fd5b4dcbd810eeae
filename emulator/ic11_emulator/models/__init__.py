"""Things that respond to devices. Each is a rough approximation that closes a control loop, not the game's physics."""

from collections.abc import Mapping

from ic11_emulator.models.battery import Battery
from ic11_emulator.models.button import Button
from ic11_emulator.models.rooms import Door, Room
from ic11_emulator.models.sun import Sun
from ic11_emulator.world.model import Model

MODELS: Mapping[str, type[Model]] = {"battery": Battery, "button": Button, "door": Door, "room": Room, "sun": Sun}
"""The models that a scenario can name as a `kind`."""

__all__ = ["MODELS", "Battery", "Button", "Door", "Model", "Room", "Sun"]
