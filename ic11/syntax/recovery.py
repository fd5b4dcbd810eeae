"""Words syntax errors, and finds where the parse can go on after one."""

from collections.abc import Callable

from ic11.diagnostics import CompileError, Note, suggest
from ic11.preprocess import Token
from ic11.syntax.keywords import KEYWORDS
from ic11.syntax.mistakes import explain
from ic11.syntax.tokens import CLOSERS, Tokens

EXPECTED = {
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
    "comma": "','",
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


class Failure(Exception):
    """A syntax error, on its way to the nearest rule that can recover."""

    def __init__(self, position: int, error: CompileError) -> None:
        self.position = position
        self.error = error


def _report(tokens: Tokens, failure: Failure) -> None:
    """Errors that no token separates have one cause."""
    if failure.position > tokens.last_error:
        tokens.log.absorb(failure.error)
    tokens.last_error = failure.position


def recover(tokens: Tokens, start: int, failure: Failure) -> int:
    """Report the failure of the construct at `start`, and return the position at which to go on."""
    end = max(_end_of_construct(tokens, start, failure.position), start + 1)
    follows_function = len(tokens.scopes) == 2 and failure.position == start and tokens[start - 1].type == "}"
    if follows_function and (surplus := _surplus_brace(tokens, start)) > start:
        message = "this '}' ends the function, but more statements follow"
        failure.error = CompileError.at(tokens[start - 1].span, message, "a '{' may be missing above it")
        end = surplus + 1
    elif _is_misspelt_sharing(tokens, start, failure.position):
        message = "a shared variable is declared as in 'shared(d0) Status status;'"
        failure.error = CompileError.at(tokens[start].span, message)
    _report(tokens, failure)
    tokens.last_error = end if tokens[end].type == "end" else max(end - 1, failure.position)
    return end


def _is_misspelt_sharing(tokens: Tokens, start: int, failure: int) -> bool:
    is_builtin = tokens[start].text == "shared" and tokens.is_type(start) is None
    return is_builtin and len(tokens.scopes) == 2 and failure <= start + 2


def _surplus_brace(tokens: Tokens, start: int) -> int:
    """The position of the first `}` that closes nothing after `start`, or -1."""
    depth = 0
    for position in range(start, len(tokens)):
        depth += (tokens[position].type == "{") - (tokens[position].type == "}")
        if depth < 0:
            return position
    return -1


def _unclosed_brace(tokens: Tokens, first: int) -> int:
    """Which `{` from `first` on was left open, if the indentation shows it: its `}` stands too far to the left."""
    openings: list[int] = []
    for position in range(first, len(tokens)):
        if tokens[position].type == "{":
            openings.append(position)
        elif tokens[position].type == "}" and openings:
            opening = openings.pop()
            if tokens.starts_line(position) and _indentation(tokens[position]) < _indentation(tokens[opening]):
                return opening
    return first


def _indentation(token: Token) -> int:
    line = token.span.source.line_text(token.span.line).expandtabs(4)
    return len(line) - len(line.lstrip())


def _end_of_construct(tokens: Tokens, start: int, failure: int) -> int:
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


def missing_semicolon(tokens: Tokens, position: int) -> int:
    explained = explain(tokens, position)
    took_type_for_name = tokens[position - 2].type == "}" and tokens[position - 1].text in tokens.scopes[0]
    if took_type_for_name and tokens.starts_line(position - 1) and not tokens.starts_line(position):
        explained = explained or _unfinished_struct(tokens[position - 2])
    failure = Failure(position, explained or CompileError.at(tokens[position - 1].span.after(), "expected ';'"))
    if explained or not (tokens[position].type in ("}", "end") or tokens.starts_line(position)):
        raise Failure(position, explained or _foreign_statement(tokens, position) or failure.error)
    _report(tokens, failure)
    return position


def missing_brace(tokens: Tokens, position: int) -> int:
    """The file ends in a block. What the block has so far is kept, to be checked in an editor."""
    _report(tokens, Failure(position, explain(tokens, position) or _describe_failure("close_brace", tokens, position)))
    return position


def _unfinished_struct(brace: Token) -> CompileError:
    return CompileError.at(brace.span.after(), "expected ';' after the closing brace")


def _foreign_statement(tokens: Tokens, position: int) -> CompileError | None:
    """Explains `whlie (x) {`, `retrun 0;`, `def f():` and `for (a, b, c)`, which parse up to here."""
    bracket = _opening(tokens, position, "(")
    if tokens[bracket].type == "(" and tokens[bracket - 1].type == "for":
        note = "a 'for' has three parts, as in 'for (int i = 0; i < 5; i++)'"
        return CompileError.at(tokens[position - 1].span.after(), "expected ';' in this 'for'", note)
    if (tokens[position - 1].type, tokens[position].type) == (")", ":"):
        return CompileError.at(tokens[position].span, "C puts a body in braces, not after ':'")
    start = _opening(tokens, position - 1, "(") - 1 if tokens[position - 1].type == ")" else position - 1
    word = tokens[start]
    if word.text in ("elif", "elseif", "elsif"):
        return CompileError.at(word.span, f"C writes '{word.text}' as 'else if'")
    if word.type == "identifier" and tokens.is_type(start) is None and (suggestion := suggest(word.text, KEYWORDS)):
        return CompileError.at(word.span, f"unknown word '{word.text}'{suggestion}")
    return None


def expected(what: str) -> Callable[[Tokens, int], None]:
    def rule(tokens: Tokens, position: int) -> None:
        raise Failure(position, explain(tokens, position) or _describe_failure(what, tokens, position))

    return rule


def _describe_failure(what: str, tokens: Tokens, position: int) -> CompileError:
    token, wanted = tokens[position], EXPECTED[what]
    if what in ("declaration", "member", "parameter", "type") and token.type == "identifier":
        following = tokens[position + 1].type
        if what == "parameter" and following in (",", ")") and token.text.islower():
            return CompileError.at(token.span, f"the parameter '{token.text}' needs a type, as in 'num {token.text}'")
        if following == "*" or (what == "parameter" and tokens.is_type(position) is None):
            types = [name for scope in tokens.scopes for name, is_type in scope.items() if is_type]
            return CompileError.at(token.span, f"unknown type name '{token.text}'{suggest(token.text, types)}")
        if what == "declaration" and following in (".", "=", "(", "["):
            note = "a declaration starts with a type, and a statement belongs in a function such as 'void main(void)'"
            return CompileError.at(token.span, f"expected a type before '{token.text}'", note)
    if what == "declaration" and token.type in ("if", "while", "for", "do", "switch", "return"):
        return CompileError.at(token.span, f"'{token.text}' must be inside a function, such as 'void main(void)'")
    if what == "name" and token.type == "[":
        return CompileError.at(token.span, "the brackets of an array go after its name, as in 'int values[3]'")
    if what == "name" and tokens[position - 1].type == "}" and tokens.starts_line(position):
        return _unfinished_struct(tokens[position - 1])
    if token.type == "else":
        return CompileError.at(
            token.span, "this 'else' has no 'if' before it", "an 'if' with several statements needs braces round them"
        )
    notes: list[Note | str] = [_ADVICE[what]] if what in _ADVICE else []
    span = token.span
    for opener, closer in CLOSERS.items():
        if wanted == f"'{closer}'":
            opening = _opening(tokens, position, opener)
            if opener == "{" and token.type == "end":
                opening = _unclosed_brace(tokens, opening)
            notes.append(Note(f"to match this '{opener}'", tokens[opening].span))
    if wanted.startswith("'") and tokens.starts_line(position):
        span = tokens[position - 1].span.after()
    found = "the end of the file" if token.type == "end" else f"'{token.text}'"
    if what == "expression" and token.type == "identifier":
        found = f"the type name {found}"
    return CompileError.at(span, f"expected {wanted}, found {found}", *notes)


def _opening(tokens: Tokens, position: int, opener: str) -> int:
    """The nearest bracket before a position that is still open there."""
    depth = 0
    for index in range(position - 1, -1, -1):
        depth += (tokens[index].type == CLOSERS[opener]) - (tokens[index].type == opener)
        if depth < 0:
            return index
    return 0
