"""The parser.

grammar.peg is a parsing expression grammar over tokens, run by parsimonious with a fresh memo table for each
statement, so that memory stays small. Two things that a plain PEG cannot do are rules written here.

C cannot be parsed without knowing which names are types: `a * b;` may declare a pointer. So the token list
carries a stack of scopes, which rules update as they match. That is sound because the grammar never gives up
an alternative after it has declared something.

A PEG that fails says only how far it got. So the grammar commits: where nothing else could follow, its last
alternative is an `expected_...` rule, which raises an error that names what is missing. The nearest enclosing
statement, member or declaration catches it, skips to its own end, and lets the parse go on. A `;` that is
missing at the end of a line is reported and assumed. Those rules are in `errors`.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import cache
from pathlib import Path
from typing import Any

from parsimonious.grammar import TokenGrammar
from parsimonious.nodes import Node as ParseNode

from ic11.diagnostics import CompileError, Log, quotas
from ic11.preprocess import Token
from ic11.syntax import nodes
from ic11.syntax.attributes import without_attributes
from ic11.syntax.game_names import with_game_names
from ic11.syntax.keywords import classify
from ic11.syntax.recovery import EXPECTED, Failure, expected, missing_brace, missing_semicolon, recover
from ic11.syntax.tokens import CLOSERS, Tokens
from ic11.syntax.tree import TreeBuilder

_SPECIFIER_TYPES = ("type", "qualifier", "storage", "struct", "enum", "_Alignas")


def parse(tokens: list[Token], type_names: Iterable[str], log: Log) -> list[nodes.Statement]:
    """The declarations of one file. `type_names` are the typedef names that need no declaration."""
    text = Tokens(map(classify, with_game_names([*without_attributes(tokens)])), type_names, log)
    _check_nesting(text)
    rule: Any = _grammar()["recovering_external"]
    builder = TreeBuilder(text, log)
    declarations: list[nodes.Statement] = []
    position = 0
    while text[position].type != "end":
        match = rule.match(text, position)
        declarations += builder.build(match)
        text.parameter_scopes.clear()
        position = match.end
    return declarations


def _check_nesting(tokens: list[Token]) -> None:
    """Refuse early what would take long to parse, only to be refused."""
    depth = run = 0
    for token in tokens:
        run = 0 if token.type in (";", ",", "{", "}", "case") else run + 1
        if run > quotas.EXPRESSION_TOKENS:
            raise CompileError.at(token.span, f"this is longer than the limit of {quotas.EXPRESSION_TOKENS:,} tokens")
        if token.type in CLOSERS:
            depth += 1
            if depth > quotas.NESTING:
                raise _too_deep(token)
        elif token.type in (")", "]", "}"):
            depth = max(depth - 1, 0)


def _too_deep(token: Token) -> CompileError:
    return CompileError.at(token.span, f"this nests deeper than the limit of {quotas.NESTING}")


# Rules that look at tokens. Each returns the position after its match, or None.


def _type_alias(tokens: Tokens, position: int) -> int | None:
    """A typedef name. So is an unknown name right before another, which the checker can then explain."""
    if tokens[position].type != "identifier":
        return None
    is_type = tokens.is_type(position)
    if tokens.is_game_enum(position):
        is_type = not _names_value(tokens, position)
    elif is_type is None:
        is_type = tokens[position + 1].type == "identifier" and not tokens.starts_line(position + 1)
    return position + 1 if is_type else None


def _names_value(tokens: Tokens, position: int) -> bool:
    """Where a type could start, tells `Color.Red`, a call, and the property in `load(d0, (Color))` from a type."""
    outer, before, _, after, beyond = (tokens[at % len(tokens)].type for at in range(position - 2, position + 3))
    is_argument = outer in (",", "(") and (before, after) == ("(", ")") and beyond in (",", ")")
    return is_argument or after == "." or (after == "(" and not (beyond == "*" and _has_suffix(tokens, position + 1)))


def _has_suffix(tokens: Tokens, opening: int) -> bool:
    """A declarator needs its parentheses only before `(` or `[`. So `Sound(*level);` is a call."""
    return tokens[_after_parentheses(tokens, opening)].type in ("(", "[")


def _after_parentheses(tokens: Tokens, opening: int) -> int:
    depth = 0
    for position in range(opening, len(tokens) - 1):
        depth += (tokens[position].type == "(") - (tokens[position].type == ")")
        if not depth:
            return position + 1
    return len(tokens) - 1


def _shared(tokens: Tokens, position: int) -> int | None:
    """The start of `shared(d0) Status status;`. No call is followed by a type, so a program may use the name too."""
    if tokens[position].text != "shared" or tokens[position + 1].type != "(":
        return None
    after = _after_parentheses(tokens, position + 1)
    starts_type = tokens[after].type in _SPECIFIER_TYPES or _type_alias(tokens, after)
    return position + 1 if starts_type else None


def _variable(tokens: Tokens, position: int) -> int | None:
    if tokens[position].type != "identifier" or _offsetof(tokens, position):
        return None
    return None if tokens.is_type(position) and not tokens.is_game_enum(position) else position + 1


def _offsetof(tokens: Tokens, position: int) -> int | None:
    """No function takes a type, so a program may still have its own of this name."""
    if tokens[position].text != "offsetof" or tokens[position + 1].type != "(":
        return None
    return position + 1 if tokens[position + 2].type in _SPECIFIER_TYPES or _type_alias(tokens, position + 2) else None


def _plain_operand(tokens: Tokens, position: int) -> int | None:
    """A name or a number with nothing applied to it. Most operands are, and this spares them a dozen rules."""
    is_atom = tokens[position].type == "number" or _variable(tokens, position)
    return position + 1 if is_atom and tokens[position + 1].type not in (".", "->", "(", "[", "step") else None


def _operand_ends(tokens: Tokens, position: int) -> int | None:
    return position if tokens[position].type in (";", ",", ")", "]", "}", ":") else None


def _parameters_ahead(tokens: Tokens, position: int) -> int | None:
    """After a `(` in a declarator without a name, tells `int (num)` from `int (*)`."""
    starts = tokens[position].type in (")", *_SPECIFIER_TYPES) or _type_alias(tokens, position)
    return position if starts else None


def _identifier_list(tokens: Tokens, position: int) -> int | None:
    """The `a, b` of an old-style definition, `int f(a, b) int a, b; {...}`."""
    while _variable(tokens, position) and tokens[position + 1].type == ",":
        position += 2
    if not _variable(tokens, position) or tokens[position + 1].type != ")":
        return None
    if tokens[position + 2].type not in _SPECIFIER_TYPES and not tokens.is_type(position + 2):
        return None
    tokens.identifier_list_end = position + 2
    return position + 1


def _after_identifier_list(tokens: Tokens, position: int) -> int | None:
    return position if position == tokens.identifier_list_end else None


# Rules that wrap another rule of the grammar.

_Match = Callable[[], ParseNode | None]
_Wrapper = Callable[[Tokens, int, _Match], ParseNode | int | None]


def _wrap(wrapper: _Wrapper, inner: str) -> Callable[[Tokens, int, Any, Any, Any], object]:
    def rule(tokens: Tokens, position: int, memo: Any, error: Any, grammar: Any) -> object:
        if wrapper in (_recovering, _recovering_in_braces):  # An error leaves its memo table half written.
            memo = defaultdict(dict)
        return wrapper(tokens, position, lambda: grammar[inner].match_core(tokens, position, memo, error))

    return rule


def _scoped(tokens: Tokens, position: int, match: _Match, scope: dict[str, bool] | None = None) -> ParseNode | None:
    if len(tokens.scopes) > 2 * quotas.NESTING + 2:  # A statement and its braces are a scope each.
        raise _too_deep(tokens[position])
    tokens.scopes.append({} if scope is None else scope)
    try:
        return match()
    finally:
        tokens.scopes.pop()


def _scoped_parameters(tokens: Tokens, position: int, match: _Match) -> ParseNode | None:
    if tokens[position].type != "(":
        return None
    return _scoped(tokens, position, match, tokens.parameter_scopes.setdefault(position, {}))


def _function_block(tokens: Tokens, position: int, match: _Match) -> ParseNode | None:
    """A function's body sees the first list of parameters after its name."""
    opening = tokens.last_name + 1
    while tokens[opening].type == ")":
        opening += 1
    return _scoped(tokens, position, match, tokens.parameter_scopes.get(opening))


def _declaration_specifiers(tokens: Tokens, position: int, match: _Match) -> ParseNode | None:
    node = match()
    if node is not None:
        tokens.in_typedef = any(token.text == "typedef" for token in tokens[node.start : node.end])
    return node


def _declaring_declarator(tokens: Tokens, position: int, match: _Match) -> ParseNode | None:
    node = match()
    if node is not None:
        tokens.last_name = _declare(tokens, node.start, node.end, tokens.in_typedef)
    return node


def _declaring_variable(tokens: Tokens, position: int, match: _Match) -> ParseNode | None:
    node = match()
    is_unnamed_function = tokens[position].type == "(" and _parameters_ahead(tokens, position + 1)
    if node is not None and not is_unnamed_function:
        _declare(tokens, node.start, node.end, is_type=False)
    return node


def _declare(tokens: Tokens, start: int, end: int, is_type: bool) -> int:
    """Record the name that a declarator starts with, if it has one, and return its position."""
    position = start
    while position < end and tokens[position].type in ("*", "(", "qualifier"):
        position += 1
    if position < end and tokens[position].type == "identifier":
        tokens.scopes[-1][tokens[position].text] = is_type
    return position


def _recovering(tokens: Tokens, position: int, match: _Match) -> ParseNode | int | None:
    try:
        return match()
    except Failure as failure:
        return recover(tokens, position, failure)


def _recovering_in_braces(tokens: Tokens, position: int, match: _Match) -> ParseNode | int | None:
    return None if tokens[position].type in ("}", "end") else _recovering(tokens, position, match)


@cache
def _grammar() -> TokenGrammar:
    rules: dict[str, Any] = {f"expected_{what}": expected(what) for what in EXPECTED}
    rules |= {f"scoped_{inner}": _wrap(_scoped, inner) for inner in ("block", "for", "statement", "middle")}
    rules |= {
        "type_alias": _type_alias,
        "variable": _variable,
        "offsetof": _offsetof,
        "shared": _shared,
        "plain_operand": _plain_operand,
        "operand_ends": _operand_ends,
        "parameters_ahead": _parameters_ahead,
        "identifier_list": _identifier_list,
        "after_identifier_list": _after_identifier_list,
        "missing_brace": missing_brace,
        "missing_semicolon": missing_semicolon,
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
