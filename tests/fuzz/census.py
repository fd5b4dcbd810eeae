"""Tells which features a program has from its text, so that a run can say how much of each it tried."""

import re

from . import readings

_SIGNS = {
    "devices that come and go": rf"\bd{readings.LOOSE_PIN}\b|by_id\({readings.LOOSE_ID}\)",
    "guarded slots and cells": r"\[wanted\d+\]",
}
FEATURES = tuple(_SIGNS)


def features_of(source: str) -> list[str]:
    return [feature for feature, sign in _SIGNS.items() if re.search(sign, source)]
