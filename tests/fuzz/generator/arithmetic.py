"""Statements that take arithmetic to the values at which a wrong rewrite shows, which chance seldom does."""

from collections.abc import Callable

from .. import readings
from . import devices, expressions, shapes
from .draft import Draft
from .values import Value, binary, literal


def statements_for(draft: Draft) -> dict[Callable[[Draft], None], float]:
    return {_sweep: 8, _approximation: 4} if draft.is_fast else {_sweep: 0.2}


def _sweep(draft: Draft) -> None:
    """A regrouped quotient falls short where it should be whole, and a regrouped product loses a large offset."""
    draft.require_effects()
    name, divisor = draft.name("i"), draft.pick(*shapes.SCALES)
    start = draft.pick(0, 0, -3 * divisor, 2**52 + 1)
    stop = start + draft.between(4, 9) * divisor
    counter = Value(name, True, start, stop)
    steps = binary(counter, "-", literal(start)) if start > 0 else counter
    value = expressions.shaped(draft, shapes.SCALING, 0, True, i=steps, n=steps, h=literal(divisor))
    head = f"for (long long {name} = {start}; {name} < {stop}; {name} += {divisor})"
    draft.write(f"{head} {devices.writer(draft).format(value)};")


def _approximation(draft: Draft) -> None:
    """The last digits are not settled, so nothing may depend on them."""
    draft.require_effects()
    draft.write(f"d0.{readings.APPROXIMATE} = {expressions.shaped(draft, shapes.REGROUPED, 1, False)};")
