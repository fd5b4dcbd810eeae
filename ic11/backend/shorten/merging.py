"""Tail merging: blocks that end with the same lines and go to the same place share one copy of those lines.

A run executes the same lines in the same order as before, so this holds across functions too.
"""

from collections import defaultdict
from collections.abc import Hashable

import attrs

from ic11.backend.machine.code import Code, Label
from ic11.backend.shorten.jumps import thread_labels
from ic11.ir.passes import PassContext, Switch, define_pass


@define_pass(Switch.JUMPS)
def merge_tails(code: Code, context: PassContext) -> None:
    while _merge_alike(code):
        thread_labels.rewrite(code, context)


def _merge_alike(code: Code) -> bool:
    alike: dict[Hashable, list[Label]] = defaultdict(list)
    for label in code.labels:
        if label.lines:
            alike[label.lines[-1], _exit_of(label)].append(label)
        elif label.condition:
            alike[None, _exit_of(label)].append(label)
    groups = [labels for labels in alike.values() if len(labels) > 1]
    for labels in groups:
        _share(code, labels)
    return bool(groups)


def _exit_of(label: Label) -> Hashable:
    condition = label.condition
    if condition and condition.opposite and condition.opposite < condition.name:
        return condition.reversed(), label.next, label.taken
    return condition, label.taken, label.next


def _share(code: Code, labels: list[Label]) -> None:
    length = 0
    while all(len(label.lines) > length and label.lines[~length] == labels[0].lines[~length] for label in labels):
        length += 1
    model = max(labels, key=lambda label: label.depth)
    condition = model.condition
    if condition and not all(label.condition and label.condition.opposite for label in labels):
        model = next(label for label in labels if label.condition and not label.condition.opposite)
    shared = attrs.evolve(model, name="", is_pinned=False, lines=model.lines[len(model.lines) - length :])
    code.labels.insert(code.labels.index(labels[-1]) + 1, shared)
    for label in labels:
        del label.lines[len(label.lines) - length :]
        label.condition, label.taken, label.next = None, None, shared
