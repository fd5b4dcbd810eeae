"""Notes what is done through the pointers into each storage, before any other step of the back end.

A pointer can be followed only while every load and store names its address. The later steps hide that: a `pop` has no
address, and an array at 0 has no base. The storages that they make are neither tested nor loaded.
"""

from ic11.analysis.call_graph import CallGraph
from ic11.analysis.pointers import Pointers
from ic11.backend.context import Context
from ic11.ir.nodes import Address, Program
from ic11.ir.operations import Effect, Op
from ic11.ir.passes import Switch, define_pass


@define_pass(Switch.NONE)
def note_pointer_uses(program: Program, context: Context) -> None:
    pointers = Pointers(program, CallGraph(program))
    tested, written = context.frames.tested, context.frames.written
    tested.update(pointers.escaped())
    written.update(pointers.escaped())
    for instruction in program.instructions():
        op, args = instruction.op, instruction.args
        if op.effect is Effect.STORE:
            written.update(pointers.targets(args[0]))
        elif op in (Op.BRANCH, Op.SELECT, Op.ASSERT):
            tested.update(pointers.origins(args[0]))
        elif op in (Op.SEQ, Op.SNE) and not all(isinstance(arg, Address) for arg in args):  # Either side may be NULL.
            tested.update(*map(pointers.origins, args))
