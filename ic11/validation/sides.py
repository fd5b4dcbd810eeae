"""A text that is to be compared with another."""

from collections.abc import Sequence
from typing import NamedTuple

from ic11.compilation import Compilation
from ic11.diagnostics import Source, Span
from ic11.ir.passes import blaming
from ic11.scripts.examination import Examination
from ic11.scripts.lifting import lift
from ic11.scripts.meanings import Lost
from ic11.scripts.saved import line_span
from ic11.scripts.tracing import trace_script
from ic11.validation.thresholds import Thresholds, find_thresholds
from ic11_emulator.game.limits import STACK_SIZE
from ic11_emulator.game.tables import HostKind
from ic11_emulator.program import literals
from ic11_emulator.program.loader import Statement, load


class Side(NamedTuple):
    text: str
    host: HostKind
    spans: Sequence[Span | None]
    """Where each line comes from."""
    thresholds: Thresholds
    saving_lines: frozenset[int]
    """Those that push a return address, which is no part of what the stack holds for others."""
    public_cells: int = STACK_SIZE
    loaders: Sequence[str] = ()


@blaming("lifting")
def side_of_script(source: Source, host: HostKind) -> Side:
    statements = load(source.text).statements
    spans = [line_span(source, line) for line in range(len(statements))]
    try:
        trace = trace_script(source, host, is_new_chip=True)
    except Lost:
        numbers = (literals.decimal(word) for each in statements for word in each.operands)
        saves = (line for line, each in enumerate(statements) if each == Statement("push", ("ra",)))
        return Side(source.text, host, spans, {None: sorted(set(filter(None, numbers)))}, frozenset(saves))
    return Side(
        source.text, host, spans, find_thresholds(Examination(lift(trace).program).promoted), trace.saving_lines
    )


def side_of_compilation(compilation: Compilation) -> Side:
    side = side_of_script(Source("<output>", compilation.text), compilation.host)
    spans = [origin.span for origin in compilation.origins]
    return side._replace(spans=spans, public_cells=compilation.memory_cells, loaders=compilation.loaders)
