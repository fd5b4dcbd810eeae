"""Regions that are alike but for some operands: in a row, in the arms of a branch, or far apart.

In a template `#` is the number of the copy, `$` and `@` are series of operands, and `READ` is a reading that differs
from copy to copy. One copy is often spoilt, so that the compiler must notice.
"""

from .. import devices, model, statements
from ..draft import Draft
from ..expressions import constant, number, test


def alike_regions(draft: Draft) -> None:
    draft.require_effects()
    draft.require_strict_math()
    count, stem = draft.pick(2, 2, 3, 3, 4, 5), draft.name("alike")
    names = [f"{stem}_total", *(f"{stem}_{at}" for at in range(count))]
    lifetime = draft.pick("", "static ")
    for name in names:
        draft.write(f"{lifetime}num {name} = {constant(draft, False)};")
    template = " ".join(_part(draft, stem) for _ in range(draft.pick(1, 2, 2, 3, 4)))
    first, second, reading = _series(draft, count), _series(draft, count), _reading(draft, count)
    spoilt = draft.between(0, 3 * count)
    copies = []
    for at in range(count):
        text = template.replace(*draft.pick(*_SPOILERS), 1) if at == spoilt else template
        text = text.replace(_SAFE_SPACE, " ").replace("READ", reading).replace("#", str(at))
        copies.append(text.replace("$", f"({first[at]})").replace("@", f"({second[at]})"))
    with draft.block("do", "while (0);", exits=()):
        draft.one_of({_in_a_row: 3, _in_arms: 2, _far_apart: 1.5}, copies)
    for name in names:
        variable = draft.add(name, model.REAL, is_writable=False, is_static=bool(lifetime))
        if draft.chance(0.7):
            statements.show(draft, variable)


_SPOILERS = ((" > ", " >= "), (" + ", " - "), ("_#", "_0"), ("_total", "_1"), ("break;", ";"), ("(t ", "(READ "))
_SAFE_SPACE = "\t"
"""It hides the place of a write from the spoilers, which could take an index there out of its range."""


def _reading(draft: Draft, count: int) -> str:
    readings = ["d1.memory[#]", "d0.slot[#].Occupied", "by_id(4000 + #).Pressure"]
    return draft.pick(*readings, *["d#.Pressure", "d#.Temperature"] * (count <= draft.pin_count))


def _series(draft: Draft, count: int) -> list[object]:
    start, step = draft.pick(0, 1, 10, -3, 0.5), draft.pick(0, 1, 1, -1, 2, 0.1)
    return draft.pick(
        [start + step * at for at in range(count)],
        [start + step * at for at in range(count)],
        [constant(draft, False) for _ in range(count)],
        [number(draft, 0, False) for _ in range(count)],
    )


def _part(draft: Draft, stem: str) -> str:
    write, own, total = devices.writer(draft).replace(" ", _SAFE_SPACE).format, f"{stem}_#", f"{stem}_total"
    calls = [
        f"{f'{own} = ' * (each.signature.result == model.REAL)}{each.name}(#);"
        for each in draft.functions * 3
        if each.signature.parameters in ((model.DIGIT,), (model.REAL,))
    ]
    return draft.pick(
        f"{write('READ * $ + @')};",
        f"{write(f'READ > {total} + 3')};",
        f"{{ num t = READ; {write('(t + $)')}; {write('(t > @)')}; }}",
        f"if (READ > $) {write('@')};",
        f"if (READ > $) {{ {write('@')}; }} else {{ {write('READ')}; {own} = $; }}",
        "if (READ > $) break;",
        f"if (READ > $) {{ {total} = @; break; }}",
        f"for (int i = 0; i < 3 && READ > $; i++) {{ {write('(num)i + @')}; }}",
        f"do {{ yield(); {write('$')}; }} while (READ > @);",
        f"{total} = {total} + READ * $;",
        f"{total} = {draft.pick('min', 'max')}({total}, READ);",
        f"{own} = READ * $ + @;",
        f"{own} = READ > $ ? {own} + 1 : {own} * 0.5;",
        f"{{ num t = READ; {write(f'(t > {own})')}; {own} = t; }}",
        *calls,
    )


def _in_a_row(draft: Draft, copies: list[str]) -> None:
    for copy in copies:
        draft.write(copy)


def _in_arms(draft: Draft, copies: list[str]) -> None:
    heads = [f"if ({test(draft)})", *(f"else if ({test(draft)})" for _ in copies[2:]), "else"]
    for head, copy in zip(heads, copies, strict=True):
        with draft.block(head):
            if draft.chance(0.25):
                statements.write_device(draft)
            draft.write(copy)
            if draft.chance(0.25):
                statements.write_device(draft)


def _far_apart(draft: Draft, copies: list[str]) -> None:
    for copy in copies:
        draft.write(copy if draft.chance(0.6) else f"if ({test(draft)}) {{ {copy} }}")
        statements.write_device(draft)
