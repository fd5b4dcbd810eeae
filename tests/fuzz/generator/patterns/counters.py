"""Loops with counters that wrap, with start values behind a flag, and with a bound that could be counted down.

Each comes with its near misses: a step that is skipped, a start that shows, a counter that is used.
"""

from .. import devices
from ..draft import Draft
from ..values import Risky

_READINGS = ("d0.Pressure", "d1.Temperature", "d0.Setting")
_MOST_ROUNDS = 16


def counters(draft: Draft) -> None:
    draft.require_effects()
    draft.require_strict_math()
    if draft.rounds > _MOST_ROUNDS:
        raise Risky
    with draft.block(""):
        draft.one_of({_clocks: 1, _start_values: 1, _bounded_wait: 0.7})


def _show(draft: Draft, value: str) -> str:
    return devices.writer(draft).format(f"({value})") + ";"


def _sometimes(draft: Draft) -> str:
    return f"{draft.pick(*_READINGS)} > {draft.pick(0, 1, 10)}"


def _repeat(draft: Draft, rounds: int, body: list[str]) -> None:
    name, start = draft.name("tick"), draft.pick(0, 0, 3)
    head = draft.pick(
        f"for (int {name} = {start}; {name} < {start + rounds}; {name}++)",
        f"for (int {name} = {rounds}; {name}; {name}--)",
    )
    with draft.block(head, rounds=rounds):
        for line in body:
            draft.write(line)


def _clocks(draft: Draft) -> None:
    body = [line for _ in range(draft.pick(1, 2, 3, 3, 4)) for line in _wrapping_counter(draft)]
    if draft.chance(0.15):
        body.insert(draft.between(0, len(body)), f"if ({_sometimes(draft)}) continue;")
    _repeat(draft, draft.between(9, 14), body)


def _wrapping_counter(draft: Draft) -> list[str]:
    n, period = draft.name("phase"), draft.pick(2, 3, 4, 4, 5, 7)
    draft.write(f"int {n} = {draft.pick(0, 0, 0, 0, 1, period - 1, period, period + 1)};")
    act = _show(draft, draft.pick("1", n))
    step = draft.pick(
        f"{n} = ({n} + {draft.pick(1, 1, 1, 2)}) % {period};",
        f"{n} = ({n} + 1) & {draft.pick(1, 3, 3, 7, 5)};",
        f"{n} = !{n};",
        f"if (++{n} >= {period}) {{ {n} = {draft.pick(0, 0, 1)}; {act} }}",
        f"if ({n}++ == {period}) {{ {act} {n} = 0; }}",
        f"if (--{n} <= 0) {{ {n} = {period}; {act} }}",
        f"if ({n} == 0) {{ {act} {n} = {period}; }} {n}--;",
        f"{n} = {n} > 0 ? {n} - 1 : {period};",
    )
    if draft.chance(0.1):
        step = draft.pick(f"if ({_sometimes(draft)}) {{ {step} }}", f"{step} if ({_sometimes(draft)}) {n} = 0;")
    use = _show(draft, draft.pick(n, n, f"{n} == 1", f"{n} < 2"))
    return draft.pick([step, use], [step, use], [use, step], [use, step, use])


def _start_values(draft: Draft) -> None:
    flag, old, new = draft.name("primed"), draft.name("earlier"), draft.name("sample")
    draft.write(f"int {flag} = {draft.pick(0, 0, 0, 0, 1)};")
    draft.write(f"num {old} = {draft.pick(0, 7, -1)};")
    is_set = draft.pick(flag, flag, f"{flag} > 0", f"{flag} > 1", f"({flag} || {_sometimes(draft)})")
    use = draft.pick(
        f"if ({is_set}) {_show(draft, f'{new} - {old}')}",
        _show(draft, f"{is_set} ? {new} + {old} : 0"),
        _show(draft, f"{is_set} && {new} > {old}"),
        f"if (!({is_set})) {old} = {new}; {_show(draft, old)}",
        f"{old} = {is_set} ? max({old}, {new}) : {new}; {_show(draft, old)}",
    )
    raise_flag = draft.pick(f"{flag} = 1;", f"{flag}++;", f"{flag} = {_sometimes(draft)};")
    update = draft.pick(
        f"{old} = {new}; {raise_flag}",
        f"if ({_sometimes(draft)}) {{ {old} = {new}; {raise_flag} }}",
        f"if ({_sometimes(draft)}) {old} = {new}; {raise_flag}",
        raise_flag,
    )
    _repeat(draft, draft.between(3, 8), [f"num {new} = {draft.pick(*_READINGS)};", use, update])


def _bounded_wait(draft: Draft) -> None:
    amount, count = draft.name("amount"), draft.name("elapsed")
    reading = draft.pick(*_READINGS)
    draft.write(f"num {amount} = min({reading}, {draft.pick(2, 2.5, 3)}) {draft.pick('+ 0', '+ 0', '- 0.3')};")
    bound = draft.pick(amount, amount, f"{amount} * 2", f"{amount} * 4", f"{amount} * 3", f"{amount} * 0.5")
    start, step = draft.pick(0, 0, 0, 1, -1, 0.1), draft.pick(1, 1, 1, 0.5, 2, 3, 0.7)
    test, advance = f"{count} {draft.pick('<', '<', '<=')} {bound}", f"{count} += {step}"
    draft.write(f"num {count} = {start};")
    head, tail = draft.pick((f"for (; {test}; {advance})", ""), ("do", f"while ({advance}, {test});"))
    with draft.block(head, tail, rounds=26):
        draft.write(_show(draft, count if draft.chance(0.1) else reading))
    if draft.chance(0.2):
        draft.write(_show(draft, draft.pick(amount, count, test)))
