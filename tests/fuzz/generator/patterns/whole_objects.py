"""`memset`, `memcpy` and `memmove`. Every size is a `sizeof`, so it counts cells for ic11 and bytes for gcc."""

from .. import declarations, model, statements
from ..draft import Draft
from ..expressions import Part, find_part, index, may_be_zero, number, read
from ..integers import WRAPPING
from ..model import Array, Handle, Number, Pointer, Struct, Type, declare, parts_of
from ..values import POSTFIX, require


def operation(draft: Draft) -> None:
    draft.require_effects()
    draft.one_of(_OPERATIONS)


def _is_copyable(type_: Type) -> bool:
    """A copy of a pointer might outlive its target."""
    return not any(isinstance(each, Pointer) for each, _ in parts_of(type_))


def _object(draft: Draft, to_write: bool) -> Part:
    if draft.chance(0.5):
        declarations.define_local(draft, declarations.array_type(draft))
    if draft.chance(0.1):
        return find_part(draft, lambda type_: type_ in draft.numbers, to_write=to_write)
    return find_part(draft, lambda type_: isinstance(type_, Array | Struct) and _is_copyable(type_), to_write=to_write)


def _spans(draft: Draft, type_: Type, *objects: str) -> list[str]:
    """Where each of the objects is touched, and then the size. That of an array may be any number of its elements."""
    if not isinstance(type_, Array):
        return [*(f"&{text}" for text in objects), f"sizeof({draft.pick(objects[0], type_.spelling)})"]
    if draft.chance(0.4):
        return [*(draft.pick(text, f"&{text}") for text in objects), f"sizeof {objects[0]}"]
    starts = [draft.between(0, type_.length // 2) for _ in objects]
    count = index(draft, type_.length - max(starts) + 1).inside(POSTFIX + 1)
    addresses = (draft.pick(f"{text} + {at}", f"&{text}[{at}]") for text, at in zip(objects, starts, strict=True))
    return [*addresses, f"{count} * sizeof {objects[0]}[0]"]


def _byte(draft: Draft, type_: Type) -> str:
    """One that leaves every number in its range."""
    while isinstance(type_, Array):
        type_ = type_.element
    if isinstance(type_, Number) and type_.is_integer and draft.chance(0.7):
        if type_.integer.wraps:
            return draft.pick("1", "0x80", "-1", "0x17F", f"(({number(draft, 0, True)}) & 511)")
        if type_.low < 0:
            return draft.pick("-1", "0xFF")
    return "0"


def _show(draft: Draft, variable: model.Variable) -> None:
    for _ in range(draft.between(1, 3)):
        statements.show(draft, variable)


def _fill(draft: Draft) -> None:
    part = _object(draft, to_write=True)
    require(may_be_zero(part.type))
    (address, size), byte = _spans(draft, part.type, read(draft, part).text), _byte(draft, part.type)
    holds_handles = any(isinstance(each, Handle) for each, _ in parts_of(part.variable.type))
    if byte == "0" and not holds_handles and not part.pointers and draft.chance(0.3):
        name = draft.name("raw")
        draft.write(f"void *{name} = {address};")
        address = name
    draft.write(f"memset({address}, {byte}, {size});")
    _show(draft, part.variable)


def _copy(draft: Draft) -> None:
    """The target is new, so the two cannot overlap."""
    part = _object(draft, to_write=False)
    source = read(draft, part).text
    name = declarations.define_local(draft, part.type)
    target = draft.variables[-1]
    require(target.is_writable)
    draft.write(f"memcpy({', '.join(_spans(draft, part.type, name, source))});")
    _show(draft, target)


def _move(draft: Draft) -> None:
    """Within one array, in a direction that may not be known when compiling."""
    part = _object(draft, to_write=True)
    require(isinstance(part.type, Array))
    text, length = read(draft, part).text, part.type.length
    most = draft.between(1, length - 1)
    target, source = (f"&{text}[{index(draft, length - most + 1)}]" for _ in range(2))
    count = most if draft.chance(0.6) else index(draft, most + 1).inside(POSTFIX + 1)
    draft.write(f"memmove({target}, {source}, {count} * sizeof {text}[0]);")
    _show(draft, part.variable)


def _reinterpretation(draft: Draft) -> None:
    """Into an array that has no value yet, and whose elements may have the other sign."""
    require(draft.has_pc_types)
    before, length = draft.pick(*WRAPPING), draft.between(2, 4)
    after = draft.pick(*(each for each in WRAPPING if each.bits == before.bits))
    source, name = declarations.define_local(draft, Array(Number.of(before), length)), draft.name("recast")
    array = Array(Number.of(after), length)
    draft.write(f"{declare(array, name)}; memcpy({name}, {source}, sizeof {name});")
    _show(draft, draft.add(name, array))


_OPERATIONS = {_fill: 5, _copy: 3, _move: 4, _reinterpretation: 2}
