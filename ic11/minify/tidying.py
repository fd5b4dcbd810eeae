"""Drops the lines of a script that do nothing, and keeps every instruction."""

from collections import Counter

from ic11.backend.text.names import is_built_in
from ic11.backend.text.numerals import spell_number
from ic11.scripts.meanings import Number, Operands, words_of
from ic11.scripts.tracing import Trace
from ic11_emulator.chip.operands import PREDEFINED_ALIASES, REGISTER_NAMES
from ic11_emulator.program.loader import Program


def without_comments(text: str) -> list[str]:
    """Each line keeps its number."""
    return "\n".join(" ".join(words_of(line)) for line in text.split("\n")).rstrip().split("\n")


def tidy(trace: Trace) -> list[str] | None:
    """None if a line's number means more than the target of a plain jump, or a line depends on how a name is spelt."""
    statements, texts = trace.program.statements, trace.source.text.split("\n")
    reached = sorted({step.line for step in trace.main.steps})
    targets = {line: _target(trace, line) for line in reached if statements[line].signature.is_jump}
    is_exact = not trace.calculates_with_lines and not any(step.is_broken for step in trace.main.steps)
    given = Counter(filter(None, [*(each.operand("name") for each in statements), *trace.program.labels]))
    is_exact &= not any(given[name] > 1 or is_built_in(name) for name in trace.program.labels)
    if not is_exact or any(target is not None and target < 0 for target in targets.values()):
        return None
    names = _spellings(trace.program, given)
    defines = [each.line for name, each in trace.program.defines.items() if name not in names]
    kept = [
        line
        for line in sorted({*reached, *defines})
        if statements[line].mnemonic and statements[line].operand("name") not in names
    ]
    lines = ["#"] if kept and kept[0] > 0 and statements[kept[0]].mnemonic == "sleep" else []  # Line 0 cannot sleep.
    first = len(lines)
    for line in kept:
        mnemonic, *operands = words_of(texts[line])
        operands = [names.get(word, word) for word in operands]
        if (target := targets.get(line)) is not None:
            goal = first + sum(each < target for each in kept)
            operands[-1] = str(goal - len(lines) if statements[line].signature.is_relative else goal)
        lines.append(" ".join([mnemonic, *operands]))
    return lines


def _target(trace: Trace, line: int) -> int | None:
    """None is a return address in a register."""
    statement = trace.program.statements[line]
    kind, word = statement.signature.operands[-1], statement.operands[-1]
    target = Operands(trace.program, trace.host, PREDEFINED_ALIASES).meaning(kind, word, word, line)
    return int(target.value) + line * statement.signature.is_relative if isinstance(target, Number) else None


def _spellings(program: Program, given: Counter[str]) -> dict[str, str]:
    """What can be written in place of a name wherever it stands. `given` counts the definitions of each."""
    places = {
        (word.partition(":")[0], kind)
        for each in program.statements
        for kind, word in zip(each.signature.operands, each.operands, strict=True)
    }
    found = {name: str(line) for name, line in program.labels.items()}
    for name, define in program.defines.items():
        is_value = all(kind in ("value", "name") for word, kind in places if word == name)
        if (is_value or define.value.is_integer()) and (spelling := spell_number(define.value, frozenset(given))):
            found[name] = spelling
    for each in program.statements:
        if each.mnemonic == "alias" and each.operands[1] in REGISTER_NAMES and each.operands[1] not in given:
            name, register = each.operands
            found |= {} if (name, "int") in places else {name: register}  # There an alias truncates, and `r0` rounds.
    plain = (name for name in found if given[name] == 1 and not is_built_in(name) and (name, "device") not in places)
    return {name: found[name] for name in plain}
