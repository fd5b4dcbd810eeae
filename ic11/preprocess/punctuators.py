"""C's operators, which `#if` and the syntax tree share. The value of each is its spelling."""

from enum import Enum


class Operator(Enum):
    def __str__(self) -> str:
        return str(self.value)

    __hash__ = object.__hash__  # Enum's own hash runs Python code.


class Prefix(Operator):
    """An operator on one operand. `++` and `--` may also follow it."""

    PLUS = "+"
    MINUS = "-"
    COMPLEMENT = "~"
    NOT = "!"
    DEREFERENCE = "*"
    ADDRESS = "&"
    INCREMENT = "++"
    DECREMENT = "--"
    SIZEOF = "sizeof"
    ALIGNOF = "_Alignof"


class Selector(Operator):
    """An operator that picks a part of its operand."""

    MEMBER = "."
    POINTED_MEMBER = "->"
    ELEMENT = "["


class Infix(Operator):
    MULTIPLY = "*"
    DIVIDE = "/"
    REMAINDER = "%"
    ADD = "+"
    SUBTRACT = "-"
    SHIFT_LEFT = "<<"
    SHIFT_RIGHT = ">>"
    LESS = "<"
    GREATER = ">"
    AT_MOST = "<="
    AT_LEAST = ">="
    EQUAL = "=="
    UNEQUAL = "!="
    BIT_AND = "&"
    BIT_XOR = "^"
    BIT_OR = "|"
    AND = "&&"
    OR = "||"
    CONDITIONAL = "?"
    ASSIGN = "="
    MULTIPLY_ASSIGN = "*="
    DIVIDE_ASSIGN = "/="
    REMAINDER_ASSIGN = "%="
    ADD_ASSIGN = "+="
    SUBTRACT_ASSIGN = "-="
    SHIFT_LEFT_ASSIGN = "<<="
    SHIFT_RIGHT_ASSIGN = ">>="
    BIT_AND_ASSIGN = "&="
    BIT_XOR_ASSIGN = "^="
    BIT_OR_ASSIGN = "|="
    COMMA = ","


SHIFTS = (Infix.SHIFT_LEFT, Infix.SHIFT_RIGHT)
ORDERS = (Infix.LESS, Infix.GREATER, Infix.AT_MOST, Infix.AT_LEAST)
EQUALITIES = (Infix.EQUAL, Infix.UNEQUAL)
DIVISIONS = (Infix.DIVIDE, Infix.REMAINDER)

UPDATES = {update: Infix[update.name.removesuffix("_ASSIGN")] for update in Infix if update.name.endswith("_ASSIGN")}
"""What each compound assignment applies."""

_LEVELS = (
    (Infix.COMMA,),
    (Infix.ASSIGN, *UPDATES),
    (Infix.CONDITIONAL,),
    (Infix.OR,),
    (Infix.AND,),
    (Infix.BIT_OR,),
    (Infix.BIT_XOR,),
    (Infix.BIT_AND,),
    EQUALITIES,
    ORDERS,
    SHIFTS,
    (Infix.ADD, Infix.SUBTRACT),
    (Infix.MULTIPLY, *DIVISIONS),
)
PRECEDENCE = {operator: level for level, operators in enumerate(_LEVELS) for operator in operators}
"""A higher one binds tighter."""

RIGHT_ASSOCIATIVE = frozenset({Infix.CONDITIONAL, Infix.ASSIGN, *UPDATES})
