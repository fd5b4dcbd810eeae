"""All that is known of a script's control and registers, before it is lifted."""

from collections.abc import Iterator

import attrs

from ic11.diagnostics import Diagnostic, Note, Source, quotas
from ic11.ir.nodes import HOUSING
from ic11.ir.selectors import NUMBER_OF
from ic11.scripts.contents import Contents, reached_by
from ic11.scripts.following import Follower
from ic11.scripts.meanings import Broken, Lost, Number, Register, Socket
from ic11.scripts.saved import line_span
from ic11.scripts.steps import Kind, Node, Procedure
from ic11_emulator.chip.operands import SP
from ic11_emulator.game.arithmetic import rounded_integer
from ic11_emulator.game.limits import STACK_SIZE
from ic11_emulator.game.tables import HostKind
from ic11_emulator.program.loader import Program, load


@attrs.frozen
class Trace:
    source: Source
    program: Program
    host: HostKind
    main: Procedure
    is_new_chip: bool
    """Its registers start at 0, and not as the last program left them."""
    bank: range
    """The registers that are also reached by their numbers."""
    calculates_with_lines: bool
    """It has a computed jump, or takes a return address for a number."""

    def nodes(self) -> Iterator[Node]:
        return _nodes(self.main)

    @property
    def saving_lines(self) -> frozenset[int]:
        """Those that push a return address."""
        return frozenset(step.line for step in self.main.steps if step.kind is Kind.SAVE)


def trace_script(source: Source, host: HostKind, *, is_new_chip: bool) -> Trace:
    """The script must load. Raises `Lost`. Each round finds more targets of computed jumps, and so more code."""
    program = load(source.text)
    if len(program.statements) > quotas.SCRIPT_LINES:
        raise Lost(quotas.SCRIPT_LINES, f"it has over {quotas.SCRIPT_LINES:,} lines")
    targets: dict[int, list[float]] = {}
    while True:
        follower = Follower(source.text, program, host, targets)
        main = follower.follow(is_new_chip=is_new_chip)
        contents = Contents(main, is_new_chip=is_new_chip) if _needs_contents(main) else None
        if contents is None or not _learn_targets(main, contents, targets):
            break
    _refuse_line_numbers(main)
    bank = _bank(main, contents) if contents else range(0)
    if contents:
        _refuse_exposed_addresses(main, contents)
    for register, line in follower.keepers.items():
        if register in bank:
            raise Lost(line, "it keeps a return address in a register that is also reached by its number")
    return Trace(source, program, host, main, is_new_chip, bank, follower.calculates_with_lines)


def warn_of_broken_lines(trace: Trace) -> list[Diagnostic]:
    causes = {
        step.line: each.cause
        for step in trace.main.steps
        for each in step.operands
        if isinstance(each, Broken) and each.cause
    }
    note = Note("the result faults there too")
    return [
        Diagnostic("warning", f"this line faults whenever it runs: {cause}", line_span(trace.source, line), (note,))
        for line, cause in sorted(causes.items())
    ]


def _nodes(main: Procedure) -> Iterator[Node]:
    return (node for procedure in main.below for node in procedure.nodes)


def _needs_contents(main: Procedure) -> bool:
    return any(step.kind in (Kind.AIM, Kind.SAVE) or any(step.indirections()) for step in main.steps)


def _learn_targets(main: Procedure, contents: Contents, targets: dict[int, list[float]]) -> bool:
    has_learnt = False
    for node in _nodes(main):
        if node.step.kind is Kind.AIM:
            line, values = node.step.line, contents.of(node.step.operands[0], node)
            if values is None:
                raise Lost(line, "where this jump goes depends on a value that could be anything")
            if not values.issubset(targets.get(line, ())):
                targets[line], has_learnt = sorted(values.union(targets.get(line, ()))), True
    return has_learnt


def _bank(main: Procedure, contents: Contents) -> range:
    reached: set[int] = set()
    for node in _nodes(main):
        for operand in node.step.indirections():
            indices = contents.of(Register(operand.number), node)
            if indices is None or not all(0 <= rounded_integer(each) < SP for each in indices):
                raise Lost(node.step.line, f"rr{operand.number} is not sure to be one of r0 to r15")
            reached.update(reached_by(indices) or [0])  # A line that never runs is lifted too.
    return range(min(reached), max(reached) + 1) if reached else range(0)


def _refuse_line_numbers(main: Procedure) -> None:
    """A property in a register is taken to be another, unless the script has that of the line number somewhere."""
    line_number = NUMBER_OF["logic"]["LineNumber"]
    is_named = any(
        isinstance(each, Number) and each.value == line_number for step in main.steps for each in step.operands
    )
    for step in main.steps if is_named else ():
        match step.mnemonic, step.operands:
            case ("l", (_, Socket(port), logic)) | ("s", (Socket(port), logic, _)) if port == HOUSING:
                if not isinstance(logic, Number | Broken) or (isinstance(logic, Number) and logic.value == line_number):
                    raise Lost(step.line, "it uses its own line number")


def _refuse_exposed_addresses(main: Procedure, contents: Contents) -> None:
    """A return address on the stack is taken to stay there, and to be of use to nothing else.

    A `pop` of data gets what a `push` of data left, unless the script also sets `sp`.
    """
    saves = [contents.of(Register(SP), node) for node in _nodes(main) if node.step.kind is Kind.SAVE]
    sets_sp = any(isinstance(step.target, Register) and step.target.number == SP for step in main.steps)
    for node in _nodes(main) if saves else ():
        match node.step.mnemonic, node.step.operands:
            case "poke", (address, _):
                cells = contents.of(address, node)
            case ("put", (Socket(port), address, _)) | ("get", (_, Socket(port), address)) if port == HOUSING:
                cells = contents.of(address, node)
            case "clr", (Socket(port),) if port == HOUSING:
                depths = contents.of(Register(SP), node)
                cells = depths and frozenset(map(float, range(int(min(max(depths), STACK_SIZE)))))
            case "pop" | "peek", _ if sets_sp:
                depths = contents.of(Register(SP), node)
                cells = depths and frozenset(depth - 1 for depth in depths)
            case _:
                continue
        if cells is None or any(saved is None or not saved.isdisjoint(cells) for saved in saves):
            raise Lost(node.step.line, "this cell of the stack may hold a return address")
