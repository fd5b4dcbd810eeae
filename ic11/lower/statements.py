"""Lowers the body of a function."""

from ic11.ir.builder import Builder
from ic11.ir.nodes import UNDEFINED, ZERO, Block, Function, constant
from ic11.ir.operations import Op
from ic11.lower.assembly import lower_asm
from ic11.lower.expressions import ExpressionLowerer
from ic11.lower.marks import is_stop
from ic11.lower.symbols import Symbols
from ic11.semantics import typed
from ic11.semantics.devices.instances import Copy


def lower_function(copy: Copy, function: Function, symbols: Symbols, probes: bool) -> Block:
    """Fill in an empty function. Returns the block in which control reaches its closing brace."""
    source = copy.function
    builder = Builder(function, sum(parameter.type.size for parameter in source.parameters))
    expressions = ExpressionLowerer(builder, copy, symbols, probes)
    expressions.marker.enter()
    arguments = iter(builder.block.parameters)
    for parameter in source.parameters:
        storage = expressions.storage(parameter)
        expressions.store(storage.at(), [next(arguments) for _ in range(storage.size)])
        expressions.marker.declare(parameter, storage)
    _StatementLowerer(builder, expressions).lower(source.body)
    builder.span = source.end
    expressions.marker.statement(source.end)
    expressions.marker.leave()
    builder.return_(*[ZERO if source.name == "main" else UNDEFINED] * function.result_count)
    return builder.block


class _StatementLowerer:
    def __init__(self, builder: Builder, expressions: ExpressionLowerer) -> None:
        self._builder = builder
        self._expressions = expressions
        self._marker = expressions.marker
        self._blocks: dict[typed.Label, Block] = {}

    def _block(self, label: typed.Label) -> Block:
        if label not in self._blocks:
            self._blocks[label] = self._builder.new_block()
        return self._blocks[label]

    def lower(self, statements: list[typed.Statement]) -> None:
        outer = self._builder.span
        for statement in statements:
            self._builder.span = statement.span
            self._statement(statement)
        self._builder.span = outer

    def _statement(self, statement: typed.Statement) -> None:
        builder, expressions = self._builder, self._expressions
        if is_stop(statement):
            self._marker.statement(statement.span)
        match statement:
            case typed.Evaluate():
                expressions.cells(statement.expression)
            case typed.Declare():
                expressions.declare(statement.variable, statement.initializer)
            case typed.If():
                self._if(statement)
            case typed.Loop():
                self._loop(statement)
            case typed.Switch():
                self._switch(statement)
            case typed.Label():
                builder.enter(self._block(statement))
            case typed.Goto():
                builder.jump(self._block(statement.label))
            case typed.Return():
                results = [] if statement.value is None else expressions.cells(statement.value)
                self._marker.leave()
                builder.return_(*results[: builder.function.result_count])
            case typed.Asm():
                lower_asm(statement, self._expressions, self._builder)

    def _if(self, statement: typed.If) -> None:
        builder = self._builder
        done = builder.new_block()
        for condition, body in statement.branches:
            is_last = condition is statement.branches[-1][0] and not statement.otherwise
            taken, rest = builder.new_block(), done if is_last else builder.new_block()
            self._test(condition, taken, rest)
            builder.enter(taken)
            self.lower(body)
            if builder.is_open:
                builder.jump(done)
            builder.enter(rest)
        if statement.otherwise:
            self.lower(statement.otherwise)
            builder.enter(done)

    def _loop(self, loop: typed.Loop) -> None:
        builder = self._builder
        top, done = builder.new_block(), self._block(loop.exit)
        builder.enter(top)
        if loop.tests_first and loop.condition is not None:
            body = builder.new_block()
            self._test(loop.condition, body, done)
            builder.enter(body)
        elif loop.condition is None:
            self._marker.statement(loop.span)
        self.lower(loop.body)
        builder.enter(self._block(loop.next_round))
        if loop.step is not None:
            self._marker.statement(loop.step.span)
            self._expressions.cells(loop.step)
        if loop.tests_first or loop.condition is None:
            builder.jump(top)
        else:
            self._test(loop.condition, top, done)
        builder.enter(done)

    def _test(self, condition: typed.Expression, if_true: Block, if_false: Block) -> None:
        self._marker.statement(condition.span)
        self._expressions.branch(condition, if_true, if_false)

    def _switch(self, switch: typed.Switch) -> None:
        builder = self._builder
        control = self._expressions.value(switch.control)
        for value, label in switch.cases.items():
            rest = builder.new_block()
            builder.branch(builder.emit(Op.SEQ, control, constant(value), integer=True), self._block(label), rest)
            builder.enter(rest)
        builder.jump(self._block(switch.default or switch.exit))
        self.lower(switch.body)
        builder.enter(self._block(switch.exit))
