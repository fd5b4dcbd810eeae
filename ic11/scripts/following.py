"""Follows a script from line to line, and finds its procedures.

A state is a line together with what decides where control can go from it: the aliases, and the return addresses in
registers and on the stack. A `jal` is a call if every path from its target returns and leaves the stack of return
addresses as it was. Otherwise it is a jump that remembers where it came from, so nothing rests on a convention.
"""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import NamedTuple

import attrs

from ic11.scripts.meanings import Broken, Indirect, Lost, Meaning, Number, Operands, Register, Socket, words_of
from ic11.scripts.steps import Kind, Procedure, Shape, Step, procedure_of, smallest_shape
from ic11_emulator.chip.operands import PREDEFINED_ALIASES, RA, SP, Binding
from ic11_emulator.game.tables import HostKind
from ic11_emulator.program.loader import Program

MOST_STATES = 30_000
_MOST_SAVED = 12
_MOST_NESTED = 32
_OWN, _UNCLEAR = -1, -2
"""In place of a line: where this procedure returns to, and an address that depends on the path."""

_Aliases = frozenset[tuple[str, Binding]]


class _State(NamedTuple):
    line: int
    aliases: _Aliases
    addresses: frozenset[tuple[int, int]]
    """The registers that hold a return address."""
    saved: tuple[int | None, ...] = ()
    """The top of the stack, from the oldest return address on. None is any other value."""
    stage: int = 0
    """1 once a jump is taken. Each further stage tries one line that a computed target can be."""
    goal: int | None = None
    """The line that a taken jump has been found to go to."""

    def at(self, line: int) -> "_State":
        return self._replace(line=line, stage=0, goal=None)

    def address_in(self, register: int) -> int | None:
        return dict(self.addresses).get(register)

    def holding(self, register: int, address: int | None) -> "_State":
        others = {pair for pair in self.addresses if pair[0] != register}
        return self._replace(addresses=frozenset(others if address is None else {*others, (register, address)}))


class _Summary(NamedTuple):
    procedure: Procedure
    aliases: _Aliases
    addresses: Mapping[int, int]
    """Both as they are when it returns."""


class _Improper(Exception):
    """The lines from `entry` are no procedure."""

    def __init__(self, entry: int) -> None:
        super().__init__()
        self.entry = entry


_Move = tuple[Step, Sequence[_State]]


class Follower:
    """`targets` has the values that the operand of each computed jump is known to take, by line."""

    def __init__(self, text: str, program: Program, host: HostKind, targets: Mapping[int, Sequence[float]]) -> None:
        self._program, self._targets = program, targets
        self._words = [words_of(line)[1:] for line in text.split("\n")]
        self._operands = cache(lambda aliases: Operands(program, host, dict(aliases)))
        self._summaries: dict[tuple[int, _Aliases], _Summary | None] = {}
        self._procedures: dict[Shape, Procedure] = {}
        self._entries: list[int] = []
        self._states = 0
        self.keepers: dict[int, int] = {}
        """The registers that hold a return address at some time, each with such a line."""
        self.calculates_with_lines = False

    def follow(self, *, is_new_chip: bool) -> Procedure:
        """On a new chip `ra` starts as line 0, and on another as anything."""
        start = _State(0, frozenset(PREDEFINED_ALIASES.items()), frozenset({(RA, 0 if is_new_chip else _UNCLEAR)}))
        return self._intern(self._explore(start))

    def _explore(self, start: _State) -> dict[_State, _Move]:
        moves: dict[_State, _Move] = {}
        waiting = [start]
        while waiting:
            if (state := waiting.pop()) not in moves:
                self._states += 1
                if self._states > MOST_STATES:
                    raise Lost(state.line, f"its aliases and return addresses combine in over {MOST_STATES:,} ways")
                self.keepers.update((register, state.line) for register, _ in state.addresses if register != RA)
                moves[state] = self._move(state)
                waiting += moves[state][1]
        return moves

    def _intern(self, moves: dict[_State, _Move]) -> Procedure:
        position = {state: index for index, state in enumerate(moves)}
        ways = [[position[each] for each in following] for _, following in moves.values()]
        shape = smallest_shape([step for step, _ in moves.values()], ways)
        return self._procedures.setdefault(shape, procedure_of(shape))

    def _summary(self, entry: int, aliases: _Aliases) -> _Summary | None:
        if entry in self._entries:
            raise _Improper(entry)
        if len(self._entries) >= _MOST_NESTED:
            raise Lost(entry, f"its calls nest more than {_MOST_NESTED} deep")
        if (entry, aliases) not in self._summaries:
            self._entries.append(entry)
            try:
                self._summaries[entry, aliases] = self._summarize(_State(entry, aliases, frozenset({(RA, _OWN)})))
            except _Improper as error:
                if error.entry != entry:
                    raise
                self._summaries[entry, aliases] = None
            finally:
                self._entries.pop()
        return self._summaries[entry, aliases]

    def _summarize(self, start: _State) -> _Summary | None:
        moves = self._explore(start)
        ends = [state for state, (step, _) in moves.items() if step.kind is Kind.RETURN]
        faults = [state for state, (step, _) in moves.items() if step.kind is Kind.STOP and step.mnemonic]
        if len({state.aliases for state in ends}) != 1 or _leading_to([*ends, *faults], moves) != set(moves):
            return None
        registers = {register for state in ends for register, _ in state.addresses}
        held = {register: {state.address_in(register) for state in ends} for register in registers}
        agreed = {register: each.pop() if len(each) == 1 else _UNCLEAR for register, each in held.items()}
        return _Summary(self._intern(moves), ends[0].aliases, {k: v for k, v in agreed.items() if v is not None})

    def _move(self, state: _State) -> _Move:
        line = state.line
        if not 0 <= line < len(self._program.statements):
            return Step(len(self._program.statements) - 1, Kind.STOP), ()
        statement = self._program.statements[line]
        if statement.mnemonic in ("", "define"):
            return Step(line, Kind.PASS), [state.at(line + 1)]
        if statement.mnemonic in ("alias", "label"):
            return self._alias(state)
        pairs = zip(statement.signature.operands, statement.operands, strict=True)
        words = self._words[line] if len(self._words[line]) == len(statement.operands) else statement.operands
        meaning = self._operands(state.aliases).meaning
        operands = [meaning(kind, token, word, line) for (kind, token), word in zip(pairs, words, strict=True)]
        if not statement.signature.is_jump:
            return self._act(state, statement.mnemonic, operands)
        if state.stage or statement.signature.condition is None:
            return self._jump(state, operands[-1])
        tested = tuple(self._as_data(state, operand) for operand in operands[:-1])
        return Step(line, Kind.TEST, statement.signature.condition, tested), [
            state._replace(stage=1),
            state.at(line + 1),
        ]

    def _alias(self, state: _State) -> _Move:
        line, statement = state.line, self._program.statements[state.line]
        name = statement.operand("name") or ""
        binding = self._operands(state.aliases).binding(statement.operand("regpin") or "", line)
        if isinstance(binding, Broken):
            return Step(line, Kind.ACT, "alias", (Broken(name, "", ""), binding)), [state.at(line + 1)]
        aliases = frozenset((dict(state.aliases) | {name: binding}).items())
        if isinstance(binding, int):
            return Step(line, Kind.PASS), [state.at(line + 1)._replace(aliases=aliases)]
        screw = self._operands(state.aliases).meaning("pin", statement.operand("regpin") or "", name, line)
        return Step(line, Kind.PASS, "alias", (screw,)), [state.at(line + 1)._replace(aliases=aliases)]

    def _act(self, state: _State, mnemonic: str, operands: list[Meaning]) -> _Move:
        line, after = state.line, state.at(state.line + 1)
        last = operands[-1] if operands else None
        address = state.address_in(last.number) if isinstance(last, Register) else None
        match mnemonic, operands:
            case "hcf", _:
                return Step(line, Kind.STOP, "hcf"), ()
            case "move", [Register(number), _] if address is not None and number != SP:
                return Step(line, Kind.PASS), [after.holding(number, address)]
            case "push", _ if address is not None:
                return Step(line, Kind.SAVE), [self._pushed(after, address)]
            case "pop", [Register(number)] if state.saved and state.saved[-1] is not None and number != SP:
                return Step(line, Kind.RESTORE), [
                    after.holding(number, state.saved[-1])._replace(saved=state.saved[:-1])
                ]
            case "peek", [Register(number)] if state.saved and state.saved[-1] is not None and number != SP:
                return Step(line, Kind.PASS), [after.holding(number, state.saved[-1])]
            case "pop" | "peek", _ if state.saved and state.saved[-1] is not None:
                raise Lost(line, "it takes a return address from the stack for a number")
        step = Step(line, Kind.ACT, mnemonic, tuple(operands))
        kept = len(operands) - len(step.sources)
        step = attrs.evolve(step, operands=(*operands[:kept], *(self._as_data(state, each) for each in step.sources)))
        if mnemonic == "ins" and isinstance(step.target, Number):
            raise Lost(line, "it changes the bits of a return address")
        if mnemonic == "push" and state.saved:
            after = self._pushed(after, None)
        elif mnemonic == "pop":
            after = after._replace(saved=state.saved[:-1])
        if isinstance(step.target, Register):
            if step.target.number == SP and state.saved:
                raise Lost(line, "it sets sp while a return address is on the stack")
            after = after.holding(step.target.number, None)
        return step, [after]

    def _pushed(self, state: _State, entry: int | None) -> _State:
        if len(state.saved) >= _MOST_SAVED:
            raise Lost(state.line - 1, "it pushes return addresses faster than it pops them")
        return state._replace(saved=(*state.saved, entry))

    def _as_data(self, state: _State, operand: Meaning, *, is_target: bool = False) -> Meaning:
        """A line number in a register is the same in the result, whatever has become of that line."""
        if isinstance(operand, Socket):
            selector = self._as_data(state, operand.selector)
            assert not isinstance(selector, Socket | Broken)
            return Socket(operand.port, selector)
        if not isinstance(operand, Register | Indirect) or (address := state.address_in(operand.number)) is None:
            return operand
        if address == _OWN:
            raise _Improper(self._entries[-1])
        if address == _UNCLEAR or isinstance(operand, Indirect):
            raise Lost(state.line, "it calculates with a return address that is not known")
        self.calculates_with_lines |= not is_target
        return Number(float(address))

    def _jump(self, state: _State, target: Meaning) -> _Move:
        line, signature = state.line, self._program.statements[state.line].signature
        origin = line if signature.is_relative else 0
        if signature.link and signature.condition is None:  # It writes `ra` before it reads its target.
            state = state.holding(RA, line + 1)
        if state.goal is not None:
            return self._arrive(state, state.goal, is_call=signature.link)
        if isinstance(target, Broken):
            return Step(line, Kind.STOP, "j", (target,)), ()
        if isinstance(target, Register) and state.address_in(target.number) == _OWN and not origin:
            if state.saved or signature.link:
                raise _Improper(self._entries[-1])
            return Step(line, Kind.RETURN), ()
        if isinstance(target, Register) and state.address_in(target.number) == _UNCLEAR:
            raise Lost(line, f"it jumps to '{target.word}', which no call has set")
        target = self._as_data(state, target, is_target=not signature.is_relative)
        if isinstance(target, Number):
            return self._arrive(state, origin + int(target.value), is_call=signature.link)
        values, self.calculates_with_lines = self._targets.get(line, ()), True
        if state.stage < 2:
            return Step(line, Kind.AIM, "", (target,)), [state._replace(stage=2)] if values else ()
        value = values[state.stage - 2]
        taken = state._replace(goal=origin + int(value))
        if state.stage - 1 == len(values):
            return Step(line, Kind.PASS), [taken]
        label = next((name for name, place in self._program.labels.items() if place == value and not origin), "")
        return Step(line, Kind.TEST, "eq", (target, Number(value, label))), [
            taken,
            state._replace(stage=state.stage + 1),
        ]

    def _arrive(self, state: _State, goal: int, *, is_call: bool) -> _Move:
        line = state.line
        if goal < 0:
            return Step(line, Kind.ACT, "yield"), [(state.holding(RA, line + 1) if is_call else state).at(-goal)]
        if is_call:
            state = state.holding(RA, line + 1)
            return self._call(state, goal, line + 1) or (Step(line, Kind.PASS), [state.at(goal)])
        return Step(line, Kind.PASS), [state.at(goal)]

    def _call(self, state: _State, goal: int, back: int) -> _Move | None:
        summary = self._summary(goal, state.aliases)
        if summary is None or (state.saved and summary.procedure.uses_stack):
            return None
        touched = summary.procedure.mentions | set(summary.addresses)
        if any(register != RA and register in touched for register, _ in state.addresses):
            return None
        after = state.at(back)._replace(aliases=summary.aliases).holding(RA, None)
        for register, address in summary.addresses.items():
            after = after.holding(register, back if address == _OWN else address)
        return Step(state.line, Kind.CALL, callee=summary.procedure), [after]


def _leading_to(ends: Sequence[_State], moves: Mapping[_State, _Move]) -> set[_State]:
    sources: dict[_State, list[_State]] = {}
    for state, (_, following) in moves.items():
        for each in following:
            sources.setdefault(each, []).append(state)
    found, waiting = set(ends), list(ends)
    while waiting:
        fresh = [each for each in sources.get(waiting.pop(), ()) if each not in found]
        found.update(fresh)
        waiting += fresh
    return found
