"""Tries the compiler's optimiser and plain tidying on a script, and keeps the shortest result that is validated."""

import contextlib
import re
from typing import NamedTuple

import attrs

from ic11.backend.text.names import is_built_in
from ic11.diagnostics import CompileError, Diagnostic, InternalError, Note, Source
from ic11.ir.nodes import HOUSING
from ic11.ir.passes import blaming
from ic11.minify.tidying import tidy, without_comments
from ic11.optimize.context import Context
from ic11.optimize.pipeline import prepare
from ic11.options import Options
from ic11.scripts.examination import Examination
from ic11.scripts.lifting import INHERITANCE, lift
from ic11.scripts.meanings import Lost, Number, Socket
from ic11.scripts.saved import count_instructions, line_span
from ic11.scripts.tracing import Trace, trace_script, warn_of_broken_lines
from ic11.search import Progress, find_shortest
from ic11.validation.check import Effort
from ic11.validation.equivalence import compare_sides
from ic11.validation.sides import side_of_script
from ic11_emulator.game.editor import measure
from ic11_emulator.game.limits import MACHINE_PIN_COUNT, MAX_COLUMNS
from ic11_emulator.game.tables import HostKind

_EFFORT = Effort(worlds=24, steps=4000, effects=150)
_REGISTER = re.compile(r"(?<!\S)(d?)(r\d+|ra)(?=\s|:|$)")


class Minified(NamedTuple):
    text: str
    warnings: list[Diagnostic]
    """Of lines that fault, and why it is no shorter."""


def minify(source: Source, host: HostKind, options: Options, progress: Progress | None = None) -> Minified:
    """`source` is as it would be pasted, and loads. Raises `CompileError` if the game would cut the result."""
    candidates, warnings = [without_comments(source.text)], []
    try:
        trace = trace_script(source, host, is_new_chip=False)
    except Lost as lost:
        note = Note("only its comments were taken out")
        message = f"this script cannot be followed, because {lost.reason}"
        warnings.append(Diagnostic("warning", message, line_span(source, lost.line), (note,)))
    else:
        warnings += warn_of_broken_lines(trace)
        optimized = _optimize(trace, options, progress)
        candidates += filter(None, [tidy(trace), optimized and _tidied(optimized, host)])
    old = side_of_script(source, host)
    for text in sorted(map("\n".join, candidates), key=lambda each: _rank(each, options)):
        new = side_of_script(Source("<output>", text), host)
        difference = compare_sides(old, new, _EFFORT, reads="the same", leftovers="all").difference
        if difference is None and _rank(text, options)[0]:
            size = measure(text)
            needs = f"{size.lines} lines, {size.bytes} bytes and {size.longest} columns"
            limits = f"{options.max_lines}, {options.max_bytes} and {MAX_COLUMNS}"
            refusal = Diagnostic("error", f"at its shortest the script needs {needs}, and the limits are {limits}")
            raise CompileError([*warnings, refusal])
        if difference is None:
            return Minified(f"{text}\n" if text else "", warnings)
        message = f"a shorter script was dropped, because it {difference.new.deed} where this {difference.old.deed}"
        warnings.append(Diagnostic("warning", message, difference.old.span))
    raise InternalError("minify", "the script differs from itself without its comments")


def _rank(text: str, options: Options) -> tuple[bool, int, int, int]:
    size = measure(text)
    fits = size.lines <= options.max_lines and size.bytes <= options.max_bytes and size.longest <= MAX_COLUMNS
    return not fits, count_instructions(text), size.lines, size.bytes


def _optimize(trace: Trace, options: Options, progress: Progress | None) -> list[str] | None:
    """None if the result needs the stack, which is the script's, or registers or names that the script has taken."""
    screws = {step.line: step.alias.name for step in trace.main.steps if step.alias and step.alias.device != "db"}
    if any(map(is_built_in, screws.values())):
        return None
    with blaming("lifting"):
        lifted = lift(trace, verbatim={*screws, *Examination(lift(trace).program).hazards()})
    host = lifted.program.host if options.host or _needs_housing(trace) else "device"
    context = Context(attrs.evolve(lifted.program, keeps_faults=True, host=host), options=options)
    try:
        with blaming("the optimiser"):
            prepare(context)
            lines = find_shortest(context.program, options, progress).best.output.text.lines
    except CompileError:
        return None
    return _with_inherited_registers(lines, lifted.inherited) if lifted.inherited else lines


def _needs_housing(trace: Trace) -> bool:
    """Any other script may be meant for a machine, where `get db` faults."""
    for step in trace.main.steps:
        for socket in (each for each in step.operands if isinstance(each, Socket)):
            is_far = (
                socket.port.kind == "pin"
                and isinstance(pin := socket.selector, Number)
                and pin.value >= MACHINE_PIN_COUNT
            )
            if is_far or (socket.port == HOUSING and step.mnemonic in ("get", "put", "clr")):
                return True
    return False


def _tidied(lines: list[str], host: HostKind) -> list[str]:
    """Without the comment that names the inherited registers, if the lines can be numbered anew."""
    with contextlib.suppress(Lost):
        if any(line.startswith(INHERITANCE) for line in lines):
            return tidy(trace_script(Source("<output>", "\n".join(lines)), host, is_new_chip=False)) or lines
    return lines


def _with_inherited_registers(lines: list[str], inherited: list[int]) -> list[str] | None:
    """Registers are all alike unless one is reached by its number, so they may change names."""
    chosen = next(line for line in lines if line.startswith(INHERITANCE)).removeprefix(INHERITANCE).split()
    names = dict(zip(chosen, (f"r{number}" for number in inherited), strict=True))
    if any(re.search(r"\brr+\d", line) for line in lines) or not all(re.fullmatch(r"r\d+", each) for each in chosen):
        return None
    displaced = [name for name in names.values() if name not in names]
    names.update(zip(displaced, (name for name in chosen if name not in names.values()), strict=False))
    return [_REGISTER.sub(lambda match: match[1] + names.get(match[2], match[2]), line) for line in lines]
