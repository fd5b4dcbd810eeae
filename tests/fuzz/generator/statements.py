"""Simple statements, branches, and the blocks that hold them."""

import contextlib

from . import declarations, devices, loops, model, wrapping
from .draft import Draft
from .expressions import (
    Part,
    condition,
    constant,
    find_part,
    fit,
    invocation,
    number,
    read,
    spell,
    test,
    value_of,
)
from .model import Array, Handle, Number, Pointer, Struct, Variable, declare, parts_of
from .patterns import (
    alike,
    arithmetic,
    counters,
    decisions,
    fitted,
    hazards,
    idioms,
    inline_asm,
    lookups,
    overlays,
    repetition,
    settings,
    whole_objects,
)
from .values import ASSIGNMENT, UNARY, Risky, binary, compound, literal

_DEEPEST = 5


def body(draft: Draft, most: int = 3) -> None:
    """A few statements, and then writes that show what they declared and never used."""
    first = len(draft.variables)
    for _ in range(draft.between(1, most) if len(draft.lines) < draft.last_line else 1):
        statement(draft)
    for variable in draft.variables[first:]:
        if not variable.is_read and draft.chance(0.9):
            show(draft, variable)


def statement(draft: Draft) -> None:
    has_room = len(draft.lines) < draft.last_line and draft.depth < _DEEPEST
    makers = _SIMPLE | {_pause: 2.5} if draft.has_tasks else _SIMPLE
    if has_room:
        makers = makers | _COMPOUND | arithmetic.statements_for(draft) | overlays.statements_for(draft)
    with contextlib.suppress(Risky):
        draft.one_of(makers)


def show(draft: Draft, variable: Variable) -> None:
    """Make an effect depend on the variable."""
    parts = [Part(variable, *each) for each in parts_of(variable.type) if isinstance(each[0], Number | Handle)]
    if parts and not draft.signature.is_pure:
        part = draft.pick(*parts)
        text = read(draft, part).text
        is_handle = isinstance(part.type, Handle)
        draft.write(devices.use_of(draft, part.type, text) if is_handle else f"{devices.writer(draft).format(text)};")


def write_device(draft: Draft) -> None:
    draft.require_effects()
    draft.write(devices.writer(draft).format(number(draft, draft.pick(0, 1, 1, 2))) + ";")


def _update_device(draft: Draft) -> None:
    draft.require_effects()
    draft.require_strict_math()
    place, value = devices.assignable(draft), number(draft, 0)
    text = draft.pick(
        f"{place} {draft.pick('+=', '-=', '*=')} {value}",
        f"{place}{draft.pick('++', '--')}",
        f"{place} = !{place}",
        f"d0.Setting = {place} = {value}",
        devices.clearing(draft),
    )
    draft.write(f"{text};")


def _pause(draft: Draft) -> None:
    draft.require_effects()
    draft.write("yield();" if draft.chance(0.6) else f"sleep({fit(draft, number(draft, 0), model.DIGIT)});")


def _store(draft: Draft) -> str:
    part = find_part(draft, lambda type_: not isinstance(type_, Array), to_write=True)
    lifetime = 0 if part.pointers else part.variable.depth
    return f"{spell(draft, part)} = {value_of(draft, part.type, draft.pick(0, 1, 1, 2), lifetime)}"


def _update(draft: Draft) -> str:
    """A compound assignment whose result stays in the range."""
    part = find_part(draft, lambda type_: isinstance(type_, Number), to_write=True)
    type_, target = part.type, spell(draft, part)
    if not type_.is_integer:
        draft.require_strict_math()
    if type_.integer.wraps:
        return wrapping.update(draft, target, type_)
    if type_ in (model.TALLY, model.REAL) and draft.chance(0.3):
        return draft.pick(f"{target}++", f"++{target}", f"{target}--", f"--{target}")
    if type_ == model.TALLY:
        return f"{target} {draft.pick('+=', '+=', '-=')} {value_of(draft, type_)}"
    old = type_.value(target)
    symbol = draft.pick(*(("&", "|", "^", "%", "/", ">>", "*") if type_.is_integer else ("+", "+", "-", "*", "/")))
    operand = draft.pick(constant(draft, True), condition(draft, 0), number(draft, 1, type_.is_integer))
    text, result = compound(old, symbol, operand)
    if result.is_within(type_.low, type_.high):
        return text
    return f"{target} = {fit(draft, binary(old, draft.pick('+', '-', symbol), operand), type_)}"


def change(draft: Draft) -> str:
    """An expression that assigns."""
    return draft.one_of({_store: 3, _update: 2})


def _assignment(draft: Draft) -> None:
    draft.write(f"{change(draft)};")


def _sequenced_changes(draft: Draft) -> None:
    """Side effects inside an expression, where C orders them."""
    first, second, guard = change(draft), change(draft), test(draft).inside(UNARY)
    text = draft.pick(
        f"{first}, {second};",
        f"{guard} ? (void)({first}) : (void)({second});",
        f"{guard} {draft.pick('&&', '||')} ({first}, {condition(draft, 0)}) && ({second}, 1);",
    )
    draft.write(text)


def _call(draft: Draft) -> None:
    draft.require_effects()
    text, result = invocation(draft, lambda signature: not signature.is_pure)
    if result is None or draft.chance(0.15):
        draft.write(f"{text};")
    elif isinstance(result, Number) and draft.chance(0.25):
        with draft.block(f"if ({test(draft).inside(UNARY)} {draft.pick('&&', '||')} {text})"):
            body(draft, 2)
    else:
        name = draft.name("result")
        draft.write(f"{declare(result, name)} = {text};")
        draft.add(name, result)


def _ordered_operands(draft: Draft) -> None:
    """One operand changes what the other reads."""
    draft.require_strict_math()
    draft.require_effects()
    part = find_part(draft, lambda type_: type_ in (model.REAL, model.SMALL, model.DIGIT), to_write=True)
    target = read(draft, part)
    operands = [target.text, f"({target} = {value_of(draft, part.type, 0)})"]
    with contextlib.suppress(Risky):
        if draft.chance(0.6):
            text, _ = invocation(draft, lambda signature: not signature.is_pure and signature.result in draft.numbers)
            operands = [draft.pick(target.text, devices.reading(draft, False).text), f"(num){text}"]
    draft.random.shuffle(operands)
    draft.write(f"d0.Setting = IN_ORDER({operands[0]}, {draft.pick('+', '-', '<')}, {operands[1]});")


def _branch(draft: Draft) -> None:
    with draft.block(f"if ({test(draft)})"):
        body(draft)
    while draft.chance(0.2):
        with draft.block(f"else if ({test(draft)})"):
            body(draft, 2)
    if draft.chance(0.5):
        with draft.block("else"):
            body(draft)


def _short_branch(draft: Draft) -> None:
    draft.write(f"if ({test(draft)}) {change(draft)};")
    if draft.chance(0.4):
        draft.write(f"else {change(draft)};")


def return_statement(draft: Draft) -> str:
    result = draft.signature.result
    return "return;" if result is None else f"return {value_of(draft, result, draft.pick(0, 1, 2), 0)};"


def _exit(draft: Draft) -> None:
    if draft.exits and draft.chance(0.85):
        jump = draft.pick(*draft.exits)
    elif draft.is_in_main and draft.chance(0.85):
        raise Risky
    else:
        jump = return_statement(draft)
    if draft.chance(0.7):
        draft.write(f"if ({test(draft)}) {jump}")
    else:
        with draft.block(f"if ({test(draft)})"):
            body(draft, 1)
            draft.write(jump)


def _switch(draft: Draft) -> None:
    subject = "d0.Mode" if draft.chance(0.2) else value_of(draft, draft.pick(model.DIGIT, model.DIGIT, model.SMALL), 1)
    first, count = draft.pick(0, 0, 0, 1, -2), draft.pick(2, 3, 3, 4, 6)
    cases = range(first, first + count) if draft.chance(0.6) else draft.random.sample([*range(-2, 9), 100], count)
    labels = [f"case {case}:" for case in cases]
    if draft.chance(0.6):
        labels.insert(draft.pick(count, draft.between(0, count)), "default:")
    pattern = devices.writer(draft) if not draft.signature.is_pure and draft.chance(0.3) else None
    with draft.block(f"switch ({subject})", exits=(*draft.exits, "break;")):
        for label in labels:
            ending = (
                "break;" if draft.chance(0.75) else "[[fallthrough]];" * (label != labels[-1] and draft.chance(0.4))
            )
            if label != labels[-1] and draft.chance(0.12):
                draft.write(label)
            elif pattern or draft.chance(0.6):
                action = pattern.format(constant(draft, True)) if pattern else change(draft)
                draft.write(f"{label} {action}; {ending}".rstrip())
            else:
                with draft.block(label, ending):
                    body(draft, 2)


def _narrowing(draft: Draft) -> None:
    """A test that proves a range, and code that relies on it."""
    name, low, high = draft.name("checked"), draft.pick(0, 0, 1, -3), draft.pick(1, 2, 3, 7)
    is_integer = draft.chance(0.7)
    value = number(draft, 1, is_integer)
    declared = Number.holding(value) if is_integer else model.REAL
    draft.write(f"{declare(declared, name)} = {value};")
    tests = [f"{name} >= {low} && {name} <= {high}", f"{name} > {low - 1} && {name} < {high + 1}"]
    tests.append(f"!({name} < {low} || {name} > {high})")  # This one lets NaN in.
    with draft.block(f"if ({draft.pick(*tests) if is_integer else tests[0]})"):
        draft.add(name, Number("checked", is_integer, low, high, declared.integer), is_writable=False)
        body(draft)


def _assumption(draft: Draft) -> None:
    value, name = number(draft, 1), draft.name("known")
    if not value.is_within(-1e9, 1e9):
        raise Risky
    draft.write(f"{declare(Number.holding(value), name)} = {value.inside(ASSIGNMENT)};")
    above, below = f"{name} >= {literal(value.low)}", f"{name} <= {literal(value.high)}"
    claim = draft.pick(above, f"{above} && {below}", f"{above} && {below}", f"{name} == {name}", f"{name} != 1e10")
    draft.write(draft.pick(*[f"assume({claim});"] * 4, f"assert({claim});", f'printf("%g", (num){name});'))
    draft.add(name, Number.holding(value), is_writable=False)


def _late_initialization(draft: Draft) -> None:
    type_, name = declarations.value_type(draft), draft.name("late")
    draft.write(f"{declare(type_, name)};")
    if isinstance(type_, Struct | Pointer) or draft.chance(0.7):
        draft.write(f"if ({test(draft)}) {name} = {value_of(draft, type_)};")
        draft.write(f"else {name} = {value_of(draft, type_)};")
        draft.add(name, type_)
        return
    guard = draft.name("is_set")  # On one path the variable is never set, and never read.
    draft.write(f"const bool {guard} = {condition(draft)};")
    draft.write(f"if ({guard}) {name} = {value_of(draft, type_)};")
    statement(draft)
    with draft.block(f"if ({guard})"):
        show(draft, draft.add(name, type_))


def _assembly(draft: Draft) -> None:
    inline_asm.assembly(draft)


def _tuned_local(draft: Draft) -> None:
    settings.tuned_local(draft)


def _whole_object(draft: Draft) -> None:
    whole_objects.operation(draft)


def _repeat(draft: Draft) -> None:
    repetition.repetition(draft)


def _alike(draft: Draft) -> None:
    alike.alike_regions(draft)


def _counters(draft: Draft) -> None:
    counters.counters(draft)


def _loop(draft: Draft) -> None:
    loops.loop(draft)


def _lookup(draft: Draft) -> None:
    lookups.lookup(draft)


def _decision(draft: Draft) -> None:
    decisions.decision(draft)


def _fitted(draft: Draft) -> None:
    fitted.fitted(draft)


def _hazard(draft: Draft) -> None:
    hazards.hazard(draft)


def _idiom(draft: Draft) -> None:
    idioms.idiom(draft)


_SIMPLE = {write_device: 5, _update_device: 0.6, _pause: 0.4, _assignment: 6, _short_branch: 2, _exit: 1.5, _call: 4}
_COMPOUND = {
    declarations.declaration: 7,
    _sequenced_changes: 0.4,
    _ordered_operands: 0.5,
    _branch: 3,
    _switch: 1,
    _narrowing: 0.6,
    _fitted: 2,
    _assumption: 0.6,
    _late_initialization: 0.6,
    _loop: 4.5,
    _idiom: 4.5,
    _repeat: 3,
    _alike: 2,
    _counters: 2,
    _hazard: 1.5,
    _decision: 3.5,
    _lookup: 1.5,
    _assembly: 1.2,
    _whole_object: 1.5,
    _tuned_local: 0.7,
}
