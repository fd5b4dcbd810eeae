"""Decides what selects a property or a mode: a member of one of the game's enums, or a number found at run time.

In a selector's place the game's name wins over the program's, unlike anywhere else. `enum { Closed, Open }` and
`#define On 1` are everyday C, and would otherwise make `load(door, Open)` read whichever property has the number 1.
"""

from ic11.diagnostics import CompileError, Note, Span, suggest
from ic11.semantics import typed
from ic11.semantics.context import Context
from ic11.semantics.library.strings import string_of
from ic11.semantics.values.conversions import as_integer, integer
from ic11.syntax import nodes
from ic11_emulator.game import tables


def _look_up(context: Context, enum: str, name: str, span: Span, others: tuple[str, ...] = ()) -> int:
    """The value of a member of one of the game's enums. `others` are further names worth suggesting."""
    members = tables.ENUMS[enum]
    if current := tables.current_name(enum, name):
        if current != name:
            context.log.warn("former-name", span, f"the game has renamed '{name}' to '{current}'")
        return members[current]
    suggestion = suggest(name, [*members, *others])
    if enum not in tables.SELECTOR_NOUNS:
        raise CompileError.at(span, f"'{enum}' has no member '{name}'{suggestion}")
    if enum == "LogicType" and name in tables.ENUMS["LogicSlotType"]:
        raise CompileError.at(span, f"'{name}' is a property of a slot, as in '.slot[0].{name}'")
    raise CompileError.at(span, f"unknown {tables.SELECTOR_NOUNS[enum]} '{name}'{suggestion}")


def after_point(context: Context, node: nodes.Name, enum: str, others: tuple[str, ...] = ()) -> int:
    """The member in `door.Open` or `Color.Red`."""
    return _look_up(context, enum, _spelt_name(context, node, enum) or node.text, node.span, others)


def selector(context: Context, node: nodes.Expression, enum: str) -> typed.Expression:
    """A builtin's argument that is a property or a mode."""
    bare = nodes.unwrap(node)
    name = _spelt_name(context, bare, enum)
    if name is None:
        return as_integer(context.value(node), f"a {tables.SELECTOR_NOUNS[enum]}")
    number = _look_up(context, enum, name, bare.span)
    if isinstance(bare, nodes.Name):
        _warn_of_hidden_variable(context, bare, enum, name, number)
    return integer(node.span, number)


def _spelt_name(context: Context, node: nodes.Expression, enum: str) -> str | None:
    """The member that the argument names, perhaps misspelt. None if it is an ordinary expression."""
    match node:
        case nodes.Name(text=text) if tables.current_name(enum, text):
            return text
        case nodes.Member(base=nodes.Name(text=base)) if base == enum:
            return None
    if (string := string_of(context, node)) is not None:
        return string
    if macro := next((name for name in _macros_behind(context, node) if tables.current_name(enum, name)), None):
        if isinstance(node, nodes.Name):  # One that is not declared is likely to be another member, misspelt.
            with context.unevaluated():
                context.check(node)
        return macro
    if isinstance(node, nodes.Name) and node.text not in ("true", "false") and context.find(node) is None:
        return node.text
    return None


def _macros_behind(context: Context, node: nodes.Expression) -> list[str]:
    """The macros without parameters of which an expression is the whole expansion."""
    names, expansion = [], node.span.expansion
    while expansion and (macro := context.file.macros.get(expansion.macro)) and macro.parameters is None:
        words = [token for token in macro.body if token.type not in ("(", ")")]
        if not words or expansion.spelling.start > words[0].span.start:
            break
        is_one_word = len(words) == 1 and isinstance(node, nodes.Name | nodes.Number)
        if not is_one_word and node.span.text != expansion.macro:
            break
        names.append(expansion.macro)
        expansion = expansion.outer
    return names


def _warn_of_hidden_variable(context: Context, node: nodes.Name, enum: str, member: str, number: int) -> None:
    """Only an integer can select, and in `int Mode = load(d0, Mode)` it has no value yet."""
    binding = context.scope.find(node.text)
    variable = binding and binding.symbol
    if not isinstance(variable, typed.Variable) or variable.type.kind != "int" or variable.is_initializing:
        return
    if variable.is_constant and variable.cells == [number]:
        return
    variable.is_mentioned = True
    context.log.warn(
        "hidden-variable",
        node.span,
        f"this is the {tables.SELECTOR_NOUNS[enum]} '{member}', not the variable '{node.text}'",
        Note("the variable is declared here", variable.span),
        f"write '{enum}.{member}' to say so, or rename the variable to use its value",
    )
