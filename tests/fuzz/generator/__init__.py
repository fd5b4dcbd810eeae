"""Writes programs whose behaviour the language defines.

Every variable has a range that all of its assignments respect, and every expression knows its own range. So the
generator can tell that an operation is defined without wrapping it in a guard, which would hide it from the optimiser.
Expressions have no side effects, except where C or `IN_ORDER` fixes their order.
"""

from .program import generate

__all__ = ["generate"]
