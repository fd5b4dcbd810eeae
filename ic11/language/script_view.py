"""An IC10 script in an editor."""

import re
from collections import defaultdict
from functools import cached_property

from ic11.checking.script_check import check_script
from ic11.diagnostics import Diagnostic, Source, Span
from ic11.language import game_words
from ic11.language.answers import CallHelp, Completion, Description, Entity, Kind, Labels, Proposal
from ic11.options import Options
from ic11.scripts.meanings import WORD, words_of
from ic11_emulator.chip.operands import PIN_NAMES, REGISTER_NAMES
from ic11_emulator.game.faults import Fault
from ic11_emulator.game.tables import DOTTED_ENUMS, INSTRUCTIONS, Prefab, prefab_with_hash
from ic11_emulator.program import literals

_NAME = re.compile(r"[A-Za-z_][A-Za-z0-9_.]*")
_MODES = {"batchmode": "LogicBatchMethod", "reagentmode": "LogicReagentMode"}
_OPERANDS = {"dest": "register", "inout": "register", "regpin": "register|device", "logic": "property"}
_OPERANDS |= {"slotlogic": "slotProperty", "batchmode": "mode", "reagentmode": "mode", "target": "line"}


class ScriptView:
    def __init__(self, source: Source, options: Options) -> None:
        self.source, self._options = source, options

    @cached_property
    def diagnostics(self) -> list[Diagnostic]:
        return check_script(self.source, self._options).diagnostics

    @cached_property
    def entities(self) -> list[Entity]:
        return _find_names(self.source)

    def is_valid_name(self, name: str) -> bool:
        return bool(_NAME.fullmatch(name)) and name not in (*REGISTER_NAMES, *PIN_NAMES)

    def complete(self, text: str, offset: int, labels: Labels) -> Completion:
        line = text[text.rfind("\n", 0, offset) + 1 : offset]
        if "#" in line or (line.endswith('"') and not line.endswith('("')):
            return Completion(offset, [])
        before, hashes, typed = line.rpartition('HASH("')
        is_in_hash = bool(hashes) and '"' not in typed
        words = words_of(f"{before}_" if is_in_hash else f"{line}_")
        if is_in_hash:
            is_name = len(words) > 2 and _kinds(words[0])[len(words) - 3 : len(words) - 1] == ("int", "int")
            named = game_words.labels_of(labels, self._prefab_in(words[-2]) if is_name else None)
            return Completion(offset - len(typed), named if is_name else [*game_words.prefabs(with_items=True), *named])
        enum, point, member = words[-1][:-1].rpartition(".")
        if point and enum in DOTTED_ENUMS:
            return Completion(offset - len(member), game_words.members_of(enum))
        return Completion(offset - len(words[-1]) + 1, self._proposals(words[:-1]))

    def _proposals(self, words: list[str]) -> list[Proposal]:
        """For the word after these."""
        if not words:
            usable = (name for name, each in INSTRUCTIONS.items() if not (each.deprecated or each.broken))
            return [Proposal(name, "keyword", _usage(name)) for name in usable]
        kinds = _kinds(words[0])
        kind = kinds[len(words) - 1] if len(words) <= len(kinds) else None
        if kind in ("logic", "slotlogic"):
            prefab = None if "device" in kinds else self._prefab_in(words[1 + kinds.index("int")])
            return game_words.properties_of(prefab, in_slot=kind == "slotlogic")
        if kind in _MODES:
            return game_words.members_of(_MODES[kind])
        names = [Proposal(each.name, each.kind, each.code) for each in self.entities]
        names += [Proposal(name, "variable") for name in REGISTER_NAMES] + [
            Proposal(name, "member") for name in PIN_NAMES
        ]
        return [each for each in names if each.kind in _fitting(kind)]

    def _prefab_in(self, word: str) -> Prefab | None:
        define = next((each for each in self.entities if each.name == word and each.kind == "constant"), None)
        try:
            number = literals.integer(literals.expand(words_of(define.code)[-1] if define else word))
        except Fault:
            return None
        return None if number is None else prefab_with_hash(number)

    def help_with_call(self, text: str, offset: int) -> CallHelp | None:
        line = text[text.rfind("\n", 0, offset) + 1 : offset]
        mnemonic, *operands = words_of(f"{line}_") or [""]
        if "#" in line or mnemonic not in INSTRUCTIONS:
            return None
        return CallHelp(_usage(mnemonic), _usage(mnemonic).split()[1:], len(operands) - 1)

    def describe(self, offset: int) -> Description | None:
        span = next((each for line in _words(self.source) for each in line if each.start <= offset <= each.end), None)
        if span and span.text in INSTRUCTIONS:
            return Description(span, _usage(span.text))
        prefab = span and self._prefab_in(span.text)
        return game_words.description_of(prefab, span) if span and prefab else None


def _kinds(mnemonic: str) -> tuple[str, ...]:
    return INSTRUCTIONS[mnemonic].operands if mnemonic in INSTRUCTIONS else ()


def _usage(mnemonic: str) -> str:
    return " ".join([mnemonic, *(_OPERANDS.get(kind, kind) for kind in _kinds(mnemonic))])


def _fitting(operand: str | None) -> tuple[Kind, ...]:
    """A register is a variable here, and a pin a member."""
    match operand:
        case None | "name":
            return ()
        case "dest" | "inout":
            return ("variable",)
        case "device" | "pin" | "regpin":
            return ("member", "variable")
        case "target":
            return ("label", "variable")
    return ("variable", "constant")


def _words(source: Source) -> list[list[Span]]:
    lines = enumerate(source.text.split("\n"), start=1)
    starts = ((source.line_start(number), len(text.partition("#")[0])) for number, text in lines)
    return [
        [Span(source, *each.span()) for each in WORD.finditer(source.text, start, start + size)]
        for start, size in starts
    ]


def _find_names(source: Source) -> list[Entity]:
    defined: dict[str, Entity] = {}
    mentions: dict[str, list[Span]] = defaultdict(list)
    for line in filter(None, _words(source)):
        first, *operands = line
        names = [each._replace(end=each.start + len(each.text.partition(":")[0])) for each in operands or line]
        is_label = not operands and first.text.endswith(":")
        if is_label or (first.text in ("alias", "define") and len(operands) == 2):
            is_device = operands and operands[1].text.startswith("d")
            kind: Kind = (
                "label" if is_label else "constant" if first.text == "define" else "member" if is_device else "variable"
            )
            code = first.to(line[-1]).text
            defined.setdefault(
                names[0].text, Entity(names[0].text, kind, code, names[0], mentions[names[0].text], True)
            )
        for name in names if operands or is_label else ():
            mentions[name.text].append(name)
    return list(defined.values())
