"""What the game's properties and slot properties hold, and when a write to one lands."""

FLAGS = frozenset({"On", "Open", "Lock", "Power", "Occupied"})
"""They read as 0 or 1."""
_COUNTS = frozenset({"Mode", "Color", "Error", "Activate", "ImportCount", "ExportCount", "ReferenceId"})

SWITCHES = frozenset({"On", "Open", "Lock", "Activate"})
"""A write stores 0 or 1."""
CHOICES = frozenset({"Mode", "Color"})
"""A write stores the number of one of the device's modes or of the game's colours."""
DEFERRED = SWITCHES | CHOICES
"""A write lands only after the tick."""

CHANNELS = tuple(f"Channel{number}" for number in range(8))
"""The properties of a network."""


def is_whole(name: str) -> bool:
    """Whether a property always reads as a whole number."""
    return name in FLAGS or name in _COUNTS or name.endswith("Hash")
