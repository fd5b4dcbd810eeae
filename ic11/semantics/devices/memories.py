"""Decides whether each shared variable fits the memory that it lives in, and how much of the chip's stack they take.

Every one starts at cell 0, so that all chips agree on its cells whatever else each of them declares. A memory therefore
holds one, and a second is refused wherever the program's text shows that the two devices are the same.
"""

from collections.abc import Hashable, Iterator
from typing import NamedTuple

from ic11.diagnostics import Log, Note
from ic11.ir.operations import Op
from ic11.semantics import traversal, typed
from ic11.semantics.devices.kinds import Inference, Origin
from ic11.semantics.typed import Constructor, Handle, SharedAccess, SharedVariable
from ic11.semantics.types import compatible
from ic11.semantics.values.constants import number_of
from ic11_emulator.game import tables
from ic11_emulator.game.limits import STACK_SIZE
from ic11_emulator.game.properties import CHANNELS

_JOIN_THEM = "each would start at cell 0; make them members of one struct"


class Use(NamedTuple):
    """An access that the program can reach, with one of the devices that it may get."""

    access: typed.Access
    origin: Origin
    is_write: bool

    @property
    def prefab(self) -> tables.Prefab | None:
        """That of the device whose memory it is, if the tables know it."""
        known = tables.prefab_named(self.origin.prefab) if self.origin.prefab else None
        return None if known is None or known.proxy else known


class Sharing(NamedTuple):
    """What one chip does with memories and channels."""

    owned: list[SharedVariable]
    """What lives in its own stack: one variable, under any number of declarations."""
    uses: list[Use]
    """Those of shared variables, and those that name a cell or a property directly."""

    @property
    def own_cells(self) -> int:
        return max((variable.type.size for variable in self.owned), default=0)


def check_sharing(program: typed.Program, inference: Inference, in_machine: bool, log: Log) -> Sharing:
    uses = list(_uses(inference))
    owned = [variable for variable in program.shared if any(map(_is_own_stack, inference.homes[variable]))]
    used: dict[SharedVariable, None] = {}
    for use in uses:
        if isinstance(use.access, SharedAccess):
            used[use.access.variable] = None
            if _is_own_stack(use.origin):
                owned.append(use.access.variable)
            else:
                _check_device(use, use.access.variable, in_machine, log)
    sharing = Sharing(list(dict.fromkeys(owned)), uses)
    for variable in sharing.owned:
        _check_own_stack(variable, sharing.owned[0], in_machine, log)
    _check_overlaps([each for each in program.shared if each in used or each in sharing.owned], uses, log)
    return sharing


def _is_own_stack(origin: Origin) -> bool:
    return origin.shape.kind == "housing"


def _uses(inference: Inference) -> Iterator[Use]:
    for instance in inference.live:
        for node, origins in instance.origins.items():
            if not isinstance(node, typed.Access) or node.op not in (Op.GET, Op.L):
                continue
            if isinstance(node, SharedAccess) and node.variable.lookup is not None:
                origins = [Origin(typed.Shape("id"), group.prefab) for group in instance.origins[node.variable.lookup]]
            is_write = node.is_written if isinstance(node, SharedAccess) else node in instance.written
            yield from (Use(node, origin, is_write) for origin in origins)


def _check_device(use: Use, variable: SharedVariable, in_machine: bool, log: Log) -> None:
    shape, prefab = use.origin.shape, use.prefab
    if shape.kind == "network":
        _check_room(variable, len(CHANNELS), "a network", "channels", log)
        if in_machine and shape.base != "id":
            message = f"a chip in a machine cannot reach the channels that '{variable.name}' lives on"
            advice = "the game ignores the connection there; use an IC housing, or 'network(by_id(...), n)'"
            log.error(use.access.span, message, advice)
    elif prefab is None:
        if use.origin.prefab is None:  # One from a mod may have more.
            _check_room(variable, STACK_SIZE, "a chip", "cells", log)
    elif prefab.memory is None:
        notes = ["no other chip can reach the stack of a chip in a machine"] if prefab.host else []
        log.error(variable.span, f"'{variable.name}' cannot live in '{prefab.name}', which has no memory", *notes)
    else:
        _check_room(variable, prefab.memory.size, f"'{prefab.name}'", "cells", log)
        if use.is_write and not prefab.memory.writable:
            log.error(use.access.span, f"the memory of '{prefab.name}' cannot be written")


def _check_own_stack(variable: SharedVariable, first: SharedVariable, in_machine: bool, log: Log) -> None:
    _check_room(variable, STACK_SIZE, "a chip", "cells", log)
    if in_machine:
        message = f"'{variable.name}' cannot live in the stack of a chip in a machine, which no other chip can reach"
        log.error(variable.span, message, "let it live in a chip in an IC housing, and write it from here")
    if not compatible(variable.type.unqualified(), first.type.unqualified()):
        _refuse_overlap(variable, first, log)


def _check_room(variable: SharedVariable, room: int, holder: str, unit: str, log: Log) -> None:
    if variable.type.size > room:
        message = f"'{variable.name}' takes {variable.type.size} {unit}, but {holder} has {room}"
        log.error(variable.span, message, "bit-fields pack several small integers into one")


def _check_overlaps(variables: list[SharedVariable], uses: list[Use], log: Log) -> None:
    """A header declares its variable again in each file of a program, which is no overlap."""
    tenants: dict[Hashable, SharedVariable] = {}
    for variable in variables:
        first = tenants.setdefault(_identity(variable.device), variable)
        if first.name != variable.name or not compatible(first.type.unqualified(), variable.type.unqualified()):
            _refuse_overlap(variable, first, log)
    for use in uses:
        cell = numbered_cell(use)
        if use.is_write and cell is not None:
            tenant = tenants.get(_identity(use.access.operands[0]))
            if tenant is not None and cell < tenant.type.size:
                message = f"this writes into the shared variable '{tenant.name}'"
                log.warn("shared-overlap", use.access.span, message, Note("it is declared here", tenant.span))


def _refuse_overlap(variable: SharedVariable, first: SharedVariable, log: Log) -> None:
    message = f"'{variable.name}' would overlap '{first.name}', which lives in the same place"
    log.error(variable.span, message, Note(f"'{first.name}' is declared here", first.span), _JOIN_THEM)


def numbered_cell(use: Use) -> int | None:
    """The cell or the channel that an access names directly, as `d0.memory[3]` and `network(db, 0).Channel3` do."""
    number = None if isinstance(use.access, SharedAccess) else number_of(use.access.operands[1])
    if number is None or (use.access.op is Op.L) != (use.origin.shape.kind == "network"):
        return None
    cell = int(number) - (typed.FIRST_CHANNEL if use.access.op is Op.L else 0)
    return cell if 0 <= cell < (len(CHANNELS) if use.access.op is Op.L else STACK_SIZE) else None


def _identity(expression: typed.Expression) -> Hashable:
    """Equal for two expressions whose text shows that they give the same device or number."""
    if (number := number_of(expression)) is not None:
        return number
    parts = tuple(map(_identity, traversal.operands(expression)))
    match expression:
        case typed.Construction(constructor=Constructor.DECLARED) | typed.Cast():
            return parts[0]
        case typed.Construction():
            return (expression.constructor.value, *parts)
        case typed.VariableUse(variable=typed.Variable(is_assigned=False, cells=[Handle() as handle, *label])):
            base, connection = handle.shape
            device = (base, handle.number, *(label if base == "named" else ()))
            if expression.type.is_handle:
                return device if connection is None else ("network", device, connection)
    details = (each for each in vars(expression).values() if isinstance(each, Op | typed.Symbol | int | str))
    return (type(expression).__name__, *details, *parts)
