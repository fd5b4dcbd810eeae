"""Sets of small numbers, held in the bits of an `int`."""

from collections.abc import Iterator


def members(mask: int) -> Iterator[int]:
    """In rising order."""
    while mask:
        lowest = mask & -mask
        yield lowest.bit_length() - 1
        mask ^= lowest
