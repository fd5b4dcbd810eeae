"""Lets a task that has returned take its turns doing nothing, so that the switch need not know of ended tasks.

    return        if (--running == 0) stop the chip;  while (true) yield();

The count is left out if some task can never end. After this pass, a task's `return` stops the chip.

A `main` that only starts the tasks, and then returns or yields for ever, needs no turns at all. It ends in a `return`,
which there begins the first round.
"""

from ic11.analysis.call_graph import CallGraph
from ic11.analysis.tasks import Tasks
from ic11.backend.context import Context
from ic11.ir.nodes import Block, Edge, Function, Instruction, Program, Storage, constant
from ic11.ir.operations import Op
from ic11.ir.passes import Switch, define_pass


@define_pass(Switch.NONE)
def end_tasks(program: Program, context: Context) -> None:
    if not program.has_tasks:
        return
    tasks, main = Tasks(CallGraph(program)), program.entry
    can_stop = all(map(_returns_of, (main, *tasks.spawned)))
    busy = [block for block in main.blocks if not _is_idle(block)]
    pauses = any(tasks.gives_way(each) for block in busy for each in block.instructions)
    may_idle_or_end = can_stop and busy != main.blocks  # Which of them it does decides whether the chip stops.
    context.frames.main_takes_turns = pauses or may_idle_or_end
    if not context.frames.main_takes_turns:
        for block in filter(_is_idle, main.blocks):
            block.instructions = [Instruction(Op.RETURN, span=block.terminator.span)]
    members = [main] * context.frames.main_takes_turns + tasks.spawned
    count = sum(function.tasks or 1 for function in members)
    if can_stop and count == 1:
        return
    running = Storage("running", 1, [constant(count)], main.span) if can_stop else None
    program.globals += filter(None, [running])
    for function in members:
        _idle_after_returning(function, running)


def _returns_of(function: Function) -> list[Instruction]:
    return [block.terminator for block in function.blocks if block.terminator.op is Op.RETURN]


def _is_idle(block: Block) -> bool:
    return [each.op for each in block.instructions] == [Op.YIELD, Op.JUMP] and block.edges[0].block is block


def _idle_after_returning(function: Function, running: Storage | None) -> None:
    returns = _returns_of(function)
    if not returns:
        return
    span = returns[-1].span
    idle = ending = Block()
    idle.instructions = [Instruction(Op.YIELD, span=span), Instruction(Op.JUMP, span=span, edges=(Edge(idle),))]
    if running:
        stop = Block([], [Instruction(Op.RETURN, span=span)])
        before, after = (Instruction(Op.LOAD, (running.at(),), span) for _ in range(2))  # Free from a register.
        less = Instruction(Op.ADD, (before, constant(-1)), span)
        branch = Instruction(Op.BRANCH, (after,), span, edges=(Edge(idle), Edge(stop)))
        ending = Block([], [before, less, Instruction(Op.STORE, (running.at(), less), span), after, branch])
        function.blocks += [ending, stop]
    function.blocks.append(idle)
    for each in returns:
        each.op, each.edges = Op.JUMP, (Edge(ending),)
