"""The syntax tree. It records what was written; what it means is for `semantics` to say."""

from __future__ import annotations

import enum
from collections.abc import Callable
from typing import NamedTuple, TypeVar, dataclass_transform

import attrs

from ic11.diagnostics import Span
from ic11.preprocess.punctuators import Infix, Prefix, Selector

_Class = TypeVar("_Class", bound=type)
_define: Callable[[type], type] = attrs.define(eq=False, repr=False, slots=False)


@dataclass_transform(eq_default=False)
def node(cls: _Class) -> _Class:
    """An attrs class with nothing but a constructor, since each generated method adds to start-up time."""
    _define(cls)
    return cls


@node
class Node:
    span: Span


class Expression(Node):
    pass


class Statement(Node):
    pass


# Expressions


@node
class Name(Expression):
    text: str


@node
class Number(Expression):
    """Also a character constant. The flags are what an integer's spelling says about its type."""

    value: int | float
    is_unsigned: bool = False
    is_long: bool = False
    is_pattern: bool = False


@node
class String(Expression):
    text: str


@node
class Parenthesized(Expression):
    inner: Expression


@node
class Unary(Expression):
    """Also `sizeof` of an expression."""

    operator: Prefix
    operand: Expression
    is_postfix: bool = False


@node
class Binary(Expression):
    """Also an assignment, or the comma operator."""

    operator: Infix
    left: Expression
    right: Expression
    operator_span: Span


@node
class Conditional(Expression):
    condition: Expression
    if_true: Expression
    if_false: Expression


@node
class Cast(Expression):
    type: TypeName
    operand: Expression


@node
class TypeQuery(Expression):
    """`sizeof` or `_Alignof` of a type."""

    operator: Prefix
    type: TypeName


@node
class OffsetQuery(Expression):
    """`offsetof`."""

    type: TypeName
    path: list[Designator]


@node
class Call(Expression):
    callee: Expression
    arguments: list[Expression]


@node
class Index(Expression):
    base: Expression
    index: Expression


@node
class Member(Expression):
    base: Expression
    operator: Selector
    name: Name


@node
class CompoundLiteral(Expression):
    type: TypeName
    initializer: InitializerList


class Association(NamedTuple):
    type: TypeName | None
    """None for `default`."""
    result: Expression


@node
class Generic(Expression):
    control: Expression
    associations: list[Association]


# Declarations


@node
class Placement(Node):
    """`shared(device)`."""

    device: Expression


@node
class Specifiers(Node):
    """The start of a declaration. `named` is a typedef name, a struct or an enum."""

    keywords: list[Name]
    named: Name | Struct | Enum | None
    alignments: list[TypeName | Expression]
    placements: list[Placement]


@node
class Struct(Node):
    keyword: str
    tag: Name | None
    members: list[Declaration | StaticAssert] | None


class Enumerator(NamedTuple):
    name: Name
    value: Expression | None


@node
class Enum(Node):
    tag: Name | None
    enumerators: list[Enumerator] | None


@node
class PointerTo(Node):
    qualifiers: list[Name]


@node
class ArrayOf(Node):
    length: Expression | None
    keywords: list[Name]
    """Qualifiers, `static` or `*` between the brackets, which only a parameter may have."""


@node
class FunctionOf(Node):
    parameters: list[TypeName] | None
    """None for `()`, which in C17 says nothing about them."""
    ellipsis: Span | None = None


@node
class Declarator(Node):
    """`derivations` read outward from the name: `*a[3]` is an array of pointers."""

    name: Name | None
    derivations: list[PointerTo | ArrayOf | FunctionOf]
    initializer: Expression | InitializerList | None = None
    bit_width: Expression | None = None

    @property
    def outermost(self) -> PointerTo | ArrayOf | FunctionOf | None:
        """What the name itself is, if it is not just of the specifiers' type."""
        return next(iter(self.derivations), None)


@node
class TypeName(Node):
    """Also a parameter, whose declarator may have a name."""

    specifiers: Specifiers
    declarator: Declarator


@node
class InitializerList(Node):
    items: list[Designated]


class Designator(NamedTuple):
    selector: Selector
    key: Expression
    """A member's name for `.name`, and an index for `[index]`."""


@node
class Designated(Node):
    designators: list[Designator]
    value: Expression | InitializerList


@node
class Declaration(Statement):
    specifiers: Specifiers
    declarators: list[Declarator]


@node
class StaticAssert(Statement):
    condition: Expression
    message: str | None


@node
class FunctionDefinition(Statement):
    specifiers: Specifiers
    declarator: Declarator
    body: Block


# Statements


class Keyword(enum.Enum):
    """Which statement a `Loop`, a `Label` or a `Jump` is."""

    WHILE = "while"
    DO = "do"
    FOR = "for"
    CASE = "case"
    DEFAULT = "default"
    LABEL = "label"
    RETURN = "return"
    BREAK = "break"
    CONTINUE = "continue"
    GOTO = "goto"


@node
class Block(Statement):
    items: list[Statement]


@node
class ExpressionStatement(Statement):
    expression: Expression | None


@node
class If(Statement):
    """A chain of `else if` is one node, so that its length costs no depth."""

    branches: list[tuple[Expression, Statement]]
    otherwise: Statement | None


@node
class Loop(Statement):
    """A `while`, a `do` or a `for`."""

    keyword: Keyword
    start: Statement | None
    condition: Expression | None
    step: Expression | None
    body: Statement


@node
class Switch(Statement):
    control: Expression
    body: Statement


@node
class Label(Node):
    """A `case` has a value, `default` has none, and any other label has its name."""

    keyword: Keyword
    value: Expression | None


@node
class Labeled(Statement):
    labels: list[Label]
    statement: Statement


@node
class Jump(Statement):
    """A `return`, `break`, `continue` or `goto`, with its value or its label."""

    keyword: Keyword
    operand: Expression | None


@node
class AsmOperand(Node):
    """Also a clobber, which has no value."""

    name: str | None
    constraint: str
    value: Expression | None


@node
class Asm(Statement):
    template: String
    sections: list[list[AsmOperand]]


def unwrap(expression: Expression) -> Expression:
    """An expression without the parentheses round it."""
    while isinstance(expression, Parenthesized):
        expression = expression.inner
    return expression
