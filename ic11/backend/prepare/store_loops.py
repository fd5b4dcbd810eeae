"""Stores a run of equal or of small numbers with a loop.

    L: poke p 9; add p p 1; blt p END L          L: sub a p FIRST; mul a a 4; ext a WORD a 4; poke p a; add p p 1; ...

With `p` in `sp`, the store and the step are one `push`. The loop follows the stores that are left, which is sound since
nothing lies between them, and each cell is given only its last value.
"""

import itertools
from collections.abc import Iterator
from typing import NamedTuple

from ic11.analysis.indexing import lines_to_store
from ic11.analysis.lattice import INTEGER
from ic11.backend.context import Context, Frames
from ic11.backend.prepare.writer import Writer
from ic11.ir.nodes import Address, Block, Constant, Edge, Function, Instruction, Parameter, Program, Value, constant
from ic11.ir.operations import Op
from ic11.ir.passes import Switch, define_pass
from ic11_emulator.game.limits import WORD_BITS

_LINES_OF_A_LOOP = 3


class _Run(NamedTuple):
    first: int
    numbers: tuple[float, ...]

    @property
    def width(self) -> int:
        """Of a field, or 0 if the numbers are alike."""
        return int(max(self.numbers)).bit_length() if len(set(self.numbers)) > 1 else 0

    @property
    def skipped(self) -> int:
        """The cells below it for which the word has no room."""
        return self.first if (self.first + len(self.numbers)) * self.width > WORD_BITS else 0

    @property
    def lines_of_a_round(self) -> int:
        return 2 + (self.width > 0) + (self.width > 1) + (self.skipped > 0)

    @property
    def gain(self) -> int:
        return len(self.numbers) - self.lines_of_a_round - 1


@define_pass(Switch.JUMPS)
def roll_stores(program: Program, context: Context) -> bool:
    changed = False
    for function in program.functions:
        for block in function.blocks:  # The list grows as blocks are split.
            for is_plain, group in itertools.groupby([*block.instructions], _stores_a_number):
                if is_plain and _roll(list(group), block, function, function is program.entry, context):
                    changed = True
                    break
    return changed


def _stores_a_number(instruction: Instruction) -> bool:
    match instruction:
        case Instruction(Op.STORE, (Address(), Constant())):
            return instruction.detail is None  # Guard: an array in registers has no cells.
    return False


def _roll(stores: list[Instruction], block: Block, function: Function, is_main: bool, context: Context) -> bool:
    if len(stores) <= _LINES_OF_A_LOOP:
        return False
    cells = dict(_read(each, context.frames) for each in stores)
    runs = [run for run in _choose_runs(cells) if _pays(run, stores, is_main and block is function.entry, context)]
    if not runs:
        return False
    rolled = {run.first + offset for run in runs for offset in range(len(run.numbers))}
    end, out = block.instructions.index(stores[-1]) + 1, Writer(context.facts, stores[0].span)
    rest = block.instructions[end:]
    block.instructions[end - len(stores) :] = [each for each in stores if _read(each, context.frames)[0] not in rolled]
    for run in runs:
        loop, after = Block([Parameter()]), Block()
        out.jump(Edge(loop, (constant(run.first),)))
        block.instructions += out.take()
        _write_loop(run, loop, after, out)
        position = function.blocks.index(block) + 1
        function.blocks[position:position], block = [loop, after], after
    block.instructions = rest
    return True


def _read(store: Instruction, frames: Frames) -> tuple[int, float]:
    cell, number = map(frames.number_of, store.args)
    assert cell is not None
    assert number is not None
    return int(cell), number


def _choose_runs(cells: dict[int, float]) -> list[_Run]:
    """Those that save the most together."""
    best: dict[int, list[_Run]] = {}
    for first in range(max(cells), min(cells) - 1, -1):
        ways = [[run, *best.get(first + len(run.numbers), [])] for run in _list_runs(first, cells)]
        best[first] = max([best.get(first + 1, []), *ways], key=lambda runs: sum(run.gain for run in runs))
    return best[min(cells)]


def _list_runs(first: int, cells: dict[int, float]) -> Iterator[_Run]:
    numbers = [cells[cell] for cell in itertools.takewhile(cells.__contains__, itertools.count(first))]
    yield _Run(first, tuple(itertools.takewhile(numbers[:1].__contains__, numbers)))
    for count, number in enumerate(numbers, start=1):
        if number % 1 != 0 or number < 0:  # Guard: a field holds no fraction and no sign.
            return
        if count * int(max(numbers[:count]) or 1).bit_length() > WORD_BITS:  # Guard: the word must be exact.
            return
        yield _Run(first, tuple(numbers[:count]))


def _pays(run: _Run, stores: list[Instruction], is_at_start: bool, context: Context) -> bool:
    subject = stores[0].span, run.first
    if not is_at_start:
        return context.choices.pays("roll stores", subject, run.gain, slows=True)
    gain = run.gain - len(run.numbers) * (1 - lines_to_store(len(stores)) / len(stores))  # `fill_stack` is the rival.
    return context.choices.pays_at_start("roll stores", subject, gain, (run.lines_of_a_round - 1) * len(run.numbers))


def _write_loop(run: _Run, loop: Block, after: Block, out: Writer) -> None:
    (cell,) = loop.parameters
    value: Value | float = run.numbers[0]
    if width := run.width:
        place = out.emit(Op.ADD, cell, -run.skipped) if run.skipped else cell
        word = sum(int(number) << width * at for at, number in enumerate(run.numbers, start=run.first - run.skipped))
        value = out.emit(Op.EXT, word, out.emit(Op.MUL, place, width) if width > 1 else place, width)
    out.emit(Op.STORE, cell, value)
    following = out.emit(Op.ADD, cell, 1, fact=INTEGER)
    out.branch(out.emit(Op.SLT, following, run.first + len(run.numbers)), Edge(loop, (following,)), Edge(after))
    loop.instructions = out.take()
