"""Gives gcc the meaning of an `asm`: each line of its text becomes a case of a `switch` on the line number.

It knows only the instructions that the generator writes, and shares nothing with the emulator. Anything else becomes
text that gcc refuses, which keeps the reducer from making nonsense of a block.
"""

import ast
import re
import zlib
from collections.abc import Callable

from ic11_emulator.game.tables import ENUMS

from .tokens import Node

_STATEMENTS = {
    "move": "{0} = {1};",
    "add": "{0} = {1} + {2};",
    "sub": "{0} = {1} - {2};",
    "min": "{0} = chip_min({1}, {2});",
    "max": "{0} = chip_max({1}, {2});",
    "l": "{0} = load({1}, {2});",
    "s": "store({0}, {1}, {2});",
    "yield": "yield();",
    "push": "stack[sp++] = {0};",
    "pop": "{0} = stack[--sp];",
    "peek": "{0} = stack[sp - 1];",
}
_RELATIONS = {"lt": "<", "le": "<=", "gt": ">", "ge": ">=", "eq": "==", "ne": "!="}
_CONDITIONS = {"": "1", "dns": "!connected({0})", **{name: f"{{0}} {sign} {{1}}" for name, sign in _RELATIONS.items()}}
_JUMP = re.compile(rf"[jb](r?)({'|'.join(_CONDITIONS)})(al)?")


def translate_asm(nodes: list[Node], translate: Callable[[list[Node]], str]) -> str:
    """`nodes` are what the brackets after `asm` hold, and `translate` respells an operand."""
    before, after, names, registers = [], [], {}, set()
    for at, node in enumerate(nodes):
        if node.text == "(":
            operand, constraint = f"operand{len(before)}", nodes[at - 1].text.strip('"')
            names[f"%{len(before)}"] = operand
            if nodes[at - 2].text == "[":
                names[f"%[{nodes[at - 2].children[0].text}]"] = operand
            value = f"({translate(node.children)})"
            if constraint.startswith(("=", "+")):
                start = f"*{operand}_home" if "+" in constraint else "NAN"
                before.append(f"__auto_type {operand}_home = &{value}; double {operand} = {start};")
                after.append(f"*{operand}_home = {operand};")
            else:
                before.append(f"{f'operand{constraint}' if constraint.isdigit() else f'double {operand}'} = {value};")
        elif re.fullmatch(r'"r(a|\d+)"', node.text):
            registers.add(node.text.strip('"'))
    lines = [re.findall(r'HASH\(".*?"\)|#.*|\S+', line) for line in ast.literal_eval(nodes[0].text).split("\n")]
    lines = [[word for word in line if not word.startswith("#")] for line in lines]
    names |= {line[0][:-1]: str(number) for number, line in enumerate(lines) if line and line[0].endswith(":")}
    cases = " ".join(f"case {number}: {_statement(line, number, names)}" for number, line in enumerate(lines))
    scratch = "".join(f"double {name}; " for name in sorted(registers))
    return (
        f"({{ {' '.join(before)} {scratch}double stack[8]; int sp = 0, line = 0; "
        f"while (1) {{ switch (line) {{ {cases} }} break; }} {' '.join(after)} }})"
    )


def _statement(words: list[str], number: int, names: dict[str, str]) -> str:
    if not words or words[0].endswith(":"):
        return ";"
    mnemonic, *operands = words[0], *(_operand(word, names) for word in words[1:])
    jump = _JUMP.fullmatch(mnemonic)
    if not jump:
        return _STATEMENTS[mnemonic].format(*operands) if mnemonic in _STATEMENTS else "unknown instruction"
    is_relative, condition, links = jump.groups()
    link, base = f"ra = {number + 1}; " if links else "", number if is_relative else 0
    return f"if ({_CONDITIONS[condition].format(*operands)}) {{ {link}line = {base} + {operands[-1]}; continue; }}"


def _operand(word: str, names: dict[str, str]) -> str:
    if word.startswith("HASH("):
        return str(hash_of(word[6:-2]))
    return f"({names.get(word) or ENUMS['LogicType'].get(word, word)})"


def hash_of(text: str) -> int:
    return (zlib.crc32(text.encode("utf-8")) ^ 2**31) - 2**31
