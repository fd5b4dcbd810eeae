"""Finds the function in which the chip starts, and lowers everything that it can reach."""

import copy

from ic11.diagnostics import CompileError, Log, Note, Span, suggest
from ic11.ir import nodes as ir
from ic11.lower.assembly import check_blocks, share_stack
from ic11.lower.handles import TAGGED_SHAPES
from ic11.lower.marks import UNWATCHED, Watch, mark_statics
from ic11.lower.spawns import settle_tasks
from ic11.lower.statements import lower_function
from ic11.lower.symbols import Symbols
from ic11.lower.warnings import warn_of_endless_loops, warn_of_flow
from ic11.options import Options
from ic11.semantics import typed
from ic11.semantics.devices.instances import Copies
from ic11.semantics.devices.survey import Wiring
from ic11.semantics.types import CHAR, INT, VOID, Pointer, Signature
from ic11_emulator.game.limits import STACK_SIZE


def find_entry(source: typed.Program, name: str, start: Span | None) -> typed.Function:
    """The named function, after what the program must do first. `start` is the place for an error about the whole."""
    entry = source.externals.get(name)
    if not isinstance(entry, typed.Function) or entry.defined_in is None:
        alike = [function for function in source.functions if suggest(name, [function.name])]
        notes = [Note(f"is '{function.name}' meant to be it?", function.span) for function in alike[:1]]
        advice = f"the chip starts in 'void {name}(void) {{...}}'"
        raise CompileError.at(start, f"the program has no function '{name}'", *notes, advice)
    if entry.parameters and name != "main":  # Those of `main` are `argc` and `argv`, or the checker has refused them.
        raise CompileError.at(entry.span, f"the chip cannot start in '{name}', which has parameters")
    is_plain = entry.first_use is None and (source.has_spawns or not entry.parameters)
    first = _without_parameters(entry) if is_plain else _starter(entry)
    first.body = [*source.prologue, *first.body]
    return first


def _without_parameters(main: typed.Function) -> typed.Function:
    """A copy in which they are variables. Only the entry itself may start tasks."""
    first = copy.copy(main)
    given = zip(main.parameters, _arguments_of(main), strict=True)
    first.parameters = []
    first.body = [*(typed.Declare(main.span, parameter, [(0, value)]) for parameter, value in given), *main.body]
    return first


def _arguments_of(main: typed.Function) -> list[typed.Expression]:
    """There are none, so `argc` is 0 and `argv` holds only its final null pointer."""
    if not main.parameters:
        return []
    span = main.span
    argv = typed.Variable("argv", Pointer(CHAR), span, is_static=False)
    literal = typed.CompoundLiteral(span, argv.type, argv, [])
    return [typed.Constant(span, INT, 0.0), typed.AddressOf(span, Pointer(argv.type), literal)]


def _starter(main: typed.Function) -> typed.Function:
    """The entry for a `main` that must be a function like any other: one that is called, or has parameters."""
    span = main.span
    callee = typed.AddressOf(span, Pointer(main.type), typed.FunctionUse(span, main.type, main))
    starter = typed.Function("start", Signature(VOID, ()), span)
    starter.body = [typed.Evaluate(span, typed.Call(span, main.type.result, callee, _arguments_of(main)))]
    return starter


def lower_program(
    source: typed.Program, copies: Copies, wiring: Wiring, options: Options, log: Log, watch: Watch
) -> ir.Program:
    if any(variable.type.holds_handle for variable in watch.variables):  # Its value must say what kind of device it is.
        copies = copies._replace(ambiguous=TAGGED_SHAPES)
    program = ir.Program(
        host=wiring.host,
        reserved_cells=options.reserve if wiring.names_own_memory else 0,
        host_prefab=wiring.host_prefab,
        pin_prefabs=wiring.pin_prefabs,
        pin_names=wiring.pin_names,
        hash_texts=source.hash_texts,
        fast_math=options.fast_math,
    )
    symbols = Symbols(source, copies, program, watch)
    symbols.function(copies.entry).result_count = 0
    for each, function in symbols.unlowered:  # The list grows as functions refer to others.
        end = lower_function(each, function, symbols, options.probes)
        warn_of_flow(function, each.function, end, log)
    check_blocks(program, log)
    share_stack(program, options.reserve)
    program.reserved_cells = max(program.reserved_cells, wiring.sharing.own_cells)
    if watch is not UNWATCHED:
        mark_statics(program.entry, symbols.globals, watch)
        program.is_watched, program.reserved_cells = True, STACK_SIZE
    try:
        settle_tasks(program)
    except CompileError as error:
        log.absorb(error)
        log.check()
    if not program.has_tasks:  # With them, `lint/` warns of these loops and more.
        warn_of_endless_loops(program, log)
    return program
