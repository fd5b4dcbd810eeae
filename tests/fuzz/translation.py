"""Respells a program for gcc, token by token. Everything else about its meaning is left to gcc and `runtime.h`.

    int, 12             Whole, 12LL            integers have 64 bits, unless the program asks for a PC's
    "Hall", Color.Red   their numbers
    d0.On = x           world_write(PLACE(d0, 0, 0, 28), x)
    total               p3_total               so that many programs can share one compile

A member with a capital letter is a property, so a program's own members must be in lower case.
"""

import re
from collections.abc import Iterator
from pathlib import Path

from ic11_emulator.game.tables import CONSTANTS, ENUMS

from .asm_translation import hash_of, translate_asm
from .listing import BITS_IN_A_CELL, MATH_FUNCTION, NAME_TYPE, PC_TYPES, edit_source, files_of
from .tokens import ASSIGNMENTS, Node, parse, split

_TYPES = {**dict.fromkeys(("int", "long", "short", "char", "Color", "LogicType"), "Whole"), "float": "double"}
_PC_TYPES = {
    "long": "long long",
    "Color": "int",
    "LogicType": "Whole",
    "float": "double",
}  # On Windows, `long` is too short.
_STANDARD_TYPES = {"size_t", *(f"{sign}int{width}_t" for sign in ("", "u") for width in (8, 16, 32, 64))}
_STANDARD_MACRO = re.compile(r"[A-Z\d]+_(MIN|MAX|C|BIT)")
_TYPE_WORDS = {
    *_TYPES,
    *_STANDARD_TYPES,
    "signed",
    "unsigned",
    "num",
    "double",
    "bool",
    "void",
    "struct",
    "union",
    "enum",
    "const",
    "Device",
    "Group",
    "Name",
}
_STATEMENT_WORDS = {"if", "else", "while", "do", "for", "switch", "case", "default", "return", "goto"}
_HEADER = Path(__file__).with_name("runtime.h").read_text(encoding="utf-8")
_BYTE_FUNCTIONS = ("memset", "memcpy", "memmove")
_SHARED_NAMES = {
    *_BYTE_FUNCTIONS,
    *_TYPE_WORDS,
    *_STATEMENT_WORDS,
    *CONSTANTS,
    *re.findall(r"#define (\w+)", _HEADER),
    *re.findall(r"(\w+)\(double", _HEADER),
    *("break", "continue", "static", "extern", "inline", "typedef", "define", "ifndef", "endif", "undef"),
    *("pragma", "once"),
}
_OVERLAID_STRUCT = re.compile(r"(union [\w ]*\{[^{}]*struct \{)((?:[\w ]+: *\d+;)+) *\}")
_BATCH_READS = ("average", "sum", "minimum", "maximum", "count")
_SELECTORS = {
    **{name: {1: "LogicType"} for name in ("load", "store", "can_load", "can_store", "store_batch")},
    **{name: {2: "LogicSlotType"} for name in ("load_slot", "store_slot")},
    "load_batch": {1: "LogicType", 2: "LogicBatchMethod"},
    "load_named": {2: "LogicType", 3: "LogicBatchMethod"},
    "store_named": {2: "LogicType"},
    "load_reagent": {1: "LogicReagentMode"},
}
"""For each builtin, the arguments that may be a bare name or a string from one of the game's enums."""


def translate(source: str, prefix: str) -> dict[str, str]:
    """The text of each file. A header must be saved with the prefix before its name."""
    source = edit_source(source).replace("volatile const", "const")  # Then gcc takes a setting in an initialiser.
    source = re.sub(r"(?m)^#include <.*$", "", source).replace("long long", "long").replace(NAME_TYPE, "Name ")
    source = re.sub(rf"{MATH_FUNCTION}f\(", r"\1(", source)  # A `float` is a `double`.
    source = re.sub(r'"[ \t]+"', "", source)
    source = _OVERLAID_STRUCT.sub(lambda match: f"{match[1]} {_laid_out_in_cells(match[2])} }}", source)
    translator = _Translator(prefix, set(re.findall(r"#define (\w+)\(", source)), PC_TYPES in source)
    return {name: translator.sequence(parse(text), "") for name, text in files_of(source).items()}


def _laid_out_in_cells(fields: str) -> str:
    """gcc leaves no gap between packed fields. A member fills each cell up to 64 bits, so that it has no padding."""
    result, used = [], 0

    def filler() -> str:
        return f"uint64_t rest{len(result)} : {64 - used} PACKED;"

    for field, width in re.findall(r"([^;]*: *(\d+));", fields):
        if used + int(width) > BITS_IN_A_CELL:
            result, used = [*result, filler()], 0
        result, used = [*result, f"{field} PACKED;"], used + int(width)
    return " ".join([*result, filler()])


class _Translator:
    def __init__(self, prefix: str, macros: set[str], has_pc_types: bool) -> None:
        self.prefix, self.macros, self.has_pc_types = prefix, macros, has_pc_types
        self.types, self.suffix = (_PC_TYPES, "") if has_pc_types else (_TYPES, "LL")

    def sequence(self, nodes: list[Node], callee: str) -> str:
        """`callee` is the word before the brackets that hold these nodes."""
        words: list[str] = []
        operand, at = 0, 0  # Where, in `words`, the latest postfix expression starts.
        while at < len(nodes):
            node, following = nodes[at], _text(nodes, at + 1)
            if node.text in ENUMS and following == ".":
                words.append(f"{ENUMS[node.text][nodes[at + 2].text]}{self.suffix}")
                at += 3
            elif node.text == "include":
                words.append(f'include "{self.prefix}{following[1:]}')
                at += 2
            elif node.text == "[" and _text(node.children, 0) == "[":  # An attribute, which gcc would ignore.
                at += 1
            elif node.text == "asm":
                words.append(translate_asm(nodes[at + 1].children, lambda operand: self.sequence(operand, "")))
                at += 2
            elif node.text == "spawn":
                words.append(self.spawn(nodes[at + 1].children))
                at += 2
            elif node.text == "." and (following[:1].isupper() or following in ("slot", "memory")):
                words[operand:], at = self.access(" ".join(words[operand:]), nodes, at + 1, callee)
            else:
                if not _continues_operand(nodes, at):
                    operand = len(words)
                if node.children is None:
                    words.append(self.token(node.text, callee))
                elif _text(nodes, at - 1) in self.macros:  # A space would end the name of a macro.
                    words[-1] += self.bracket(nodes, at)
                else:
                    words.append(self.bracket(nodes, at))
                at += 1
        return " ".join(words)

    def spawn(self, nodes: list[Node]) -> str:
        """A nested function holds the arguments until the task's first turn. `__auto_type` refuses a bare bit-field."""
        values = {f"held{at}": self.sequence(each, "") for at, each in enumerate(split(nodes, ","))}
        held = " ".join(f"__auto_type {name} = ((void)0, {value});" for name, value in values.items())
        callee, *arguments = values
        call = f"{callee}({', '.join(arguments)})"
        return f"({{ void task(void) {{ {held} world_await_turn(); {call}; }} world_spawn(task); }})"

    def bracket(self, nodes: list[Node], at: int) -> str:
        node = nodes[at]
        if _text(nodes, at - 1) in _SELECTORS:
            return f"({', '.join(self.arguments(node.children, _SELECTORS[nodes[at - 1].text]))})"
        inside = self.sequence(node.children, _text(nodes, at - 1))
        if node.text == "[" and inside:
            inside = f"(Whole)({inside})"  # A whole property may be a subscript.
        elif node.text == "{" and "enum" in (_text(nodes, at - 1), _text(nodes, at - 2)):
            inside = f"{inside.rstrip().rstrip(',')}, {self.prefix}{node.start} = -1"  # Or gcc makes it unsigned.
        elif node.text == "{" and _text(nodes, at - 2) == "main" and _text(nodes, at - 3) != "void":
            inside += " return 0;"  # The prefix takes away the right to leave it out.
        return f"{node.text}{inside}{node.closer}"

    def arguments(self, nodes: list[Node], selectors: dict[int, str]) -> Iterator[str]:
        for number, argument in enumerate(split(nodes, ",")):
            members, name = ENUMS.get(selectors.get(number), {}), _text(argument, 0).strip('"')
            yield str(members[name]) if len(argument) == 1 and name in members else self.sequence(argument, "")

    def token(self, text: str, callee: str) -> str:
        if callee == "str" and text.startswith('"'):
            return f"{int.from_bytes(text[1:-1].encode('ascii'), 'big')}LL"
        if text.startswith('"'):
            return f"({hash_of(text[1:-1])}{self.suffix})"
        if re.fullmatch(r"[\d']+|0[xb][\da-fA-F']+", text):
            return text.replace("'", "") + self.suffix
        if re.fullmatch(r"(\d+|0x[\dA-F]+)L", text):
            return f"{text}L"
        if re.fullmatch(r"[\d.]+f", text):
            return text[:-1]
        if text in ("<<", ">>") and not self.has_pc_types:
            return f"+ 0LL {text}"  # A comparison has only 32 bits.
        if text == "NULL":
            return "0"  # A name is a number here.
        if text == "sizeof":
            return text if callee in _BYTE_FUNCTIONS else "CELLS"
        if text.startswith(("FLT_", "DBL_")):
            return f"((double){text})"
        if text.isidentifier():
            is_shared = text in _SHARED_NAMES or _STANDARD_MACRO.fullmatch(text)
            return self.types.get(text, text) if is_shared else self.prefix + text
        return text

    def access(self, owner: str, nodes: list[Node], at: int, callee: str) -> tuple[list[str], int]:
        """The read or write of the member at `at`, and the first node after it."""
        member = nodes[at].text
        if member == "memory":
            place, at = f"AT(MEMORY, {owner}, {self.sequence(nodes[at + 1].children, '')})", at + 2
        elif member == "slot":
            index, logic = self.sequence(nodes[at + 1].children, ""), ENUMS["LogicSlotType"][nodes[at + 3].text]
            place, at = f"PLACE({owner}, 1, ({index}), {logic})", at + 4
        else:
            place, at = f"PLACE({owner}, 0, 0, {ENUMS['LogicType'][member]})", at + 1
        operator = _text(nodes, at)
        if operator in ("++", "--"):
            return [
                f"({{ Place stepped = {place}; double old = world_read(stepped); "
                f"world_write(stepped, old {operator[0]} 1); old; }})"
            ], at + 1
        if operator not in ASSIGNMENTS:
            return [place if callee in _BATCH_READS else f"world_read({place})"], at
        end = next((end for end in range(at, len(nodes)) if nodes[end].text in (";", ",")), len(nodes))
        value = self.sequence(nodes[at + 1 : end], "")
        return [
            f"world_write({place}, {value})" if operator == "=" else f"UPDATE({place}, {operator[0]}, {value})"
        ], end


def _text(nodes: list[Node], at: int) -> str:
    return nodes[at].text if 0 <= at < len(nodes) else ""


def _continues_operand(nodes: list[Node], at: int) -> bool:
    before = _text(nodes, at - 1)
    if nodes[at].text in (".", "->", "[") or before in (".", "->"):
        return True
    if nodes[at].text != "(":
        return False
    if before == "(":
        is_cast = _text(nodes[at - 1].children or [], 0) in _TYPE_WORDS
        return not is_cast and _text(nodes, at - 2) not in ("if", "while", "for")
    return before == "[" or (before.isidentifier() and before not in _STATEMENT_WORDS)
