"""Finds where each value may come from.

Constants, addresses and the results of instructions spread along everything that copies: edges, calls, `select`, stores
and loads. Each cell of memory is kept apart, so the columns of a table do not mix. The order of stores is ignored.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable
from typing import NamedTuple

from ic11.analysis.call_graph import CallGraph
from ic11.analysis.facts import Facts
from ic11.diagnostics import quotas
from ic11.ir.nodes import Address, Block, Constant, Instruction, Literal, Program, Value
from ic11.ir.operations import Op
from ic11_emulator.game.limits import STACK_SIZE

_COPIED = {Op.MOVE: slice(1), Op.TRUNC: slice(1), Op.SELECT: slice(1, 3)}
"""The operands that an operation passes on. Hashes, pins and counts are whole, so `trunc` leaves them alone."""


class Content(NamedTuple):
    """What a cell holds."""

    address: Address


_Holder = Value | Content


class Sources:
    def __init__(self, program: Program, blocks: dict[Instruction, Block], facts: Facts) -> None:
        """`blocks` has the instructions to follow."""
        self._facts = facts
        self._steps = 0
        self._held: dict[_Holder, set[Value]] = defaultdict(set)
        self._copies: dict[_Holder, set[_Holder]] = defaultdict(set)
        self._address_users: dict[_Holder, list[Instruction]] = defaultdict(list)
        self._pending: list[tuple[_Holder, Value]] = []
        for storage in program.globals:
            for offset, cell in enumerate(storage.initial[:STACK_SIZE]):
                self._connect(cell, Content(storage.at(offset)))
        calls = CallGraph(program)
        for function in program.functions:
            for instruction in filter(blocks.__contains__, function.instructions()):
                self._enter(instruction)
                if instruction.op is Op.RETURN:
                    for _, call in calls.sites[function]:
                        self._connect_all(instruction.args, call.outputs)
                elif instruction.op is Op.CALL:
                    for target in calls.targets(instruction):
                        self._connect_all(instruction.args[1:], target.entry.parameters)
        while self._pending and self._steps < quotas.STUDY_STEPS:
            self._pass_on(*self._pending.pop())

    def __getitem__(self, holder: _Holder) -> Collection[Value]:
        """Literals, and instructions that compute or read something new."""
        return (holder,) if isinstance(holder, Literal) else self._held[holder]

    def _enter(self, instruction: Instruction) -> None:
        op, args = instruction.op, instruction.args
        for edge in instruction.edges:
            self._connect_all(edge.args, edge.block.parameters)
        if op in _COPIED:
            for arg in args[_COPIED[op]]:
                self._connect(arg, instruction)
        elif op.has_result and op is not Op.LOAD:
            self._add(instruction, instruction)
        if op in (Op.LOAD, Op.STORE, Op.ADD, Op.SUB):
            self._address_users[args[0]].append(instruction)
            if isinstance(args[0], Address):
                self._use_address(instruction, args[0])

    def _connect_all(self, values: Iterable[Value], holders: Iterable[Value]) -> None:
        for value, holder in zip(values, holders, strict=True):
            self._connect(value, holder)

    def _connect(self, origin: _Holder, copy: _Holder) -> None:
        if copy not in self._copies[origin]:
            self._copies[origin].add(copy)
            for source in list(self[origin]):
                self._add(copy, source)

    def _add(self, holder: _Holder, source: Value) -> None:
        self._steps += 1
        if source not in self._held[holder]:
            self._held[holder].add(source)
            self._pending.append((holder, source))

    def _pass_on(self, holder: _Holder, source: Value) -> None:
        for copy in self._copies[holder]:
            self._add(copy, source)
        if isinstance(source, Address):
            for user in self._address_users[holder]:
                self._use_address(user, source)

    def _use_address(self, user: Instruction, address: Address) -> None:
        if self._steps >= quotas.STUDY_STEPS:
            return
        if user.op is Op.LOAD:
            self._connect(Content(address), user)
        elif user.op is Op.STORE:
            self._connect(user.args[1], Content(address))
        elif address.storage.size <= STACK_SIZE:  # A larger one cannot stay in memory.
            for offset in self._offsets(address, user.args[1], 1 if user.op is Op.ADD else -1):
                self._add(user, address.storage.at(offset))

    def _offsets(self, address: Address, distance: Value, sign: int) -> list[int]:
        """Those in the object, or just past it, that lie at such a distance. An index moves by whole elements."""
        fact, stride = self._facts[distance], 1.0
        match distance:
            case Instruction(op=Op.MUL, args=(_, Constant(size))) if size >= 1:
                stride = size
        if (exact := fact.constant) is not None and exact.is_integer():
            moved = address.offset + sign * int(exact)
            return [moved] if 0 <= moved <= address.storage.size else []
        self._steps += address.storage.size
        moves = {offset: sign * (offset - address.offset) for offset in range(address.storage.size + 1)}
        return [offset for offset, move in moves.items() if move % stride == 0 and fact.admits(move)]
