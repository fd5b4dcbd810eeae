"""Writes `yield` as part of a jump: going to line `-n` ends the tick and goes on at line `n`."""

from collections import Counter

import attrs

from ic11.backend.machine.code import Label, Packed
from ic11.backend.text.linear import Listing
from ic11_emulator.game.tables import INSTRUCTIONS


def fuse_yields(listing: Listing) -> Listing:
    fuser = _Fuser(listing)
    for index, line in enumerate(listing.lines[:-1]):
        if line.mnemonic == "yield":
            fuser.fuse(index)

    def moved(index: int) -> int:
        return index - sum(other < index for other in fuser.dropped)

    kept = [line for index, line in enumerate(fuser.lines) if index not in fuser.dropped]
    positions = {label: moved(index) for label, index in listing.positions.items()}
    return Listing(kept, positions, set(map(moved, fuser.pausing)))


class _Fuser:
    """Lines keep their old numbers until the end, so a jump to a dropped line means the line after it."""

    def __init__(self, listing: Listing) -> None:
        self.lines, self.positions = list(listing.lines), listing.positions
        self.jumps: dict[int, Label] = {}
        """The jumps and branches that could still take on a pause."""
        self.entrances: Counter[int] = Counter()
        self.pausing: set[int] = set()
        self.dropped: set[int] = set()
        for index, line in enumerate(self.lines):
            for kind, operand in zip(line.kinds, line.operands, strict=True):
                if isinstance(operand, Packed):
                    self.entrances.update(self.positions[label] for label in operand.labels)
                elif isinstance(operand, Label):
                    self.entrances[self.positions[operand]] += 1
                    is_inside = self.positions[operand] < len(self.lines)
                    if kind == "target" and is_inside and not INSTRUCTIONS[line.mnemonic].link:
                        self.jumps[index] = operand

    def fuse(self, index: int) -> None:
        sources = [source for source, label in self.jumps.items() if self.positions[label] == index]
        is_only_jumped_to = (
            index > 0 and self.lines[index - 1].mnemonic == "j" and len(sources) == self.entrances[index]
        )
        after = index + 1
        onward = self.jumps.get(after) if self.lines[after].mnemonic == "j" and not self.entrances[after] else None
        if onward and is_only_jumped_to and after not in sources:  # `beq a b L; ...; L: yield; j M` is `beq a b -M`.
            for source in sources:
                line = self.lines[source]
                self.lines[source] = attrs.evolve(line, operands=(*line.operands[:-1], onward))
            self.absorb(index, sources)
            self.dropped.add(after)
            del self.jumps[after]
        elif onward:
            self.absorb(index, [after])
        elif is_only_jumped_to:
            self.absorb(index, sources)

    def absorb(self, index: int, jumps: list[int]) -> None:
        self.dropped.add(index)
        self.pausing.update(jumps)
        for jump in jumps:
            del self.jumps[jump]
