"""Turns globals into locals, which `promote_locals` then puts into registers.

A global qualifies when nothing but direct accesses can reach it. Each function gets its own copy, receives the
cells that it or its callees may touch as extra arguments, and returns those that they may change. The register
allocator later joins all the copies of a cell again, so passing them costs no line.

A global that a task may touch stays one, since no call carries it from one task to the next. So does one behind a
function pointer in such a program: more arguments would change which functions a pointer is taken to reach, and with
that which calls may pause.
"""

from ic11.analysis.call_graph import CallGraph
from ic11.ir.nodes import Address, Function, Instruction, Parameter, Program, Storage, Value
from ic11.ir.operations import Op
from ic11.ir.passes import Switch, define_pass
from ic11.optimize.context import Context
from ic11.optimize.memory.promote import cells_of, find_exposed

_WRITES = (Op.STORE, Op.ZERO)
_ACCESSES = (Op.LOAD, *_WRITES)
_Cells = dict[Function, list[Address]]


@define_pass(Switch.NONE)
def localize_globals(program: Program, context: Context) -> bool:
    if not program.globals:
        return False
    exposed = find_exposed(program.instructions())
    exposed.update(cell.storage for storage in program.globals for cell in storage.initial if type(cell) is Address)
    chosen = {storage for storage in program.globals if storage not in exposed}
    if not chosen:
        return False
    has_read = _read_unchanging_cells(program, chosen)
    calls = CallGraph(program)
    if program.has_tasks:
        touched = _find_traffic(calls, chosen, _ACCESSES)
        for function in program.functions:
            if function.tasks or function in calls.address_taken:
                chosen -= {cell.storage for cell in touched[function]}
        if not chosen:
            return has_read
    touched, changed = _find_traffic(calls, chosen, _ACCESSES), _find_traffic(calls, chosen, _WRITES)
    for function in program.functions:
        _Localizer(function, calls, touched, changed).run(is_entry=function is program.entry)
    program.globals = [storage for storage in program.globals if storage not in chosen]
    return True


def _read_unchanging_cells(program: Program, chosen: set[Storage]) -> bool:
    changed = False
    written = {cell for each in program.instructions() if each.op in _WRITES for cell in cells_of(each)}
    for function in program.functions:
        constants: dict[Value, Value] = {
            load: cell.storage.initial[cell.offset]
            for load in function.instructions()
            for cell in cells_of(load)
            if cell.storage in chosen and cell not in written
        }
        function.replace_instructions(constants)
        changed |= bool(constants)
    return changed


def _find_traffic(calls: CallGraph, chosen: set[Storage], ops: tuple[Op, ...]) -> _Cells:
    """The cells that a call may access in these ways. Functions behind one pointer must agree on them."""
    found = {
        function: {
            cell: None
            for instruction in function.instructions()
            if instruction.op in ops
            for cell in cells_of(instruction)
            if cell.storage in chosen
        }
        for function in calls.bottom_up()
    }
    order = {cell: None for cells in found.values() for cell in cells}
    size = -1
    while size != (size := sum(map(len, found.values()))):
        for function, cells in found.items():
            for other in (*calls.callees(function), *calls.peers(function)):
                cells.update(found[other])
    return {function: [cell for cell in order if cell in cells] for function, cells in found.items()}


class _Localizer:
    def __init__(self, function: Function, calls: CallGraph, touched: _Cells, changed: _Cells) -> None:
        self.function, self.calls, self.touched, self.changed = function, calls, touched, changed
        storages = dict.fromkeys(cell.storage for cell in touched[function])
        self.copies = {storage: Storage(storage.name, storage.size, span=storage.span) for storage in storages}
        self.code: list[Instruction] = []

    def run(self, is_entry: bool) -> None:
        function = self.function
        function.locals += self.copies.values()
        results = [] if is_entry else self.changed[function]
        function.result_count += len(results)
        for cell in self.touched[function]:
            if is_entry:
                self.store(cell, cell.storage.initial[cell.offset])
            else:
                function.entry.parameters.append(Parameter())
                self.store(cell, function.entry.parameters[-1])
        for block in function.blocks:
            for instruction in block.instructions:
                self.rewrite(instruction, results)
            block.instructions, self.code = self.code, []

    def rewrite(self, instruction: Instruction, results: list[Address]) -> None:
        returned: dict[Address, Parameter] = {}
        if instruction.op is Op.RETURN:
            instruction.args += tuple(map(self.load, results))
        elif instruction.op is Op.CALL and (targets := self.calls.targets(instruction)):
            instruction.args += tuple(map(self.load, self.touched[targets[0]]))
            returned = {cell: Parameter() for cell in self.changed[targets[0]]}
            instruction.outputs += tuple(returned.values())
        elif (cells := cells_of(instruction)) and cells[0].storage in self.copies:
            instruction.args = (self.local(cells[0]), *instruction.args[1:])
        self.code.append(instruction)
        for cell, output in returned.items():
            self.store(cell, output)

    def local(self, cell: Address) -> Address:
        return self.copies[cell.storage].at(cell.offset)

    def load(self, cell: Address) -> Instruction:
        self.code.append(Instruction(Op.LOAD, (self.local(cell),), cell.storage.span))
        return self.code[-1]

    def store(self, cell: Address, value: Value) -> None:
        self.code.append(Instruction(Op.STORE, (self.local(cell), value), cell.storage.span))
