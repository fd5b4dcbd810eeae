"""Functions of one integer: expressions, chains of tests, enums, arms that set constants, and small arrays."""

from .. import devices, statements
from ..draft import Draft
from ..expressions import test

_SUBJECTS = ("d0.Mode", "d0.Color", "d0.Error", "(d0.Color % 7 - 3)", "(d0.Mode * 5 + d0.On)", "d0.On")


def fitted(draft: Draft) -> None:
    draft.require_effects()
    draft.one_of(_SHAPES)


def _show(draft: Draft, text: str) -> None:
    draft.write(devices.writer(draft).format(text) + ";")


def _subject(draft: Draft) -> str:
    name = draft.name("subject")
    draft.write(f"const int {name} = {draft.pick(*_SUBJECTS).replace('d0.', '(int)d0.')};")
    return name


def _comparison(draft: Draft, subject: str) -> str:
    bound = draft.between(-2, 9)
    return draft.pick(
        f"{subject} {draft.pick('==', '==', '==', '!=', '<', '>=', '>')} {bound}",
        f"{subject} > {bound} && {subject} <= {bound + draft.between(1, 4)}",
        f"{subject} + {draft.between(1, 3)} == {bound}",
        f"{subject} < {bound}.5",
    )


def _column(draft: Draft, length: int) -> list[object]:
    """Numbers that some term fits, now and then but for one."""
    start, step = draft.between(-5, 300), draft.pick(1, 1, 3, -1, 25)
    kinds: list[list[object]] = [
        [start + step * at for at in range(length)],
        [(start + at) % length for at in range(length)],
        [draft.pick(1, 3) << at for at in range(length)],
        [draft.between(0, 15) for _ in range(length)],
        [draft.between(-9, 600) * draft.pick(1, 50) for _ in range(length)],
        [draft.between(-(2**31), 2**31 - 1) for _ in range(length)],
    ]
    if not draft.is_fast:
        kinds += [[draft.between(-50, 3000) / draft.pick(4, 10, 100) for _ in range(length)]] * 2
    column = draft.pick(*kinds)
    if draft.chance(0.2):
        column[draft.between(0, length - 1)] = draft.pick(0, 7, 2**40)
    return column


def _expression(draft: Draft) -> None:
    subject = text = _subject(draft)
    for _ in range(draft.between(2, 4)):
        number = draft.between(1, 7)
        text = draft.pick(
            f"({text} {draft.pick('+', '-', '*', '%', '/', '&', '^')} {number})",
            f"({_comparison(draft, subject)} ? {text} : {draft.pick(number, 0, subject)})",
            f"({text} || {_comparison(draft, subject)})",
            f"{draft.pick('min', 'max')}({text}, {number})",
            f"abs({text} - {number})",
        )
    _show(draft, text)


def _chain(draft: Draft) -> None:
    subject, result, count = _subject(draft), draft.name("chosen"), draft.between(3, 7)
    values = _column(draft, count + 1)
    arms = [f"{result} = {value};" for value in values[1:]]
    if draft.chance(0.3):
        arms[draft.between(0, count - 1)] = draft.pick(f"{result} = {subject} + 2;", "d0.Lock = 1;", "{}")
    draft.write(f"num {result} = {draft.pick(values[0], values[0], subject)};")
    draft.write(" else ".join(f"if ({_comparison(draft, subject)}) {arm}" for arm in arms))
    _show(draft, result)


def _enum(draft: Draft) -> None:
    """It may last from round to round, be shown as it is, or get a value that is no constant."""
    name, count = draft.name("state"), draft.between(2, 6)
    draft.write(f"static const num {name}_table[] = {{{', '.join(map(str, _column(draft, count)))}}};")
    draft.write(f"{'static ' * draft.chance(0.5)}int {name} = 0;")
    for value in range(1, count):
        condition = draft.pick(test(draft), f"{name} == {value - 1} && d0.On", f"(int)d0.Color % 3 == {value % 3}")
        draft.write(f"if ({condition}) {name} = {value};")
    if draft.chance(0.15):
        draft.write(f"if (d0.On) {name} = (int)d0.Mode % {count};")
    _show(draft, f"{name}_table[{name}]")
    for _ in range(draft.between(0, 2)):
        _show(draft, draft.pick(f"{name} == {count - 1}", f"!{name}", f"{name} ? 4 : 9", f"{name} < 2", name))
    if draft.chance(0.3):
        with draft.block(f"if ({name} != 1)"):
            statements.statement(draft)


def _record(draft: Draft) -> None:
    subject, count = _subject(draft), draft.between(3, 6)
    columns = {draft.name("field"): _column(draft, count + 1) for _ in range(draft.between(2, 5))}
    arms = [" ".join(f"{name} = {column[at]};" for name, column in columns.items()) for at in range(count + 1)]
    if draft.chance(0.3):
        arms[draft.between(0, count)] = f"{next(iter(columns))} = d0.Mode;"
    draft.write(f"num {', '.join(f'{name} = 0' for name in columns)};")
    tests = [draft.pick(test(draft), f"{subject} == {at}", f"d0.Color == {at * 2}") for at in range(count)]
    draft.write(" ".join(map("if ({}) {{ {} }} else".format, tests, arms)) + f" {{ {arms[-1]} }}")
    for name in columns:
        _show(draft, name)


def _small_array(draft: Draft) -> None:
    """Its values may be one too large for a word, or go below 0."""
    name, length = draft.name("small"), draft.pick(3, 6, 10, 13, 17, 26, 53, 54)
    high = 2 ** max(53 // length, 1) - draft.pick(1, 1, 1, 0) if length > 6 else 200
    values = ", ".join(str(draft.pick(0, high, draft.between(0, high))) for _ in range(length))
    draft.write(f"{'static ' * draft.chance(0.7)}int {name}[{length}] = {{{draft.pick(values, values, '0')}}};")
    draft.write(f"const int {name}_at = (abs((int)d0.Error) * 5 + (int)d0.Color) % {length};")
    cell = f"{name}[{name}_at]"
    draft.write(
        draft.pick(
            f"if ({cell} > 0) {cell}--;",
            f"{cell} -= d0.On && {cell} {draft.pick('>', '>', '>=')} 0;",
            f"{cell} += {cell} {draft.pick('<', '<', '<=')} {high};",
            f"{cell} = !{cell};",
            f"{cell} = min((int)d0.Color, {high}); {name}[0] = 1;",
        )
    )
    _show(draft, cell)
    _show(draft, f"{name}[(int)d0.Mode % {length}]")


_SHAPES = {_expression: 3, _chain: 3, _enum: 2, _record: 2, _small_array: 2}
