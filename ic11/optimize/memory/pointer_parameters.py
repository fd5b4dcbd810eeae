"""Passes the cells that a pointer parameter reaches instead of the pointer, and returns those that change.

    call &read, @left                    %new = call &read, (load @left); store @left, %new

The caller's variable can then live in a register. This is sound when every caller passes a valid address, and no
other access during the call can reach the same storage unless both only read. Other tasks could, so the function must
not let them run.
"""

from ic11.analysis.call_graph import CallGraph
from ic11.analysis.pointers import Pointers
from ic11.analysis.tasks import Tasks
from ic11.analysis.uses import Users, find_users
from ic11.ir.nodes import Address, Constant, Function, Instruction, Parameter, Program, Storage, Value, constant
from ic11.ir.operations import Effect, Op
from ic11.ir.passes import Switch, define_pass
from ic11.optimize.context import Context

_Accesses = dict[Instruction, int]
"""Loads and stores, with their offsets from the pointer."""


@define_pass(Switch.LEVEL)
def promote_pointer_parameters(program: Program, context: Context) -> bool:
    if len(program.functions) == 1:
        return False
    calls = context.calls
    pointers = context.pointers
    pausing = Tasks(calls).pausing
    for function in calls.bottom_up():
        if function.tasks or function in pausing:
            continue
        for index, parameter in enumerate(function.entry.parameters):
            if not pointers.origins(parameter) or not (addresses := _addresses_passed(function, index, calls)):
                continue
            accesses = _find_accesses(parameter, find_users(function))
            cells = {*accesses.values()}
            is_valid = all(0 <= each.offset + cell < each.storage.size for each in addresses for cell in cells)
            if not accesses or not is_valid or _may_alias(function, accesses, pointers, calls):
                continue
            gain = 1.5 * len(accesses) + len(calls.sites[function]) * (1 - 0.5 * len(cells))
            if context.choices.pays("pass cells", (function.name, next(iter(accesses)).span), gain):
                _pass_cells(function, index, accesses, calls)
                return True
    return False


def _addresses_passed(function: Function, index: int, calls: CallGraph) -> list[Address] | None:
    """All that a parameter can be, if that is a list of literal addresses."""
    if function in calls.address_taken or calls.is_recursive(function):
        return None
    addresses = []
    for caller, call in calls.sites[function]:
        match call.args[index + 1]:
            case Address() as address:
                addresses.append(address)
            case Parameter() as own if own in caller.entry.parameters:
                if (inherited := _addresses_passed(caller, caller.entry.parameters.index(own), calls)) is None:
                    return None
                addresses += inherited
            case _:
                return None
    return addresses


def _find_accesses(pointer: Value, users: Users, offset: int = 0) -> _Accesses:
    """Empty if the pointer serves for anything else."""
    accesses: _Accesses = {}
    for user in users[pointer]:
        match user.op, user.args:
            case Op.LOAD | Op.STORE, (_, *stored) if pointer not in stored:
                accesses[user] = offset
            case Op.ADD, (_, Constant(step)) if step % 1 == 0 and (
                further := _find_accesses(user, users, offset + int(step))
            ):
                accesses |= further
            case _:
                return {}
    return accesses


def _may_alias(function: Function, accesses: _Accesses, pointers: Pointers, calls: CallGraph) -> bool:
    storages = {storage for access in accesses for storage in pointers.targets(access.args[0])}
    writes = any(access.op is Op.STORE for access in accesses)
    return not storages.isdisjoint(pointers.escaped()) or any(
        not storages.isdisjoint(pointers.targets(other.args[0]))
        for running in (function, *calls.below[function])
        for other in running.instructions()
        if other not in accesses and (other.op.effect is Effect.STORE or (writes and other.op is Op.LOAD))
    )


def _pass_cells(function: Function, index: int, accesses: _Accesses, calls: CallGraph) -> None:
    copies = {offset: Storage("cell", 1) for offset in sorted(accesses.values())}
    changed = sorted({offset for access, offset in accesses.items() if access.op is Op.STORE})
    function.locals += copies.values()
    function.result_count += len(changed)
    for access, offset in accesses.items():
        access.args = (copies[offset].at(), *access.args[1:])
    for copy in copies.values():
        function.entry.parameters.append(parameter := Parameter())
        function.entry.instructions.insert(0, Instruction(Op.STORE, (copy.at(), parameter), function.span))
    for block in function.blocks:
        if (end := block.terminator).op is Op.RETURN:
            results = [Instruction(Op.LOAD, (copies[offset].at(),), end.span) for offset in changed]
            block.instructions[-1:-1] = results
            end.args += tuple(results)

    for caller, call in calls.sites[function]:
        cells = {offset: Instruction(Op.ADD, (call.args[index + 1], constant(offset)), call.span) for offset in copies}
        loads = [Instruction(Op.LOAD, (cell,), call.span) for cell in cells.values()]
        outputs = {offset: Parameter() for offset in changed}
        stores = [Instruction(Op.STORE, (cells[offset], output), call.span) for offset, output in outputs.items()]
        call.args += tuple(loads)
        call.outputs += tuple(outputs.values())
        code = next(block.instructions for block in caller.blocks if call in block.instructions)
        position = code.index(call)
        code[position : position + 1] = [*cells.values(), *loads, call, *stores]
