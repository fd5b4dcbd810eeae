"""A script with all that each operand may mean, also on the lines that never run and beside those that do not load."""

import contextlib
from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from ic11.checking.line_graph import START, Goal, LineGraph, set_of
from ic11.diagnostics import Source, Span, nearest
from ic11.scripts.meanings import Broken, Lost, Meaning, Number, Operands, Register, places_of_words, words_of
from ic11.scripts.saved import line_span, pasted
from ic11_emulator.chip.operands import PREDEFINED_ALIASES, RA, Binding
from ic11_emulator.game.tables import HostKind
from ic11_emulator.program.hosting import infer_host
from ic11_emulator.program.loader import load_past_errors

_NAMING = ("alias", "define")


class Word(NamedTuple):
    """An operand in its place."""

    line: int
    kind: str
    token: str
    span: Span
    meanings: frozenset[Meaning | None]
    """One for each alias that may be in force, without those that fault unless all do. None is not known."""
    late_alias: int | None = None
    """The line of an alias of this name, if none can have run before this line first does."""

    @property
    def meaning(self) -> Meaning | None:
        """None unless it is certain."""
        return next(iter(self.meanings)) if len(self.meanings) == 1 else None

    @property
    def number(self) -> float | None:
        return self.meaning.value if isinstance(self.meaning, Number) else None


class Scrutiny:
    """Operands are read as in a housing, since the host is often a guess. Lines count from 0."""

    def __init__(self, saved: Source, host: HostKind | None) -> None:
        self.source = pasted(saved)
        self.program, self.load_errors = load_past_errors(self.source.text)
        self.host = host or infer_host(self.program)
        self._excused = self._names_in_bad_lines()
        self._aliases: dict[str, dict[int, Binding | None]] = defaultdict(dict)
        """By name and line. None depends on a register, or has an error of its own."""
        self._usual: dict[str, Binding] = dict(PREDEFINED_ALIASES)
        """One binding for each name, so that a misspelling of any is recognised."""
        self._broken_aliases: dict[int, Broken] = {}
        self._read_aliases()
        self.graph = LineGraph(self.program, dict(self._goals()))
        self._scopes = {name: self._scopes_of(lines) for name, lines in self._aliases.items()}
        self.words = [list(self._read_line(line)) for line in range(len(self.program.statements))]

    def all_words(self, *kinds: str) -> Iterator[Word]:
        """Those of these kinds, as the instruction table names them, or else all."""
        return (word for words in self.words for word in words if word.kind in kinds or not kinds)

    def span(self, line: int) -> Span:
        return line_span(self.source, line)

    def _names_in_bad_lines(self) -> set[str]:
        """Those that a line would have given, had it loaded. Their uses are no further mistakes."""
        names = set()
        for line in self.load_errors:
            first, *rest = words_of(self.source.line_text(line + 1))
            is_label = ":" in first or rest in ([], [":"])
            names.update([first.partition(":")[0]] if is_label else rest[:1] if _gives_name(first) else [])
        return names

    def _read_aliases(self) -> None:
        statements = self.program.statements
        targets = {line: token for line, each in enumerate(statements) if (token := each.operand("regpin"))}
        names = [statements[line].operand("name") or "" for line in targets]
        for name, (line, target) in zip(names, targets.items(), strict=True):
            binding: Binding | Broken | None = None
            is_chained = target in names and target[0] in "rd" and target != name
            if not is_chained or (names.count(target) == 1 and target in self._usual):
                with contextlib.suppress(Lost):
                    binding = self._operands(self._usual).binding(target, line)
            if isinstance(binding, Broken):
                self._broken_aliases[line], binding = binding, None
            self._aliases[name][line] = binding
            if binding is not None and name not in PREDEFINED_ALIASES:
                self._usual[name] = binding

    def _operands(self, aliases: Mapping[str, Binding]) -> Operands:
        return Operands(self.program, "housing", aliases)

    def _goals(self) -> Iterator[tuple[int, Goal]]:
        statements = self.program.statements
        returns: Goal = "anywhere" if self._sets_ra_freely() else "return"
        for line, statement in enumerate(statements):
            if not statement.signature.is_jump:
                continue
            token, is_relative = statement.operands[-1], statement.signature.is_relative
            target = None if token in self._aliases else self._meaning("target", token, line, self._usual)
            if isinstance(target, Number):
                origin = line if is_relative and token not in self.program.labels else 0  # Where it is meant to go.
                yield line, abs(origin + int(target.value))
            else:
                is_return = self._is_ra(token) and not is_relative and not statement.signature.link
                yield line, returns if is_return else "anywhere"

    def _sets_ra_freely(self) -> bool:
        """Whether `ra` may get anything but an address that was once in it."""
        statements = self.program.statements
        copies = {each.operands[0] for each in statements if each.mnemonic == "move" and self._is_ra(each.operands[1])}
        pushes_label = any(each.mnemonic == "push" and each.operands[0] in self.program.labels for each in statements)
        for each in statements:
            is_copy = each.mnemonic == "move" and each.operands[1] in copies
            is_restored = is_copy or (each.mnemonic in ("pop", "peek") and not pushes_label)
            if self._is_ra(each.operand("dest", "inout") or "") and not is_restored:
                return True
        return False

    def _is_ra(self, token: str) -> bool:
        return set(self._aliases[token].values()) == {RA} if token in self._aliases else token in ("ra", f"r{RA}")

    def _scopes_of(self, lines: Mapping[int, Binding | None]) -> dict[int | None, int]:
        """The lines at which each `alias` of one name may be in force, and under None those at which none may be."""
        stops = set_of(lines)
        scopes: dict[int | None, int] = {line: self.graph.reach(self.graph.after(line), stops) for line in lines}
        return scopes | {None: self.graph.reach(START, stops)}

    def _read_line(self, line: int) -> Iterator[Word]:
        statement, start = self.program.statements[line], self.source.line_start(line + 1)
        places = places_of_words(self.source.line_text(line + 1))[1:]
        spans = [Span(self.source, start + first, start + last) for first, last in places]
        if len(spans) != len(statement.operands):
            spans = [self.span(line)] * len(statement.operands)
        for kind, token, span in zip(statement.signature.operands, statement.operands, spans, strict=True):
            if kind in ("name", "constant", "regpin"):
                broken = self._broken_aliases.get(line) if kind == "regpin" else None
                yield Word(line, kind, token, span, frozenset([broken]))
            else:
                yield self._read_operand(Word(line, kind, token, span, frozenset()))

    def _read_operand(self, word: Word) -> Word:
        line, name = word.line, word.token.partition(":")[0] if word.kind == "device" else word.token
        bindings = self._aliases.get(name, {})
        others = self._usual
        in_force: list[int | None] = [None]
        late_alias = None
        if bindings:
            others = {**{each: binding for each, binding in others.items() if each != name}, **PREDEFINED_ALIASES}
            if not self.graph.reached >> line & 1:
                in_force = [*bindings]
            elif self.graph.before_first_run(line) & set_of(bindings):
                in_force = [each for each, scope in self._scopes[name].items() if scope >> line & 1]
            else:
                late_alias = min(bindings)
        found: list[Meaning | None] = []
        if None in in_force:
            found.append(self._meaning(word.kind, word.token, line, others))
        for binding in dict.fromkeys(bindings[each] for each in in_force if each is not None):
            if binding is None:
                found.append(None)
            else:
                found.append(self._meaning(word.kind, word.token, line, {**others, name: binding}))
        working = [each for each in found if not isinstance(each, Broken)]
        if not working and name in self._excused:
            working = [None]
        return word._replace(meanings=frozenset(working or found[-1:]), late_alias=late_alias)

    def _meaning(self, kind: str, token: str, line: int, aliases: Mapping[str, Binding]) -> Meaning | None:
        try:
            return self._operands(aliases).meaning(kind, token, token, line)
        except Lost:
            return None


def _gives_name(mnemonic: str) -> bool:
    return mnemonic in _NAMING or nearest(mnemonic, _NAMING) is not None


def register_of(meaning: Meaning | None) -> int | None:
    return meaning.number if isinstance(meaning, Register) else None
