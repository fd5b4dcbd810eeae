"""Bit-fields and unions, where a write to one member shows in the others, or must not."""

from collections.abc import Callable

from .. import declarations, devices, statements, wrapping
from ..draft import Draft
from ..expressions import Part, condition, spell, value_of
from ..model import BitField, Handle, Number, Struct, Type, Union, Variable, declare, parts_of
from ..values import require


def statements_for(draft: Draft) -> dict[Callable[[Draft], None], float]:
    return {_tagged_union: 0.3, _neighbours: 3 * any(map(_shares_cells, draft.structs))}


def _shares_cells(type_: Struct) -> bool:
    return isinstance(type_, Union) or any(isinstance(member, BitField) for _, member in type_.members)


def _neighbours(draft: Draft) -> None:
    """Some members change, and then most are shown."""
    draft.require_effects()
    type_ = draft.pick(*filter(_shares_cells, draft.structs))
    if draft.chance(0.4):
        declarations.define_static(draft, type_, is_const=False)
    else:
        declarations.define_local(draft, type_)
    variable = draft.variables[-1]
    parts = [Part(variable, *each) for each in parts_of(type_) if isinstance(each[0], Number)]
    for _ in range(draft.between(1, 3) * variable.is_writable):
        part = draft.pick(*parts)
        target = spell(draft, part)
        if part.type.integer.wraps and draft.chance(0.4):
            draft.write(f"{wrapping.update(draft, target, part.type)};")
        else:
            draft.write(f"{target} = {value_of(draft, part.type)};")
    pattern = devices.writer(draft)
    draft.write(" ".join(f"{pattern.format(spell(draft, part))};" for part in parts if draft.chance(0.8)))


def _tagged_union(draft: Draft) -> None:
    """The members have nothing in common, and only the one that was written is read."""
    draft.require_effects()
    name, tag = draft.name("either"), draft.name("is_first")
    members: dict[str, Type] = {member: declarations.value_type(draft) for member in ("first", "second")}
    holders = {each for each in members.values() if any(isinstance(part, Handle) for part, _ in parts_of(each))}
    require(len(holders) < 2)  # One cell cannot hold devices of two kinds.
    body = " ".join(f"{declare(type_, member)};" for member, type_ in members.items())
    storage = "static " * (not draft.has_tasks and draft.chance(0.5))  # Another task could write the other member.
    draft.write(f"{storage}union {{ {body} }} {name}; const bool {tag} = {condition(draft)};")
    for head, (member, type_) in zip((f"if ({tag})", "else"), members.items(), strict=True):
        draft.write(f"{head} {name}.{member} = {value_of(draft, type_)};")
    if draft.chance(0.5):
        draft.write("yield();")
    for head, (member, type_) in zip((f"if ({tag})", "else"), members.items(), strict=True):
        with draft.block(head):
            statements.show(draft, Variable(f"{name}.{member}", type_, draft.depth))
