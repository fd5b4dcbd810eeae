"""Lays lines of C out among the comments that belong to them."""

from collections.abc import Iterable

from ic11.decompiler.remarks import Remark, Remarks
from ic11.decompiler.spelling import SEAM

_INDENT = "    "
_WIDEST = 110


class Page:
    """Lines of C, each with the lines of the script that it comes from."""

    def __init__(self, remarks: Remarks) -> None:
        self.remarks = remarks
        self.lines: list[tuple[str, set[int]]] = []

    @property
    def text(self) -> str:
        return "".join(f"{text}\n" for text, _ in self.lines).strip("\n") + "\n"

    def add(self, depth: int, code: str, origins: Iterable[int] = ()) -> None:
        origins, margin = set(origins), _INDENT * depth
        above = self.remarks.take(origins)
        first, *pieces = code.split(SEAM)
        rows = [margin + first]
        for piece in pieces:
            if len(rows[-1] + piece) < _WIDEST:
                rows[-1] += f" {piece}"
            else:
                rows.append(margin + 2 * _INDENT + piece)
        if above and above[-1].is_beside and len(rows[-1] + above[-1].text) < _WIDEST:
            rows[-1] += f"  {above.pop().text}"
        if above and self.lines and not self.lines[-1][0].partition("  //")[0].endswith(("{", ":")):
            self.separate()
        self.lines += [*((margin + remark.text, set()) for remark in above), *((row, origins) for row in rows)]

    def add_alone(self, remarks: list[Remark]) -> None:
        self.separate()
        self.lines += [(remark.text, set()) for remark in remarks]
        self.separate()

    def separate(self) -> None:
        self.lines += [("", set())] * bool(self.lines and self.lines[-1][0])
