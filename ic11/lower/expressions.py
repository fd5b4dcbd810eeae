"""Lowers expressions, strictly from left to right."""

from collections.abc import Iterator
from typing import NamedTuple

from ic11.ir.builder import Builder
from ic11.ir.nodes import (
    INEXACT,
    ONE,
    UNDEFINED,
    ZERO,
    Address,
    Block,
    Edge,
    FunctionAddress,
    Storage,
    Value,
    as_values,
    constant,
)
from ic11.ir.operations import ARITHMETIC, ROUNDINGS, Op
from ic11.lower.handles import Handles
from ic11.lower.marks import Marker
from ic11.lower.shared_cells import SharedCells
from ic11.lower.symbols import Symbols
from ic11.preprocess.punctuators import Infix
from ic11.semantics import traversal, typed
from ic11.semantics.devices.instances import Copy
from ic11.semantics.typed import Constructor, Expression, Shape
from ic11.semantics.types import PACKED, Type, scalars_in
from ic11.semantics.values.constants import number_of

Cells = list[Value]
_LARGEST_UNSET = 64
"""A larger local keeps its old cells when its life starts again, since marking each would cost more than it tells."""
_LONGEST_WITHOUT_LOOP = 4
"""So many cells, or one struct, are copied one by one, which lets them stay in registers."""


class Target(NamedTuple):
    """Something to assign to, with its operands evaluated: an address, or those of a device instruction."""

    expression: Expression
    cells: Cells


class ExpressionLowerer:
    def __init__(self, builder: Builder, copy: Copy, symbols: Symbols, probes: bool) -> None:
        self._builder = builder
        self._copy = copy
        self._symbols = symbols
        self._probes = probes
        self._handles = Handles(builder, symbols.copies.ambiguous)
        self.marker = Marker(builder, symbols.watch, copy.function)
        self._locals: dict[typed.Variable, Storage] = {}
        self._placeholders: dict[bool, Cells] = {}
        self._may_regroup = symbols.program.fast_math

    # Objects

    def storage(self, variable: typed.Variable) -> Storage:
        if variable.is_static:
            return self._symbols.storage(variable)
        if variable not in self._locals:
            self._locals[variable] = self._builder.local(variable.name, variable.type.size)
            self._locals[variable].span = variable.span
        return self._locals[variable]

    def declare(self, variable: typed.Variable, initializer: typed.Initializer | None) -> None:
        """Each value is stored before the next is evaluated, which may read it."""
        storage = self.storage(variable)
        if initializer is None:
            self._unset(storage, variable.type, self.marker.unset_value(variable))
        else:
            self._clear_gaps(storage, initializer)
            for offset, value in initializer:
                self._initialize(storage.at(offset), value, self.cells(value))
        self.marker.declare(variable, storage)

    def _unset(self, storage: Storage, kind: Type, unset: Value) -> None:
        """A cell of bit-fields starts at zero, because setting one of them reads the others."""
        if storage.size <= _LARGEST_UNSET:
            is_packed = [PACKED in scalars_in(kind, cell, cell + 1) for cell in range(storage.size)]
            self.store(storage.at(), [ZERO if each else unset for each in is_packed])
        elif PACKED in scalars_in(kind, 0, storage.size):
            self._clear_gaps(storage, [])

    def _initialize(self, address: Value, value: Expression, cells: Cells) -> None:
        if isinstance(value, typed.Insertion):
            content = self._builder.emit(Op.LOAD, address)
            cells = [self._perform(Op.INS, content, cells[0], value.bits.start, value.bits.width, integer=True)]
        self.store(address, cells)

    def _clear_gaps(self, storage: Storage, initializer: typed.Initializer) -> None:
        position = 0
        given = [(offset, value.type.size) for offset, value in initializer if not isinstance(value, typed.Insertion)]
        for start, size in [*sorted(given), (storage.size, 0)]:
            if start == position + 1:
                self.store(storage.at(position), [ZERO])
            elif start > position:
                self._builder.emit(Op.ZERO, storage.at(position), constant(start - position))
            position = max(position, start + size)

    def _address(self, expression: Expression) -> Value:
        match expression:
            case typed.VariableUse():
                return self.storage(expression.variable).at()
            case typed.Dereference():
                return self.value(expression.pointer)
            case typed.Member():
                return self._displace(self._address(expression.base), expression.offset)
            case typed.FunctionUse():
                return self._symbols.function_address(expression.function)
            case typed.CompoundLiteral(variable=variable):
                storage = self.storage(variable)
                if not variable.is_static:  # Its values may read what it held in the last round of a loop.
                    values = [(offset, value, self.cells(value)) for offset, value in expression.initializer]
                    self._clear_gaps(storage, expression.initializer)
                    for offset, value, cells in values:
                        self._initialize(storage.at(offset), value, cells)
                return storage.at()
        temporary = self._builder.local("temporary", expression.type.size).at()
        self.store(temporary, self.cells(expression))
        return temporary

    def _displace(self, address: Value, offset: int) -> Value:
        if isinstance(address, Address):
            return address.storage.at(address.offset + offset)
        return self._builder.emit(Op.ADD, address, constant(offset), integer=True) if offset else address

    def _load(self, address: Value, kind: Type) -> Cells:
        """The cells of a struct are not marked as integers, since it may be copied with some unset."""
        emit = self._builder.emit
        return [emit(Op.LOAD, self._displace(address, cell), integer=_is_whole(kind)) for cell in range(kind.size)]

    def store(self, address: Value, cells: Cells) -> None:
        for offset, cell in enumerate(cells):
            self._builder.emit(Op.STORE, self._displace(address, offset), cell)

    def target(self, expression: Expression) -> Target:
        if isinstance(expression, typed.Access):
            return Target(expression, self._all(expression.operands))
        return Target(expression, [self._address(expression)])

    def read(self, target: Target) -> Cells:
        expression, cells = target
        if isinstance(expression, typed.SharedAccess):
            return self._shared_cells(expression, cells).read(expression.type)
        if isinstance(expression, typed.Access):
            return self._handles.access(expression.op, self._copy.shapes[expression], cells)
        return self._load(cells[0], expression.type)

    def write(self, target: Target, value: Cells) -> None:
        expression, cells = target
        if isinstance(expression, typed.SharedAccess):
            self._shared_cells(expression, cells).write(value)
        elif isinstance(expression, typed.Access):
            self._handles.access(expression.op, self._copy.shapes[expression], cells, value[0])
        else:
            self.store(cells[0], value)

    def _shared_cells(self, access: typed.SharedAccess, operands: Cells) -> SharedCells:
        shapes, fast_math = self._copy.shapes[access], self._symbols.program.fast_math
        return SharedCells(self._perform, self._handles, shapes, fast_math, *operands)

    # Values

    def value(self, expression: Expression) -> Value:
        """That of a scalar."""
        return self.cells(expression)[0]

    def _all(self, expressions: list[Expression]) -> Cells:
        return [cell for expression in expressions for cell in self.cells(expression)]

    def cells(self, expression: Expression) -> Cells:
        outer, self._builder.span = self._builder.span, expression.span
        cells = self._evaluate(expression)
        self._builder.span = outer
        return cells

    def _evaluate(self, expression: Expression) -> Cells:
        match expression:
            case typed.Constant():
                return [constant(expression.value)]
            case typed.VariableUse(variable=variable) if variable in self._symbols.settings:
                return [self._symbols.settings[variable]]
            case typed.VariableUse(variable=typed.Variable(is_constant=True, cells=[float(number)])):
                return [constant(number)]
            case typed.VariableUse() | typed.Member() | typed.Dereference() | typed.CompoundLiteral() | typed.Access():
                return self.read(self.target(expression))
            case typed.Cast(operand=typed.VariableUse()) if expression.type.kind == "void":
                return []  # `(void)x` only mentions the variable, which may be unset.
            case typed.Cast():
                return self.cells(expression.operand)[: expression.type.size]
            case typed.Operation():
                return self._operate(expression)
            case typed.Assignment():
                target, value = self.target(expression.target), self.cells(expression.value)
                self.write(target, value)
                return value
            case typed.Update():
                return self._update(expression)
            case typed.MemorySet():
                return [self._set_memory(expression)]
            case typed.MemoryCopy():
                return [self._copy_memory(expression)]
            case typed.Placeholder():
                return self._placeholders[expression.is_old]
            case typed.Construction():
                return self._construct(expression)
            case typed.Call():
                return self._call(expression)
            case typed.AddressOf():
                return [self._address(expression.target)]
            case typed.Logical():
                done = self._builder.new_block(1)
                self.branch(expression, Edge(done, (ONE,)), Edge(done, (ZERO,)))
                self._builder.enter(done)
                return list(done.parameters)
            case typed.Conditional():
                return self._choose(expression)
            case typed.Comma():
                self.cells(expression.first)
                return self.cells(expression.second)
            case typed.Probe():
                self._probe(expression)
                return []
        assert isinstance(expression, typed.Zero)
        return [ZERO] * expression.type.size

    def _operate(self, operation: typed.Operation) -> Cells:
        """What is about to be rounded stays exact under `--fast-math`: an error in its last bit could become 1."""
        op, outer = operation.op, self._may_regroup
        self._may_regroup = outer and op not in ROUNDINGS
        operands, self._may_regroup = self._all(operation.operands), outer
        if not isinstance(op, Op):
            return [op(self._perform, *operands)]
        is_whole = _is_whole(operation.type)
        detail = INEXACT if outer and op in ARITHMETIC and not is_whole else None
        with self.marker.around(op):
            result = self._builder.emit(op, *operands, detail=detail, integer=is_whole)
        return [result] if op.has_result else []

    def _perform(self, op: Op, *operands: Value | float, integer: bool = False) -> Value:
        return self._builder.emit(op, *as_values(operands), integer=integer)

    def apply(self, formula: Expression, old: Cells, operand: Cells) -> Cells:
        """Evaluate an expression with these values for its placeholders."""
        self._placeholders = {True: old, False: operand}
        return self.cells(formula)

    def _update(self, update: typed.Update) -> Cells:
        """The target is read after the operand, since C lets no call come between its read and its write."""
        target, operand = self.target(update.target), self.cells(update.operand)
        old = self.read(target)
        new = self.apply(update.formula, old, operand)
        self.write(target, new)
        return old if update.yields_old else new

    def _set_memory(self, call: typed.MemorySet) -> Value:
        destination, value, count = self._address(call.destination), self.value(call.value), self.value(call.count)
        if number_of(call.value) == 0 and (cells := number_of(call.count)):
            self._builder.emit(Op.ZERO, destination, constant(cells))
        else:
            for (cell,) in self._walk(call, count, destination):
                self.store(cell, [value])
        return destination

    def _copy_memory(self, call: typed.MemoryCopy) -> Value:
        destination, source, count = self._address(call.destination), self._address(call.source), self.value(call.count)
        builder = self._builder

        def copy(downwards: bool) -> None:
            for cell, original in self._walk(call, count, destination, source, downwards=downwards):
                self.store(cell, self.apply(call.formula, [], [builder.emit(Op.LOAD, original)]))

        if not call.may_overlap:
            copy(downwards=False)
            return destination
        # Starting at the end towards which the cells move, each is read before it is overwritten.
        rising, falling, done = builder.new_block(), builder.new_block(), builder.new_block()
        if call.in_one_variable:
            builder.branch(self._perform(Op.SLT, source, destination, integer=True), rising, falling)
        else:  # Addresses in different variables have no order, so look for the destination among the source's cells.
            for (original,) in self._walk(call, count, source):
                elsewhere = builder.new_block()
                builder.branch(self._perform(Op.SEQ, original, destination, integer=True), rising, elsewhere)
                builder.enter(elsewhere)
            builder.jump(falling)
        for block in (rising, falling):
            builder.enter(block)
            copy(downwards=block is rising)
            builder.jump(done)
        builder.enter(done)
        return destination

    def _walk(
        self, call: typed.MemorySet | typed.MemoryCopy, count: Value, *starts: Value, downwards: bool = False
    ) -> Iterator[Cells]:
        """The addresses of each cell in turn, or those of one round of a loop, which is closed after its body."""
        cells = number_of(call.count)
        if cells is not None and cells <= max(call.destination.type.size, _LONGEST_WITHOUT_LOOP):
            for offset in sorted(range(int(cells)), reverse=downwards):
                yield [self._displace(start, offset) for start in starts]
            return
        builder = self._builder
        top, body, done = builder.new_block(1), builder.new_block(), builder.new_block()
        (index,) = top.parameters
        builder.jump(top, self._perform(Op.SUB, count, 1, integer=True) if downwards else ZERO)
        builder.enter(top)
        bounds = (-1, index) if downwards else (index, count)
        builder.branch(self._perform(Op.SLT, *bounds, integer=True), body, done)
        builder.enter(body)
        yield [self._perform(Op.ADD, start, index, integer=True) for start in starts]
        builder.jump(top, self._perform(Op.ADD, index, -1 if downwards else 1, integer=True))
        builder.enter(done)

    def _construct(self, construction: typed.Construction) -> Cells:
        constructor, cells = construction.constructor, self._all(construction.operands)
        if constructor in (Constructor.DECLARED, Constructor.NAMED):
            return cells
        if constructor is Constructor.ALL:
            return [cells[0], ZERO]
        if constructor is Constructor.NETWORK:
            known = number_of(construction.operands[1])
            return [self._handles.network(cells[0], self._copy.shapes[construction], cells[1], known)]
        return [self._handles.make(Shape(constructor.value), cells[0])]

    def _call(self, call: typed.Call) -> Cells:
        """Through a pointer, a function that needs another copy for these arguments is called directly."""
        builder, symbols, size = self._builder, self._symbols, call.type.size
        callees = self._copy.callees[call]
        pointer = symbols.function(callees[0]).address if call.function else self.value(call.callee)
        arguments = self._all(call.arguments)

        def invoke(target: Value) -> Cells:
            if not call.is_spawn:
                return list(builder.call(target, arguments, size))
            given = arguments if isinstance(target, FunctionAddress) else [target, *arguments]
            builder.call(symbols.task(target, len(given), size, call.span).address, given, 0)
            return [UNDEFINED] * size

        if call.function or not callees:
            return invoke(pointer)
        done = builder.new_block(size)
        for callee in callees:
            matches, others = builder.new_block(), builder.new_block()
            builder.branch(builder.emit(Op.SEQ, pointer, symbols.function_address(callee.function)), matches, others)
            builder.enter(matches)
            builder.jump(done, *invoke(symbols.function(callee).address))
            builder.enter(others)
        builder.jump(done, *invoke(pointer))
        builder.enter(done)
        return list(done.parameters)

    def _choose(self, conditional: typed.Conditional) -> Cells:
        builder = self._builder
        first, second, done = builder.new_block(), builder.new_block(), builder.new_block(conditional.type.size)
        self.branch(conditional.condition, first, second)
        for block, result in (first, conditional.if_true), (second, conditional.if_false):
            builder.enter(block)
            builder.jump(done, *self.cells(result))
        builder.enter(done)
        return list(done.parameters)

    def branch(self, condition: Expression, if_true: Block | Edge, if_false: Block | Edge) -> None:
        """End the block by going one way or the other. `&&`, `||` and `!` need no value for that."""
        builder = self._builder
        match condition:
            case typed.Logical():
                rest = builder.new_block()
                if condition.operator is Infix.AND:
                    self.branch(condition.left, rest, if_false)
                else:
                    self.branch(condition.left, if_true, rest)
                builder.enter(rest)
                self.branch(condition.right, if_true, if_false)
            case typed.Operation(op=Op.SEQ, operands=[typed.Logical() as inner, typed.Constant(value=0)]):
                self.branch(inner, if_false, if_true)
            case typed.Constant():
                way = _edge(if_true if condition.value else if_false)
                builder.jump(way.block, *way.args)
            case _:
                value = self.value(condition)
                outer, builder.span = builder.span, condition.span
                builder.branch(value, _edge(if_true), _edge(if_false))
                builder.span = outer

    def _probe(self, probe: typed.Probe) -> None:
        """Without probes, an argument is still evaluated if it has an effect, so that both builds act alike."""
        if self._probes:
            op = Op.ASSERT if probe.op is Op.ASSUME else probe.op
            self._builder.emit(op, *self._all(probe.operands), detail=probe.text)
            return
        for operand in probe.operands:
            if traversal.has_effect(operand):
                self.cells(operand)
            elif probe.op is Op.ASSUME:
                self._assume(operand)

    def _assume(self, promise: Expression) -> None:
        if isinstance(promise, typed.Logical) and promise.operator is Infix.AND:
            self._assume(promise.left)
            self._assume(promise.right)
        else:
            self._builder.emit(Op.ASSUME, self.value(promise))


def _is_whole(kind: Type) -> bool:
    return kind.is_integer or kind.kind == "pointer"


def _edge(way: Block | Edge) -> Edge:
    """A fresh edge, since passes change edges in place and so no two branches may share one."""
    return Edge(way) if isinstance(way, Block) else Edge(way.block, way.args)
