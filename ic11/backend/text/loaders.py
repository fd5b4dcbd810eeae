"""Writes the loaders, and the lines with which the main program checks that they have run.

    | db.memory | stamp | image | ... | cell 511: where the stamp is |

The stamp holds a digest of the data, plus the number of parts that have run. Each part goes on only from the stamp of
the part before it, so the last stamp vouches for all of them. Loaders of other data overwrite cell 511 even if they lie
elsewhere, and a program that fills the stack from below meets the stamp before the image: none of ours begins above it.
"""

import functools
from typing import NamedTuple

from ic11.backend.context import LATEST_START
from ic11.backend.text.numerals import compute_number, spell_number
from ic11.diagnostics import CompileError
from ic11.ir.nodes import Program
from ic11.options import Host, Options
from ic11_emulator.game.editor import measure
from ic11_emulator.game.limits import STACK_SIZE
from ic11_emulator.program.script import LOADER_HEADING

LOCATOR = STACK_SIZE - 1
_DIGEST_BYTES = 5


def first_cell_of_image(program: Program) -> int:
    return max(program.reserved_cells, LATEST_START) + 1


class Loaders(NamedTuple):
    texts: tuple[str, ...]
    stamp: int
    """That which the last leaves."""


def write_loaders(program: Program, options: Options) -> Loaders:
    writer = _Writer(first_cell_of_image(program) - 1, program.host)
    return writer.write(program.image, options.max_lines, options.max_bytes)


def check_of_stamp(stamp: int, register: str, program: Program) -> list[str]:
    """Like a fresh chip, these lines leave `sp` at 0."""
    return _require([stamp], register, program.host, "the loaders") + ["move sp 0"] * (program.host == "device")


def _require(stamps: list[int], register: str, host: Host, missing: str) -> list[str]:
    """Without one of the stamps a line faults on every tick, which lights the host's error lamp."""
    advice = f"# run {missing} first"
    if host == "device":  # On a fresh chip it is the second `pop` that faults.
        reading = [f"move sp {LOCATOR + 1}", "pop sp", f"pop {register} {advice}"]
    else:
        reading = [f"get {register} db {LOCATOR}", f"get {register} db {register}"]
    tests = [f"breq {register} {stamp} {len(stamps) + 1 - index}" for index, stamp in enumerate(stamps)]
    return [*reading, *tests, f"poke -1 0 {advice}"]


class _Writer(NamedTuple):
    stamp_cell: int
    host: Host

    @functools.lru_cache(maxsize=4)  # noqa: B019 (every attempt of a search asks for the same)
    def write(self, image: tuple[float | None, ...], most_lines: int, most_bytes: int) -> Loaders:
        widest = self.frame([], 99, 99, 256**_DIGEST_BYTES * STACK_SIZE, LOCATOR)
        parts: list[list[list[str]]] = [[]]
        for lines in (_push(number or 0.0) for number in image):
            size = measure("\n".join([*widest, *(line for each in parts[-1] for line in each), *lines]))
            if size.lines > most_lines or size.bytes > most_bytes:
                if not parts[-1]:
                    raise CompileError.at(None, f"a loader does not fit in {most_lines} lines and {most_bytes} bytes")
                parts.append([])
            parts[-1].append(lines)
        import hashlib  # It loads OpenSSL, and few programs have loaders.

        # A cell that the program fills is other data than a 0: it keeps what the last program put there.
        digest = hashlib.sha256(repr((self, image, parts)).encode()).digest()[:_DIGEST_BYTES]
        base, cell, texts = int.from_bytes(digest) * STACK_SIZE, self.stamp_cell + 1, []
        for number, part in enumerate(parts, start=1):
            lines = self.frame([line for each in part for line in each], number, len(parts), base + number, cell)
            texts.append("".join(f"{line}\n" for line in lines))
            cell += len(part)
        return Loaders(tuple(texts), base + len(parts))

    def frame(self, pushes: list[str], number: int, count: int, stamp: int, cell: int) -> list[str]:
        """A machine's `Setting` is its set point, so there the name of a screw shows the progress."""
        if number == 1:
            opening = [f"poke {self.stamp_cell} 0", f"poke {LOCATOR} {self.stamp_cell + (self.host == 'device')}"]
        else:
            opening = _require([stamp - 1, stamp], "r0", self.host, f"loader {number - 1}")
        signal = f"alias loaded{number} d0" if self.host == "device" else f"s db Setting {number}"
        closing = [f"poke {self.stamp_cell} {stamp}", signal]
        return [f"{LOADER_HEADING} {number} of {count}", *opening, f"move sp {cell}", *pushes, *closing]


def _push(number: float) -> list[str]:
    if (spelling := spell_number(number)) is not None:
        return [f"push {spelling}"]
    steps = compute_number("r0", number)
    words = [[word if isinstance(word, str) else str(spell_number(word)) for word in step] for step in steps]
    return [*map(" ".join, words), "push r0"]
