"""Chooses the names of aliases, defines and labels. In IC10 a name hides any register or logic type spelt like it."""

import itertools
import re
from collections.abc import Iterable

from ic11.ir.selectors import NUMBER_OF
from ic11_emulator.game.tables import CONSTANTS, ENUMS

_LONGEST = 32
_BUILT_IN = re.compile(r"r+\d*|d(b|r*\d+)|sp|ra")
_CONSTANTS = {*CONSTANTS, "infinity"}


def is_built_in(name: str) -> bool:
    """A register, a pin or a constant."""
    return name.lower() in _CONSTANTS or bool(_BUILT_IN.fullmatch(name))


class Namer:
    def __init__(self, taken: Iterable[str]) -> None:
        self._taken = {name for members in (*NUMBER_OF.values(), ENUMS["ConditionOperation"]) for name in members}
        self._taken.update(taken)

    def claim(self, wish: str) -> str:
        """The wished name, or the nearest that is safe and free."""
        stem = re.sub(r"[^A-Za-z0-9_]|^(?=\d)", "_", wish)[:_LONGEST] or "_"
        for name in itertools.chain([stem, f"{stem}_"], (f"{stem}_{number}" for number in itertools.count(2))):
            if name not in self._taken and not is_built_in(name):
                self._taken.add(name)
                return name
        raise AssertionError("the supply of names is endless")
