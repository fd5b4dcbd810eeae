"""The game's names for the numbers that select a property or a mode."""

from collections.abc import Mapping

from ic11_emulator.game.tables import ENUMS

NUMBER_OF: Mapping[str, Mapping[str, int]] = {
    "logic": ENUMS["LogicType"],
    "slotlogic": ENUMS["LogicSlotType"],
    "batchmode": ENUMS["LogicBatchMethod"],
    "reagentmode": ENUMS["LogicReagentMode"],
}
"""By kind of operand."""

_NAME_OF: Mapping[str, Mapping[float, str]] = {
    kind: {number: name for name, number in members.items()} for kind, members in NUMBER_OF.items()
}


def name_of(kind: str, number: float) -> str | None:
    """The name that a number has in an operand of this kind, if any."""
    return _NAME_OF[kind].get(number) if kind in _NAME_OF else None
