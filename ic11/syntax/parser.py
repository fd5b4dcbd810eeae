"""The parser.

grammar.peg is a parsing expression grammar over tokens, run by parsimonious with a fresh memo table for each
statement, so that memory stays small. Two things that a plain PEG cannot do are rules written here.

C cannot be parsed without knowing which names are types: `a * b;` may declare a pointer. So the token list
carries a stack of scopes, which rules update as they match. That is sound because the grammar never gives up
an alternative after it has declared something.

A PEG that fails says only how far it got. So the grammar commits: where nothing else could follow, its last
alternative is an `expected_...` rule, which raises an error that names what is missing. The nearest enclosing
statement, member or declaration catches it, skips to its own end, and lets the parse go on. A `;` that is
missing at the end of a line is reported and assumed.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import cache
from pathlib import Path
from typing import Any

from parsimonious.grammar import TokenGrammar
from parsimonious.nodes import Node as ParseNode

from ic11.diagnostics import CompileError, Log, Note, limits, suggest
from ic11.preprocess import Token
from ic11.syntax import nodes
from ic11.syntax.keywords import KEYWORDS, classify
from ic11.syntax.mistakes import explain
from ic11.syntax.tree import TreeBuilder

_EXPECTED = {
    "declaration": "a declaration",
    "member": "a member",
    "parameter": "a parameter",
    "type": "a type",
    "name": "a name",
    "initializer": "an initialiser",
    "expression": "an expression",
    "statement": "a statement",
    "labeled": "a statement after the label",
    "string": "a string",
    "while": "'while'",
    "equals": "'='",
    "colon": "':'",
    "open": "'('",
    "close": "')'",
    "close_bracket": "']'",
    "close_brace": "'}'",
}
_ADVICE = {
    "initializer": "write {0} to set everything to zero",
    "statement": "a declaration here needs braces round it",
    "labeled": "in C17 a label cannot end a block or stand before a declaration; put ';' or '{' after it",
}
_CLOSERS = {"(": ")", "[": "]", "{": "}"}
_SPECIFIER_TYPES = ("type", "qualifier", "storage", "struct", "enum", "_Alignas")


class _SyntaxError(Exception):
    def __init__(self, position: int, error: CompileError) -> None:
        self.position = position
        self.error = error


class _Tokens(list[Token]):
    """What parsimonious calls the text, with the state that the rules here share."""

    def __init__(self, tokens: Iterable[Token], type_names: Iterable[str], log: Log) -> None:
        super().__init__(tokens)
        self.log = log
        self.scopes = [dict.fromkeys(type_names, True), {}]  # Whether each name is a type.
        self.parameter_scopes: dict[int, dict[str, bool]] = {}  # By the position of their `(`.
        self.last_name = 0  # The position of the name in the latest declarator.
        self.in_typedef = False
        self.identifier_list_end = 0
        self.last_error = -1

    def is_type(self, position: int) -> bool | None:
        """None for a name that the parser has not seen declared."""
        name = self[position].text
        for scope in reversed(self.scopes):
            if name in scope:
                return scope[name]
        return None

    def starts_line(self, position: int) -> bool:
        here, before = self[position].span, self[position - 1].span
        return here.source is not before.source or "\n" in here.source.text[before.end : here.start]

    def report(self, failure: _SyntaxError) -> None:
        """Errors that no token separates have one cause."""
        if failure.position > self.last_error:
            self.log.absorb(failure.error)
        self.last_error = failure.position


def parse(tokens: list[Token], type_names: Iterable[str], log: Log) -> list[nodes.Statement]:
    """The declarations of one file. `type_names` are the typedef names that need no declaration."""
    text = _Tokens(map(classify, tokens), type_names, log)
    _check_nesting(text)
    rule: Any = _grammar()["recovering_external"]
    builder = TreeBuilder(text, log)
    declarations: list[nodes.Statement] = []
    position = 0
    while text[position].type != "end":
        match = rule.match(text, position)
        declarations += [part for part in builder.build(match) if isinstance(part, nodes.Statement)]
        text.parameter_scopes.clear()
        position = match.end
    return declarations


def _check_nesting(tokens: list[Token]) -> None:
    """Refuse early what would take long to parse, only to be refused."""
    depth = run = 0
    for token in tokens:
        run = 0 if token.type in (";", ",", "{", "}", "case") else run + 1
        if run > limits.EXPRESSION_TOKENS:
            raise CompileError.at(token.span, f"this is longer than the limit of {limits.EXPRESSION_TOKENS:,} tokens")
        if token.type in _CLOSERS:
            depth += 1
            if depth > limits.NESTING:
                raise _too_deep(token)
        elif token.type in (")", "]", "}"):
            depth = max(depth - 1, 0)


def _too_deep(token: Token) -> CompileError:
    return CompileError.at(token.span, f"this nests deeper than the limit of {limits.NESTING}")


# Rules that look at tokens. Each returns the position after its match, or None.


def _type_alias(tokens: _Tokens, position: int) -> int | None:
    """A typedef name. So is an unknown name right before another, which the checker can then explain."""
    if tokens[position].type != "identifier":
        return None
    is_type = tokens.is_type(position)
    if is_type is None:
        is_type = tokens[position + 1].type == "identifier" and not tokens.starts_line(position + 1)
    return position + 1 if is_type else None


def _variable(tokens: _Tokens, position: int) -> int | None:
    return position + 1 if tokens[position].type == "identifier" and not tokens.is_type(position) else None


def _plain_operand(tokens: _Tokens, position: int) -> int | None:
    """A name or a number with nothing applied to it. Most operands are, and this spares them a dozen rules."""
    is_atom = tokens[position].type == "number" or _variable(tokens, position)
    return position + 1 if is_atom and tokens[position + 1].type not in (".", "->", "(", "[", "step") else None


def _operand_ends(tokens: _Tokens, position: int) -> int | None:
    return position if tokens[position].type in (";", ",", ")", "]", "}", ":") else None


def _parameters_ahead(tokens: _Tokens, position: int) -> int | None:
    """After a `(` in a declarator without a name, tells `int (num)` from `int (*)`."""
    starts = tokens[position].type in (")", *_SPECIFIER_TYPES) or _type_alias(tokens, position)
    return position if starts else None


def _identifier_list(tokens: _Tokens, position: int) -> int | None:
    """The `a, b` of an old-style definition, `int f(a, b) int a, b; {...}`."""
    while _variable(tokens, position) and tokens[position + 1].type == ",":
        position += 2
    if not _variable(tokens, position) or tokens[position + 1].type != ")":
        return None
    if tokens[position + 2].type not in _SPECIFIER_TYPES and not tokens.is_type(position + 2):
        return None
    tokens.identifier_list_end = position + 2
    return position + 1


def _after_identifier_list(tokens: _Tokens, position: int) -> int | None:
    return position if position == tokens.identifier_list_end else None


def _missing_semicolon(tokens: _Tokens, position: int) -> int:
    explained = explain(tokens, position)
    took_type_for_name = tokens[position - 2].type == "}" and tokens[position - 1].text in tokens.scopes[0]
    if took_type_for_name and tokens.starts_line(position - 1) and not tokens.starts_line(position):
        explained = explained or _unfinished_struct(tokens[position - 2])
    failure = _SyntaxError(position, explained or CompileError.at(tokens[position - 1].span.after(), "expected ';'"))
    if explained or not (tokens[position].type in ("}", "end") or tokens.starts_line(position)):
        raise _SyntaxError(position, explained or _misspelt_keyword(tokens, position) or failure.error)
    tokens.report(failure)
    return position


def _unfinished_struct(brace: Token) -> CompileError:
    return CompileError.at(brace.span.after(), "expected ';' after the closing brace")


def _misspelt_keyword(tokens: _Tokens, position: int) -> CompileError | None:
    """Explains `whlie (x) {` and `retrun 0;`, which parse as expressions up to here."""
    start = _opening(tokens, position - 1, "(") - 1 if tokens[position - 1].type == ")" else position - 1
    word = tokens[start]
    if word.text in ("elif", "elseif", "elsif"):
        return CompileError.at(word.span, f"C writes '{word.text}' as 'else if'")
    if word.type == "identifier" and tokens.is_type(start) is None and (suggestion := suggest(word.text, KEYWORDS)):
        return CompileError.at(word.span, f"unknown word '{word.text}'{suggestion}")
    return None


def _expected(what: str) -> Callable[[_Tokens, int], None]:
    def rule(tokens: _Tokens, position: int) -> None:
        raise _SyntaxError(position, explain(tokens, position) or _describe_failure(what, tokens, position))

    return rule


def _describe_failure(what: str, tokens: _Tokens, position: int) -> CompileError:
    token, wanted = tokens[position], _EXPECTED[what]
    if what in ("declaration", "member", "parameter", "type") and token.type == "identifier":
        following = tokens[position + 1].type
        if following == "*" or (what == "parameter" and tokens.is_type(position) is None):
            types = [name for scope in tokens.scopes for name, is_type in scope.items() if is_type]
            return CompileError.at(token.span, f"unknown type name '{token.text}'{suggest(token.text, types)}")
        if what == "declaration" and following in (".", "=", "(", "["):
            note = "a declaration starts with a type, and a statement belongs in a function such as 'void main(void)'"
            return CompileError.at(token.span, f"expected a type before '{token.text}'", note)
    if what == "declaration" and token.type in ("if", "while", "for", "do", "switch", "return"):
        return CompileError.at(token.span, f"'{token.text}' must be inside a function, such as 'void main(void)'")
    if what == "name" and tokens[position - 1].type == "}" and tokens.starts_line(position):
        return _unfinished_struct(tokens[position - 1])
    if token.type == "else":
        return CompileError.at(token.span, "this 'else' has no 'if' before it")
    notes: list[Note | str] = [_ADVICE[what]] if what in _ADVICE else []
    span = token.span
    for opener, closer in _CLOSERS.items():
        if wanted == f"'{closer}'":
            notes.append(Note(f"to match this '{opener}'", tokens[_opening(tokens, position, opener)].span))
    if wanted.startswith("'") and tokens.starts_line(position):
        span = tokens[position - 1].span.after()
    found = "the end of the file" if token.type == "end" else f"'{token.text}'"
    if what == "expression" and token.type == "identifier":
        found = f"the type name {found}"
    return CompileError.at(span, f"expected {wanted}, found {found}", *notes)


def _opening(tokens: _Tokens, position: int, opener: str) -> int:
    """The nearest bracket before a position that is still open there."""
    depth = 0
    for index in range(position - 1, -1, -1):
        depth += (tokens[index].type == _CLOSERS[opener]) - (tokens[index].type == opener)
        if depth < 0:
            return index
    return 0


# Rules that wrap another rule of the grammar.

_Match = Callable[[], ParseNode | None]
_Wrapper = Callable[[_Tokens, int, _Match], ParseNode | int | None]


def _wrap(wrapper: _Wrapper, inner: str) -> Callable[[_Tokens, int, Any, Any, Any], object]:
    def rule(tokens: _Tokens, position: int, memo: Any, error: Any, grammar: Any) -> object:
        if wrapper in (_recovering, _recovering_in_braces):  # An error leaves its memo table half written.
            memo = defaultdict(dict)
        return wrapper(tokens, position, lambda: grammar[inner].match_core(tokens, position, memo, error))

    return rule


def _scoped(tokens: _Tokens, position: int, match: _Match, scope: dict[str, bool] | None = None) -> ParseNode | None:
    if len(tokens.scopes) > 2 * limits.NESTING + 2:  # A statement and its braces are a scope each.
        raise _too_deep(tokens[position])
    tokens.scopes.append({} if scope is None else scope)
    try:
        return match()
    finally:
        tokens.scopes.pop()


def _scoped_parameters(tokens: _Tokens, position: int, match: _Match) -> ParseNode | None:
    if tokens[position].type != "(":
        return None
    return _scoped(tokens, position, match, tokens.parameter_scopes.setdefault(position, {}))


def _function_block(tokens: _Tokens, position: int, match: _Match) -> ParseNode | None:
    """A function's body sees the first list of parameters after its name."""
    opening = tokens.last_name + 1
    while tokens[opening].type == ")":
        opening += 1
    return _scoped(tokens, position, match, tokens.parameter_scopes.get(opening))


def _declaration_specifiers(tokens: _Tokens, position: int, match: _Match) -> ParseNode | None:
    node = match()
    if node is not None:
        tokens.in_typedef = any(token.text == "typedef" for token in tokens[node.start : node.end])
    return node


def _declaring_declarator(tokens: _Tokens, position: int, match: _Match) -> ParseNode | None:
    node = match()
    if node is not None:
        tokens.last_name = _declare(tokens, node.start, node.end, tokens.in_typedef)
    return node


def _declaring_variable(tokens: _Tokens, position: int, match: _Match) -> ParseNode | None:
    node = match()
    is_unnamed_function = tokens[position].type == "(" and _parameters_ahead(tokens, position + 1)
    if node is not None and not is_unnamed_function:
        _declare(tokens, node.start, node.end, is_type=False)
    return node


def _declare(tokens: _Tokens, start: int, end: int, is_type: bool) -> int:
    """Record the name that a declarator starts with, if it has one, and return its position."""
    position = start
    while position < end and tokens[position].type in ("*", "(", "qualifier"):
        position += 1
    if position < end and tokens[position].type == "identifier":
        tokens.scopes[-1][tokens[position].text] = is_type
    return position


def _recovering(tokens: _Tokens, position: int, match: _Match) -> ParseNode | int | None:
    try:
        return match()
    except _SyntaxError as failure:
        tokens.report(failure)
        end = max(_end_of_construct(tokens, position, failure.position), position + 1)
        tokens.last_error = end if tokens[end].type == "end" else max(end - 1, failure.position)
        return end


def _recovering_in_braces(tokens: _Tokens, position: int, match: _Match) -> ParseNode | int | None:
    return None if tokens[position].type in ("}", "end") else _recovering(tokens, position, match)


def _end_of_construct(tokens: _Tokens, start: int, failure: int) -> int:
    """Where to go on after an error: past the `;` or the block that ends the statement, with any `else`."""
    braces = parentheses = 0
    in_for = tokens[start].type == "for"
    position = start
    while (kind := tokens[position].type) != "end":
        if kind == "}" and braces == 0:
            break
        braces += (kind == "{") - (kind == "}")
        parentheses += (kind == "(") - (kind == ")")
        position += 1
        if position <= failure or braces:
            continue
        following = tokens[position].type
        ends_block = kind == "}" and following not in (";", ",", ")")
        ends_block &= following != "identifier" or tokens.starts_line(position)
        ends_statement = kind == ";" and not (in_for and parentheses > 0 and not tokens.starts_line(position))
        swallowed_its_end = kind == "other" and tokens[position - 1].text.rstrip().endswith(";")
        if (ends_block or ends_statement or swallowed_its_end) and following != "else":
            break
    return position


@cache
def _grammar() -> TokenGrammar:
    rules: dict[str, Any] = {f"expected_{what}": _expected(what) for what in _EXPECTED}
    rules |= {f"scoped_{inner}": _wrap(_scoped, inner) for inner in ("block", "for", "statement", "middle")}
    rules |= {
        "type_alias": _type_alias,
        "variable": _variable,
        "plain_operand": _plain_operand,
        "operand_ends": _operand_ends,
        "parameters_ahead": _parameters_ahead,
        "identifier_list": _identifier_list,
        "after_identifier_list": _after_identifier_list,
        "missing_semicolon": _missing_semicolon,
        "scoped_parameters": _wrap(_scoped_parameters, "parameters"),
        "function_block": _wrap(_function_block, "block"),
        "declaring_specifiers": _wrap(_declaration_specifiers, "specifiers"),
        "declaring_declarator": _wrap(_declaring_declarator, "declarator"),
        "declaring_loose_declarator": _wrap(_declaring_variable, "loose_declarator"),
        "declaring_enumerator": _wrap(_declaring_variable, "enumerator"),
        "recovering_external": _wrap(_recovering, "external"),
        "recovering_item": _wrap(_recovering_in_braces, "item"),
        "recovering_member": _wrap(_recovering_in_braces, "member"),
    }
    return TokenGrammar(Path(__file__).with_name("grammar.peg").read_text(encoding="utf-8"), **rules)
