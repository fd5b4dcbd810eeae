"""The preprocessor.

It works on tokens, never on text, so that each token still knows where it was written and which macros
carried it. There are two layers. The reader in this file walks the lines of a stack of open files, obeys the
directives, and yields the tokens of the other lines unless an `#if` excludes them. The expander in `macros`
pulls from the reader one token at a time. Because it pulls lazily, a `#define` takes effect exactly where it
stands, and a macro call may span lines.

A faulty directive is reported and skipped. A missing header or a broken limit ends the compile, since
whatever came after would only echo it.
"""

import itertools
from collections.abc import Hashable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from ic11.diagnostics import DISK, CompileError, Files, Log, Source, Span, quotas, suggest
from ic11.preprocess.conditionals import evaluate_condition
from ic11.preprocess.headers import BUNDLED_HEADERS, Library, missing_header
from ic11.preprocess.lexer import Token, lex_lines, spell
from ic11.preprocess.literals import string_value
from ic11.preprocess.macros import Macro, Macros, parse_definition, quote
from ic11.preprocess.standard import STANDARD_HEADERS, macro_name

_PREDEFINED = {"__STDC__": "1", "__STDC_VERSION__": "201710L", "__STDC_HOSTED__": "0", "__IC11__": "1"}
_OPENING = ("if", "ifdef", "ifndef")
_CONTINUING = ("elif", "elifdef", "elifndef", "else", "endif")
_OTHERS = ("define", "undef", "include", "error", "warning", "pragma", "line")


class Preprocessed(NamedTuple):
    source: Source
    tokens: list[Token]
    """The last has the type "end"."""
    headers: frozenset[str]
    """The standard headers that were included."""
    macros: Mapping[str, Macro]
    """Those still defined at the end."""


class _Conditional:
    """An `#if` whose `#endif` is yet to come."""

    def __init__(self, span: Span, settled: bool) -> None:
        self.span = span
        self.settled = settled  # No later branch can be the one that is kept.
        self.active = False
        self.has_else = False


class _File:
    def __init__(self, source: Source, is_bundled: bool = False) -> None:
        self.source = source
        self.is_bundled = is_bundled
        self.lines = lex_lines(source)
        self.conditionals: list[_Conditional] = []
        self.presumed_name = source.name  # `#line` changes these two, for `__FILE__` and `__LINE__` only.
        self.line_shift = 0

    @property
    def is_active(self) -> bool:
        return not self.conditionals or self.conditionals[-1].active


def preprocess(
    source: Source, defines: Mapping[str, str], include_paths: Sequence[Path], log: Log, files: Files = DISK
) -> Preprocessed:
    return _Preprocessor(source, Library(files, include_paths), log).run({**_PREDEFINED, **defines})


class _Preprocessor:
    def __init__(self, source: Source, library: Library, log: Log) -> None:
        self._root = _File(source)
        self._files = [self._root]
        self._library = library
        self._log = log
        self._headers: set[str] = set()
        self._once: set[Hashable] = set()
        self._include_count = 0
        self._included_characters = 0
        counter = itertools.count()
        self._macros = Macros(
            log,
            {
                "__LINE__": lambda use: Token("number", str(use.span.line + self._file.line_shift), use.span, True),
                "__FILE__": lambda use: Token("string", quote(self._file.presumed_name), use.span, True),
                "__COUNTER__": lambda use: Token("number", str(next(counter)), use.span, True),
            },
        )

    @property
    def _file(self) -> _File:
        return self._files[-1] if self._files else self._root

    def run(self, defines: Mapping[str, str]) -> Preprocessed:
        for head, body in defines.items():
            self._predefine("<command line>", head, body)
        tokens = self._without_pragmas(self._macros.expand_file(self._read()))
        tokens.append(Token("end", "", tokens[-1].span.after() if tokens else Span(self._root.source, 0, 0)))
        return Preprocessed(self._root.source, tokens, frozenset(self._headers), self._macros.defined)

    def _predefine(self, origin: str, head: str, body: str) -> None:
        source = Source(origin, " ".join(f"{head} {body}".splitlines()))
        self._define(next(lex_lines(source), []), Span(source, 0, 0))

    def _read(self) -> Iterator[Token]:
        while self._files:
            file = self._files[-1]
            line = next(file.lines, None)
            if line is None:
                for conditional in self._files.pop().conditionals:
                    self._log.error(conditional.span, "this conditional has no '#endif'")
                continue
            self._macros.spend(len(line), line[0].span)
            if line[0].type != "#":
                if file.is_active:
                    yield from line
            elif len(line) > 1 and line[1].text == "include" and file.is_active:
                self._include(line[1], line[2:])
            elif len(line) > 1:
                try:
                    self._obey(line[1], line[2:])
                except CompileError as error:
                    self._log.absorb(error)

    def _obey(self, name: Token, rest: list[Token]) -> None:
        if name.text in _OPENING or name.text in _CONTINUING:
            self._conditional(name, rest)
        elif not self._file.is_active:
            return
        elif name.text == "define":
            self._define(rest, name.span.after())
        elif name.text == "undef":
            self._macros.defined.pop(_macro_name(rest, name.span.after()).text, None)
            self._expect_end(name, rest[1:])
        elif name.text == "error":
            self._log.error(name.span, f"#error {spell(rest)}".rstrip())
        elif name.text == "warning":
            self._log.warn("directive", name.span, f"#warning {spell(rest)}".rstrip())
        elif name.text == "pragma":
            self._pragma(spell(rest), name.span)
        elif name.text == "line":
            self._renumber(name, list(self._macros.expand(rest)))
        else:
            suggestion = "" if name.spaced else suggest(name.text, _OPENING + _CONTINUING + _OTHERS)
            notes = [] if suggestion else ["a comment starts with '//' in C"]
            self._log.error(name.span, f"unknown directive '#{name.text}'{suggestion}", *notes)

    def _expect_end(self, directive: Token, extra: list[Token]) -> None:
        if extra:
            self._log.warn("directive", extra[0].span, f"text after '#{directive.text}' is ignored")

    def _define(self, tokens: list[Token], place: Span) -> None:
        macro = parse_definition(_macro_name(tokens, place), tokens[1:])
        self._macros.define(macro._replace(gives_way=self._file.is_bundled))

    def _pragma(self, text: str, span: Span) -> None:
        if text.strip() == "once":
            self._once.add(self._library.identity(Path(span.source.name)))

    def _without_pragmas(self, tokens: list[Token]) -> list[Token]:
        """Drop each `_Pragma("...")`. C has pragmas that a compiler does not know ignored."""
        kept: list[Token] = []
        for token in tokens:
            if token.type == ")" and len(kept) > 2 and kept[-3].text == "_Pragma" and kept[-1].type == "string":
                del kept[-3:]
            else:
                kept.append(token)
        return kept

    def _renumber(self, directive: Token, tokens: list[Token]) -> None:
        digits = tokens[0].text if tokens else ""
        valid = digits.isascii() and digits.isdigit() and len(digits) <= 10
        if not valid or [token.type for token in tokens[1:]] not in ([], ["string"]):
            raise CompileError.at(directive.span, "'#line' takes a line number and, optionally, a file name in quotes")
        self._file.line_shift = int(digits) - directive.span.line - 1
        if tokens[1:]:
            self._file.presumed_name = string_value(tokens[1:])

    def _conditional(self, name: Token, rest: list[Token]) -> None:
        stack = self._file.conditionals
        if name.text in _OPENING:
            stack.append(_Conditional(name.span, settled=not self._file.is_active))
        elif not stack:
            raise CompileError.at(name.span, f"'#{name.text}' has no '#if' before it")
        if name.text in ("else", "endif") and (len(stack) == 1 or stack[-2].active):
            self._expect_end(name, rest)
        if name.text == "endif":
            stack.pop()
            return
        conditional = stack[-1]
        conditional.active = False
        if conditional.has_else:
            raise CompileError.at(name.span, f"'#{name.text}' cannot follow '#else'")
        conditional.has_else = name.text == "else"
        if not conditional.settled:
            conditional.settled = True  # If the test is faulty, every branch is skipped.
            conditional.active = conditional.settled = conditional.has_else or self._test(name, rest)

    def _test(self, directive: Token, rest: list[Token]) -> bool:
        end = (rest[-1] if rest else directive).span.after()
        if directive.text.endswith("def"):
            self._expect_end(directive, rest[1:])
            return (_macro_name(rest, end).text in self._macros) != directive.text.endswith("ndef")
        return evaluate_condition(list(self._macros.expand(self._replace_defined(rest))), end)

    def _replace_defined(self, tokens: list[Token]) -> Iterator[Token]:
        remaining = iter(tokens)
        for token in remaining:
            if token.text != "defined":
                yield token
                continue
            operand = next(remaining, None)
            if operand is not None and operand.type == "(":
                operand = next(remaining, None)
                if next(remaining, token).type != ")":
                    operand = None
            if operand is None or operand.type != "identifier":
                raise CompileError.at(token.span, "'defined' takes the name of a macro, as in 'defined(NAME)'")
            yield Token("number", str(int(operand.text in self._macros)), token.span)

    def _include(self, directive: Token, rest: list[Token]) -> None:
        if rest and rest[0].type == "identifier":
            rest = list(self._macros.expand(rest))
        kinds = [token.type for token in rest]
        if kinds[:1] == ["string"] and rest[0].text[0] == '"':
            name, length = rest[0].text[1:-1], 1
        elif kinds[:1] == ["<"] and ">" in kinds:
            length = kinds.index(">") + 1
            name = spell(rest[1 : length - 1])
        else:
            notes = ["curly quotes come from a word processor"] if rest and rest[0].text in "\u201c\u201d\u201e" else []
            raise CompileError.at((rest or [directive])[0].span, "'#include' takes \"file\" or <file>", *notes)
        self._expect_end(directive, rest[length:])
        span = rest[0].span.to(rest[length - 1].span)
        beside = [Path(self._file.source.name).parent] if length == 1 else []
        path = self._library.find(name, beside)
        if path is not None:
            self._open(path, span)
        elif name in STANDARD_HEADERS:
            self._include_standard(name)
        else:
            raise missing_header(name, span)

    def _include_standard(self, header: str) -> None:
        if header not in self._headers:
            self._headers.add(header)
            for head, body in STANDARD_HEADERS[header].items():
                if macro_name(head) not in self._macros:
                    self._predefine(f"<{header}>", head, body)

    def _open(self, path: Path, span: Span) -> None:
        if self._library.identity(path) in self._once:
            return
        if len(self._files) > quotas.INCLUDE_DEPTH:
            message = f"includes nest deeper than the limit of {quotas.INCLUDE_DEPTH}"
            raise CompileError.at(span, message, "a header that includes itself needs '#pragma once'")
        source = self._library.read(path, span)
        self._include_count += 1
        self._included_characters += len(source.text)
        if self._include_count > quotas.INCLUDES or self._included_characters > quotas.INCLUDED_CHARACTERS:
            limit = f"{quotas.INCLUDES:,} files or {quotas.INCLUDED_CHARACTERS:,} characters"
            raise CompileError.at(span, f"the program includes more than the limit of {limit}")
        self._files.append(_File(source, path.is_relative_to(BUNDLED_HEADERS)))


def _macro_name(tokens: list[Token], place: Span) -> Token:
    if not tokens or tokens[0].type != "identifier" or tokens[0].text == "defined":
        raise CompileError.at(tokens[0].span if tokens else place, "expected the name of a macro")
    return tokens[0]
