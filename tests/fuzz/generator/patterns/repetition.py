"""Code that repeats itself or only chooses data, which the compiler turns into tables, loops and subroutines.

One copy or entry often breaks the pattern, so that the compiler must notice.
"""

from .. import devices, model, statements
from ..draft import Draft
from ..expressions import constant, constant_of, index, invocation, number, test, value_of
from ..model import declare


def repetition(draft: Draft) -> None:
    draft.require_effects()
    draft.one_of(_REPETITIONS)


def _subject(draft: Draft) -> str:
    return draft.pick("d0.Mode", "d1.Color", "d0.Error", value_of(draft, draft.pick(model.DIGIT, model.SMALL)).text)


def _cases(draft: Draft, count: int) -> list[int]:
    first = draft.pick(0, 0, 0, 1, -2)
    cases = [*range(first, first + count + draft.pick(0, 0, 1, 2))]
    return sorted(draft.random.sample(cases, count)) if draft.chance(0.7) else draft.random.sample(cases, count)


def _literal_switch(draft: Draft) -> None:
    targets = {
        draft.name("chosen"): draft.pick(model.SMALL, model.DIGIT, model.REAL) for _ in range(draft.pick(1, 1, 2))
    }
    for name, type_ in targets.items():
        draft.write(
            f"{declare(type_, name)} = {constant_of(draft, type_) if draft.chance(0.7) else value_of(draft, type_)};"
        )

    def choose() -> str:
        return " ".join(
            f"{name} = {constant_of(draft, type_)};" for name, type_ in targets.items() if draft.chance(0.95)
        )

    cases = _cases(draft, draft.between(3, 6))
    default = draft.pick("", choose(), choose(), "d0.Lock = 1;")
    if draft.chance(0.3):  # Unlike a `switch`, this can meet a fraction or NaN.
        key = draft.name("key")
        draft.write(f"num {key} = {draft.pick(_subject(draft), number(draft, 0, False))};")
        for at, case in enumerate(cases):
            draft.write(f"{'else ' * bool(at)}if ({key} == {case}) {{ {choose()} }}")
        draft.write(f"else {{ {default} }}")
    else:
        with draft.block(f"switch ({_subject(draft)})"):
            for case in cases:
                draft.write(f"case {case}: {choose()} {'break;' * draft.chance(0.95)}".rstrip())
            draft.write(f"default: {default} break;")
    for name, type_ in targets.items():
        statements.show(draft, draft.add(name, type_))


def _wide_switch(draft: Draft) -> None:
    """Enough different arms for a computed jump."""
    with draft.block(f"switch ({_subject(draft)})"):
        for label in [*(f"case {case}" for case in _cases(draft, draft.between(4, 7))), "default"]:
            action = devices.writer(draft).format(number(draft, 0))
            draft.write(f"{label}: {action}; {'break;' * draft.chance(0.85)}".rstrip())


def _stepping_statements(draft: Draft) -> None:
    """`#` and `$` stand for two series."""
    patterns = [
        "d0.slot[#].Open = 1;",
        "d1.memory[#] = $;",
        "by_id(4000 + #).On = d0.slot[#].Occupied;",
        "d0.Setting = d1.memory[#] * $;",
        f"d1.slot[#].Open = {number(draft, 0)};",
        devices.writer(draft).format("$") + ";",
        "d0.Setting = $; yield();",
    ]
    count, start, step = (
        draft.between(3, 6),
        draft.pick(0, 1, 10, -3, 0.5, 2**53 - 9),
        draft.pick(1, 1, 1, -1, 0.1, 0.25),
    )
    patterns += ["d#.On = $;", "d#.Setting = d#.Pressure;"] * (count <= draft.pin_count)
    patterns += [
        f"{each.name}(#);"
        for each in draft.functions * 3
        if each.signature.parameters in ((model.DIGIT,), (model.REAL,))
    ]
    pattern, spoiled = draft.pick(*patterns), draft.between(0, 3 * count)
    for at in range(count) if draft.chance(0.8) else reversed(range(count)):
        draft.write(pattern.replace("#", str(at)).replace("$", str(start + step * at + (at == spoiled))))


def _repeated_run(draft: Draft) -> None:
    """The same lines in several places."""
    run = " ".join(devices.writer(draft).format(number(draft, 0)) + ";" for _ in range(draft.between(2, 3)))
    for _ in range(draft.between(2, 3)):
        draft.write(run if draft.chance(0.6) else f"if ({test(draft)}) {{ {run} }}")
        if draft.chance(0.6):
            statements.write_device(draft)


def _repeated_calls(draft: Draft) -> None:
    """With several callers a function is worth keeping, and one argument may be the same for all."""
    text, _ = invocation(draft, lambda signature: not signature.is_pure)
    draft.write(f"{text};")
    statements.statement(draft)
    draft.write(f"{text};")


def _table_walk(draft: Draft) -> None:
    """Tables that no formula replaces, read only by one counted loop."""
    length, counter = draft.between(4, 9), draft.name("i")
    entries = []
    for _ in range(draft.pick(1, 1, 2, 3)):
        name, values = draft.name("column"), (constant(draft, False) for _ in range(length))
        draft.write(f"{draft.pick('static ', '')}const num {name}[] = {{{', '.join(map(str, values))}}};")
        entries.append(f"{name}[{counter}]")
    header = draft.pick(
        *[f"int {counter} = 0; {counter} < {length}; {counter}++"] * 3,
        f"int {counter} = {length - 1}; {counter} >= 0; {counter}--",
        f"int {counter} = 1; {counter} < {length}; {counter} += 2",
    )
    with draft.block(f"for ({header})", rounds=length, exits=(*draft.exits, "break;", "continue;")):
        if draft.chance(0.3):
            draft.add(counter, model.Number("counter", True, 0, length - 1), is_writable=False)
        for entry in entries:
            guard = f"if ({test(draft)}) " if draft.chance(0.2) else ""
            draft.write(f"{guard}{devices.writer(draft).format(entry)};")
            if draft.chance(0.4):
                statements.statement(draft)


def _history(draft: Draft) -> None:
    """A small array whose subscripts can be proven, so that it may live in registers."""
    draft.require_strict_math()
    name, length = draft.name("history"), draft.between(2, 5)
    draft.write(f"{draft.pick('static ', 'static ', '')}num {name}[{length}] = {{{constant(draft, False)}}};")
    for _ in range(draft.between(1, 2)):
        draft.write(f"{name}[{index(draft, length)}] {draft.pick('=', '+=')} {number(draft, 0)};")
        if draft.chance(0.4):
            statements.statement(draft)
        difference = f"{name}[{index(draft, length)}] - {name}[abs((int)d0.Error) % {length}]"
        draft.write(devices.writer(draft).format(difference) + ";")


def _one_cell_in_many_arms(draft: Draft) -> None:
    """There are two arrays, since the one that lies at 0 needs no sum for its addresses."""
    draft.require_strict_math()
    names, place, length = [draft.name("tally") for _ in range(2)], draft.name("place"), draft.between(9, 12)
    for name in names:
        draft.write(f"static num {name}[{length}];")
    draft.write(f"int {place} = abs((int)d1.Color) % {length};")
    for _ in range(draft.between(4, 6)):
        updates = " ".join(f"{name}[{place}] {draft.pick('=', '+=')} {number(draft, 0)};" for name in names)
        draft.write(f"if (d{draft.pick(0, 1)}.Pressure > {draft.between(-3, 20)}) {{ {updates} }}")
        if draft.chance(0.1):
            draft.write(f"{place} = {index(draft, length)};")
    for name in names:
        draft.write(devices.writer(draft).format(f"{name}[abs((int)d0.Error) % {length}]") + ";")


_REPETITIONS = {
    _literal_switch: 2,
    _wide_switch: 1,
    _stepping_statements: 1.5,
    _repeated_run: 1,
    _repeated_calls: 2,
    _table_walk: 2,
    _history: 1.5,
    _one_cell_in_many_arms: 0.7,
}
