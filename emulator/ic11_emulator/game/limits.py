"""How much a chip, its housing and the game's editor hold."""

WORD_BITS = 53
"""The bits of a number that `ext` and `ins` reach."""
INTEGER_LIMIT = 2**WORD_BITS
"""Every whole number strictly inside ± this is exact, and so are its neighbours."""
PACKED_CHARACTERS = 6
"""The most that `STR` puts in one number."""
STACK_SIZE = 512
REGISTER_COUNT = 16
"""`r0` to `r15`. `sp` and `ra` follow them."""

LINES_PER_TICK = 128
TICK_SECONDS = 0.5

HOUSING_PREFAB = "StructureCircuitHousing"
PIN_COUNT = 6
"""`d0` to `d5`, the pins of a housing."""
MACHINE_PIN_COUNT = 2
"""Those of a machine that takes a chip, such as an air conditioner."""

MAX_LINES = 128
MAX_COLUMNS = 90
MAX_BYTES = 4096
"""These three bind the editor alone. The chip runs a text of any size."""
