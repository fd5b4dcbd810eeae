"""Decides where the members of a struct lie, and which one a name means.

Every scalar takes one cell and needs no alignment, so members follow each other without padding. Those of an
anonymous member count as the outer struct's own.
"""

from ic11.diagnostics import CompileError, Span, quotas, suggest
from ic11.semantics.context import already_reported
from ic11.semantics.types import Field, Struct, Type
from ic11.syntax import nodes
from ic11_emulator.game.limits import STACK_SIZE


class Members:
    def __init__(self) -> None:
        self.fields: list[Field] = []
        self.paths: dict[str, tuple[int, ...]] = {}

    def add(self, name: str | None, kind: Type, span: Span) -> None:
        last = self.fields[-1] if self.fields else None
        if last is not None and not last.type.is_complete:
            raise CompileError.at(span, f"no member can follow '{last.name}', an array without a length")
        if is_flexible(kind):
            raise CompileError.at(span, f"'{kind}' ends in an array without a length, so it cannot be a member")
        offset = last.offset + last.type.size if last else 0
        check_size(offset + kind.size, span)
        paths = kind.layout.paths if name is None and isinstance(kind, Struct) else {name or "": ()}
        for each, path in paths.items():
            if each in self.paths:
                raise CompileError.at(span, f"the struct already has a member '{each}'")
            self.paths[each] = (len(self.fields), *path)
        self.fields.append(Field(name, kind, offset))


def is_flexible(kind: Type) -> bool:
    return isinstance(kind, Struct) and any(not field.type.is_complete for field in kind.layout.fields[-1:])


def member_path(struct: Struct, name: nodes.Name) -> tuple[int, ...]:
    """The positions of the anonymous structs that lead to a member, and then its own."""
    if name.text in struct.layout.paths:
        return struct.layout.paths[name.text]
    if struct.tag.is_faulty:
        raise already_reported()
    if not struct.is_complete:
        raise CompileError.at(
            name.span, f"'{struct.unqualified()}' is declared but not yet defined, so it has no members"
        )
    suggestion = suggest(name.text, struct.layout.paths)
    raise CompileError.at(name.span, f"'{struct.unqualified()}' has no member '{name.text}'{suggestion}")


def within_limits(kind: Type, span: Span) -> Type:
    if kind.weight > quotas.TYPE_PARTS:
        raise CompileError.at(span, f"this type is built from more than the limit of {quotas.TYPE_PARTS:,} others")
    check_size(kind.size, span)
    return kind


def check_size(cells: int, span: Span) -> None:
    if cells > quotas.OBJECT_CELLS:
        message = f"this takes {cells:,} cells, more than the limit of {quotas.OBJECT_CELLS:,}"
        raise CompileError.at(span, message, f"the chip's stack has {STACK_SIZE} cells")
