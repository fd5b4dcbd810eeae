"""Runs IR in the interpreter and text on the chip, and says how two runs differ."""

import contextlib
import itertools
import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ic11.analysis.call_graph import CallGraph
from ic11.diagnostics import InternalError
from ic11.ir.behavior import Unpredictable
from ic11.ir.interpreter import AssertionFailed, Interpreter
from ic11.ir.nodes import Block, Program
from ic11.validation.recorder import Enough, World
from ic11.validation.thresholds import Thresholds
from ic11_emulator.chip.chip import Chip
from ic11_emulator.chip.operands import SP
from ic11_emulator.game.faults import Fault
from ic11_emulator.game.limits import PIN_COUNT

END = "the end of the program"
PATIENCE, GRACE = 30, 8000
"""A run may take this many times the steps of its reference, and this many more, before it counts as stuck."""
TICKS_OF_A_SLEEP = 10**7


class Reference(NamedTuple):
    """What the source does in one world, for as long as the language says what it does."""

    world: World
    steps: int
    reached: list[Block]
    trouble: Unpredictable | None

    def replay(self) -> World:
        """The same world afresh, which ends a run once it has had as many effects."""
        world = self.world
        return World(world.program, world.thresholds, world.seed, len(world.effects))

    @property
    def is_binding(self) -> bool:
        """A false `assume` frees the optimiser even before it is reached."""
        return bool(self.world.effects) and not (self.trouble and self.trouble.cause == "assumption")


def run_reference(
    program: Program, thresholds: Thresholds, seed: int, steps: int, effects: int, exact_zeros: bool = False
) -> Reference:
    """Without `exact_zeros`, the run ends where the sign of a zero, which the language leaves open, would show."""
    world = World(program, thresholds, seed, effects)
    interpreter = Interpreter(program, world, world.stack, exact_zeros)
    trouble = None
    try:
        if interpreter.run(steps):
            world.record(END)
    except Unpredictable as error:
        trouble = error
    except (Enough, Fault, AssertionFailed):
        pass
    return Reference(world, interpreter.steps, list(interpreter.reached), trouble)


def compare_program(reference: Reference, program: Program) -> str | None:
    """How an optimised program differs, if it does."""
    if not reference.is_binding:
        return None
    world, ending = reference.replay(), "is stuck"
    try:
        if Interpreter(program, world, world.stack).run(reference.steps * PATIENCE + GRACE):
            world.record(END)
    except (Unpredictable, Fault, AssertionFailed) as error:
        ending = f"fails: {error}"
    except Enough:
        pass
    return _difference(reference.world, world, ending)


def run_loaders(loaders: Sequence[str], program: Program) -> list[float]:
    """The stack that they leave."""
    world = World(program, {}, 0, most_effects=len(loaders) + 1)
    untouched = world.stack[: program.reserved_cells]
    for number, text in enumerate(loaders, start=1):
        chip = Chip(text, world, program.host, stack=world.stack)
        for _ in chip.program.statements:
            chip.step()
        if chip.state != "ended" or world.stack[: program.reserved_cells] != untouched:
            raise InternalError("the loaders", f"loader {number} stops on line {chip.line}: {chip.fault}")
    return world.stack


def compare_text(reference: Reference, text: str, loaded: list[float] | None = None) -> str | None:
    """How IC10 differs, if it does. The chip starts with what another program left in it.

    `loaded` is the stack after the loaders. Each run leaves its own cells there, so the next tests a restart.
    """
    world, ending = reference.replay(), "is stuck"
    own_cells = slice(world.program.reserved_cells, -1)  # Deep recursion may take the last.
    if loaded:
        world.stack[own_cells.start :] = loaded[own_cells.start :]
    chip = Chip(text, world, world.program.host, pin_count=PIN_COUNT, stack=world.stack)
    if chip.fault:
        return f"line {chip.line} of the output does not load: {chip.fault}"
    if not reference.is_binding:
        return None
    chip.registers = [0.0 if index == SP else 9000.5 + index for index in range(len(chip.registers))]
    switches = sum(function.tasks + 1 for function in world.program.functions if function.tasks) * world.most_effects
    with contextlib.suppress(Enough):  # Even a task that has ended is switched to, which may take most of the text.
        most_cycles = reference.steps * PATIENCE + GRACE + switches * len(chip.program.statements)
        while chip.state == "running" and chip.cycles < most_cycles:
            chip.tick()
            chip.ticks += TICKS_OF_A_SLEEP
        if chip.state == "ended":
            world.record(END)
    if loaded:
        loaded[own_cells] = world.stack[own_cells]
    if chip.fault:
        ending = f"faults on line {chip.line}: {chip.fault}"
        calls = CallGraph(world.program)
        if chip.fault.name in ("StackOverFlow", "Unknown") and any(map(calls.is_recursive, calls.calls)):
            is_too_deep = (
                chip.registers[SP] >= len(chip.stack) and world.effects == reference.world.effects[: len(world.effects)]
            )
            if is_too_deep:
                return None
    return _difference(reference.world, world, ending)


def _difference(expected: World, actual: World, ending: str) -> str | None:
    for number, (wanted, got) in enumerate(itertools.zip_longest(expected.effects, actual.effects), start=1):
        if wanted != got:
            outcome = ending if got is None else "has another db.memory" if wanted[:2] == got[:2] else f"gives {got}"
            return f"effect {number} should be {wanted}, but the output {outcome}"
    if extra := next(extra_reads(expected, actual), None):
        return f"after effect {extra[0]} the output reads {extra[1]}, which could fault, and the source does not"
    return None


def extra_reads(expected: World, actual: World) -> Iterator[tuple[int, str]]:
    """Those that could fault and that only `actual` has, each with the number of effects before it."""
    unexpected = (each for each in actual.readings if each not in expected.readings)
    return (each for each in unexpected if _could_fault(*each, expected, actual))


def _could_fault(count: int, place: str, expected: World, actual: World) -> bool:
    """A listed property is safe to read from a batch, and from a device that has answered the source in this tick."""
    if (count, place) not in actual.listed:
        return True
    presence = actual.listed[count, place]
    return presence is not None and expected.answers.get(presence, math.inf) > count
