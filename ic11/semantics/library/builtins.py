"""Decides what a name means that the program does not declare: a constant, a pin, a game enum or a function.

Builtins are looked up last, so that a new one can never break a program that has its own of that name. A name that is
none of them is an error, whose hint is the likeliest thing that was meant.
"""

import math
import re

from ic11.diagnostics import CompileError, Note, Span, nearest, propose
from ic11.ir.operations import ROUNDINGS, Op
from ic11.preprocess.headers import advise_include
from ic11.semantics import typed
from ic11.semantics.advice import FOREIGN_NAMES, LEFT_OUT_NAMES, not_available
from ic11.semantics.context import Binding, Context, Meaning
from ic11.semantics.devices import access, logic_names, words
from ic11.semantics.library import formats, memory, spawning
from ic11.semantics.library.arity import check_argument_count
from ic11.semantics.library.strings import hash_argument, require_string
from ic11.semantics.typed import Expression
from ic11.semantics.types import BOOL, INT, LONG, NUM, TYPES, VOID, Array, Pointer, Signature
from ic11.semantics.values import recipes
from ic11.semantics.values.conversions import as_condition, balance, change_type, convert, integer, reject_part
from ic11.semantics.values.integers import common_type, literal_type
from ic11.semantics.values.ranges import range_of
from ic11.syntax import nodes
from ic11.syntax.keywords import KEYWORDS
from ic11_emulator.chip.operands import PIN_NAMES
from ic11_emulator.game import tables
from ic11_emulator.game.arithmetic import pack_text
from ic11_emulator.game.limits import PACKED_CHARACTERS

_CONSTANTS = {
    **{name: (NUM, tables.CONSTANTS[name]) for name in ("pi", "tau", "deg2rad", "rad2deg", "rgas")},
    "M_PI": (NUM, math.pi),
    "NAN": (NUM, math.nan),
    "INFINITY": (NUM, math.inf),
    "true": (BOOL, 1.0),
    "false": (BOOL, 0.0),
}
CONSTANT_NAMES = (*_CONSTANTS, "NULL")

_UNARY = (Op.SQRT, Op.EXP, Op.LOG, Op.SIN, Op.COS, Op.TAN, Op.ASIN, Op.ACOS, Op.ATAN, *ROUNDINGS, Op.SGN, Op.ABS)
_OPERATIONS: dict[str, tuple[Op | recipes.Recipe, Signature]] = {
    **{op.mnemonic: (op, Signature(NUM, (NUM,))) for op in _UNARY},
    **{op.mnemonic: (op, Signature(NUM, (NUM, NUM))) for op in (Op.POW, Op.ATAN2, Op.MOD, Op.MIN, Op.MAX)},
    **{f"f{op.mnemonic}": (recipes.ignoring_nan(op), Signature(NUM, (NUM, NUM))) for op in (Op.MIN, Op.MAX)},
    **{op.mnemonic: (op, Signature(NUM, (NUM, NUM, NUM))) for op in (Op.LERP, Op.CLAMP)},
    **{op.mnemonic: (op, Signature(LONG, (LONG, LONG))) for op in (Op.XOR, Op.NOR)},
    "fabs": (Op.ABS, Signature(NUM, (NUM,))),
    "fmod": (Op.REM, Signature(NUM, (NUM, NUM))),
    "hypot": (recipes.hypotenuse, Signature(NUM, (NUM, NUM))),
    "log10": (recipes.common_logarithm, Signature(NUM, (NUM,))),
    "log2": (recipes.binary_logarithm, Signature(NUM, (NUM,))),
    "isfinite": (recipes.against_infinity(Op.SLT), Signature(BOOL, (NUM,))),
    "isinf": (recipes.against_infinity(Op.SEQ), Signature(BOOL, (NUM,))),
    "isnan": (Op.SNAN, Signature(BOOL, (NUM,))),
    "approx": (Op.SAP, Signature(BOOL, (NUM, NUM, NUM))),
    "bits": (Op.EXT, Signature(LONG, (LONG, LONG, LONG))),
    "with_bits": (Op.INS, Signature(LONG, (LONG, LONG, LONG, LONG))),
    "rand": (Op.RAND, Signature(NUM, ())),
    "yield": (Op.YIELD, Signature(VOID, ())),
    "sleep": (Op.SLEEP, Signature(VOID, (NUM,))),
}
"""The builtins that are one operation on numbers: that operation, and their type."""
FLOAT_SPELLINGS = {
    f"{name}f": name
    for name in (
        *(op.mnemonic for op in _UNARY),
        "pow",
        "atan2",
        "fabs",
        "fmod",
        "fmin",
        "fmax",
        "hypot",
        "log10",
        "log2",
    )
    if name not in ("abs", "sgn")
}
"""Each name of a function of `<math.h>` for `float`, with that for `double`."""
_OPERATIONS |= {spelling: _OPERATIONS[name] for spelling, name in FLOAT_SPELLINGS.items()}
_KEEP_INTEGERS = ("abs", "min", "max", "clamp")
_UNLIKE_C = {
    "round": ("math.h", "'round' here is the chip's: it rounds 2.5 to 2, where C's gives 3"),
    "rand": ("stdlib.h", "'rand' here is the chip's: it gives a 'num' in [0, 1), where C's gives an integer"),
}
_SPECIAL = ("hash", "HASH", "str", "STR", "countof", "assert", "assume", "printf", "spawn", *memory.FUNCTIONS)


def is_function(text: str) -> bool:
    return text in _OPERATIONS or text in _SPECIAL or text in access.FUNCTIONS or text == words.FIELD


def is_builtin(text: str) -> bool:
    return is_function(text) or text in (*CONSTANT_NAMES, *PIN_NAMES)


def name(context: Context, node: nodes.Name) -> Expression:
    """A name that the program does not declare, used as a value."""
    text, span = node.text, node.span
    if text in _CONSTANTS:
        return typed.Constant(span, *_CONSTANTS[text])
    if text == "NULL":
        return typed.Cast(span, Pointer(VOID), integer(span, 0))
    if text in PIN_NAMES:
        return access.pin(context, node)
    if text in _OPERATIONS and text not in _KEEP_INTEGERS:
        wrapper = _wrapper(context, node)
        return typed.FunctionUse(span, wrapper.type, wrapper)
    if is_function(text):
        raise CompileError.at(span, f"the builtin '{text}' can only be called")
    outermost = [*context.scope.chain()][-2:][0]  # One error for each name in a function is enough.
    outermost.names[text] = Binding(Meaning.FAULTY, span, VOID)
    raise _undeclared(context, node)


def _undeclared(context: Context, node: nodes.Name) -> CompileError:
    text, span = node.text, node.span
    if text in LEFT_OUT_NAMES:
        return not_available(text, span)
    if text in tables.ENUMS:
        example = next(member for member in tables.ENUMS[text] if member != "None")
        return CompileError.at(span, f"'{text}' is one of the game's enums; name a member, as in '{text}.{example}'")
    if text[0] == "d" and text[1:].isdigit():
        return CompileError.at(span, f"there is no pin '{text}': a housing has d0 to d5")
    message = f"'{text}' is not declared"
    if re.fullmatch(r"r[0-9]+|ra|sp", text):
        return CompileError.at(span, message, "the compiler chooses the registers; declare a variable, as in 'num x;'")
    if text == "shared":
        return CompileError.at(span, message, "a shared variable is declared as in 'shared(d0) Status status;'")
    if notes := advise_include(text):
        return CompileError.at(span, message, *notes)
    return CompileError.at(span, message + propose(_meant_name(context, text)))


def _meant_name(context: Context, text: str) -> str | None:
    declared = [
        name
        for scope in context.scope.chain()
        for name, each in scope.names.items()
        if each.meaning is not Meaning.FAULTY
    ]
    built_in = [*_OPERATIONS, *_SPECIAL, *access.FUNCTIONS, *_CONSTANTS, *PIN_NAMES, *tables.ENUMS, *TYPES, *KEYWORDS]
    alike = nearest(text, [*declared, *context.file.macros, *built_in])
    if alike is not None and alike.lower() == text.lower():
        return alike
    if text in tables.prefab_names():
        return f'"{text}"'
    members = (f"{enum}.{text}" for enum, names in tables.ENUMS.items() if text in names)
    return FOREIGN_NAMES.get(text) or next(members, alike)


def _wrapper(context: Context, node: nodes.Name) -> typed.Function:
    """A function that performs a builtin, so that a pointer can point to it."""
    wrappers, span = context.linker.wrappers, node.span
    if node.text not in wrappers:
        operation, signature = _OPERATIONS[node.text]
        function = wrappers[node.text] = typed.Function(node.text, signature, span)
        function.parameters = [typed.Variable("x", kind, span, is_static=False) for kind in signature.parameters or ()]
        operands: list[Expression] = [typed.VariableUse(span, each.type, each) for each in function.parameters]
        result = typed.Operation(span, signature.result, operation, operands)
        function.body = [typed.Evaluate(span, result) if result.type is VOID else typed.Return(span, result)]
        function.defined_in = context.unit
    return wrappers[node.text]


def enum_member(context: Context, node: nodes.Member) -> Expression | None:
    """The value of `Color.Red`, or None if the name before the point is not one of the game's enums."""
    enum = node.base
    if not isinstance(enum, nodes.Name) or enum.text not in tables.ENUMS or context.find(enum) is not None:
        return None
    return integer(node.span, logic_names.after_point(context, node.name, enum.text))


def call(context: Context, callee: nodes.Name, node: nodes.Call) -> Expression:
    text, span = callee.text, node.span
    if text in _OPERATIONS:
        return _operation(context, text, node)
    if text in access.FUNCTIONS:
        return access.call(context, text, node)
    if text == words.FIELD:
        return words.field(context, node)
    if text in memory.FUNCTIONS:
        return memory.call(context, text, node)
    if text == "spawn":
        return spawning.check_spawn(context, node)
    if text == "printf":
        return formats.check_printf(context, node)
    check_argument_count(node, f"'{text}'", 1, [])
    argument = node.arguments[0]
    if text in ("assert", "assume"):
        test = as_condition(context.value(argument))
        return typed.Probe(
            span, VOID, Op.ASSERT if text == "assert" else Op.ASSUME, [test], " ".join(argument.span.text.split())
        )
    if text == "countof":
        return _count_of(context, argument, span)
    if text.lower() == "hash":
        return hash_argument(context, argument, f"the argument of '{text}'", span)
    string = require_string(context, argument, f"the argument of '{text}'")
    if not (1 <= len(string) <= PACKED_CHARACTERS and string.isascii()):
        raise CompileError.at(argument.span, f"'{text}' packs 1 to {PACKED_CHARACTERS} ASCII characters into a number")
    number = pack_text(string)
    return typed.Constant(span, literal_type(number), float(number))


def _operation(context: Context, text: str, node: nodes.Call) -> Expression:
    operation, signature = _OPERATIONS[text]
    parameters = signature.parameters or ()
    notes = [Note(f"'{text}imum(group.Pressure)' reads a group")] if text in ("min", "max") else []
    check_argument_count(node, f"'{text}'", len(parameters), notes if len(node.arguments) == 1 else [])
    header, difference = _UNLIKE_C.get(FLOAT_SPELLINGS.get(text, text), ("", ""))
    if header in context.file.headers:
        context.log.warn("builtin-differs", node.callee.span, difference)
    operands = [context.value(argument) for argument in node.arguments]
    if text in _KEEP_INTEGERS and all(operand.type.is_arithmetic for operand in operands):
        operands, common = balance(_with_true_values(text, operands), context.log)
        return typed.Operation(node.span, common, operation, operands)
    operands = [
        convert(operand, parameter, f"for argument {number} of '{text}'", context.log)
        for number, (operand, parameter) in enumerate(zip(operands, parameters, strict=True), 1)
    ]
    return typed.Operation(node.span, signature.result, operation, operands)


def _with_true_values(text: str, operands: list[Expression]) -> list[Expression]:
    """`abs` takes an `int`, as C's does. The others must not turn the -1 of `clamp(-1, 0, size)` into a huge number."""
    kinds = [operand.type for operand in operands]
    if not all(kind.is_integer for kind in kinds) or not common_type(kinds).wraps:
        return operands
    if text == "abs":
        return [change_type(operand, INT) for operand in operands]
    is_mixed = any(range_of(operand).low < 0 for operand in operands)
    return [change_type(operand, LONG) for operand in operands] if is_mixed else operands


def _count_of(context: Context, argument: nodes.Expression, span: Span) -> Expression:
    with context.unevaluated():
        array = context.check(argument)
    reject_part(array)
    if not isinstance(array.type, Array) or array.type.length is None:
        notes = ["an array parameter is a pointer; pass its length too"] if array.type.kind == "pointer" else []
        raise CompileError.at(argument.span, f"'countof' needs an array of known length, not '{array.type}'", *notes)
    return integer(span, array.type.length)
