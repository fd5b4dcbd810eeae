"""Opens each `asm` into its lines, once nothing can come between them any more.

A label or a `define` that no other block mentions is private, and each copy of the block gets a name of its own for
it. The other names of a block hold for the whole program, and the compiler's own must keep out of their way.
"""

import itertools

import attrs

from ic11.backend.machine.code import Line
from ic11.backend.text.linear import Listing
from ic11.backend.text.names import Namer
from ic11.diagnostics import CompileError
from ic11.ir import assembly
from ic11.ir.nodes import Program


def open_blocks(listing: Listing, program: Program) -> Listing:
    blocks = [line.block for line in listing.lines if line.block]
    if not blocks:
        return listing
    opener = _Opener(blocks, program)
    opened = [opener.open(line) if line.block else [line] for line in listing.lines]
    starts = list(itertools.accumulate(map(len, opened), initial=0))
    return Listing(
        [line for lines in opened for line in lines],
        {label: starts[position] for label, position in listing.positions.items()},
        {starts[position] for position in listing.pausing},
        frozenset(opener.names),
    )


class _Opener:
    def __init__(self, blocks: list[list[str]], program: Program) -> None:
        self.shared = {name for block in blocks for name in assembly.mentions(block) - {*assembly.definitions(block)}}
        self.namer = Namer({*self.shared, *program.pin_names.values(), *(each.name for each in program.settings)})
        statements = [assembly.parse_line(line) for block in blocks for line in block]
        self.names = {word for each in statements if not each.definition for kind, word in each.pairs if kind == "name"}
        """Those that the opened blocks give: first the aliases, which may be given any number of times."""
        self.defined: dict[str, str] = {}

    def open(self, line: Line) -> list[Line]:
        private = {name: self.namer.claim(name) for name in assembly.definitions(line.block) if name not in self.shared}
        texts = [self.define_once(assembly.rename(text, private), line) for text in line.block]
        return [attrs.evolve(line, text=text) for text in texts]

    def define_once(self, text: str, line: Line) -> str:
        statement = assembly.parse_line(text)
        if (name := statement.definition) is None:
            return text
        if name not in self.defined:
            self.defined[name] = text
            self.names.add(name)
            return text
        if not statement.label and self.defined[name] == text:
            return f"# {name}"  # A relative branch may count this line.
        raise CompileError.at(
            line.span,
            f"'{name}' would be defined twice, and another 'asm' uses it",
            "a function or a loop may be copied; put the definition and its uses in one 'asm'",
        )
