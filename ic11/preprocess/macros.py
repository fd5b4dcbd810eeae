"""Defines and expands macros.

This is Dave Prosser's algorithm, from which the standard's wording was derived. Every token carries the set of
macros that produced it, and cannot call those again. A call is replaced by the macro's body, which is pushed
back in front of the input and read again. That makes recursion stop, and lets a body end in the name of a
macro whose arguments follow in the file.
"""

import itertools
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import NamedTuple

from ic11.diagnostics import CompileError, Expansion, Log, Note, Span, quotas
from ic11.preprocess.lexer import Token, spell, type_of_single_token

_CALL_COST = 6
"""A call takes about as long as copying so many tokens."""
_PLACEMARKER = "placemarker"
"""The type of the token that stands for an empty argument until `##` has been applied."""
_BEFORE_EXPRESSION = ("return", "else", "case", "do", "sizeof")
"""After any other word, a name and a bracket declare a function."""


class Macro(NamedTuple):
    name: Token
    parameters: tuple[str, ...] | None
    """None for an object-like macro. A final `...` is listed as `__VA_ARGS__`."""
    body: list[Token]
    gives_way: bool = False
    """It is from a bundled header. A program's own macro or function hides it, as it would a builtin."""

    @property
    def is_variadic(self) -> bool:
        return self.parameters is not None and self.parameters[-1:] == ("__VA_ARGS__",)


def parse_definition(name: Token, rest: list[Token]) -> Macro:
    """Read what follows the name in a `#define`."""
    parameters, body = None, rest
    if rest and rest[0].type == "(" and not rest[0].spaced:
        parameters, body = _parse_parameters(rest)
    for token in body[:1] + body[-1:]:
        if token.type == "##":
            raise CompileError.at(token.span, "'##' cannot start or end a macro")
    for index, token in enumerate(body):
        following = body[index + 1].text if index + 1 < len(body) else None
        if token.type == "#" and parameters is not None and following not in parameters:
            raise CompileError.at(token.span, "'#' must be followed by a parameter of the macro")
        if token.text == "__VA_ARGS__" and token.text not in (parameters or ()):
            raise CompileError.at(token.span, "'__VA_ARGS__' needs a macro whose last parameter is '...'")
    return Macro(name, parameters, body)


def _parse_parameters(tokens: list[Token]) -> tuple[tuple[str, ...], list[Token]]:
    if len(tokens) > 1 and tokens[1].type == ")":
        return (), tokens[2:]
    names: dict[str, None] = {}
    for index in range(1, len(tokens) - 1, 2):
        token, separator = tokens[index : index + 2]
        if token.type not in ("identifier", "..."):
            raise CompileError.at(token.span, "expected the name of a macro parameter")
        if token.text in names:
            raise CompileError.at(token.span, f"the macro already has a parameter '{token.text}'")
        names["__VA_ARGS__" if token.type == "..." else token.text] = None
        if separator.type == ")":
            return tuple(names), tokens[index + 2 :]
        if separator.type != "," or token.type == "...":
            raise CompileError.at(separator.span, "expected ')' after the macro's parameters")
    raise CompileError.at(tokens[-1].span.after(), "expected ')' after the macro's parameters")


class _Input:
    """Tokens yet to be read, with room in front for those that a macro produced."""

    def __init__(self, tokens: Iterable[Token]) -> None:
        self._rest = iter(tokens)
        self._pushed: list[Token] = []

    def take(self) -> Token | None:
        return self._pushed.pop() if self._pushed else next(self._rest, None)

    def push(self, tokens: list[Token]) -> None:
        self._pushed += reversed(tokens)


class Macros:
    """The macros of one file and its headers. `computed` are those like `__LINE__`, which have no fixed body."""

    def __init__(self, log: Log, computed: Mapping[str, Callable[[Token], Token]]) -> None:
        self.defined: dict[str, Macro] = {}
        self._computed = computed
        self._output: list[Token] = []
        self._log = log
        self._budget = quotas.TOKENS
        self._characters = quotas.FILE_BYTES

    def __contains__(self, name: str) -> bool:
        return name in self.defined or name in self._computed

    def define(self, macro: Macro) -> None:
        name = macro.name
        old = self.defined.get(name.text)
        if macro.gives_way and (old is not None or self._has_function(name.text)):
            return
        if old and not old.gives_way and (old.parameters, spell(old.body)) != (macro.parameters, spell(macro.body)):
            earlier = Note("the earlier definition is here", old.name.span)
            self._log.warn("macro-redefined", name.span, f"macro '{name.text}' is redefined", earlier)
        self.defined[name.text] = macro

    def _has_function(self, name: str) -> bool:
        return any(word.text == name and after.type == "(" for word, after in itertools.pairwise(self._output))

    def _is_declaring(self) -> bool:
        return any(last.type == "identifier" and last.text not in _BEFORE_EXPRESSION for last in self._output[-1:])

    def spend(self, tokens: int, span: Span, characters: int = 0) -> None:
        """Count work against the limits, since a few lines of macros can describe billions of tokens."""
        self._budget -= tokens
        self._characters -= characters
        if self._budget < 0:
            raise CompileError.at(span, f"the program expands to more than the limit of {quotas.TOKENS:,} tokens")
        if self._characters < 0:
            raise CompileError.at(span, f"'#' and '##' make more than the limit of {quotas.FILE_BYTES:,} characters")

    def expand_file(self, tokens: Iterable[Token]) -> list[Token]:
        for token in self.expand(tokens):
            self._output.append(token)
        return self._output

    def expand(self, tokens: Iterable[Token], depth: int = 0) -> Iterator[Token]:
        source = _Input(tokens)
        while (token := source.take()) is not None:
            if token.type != "identifier" or token.text in token.hidden:
                yield token
            elif token.text in self.defined:
                if not self._replace(self.defined[token.text], token, source, depth):
                    yield token
            else:
                yield self._computed[token.text](token) if token.text in self._computed else token

    def _replace(self, macro: Macro, name: Token, source: _Input, depth: int) -> bool:
        """Push the expansion of a call back onto the input. False if the name is not being called."""
        if depth + len(name.hidden) > quotas.NESTING:
            raise CompileError.at(name.span, f"macros nest deeper than the limit of {quotas.NESTING}")
        arguments: dict[str, list[Token]] = {}
        use, hidden = name.span, name.hidden
        if macro.parameters is not None:
            opening = source.take()
            if opening is None or opening.type != "(":
                source.push([opening] if opening else [])
                return False
            if macro.gives_way and not depth and self._is_declaring():
                self.defined.pop(name.text, None)
                source.push([opening])
                return False
            values, closing = self._read_arguments(macro, name, source)
            use, hidden = use.to(closing.span), hidden & closing.hidden
            if len(values) != len(macro.parameters):
                count = len(macro.parameters) - macro.is_variadic
                wanted = f"{'at least ' * macro.is_variadic}{count} argument{'s' * (count != 1)}"
                defined = Note("the macro is defined here", macro.name.span)
                self._log.error(use, f"macro '{name.text}' takes {wanted}, but is given {len(values)}", defined)
                return True
            arguments = dict(zip(macro.parameters, values, strict=True))
        self.spend(_CALL_COST, use)
        result = _hide(self._substitute(macro, arguments, use, depth), hidden | {name.text})
        if result:
            result[0].spaced = name.spaced
        source.push(result)
        return True

    def _read_arguments(self, macro: Macro, name: Token, source: _Input) -> tuple[list[list[Token]], Token]:
        count = len(macro.parameters or ())
        values: list[list[Token]] = [[]]
        depth = 0
        while (token := source.take()) is not None:
            if token.type == ")" and depth == 0:
                if macro.is_variadic and len(values) == count - 1:
                    values.append([])
                self.spend(sum(map(len, values)), name.span)
                return [] if count == 0 and values == [[]] else values, token
            if token.type == "," and depth == 0 and not (macro.is_variadic and len(values) == count):
                values.append([])
            else:
                depth += (token.type == "(") - (token.type == ")")
                values[-1].append(token)
        raise CompileError.at(name.span, f"this call of macro '{name.text}' has no closing ')'")

    def _substitute(self, macro: Macro, arguments: dict[str, list[Token]], use: Span, depth: int) -> list[Token]:
        """The body with its parameters replaced, and with `#` and `##` applied."""
        body = macro.body
        expanded: dict[str, list[Token]] = {}
        result: list[Token] = []
        pasting = False
        index = 0
        while index < len(body):
            token = body[index]
            index += 1
            if token.type == "##":
                pasting = True
                continue
            span = Span(use.source, use.start, use.end, Expansion(macro.name.text, token.span, use.expansion))
            if token.type == "#" and macro.parameters is not None:
                piece = [self._stringize(arguments[body[index].text], span)]
                index += 1
            elif token.text not in arguments:
                piece = [Token(token.type, token.text, span)]
            elif pasting or (index < len(body) and body[index].type == "##"):
                piece = arguments[token.text] or [Token(_PLACEMARKER, "", span)]
            else:
                if token.text not in expanded:
                    expanded[token.text] = list(self.expand(arguments[token.text], depth + 1))
                piece = expanded[token.text]
            self.spend(len(piece) or 1, use)
            if pasting and token.text == "__VA_ARGS__" and result[-1].type == ",":
                # GCC's `, ## __VA_ARGS__` pastes nothing, and drops the comma before an empty list.
                result[-1:] = [result[-1], *piece] if arguments[token.text] else piece
            elif pasting:
                result[-1:] = [self._paste(result[-1], piece[0], span), *piece[1:]]
            elif piece:
                first = piece[0]
                result += [Token(first.type, first.text, first.span, token.spaced, first.hidden), *piece[1:]]
            pasting = False
        return [token for token in result if token.type != _PLACEMARKER]

    def _stringize(self, argument: list[Token], span: Span) -> Token:
        pieces = [
            " " * token.spaced + (quote(token.text)[1:-1] if token.type in ("string", "character") else token.text)
            for token in argument
        ]
        self.spend(0, span, sum(map(len, pieces)))
        text = '"' + "".join(pieces).lstrip() + '"'
        return Token("string" if type_of_single_token(text) == "string" else "other", text, span)

    def _paste(self, left: Token, right: Token, span: Span) -> Token:
        if _PLACEMARKER in (left.type, right.type):
            return right if left.type == _PLACEMARKER else left
        text = left.text + right.text
        self.spend(0, span, len(text))
        kind = type_of_single_token(text)
        if kind is None:
            self._log.error(span, f"pasting '{left.text}' and '{right.text}' does not give one token")
            return left
        return Token(kind, text, span, left.spaced)


def quote(text: str) -> str:
    """The string literal for a text."""
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n") + '"'


def _hide(tokens: list[Token], names: frozenset[str]) -> list[Token]:
    """Copies of the tokens that also hide these macros. Tokens share their sets, to keep memory linear."""
    unions = {old: old | names for old in {token.hidden for token in tokens}}
    return [Token(token.type, token.text, token.span, token.spaced, unions[token.hidden]) for token in tokens]
