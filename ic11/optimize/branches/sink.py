"""Moves an instruction that ends several paths to the place where they meet, so that it is written once.

    a: s.pin 0, On, 1; jump join          a: jump shared(1)
    b: s.pin 0, On, 0; jump join          b: jump shared(0)
                                          shared(%on): s.pin 0, On, %on; jump join

Operands that differ become parameters. Each path still runs the same instruction on the same values at the same
point among its effects. Arms that this empties are left for `form_selects`.
"""

from collections import defaultdict
from collections.abc import Hashable

from ic11.analysis.control_flow import ControlFlow
from ic11.ir.nodes import ONE, ZERO, Block, Edge, Function, Instruction, Parameter, Value
from ic11.ir.operations import Effect, Op
from ic11.ir.passes import Switch, define_function_pass
from ic11.optimize.context import Context
from ic11.optimize.costs import count_moves

_UNSHAREABLE = (Effect.OPAQUE, Effect.PROBE, Effect.HINT)
_LOOKAHEAD = 16


class _Tail:
    """The end of a path into a join, from which instructions are taken one by one."""

    def __init__(self, block: Block, dominates_join: bool) -> None:
        self.block = block
        self.dominates_join = dominates_join
        """It leads into a loop, whose code may use its results directly."""
        self.code = block.instructions[:-1]
        self.passed = list(block.edges[0].args)
        """What the shared code and the join need from this path."""

    def candidates(self) -> dict[Hashable, Instruction]:
        """The instructions that could run last, by what a twin must have in common with them."""
        found: dict[Hashable, Instruction] = {}
        used: set[Value] = set()
        only_pure = only_reads = True
        for instruction in self.code[: -_LOOKAHEAD - 1 : -1]:
            op, results = instruction.op, instruction.results()
            can_pass = op.is_pure or only_pure or (op.is_removable and only_reads)
            can_pass &= not (results and self.dominates_join)
            if can_pass and used.isdisjoint(results) and op.effect not in _UNSHAREABLE and op is not Op.ZERO:
                places = tuple(tuple(at for at, each in enumerate(self.passed) if each is result) for result in results)
                callee = instruction.args[0] if op is Op.CALL else None
                found.setdefault((op, instruction.detail, callee, len(instruction.args), places), instruction)
            used.update(instruction.args)
            only_pure &= op.is_pure
            only_reads &= op.is_removable
        return found

    def take(self, instruction: Instruction) -> None:
        self.code.remove(instruction)
        self.passed += instruction.args


@define_function_pass(Switch.JUMPS)
def sink_common_code(function: Function, context: Context) -> bool:
    flow = ControlFlow(function)
    changed = False
    for join in flow.order:
        sources = [source for source in flow.predecessors(join) if source.terminator.op is Op.JUMP]
        above = flow.dominator[join]
        while len(sources) > 1 and (plan := _best_plan(sources, above, context)):
            blocks, rows = plan
            for row in rows:
                _share(function, blocks, row)
            sources = [source for source in sources if source not in blocks]
            changed = True
    return changed


def _best_plan(
    sources: list[Block], above: Block, context: Context
) -> tuple[list[Block], list[list[Instruction]]] | None:
    """Some of the blocks, and the rows of twins to take from their ends."""
    alike: dict[Hashable, list[Block]] = defaultdict(list)
    for source in sources:
        for key, instruction in _Tail(source, source is above).candidates().items():
            alike[key].append(source)
            alike[key, instruction.args[:-1]].append(source)
            alike[key, instruction.args, None].append(source)
    groups = dict.fromkeys(tuple(blocks) for blocks in alike.values() if len(blocks) > 1)
    plans = [(*_plan([_Tail(block, block is above) for block in blocks]), list(blocks)) for blocks in groups]
    for gain, rows, blocks in sorted(plans, key=lambda plan: -plan[0]):
        if rows and gain > -3 and context.choices.pays("sink", tuple(each.span for each in rows[0]), gain):
            return blocks, rows
    return None


def _plan(tails: list[_Tail]) -> tuple[float, list[list[Instruction]]]:
    """How many rows of twins to take for the best estimated gain."""
    before = _cost(tails, set())
    best: tuple[float, list[list[Instruction]]] = (-float("inf"), [])
    rows: list[list[Instruction]] = []
    while len(rows) < _LOOKAHEAD:
        candidates = [tail.candidates() for tail in tails]
        key = next((key for key in candidates[0] if all(key in others for others in candidates)), None)
        if key is None:
            break
        rows = [*rows, [each[key] for each in candidates]]
        for tail, instruction in zip(tails, rows[-1], strict=True):
            tail.take(instruction)
        taken = {result for row in rows for instruction in row for result in instruction.results()}
        gain = before - _cost(tails, taken) - sum(map(_lines_once_shared, rows)) - 0.1
        best = max(best, (gain, rows), key=lambda plan: plan[0])
    return best


def _lines_of(instruction: Instruction) -> int:
    return 1 + count_moves(instruction.args[1:]) if instruction.op is Op.CALL else 1


def _lines_once_shared(row: list[Instruction]) -> int:
    """A call's literal arguments take a `move` each. Those that differ are counted with their paths."""
    agreed = [column[0] for column in zip(*(each.args[1:] for each in row), strict=True) if len(set(column)) == 1]
    return 1 + count_moves(agreed) if row[0].op is Op.CALL else 1


def _cost(tails: list[_Tail], taken: set[Value]) -> float:
    """The lines that the paths take up to the shared code: their own, their moves and their jumps."""
    columns = [
        column
        for column in dict.fromkeys(zip(*(tail.passed for tail in tails), strict=True))
        if len(set(column)) > 1 and taken.isdisjoint(column)
    ]
    code = sum(_lines_of(instruction) for tail in tails for instruction in tail.code)
    own = {result for tail in tails for instruction in tail.code for result in instruction.results()}
    moves = sum(
        count_moves(column) + max(len(set(column) - own) - count_moves(set(column)) - 1, 0) for column in columns
    )
    is_flat = [all(instruction.op.is_pure for instruction in tail.code) for tail in tails]
    jumps = min(sum(bool(tail.code) or len(columns) > 1 for tail in tails), len(tails)) - 1
    branching = code + moves + max(jumps, 0)
    if not all(is_flat):
        return branching
    selects = sum(0.4 if set(column) == {ZERO, ONE} else 1 for column in columns) * (len(tails) - 1)
    return min(branching, code + selects - (not columns))


def _share(function: Function, blocks: list[Block], row: list[Instruction]) -> None:
    """Put one twin for all of a row into a new block, just before the one that their blocks jump to."""
    shared, first = Block(), row[0]
    twin = Instruction(first.op, (), first.span, first.detail, all(instruction.integer for instruction in row))
    twin.outputs = tuple(Parameter() for _ in first.outputs)
    merged: dict[tuple[Value, ...], Value] = dict(
        zip(zip(*(instruction.results() for instruction in row), strict=True), twin.results(), strict=True)
    )
    columns: list[tuple[Value, ...]] = []

    def merge(rows: list[tuple[Value, ...]]) -> tuple[Value, ...]:
        for column in zip(*rows, strict=True):
            if len(set(column)) > 1 and column not in merged:
                merged[column] = parameter = Parameter()
                shared.parameters.append(parameter)
                columns.append(column)
        return tuple(merged.get(column, column[0]) for column in zip(*rows, strict=True))

    onward = Edge(blocks[0].edges[0].block, merge([block.edges[0].args for block in blocks]))
    twin.args = merge([instruction.args for instruction in row])
    shared.instructions = [twin, Instruction(Op.JUMP, span=first.span, edges=(onward,))]
    for index, (block, instruction) in enumerate(zip(blocks, row, strict=True)):
        block.instructions.remove(instruction)
        block.terminator.edges = (Edge(shared, tuple(column[index] for column in columns)),)
    function.blocks.insert(max(map(function.blocks.index, blocks)) + 1, shared)
