"""Several tests of a few values, which a decision table relates. The bounds are numbers that the readings take."""

from .. import devices, model, statements
from ..draft import Draft
from ..expressions import condition, number

_BOUNDS = (-8, -3.5, -1, 0, 0.5, 1, 2, 2.5, 3, 7, 10, 20, 90, 100)
_ORDERS = ("<", "<=", ">", ">=")


def decision(draft: Draft) -> None:
    draft.require_effects()
    draft.one_of(_DECISIONS)


def _subject(draft: Draft, value: object = None) -> str:
    """Finite, whole or wild."""
    name = draft.name("gauge")
    reading = draft.pick("d0.Pressure", "d1.Temperature", "d1.Error", "d0.Setting", "d1.Setting")
    draft.write(f"num {name} = {value or (reading if draft.chance(0.85) else number(draft, 0, False))};")
    return name


def _comparison(draft: Draft, subject: str, bound: object, symbols: tuple[str, ...] = _ORDERS) -> str:
    text = f"{subject} {draft.pick(*symbols)} {bound}"
    return f"!({text})" if draft.chance(0.1) else text


def _act_on(draft: Draft, test: str) -> None:
    if draft.chance(0.5):
        draft.write(devices.writer(draft).format(f"({test})") + ";")
    else:
        with draft.block(f"if ({test})"):
            statements.body(draft, 1)


def _range(draft: Draft) -> None:
    x, (low, high) = _subject(draft), sorted(draft.random.sample(_BOUNDS, 2))
    neighbours = f"{x} == {low} || {x} == {low + 1}"
    if draft.chance(0.2):
        low = -high
    elif not draft.is_fast and draft.chance(0.2):
        target = _subject(draft)
        low, high = f"{target} - 1", f"{target} + {draft.pick(-2, 0, 1, 2)}"
    inside = f"{_comparison(draft, x, low, ('>', '>='))} && {_comparison(draft, x, high, ('<', '<='))}"
    outside = f"{_comparison(draft, x, low, ('<', '<='))} || {_comparison(draft, x, high, ('>', '>='))}"
    _act_on(draft, draft.pick(inside, inside, outside, outside, neighbours, f"{x} > 0 ? 1 : {x} < 0 ? -1 : 0"))


def _latch(draft: Draft) -> None:
    """A hysteresis, round numbers or round a target. Its gap may be 0 or less."""
    x, on, low = _subject(draft), draft.name("latched"), draft.pick(*_BOUNDS)
    high: object = draft.pick(*_BOUNDS)
    if not draft.is_fast and draft.chance(0.4):
        target = _subject(draft)
        low, high = f"{target} - {draft.pick(0, 1, 2)}", f"{target} + {draft.pick(-2, 0, 1, 1, 2)}"
    start, stop = _comparison(draft, x, low, ("<", "<=")), _comparison(draft, x, high, (">", ">="))
    draft.write(f"static bool {on};")
    draft.write(
        draft.pick(
            f"{on} = {start} || ({on} && !({stop}));",
            f"{on} = {on} ? !({stop}) : {start};",
            f"if ({on}) {{ if ({stop}) {on} = false; }} else if ({start}) {on} = true;",
            f"if ({start}) {on} = true; if ({stop}) {on} = false;",
        )
    )
    statements.show(draft, draft.add(on, model.FLAG, is_writable=False, is_static=True))


def _formula(draft: Draft) -> None:
    subjects, bounds = [_subject(draft) for _ in range(draft.between(1, 2))], draft.random.sample(_BOUNDS, 2)
    flags = [draft.name("flag") for _ in range(draft.between(0, 2))]
    for flag in flags:
        draft.write(f"bool {flag} = {draft.pick('d0.On', condition(draft, 0))};")

    def tree(depth: int) -> str:
        if depth == 0:
            x, bound = draft.pick(*subjects), draft.pick(*bounds, *bounds, subjects[0])
            return draft.pick(*flags, *[_comparison(draft, x, bound, (*_ORDERS, "==", "!="))] * 3)
        a, b, c = tree(depth - 1), tree(draft.between(0, depth - 1)), tree(0)
        return draft.pick(f"({a} && {b})", f"({a} || {b})", f"({c} ? {a} : {b})", f"(({a}) != ({b}))", f"!({a})")

    _act_on(draft, tree(draft.between(1, 3)))


def _chain_that_meets_nan(draft: Draft) -> None:
    """One test may catch the NaN of the others."""
    draft.require_strict_math()
    x, y = _subject(draft, "d0.Setting"), _subject(draft, draft.pick("d1.Setting", "d1.Ratio", "d1.Pressure"))
    result = _subject(draft, draft.pick(f"{x} - {y}", f"{x} * 2 + {y}", f"{x} + 1", f"{x} > {y} ? {x} : 1", x))
    subjects = [x, y, result] if draft.chance(0.7) else draft.random.sample([x, y, result], 3)
    with draft.block(f"if ({' && '.join(_comparison(draft, each, draft.pick(*_BOUNDS)) for each in subjects)})"):
        statements.body(draft, 1)


def _row_of_tests(draft: Draft) -> None:
    x = _subject(draft, draft.pick("d0.Setting", "d1.Ratio"))
    for _ in range(draft.between(2, 4)):
        with draft.block(f"if ({_comparison(draft, x, draft.pick(*_BOUNDS))})"):
            statements.write_device(draft)
        if draft.chance(0.15):
            statements.statement(draft)


def _shared_limit(draft: Draft) -> None:
    limit, symbol, late = _subject(draft, "d0.Setting"), draft.pick(*_ORDERS), []
    for _ in range(draft.between(2, 4)):
        x = _subject(draft)
        draft.write(f"if ({x} {symbol if draft.chance(0.9) else draft.pick(*_ORDERS)} {limit}) {x} = {limit};")
        late.append(devices.writer(draft).format(x) + ";")
        if draft.chance(0.2):
            draft.write(late.pop())
    for line in late:
        draft.write(line)


def _guarded_root(draft: Draft) -> None:
    """Once it runs always it may be NaN, even under --fast-math."""
    x, bound = _subject(draft, "d0.Pressure"), draft.pick(0, 1, 2)
    _act_on(draft, f"{x} <= {bound} || sqrt({x} - {draft.pick(0, bound)}) <= {bound}")


def _status_word(draft: Draft) -> None:
    """Bits that are clear, unless a place comes twice or the word starts with some."""
    word, counter, start = draft.name("status"), draft.name("i"), draft.pick(0, 0, 0, 1, 6)
    draft.write(f"int {word} = {start};")

    def marking(place: object, test: str) -> str:
        union = draft.pick("|=", "|=", "+=", "^=")
        return draft.pick(
            f"if ({test}) {word} {union} 1 << {place};",
            f"{word} {union} ({test}) << {place};",
            f"{word} {union} {test} ? 1 << {place} : 0;",
        )

    if draft.chance(0.5):
        head = draft.pick("= 0; {0} < 6; {0}++", "= 5; {0} >= 0; {0}--", "= 1; {0} <= 6; {0}++").format(counter)
        place = draft.pick(counter, counter, f"({counter} + 1)", f"(6 - {counter})", f"({counter} / 2)")
        test = _comparison(draft, f"d1.slot[{counter}].{draft.pick('Quantity', 'Damage')}", 2)
        draft.write(f"for (int {counter} {head}) {{ {marking(place, test)} }}")
    else:
        for _ in range(draft.between(2, 4)):
            draft.write(marking(draft.between(0, 5), draft.pick("d0.On != 0", "d1.Open != 0", "d1.Setting > 1")))
    draft.write(devices.writer(draft).format(word) + ";")


def _priorities(draft: Draft) -> None:
    """A chain of constants, in which one arm keeps the old value and another may calculate."""
    name, count = draft.name("priority"), draft.between(3, 6)
    draft.write(f"static num {name};")
    for arm in range(count):
        test = _comparison(draft, draft.pick("d0.Pressure", "d1.Temperature", "d1.Setting"), draft.pick(*_BOUNDS))
        value = draft.pick(*[arm + 2] * 5, name, f"-{name}")
        draft.write(f"{'else ' * (arm > 0)}if ({test}) {name} = {value};")
    draft.write(devices.writer(draft).format(name) + ";")


def _difference(draft: Draft) -> None:
    """Uses that ignore its sign or its size, and some that do not."""
    draft.require_strict_math()
    x = _subject(draft, f"{_subject(draft)} - {_subject(draft)}")
    for use in (f"-{x}", *draft.random.sample([f"{x} * {x}", f"abs({x})", f"{x} * 0.1 / 2 * 0", f"{x} + 1"], 2)):
        draft.write(devices.writer(draft).format(use) + ";")


_DECISIONS = {
    _range: 3,
    _latch: 2,
    _formula: 3,
    _chain_that_meets_nan: 1.5,
    _row_of_tests: 1.2,
    _shared_limit: 1.5,
    _guarded_root: 0.5,
    _status_word: 2.5,
    _priorities: 1.2,
    _difference: 0.8,
}
