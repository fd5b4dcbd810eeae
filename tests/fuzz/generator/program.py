"""A whole program: its types, globals, functions and `main`."""

import contextlib
import re

import attrs

from .. import listing, readings
from . import declarations, devices, integers, linkage, model, spelling, statements
from .draft import Draft
from .expressions import (
    arguments,
    condition,
    direct_call,
    initializer,
    number,
    test,
    value_of,
)
from .model import Array, Function, Number, Pointer, Signature, Struct, Type, declare
from .patterns import inline_asm, layouts, settings, tables, tasks
from .values import Risky

_DEPTH = Number("int", True, 0, 3)
_HEADERS = {
    "float.h": r"FLT_|DBL_",
    "limits.h": r"(INT|CHAR|SHRT)_(MIN|MAX|BIT)",
    "stddef.h": r"offsetof|size_t",
    "stdint.h": r"INT\d|int\d+_t",
    "string.h": r"memset|memcpy|memmove",
}
_IN_ORDER = ("#ifndef IN_ORDER", "#define IN_ORDER(a, operator, b) ((a) operator (b))", "#endif")


def generate(seed: int, has_tasks_or_tables: bool = False) -> str:
    draft = Draft(seed, has_tasks_or_tables)
    if draft.chance(0.3):
        prefab = draft.pick("StructureGasSensor", "StructureVolumePump")
        draft.write(f'const Device declared = device(d{readings.DECLARED_PIN}, "{prefab}");')
        draft.add("declared", model.PIN, is_writable=False, is_static=True)
    for _ in range(2 * draft.hides_properties):
        _named_constant(draft)
    for _ in range(draft.pick(0, draft.has_pc_types, 1, 1, 2)):
        declarations.define_type(draft)
    for _ in range(draft.between(0, 4)):
        with contextlib.suppress(Risky):
            draft.one_of(_GLOBALS)
    for _ in range(draft.pick(0, 1, 1, 1, 2, 3) if draft.has_tables else 0):
        with contextlib.suppress(Risky):
            tables.define(draft)
    for _ in range(draft.pick(0, 0, 1, 1, 2, 2, 3)):
        if len(draft.lines) < 25:
            with contextlib.suppress(Risky):
                draft.one_of(_FUNCTIONS)
    if draft.has_tasks and draft.chance(0.15):
        tasks.declare_loan(draft)
    task_count = draft.pick(1, 1, 1, 2, 2, 3) if draft.has_tasks else 0
    _main(draft, [draft.one_of({_task: 1}) for _ in range(task_count)])
    text = "\n".join(draft.lines)
    includes = [f"#include <{name}>" for name, use in _HEADERS.items() if re.search(use, text)]
    lines = [*includes, *_IN_ORDER * ("IN_ORDER" in text), *draft.lines]
    if draft.has_several_files and not draft.lines[0].endswith("main(void) {"):
        lines = linkage.split(draft, lines)
    modes = (
        [listing.FAST_MATH] * draft.is_fast
        + [listing.PC_TYPES] * draft.has_pc_types
        + [listing.TABLES] * draft.has_tables
    )
    source = "".join(f"{line}\n" for line in (*modes, *lines))
    source = spelling.take_names_of_properties(draft, source) if draft.hides_properties else source
    source = spelling.add_attributes(draft, source) if draft.chance(0.15) else source
    source = spelling.use_float_functions(source) if draft.chance(0.1) else source
    return source if draft.has_pc_types else integers.loosen(source)


def _global_value(draft: Draft) -> None:
    declarations.define_static(draft, declarations.value_type(draft), is_const=draft.chance(0.15))


def _global_array(draft: Draft) -> None:
    declarations.define_static(draft, declarations.array_type(draft), is_const=draft.chance(0.5))


def _global_pointer(draft: Draft) -> None:
    target = draft.pick(*(each for each in draft.variables if each.is_writable))
    is_array = isinstance(target.type, Array)
    pointer, name = Pointer(target.type.element if is_array else target.type), draft.name("shared")
    draft.write(f"{declare(pointer, name)} = &{target.name}{'[1]' * is_array};")
    draft.add(name, pointer, is_static=True)


def _named_constant(draft: Draft) -> None:
    name, value = draft.name("LIMIT"), draft.between(-1, 9)
    spellings = (f"#define {name} ({value})", f"enum {{ {name} = {value} }};", f"constexpr int {name} = {value};")
    draft.write(draft.pick(*spellings))
    draft.add(name, Number("constant", True, value, value), is_writable=False, is_static=True)


def _named_pin(draft: Draft) -> None:
    name = draft.name("machine")
    draft.write(f"#define {name} {devices.handle(draft, model.PIN, is_constant=True)}")
    draft.add(name, model.PIN, is_writable=False, is_static=True)


_GLOBALS = {
    _global_value: 6,
    _global_array: 4,
    _global_pointer: 1,
    settings.setting: 0.6,
    settings.edited_setting: 1.2,
    _named_constant: 0.6,
    _named_pin: 0.6,
}


def _signature(draft: Draft, spelling: str = "", first: tuple[Type, ...] = ()) -> Signature:
    parameters = [*first]
    for _ in range(draft.pick(0, 1, 1, 2, 2, 3, 5)):
        with contextlib.suppress(Risky):
            parameters.append(
                declarations.pointer_type(draft) if draft.chance(0.25) else declarations.value_type(draft)
            )
    is_pure = draft.chance(0.4)
    result = declarations.value_type(draft) if is_pure or draft.chance(0.5) else None
    if not is_pure and draft.chance(0.08):
        with contextlib.suppress(Risky):
            result = declarations.pointer_type(draft)
    return Signature(spelling, result, tuple(parameters), is_pure)


def _heading(name: str, signature: Signature, names: list[str]) -> str:
    parameters = ", ".join(map(declare, signature.parameters, names)) or "void"
    return declare(signature.result, f"{name}({parameters})")


@contextlib.contextmanager
def _definition(draft: Draft, name: str, signature: Signature, lines: int):
    """Opens a function, and closes it with its `return`."""
    names = [draft.name("given") for _ in signature.parameters]
    draft.signature, draft.last_line = signature, len(draft.lines) + lines
    draft.has_paused = False
    with draft.block(_heading(name, signature, names)):
        for parameter, type_ in zip(names, signature.parameters, strict=True):
            draft.add(parameter, type_, is_writable=type_ is not _DEPTH)
        yield names
        if signature.result and (name != "main" or draft.chance(0.5)):
            draft.write(statements.return_statement(draft))
    if draft.has_paused:
        draft.pausing |= {name, signature.spelling} - {""}


def _plain_body(draft: Draft, name: str, signature: Signature, lines: int) -> None:
    with _definition(draft, name, signature, lines):
        if not signature.is_pure or draft.chance(0.6):
            statements.body(draft, 4)


def _plain_function(draft: Draft) -> None:
    name, signature = draft.name("work"), _signature(draft)
    _plain_body(draft, name, signature, draft.pick(2, 5, 9))
    draft.functions.append(Function(name, signature))


def _function_family(draft: Draft) -> None:
    """Functions of one type, for calls through pointers.

    With tasks there is one family at most. A call could seem to reach the other, and so to pause inside a recursion.
    """
    if draft.has_tasks and any(each.signature.spelling for each in draft.functions):
        raise Risky
    signature = _signature(draft, draft.name("Action"))
    names = [draft.name("action") for _ in range(draft.between(1, 3))]
    draft.write(f"typedef {_heading(f'(*{signature.spelling})', signature, [''] * len(signature.parameters))};")
    for name in names:
        _plain_body(draft, name, signature, 2)
    draft.functions += [Function(name, signature) for name in names]
    array, table = Array(signature, draft.between(2, 3)), draft.name("actions")
    type_ = draft.pick(array, array, signature)
    draft.write(f"{declare(type_, table)} = {initializer(draft, type_, is_constant=True)};")
    draft.add(table, type_, is_static=True)


def _recursive_functions(draft: Draft) -> None:
    """One function that calls itself, or two that call each other, each time with a smaller first argument."""
    signature = _signature(draft, first=(_DEPTH,))
    names = [draft.name("recur") for _ in range(draft.pick(1, 1, 2))]
    if len(names) == 2:
        draft.write(_heading(names[1], signature, [""] * len(signature.parameters)) + ";")
    for name, callee in zip(names, reversed(names), strict=True):
        with draft.without_pauses(), _definition(draft, name, signature, 6) as (depth, *_):
            draft.write(f"if ({depth} <= 0) {statements.return_statement(draft)}")
            for _ in range(draft.pick(1, 1, 2)):
                if draft.chance(0.6):
                    statements.statement(draft)
                rest = arguments(draft, signature, skip=1)
                _use_recursion(draft, f"{callee}({depth} - 1{', ' * bool(rest)}{rest})")
            if draft.chance(0.6):
                statements.body(draft, 2)
    draft.functions.append(Function(names[0], signature))


def _use_recursion(draft: Draft, call: str) -> None:
    result, name = draft.signature.result, draft.name("inner")
    if result is None:
        draft.write(f"{call};" if draft.chance(0.7) else f"if ({test(draft)}) {call};")
    elif draft.chance(0.25):
        draft.write(f"if ({test(draft)}) return {call};")
    else:
        draft.write(f"{declare(result, name)} = {call};")
        draft.add(name, result)


def _function_with_outputs(draft: Draft) -> None:
    """It works through its pointers, which may reach the same cell as each other or as a global that it names."""
    target = draft.pick(model.REAL, model.SMALL, model.TALLY, *draft.structs)
    for _ in range(draft.between(1, 3)):
        declarations.define_static(draft, target, is_const=False)
    name, outputs = draft.name("adjust"), (Pointer(target),) * draft.pick(1, 1, 2)
    signature = Signature("", None, (*outputs, model.REAL), is_pure=False)
    hidden = [variable for variable in draft.variables if variable.type == target and draft.chance(0.8)]
    everything, draft.variables = draft.variables, [each for each in draft.variables if each not in hidden]
    with _definition(draft, name, signature, 5) as names:
        for pointer in names[:-1]:
            statements.show(draft, next(each for each in draft.variables if each.name == pointer))
            draft.write(f"if ({test(draft)}) *{pointer} = {value_of(draft, target)};")
        statements.write_device(draft)
        statements.body(draft, 2)
    draft.variables = everything
    draft.functions += [Function(name, signature) for _ in range(draft.between(2, 3))]  # A call for each entry.


def _function_with_own_state(draft: Draft) -> None:
    """No other code names its global, so a file can keep that to itself."""
    type_, name, signature = draft.pick(*draft.numbers), draft.name("tick"), Signature("", None, (), is_pure=False)
    declarations.define_static(draft, type_, is_const=False)
    state = draft.variables[-1]
    with _definition(draft, name, signature, 2):
        statements.show(draft, state)
        draft.write(f"{state.name} = {value_of(draft, type_)};")
    draft.variables.remove(state)
    draft.functions.append(Function(name, signature))


def _function_of_any_kind(draft: Draft) -> None:
    """One parameter takes devices, or groups, of several kinds."""
    name, draft.signature = draft.name("drive"), Signature("", None, (), is_pure=False)
    kinds = draft.pick((model.PIN, model.ID), (model.ALL, model.NAMED))
    with draft.block(f"void {name}({declare(kinds[0], 'target')}, num amount)"):
        draft.add("amount", model.REAL)
        reading = "target.Pressure" if kinds[0] == model.PIN else "sum(target.Pressure)"
        draft.write(f"if ({reading} > amount || ({condition(draft)})) target.Setting = {number(draft, 1)};")
    draft.functions += [Function(name, Signature("", None, (kind, model.REAL), is_pure=False)) for kind in kinds]


def _function_around_assembly(draft: Draft) -> None:
    """It is small enough to be inlined at each of its calls, and may have no other reason to save `ra`."""
    name, signature = draft.name("wrapped"), Signature("", model.REAL, (model.REAL,), is_pure=False)
    draft.signature = signature
    with draft.block(_heading(name, signature, ["amount"])):
        draft.add("amount", model.REAL)
        draft.write(inline_asm.block_on(draft, "amount"))
        draft.write("return amount;")
    draft.functions += [Function(name, signature) for _ in range(draft.between(2, 3))]


_FUNCTIONS = {
    _plain_function: 6,
    _function_family: 1.2,
    _recursive_functions: 1.5,
    _function_with_outputs: 1.5,
    _function_with_own_state: 1,
    _function_of_any_kind: 0.4,
    _function_around_assembly: 0.6,
}


def _task(draft: Draft) -> Function:
    """One that ends may also be called, by `main` or by a later task."""
    rows = [Pointer(each.type.element, is_const=not each.is_writable) for each in tables.in_scope(draft)]
    rows = [row for row in rows if isinstance(row.target, Number | Struct)]
    first = draft.pick((), (model.PIN,), (model.DIGIT,), *((row,) for row in rows))
    name, signature = draft.name("task"), attrs.evolve(_signature(draft, first=first), is_pure=False)
    rounds, counter = draft.pick(None, None, None, 1, 1, 2, 4), draft.name("i")
    head = f"for (int {counter} = 0; {counter} < {rounds}; {counter}++)" if rounds else "while (true)"
    with _definition(draft, name, signature, draft.pick(3, 6, 10, 14)):
        _locals(draft, draft.between(0, 2))
        with draft.block(head * (rounds != 1)):
            for _ in range(draft.pick(0, 0, 1, 2)):
                statements.statement(draft)
                tasks.pause(draft)
            _work(draft)
            if rounds is None or draft.chance(0.7):
                tasks.pause(draft)
    function = Function(name, signature, is_called=True)
    if rounds and draft.chance(0.3):
        draft.functions.append(function)
    return function


def _locals(draft: Draft, count: int) -> None:
    with contextlib.suppress(Risky):
        if draft.has_tables and (draft.chance(0.25) or not tables.in_scope(draft)):
            tables.define(draft)
    for _ in range(count):
        with contextlib.suppress(Risky):
            declarations.declaration(draft)


def _main(draft: Draft, spawned: list[Function]) -> None:
    signature = Signature("", draft.pick(None, None, None, model.DIGIT, model.REAL), (), is_pure=False)
    draft.is_in_main = True
    with _definition(draft, "main", signature, draft.pick(8, 14) if spawned else draft.pick(8, 14, 20, 28)):
        _locals(draft, draft.between(1, 3))
        if spawned:
            tasks.start(draft, spawned)
            if draft.chance(0.35):
                return
        if draft.chance(0.35 if spawned else 0.2):
            _work(draft)
            if not spawned and draft.chance(0.15):
                draft.write("static int starts; if (++starts < 3) (void)main();")
                statements.write_device(draft)
            return
        pause = draft.pick("yield();", "yield();", "yield();", "sleep(2);")
        is_first = draft.chance(0.4)
        with draft.block("while (true)", exits=("continue;",) if is_first else ()):
            if is_first:
                draft.write(pause)
            _work(draft)
            if not is_first:
                draft.write(pause)


def _work(draft: Draft) -> None:
    """Statements, a call of each function that they left out, and writes that show the state."""
    for table in tables.in_scope(draft):
        if not table.is_read or draft.chance(0.6):
            tables.use(draft, table)
    if draft.has_loan:
        tasks.lend_or_borrow(draft)
    if draft.is_in_main and draft.chance(0.25):
        with contextlib.suppress(Risky):
            layouts.layout(draft)
    for _ in range(30):
        if len(draft.lines) < draft.last_line:
            statements.statement(draft)
    for function in draft.functions:
        with contextlib.suppress(Risky):
            if not function.is_called or draft.chance(0.3):
                result, call, name = function.signature.result, direct_call(draft, function), draft.name("result")
                draft.write(f"{declare(result, name)} = {call};" if result else f"{call};")
                if result:
                    draft.add(name, result)
    for variable in draft.variables:
        if draft.chance(0.9 if not variable.is_read else 0.3 * variable.is_writable):
            statements.show(draft, variable)
