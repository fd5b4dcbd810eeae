"""Which registers may be read before they are written again.

The answer covers a function up to its return. A caller's registers do not show: the allocator keeps a function
from writing those at all.
"""

from ic11.backend.machine.code import Code, Label, Return, Target


class Liveness:
    def __init__(self, code: Code) -> None:
        self._arrays = code.array_registers
        self.at_start = dict.fromkeys((*code.labels, code.stop), 0)
        changed = True
        while changed:
            changed = False
            for label in reversed(code.labels):
                mask = self.by_line(label)[0]
                changed |= mask != self.at_start[label]
                self.at_start[label] = mask

    def at(self, target: Target | None) -> int:
        if isinstance(target, Return):
            return target.results | target.link.bit | self._arrays
        return (self.at_start[target] if target else 0) | self._arrays

    def by_line(self, label: Label) -> list[int]:
        """What is live before each line, and then before the block's exit."""
        masks = [self.at(label.taken) | self.at(label.next) | (label.condition.reads if label.condition else 0)]
        for line in reversed(label.lines):
            masks.append(masks[-1] & ~line.writes | line.reads | self._arrays)
        return masks[::-1]
