"""Says where in the finished text the tasks start and switch."""

from ic11.backend.machine.code import GENERAL
from ic11.backend.machine.switching import Ring
from ic11.backend.text.emission import Text
from ic11.backend.text.linear import Listing
from ic11.compilation import Schedule, TaskKind
from ic11.ir.nodes import Program


def find_schedule(ring: Ring | None, listing: Listing, text: Text, program: Program) -> Schedule | None:
    """None without tasks, and if none of them ever pauses."""
    numbers = text.numbers
    switch = [index for index, line in enumerate(listing.lines) if ring and line is ring.switch]
    if not (ring and switch):
        return None
    kinds = [TaskKind("main", 1, 0, program.entry.span, {})] * ring.main_takes_turns
    for start, label in ring.starts.items():
        arguments = {
            str(location): range(int(fact.low), int(fact.high) + 1)
            for location, fact in ring.arguments[start].items()
            if location in GENERAL and fact.is_integer
        }
        kinds.append(TaskKind(start.name, start.tasks, numbers[listing.positions[label]], start.span, arguments))
    shared = frozenset(str(register) for register in GENERAL if register.bit & ring.shared_registers)
    return Schedule(tuple(kinds), numbers[switch[0]], str(ring.frame), ring.first_frame, shared)
