"""Carries a script's comments, and the labels that say something, over to the C that their lines become."""

import math
import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Collection, Iterable
from typing import NamedTuple

from ic11.scripts.tracing import Trace

HEADING = -1
"""In place of a line, it takes the comments with which the script begins."""
_PLAIN_LABEL = re.compile(r"(?i)(start|begin|main|loop|end|skip|next|else|if|cont|continue|done|top|l|_|\d)+")


class Remark(NamedTuple):
    text: str
    is_beside: bool
    """It stood after the code of the very line that takes it."""


class Remarks:
    """Each goes to the first line, from its own on, that becomes something in the C."""

    def __init__(self, trace: Trace, owners: Iterable[int], used_labels: Collection[str]) -> None:
        lines = sorted(set(owners))
        labels = {line: name for name, line in trace.program.labels.items() if name not in used_labels}
        self._waiting: dict[float, list[Remark]] = defaultdict(list)
        is_heading = True
        for line, text in enumerate(trace.source.text.split("\n")):
            code, _, comment = text.partition("#")
            owner = next(iter(lines[bisect_left(lines, line) :]), math.inf)
            is_heading = is_heading and not code.strip() and bool(comment or not self._waiting)
            owner = HEADING if is_heading else owner
            if line in labels and not _PLAIN_LABEL.fullmatch(labels[line]) and _heads(trace, line, owner):
                self._waiting[owner].append(Remark(_as_comment(labels[line]), False))
            if comment.strip("# "):
                self._waiting[owner].append(
                    Remark(_as_comment(comment.strip("# ")), owner == line and bool(code.strip()))
                )

    def take(self, lines: Iterable[float]) -> list[Remark]:
        return [remark for line in sorted(lines) for remark in self._waiting.pop(line, ())]

    def take_the_rest(self) -> list[Remark]:
        return self.take(list(self._waiting))


def _heads(trace: Trace, label: int, owner: float) -> bool:
    """A label before a bare jump says nothing of whatever line comes next."""
    return owner < math.inf and not any(each.mnemonic for each in trace.program.statements[label : int(owner)])


def _as_comment(text: str) -> str:
    """A backslash at the end would swallow the next line."""
    text = "".join(each if each.isprintable() else " " for each in text)
    return f"// {text}" + " ." * text.rstrip().endswith("\\")
