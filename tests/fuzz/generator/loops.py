"""Loops of every kind. Each has a counter that nothing else writes, so each ends."""

from . import declarations, devices, model, statements, wrapping
from .draft import Draft
from .expressions import Part, find_part, index, read, spell, test, value_of
from .integers import INT, Integer
from .model import Array, Number, Pointer, Type, declare, parts_of
from .values import UNARY, Risky, Value, binary, literal

_MOST_ROUNDS = 20


def loop(draft: Draft) -> None:
    if draft.rounds > _MOST_ROUNDS:
        raise Risky
    draft.one_of(_LOOPS)


def _in_loop(draft: Draft, head: str, tail: str = "", rounds: int = 4):
    return draft.block(head, tail, rounds=rounds, exits=(*draft.exits, "break;", "continue;"))


def _add_counter(draft: Draft, name: str, low: int, high: int, type_: Integer = INT) -> None:
    draft.add(name, Number("counter", True, low, high, type_), is_writable=False)


def _header(draft: Draft, name: str, values: range) -> tuple[str, Integer]:
    """One of the many ways to count through these values, and the counter's type."""
    step, last = values.step, values[-1] if values else values.start - values.step
    type_ = wrapping.counter_type(draft, values.start, values.stop, last, last + step)
    short, full = ("<", "<=") if step > 0 else (">", ">=")
    goes_on = draft.pick(*[f"{name} {short} {values.stop}"] * 3, f"{name} {full} {last}", f"{name} != {last + step}")
    advance = {1: f"{name}++", -1: f"--{name}"}.get(step, f"{name} += {step}")
    return f"for ({type_.spelling} {name} = {values.start}; {goes_on}; {advance})", type_


def _consume(draft: Draft, value: Value) -> None:
    """Write or add up a value, and do no more."""
    if not draft.signature.is_pure and draft.chance(0.6):
        draft.write(devices.writer(draft).format(value) + ";")
        return
    is_term = value.is_integer and value.is_within(model.TERM.low, model.TERM.high)
    totals = [model.REAL] * (not draft.is_fast) + [model.TALLY] * is_term
    total = find_part(draft, lambda type_: type_ in totals, to_write=True)
    draft.write(f"{spell(draft, total)} += {value};")


def _counted_loop(draft: Draft) -> None:
    name, start, step = draft.name("i"), draft.pick(0, 0, 0, 0, 1, 2, -2, 5), draft.pick(1, 1, 1, 1, 2, 3, -1, -1, -2)
    values = range(
        start, start + step * draft.pick(0, 1, 2, 2, 3, 3, 4, 5, 6, 8) - (step > 1 and draft.chance(0.5)), step
    )
    values = values or range(start, start, step)
    low, high = min(values, default=start), max(values, default=start)
    header, type_ = _header(draft, name, values)
    with _in_loop(draft, header, rounds=len(values)):
        if draft.chance(0.35):  # A counter with one use can be replaced by that use.
            counter, amount = (
                Value(name, True, low, high, type=type_.promoted),
                literal(draft.pick(1, 3, 10, 4000, -2, 0.5)),
            )
            forms = (
                (counter, "+", amount),
                (amount, "-", counter),
                (counter, "*", amount),
                (literal(1), "<<", counter),
            )
            _consume(draft, binary(*draft.pick(*forms)))
            if draft.chance(0.6):
                return
        else:
            _add_counter(draft, name, low, high, type_)
        statements.body(draft)


def _some_array(draft: Draft) -> Part:
    if draft.chance(0.4):
        if draft.chance(0.6):
            declarations.define_static(draft, declarations.array_type(draft), is_const=True)
        else:
            declarations.define_local(draft, declarations.array_type(draft))
        return Part(draft.variables[-1], draft.variables[-1].type, ())
    part = find_part(draft, lambda type_: isinstance(type_, Array))
    if not all(isinstance(step, str) for step in part.steps):  # The loop could change a subscript or a pointer.
        raise Risky
    return part


def _use_element(draft: Draft, array: Part, element: str, type_: Type) -> None:
    """Read or write parts of one element."""
    holder = model.Variable(element, type_, array.variable.depth)
    parts = [Part(holder, *each) for each in parts_of(type_) if isinstance(each[0], Number | model.Handle)]
    for part in draft.random.sample(parts, min(len(parts), draft.between(1, 3))):
        is_own = not (draft.signature.is_pure and array.variable.is_static)
        if array.variable.is_writable and is_own and not part.pointers and draft.chance(0.3):
            draft.write(f"{spell(draft, part)} = {value_of(draft, part.type)};")
        elif isinstance(part.type, Number):
            _consume(draft, read(draft, part))
        else:
            statements.show(draft, holder)
    if draft.chance(0.35):
        statements.body(draft, 2)


def _array_loop(draft: Draft) -> None:
    array, name = _some_array(draft), draft.name("i")
    text, length = read(draft, array).text, array.type.length
    values = draft.pick(*[range(length)] * 4, range(length - 1, -1, -1), range(1, length), range(0, length, 2))
    header, type_ = _header(draft, name, values)
    if values == range(length) and draft.chance(0.2):
        header = f"for ({type_.spelling} {name} = 0; {name} < countof({text}); {name}++)"
    with _in_loop(draft, header, rounds=length):
        _add_counter(draft, name, min(values), max(values), type_)
        _use_element(draft, array, f"{text}[{name}]", array.type.element)


def _pointer_walk(draft: Draft) -> None:
    array, name = _some_array(draft), draft.name("cursor")
    text, (element, length) = read(draft, array).text, (array.type.element, array.type.length)
    pointer = declare(Pointer(element, is_const=not array.variable.is_writable), name)
    end = draft.pick(f"{text} + {length}", f"&{text}[{length}]")
    header = draft.pick(
        *[f"for ({pointer} = {text}; {name} {draft.pick('<', '!=')} {end}; {name}++)"] * 3,
        f"for ({pointer} = {text} + 1; {name} <= &{text}[{length - 1}]; {name} += 1)",
        f"for ({pointer} = {end} - 1; {name} > {text}; {name}--)",
        f"for ({pointer} = {text}; {name} - {text} < {length}; ++{name})",
    )
    with _in_loop(draft, header, rounds=length):
        _use_element(draft, array, f"(*{name})", element)
        if draft.chance(0.25):
            _consume(draft, Value(f"{name} - {text}", True, 0, length))


def _variable_loop(draft: Draft) -> None:
    name, bound = draft.name("i"), index(draft, 6).inside(UNARY)
    extra = f" && {test(draft).inside(UNARY)}" if draft.chance(0.3) else ""
    header = draft.pick(
        f"for (int {name} = 0; {name} < {bound}{extra}; {name}++)",
        f"for (int {name} = {bound}; {name} >= 0{extra}; {name}--)",
        f"for (int {name} = {bound}; {name}-- > 0;)",
        f"for (int {name} = 1; {name} <= {bound}; {name} <<= 1)",
    )
    with _in_loop(draft, header):
        _add_counter(draft, name, 0, 5)
        statements.body(draft)


def _real_loop(draft: Draft) -> None:
    draft.require_strict_math()
    name, step = draft.name("level"), draft.pick(0.1, 0.25, 0.5, 1)
    with _in_loop(draft, f"for (num {name} = 0; {name} {draft.pick('<', '<=')} {step * 3:.2f}; {name} += {step})"):
        draft.add(name, Number("counter", False, 0, 3), is_writable=False)
        statements.body(draft, 2)


def _while_loop(draft: Draft) -> None:
    """The counter outlives the loop."""
    name, rounds = draft.name("n"), draft.between(1, 5)
    extra = f" && {test(draft).inside(UNARY)}" if draft.chance(0.4) else ""
    draft.write(f"int {name} = 0;")
    head, first, tail = draft.pick(
        (f"while ({name} < {rounds}{extra})", f"{name}++;", ""),
        (f"while ({name}++ < {rounds}{extra})", "", ""),
        ("do", "", f"while (++{name} < {rounds}{extra});"),
        (draft.pick("for (;;)", "while (1)"), f"if (++{name} > {rounds}) break;", ""),
    )
    _add_counter(draft, name, 0, rounds + 1)
    with _in_loop(draft, head, tail, rounds):
        if first:
            draft.write(first)
        statements.body(draft)


def _waiting_loop(draft: Draft) -> None:
    """Each pause brings new readings."""
    draft.require_effects()
    waits = draft.pick("d0.On", "!d1.Open", "d0.Pressure < 2", "!(db.Setting >= 1)", "!connected(d1)")
    draft.write(draft.pick(f"while ({waits}) yield();", f"do sleep(1); while ({waits});"))


def _escape(draft: Draft) -> None:
    label = draft.name("done")
    with draft.block("", exits=(*draft.exits, f"goto {label};")):
        statements.body(draft)
        draft.write(f"if ({test(draft)}) goto {label};")
        statements.body(draft, 2)
    draft.write(f"{label}:;")


def _goto_web(draft: Draft) -> None:
    """Blocks that jump among each other, mostly irreducibly. Each jump backwards uses up fuel."""
    fuel, labels = draft.name("fuel"), [draft.name("place") for _ in range(draft.between(2, 4))]
    draft.write(f"int {fuel} = {draft.between(1, 4)};")
    draft.write(f"if ({test(draft)}) goto {draft.pick(*labels[1:])};")
    for at, label in enumerate(labels):
        with draft.block(f"{label}:", rounds=4, exits=(*draft.exits, *(f"goto {each};" for each in labels[at + 1 :]))):
            statements.body(draft, 1)
        if label == labels[-1] or draft.chance(0.4):
            extra = f"{test(draft).inside(UNARY)} && " if draft.chance(0.5) else ""
            draft.write(f"if ({extra}{fuel}-- > 0) goto {draft.pick(labels[0], *labels[: at + 1])};")
        elif draft.chance(0.5):
            draft.write(f"if ({test(draft)}) goto {draft.pick(*labels[at + 1 :])};")


def _entered_loop(draft: Draft) -> None:
    """A jump into the middle of a loop, by `goto` or as in Duff's device."""
    name, label = draft.name("n"), draft.name("inside")
    draft.write(f"int {name} = 0;")
    _add_counter(draft, name, 0, 4)
    is_switch = draft.chance(0.4)
    head = f"switch ({index(draft, 3)})" if is_switch else ""
    with draft.block(head):
        draft.write("default:" if is_switch else f"if ({test(draft)}) goto {label};")
        with _in_loop(draft, f"for (; {name} < 3; {name}++)"):
            for start in ("", "case 1:" if is_switch else f"{label}:"):
                with draft.block(start):
                    statements.body(draft, 1)


_LOOPS = {
    _counted_loop: 4,
    _array_loop: 4,
    _pointer_walk: 2,
    _variable_loop: 1.5,
    _real_loop: 0.4,
    _while_loop: 1.5,
    _waiting_loop: 0.5,
    _escape: 0.7,
    _goto_web: 1,
    _entered_loop: 0.5,
}
