"""Writes the switch from one task to the next, and the frames that it walks.

Each task has a frame on the stack, in the order of spawning, and `main` has the last if it takes turns:

    | variables in memory | where to go on | registers that change | registers that hold arguments |
                          ^ the frame register, while the task runs

A pause is `jal switch`, so the place to go on is simply `ra`, and a calling function's link is one more register:

    switch: push ra; push r1           what may have changed
            add sp sp 4                the top of the next frame
            ble sp 18 resume
            yield                      all have had their turn
    round:  move sp 3
    resume: pop r0; pop r1; pop ra
            j ra

Only what `Interference` found to be live across a pause, in code that several tasks run, is in the frames. A spawn
pushes a frame as if the task had paused before its first line. That leaves the frame register at the next one, and
after the last spawn at that of `main`.

An argument of the task is in its slot from the spawn on, and need not be pushed again. The parameters and the link of a
function that pauses do not change while it runs either, so where there are several it pushes them once, on entry. No
other value can take such a slot while they are live, since it would take their register too.

The frame register is `sp` where nothing else moves that. Otherwise it is a register of its own, and whatever recursion
or an `asm` keeps in `sp` is parked in another while `sp` is borrowed.
"""

from collections.abc import Sequence
from typing import NamedTuple

import attrs

from ic11.analysis.bitsets import members
from ic11.analysis.lattice import Fact
from ic11.backend.context import Frames
from ic11.backend.machine.code import RA, SP, Cell, Condition, Label, Line, Operand, Register, Return, mask_of
from ic11.backend.machine.spills import LineWriter
from ic11.backend.registers.allocation import Allocation, Location
from ic11.backend.registers.interference import Interference, Node
from ic11.diagnostics import Span
from ic11.ir.nodes import Function

SWITCH = "switch"
"""The name of its first block, which no C function can have."""
_LINES_TO_SEEK = 2
"""To a function's slots, and back."""


class Ring(NamedTuple):
    """What a report needs in order to follow the tasks through the text."""

    starts: dict[Function, Label]
    arguments: dict[Function, dict[Location, Fact]]
    switch: Line
    """Its first line."""
    frame: Register
    first_frame: int
    main_takes_turns: bool
    shared_registers: int
    """Those that one task may change for another."""


class Switcher:
    def __init__(self, graph: Interference, allocation: Allocation, frames: Frames, out: LineWriter) -> None:
        self.out, self.frame, self.parked = out, allocation.frame, allocation.parked
        self.main_takes_turns = frames.main_takes_turns
        self.switch, self.round = Label(SWITCH), Label("round")
        self.hand_over = Label(next=self.round)
        """Where a `main` that takes no turns goes when it has ended."""
        self.reserved = mask_of(SP, self.frame, self.parked)

        locations, switched = allocation.locations, [graph.nodes[number] for number in members(graph.switched)]
        steady = _find_steady_nodes(graph, allocation, switched)
        self.on_entry = _find_entry_slots(graph, allocation, [node for node in switched if node not in steady])
        filled = [location for each in self.on_entry.values() for location in each]
        changing = {locations[node]: None for node in switched if node not in steady and locations[node] not in filled}
        given = {locations[each] for start in graph.tasks.spawned for each in start.entry.parameters}
        self.pushed: list[Location] = [RA, *sorted(changing, key=lambda location: location not in given)]
        self.slots = list(dict.fromkeys([*self.pushed, *filled, *(locations[node] for node in switched)]))

        self.count = sum(start.tasks for start in graph.tasks.spawned)
        self.stride = frames.task_cells + len(self.slots)
        base = allocation.end + isinstance(allocation.spare, Cell)
        if frames.task_cells:
            base = max(base, 1)  # No pointer may be NULL.
        self.first_frame = base + frames.task_cells
        out.end = base + (self.count + self.main_takes_turns) * self.stride

    def write_spawn(self, start: Label, arguments: dict[Location, Operand]) -> None:
        """The arguments of a function's only task are not switched, and go straight to their registers."""
        own = {location: value for location, value in arguments.items() if location not in self.slots}
        self.out.move_all(own)  # `main` has no value in any of them.
        self._borrow_sp()
        self._push([start, *map(arguments.get, self.slots[1:])], self.stride, self.frame)
        self.out.lines[-1] = attrs.evolve(self.out.lines[-1], also_reads=mask_of(*own))  # Or they would seem dead.
        self._restore_sp()

    def write_entry(self, function: Function) -> None:
        if own := self.on_entry.get(function):
            self._borrow_sp()
            self._push([slot if slot in own else None for slot in self.slots], 0, self.frame)
            self._restore_sp()

    def write_pause(self) -> None:
        self.out.add(Line("jal", (self.switch,), self.out.span, self.reserved))

    def write_switch(self, span: Span | None) -> list[Label]:
        out, switch, start = self.out, self.switch, self.round
        resume, tick = Label("resume"), Label(lines=[Line("yield", span=span)])
        first_top = self.first_frame + len(self.slots)
        last_top = float(first_top + (self.count - 1) * self.stride)
        out.span, out.lines = span, self.hand_over.lines
        self._borrow_sp()
        out.lines = switch.lines
        self._borrow_sp()
        self._push(self.pushed, self.stride + len(self.slots), SP)
        switch.condition, switch.taken = Condition("le", (SP, last_top), "gt"), resume
        if self.main_takes_turns:  # Its frame is the last, but its turn is the first.
            is_past_main = Condition("gt", (SP, last_top + self.stride), "le")
            switch.next, tick.next = Label(condition=is_past_main, taken=start, next=tick), resume
            wrapping = [switch.next, tick]
        else:
            switch.next, tick.next, wrapping = tick, start, [tick]
        out.lines, start.next = start.lines, resume
        out.move(SP, float(first_top))
        out.lines, resume.next = resume.lines, Return(RA, self.reserved | mask_of(*self.slots))
        for location in reversed(self.slots):
            out.write("pop", location)
        out.move(self.frame, SP)
        self._restore_sp()
        labels = [*[self.hand_over] * (not self.main_takes_turns), switch, *wrapping, start, resume]
        for label in labels:
            label.span, label.depth = span, 1
        return labels

    def _borrow_sp(self) -> None:
        if self.parked:
            self.out.move(self.parked, SP)

    def _restore_sp(self) -> None:
        if self.parked:
            self.out.move(SP, self.parked)

    def _push(self, values: Sequence[Operand | None], distance: int, target: Register) -> None:
        """Fill the frame's slots, and leave `target` at a distance from the first."""
        position = 0 if self.frame == SP else None
        """Of `sp` in the frame, if that is known."""

        def seek(register: Register, slot: int) -> None:
            offset = slot - position if self.frame == SP and position is not None else slot
            if position == slot and register == SP:
                return
            if offset:
                self.out.write("add", register, self.frame, float(offset))
            else:
                self.out.move(register, self.frame)

        for slot, value in enumerate(values):
            if value is not None:
                (held,) = self.out.fetch(value)
                if held != value and self.out.in_machine:  # There a load moves `sp`.
                    position = None
                seek(SP, slot)
                self.out.write("push", held)
                position = slot + 1
        seek(target, distance)


def _find_entry_slots(graph: Interference, allocation: Allocation, nodes: list[Node]) -> dict[Function, list[Location]]:
    """The places that hold only parameters and links, by function, if they spare more steps than they cost lines."""
    owners = {
        node: function
        for function in graph.tasks.pausing
        for node in (*function.entry.parameters, graph.link(function))
    }
    mixed = {allocation.locations[node] for node in nodes if node not in owners}
    slots: dict[Function, list[Location]] = {}
    for node in nodes:
        if allocation.locations[node] not in mixed:
            slots.setdefault(owners[node], []).append(allocation.locations[node])
    spared = len({location for each in slots.values() for location in each})
    added = sum(len(each) + _LINES_TO_SEEK for each in slots.values()) - spared
    return slots if spared > added else {}


def _find_steady_nodes(graph: Interference, allocation: Allocation, switched: list[Node]) -> set[Node]:
    """Those that are always what the spawn put into their slot: a task's parameters, passed on in the same place."""
    calls, locations = graph.calls, allocation.locations
    steady: set[Node] = set()
    for function in reversed(calls.bottom_up()):
        for index, parameter in enumerate(function.entry.parameters, start=1):
            passed = [call.args[index] for _, call in calls.sites[function]]
            if parameter in switched and (
                function.tasks or all(arg in steady and locations[arg] == locations[parameter] for arg in passed)
            ):
                steady.add(parameter)
    return steady
