"""How a `Device` or a `Group` is held, and how it is used.

A handle is normally the bare number that its instructions take, because each use knows its shape. Where one
use can meet several shapes, as with a variable that holds two network connections, those shapes are tagged
throughout the program: a fraction is added to the number, and the use branches on it.
"""

from collections.abc import Callable, Sequence

from ic11.ir.builder import Builder
from ic11.ir.nodes import ZERO, Port, Value, constant
from ic11.ir.operations import Op
from ic11.semantics.devices import instances
from ic11.semantics.typed import CONNECTIONS, Shape

_PORTS = {"pin": Port("pin"), "housing": Port("housing"), "id": Port("id")}
_TAG_STEP = 1 / 32
_WRITES = {Op.L: Op.S, Op.LS: Op.SS, Op.GET: Op.PUT, Op.LB: Op.SB, Op.LBS: Op.SBS}
NAMED_FORMS = {Op.LB: Op.LBN, Op.LBS: Op.LBNS, Op.SB: Op.SBN}


def tag_of(shape: Shape) -> float:
    """Between 0 and 1, and exact in binary. It is never 0, so a cell that was never set stands out."""
    connection = -1 if shape.connection is None else shape.connection
    return (list(_PORTS).index(shape.base) * (CONNECTIONS + 1) + connection + 2) * _TAG_STEP


TAGGED_SHAPES = frozenset(Shape(base, connection) for base in _PORTS for connection in (None, *range(CONNECTIONS)))
"""All that a `Device` can have."""


def untag(cell: float) -> tuple[Shape, float]:
    """The shape and the number of a `Device`, where every shape is tagged. One that was never set is d0."""
    number, tag = divmod(cell, 1)
    return next((shape for shape in TAGGED_SHAPES if tag_of(shape) == tag), instances.PIN), number


class Handles:
    def __init__(self, builder: Builder, tagged: frozenset[Shape]) -> None:
        self._builder = builder
        self._tagged = tagged

    def make(self, shape: Shape, number: Value) -> Value:
        return self._builder.emit(Op.ADD, number, constant(tag_of(shape))) if shape in self._tagged else number

    def network(self, device: Value, shapes: Sequence[Shape], connection: Value, known: float | None) -> Value:
        """`known` is the connection, if that is a constant."""
        emit = self._builder.emit

        def connect(shape: Shape, number: Value) -> list[Value]:
            if known is not None:
                return [self.make(Shape(shape.base, int(known)), number)]
            return [
                emit(Op.ADD, self.make(Shape(shape.base, 0), number), emit(Op.MUL, connection, constant(_TAG_STEP)))
            ]

        return self._dispatch(device, shapes, 1, connect)[0]

    def access(self, op: Op, shapes: Sequence[Shape], cells: list[Value], stored: Value | None = None) -> list[Value]:
        """Emit a device instruction, or the write that matches it. `cells` are the handle's and then its operands."""
        if stored is not None:
            op, cells = _WRITES[op], [*cells, stored]

        def perform(shape: Shape, number: Value) -> list[Value]:
            if shape.base == "named":
                result = self._builder.emit(NAMED_FORMS[op], *cells)
            elif shape.base == "all":
                result = self._builder.emit(op, number, *cells[2:])
            else:
                port = Port(_PORTS[shape.base].kind, shape.connection)
                result = self._builder.emit(op, ZERO if shape.base == "housing" else number, *cells[1:], detail=port)
            return [result] if op.has_result else []

        return self._dispatch(cells[0], shapes, int(op.has_result), perform)

    def _dispatch(
        self, cell: Value, shapes: Sequence[Shape], result_count: int, use: Callable[[Shape, Value], list[Value]]
    ) -> list[Value]:
        """Emit a use for each shape that the cell may have, with the branches that choose among them."""
        builder = self._builder
        if len(shapes) == 1 and shapes[0] not in self._tagged:
            return use(shapes[0], cell)
        number = builder.emit(Op.FLOOR, cell)
        if len(shapes) == 1:
            return use(shapes[0], number)
        tag, done = builder.emit(Op.SUB, cell, number), builder.new_block(result_count)
        for shape in shapes[:-1]:
            matches, others = builder.new_block(), builder.new_block()
            is_zero = shape == instances.ZERO
            builder.branch(builder.emit(Op.SEQ, tag, ZERO if is_zero else constant(tag_of(shape))), matches, others)
            builder.enter(matches)
            builder.jump(done, *(use(instances.PIN, ZERO) if is_zero else use(shape, number)))
            builder.enter(others)
        builder.jump(done, *use(shapes[-1], number))
        builder.enter(done)
        return list(done.parameters)
