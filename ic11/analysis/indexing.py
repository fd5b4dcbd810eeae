"""Recognises the storages that are only ever accessed as `base + stride * index`."""

from collections import defaultdict
from typing import NamedTuple

from ic11.analysis.uses import find_users
from ic11.ir.nodes import Address, Block, Constant, Function, Instruction, Program, Storage, Value, as_values
from ic11.ir.operations import Op


class Access(NamedTuple):
    """A load, store or `zero` at `base + stride * subscript`. Without a subscript, it is at `base`."""

    instruction: Instruction
    function: Function
    block: Block
    base: Address
    subscript: Value | None = None
    stride: int = 0

    def by_subscript(self, subscript: Value, bias: int) -> "Access":
        """The same access, given that its subscript is `subscript + bias`."""
        return self._replace(subscript=subscript, base=self.base.storage.at(self.base.offset + self.stride * bias))

    def precede_with(self, op: Op, *operands: Value | float) -> Instruction:
        """Insert an instruction just before the access."""
        instruction = Instruction(op, as_values(operands), self.instruction.span)
        self.block.instructions.insert(self.block.instructions.index(self.instruction), instruction)
        return instruction


def find_arrays(program: Program) -> dict[Storage, list[Access]]:
    """All the accesses of each storage whose address goes nowhere else."""
    arrays: dict[Storage, list[Access]] = defaultdict(list)
    exposed = {cell.storage for storage in program.globals for cell in storage.initial if type(cell) is Address}
    for function in program.functions:
        if not (program.globals or function.locals):
            continue
        users = find_users(function)
        for block in function.blocks:
            for instruction in block.instructions:
                if _is_access(instruction) and (parts := split_address(instruction.args[0])):
                    arrays[parts[0].storage].append(Access(instruction, function, block, *parts))
        for value, its_users in list(users.items()):
            if type(value) is Address and not all(
                _is_address_of(value, user)
                or (
                    user.op is Op.ADD
                    and user.args[1] is value
                    and all(_is_address_of(user, each) for each in users[user])
                )
                for user in its_users
            ):
                exposed.add(value.storage)
    return {storage: accesses for storage, accesses in arrays.items() if storage not in exposed}


def find_tables(program: Program) -> dict[Storage, list[Access]]:
    """The arrays that keep their initial content for good."""
    return tables_among(find_arrays(program))


def tables_among(arrays: dict[Storage, list[Access]]) -> dict[Storage, list[Access]]:
    return {
        storage: accesses
        for storage, accesses in arrays.items()
        if storage.initial and all(access.instruction.op is Op.LOAD for access in accesses)
    }


def lines_to_store(count: int) -> float:
    """An estimate for so many initial values. The back end can put two into each line, and copy them with a loop."""
    return min(count, count / 2 + 4)


def _is_access(instruction: Instruction) -> bool:
    return instruction.op in (Op.LOAD, Op.STORE, Op.ZERO)


def _is_address_of(value: Value, user: Instruction) -> bool:
    return _is_access(user) and user.args[0] is value and value not in user.args[1:]


def split_address(address: Value) -> tuple[Address, Value | None, int] | None:
    """Its base, subscript and stride."""
    match address:
        case Address() as base:
            return base, None, 0
        case Instruction(Op.ADD, (Instruction(Op.MUL, (index, Constant(stride))), Address() as base)) if (
            stride >= 2 and stride % 1 == 0
        ):
            return base, index, int(stride)
        case Instruction(Op.ADD, (index, Address() as base)):
            return base, index, 1
    return None
