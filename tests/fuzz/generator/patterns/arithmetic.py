"""Statements that take arithmetic to the values at which a wrong rewrite shows, which chance seldom does."""

from collections.abc import Callable

from ... import readings
from .. import devices, expressions, shapes, statements, wrapping
from ..draft import Draft
from ..integers import INT, LONG, WRAPPING
from ..model import Number
from ..values import UNARY, Value, binary, convert, literal, require


def statements_for(draft: Draft) -> dict[Callable[[Draft], None], float]:
    makers = {_sweep: 8, _approximation: 4} if draft.is_fast else {_sweep: 0.2, _composed_function: 0.7}
    if draft.has_pc_types:
        makers |= {_shown_change: 3, _rolling_value: 2, _wrapping_loop: 1.2, _converting_switch: 0.4}
    return makers


def _sweep(draft: Draft) -> None:
    """A regrouped quotient falls short where it should be whole, and a regrouped product loses a large offset."""
    draft.require_effects()
    name, divisor = draft.name("i"), draft.pick(*shapes.SCALES)
    start = draft.pick(0, 0, -3 * divisor, 2**52 + 1)
    stop = start + draft.between(4, 9) * divisor
    counter = Value(name, True, start, stop, type=LONG)
    steps = binary(counter, "-", literal(start)) if start > 0 else counter
    value = expressions.shaped(draft, shapes.SCALING, 0, True, i=steps, n=steps, h=literal(divisor))
    head = f"for (long long {name} = {start}; {name} < {stop}; {name} += {divisor})"
    draft.write(f"{head} {devices.writer(draft).format(value)};")


def _approximation(draft: Draft) -> None:
    """The last digits are not settled, so nothing may depend on them."""
    draft.require_effects()
    draft.write(f"d0.{readings.APPROXIMATE} = {expressions.shaped(draft, shapes.REGROUPED, 1, False)};")


def _composed_function(draft: Draft) -> None:
    draft.require_effects()
    place, family = draft.pick((readings.APPROXIMATE, shapes.COMPOSED), ("Setting", shapes.WHOLE_LOGARITHMS))
    draft.write(f"d0.{place} = {expressions.shaped(draft, family, 1, False)};")


def _shown_change(draft: Draft) -> None:
    """The value of an assignment is what was stored."""
    draft.require_effects()
    part = expressions.find_part(draft, lambda type_: isinstance(type_, Number) and type_.integer.wraps, to_write=True)
    target = expressions.spell(draft, part)
    text = (
        wrapping.update(draft, target, part.type) if draft.chance(0.7) else f"{target} = {wrapping.operand(draft, 1)}"
    )
    draft.write(f"{draft.pick('d0', 'db')}.Setting = {text};")


def _rolling_value(draft: Draft) -> None:
    """A value that lasts, so that it reaches the end of its type."""
    draft.require_effects()
    type_, name = Number.of(draft.pick(*WRAPPING)), draft.name("rolling")
    start = draft.pick(type_.high - draft.between(0, 3), type_.low + draft.between(0, 3), wrapping.constant(draft))
    draft.write(f"static {type_.spelling} {name} = {start};")
    variable = draft.add(name, type_, is_static=True)
    draft.write(" ".join(f"{wrapping.update(draft, name, type_)};" for _ in range(draft.between(1, 2))))
    statements.show(draft, variable)


def _wrapping_loop(draft: Draft) -> None:
    """It ends only because its counter wraps."""
    require(draft.rounds < 10)
    type_, name = draft.pick(*(each for each in WRAPPING if each.low > INT.low)), draft.name("i")
    start, goes_on, step = draft.pick(
        (type_.high - 2, f"{name} != {type_.low + 1}", f"{name}++"),
        (type_.high - 3, f"{name} > {type_.low + 5}", f"{name} += 2"),
        (type_.low + 2, f"{name} <= {type_.low + 2}", f"--{name}"),
        (type_.low + 3, f"{name}-- != {type_.low}", ""),
        ((type_.high + 1) // 8, name, f"{name} *= 2"),
    )
    head = f"for ({type_.spelling} {name} = {start}; {goes_on}; {step})"
    with draft.block(head, rounds=4, exits=(*draft.exits, "break;", "continue;")):
        statements.show(draft, draft.add(name, Number.of(type_), is_writable=False))
        if draft.chance(0.5):
            statements.body(draft, 2)


def _converting_switch(draft: Draft) -> None:
    """The cases are converted to the promoted type of the subject, so that -1 may match an unsigned."""
    draft.require_effects()
    subject = convert(draft.pick(*WRAPPING), Value("(int)d0.Error", True, -8, 100, UNARY))
    cases = draft.random.sample(("-1", "-2", "0", "1", "2u", "3", "255", "65534", "0xFFFFFFF9u", "-8", "248"), 4)
    pattern = devices.writer(draft)
    with draft.block(f"switch ({subject})"):
        for number, label in enumerate([*(f"case {case}" for case in cases), "default"]):
            draft.write(f"{label}: {pattern.format(number)}; break;")
