"""The checked program: symbols, and trees in which every name is resolved and every conversion is explicit.

It decides nothing. It records what the checker decided, so that no later stage needs C's rules or the syntax tree.
An expression that designates an object is read wherever a value is wanted; there is no node for that.
"""

from __future__ import annotations

from enum import Enum, auto
from typing import NamedTuple

import attrs

from ic11.diagnostics import Span
from ic11.ir.operations import Op
from ic11.preprocess.punctuators import Infix
from ic11.semantics.types import Array, Bits, Signature, Type
from ic11.semantics.values.recipes import Recipe
from ic11.syntax.nodes import node
from ic11_emulator.game.tables import ENUMS

# Constant values

CONNECTIONS = 8
"""How many network connections a device may have."""
FIRST_CHANNEL = ENUMS["LogicType"]["Channel0"]
"""The other channels have the numbers after it."""


class Shape(NamedTuple):
    """What an instruction must state about a handle.

    `base` is "pin", "housing" or "id" for a `Device`, "all" or "named" for a `Group`, and "zero" for a `Device`
    that nothing has set, which is d0 but may be replaced by one of any kind.
    """

    base: str
    connection: int | None = None

    @property
    def kind(self) -> str:
        return self.base if self.connection is None else "network"


class Handle(NamedTuple):
    """A constant `Device`, or the first cell of a constant `Group`."""

    shape: Shape
    number: float
    prefab: str | None = None


class Reference(NamedTuple):
    """A constant address."""

    symbol: Variable | Function
    offset: int = 0


class Text(NamedTuple):
    """A constant string."""

    hash: float


class Setting(NamedTuple):
    """Whatever the player has made this setting."""

    variable: Variable


Cell = float | Handle | Reference | Text | Setting

# Symbols


class Symbol:
    """An object or a function. All declarations that C links together share one."""

    def __init__(self, name: str, span: Span, linkage: str | None = None) -> None:
        self.name = name
        self.span = span
        self.linkage = linkage
        self.defined_in: int | None = None  # The number of a file.
        self.first_use: Span | None = None  # Where it is first evaluated, which obliges it to have a definition.
        self.is_mentioned = False


class Variable(Symbol):
    """Also the nameless object of a compound literal."""

    def __init__(self, name: str, type: Type, span: Span, is_static: bool, linkage: str | None = None) -> None:
        super().__init__(name, span, linkage)
        self.type = type
        self.is_static = is_static
        self.cells: list[Cell] | None = None  # Its initial value, if it is static or a constant.
        self.is_calculated = False  # It is static but has no `cells`, since the program's `prologue` sets it.
        self.is_constant = False  # Its value may be used in constant expressions.
        self.is_setting = False
        self.is_register = False
        self.is_assigned = False
        self.is_initializing = False  # Its initialiser is being checked.
        self.pin: int | None = None  # The pin that it is initialised with.

    @property
    def follows_settings(self) -> bool:
        return self.is_calculated or any(isinstance(cell, Setting) for cell in self.cells or ())


class Function(Symbol):
    def __init__(self, name: str, type: Signature, span: Span, linkage: str | None = None) -> None:
        super().__init__(name, span, linkage)
        self.type = type
        self.is_inline = False
        self.is_builtin = False  # No file defines it, so its prototype only restates the builtin of that name.
        self.parameters: list[Variable] = []
        self.body: list[Statement] = []
        self.end = span  # Its closing brace.


class SharedVariable(Symbol):
    """Lives in a device's memory or on a network's channels. Each use evaluates `device`."""

    def __init__(self, name: str, type: Type, span: Span, device: Expression, lookup: Access | None) -> None:
        super().__init__(name, span)
        self.type = type
        self.device = device
        self.lookup = lookup  # The part of `device` that finds it in a group.


# Expressions


@node
class Expression:
    span: Span
    type: Type


@node
class Constant(Expression):
    value: float


class String(Constant):
    """A literal. It has the type of a pointer, but its value is the hash of its text."""


@node
class VariableUse(Expression):
    variable: Variable
    is_constant: bool = False


@node
class FunctionUse(Expression):
    function: Function


@node
class Dereference(Expression):
    pointer: Expression


@node
class Member(Expression):
    base: Expression
    offset: int


@node
class BitField(Expression):
    """The checker turns each use into operations on the cell."""

    cell: Member | SharedAccess
    bits: Bits


Initializer = list[tuple[int, Expression]]
"""Values and their offsets, in the order of evaluation. A later one may overwrite an earlier. The rest is zero."""


@node
class CompoundLiteral(Expression):
    variable: Variable
    initializer: Initializer


class Zero(Expression):
    """The value of any type that a global starts with."""


@node
class AddressOf(Expression):
    target: Expression


@node
class Cast(Expression):
    """A change of type that leaves the value as it is, or drops it."""

    operand: Expression


class HashOf(Cast):
    """The number in a pointer that carries a string."""


@node
class Insertion(Cast):
    """In an initialiser, the value of a bit-field. It leaves the rest of its cell as it is."""

    bits: Bits


@node
class Operation(Expression):
    """One of the chip's instructions that takes no device, or a recipe of several."""

    op: Op | Recipe
    operands: list[Expression]


@node
class Logical(Expression):
    operator: Infix
    left: Expression
    right: Expression


@node
class Conditional(Expression):
    condition: Expression
    if_true: Expression
    if_false: Expression


@node
class Comma(Expression):
    first: Expression
    second: Expression


@node
class Assignment(Expression):
    target: Expression
    value: Expression


@node
class Update(Expression):
    """`+=`, `++` and the like. `formula` gives the new value from two placeholders."""

    target: Expression
    operand: Expression
    formula: Expression
    yields_old: bool


@node
class Placeholder(Expression):
    """In an update's formula: the target's old value, or else the operand."""

    is_old: bool


@node
class MemorySet(Expression):
    """Gives a number to `count` cells, from the start of `destination`. It yields that address."""

    destination: Dereference
    value: Expression
    count: Expression


@node
class MemoryCopy(Expression):
    """As `MemorySet`, but each cell of the source is the operand of a formula that gives the new number."""

    destination: Dereference
    source: Dereference
    count: Expression
    formula: Expression
    may_overlap: bool
    in_one_variable: bool
    """Whether both places are known to be, so that their addresses have an order."""


@node
class Call(Expression):
    callee: Expression
    arguments: list[Expression]
    is_spawn: bool = False

    @property
    def function(self) -> Function | None:
        """What it calls, if the call names it."""
        target = self.callee.target if isinstance(self.callee, AddressOf) else None
        return target.function if isinstance(target, FunctionUse) else None


class Constructor(Enum):
    """A way to make a handle. Where it starts from numbers, its value is the `base` of the handle's shape."""

    PIN = "pin"
    HOUSING = "housing"
    ID = "id"
    ALL = "all"
    NAMED = "named"
    NETWORK = "network"
    DECLARED = "device"


@node
class Construction(Expression):
    """Makes a handle."""

    constructor: Constructor
    operands: list[Expression]
    prefab: str | None = None


@node
class Access(Expression):
    """A device instruction, whose first operand is a `Device` or a `Group`.

    As the target of an assignment it stands for the matching write. With the type `PART` it is a group's
    property, which has no value until a batch mode is added.
    """

    op: Op
    operands: list[Expression]
    is_whole: bool = False
    is_assignable: bool = False


@node
class SharedAccess(Access):
    """A shared variable, or a part of one. Its operands are the device and its first cell, and it may have more cells.

    A read converts each cell to its type, since the memory may hold any number. The other fields tell tools which cells
    it may be: those from `start`, in any element of each of the `arrays` that it indexes at run time.
    """

    variable: SharedVariable = attrs.field(kw_only=True)
    path: str = attrs.field(kw_only=True)
    start: int = 0
    arrays: tuple[Array, ...] = ()
    bits: Bits | None = None
    is_written: bool = False


class Compartment(Enum):
    SLOTS = auto()
    SLOT = auto()
    MEMORY = auto()


@node
class Part(Expression):
    """`d.slot`, `d.slot[i]` or `d.memory`: the operands so far of an access that is not yet complete."""

    compartment: Compartment
    operands: list[Expression]


@node
class Probe(Expression):
    """`printf`, `assert` or `assume`, with its format or the text of its condition."""

    op: Op
    operands: list[Expression]
    text: str


# Statements. A block is a list of them, and `break` and `continue` are gotos.


@node
class Statement:
    span: Span


@node
class Evaluate(Statement):
    expression: Expression


@node
class Declare(Statement):
    """Starts the life of a local variable, or of a static one in the program's `prologue`."""

    variable: Variable
    initializer: Initializer | None


class Label(Statement):
    pass


@node
class Goto(Statement):
    label: Label


@node
class If(Statement):
    branches: list[tuple[Expression, list[Statement]]]
    otherwise: list[Statement]


@node
class Loop(Statement):
    condition: Expression | None
    body: list[Statement]
    step: Expression | None
    tests_first: bool
    next_round: Label
    exit: Label


@node
class Switch(Statement):
    control: Expression
    cases: dict[float, Label]
    default: Label | None
    body: list[Statement]
    exit: Label


@node
class Return(Statement):
    value: Expression | None


class Output(NamedTuple):
    """Of an `asm`. The formulas are those of an `Update`, whose operand is what the block leaves in the register."""

    target: Expression
    given: Expression | None
    """What the register holds at first, if the block reads it."""
    stored: Expression
    keeps_bits: bool
    """Whether `stored` needs the target's old value."""


@node
class Asm(Statement):
    """`%0` and so on count the outputs and then the inputs."""

    lines: tuple[str, ...]
    outputs: list[Output]
    inputs: list[tuple[Expression, str]]
    clobbers: tuple[str, ...]


class WordField(NamedTuple):
    """An operand of an instruction for a device's stack. `number` is its value, if that is a constant."""

    span: Span
    name: str
    offset: int
    width: int
    number: float | None

    @property
    def holds_hash(self) -> bool:
        return self.name in ("prefab", "reagent")


class Program:
    """All files, linked. The checker fills it in."""

    def __init__(self) -> None:
        self.variables: list[Variable] = []
        self.functions: list[Function] = []
        self.shared: list[SharedVariable] = []
        self.externals: dict[str, Variable | Function] = {}
        self.hash_texts: dict[int, str] = {}
        self.hash_spans: dict[int, Span] = {}  # Where each text is first hashed.
        self.vetted_prefabs: set[int] = set()  # The hashes that have been looked up as prefabs.
        self.fields: list[WordField] = []
        self.pin_macros: dict[int, str] = {}
        self.declared_prefabs: list[Handle] = []
        self.prologue: list[Declare] = []  # Calculates static variables from settings, before the entry runs.
        self.names_own_memory = False
        self.has_names_in_pointers = False
        self.has_spawns = False
