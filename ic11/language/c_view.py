"""A C file in an editor."""

import re
from functools import cached_property
from pathlib import Path

from ic11.diagnostics import CompileError, Diagnostic, Source, Span
from ic11.frontend import analyse, lower, survey_draft
from ic11.language import game_words
from ic11.language.answers import CallHelp, Completion, Description, Entity, Labels, Proposal, count_errors
from ic11.language.buffers import Buffers, Build
from ic11.language.builtin_manual import builtins
from ic11.language.c_entities import code_of, code_of_macro, find_entities, kind_of, parameters_of
from ic11.language.cursor import Cursor
from ic11.language.receivers import Receiver, Receivers, member_types
from ic11.preprocess.headers import bundled_headers
from ic11.preprocess.lexer import Token, type_of_single_token
from ic11.preprocess.standard import STANDARD_HEADERS
from ic11.semantics import typed
from ic11.semantics.context import Meaning, Scope
from ic11.semantics.devices.access import parameter_kinds
from ic11.semantics.library.builtins import CONSTANT_NAMES
from ic11.semantics.types import PART, TYPES, Pointer
from ic11.syntax.keywords import KEYWORDS
from ic11_emulator.chip.operands import PIN_NAMES
from ic11_emulator.game.tables import ENUMS, REAGENTS, prefab_named

_WORD = re.compile(r"\w+")
_INCLUDE = re.compile(r'\s*#\s*include\s*([<"])[^>"]*')
_TAKE_OTHER_TEXT = ("printf", "str", "STR", "asm", "__asm__", "volatile", "static_assert", "_Static_assert")


class CView:
    def __init__(self, path: Path, build: Build, buffers: Buffers) -> None:
        """`path` is one of the build's files. Raises `CompileError` if one cannot be read."""
        sources = [buffers.source(file) for file in build.files]
        self.source: Source = sources[build.files.index(path)]
        self._analysis = analysis = analyse(sources, build.options, buffers, is_draft=True)
        self._macros = next((unit.file.macros for unit in analysis.units if unit.file.source is self.source), {})
        self._receivers = Receivers(analysis, self._macros)
        self.is_program = path.suffix.lower() != ".h" and bool(build.chip or "main" in analysis.program.externals)
        self.is_checked = any(scope.span.source is self.source for scope in analysis.names.scopes)
        """Otherwise something, such as a missing header, stopped the analysis early."""

    @cached_property
    def diagnostics(self) -> list[Diagnostic]:
        found = self._analysis.diagnostics
        if not self.is_program:  # Another file may have what it lacks.
            found = [each for each in found if not each.message.endswith("but never defined")]
        if not self.is_program or count_errors(found):
            return [*found, *survey_draft(self._analysis)]
        try:
            return lower(self._analysis)[1]
        except CompileError as error:
            return error.diagnostics

    @cached_property
    def entities(self) -> list[Entity]:
        return find_entities(self._analysis)

    def is_valid_name(self, name: str) -> bool:
        return type_of_single_token(name) == "identifier" and name.isascii() and name not in KEYWORDS

    def _scope_at(self, text: str, offset: int) -> tuple[Scope | None, int]:
        """With the offset in the text that was analysed. A place in what has been typed since is at its start."""
        old = self.source.text
        same_start, same_end = _common_length(old, text), _common_length(old[::-1], text[::-1])
        if offset > same_start:
            offset = max(same_start, len(old) - (len(text) - offset)) if len(text) - offset <= same_end else same_start
        scopes = (each for each in self._analysis.names.scopes if each.span.source is self.source)
        around = [each for each in scopes if each.parent is None or each.span.start < offset < each.span.end]
        return (around[-1] if around else None), offset

    def complete(self, text: str, offset: int, labels: Labels) -> Completion:
        cursor, (scope, place) = Cursor(text, offset), self._scope_at(text, offset)
        if include := _INCLUDE.fullmatch(text, text.rfind("\n", 0, offset) + 1, offset):
            names = (*STANDARD_HEADERS, *bundled_headers()) if include[1] == "<" else ()
            return Completion(include.end(1), [Proposal(name, "text") for name in names])
        if cursor.is_in_comment or cursor.follows_literal:
            return Completion(cursor.start, [])
        if cursor.follows_point:
            return Completion(cursor.start, self._after_point(cursor.tokens, scope))
        call = cursor.open_call()
        kinds = parameter_kinds(call.name) if call else []
        kind = kinds[len(call.arguments) - 1] if call and len(call.arguments) <= len(kinds) else None
        prefab = self._receivers.prefab_of(self._receivers.last_in(call.arguments[0], scope)) if call else None
        if kind in ("LogicType", "LogicSlotType"):
            return Completion(cursor.start, game_words.properties_of(prefab, in_slot=kind == "LogicSlotType"))
        if kind and kind in ENUMS:
            return Completion(cursor.start, game_words.members_of(kind))
        if not cursor.is_in_string:
            return Completion(cursor.start, self._names(scope, place))
        proposals = game_words.prefabs(with_items=False) if kind == "prefab" else []
        if kind == "hash":
            proposals = (
                game_words.labels_of(labels, prefab)
                if "prefab" in kinds
                else [Proposal(each, "text") for each in REAGENTS]
            )
        elif not kind and not (call and call.name in _TAKE_OTHER_TEXT):  # Any other string stands for its hash.
            proposals = [*game_words.labels_of(labels, None), *game_words.prefabs(with_items=True)]
        return Completion(
            cursor.start, [each._replace(text=re.sub(r'["\\]', r"\\\g<0>", each.text)) for each in proposals]
        )

    def _after_point(self, tokens: list[Token], scope: Scope | None) -> list[Proposal]:
        *before, point = tokens
        receiver = self._receivers.last_in(before, scope)
        if receiver is None:
            return game_words.members_of(before[-1].text) if before and before[-1].text in ENUMS else []
        if point.type == "->" and isinstance(receiver.type, Pointer):
            receiver = Receiver(receiver.type.target)
        if not (receiver.type.is_handle or receiver.type is PART):
            return [Proposal(name, "member", str(kind)) for name, kind in member_types(receiver).items()]
        prefab = self._receivers.prefab_of(receiver)
        parts = {
            "slot": receiver.type.is_handle and (prefab is None or bool(prefab.slots)),
            "memory": receiver.type.kind == "Device" and (prefab is None or bool(prefab.memory or prefab.host)),
        }
        properties = game_words.properties_of(prefab, in_slot=receiver.type is PART)
        return [*properties, *(Proposal(name, "member") for name, is_there in parts.items() if is_there)]

    def _names(self, scope: Scope | None, offset: int) -> list[Proposal]:
        """Each hides those of its name that come before it here."""
        proposals = [Proposal(name, "keyword") for name in KEYWORDS] + [Proposal(name, "type") for name in TYPES]
        proposals += [Proposal(name, "constant") for name in (*CONSTANT_NAMES, *PIN_NAMES)]
        proposals += [Proposal(name, "function", builtin.label) for name, builtin in builtins().items()]
        for each in reversed(list(scope.chain() if scope else ())):
            proposals += [
                Proposal(name, kind_of(binding), code_of(name, binding))
                for name, binding in each.names.items()
                if binding.meaning is not Meaning.FAULTY and (each.parent is None or binding.span.start < offset)
            ]
        proposals += [
            Proposal(name, "macro", code_of_macro(each)) for name, each in self._macros.items() if name[0] != "_"
        ]
        return list({each.text: each for each in proposals}.values())

    def help_with_call(self, text: str, offset: int) -> CallHelp | None:
        call, (scope, _) = Cursor(text, offset).open_call(), self._scope_at(text, offset)
        if call is None:
            return None
        active, macro, binding = len(call.arguments) - 1, self._macros.get(call.name), scope and scope.find(call.name)
        if macro and macro.parameters is not None:
            return CallHelp(
                f"{call.name}({', '.join(macro.parameters)})", macro.parameters, active, remark_above(macro.name.span)
            )
        if binding and isinstance(function := binding.symbol, typed.Function):
            return CallHelp(code_of(call.name, binding), parameters_of(function), active, remark_above(function.span))
        builtin = builtins().get(call.name)
        return builtin and CallHelp(builtin.label, builtin.parameters, active, builtin.remark)

    def describe(self, offset: int) -> Description | None:
        text = self.source.text
        word = next(
            (each for each in _WORD.finditer(text, text.rfind("\n", 0, offset) + 1) if each.end() >= offset), None
        )
        if word is None or word.start() > offset:
            return None
        span, cursor = Span(self.source, *word.span()), Cursor(text, word.start())
        scope, _ = self._scope_at(text, offset)
        if cursor.follows_point:
            found = next((each for each in self._after_point(cursor.tokens, scope) if each.text == word[0]), None)
            return found and Description(span, found.text, found.detail)
        if cursor.is_in_string:
            prefab = prefab_named(word[0])
            return game_words.description_of(prefab, span) if prefab else None
        builtin = None if cursor.is_in_comment else builtins().get(word[0])
        return builtin and Description(span, builtin.label, builtin.remark)


def _common_length(first: str, second: str) -> int:
    return next(
        (index for index, (a, b) in enumerate(zip(first, second, strict=False)) if a != b), min(len(first), len(second))
    )


def remark_above(definition: Span) -> str:
    """The comment on the lines just before it."""
    lines = definition.source.text.split("\n")[: definition.line - 1]
    remark: list[str] = []
    while lines and (found := re.fullmatch(r"\s*(?://+|#\s)\s*(.*)", lines.pop())):
        remark.insert(0, found[1])
    return " ".join(remark)
