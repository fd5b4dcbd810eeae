"""Decides the type that specifiers and a declarator describe, and defines the structs and enums in them.

The specifiers give a base type. The parser has listed the declarator's pointers, arrays and parameter lists from the
name outward, so the type is built by applying them in reverse. Each step is held to C's constraints, and to the
quotas, since a few typedefs can describe a type that is too large to compare or print.
"""

from typing import NamedTuple

from ic11.diagnostics import CompileError, Note, Span, nearest, propose
from ic11.preprocess.headers import advise_include
from ic11.semantics import typed
from ic11.semantics.advice import FOREIGN_NAMES, LEFT_OUT_KEYWORDS, LEFT_OUT_NAMES, LEFT_OUT_TYPES, not_available
from ic11.semantics.context import Binding, Context, Meaning, Scope, already_reported
from ic11.semantics.members import Members, check_overlay, is_flexible, within_limits
from ic11.semantics.types import (
    BOOL,
    CHAR,
    GAME_ENUMS,
    INT,
    LONG,
    NUM,
    SHORT,
    TYPES,
    VOID,
    Array,
    Enum,
    Pointer,
    Signature,
    Struct,
    Tag,
    Type,
    sized,
)
from ic11.semantics.values.constants import require_integer
from ic11.semantics.values.integers import literal_type
from ic11.syntax import nodes
from ic11.syntax.keywords import KEYWORDS
from ic11_emulator.game.limits import INTEGER_LIMIT

_QUALIFIERS = ("const", "volatile", "restrict")
_STORAGE = ("typedef", "extern", "static", "auto", "register")
_OTHER_MODIFIERS = ("constexpr", "inline", "_Noreturn")
_INTEGERS = {"char": CHAR, "short": SHORT, "int short": SHORT, "": INT, "int": INT}
_INTEGERS |= dict.fromkeys(("long", "int long", "long long", "int long long"), LONG)
_BASIC_TYPES = {
    "void": VOID,
    "_Bool": BOOL,
    **dict.fromkeys(("float", "double", "double long"), NUM),
    **_INTEGERS,
    **{f"{words} signed".lstrip(): kind for words, kind in _INTEGERS.items()},
    **{f"{words} unsigned".lstrip(): sized(f"unsigned {kind}", kind.width, True) for words, kind in _INTEGERS.items()},
}
"""By their keywords in alphabetical order. Only the parameter of an old-style definition can have none."""


class Specified(NamedTuple):
    type: Type
    storage: str | None
    modifiers: dict[str, Span]
    """The storage class, `constexpr`, `inline`, `_Noreturn` and `shared`, with their places."""
    device: nodes.Expression | None
    """The operand of `shared`."""

    def allow(self, allowed: tuple[str, ...], where: str) -> None:
        for word, span in self.modifiers.items():
            if word not in allowed:
                raise CompileError.at(span, f"'{word}' is not allowed {where}")


class Parameters(NamedTuple):
    """The scope of a parameter list, which a function's body continues, and the variables in it."""

    scope: Scope
    variables: list[typed.Variable]


def type_name(context: Context, node: nodes.TypeName) -> Type:
    specified = specifiers(context, node.specifiers)
    specified.allow((), "in the name of a type")
    if node.declarator.name is not None:
        raise CompileError.at(node.declarator.name.span, f"unexpected name '{node.declarator.name.text}' in a type")
    return derive(context, specified.type, node.declarator)[0]


def specifiers(context: Context, node: nodes.Specifiers, stands_alone: bool = False) -> Specified:
    """`stands_alone` means that no declarator follows, so that `struct s;` declares a new struct."""
    words: list[str] = []
    qualifiers: list[nodes.Name] = []
    modifiers: dict[str, Span] = {}
    storage = None
    for keyword in node.keywords:
        if keyword.text in LEFT_OUT_KEYWORDS:
            raise CompileError.at(keyword.span, *LEFT_OUT_KEYWORDS[keyword.text])
        if keyword.text in _STORAGE:
            if storage is not None:
                raise CompileError.at(keyword.span, f"'{keyword.text}' cannot follow '{storage}'")
            storage = keyword.text
        if keyword.text in _QUALIFIERS:
            qualifiers.append(keyword)
        elif keyword.text in _STORAGE + _OTHER_MODIFIERS:
            modifiers[keyword.text] = keyword.span
        else:
            words.append(keyword.text)
    for alignment in node.alignments:  # Every cell is aligned, so these need only be valid.
        modifiers["_Alignas"] = alignment.span
        if isinstance(alignment, nodes.TypeName):
            type_name(context, alignment)
        elif (cells := require_integer(context.value(alignment), "an alignment")) & (cells - 1):
            raise CompileError.at(alignment.span, f"an alignment must be a power of two, not {cells}")
    for placement in node.placements:
        if modifiers.setdefault("shared", placement.span) is not placement.span:
            raise CompileError.at(placement.span, "a variable lives in one place, so it takes one 'shared'")
    match node.named:
        case nodes.Name():
            base = _typedef(context, node.named)
        case nodes.Struct():
            base = _struct(context, node.named, stands_alone)
        case nodes.Enum():
            base = _enum(context, node.named)
        case _ if " ".join(sorted(words)) in _BASIC_TYPES:
            base = _BASIC_TYPES[" ".join(sorted(words))]
            if words and (written := " ".join(words)) != str(base):
                base = base.written_as(written)
        case _:
            raise CompileError.at(node.span, f"'{' '.join(words)}' is not a type")
    device = node.placements[0].device if node.placements else None
    return Specified(_qualify(base, qualifiers), storage, modifiers, device)


def _qualify(base: Type, keywords: list[nodes.Name]) -> Type:
    for keyword in keywords:
        if keyword.text in LEFT_OUT_KEYWORDS:
            raise CompileError.at(keyword.span, *LEFT_OUT_KEYWORDS[keyword.text])
        if base.kind == "function" or (keyword.text == "restrict" and base.kind not in ("pointer", "array")):
            raise CompileError.at(keyword.span, f"'{keyword.text}' cannot qualify '{base}'")
    return base.qualified(frozenset(keyword.text for keyword in keywords)) if keywords else base


def _typedef(context: Context, name: nodes.Name) -> Type:
    binding = context.find_declared(name)
    if binding is not None and binding.meaning is Meaning.TYPEDEF:
        return binding.type
    if name.text in TYPES:
        return TYPES[name.text]
    if name.text in LEFT_OUT_NAMES:
        raise not_available(name.text, name.span)
    known = [
        text for scope in context.scope.chain() for text, each in scope.names.items() if each.meaning is Meaning.TYPEDEF
    ]
    tag = context.scope.find_tag(name.text)
    meant = tag or FOREIGN_NAMES.get(name.text) or nearest(name.text, [*known, *TYPES, *KEYWORDS])
    raise CompileError.at(name.span, f"unknown type name '{name.text}'{propose(meant)}", *advise_include(name.text))


def _tag(context: Context, keyword: str, name: nodes.Name | None, span: Span, declares: bool) -> Tag:
    """The tag that a name refers to. One that `declares` ignores the outer scopes."""
    if name is None:
        return context.note_tag(Tag(keyword, None, span, context.unit), None)
    tag = context.scope.tags.get(name.text) if declares else context.scope.find_tag(name.text)
    if tag is None:
        tag = context.scope.tags[name.text] = Tag(keyword, name.text, name.span, context.unit)
    if tag.keyword != keyword:
        raise CompileError.at(
            name.span, f"'{name.text}' is already the tag of '{tag}'", Note("declared here", tag.span)
        )
    return context.note_tag(tag, name)


def _define(tag: Tag, span: Span) -> None:
    if tag.is_defined:
        raise CompileError.at(span, f"'{tag}' is already defined", Note("the earlier definition is here", tag.span))
    tag.is_defined, tag.span = True, span


def _enum(context: Context, node: nodes.Enum) -> Type:
    if node.tag and node.tag.text in GAME_ENUMS and not node.enumerators and not context.scope.find_tag(node.tag.text):
        return GAME_ENUMS[node.tag.text]
    tag = _tag(context, "enum", node.tag, node.span, declares=node.enumerators is not None)
    if node.enumerators is None:
        if not tag.is_defined:
            raise CompileError.at(node.span, f"'{tag}' is not defined")
        return Enum(tag)
    _define(tag, (node.tag or node).span)
    value = -1
    for name, expression in node.enumerators:
        value += 1
        with context.recovering():
            if expression is not None:
                value = require_integer(context.value(expression), f"the value of '{name.text}'")
            if value >= INTEGER_LIMIT:
                raise CompileError.at(name.span, f"'{name.text}' is too large for 'int', which ends below 2^53")
        tag.enumerators[name.text] = value
        tag.has_negative |= value < 0
        kind = literal_type(value, is_pattern=True)
        tag.has_large |= kind is not INT
        with context.recovering():
            context.scope.bind(name.text, Binding(Meaning.ENUMERATOR, name.span, kind, value=value))
    return Enum(tag)


def _struct(context: Context, node: nodes.Struct, stands_alone: bool) -> Type:
    tag = _tag(context, node.keyword, node.tag, node.span, declares=stands_alone or node.members is not None)
    if node.members is None:
        return Struct(tag)
    _define(tag, (node.tag or node).span)
    failures = context.failures
    members = Members(node.keyword)
    for member in node.members:
        with context.recovering():
            if isinstance(member, nodes.StaticAssert):
                static_assert(context, member)
            else:
                _declare_members(context, member, members)
    tag.is_faulty = context.failures > failures
    tag.layout = members.layout()
    context.spend_cells(len(tag.layout.tracked_cells), node.span)
    if not members.fields and not tag.is_faulty:
        tag.is_faulty = True
        raise CompileError.at(node.span, f"a {node.keyword} needs at least one member")
    struct = Struct(tag)
    within_limits(struct, node.span)
    if struct.is_union:
        check_overlay(context, struct, (node.tag or node).span)
    return struct


def _declare_members(context: Context, node: nodes.Declaration, members: Members) -> None:
    specified = specifiers(context, node.specifiers)
    specified.allow(("_Alignas",), "on a member")
    if not node.declarators:
        if not isinstance(node.specifiers.named, nodes.Struct) or node.specifiers.named.tag is not None:
            raise CompileError.at(node.span, "this member has no name")
        members.add(None, specified.type, node.span)
    for declarator in node.declarators:
        name, span = declarator.name.text if declarator.name else None, (declarator.name or declarator).span
        kind = derive(context, specified.type, declarator)[0]
        if declarator.bit_width is not None:
            specified.allow((), "on a bit-field")
            members.add_bit_field(name, kind, context.value(declarator.bit_width), span)
        elif kind.kind == "function":
            raise CompileError.at(span, f"the member '{name}' cannot be a function, only a pointer to one")
        else:
            members.add(name, kind, span)


def static_assert(context: Context, node: nodes.StaticAssert) -> None:
    if not require_integer(context.value(node.condition), "the condition of a static assertion"):
        reason = node.condition.span.text if node.message is None else node.message
        raise CompileError.at(node.condition.span, f"static assertion failed: {reason}")


def derive(
    context: Context, base: Type, node: nodes.Declarator, is_parameter: bool = False
) -> tuple[Type, Parameters | None]:
    """The declared type and, if the declarator ends in a parameter list, its parameters."""
    parameters = None
    for step in reversed(node.derivations):
        parameters = None
        if isinstance(step, nodes.PointerTo):
            base = _qualify(Pointer(base), step.qualifiers)
        elif isinstance(step, nodes.ArrayOf):
            base = _array(context, base, step, is_parameter and step is node.outermost)
        else:
            if base.kind in ("array", "function"):
                note = "return a struct that holds it" if base.kind == "array" else "return a pointer to it"
                raise CompileError.at(step.span, f"a function cannot return '{base}'", note)
            parameters = _parameters(context, step)
            listed = tuple(variable.type.unqualified() for variable in parameters.variables)
            base = Signature(base.unqualified(), None if step.parameters is None else listed)
        within_limits(base, step.span)
    return base, parameters


def _array(context: Context, element: Type, node: nodes.ArrayOf, is_parameter: bool) -> Type:
    if isinstance(element, Struct) and element.tag.is_faulty:
        raise already_reported()
    if not element.is_complete or is_flexible(element):
        raise CompileError.at(node.span, f"an array cannot hold '{element}', which has no fixed size")
    variable_length = "variable-length arrays are not supported; give the array its largest length"
    for keyword in node.keywords:
        if keyword.text == "*":
            raise CompileError.at(keyword.span, variable_length)
        if not is_parameter or (keyword.text not in _QUALIFIERS and (keyword.text != "static" or not node.length)):
            raise CompileError.at(keyword.span, f"'{keyword.text}' is not allowed in these brackets")
    if node.length is None:
        return Array(element, None)
    length = require_integer(context.value(node.length), "the length of an array", variable_length)
    if length <= 0:
        raise CompileError.at(node.length.span, f"the length of an array must be at least 1, not {length}")
    return Array(element, length)


def _parameters(context: Context, node: nodes.FunctionOf) -> Parameters:
    if node.ellipsis is not None:
        raise CompileError.at(node.ellipsis, *LEFT_OUT_TYPES["va_list"])
    variables = []
    with context.entering(node.span) as scope:
        for parameter in node.parameters or ():
            specified = specifiers(context, parameter.specifiers)
            specified.allow(("register",), "on a parameter")
            kind = derive(context, specified.type, parameter.declarator, is_parameter=True)[0]
            name = parameter.declarator.name
            if kind.kind == "void":
                if name or kind.qualifiers or specified.storage or len(node.parameters or ()) > 1:
                    raise CompileError.at(
                        parameter.span, "a parameter cannot be 'void'; '(void)' means that there is none"
                    )
                break
            variable = typed.Variable(
                name.text if name else "", _adjust(kind, parameter), (name or parameter).span, False
            )
            variable.is_register = specified.storage == "register"
            variables.append(variable)
            if name is not None:
                scope.bind(name.text, Binding(Meaning.SYMBOL, name.span, variable.type, variable))
    return Parameters(scope, variables)


def _adjust(kind: Type, parameter: nodes.TypeName) -> Type:
    """A parameter that is written as an array or a function is a pointer."""
    if not isinstance(kind, Array):
        return Pointer(kind) if kind.kind == "function" else kind
    brackets = parameter.declarator.outermost
    keywords = brackets.keywords if isinstance(brackets, nodes.ArrayOf) else []
    return _qualify(Pointer(kind.element), [word for word in keywords if word.text != "static"])
