"""Warns of a register that is read before it is written, and of a return address that a nested call overwrites."""

from collections import defaultdict
from collections.abc import Iterator

from ic11.checking.scrutiny import Scrutiny, Word, register_of
from ic11.diagnostics import Log, Note
from ic11.scripts.meanings import Broken, Indirect, Meaning, Register
from ic11.scripts.steps import selector_of
from ic11_emulator.chip.operands import RA, REGISTER_NAMES, SP


def warn_of_unset_registers(script: Scrutiny, log: Log) -> None:
    """As for C, only where the first run of a read is sure to find nothing set. Once for each register."""
    writers: dict[int, int] = defaultdict(int)
    for line in range(len(script.words)):
        for written in _written(script, line):
            writers[written] |= 1 << line
    reported = {SP}  # It starts at 0.
    for word in script.all_words():
        register = _read(word)
        if register is None or register in reported or not script.graph.reached >> word.line & 1:
            continue
        if script.program.statements[word.line].mnemonic == "push":  # A subroutine saves whatever is there.
            continue
        if not writers[register] & script.graph.before_first_run(word.line):
            reported.add(register)
            name = word.token if register_of(word.meaning) is not None else REGISTER_NAMES[register]
            message = f"'{name}' is read before it is set" if writers[register] else f"'{name}' is read and never set"
            note = "it holds 0 on a new chip, and otherwise whatever the last program left"
            log.warn("uninitialized", word.span, message, note)


def _written(script: Scrutiny, line: int) -> Iterator[int]:
    """All that it may write."""
    if script.program.statements[line].signature.link:
        yield RA
    for word in script.words[line]:
        for meaning in word.meanings if word.kind in ("dest", "inout") else ():
            yield from [meaning.number] if isinstance(meaning, Register) else range(len(REGISTER_NAMES))


def _read(word: Word) -> int | None:
    """The register that it is sure to read. `ins` may well fill one that holds anything."""
    selector: Meaning | None = word.meaning and selector_of(word.meaning)
    if isinstance(selector, Indirect):
        return selector.number
    return None if word.kind in ("dest", "inout") else register_of(selector)


def warn_of_lost_returns(script: Scrutiny, log: Log) -> None:
    for call, end in _Subroutines(script).lost_returns():
        log.warn(
            "lost-return",
            script.span(call),
            "this call overwrites 'ra', which the subroutine around it still needs",
            Note("so this goes back to the line after that call, and not to the caller", script.span(end)),
            "write 'push ra' before the call, and 'pop ra' after it",
        )


class _Subroutines:
    def __init__(self, script: Scrutiny) -> None:
        self._script, self._goals = script, script.graph.goals
        statements = script.program.statements
        self._calls = {line: goal for line, goal in self._goals.items() if statements[line].signature.link}
        self._entries = sorted({goal for goal in self._calls.values() if isinstance(goal, int)})
        self._returning: set[int] = set()
        while fresh := {each for each in self._entries if each not in self._returning and self._may_return(each)}:
            self._returning |= fresh

    def lost_returns(self) -> Iterator[tuple[int, int]]:
        """Each call, with a return that then goes astray. A subroutine that jumps to the main program has ended."""
        main = self._walk([0], set())
        inner = self._walk(self._entries, main) - main
        restores = {line for line in inner if RA in _written(self._script, line)}
        for call in sorted(inner.intersection(self._calls)):
            if self._comes_back(call):
                stops = main | {line for line in restores if not self._is_conditional_call(line)}
                if ends := [line for line in self._walk([call + 1], stops) - main if self._is_return(line)]:
                    yield call, min(ends)

    def _is_return(self, line: int) -> bool:
        words = self._script.words[line]
        is_jump = bool(words) and words[-1].kind == "target" and line not in self._calls
        return is_jump and register_of(words[-1].meaning) == RA

    def _is_conditional_call(self, line: int) -> bool:
        return line in self._calls and self._script.program.statements[line].signature.condition is not None

    def _may_return(self, entry: int) -> bool:
        return any(map(self._is_return, self._walk([entry], set())))

    def _comes_back(self, call: int) -> bool:
        goal = self._calls[call]
        is_broken = isinstance(self._script.words[call][-1].meaning, Broken)
        return goal in self._returning or not (isinstance(goal, int) or is_broken)

    def _walk(self, starts: list[int], stops: set[int]) -> set[int]:
        """The lines that follow for certain jumps, stepping over calls."""
        found: set[int] = set()
        waiting = list(starts)
        while waiting:
            line = waiting.pop()
            if line < len(self._script.words) and line not in found:
                found.add(line)
                waiting += () if line in stops else self._following(line)
        return found

    def _following(self, line: int) -> Iterator[int]:
        goal, statement = self._goals.get(line), self._script.program.statements[line]
        if isinstance(goal, int) and line not in self._calls:
            yield goal
        if goal is None or statement.signature.condition or (line in self._calls and self._comes_back(line)):
            yield line + 1
