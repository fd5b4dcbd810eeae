"""The values that devices give. The generator relies on their ranges, and both runs draw from the same pools.

Each pool keeps the promises of the language and no others, so a whole property can be negative.
"""

from math import inf, nan

FLAG = (0.0, 1.0)
WHOLE = (0.0, 1.0, 2.0, 3.0, 5.0, 8.0, 100.0, -1.0, -2.0, -7.0, -8.0)
COUNT = (0.0, 1.0, 2.0, 3.0, 4.0, 7.0)
HASH = (0.0, 1.0, -1301215609.0, 226410516.0, 2147483647.0, -2147483648.0)
POSITIVE = (0.1, 0.5, 1.0, 2.0, 3.0, 10.0, 20.0, 100.0, 101.325, 293.15)
SIGNED = (0.0, 0.0, 1.0, 2.0, 0.5, 2.5, 7.0, 10.0, 20.0, 90.0, -0.5, -1.0, -3.5, -8.0, -90.0)
WILD = (*SIGNED, nan, nan, nan, inf, -inf, 1e17, 4.75)
FRACTION = (0.0, 0.125, 0.3, 0.5, 0.75, 0.999)

PROPERTIES = {
    "On": FLAG,
    "Open": FLAG,
    "Lock": FLAG,
    "Power": FLAG,
    "Mode": (0.0, 1.0, 2.0, 3.0),
    "Color": COUNT,
    "Error": WHOLE,
    "ImportCount": WHOLE,
    "PrefabHash": HASH,
    "Temperature": POSITIVE,
    "Pressure": SIGNED,
    "RatioOxygen": FRACTION,
    "Horizontal": WILD,
    "Ratio": (*FRACTION, nan),
    "Setting": WILD,
    "Channel0": WILD,
    "Channel5": WILD,
}
SLOT_PROPERTIES = {"Occupied": FLAG, "Open": FLAG, "OccupantHash": HASH, "Quantity": COUNT, "Damage": WILD}
WHOLE_PROPERTIES = ("On", "Open", "Lock", "Power", "Mode", "Color", "Error", "ImportCount", "PrefabHash")

IN_PLACE_OF_NAN = 4.75
"""What is read instead of NaN or an infinity under --fast-math."""
APPROXIMATE = "Volume"
"""A write to this property need only be close to gcc's value."""

DECLARED_PIN = 1
"""A program may declare its prefab."""
FINITE_IF_DECLARED = "Horizontal"
"""None of the prefabs that programs name takes a write to it."""
LOOSE_PIN, LOOSE_ID = 5, 9001
"""These devices come and go between ticks, and the second also loses properties. The first may be declared."""
SLOT_COUNT, CELL_COUNT = 32, 512
"""Every device has this many."""
