"""Settings, which a player may edit after the compile, and the variables that start from them."""

from ...listing import EDITED
from .. import model, statements
from ..draft import Draft
from ..expressions import constant, designator, may_be_zero
from ..model import Array, Number, Variable, declare, parts_of
from ..values import binary, literal, require, unary


def setting(draft: Draft) -> None:
    name, value = draft.name("setting"), constant(draft, draft.chance(0.5))
    require(value.is_bounded)
    draft.write(f"volatile const {declare(Number.holding(value), name)} = {value};")
    draft.add(name, Number.holding(value), is_writable=False, is_static=True)


def edited_setting(draft: Draft) -> None:
    """The value that the compiler sees is not the one that the program runs with."""
    name, original = draft.name("setting"), 7000 + len(draft.lines)
    edited = literal(draft.pick(0, 1, 3, -2, 300, 0.5, -2.5))
    type_ = Number("int" if edited.is_integer else "num", edited.is_integer, -3, original)
    draft.write(f"volatile const {declare(type_, name)} = {original};  {EDITED}{edited}")
    source = draft.add(name, type_, is_writable=False, is_static=True)
    for _ in range(draft.between(0, 2)):
        _define_from(draft, source)


def tuned_local(draft: Draft) -> None:
    """gcc must see the setting's value, which another file would hide."""
    draft.require_effects()
    require(not draft.has_several_files)
    source = draft.pick(*(each for each in draft.variables if each.name.startswith("setting")))
    statements.show(draft, _define_from(draft, source))


def _define_from(draft: Draft, source: Variable) -> Variable:
    name, type_ = draft.name("tuned"), draft.pick(*draft.structs, *draft.numbers, Array(model.REAL, 3), model.REAL)
    require(may_be_zero(type_))
    target, steps = draft.pick(*(each for each in parts_of(type_) if isinstance(each[0], Number)))
    value = source.type.value(source.name)
    starts = (value, binary(value, "*", literal(2)), unary("-", value), binary(value, ">", literal(1)))
    wraps = target.integer.wraps and value.is_integer
    start = draft.pick(*(each for each in starts if wraps or each.is_within(target.low, target.high)))
    require(target != model.TALLY or start.is_within(model.TERM.low, model.TERM.high))
    text, is_const = f"{{{designator(draft, steps)} = {start}}}" if steps else start, draft.chance(0.3)
    draft.write(f"{'static ' * (draft.depth > 0)}{declare(type_, name, is_const)} = {text};")
    return draft.add(name, type_, is_writable=not is_const, is_static=True)
