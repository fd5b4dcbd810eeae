"""The nodes of the IR.

Every value is one of the chip's doubles: numbers, addresses, pins and hashes alike. Nodes are equal only
to themselves. Literals are interned, so `is` compares them too.
"""

import math
from collections.abc import Iterable, Iterator, Mapping
from typing import Literal as OneOf
from typing import NamedTuple

import attrs

from ic11.diagnostics import Span
from ic11.ir.operations import TESTS, Op


class Value:
    """Anything that can be an argument."""

    __slots__ = ()


class Literal(Value):
    """A value that no instruction computes, and that is therefore available everywhere."""

    __slots__ = ()


@attrs.define(eq=False)
class Constant(Literal):
    """A number. Make one with `constant`."""

    value: float


_CONSTANTS: dict[float, Constant] = {0.0: Constant(0.0)}
_NAN = Constant(math.nan)


def constant(value: float) -> Constant:
    """The one node for a number. -0 becomes 0: the chip has no literal for it, and the language lets it go."""
    found = _CONSTANTS.get(value)
    if found is not None:
        return found
    return _NAN if math.isnan(value) else _CONSTANTS.setdefault(value, Constant(float(value)))


ZERO, ONE = constant(0), constant(1)


def as_values(operands: Iterable[Value | float]) -> tuple[Value, ...]:
    return tuple([operand if isinstance(operand, Value) else constant(operand) for operand in operands])


def replaced_at(values: tuple[Value, ...], position: int, value: Value) -> tuple[Value, ...]:
    return (*values[:position], value, *values[position + 1 :])


class Undefined(Literal):
    """The content of a variable that was never set. It may be copied; any other use is undefined."""

    __slots__ = ()


UNDEFINED = Undefined()


class StackPointer(Literal):
    """Whatever `sp` holds. It exists only in the back end, where nothing moves or merges instructions."""

    __slots__ = ()


STACK_POINTER = StackPointer()
TASK_FRAME = StackPointer()
"""The same for the register that points at the frame of the task that is running."""


@attrs.define(eq=False)
class Setting(Literal):
    """A `volatile const` number: a `define` that the player may edit, so `default` is never folded."""

    name: str
    default: float
    integer: bool = False
    span: Span | None = None
    limits: tuple[float, float] = (-math.inf, math.inf)
    """Those of its type."""


class Loaded(NamedTuple):
    """Where `Program.image` holds the numbers among a global's initial cells."""

    start: int
    stride: int = 1


@attrs.define(eq=False, repr=False)
class Storage:
    """The cells of one C object. Names are for people and need not be unique.

    A global lists all of its `initial` cells. A local lists none, and each call of its function has its own.
    """

    name: str
    size: int
    initial: list[Literal] = attrs.Factory(list)
    span: Span | None = None
    loaded: Loaded | None = None
    _addresses: dict[int, "Address"] = attrs.field(factory=dict, init=False)

    def at(self, offset: int = 0) -> "Address":
        if offset not in self._addresses:
            self._addresses[offset] = Address(self, offset)
        return self._addresses[offset]

    def entry(self, offset: int) -> Literal:
        """A global's initial value. A read outside it is undefined."""
        return self.initial[offset] if 0 <= offset < self.size else UNDEFINED


@attrs.define(eq=False)
class Address(Literal):
    """The address of a cell, made with `Storage.at`. Never 0, which is NULL. Adding 1 gives the next cell."""

    storage: Storage
    offset: int


@attrs.define(eq=False, repr=False)
class FunctionAddress(Literal):
    """A function as a value, found at `Function.address`. Never 0."""

    function: "Function"


@attrs.define(eq=False)
class Parameter(Value):
    """A value that arrives from elsewhere: a block's parameter, or an output of a call or of `asm`."""


class Port(NamedTuple):
    """How an instruction reads its `device` argument: as a pin number, as a reference id, or not at all (0)."""

    kind: OneOf["pin", "housing", "id"]
    connection: int | None = None
    """With a number, the target is the cable network on that connection of the device."""


PIN, HOUSING, BY_ID = Port("pin"), Port("housing"), Port("id")


INEXACT = "inexact"
"""The detail of `num` arithmetic under `--fast-math`, which may give the result of any regrouping. It is a permission,
so that integer arithmetic stays exact whatever marks a pass drops."""


class Assembly(NamedTuple):
    """The text of an `asm`. `%0`, `%1`, ... stand for the instruction's outputs and then for its arguments."""

    lines: tuple[str, ...]
    constraints: tuple[str, ...]
    """For each argument: "r" needs a register, "g" also takes a number, and digits name the output that
    starts with this value. A `"+r"` operand is an output plus such an argument after all the others."""
    clobbers: tuple[str, ...] = ()


@attrs.define(eq=False, repr=False)
class Edge:
    """A way out of a block, with a value for each parameter of the block that it enters."""

    block: "Block"
    args: tuple[Value, ...] = ()


@attrs.define(eq=False, repr=False)
class Instruction(Value):
    """An operation and the value that it yields. Defined once, and equal only to itself."""

    op: Op
    args: tuple[Value, ...] = ()
    span: Span | None = None
    detail: Port | Assembly | str | None = None
    """A `Port` wherever `op.takes_device`; otherwise as the table of operations says."""
    integer: bool = False
    """The result is a C integer or pointer: unless it is whole and strictly inside ±2^53, the program is
    undefined. Integer `a / b` is a plain `div` and then a `trunc` with this mark; `(int)x` is that `trunc` alone."""
    edges: tuple[Edge, ...] = ()
    outputs: tuple[Parameter, ...] = ()

    def uses(self) -> tuple[Value, ...]:
        """Its arguments, and the values that it passes along its edges."""
        used = self.args
        for edge in self.edges:
            used += edge.args
        return used

    def results(self) -> tuple[Value, ...]:
        """The values that it defines."""
        return (self,) if self.op.has_result else self.outputs

    @property
    def callee(self) -> "Function | None":
        """The function that this calls, if it is a direct call."""
        if self.op is Op.CALL and isinstance(self.args[0], FunctionAddress):
            return self.args[0].function
        return None

    @property
    def is_spawn(self) -> bool:
        """Whether this is a call that only starts a task, and does not wait for it."""
        return (callee := self.callee) is not None and callee.tasks > 0

    @property
    def cell_count(self) -> int:
        """How many cells a load, a store or a `zero` touches."""
        return int(count.value) if self.op is Op.ZERO and isinstance(count := self.args[1], Constant) else 1

    def replace_operands(self, replacements: Mapping[Value, Value]) -> None:
        self.args = resolve_all(self.args, replacements)
        for edge in self.edges:
            edge.args = resolve_all(edge.args, replacements)

    def become(self, op: Op, *args: Value) -> None:
        """Compute the same value in another way."""
        self.op, self.args = op, args


@attrs.define(eq=False, repr=False)
class Block:
    """Instructions that run in order. The last, and only the last, is a jump, a branch or a return."""

    parameters: list[Parameter] = attrs.Factory(list)
    instructions: list[Instruction] = attrs.Factory(list)

    @property
    def terminator(self) -> Instruction:
        return self.instructions[-1]

    @property
    def edges(self) -> tuple[Edge, ...]:
        return self.instructions[-1].edges

    def values(self) -> list[Value]:
        """All that it defines."""
        return [*self.parameters, *(value for instruction in self.instructions for value in instruction.results())]

    def position_after(self, value: Value) -> int:
        """The first place among its instructions at which one of its own values can be used."""
        return next((index + 1 for index, each in enumerate(self.instructions) if value in each.results()), 0)


@attrs.define(eq=False, repr=False)
class Function:
    """The first block is the entry: its parameters are the function's, and no edge enters it.

    Every return passes `result_count` values (`UNDEFINED` where C falls off the end), and every call has as
    many outputs. Blocks that cannot be reached are allowed, but must be terminated like any other.
    """

    name: str
    result_count: int = 0
    span: Span | None = None
    blocks: list[Block] = attrs.Factory(list)
    locals: list[Storage] = attrs.Factory(list)
    tasks: int = 0
    """How many tasks start in it. With any, it has no results, only the entry calls it, directly and before its first
    pause, and each such call starts a task. Returning ends that task."""
    source_name: str | None = None
    """That of the C function, of which it may be one of several copies. Only lowering gives it."""
    address: FunctionAddress = attrs.field(init=False, default=attrs.Factory(FunctionAddress, takes_self=True))

    @property
    def entry(self) -> Block:
        return self.blocks[0]

    def instructions(self) -> Iterator[Instruction]:
        for block in self.blocks:
            yield from block.instructions

    def replace_uses(self, replacements: Mapping[Value, Value]) -> None:
        """Use each key's value in its place, following chains of replacements."""
        if not replacements:
            return
        replaced = replacements.keys()
        for block in self.blocks:
            for instruction in block.instructions:
                if not replaced.isdisjoint(instruction.args):
                    instruction.args = resolve_all(instruction.args, replacements)
            for edge in block.edges:
                if not replaced.isdisjoint(edge.args):
                    edge.args = resolve_all(edge.args, replacements)

    def replace_instructions(self, replacements: Mapping[Value, Value]) -> None:
        """Remove each key, and use its value in its place."""
        if replacements:
            for block in self.blocks:
                block.instructions = [each for each in block.instructions if each not in replacements]
            self.replace_uses(replacements)


def resolve(value: Value, replacements: Mapping[Value, Value]) -> Value:
    while value in replacements:
        value = replacements[value]
    return value


def resolve_all(values: tuple[Value, ...], replacements: Mapping[Value, Value]) -> tuple[Value, ...]:
    return tuple([resolve(value, replacements) if value in replacements else value for value in values])


@attrs.define(eq=False, repr=False)
class Program:
    """A whole program. The first function is the entry: it takes no parameters, and nothing refers to it."""

    functions: list[Function] = attrs.Factory(list)
    globals: list[Storage] = attrs.Factory(list)
    settings: list[Setting] = attrs.Factory(list)

    image: tuple[float | None, ...] = ()
    """What the loaders would write to the stack. None stands for a cell that the program fills."""

    host: OneOf["housing", "device"] = "housing"
    reserved_cells: int = 0
    """The stack cells below this belong to `db.memory`. 0 unless the program uses it."""
    pushes_to_memory: bool = False
    """An `asm` finds `sp` at 0, in `db.memory`, and not above all that the program keeps on the stack."""
    host_prefab: str | None = None
    """The prefab declared for `db`."""
    pin_prefabs: dict[int, str] = attrs.Factory(dict)
    """The prefab declared for each pin. A pin that was declared with two is left out."""
    pin_names: dict[int, str] = attrs.Factory(dict)
    hash_texts: dict[int, str] = attrs.Factory(dict)
    """The text behind each hash that the source computed."""
    fast_math: bool = False
    is_watched: bool = False
    """It is only for the emulator, and keeps its cells above the chip's stack, where there is no limit to them."""
    keeps_faults: bool = False
    """A read that could fault stays even if its value is unused: a script may wait on it for a missing device."""

    def may_drop(self, instruction: Instruction) -> bool:
        """Whether it can go once nothing uses its value."""
        op = instruction.op
        return op.is_removable and not (self.keeps_faults and op.takes_device and op not in TESTS)

    @property
    def entry(self) -> Function:
        return self.functions[0]

    @property
    def size(self) -> int:
        return sum(len(block.instructions) for function in self.functions for block in function.blocks)

    @property
    def has_tasks(self) -> bool:
        return any(function.tasks for function in self.functions)

    def instructions(self) -> Iterator[Instruction]:
        for function in self.functions:
            for block in function.blocks:
                yield from block.instructions
