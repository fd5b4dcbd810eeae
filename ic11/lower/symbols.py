"""The IR's globals and functions, each made when the program first refers to it."""

from ic11.diagnostics import Span
from ic11.ir import nodes as ir
from ic11.ir.builder import Builder
from ic11.lower.handles import tag_of
from ic11.lower.marks import Marker, Watch
from ic11.semantics import typed
from ic11.semantics.devices.instances import Copies, Copy


class Symbols:
    """`unlowered` lists the functions that are referred to but have no code yet."""

    def __init__(self, source: typed.Program, copies: Copies, program: ir.Program, watch: Watch) -> None:
        self.watch = watch
        self.copies = copies
        self.unlowered: list[tuple[Copy, ir.Function]] = []
        self.program = program
        self._functions: dict[Copy, ir.Function] = {}
        self._tasks: dict[ir.Function | tuple[int, int], ir.Function] = {}
        self.globals: dict[typed.Variable, ir.Storage] = {}
        self._unfilled: list[typed.Variable] = []
        self.settings = {
            variable: ir.Setting(
                variable.name,
                variable.cells[0],
                variable.type.is_integer,
                variable.span,
                (variable.type.low, variable.type.high),
            )
            for variable in source.variables
            if variable.is_setting and variable.cells and isinstance(variable.cells[0], float)
        }
        program.settings += self.settings.values()

    def function(self, copy: Copy) -> ir.Function:
        if copy not in self._functions:
            function = ir.Function(copy.name, copy.function.type.result.size, copy.function.span)
            function.source_name = copy.function.name
            self._functions[copy] = function
            self.program.functions.append(function)
            self.unlowered.append((copy, function))
        return self._functions[copy]

    def function_address(self, function: typed.Function) -> ir.Literal:
        return self.function(self.copies.addressed[function]).address

    def task(self, callee: ir.Value, parameter_count: int, result_count: int, span: Span) -> ir.Function:
        """The function in which tasks start, and which only calls the one that they were given.

        That one can then also be called in the usual way. If it is not known, it is the first parameter.
        """
        known = callee.function if isinstance(callee, ir.FunctionAddress) else None
        key = known or (parameter_count, result_count)
        if key not in self._tasks:
            start = self._tasks[key] = ir.Function(known.name if known else "task", 0, known.span if known else span)
            start.tasks = 1  # Until they are counted.
            builder = Builder(start, parameter_count)
            target, *arguments = [callee, *builder.block.parameters] if known else builder.block.parameters
            Marker(builder, self.watch).start_task()
            builder.call(target, arguments, result_count)
            builder.return_()
            self.program.functions.append(start)
        return self._tasks[key]

    def storage(self, variable: typed.Variable) -> ir.Storage:
        """That of a static variable, with its initial cells and everything that they point to."""
        storage = self._declare(variable)
        while self._unfilled:
            pending = self._unfilled.pop()
            cells = [typed.Setting(pending)] if pending in self.settings else pending.cells or ()
            self.globals[pending].initial = list(map(self._literal, cells)) or [ir.UNDEFINED] * pending.type.size
        return storage

    def _declare(self, variable: typed.Variable) -> ir.Storage:
        if variable not in self.globals:
            self.globals[variable] = ir.Storage(variable.name, variable.type.size, span=variable.span)
            self.program.globals.append(self.globals[variable])
            self._unfilled.append(variable)
        return self.globals[variable]

    def _literal(self, cell: typed.Cell) -> ir.Literal:
        if isinstance(cell, typed.Handle):
            return ir.constant(cell.number + (tag_of(cell.shape) if cell.shape in self.copies.ambiguous else 0))
        if isinstance(cell, typed.Setting):
            return self.settings[cell.variable]
        if isinstance(cell, typed.Text):
            return ir.constant(cell.hash)
        if not isinstance(cell, typed.Reference):
            return ir.constant(cell)
        if isinstance(cell.symbol, typed.Function):
            return self.function_address(cell.symbol)
        return self._declare(cell.symbol).at(cell.offset)
