"""Appends instructions to a function."""

from collections.abc import Sequence

from ic11.diagnostics import Span
from ic11.ir.nodes import Assembly, Block, Edge, Function, Instruction, Parameter, Port, Storage, Value
from ic11.ir.operations import Effect, Op


class Builder:
    """A cursor at the end of a block. Each instruction gets the `span` that is set when it is emitted.

    To start a variable's life without a value, store `UNDEFINED` in it: its old value then dies there.
    """

    def __init__(self, function: Function, parameter_count: int = 0) -> None:
        """Start an empty function, at its entry block."""
        self.function = function
        self.span: Span | None = function.span
        self.block = self.new_block(parameter_count)
        function.blocks.append(self.block)

    @staticmethod
    def new_block(parameter_count: int = 0) -> Block:
        """A block that joins the function when it is entered."""
        return Block([Parameter() for _ in range(parameter_count)])

    def enter(self, block: Block) -> None:
        """Go on in a new block, falling into it if the current one is still open.

        Blocks keep the order in which they were entered, which the layout follows when nothing is shorter.
        """
        if self.is_open:
            self.jump(block)
        self.function.blocks.append(block)
        self.block = block

    @property
    def is_open(self) -> bool:
        return not self.block.instructions or self.block.terminator.op.effect is not Effect.CONTROL

    def local(self, name: str, size: int) -> Storage:
        storage = Storage(name, size, span=self.span)
        self.function.locals.append(storage)
        return storage

    def emit(
        self, op: Op, *args: Value, detail: Port | Assembly | str | None = None, integer: bool = False
    ) -> Instruction:
        if not self.is_open:  # Code after a jump or a return cannot be reached, but needs a home.
            self.enter(self.new_block())
        instruction = Instruction(op, args, self.span, detail, integer)
        self.block.instructions.append(instruction)
        return instruction

    def call(self, callee: Value, args: Sequence[Value], result_count: int) -> tuple[Parameter, ...]:
        return self._give_outputs(self.emit(Op.CALL, callee, *args), result_count)

    def assemble(self, assembly: Assembly, args: Sequence[Value], output_count: int) -> tuple[Parameter, ...]:
        return self._give_outputs(self.emit(Op.ASM, *args, detail=assembly), output_count)

    def jump(self, block: Block, *args: Value) -> None:
        self.emit(Op.JUMP).edges = (Edge(block, args),)

    def branch(self, condition: Value, if_true: Block | Edge, if_false: Block | Edge) -> None:
        edges = tuple(Edge(way) if isinstance(way, Block) else way for way in (if_true, if_false))
        self.emit(Op.BRANCH, condition).edges = edges

    def return_(self, *results: Value) -> None:
        self.emit(Op.RETURN, *results)

    @staticmethod
    def _give_outputs(instruction: Instruction, count: int) -> tuple[Parameter, ...]:
        instruction.outputs = tuple(Parameter() for _ in range(count))
        return instruction.outputs
