"""Warns where the chips of a project disagree about what they share.

A project file does not say how its chips are wired. So two shared variables are taken for one if they are the same
struct, by its name, or else have the same name themselves. That joins more than is the same, which can only silence a
warning about a member.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from ic11.diagnostics import CompileError, Diagnostic, Log, Note, Source
from ic11.frontend import analyse, find_wiring
from ic11.ir.operations import Op
from ic11.options import Options
from ic11.semantics.devices.memories import Sharing, Use, numbered_cell
from ic11.semantics.typed import SharedAccess, SharedVariable
from ic11.semantics.types import Array, Struct, Tag, Type
from ic11.semantics.values.constants import number_of

_ALL_BITS = -1


class _Subject(NamedTuple):
    name: str
    on_network: bool


class _Access(NamedTuple):
    chip: str
    node: SharedAccess
    is_write: bool


def disagreements(chips: Mapping[str, tuple[Sequence[Source], Options]]) -> dict[str, list[Diagnostic]]:
    """For chips that compile. Each warning belongs to the chip in whose code it stands, and obeys its options."""
    logs = {name: Log(options.disabled_warnings, options.warnings_are_errors) for name, (_, options) in chips.items()}
    _check({name: find_wiring(analyse(*program)).sharing for name, program in chips.items()}, logs)
    found = {}
    for name, log in logs.items():
        try:
            found[name] = log.finish()
        except CompileError as error:
            found[name] = error.diagnostics
    return found


def _check(chips: Mapping[str, Sharing], logs: Mapping[str, Log]) -> None:
    accesses: dict[_Subject, list[_Access]] = defaultdict(list)
    owners: dict[_Subject, list[tuple[str, SharedVariable]]] = defaultdict(list)
    numbered: list[Use] = []
    for chip, sharing in chips.items():
        for variable in sharing.owned:
            owners[_Subject(_name_of(variable), False)].append((chip, variable))
        for use in filter(_may_reach_a_chip, sharing.uses):
            if isinstance(node := use.access, SharedAccess):
                accesses[_Subject(_name_of(node.variable), _is_network(use))].append(_Access(chip, node, use.is_write))
            elif use.is_write:
                numbered.append(use)
    for subject, found in accesses.items():
        declarations = [*owners[subject], *((each.chip, each.node.variable) for each in found)]
        if _check_layouts(subject, declarations, logs):
            _check_reads(found, [use for use in numbered if _is_network(use) == subject.on_network], logs)
        if not subject.on_network and not owners[subject]:
            _warn_of_missing_owner(found, logs)
    _check_networks({subject: found for subject, found in accesses.items() if subject.on_network}, logs)


def _name_of(variable: SharedVariable) -> str:
    kind = variable.type
    return (isinstance(kind, Struct) and (kind.tag.name or kind.alias)) or variable.name


def _is_network(use: Use) -> bool:
    return use.origin.shape.kind == "network"


def _may_reach_a_chip(use: Use) -> bool:
    """Other devices fill their memories by themselves, and keep no variables there."""
    if _is_network(use):
        return isinstance(use.access, SharedAccess) or use.access.op is Op.L
    return use.access.op is Op.GET and (use.prefab is None or use.prefab.host is not None)


def _check_layouts(subject: _Subject, declarations: list[tuple[str, SharedVariable]], logs: Mapping[str, Log]) -> bool:
    """Whether they are all alike."""
    first_chip, first = declarations[0]
    odd = [(chip, each) for chip, each in dict.fromkeys(declarations) if _digest(each.type) != _digest(first.type)]
    for chip, variable in odd:
        message = f"'{subject.name}' is laid out differently here than in the chip '{first_chip}'"
        advice = "declare it in one header, and give both chips the defines that it depends on"
        logs[chip].warn("shared-layout", variable.span, message, Note("that chip has this one", first.span), advice)
    return not odd


def _digest(kind: Type) -> int:
    if isinstance(kind, Array):
        return hash((kind.length, _digest(kind.element)))
    return _digest_of_members(kind.tag) if isinstance(kind, Struct) else hash((kind.kind, kind.low, kind.high))


@lru_cache(maxsize=4096)
def _digest_of_members(tag: Tag) -> int:
    """Answers are kept, since unions of unions can have exponentially many members."""
    assert tag.layout is not None
    return hash(tuple((field.name, field.offset, field.bits, _digest(field.type)) for field in tag.layout.fields))


def _check_reads(accesses: list[_Access], numbered: list[Use], logs: Mapping[str, Log]) -> None:
    """A copy of a struct, or an element that is chosen at run time, passes if any part of it is written."""
    written: dict[int, int] = defaultdict(int)
    for use in numbered:
        if number_of(use.access.operands[1]) is None:
            return
        if (cell := numbered_cell(use)) is not None:
            written[cell] = _ALL_BITS
    for each in accesses:
        for cell in _cells(each.node) if each.is_write else ():
            written[cell] |= _bits(each.node)
    warned = set()
    for chip, node, _ in accesses:
        if (chip, node.path) not in warned and not any(written[cell] & _bits(node) for cell in _cells(node)):
            warned.add((chip, node.path))
            logs[chip].warn("unwritten-member", node.span, f"'{node.path}' is read, but no chip writes it")


def _cells(node: SharedAccess) -> Iterator[int]:
    starts = [node.start]
    for array in node.arrays:
        starts = [start + step for start in starts for step in range(0, array.size, array.element.size)]
    return (start + cell for start in starts for cell in range(node.type.size))


def _bits(node: SharedAccess) -> int:
    return _ALL_BITS if node.bits is None else (2**node.bits.width - 1) << node.bits.start


def _warn_of_missing_owner(accesses: list[_Access], logs: Mapping[str, Log]) -> None:
    for chip, node, _ in [each for each in accesses if each.is_write][:1]:
        message = f"no chip has '{node.variable.name}' in 'db', so this may overwrite the variables of the one it is in"
        advice = "declare it 'shared(db)' there; if the device is no chip, give its prefab with 'device'"
        logs[chip].warn("shared-overlap", node.span, message, advice)


def _check_networks(accesses: Mapping[_Subject, list[_Access]], logs: Mapping[str, Log]) -> None:
    """A chip that uses two has them on different connections. Without such a chip, they may be on one network."""
    users = {subject: {each.chip for each in found} for subject, found in accesses.items()}
    writes = {subject: each for subject, found in accesses.items() for each in found if each.is_write}
    for position, (subject, (chip, node, _)) in enumerate(writes.items()):
        for other in [each for each in list(writes)[:position] if users[each].isdisjoint(users[subject])][:1]:
            rival = writes[other].node.variable
            message = f"'{node.variable.name}' and '{rival.name}' both start at channel 0, so each needs its network"
            notes = Note(f"the chip '{writes[other].chip}' writes this one", rival.span), "or make them one struct"
            logs[chip].warn("shared-overlap", node.variable.span, message, *notes)
