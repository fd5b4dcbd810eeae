"""Tables that are worth a loader, and code that reads and changes them."""

import contextlib

from .. import declarations, devices, model, statements
from ..draft import Draft
from ..expressions import Part, fit, index, initializer, read, spell, value_of
from ..model import Array, Number, Type, Variable, cells_of, declare, parts_of
from ..values import Risky, cast, require

_FEWEST_CELLS = 8


def define(draft: Draft) -> Variable:
    """A global, or a local of the function that is being written. One that changes takes its cells twice."""
    is_writable = draft.chance(0.45)
    copies, element = 1 + is_writable, _element(draft)
    cells = min(draft.pick(8, 12, 20, 40, 70, 130, 200), draft.room_for_tables // copies)
    require(cells >= _FEWEST_CELLS)
    name, array = draft.name("stock"), Array(element, max(2, cells // cells_of(element)))
    draft.room_for_tables -= copies * cells_of(array)
    is_static = draft.depth == 0 or is_writable or cells > 20 or draft.chance(0.4)
    storage = "static " * (is_static and (draft.depth > 0 or draft.chance(0.3)))
    is_const = not is_writable and draft.chance(0.7)
    draft.write(f"{storage}{declare(array, name, is_const)} = {_contents(draft, array)};")
    return draft.add(name, array, is_writable=is_writable, is_static=is_static)


def _element(draft: Draft) -> Type:
    if draft.structs and draft.chance(0.5):
        return draft.pick(*draft.structs)
    scalar = draft.pick(declarations.scalar_type(draft), model.REAL, model.SMALL)
    return Array(scalar, draft.between(2, 4)) if draft.chance(0.15) else scalar


def _contents(draft: Draft, array: Array) -> str:
    if draft.chance(0.2):
        return initializer(draft, array, is_constant=True)
    rows = [initializer(draft, array.element, is_constant=True) for _ in range(array.length)]
    if array.element == model.REAL and not draft.has_several_files:  # gcc must see the setting's value.
        for setting in (each for each in draft.variables if each.name.startswith("setting")):
            rows[draft.between(0, array.length - 1)] = setting.name
    return f"{{{', '.join(rows)}}}"


def in_scope(draft: Draft) -> list[Variable]:
    return [each for each in draft.variables if each.name.startswith("stock")]


def use(draft: Draft, table: Variable) -> None:
    table.is_read = True
    with contextlib.suppress(Risky):
        draft.one_of(_USES, table)


def _row(table: Variable, position: object) -> Variable:
    return Variable(f"{table.name}[{position}]", table.type.element, table.depth)


def _number_in(draft: Draft, row: Variable) -> Part:
    return draft.pick(*(Part(row, *each) for each in parts_of(row.type) if isinstance(each[0], Number)))


def _visit(draft: Draft, table: Variable, position: object) -> None:
    """Showing a row before changing it reveals a restart that finds the last run's numbers."""
    row = _row(table, position)
    statements.show(draft, row)
    if table.is_writable and draft.chance(0.7):
        part = Part(row, row.type, ()) if draft.chance(0.2) else _number_in(draft, row)
        require(not isinstance(part.type, Array))
        draft.write(f"{spell(draft, part)} = {value_of(draft, part.type)};")


def _lookup(draft: Draft, table: Variable) -> None:
    name, length = draft.name("entry"), table.type.length
    scattered = f"(abs((int)d0.Error) * 37 + {draft.between(0, length)}) % {length}"
    draft.write(f"const int {name} = {draft.pick(scattered, scattered, index(draft, length))};")
    _visit(draft, table, name)


def _stride(draft: Draft, table: Variable) -> None:
    """A few rows, of which one is the last."""
    name, last = draft.name("i"), table.type.length - 1
    step = max(1, last // draft.between(1, 4))
    with draft.block(f"for (int {name} = {last % step}; {name} <= {last}; {name} += {step})"):
        _visit(draft, table, name)


def _checksum(draft: Draft, table: Variable) -> None:
    """One effect that depends on a whole column."""
    name, total = draft.name("i"), draft.name("total")
    term = cast("int", fit(draft, read(draft, _number_in(draft, _row(table, name))), model.SMALL))
    draft.write(f"int {total} = 0;")
    draft.write(f"for (int {name} = 0; {name} < {table.type.length}; {name}++) {total} += {term} * ({name} + 1);")
    draft.write(devices.writer(draft).format(total) + ";")


_USES = {_lookup: 3, _stride: 2, _checksum: 2}
