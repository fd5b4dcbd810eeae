"""Orders the blocks so that as many as possible fall into a block that they would otherwise jump to.

Each block can fall into one other and be fallen into by one, and no chain of them may close into a ring. Every link
saves a line, so this looks for a largest matching: greedily first, hottest links first, and then by augmenting
paths. A comparison that may meet NaN cannot be reversed, so it can only fall to the side on which it fails.
"""

from ic11.backend.machine.code import Code, Label

_PATIENCE = 200
"""How many relinkings one block may try, which keeps the time linear."""


def order_labels(code: Code, pauses_in_jumps: bool) -> list[list[Label]]:
    """Orders that are worth measuring. Each starts with an empty block that jumps to the entry, and ends at `stop`."""
    start = Label(next=code.entry)
    can_stop = any(code.stop in label.successors for label in code.labels)
    return [
        _Chains(code, start, pauses_in_jumps, keep_ends_apart).order()
        for keep_ends_apart in ((True, False) if can_stop else (True,))
    ]


def callee_at_end(label: Label) -> Label | None:
    """`jal F; j T` may be written `move ra T`, if F comes next."""
    if label.condition is None and isinstance(label.next, Label) and label.lines and label.lines[-1].mnemonic == "jal":
        callee = label.lines[-1].operands[0]
        return callee if isinstance(callee, Label) else None
    return None


def _options(label: Label, pauses_in_jumps: bool) -> list[Label]:
    if label.is_pinned and not label.lines and label.condition is None:
        return []
    targets = [label.taken, label.next] if label.condition and label.condition.opposite else [label.next]
    options = [target for target in targets if isinstance(target, Label)]
    if pauses_in_jumps:  # A jump that does the work of a `yield` costs nothing, and a branch can do both.
        if _ends_in_yield(label):
            return []
        if isinstance(taken := label.taken, Label) and len(options) == 2:
            options = [each for each in options if len(each.lines) > 1 or not _ends_in_yield(each)] or [taken]
    options += filter(None, [callee_at_end(label)])
    return [option for option in options if option is not label and not option.is_pinned]


def _ends_in_yield(label: Label) -> bool:
    return label.condition is None and bool(label.lines) and label.lines[-1].mnemonic == "yield"


class _Chains:
    def __init__(self, code: Code, start: Label, pauses_in_jumps: bool, keep_ends_apart: bool) -> None:
        self.start, self.stop = start, code.stop
        self.labels = [start, *code.labels, code.stop]
        self.options = {label: _options(label, pauses_in_jumps) for label in self.labels}
        self.after: dict[Label, Label] = {}
        self.before: dict[Label, Label] = {}
        self.patience = 0
        if keep_ends_apart:  # Other chains must fit between the first and the last.
            self.link(self.stop, start)
        self.match_greedily()
        for label in self.labels:
            if label not in self.after:
                self.patience = _PATIENCE
                self.augment(label, set())
        if keep_ends_apart:
            self.unlink(self.stop)

    def link(self, label: Label, follower: Label) -> None:
        self.after[label], self.before[follower] = follower, label

    def unlink(self, label: Label) -> Label:
        follower = self.after.pop(label)
        del self.before[follower]
        return follower

    def chain_from(self, label: Label) -> list[Label]:
        chain = [label]
        while chain[-1] in self.after:
            chain.append(self.after[chain[-1]])
        return chain

    def match_greedily(self) -> None:
        position = {label: index for index, label in enumerate(self.labels)}

        def priority(pair: tuple[Label, Label]) -> tuple[bool, bool, int, int, int]:
            label, follower = pair
            distance = position[follower] - position[label]
            return (
                follower not in label.targets,
                distance < 0,
                -min(label.depth, follower.depth),
                len(self.options[label]),
                abs(distance),
            )

        head_of, tail_of = {label: label for label in self.labels}, {label: label for label in self.labels}
        for label, follower in self.after.items():
            head_of[follower], tail_of[label] = label, follower
        pairs = [(label, follower) for label in self.labels for follower in self.options[label]]
        for label, follower in sorted(pairs, key=priority):
            if label not in self.after and follower not in self.before and head_of[label] is not follower:
                self.link(label, follower)
                head, tail = head_of[label], tail_of[follower]
                head_of[tail], tail_of[head] = head, tail

    def augment(self, label: Label, claimed: set[Label]) -> bool:
        """Find a block a follower, finding others for those that lose theirs. Failure changes nothing."""
        for follower in self.options[label]:
            if follower in claimed or self.patience <= 0:
                continue
            self.patience -= 1
            rival = self.before.get(follower)
            if rival:
                self.unlink(rival)
            ring = self.chain_from(follower)
            self.link(label, follower)
            if ring[-1] is not label:
                if rival is None or self.augment(rival, claimed | {follower}):
                    return True
            elif rival is None and self.break_ring(ring[:-1], claimed | {follower}):
                return True
            self.unlink(label)
            if rival:
                self.link(rival, follower)
        return False

    def break_ring(self, ring: list[Label], claimed: set[Label]) -> bool:
        for label in ring:
            if len(self.options[label]) > 1 and self.after[label] not in claimed:
                follower = self.unlink(label)
                if self.augment(label, claimed | {follower}):
                    return True
                self.link(label, follower)
        return False

    def order(self) -> list[Label]:
        chains = [self.chain_from(label) for label in self.labels if label not in self.before]
        chains.sort(key=lambda chain: (chain[0] is not self.start, self.stop in chain))
        return [label for chain in chains for label in chain if label is not self.stop] + [self.stop]
